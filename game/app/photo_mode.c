#include "app/photo_mode.h"

#include "app/jobs.h"
#include "app/panels.h"
#include "app/tools.h"
#include "play/framing.h"

#define CIRCLE_DEGREES 0.2f // for each mouse count
#define STICK_DEGREES 70.0f // a second
#define STICK_AIM 0.8f      // heights of the picture, a second
#define MOVE_SPEED 0.35f    // distances to the subject, a second
#define ZOOM_STEP 1.08f     // for each notch

static bool is_shown(const game *game) {
    return game->interface.screen == SCREEN_PHOTO;
}

static void measure_file(game *game) {
    photo_panel *panel = &game->photo.panel;
    float aspect = game->photo.finder.camera.aspect, narrowness = fminf(aspect, 1 / aspect);
    float longer = game->settings.photo_size, step = 1;
    if (photo_is_video(panel->kind)) {
        float lines = panel->format == PHOTO_MP4_1080 ? 1080 : 720;
        longer = fminf(lines * 16 / 9, lines / narrowness);
        step = 2; // an MP4's sides are even
    }
    int sides[] = {(int)(step * roundf(longer / step)), (int)(step * fmaxf(1, roundf(longer * narrowness / step)))};
    panel->width = sides[aspect < 1];
    panel->height = sides[aspect >= 1];
}

sb_quality photo_mode_quality(const game *game) {
    const photo_panel *panel = &game->photo.panel;
    sb_quality quality = game->settings.quality;
    if (quality == SB_QUALITY_AUTO && game->level.info->software)
        return photo_is_video(panel->kind) ? SB_QUALITY_LOW : SB_QUALITY_MEDIUM;
    if (quality == SB_QUALITY_AUTO || quality == SB_QUALITY_HIGH)
        return panel->width * panel->height > PIECE_MOST_MULTISAMPLED_PIXELS ? SB_QUALITY_MEDIUM : SB_QUALITY_HIGH;
    return quality;
}

// The viewfinder and the file both come from here, and differ only in size.
static sb_view make_view(const game *game, int width, int height) {
    const game_photo *photo = &game->photo;
    sb_view view = viewfinder_view(&photo->finder, game->level.world, width, height);
    view.quality = photo_mode_quality(game);
    view.paint_only = photo->panel.kind == PHOTO_PAINT;
    view.torch = game->player.torch;
    if (photo->panel.kind == PHOTO_REPLAY)
        view.time = game->player.playback.time;
    view.focus = photo->panel.playing ? photo->held_focus : view.focus;
    return view;
}

static void frame_subject(game *game) {
    game_photo *photo = &game->photo;
    const sb_world *world = game->level.world;
    const camera *player = &game->player.camera;
    float aspect = photo->aspect = photo_panel_aspect(&photo->panel);
    if (photo->subject == PHOTO_MODEL)
        framing_model(&photo->finder, world, camera_forward(&photo->finder.camera), aspect);
    else if (photo->subject == PHOTO_PLAYER)
        framing_player(&photo->finder, world, player, aspect);
    else if (photo->panel.kind == PHOTO_PAINT)
        framing_piece_flat(&photo->finder, &photo->piece, aspect);
    else
        framing_piece(&photo->finder, world, &photo->piece, player->eye, aspect);
}

static bool find_piece(game *game, vec3s from, vec3s direction) {
    sb_error error;
    painting_catch_up(&game->painting);
    return piece_find(game->level.world, game->level.renderer, vec_out(from), vec_out(direction), &game->photo.piece,
                      &error) == SB_OK;
}

static void choose_subject(game *game, photo_subject subject) {
    const camera *camera = &game->photo.finder.camera;
    const sight *sight = &game->player.sight;
    // A camera with a clearance may be behind a wall.
    vec3s from =
        vec_along(camera->pivot, camera_forward(camera),
                  -fminf(camera->distance, game->photo.finder.clearance > 0 ? game->photo.finder.clearance : INFINITY));
    if (subject == PHOTO_PIECE && !find_piece(game, from, camera_forward(camera)) &&
        !find_piece(game, sight->from, sight->dir)) {
        notices_add(&game->notices, NOTICE_HINT, "Aim at a piece first");
        return;
    }
    game->photo.subject = subject;
    game->photo.framed_early = false;
    frame_subject(game);
}

