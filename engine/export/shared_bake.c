#include "export/shared_bake.h"

#include "base/memory.h"
#include "unwrap/planar.h"

#include <stdlib.h>

enum {
    REACH = TEXEL_GUTTER + 1, // of a triangle, in the maps
    // A texel of this mip level that touches an island is still within the island's own gutter. A coarser one is read
    // only to keep a patch from having more than MAX_FOOTPRINT texels along one of the maps.
    CLEAN_LEVEL = 2,
    MAX_FOOTPRINT = 16,
    LARGE_BLOCK = 4 * TEXEL_TILE,
};

static uint32_t island_of(const shared_maps *shared, uint32_t triangle) {
    return shared->is_atlas ? shared->repacked.islands[triangle] : 0;
}

static vec2s reduction_of(const shared_bake *bake, uint32_t island) {
    const shared_maps *shared = bake->shared;
    return shared->is_atlas ? glms_vec2_fill(shared->repacked.reductions[island])
                            : shared->members[bake->member].reduction;
}

static int level_for(vec2s reduction) {
    int level = 0;
    while (level < CLEAN_LEVEL && glms_vec2_min(reduction) >= (float)(2 << level))
        level++;
    while (level < CANVAS_SOURCE_MAX_LEVEL && reduction.x * reduction.y > powf((float)(MAX_FOOTPRINT << level), 2))
        level++;
    return level;
}

static int blocks_along(const shared_bake *bake, int texels) {
    return (texels + bake->side - 1) / bake->side;
}

// A block's top left, in texels.
static ivec2s origin_of(const shared_bake *bake, uint32_t block) {
    int columns = blocks_along(bake, bake->shared->images.width);
    return (ivec2s){{(int)block % columns * bake->side, (int)block / columns * bake->side}};
}

static void canvas_corners(const joined_mesh *joined, uint32_t triangle, vec2s corners[3]) {
    for (int i = 0; i < 3; i++)
        corners[i] = joined->texels[joined->surface.mesh.triangles[triangle][i]];
}

typedef struct reach_search {
    shared_bake *bake;
    uint32_t triangle;
    bool ok;
} reach_search;

static void add_reaches(void *user, int row, int first, int last) {
    reach_search *search = user;
    shared_bake *bake = search->bake;
    for (int column = first; column <= last && search->ok; column++)
        search->ok = array_push(
            &bake->reaches, (shared_reach){(uint32_t)(row * blocks_along(bake, bake->shared->images.width) + column),
                                           island_of(bake->shared, search->triangle), search->triangle});
}

static int compare_reaches(const void *first, const void *second) {
    const shared_reach *a = first, *b = second;
    uint64_t own = (uint64_t)a->block << 32 | a->island, other = (uint64_t)b->block << 32 | b->island;
    return (own > other) - (own < other);
}

static bool list_reaches(shared_bake *bake) {
    const shared_maps *shared = bake->shared;
    mesh_part part = shared->joined.surface.mesh.parts[bake->member];
    bake->side = LARGE_BLOCK;
    for (uint32_t t = part.first; t < part.first + part.count; t++)
        if (glms_vec2_max(reduction_of(bake, island_of(shared, t))) > 2 << CLEAN_LEVEL)
            bake->side = TEXEL_TILE;
    texel_grid grid = {bake->side, blocks_along(bake, shared->images.width), blocks_along(bake, shared->images.height)};
    reach_search search = {bake, part.first, true};
    for (; search.ok && search.triangle < part.first + part.count; search.triangle++) {
        vec2s corners[3];
        texel_map_corners(&shared->joined.surface, search.triangle, corners);
        texel_map_scan(corners, REACH, grid, add_reaches, &search);
    }
    if (search.ok && bake->reaches.count > 0)
        qsort(bake->reaches.items, bake->reaches.count, sizeof(shared_reach), compare_reaches);
    return search.ok;
}

static planar_box box_of(const vec2s corners[3]) {
    return planar_box_add(planar_box_add((planar_box){corners[0], corners[0]}, corners[1]), corners[2]);
}

