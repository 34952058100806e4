#include "paint/coarse_depth.h"

#include "base/avx2_clone.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = COARSE_DEPTH_SIDE, FEW_OCCLUDERS = 48, BLOCK = 8 };

#define SQUARE (2 * CONE_WINDOW / SIDE)
// In squares: far more than rounding can move an edge by.
#define MARGIN 0.01f

// A bit for each square.
typedef struct square_mask {
    uint32_t rows[SIDE];
} square_mask;

static inline float in_squares(float coordinate) {
    return (coordinate + CONE_WINDOW) * (1 / SQUARE);
}

static inline float center_of(int square) {
    return ((float)square + 0.5f) * SQUARE - CONE_WINDOW;
}

static inline int square_at(float squares) {
    return (int)glm_clamp(squares, 0, SIDE - 1);
}

// All ones or all zeros. The loops that use it go over every row or column with no branch, and are vectorised.
static inline uint32_t mask_of(bool condition) {
    return -(uint32_t)condition;
}

static inline float pick(uint32_t mask, float chosen, float otherwise) {
    uint32_t bits[2];
    memcpy(&bits[0], &chosen, sizeof chosen);
    memcpy(&bits[1], &otherwise, sizeof otherwise);
    bits[0] = (bits[0] & mask) | (bits[1] & ~mask);
    memcpy(&chosen, &bits[0], sizeof chosen);
    return chosen;
}

static inline float within(float value, float low, float high) {
    return glm_min(glm_max(value, low), high);
}

static inline uint32_t span_of(float first, float last) {
    return UINT32_MAX << (int)within(first, 0, SIDE - 1) & UINT32_MAX >> (SIDE - 1 - (int)within(last, 0, SIDE - 1));
}

// Conservative rasterisation of a line, given in squares.
static inline void mark_edge(square_mask *restrict mask, vec2s a, vec2s b) {
    if (a.y > b.y) {
        vec2s swapped = a;
        a = b, b = swapped;
    }
    bool level = b.y - a.y < MARGIN;
    float slope = level ? 0 : (b.x - a.x) / (b.y - a.y), leave_from = level ? b.x : a.x;
    int top = square_at(a.y - MARGIN), bottom = square_at(b.y + MARGIN);
    float enters[SIDE], leaves[SIDE];
    for (int y = 0; y < SIDE; y++)
        enters[y] = within((float)y - MARGIN, a.y, b.y), leaves[y] = within((float)y + 1 + MARGIN, a.y, b.y);
    for (int y = 0; y < SIDE; y++) {
        float enter = a.x + slope * (enters[y] - a.y), leave = leave_from + slope * (leaves[y] - a.y);
        mask->rows[y] |= span_of(glm_min(enter, leave) - MARGIN, glm_max(enter, leave) + MARGIN) &
                         mask_of((y >= top) & (y <= bottom));
    }
}

// Marks the squares whose centres a convex polygon covers, and those that the group's border touches.
AVX2_CLONE static void mark_polygon(const polygon_corner *corners, int count, unsigned border_edges,
                                    square_mask *restrict covered, square_mask *restrict border) {
    float lefts[SIDE], rights[SIDE];
    for (int y = 0; y < SIDE; y++)
        lefts[y] = FLT_MAX, rights[y] = -FLT_MAX;
    for (const polygon_corner *from = &corners[count - 1], *to = corners; to < corners + count; from = to++) {
        vec2s a = {{in_squares(from->u), in_squares(from->v)}}, b = {{in_squares(to->u), in_squares(to->v)}};
        if (border_edges >> from->edge & 1)
            mark_edge(border, a, b);
        float top = glm_min(a.y, b.y), bottom = glm_max(a.y, b.y), slope = (b.x - a.x) / (b.y - a.y);
        float left = glm_min(a.x, b.x), right = glm_max(a.x, b.x);
        int first = top < bottom ? square_at(top + 0.5f) : SIDE;
        for (int y = 0; y < SIDE; y++) {
            float middle = (float)y + 0.5f, x = within(a.x + slope * (middle - a.y), left, right);
            uint32_t crosses = mask_of((y >= first) & (middle >= top) & (middle <= bottom));
            lefts[y] = pick(crosses, glm_min(lefts[y], x), lefts[y]);
            rights[y] = pick(crosses, glm_max(rights[y], x), rights[y]);
        }
    }
    for (int y = 0; y < SIDE; y++) {
        // The span is a little too wide, so that a centre on an inner edge is not lost. Beside a border, the square is
        // marked as such.
        float first = lefts[y] + (0.5f - MARGIN / 2), last = rights[y] - (0.5f - MARGIN / 2);
        covered->rows[y] |= span_of(first, last) & mask_of((last >= 0) & (first < SIDE));
    }
}

