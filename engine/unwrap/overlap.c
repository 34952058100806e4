#include "unwrap/overlap.h"

#include "base/array.h"
#include "base/memory.h"

#include <string.h>

enum { LEAF_PAIRS = 160, DEEPEST = 48, STEPS_A_TRIANGLE = 1500, GRID_SIDE = 128, GRID_FROM = 2000 };

typedef struct search {
    const overlap_def *def;
    ARRAY(uint32_t) stack; // the lists of the cells from the root down
    int64_t steps_left;
    uint32_t *pair;
} search;

// A box, and where the stack lists the boundary edges and then the triangles that reach it.
typedef struct cell {
    planar_box box;
    size_t start, boundary_count, triangle_count;
    int depth;
} cell;

static inline planar_box triangle_box(const vec2s p[3]) {
    return planar_box_add(planar_box_add((planar_box){p[0], p[0]}, p[1]), p[2]);
}

static inline bool boxes_meet(planar_box a, planar_box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool box_holds(planar_box outer, planar_box inner) {
    return outer.low.x <= inner.low.x && inner.high.x <= outer.high.x && outer.low.y <= inner.low.y &&
           inner.high.y <= outer.high.y;
}

// Whether the whole box is on the outer side of the edge from a to b.
static inline bool box_beyond(planar_box box, vec2s a, vec2s b) {
    vec2s innermost = {{b.y < a.y ? box.high.x : box.low.x, b.x > a.x ? box.high.y : box.low.y}};
    return planar_cross(a, b, innermost) < 0;
}

static inline bool edge_reaches(planar_box box, vec2s a, vec2s b) {
    planar_box own = planar_box_add((planar_box){a, a}, b);
    return boxes_meet(box, own) && (box_holds(box, own) || !(box_beyond(box, a, b) || box_beyond(box, b, a)));
}

static inline bool triangle_reaches(planar_box box, const vec2s p[3]) {
    planar_box own = triangle_box(p);
    return boxes_meet(box, own) &&
           (box_holds(box, own) ||
            !(box_beyond(box, p[0], p[1]) || box_beyond(box, p[1], p[2]) || box_beyond(box, p[2], p[0])));
}

// Whether some edge of p has no corner of q more than `slack` inside it.
static bool edge_parts(const vec2s p[3], const vec2s q[3], double slack) {
    for (int i = 0; i < 3; i++) {
        vec2s a = p[i], b = p[(i + 1) % 3];
        double depth =
            planar_max(planar_cross(a, b, q[0]), planar_max(planar_cross(a, b, q[1]), planar_cross(a, b, q[2])));
        if (depth <= 0 || (slack > 0 && depth <= slack * planar_distance(a, b)))
            return true;
    }
    return false;
}

static bool triangles_overlap(const overlap_def *def, const vec2s p[3], const vec2s q[3]) {
    if (edge_parts(p, q, 0) || edge_parts(q, p, 0))
        return false;
    double slack = planar_min(planar_longest(p), planar_longest(q)) / 100;
    slack = planar_clamp(slack, def->min_slack, def->max_slack);
    return !edge_parts(p, q, slack) && !edge_parts(q, p, slack);
}

// Sutherland-Hodgman clipping of one triangle by the edges of the other. Each edge adds at most one corner to a convex
// polygon; the arrays have room for what rounding could do.
double overlap_area(const vec2s p[3], const vec2s q[3]) {
    vec2s polygon[24] = {p[0], p[1], p[2]}, clipped[24];
    size_t count = 3;
    for (int edge = 0; edge < 3; edge++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            vec2s a = polygon[i], b = polygon[(i + 1) % count];
            double from = planar_cross(q[edge], q[(edge + 1) % 3], a), to = planar_cross(q[edge], q[(edge + 1) % 3], b);
            if (from >= 0)
                clipped[kept++] = a;
            if ((from >= 0) != (to >= 0))
                clipped[kept++] = glms_vec2_lerp(a, b, (float)(from / (from - to)));
        }
        memcpy(polygon, clipped, kept * sizeof *clipped);
        count = kept;
    }
    double twice = 0;
    for (size_t i = 2; i < count; i++)
        twice += planar_cross(polygon[0], polygon[i - 1], polygon[i]);
    return planar_max(twice / 2, 0);
}

