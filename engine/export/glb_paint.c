#include "export/glb_paint.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "export/glb_overlay.h"
#include "export/glb_vertices.h"

#include <stdio.h>

// A painted copy of a material. Primitives that agree in all of this share one.
typedef struct painted_material {
    const cJSON *original;
    const image_set *maps;
    int old_uv_set; // where the former TEXCOORD_0 would go, or 0 if it stays or there was none
    wrap_mode wrap;
    int index;
    bool uses_old_uvs, needs_tangents;
} painted_material;

typedef struct mesh_painter {
    glb *glb;
    glb_painter *all;
    const export_images *object;
    cJSON *primitives;
    bool has_bare_variant;
} mesh_painter;

bool glb_paint_shows(const export_images *images) {
    for (uint32_t i = 0; export_images_painted(images) && i < images->mesh.count; i++)
        if (images->primitives[i].painted)
            return true;
    return false;
}

static void delete_member(cJSON *object, const char *key) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}

// Points the references on UV set 0, at any depth, to another set; those to textures from `first_baked` on stay. True
// if there were any.
static bool move_to_uv_set(glb *glb, cJSON *json, int64_t first_baked, int set) {
    bool found = false;
    for (cJSON *member = json->child; member; member = member->next) {
        if (!material_maps_is_reference(member)) {
            found |= move_to_uv_set(glb, member, first_baked, set);
        } else if (material_maps_uv_set(member) == 0 &&
                   document_index(document_member(member, "index")) < first_baked) {
            delete_member(document_extension(member, "KHR_texture_transform"), "texCoord");
            glb_set_number(glb, member, "texCoord", set);
            found = true;
        }
    }
    return found;
}

// The baked map holds the reference's transform.
static void set_reference(glb *glb, cJSON *holder, const char *key, int texture) {
    cJSON *reference = glb_member(glb, holder, key);
    glb_set_number(glb, reference, "index", texture);
    delete_member(reference, "texCoord");
    document_remove_extension(reference, "KHR_texture_transform");
}

// The factors that a baked map holds go back to their neutral values.
static void set_map(glb *glb, cJSON *material, const map_slot *slot, const map_input *input, int texture) {
    bool in_pbr = slot->rule == MAP_RULE_COLOR || slot->rule == MAP_RULE_FINISH;
    cJSON *holder = in_pbr ? glb_member(glb, material, "pbrMetallicRoughness") : material_maps_holder(material, slot);
    cJSON *older = document_extension(material, GLOSSINESS);
    set_reference(glb, holder, slot->key, texture);
    if (slot->rule == MAP_RULE_COLOR) {
        delete_member(holder, "baseColorFactor");
        delete_member(older, "diffuseFactor");
        if (older)
            set_reference(glb, older, "diffuseTexture", texture);
    } else if (slot->rule == MAP_RULE_SHADE && input->amount > 0) {
        glb_set(glb, holder, slot->factor, cJSON_CreateFloatArray(glms_vec3_fill(input->amount).raw, 3));
    } else if (slot->rule == MAP_RULE_FINISH) {
        delete_member(holder, "roughnessFactor");
        delete_member(holder, "metallicFactor");
    } else if (slot->rule == MAP_RULE_SPECULAR_GLOSSINESS) {
        delete_member(holder, "specularFactor");
        delete_member(holder, "glossinessFactor");
    } else if (slot->rule == MAP_RULE_NORMAL || slot->rule == MAP_RULE_OCCLUSION) {
        delete_member(document_member(holder, slot->key), slot->rule == MAP_RULE_NORMAL ? "scale" : "strength");
    } else if (slot->rule == MAP_RULE_ANISOTROPY) {
        delete_member(holder, "anisotropyRotation");
    } else if (slot->rule == MAP_RULE_HIDDEN && !slot->extension) {
        glb_set(glb, holder, "emissiveFactor", cJSON_CreateFloatArray((float[]){1, 1, 1}, 3));
    }
}

// A map that paint does not change stays the artist's own, unless its UVs or its tangents are being replaced.
static bool is_replaced(const export_images *images, const map_slot *slot, const map_input *input) {
    if (!input->wanted || !slot->key)
        return false;
    return material_maps_takes_paint(slot) ||
           (!export_images_keep_layout(images) && (input->texture.uv_set == 0 || material_maps_is_directional(slot)));
}

