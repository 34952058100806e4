// A world's start and end, and what it tells about itself.
#include "api/world.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/schema.h"
#include "painting/peer.h"

const char *sb_version(void) {
    return SPRAYBAKE_VERSION;
}

static sb_result start_gl(sb_world *world, sb_error *error) {
    TRY(gpu_load(&world->gl, world->def.gl_loader, error));
    world->info.gl_renderer = (const char *)world->gl.GetString(GL_RENDERER);
    world->info.software = gpu_is_software(&world->gl);
    uint64_t budget = world->def.paint_budget;
    if (budget < SB_MIN_PAINT_BUDGET)
        error_warn(&world->painting.rules.warner, "the paint budget is raised to the least that there can be, %d MB",
                   SB_MIN_PAINT_BUDGET >> 20);
    world->baker = baker_create(&world->painting, &world->gl,
                                budget < SB_MIN_PAINT_BUDGET ? SB_MIN_PAINT_BUDGET : budget, world->def.stored_budget);
    return world->baker ? SB_OK : error_memory(error);
}

sb_result sb_world_create(const sb_world_def *def, sb_world **made, sb_error *error) {
    if (!made)
        return error_set(error, SB_ERROR_ARGUMENT, "a world needs a place for its handle");
    *made = NULL;
    TRY(schema_check_settings(def, error));
    sb_world *world = memory_calloc(1, sizeof *world);
    if (!world)
        return error_memory(error);
    painting_start(&world->painting, def);
    world->def = *def;
    world->info.gl_renderer = "";
    sb_result result = def->gl_loader ? start_gl(world, error) : SB_OK;
    if (result != SB_OK) {
        sb_world_destroy(world);
        return result;
    }
    *made = world;
    return world_changed(world, SB_OK);
}

void sb_world_destroy(sb_world *world) {
    if (!world)
        return;
    for (int i = 0; i < WORLD_COVERAGE_SCORES; i++)
        sb_score_destroy(world->coverage_scores[i]);
    baker_destroy(world->baker);
    painting_free(&world->painting);
    inputs_free(&world->inputs);
    relief_free(&world->relief);
    memory_free(world);
}

// With no baker, no entry waits to be baked.
static void let_go(painting *painting) {
    history *history = &painting->history;
    history->switched.count = 0;
    if (history->depth == 0 || history->entries.count % HISTORY_RUN == 0)
        painting_trim(painting, history_find_cut(history, (uint32_t)history->entries.count));
    spawn_collect(painting, NULL);
}

static void describe_baker(sb_world_info *info, const baker *baker) {
    const canvas_store *store = &baker->store;
    const tiles *tiles = &store->memory.tiles;
    const uint32_t *used = tiles->pool.slot_counts;
    uint64_t others = store->memory.table_bytes + store->copy_bytes;
    info->unbaked = baker_waiting(baker);
    info->paint_bytes = (uint64_t)(used[0] + used[1] + used[2] + used[3]) * POOL_SLOT_BYTES + others;
    info->video_bytes = tiles->pool.slots.count * POOL_SLOT_BYTES + tiles->download.capacity + store->painter_bytes +
                        others + painter_fixed_bytes(baker->painter);
    info->undo_bytes = baker->logs.bytes;
    info->stored_bytes = tiles->archive.memory_bytes;
    info->scratch_bytes = tiles->archive.file_bytes;
    info->streaming = streaming_is_busy(&baker->streaming);
}

sb_result world_changed(sb_world *world, sb_result result) {
    sb_world_info *info = &world->info;
    painting *painting = &world->painting;
    const baker *baker = world->baker;
    if (!baker)
        let_go(painting);
    info->low = v3_out(painting->scene.bounds.low);
    info->high = v3_out(painting->scene.bounds.high);
    info->density = painting->rules.density;
    info->fingerprint = painting->scene.fingerprint;
    info->checksum = hash_mix(painting->checksum.sequence, hash_mix(0, painting->checksum.additions));
    info->level_ended = painting->level_ended;
    info->time = painting->time;
    info->last_image = painting->last_image;
    info->rays = painting->history.rays;
    info->live_rays = painting->live_rays.count;
    if (baker)
        describe_baker(info, baker);
    sb_author_info author = sb_author_get_info(world, painting->peer ? painting->peer->author : world->own_author);
    info->undos = author.undos;
    info->redos = author.redos;
    info->stencil_image = author.stencil_image;
    info->stencil_pose = author.stencil_pose;
    info->stencil_width = author.stencil_width;
    info->stencil_height = author.stencil_height;
    return result;
}

const sb_world_info *sb_world_get_info(const sb_world *world) {
    return world ? &world->info : NULL;
}

void sb_world_set_own_author(sb_world *world, uint32_t author) {
    if (!world)
        return;
    world->own_author = author;
    world_changed(world, SB_OK);
}

sb_author_info sb_author_get_info(const sb_world *world, uint32_t id) {
    const author *author = world ? history_find_author(&world->painting.history, id) : NULL;
    if (!author)
        return (sb_author_info){0};
    stencil stencil = author->stencil ? *author->stencil : (struct stencil){0};
    return (sb_author_info){author->undos,
                            (uint32_t)author->strokes.count - author->undos,
                            stencil.picture ? stencil.picture->number : 0,
                            stencil.pose,
                            stencil.width,
                            stencil.height,
                            v3_out(author->mirror.point),
                            v3_out(author->mirror.normal),
                            author->mirror.readable};
}

bool sb_stroke_get_event(const sb_world *world, uint32_t id, uint32_t index, sb_event *event) {
    const history *history = world ? &world->painting.history : NULL;
    const author *author = history ? history_find_author(history, id) : NULL;
    if (!author || index >= author->strokes.count || !event)
        return false;
    const entry *entry = &history->entries.items[history->strokes.items[author->strokes.items[index]].first];
    *event = history_event_of(entry);
    event->author = id;
    const object *object = entry->object != SCENE_NONE && entry->generation != HISTORY_NONE
                               ? world->painting.scene.objects.items[entry->object]
                               : NULL;
    if (object && object->generation == entry->generation) {
        *(ray_has_cone(&entry->ray) ? &event->ignore : &event->object) = painting_handle(&world->painting, object);
        *(ray_has_cone(&entry->ray) ? &event->ignore_name : &event->name) = object->info.name;
    }
    return true;
}

sb_layer_info sb_layer_get_info(const sb_world *world, uint32_t index) {
    if (!world || index >= SB_MAX_LAYERS)
        return (sb_layer_info){0};
    const layer *layer = &world->painting.layers[index];
    return (sb_layer_info){layer->name ? layer->name : "", layer_is(layer, LAYER_VISIBLE),
                           layer_is(layer, LAYER_USED),    layer->settings[LAYER_OPACITY],
                           layer->settings[LAYER_ORDER],   layer_is(layer, LAYER_ALPHA_LOCK)};
}

sb_result world_need_gl(const sb_world *world, sb_error *error) {
    if (!world)
        return world_missing(error);
    return world->baker ? SB_OK : error_set(error, SB_ERROR_GL, "this world was made without a GL loader");
}
