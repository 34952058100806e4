#include "painting/painting.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "events/schema.h"
#include "scene/search.h"

// A splat's paint spans about this share of its cone's width, not counting its long, thin streaks.
#define SPLAT_SHARE 0.45f

static void reset_layers(painting *painting) {
    for (int i = 0; i < SB_MAX_LAYERS; i++) {
        memory_free(painting->layers[i].name);
        painting->layers[i] = (layer){.visible = true, .opacity = 1};
    }
}

void painting_start(painting *painting, const sb_world_def *def) {
    *painting = (struct painting){.rules = {.policy = def->uv_policy,
                                            .density = def->density,
                                            .texture_size = def->texture_size,
                                            .max_size = SB_MAX_PAGED_SIZE,
                                            .min_texels = def->min_scene_texels,
                                            .warner = {def->warn, def->user},
                                            .backdrop_density = def->backdrop_density},
                                  .history.depth = !def->keep_history ? 0
                                                   : def->undo_depth  ? def->undo_depth
                                                                      : HISTORY_UNLIMITED,
                                  .history.states.scene = &painting->scene,
                                  // A later painting may get the same address.
                                  .tag = (uint32_t)hash_mix((uintptr_t)painting, (uint64_t)(platform_seconds() * 1e9))};
    reset_layers(painting);
}

void painting_free(painting *painting) {
    reset_layers(painting);
    live_rays_free(&painting->live_rays);
    history_clear(&painting->history);
    state_log_free(&painting->history.states);
    posing_free(&painting->posing);
    memory_free(painting->removed.items);
    scene_free(&painting->scene);
}

bool painting_begin_scene(painting *painting) {
    scene *scene = &painting->scene;
    if (!state_log_reserve(&painting->history.states, scene->objects.count) ||
        !array_reserve(&painting->removed, scene->objects.count) || !posing_start(&painting->posing, scene))
        return false;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        scene->objects.items[i]->added_at = painting->events;
        state_log_note(&painting->history.states, i);
    }
    painting->level_additions += scene->fingerprint;
    painting->checksum.additions += scene->fingerprint;
    return true;
}

void painting_trim(painting *painting, history_cut cut) {
    history_trim(&painting->history, cut);
    painting->must_collect |= cut.changes > 0 && painting->removed.count > 0;
}

void painting_reset(painting *painting) {
    painting->events = 0;
    spawn_reset(painting);
    reset_layers(painting);
    history_clear(&painting->history);
    state_log_reset(&painting->history.states);
    painting->posing.held.count = 0;
    painting->level_ended = painting->level_ended_by_host;
    painting->time = 0;
    painting->last_image = 0;
    painting->checksum = (checksum){painting->level_additions, 0};
}

sb_result painting_find_object(const painting *painting, sb_object handle, object **found, sb_error *error) {
    uint32_t index = (uint32_t)handle.id - 1;
    object *there = index < painting->scene.objects.count ? painting->scene.objects.items[index] : NULL;
    *found = there && !there->removed && painting_handle(painting, there).id == handle.id ? there : NULL;
    return *found ? SB_OK : error_set(error, SB_ERROR_HANDLE, "the object was removed, or is not of this world");
}

sb_event painting_event_now(const painting *painting, sb_op op) {
    sb_event event = sb_make_event(op);
    event.time = painting->time;
    return event;
}

void painting_tell_listener(const painting *painting, const sb_event *event) {
    if (!painting->listener)
        return;
    sb_event relayed = *event;
    relayed.relayed = true;
    painting->listener(painting->listener_user, &relayed);
}

// Paint depends on which objects were there when it was laid.
void painting_announce(painting *painting, const sb_event *event) {
    checksum *sum = &painting->checksum;
    sum->sequence = schema_hash(sum->sequence + (schema_ignores_object(event->op) ? sum->additions : 0), event);
    painting->events++;
    painting_tell_listener(painting, event);
}

// Fills in both ways of naming an object. `found` is NULL if neither names one.
static sb_result resolve(const painting *painting, const char *field, sb_object *handle, const char **name,
                         object **found, sb_error *error) {
    if (handle->id == 0 && !*name)
        return SB_OK;
    if (handle->id == 0) {
        uint32_t index = scene_find(&painting->scene, *name);
        if (index == SCENE_NONE)
            return error_set(error, SB_ERROR_NOT_FOUND, "%s: the scene has none named \"%s\"", field, *name);
        *handle = painting_handle(painting, painting->scene.objects.items[index]);
    }
    TRY(painting_find_object(painting, *handle, found, error));
    *name = (*found)->info.name;
    return SB_OK;
}

// Finds the object that the event acts on or ignores, and takes out the names that its op does not read.
static sb_result resolve_objects(const painting *painting, sb_event *event, object **found, sb_error *error) {
    bool names = schema_names_object(event->op), ignores = schema_ignores_object(event->op);
    event->name = names || event->op == SB_OP_ADD ? event->name : NULL;
    event->ignore_name = ignores ? event->ignore_name : NULL;
    *found = NULL;
    if (names)
        return resolve(painting, "object", &event->object, &event->name, found, error);
    return ignores ? resolve(painting, "ignore", &event->ignore, &event->ignore_name, found, error) : SB_OK;
}

