#include "geometry/texel_map.h"

#include "base/memory.h"

#include <string.h>

enum { LEAF_SIZE = 16 };

typedef struct span {
    int first, last; // none if the first is above the last
} span;

// The steps of this size, out of `count`, whose texels have a centre from `low` to `high`.
static span span_of(float low, float high, int step, int count) {
    float end = (float)(step * count);
    int first = (int)ceilf(glm_clamp(low - 0.5f, 0, end)), last = (int)floorf(glm_clamp(high - 0.5f, -1, end - 1));
    return first > last ? (span){0, -1} : (span){first / step, last / step};
}

static span rows_near(const vec2s corners[3], float reach, int step, int count) {
    return span_of(glm_min(corners[0].y, glm_min(corners[1].y, corners[2].y)) - reach,
                   glm_max(corners[0].y, glm_max(corners[1].y, corners[2].y)) + reach, step, count);
}

// The steps of one row that have a texel within `reach` of the triangle, in both x and y.
static span columns_near(const vec2s corners[3], float reach, int row, int step, int count) {
    float top = (float)(row * step) + 0.5f - reach, bottom = (float)(row * step + step) - 0.5f + reach;
    float low = FLT_MAX, high = -FLT_MAX;
    for (int i = 0; i < 3; i++) {
        vec2s a = corners[i], b = corners[i == 2 ? 0 : i + 1];
        if (a.y > b.y)
            a = b, b = corners[i];
        if (b.y < top || a.y > bottom)
            continue;
        float enter = a.y < top ? a.x + (b.x - a.x) * ((top - a.y) / (b.y - a.y)) : a.x;
        float leave = b.y > bottom ? a.x + (b.x - a.x) * ((bottom - a.y) / (b.y - a.y)) : b.x;
        low = glm_min(low, glm_min(enter, leave));
        high = glm_max(high, glm_max(enter, leave));
    }
    return span_of(low - reach, high + reach, step, count);
}

bool texel_map_build(texel_map *map, const surface *surface) {
    *map = (texel_map){
        .surface = surface, .tiles_x = texel_map_tiles(surface->width), .tiles_y = texel_map_tiles(surface->height)};
    box *boxes = memory_alloc(surface->mesh.triangle_count * sizeof *boxes);
    for (uint32_t t = 0; boxes && t < surface->mesh.triangle_count; t++) {
        vec2s corners[3];
        texel_map_corners(surface, t, corners);
        boxes[t] = box_empty();
        for (int i = 0; i < 3; i++)
            boxes[t] = box_add(boxes[t], v3(corners[i].x, corners[i].y, 0));
    }
    bool built = boxes && bvh_build(&map->tree, boxes, surface->mesh.triangle_count, LEAF_SIZE);
    memory_free(boxes);
    return built;
}

void texel_map_free(texel_map *map) {
    bvh_free(&map->tree);
    *map = (texel_map){0};
}

static inline bool boxes_overlap(const void *query, const box *bounds) {
    const box *area = query;
    return bounds->low.x <= area->high.x && bounds->high.x >= area->low.x && bounds->low.y <= area->high.y &&
           bounds->high.y >= area->low.y;
}

void texel_map_visit(const texel_map *map, int tile_x, int tile_y, void (*visit)(void *user, uint32_t triangle),
                     void *user) {
    vec3s low = v3((float)(tile_x * TEXEL_TILE - TEXEL_GUTTER), (float)(tile_y * TEXEL_TILE - TEXEL_GUTTER), 0);
    box area = {low, glms_vec3_adds(low, TEXEL_TILE + 2 * TEXEL_GUTTER)};
    bvh_walk walk;
    bvh_start(&walk, &map->tree, boxes_overlap, &area);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, boxes_overlap, &area));)
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++)
            visit(user, map->tree.items[i]);
}

void texel_map_scan(const vec2s corners[3], float reach, texel_grid grid,
                    void (*visit)(void *user, int row, int first, int last), void *user) {
    span rows = rows_near(corners, reach, grid.step, grid.rows);
    for (int y = rows.first; y <= rows.last; y++) {
        span columns = columns_near(corners, reach, y, grid.step, grid.columns);
        if (columns.first <= columns.last)
            visit(user, y, columns.first, columns.last);
    }
}

// How far along the edge from `a` to `b` its nearest point lies, 0 to 1, and the squared distance to that.
static inline float nearest_on_edge(vec2s a, vec2s b, vec2s point, float *along) {
    float ex = b.x - a.x, ey = b.y - a.y, px = point.x - a.x, py = point.y - a.y;
    *along = glm_clamp((px * ex + py * ey) / (ex * ex + ey * ey + 1e-20f), 0, 1);
    px -= ex * *along, py -= ey * *along;
    return px * px + py * py;
}

