#include "session/painting.h"

#include "base/basics.h"

#define FLUSH_PERIOD 0.25f
#define LONGEST_PAUSE 15.0 // seconds; long enough for paint to dry
#define QUICK_BAKE_EVENTS 1000
#define CACHES_KEPT 6
#define LAST_BAKE 1.0 // seconds; a painting that needs more gets no cache, rather than hold up quitting

path painting_extra(const char *recording, const char *name) {
    return path_format("%s/%s-extras%s%s", path_parent(recording).text, path_stem(recording).text, *name ? "/" : "",
                       name);
}

path painting_folder(const char *scene) {
    path name = strchr(scene, '/') ? path_tag(scene) : path_format("%s", scene);
    return path_format("%s/paintings/%s", folders_get(FOLDERS_DATA).text, name.text);
}

static path current_link(const char *scene) {
    return path_format("%s/current", painting_folder(scene).text);
}

path painting_new_file(const char *scene) {
    return folders_new_file(painting_folder(scene).text, ".jsonl");
}

path painting_current(const char *scene) {
    path link = current_link(scene);
    return folders_file_size(link.text) >= 0 ? path_resolved(link.text) : painting_new_file(scene);
}

static void make_current(const painting *painting, const char *scene) {
    if (!strcmp(path_parent(painting->file.text).text, path_resolved(painting_folder(scene).text).text) &&
        !folders_link(current_link(scene).text, path_name(painting->file.text)))
        notices_add(painting->notices, NOTICE_ERROR, "%s cannot be marked as the painting to continue",
                    painting->file.text);
}

static path cache_file(const painting *painting) {
    return path_format("%s/%s.canvases", folders_get(FOLDERS_CACHE).text, path_tag(painting->file.text).text);
}

