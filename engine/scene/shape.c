#include "scene/shape.h"

#include "base/hash.h"
#include "unwrap/unwrap.h"

#include <stdlib.h>

enum { BUCKETS = 1 << 12 };

// Scales that come out of a file's matrices differ from one instance to the next in their last few bits.
static uint64_t key_of(uint32_t mesh, vec3s scale, float density) {
    uint32_t bits[3];
    memcpy(bits, &scale, sizeof bits);
    uint64_t key = hash_bytes(hash_mix(0, mesh), &density, sizeof density);
    for (int i = 0; i < 3; i++)
        key = hash_mix(key, (bits[i] + 16) >> 5);
    return key;
}

static void free_shape(shape *shape) {
    surface_free(&shape->surface);
    bvh_free(&shape->triangles);
    clusters_free(&shape->clusters);
    free(shape);
}

static bool index_triangles(shape *shape) {
    const mesh *mesh = &shape->surface.mesh;
    box *boxes = malloc(mesh->triangle_count * sizeof *boxes);
    for (uint32_t t = 0; boxes && t < mesh->triangle_count; t++) {
        boxes[t] = box_empty();
        for (int corner = 0; corner < 3; corner++)
            boxes[t] = box_add(boxes[t], mesh->positions[mesh->triangles[t][corner]]);
    }
    bool built = boxes && bvh_build(&shape->triangles, boxes, mesh->triangle_count, CLUSTERS_LEAF_SIZE);
    free(boxes);
    return built && clusters_build(&shape->clusters, &shape->surface, &shape->triangles);
}

static void texture_sizes(const void *textures, uint32_t index, vec2s sizes[UNWRAP_MAPS]) {
    const model_look *look = textures;
    material from = index < look->materials.count ? look->materials.items[index] : model_plain_material();
    const int images[UNWRAP_MAPS] = {
        [UNWRAP_COLOR_MAP] = from.color_map.image, [UNWRAP_NORMAL_MAP] = from.normal_map.image,
        [MESH_EMISSION] = from.emission_map.image, [MESH_TRANSMISSION] = from.transmission_map.image,
        [MESH_FINISH] = from.finish_map.image,     [MESH_OCCLUSION] = from.occlusion_map.image};
    for (int map = 0; map < UNWRAP_MAPS; map++) {
        const image *found = images[map] >= 0 ? &look->images.items[images[map]] : &(image){0};
        sizes[map] = (vec2s){{(float)found->width, (float)found->height}};
    }
}

static sb_result build(shape *shape, const mesh *source, vec3s scale, const scene_rules *rules, const model_look *look,
                       sb_error *error) {
    // A node whose density is lowered on purpose does not follow its textures.
    bool match_textures = rules->min_texels > 1 && shape->density >= 1;
    unwrap_def def = {scale,
                      rules->policy,
                      rules->density * shape->density,
                      rules->texture_size,
                      rules->max_size,
                      match_textures ? texture_sizes : NULL,
                      look};
    TRY(unwrap_surface(source, &def, &shape->surface, error));
    if (!index_triangles(shape))
        return error_memory(error);
    const mesh *mesh = &shape->surface.mesh;
    shape->bounds = shape->triangles.nodes[0].bounds;
    shape->geometry = (sb_geometry){.vertex_count = mesh->vertex_count,
                                    .triangle_count = mesh->triangle_count,
                                    .positions = (const float *)mesh->positions,
                                    .normals = (const float *)mesh->normals,
                                    .paint_uvs = (const float *)shape->surface.paint_uvs,
                                    .sources = shape->surface.sources,
                                    .indices = (const uint32_t *)mesh->triangles};
    shape->hash = hash_bytes(0, &scale, sizeof scale);
    shape->hash = hash_bytes(shape->hash, source->positions, source->vertex_count * sizeof *source->positions);
    shape->hash = hash_bytes(shape->hash, source->triangles, source->triangle_count * sizeof *source->triangles);
    return SB_OK;
}

sb_result shape_get(scene *scene, uint32_t mesh, vec3s scale, float density, const scene_rules *rules,
                    const shape **found, sb_error *error) {
    const struct mesh *source = &scene->meshes.items[mesh];
    if (!scene->shape_buckets && !(scene->shape_buckets = calloc(BUCKETS, sizeof(shape *))))
        return error_memory(error);
    uint64_t key = key_of(mesh, scale, density);
    shape **bucket = &scene->shape_buckets[key % BUCKETS];
    for (*found = *bucket; *found; *found = (*found)->sibling)
        if ((*found)->key == key)
            return SB_OK;
    if (scene->triangle_count + source->triangle_count > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "the scene would pass the limit of %d triangles", SB_MAX_TRIANGLES);
    shape *made = array_reserve(&scene->shapes, 1) ? malloc(sizeof *made) : NULL;
    if (!made)
        return error_memory(error);
    *made = (shape){.index = (uint32_t)scene->shapes.count, .density = density, .key = key, .sibling = *bucket};
    sb_result result = build(made, source, scale, rules, &scene->look, error);
    if (result != SB_OK) {
        free_shape(made);
        return result;
    }
    scene->triangle_count += source->triangle_count;
    *found = *bucket = scene->shapes.items[scene->shapes.count++] = made;
    return SB_OK;
}

void shape_free_all(scene *scene) {
    while (scene->shapes.count > 0)
        free_shape(scene->shapes.items[--scene->shapes.count]);
    free(scene->shape_buckets);
    scene->shape_buckets = NULL;
    scene->triangle_count = 0;
}
