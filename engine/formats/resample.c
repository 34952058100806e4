#include "formats/resample.h"

#include "base/memory.h"
#include "geometry/nearest.h"
#include "geometry/rigid.h"

#include <stdlib.h>

enum { CACHED_SIDE = 8 }; // the cache holds a square of this many old pages a side

typedef struct resampler {
    const resampling *task;
    const surface *old, *now;
    pose to_old;                           // by position: from the new surface's space to the old one's
    uint32_t guess;                        // likewise: the old triangle that was found last
    const page_record *pages, *background; // the second may be NULL
    size_t count;
    texel_map old_map;
    uint32_t *old_triangles, *new_triangles;            // by the number in the mesh, plus 1
    bool *reached;                                      // by new page
    vec2s corner;                                       // of the old page that is being followed
    uint32_t cached_numbers[CACHED_SIDE * CACHED_SIDE]; // plus 1
    page_texels cached[CACHED_SIDE * CACHED_SIDE], made;
    sb_result result;
} resampler;

static vec2s point_at(const vec2s corners[3], vec3s weights) {
    return glms_vec2_add(glms_vec2_add(glms_vec2_scale(corners[0], weights.x), glms_vec2_scale(corners[1], weights.y)),
                         glms_vec2_scale(corners[2], weights.z));
}

// Marks the new pages that hold the part of an old triangle that is near the old page.
static void mark_reached(void *user, uint32_t triangle) {
    resampler *resampler = user;
    uint32_t now = resampler->new_triangles[resampler->old->source_triangles[triangle]];
    if (now == 0)
        return;
    vec2s from[3], to[3], low = {{INFINITY, INFINITY}}, high = {{-INFINITY, -INFINITY}};
    texel_map_corners(resampler->old, triangle, from);
    texel_map_corners(resampler->now, now - 1, to);
    vec2s a = glms_vec2_sub(from[1], from[0]), b = glms_vec2_sub(from[2], from[0]);
    float twice = glms_vec2_cross(a, b);
    for (int i = 0; i < 4 && fabsf(twice) > 1; i++) {
        vec2s at = glms_vec2_sub(
            glms_vec2_add(resampler->corner, (vec2s){{i & 1 ? PAGE_SIDE + 1 : -1, i & 2 ? PAGE_SIDE + 1 : -1}}),
            from[0]);
        float s = glms_vec2_cross(at, b) / twice, t = glms_vec2_cross(a, at) / twice;
        at = point_at(to, v3(1 - s - t, s, t));
        low = glms_vec2_minv(low, at), high = glms_vec2_maxv(high, at);
    }
    vec2s least = glms_vec2_minv(to[0], glms_vec2_minv(to[1], to[2])),
          most = glms_vec2_maxv(to[0], glms_vec2_maxv(to[1], to[2]));
    low = glms_vec2_subs(low.x > high.x ? least : glms_vec2_maxv(low, least), TEXEL_CELL + TEXEL_GUTTER);
    high = glms_vec2_adds(isinf(high.x) ? most : glms_vec2_minv(high, most), TEXEL_CELL + TEXEL_GUTTER);
    const int width = resampler->now->width, height = resampler->now->height, cells = PAGE_SIDE / TEXEL_CELL;
    for (int y = texel_map_cell(low.y, height) / cells; y <= texel_map_cell(high.y, height) / cells; y++)
        for (int x = texel_map_cell(low.x, width) / cells; x <= texel_map_cell(high.x, width) / cells; x++)
            resampler->reached[y * texel_map_tiles(width) + x] = true;
}

static int compare_number(const void *number, const void *page) {
    uint32_t first = *(const uint32_t *)number, second = ((const page_record *)page)->number;
    return (first > second) - (first < second);
}

static const page_texels *old_page(resampler *resampler, int x, int y) {
    uint32_t number = (uint32_t)(y * texel_map_tiles(resampler->old->width) + x);
    int place = y % CACHED_SIDE * CACHED_SIDE + x % CACHED_SIDE;
    page_texels *texels = &resampler->cached[place];
    if (resampler->cached_numbers[place] != number + 1) {
        const page_record *page = bsearch(&number, resampler->pages, resampler->count, sizeof *page, compare_number);
        page = page ? page : resampler->background;
        memset(texels, 0, sizeof *texels);
        if (page && page->texel_bytes > 0)
            resampler->result =
                error_first(resampler->result, page_codec_unpack(page->texels, page->texel_bytes, texels, NULL));
        resampler->cached_numbers[place] = number + 1;
    }
    return texels;
}