AVX2_CLONE static void draw_group(coarse_depth *restrict depth, const cone_cull *cull, const coarse_occluder *members,
                                  size_t count) {
    square_mask covered = {0}, border = {0};
    const cull_item *first = &cull->items.items[members[0].item];
    float below_plane = 0, least_w = FLT_MAX; // how far any corner lies behind the first member's plane
    for (size_t i = 0; i < count; i++) {
        const cull_item *item = &cull->items.items[members[i].item];
        if (item->facing != first->facing || item->facing == (FACING_FRONT | FACING_BACK))
            return;
        const polygon_corner *corners = &cull->corners.items[item->first];
        unsigned edges = cull_triangle_info(&cull->targets.items[item->target], item->place)->group_edges;
        mark_polygon(corners, (int)item->count, edges | 1u << EDGE_OF_DEPTH, &covered, &border);
        for (uint32_t k = 0; k < item->count; k++)
            below_plane = glm_max(below_plane, cull_plane_w(cull, first, corners[k].u, corners[k].v) - corners[k].w);
        least_w = glm_min(least_w, item->least_w);
    }
    below_plane += 0.51f * SQUARE * (fabsf(first->slope.x) + fabsf(first->slope.y));
    float step = first->slope.x * SQUARE, nearest = depth->nearest;
    for (int y = 0; y < SIDE; y++) {
        uint32_t bits = covered.rows[y] & ~border.rows[y];
        if (!bits)
            continue;
        float at_left = cull_plane_w(cull, first, center_of(0), center_of(y)) - below_plane;
        for (int x = 0; x < SIDE; x++)
            depth->nearness[y][x] = glm_max(
                depth->nearness[y][x], pick(mask_of(bits >> x & 1), glm_max(at_left + step * (float)x, least_w), 0));
        float nearest_x = (float)(step > 0 ? SIDE - 1 - __builtin_clz(bits) : __builtin_ctz(bits));
        nearest = glm_max(nearest, glm_max(at_left + step * nearest_x, least_w));
    }
    depth->nearest = nearest;
}

static int compare_occluders(const void *one, const void *other) {
    const coarse_occluder *a = one, *b = other;
    return a->group != b->group ? (a->group > b->group) - (a->group < b->group)
                                : (a->item > b->item) - (a->item < b->item);
}

// Most lists are short, and nearly in order already.
static void sort_occluders(coarse_occluder *occluders, size_t count) {
    if (count > FEW_OCCLUDERS) {
        qsort(occluders, count, sizeof *occluders, compare_occluders);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        coarse_occluder moved = occluders[i];
        size_t place = i;
        for (; place > 0 && compare_occluders(&occluders[place - 1], &moved) > 0; place--)
            occluders[place] = occluders[place - 1];
        occluders[place] = moved;
    }
}

static bool can_close_a_square(vec2s low, vec2s high) {
    return high.x - low.x > 2 * SQUARE && high.y - low.y > 2 * SQUARE;
}

static bool is_worth_drawing(const cone_cull *cull, const coarse_occluder *members, size_t count, float farthest_w) {
    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    bool in_front = false;
    for (size_t i = 0; i < count; i++) {
        const cull_item *item = &cull->items.items[members[i].item];
        vec2s from, to;
        cull_item_bounds(cull, item, &from, &to);
        low = glms_vec2_minv(low, from), high = glms_vec2_maxv(high, to);
        in_front |= item->active && item->most_w > farthest_w * (1 + CONE_SURELY_BEHIND);
    }
    return in_front && can_close_a_square(low, high);
}

// Squares that are wholly outside the view hide everything.
AVX2_CLONE static void clear(coarse_depth *depth) {
    depth->nearest = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float u = fabsf(center_of(x)) - SQUARE / 2, v = fabsf(center_of(y)) - SQUARE / 2;
            depth->nearness[y][x] = u * u + v * v > CONE_VIEW * CONE_VIEW ? FLT_MAX : 0;
        }
}