static void save_cache(painting *painting) {
    const sb_world_info *info = sb_world_get_info(painting->world);
    if (painting->cached || painting->watching || !info->rays || painting->gpu.is_lost(painting->gpu.user))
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

static void note_clip(painting *painting, const sb_event *event) {
    const sb_object_info *moved = event->op == SB_OP_MOVE ? sb_object_get_info(painting->world, event->object) : NULL;
    if (event->op == SB_OP_ANIMATE || event->op == SB_OP_BEND || (moved && !moved->prop))
        painting->last_clip = (painting_clip){event->op == SB_OP_ANIMATE, event->clip, event->at};
}

static void record_event(void *user, const sb_event *event) {
    painting *painting = user;
    if (event->op == SB_OP_IMAGE)
        stencil_images_add(&painting->images, event);
    stroke_log_hear(&painting->strokes, event);
    note_clip(painting, event);
    painting->latest = fmax(painting->latest, event->time);
    if (painting->watching)
        return;
    painting->cached = false;
    if (painting->recorder)
        sb_recorder_add(painting->recorder, event);
}

sb_result painting_read(const char *file, sb_replay **replay, sb_error *error) {
    *replay = NULL;
    return folders_file_size(file) > 0 ? sb_replay_open(file, replay, error) : SB_OK;
}

static void apply_all(painting *painting, sb_replay *replay) {
    sb_error error;
    notices_check(painting->notices, sb_replay_seek(replay, painting->world, INFINITY, true, &error), &error);
    painting->cached = sb_cache_load(painting->world, cache_file(painting).text, NULL) == SB_OK &&
                       !sb_world_get_info(painting->world)->unbaked;
    painting->time = fmax(painting->time, sb_replay_get_info(replay)->duration);
}

static void report_reading(const painting *painting, const sb_replay_info *read) {
    const char *name = path_name(painting->file.text);
    if (read->torn_line)
        notices_add(painting->notices, NOTICE_INFO, "%s: line %" PRIu64 " was cut short, and is dropped", name,
                    read->torn_line);
    if (read->fingerprint && read->fingerprint != sb_world_get_info(painting->world)->fingerprint)
        notices_add(painting->notices, NOTICE_INFO,
                    "The scene has changed since %s was started. Its paint lands on what is there now", name);
    if (read->skipped)
        notices_add(painting->notices, NOTICE_INFO, "%s: %" PRIu64 " events are for objects that the scene lacks", name,
                    read->skipped);
}

static sb_result open_recorder(painting *painting, const level *level, const char *file, sb_error *error) {
    uint64_t fingerprint = sb_world_get_info(painting->world)->fingerprint;
    RETURN_IF_FAILED(folders_make(path_parent(file).text, error));
    RETURN_IF_FAILED(
        sb_recorder_open_with_settings(file, level->scene.text, fingerprint, &level->def, &painting->recorder, error));
    painting->file = path_resolved(file);
    return SB_OK;
}

static void record_elsewhere(painting *painting, const level *level, const sb_error *cause) {
    sb_error error;
    if (open_recorder(painting, level, painting_new_file(level->scene.text).text, &error) != SB_OK) {
        painting->unsaved = true;
        notices_add(painting->notices, NOTICE_ERROR, "This painting is not being saved: %s", cause->message);
    } else if (cause->code == SB_ERROR_BUSY) {
        notices_add(painting->notices, NOTICE_INFO, "Another game has this painting open, so this one saves to %s",
                    painting->file.text);
    } else {
        notices_add(painting->notices, NOTICE_ERROR, "%s. Saving to %s instead", cause->message, painting->file.text);
    }
}

void painting_start(painting *painting, const level *level, const char *file, sb_replay *replay, painting_gpu gpu,
                    notices *notices) {
    sb_world *world = level->world;
    *painting = (struct painting){.world = world, .notices = notices, .gpu = gpu, .file = path_resolved(file)};
    sb_reset(world);
    sb_listen(world, record_event, painting);
    sb_error error;
    bool in_place = open_recorder(painting, level, file, &error) == SB_OK;
    if (in_place)
        make_current(painting, level->scene.text);
    else
        record_elsewhere(painting, level, &error);
    if (!replay)
        return;
    // If the painting goes on in another file, the old events are written there too, so that it is a whole copy.
    painting->watching = in_place;
    apply_all(painting, replay);
    painting->watching = false;
    report_reading(painting, sb_replay_get_info(replay));
}

bool painting_close(painting *painting) {
    if (!painting->world)
        return true;
    sb_error error;
    bool saved = sb_recorder_close(painting->recorder, &error) == SB_OK;
    if (!saved)
        notices_add(painting->notices, NOTICE_ERROR, "The last strokes were not saved: %s", error.message);
    saved &= painting->recorder != NULL;
    if (saved)
        save_cache(painting);
    sb_listen(painting->world, NULL, NULL);
    stroke_log_clear(&painting->strokes);
    stencil_images_clear(&painting->images);
    *painting = (struct painting){0};
    return saved;
}

void painting_advance(painting *painting, double seconds) {
    painting->time = fmax(painting->time, fmin(painting->time + seconds, painting->latest + LONGEST_PAUSE));
}

bool painting_flush(painting *painting) {
    if (!painting->recorder)
        return false;
    sb_error error;
    bool failed = sb_recorder_flush(painting->recorder, &error) != SB_OK;
    if (failed && !painting->unsaved)
        notices_add(painting->notices, NOTICE_ERROR, "Saving failed, and will be tried again: %s", error.message);
    if (!failed && painting->unsaved)
        notices_add(painting->notices, NOTICE_INFO, "Saving works again, and nothing was lost");
    painting->unsaved = failed;
    painting->since_flush = 0;
    return !failed;
}

void painting_autosave(painting *painting, float seconds) {
    painting->since_flush += seconds;
    if (painting->since_flush >= FLUSH_PERIOD)
        painting_flush(painting);
}

bool painting_catch_up(painting *painting) {
    return sb_world_get_info(painting->world)->unbaked <= QUICK_BAKE_EVENTS &&
           sb_update(painting->world, NULL) == SB_OK;
}

void painting_record_poses(painting *painting) {
    sb_error error;
    notices_check(painting->notices, sb_flush_poses(painting->world, &error), &error);
}

bool painting_apply(painting *painting, sb_event event) {
    sb_error error;
    event.time = painting->time;
    return notices_check(painting->notices, sb_apply(painting->world, &event, &error), &error);
}

void painting_suspend(painting *painting) {
    save_cache(painting);
    painting->watching = true;
    sb_reset(painting->world);
}

void painting_resume(painting *painting, sb_replay *replay) {
    // The cache can only stand in for events that are not baked yet, so start from the very beginning.
    sb_replay_seek(replay, painting->world, -1, true, NULL);
    stroke_log_clear(&painting->strokes);
    apply_all(painting, replay);
    painting->watching = false;
}