static overlap_result compare_all(search *s, const cell *c) {
    const vec2s *corners = s->def->corners;
    const uint32_t *boundary = s->stack.items + c->start, *triangles = boundary + c->boundary_count;
    for (size_t i = 0; i < c->boundary_count; i++) {
        uint32_t a = boundary[i] / 3;
        if (i > 0 && a == boundary[i - 1] / 3)
            continue;
        if ((s->steps_left -= (int64_t)c->triangle_count) < 0)
            return OVERLAP_GAVE_UP;
        planar_box box = triangle_box(corners + a * 3);
        for (size_t j = 0; j < c->triangle_count; j++) {
            uint32_t b = triangles[j];
            if (a != b && boxes_meet(box, triangle_box(corners + b * 3)) &&
                triangles_overlap(s->def, corners + a * 3, corners + b * 3) &&
                !(s->def->tolerate && s->def->tolerate(s->def->user, a, b))) {
                s->pair[0] = a;
                s->pair[1] = b;
                return OVERLAP_FOUND;
            }
        }
    }
    return OVERLAP_NONE;
}

// Shrinks the cell to its boundary edges, and returns the axis along which a cut would cross fewer of them.
static int tighten(const search *s, cell *c) {
    planar_box tight = planar_box_empty();
    double spans[2] = {0, 0};
    for (size_t i = 0; i < c->boundary_count; i++) {
        uint32_t corner = s->stack.items[c->start + i];
        for (int end = 0; end < 2; end++, corner = planar_next(corner)) {
            vec2s p = s->def->corners[corner];
            tight = planar_box_add(tight, planar_point(planar_clamp(p.x, c->box.low.x, c->box.high.x),
                                                       planar_clamp(p.y, c->box.low.y, c->box.high.y)));
        }
        vec2s a = s->def->corners[s->stack.items[c->start + i]];
        vec2s b = s->def->corners[planar_next(s->stack.items[c->start + i])];
        spans[0] += planar_min(fabsf(a.x - b.x), c->box.high.x - c->box.low.x);
        spans[1] += planar_min(fabsf(a.y - b.y), c->box.high.y - c->box.low.y);
    }
    c->box = tight;
    double width = tight.high.x - tight.low.x, height = tight.high.y - tight.low.y, some = (width + height) / 4;
    return height * (spans[0] + some) > width * (spans[1] + some);
}

// Pushes the lists of the part of `parent` that is in `box`. The stack has room.
static cell narrow(search *s, const cell *parent, planar_box box) {
    const vec2s *corners = s->def->corners;
    const uint32_t *boundary = s->stack.items + parent->start, *triangles = boundary + parent->boundary_count;
    cell half = {box, s->stack.count, 0, 0, parent->depth + 1};
    // The margin finds a triangle whose edge is on the boundary's but for rounding.
    float margin = (float)s->def->max_slack;
    planar_box wide = {glms_vec2_subs(box.low, margin), glms_vec2_adds(box.high, margin)};
    uint32_t *out = s->stack.items + half.start;
    for (size_t i = 0; i < parent->boundary_count; i++)
        if (edge_reaches(box, corners[boundary[i]], corners[planar_next(boundary[i])]))
            out[half.boundary_count++] = boundary[i];
    for (size_t i = 0; half.boundary_count > 0 && i < parent->triangle_count; i++)
        if (triangle_reaches(wide, corners + triangles[i] * 3))
            out[half.boundary_count + half.triangle_count++] = triangles[i];
    s->stack.count += half.boundary_count + half.triangle_count;
    return half;
}

static overlap_result search_cell(search *s, cell c) {
    if (c.boundary_count <= 2 || c.boundary_count * c.triangle_count <= LEAF_PAIRS || c.depth == DEEPEST)
        return compare_all(s, &c);
    int axis = tighten(s, &c);
    if (planar_distance(c.box.low, c.box.high) < 4 * s->def->max_slack)
        return compare_all(s, &c);
    if ((s->steps_left -= 2 * (int64_t)(c.boundary_count + c.triangle_count)) < 0)
        return OVERLAP_GAVE_UP;
    if (!array_reserve(&s->stack, c.boundary_count + c.triangle_count))
        return OVERLAP_NO_MEMORY;
    // Off centre, because layouts like to have edges and the hubs of fans at halves and quarters.
    float cut = c.box.low.raw[axis] + (c.box.high.raw[axis] - c.box.low.raw[axis]) * 0.493f;
    overlap_result result = OVERLAP_NONE;
    for (int side = 0; side < 2 && result == OVERLAP_NONE; side++) {
        planar_box box = c.box;
        (side ? box.low.raw : box.high.raw)[axis] = cut;
        cell half = narrow(s, &c, box);
        result = search_cell(s, half);
        s->stack.count = half.start;
    }
    return result;
}