// The part of `own` that is nearest to `limits`, or inside them.
static planar_box clamp_box(planar_box limits, planar_box own) {
    return (planar_box){glms_vec2_minv(glms_vec2_maxv(limits.low, own.low), own.high),
                        glms_vec2_minv(glms_vec2_maxv(limits.high, own.low), own.high)};
}

// A box on the canvas around the part of a triangle that is in a box of the maps.
static planar_box on_canvas(const vec2s in_maps[3], const vec2s canvas[3], planar_box area) {
    double twice = planar_cross(in_maps[0], in_maps[1], in_maps[2]);
    if (fabs(twice) < 1)
        return box_of(canvas);
    planar_box found = planar_box_empty();
    for (int corner = 0; corner < 4; corner++) {
        vec2s point = {{corner & 1 ? area.high.x : area.low.x, corner & 2 ? area.high.y : area.low.y}};
        double x = 0, y = 0;
        for (int i = 0; i < 3; i++) {
            double weight = planar_cross(point, in_maps[(i + 1) % 3], in_maps[(i + 2) % 3]) / twice;
            x += weight * canvas[i].x, y += weight * canvas[i].y;
        }
        found = planar_box_add(found, planar_point(x, y));
    }
    return clamp_box(found, box_of(canvas));
}

// The texels of a level, along one axis, that the filter reads around a range of the canvas.
static void request_range(float low, float high, float footprint, int level, int canvas_side, int *start, int *length) {
    double last = ((canvas_side + (1 << level) - 1) >> level) - 1, margin = footprint / 2 + 0.01;
    *start = (int)planar_clamp(ldexp(low, -level) - margin, 0, last);
    *length = (int)planar_clamp(ldexp(high, -level) + margin, 0, last) + 1 - *start;
}

static shared_patch make_patch(const shared_bake *bake, size_t first) {
    const joined_mesh *joined = &bake->shared->joined;
    const shared_member *member = &bake->shared->members[bake->member];
    const shared_reach *reaches = bake->reaches.items;
    shared_patch patch = {.block = reaches[first].block, .island = reaches[first].island, .first = first, .end = first};
    ivec2s origin = origin_of(bake, patch.block);
    planar_box block = {planar_point(origin.x - REACH, origin.y - REACH),
                        planar_point(origin.x + bake->side + REACH, origin.y + bake->side + REACH)};
    planar_box in_maps = planar_box_empty(), in_canvas = planar_box_empty();
    for (; patch.end < bake->reaches.count && compare_reaches(&reaches[first], &reaches[patch.end]) == 0; patch.end++) {
        vec2s corners[3], canvas[3];
        texel_map_corners(&joined->surface, reaches[patch.end].triangle, corners);
        canvas_corners(joined, reaches[patch.end].triangle, canvas);
        planar_box area = clamp_box(block, box_of(corners)), read = on_canvas(corners, canvas, area);
        in_maps = planar_box_add(planar_box_add(in_maps, area.low), area.high);
        in_canvas = planar_box_add(planar_box_add(in_canvas, read.low), read.high);
    }
    patch.low = in_maps.low;
    patch.high = in_maps.high;
    vec2s reduction = reduction_of(bake, patch.island);
    canvas_request *request = &patch.request;
    *request = (canvas_request){member->images.object->info.index, CANVAS_COMBINED, .level = level_for(reduction)};
    // A box of one texel filters bilinearly.
    patch.footprint = glms_vec2_clamp(glms_vec2_divs(reduction, (float)(1 << request->level)), 1, 2 * MAX_FOOTPRINT);
    request_range(in_canvas.low.x, in_canvas.high.x, patch.footprint.x, request->level, member->canvas->width,
                  &request->x, &request->width);
    request_range(in_canvas.low.y, in_canvas.high.y, patch.footprint.y, request->level, member->canvas->height,
                  &request->y, &request->height);
    return patch;
}

