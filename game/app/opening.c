#include "app/opening.h"

#include "app/controls.h"
#include "app/jobs.h"
#include "app/panels.h"
#include "app/photo_mode.h"
#include "app/saved_state.h"
#include "app/thumbnails.h"
#include "app/tools.h"
#include "screens/messages.h"
#include "session/places.h"
#include "session/scene_link.h"

bool opening_close_painting(game *game) {
    if (!game->level.world)
        return true;
    photo_mode_close(game);
    jobs_finish_export(game);
    hand_dry(&game->player.hand, &game->level.gate);
    if (game->level.info->rays)
        gate_flush_poses(&game->level.gate);
    if (company_shares(&game->company))
        company_leave(&game->company);
    thumbnails_save(game);
    saved_state_save(game);
    bool kept = painting_close(&game->painting);
    game->failed |= !kept;
    for (const tool *const *tool = tools; *tool; tool++)
        if ((*tool)->close)
            (*tool)->close(game);
    game->player.tool = &can_tool;
    game->player.hand.grip.layer = 0;
    game->session.uncleared.count = 0;
    return kept;
}

static bool is_gpu_lost(void *window) {
    return window_is_lost(window);
}

static void start_painting(game *game, painting_source *source) {
    game_session *session = &game->session;
    level *level = &game->level;
    // Once a scene is open, its clips may have moved its floor.
    bool walkable = session->clips.level ? session->clips.place : level_is_walkable(level->world);
    painting_start(&game->painting, level, source, (painting_gpu){is_gpu_lost, &game->window});
    clip_player_start(&session->clips, &game->painting, walkable);
    session->bake_total = 0;
    if (level->physics)
        physics_sync(level->physics);
    const place *place = places_find(level->scene.text);
    sound_set_ambience(game->sound, place ? place->ambience : SOUND_CITY);
    SDL_SetWindowTitle(game->window.handle, path_format("Spraybake - %s", path_name(level->scene.text)).text);
}

static sb_result choose_scene(game *game, const painting_source *source, path *scene, sb_error *error) {
    const sb_replay_info *read = sb_replay_get_info(source->replay);
    if (!read || !read->scene[0]) {
        *scene = game->level.world ? game->level.scene : level_scene_name("alley");
        return SB_OK;
    }
    *scene = scene_link_find(source->file.text, read->scene, read->fingerprint);
    if (scene_link_exists(scene->text))
        return SB_OK;
    game->interface.needs_model = source->file;
    game->interface.browser.missing = *scene;
    folders_add_recent(&game->recent, path_parent(source->file.text).text);
    panels_browse(game, COMMAND_OPEN_MODEL);
    return FAIL(error, SB_ERROR_NOT_FOUND, "%s was painted on %s, which is missing", path_name(source->file.text),
                path_name(scene->text));
}

void opening_show_loading(void *user, const char *scene) {
    game *game = user;
    window *window = &game->window;
    SDL_PumpEvents();
    window_measure(window);
    window->gl.ClearColor(0.08f, 0.085f, 0.11f, 1);
    window->gl.Clear(GL_COLOR_BUFFER_BIT);
    draw_begin(game->interface.draw, window->width, window->height);
    messages_show_loading(game->interface.draw, path_name(scene), (float)SDL_GetTicks64() / 1000);
    draw_end(game->interface.draw);
    SDL_GL_SwapWindow(window->handle);
}

// The unit, the up axis and the sidedness describe the first scene's file, and no other.
static scene_options options_for(const game *game, const char *scene) {
    scene_options options = game->options.level;
    options.video_memory = options.video_memory > 0 ? options.video_memory : game->settings.video_memory;
    if (game->first_scene.text[0] && strcmp(game->first_scene.text, scene) != 0) {
        options.unit = 0;
        options.up_axis = SB_UP_FILE;
        options.double_sided = false;
    }
    return options;
}

static painting_source new_source(const char *scene) {
    return (painting_source){.file = painting_new_file(scene)};
}

// Whether two worlds have their surfaces in the same places.
static bool same_shape(const sb_world_def *a, const sb_world_def *b) {
    return a->unit == b->unit && a->up_axis == b->up_axis;
}

static bool same_settings(const sb_world_def *a, const sb_world_def *b) {
    return same_shape(a, b) && a->density == b->density && a->min_scene_texels == b->min_scene_texels &&
           a->texture_size == b->texture_size && a->uv_policy == b->uv_policy && a->double_sided == b->double_sided &&
           a->no_default_weights == b->no_default_weights;
}

