#include "scene/shape.h"

#include "base/hash.h"
#include "unwrap/unwrap.h"

#include <stdlib.h>

// Scales that come out of a file's matrices differ by rounding from one instance to the next.
#define SAME_SCALE 2e-6f

static bool matches(const shape *shape, vec3s scale, float density) {
    for (int i = 0; i < 3; i++)
        if (fabsf(shape->scale.raw[i] - scale.raw[i]) > SAME_SCALE * fabsf(scale.raw[i]))
            return false;
    return shape->density == density;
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

static sb_result build(shape *shape, const mesh *source, const scene_rules *rules, sb_error *error) {
    unwrap_def def = {shape->scale, rules->policy, rules->density * shape->density, rules->texture_size,
                      rules->max_size};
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
    shape->hash = hash_bytes(0, &shape->scale, sizeof shape->scale);
    shape->hash = hash_bytes(shape->hash, source->positions, source->vertex_count * sizeof *source->positions);
    shape->hash = hash_bytes(shape->hash, source->triangles, source->triangle_count * sizeof *source->triangles);
    return SB_OK;
}

sb_result shape_get(scene *scene, uint32_t mesh, vec3s scale, float density, const scene_rules *rules,
                    const shape **found, sb_error *error) {
    scene_mesh *source = &scene->meshes.items[mesh];
    for (*found = source->shapes; *found; *found = (*found)->sibling)
        if (matches(*found, scale, density))
            return SB_OK;
    if (scene->triangle_count + source->mesh.triangle_count > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "the scene would pass the limit of %d triangles", SB_MAX_TRIANGLES);
    shape *made = array_reserve(&scene->shapes, 1) ? malloc(sizeof *made) : NULL;
    if (!made)
        return error_memory(error);
    *made =
        (shape){.index = (uint32_t)scene->shapes.count, .scale = scale, .density = density, .sibling = source->shapes};
    sb_result result = build(made, &source->mesh, rules, error);
    if (result != SB_OK) {
        free_shape(made);
        return result;
    }
    scene->triangle_count += source->mesh.triangle_count;
    *found = source->shapes = scene->shapes.items[scene->shapes.count++] = made;
    return SB_OK;
}

void shape_free_all(scene *scene) {
    while (scene->shapes.count > 0)
        free_shape(scene->shapes.items[--scene->shapes.count]);
    for (size_t i = 0; i < scene->meshes.count; i++)
        scene->meshes.items[i].shapes = NULL;
    scene->triangle_count = 0;
}
