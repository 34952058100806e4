#include "import/mesh_join.h"

#include "base/memory.h"
#include "import/weld.h"

#include <string.h>

typedef struct joiner {
    material_table *materials;
    const mesh_join_def *def;
    ARRAY(primitive) primitives; // those that have triangles
    mesh *to;
} joiner;

// The arrays of material UVs: the two that most maps share, then those of mesh_map.
enum { COLOR_UVS = MESH_MAPS, DETAIL_UVS, UV_ARRAYS };

static void warn_of_losses(const joiner *joiner, const primitive *primitive) {
    enum { TRIANGLES = 4 };
    model_file *file = joiner->materials->file;
    uint64_t lost = accessor_count_triangles(primitive->document, primitive->json) - primitive->triangle_count;
    if (document_number(primitive->json, "mode", TRIANGLES) < TRIANGLES)
        model_file_warn(file, "object '%s': its points and lines are not shown or painted", joiner->def->name);
    if (lost > 0)
        model_file_warn(file, "object '%s': %u triangles are left out, since their vertices are not in the file",
                        joiner->def->name, (unsigned)lost);
    if (joiner->def->skin->weighted && primitive_attribute(primitive, "JOINTS", 2))
        model_file_warn(file, "object '%s': only the first 8 joints of each vertex move it", joiner->def->name);
}

static sb_result open_primitives(joiner *joiner, sb_error *error) {
    const cJSON *primitives = document_member(joiner->def->mesh, "primitives"), *json;
    size_t vertices = 0;
    uint32_t number = 0;
    cJSON_ArrayForEach(json, primitives) {
        if (!array_reserve(&joiner->primitives, 1))
            return error_memory(error);
        primitive *opened = &joiner->primitives.items[joiner->primitives.count];
        sb_result result = primitive_open(joiner->materials->document, json, number++, opened, error);
        if (result == SB_OK)
            warn_of_losses(joiner, opened);
        if (result != SB_OK || opened->triangle_count == 0) {
            memory_free(opened->triangles);
            TRY(result);
            continue;
        }
        joiner->primitives.count++;
        opened->first = (uint32_t)vertices;
        if ((vertices += opened->vertex_count) > MESH_JOIN_MAX_VERTICES)
            return error_set(error, SB_ERROR_LIMIT, "it has more vertices than the limit of %zu",
                             MESH_JOIN_MAX_VERTICES);
        TRY(model_file_count(joiner->materials->file, TOTAL_VERTICES, opened->vertex_count, error));
        TRY(materials_use(joiner->materials, json, &opened->material, error));
    }
    joiner->to->vertex_count = (uint32_t)vertices;
    return SB_OK;
}

// The slot whose UV set and transform fill an array: the first with an image, among those that may read that array.
// NULL if the material has no maps.
static const texture_slot *find_mapping(const material *material, int array) {
    const texture_slot *own[] = {
        [MESH_EMISSION] = &material->emission_map, [MESH_TRANSMISSION] = &material->transmission_map,
        [MESH_FINISH] = &material->finish_map,     [MESH_OCCLUSION] = &material->occlusion_map,
        [COLOR_UVS] = &material->color_map,        [DETAIL_UVS] = &material->normal_map};
    static const int color_first[] = {COLOR_UVS,  MESH_EMISSION, MESH_TRANSMISSION,
                                      DETAIL_UVS, MESH_FINISH,   MESH_OCCLUSION};
    bool detail = array == DETAIL_UVS || array == MESH_FINISH || array == MESH_OCCLUSION;
    const texture_slot *found = own[array];
    for (int i = 0; i < UV_ARRAYS && found->image < 0; i++)
        found = own[color_first[(i + (detail ? UV_ARRAYS / 2 : 0)) % UV_ARRAYS]];
    return found->image < 0 ? NULL : found;
}

static bool same_mapping(const texture_slot *a, const texture_slot *b) {
    return a->uv_set == b->uv_set && glms_vec2_distance2(a->along_u, b->along_u) == 0 &&
           glms_vec2_distance2(a->along_v, b->along_v) == 0 && glms_vec2_distance2(a->offset, b->offset) == 0;
}

