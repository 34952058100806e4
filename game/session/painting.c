#include "session/painting.h"

#include "base/basics.h"
#include "session/parts.h"
#include "session/places.h"
#include "session/scene_link.h"

#define FLUSH_PERIOD 0.25f
#define COPY_PERIOD 1.0f   // seconds between tries that write the whole recording
#define LONGEST_PAUSE 15.0 // seconds; long enough for paint to dry
#define QUICK_BAKE_EVENTS 1000
#define CACHES_KEPT 6
#define LAST_BAKE 1.0 // seconds; a painting that needs more gets no cache, rather than hold up quitting

path painting_extra(const char *recording, const char *name) {
    return path_format("%s/%s-extras%s%s", path_parent(recording).text, path_stem(recording).text, *name ? "/" : "",
                       name);
}

sb_result painting_copy_extras(const char *from, const char *to, sb_error *error) {
    static const char *const extras[] = {PAINTING_NAME, PAINTING_STATE, PAINTING_SKETCH, PAINTING_THUMBNAIL};
    for (int i = 0; i < LENGTH(extras); i++) {
        path extra = painting_extra(from, extras[i]);
        if (folders_file_size(extra.text) >= 0)
            RETURN_IF_FAILED(folders_copy(extra.text, painting_extra(to, extras[i]).text, error));
    }
    return SB_OK;
}

path painting_unused_name(const char *folder, const char *recording) {
    path file = path_format("%s/%s", folder, path_name(recording));
    for (int copy = 2; folders_file_size(file.text) >= 0 || folders_is_folder(painting_extra(file.text, "").text);
         copy++)
        file = path_format("%s/%s_%d.jsonl", folder, path_stem(recording).text, copy);
    return file;
}

static path current_link(const char *scene) {
    return path_format("%s/current", scene_link_gallery(scene).text);
}

path painting_new_file(const char *scene) {
    return folders_new_file(scene_link_gallery(scene).text, ".jsonl");
}

path painting_current(const char *scene) {
    path file = folders_follow(current_link(scene).text);
    return folders_file_size(file.text) >= 0 ? file : painting_new_file(scene);
}

static bool is_in_gallery(const painting *painting) {
    return !strcmp(path_parent(painting->file.text).text, scene_link_gallery(painting->level->scene.text).text);
}

static void make_current(const painting *painting) {
    const char *file = painting->file.text;
    if (!painting->locked && !system_write_link(current_link(painting->level->scene.text).text,
                                                is_in_gallery(painting) ? path_name(file) : file))
        notices_add(painting->notices, NOTICE_ERROR, "%s cannot be marked as the painting to continue", file);
}

static path cache_file(const painting *painting) {
    return path_format("%s/%s.canvases", folders_get(FOLDERS_CACHE).text, path_tag(painting->file.text).text);
}

static void save_cache(painting *painting) {
    const sb_world_info *info = sb_world_get_info(painting->world);
    if (painting->cached || painting->replaying || painting->unlike_file || !info->rays ||
        painting->gpu.is_lost(painting->gpu.user))
        return;
    if (sb_update_for(painting->world, LAST_BAKE, NULL) != SB_OK || info->unbaked)
        return;
    sb_error error;
    path folder = folders_get(FOLDERS_CACHE);
    painting->cached = folders_make(folder.text, &error) == SB_OK &&
                       sb_cache_save(painting->world, cache_file(painting).text, &error) == SB_OK;
    // The memory may have gone while it was being read.
    if (painting->gpu.is_lost(painting->gpu.user))
        remove(cache_file(painting).text);
    else if (!painting->cached)
        notices_add(painting->notices, NOTICE_INFO, "This painting will be slower to open: %s", error.message);
    folders_prune(folder.text, ".canvases", CACHES_KEPT);
    // Games that were killed leave these. The newest may be another game's, which is still being written.
    folders_prune(folder.text, ".part", 1);
}