static void end_replay(game *game) {
    if (game->photo.started_replay && game->player.tool == &replay_tool)
        tools_take(game, &can_tool);
    game->photo.started_replay = false;
}

// A new replay starts on its last seconds, which are most often what the player has just watched.
static bool begin_replay(game *game) {
    game_photo *photo = &game->photo;
    const playback *playback = &game->player.playback;
    if (game->player.tool != &replay_tool) {
        replay_start(game, 0);
        photo->started_replay = game->player.tool == &replay_tool;
    }
    double latest = fmax(0, playback->duration - photo->panel.seconds);
    photo->panel.start = photo->started_replay ? latest : fmin(playback->time, latest);
    photo->shown_start = NAN;
    return game->player.tool == &replay_tool;
}

// Acts on a change of the kind or the shape.
static void follow_choices(game *game) {
    game_photo *photo = &game->photo;
    photo_panel *panel = &photo->panel;
    if (panel->kind != photo->kind && panel->kind == PHOTO_REPLAY && !begin_replay(game))
        panel->kind = photo->kind;
    if (panel->kind != PHOTO_REPLAY)
        end_replay(game);
    float aspect = photo_panel_aspect(panel);
    bool flatness_changed = (panel->kind == PHOTO_PAINT) != (photo->kind == PHOTO_PAINT);
    photo->kind = panel->kind;
    // Only the paint alone can be seen from behind a wall.
    if ((flatness_changed && photo->finder.clearance > 0) ||
        (!photo->finder.moved && (flatness_changed || aspect != photo->aspect)))
        frame_subject(game);
    else if (aspect > 0)
        viewfinder_set_lens(&photo->finder, photo->finder.focal_length, aspect);
    photo->aspect = aspect;
    measure_file(game);
}

// The replay rests at the start of the stretch, and a preview stops at its end.
static void follow_replay(game *game) {
    photo_panel *panel = &game->photo.panel;
    playback *playback = &game->player.playback;
    if (game->player.tool != &replay_tool) {
        panel->playing = false;
        return;
    }
    if (panel->kind == PHOTO_REPLAY && panel->start != game->photo.shown_start) {
        playback->time = game->photo.shown_start = panel->start;
        panel->playing = false;
    }
    panel->playing &=
        panel->kind == PHOTO_REPLAY && playback->time < fmin(panel->start + panel->seconds, playback->duration);
    playback->paused = !panel->playing;
    playback->speed = 1;
    panel->time = playback->time;
    panel->duration = playback->duration;
}

static void toggle_preview(game *game) {
    photo_panel *panel = &game->photo.panel;
    playback *playback = &game->player.playback;
    game->photo.held_focus = make_view(game, 1, 1).focus;
    panel->playing = !panel->playing;
    if (playback->time >= fmin(panel->start + panel->seconds, playback->duration))
        playback->time = panel->start;
}

static photo_subject first_subject(game *game, photo_kind kind) {
    const sight *sight = &game->player.sight;
    if (game->photo.panel.offers_model)
        return PHOTO_MODEL;
    return kind != PHOTO_REPLAY && find_piece(game, sight->from, sight->dir) ? PHOTO_PIECE : PHOTO_PLAYER;
}

// A piece that was still being baked when it was framed may have grown since.
static void follow_baking(game *game) {
    game_photo *photo = &game->photo;
    if (!photo->framed_early || game->level.info->unbaked > 0)
        return;
    photo->framed_early = false;
    if (photo->finder.moved || photo->kind == PHOTO_REPLAY)
        return;
    photo->subject = first_subject(game, photo->kind);
    photo->announced = false;
    frame_subject(game);
    measure_file(game);
}

static void open_screen(game *game, photo_kind kind) {
    game_photo *photo = &game->photo;
    const game_player *player = &game->player;
    hand_dry(&game->player.hand, &game->level.gate);
    if (photo->panel.seconds == 0)
        photo->panel = photo_panel_make(game->level.info->software);
    photo->panel.offers_model = !game->session.clips.place;
    photo->panel.hidden = photo->panel.aiming = photo->panel.playing = photo->holding = false;
    photo->finder.camera = player->camera;
    photo->finder.camera.orthographic = false; // a photo has a lens
    photo->subject = first_subject(game, kind);
    photo->framed_early = photo->subject != PHOTO_MODEL && game->level.info->unbaked > 0;
    photo->panel.kind = kind;
    photo->kind = kind == PHOTO_REPLAY ? PHOTO_TIME_LAPSE : kind;
    photo->open = true;
    frame_subject(game);
    follow_choices(game);
    panels_show(game, SCREEN_PHOTO);
}

