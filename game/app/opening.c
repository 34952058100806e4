#include "app/opening.h"

#include "app/commands.h"
#include "app/display.h"
#include "app/jobs.h"
#include "app/saved_state.h"
#include "base/basics.h"
#include "play/camera.h"
#include "session/places.h"
#include "session/scene_link.h"

static sb_result start_physics(level *level, vec3s eye, sb_error *error) {
    RETURN_IF_FAILED(physics_create(&level->gate, vec_out(eye), &level->physics, error));
    return physics_add_train(level->physics, level->start_poses, error);
}

sb_result opening_set_view(game *game, bool orbit, sb_error *error) {
    level *level = &game->session.level;
    camera *camera = &game->player.camera;
    hand_dry(&game->player.hand, &level->gate);
    camera_end_steady(camera);
    game->player.aim_x = game->player.aim_y = 0.5f;
    game->player.hand.depth = 0;
    camera->aspect = (float)game->window.width / (float)game->window.height;
    if (level->physics)
        physics_drop(level->physics);
    // A place is too large to look at whole, so the player stays where they are and circles what they see.
    if (level->physics && camera_is_walkable(level->world)) {
        camera->orbit = false;
        if (orbit)
            camera_circle_sight(camera, level->world);
        return SB_OK;
    }
    camera_start_orbit(camera, level->world);
    if (orbit)
        return SB_OK;
    struct camera on_foot = *camera;
    camera_start_walking(&on_foot, level->world);
    if (!level->physics)
        RETURN_IF_FAILED(start_physics(level, on_foot.eye, error));
    physics_place_player(level->physics, vec_out(on_foot.eye));
    *camera = on_foot;
    return SB_OK;
}

void opening_place_player(game *game, const camera *camera) {
    level *level = &game->session.level;
    sb_error error;
    if (!camera->orbit && !level->physics &&
        !notices_check(&game->notices, start_physics(level, camera->eye, &error), &error))
        return;
    if (!camera->orbit)
        physics_place_player(level->physics, vec_out(camera->eye));
    game->player.camera = *camera;
    game->player.camera.steady = false;
    game->player.aim_x = game->player.aim_y = 0.5f;
}

bool opening_close_painting(game *game) {
    game_session *session = &game->session;
    if (!session->level.world)
        return true;
    exporter_finish(&session->exporter, &game->notices);
    hand_dry(&game->player.hand, &session->level.gate);
    if (session->level.info->rays)
        gate_flush_poses(&session->level.gate);
    jobs_save_thumbnail(game);
    saved_state_save(game);
    bool kept = painting_close(&session->painting);
    game->failed |= !kept;
    sb_replay_close(session->playback.replay);
    session->playback = (playback){0};
    game->player.stencil.placing = false;
    game->player.stencil.shown = 0;
    game->player.stencil.up_grid.curved = false;
    game->player.aids.straight_line = false;
    game->player.hand.grip.layer = 0;
    session->uncleared.count = 0;
    projector_clear(&game->player.projector, &game->window.gl);
    return kept;
}

static bool is_gpu_lost(void *window) {
    return window_is_lost(window);
}

static void start_painting(game *game, painting_source *source) {
    game_session *session = &game->session;
    level *level = &session->level;
    // Once a scene is open, its clips may have moved its floor.
    bool walkable = session->clips.level ? session->clips.place : camera_is_walkable(level->world);
    painting_start(&session->painting, level, source, (painting_gpu){is_gpu_lost, &game->window});
    clip_player_start(&session->clips, &session->painting, walkable);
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
        *scene = game->session.level.world ? game->session.level.scene : level_scene_name("alley");
        return SB_OK;
    }
    *scene = scene_link_find(source->file.text, read->scene, read->fingerprint);
    if (scene_link_exists(scene->text))
        return SB_OK;
    game->interface.needs_model = source->file;
    game->interface.browser.missing = *scene;
    folders_add_recent(&game->recent, path_parent(source->file.text).text);
    commands_browse(game, COMMAND_OPEN_MODEL);
    return FAIL(error, SB_ERROR_NOT_FOUND, "%s was painted on %s, which is missing", path_name(source->file.text),
                path_name(scene->text));
}

static void show_loading(void *game, const char *scene) {
    display_loading(game, path_name(scene));
}