sb_result shared_bake_open(shared_bake *bake, shared_maps *shared, uint32_t member, sb_error *error) {
    *bake = (shared_bake){.shared = shared, .member = member};
    export_images *images = &shared->members[member].images;
    for (uint32_t i = 0; i < images->mesh.count; i++)
        TRY(material_bake_open(&images->primitives[i], &images->mesh, i, images->slots, error));
    if (!list_reaches(bake))
        return error_memory(error);
    for (size_t first = 0; first < bake->reaches.count; first = bake->patches.items[bake->patches.count - 1].end) {
        shared_patch patch = make_patch(bake, first);
        if (!array_push(&bake->patches, patch))
            return error_memory(error);
    }
    return SB_OK;
}

static void free_arrays(shared_patch *patches, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memory_free(patches[i].request.paint);
        memory_free(patches[i].covered);
        patches[i].request.paint = patches[i].request.finish = NULL;
        patches[i].covered = NULL;
    }
}

void shared_bake_close(shared_bake *bake) {
    if (bake->shared)
        export_images_close(&bake->shared->members[bake->member].images);
    free_arrays(bake->patches.items, bake->patches.count);
    memory_free(bake->patches.items);
    memory_free(bake->reaches.items);
    *bake = (shared_bake){0};
}

bool shared_bake_prepare(const shared_bake *bake, shared_patch *patch) {
    return canvas_request_allocate(&patch->request, bake->shared->images.has_finish);
}

// A triangle's corners, in the texels of a patch.
static void patch_corners(const shared_bake *bake, const shared_patch *patch, uint32_t triangle, vec2s corners[3]) {
    const canvas_request *request = &patch->request;
    canvas_corners(&bake->shared->joined, triangle, corners);
    for (int i = 0; i < 3; i++)
        corners[i] = glms_vec2_sub(glms_vec2_divs(corners[i], (float)(1 << request->level)),
                                   (vec2s){{(float)request->x, (float)request->y}});
}

static void cover_row(void *user, int row, int first, int last) {
    shared_patch *patch = user;
    memset(patch->covered + (size_t)row * (size_t)patch->request.width + first, 1, (size_t)(last + 1 - first));
}

// A wide filter would reach past the island's gutter, to bare texels and to other islands.
static bool find_covered(const shared_bake *bake, shared_patch *patch) {
    const canvas_request *request = &patch->request;
    if (request->level == 0 && glms_vec2_max(patch->footprint) <= 2)
        return true;
    if (!(patch->covered = memory_calloc((size_t)request->width, (size_t)request->height)))
        return false;
    for (size_t i = patch->first; i < patch->end; i++) {
        vec2s corners[3];
        patch_corners(bake, patch, bake->reaches.items[i].triangle, corners);
        texel_map_scan(corners, 0.49f, (texel_grid){1, request->width, request->height}, cover_row, patch);
    }
    return true;
}

// The mean of the island's texels in the footprint around a point of the patch.
static void filter(const shared_patch *patch, vec2s point, uint16_t paint[4], uint16_t finish[4]) {
    const canvas_request *read = &patch->request;
    point.x = glm_clamp(point.x, 0.5f, (float)read->width - 0.5f);
    point.y = glm_clamp(point.y, 0.5f, (float)read->height - 0.5f);
    float left = glm_max(point.x - patch->footprint.x / 2, 0), top = glm_max(point.y - patch->footprint.y / 2, 0);
    float right = glm_min(point.x + patch->footprint.x / 2, (float)read->width);
    float bottom = glm_min(point.y + patch->footprint.y / 2, (float)read->height);
    float sums[8] = {0}, total = 0;
    for (int y = (int)top; (float)y < bottom; y++) {
        float down = glm_min(bottom, (float)y + 1) - glm_max(top, (float)y);
        for (int x = (int)left; (float)x < right; x++) {
            size_t at = (size_t)y * (size_t)read->width + (size_t)x;
            if (patch->covered && !patch->covered[at] && !(x == (int)point.x && y == (int)point.y))
                continue;
            float share = down * (glm_min(right, (float)x + 1) - glm_max(left, (float)x));
            for (size_t c = 0; c < 4; c++)
                sums[c] += share * (float)read->paint[at * 4 + c];
            for (size_t c = 0; c < 4 && read->finish; c++)
                sums[4 + c] += share * (float)read->finish[at * 4 + c];
            total += share;
        }
    }
    for (int c = 0; c < 8; c++)
        (c < 4 ? paint : finish)[c % 4] = (uint16_t)glm_min(sums[c] / total + 0.5f, UINT16_MAX);
}