static void take(game *game) {
    photo_panel *panel = &game->photo.panel;
    if (!photo_is_video(panel->kind)) {
        panel->taking = true;
        return;
    }
    sb_view view = make_view(game, panel->width, panel->height);
    const char *ending = panel->format == PHOTO_WEBP ? ".webp" : ".mp4";
    if (panel->kind == PHOTO_TIME_LAPSE)
        jobs_start_time_lapse(game, &view, panel->seconds, ending);
    else
        jobs_start_replay(game, &view, panel->start, fmin(panel->start + panel->seconds, panel->duration), ending);
}

// The key opens the screen, or else turns to its kind, or else takes the picture.
static void press(game *game, int asked) {
    photo_panel *panel = &game->photo.panel;
    photo_kind kind = (photo_kind)asked;
    if (kind == PHOTO_TIME_LAPSE && game->player.tool == &replay_tool && !game->photo.started_replay)
        kind = PHOTO_REPLAY;
    if (!is_shown(game))
        open_screen(game, kind);
    else if (panel->kind == kind || (photo_is_video(panel->kind) && photo_is_video(kind)))
        take(game);
    else if (!panel->taking)
        panel->kind = kind;
}

static void drag(game *game, const input_frame *input, const input_move *move) {
    game_photo *photo = &game->photo;
    rect screen = draw_screen(game->interface.draw);
    rect frame = photo_panel_frame(&photo->panel, screen, photo->finder.camera.aspect);
    vec2s at = {{move->x * screen.width, move->y * screen.height}};
    float counts = input->counts_down * frame.height / screen.height;
    if (input->drag) {
        viewfinder_circle(&photo->finder, game->level.world, move->dx * CIRCLE_DEGREES, move->dy * CIRCLE_DEGREES);
    } else if (photo->holding && move->spray) {
        photo->travel += hypotf(move->dx, move->dy);
        if (photo->travel >= INPUT_CLICK_TRAVEL)
            viewfinder_aim(&photo->finder, move->dx / counts, move->dy / counts);
    } else if (photo->holding && photo->travel < INPUT_CLICK_TRAVEL) {
        photo->finder.focus =
            (vec2s){{glm_clamp_zo((at.x - frame.x) / frame.width), glm_clamp_zo((at.y - frame.y) / frame.height)}};
    }
    if (input->clicked && move == &input->moves[input->move_count - 1] && rect_holds(frame, at.x, at.y)) {
        photo->holding = true;
        photo->travel = 0;
    }
    photo->holding &= move->spray;
}

static void steer(game *game, const input_frame *input, float seconds) {
    game_photo *photo = &game->photo;
    viewfinder *finder = &photo->finder;
    const sb_world *world = game->level.world;
    for (int i = 0; i < input->move_count; i++)
        drag(game, input, &input->moves[i]);
    // A gamepad's A and B belong to the panel, so there the run button turns both sticks to other uses.
    bool pad = game->input.using_pad, shifted = pad && input->run;
    float x = input->stick_x * fabsf(input->stick_x) * seconds, y = input->stick_y * fabsf(input->stick_y) * seconds;
    if (shifted)
        viewfinder_circle(finder, world, -x * STICK_DEGREES, -y * STICK_DEGREES);
    else
        viewfinder_aim(finder, -x * STICK_AIM, -y * STICK_AIM);
    float step = input->control ? 0 : MOVE_SPEED * seconds * (input->run && !pad ? 3.0f : 1.0f);
    float up = pad ? (shifted ? input->walk_ahead : 0) : (float)(input->jump - input->crouch);
    viewfinder_move(finder, world, input->walk_right * step, up * step / 2, shifted ? 0 : input->walk_ahead * step);
    if (input->wheel != 0) {
        viewfinder_set_lens(finder, finder->focal_length * powf(ZOOM_STEP, input->wheel), finder->camera.aspect);
        finder->moved = true;
    }
    photo->panel.aiming = input->drag || (photo->holding && photo->travel >= INPUT_CLICK_TRAVEL) || x != 0 || y != 0;
    if (input->trigger > 0) {
        input_consume_press(&game->input);
        take(game);
    }
}