// Dropped polygons count too: a group needs all of its members in the window, or its border would have gaps.
static bool draw_target(coarse_depth *depth, const cone_cull *cull, const cull_target *target, float farthest_w) {
    depth->occluders.count = 0;
    for (uint32_t i = target->first_item; i < target->first_item + target->item_count; i++) {
        const cull_item *item = &cull->items.items[i];
        if (!item->is_polygon || !item->blocks)
            continue;
        const triangle_info *info = cull_triangle_info(target, item->place);
        coarse_occluder occluder = {info->planar_group, i};
        if (info->flags & TRIANGLE_CUTOUT)
            continue;
        bool alone = info->group_edges == 7; // such as a leaf, which is spared the sort
        if (alone && is_worth_drawing(cull, &occluder, 1, farthest_w))
            draw_group(depth, cull, &occluder, 1);
        if (!alone && !array_push(&depth->occluders, occluder))
            return false;
    }
    coarse_occluder *occluders = depth->occluders.items;
    sort_occluders(occluders, depth->occluders.count);
    for (size_t first = 0, end = 0; first < depth->occluders.count; first = end) {
        while (end < depth->occluders.count && occluders[end].group == occluders[first].group)
            end++;
        if (is_worth_drawing(cull, occluders + first, end - first, farthest_w))
            draw_group(depth, cull, occluders + first, end - first);
    }
    return true;
}

bool coarse_depth_draw(coarse_depth *depth, const cone_cull *cull) {
    clear(depth);
    float farthest_w = FLT_MAX;
    for (uint32_t i = 0; i < cull->items.count; i++) {
        const cull_item *item = &cull->items.items[i];
        if (item->active && item->receives)
            farthest_w = glm_min(farthest_w, item->least_w);
    }
    for (const cull_target *target = cull->targets.items; target < cull->targets.items + cull->targets.count;
         target++) {
        if (target->item_count == 0)
            continue;
        vec2s low, high;
        cull_node_bounds(target, 0, &low, &high);
        if (can_close_a_square(low, high) && !draw_target(depth, cull, target, farthest_w))
            return false;
    }
    return true;
}

typedef struct square_rect {
    int left, top, right, bottom;
} square_rect;

static square_rect squares_under(const polygon_corner *corners, uint32_t count) {
    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    for (uint32_t i = 0; i < count; i++) {
        vec2s at = {{in_squares(corners[i].u), in_squares(corners[i].v)}};
        low = glms_vec2_minv(low, at), high = glms_vec2_maxv(high, at);
    }
    return (square_rect){square_at(low.x - MARGIN), square_at(low.y - MARGIN), square_at(high.x + MARGIN),
                         square_at(high.y + MARGIN)};
}

// Lowers each square that the triangle may touch to the least nearness that it can have there.
static void lower_squares(float least[SIDE][SIDE], const sheet_triangle *triangle, const polygon_corner *corners) {
    square_rect rect = squares_under(corners, triangle->count);
    vec2s slope = triangle->slope;
    float at_anchor = corners->w - 0.51f * SQUARE * (fabsf(slope.x) + fabsf(slope.y));
    for (int y = rect.top; y <= rect.bottom; y++)
        for (int x = rect.left; x <= rect.right; x++) {
            float w = at_anchor + slope.x * (center_of(x) - corners->u) + slope.y * (center_of(y) - corners->v);
            least[y][x] = glm_min(least[y][x], glm_max(w, triangle->least_w));
        }
}

