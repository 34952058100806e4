#include "bake/reach.h"

#include "geometry/nearest.h"
#include "scene/search.h"

#include <stdlib.h>

typedef struct prober {
    const scene *scene;
    const object *object;
    float gap;
} prober;

// The line starts a little behind the surface, so that it meets another that lies exactly on it. If it first meets an
// object from behind, and starts within that object's bounds, it is inside.
static bool is_unreached(const prober *prober, uint32_t triangle, vec3s weights) {
    const object *object = prober->object;
    const mesh *mesh = &object->shape->surface.mesh;
    vec3s point = v3(0, 0, 0), normal = pose_direction(&object->pose, v3_unit(mesh_face(mesh, triangle)));
    for (int i = 0; i < 3; i++)
        point = v3_step(point, mesh->positions[mesh->triangles[triangle][i]], weights.raw[i]);
    point = pose_point(&object->pose, point);
    float behind = prober->gap / 8;
    sb_hit hit;
    uint32_t met = search_line(prober->scene, v3_step(point, normal, -behind), normal, FLT_MAX,
                               (line_filter){object->info.index, 0, OBJECT_BLOCKS}, &hit);
    if (met == SCENE_NONE || hit.distance < prober->gap + behind)
        return met != SCENE_NONE;
    const struct object *other = prober->scene->objects.items[met];
    box bounds = scene_object_bounds(other);
    point = pose_local_point(&other->pose, point);
    return glms_vec3_dot(v3_in(hit.normal), normal) > 0 &&
           glms_vec3_min(glms_vec3_minv(glms_vec3_sub(point, bounds.low), glms_vec3_sub(bounds.high, point))) > -behind;
}

// A square is out of reach if any of its corners is.
static void probe_squares(const prober *prober, reach_mask *mask) {
    const shape *shape = prober->object->shape;
    int page_x = (int)mask->page % shape->texel_map.tiles_x, page_y = (int)mask->page / shape->texel_map.tiles_x;
    uint32_t owners[PAGE_TEXELS];
    texel_map_tile(&shape->texel_map, page_x, page_y, owners);
    for (int i = 0; i < (REACH_SIDE + 1) * (REACH_SIDE + 1); i++) {
        int column = i % (REACH_SIDE + 1), row = i / (REACH_SIDE + 1);
        uint32_t owner =
            owners[int_min(row * REACH_STEP, PAGE_SIDE - 1) * PAGE_SIDE + int_min(column * REACH_STEP, PAGE_SIDE - 1)];
        vec2s corners[3],
            at = {{(float)(page_x * PAGE_SIDE + column * REACH_STEP), (float)(page_y * PAGE_SIDE + row * REACH_STEP)}};
        if (owner == TEXEL_VOID)
            continue;
        texel_map_corners(&shape->surface, owner, corners);
        if (!is_unreached(prober, owner, texel_map_weights(corners, at)))
            continue;
        for (int near = int_max(row - 1, 0); near <= int_min(row, REACH_SIDE - 1); near++)
            mask->rows[near] |= (uint16_t)(3u << column >> 1);
    }
}

// A page that no other surface comes near is all inside something, or all outside.
bool reach_find(const scene *scene, const object *object, float gap, reach_masks *masks) {
    const texel_map *map = &object->shape->texel_map;
    const prober prober = {scene, object, gap};
    masks->count = 0;
    for (uint32_t page = 0; page < (uint32_t)map->tiles_x * (uint32_t)map->tiles_y; page++) {
        texel_bounds bounds = texel_map_bounds(map, page);
        reach_mask mask = {.page = page};
        nearest middle =
            nearest_point(&object->shape->clusters, bounds.center, v3(0, 0, 0), bounds.radius, NEAREST_NONE);
        if (middle.triangle == NEAREST_NONE)
            continue;
        if (search_ball(scene, pose_point(&object->pose, bounds.center), bounds.radius + gap, object->info.index,
                        (sb_vec3[3]){0}, 1) > 0)
            probe_squares(&prober, &mask);
        else if (is_unreached(&prober, middle.triangle, middle.weights))
            memset(mask.rows, 0xff, sizeof mask.rows);
        if (memcmp(mask.rows, (uint16_t[REACH_SIDE]){0}, sizeof mask.rows) != 0 && !array_push(masks, mask))
            return false;
    }
    return true;
}

static int compare_page(const void *page, const void *mask) {
    uint32_t first = *(const uint32_t *)page, second = ((const reach_mask *)mask)->page;
    return (first > second) - (first < second);
}

const reach_mask *reach_mask_of(const reach_masks *masks, uint32_t page) {
    return masks->count > 0 ? bsearch(&page, masks->items, masks->count, sizeof *masks->items, compare_page) : NULL;
}