// A splat that meets nothing along its axis is sized for the end of its range.
static void size_splat(const scene *scene, sb_event *event, const object *ignored) {
    sb_hit hit = {.distance = event->range};
    search_line(scene, v3_in(event->from), v3_unit(v3_in(event->dir)), event->range,
                (line_filter){ignored ? ignored->info.index : SCENE_NONE, OBJECT_BLOCKS}, &hit);
    event->angle = glm_clamp(glm_deg(atan2f(event->splat_size / (2 * SPLAT_SHARE), hit.distance)), 0.05f, 60);
    event->splat_size = 0;
}

// Logs how the objects near a ray stand. False when out of memory.
static bool commit_reached(painting *painting, const sb_event *event) {
    state_log *states = &painting->history.states;
    ray ray = ray_from_event(event, 0);
    cone cone = ray_cone(&ray);
    state_log_find_reached(states, &cone);
    if (!posing_reserve(painting, states->reached.count))
        return false;
    for (size_t i = 0; i < states->reached.count; i++) {
        if (!event->relayed)
            posing_announce(painting, painting->scene.objects.items[states->reached.items[i]], event->time);
        state_log_commit(states, states->reached.items[i]);
    }
    return true;
}

static sb_result add_paint(painting *painting, sb_event *event, const object *subject, sb_error *error) {
    bool has_cone = schema_ignores_object(event->op);
    if (subject && !has_cone && event->op != SB_OP_CLEAR && !subject->info.takes_paint)
        return error_set(error, SB_ERROR_ARGUMENT, "object: %s is set not to take paint", subject->info.name);
    if (event->op == SB_OP_SPLAT && event->splat_size > 0)
        size_splat(&painting->scene, event, subject);
    if (has_cone && painting->history.states.pending_count > 0 && !commit_reached(painting, event))
        return error_memory(error);
    TRY(history_add_paint(&painting->history, event, subject, error));
    if (event->op != SB_OP_CLEAR)
        painting->layers[event->layer].used = true;
    painting->level_ended |= has_cone;
    return SB_OK;
}

static bool switched(sb_switch setting, bool was) {
    return setting == SB_KEEP ? was : setting == SB_ON;
}

static sb_result set_layer(layer *layer, const sb_event *event, sb_error *error) {
    if (event->text) {
        char *name = memory_strdup(event->text);
        if (!name)
            return error_memory(error);
        memory_free(layer->name);
        layer->name = name;
    }
    layer->visible = switched(event->visible, layer->visible);
    layer->opacity = event->opacity < 0 ? layer->opacity : event->opacity;
    return SB_OK;
}

static sb_result add_picture(painting *painting, const sb_event *event, sb_error *error) {
    picture *made;
    sb_result result = picture_create(event->image, event->png, event->png_size, &made, error);
    if (result != SB_OK) {
        error_prefix(error, "png");
        return result;
    }
    if (!history_add_picture(&painting->history, made))
        return error_memory(error);
    painting->last_image = event->image > painting->last_image ? event->image : painting->last_image;
    return SB_OK;
}

// An op that needs an object has one, since the event has been checked.
static sb_result carry_out(painting *painting, sb_event *event, object *object, sb_error *error) {
    history *history = &painting->history;
    author *author;
    switch (event->op) {
    case SB_OP_MOVE:
        posing_move(painting, object, event);
        return SB_OK;
    case SB_OP_BEND:
        return posing_bend(painting, object, event, error);
    case SB_OP_ANIMATE:
        return posing_animate(painting, event, error);
    case SB_OP_MESH:
    case SB_OP_ADD:
    case SB_OP_REMOVE_MESH:
    case SB_OP_REMOVE:
        return spawn_apply(painting, event, object, error);
    case SB_OP_STROKE:
        if ((author = history_find_author(history, event->author)))
            author->in_stroke = false;
        break;
    case SB_OP_IMAGE:
        TRY(add_picture(painting, event, error));
        break;
    case SB_OP_STENCIL:
        TRY(history_set_stencil(history, event, error));
        break;
    case SB_OP_UNDO:
    case SB_OP_REDO:
        TRY(history_switch(history, event->author, event->op == SB_OP_UNDO, error));
        break;
    case SB_OP_SET:
        object->info.blocks = switched(event->blocks, object->info.blocks);
        object->info.takes_paint = switched(event->takes_paint, object->info.takes_paint);
        state_log_note(&history->states, object->info.index);
        break;
    case SB_OP_LAYER:
        TRY(set_layer(&painting->layers[event->layer], event, error));
        break;
    default:
        TRY(add_paint(painting, event, object, error));
    }
    painting_announce(painting, event);
    return SB_OK;
}

sb_result painting_apply(painting *painting, const sb_event *given, sb_error *error) {
    TRY(schema_check(given, error));
    sb_event event = *given;
    object *object;
    TRY(resolve_objects(painting, &event, &object, error));
    if (!posing_reserve(painting, 1))
        return error_memory(error);
    TRY(carry_out(painting, &event, object, error));
    painting->time = event.time;
    return SB_OK;
}
