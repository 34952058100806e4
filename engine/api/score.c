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
    // What paint cannot reach of it, and the share of its area that this is.
    uint32_t probed; // 1 + the generation that these are of, or 0
    reach_masks masks;
    double unreached;
} object_score;

struct sb_score {
    sb_world *world;
    coverage_colors colors;
    float least_gap;
    ARRAY(object_score) objects; // by index
    page_feed feed;
    sb_tally all;
};

static void restart(void *user, const object *object, const canvas *canvas, bool had_paint) {
    object_score *counted = &((sb_score *)user)->objects.items[object->info.index];
    counted->canvas = canvas ? canvas->created : 0;
    counted->background = 0;
    counted->sum = (coverage_areas){0};
    counted->pages.count = 0;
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
    coverage_areas now = coverage_count(object->shape, page->number, paint,
                                        reach_mask_of(&counted->masks, page->number), &score->colors);
    for (size_t i = 0; i < COUNT_OF(now.areas); i++)
        counted->sum.areas[i] += now.areas[i] - counted->pages.items[page->place].areas[i];
    counted->pages.items[page->place] = now;
    return true;
}

sb_result sb_score_create_with(sb_world *world, const sb_score_def *def, sb_score **score, sb_error *error) {
    TRY(error_check_def(def, error));
    uint32_t count = def->count;
    if (!score || !def->colors)
        return error_set(error, SB_ERROR_ARGUMENT, "a score needs colours, and a place for its pointer");
    *score = NULL;
    TRY(world_need_gl(world, error));
    if (count == 0 || count > SB_MAX_SCORE_COLORS)
        return error_set(error, SB_ERROR_LIMIT, "a score of %u colours; it takes from 1 to %d", count,
                         SB_MAX_SCORE_COLORS);
    if (!(def->tolerance >= 0 && def->least_gap >= 0 && def->least_gap <= 1e9f))
        return error_set(error, SB_ERROR_ARGUMENT, "the tolerance must be 0 or more, and so must the least gap");
    if (!(def->threshold > 0 && def->threshold <= 1))
        return error_set(error, SB_ERROR_ARGUMENT, "the threshold must be above 0 and up to 1, not %g", def->threshold);
    sb_score *made = *score = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->world = world;
    made->least_gap = def->least_gap;
    made->colors.least_cover = (uint16_t)ceilf(def->threshold * UINT16_MAX);
    made->feed = (page_feed){
        .store = &world->baker->store, .scene = &world->painting.scene, .listener = {restart, count_page, made}};
    for (; made->colors.count < count; made->colors.count++)
        made->colors.ranges[made->colors.count] = coverage_range(def->colors[made->colors.count], def->tolerance);
    return SB_OK;
}

sb_result sb_score_create(sb_world *world, const sb_color *colors, uint32_t count, float tolerance, sb_score **score,
                          sb_error *error) {
    sb_score_def def = sb_make_score_def(colors, count, tolerance);
    return sb_score_create_with(world, &def, score, error);
}

void sb_score_destroy(sb_score *score) {
    if (!score)
        return;
    for (size_t i = 0; i < score->objects.count; i++) {
        memory_free(score->objects.items[i].pages.items);
        memory_free(score->objects.items[i].masks.items);
    }
    memory_free(score->objects.items);
    page_feed_free(&score->feed);
    memory_free(score);
}

// False when out of memory.
static bool probe(sb_score *score, const object *object) {
    object_score *counted = &score->objects.items[object->info.index];
    if (object->removed || counted->probed == object->generation + 1)
        return true;
    if (!reach_find(&score->world->painting.scene, object, score->least_gap, &counted->masks))
        return false;
    counted->probed = object->generation + 1;
    counted->unreached = 0;
    for (const reach_mask *mask = counted->masks.items; mask < counted->masks.items + counted->masks.count; mask++)
        counted->unreached +=
            (double)coverage_count(object->shape, mask->page, NULL, mask, &score->colors).areas[COVERAGE_UNREACHED] /
            COVERAGE_WHOLE;
    return true;
}

static sb_result update(sb_score *score, uint32_t object, bool wait, sb_error *error) {
    while (score->objects.count < score->world->painting.scene.objects.count)
        if (!array_push(&score->objects, (object_score){0}))
            return error_memory(error);
    for (size_t i = 0; i < score->objects.count && score->least_gap > 0; i++)
        if (!probe(score, score->world->painting.scene.objects.items[i]))
            return error_memory(error);
    sb_result result;
    WITH_GL(&score->world->gl, result, page_feed_update(&score->feed, object, wait, error));
    return result;
}

static double reached_share(const sb_score *score, const object *object) {
    const object_score *counted =
        object->info.index < score->objects.count ? &score->objects.items[object->info.index] : NULL;
    return counted && counted->probed == object->generation + 1 ? fmax(1 - counted->unreached, 0) : 1;
}

static double share_of(const sb_score *score, uint32_t object, int color) {
    const canvas *canvas = canvas_store_find(&score->world->baker->store, object, LAYERS_COMBINED);
    const object_score *counted = object < score->objects.count ? &score->objects.items[object] : NULL;
    if (!canvas || !counted || counted->canvas != canvas->created)
        return 0;
    double reached = reached_share(score, canvas->object);
    double rest = counted->background == (uint32_t)color + 1
                      ? fmax(reached - (double)counted->sum.areas[COVERAGE_REACHED] / COVERAGE_WHOLE, 0)
                      : 0;
    rest = rest < 1e-6 ? 0 : rest; // the pages' areas add up to the whole only to a float's precision
    return fmin((double)counted->sum.areas[color] / COVERAGE_WHOLE + rest, reached);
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
        total += reached_share(score, object) * object->info.area;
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
    sb_tally tally = {.total = (float)(reached_share(score, object) * object->info.area)};
    for (int color = 0; color < SB_MAX_SCORE_COLORS; color++)
        tally.areas[color] = (float)(share_of(score, object->info.index, color) * object->info.area);
    return tally;
}

sb_tally sb_score_get_group(const sb_score *score, sb_object handle) {
    const object *leader = score ? world_object(score->world, handle) : NULL;
    sb_tally sum = {0};
    if (!leader || !groups_index(&score->world->painting))
        return sum;
    for (const object *member = NULL; (member = groups_next(&score->world->painting, leader, member));) {
        sb_tally tally = sb_score_get(score, painting_handle(&score->world->painting, member));
        sum.total += tally.total;
        for (int color = 0; color < SB_MAX_SCORE_COLORS; color++)
            sum.areas[color] += tally.areas[color];
    }
    return sum;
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