static void track_clip(painting *painting, const sb_event *event) {
    const sb_object_info *moved = event->op == SB_OP_MOVE ? sb_object_get_info(painting->world, event->object) : NULL;
    if (event->op == SB_OP_ANIMATE || event->op == SB_OP_BEND || (moved && !moved->prop))
        painting->last_clip = (painting_clip){event->op == SB_OP_ANIMATE, event->clip, event->at};
}

// Keeps a copy of the picture, in place of any with its number.
static void keep_image(painting_image **list, const sb_event *event) {
    while (*list && (*list)->number != event->image)
        list = &(*list)->next;
    painting_image *next = *list ? (*list)->next : NULL;
    free(*list);
    painting_image *added = malloc(sizeof *added + event->png_size);
    *list = added ? added : next;
    if (!added)
        return;
    *added = (painting_image){.next = next, .number = event->image, .size = event->png_size};
    memcpy(added->png, event->png, event->png_size);
}

static void record_event(void *user, const sb_event *event) {
    painting *painting = user;
    if (event->op == SB_OP_IMAGE)
        keep_image(&painting->images, event);
    track_clip(painting, event);
    painting->latest = fmax(painting->latest, event->time);
    painting->rests += event->op == SB_OP_REST;
    if (painting->replaying)
        return;
    painting->cached = false;
    painting->has_paint |=
        event->op != SB_OP_MOVE && event->op != SB_OP_ANIMATE && event->op != SB_OP_BEND && event->op != SB_OP_REST;
    if (!painting->lent)
        sb_recorder_add(painting->recorder, event);
}

sb_result painting_read(const char *file, painting_source *source, sb_error *error) {
    *source =
        (painting_source){path_resolved(file), NULL, folders_file_size(file), folders_modified(file), false, NULL};
    return source->size > 0 ? sb_replay_open(file, &source->replay, error) : SB_OK;
}

// With a NULL `file`, the recorder only keeps what it is given.
static sb_result open_recorder(painting *painting, const char *file, sb_error *error) {
    const level *level = painting->level;
    painting->fingerprint = level->info->fingerprint;
    return sb_recorder_open_with_settings(file, scene_link_name(painting->file.text, level->scene.text).text,
                                          painting->fingerprint, &level->def, &painting->recorder, error);
}

// Closes the file, for the reason in `save_error`, and records into memory until a flush finds another file.
static void start_copy(painting *painting, const sb_replay *replay) {
    sb_error error;
    sb_recorder_close(painting->recorder, NULL);
    painting->recorder = NULL;
    painting->needs_file = true;
    if (open_recorder(painting, NULL, &error) == SB_OK &&
        (!replay || sb_recorder_add_replay(painting->recorder, replay, &error) == SB_OK))
        return;
    // An incomplete copy must never be saved as the painting.
    sb_recorder_close(painting->recorder, NULL);
    painting->recorder = NULL;
    painting->save_error = error;
}

// The cache can be loaded only while no event is baked, so this first resets the world.
static sb_result apply_from_start(painting *painting, sb_replay *replay, sb_error *error) {
    painting->rests = 0;
    gate_seek(&painting->level->gate, replay, -1, NULL);
    return gate_seek(&painting->level->gate, replay, INFINITY, error);
}

// If the recording stops short, new events must not follow the unapplied ones. The applied part goes into a copy.
void painting_resume(painting *painting, sb_replay *replay) {
    sb_error error;
    painting->replaying = true;
    bool complete = apply_from_start(painting, replay, &error) == SB_OK;
    painting->replaying = false;
    if (!complete) {
        FAIL(&painting->save_error, error.code, "The painting stops short: %s", error.message);
        painting->copy_beside = true;
        start_copy(painting, NULL);
        apply_from_start(painting, replay, &error);
    }
    painting->cached = sb_cache_load(painting->world, cache_file(painting).text, NULL) == SB_OK &&
                       !sb_world_get_info(painting->world)->unbaked;
    painting->level->gate.time = fmax(painting->level->gate.time, sb_replay_get_info(replay)->duration);
}