static void add_material(glb *glb, const export_images *images, const bake_primitive *baked, painted_material *made) {
    cJSON *material;
    made->index = glb_add_copy(glb, DOCUMENT_MATERIALS, made->original, &material);
    const char *old_name = document_text(made->original, "name");
    char *name;
    if (!material || memory_asprintf(&name, "%s%s%s", old_name, *old_name ? "_" : "", images->name) < 0) {
        glb->document.json.failed = true;
        return;
    }
    glb_set(glb, material, "name", cJSON_CreateString(name));
    memory_free(name);
    // Editors show a mesh that has no material as plain white, but an empty material is all metal.
    if (!made->original) {
        cJSON *pbr = glb_member(glb, material, "pbrMetallicRoughness");
        glb_set_number(glb, pbr, "metallicFactor", 0);
        glb_set_number(glb, pbr, "roughnessFactor", model_plain_material().roughness);
    }
    int64_t first_baked = (int64_t)glb->document.lists[DOCUMENT_TEXTURES].count;
    for (int map = 0; map < images->slots->count; map++) {
        const map_slot *slot = &images->slots->items[map];
        if (!is_replaced(images, slot, &baked->inputs[map]))
            continue;
        set_map(glb, material, slot, &baked->inputs[map],
                glb_add_baked_texture(glb, images, (uint32_t)(made->maps - images->sets), map, made->wrap));
        made->needs_tangents |= material_maps_is_directional(slot);
    }
    // What could not be redrawn, such as a KTX2 normal map, goes on using the old UVs.
    made->uses_old_uvs = made->old_uv_set > 0 && move_to_uv_set(glb, material, first_baked, made->old_uv_set);
}

// Kept UVs that lie in another tile reach the baked maps by repeating.
static sb_result choose_wrap(const export_images *images, const source_primitive *primitive, wrap_mode *wrap,
                             sb_error *error) {
    *wrap = WRAP_CLAMP;
    if (!export_images_keep_layout(images))
        return SB_OK;
    size_t count = (size_t)primitive->count * 6;
    float *uvs = memory_calloc(count + 1, sizeof *uvs);
    if (!uvs)
        return error_memory(error);
    sb_result result =
        source_mesh_read(&images->mesh, primitive, source_mesh_numbered(primitive->json, "TEXCOORD", 0), 2, uvs, error);
    for (size_t i = 0; i < count; i++)
        if (fabsf(uvs[i] - 0.5f) > 0.501f)
            *wrap = WRAP_REPEAT;
    memory_free(uvs);
    return result;
}

static uint32_t set_of(const export_images *images, const source_primitive *primitive) {
    return images->set_count > 1 ? 1 + primitive->texture_set : 0;
}

static sb_result find_material(mesh_painter *painter, const export_images *images, uint32_t number,
                               painted_material *found, sb_error *error) {
    const source_primitive *primitive = &images->mesh.primitives[number];
    *found = (painted_material){.original = primitive->material, .maps = &images->sets[set_of(images, primitive)]};
    while (!export_images_keep_layout(images) &&
           source_mesh_numbered(primitive->json, "TEXCOORD", found->old_uv_set) >= 0)
        found->old_uv_set++;
    TRY(choose_wrap(images, primitive, &found->wrap, error));
    uint64_t hash = hash_mix(hash_mix(0, (uintptr_t)found->maps), (uintptr_t)found->original);
    hash_search search = hash_table_search(&painter->all->by_maps, hash);
    for (uint32_t i; hash_table_next(&search, &i);) {
        const painted_material *known = &painter->all->materials.items[i];
        if (known->original == found->original && known->maps == found->maps &&
            known->old_uv_set == found->old_uv_set && known->wrap == found->wrap) {
            *found = *known;
            return SB_OK;
        }
    }
    add_material(painter->glb, images, &images->primitives[number], found);
    return array_push(&painter->all->materials, *found) &&
                   hash_table_add(&painter->all->by_maps, hash, (uint32_t)painter->all->materials.count - 1)
               ? SB_OK
               : error_memory(error);
}