// Filters the old paint bilinearly into one texel of the new page.
static void sample(resampler *resampler, vec2s at, int texel) {
    float sums[CHANNELS][4] = {{0}};
    at = glms_vec2_subs(at, 0.5f);
    for (int i = 0; i < 4; i++) {
        float x = floorf(at.x) + (float)(i & 1), y = floorf(at.y) + (float)(i >> 1);
        float weight = (1 - fabsf(at.x - x)) * (1 - fabsf(at.y - y));
        int column = (int)glm_clamp(x, 0, (float)resampler->old->width - 1),
            row = (int)glm_clamp(y, 0, (float)resampler->old->height - 1);
        const page_texels *page = old_page(resampler, column / PAGE_SIDE, row / PAGE_SIDE);
        resampler->made.has_finish |= page->has_finish;
        int place = row % PAGE_SIDE * PAGE_SIDE + column % PAGE_SIDE;
        for (int channel = 0; channel < CHANNELS; channel++)
            for (int c = 0; c < 4; c++)
                sums[channel][c] += weight * (float)page->channels[channel][4 * place + c];
    }
    for (int c = 0; c < 4 * CHANNELS; c++)
        resampler->made.channels[c / 4][4 * texel + c % 4] = (uint16_t)fminf(sums[c / 4][c % 4] + 0.5f, UINT16_MAX);
}

// Where the old canvas shows the point that has these weights in a new triangle. False if it shows none.
static bool find_old(resampler *resampler, uint32_t triangle, vec3s weights, vec2s *at) {
    const object *from = resampler->task->from;
    const mesh *mesh = &resampler->now->mesh;
    uint32_t old = resampler->old_triangles[resampler->now->source_triangles[triangle]] - 1;
    if (from) {
        vec3s point = v3(0, 0, 0), facing = pose_direction(&resampler->to_old, v3_unit(mesh_face(mesh, triangle)));
        for (int i = 0; i < 3; i++)
            point = v3_step(point, mesh->positions[mesh->triangles[triangle][i]], weights.raw[i]);
        nearest found = nearest_point(&from->shape->clusters, pose_point(&resampler->to_old, point), facing,
                                      resampler->task->reach, resampler->guess);
        old = resampler->guess = found.triangle;
        weights = found.weights;
    }
    vec2s corners[3];
    if (old == NEAREST_NONE)
        return false;
    texel_map_corners(resampler->old, old, corners);
    *at = point_at(corners, weights);
    return true;
}

// False if the page is bare, and would be without it.
static bool make_page(resampler *resampler, const texel_map *map, int page_x, int page_y) {
    uint32_t owners[PAGE_TEXELS];
    bool painted = resampler->background && !resampler->task->from;
    texel_map_tile(map, page_x, page_y, owners);
    texel_map_fill_cells(owners);
    memset(&resampler->made, 0, sizeof resampler->made);
    for (int i = 0; i < PAGE_TEXELS; i++) {
        if (owners[i] == TEXEL_VOID)
            continue;
        int x = page_x * PAGE_SIDE + i % PAGE_SIDE, y = page_y * PAGE_SIDE + i / PAGE_SIDE;
        vec2s corners[3], at;
        texel_map_corners(resampler->now, owners[i], corners);
        if (find_old(resampler, owners[i], texel_map_weights(corners, (vec2s){{(float)x + 0.5f, (float)y + 0.5f}}),
                     &at))
            sample(resampler, at, i);
        painted |= resampler->made.channels[CHANNEL_PAINT][4 * i + 3] > 0;
    }
    return painted;
}

static sb_result reach_by_triangle(resampler *resampler, sb_error *error) {
    const texel_map *map = &resampler->task->to->shape->texel_map;
    const page_record *background = resampler->background;
    if (background) {
        TRY(page_codec_unpack(background->texels, background->texel_bytes, &resampler->made, error));
        TRY(resampler->task->sink(resampler->task->user, texel_map_count(map), &resampler->made, error));
    }
    for (uint32_t i = 0; i < resampler->old->mesh.triangle_count; i++)
        resampler->old_triangles[resampler->old->source_triangles[i]] = i + 1;
    for (uint32_t i = 0; i < resampler->now->mesh.triangle_count; i++)
        resampler->new_triangles[resampler->now->source_triangles[i]] = i + 1;
    for (const page_record *page = resampler->pages; page < resampler->pages + resampler->count; page++) {
        int x = (int)page->number % resampler->old_map.tiles_x, y = (int)page->number / resampler->old_map.tiles_x;
        resampler->corner = (vec2s){{(float)(x * PAGE_SIDE), (float)(y * PAGE_SIDE)}};
        if (y < resampler->old_map.tiles_y && (page->texel_bytes > 0 || background))
            texel_map_visit(&resampler->old_map, x, y, mark_reached, resampler);
    }
    return SB_OK;
}

