#include "app/jobs.h"

#include "app/thumbnails.h"
#include "base/basics.h"
#include "common/parse.h"

#define VIDEO_MEMORY_SHARE 0.25

// A command line for spraybake-cli, as it is put together.
typedef struct arguments {
    char texts[24][64];
    const char *list[25];
    int count;
} arguments;

__attribute__((format(printf, 2, 3))) static void add(arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(arguments->texts[arguments->count], sizeof arguments->texts[0], format, values);
    va_end(values);
    arguments->list[arguments->count] = arguments->texts[arguments->count];
    arguments->count++;
}

// The game's command line may have overruled what the recording remembers.
static void add_level(arguments *arguments, const game *game) {
    const sb_world_def *def = &game->level.def;
    if (def->texture_size)
        add(arguments, "--texture-size=%d", def->texture_size);
    else if (game->options.level.density > 0)
        add(arguments, "--density=%.9g", def->density);
    add(arguments, "--uv=%s", parse_uv_words[def->uv_policy]);
    if (def->unit > 0)
        add(arguments, "--unit=%.9g", def->unit);
    if (def->up_axis != SB_UP_FILE)
        add(arguments, "--up=%c", "xyz"[def->up_axis - SB_UP_X]);
    if (def->double_sided)
        add(arguments, "--double-sided");
}

static void add_view(arguments *arguments, const sb_view *view) {
    add(arguments, "--size=%dx%d", view->width, view->height);
    add(arguments, "--eye=%.9g,%.9g,%.9g", view->eye.x, view->eye.y, view->eye.z);
    add(arguments, "--target=%.9g,%.9g,%.9g", view->target.x, view->target.y, view->target.z);
    add(arguments, "--fov=%.9g", view->fov);
    add(arguments, "--quality=%s", parse_quality_words[view->quality]);
    add(arguments, "--exposure=%.9g", view->exposure);
    add(arguments, "--blur=%.9g", 100 * view->blur);
    add(arguments, "--focus=%.9g", view->focus);
    if (view->torch > 0)
        add(arguments, "--torch");
}

static void start_video(game *game, arguments *arguments, const sb_view *view, const char *ending) {
    cli_job *job = &game->jobs.video;
    add_view(arguments, view);
    add_level(arguments, game);
    // The tool runs beside the game, so it gets only a share of the game's video memory.
    add(arguments, "--video-memory=%.0f",
        fmax(SCENE_OPTIONS_LEAST_MB, VIDEO_MEMORY_SHARE * (double)(game->level.def.paint_budget >> 20)));
    gate_flush_poses(&game->level.gate);
    bool saved = painting_flush(&game->painting);
    const char *file = game->painting.file.text;
    path out = folders_new_file(painting_extra(file, PAINTING_PHOTOS).text, ending);
    path poster = library_poster(out.text), poster_option = path_format("--poster=%s", poster.text);
    const char *list[LENGTH(arguments->list) + 1] = {0};
    memcpy(list, arguments->list, sizeof arguments->list);
    list[arguments->count] = poster_option.text;
    if (job->process.handle) {
        notices_add(&game->notices, NOTICE_HINT, "The last video is still being made");
    } else if (!saved) {
        notices_add(&game->notices, NOTICE_ERROR, "That has to wait until the painting can be saved");
    } else if (NOTICES_TRY(&game->notices, folders_make(path_parent(poster.text).text, &cause)) &&
               NOTICES_TRY(&game->notices, cli_job_start(job, list, game->level.scene.text, file, out.text, &cause))) {
        game->interface.gallery.busy = game->painting.file;
    }
}

void jobs_start_time_lapse(game *game, const sb_view *view, double seconds, const char *ending) {
    if (!game->level.info->rays && !game->painting.replaying) {
        notices_add(&game->notices, NOTICE_HINT, "There is no paint for a time-lapse yet");
        return;
    }
    arguments arguments = {0};
    add(&arguments, "time-lapse");
    add(&arguments, "--seconds=%.9g", seconds - PIECE_REST_SECONDS);
    start_video(game, &arguments, view, path_format("-time-lapse%s", ending).text);
}

void jobs_start_replay(game *game, const sb_view *view, double from, double until, const char *ending) {
    arguments arguments = {0};
    add(&arguments, "render");
    add(&arguments, "--from=%.17g", from);
    add(&arguments, "--until=%.17g", until);
    start_video(game, &arguments, view, path_format("-replay%s", ending).text);
}

path jobs_describe_video(const game *game) {
    const char *task = game->jobs.video.task;
    return path_format("Video: %c%s", SDL_tolower(task[0]), task + 1);
}

static void report_saved(game *game, const char *what, const char *file) {
    notices_add(&game->notices, NOTICE_INFO, "The %s is saved, and is in the gallery", what);
    notices_offer_folder(&game->notices, path_parent(file).text);
    notices_log(file);
    if (game->interface.screen == SCREEN_GALLERY)
        gallery_refresh(&game->interface.gallery);
}

// `state` is how it ended.
static void end_video(game *game, cli_job_state state) {
    const cli_job *job = &game->jobs.video;
    game->interface.gallery.busy.text[0] = 0;
    game->failed |= state == CLI_JOB_FAILED && game->quitting;
    if (state == CLI_JOB_DONE)
        report_saved(game, "video", job->out.text);
}