// The unit, the up axis and the sidedness describe the first scene's file, and no other.
static scene_options options_for(const game *game, const char *scene) {
    scene_options options = game->options.level;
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
           a->texture_size == b->texture_size && a->uv_policy == b->uv_policy && a->double_sided == b->double_sided;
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
    bool continued = !strcmp(source->file.text, game->session.painting.file.text); // a copy has the level's settings
    if (continued && !level_is_automatic(&remembered) && !same_settings(&remembered, &game->session.level.def))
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
    game_session *session = &game->session;
    path name = level_scene_name(scene);
    scene_options options = options_for(game, name.text);
    if (!asked_for)
        *source = read_current(game, name.text, &options);
    level_host host = {&game->window.gl, &game->notices, scene_options_resolve(&options, source->replay), show_loading,
                       game};
    if (asked_for && !strcmp(name.text, session->level.scene.text) && same_settings(&host.def, &session->level.def)) {
        RETURN_IF_FAILED(check_scene(game, &session->level, source, true, error));
        opening_close_painting(game);
        start_painting(game, source);
        return SB_OK;
    }
    level fresh;
    RETURN_IF_FAILED(level_open(&fresh, scene, &host, error));
    if (check_scene(game, &fresh, source, asked_for, error) != SB_OK) {
        level_close(&fresh);
        return error->code;
    }
    opening_close_painting(game);
    canvas_view_clear(&game->interface.canvas, &game->window.gl);
    level_close(&session->level);
    *session = (game_session){.level = fresh};
    if (!game->first_scene.text[0])
        game->first_scene = fresh.scene;
    bool walkable = camera_is_walkable(fresh.world);
    start_painting(game, source);
    notices_check(&game->notices, opening_set_view(game, !walkable, error), error);
    return SB_OK;
}

sb_result opening_open(game *game, const char *scene, const char *recording, sb_error *error) {
    painting_source source = {0};
    // The file to read may be that of the open painting.
    painting_flush(&game->session.painting);
    if (recording)
        RETURN_IF_FAILED(painting_read(recording, &source, error));
    path chosen = path_format("%s", scene ? scene : "");
    sb_result result = scene ? SB_OK : choose_scene(game, &source, &chosen, error);
    if (result == SB_OK)
        result = open_source(game, chosen.text, &source, recording, error);
    if (result == SB_OK) {
        warn_of_other_settings(game, &source);
        saved_state_load_painting(game);
        folders_add_recent(&game->recent, path_parent(game->session.painting.file.text).text);
    }
    sb_replay_close(source.replay);
    return result;
}

static void say_opened(game *game, const char *file, bool recording) {
    char name[LIBRARY_NAME_SIZE];
    const place *place = places_find(file);
    library_get_name(file, name);
    notices_add(&game->notices, NOTICE_INFO, "Opened %s", recording ? name : place ? place->title : path_name(file));
}

void opening_open_file(game *game, const char *file) {
    game_session *session = &game->session;
    sb_error error;
    if (path_has_extension(file, ".png.")) {
        projector_cancel(&game->player.projector, session->level.world);
        if (session->playback.replay)
            notices_add(&game->notices, NOTICE_HINT, "Stop the replay to place a stencil");
        else
            notices_check(&game->notices,
                          stencil_take_file(&game->player.stencil, file, session->level.effects, &error), &error);
        return;
    }
    bool recording = path_has_extension(file, OPENING_RECORDINGS);
    if (notices_check(&game->notices, opening_open(game, recording ? NULL : file, recording ? file : NULL, &error),
                      &error))
        say_opened(game, file, recording);
}

void opening_open_model(game *game, const char *file) {
    path recording = game->interface.needs_model;
    sb_error error;
    // The command line's unit and up axis were meant for the missing model.
    path first = game->first_scene;
    if (!strcmp(first.text, game->interface.browser.missing.text))
        game->first_scene = level_scene_name(file);
    if (notices_check(&game->notices, opening_open(game, file, recording.text, &error), &error)) {
        say_opened(game, recording.text, true);
    } else {
        game->first_scene = first;
        commands_browse(game, COMMAND_OPEN_MODEL);
    }
}

void opening_open_sketch(game *game, const char *file) {
    game_player *player = &game->player;
    sb_error error;
    if (game->session.playback.replay) {
        notices_add(&game->notices, NOTICE_HINT, "Stop the replay to project a sketch");
    } else if (notices_check(
                   &game->notices,
                   projector_take(&player->projector, &game->window.gl, file, camera_scale(&player->camera), &error),
                   &error)) {
        player->stencil.placing = false;
        notices_check(
            &game->notices,
            folders_copy(file, painting_extra(game->session.painting.file.text, PAINTING_SKETCH).text, &error), &error);
    }
}

bool opening_new_painting(game *game) {
    bool kept = opening_close_painting(game);
    painting_source source = new_source(game->session.level.scene.text);
    start_painting(game, &source);
    sb_replay_close(source.replay);
    return kept;
}

bool opening_recover(game *game) {
    game_session *session = &game->session;
    path scene = session->level.scene, file = session->painting.file, rescue_file = session->painting.rescue_file;
    sb_error save_error = session->painting.save_error;
    bool failed = game->failed;
    camera camera = game->player.camera;
    camera_end_steady(&camera);
    exporter_abandon(&session->exporter, &game->notices);
    opening_close_painting(game);
    canvas_view_clear(&game->interface.canvas, &game->window.gl);
    level_close(&session->level);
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
        session->painting.file = file;
        session->painting.rescue_file = rescue_file;
        session->painting.save_error = save_error;
        session->painting.needs_file = session->painting.unsaved = true;
        game->failed = failed;
    }
    opening_place_player(game, &camera);
    notices_add(&game->notices, NOTICE_INFO, "The graphics memory was lost, so the painting is baked again");
    return true;
}