static box box_around(vec3s center, float radius) {
    return (box){glms_vec3_subs(center, radius), glms_vec3_adds(center, radius)};
}

static inline bool boxes_touch(const void *query, const box *bounds) {
    const box *other = query;
    return glms_vec3_min(
               glms_vec3_minv(glms_vec3_sub(other->high, bounds->low), glms_vec3_sub(bounds->high, other->low))) >= 0;
}

// Marks the new pages that are within reach of an old one, or of any of the old surface if that has a background.
static sb_result reach_by_position(resampler *resampler, sb_error *error) {
    const resampling *task = resampler->task;
    const texel_map *map = &task->to->shape->texel_map, *old_map = &task->from->shape->texel_map;
    box *boxes = memory_alloc(resampler->count * sizeof *boxes);
    bvh tree = {0};
    for (size_t i = 0; boxes && i < resampler->count; i++) {
        const page_record *page = &resampler->pages[i];
        texel_bounds old =
            page->number < texel_map_count(old_map) ? texel_map_bounds(old_map, page->number) : (texel_bounds){0};
        boxes[i] = page == resampler->background ? task->from->shape->bounds
                   : page->texel_bytes > 0       ? box_around(old.center, old.radius + old.texel_size)
                                                 : box_empty();
    }
    bool room = boxes && bvh_build(&tree, boxes, (uint32_t)resampler->count, 1);
    resampler->to_old = pose_in(rigid_compose(rigid_invert(task->from->info.pose), task->to->info.pose));
    for (int number = 0; room && number < (int)texel_map_count(map); number++) {
        texel_bounds page = texel_map_bounds(map, (uint32_t)number);
        box near = box_around(pose_point(&resampler->to_old, page.center), page.radius + task->reach);
        bvh_walk walk;
        bvh_start(&walk, &tree, boxes_touch, &near);
        resampler->reached[number] = bvh_next(&walk, boxes_touch, &near);
    }
    bvh_free(&tree);
    memory_free(boxes);
    return room ? SB_OK : error_memory(error);
}

static sb_result run(resampler *resampler, sb_error *error) {
    const resampling *task = resampler->task;
    const texel_map *map = &task->to->shape->texel_map;
    const page_record *last = &resampler->pages[resampler->count - 1];
    if (last->number == texel_map_count_for(task->old->width, task->old->height) && last->texel_bytes > 0)
        resampler->background = last;
    TRY(task->from ? reach_by_position(resampler, error) : reach_by_triangle(resampler, error));
    for (int number = 0; number < (int)texel_map_count(map) && resampler->result == SB_OK; number++)
        if (resampler->reached[number] && make_page(resampler, map, number % map->tiles_x, number / map->tiles_x))
            TRY(task->sink(task->user, (uint32_t)number, &resampler->made, error));
    return resampler->result == SB_OK ? SB_OK : error_memory(error);
}

sb_result resample_layer(const resampling *task, const page_record *pages, size_t count, sb_error *error) {
    const shape *shape = task->to->shape;
    resampler *made = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->task = task, made->old = task->old, made->now = &shape->surface, made->pages = pages, made->count = count;
    made->guess = NEAREST_NONE;
    made->old_triangles = memory_calloc(shape->source_triangles, sizeof(uint32_t));
    made->new_triangles = memory_calloc(shape->source_triangles, sizeof(uint32_t));
    made->reached = memory_calloc((size_t)shape->texel_map.tiles_x, (size_t)shape->texel_map.tiles_y);
    bool room = made->old_triangles && made->new_triangles && made->reached &&
                (task->from || texel_map_build(&made->old_map, task->old));
    sb_result result = room ? run(made, error) : error_memory(error);
    texel_map_free(&made->old_map);
    memory_free(made->old_triangles);
    memory_free(made->new_triangles);
    memory_free(made->reached);
    memory_free(made);
    return result;
}
