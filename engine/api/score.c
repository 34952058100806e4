// Scores, and sb_coverage, which keeps a few of them. A score holds each page's areas, and counts a page again only
// when it has changed.
#include "api/world.h"

#include "bake/coverage.h"
#include "base/memory.h"
#include "canvas/page_reader.h"

// The most pages that are on their way from the GPU at once. More changes than this take several updates.
enum { MOST_PAGES = 512 };

typedef struct page_areas {
    int64_t areas[SB_MAX_SCORE_COLORS];
} page_areas;

typedef struct object_score {
    uint64_t canvas;   // when the canvas that it counts was created, or 0
    uint64_t revision; // no page that changed later has been asked for
    page_areas sum;
    ARRAY(page_areas) pages; // by their place in the canvas's list
} object_score;

typedef struct asked_page {
    uint32_t object, place;
    uint64_t canvas;
} asked_page;

struct sb_score {
    sb_world *world;
    coverage_colors colors;
    ARRAY(object_score) objects; // by index
    readback readback;
    asked_page asked[MOST_PAGES]; // those of the readback
    uint32_t first_object;        // to ask for next time, so that each gets its turn
    bool only_one;                // it is asked about one object at a time, so its buffer can fit that one's pages
    sb_tally whole;
};

sb_result sb_score_create(sb_world *world, const sb_color *colors, uint32_t count, float tolerance, sb_score **score,
                          sb_error *error) {
    if (!score || !colors)
        return error_set(error, SB_ERROR_ARGUMENT, "a score needs colours, and a place for its pointer");
    *score = NULL;
    TRY(world_need_gl(world, error));
    if (count == 0 || count > SB_MAX_SCORE_COLORS)
        return error_set(error, SB_ERROR_LIMIT, "a score of %u colours; it takes from 1 to %d", count,
                         SB_MAX_SCORE_COLORS);
    if (!(tolerance >= 0))
        return error_set(error, SB_ERROR_ARGUMENT, "the tolerance must be 0 or more");
    sb_score *made = *score = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    for (; made->colors.count < count; made->colors.count++)
        made->colors.ranges[made->colors.count] = coverage_range(colors[made->colors.count], tolerance);
    return SB_OK;
}

void sb_score_destroy(sb_score *score) {
    if (!score)
        return;
    for (size_t i = 0; i < score->objects.count; i++)
        memory_free(score->objects.items[i].pages.items);
    memory_free(score->objects.items);
    readback_free(&score->readback, &score->world->gl);
    memory_free(score);
}

static const canvas *canvas_of(const sb_score *score, uint32_t object) {
    return canvas_store_find(&score->world->baker->store, object, LAYERS_COMBINED);
}

static void set_page(object_score *counted, uint32_t place, page_areas now) {
    for (int i = 0; i < SB_MAX_SCORE_COLORS; i++)
        counted->sum.areas[i] += now.areas[i] - counted->pages.items[place].areas[i];
    counted->pages.items[place] = now;
}

// Pages that cannot be counted make their object start again.
static sb_result collect(sb_score *score, sb_error *error) {
    const gpu *gl = &score->world->gl;
    if (score->readback.count == 0)
        return SB_OK;
    const uint16_t *texels = readback_map(&score->readback, gl);
    bool whole = true;
    for (size_t i = 0; i < score->readback.count; i++) {
        asked_page asked = score->asked[i];
        const canvas *canvas = canvas_of(score, asked.object);
        object_score *counted = &score->objects.items[asked.object];
        page_areas now;
        if (!canvas || canvas->created != asked.canvas)
            continue;
        if (!texels) {
            counted->revision = 0, whole = false;
            continue;
        }
        coverage_count(canvas->object->shape, canvas->pages.items[asked.place]->number,
                       texels + i * READBACK_PAGE_VALUES, &score->colors, now.areas);
        set_page(counted, asked.place, now);
    }
    if (texels)
        readback_unmap(&score->readback, gl);
    score->readback.count = 0;
    return whole ? SB_OK : error_memory(error);
}

// Asks for the object's changed pages, oldest first, as far as there is room.
static bool ask(sb_score *score, uint32_t object) {
    const canvas *canvas = canvas_of(score, object);
    object_score *counted = &score->objects.items[object];
    if (counted->canvas != (canvas ? canvas->created : 0)) {
        memory_free(counted->pages.items);
        *counted = (object_score){.canvas = canvas ? canvas->created : 0};
    }
    if (!canvas || !canvas->newest || canvas->newest->revision <= counted->revision ||
        score->readback.count == MOST_PAGES)
        return true;
    while (counted->pages.count < canvas->pages.count)
        if (!array_push(&counted->pages, (page_areas){0}))
            return false;
    const page *page = canvas_first_change(canvas, counted->revision);
    size_t wanted = score->readback.count;
    for (const struct page *next = page; next && wanted < MOST_PAGES; next = next->newer)
        wanted += next->slot.bank != NULL;
    if (score->readback.count == 0 &&
        !readback_begin(&score->readback, &score->world->gl, score->only_one ? wanted : MOST_PAGES))
        return false;
    for (; page && (!page->slot.bank || score->readback.count < MOST_PAGES); page = page->newer) {
        counted->revision = page->revision;
        if (!page->slot.bank) {
            set_page(counted, page->place, (page_areas){0});
            continue;
        }
        score->asked[score->readback.count] = (asked_page){object, page->place, canvas->created};
        readback_add(&score->readback, &score->world->gl, page->slot, CHANNEL_PAINT);
    }
    return true;
}

