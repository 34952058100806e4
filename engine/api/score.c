// Scores, and sb_coverage, which keeps a few of them. A score holds each page's areas, and counts a page again only
// when it has changed.
#include "api/world.h"

#include "bake/coverage.h"
#include "bake/page_feed.h"
#include "base/memory.h"

typedef struct object_score {
    uint64_t canvas;     // when the canvas that it counts was created, or 0
    uint32_t background; // 1 + the colour that covers what the pages do not, or 0
    coverage_areas sum;
    ARRAY(coverage_areas) pages; // by their place in the canvas's list
} object_score;

struct sb_score {
    sb_world *world;
    coverage_colors colors;
    ARRAY(object_score) objects; // by index
    page_feed feed;
    sb_tally all;
};

static void restart(void *user, const object *object, const canvas *canvas, bool had_paint) {
    object_score *counted = &((sb_score *)user)->objects.items[object->info.index];
    memory_free(counted->pages.items);
    *counted = (object_score){.canvas = canvas ? canvas->created : 0};
}

static bool count_page(void *user, const page *page, page_view texels) {
    const sb_score *score = user;
    const object *object = page->canvas->object;
    const uint16_t *paint = texels.channels[CHANNEL_PAINT];
    object_score *counted = &score->objects.items[object->info.index];
    if (page == page->canvas->background) {
        counted->background = paint ? (coverage_match(&score->colors, paint) + 1) % (score->colors.count + 1) : 0;
        return true;
    }
    while (counted->pages.count <= page->place)
        if (!array_push(&counted->pages, (coverage_areas){0}))
            return false;
    coverage_areas now = coverage_count(object->shape, page->number, paint, &score->colors);
    for (size_t i = 0; i < COUNT_OF(now.areas); i++)
        counted->sum.areas[i] += now.areas[i] - counted->pages.items[page->place].areas[i];
    counted->pages.items[page->place] = now;
    return true;
}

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
    made->feed = (page_feed){
        .store = &world->baker->store, .scene = &world->painting.scene, .listener = {restart, count_page, made}};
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
    page_feed_free(&score->feed);
    memory_free(score);
}

static sb_result update(sb_score *score, uint32_t object, bool wait, sb_error *error) {
    while (score->objects.count < score->world->painting.scene.objects.count)
        if (!array_push(&score->objects, (object_score){0}))
            return error_memory(error);
    sb_result result;
    WITH_GL(&score->world->gl, result, page_feed_update(&score->feed, object, wait, error));
    return result;
}

static double share_of(const sb_score *score, uint32_t object, int color) {
    const canvas *canvas = canvas_store_find(&score->world->baker->store, object, LAYERS_COMBINED);
    const object_score *counted = object < score->objects.count ? &score->objects.items[object] : NULL;
    if (!canvas || !counted || counted->canvas != canvas->created)
        return 0;
    double rest = counted->background == (uint32_t)color + 1
                      ? fmax(1 - (double)counted->sum.areas[SB_MAX_SCORE_COLORS] / COVERAGE_WHOLE, 0)
                      : 0;
    return fmin((double)counted->sum.areas[color] / COVERAGE_WHOLE + rest, 1);
}

sb_result sb_score_update(sb_score *score, bool wait, sb_error *error) {
    if (!score)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no score");
    const scene *scene = &score->world->painting.scene;
    if (wait)
        TRY(world_update_for_reading(score->world, NULL, BAKER_ALL_PAGES, error));
    TRY(update(score, SCENE_NONE, wait, error));
    double areas[SB_MAX_SCORE_COLORS] = {0}, total = 0;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        if (!(scene_object_flags(object) & OBJECT_TAKES_PAINT))
            continue;
        total += object->info.area;
        for (uint32_t color = 0; color < score->colors.count && score->objects.items[i].canvas; color++)
            areas[color] += share_of(score, i, (int)color) * object->info.area;
    }
    score->all.total = (float)total;
    for (int color = 0; color < SB_MAX_SCORE_COLORS; color++)
        score->all.areas[color] = (float)areas[color];
    return SB_OK;
}

sb_tally sb_score_get(const sb_score *score, sb_object handle) {
    const object *object = score ? world_object(score->world, handle) : NULL;
    if (!object)
        return score && handle.id == 0 ? score->all : (sb_tally){0};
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
    TRY(world_update_for_reading(world, object, BAKER_ALL_PAGES, error));
    TRY(find_score(world, color, tolerance, error));
    sb_score *score = world->coverage_scores[0];
    TRY(update(score, object->info.index, true, error));
    *share = (float)share_of(score, object->info.index, 0);
    return SB_OK;
}
