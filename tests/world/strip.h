// A strip that bends in each of the three ways, for the tests of bending.
#pragma once

#include "support/props.h"

enum { STRIP_COLUMNS = 17, STRIP_ROWS = 5, STRIP_VERTICES = STRIP_COLUMNS * STRIP_ROWS };
enum { STRIP_TRIANGLES = 2 * (STRIP_COLUMNS - 1) * (STRIP_ROWS - 1) };

typedef enum strip_kind { STRIP_SKINNED, STRIP_MORPHED, STRIP_CLOTH, STRIP_KINDS } strip_kind;

// It faces +Z, from x = -1 to 1 and from y = -0.5 to 0.5. Joint 0 has its left half and joint 1 its right, and they
// share the middle column, by weights that do not add up to 1. Morph target 0 carries the right half in front of the
// left, 0.5 m away, and target 1 bulges the strip.
typedef struct strip {
    float positions[STRIP_VERTICES][3], normals[STRIP_VERTICES][3], uvs[STRIP_VERTICES][2];
    float weights[STRIP_VERTICES][4], morphs[2][STRIP_VERTICES][3];
    uint16_t joints[STRIP_VERTICES][4];
    uint32_t indices[3 * STRIP_TRIANGLES];
} strip;

static inline strip strip_make(void) {
    strip made = {0};
    uint32_t *next = made.indices;
    for (uint32_t v = 0; v < STRIP_VERTICES; v++) {
        uint32_t column = v % STRIP_COLUMNS, row = v / STRIP_COLUMNS;
        made.uvs[v][0] = (float)column / (STRIP_COLUMNS - 1);
        made.uvs[v][1] = (float)row / (STRIP_ROWS - 1);
        float x = made.positions[v][0] = 2 * made.uvs[v][0] - 1, right = x > 0 ? 1 : x == 0 ? 0.25f : 0;
        made.positions[v][1] = made.uvs[v][1] - 0.5f;
        made.normals[v][2] = 1;
        made.joints[v][2] = 1;
        made.weights[v][0] = 4 * (1 - right);
        made.weights[v][2] = 4 * right;
        made.morphs[0][v][0] = -right;
        made.morphs[0][v][2] = right / 2;
        made.morphs[1][v][2] = 0.3f * (1 - x * x);
        const uint32_t above = v + STRIP_COLUMNS, quad[] = {v, v + 1, above + 1, v, above + 1, above};
        for (int i = 0; i < 6 && column + 1 < STRIP_COLUMNS && row + 1 < STRIP_ROWS; i++)
            *next++ = quad[i];
    }
    return made;
}

// A skinned strip has the morph targets too.
static inline sb_mesh_def strip_def(const strip *strip, strip_kind kind) {
    sb_mesh_def def = sb_make_mesh_def(*strip->positions, STRIP_VERTICES, strip->indices, STRIP_TRIANGLES);
    def.normals = *strip->normals;
    def.uvs = *strip->uvs;
    def.cloth = kind == STRIP_CLOTH;
    if (kind != STRIP_CLOTH) {
        def.morph_positions = **strip->morphs;
        def.morph_count = 2;
    }
    if (kind == STRIP_SKINNED) {
        def.joints = *strip->joints;
        def.weights = *strip->weights;
        def.joint_count = 2;
    }
    return def;
}

static inline sb_mesh strip_add(sb_world *world, strip_kind kind) {
    strip made = strip_make();
    sb_mesh_def def = strip_def(&made, kind);
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    return mesh;
}

// Gives the shape of morph target 0 at this weight, by the kind's own means.
static inline void strip_fold(sb_world *world, sb_object object, strip_kind kind, float share) {
    const float joints[32] = {1, [5] = 1, [10] = 1, [15] = 1, 1, [21] = 1, [26] = 1, [28] = -share, 0, share / 2, 1};
    if (kind == STRIP_SKINNED) {
        assert_ok(sb_bend(world, object, joints, 2, (float[]){0, 0}, 2, &error));
    } else if (kind == STRIP_MORPHED) {
        assert_ok(sb_bend(world, object, NULL, 0, (float[]){share, 0}, 2, &error));
    } else {
        strip made = strip_make();
        for (int i = 0; i < 3 * STRIP_VERTICES; i++)
            made.positions[i / 3][i % 3] += share * made.morphs[0][i / 3][i % 3];
        assert_ok(sb_set_vertices(world, object, *made.positions, STRIP_VERTICES, &error));
    }
}
