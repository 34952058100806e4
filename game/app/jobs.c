#include "app/jobs.h"

#include "base/basics.h"
#include "play/framing.h"

#define THUMBNAIL_WIDTH 480
#define THUMBNAIL_HEIGHT 270
#define VIDEO_MEMORY_SHARE 0.25
#define TIME_LAPSE_REST 2.5 // seconds for which spraybake-cli shows the finished painting
#define STROKES_COMPARED 1000
#define NEAR_METRES 1.5f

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
    add(arguments, "--uv=%s", (const char *const[]){"auto", "keep", "generate"}[def->uv_policy]);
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
    add(arguments, "--quality=%s", settings_qualities[view->quality]);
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
    add(&arguments, "--seconds=%.9g", seconds - TIME_LAPSE_REST);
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

static bool is_thumbnail_stale(const char *recording) {
    return folders_modified(painting_extra(recording, PAINTING_THUMBNAIL).text) < folders_modified(recording);
}

// A painting from an earlier release or a script has no thumbnail, and one whose game was killed has an old one.
static void start_missing_thumbnail(game *game) {
    game_jobs *jobs = &game->jobs;
    const library_entry *entry;
    for (int place = 0; (entry = gallery_visible(&game->interface.gallery, place)); place++) {
        bool skipped = entry->deleted || !entry->scene.text[0] || !strcmp(entry->file.text, game->painting.file.text);
        for (int i = 0; i < GAME_THUMBNAIL_TRIES; i++)
            skipped |= !strcmp(jobs->thumbnails_tried[i].text, entry->file.text);
        if (skipped || !is_thumbnail_stale(entry->file.text))
            continue;
        jobs->thumbnails_tried[jobs->tries++ % GAME_THUMBNAIL_TRIES] = entry->file;
        path size = path_format("--size=%dx%d", THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
        sb_error error;
        cli_job_start(
            &jobs->thumbnail, (const char *const[]){"photo", size.text, "--quality=low", "--video-memory=64", NULL},
            entry->scene.text, entry->file.text, painting_extra(entry->file.text, PAINTING_THUMBNAIL).text, &error);
        return;
    }
}

// `failure` is its cause, or NULL.
static void end_export(game *game, const char *failure) {
    if (failure)
        notices_add(&game->notices, NOTICE_ERROR, "The export failed: %s", failure);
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
        start_missing_thumbnail(game);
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

// False unless the stroke starts with a ray that lays paint.
static bool get_first_ray(const level *level, uint32_t stroke, sb_event *ray) {
    *ray = sb_make_event(SB_OP_STROKE);
    return stroke < level->info->undos && sb_stroke_get_event(level->world, level->gate.author, stroke, ray) &&
           (ray->op == SB_OP_SPRAY || ray->op == SB_OP_SPLAT || ray->op == SB_OP_DECAL) &&
           ray->finish != SB_FINISH_BUFF;
}

// Of the latest strokes, the one with the most others near it, which is a stroke of the main piece.
static uint32_t find_busiest_stroke(const level *level) {
    vec3s starts[STROKES_COMPARED];
    uint32_t count = SDL_min(level->info->undos, STROKES_COMPARED), first = level->info->undos - count;
    uint32_t busiest = 0, most = 0;
    sb_event ray;
    for (uint32_t i = 0; i < count; i++)
        starts[i] = get_first_ray(level, first + i, &ray) ? vec_in(ray.from) : glms_vec3_broadcast(NAN);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t near = 0;
        for (uint32_t j = 0; j < count; j++)
            near += glms_vec3_distance(starts[i], starts[j]) < NEAR_METRES;
        busiest = near >= most ? first + i : busiest;
        most = SDL_max(most, near);
    }
    return busiest;
}

// Faces the largest of three pieces: those at the busiest, the last and the first stroke. With none, it takes the
// player's view. A model is shown whole.
static sb_view thumbnail_view(const game *game) {
    const level *level = &game->level;
    const float aspect = (float)THUMBNAIL_WIDTH / THUMBNAIL_HEIGHT;
    viewfinder finder = {0};
    const uint32_t strokes[] = {find_busiest_stroke(level), level->info->undos - 1, 0};
    sb_event ray;
    piece largest = {0}, found;
    sb_error error;
    for (int i = 0; i < LENGTH(strokes); i++) {
        // A stroke that starts within the largest piece so far would only find that again.
        if (!get_first_ray(level, strokes[i], &ray) ||
            glms_vec3_distance(vec_in(ray.from), vec_in(largest.center)) < largest.width)
            continue;
        if (piece_find(level->world, level->renderer, ray.from, ray.dir, &found, &error) == SB_OK &&
            found.width * found.height > largest.width * largest.height)
            largest = found;
    }
    if (!game->session.clips.place)
        framing_model(&finder, level->world,
                      largest.width > 0 ? glms_vec3_negate(vec_in(largest.normal))
                                        : camera_forward(&game->player.camera),
                      aspect);
    else if (largest.width > 0)
        framing_piece(&finder, level->world, &largest, game->player.camera.eye, aspect);
    else
        framing_player(&finder, level->world, &game->player.camera, aspect);
    return viewfinder_view(&finder, level->world, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
}

void jobs_save_thumbnail(game *game) {
    painting *painting = &game->painting;
    if (!painting_flush(painting) || painting->replaying || !game->level.info->rays || window_is_lost(&game->window) ||
        !is_thumbnail_stale(painting->file.text) || !painting_catch_up(painting))
        return;
    sb_view view = thumbnail_view(game);
    view.quality = dynamic_resolution_quality(&game->resolution);
    path file = painting_extra(painting->file.text, PAINTING_THUMBNAIL);
    uint8_t *pixels = malloc(3 * THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT);
    // After a failure the gallery has spraybake-cli make it.
    sb_error error;
    if (pixels && sb_render_pixels(game->level.renderer, &view, pixels, &error) == SB_OK &&
        folders_make(path_parent(file.text).text, &error) == SB_OK)
        sb_write_png(file.text, pixels, view.width, view.height, 3, &error);
    free(pixels);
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
