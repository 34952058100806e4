#include "formats/resample.h"

#include "base/memory.h"

#include <stdlib.h>

enum { CACHED_SIDE = 8 }; // the cache holds a square of this many old pages a side

typedef struct resampler {
    const surface *old, *now;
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
        for (int c = 0; c < 4 * CHANNELS; c++)
            sums[c / 4][c % 4] +=
                weight * (float)page->channels[c / 4][4 * (row % PAGE_SIDE * PAGE_SIDE + column % PAGE_SIDE) + c % 4];
    }
    for (int c = 0; c < 4 * CHANNELS; c++)
        resampler->made.channels[c / 4][4 * texel + c % 4] = (uint16_t)fminf(sums[c / 4][c % 4] + 0.5f, UINT16_MAX);
}

// False if the page is bare, and would be without it.
static bool make_page(resampler *resampler, const texel_map *map, int page_x, int page_y) {
    uint32_t owners[PAGE_TEXELS];
    bool painted = resampler->background;
    texel_map_tile(map, page_x, page_y, owners);
    texel_map_fill_cells(owners);
    memset(&resampler->made, 0, sizeof resampler->made);
    for (int i = 0; i < PAGE_TEXELS; i++) {
        uint32_t old =
            owners[i] == TEXEL_VOID ? 0 : resampler->old_triangles[resampler->now->source_triangles[owners[i]]];
        if (old == 0)
            continue;
        int x = page_x * PAGE_SIDE + i % PAGE_SIDE, y = page_y * PAGE_SIDE + i / PAGE_SIDE;
        vec2s from[3], to[3];
        texel_map_corners(resampler->old, old - 1, from);
        texel_map_corners(resampler->now, owners[i], to);
        sample(resampler, point_at(from, texel_map_weights(to, (vec2s){{(float)x + 0.5f, (float)y + 0.5f}})), i);
        painted |= resampler->made.channels[CHANNEL_PAINT][4 * i + 3] > 0;
    }
    return painted;
}

static sb_result run(resampler *resampler, canvas *canvas, sb_error *error) {
    const texel_map *map = &canvas->object->shape->texel_map;
    const page_record *last = &resampler->pages[resampler->count - 1];
    if (last->number == (uint32_t)(resampler->old_map.tiles_x * resampler->old_map.tiles_y) && last->texel_bytes > 0) {
        page *background = canvas_need_page(canvas, canvas_background_number(canvas));
        resampler->background = last;
        TRY(background ? page_codec_unpack(last->texels, last->texel_bytes, &resampler->made, error)
                       : error_memory(error));
        TRY(canvas_write(background, &resampler->made, NULL, 0, error));
    }
    for (uint32_t i = 0; i < resampler->old->mesh.triangle_count; i++)
        resampler->old_triangles[resampler->old->source_triangles[i]] = i + 1;
    for (uint32_t i = 0; i < resampler->now->mesh.triangle_count; i++)
        resampler->new_triangles[resampler->now->source_triangles[i]] = i + 1;
    for (const page_record *page = resampler->pages; page < resampler->pages + resampler->count; page++) {
        int x = (int)page->number % resampler->old_map.tiles_x, y = (int)page->number / resampler->old_map.tiles_x;
        resampler->corner = (vec2s){{(float)(x * PAGE_SIDE), (float)(y * PAGE_SIDE)}};
        if (y < resampler->old_map.tiles_y && (page->texel_bytes > 0 || resampler->background))
            texel_map_visit(&resampler->old_map, x, y, mark_reached, resampler);
    }
    for (int number = 0; number < map->tiles_x * map->tiles_y && resampler->result == SB_OK; number++) {
        if (!resampler->reached[number] || !make_page(resampler, map, number % map->tiles_x, number / map->tiles_x))
            continue;
        page *page = canvas_need_page(canvas, (uint32_t)number);
        TRY(page ? canvas_write(page, &resampler->made, NULL, 0, error) : error_memory(error));
    }
    return resampler->result == SB_OK ? SB_OK : error_memory(error);
}

sb_result resample_canvas(canvas_store *store, const object *object, const surface *old, const page_record *pages,
                          size_t count, sb_error *error) {
    const shape *shape = object->shape;
    canvas *canvas = canvas_store_need(store, object, pages->layer);
    resampler *made = canvas ? memory_calloc(1, sizeof *made) : NULL;
    if (!made)
        return error_memory(error);
    made->old = old, made->now = &shape->surface, made->pages = pages, made->count = count;
    made->old_triangles = memory_calloc(shape->source_triangles, sizeof(uint32_t));
    made->new_triangles = memory_calloc(shape->source_triangles, sizeof(uint32_t));
    made->reached = memory_calloc((size_t)canvas->pages_x, (size_t)canvas->pages_y);
    sb_result result =
        made->old_triangles && made->new_triangles && made->reached && texel_map_build(&made->old_map, old)
            ? run(made, canvas, error)
            : error_memory(error);
    texel_map_free(&made->old_map);
    memory_free(made->old_triangles);
    memory_free(made->new_triangles);
    memory_free(made->reached);
    memory_free(made);
    return result;
}
