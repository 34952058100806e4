#include "unwrap/overlap.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { LEAF_PAIRS = 160, DEEPEST = 48, STEPS_A_TRIANGLE = 1500, SIEVE_SIDE = 128, SIEVED_FROM = 2000 };

typedef struct search {
    const overlap_def *def;
    ARRAY(uint32_t) stack; // the lists of the cells from the root down
    int64_t steps_left;
    uint32_t *pair;
} search;

// A box, and where the stack lists the rim edges and then the triangles that reach it.
typedef struct cell {
    flat_box box;
    size_t start, rim_count, triangle_count;
    int depth;
} cell;

static inline flat_box triangle_box(const vec2s p[3]) {
    return flat_box_add(flat_box_add((flat_box){p[0], p[0]}, p[1]), p[2]);
}

static inline bool boxes_meet(flat_box a, flat_box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool box_holds(flat_box outer, flat_box inner) {
    return outer.low.x <= inner.low.x && inner.high.x <= outer.high.x && outer.low.y <= inner.low.y &&
           inner.high.y <= outer.high.y;
}

// Whether the whole box is on the outer side of the edge from a to b.
static inline bool box_beyond(flat_box box, vec2s a, vec2s b) {
    vec2s innermost = {{b.y < a.y ? box.high.x : box.low.x, b.x > a.x ? box.high.y : box.low.y}};
    return flat_cross(a, b, innermost) < 0;
}

static inline bool edge_reaches(flat_box box, vec2s a, vec2s b) {
    flat_box own = flat_box_add((flat_box){a, a}, b);
    return boxes_meet(box, own) && (box_holds(box, own) || !(box_beyond(box, a, b) || box_beyond(box, b, a)));
}

static inline bool triangle_reaches(flat_box box, const vec2s p[3]) {
    flat_box own = triangle_box(p);
    return boxes_meet(box, own) &&
           (box_holds(box, own) ||
            !(box_beyond(box, p[0], p[1]) || box_beyond(box, p[1], p[2]) || box_beyond(box, p[2], p[0])));
}

// Whether some edge of p has no corner of q more than `slack` inside it.
static bool edge_parts(const vec2s p[3], const vec2s q[3], double slack) {
    for (int i = 0; i < 3; i++) {
        vec2s a = p[i], b = p[(i + 1) % 3];
        double depth = flat_max(flat_cross(a, b, q[0]), flat_max(flat_cross(a, b, q[1]), flat_cross(a, b, q[2])));
        if (depth <= 0 || (slack > 0 && depth <= slack * flat_distance(a, b)))
            return true;
    }
    return false;
}

static bool triangles_overlap(const overlap_def *def, const vec2s p[3], const vec2s q[3]) {
    if (edge_parts(p, q, 0) || edge_parts(q, p, 0))
        return false;
    double slack = flat_min(flat_longest(p), flat_longest(q)) / 100;
    slack = flat_clamp(slack, def->least_slack, def->most_slack);
    return !edge_parts(p, q, slack) && !edge_parts(q, p, slack);
}

static overlap_verdict compare_all(search *s, const cell *c) {
    const vec2s *corners = s->def->corners;
    const uint32_t *rim = s->stack.items + c->start, *triangles = rim + c->rim_count;
    for (size_t i = 0; i < c->rim_count; i++) {
        uint32_t a = rim[i] / 3;
        if (i > 0 && a == rim[i - 1] / 3)
            continue;
        if ((s->steps_left -= (int64_t)c->triangle_count) < 0)
            return OVERLAP_TANGLED;
        flat_box box = triangle_box(corners + a * 3);
        for (size_t j = 0; j < c->triangle_count; j++) {
            uint32_t b = triangles[j];
            if (a != b && boxes_meet(box, triangle_box(corners + b * 3)) &&
                triangles_overlap(s->def, corners + a * 3, corners + b * 3)) {
                s->pair[0] = a;
                s->pair[1] = b;
                return OVERLAP_FOUND;
            }
        }
    }
    return OVERLAP_NONE;
}

// Shrinks the cell to its rim edges, and returns the axis along which a cut would cross fewer of them.
static int tighten(const search *s, cell *c) {
    flat_box tight = flat_box_empty();
    double spans[2] = {0, 0};
    for (size_t i = 0; i < c->rim_count; i++) {
        uint32_t corner = s->stack.items[c->start + i];
        for (int end = 0; end < 2; end++, corner = flat_next(corner)) {
            vec2s p = s->def->corners[corner];
            tight = flat_box_add(tight, flat_point(flat_clamp(p.x, c->box.low.x, c->box.high.x),
                                                   flat_clamp(p.y, c->box.low.y, c->box.high.y)));
        }
        vec2s a = s->def->corners[s->stack.items[c->start + i]];
        vec2s b = s->def->corners[flat_next(s->stack.items[c->start + i])];
        spans[0] += flat_min(fabsf(a.x - b.x), c->box.high.x - c->box.low.x);
        spans[1] += flat_min(fabsf(a.y - b.y), c->box.high.y - c->box.low.y);
    }
    c->box = tight;
    double width = tight.high.x - tight.low.x, height = tight.high.y - tight.low.y, some = (width + height) / 4;
    return height * (spans[0] + some) > width * (spans[1] + some);
}

// Pushes the lists of the part of `parent` that is in `half.box`. The stack has room.
static cell narrow(search *s, const cell *parent, flat_box box) {
    const vec2s *corners = s->def->corners;
    const uint32_t *rim = s->stack.items + parent->start, *triangles = rim + parent->rim_count;
    cell half = {box, s->stack.count, 0, 0, parent->depth + 1};
    // The margin finds a triangle whose edge is on the rim's but for rounding.
    float margin = (float)s->def->most_slack;
    flat_box wide = {glms_vec2_subs(box.low, margin), glms_vec2_adds(box.high, margin)};
    uint32_t *out = s->stack.items + half.start;
    for (size_t i = 0; i < parent->rim_count; i++)
        if (edge_reaches(box, corners[rim[i]], corners[flat_next(rim[i])]))
            out[half.rim_count++] = rim[i];
    for (size_t i = 0; half.rim_count > 0 && i < parent->triangle_count; i++)
        if (triangle_reaches(wide, corners + triangles[i] * 3))
            out[half.rim_count + half.triangle_count++] = triangles[i];
    s->stack.count += half.rim_count + half.triangle_count;
    return half;
}

static overlap_verdict search_cell(search *s, cell c) {
    if (c.rim_count <= 2 || c.rim_count * c.triangle_count <= LEAF_PAIRS || c.depth == DEEPEST)
        return compare_all(s, &c);
    int axis = tighten(s, &c);
    if (flat_distance(c.box.low, c.box.high) < 4 * s->def->most_slack)
        return compare_all(s, &c);
    if ((s->steps_left -= 2 * (int64_t)(c.rim_count + c.triangle_count)) < 0)
        return OVERLAP_TANGLED;
    if (!array_reserve(&s->stack, c.rim_count + c.triangle_count))
        return OVERLAP_NO_MEMORY;
    // Off centre, because layouts like to have edges and the hubs of fans at halves and quarters.
    float cut = c.box.low.raw[axis] + (c.box.high.raw[axis] - c.box.low.raw[axis]) * 0.493f;
    overlap_verdict verdict = OVERLAP_NONE;
    for (int side = 0; side < 2 && verdict == OVERLAP_NONE; side++) {
        flat_box box = c.box;
        (side ? box.low.raw : box.high.raw)[axis] = cut;
        cell half = narrow(s, &c, box);
        verdict = search_cell(s, half);
        s->stack.count = half.start;
    }
    return verdict;
}

// A coarse grid over the rim, with a bit for each cell that an edge's box touches.
typedef struct sieve {
    flat_box box;
    vec2s cells_a_unit;
    uint64_t rows[SIEVE_SIDE][SIEVE_SIDE / 64];
} sieve;

static inline int sieve_cell(const sieve *grid, vec2s p, int axis) {
    float place = (p.raw[axis] - grid->box.low.raw[axis]) * grid->cells_a_unit.raw[axis];
    return place > 0 ? place < SIEVE_SIDE ? (int)place : SIEVE_SIDE - 1 : 0;
}

// Marks the cells under the box, or else tells whether any of them is marked.
static inline bool sieve_visit(sieve *grid, flat_box box, bool mark) {
    int left = sieve_cell(grid, box.low, 0), right = sieve_cell(grid, box.high, 0), top = sieve_cell(grid, box.high, 1);
    for (int word = left / 64; word <= right / 64; word++) {
        uint64_t mask = (word == left / 64 ? UINT64_MAX << left % 64 : UINT64_MAX) &
                        (word == right / 64 ? UINT64_MAX >> (63 - right % 64) : UINT64_MAX);
        for (int y = sieve_cell(grid, box.low, 1); y <= top; y++) {
            if (mark)
                grid->rows[y][word] |= mask;
            else if (grid->rows[y][word] & mask)
                return true;
        }
    }
    return false;
}

// Lists the triangles that may be near the rim, and returns how many. In a fine mesh that is few of them.
static size_t sift(const overlap_def *def, uint32_t *near) {
    if (def->triangle_count < SIEVED_FROM) {
        memcpy(near, def->triangles, def->triangle_count * sizeof *near);
        return def->triangle_count;
    }
    sieve grid = {.box = flat_box_empty()};
    float margin = (float)def->most_slack;
    for (size_t i = 0; i < def->rim_count; i++)
        grid.box = flat_box_add(grid.box, def->corners[def->rim[i]]);
    for (int axis = 0; axis < 2; axis++)
        grid.cells_a_unit.raw[axis] = SIEVE_SIDE / fmaxf(grid.box.high.raw[axis] - grid.box.low.raw[axis], 1e-20f);
    for (size_t i = 0; i < def->rim_count; i++) {
        vec2s from = def->corners[def->rim[i]];
        flat_box box = flat_box_add((flat_box){from, from}, def->corners[flat_next(def->rim[i])]);
        sieve_visit(&grid, (flat_box){glms_vec2_subs(box.low, margin), glms_vec2_adds(box.high, margin)}, true);
    }
    size_t count = 0;
    for (size_t i = 0; i < def->triangle_count; i++)
        if (sieve_visit(&grid, triangle_box(def->corners + def->triangles[i] * 3), false))
            near[count++] = def->triangles[i];
    return count;
}

overlap_verdict overlap_find(const overlap_def *def, uint32_t pair[2]) {
    if (def->triangle_count < 2)
        return OVERLAP_NONE;
    search s = {.def = def, .steps_left = STEPS_A_TRIANGLE * ((int64_t)def->triangle_count + 10000), .pair = pair};
    if (!array_grow(&s.stack.items, &s.stack.capacity, def->rim_count + def->triangle_count, sizeof(uint32_t)))
        return OVERLAP_NO_MEMORY;
    memcpy(s.stack.items, def->rim, def->rim_count * sizeof *def->rim);
    size_t near = sift(def, s.stack.items + def->rim_count);
    s.stack.count = def->rim_count + near;
    flat_box everywhere = {{{-1e30f, -1e30f}}, {{1e30f, 1e30f}}};
    overlap_verdict verdict = search_cell(&s, (cell){everywhere, 0, def->rim_count, near, 0});
    free(s.stack.items);
    return verdict;
}
