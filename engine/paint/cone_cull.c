#include "paint/cone_cull.h"

#include "base/avx2_clone.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "scene/search.h"

#include <stdlib.h>

enum { LEAVES_A_STEP = 128 };

typedef struct object_search {
    pyramid pyramid; // first, so that this is a query for pyramid_touches
    cone_cull *cull;
    const scene *scene;
    const poses *poses;
    bool failed;
} object_search;

static void add_posed(object_search *search, const object *object, object_pose posed) {
    if (posed.flags & (OBJECT_BLOCKS | OBJECT_TAKES_PAINT))
        search->failed |= !array_push(&search->cull->targets, (cull_target){.object = object, .pose = posed});
}

static bool is_ignored(const object_search *search, uint32_t index) {
    const cull_query *query = &search->cull->query;
    return index == query->ignored ||
           (query->ignored_group && search->poses->objects.items[index].group == query->ignored_group);
}

static void add_follower(object_search *search, const object *follower) {
    const object_pose *leader = &search->poses->objects.items[follower->lod.leader - 1];
    object_pose posed = search->poses->objects.items[follower->info.index];
    posed.flags &= is_ignored(search, follower->lod.leader - 1) ? 0 : leader->flags;
    posed.locks |= scene_share_locks(search->scene->objects.items[follower->lod.leader - 1], leader->locks, follower);
    posed.pose = scene_follower_pose(search->scene, follower, &leader->pose);
    if (follower->lod.level == search->cull->query.level)
        add_posed(search, follower, posed);
}

// A follower's own box stays behind when its leader moves, so it is found through either.
static void add_target(void *user, uint32_t index) {
    object_search *search = user;
    object *const *objects = search->scene->objects.items;
    const lod_link *lod = &objects[index]->lod;
    uint32_t level = search->cull->query.level;
    object_pose posed = search->poses->objects.items[index];
    search->cull->levels |= lod->levels;
    posed.flags &= level > 0 ? OBJECT_BLOCKS : UINT32_MAX;
    if (lod->level > 0)
        add_follower(search, objects[index]);
    else if (level > 0 && lod->levels >> level & 1)
        for (uint32_t next = lod->next; next; next = objects[next - 1]->lod.next)
            add_follower(search, objects[next - 1]);
    else if (!is_ignored(search, index))
        add_posed(search, objects[index], posed);
}

static int compare_targets(const void *a, const void *b) {
    return (int)((const cull_target *)a)->object->info.index - (int)((const cull_target *)b)->object->info.index;
}

void cull_triangle_points(const cull_target *target, uint32_t place, vec3s points[3]) {
    const clusters *clusters = target->clusters;
    const uint32_t *vertices = clusters->triangles[clusters->tree.items[place]];
    const cone cone = target->cone;
    for (int i = 0; i < 3; i++)
        points[i] = cone_point(&cone, clusters->positions[vertices[i]]);
}

static void add_probe_hit(cull_item *item, const cone *cone, const vec3s p[3]) {
    const vec3s probe = v3(PROBE_U, PROBE_V, 1);
    double a = cone_volume(probe, p[1], p[2]), b = cone_volume(probe, p[2], p[0]), c = cone_volume(probe, p[0], p[1]);
    double least = a < b ? (a < c ? a : c) : (b < c ? b : c), most = a > b ? (a > c ? a : c) : (b > c ? b : c);
    double doubt = 1e-9 * (most - least);
    if (least < -doubt && most > doubt)
        return;
    double depth = cone_volume(p[0], p[1], p[2]) / (a + b + c);
    if (!(least > doubt || most < -doubt)) {
        item->open = true;
    } else if (depth > cone->start && depth < cone->range) {
        item->hits++;
        item->winding = (int8_t)(item->winding + (most < 0 ? 1 : -1));
    }
}

// The squared distance from the axis to the edge from `a` to `b`.
static float edge_distance2(const polygon_corner *a, const polygon_corner *b) {
    float du = b->u - a->u, dv = b->v - a->v;
    float along = glm_clamp_zo(-(a->u * du + a->v * dv) / (du * du + dv * dv + 1e-30f));
    float u = a->u + du * along, v = a->v + dv * along;
    return u * u + v * v;
}