// A coarse grid over the boundary, with a bit for each cell that an edge's box touches.
typedef struct boundary_grid {
    planar_box box;
    vec2s cells_a_unit;
    uint64_t rows[GRID_SIDE][GRID_SIDE / 64];
} boundary_grid;

static inline int grid_cell(const boundary_grid *grid, vec2s p, int axis) {
    float place = (p.raw[axis] - grid->box.low.raw[axis]) * grid->cells_a_unit.raw[axis];
    return place > 0 ? place < GRID_SIDE ? (int)place : GRID_SIDE - 1 : 0;
}

// Marks the cells under the box, or else tells whether any of them is marked.
static inline bool grid_visit(boundary_grid *grid, planar_box box, bool mark) {
    int left = grid_cell(grid, box.low, 0), right = grid_cell(grid, box.high, 0), top = grid_cell(grid, box.high, 1);
    for (int word = left / 64; word <= right / 64; word++) {
        uint64_t mask = (word == left / 64 ? UINT64_MAX << left % 64 : UINT64_MAX) &
                        (word == right / 64 ? UINT64_MAX >> (63 - right % 64) : UINT64_MAX);
        for (int y = grid_cell(grid, box.low, 1); y <= top; y++) {
            if (mark)
                grid->rows[y][word] |= mask;
            else if (grid->rows[y][word] & mask)
                return true;
        }
    }
    return false;
}

// Lists the triangles that may be near the boundary, and returns how many. In a fine mesh that is few of them.
static size_t list_near_boundary(const overlap_def *def, uint32_t *near) {
    if (def->triangle_count < GRID_FROM) {
        memcpy(near, def->triangles, def->triangle_count * sizeof *near);
        return def->triangle_count;
    }
    boundary_grid grid = {.box = planar_box_empty()};
    float margin = (float)def->max_slack;
    for (size_t i = 0; i < def->boundary_count; i++)
        grid.box = planar_box_add(grid.box, def->corners[def->boundary[i]]);
    for (int axis = 0; axis < 2; axis++)
        grid.cells_a_unit.raw[axis] = GRID_SIDE / fmaxf(grid.box.high.raw[axis] - grid.box.low.raw[axis], 1e-20f);
    for (size_t i = 0; i < def->boundary_count; i++) {
        vec2s from = def->corners[def->boundary[i]];
        planar_box box = planar_box_add((planar_box){from, from}, def->corners[planar_next(def->boundary[i])]);
        grid_visit(&grid, (planar_box){glms_vec2_subs(box.low, margin), glms_vec2_adds(box.high, margin)}, true);
    }
    size_t count = 0;
    for (size_t i = 0; i < def->triangle_count; i++)
        if (grid_visit(&grid, triangle_box(def->corners + def->triangles[i] * 3), false))
            near[count++] = def->triangles[i];
    return count;
}

overlap_result overlap_find(const overlap_def *def, uint32_t pair[2]) {
    if (def->triangle_count < 2)
        return OVERLAP_NONE;
    search s = {.def = def, .steps_left = STEPS_A_TRIANGLE * ((int64_t)def->triangle_count + 10000), .pair = pair};
    if (!array_grow(&s.stack.items, &s.stack.capacity, def->boundary_count + def->triangle_count, sizeof(uint32_t)))
        return OVERLAP_NO_MEMORY;
    memcpy(s.stack.items, def->boundary, def->boundary_count * sizeof *def->boundary);
    size_t near = list_near_boundary(def, s.stack.items + def->boundary_count);
    s.stack.count = def->boundary_count + near;
    planar_box everywhere = {{{-1e30f, -1e30f}}, {{1e30f, 1e30f}}};
    overlap_result result = search_cell(&s, (cell){everywhere, 0, def->boundary_count, near, 0});
    memory_free(s.stack.items);
    return result;
}