// Whether some primitive fills this array, and not as it fills the one that stands in for it.
static bool needs_uvs(const joiner *joiner, int array) {
    int shared = array == MESH_FINISH || array == MESH_OCCLUSION ? DETAIL_UVS : COLOR_UVS;
    for (size_t p = 0; p < joiner->primitives.count; p++) {
        const material *material = &joiner->materials->look->materials.items[joiner->primitives.items[p].material];
        const texture_slot *own = find_mapping(material, array);
        if (own && (array == COLOR_UVS || !same_mapping(own, find_mapping(material, shared))))
            return true;
    }
    return false;
}

static sb_result map_uvs(const joiner *joiner, const primitive *primitive, const texture_slot *slot, vec2s *to,
                         sb_error *error) {
    const cJSON *set = primitive_attribute(primitive, "TEXCOORD", slot->uv_set);
    if (!set) {
        model_file_warn(joiner->materials->file, "object '%s': a texture needs UV set %d, which its mesh lacks",
                        joiner->def->name, slot->uv_set);
        set = primitive_attribute(primitive, "TEXCOORD", 0);
    }
    TRY(primitive_read(primitive, set, 2, to, error));
    for (uint32_t v = 0; set && v < primitive->vertex_count; v++)
        to[v] = glms_vec2_add(
            glms_vec2_add(glms_vec2_scale(slot->along_u, to[v].x), glms_vec2_scale(slot->along_v, to[v].y)),
            slot->offset);
    return SB_OK;
}

static sb_result read_material_uvs(const joiner *joiner, sb_error *error) {
    mesh *to = joiner->to;
    for (int array = 0; array < UV_ARRAYS; array++) {
        vec2s **uvs = array == COLOR_UVS ? &to->color_uvs : array == DETAIL_UVS ? &to->detail_uvs : &to->map_uvs[array];
        if (!needs_uvs(joiner, array))
            continue;
        if (!(*uvs = memory_calloc(to->vertex_count, sizeof **uvs)))
            return error_memory(error);
        for (size_t p = 0; p < joiner->primitives.count; p++) {
            const primitive *from = &joiner->primitives.items[p];
            const texture_slot *slot = find_mapping(&joiner->materials->look->materials.items[from->material], array);
            if (slot)
                TRY(map_uvs(joiner, from, slot, *uvs + from->first, error));
        }
    }
    return SB_OK;
}

static sb_result read_colors(const primitive *from, mesh *to, sb_error *error) {
    const cJSON *colors = primitive_attribute(from, "COLOR", 0);
    if (!colors)
        return SB_OK;
    if (!to->colors) {
        if (!(to->colors = memory_alloc(to->vertex_count * sizeof *to->colors)))
            return error_memory(error);
        for (uint32_t v = 0; v < to->vertex_count; v++)
            to->colors[v] = glms_vec4_one();
    }
    TRY(primitive_read(from, colors, 4, to->colors + from->first, error));
    for (vec4s *color = to->colors + from->first; color < to->colors + from->first + from->vertex_count; color++)
        for (int i = 0; i < 4; i++)
            color->raw[i] = isfinite(color->raw[i]) ? glm_clamp_zo(color->raw[i]) : color->raw[i];
    return SB_OK;
}

static sb_result read_vertices(const primitive *from, mesh *to, sb_error *error) {
    TRY(primitive_read(from, primitive_attribute(from, "POSITION", -1), 3, to->positions + from->first, error));
    TRY(primitive_read(from, primitive_attribute(from, "NORMAL", -1), 3, to->normals + from->first, error));
    for (uint32_t v = from->first; v < from->first + from->vertex_count; v++)
        to->normals[v] = v3_unit(to->normals[v]);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        const cJSON *uvs = primitive_attribute(from, "TEXCOORD", set);
        if (uvs && !to->uv_sets[set] && !(to->uv_sets[set] = memory_calloc(to->vertex_count, sizeof(vec2s))))
            return error_memory(error);
        if (uvs)
            TRY(primitive_read(from, uvs, 2, to->uv_sets[set] + from->first, error));
    }
    return read_colors(from, to, error);
}