static bool is_whole(const polygon_corner corners[3]) {
    bool whole = true;
    for (int i = 0; i < 3; i++)
        whole &= (corners[i].edge == i) & (corners[i].u * corners[i].u + corners[i].v * corners[i].v < 0.99f);
    return whole;
}

// False if all the corners lie well to its left, or all well to its right.
static bool is_near_probe(const polygon_corner corners[3]) {
    return glm_min(glm_min(corners[0].u, corners[1].u), corners[2].u) < PROBE_U + 0.01f &&
           glm_max(glm_max(corners[0].u, corners[1].u), corners[2].u) > PROBE_U - 0.01f;
}

// There is room for an item and its corners.
static void add_polygon(cone_cull *cull, const cull_target *target, uint32_t place, bool any_side) {
    vec3s points[3];
    cull_triangle_points(target, place, points);
    polygon_corner *corners = &cull->corners.items[cull->corners.count];
    int count = cone_clip(&target->cone, points, corners);
    cull->touches_nozzle |= count < 0;
    if (count < 3)
        return;
    const triangle_info *info = cull_triangle_info(target, place);
    cull_item made = {.target = (uint32_t)(target - cull->targets.items),
                      .first = (uint32_t)cull->corners.count,
                      .count = (uint32_t)count,
                      .place = place,
                      .least_w = FLT_MAX,
                      .is_polygon = true,
                      .blocks = target->pose.flags & OBJECT_BLOCKS};
    int side = cone_plane(points, &made.slope) * (target->clusters->mirrored ? -1 : 1);
    made.facing = (uint8_t)((side >= 0 ? FACING_FRONT : 0) | (side <= 0 ? FACING_BACK : 0));
    made.is_whole = count == 3 && is_whole(corners);
    unsigned ends = info->open_edges | 1u << EDGE_OF_DEPTH;
    float nearest = FLT_MAX;
    for (const polygon_corner *a = &corners[count - 1], *b = corners; b < corners + count; a = b++) {
        float distance2 = made.is_whole ? 0 : edge_distance2(a, b);
        nearest = glm_min(nearest, distance2);
        made.open |= ends >> a->edge & 1 && distance2 <= CONE_VIEW * CONE_VIEW;
        made.least_w = glm_min(made.least_w, a->w);
        made.most_w = glm_max(made.most_w, a->w);
    }
    if (!made.is_whole || is_near_probe(corners))
        add_probe_hit(&made, &target->cone, points);
    // With no edge in a disc, a polygon either covers all of it, the probe included, or none.
    made.active = nearest <= CONE_VIEW * CONE_VIEW || made.hits;
    made.receives = (nearest <= 1 || made.hits) && target->pose.flags & OBJECT_TAKES_PAINT &&
                    (any_side || side > 0 || (side < 0 && info->flags & TRIANGLE_DOUBLE_SIDED));
    made.open |= (info->flags & TRIANGLE_CUTOUT) != 0;
    cull->corners.count += made.count;
    cull->items.items[cull->items.count++] = made;
}

static void prefetch_polygons(const cull_target *target, const bvh_node *leaf, uint32_t members) {
    const clusters *clusters = target->clusters;
    for (; members; members &= members - 1) {
        uint32_t place = leaf->first + (uint32_t)__builtin_ctz(members);
        const uint32_t *vertices = clusters->triangles[clusters->tree.items[place]];
        prefetch(cull_triangle_info(target, place), 1);
        prefetch(&clusters->positions[vertices[0]], 1);
        prefetch(&target->object->shape->surface.paint_uvs[vertices[0]], 1);
    }
}