// For `count` objects from `first` on, going round to the start.
static sb_result update(sb_score *score, uint32_t first, uint32_t count, bool wait, sb_error *error) {
    const gpu *gl = &score->world->gl;
    size_t all = score->world->painting.scene.objects.count;
    while (score->objects.count < all)
        if (!array_push(&score->objects, (object_score){0}))
            return error_memory(error);
    if (!wait && !readback_is_ready(&score->readback, gl))
        return SB_OK;
    do {
        TRY(collect(score, error));
        for (uint32_t i = 0; i < count; i++) {
            uint32_t object = (uint32_t)((first + i) % all);
            score->first_object = score->readback.count < MOST_PAGES ? object + 1 : score->first_object;
            if (!ask(score, object))
                return error_memory(error);
        }
    } while (wait && score->readback.count > 0);
    if (score->readback.count > 0)
        readback_fence(&score->readback, gl);
    return SB_OK;
}

static double share_of(const sb_score *score, uint32_t object, int color) {
    const canvas *canvas = canvas_of(score, object);
    const object_score *counted = object < score->objects.count ? &score->objects.items[object] : NULL;
    return canvas && counted && counted->canvas == canvas->created
               ? fmin((double)counted->sum.areas[color] / COVERAGE_WHOLE, 1)
               : 0;
}

sb_result sb_score_update(sb_score *score, bool wait, sb_error *error) {
    if (!score)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no score");
    const scene *scene = &score->world->painting.scene;
    if (wait)
        TRY(world_update_for_reading(score->world, SCENE_NONE, error));
    sb_result result;
    WITH_GL(&score->world->gl, result, update(score, score->first_object, (uint32_t)scene->objects.count, wait, error));
    TRY(result);
    double areas[SB_MAX_SCORE_COLORS] = {0}, total = 0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        if (!(scene_object_flags(object) & OBJECT_TAKES_PAINT))
            continue;
        total += object->info.area;
        for (uint32_t color = 0; color < score->colors.count && score->objects.items[i].canvas; color++)
            areas[color] += share_of(score, i, (int)color) * object->info.area;
    }
    score->whole.total = (float)total;
    for (int color = 0; color < SB_MAX_SCORE_COLORS; color++)
        score->whole.areas[color] = (float)areas[color];
    return SB_OK;
}

sb_tally sb_score_get(const sb_score *score, sb_object handle) {
    const object *object = score ? world_object(score->world, handle) : NULL;
    if (!object)
        return score && handle.id == 0 ? score->whole : (sb_tally){0};
    sb_tally tally = {.total = object->info.area};
    for (int color = 0; color < SB_MAX_SCORE_COLORS; color++)
        tally.areas[color] = (float)(share_of(score, object->info.index, color) * object->info.area);
    return tally;
}

static bool is_same_range(const color_range *a, const color_range *b) {
    bool same = true;
    for (int c = 0; c < 3; c++)
        same &= a->low[c] == b->low[c] && a->high[c] == b->high[c];
    return same;
}

// Moves the score of this colour to the front of the world's, in place of the one used longest ago if it is new.
static sb_result find_score(sb_world *world, sb_color color, float tolerance, sb_error *error) {
    sb_score **scores = world->coverage_scores;
    color_range range = coverage_range(color, tolerance);
    int place = 0;
    while (place + 1 < WORLD_COVERAGE_SCORES && scores[place] &&
           !is_same_range(&scores[place]->colors.ranges[0], &range))
        place++;
    sb_score *found = scores[place];
    if (!found || !is_same_range(&found->colors.ranges[0], &range)) {
        TRY(sb_score_create(world, &color, 1, tolerance, &found, error));
        found->only_one = true;
        sb_score_destroy(scores[place]);
    }
    memmove(scores + 1, scores, (size_t)place * sizeof *scores);
    scores[0] = found;
    return SB_OK;
}

sb_result sb_coverage(sb_world *world, sb_object handle, sb_color color, float tolerance, float *share,
                      sb_error *error) {
    object *object;
    if (!(tolerance >= 0))
        return error_set(error, SB_ERROR_ARGUMENT, "the tolerance must be 0 or more");
    TRY(world_need_gl(world, error));
    TRY(painting_find_object(&world->painting, handle, &object, error));
    if (!share)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no place for the result");
    TRY(world_update_for_reading(world, object->info.index, error));
    TRY(find_score(world, color, tolerance, error));
    sb_score *score = world->coverage_scores[0];
    sb_result result;
    WITH_GL(&world->gl, result, update(score, object->info.index, 1, true, error));
    TRY(result);
    *share = (float)share_of(score, object->info.index, 0);
    if (score->readback.capacity > MOST_PAGES / 8)
        readback_free(&score->readback, &world->gl);
    return SB_OK;
}