typedef struct block_drawer {
    const shared_bake *bake;
    const shared_patch *patches;
    size_t count;
    material_baker baker;
    // The triangle that was entered last, in the joined mesh.
    uint32_t triangle;
    const shared_patch *patch;
    vec2s corners[3];
} block_drawer;

static void draw_span(block_drawer *d, uint32_t triangle, int x, int y, int count) {
    shared_maps *shared = d->bake->shared;
    if (triangle != d->triangle) {
        uint32_t island = island_of(shared, triangle);
        size_t low = 0;
        // The block has a patch for every island that owns a texel of it.
        for (size_t high = d->count - 1; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (d->patches[middle].island < island)
                low = middle + 1;
            else
                high = middle;
        }
        d->triangle = triangle;
        d->patch = &d->patches[low];
        patch_corners(d->bake, d->patch, triangle, d->corners);
        material_bake_enter(&d->baker, shared->joined.triangles[triangle]);
    }
    uint16_t paint[TEXEL_TILE][4], finish[TEXEL_TILE][4];
    for (int i = 0; i < count; i++)
        filter(d->patch, material_bake_interpolate(&d->baker, d->corners, x + i, y), paint[i], finish[i]);
    material_bake_span(&d->baker, (bake_span){x, y, count, *paint, *finish});
    memset(shared->images.gaps + (size_t)y * (size_t)shared->images.width + x, 0, (size_t)count);
}

static bool is_reached(const block_drawer *d, int left, int top) {
    for (const shared_patch *patch = d->patches; patch < d->patches + d->count; patch++)
        if (patch->low.x < (float)(left + TEXEL_TILE + REACH) && patch->high.x > (float)(left - REACH) &&
            patch->low.y < (float)(top + TEXEL_TILE + REACH) && patch->high.y > (float)(top - REACH))
            return true;
    return false;
}

// The texels are shared out among all members, so each draws only its own, and its gutters end halfway to another's.
static void draw_tile(block_drawer *d, int left, int top) {
    const export_images *maps = &d->bake->shared->images;
    mesh_part own = d->bake->shared->joined.surface.mesh.parts[d->bake->member];
    uint32_t owners[TEXEL_TILE][TEXEL_TILE];
    texel_map_tile(&maps->map, left / TEXEL_TILE, top / TEXEL_TILE, *owners);
    int count = maps->width - left < TEXEL_TILE ? maps->width - left : TEXEL_TILE;
    for (int y = 0; y < TEXEL_TILE && top + y < maps->height; y++)
        for (int x = 0, end = 0; x < count; x = end) {
            while (end < count && owners[y][end] == owners[y][x])
                end++;
            if (owners[y][x] >= own.first && owners[y][x] < own.first + own.count)
                draw_span(d, owners[y][x], left + x, top + y, end - x);
        }
}

bool shared_bake_block(const shared_bake *bake, const bake_library *library, shared_patch *patches, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!find_covered(bake, &patches[i]))
            return false;
    const export_images *maps = &bake->shared->images, *own = &bake->shared->members[bake->member].images;
    block_drawer d = {bake,
                      patches,
                      count,
                      {library, &own->mesh, own->slots, own->primitives, own->mesh.surface, .triangle = TEXEL_VOID},
                      .triangle = TEXEL_VOID,
                      .patch = patches};
    memcpy(d.baker.pixels, maps->pixels, sizeof d.baker.pixels);
    ivec2s origin = origin_of(bake, patches->block);
    for (int top = origin.y; top < origin.y + bake->side && top < maps->height; top += TEXEL_TILE)
        for (int left = origin.x; left < origin.x + bake->side && left < maps->width; left += TEXEL_TILE)
            if (is_reached(&d, left, top))
                draw_tile(&d, left, top);
    free_arrays(patches, count);
    return true;
}