static void draw_sheet(coarse_depth *depth, uint32_t first) {
    const sheet_triangle *triangles = depth->sheets.triangles.items;
    const polygon_corner *corners = depth->sheets.corners.items;
    square_mask covered = {0}, border = {0};
    for (uint32_t i = first; i != SHEETS_END; i = triangles[i].next)
        mark_polygon(corners + triangles[i].first, (int)triangles[i].count,
                     triangles[i].border_edges | 1u << EDGE_OF_DEPTH, &covered, &border);
    uint32_t any_closed = 0;
    for (int y = 0; y < SIDE; y++)
        any_closed |= covered.rows[y] &= ~border.rows[y];
    if (!any_closed)
        return;
    float least[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        least[i / SIDE][i % SIDE] = FLT_MAX;
    for (uint32_t i = first; i != SHEETS_END; i = triangles[i].next)
        lower_squares(least, &triangles[i], corners + triangles[i].first);
    for (int y = 0; y < SIDE; y++)
        for (uint32_t bits = covered.rows[y]; bits; bits &= bits - 1) {
            int x = __builtin_ctz(bits);
            depth->nearness[y][x] = glm_max(depth->nearness[y][x], least[y][x]);
            depth->nearest = glm_max(depth->nearest, least[y][x]);
        }
}

bool coarse_depth_add_sheets(coarse_depth *depth, const cone_cull *cull) {
    if (!sheets_find(&depth->sheets, cull))
        return false;
    for (uint32_t i = 0; i < depth->sheets.triangles.count; i++)
        if (depth->sheets.triangles.items[i].parent == i)
            draw_sheet(depth, i);
    return true;
}

void coarse_depth_free(coarse_depth *depth) {
    memory_free(depth->occluders.items);
    sheets_free(&depth->sheets);
}

// Tests the part of a rectangle that lies in one block. The loops have fixed lengths, and the outer is vectorised.
static inline bool is_block_nearer(const coarse_depth *depth, square_rect rect, int left, int top, float limit) {
    uint32_t open = 0;
#pragma GCC unroll 1
    for (int x = 0; x < BLOCK; x++) {
        float least = FLT_MAX;
#pragma GCC unroll 8
        for (int y = 0; y < BLOCK; y++)
            least = glm_min(least, depth->nearness[int_min(top + y, rect.bottom)][left + x]);
        open |= mask_of((least <= limit) & (left + x >= rect.left) & (left + x <= rect.right));
    }
    return !open;
}

static inline bool are_all_nearer(const coarse_depth *depth, square_rect rect, float limit) {
    for (int top = rect.top; top <= rect.bottom; top += BLOCK)
        for (int left = rect.left; left <= rect.right; left += BLOCK)
            if (!is_block_nearer(depth, rect, int_min(left, SIDE - BLOCK), top, limit))
                return false;
    return true;
}

// The square at a coordinate, widened to one side by the depth test's filter.
static inline int square_beside(float coordinate, float side) {
    return (int)within(in_squares(coordinate + side * (CONE_VIEW - 1)), 0, SIDE - 1);
}

AVX2_CLONE static bool is_hidden(const coarse_depth *depth, vec2s low, vec2s high, float most_w) {
    const float limit = most_w * (1 + CONE_SURELY_BEHIND);
    square_rect rect = {square_beside(low.x, -1), square_beside(low.y, -1), square_beside(high.x, 1),
                        square_beside(high.y, 1)};
    return depth->nearness[(rect.top + rect.bottom) / 2][(rect.left + rect.right) / 2] > limit &&
           are_all_nearer(depth, rect, limit);
}

bool coarse_depth_hides(const coarse_depth *depth, vec2s low, vec2s high, float most_w) {
    return is_hidden(depth, low, high, most_w);
}

// Most boxes are open at their middles. The others are often hidden together, which one test of them all then shows.
AVX2_CLONE static unsigned find_hidden(const coarse_depth *restrict depth, const window_boxes *restrict boxes,
                                       unsigned asked) {
    int left[WINDOW_BOXES], top[WINDOW_BOXES], right[WINDOW_BOXES], bottom[WINDOW_BOXES], middles[WINDOW_BOXES];
    float limits[WINDOW_BOXES], most = 0;
#pragma GCC unroll 1
    for (int i = 0; i < WINDOW_BOXES; i++) {
        left[i] = square_beside(boxes->left[i], -1), top[i] = square_beside(boxes->top[i], -1);
        right[i] = square_beside(boxes->right[i], 1), bottom[i] = square_beside(boxes->bottom[i], 1);
        middles[i] = ((top[i] + bottom[i]) >> 1) * SIDE + ((left[i] + right[i]) >> 1);
        limits[i] = boxes->most_w[i] * (1 + CONE_SURELY_BEHIND);
    }
    unsigned hidden = 0;
#pragma GCC unroll 16
    for (int i = 0; i < WINDOW_BOXES; i++)
        hidden |= (unsigned)(((const float *)depth->nearness)[middles[i]] > limits[i]) << i;
    hidden &= asked;
    square_rect all = {SIDE, SIDE, 0, 0};
    for (unsigned rest = hidden; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        all = (square_rect){int_min(all.left, left[i]), int_min(all.top, top[i]), int_max(all.right, right[i]),
                            int_max(all.bottom, bottom[i])};
        most = glm_max(most, limits[i]);
    }
    if (!hidden || are_all_nearer(depth, all, most))
        return hidden;
    for (unsigned rest = hidden; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        hidden ^= (unsigned)!are_all_nearer(depth, (square_rect){left[i], top[i], right[i], bottom[i]}, limits[i]) << i;
    }
    return hidden;
}

unsigned coarse_depth_hides_boxes(const coarse_depth *depth, const window_boxes *boxes, unsigned asked) {
    return find_hidden(depth, boxes, asked);
}