// There is room for an item and a polygon for each triangle, and for one more item.
static void add_cluster(cone_cull *cull, const cull_target *target, const bvh_node *leaf) {
    const target_search *search = &cull->search;
    uint32_t node = (uint32_t)(leaf - target->clusters->tree.nodes);
    const cluster_info *info = &target->object->shape->topology.clusters[node];
    sphere_results found;
    prefetch(&target->clusters->tree.items[leaf->first], leaf->count * sizeof(uint32_t));
    clusters_refresh(target->clusters, leaf);
    sphere_cull(&search->spheres, target->clusters, leaf, info->large, &found);
    for (uint32_t member = 0; target->passes_shells && member < leaf->count; member++) {
        uint32_t kept = ~((uint32_t)cull_triangle_is_passed(target, leaf->first + member) << member);
        found.polygons &= kept, found.small &= kept, found.in_cone &= kept, found.near_probe &= kept;
    }
    prefetch_polygons(target, leaf, found.polygons);
    uint32_t missed = 0;
    for (uint32_t left = found.polygons; left; left &= left - 1) {
        uint32_t member = (uint32_t)__builtin_ctz(left);
        const uint32_t *v = target->clusters->triangles[target->clusters->tree.items[leaf->first + member]];
        const vec3s *p = target->clusters->positions;
        missed |= (uint32_t)pyramid_misses(&search->pyramid, p[v[0]], p[v[1]], p[v[2]], search->corner_slack) << member;
    }
    for (uint32_t left = found.polygons & ~missed; left; left &= left - 1)
        add_polygon(cull, target, leaf->first + (uint32_t)__builtin_ctz(left), cull->query.any_side);
    if (!found.small)
        return;
    uint32_t receivers = found.in_cone & (cull->query.any_side ? UINT32_MAX : found.front | info->double_sided);
    receivers = target->pose.flags & OBJECT_TAKES_PAINT ? receivers : 0;
    cull_item *made = &cull->items.items[cull->items.count++];
    *made = (cull_item){.target = (uint32_t)(target - cull->targets.items),
                        .members = found.small,
                        .receivers = receivers,
                        .place = node,
                        .least_w = 1 / found.farthest,
                        .most_w = 1 / found.nearest,
                        .facing = (uint8_t)((found.front ? FACING_FRONT : 0) | (found.any_back ? FACING_BACK : 0)),
                        .active = true,
                        .receives = receivers != 0,
                        .blocks = target->pose.flags & OBJECT_BLOCKS,
                        .open = info->open & found.small || found.any_at_limit};
    for (uint32_t left = found.near_probe; left; left &= left - 1) {
        vec3s points[3];
        cull_triangle_points(target, leaf->first + (uint32_t)__builtin_ctz(left), points);
        add_probe_hit(made, &target->cone, points);
    }
}

static bool start_target(cone_cull *cull, cull_target *target) {
    if (!(target->clusters = bend_clusters(target->object, target->pose.bend)))
        return false;
    target->cone = ray_cone_local(&cull->query.cone, &target->pose.pose);
    box bounds = clusters_bounds(target->clusters);
    float extent = glms_vec3_max(glms_vec3_maxv(glms_vec3_abs(bounds.low), glms_vec3_abs(bounds.high)));
    target->slack = 4 * FLT_EPSILON *
                    (glms_vec3_norm(target->cone.origin) + glms_vec3_norm(cull->query.cone.origin) +
                     glm_min(extent, target->cone.range));
    target->passes_shells = target->object->shape->topology.shells && !cull->query.any_side;
    target->enclosing_shell = search_enclosing_shell(target->object->shape, target->clusters, target->cone.origin);
    target->first_item = (uint32_t)cull->items.count;
    target_search *search = &cull->search;
    search->pyramid = pyramid_around(&target->cone);
    search->spheres = sphere_query_make(&target->cone, target->slack);
    search->corner_slack = 8 * (target->slack + FLT_EPSILON * extent);
    bvh_start(&search->walk, &target->clusters->tree, pyramid_touches, &search->pyramid);
    return true;
}

bool cone_cull_begin(cone_cull *cull, const scene *scene, const poses *poses, const cull_query *query) {
    cull->targets.count = cull->items.count = cull->corners.count = cull->searched = 0;
    cull->touches_nozzle = false;
    cull->levels = 0;
    cull->query = *query;
    object_search search = {pyramid_around(&query->cone), cull, scene, poses, false};
    dynamic_bvh_search(&poses->bvh, pyramid_touches, add_target, &search);
    if (cull->targets.count > 1)
        qsort(cull->targets.items, cull->targets.count, sizeof(cull_target), compare_targets);
    cull_target *targets = cull->targets.items;
    size_t kept = 0;
    for (size_t i = 0; i < cull->targets.count; i++)
        if (kept == 0 || targets[i].object != targets[kept - 1].object)
            targets[kept++] = targets[i];
    cull->targets.count = kept;
    return !search.failed;
}