void jobs_finish_photo(game *game) {
    photo_file *photo = &game->jobs.photo;
    sb_error error;
    if (!photo->thread)
        return;
    if (photo_file_finish(photo, &error) == SB_OK) {
        report_saved(game, "photo", photo->out.text);
        return;
    }
    notices_add(&game->notices, NOTICE_ERROR, "The photo failed: %s", error.message);
    game->failed |= game->quitting;
}

void jobs_start_photo(game *game, const sb_view *view) {
    jobs_finish_photo(game);
    painting_flush(&game->painting);
    path out = folders_new_file(painting_extra(game->painting.file.text, PAINTING_PHOTOS).text,
                                view->paint_only ? "-paint.png" : "-photo.png");
    sb_error error;
    if (photo_file_start(&game->jobs.photo, game->level.renderer, view, out.text, &error) != SB_OK)
        notices_add(&game->notices, NOTICE_ERROR, "The photo failed: %s", error.message);
}

// `failure` is its cause, or NULL.
static void end_export(game *game, const char *failure) {
    if (failure)
        notices_add(&game->notices, NOTICE_ERROR, "The export failed: %s", failure);
    game->failed |= failure && game->quitting;
    sb_export_end(game->jobs.exporter);
    game->jobs.exporter = NULL;
}

static void start_export(game *game, int unused) {
    game_jobs *jobs = &game->jobs;
    const char *recording = game->painting.file.text;
    if (jobs->exporter) {
        notices_add(&game->notices, NOTICE_HINT, "An export is running already");
        return;
    }
    jobs->export_progress = 0;
    jobs->export_folder = export_settings_folder(&jobs->export_settings, recording, game->options.out);
    gate_flush_poses(&game->level.gate);
    sb_error error;
    sb_export_def def = export_settings_def(&jobs->export_settings);
    if (sb_export_begin_with(game->level.world, jobs->export_folder.text, &def, &jobs->exporter, &error) != SB_OK)
        end_export(game, error.message);
}

static void step_export(game *game, bool wait) {
    game_jobs *jobs = &game->jobs;
    sb_error error;
    if (sb_export_step(jobs->exporter, wait, &jobs->export_progress, &error) != SB_OK) {
        end_export(game, error.message);
    } else if (jobs->export_progress >= 1) {
        notices_add(&game->notices, NOTICE_INFO, "Exported to %s", path_resolved(jobs->export_folder.text).text);
        notices_offer_folder(&game->notices, jobs->export_folder.text);
        end_export(game, NULL);
    }
}

void jobs_finish_export(game *game) {
    while (game->jobs.exporter)
        step_export(game, true);
}

bool jobs_abandon_export(game *game) {
    bool running = game->jobs.exporter;
    if (running)
        end_export(game, "it was interrupted, and the folder is as it was");
    return !running;
}

void jobs_update(game *game) {
    if (game->jobs.exporter)
        step_export(game, false);
    // In the gallery, the photo's painting could be deleted from under it.
    if (photo_file_is_written(&game->jobs.photo) || game->interface.screen == SCREEN_GALLERY)
        jobs_finish_photo(game);
    cli_job_state video = cli_job_poll(&game->jobs.video);
    if (video == CLI_JOB_FAILED)
        notices_add(&game->notices, NOTICE_ERROR, "The video failed: %s", game->jobs.video.message);
    if (video == CLI_JOB_FAILED || video == CLI_JOB_DONE)
        end_video(game, video);
    if (cli_job_poll(&game->jobs.thumbnail) != CLI_JOB_RUNNING && game->interface.screen == SCREEN_GALLERY)
        thumbnails_start_missing(game);
}

const char *jobs_running(const game *game) {
    const game_jobs *jobs = &game->jobs;
    return jobs->exporter ? "export" : jobs->video.process.handle ? "video" : jobs->photo.thread ? "photo" : NULL;
}

bool jobs_abandon_cli(game *game) {
    cli_job_stop(&game->jobs.thumbnail);
    cli_job_state video = cli_job_stop(&game->jobs.video);
    if (video == CLI_JOB_FAILED)
        notices_add(&game->notices, NOTICE_ERROR, "The video was interrupted");
    if (video != CLI_JOB_IDLE)
        end_video(game, video);
    return video != CLI_JOB_FAILED;
}

// Opens the folder that was last written to, or else that of the painting's photos.
static void reveal(game *game, int unused) {
    path folder = folders_is_folder(game->notices.folder.text)
                      ? game->notices.folder
                      : painting_extra(game->painting.file.text, PAINTING_PHOTOS);
    if (folders_is_folder(folder.text))
        NOTICES_TRY(&game->notices, folders_reveal(folder.text, &cause));
    else
        notices_add(&game->notices, NOTICE_HINT, "This painting has no photos yet. F3 takes one");
}

const binding jobs_bindings[] = {
    {COMMAND_EXPORT, start_export, 0, BINDING_ANYWHERE},
    {COMMAND_REVEAL, reveal, 0, BINDING_ANYWHERE},
    {0},
};