// NULL if none were made for that place of the mappings.
static const export_images *find_variant(const export_images *object, uint32_t place) {
    for (uint32_t i = 1; i <= object->variant_count; i++)
        if (object[i].variant == place + 1)
            return &object[i];
    return NULL;
}

// Each variant gets a painted copy of its material. One that has no maps for that looks as it did, through the old UVs.
static sb_result paint_variants(mesh_painter *painter, uint32_t number, cJSON *edited, painted_material *painted,
                                sb_error *error) {
    glb *glb = painter->glb;
    cJSON *mappings = source_mesh_mappings(edited), *mapping, *copy;
    uint32_t place = 0;
    cJSON_ArrayForEach(mapping, mappings) {
        const cJSON *original =
            document_follow(painter->object->mesh.document, DOCUMENT_MATERIALS, mapping, "material");
        const export_images *images = find_variant(painter->object, place++);
        bool shows = images && export_images_painted(images) && images->primitives[number].painted;
        painted_material other = *painted;
        if (original == painted->original) {
            glb_set_number(glb, mapping, "material", painted->index);
        } else if (shows && !glb_overlay_is_needed(images, number)) {
            TRY(find_material(painter, images, number, &other, error));
            glb_set_number(glb, mapping, "material", other.index);
        } else {
            painter->has_bare_variant |= shows || !images;
            if (painted->old_uv_set == 0)
                continue;
            glb_set_number(glb, mapping, "material", glb_add_copy(glb, DOCUMENT_MATERIALS, original, &copy));
            other.uses_old_uvs = copy && move_to_uv_set(glb, copy, INT64_MAX, painted->old_uv_set);
        }
        painted->uses_old_uvs |= other.uses_old_uvs;
        painted->needs_tangents |= other.needs_tangents;
    }
    return SB_OK;
}

static sb_result paint_primitive(mesh_painter *painter, uint32_t own_number, cJSON *edited, sb_error *error) {
    const bake_primitive *baked = &painter->object->primitives[own_number];
    const export_images *images = baked->shared ? baked->shared : painter->object;
    uint32_t number = baked->shared ? baked->shared_number : own_number;
    painted_material painted;
    if (glb_overlay_is_needed(images, number)) {
        TRY(choose_wrap(images, &images->mesh.primitives[number], &painted.wrap, error));
        return glb_overlay_add(painter->glb, images, number, set_of(images, &images->mesh.primitives[number]),
                               painted.wrap, edited, painter->primitives, error);
    }
    TRY(find_material(painter, images, number, &painted, error));
    glb_set_number(painter->glb, edited, "material", painted.index);
    TRY(paint_variants(painter, own_number, edited, &painted, error));
    glb_vertices_remove_colors(painter->glb, edited);
    if (export_images_keep_layout(images))
        return SB_OK;
    return glb_vertices_unwrap(painter->glb, &images->mesh, &images->mesh.primitives[number], edited,
                               painted.needs_tangents, painted.uses_old_uvs ? painted.old_uv_set : 0, error);
}

sb_result glb_paint_mesh(glb_painter *all, const export_images *images, cJSON *mesh, const warner *warner,
                         sb_error *error) {
    mesh_painter painter = {
        .glb = all->glb, .all = all, .object = images, .primitives = document_member(mesh, "primitives")};
    cJSON *edited = painter.primitives ? painter.primitives->child : NULL;
    sb_result result = SB_OK;
    for (uint32_t i = 0, number = 0; i < images->mesh.count && result == SB_OK; i++) {
        for (; edited && number < images->mesh.primitives[i].run.primitive; number++)
            edited = edited->next;
        if (edited && images->primitives[i].painted)
            result = paint_primitive(&painter, i, edited, error);
    }
    if (painter.has_bare_variant)
        error_warn(warner,
                   "%s: some of its material variants have no paint in model.glb, since there is an atlas, they have "
                   "KTX2 or DDS maps, or they are too many",
                   images->object->info.name);
    if (result != SB_OK)
        error_prefix(error, "%s", images->object->info.name);
    return result;
}

void glb_paint_free(glb_painter *all) {
    memory_free(all->materials.items);
    hash_table_free(&all->by_maps);
}