// Reads the scene's current painting. One that is damaged, or was made on the model at another size or turn, stays as
// it is, and a new one begins.
static painting_source read_current(game *game, const char *scene, const scene_options *options) {
    sb_error error;
    painting_source source;
    if (painting_read(painting_current(scene).text, &source, &error) != SB_OK) {
        notices_add(&game->notices, NOTICE_ERROR, "%s. That file is left as it is, and this is a new painting",
                    error.message);
        return new_source(scene);
    }
    sb_world_def wanted = scene_options_resolve(options, source.replay);
    sb_world_def remembered = scene_options_resolve(&(scene_options){0}, source.replay);
    if (!source.replay || same_shape(&wanted, &remembered))
        return source;
    notices_add(&game->notices, NOTICE_INFO, "The last painting has another unit or up axis, so this is a new one");
    sb_replay_close(source.replay);
    return new_source(scene);
}

static void warn_of_other_settings(game *game, const painting_source *source) {
    sb_world_def remembered = scene_options_resolve(&(scene_options){0}, source->replay);
    bool continued = !strcmp(source->file.text, game->painting.file.text); // a copy has the level's settings
    if (continued && !level_is_automatic(&remembered) && !same_settings(&remembered, &game->level.def))
        notices_add(&game->notices, NOTICE_WARNING,
                    "%s remembers other settings, so spraybake-cli needs the same options to match this game",
                    path_name(source->file.text));
}

// A recording of another scene is an error if the player asked for it. If it is only the scene's current painting, a
// new one starts.
static sb_result check_scene(game *game, const level *level, painting_source *source, bool asked_for, sb_error *error) {
    const sb_replay_info *read = sb_replay_get_info(source->replay);
    scene_link_match fit = read ? scene_link_compare(source->file.text, read, level) : SCENE_LINK_OWN;
    source->as_copy = fit == SCENE_LINK_SUBSTITUTE;
    if (fit == SCENE_LINK_OWN || (source->as_copy && asked_for))
        return SB_OK;
    FAIL(error, SB_ERROR_ARGUMENT, "%s was painted on %s, not on %s, and is left as it is",
         path_name(source->file.text),
         path_short(scene_link_find(source->file.text, read->scene, read->fingerprint).text).text,
         path_short(level->scene.text).text);
    if (asked_for)
        return error->code;
    notices_add(&game->notices, NOTICE_ERROR, "%s. This is a new painting", error->message);
    sb_replay_close(source->replay);
    *source = new_source(level->scene.text);
    return SB_OK;
}

static sb_result open_source(game *game, const char *scene, painting_source *source, bool asked_for, sb_error *error) {
    path name = level_scene_name(scene);
    scene_options options = options_for(game, name.text);
    if (!asked_for)
        *source = read_current(game, name.text, &options);
    level_host host = {&game->window.gl, &game->notices, scene_options_resolve(&options, source->replay),
                       opening_show_loading, game};
    if (source->settings) {
        uint64_t budget = host.def.paint_budget;
        host.def = *source->settings;
        host.def.paint_budget = budget;
    }
    host.def.gl_loader = window_load_gl;
    if (asked_for && !strcmp(name.text, game->level.scene.text) && same_settings(&host.def, &game->level.def) &&
        host.def.paint_budget == game->level.def.paint_budget && !model_watch_is_stale(&game->session.watch)) {
        RETURN_IF_FAILED(check_scene(game, &game->level, source, true, error));
        opening_close_painting(game);
        start_painting(game, source);
        return SB_OK;
    }
    model_watch watch = model_watch_make(name.text);
    level fresh;
    RETURN_IF_FAILED(level_open(&fresh, scene, &host, error));
    if (check_scene(game, &fresh, source, asked_for, error) != SB_OK) {
        level_close(&fresh);
        return error->code;
    }
    opening_close_painting(game);
    canvas_view_clear(&game->interface.canvas, &game->window.gl);
    level_close(&game->level);
    game->level = fresh;
    model_watch_add_files(&watch, fresh.world);
    game->session = (game_session){.watch = watch};
    if (!game->first_scene.text[0])
        game->first_scene = fresh.scene;
    bool walkable = level_is_walkable(fresh.world);
    start_painting(game, source);
    controls_set_view(game, !walkable);
    return SB_OK;
}

sb_result opening_open(game *game, const char *scene, const char *recording, sb_error *error) {
    painting_source source = {0};
    // The file to read may be that of the open painting.
    painting_flush(&game->painting);
    if (recording)
        RETURN_IF_FAILED(painting_read(recording, &source, error));
    path chosen = path_format("%s", scene ? scene : "");
    sb_result result = scene ? SB_OK : choose_scene(game, &source, &chosen, error);
    if (result == SB_OK)
        result = open_source(game, chosen.text, &source, recording, error);
    if (result == SB_OK) {
        warn_of_other_settings(game, &source);
        saved_state_load_painting(game);
        folders_add_recent(&game->recent, path_parent(game->painting.file.text).text);
    }
    sb_replay_close(source.replay);
    return result;
}

sb_result opening_start_with(game *game, const char *scene, const sb_world_def *settings, sb_error *error) {
    painting_source source = new_source(level_scene_name(scene).text);
    source.settings = settings;
    sb_result result = open_source(game, scene, &source, true, error);
    sb_replay_close(source.replay);
    return result;
}

