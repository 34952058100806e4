#include "paint/survey.h"

#include <stdlib.h>

enum { SIDES = 5, MOST_CORNERS = 3 + SIDES };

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

static inline bool pyramid_touches(const void *probe, const box *bounds) {
    const pyramid *pyramid = probe;
    vec3s center = glms_vec3_sub(box_center(*bounds), pyramid->origin);
    vec3s half = glms_vec3_scale(glms_vec3_sub(bounds->high, bounds->low), 0.50001f);
    bool outside = false;
    for (int side = 0; side <= SIDES; side++)
        outside |= glms_vec3_dot(pyramid->normals[side], center) - glms_vec3_dot(pyramid->magnitudes[side], half) >
                   pyramid->limits[side];
    return !outside;
}

typedef struct roll_call {
    pyramid pyramid; // first, so that this is a probe for pyramid_touches
    survey *survey;
    const scene *scene;
    const stage *stage;
    const cone *cone;
    bool failed;
} roll_call;

static void add_target(void *probe, uint32_t index) {
    roll_call *call = probe;
    survey_target found = {.object = call->scene->objects.items[index],
                    .cone = ray_cone_local(call->cone, &call->stage->poses.items[index])};
    call->failed |= !array_push(&call->survey->targets, found);
}

static int compare_targets(const void *a, const void *b) {
    return (int)((const survey_target *)a)->object->info.index - (int)((const survey_target *)b)->object->info.index;
}

bool survey_objects(survey *survey, const scene *scene, stage *stage, const cone *cone) {
    survey->targets.count = survey->facets.count = survey->corners.count = 0;
    roll_call call = {pyramid_around(cone), survey, scene, stage, cone, false};
    crowd_tidy(&stage->crowd);
    crowd_search(&stage->crowd, pyramid_touches, add_target, &call);
    if (survey->targets.count > 1)
        qsort(survey->targets.items, survey->targets.count, sizeof(survey_target), compare_targets);
    return !call.failed;
}

// A corner in cone space, then its two weights. A triangle may be a million times as wide as the cone.
typedef struct vertex {
    double values[5];
} vertex;

static double inside_by(const vertex *vertex, int side, float range) {
    const double *at = vertex->values;
    return side == 4 ? range - at[2] : SURVEY_WINDOW * at[2] + (side % 2 ? at[side / 2] : -at[side / 2]);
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

static int trim(const vec3s points[3], unsigned crossed, float range, survey_corner *corners) {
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
        if (!(at[2] > 1e-18))
            return 0;
        double w = 1 / at[2];
        corners[i] = (survey_corner){(float)(at[0] * w), (float)(at[1] * w), (float)w, {{(float)at[3], (float)at[4]}}};
    }
    return count;
}

// For a triangle that lies in the window whole. 0 if it misses the cone.
static inline int project(const vec3s points[3], survey_corner *corners) {
    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    for (int i = 0; i < 3; i++) {
        if (!(points[i].z > 1e-18f))
            return 0;
        float w = 1 / points[i].z;
        vec2s at = {{points[i].x * w, points[i].y * w}};
        corners[i] = (survey_corner){at.x, at.y, w, {{i == 1, i == 2}}};
        low = glms_vec2_minv(low, at), high = glms_vec2_maxv(high, at);
    }
    vec2s nearest = glms_vec2_minv(glms_vec2_maxv(glms_vec2_zero(), low), high);
    return glms_vec2_norm2(nearest) < 1.03f ? 3 : 0;
}

static inline unsigned sides_outside(vec3s point, float range) {
    float edge = SURVEY_WINDOW * point.z;
    return (unsigned)((point.x > edge) | (point.x < -edge) << 1 | (point.y > edge) << 2 | (point.y < -edge) << 3 |
                      (point.z > range) << 4);
}

// There is room for a facet and its corners.
static inline void add_triangle(survey *survey, const cone *cone, const mesh *mesh, uint32_t triangle) {
    vec3s p[3];
    unsigned all = ~0u, any = 0;
    for (int i = 0; i < 3; i++) {
        p[i] = survey_point(cone, mesh->positions[mesh->triangles[triangle][i]]);
        unsigned outside = sides_outside(p[i], cone->range);
        all &= outside, any |= outside;
    }
    survey_corner *corners = &survey->corners.items[survey->corners.count];
    int count = all ? 0 : any ? trim(p, any, cone->range, corners) : project(p, corners);
    if (count < 3)
        return;
    double ax = (double)p[1].x - p[0].x, ay = (double)p[1].y - p[0].y, az = (double)p[1].z - p[0].z;
    double bx = (double)p[2].x - p[0].x, by = (double)p[2].y - p[0].y, bz = (double)p[2].z - p[0].z;
    double nx = ay * bz - az * by, ny = az * bx - ax * bz, nz = ax * by - ay * bx;
    double offset = nx * p[0].x + ny * p[0].y + nz * p[0].z;
    if (!(fabs(offset) * 1e18 > fabs(nx) + fabs(ny)))
        return; // edge on
    facet made = {.triangle = triangle,
                  .first_corner = (uint32_t)survey->corners.count,
                  .corner_count = (uint8_t)count,
                  .front = offset < 0,
                  .trimmed = any != 0,
                  .slope = {{(float)(nx / offset), (float)(ny / offset)}},
                  .least_w = FLT_MAX};
    for (int i = 0; i < count; i++) {
        made.least_w = glm_min(made.least_w, corners[i].w);
        made.most_w = glm_max(made.most_w, corners[i].w);
    }
    survey->corners.count += (size_t)count;
    survey->facets.items[survey->facets.count++] = made;
}

static bool add_facets(survey *survey, survey_target *target) {
    const shape *shape = target->object->shape;
    const cone cone = target->cone;
    const pyramid pyramid = pyramid_around(&cone);
    target->first_facet = (uint32_t)survey->facets.count;
    bvh_walk walk;
    bvh_start(&walk, &shape->triangles);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, pyramid_touches, &pyramid));) {
        if (!array_reserve(&survey->facets, leaf->count) ||
            !array_reserve(&survey->corners, (size_t)leaf->count * MOST_CORNERS))
            return false;
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++)
            add_triangle(survey, &cone, &shape->surface.mesh, shape->triangles.items[i]);
    }
    target->facet_count = (uint32_t)survey->facets.count - target->first_facet;
    return true;
}

bool survey_triangles(survey *survey) {
    for (size_t i = 0; i < survey->targets.count; i++)
        if (!add_facets(survey, &survey->targets.items[i]))
            return false;
    return true;
}

void survey_free(survey *survey) {
    free(survey->targets.items);
    free(survey->facets.items);
    free(survey->corners.items);
    *survey = (struct survey){0};
}
