#include "export/source_mesh.h"

#include "base/memory.h"
#include "export/tangents.h"
#include "scene/accessor.h"

#include <stdio.h>

// The first triangle of the surface that comes from this one of the engine's mesh, or from a later one.
static uint32_t first_from(const surface *surface, uint32_t source_triangle) {
    uint32_t low = 0;
    for (uint32_t high = surface->mesh.triangle_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (surface->source_triangles[middle] < source_triangle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t texture_set_of(const surface *surface, uint32_t triangle) {
    const mesh_part *part = &surface->mesh.parts[mesh_part_of(&surface->mesh, triangle)];
    for (uint32_t set = 0; set < surface->texture_set_count; set++)
        if (surface->texture_sets[set].material == part->material)
            return set;
    return 0;
}

bool source_mesh_start(source_mesh *mesh, const source *source, const source_link *link, const surface *surface) {
    *mesh = (source_mesh){&source->document, surface, NULL, link->loaded ? link->run_count : 1};
    if (!(mesh->primitives = memory_calloc(mesh->count, sizeof *mesh->primitives)))
        return false;
    if (!link->loaded) {
        mesh->primitives[0].count = surface->mesh.triangle_count;
        return true;
    }
    const cJSON *node = document_at(mesh->document, DOCUMENT_NODES, link->node);
    const cJSON *json = document_member(document_follow(mesh->document, DOCUMENT_MESHES, node, "mesh"), "primitives");
    json = json ? json->child : NULL;
    for (uint32_t i = 0, number = 0; i < mesh->count; i++) {
        source_primitive *primitive = &mesh->primitives[i];
        primitive->run = source->runs.items[link->first_run + i];
        for (; json && number < primitive->run.primitive; number++)
            json = json->next;
        primitive->json = json;
        primitive->material = document_follow(mesh->document, DOCUMENT_MATERIALS, json, "material");
        primitive->first = first_from(surface, primitive->run.first);
        primitive->count = first_from(surface, primitive->run.first + primitive->run.count) - primitive->first;
        primitive->texture_set = primitive->count > 0 ? texture_set_of(surface, primitive->first) : 0;
    }
    return true;
}

void source_mesh_free(source_mesh *mesh) {
    memory_free(mesh->primitives);
    *mesh = (source_mesh){0};
}

cJSON *source_mesh_mappings(const cJSON *primitive) {
    return document_member(document_extension(primitive, "KHR_materials_variants"), "mappings");
}

const cJSON *source_mesh_mapped(const source_mesh *mesh, const source_primitive *primitive, uint32_t place) {
    const cJSON *mapping = cJSON_GetArrayItem(source_mesh_mappings(primitive->json), (int)place);
    return mapping ? document_follow(mesh->document, DOCUMENT_MATERIALS, mapping, "material") : primitive->material;
}

uint32_t source_mesh_find(const source_mesh *mesh, uint32_t triangle) {
    return mesh_find_range(&mesh->primitives->first, sizeof *mesh->primitives, mesh->count, triangle);
}

int64_t source_mesh_attribute(const cJSON *primitive, const char *name) {
    return document_index(document_member(document_member(primitive, "attributes"), name));
}

int64_t source_mesh_numbered(const cJSON *primitive, const char *kind, int number) {
    char name[40];
    snprintf(name, sizeof name, "%s_%d", kind, number);
    return source_mesh_attribute(primitive, name);
}

sb_result source_mesh_read(const source_mesh *mesh, const source_primitive *primitive, int64_t index, int width,
                           float *to, sb_error *error) {
    if (index < 0)
        return SB_OK;
    accessor from;
    uint32_t(*triangles)[3], count;
    TRY(accessor_open(mesh->document, index, &from, error));
    TRY(accessor_read_triangles(mesh->document, primitive->json, &triangles, &count, error));
    accessor_narrow(&from, (const uint32_t *)triangles, (size_t)count * 3);
    float *values = memory_calloc((size_t)from.count + 1, (size_t)width * sizeof *values);
    if (values)
        accessor_read_floats(&from, width, values);
    for (uint32_t c = 0; values && c < primitive->count * 3; c++) {
        uint32_t corner = source_mesh_corner(mesh, primitive, primitive->first * 3 + c);
        size_t vertex = triangles[corner / 3][corner % 3] - from.first;
        for (size_t i = 0; i < (size_t)width && vertex < from.count; i++) {
            float value = values[vertex * (size_t)width + i];
            to[c * (size_t)width + i] = fabsf(value) <= 1e15f ? value : 0;
        }
    }
    sb_result result = values ? SB_OK : error_memory(error);
    memory_free(values);
    memory_free(triangles);
    return result;
}

vec2s source_mesh_paint_uv(const source_mesh *mesh, const source_primitive *primitive, uint32_t corner) {
    const surface *surface = mesh->surface;
    vec2s uv = surface->paint_uvs[surface->mesh.triangles[corner / 3][corner % 3]];
    if (surface->texture_set_count == 0)
        return uv;
    const surface_texture_set *set = &surface->texture_sets[primitive->texture_set];
    return (vec2s){{(float)(((double)uv.x * surface->width - set->x) / set->width),
                    (float)(((double)uv.y * surface->height - set->y) / set->height)}};
}

static void complete_normals(const source_mesh *mesh, const source_primitive *primitive, const vec3s *positions,
                             vec3s *normals) {
    bool turned = mesh->surface->mirrored != primitive->run.reversed;
    for (uint32_t c = 0; c < primitive->count * 3; c++) {
        const vec3s *p = positions + c - c % 3;
        if (glms_vec3_norm2(normals[c]) == 0)
            normals[c] = v3_face(p[0], p[turned ? 2 : 1], p[turned ? 1 : 2]);
        normals[c] = v3_unit(normals[c]);
    }
}

// `positions` and `uvs` are zeroed room to work in.
static sb_result fill_frames(const source_mesh *mesh, const source_primitive *primitive, int uv_set, vec3s *positions,
                             vec2s *uvs, source_frames *frames, sb_error *error) {
    const cJSON *json = primitive->json;
    int64_t normals = source_mesh_attribute(json, "NORMAL"), tangents = source_mesh_attribute(json, "TANGENT");
    TRY(source_mesh_read(mesh, primitive, source_mesh_attribute(json, "POSITION"), 3, (float *)positions, error));
    TRY(source_mesh_read(mesh, primitive, normals, 3, (float *)frames->normals, error));
    complete_normals(mesh, primitive, positions, frames->normals);
    // glTF ignores the tangents of a primitive that has no normals.
    if (uv_set >= 0 && tangents >= 0 && normals >= 0) {
        if ((frames->original = memory_calloc((size_t)primitive->count * 3 + 1, sizeof(vec4s))))
            TRY(source_mesh_read(mesh, primitive, tangents, 4, (float *)frames->original, error));
    } else if (uv_set >= 0) {
        TRY(source_mesh_read(mesh, primitive, source_mesh_numbered(json, "TEXCOORD", uv_set), 2, (float *)uvs, error));
        frames->original = tangents_generate(positions, frames->normals, uvs, primitive->count);
    }
    for (uint32_t c = 0; c < primitive->count * 3; c++)
        uvs[c] = source_mesh_paint_uv(mesh, primitive, primitive->first * 3 + c);
    frames->repainted = tangents_generate(positions, frames->normals, uvs, primitive->count);
    return frames->repainted && (frames->original || uv_set < 0) ? SB_OK : error_memory(error);
}

sb_result source_mesh_frames(const source_mesh *mesh, const source_primitive *primitive, int uv_set,
                             source_frames *frames, sb_error *error) {
    size_t count = (size_t)primitive->count * 3 + 1;
    *frames = (source_frames){.normals = memory_calloc(count, sizeof(vec3s))};
    vec3s *positions = memory_calloc(count, sizeof *positions);
    vec2s *uvs = memory_calloc(count, sizeof *uvs);
    sb_result result = frames->normals && positions && uvs
                           ? fill_frames(mesh, primitive, uv_set, positions, uvs, frames, error)
                           : error_memory(error);
    memory_free(positions);
    memory_free(uvs);
    return result;
}

void source_frames_free(source_frames *frames) {
    memory_free(frames->normals);
    memory_free(frames->original);
    memory_free(frames->repainted);
    *frames = (source_frames){0};
}