static void add_triangles(const primitive *from, bool reversed, mesh *to) {
    if (to->part_count == 0 || to->parts[to->part_count - 1].material != from->material)
        to->parts[to->part_count++] = (mesh_part){.first = to->triangle_count, .material = from->material};
    for (uint32_t t = 0; t < from->triangle_count; t++)
        for (int corner = 0; corner < 3; corner++)
            to->triangles[to->triangle_count + t][corner] =
                from->first + from->triangles[t][reversed ? 2 - corner : corner] - from->lowest;
    to->triangle_count += from->triangle_count;
    to->parts[to->part_count - 1].count += from->triangle_count;
}

static bool allocate(const joiner *joiner) {
    mesh *to = joiner->to;
    size_t triangles = 0;
    for (size_t p = 0; p < joiner->primitives.count; p++)
        triangles += joiner->primitives.items[p].triangle_count;
    to->positions = memory_calloc((size_t)to->vertex_count + 1, sizeof *to->positions);
    to->normals = memory_calloc((size_t)to->vertex_count + 1, sizeof *to->normals);
    to->triangles = memory_calloc(triangles + 1, sizeof *to->triangles);
    to->parts = memory_calloc(joiner->primitives.count, sizeof *to->parts);
    return to->positions && to->normals && to->triangles && to->parts;
}

static sb_result join(joiner *joiner, source *source, sb_error *error) {
    const mesh_join_def *def = joiner->def;
    mesh *to = joiner->to;
    TRY(open_primitives(joiner, error));
    if (joiner->primitives.count == 0)
        return SB_OK;
    uint32_t morphs = def->bends ? nodes_count_morphs(def->mesh) : 0;
    if ((size_t)to->vertex_count * morphs > SKINNING_MAX_DELTAS)
        return error_set(error, SB_ERROR_LIMIT, "%u morph targets of %u vertices; the limit is %u in all", morphs,
                         to->vertex_count, SKINNING_MAX_DELTAS);
    TRY(model_file_count(joiner->materials->file, TOTAL_MORPH_DELTAS, (double)to->vertex_count * morphs, error));
    if (!allocate(joiner))
        return error_memory(error);
    for (size_t p = 0; p < joiner->primitives.count; p++)
        TRY(read_vertices(&joiner->primitives.items[p], to, error));
    TRY(read_material_uvs(joiner, error));
    if (def->bends || def->skin->weighted)
        TRY(skinning_read_deform(def->skin, joiner->primitives.items, joiner->primitives.count, morphs, to, error));
    for (size_t p = 0; p < joiner->primitives.count; p++) {
        const primitive *from = &joiner->primitives.items[p];
        source_run run = {from->number, to->triangle_count, from->triangle_count,
                          def->frame && skinning_apply(def->skin, *def->frame, from, to)};
        if (!array_push(&source->runs, run))
            return error_memory(error);
        add_triangles(from, run.reversed, to);
        if (to->deform)
            to->deform->reversed = run.reversed;
    }
    if (def->bends) {
        skinning_normalize(to);
    } else {
        deform_free(to->deform);
        to->deform = NULL;
    }
    // glTF asks for flat shading where a file gives no normals.
    return weld_mesh(to, false) ? SB_OK : error_memory(error);
}

sb_result mesh_join(material_table *materials, const mesh_join_def *def, source *source, mesh *joined,
                    sb_error *error) {
    joiner joiner = {.materials = materials, .def = def, .to = joined};
    sb_result result = join(&joiner, source, error);
    for (size_t p = 0; p < joiner.primitives.count; p++)
        memory_free(joiner.primitives.items[p].triangles);
    memory_free(joiner.primitives.items);
    return result;
}
