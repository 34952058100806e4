#include "bake/reach.h"

#include "scene/search.h"

#include <stdlib.h>

typedef struct prober {
    const scene *scene;
    const object *object;
    const clusters *posed;
    float gap;
    uint32_t owners[PAGE_TEXELS]; // of the page in hand
} prober;

// 1 if the line first meets a surface from behind, 0 if from its front, and -1 if it meets none.
static int side_met(const scene *scene, vec3s from, vec3s direction, uint32_t ignored, float *distance) {
    sb_hit hit = {.distance = INFINITY};
    uint32_t met = search_line(scene, from, direction, FLT_MAX, (line_filter){ignored, 0, OBJECT_BLOCKS}, &hit);
    *distance = hit.distance;
    if (met == SCENE_NONE)
        return -1;
    const shape *shape = scene->objects.items[met]->shape;
    return glms_vec3_dot(v3_in(hit.normal), direction) > 0 &&
           !(shape->part_flags[mesh_part_of(&shape->surface.mesh, hit.triangle)] & TRIANGLE_DOUBLE_SIDED);
}

// Under an open roof, some of the lines that run along the surface get out.
static bool is_enclosed(const scene *scene, vec3s from, vec3s normal) {
    vec3s side = v3_unit(glms_vec3_ortho(normal)), other = glms_vec3_cross(normal, side);
    int backs = 0;
    for (int i = 0; i < 4 && backs >= 0; i++) {
        int met = side_met(scene, from, v3_unit(v3_step(normal, i & 1 ? side : other, i & 2 ? 6 : -6)), SCENE_NONE,
                           &(float){0});
        backs = met < 0 ? -1 : backs + met;
    }
    return backs >= 2;
}

// The first line starts a little behind the surface, so that it meets another object that lies exactly on it.
static bool is_unreached(const prober *prober, uint32_t triangle, vec3s weights) {
    const object *object = prober->object;
    vec3s corners[3], point = v3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        point = v3_step(point, corners[i] = prober->posed->positions[prober->posed->triangles[triangle][i]],
                        weights.raw[i]);
    vec3s normal = pose_direction(&object->pose, v3_unit(v3_face(corners[0], corners[1], corners[2])));
    normal = prober->posed->mirrored ? glms_vec3_negate(normal) : normal;
    point = pose_point(&object->pose, point);
    float step = prober->gap / 8, distance;
    side_met(prober->scene, v3_step(point, normal, -step), normal, object->info.index, &distance);
    if (distance < prober->gap + step)
        return true;
    point = v3_step(point, normal, step);
    int met = side_met(prober->scene, point, normal, SCENE_NONE, &distance);
    return distance < prober->gap - step || (met == 1 && is_enclosed(prober->scene, point, normal));
}

// Tries the corners of squares that are `stride` of the mask's wide. A square is out of reach if any of its corners is.
// Returns how many corners were on the surface and within reach.
static int probe_squares(const prober *prober, int stride, reach_mask *mask) {
    const shape *shape = prober->object->shape;
    int left = (int)mask->page % shape->texel_map.tiles_x * PAGE_SIDE,
        top = (int)mask->page / shape->texel_map.tiles_x * PAGE_SIDE;
    int reached = 0;
    memset(mask->rows, 0, sizeof mask->rows);
    for (int row = 0; row <= REACH_SIDE; row += stride)
        for (int column = 0; column <= REACH_SIDE; column += stride) {
            int x = column * REACH_STEP, y = row * REACH_STEP;
            uint32_t owner = prober->owners[int_min(y, PAGE_SIDE - 1) * PAGE_SIDE + int_min(x, PAGE_SIDE - 1)];
            vec2s corners[3];
            if (owner == TEXEL_VOID)
                continue;
            texel_map_corners(&shape->surface, owner, corners);
            bool unreached =
                is_unreached(prober, owner, texel_map_weights(corners, (vec2s){{(float)(left + x), (float)(top + y)}}));
            reached += !unreached;
            for (int near = int_max(row - 1, 0); unreached && near <= int_min(row, REACH_SIDE - 1); near++)
                mask->rows[near] |= (uint16_t)(3u << column >> 1);
        }
    return reached;
}

static bool is_empty(const reach_mask *mask) {
    return memcmp(mask->rows, (uint16_t[REACH_SIDE]){0}, sizeof mask->rows) == 0;
}

// Most pages have no other object near, and are within reach at a few points. They are taken to be so all over.
bool reach_find(const scene *scene, const object *object, float gap, reach_masks *masks) {
    enum { FIRST_STRIDE = 4 };
    const texel_map *map = &object->shape->texel_map;
    prober prober = {scene, object, bend_clusters(object, object->bend), gap, {0}};
    masks->count = 0;
    for (uint32_t page = 0; prober.posed && page < texel_map_count(map); page++) {
        texel_bounds bounds = texel_map_bounds(map, page);
        reach_mask mask = {.page = page};
        texel_map_tile(map, (int)page % map->tiles_x, (int)page / map->tiles_x, prober.owners);
        bool near = object->bend || search_ball(scene, pose_point(&object->pose, bounds.center), bounds.radius + gap,
                                                object->info.index, (sb_vec3[3]){0}, 1) > 0;
        if (near || probe_squares(&prober, FIRST_STRIDE, &mask) == 0 || !is_empty(&mask))
            probe_squares(&prober, 1, &mask);
        if (!is_empty(&mask) && !array_push(masks, mask))
            return false;
    }
    return prober.posed;
}

static int compare_page(const void *page, const void *mask) {
    uint32_t first = *(const uint32_t *)page, second = ((const reach_mask *)mask)->page;
    return (first > second) - (first < second);
}

const reach_mask *reach_mask_of(const reach_masks *masks, uint32_t page) {
    return masks->count > 0 ? bsearch(&page, masks->items, masks->count, sizeof *masks->items, compare_page) : NULL;
}
