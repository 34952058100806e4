#include "paint/depth_map.h"

// A triangle whose bounding sphere has a larger radius than this, in pixels, is drawn as a polygon.
#define LARGEST_SMALL 7.0f

enum { WORK_A_STEP = 50 * ATLAS_WORK_A_CELL };
_Static_assert(WORK_A_STEP / ATLAS_WORK_A_TRIANGLE < 65000 / 2 / GPU_RAY_TEXELS,
               "a full batch has room for a step's rays");

static sb_result add_cutout(atlas *atlas, atlas_square square, gpu_meshes *meshes, const cull_target *target,
                            uint32_t place, const polygon_corner *corners, int count, sb_error *error) {
    const mesh *mesh = &target->object->shape->surface.mesh;
    uint32_t triangle = target->clusters->tree.items[place],
             material = mesh->parts[mesh_part_of(mesh, triangle)].material;
    const cutout *cutout;
    TRY(cutouts_need(&meshes->cutouts, meshes->gl, meshes->scene, material, &cutout, error));
    vec3s points[3], values[3];
    cull_triangle_points(target, place, points);
    cutout_corners(mesh, triangle, values);
    return atlas_add_cutout(atlas, square, corners, count, cutout, points, values) ? SB_OK : error_memory(error);
}

static sb_result add_polygon(atlas *atlas, atlas_square square, gpu_meshes *meshes, const cull_target *target,
                             uint32_t place, const polygon_corner *corners, int count, vec2s slope, sb_error *error) {
    if (cull_triangle_info(target, place)->flags & TRIANGLE_CUTOUT)
        return add_cutout(atlas, square, meshes, target, place, corners, count, error);
    return atlas_add_polygon(atlas, square, corners, count, slope) ? SB_OK : error_memory(error);
}

static sb_result clip_and_add(atlas *atlas, atlas_square square, gpu_meshes *meshes, const cull_target *target,
                              uint32_t place, sb_error *error) {
    vec3s points[3];
    vec2s slope;
    polygon_corner corners[POLYGON_MOST_CORNERS];
    cull_triangle_points(target, place, points);
    int count = cone_clip(&target->cone, points, corners);
    if (count < 3 || cone_plane(points, &slope) == 0)
        return SB_OK;
    return add_polygon(atlas, square, meshes, target, place, corners, count, slope, error);
}

// A triangle's bounding sphere's radius over its least depth.
static inline float sphere_size(const cull_target *target, uint32_t place) {
    float *const *columns = target->clusters->columns;
    vec3s center = v3(columns[CLUSTER_X][place], columns[CLUSTER_Y][place], columns[CLUSTER_Z][place]);
    float radius = columns[CLUSTER_RADIUS][place];
    return radius / (glms_vec3_dot(glms_vec3_sub(center, target->cone.origin), target->cone.axis) - radius);
}

static sb_result add_cluster(atlas *atlas, atlas_square square, const cone_cull *cull, gpu_meshes *meshes,
                             const cull_item *item, atlas_triangle first, sb_error *error) {
    const cull_target *target = &cull->targets.items[item->target];
    float largest = LARGEST_SMALL * 2 * CONE_WINDOW * target->cone.spread.y / (float)square.size;
    clusters_refresh(target->clusters, &target->clusters->tree.nodes[item->place]);
    if (!array_reserve(&atlas->triangles, CLUSTER_SIZE))
        return error_memory(error);
    atlas->work += ATLAS_WORK_A_TRIANGLE * (uint64_t)__builtin_popcount(item->members);
    for (uint32_t left = item->members; left; left &= left - 1) {
        uint32_t place = cull_cluster_start(target, item) + (uint32_t)__builtin_ctz(left);
        if (sphere_size(target, place) > largest || cull_triangle_info(target, place)->flags & TRIANGLE_CUTOUT)
            TRY(clip_and_add(atlas, square, meshes, target, place, error));
        else
            atlas->triangles.items[atlas->triangles.count++] =
                (atlas_triangle){first.address + target->clusters->tree.items[place] * TRIANGLE_TEXELS, first.ray};
    }
    return SB_OK;
}

sb_result depth_map_step(atlas *atlas, atlas_square square, const cone_cull *cull, size_t *next_item,
                         gpu_meshes *meshes, target_batcher *batch_target, void *user, sb_error *error) {
    for (uint64_t enough = atlas->work + WORK_A_STEP; *next_item < cull->items.count && atlas->work < enough;
         ++*next_item) {
        const cull_item *item = &cull->items.items[*next_item];
        const cull_target *target = &cull->targets.items[item->target];
        if (!item->active || !item->blocks)
            continue;
        if (!item->is_polygon) {
            if (!gpu_meshes_find(meshes, target->object->shape))
                return gpu_meshes_upload(meshes, target->object->shape, error);
            atlas_triangle first;
            TRY(batch_target(user, item->target, &first, error));
            TRY(add_cluster(atlas, square, cull, meshes, item, first, error));
        } else if (item->facing != (FACING_FRONT | FACING_BACK)) {
            TRY(add_polygon(atlas, square, meshes, target, item->place, &cull->corners.items[item->first],
                            (int)item->count, item->slope, error));
        }
    }
    return SB_OK;
}