static void report_reading(const painting *painting, const sb_replay_info *read, uint64_t torn_line) {
    if (torn_line)
        notices_add(painting->notices, NOTICE_INFO,
                    "The painting's last line, %" PRIu64 ", was cut short, and is dropped", torn_line);
    if (!read->has_rests && read->fingerprint && read->fingerprint != sb_world_get_info(painting->world)->fingerprint)
        notices_add(painting->notices, NOTICE_INFO,
                    "The scene has changed since this painting was started. Its paint lands on what is there now%s%s",
                    painting->changes.text[0] ? ". " : "", painting->changes.text);
    if (read->skipped)
        notices_add(painting->notices, NOTICE_INFO,
                    "Events that no longer fit the scene are skipped, and stay in the painting's file: %" PRIu64,
                    read->skipped);
}

// Until the file was locked, another game could add to it, or another program could replace it.
static sb_result read_again(const painting *painting, painting_source *source, sb_error *error) {
    painting_source fresh;
    RETURN_IF_FAILED(painting_read(source->file.text, &fresh, error));
    const sb_replay_info *was = sb_replay_get_info(source->replay), *now = sb_replay_get_info(fresh.replay);
    bool same = now && (was ? now->fingerprint == was->fingerprint && !strcmp(now->scene, was->scene)
                            : now->fingerprint == painting->fingerprint);
    sb_replay_close(same ? source->replay : fresh.replay);
    if (!same)
        return FAIL(error, SB_ERROR_FORMAT, "%s was replaced as it was being opened", source->file.text);
    fresh.settings = source->settings;
    *source = fresh;
    return SB_OK;
}

static sb_result take_file(painting *painting, painting_source *source, sb_error *error) {
    const char *file = painting->file.text, *scene = painting->level->scene.text;
    painting->copy_beside = source->as_copy;
    if (source->as_copy)
        return FAIL(error, SB_ERROR_FORMAT, "%s was painted on a model of another shape, and is left as it is",
                    path_name(file));
    bool touched = folders_modified(file) != source->modified, started = source->size <= 0;
    RETURN_IF_FAILED(folders_make(path_parent(file).text, error));
    sb_result result = open_recorder(painting, file, error);
    painting->locked = result == SB_ERROR_BUSY;
    RETURN_IF_FAILED(painting->locked ? FAIL(error, result, "Another game has this painting open") : result);
    if (touched || folders_file_size(file) != source->size)
        RETURN_IF_FAILED(read_again(painting, source, error));
    const sb_replay_info *read = sb_replay_get_info(source->replay);
    painting->fingerprint = read->fingerprint;
    painting->has_paint = read->events > 0;
    if (started || !scene_link_exists(scene_link_find(file, read->scene, read->fingerprint).text))
        scene_link_remember(file, read->scene, read->fingerprint, scene, painting->notices);
    if (is_in_gallery(painting))
        make_current(painting);
    return SB_OK;
}

// The rests of a changed model would tie the old paint to the wrong places for good. The game's own places never
// change.
static void record_rests(painting *painting, const sb_replay_info *read) {
    level *level = painting->level;
    bool fits = !read || !read->events || read->fingerprint == level->info->fingerprint;
    if (!painting->has_rests && fits && !places_find(level->scene.text))
        painting->has_rests = gate_record_rests(&level->gate);
}

void painting_start(painting *painting, level *level, painting_source *source, painting_gpu gpu) {
    *painting = (struct painting){
        .level = level, .world = level->world, .notices = level->gate.notices, .gpu = gpu, .file = source->file};
    gate_reset(&level->gate);
    gate_set_author(&level->gate, 0);
    level->gate.time = 0;
    sb_listen(level->world, record_event, painting);
    uint64_t torn_line = source->replay ? sb_replay_get_info(source->replay)->torn_line : 0;
    if (take_file(painting, source, &painting->save_error) != SB_OK)
        start_copy(painting, source->replay);
    if (source->replay) {
        painting_resume(painting, source->replay);
        const sb_replay_info *read = sb_replay_get_info(source->replay);
        painting->has_rests = read->has_rests;
        painting->has_paint &= read->events > painting->rests + read->gone;
        painting->changes = model_changes_find(level->world, source->replay);
        report_reading(painting, read, torn_line);
    }
    if (!source->settings) {
        record_rests(painting, sb_replay_get_info(source->replay));
        parts_lock_new(&level->gate);
    }
    painting_flush(painting);
}