static void say_opened(game *game, const char *file, bool recording) {
    char name[LIBRARY_NAME_SIZE];
    const place *place = places_find(file);
    library_get_name(file, name);
    notices_add(&game->notices, NOTICE_INFO, "Opened %s", recording ? name : place ? place->title : path_name(file));
}

// Opens a model or a recording.
static void open_file(game *game, int unused) {
    path file = game->file;
    bool recording = path_has_extension(file.text, OPENING_RECORDINGS);
    if (NOTICES_TRY(&game->notices,
                    opening_open(game, recording ? NULL : file.text, recording ? file.text : NULL, &cause)))
        say_opened(game, file.text, recording);
}

// Opens the recording whose model was asked for, on the model that was chosen.
static void open_model(game *game, int unused) {
    path file = game->file;
    path recording = game->interface.needs_model;
    // The command line's unit and up axis were meant for the missing model.
    path first = game->first_scene;
    if (!strcmp(first.text, game->interface.browser.missing.text))
        game->first_scene = level_scene_name(file.text);
    if (NOTICES_TRY(&game->notices, opening_open(game, file.text, recording.text, &cause))) {
        say_opened(game, recording.text, true);
    } else {
        game->first_scene = first;
        panels_browse(game, COMMAND_OPEN_MODEL);
    }
}

// False if paint was lost with the last one.
static bool new_painting(game *game) {
    bool kept = opening_close_painting(game);
    painting_source source = new_source(game->level.scene.text);
    start_painting(game, &source);
    sb_replay_close(source.replay);
    return kept;
}

// The open painting is deleted as any other is, once a new one has taken its place.
static void discard(game *game, int unused) {
    gallery *gallery = &game->interface.gallery;
    path file = game->painting.file;
    bool has_file = !game->painting.needs_file && folders_file_size(file.text) >= 0;
    new_painting(game);
    gallery->current = game->painting.file;
    if (has_file)
        gallery_delete(gallery, file.text);
}

static void start_new_painting(game *game, int unused) {
    bool kept = game->level.info->rays > 0 && !game->painting.unsaved;
    panels_show(game, SCREEN_PLAY);
    kept &= new_painting(game);
    notices_add(&game->notices, NOTICE_INFO, "New painting%s", kept ? ". The last one is in the gallery" : "");
}

void opening_follow_settings(game *game) {
    if (game->interface.screen != SCREEN_PLAY || game->settings.video_memory == game->followed_memory ||
        game->company.client || !painting_flush(&game->painting))
        return;
    path scene = game->level.scene, file = game->painting.file;
    game->followed_memory = game->settings.video_memory;
    game->options.level.video_memory = 0;
    NOTICES_TRY(&game->notices, opening_open(game, scene.text, file.text, &cause));
}

bool opening_recover(game *game) {
    path scene = game->level.scene, file = game->painting.file, rescue_file = game->painting.rescue_file;
    sb_error save_error = game->painting.save_error;
    bool failed = game->failed;
    camera camera = game->player.camera;
    camera_end_steady(&camera);
    jobs_abandon_export(game);
    opening_close_painting(game);
    canvas_view_clear(&game->interface.canvas, &game->window.gl);
    level_close(&game->level);
    album_close(&game->interface.gallery.album);
    image_cache_clear(&game->interface.images);
    draw_destroy(game->interface.draw);
    game->interface.draw = NULL;
    sb_error error;
    if (window_renew_context(&game->window, &error) != SB_OK ||
        draw_create(&game->window.gl, &game->interface.draw, &error) != SB_OK ||
        opening_open(game, scene.text, rescue_file.text[0] ? rescue_file.text : file.text, &error) != SB_OK) {
        notices_add(&game->notices, NOTICE_ERROR, "The graphics memory was lost, and the game cannot go on: %s",
                    error.message);
        game->failed = true;
        return false;
    }
    // A temporary file is not where a painting is kept, so it is still unsaved, but nothing has been lost.
    if (rescue_file.text[0]) {
        game->painting.file = file;
        game->painting.rescue_file = rescue_file;
        game->painting.save_error = save_error;
        game->painting.needs_file = game->painting.unsaved = true;
        game->failed = failed;
    }
    controls_place_player(game, &camera);
    notices_add(&game->notices, NOTICE_INFO, "The graphics memory was lost, so the painting is baked again");
    return true;
}

const binding opening_bindings[] = {
    {COMMAND_NEW, start_new_painting, 0, BINDING_ANYWHERE | BINDING_LEAVES},
    {COMMAND_DISCARD, discard, 0, BINDING_ANYWHERE | BINDING_LEAVES | BINDING_KEEPS_PANEL},
    {COMMAND_OPEN, open_file, 0, BINDING_ANYWHERE | BINDING_LEAVES | BINDING_OPENS},
    {COMMAND_OPEN_MODEL, open_model, 0, BINDING_ANYWHERE | BINDING_LEAVES | BINDING_OPENS},
    {0},
};
