#include "paint/cone_cull.h"

#include <stdlib.h>

// Nearer the nozzle than this, nothing takes or blocks paint. shaders/paint/depth.glsl relies on it.
#define LEAST_Z 1e-18f

enum { SIDES = 5, MOST_CORNERS = CONE_CULL_MOST_CORNERS };

// The square pyramid around a cone. Its inside is where normal · (point − origin) ≤ limit, for each plane.
typedef struct pyramid {
    vec3s origin, normals[SIDES + 1], magnitudes[SIDES + 1];
    float limits[SIDES + 1];
} pyramid;

static pyramid pyramid_around(const cone *cone) {
    pyramid made = {.origin = cone->origin, .limits = {[4] = cone->range}};
    for (int side = 0; side < 4; side++) {
        vec3s outward = glms_vec3_scale(side < 2 ? cone->right : cone->up, side % 2 ? -1.0f : 1.0f);
        made.normals[side] = v3_step(outward, cone->axis, -1.02f * cone->spread.raw[side / 2]);
    }
    made.normals[4] = cone->axis;
    made.normals[5] = glms_vec3_negate(cone->axis);
    for (int side = 0; side <= SIDES; side++)
        made.magnitudes[side] = glms_vec3_abs(made.normals[side]);
    return made;
}

static inline bool pyramid_touches(const void *query, const box *bounds) {
    const pyramid *pyramid = query;
    vec3s center = glms_vec3_sub(box_center(*bounds), pyramid->origin);
    vec3s half = glms_vec3_scale(glms_vec3_sub(bounds->high, bounds->low), 0.50001f);
    bool outside = false;
    for (int side = 0; side <= SIDES; side++)
        outside |= glms_vec3_dot(pyramid->normals[side], center) - glms_vec3_dot(pyramid->magnitudes[side], half) >
                   pyramid->limits[side];
    return !outside;
}

typedef struct object_query {
    pyramid pyramid; // first, so that this is a query for pyramid_touches
    cone_cull *cone_cull;
    const scene *scene;
    const stage *stage;
    const cone *cone;
    bool failed;
} object_query;

static void add_target(void *query, uint32_t index) {
    object_query *call = query;
    cone_cull_target found = {.object = call->scene->objects.items[index],
                              .cone = ray_cone_local(call->cone, &call->stage->poses.items[index])};
    call->failed |= !array_push(&call->cone_cull->targets, found);
}

static int compare_targets(const void *a, const void *b) {
    return (int)((const cone_cull_target *)a)->object->info.index -
           (int)((const cone_cull_target *)b)->object->info.index;
}

bool cone_cull_objects(cone_cull *cone_cull, const scene *scene, const stage *stage, const cone *cone) {
    cone_cull->targets.count = cone_cull->facets.count = cone_cull->corners.count = 0;
    object_query call = {pyramid_around(cone), cone_cull, scene, stage, cone, false};
    dynamic_bvh_search(&stage->bvh, pyramid_touches, add_target, &call);
    if (cone_cull->targets.count > 1)
        qsort(cone_cull->targets.items, cone_cull->targets.count, sizeof(cone_cull_target), compare_targets);
    return !call.failed;
}

// A corner in cone space, then its two weights. A triangle may be a million times as wide as the cone.
typedef struct vertex {
    double values[5];
} vertex;

static double inside_by(const vertex *vertex, int side, float range) {
    const double *at = vertex->values;
    return side == 4 ? range - at[2] : CONE_CULL_WINDOW * at[2] + (side % 2 ? at[side / 2] : -at[side / 2]);
}

static int trim_side(const vertex *from, int count, int side, float range, vertex *to) {
    int kept = 0;
    for (int i = 0; i < count && kept < MOST_CORNERS; i++) {
        const vertex *a = &from[i], *b = &from[i + 1 == count ? 0 : i + 1];
        double a_by = inside_by(a, side, range), b_by = inside_by(b, side, range);
        if (a_by >= 0)
            to[kept++] = *a;
        if ((a_by >= 0) == (b_by >= 0) || kept == MOST_CORNERS)
            continue;
        for (int k = 0; k < 5; k++)
            to[kept].values[k] = (a->values[k] * b_by - b->values[k] * a_by) / (b_by - a_by);
        kept++;
    }
    return kept;
}

// Facets that share a vertex get the same bits for it, trimmed or not.
static inline cone_cull_corner project(vec3s point, float second, float third) {
    const float rim = 1.01f, corner = GLM_SQRT2f * rim;
    float w = 1 / point.z, u = point.x * w, v = point.y * w;
    int aside = (u > rim) | (u < -rim) << 1 | (v > rim) << 2 | (v < -rim) << 3 | (u + v > corner) << 4 |
                (u + v < -corner) << 5 | (u - v > corner) << 6 | (u - v < -corner) << 7;
    return (cone_cull_corner){u, v, w, {{second, third}}, (unsigned)aside};
}

static int trim(const vec3s points[3], unsigned crossed, float range, cone_cull_corner *corners) {
    vertex polygons[2][MOST_CORNERS];
    int count = 3, current = 0;
    for (int i = 0; i < 3; i++)
        polygons[0][i] = (vertex){{points[i].x, points[i].y, points[i].z, i == 1, i == 2}};
    for (int side = 0; side < SIDES; side++)
        if (crossed >> side & 1) {
            count = trim_side(polygons[current], count, side, range, polygons[!current]);
            current = !current;
        }
    for (int i = 0; i < count; i++) {
        const double *at = polygons[current][i].values;
        if (!(at[2] > LEAST_Z))
            return 0;
        corners[i] = project(v3((float)at[0], (float)at[1], (float)at[2]), (float)at[3], (float)at[4]);
    }
    return count;
}