bool painting_close(painting *painting) {
    if (!painting->world)
        return true;
    bool spared = painting_rescue(painting) && painting->unsaved && !painting->may_discard;
    bool saved = !painting->unsaved;
    saved &= sb_recorder_close(painting->recorder, saved ? &painting->save_error : NULL) == SB_OK;
    bool lost = !saved && painting->has_paint;
    bool complete = !lost && !painting->dropped_event;
    if (saved)
        save_cache(painting);
    else if (lost && !spared)
        notices_add(painting->notices, NOTICE_ERROR, "Paint that was not saved is lost: %s",
                    painting->save_error.message);
    sb_listen(painting->world, NULL, NULL);
    for (painting_image *next; painting->images; painting->images = next) {
        next = painting->images->next;
        free(painting->images);
    }
    *painting = (struct painting){0};
    return complete;
}

uint32_t painting_add_image(painting *painting, const uint8_t *png, size_t size) {
    for (const painting_image *known = painting->images; known; known = known->next)
        if (known->size == size && !memcmp(known->png, png, size))
            return known->number;
    sb_event event = sb_make_event(SB_OP_IMAGE);
    event.image = gate_new_image(&painting->level->gate);
    event.png = png;
    event.png_size = size;
    return gate_apply(&painting->level->gate, event) ? event.image : 0;
}

const painting_image *painting_find_image(const painting *painting, uint32_t number) {
    const painting_image *image = painting->images;
    while (image && image->number != number)
        image = image->next;
    return image;
}

void painting_start_another_file(painting *painting) {
    painting_flush(painting);
    painting->file = painting_new_file(painting->level->scene.text);
    start_copy(painting, NULL);
    painting_flush(painting);
}

void painting_advance(painting *painting, double seconds) {
    double *time = &painting->level->gate.time;
    *time = fmax(*time, fmin(*time + seconds, painting->latest + LONGEST_PAUSE));
}

static sb_result write_copy(painting *painting, const char *file, sb_error *error) {
    RETURN_IF_FAILED(folders_make(path_parent(file).text, error));
    return sb_recorder_save_as(painting->recorder, file, scene_link_name(file, painting->level->scene.text).text,
                               error);
}

static sb_result move_to(painting *painting, const char *file, sb_error *error) {
    const char *scene = painting->level->scene.text;
    path old = painting->file;
    RETURN_IF_FAILED(write_copy(painting, file, error));
    painting->file = path_resolved(file);
    painting->needs_file = painting->cached = false;
    painting->has_paint |= painting->level->info->rays > 0;
    painting->rescue_file.text[0] = 0;
    scene_link_remember(file, scene_link_name(file, scene).text, painting->fingerprint, scene, painting->notices);
    if (is_in_gallery(painting) || !strcmp(folders_follow(current_link(scene).text).text, old.text))
        make_current(painting);
    if (strcmp(old.text, painting->file.text) != 0)
        notices_check(painting->notices, painting_copy_extras(old.text, file, error), error);
    return SB_OK;
}

static bool move_to_copy(painting *painting, const char *file) {
    sb_error error;
    if (move_to(painting, file, &error) != SB_OK)
        return false;
    notices_add(painting->notices, painting->locked ? NOTICE_INFO : NOTICE_WARNING, "%s. The painting goes on in %s",
                painting->save_error.message, path_short(file).text);
    painting->unsaved = false;
    return true;
}

