// A scene's fingerprint covers its triangles, so the order in which ears are cut and corners are listed never changes.
#include "import/triangulate.h"

#include "base/memory.h"

// A corner of the outline that is left, in the polygon's plane, where the outline runs counter-clockwise.
typedef struct ear_corner {
    double x, y;
    uint32_t before, after;
    bool cut;
} ear_corner;

static void set_triangle(uint32_t *triangle, uint32_t a, uint32_t b, uint32_t c) {
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

// Among polygons, two faces in a row never start at one vertex, which is how FB_ngon_encoding tells them apart.
static bool repeats_start(const triangulator *state, uint32_t vertex) {
    return state->has_polygons && state->last_start == vertex + 1;
}

static void add_triangle(triangulator *state, uint32_t *triangle, uint32_t a, uint32_t b, uint32_t c) {
    if (repeats_start(state, a))
        set_triangle(triangle, c, a, b);
    else
        set_triangle(triangle, a, b, c);
    state->last_start = triangle[0] + 1;
}

// A quad has at most one reflex corner, and the cut must start there.
static void cut_quad(triangulator *state, const uint32_t *vertices, uint32_t (*triangles)[3]) {
    int start = 0;
    for (int i = 3; i >= 0; i--) {
        vec3s edges[3];
        for (int j = 0; j < 3; j++) {
            vec3s edge = glms_vec3_sub(state->positions[vertices[(i + j + 1) % 4]], state->positions[vertices[i]]);
            edges[j] = glms_vec3_scale(edge, 1 / glms_vec3_norm(edge));
        }
        // The two angles beside the diagonal add up to more than a half turn.
        if (acosf(glms_vec3_dot(edges[0], edges[1])) + acosf(glms_vec3_dot(edges[2], edges[1])) > GLM_PIf)
            start = i;
    }
    uint32_t a = vertices[start], b = vertices[(start + 1) % 4], c = vertices[(start + 2) % 4];
    uint32_t d = vertices[(start + 3) % 4];
    bool turned = repeats_start(state, a);
    add_triangle(state, triangles[0], a, b, c);
    set_triangle(triangles[1], turned ? c : a, turned ? d : c, turned ? a : d);
}

static double turn(const ear_corner *a, const ear_corner *b, const ear_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

// A corner that is straight but for rounding does not count.
static bool is_convex(const ear_corner *corners, uint32_t at) {
    const ear_corner *b = &corners[at], *a = &corners[b->before], *c = &corners[b->after];
    return turn(a, b, c) > 1e-5 * hypot(b->x - a->x, b->y - a->y) * hypot(c->x - b->x, c->y - b->y);
}

// Drops the axis that is nearest to the polygon's Newell normal.
static void project(triangulator *state, const uint32_t *vertices, uint32_t count) {
    double normal[3] = {0};
    const float *origin = state->positions[vertices[0]].raw;
    for (uint32_t i = 0; i < count; i++) {
        const float *a = state->positions[vertices[i]].raw, *b = state->positions[vertices[(i + 1) % count]].raw;
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] += ((double)a[u] - b[u]) * ((double)a[v] + b[v] - 2.0 * origin[v]);
        }
    }
    int axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[axis]) > fabs(normal[2]) ? axis : 2;
    for (uint32_t i = 0; i < count; i++) {
        const float *point = state->positions[vertices[i]].raw;
        state->corners.items[i] = (ear_corner){point[(axis + 1) % 3] * copysign(1, normal[axis]), point[(axis + 2) % 3],
                                               (i + count - 1) % count, (i + 1) % count, false};
    }
    state->reflex.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_convex(state->corners.items, i))
            state->reflex.items[state->reflex.count++] = i;
}

static bool same_point(const ear_corner *a, const ear_corner *b) {
    return a->x == b->x && a->y == b->y;
}

// A corner on the ear's edge spoils it too. One that repeats a corner of the ear, as at a bridge to a hole, does not.
static bool is_ear(const triangulator *state, uint32_t at) {
    const ear_corner *corners = state->corners.items, *b = &corners[at];
    const ear_corner *a = &corners[b->before], *c = &corners[b->after];
    if (!is_convex(corners, at))
        return false;
    double margin = -1e-6 * turn(a, b, c);
    for (size_t i = 0; i < state->reflex.count; i++) {
        const ear_corner *p = &corners[state->reflex.items[i]];
        if (turn(c, a, p) >= margin && turn(a, b, p) >= margin && turn(b, c, p) >= margin && !p->cut &&
            !same_point(p, a) && !same_point(p, b) && !same_point(p, c))
            return false;
    }
    return true;
}

// The next corner to cut, from `at` on. With no ear, a corner with no area will do; otherwise the outline is crossed.
static uint32_t find_ear(const triangulator *state, uint32_t at, uint32_t left, bool *crossed) {
    const ear_corner *corners = state->corners.items;
    for (uint32_t i = 0; i < left; i++, at = corners[at].after)
        if (is_ear(state, at) || same_point(&corners[at], &corners[corners[at].after]))
            return at;
    for (uint32_t i = 0; i < left; i++, at = corners[at].after) {
        const ear_corner *b = &corners[at], *a = &corners[b->before], *c = &corners[b->after];
        if (fabs(turn(a, b, c)) <= 1e-5 * hypot(b->x - a->x, b->y - a->y) * hypot(c->x - b->x, c->y - b->y))
            return at;
    }
    *crossed = true;
    return at;
}

static void clip_ears(triangulator *state, const uint32_t *vertices, uint32_t count, uint32_t (*triangles)[3]) {
    ear_corner *corners = state->corners.items;
    bool crossed = false;
    for (uint32_t left = count, at = 0; left > 3; left--, at = corners[at].after) {
        at = crossed ? at : find_ear(state, at, left, &crossed);
        ear_corner *ear = &corners[at];
        add_triangle(state, *triangles++, vertices[ear->before], vertices[at], vertices[ear->after]);
        ear->cut = true;
        corners[ear->before].after = ear->after;
        corners[ear->after].before = ear->before;
    }
    uint32_t first = 0;
    while (corners[first].cut)
        first++;
    add_triangle(state, *triangles, vertices[first], vertices[corners[first].after], vertices[corners[first].before]);
    const ear_corner *b = &corners[first], *a = &corners[b->before], *c = &corners[b->after];
    state->crossed +=
        crossed || turn(a, b, c) < -1e-3 * hypot(b->x - a->x, b->y - a->y) * hypot(c->x - b->x, c->y - b->y);
}

sb_result triangulate_face(triangulator *state, const uint32_t *vertices, uint32_t count, uint32_t (*triangles)[3],
                           sb_error *error) {
    if (count > TRIANGULATE_MAX_CORNERS)
        return error_set(error, SB_ERROR_LIMIT, "a face has %u corners; the limit is %d", count,
                         TRIANGULATE_MAX_CORNERS);
    if (count == 3) {
        add_triangle(state, *triangles, vertices[0], vertices[1], vertices[2]);
    } else if (count == 4) {
        cut_quad(state, vertices, triangles);
    } else {
        state->reflex.count = 0;
        if (!array_reserve(&state->corners, count) || !array_reserve(&state->reflex, count))
            return error_memory(error);
        project(state, vertices, count);
        clip_ears(state, vertices, count, triangles);
    }
    return SB_OK;
}

void triangulate_finish(triangulator *state, model_file *file, const char *object) {
    if (state->crossed > 0)
        model_file_warn(file, "object '%s': %u polygons cross themselves, so their triangles overlap", object,
                        state->crossed);
    memory_free(state->corners.items);
    memory_free(state->reflex.items);
}
