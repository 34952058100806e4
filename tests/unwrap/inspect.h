// Measures a surface's paint UVs by brute force, with none of the unwrapper's code.
#pragma once

#include "geometry/texel_map.h"

#include <stdlib.h>

__extension__ typedef __int128 inspect_wide;

typedef struct inspect_triangle {
    vec2s uv[3], low, high;
} inspect_triangle;

static inline inspect_triangle inspect_get(const surface *made, uint32_t triangle) {
    inspect_triangle got;
    for (int i = 0; i < 3; i++)
        got.uv[i] = made->paint_uvs[made->mesh.triangles[triangle][i]];
    got.low = glms_vec2_minv(got.uv[0], glms_vec2_minv(got.uv[1], got.uv[2]));
    got.high = glms_vec2_maxv(got.uv[0], glms_vec2_maxv(got.uv[1], got.uv[2]));
    return got;
}

static inline inspect_triangle *inspect_get_all(const surface *made) {
    inspect_triangle *all = calloc(made->mesh.triangle_count, sizeof *all);
    if (!all)
        abort();
    for (uint32_t t = 0; t < made->mesh.triangle_count; t++)
        all[t] = inspect_get(made, t);
    return all;
}

static inline inspect_wide inspect_fixed(float value) {
    return (int64_t)(value * 0x1p60f);
}

// Twice the area, positive for a triangle that the image shows from its front. Whole numbers make the sign exact.
static inline double inspect_turn(vec2s a, vec2s b, vec2s c) {
    inspect_wide x = inspect_fixed(a.x), y = inspect_fixed(a.y);
    return (double)((inspect_fixed(b.y) - y) * (inspect_fixed(c.x) - x) -
                    (inspect_fixed(b.x) - x) * (inspect_fixed(c.y) - y)) *
           0x1p-120;
}

// Every UV is in the unit square, and every triangle has an area there and is not mirrored.
static inline bool inspect_is_sound(const surface *made) {
    for (uint32_t t = 0; t < made->mesh.triangle_count; t++) {
        inspect_triangle a = inspect_get(made, t);
        if (!(a.low.x >= 0 && a.low.y >= 0 && a.high.x <= 1 && a.high.y <= 1) ||
            !(inspect_turn(a.uv[0], a.uv[1], a.uv[2]) > 0))
            return false;
    }
    return true;
}

static inline bool inspect_are_near(const inspect_triangle *a, const inspect_triangle *b, vec2s reach) {
    return a->low.x < b->high.x + reach.x && b->low.x < a->high.x + reach.x && a->low.y < b->high.y + reach.y &&
           b->low.y < a->high.y + reach.y;
}

// The least distance that b reaches past any edge of a.
static inline double inspect_reach(const inspect_triangle *a, const inspect_triangle *b) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        vec2s from = a->uv[i], to = a->uv[(i + 1) % 3];
        double most = 0;
        for (int k = 0; k < 3; k++)
            most = fmax(most, inspect_turn(from, to, b->uv[k]));
        least = fmin(least, most / glms_vec2_distance(from, to));
    }
    return least;
}

// How far, in UV units, any two triangles of a sound layout reach into each other; exactly 0 if none do.
static inline double inspect_overlap(const surface *made) {
    inspect_triangle *all = inspect_get_all(made);
    double deepest = 0;
    for (uint32_t a = 0; a < made->mesh.triangle_count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (inspect_are_near(all + a, all + b, (vec2s){{0, 0}}))
                deepest = fmax(deepest, fmin(inspect_reach(all + a, all + b), inspect_reach(all + b, all + a)));
    free(all);
    return deepest;
}

// In texels, from the nearest corner of a to an edge of b.
static inline double inspect_distance(const inspect_triangle *a, const inspect_triangle *b, vec2s size) {
    double least = INFINITY;
    for (int i = 0; i < 9; i++) {
        vec2s edge = glms_vec2_mul(glms_vec2_sub(b->uv[(i + 1) % 3], b->uv[i % 3]), size);
        vec2s offset = glms_vec2_mul(glms_vec2_sub(a->uv[i / 3], b->uv[i % 3]), size);
        float along = glm_clamp(glms_vec2_dot(offset, edge) / glms_vec2_norm2(edge), 0, 1);
        least = fmin(least, glms_vec2_distance(offset, glms_vec2_scale(edge, along)));
    }
    return least;
}

static inline bool inspect_share_corner(const inspect_triangle *a, const inspect_triangle *b) {
    for (int i = 0; i < 9; i++)
        if (a->uv[i / 3].x == b->uv[i % 3].x && a->uv[i / 3].y == b->uv[i % 3].y)
            return true;
    return false;
}

static inline uint32_t inspect_root(uint32_t *parents, uint32_t of) {
    while (parents[of] != of)
        of = parents[of] = parents[parents[of]];
    return of;
}

typedef struct inspect_charts {
    uint32_t count;
    double gutter; // texels between the nearest two, up to 16
} inspect_charts;

// A chart is a set of triangles that share UVs.
static inline inspect_charts inspect_find_charts(const surface *made) {
    inspect_triangle *all = inspect_get_all(made);
    uint32_t count = made->mesh.triangle_count, *parents = calloc(count, sizeof *parents);
    if (!parents)
        abort();
    vec2s size = {{(float)made->width, (float)made->height}}, reach = {{16 / size.x, 16 / size.y}};
    for (uint32_t a = 0; a < count; a++) {
        parents[a] = a;
        for (uint32_t b = 0; b < a; b++)
            if (inspect_are_near(all + a, all + b, reach) && inspect_share_corner(all + a, all + b))
                parents[inspect_root(parents, b)] = a;
    }
    inspect_charts found = {0, 16};
    for (uint32_t a = 0; a < count; a++) {
        found.count += parents[a] == a;
        for (uint32_t b = 0; b < count; b++)
            if (inspect_are_near(all + a, all + b, reach) && inspect_root(parents, a) != inspect_root(parents, b))
                found.gutter = fmin(found.gutter, inspect_distance(all + a, all + b, size));
    }
    free(all);
    free(parents);
    return found;
}

typedef struct inspect_density {
    double least, most; // texels a metre
} inspect_density;

// Over twelve directions in each triangle that is at least a twentieth of a texel thick.
static inline inspect_density inspect_find_density(const surface *made) {
    inspect_density found = {INFINITY, 0};
    for (uint32_t t = 0; t < made->mesh.triangle_count; t++) {
        const uint32_t *v = made->mesh.triangles[t];
        vec2s p[3];
        texel_map_corners(made, t, p);
        vec2s e = glms_vec2_sub(p[1], p[0]), f = glms_vec2_sub(p[2], p[0]);
        double twice = (double)e.x * f.y - (double)e.y * f.x;
        for (int i = 0; i < 12 && fabs(twice) > 0.05 * (glms_vec2_norm(e) + glms_vec2_norm(f)); i++) {
            double x = cos(i * GLM_PI / 12), y = sin(i * GLM_PI / 12), square = 0;
            for (int axis = 0; axis < 3; axis++) {
                double origin = made->mesh.positions[v[0]].raw[axis];
                square += pow((made->mesh.positions[v[1]].raw[axis] - origin) * (x * f.y - y * f.x) / twice +
                                  (made->mesh.positions[v[2]].raw[axis] - origin) * (y * e.x - x * e.y) / twice,
                              2);
            }
            found = (inspect_density){fmin(found.least, 1 / sqrt(square)), fmax(found.most, 1 / sqrt(square))};
        }
    }
    return found;
}