static bool find_file(painting *painting) {
    sb_error error;
    path wanted = painting->file;
    return (folders_file_size(wanted.text) <= 0 && move_to(painting, wanted.text, &error) == SB_OK) ||
           (painting->copy_beside &&
            move_to_copy(painting, painting_unused_name(path_parent(wanted.text).text, wanted.text).text)) ||
           move_to_copy(painting, painting_new_file(painting->level->scene.text).text);
}

bool painting_flush(painting *painting) {
    if (!painting->world || painting->lent)
        return painting->lent;
    sb_error *error = painting->needs_file ? NULL : &painting->save_error;
    sb_result result = sb_recorder_flush(painting->recorder, error);
    // The recorder reports a dropped event only once, and no later flush writes it.
    if (error && (result == SB_ERROR_LIMIT || result == SB_ERROR_MEMORY)) {
        painting->dropped_event = true;
        notices_add(painting->notices, NOTICE_ERROR, "Some paint is lost from the recording: %s", error->message);
        result = sb_recorder_flush(painting->recorder, error);
    }
    if (error && result == SB_ERROR_NOT_FOUND)
        FAIL(error, result, "The folder %s is gone", path_short(path_parent(painting->file.text).text).text);
    // The user's own folder may come back, as a drive does, so only the gallery's is made again.
    if (!painting->needs_file && (result == SB_ERROR_BUSY || (result == SB_ERROR_NOT_FOUND && is_in_gallery(painting))))
        painting->needs_file = painting->copy_beside = true;
    bool saved = painting->needs_file ? painting->recorder && find_file(painting) : result == SB_OK;
    if (!saved && !painting->unsaved)
        notices_log(
            path_format("This painting is not saved, and the game keeps trying: %s", painting->save_error.message)
                .text);
    if (saved && painting->unsaved)
        notices_add(painting->notices, NOTICE_INFO, "Saving works again%s",
                    painting->dropped_event ? "" : ", and nothing was lost");
    painting->unsaved = !saved;
    painting->since_flush = 0;
    return saved;
}

void painting_autosave(painting *painting, float seconds) {
    painting->since_flush += seconds;
    if (painting->since_flush >= (painting->needs_file ? COPY_PERIOD : FLUSH_PERIOD))
        painting_flush(painting);
}

bool painting_may_close(painting *painting) {
    return painting_flush(painting) || !painting->has_paint || painting->may_discard;
}

bool painting_save_in(painting *painting, const char *folder) {
    path file = painting_unused_name(folder, painting->file.text);
    if (!NOTICES_TRY(painting->notices, move_to(painting, file.text, &cause)))
        return false;
    notices_add(painting->notices, NOTICE_INFO, "The painting is saved as %s", path_short(file.text).text);
    painting->unsaved = false;
    return true;
}

static bool write_rescue_file(painting *painting) {
    if (painting->rescue_file.text[0] && sb_recorder_flush(painting->recorder, NULL) == SB_OK)
        return true;
    path folder = folders_make_temporary(), file = path_format("%s/%s", folder.text, path_name(painting->file.text));
    sb_error error;
    if (!folder.text[0] || write_copy(painting, file.text, &error) != SB_OK) {
        system_remove(folder.text);
        return false;
    }
    painting->rescue_file = file;
    painting->needs_file = true;
    return true;
}

bool painting_rescue(painting *painting) {
    if (painting_may_close(painting) || move_to_copy(painting, painting_new_file(painting->level->scene.text).text))
        return true;
    if (!write_rescue_file(painting))
        return false;
    notices_add(painting->notices, NOTICE_ERROR, "%s. The painting is only in the temporary file %s",
                painting->save_error.message, painting->rescue_file.text);
    return true;
}

bool painting_catch_up(painting *painting) {
    return sb_world_get_info(painting->world)->unbaked <= QUICK_BAKE_EVENTS &&
           sb_update(painting->world, NULL) == SB_OK;
}

void painting_suspend(painting *painting) {
    save_cache(painting);
    painting->replaying = true;
    gate_reset(&painting->level->gate);
}
