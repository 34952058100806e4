// Meshes for the unwrapper's tests. Each is a soup, with three vertices of its own to a triangle and no normals.
#pragma once

#include "base/hash.h"
#include "support/testing.h"
#include "unwrap/unwrap.h"

#include <stdlib.h>

static inline mesh shapes_empty(uint32_t capacity) {
    mesh made = {.part_count = 1,
                 .positions = calloc(capacity, 3 * sizeof(vec3s)),
                 .triangles = calloc(capacity, sizeof *made.triangles),
                 .parts = calloc(1, sizeof(mesh_part))};
    if (!made.positions || !made.triangles || !made.parts)
        abort();
    return made;
}

static inline void shapes_add_triangle(mesh *to, vec3s a, vec3s b, vec3s c) {
    const vec3s corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        to->triangles[to->triangle_count][i] = to->vertex_count;
        to->positions[to->vertex_count++] = corners[i];
    }
    to->parts[0].count = ++to->triangle_count;
}

static inline void shapes_add_quad(mesh *to, vec3s a, vec3s b, vec3s c, vec3s d) {
    shapes_add_triangle(to, a, b, c);
    shapes_add_triangle(to, a, c, d);
}

// 12 triangles.
static inline void shapes_add_box(mesh *to, vec3s low, vec3s size) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, far = face % 2, s = (axis + 2 - far) % 3, t = (axis + 1 + far) % 3;
        vec3s p[4] = {low, low, low, low};
        for (int i = 0; i < 4; i++) {
            p[i].raw[axis] += far ? size.raw[axis] : 0;
            p[i].raw[s] += i == 1 || i == 2 ? size.raw[s] : 0;
            p[i].raw[t] += i >= 2 ? size.raw[t] : 0;
        }
        shapes_add_quad(to, p[0], p[1], p[2], p[3]);
    }
}

// The point for s and t, which run from 0 to 1.
typedef vec3s (*shapes_map)(float s, float t);

static inline mesh shapes_grid(shapes_map map, uint32_t across, uint32_t down) {
    mesh made = shapes_empty(across * down * 2);
    for (uint32_t y = 0; y < down; y++)
        for (uint32_t x = 0; x < across; x++) {
            float s0 = (float)x / (float)across, s1 = (float)(x + 1) / (float)across;
            float t0 = (float)y / (float)down, t1 = (float)(y + 1) / (float)down;
            shapes_add_quad(&made, map(s0, t0), map(s1, t0), map(s1, t1), map(s0, t1));
        }
    return made;
}

// The unit square, facing +z.
static inline vec3s shapes_square(float s, float t) {
    return v3(s, t, 0);
}

static inline vec3s shapes_around(float turns, float radius, float height) {
    return v3(radius * cosf(turns * 2 * GLM_PIf), height, -radius * sinf(turns * 2 * GLM_PIf));
}

static inline vec3s shapes_pipe(float s, float t) {
    return shapes_around(s, 0.3f, t * 0.9f);
}

static inline vec3s shapes_ramp(float s, float t) {
    return shapes_around(s * 5, 2 - t, s * 2);
}

static inline vec3s shapes_torus(float s, float t) {
    return shapes_around(s, 1 + 0.4f * cosf(t * 2 * GLM_PIf), 0.4f * sinf(t * 2 * GLM_PIf));
}

// A ball with dents and no symmetry.
static inline vec3s shapes_potato(float s, float t) {
    vec3s p = shapes_around(s, t < 1 ? sinf(t * GLM_PIf) : 0, -cosf(t * GLM_PIf));
    return glms_vec3_scale(p, 1 + 0.25f * sinf(4 * p.x + 1) * sinf(3 * p.y + 2) + 0.1f * sinf(5 * p.z));
}

static inline vec3s shapes_random_point(uint64_t *stream, float reach) {
    vec3s p;
    for (int axis = 0; axis < 3; axis++)
        p.raw[axis] = hash_random(stream, -reach, reach);
    return p;
}

// Follows the density if `texture_size` is 0.
static inline unwrap_def shapes_def(int texture_size) {
    return (unwrap_def){v3(1, 1, 1), SB_UV_AUTO, 512, texture_size, 4096};
}

static inline surface shapes_unwrap(const mesh *source, unwrap_def def) {
    surface made;
    assert_ok(unwrap_surface(source, &def, &made, &error));
    return made;
}
