#include "painting/painting.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "events/schema.h"
#include "painting/page_list.h"
#include "painting/peer.h"
#include "scene/search.h"

// A splat's paint spans about this share of its cone's width, not counting its long, thin streaks.
#define SPLAT_SHARE 0.45f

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
                                  .paintless = !def->gl_loader,
                                  // A later painting may get the same address.
                                  .tag = (uint32_t)hash_mix((uintptr_t)painting, (uint64_t)(platform_seconds() * 1e9))};
    layers_reset(painting->layers);
}

void painting_free(painting *painting) {
    layers_reset(painting->layers);
    live_rays_free(&painting->live_rays);
    history_clear(&painting->history);
    state_log_free(&painting->history.states);
    posing_free(&painting->posing);
    memory_free(painting->removed.items);
    hash_table_free(&painting->groups);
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
    layers_reset(painting->layers);
    history_clear(&painting->history);
    state_log_reset(&painting->history.states);
    painting->posing.held.count = 0;
    painting->level_ended = painting->level_ended_by_host;
    painting->has_rests = painting->rests_stale = painting->groups_indexed = false;
    painting->last_group = 0;
    if (painting->peer)
        peer_follow_reset(painting->peer);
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
    if (painting->predicting) {
        peer_hear(painting->peer, event);
        return;
    }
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
                search_ignoring(ignored, OBJECT_BLOCKS), &hit);
    event->angle = glm_clamp(glm_deg(atan2f(event->splat_size / (2 * SPLAT_SHARE), hit.distance)), 0.05f, 60);
    event->splat_size = 0;
}

sb_result painting_resolve(const painting *painting, sb_event *event, object **found, sb_error *error) {
    TRY(resolve_objects(painting, event, found, error));
    if (event->op == SB_OP_SPLAT && event->splat_size > 0)
        size_splat(&painting->scene, event, *found);
    return SB_OK;
}

bool painting_commit_near(painting *painting, const ray *ray, const sb_event *event) {
    state_log *states = &painting->history.states;
    if (states->pending_count == 0)
        return true;
    cone cone = ray_cone(ray);
    state_log_find_reached(states, &cone);
    if (!posing_reserve(painting, states->reached.count) ||
        (!event->relayed && !posing_announce_all(painting, states->reached.items, states->reached.count, event->time)))
        return false;
    for (size_t i = 0; i < states->reached.count; i++)
        state_log_commit(states, states->reached.items[i]);
    return true;
}

void painting_fit_entry(const painting *painting, entry *entry) {
    const object *subject = entry->object == SCENE_NONE ? NULL : painting->scene.objects.items[entry->object];
    ray *ray = &entry->ray;
    if (!ray_is_drawn(ray))
        return;
    bool locked = ray->kind != RAY_PICTURE && layer_is(&painting->layers[entry->layer], LAYER_ALPHA_LOCK);
    ray->flags = locked ? ray->flags | RAY_ALPHA_LOCKED : ray->flags & ~(uint32_t)RAY_ALPHA_LOCKED;
    if (subject && ray_has_cone(ray)) {
        ray->ignored_group = subject->info.group;
    } else if (subject) {
        ray->locks = subject->locks;
        entry->generation = scene_object_is_met(subject) ? entry->generation : HISTORY_NONE;
    }
}

static sb_result add_entries(painting *painting, const sb_event *event, entry made, sb_error *error) {
    history *history = &painting->history;
    author *author = history_find_author(history, event->author);
    bool has_cone = ray_has_cone(&made.ray), twinned = has_cone && author && mirror_is_up(&author->mirror);
    entry twin = made;
    twin.ray = twinned ? mirror_ray(&author->mirror, &made.ray) : made.ray;
    if (twinned && author->stencil && !author->twin_stencil &&
        !(author->twin_stencil = mirror_stencil(&author->mirror, author->stencil)))
        return error_memory(error);
    if ((has_cone && !painting_commit_near(painting, &made.ray, event)) ||
        (twinned && !painting_commit_near(painting, &twin.ray, event)))
        return error_memory(error);
    TRY(history_begin_paint(history, event->author, 2, &author, error));
    made.stencil = author->stencil, twin.stencil = author->twin_stencil;
    history_add(history, author, made);
    if (twinned)
        history_add(history, author, twin);
    if (event->op != SB_OP_CLEAR)
        painting->layers[event->layer].settings[LAYER_USED] = 1;
    painting->level_ended |= has_cone;
    return SB_OK;
}

// `subject` is the object that it covers or ignores, or NULL.
static sb_result add_paint(painting *painting, const sb_event *event, const object *subject, sb_error *error) {
    entry made = {.ray = ray_from_event(event, 0),
                  .layer = event->op == SB_OP_CLEAR ? 0 : event->layer,
                  .object = subject ? subject->info.index : SCENE_NONE,
                  .generation = subject ? subject->generation : 0};
    painting_fit_entry(painting, &made);
    if (subject && ray_is_drawn(&made.ray) && !ray_has_cone(&made.ray) && !subject->info.takes_paint)
        return error_set(error, SB_ERROR_ARGUMENT, "object: %s is set not to take paint", subject->info.name);
    if (event->op == SB_OP_DECAL || event->op == SB_OP_PICTURE)
        TRY(history_need_picture(&painting->history, event->image, &made.picture, error));
    if (event->op != SB_OP_PAGES)
        return add_entries(painting, event, made, error);
    TRY(page_list_check(event->data, event->data_size, subject, error));
    made.picture = picture_hold(event->data, event->data_size);
    sb_result result = made.picture ? add_entries(painting, event, made, error) : error_memory(error);
    picture_release(made.picture);
    return result;
}

static sb_result switch_stroke(painting *painting, const sb_event *event, sb_error *error) {
    bool undo = event->op == SB_OP_UNDO;
    const stroke *stroke = history_find_switch(&painting->history, event->author, undo);
    if (!stroke && painting->paintless && painting->history.depth == 0)
        return SB_OK;
    TRY(history_switch(&painting->history, event->author, undo, error));
    if (stroke)
        layers_follow_switch(painting->layers, &painting->history, stroke);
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
        TRY(switch_stroke(painting, event, error));
        break;
    case SB_OP_REMOVE_IMAGE:
        TRY(history_remove_picture(history, event->image, error));
        break;
    case SB_OP_SYMMETRY:
        TRY(history_set_mirror(history, event, error));
        break;
    case SB_OP_REST:
        TRY(rests_apply(painting, object, event, error));
        break;
    case SB_OP_SET:
        TRY(object_flags_apply(painting, object, event, error));
        break;
    case SB_OP_LAYER:
    case SB_OP_DELETE_LAYER:
    case SB_OP_MERGE:
        TRY(layers_apply(painting->layers, history, event, error));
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
    TRY(painting_resolve(painting, &event, &object, error));
    if (!posing_reserve(painting, 1))
        return error_memory(error);
    if (painting->rests_stale && !event.relayed && !painting->peer &&
        (schema_lays_paint(event.op) || event.op == SB_OP_MOVE))
        TRY(rests_renew(painting, event.time, error));
    TRY(carry_out(painting, &event, object, error));
    painting->time = event.time;
    return SB_OK;
}