vec3s texel_map_weights(const vec2s corners[3], vec2s point) {
    vec3s weights;
    for (int i = 0; i < 3; i++)
        weights.raw[i] =
            glms_vec2_cross(glms_vec2_sub(corners[(i + 1) % 3], point), glms_vec2_sub(corners[(i + 2) % 3], point));
    float sum = weights.x + weights.y + weights.z;
    if (glms_vec3_min(weights) > 0 || glms_vec3_max(weights) < 0)
        return glms_vec3_divs(weights, sum);
    float least = INFINITY;
    weights = v3(1, 0, 0);
    for (int i = 0; i < 3; i++) {
        float along, distance = nearest_on_edge(corners[i], corners[(i + 1) % 3], point, &along);
        if (distance < least) {
            least = distance;
            weights.raw[i] = 1 - along, weights.raw[(i + 1) % 3] = along, weights.raw[(i + 2) % 3] = 0;
        }
    }
    return weights;
}

// One tile being worked out.
typedef struct tile {
    const surface *surface;
    vec2s origin;
    uint32_t *owners;
    bool any;                  // some triangle is near
    uint64_t bare[TEXEL_TILE]; // for each row, a bit for each texel whose centre no triangle covers
    float distances[TEXEL_TILE * TEXEL_TILE];
} tile;

static void tile_corners(const tile *tile, uint32_t triangle, vec2s corners[3]) {
    texel_map_corners(tile->surface, triangle, corners);
    for (int i = 0; i < 3; i++)
        corners[i] = glms_vec2_sub(corners[i], tile->origin);
}

static uint64_t span_bits(span columns) {
    return columns.first > columns.last ? 0 : (UINT64_MAX << columns.first) & (UINT64_MAX >> (63 - columns.last));
}

static void cover(void *user, uint32_t triangle) {
    tile *tile = user;
    tile->any = true;
    vec2s corners[3];
    tile_corners(tile, triangle, corners);
    span rows = rows_near(corners, 0, 1, TEXEL_TILE);
    for (int y = rows.first; y <= rows.last; y++) {
        span columns = columns_near(corners, 0, y, 1, TEXEL_TILE);
        for (int x = columns.first; x <= columns.last; x++)
            tile->owners[y * TEXEL_TILE + x] = triangle;
        tile->bare[y] &= ~span_bits(columns);
    }
}

static void claim_gutter(void *user, uint32_t triangle) {
    tile *tile = user;
    vec2s c[3];
    tile_corners(tile, triangle, c);
    span rows = rows_near(c, TEXEL_GUTTER, 1, TEXEL_TILE);
    span widest = span_of(glm_min(c[0].x, glm_min(c[1].x, c[2].x)) - TEXEL_GUTTER,
                          glm_max(c[0].x, glm_max(c[1].x, c[2].x)) + TEXEL_GUTTER, 1, TEXEL_TILE);
    for (int y = rows.first; y <= rows.last; y++) {
        uint64_t bits = tile->bare[y] & span_bits(widest);
        if (bits && widest.last - widest.first > 3 * TEXEL_GUTTER)
            bits &= span_bits(columns_near(c, TEXEL_GUTTER, y, 1, TEXEL_TILE));
        for (; bits; bits &= bits - 1) {
            int x = __builtin_ctzll(bits), at = y * TEXEL_TILE + x;
            vec2s point = {{(float)x + 0.5f, (float)y + 0.5f}};
            float along, distance = nearest_on_edge(c[0], c[1], point, &along);
            distance = glm_min(distance, nearest_on_edge(c[1], c[2], point, &along));
            distance = glm_min(distance, nearest_on_edge(c[2], c[0], point, &along));
            if (distance < tile->distances[at])
                tile->distances[at] = distance, tile->owners[at] = triangle;
        }
    }
}

void texel_map_tile(const texel_map *map, int tile_x, int tile_y, uint32_t owners[TEXEL_TILE * TEXEL_TILE]) {
    tile tile;
    tile.any = false;
    tile.surface = map->surface;
    tile.origin = (vec2s){{(float)(tile_x * TEXEL_TILE), (float)(tile_y * TEXEL_TILE)}};
    tile.owners = memset(owners, 255, sizeof *owners * TEXEL_TILE * TEXEL_TILE);
    memset(tile.bare, 255, sizeof tile.bare);
    texel_map_visit(map, tile_x, tile_y, cover, &tile);
    uint64_t any_bare = 0;
    for (int y = 0; y < TEXEL_TILE; y++)
        any_bare |= tile.bare[y];
    if (!any_bare || !tile.any)
        return;
    for (int i = 0; i < TEXEL_TILE * TEXEL_TILE; i++)
        tile.distances[i] = TEXEL_GUTTER * TEXEL_GUTTER;
    texel_map_visit(map, tile_x, tile_y, claim_gutter, &tile);
}