static void free_picture(game *game) {
    game_photo *photo = &game->photo;
    if (photo->framebuffer)
        game->window.gl.DeleteFramebuffers(1, &photo->framebuffer);
    photo->framebuffer = 0;
    image_texture_free(&photo->picture, &game->window.gl);
}

static void shoot(game *game) {
    game_photo *photo = &game->photo;
    sb_view view = make_view(game, photo->panel.width, photo->panel.height);
    if (painting_catch_up(&game->painting))
        jobs_start_photo(game, &view);
    else
        notices_add(&game->notices, NOTICE_WARNING, "The photo was not taken, as the painting is still being baked");
    photo->panel.taking = photo->announced = false;
}

static void leave(game *game) {
    if (game->photo.panel.taking)
        shoot(game);
    end_replay(game);
    free_picture(game);
    game->photo.open = false;
}

void photo_mode_update(game *game, float seconds) {
    game_photo *photo = &game->photo;
    if (!photo->open)
        return;
    if (!is_shown(game) || game->quitting) {
        photo_mode_close(game);
        return;
    }
    follow_baking(game);
    // A large photo stalls the game, so a frame says so first.
    if (photo->panel.taking && photo->announced && game->level.info->unbaked == 0)
        shoot(game);
    if (photo->panel.taking)
        return;
    follow_choices(game);
    follow_replay(game);
    steer(game, &game->input.frame, seconds);
}

void photo_mode_close(game *game) {
    if (is_shown(game))
        panels_show(game, SCREEN_PLAY);
    if (game->photo.open)
        leave(game);
}

void photo_mode_draw_scene(game *game, float scale) {
    game_photo *photo = &game->photo;
    const GladGLContext *gl = &game->window.gl;
    draw *draw = game->interface.draw;
    rect frame = photo_panel_frame(&photo->panel, draw_screen(draw), photo->finder.camera.aspect);
    int width = (int)fmaxf(1, roundf(frame.width * draw_pixels_per_unit(draw)));
    int height = (int)fmaxf(1, roundf(frame.height * draw_pixels_per_unit(draw)));
    if (width != photo->picture.width || height != photo->picture.height) {
        free_picture(game);
        photo->picture =
            (image_texture){image_make_texture(gl, GL_RGBA8, width, height, GL_LINEAR), width, height, true};
        gl->CreateFramebuffers(1, &photo->framebuffer);
        gl->NamedFramebufferTexture(photo->framebuffer, GL_COLOR_ATTACHMENT0, photo->picture.name, 0);
    }
    sb_view view = make_view(game, width, height);
    view.framebuffer = photo->framebuffer;
    view.scale = scale;
    NOTICES_TRY(&game->notices, sb_render(game->level.renderer, &view, &cause));
}

command photo_mode_draw_panel(game *game, command navigation) {
    game_photo *photo = &game->photo;
    widgets *widgets = &game->interface.widgets;
    widgets_begin(widgets, game->interface.draw, &game->input.frame, navigation);
    if ((photo->announced = photo->panel.taking))
        widgets_ignore_input(widgets);
    photo_request request =
        photo_panel_show(&photo->panel, widgets, &photo->finder, &photo->picture, game->input.using_pad);
    widgets_end(widgets);
    if (navigation == COMMAND_GRAB)
        photo->finder.focus = (vec2s){{0.5f, 0.5f}};
    if (request.reframe)
        choose_subject(game, request.subject);
    if (request.play)
        toggle_preview(game);
    if (request.take)
        take(game);
    if (!photo->panel.taking)
        follow_choices(game);
    return request.close ? COMMAND_BACK : COMMAND_NONE;
}

const binding photo_mode_bindings[] = {
    {COMMAND_PHOTO, press, PHOTO_STILL, BINDING_IN_REPLAY | BINDING_ON(SCREEN_PHOTO)},
    {COMMAND_PAINT_PHOTO, press, PHOTO_PAINT, BINDING_IN_REPLAY | BINDING_ON(SCREEN_PHOTO)},
    {COMMAND_TIME_LAPSE, press, PHOTO_TIME_LAPSE, BINDING_IN_REPLAY | BINDING_ON(SCREEN_PHOTO)},
    {0},
};