// A cluster's vertex, as the cone sees it.
typedef struct seen_point {
    vec3s at;
    cone_cull_corner projected;
    unsigned outside; // a bit for each side of the window, for the range, and for being too near to project
} seen_point;

enum { AT_NOZZLE = 1 << SIDES };

static inline seen_point see(const cone *cone, vec3s point) {
    vec3s at = cone_cull_point(cone, point);
    float edge = CONE_CULL_WINDOW * at.z;
    int outside = (at.x > edge) | (at.x < -edge) << 1 | (at.y > edge) << 2 | (at.y < -edge) << 3 |
                  (at.z > cone->range) << 4 | !(at.z > LEAST_Z) * AT_NOZZLE;
    return (seen_point){at, project(at, 0, 0), (unsigned)outside};
}

// Large triangles are kept even beside the cone, where they help to show that the window is filled.
static inline bool is_large(const seen_point *const p[3]) {
    float size = 0;
    for (int i = 1; i < 3; i++)
        size += fabsf(p[i]->projected.u - p[0]->projected.u) + fabsf(p[i]->projected.v - p[0]->projected.v);
    return !(size < 3);
}

// There is room for a facet and its corners.
static inline void add_triangle(cone_cull *cone_cull, const seen_point *const p[3], float range, uint32_t item) {
    unsigned all = p[0]->outside & p[1]->outside & p[2]->outside, any = p[0]->outside | p[1]->outside | p[2]->outside;
    unsigned aside = p[0]->projected.aside & p[1]->projected.aside & p[2]->projected.aside;
    if (all || (aside && !(any & AT_NOZZLE) && !is_large(p)))
        return;
    const vec3s a = p[0]->at, b = p[1]->at, c = p[2]->at;
    cone_cull_corner *corners = &cone_cull->corners.items[cone_cull->corners.count];
    facet made = {
        .item = item, .first_corner = (uint32_t)cone_cull->corners.count, .corner_count = 3, .trimmed = any != 0};
    if (made.trimmed) {
        made.corner_count = (uint8_t)trim((const vec3s[]){a, b, c}, any, range, corners);
    } else {
        corners[0] = p[0]->projected, corners[1] = p[1]->projected, corners[2] = p[2]->projected;
        corners[1].mix.x = corners[2].mix.y = 1;
    }
    double ex = (double)b.x - a.x, ey = (double)b.y - a.y, ez = (double)b.z - a.z;
    double fx = (double)c.x - a.x, fy = (double)c.y - a.y, fz = (double)c.z - a.z;
    double nx = ey * fz - ez * fy, ny = ez * fx - ex * fz, nz = ex * fy - ey * fx;
    double offset = nx * a.x + ny * a.y + nz * a.z, per_offset = 1 / offset;
    bool edge_on = !(fabs(offset) > (fabs(nx) + fabs(ny)) * LEAST_Z);
    if (made.corner_count < 3 || edge_on)
        return;
    made.front = offset < 0;
    made.slope = (vec2s){{(float)(nx * per_offset), (float)(ny * per_offset)}};
    made.least_w = made.most_w = corners[0].w;
    for (int i = 1; i < made.corner_count; i++) {
        made.least_w = glm_min(made.least_w, corners[i].w);
        made.most_w = glm_max(made.most_w, corners[i].w);
    }
    cone_cull->corners.count += made.corner_count;
    cone_cull->facets.items[cone_cull->facets.count++] = made;
}

static bool add_facets(cone_cull *cone_cull, cone_cull_target *target) {
    const shape *shape = target->object->shape;
    const cone cone = target->cone;
    const pyramid pyramid = pyramid_around(&cone);
    seen_point seen[3 * CLUSTERS_LEAF_SIZE];
    target->first_facet = (uint32_t)cone_cull->facets.count;
    bvh_walk walk;
    bvh_start(&walk, &shape->triangles);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, pyramid_touches, &pyramid));) {
        if (!array_reserve(&cone_cull->facets, leaf->count) ||
            !array_reserve(&cone_cull->corners, (size_t)leaf->count * MOST_CORNERS))
            return false;
        cluster cluster = shape->clusters.of_node[leaf - shape->triangles.nodes];
        for (uint32_t i = 0; i < cluster.point_count; i++)
            seen[i] = see(&cone, shape->clusters.points.items[cluster.first_point + i]);
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            const uint8_t *points = shape->clusters.triangles[i].points;
            const seen_point *const corners[] = {&seen[points[0]], &seen[points[1]], &seen[points[2]]};
            add_triangle(cone_cull, corners, cone.range, i);
        }
    }
    target->facet_count = (uint32_t)cone_cull->facets.count - target->first_facet;
    return true;
}

bool cone_cull_triangles(cone_cull *cone_cull) {
    for (size_t i = 0; i < cone_cull->targets.count; i++)
        if (!add_facets(cone_cull, &cone_cull->targets.items[i]))
            return false;
    return true;
}

void cone_cull_free(cone_cull *cone_cull) {
    free(cone_cull->targets.items);
    free(cone_cull->facets.items);
    free(cone_cull->corners.items);
    *cone_cull = (struct cone_cull){0};
}
