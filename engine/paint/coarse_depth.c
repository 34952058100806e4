#include "paint/coarse_depth.h"

#define SQUARE (2 * CONE_CULL_WINDOW / COARSE_DEPTH_SIDE)
#define HALF (0.501f * SQUARE)
// The depth test's filter reaches this far to the side, at the sizes for which a coarse_depth is drawn.
#define FILTER_REACH 0.025f

typedef struct square {
    // The nearest facet at the square's point that is nearest to the axis.
    float first_w;
    bool first_is_front;
    // Of the facets that go with it and have an edge across the square.
    uint64_t edges;
    float least_w;
} square;

typedef struct range {
    int left, top, right, bottom;
} range;

static int square_of(float coordinate) {
    return (int)glm_clamp((coordinate + CONE_CULL_WINDOW) / SQUARE, 0, COARSE_DEPTH_SIDE - 1);
}

static range range_of(vec2s low, vec2s high, float margin) {
    return (range){square_of(low.x - margin), square_of(low.y - margin), square_of(high.x + margin),
                   square_of(high.y + margin)};
}

static vec2s middle_of(int x, int y) {
    return (vec2s){{((float)x + 0.5f) * SQUARE - CONE_CULL_WINDOW, ((float)y + 0.5f) * SQUARE - CONE_CULL_WINDOW}};
}

static vec2s innermost_of(vec2s middle) {
    return (vec2s){{middle.x - copysignf(SQUARE / 2, middle.x), middle.y - copysignf(SQUARE / 2, middle.y)}};
}

static void find_bounds(const cone_cull *cone_cull, const facet *facet, vec2s *low, vec2s *high) {
    *low = (vec2s){{FLT_MAX, FLT_MAX}}, *high = (vec2s){{-FLT_MAX, -FLT_MAX}};
    for (uint32_t i = facet->first_corner; i < facet->first_corner + facet->corner_count; i++) {
        vec2s at = {{cone_cull->corners.items[i].u, cone_cull->corners.items[i].v}};
        *low = glms_vec2_minv(*low, at), *high = glms_vec2_maxv(*high, at);
    }
}

static inline float turn(const cone_cull_corner *a, const cone_cull_corner *b, vec2s about) {
    return (a->u - about.x) * (b->v - about.y) - (a->v - about.y) * (b->u - about.x);
}

static bool covers(const cone_cull_corner *corners, int count, vec2s point) {
    bool left = false, right = false;
    for (const cone_cull_corner *a = &corners[count - 1], *b = corners; b < corners + count; a = b++)
        left |= turn(a, b, point) > 0, right |= turn(a, b, point) < 0;
    return left != right;
}

// The sum of the hashes of its edges that cross the square inside the cone. False if there are none.
static bool sum_crossings(const cone_cull_corner *corners, int count, vec2s middle, uint64_t *sum) {
    bool any = false;
    for (const cone_cull_corner *a = &corners[count - 1], *b = corners; b < corners + count; a = b++) {
        float du = fabsf(a->u - b->u), dv = fabsf(a->v - b->v);
        if (a->aside & b->aside || fabsf(turn(a, b, middle)) > HALF * (du + dv) ||
            fabsf((a->u + b->u) / 2 - middle.x) > HALF + du / 2 || fabsf((a->v + b->v) / 2 - middle.y) > HALF + dv / 2)
            continue;
        *sum += cone_cull_edge_hash(a, b);
        any = true;
    }
    return any;
}

// The first time it finds each square's first facet, and the second time what closes the square.
static void draw_facet(coarse_depth *coarse_depth, square squares[][COARSE_DEPTH_SIDE], const cone_cull *cone_cull,
                       const facet *facet, bool again) {
    const cone_cull_corner *corners = &cone_cull->corners.items[facet->first_corner];
    float spread = HALF * (fabsf(facet->slope.x) + fabsf(facet->slope.y));
    vec2s low, high;
    find_bounds(cone_cull, facet, &low, &high);
    range range = range_of(low, high, HALF - SQUARE / 2 + 1e-5f);
    for (int y = range.top; y <= range.bottom; y++)
        for (int x = range.left; x <= range.right; x++) {
            square *square = &squares[y][x];
            vec2s middle = middle_of(x, y);
            float w = cone_cull_plane_w(cone_cull, facet, middle.x, middle.y);
            float least = glm_max(w - spread, facet->least_w), most = glm_min(w + spread, facet->most_w);
            if (most < coarse_depth->nearness[y][x])
                continue;
            uint64_t sum = 0;
            if (!again && covers(corners, facet->corner_count, innermost_of(middle))) {
                if (!sum_crossings(corners, facet->corner_count, middle, &sum))
                    coarse_depth->nearness[y][x] = glm_max(coarse_depth->nearness[y][x], least);
                else if (least > square->first_w)
                    *square = (struct square){least, facet->front, 0, least};
            }
            if (again && facet->front == square->first_is_front && most > 0.9f * square->first_w &&
                sum_crossings(corners, facet->corner_count, middle, &square->edges))
                square->least_w = glm_min(square->least_w, least);
        }
}

void coarse_depth_draw(coarse_depth *coarse_depth, cone_cull *cone_cull) {
    square squares[COARSE_DEPTH_SIDE][COARSE_DEPTH_SIDE] = {0};
    facet *facets = cone_cull->facets.items, *end = facets + cone_cull->facets.count;
    coarse_depth->drawn = true;
    for (int y = 0; y < COARSE_DEPTH_SIDE; y++)
        for (int x = 0; x < COARSE_DEPTH_SIDE; x++)
            coarse_depth->nearness[y][x] = glms_vec2_norm2(innermost_of(middle_of(x, y))) < 1 ? 0 : INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (const facet *facet = facets; facet < end; facet++)
            if (facet->corner_count)
                draw_facet(coarse_depth, squares, cone_cull, facet, pass);
    for (int y = 0; y < COARSE_DEPTH_SIDE; y++)
        for (int x = 0; x < COARSE_DEPTH_SIDE; x++)
            if (squares[y][x].edges == 0)
                coarse_depth->nearness[y][x] = glm_max(coarse_depth->nearness[y][x], squares[y][x].least_w);
    for (facet *facet = facets; facet < end; facet++) {
        vec2s low, high;
        find_bounds(cone_cull, facet, &low, &high);
        if (coarse_depth_hides(coarse_depth, low, high, facet->most_w))
            facet->corner_count = 0;
    }
}

bool coarse_depth_hides(const coarse_depth *coarse_depth, vec2s low, vec2s high, float most_w) {
    range range = range_of(low, high, FILTER_REACH);
    for (int y = range.top; y <= range.bottom; y++)
        for (int x = range.left; x <= range.right; x++)
            if (coarse_depth->nearness[y][x] <= most_w * (1 + CONE_CULL_SURELY_BEHIND))
                return false;
    return true;
}