// Bending a mesh may take long, so a step starts only one that bends.
AVX2_CLONE static bool search_leaves(cone_cull *cull) {
    for (int leaves = 0; leaves < LEAVES_A_STEP && !cone_cull_is_done(cull); leaves++) {
        cull_target *target = &cull->targets.items[cull->searched];
        if (!target->clusters && target->pose.bend && leaves > 0)
            break;
        if (!target->clusters && !start_target(cull, target))
            return false;
        const bvh_node *leaf = bvh_next(&cull->search.walk, pyramid_touches, &cull->search.pyramid);
        if (!leaf) {
            target->item_count = (uint32_t)cull->items.count - target->first_item;
            cull->searched++;
            continue;
        }
        if (!array_reserve(&cull->items, leaf->count + 1) ||
            !array_reserve(&cull->corners, (size_t)leaf->count * POLYGON_MOST_CORNERS))
            return false;
        add_cluster(cull, target, leaf);
    }
    return true;
}

bool cone_cull_step(cone_cull *cull) {
    return search_leaves(cull);
}

bool cone_cull_restore_bends(const cone_cull *cull) {
    for (size_t i = 0; i < cull->targets.count && cull->targets.items[i].clusters; i++)
        if (!bend_clusters(cull->targets.items[i].object, cull->targets.items[i].pose.bend))
            return false;
    return true;
}

void cone_cull_free(cone_cull *cull) {
    memory_free(cull->targets.items);
    memory_free(cull->items.items);
    memory_free(cull->corners.items);
    *cull = (cone_cull){0};
}

// The rectangle of the window that holds a box of cone space. False if the box reaches back to the nozzle.
static bool box_bounds(vec3s center, vec3s half, vec2s *low, vec2s *high) {
    vec3s from = glms_vec3_sub(center, half), to = glms_vec3_add(center, half);
    if (!(from.z > 1e-18f))
        return false;
    float most_w = 1 / from.z, least_w = 1 / to.z;
    *low = (vec2s){{from.x * (from.x < 0 ? most_w : least_w), from.y * (from.y < 0 ? most_w : least_w)}};
    *high = (vec2s){{to.x * (to.x > 0 ? most_w : least_w), to.y * (to.y > 0 ? most_w : least_w)}};
    return true;
}

void cull_item_bounds(const cone_cull *cull, const cull_item *item, vec2s *low, vec2s *high) {
    if (item->is_polygon) {
        *low = (vec2s){{FLT_MAX, FLT_MAX}}, *high = (vec2s){{-FLT_MAX, -FLT_MAX}};
        for (uint32_t i = item->first; i < item->first + item->count; i++) {
            vec2s at = {{cull->corners.items[i].u, cull->corners.items[i].v}};
            *low = glms_vec2_minv(*low, at), *high = glms_vec2_maxv(*high, at);
        }
        return;
    }
    cull_node_bounds(&cull->targets.items[item->target], item->place, low, high);
}

void cull_node_bounds(const cull_target *target, uint32_t node, vec2s *low, vec2s *high) {
    const cone *cone = &target->cone;
    box bounds = target->clusters->tree.nodes[node].bounds;
    vec3s half = glms_vec3_adds(glms_vec3_sub(bounds.high, box_center(bounds)), target->slack);
    half = v3(glms_vec3_dot(half, glms_vec3_abs(cone->right)) / cone->spread.x,
              glms_vec3_dot(half, glms_vec3_abs(cone->up)) / cone->spread.y,
              glms_vec3_dot(half, glms_vec3_abs(cone->axis)));
    if (!box_bounds(cone_point(cone, box_center(bounds)), half, low, high))
        *low = (vec2s){{-CONE_WINDOW, -CONE_WINDOW}}, *high = (vec2s){{CONE_WINDOW, CONE_WINDOW}};
}