// Along one row or column of a cell, gives each void texel the triangle of the nearest that has one.
static void fill_line(uint32_t *owners, int stride) {
    for (int i = 0; i < TEXEL_CELL; i++) {
        int end = i;
        while (end < TEXEL_CELL && owners[end * stride] == TEXEL_VOID)
            end++;
        for (int k = i; k < end && end - i < TEXEL_CELL; k++)
            owners[k * stride] = owners[stride * (i == 0 || (end < TEXEL_CELL && end - k <= k - i) ? end : i - 1)];
        i = end;
    }
}

void texel_map_fill_cells(uint32_t owners[TEXEL_TILE * TEXEL_TILE]) {
    for (int top = 0; top < TEXEL_TILE; top += TEXEL_CELL)
        for (uint32_t *cell = owners + top * TEXEL_TILE; cell < owners + (top + 1) * TEXEL_TILE; cell += TEXEL_CELL) {
            int voids = 0;
            for (int line = 0; line < TEXEL_CELL; line++)
                for (int i = 0; i < TEXEL_CELL; i++)
                    voids += cell[line * TEXEL_TILE + i] == TEXEL_VOID;
            for (int line = 0; line < 2 * TEXEL_CELL && voids > 0 && voids < TEXEL_CELL * TEXEL_CELL; line++)
                fill_line(cell + (line < TEXEL_CELL ? line * TEXEL_TILE : line - TEXEL_CELL),
                          line < TEXEL_CELL ? 1 : TEXEL_TILE);
        }
}

typedef struct bounds_search {
    const surface *surface;
    vec2s middle; // of the tile
    box bounds;
    float texel_size;
} bounds_search;

// A texel shows a point of its triangle that is within a gutter of the tile.
static void add_to_bounds(void *user, uint32_t triangle) {
    const float half_side = 0.5f * TEXEL_TILE + TEXEL_GUTTER;
    bounds_search *search = user;
    const mesh *mesh = &search->surface->mesh;
    vec2s texels[3];
    vec3s points[3];
    texel_map_corners(search->surface, triangle, texels);
    vec3s weights = texel_map_weights(texels, search->middle);
    vec2s nearest = {{0}};
    box own = box_empty();
    for (int i = 0; i < 3; i++) {
        own = box_add(own, points[i] = mesh->positions[mesh->triangles[triangle][i]]);
        nearest = glms_vec2_muladds(texels[i], weights.raw[i], nearest);
    }
    if (glms_vec2_distance(nearest, search->middle) > GLM_SQRT2f * half_side)
        return;
    vec2s a = glms_vec2_sub(texels[1], texels[0]), b = glms_vec2_sub(texels[2], texels[0]);
    vec3s along_a = glms_vec3_sub(points[1], points[0]), along_b = glms_vec3_sub(points[2], points[0]);
    float twice = glms_vec2_cross(a, b);
    if (fabsf(twice) > 1) {
        vec3s x = v3_step(glms_vec3_scale(along_a, b.y / twice), along_b, -a.y / twice);
        vec3s y = v3_step(glms_vec3_scale(along_a, -b.x / twice), along_b, a.x / twice);
        vec2s offset = glms_vec2_sub(search->middle, texels[0]);
        vec3s middle = v3_step(v3_step(points[0], x, offset.x), y, offset.y);
        vec3s reach = glms_vec3_scale(glms_vec3_add(glms_vec3_abs(x), glms_vec3_abs(y)), half_side);
        own = (box){glms_vec3_minv(own.high, glms_vec3_maxv(own.low, glms_vec3_sub(middle, reach))),
                    glms_vec3_maxv(own.low, glms_vec3_minv(own.high, glms_vec3_add(middle, reach)))};
        search->texel_size = fmaxf(search->texel_size, fmaxf(glms_vec3_norm(x), glms_vec3_norm(y)));
    }
    search->bounds = box_join(search->bounds, own);
}

texel_bounds texel_map_bounds(const texel_map *map, uint32_t tile) {
    int x = (int)tile % map->tiles_x, y = (int)tile / map->tiles_x;
    bounds_search search = {
        map->surface, {{((float)x + 0.5f) * TEXEL_TILE, ((float)y + 0.5f) * TEXEL_TILE}}, box_empty(), 0};
    texel_map_visit(map, x, y, add_to_bounds, &search);
    float size = search.texel_size > 0 ? search.texel_size : surface_texel_size(map->surface);
    if (box_is_empty(search.bounds))
        return (texel_bounds){.texel_size = size};
    return (texel_bounds){box_center(search.bounds), glms_vec3_distance(search.bounds.low, search.bounds.high) / 2,
                          size};
}
