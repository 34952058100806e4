// A logo: a picture that is placed on a surface with a live preview, and stamped there in its own colours.
#include "app/panels.h"
#include "app/tools.h"

#define FIRST_SIZE 0.25f // of the screen's height
#define SIZE_RANGE 6.0f  // the slider runs from the model's radius, doubled, down through this many halvings
#define TURN_STEP 5.0f   // degrees
#define THROW 4.0f       // diagonals from the projector to the surface, so that the rays are nearly parallel
#define REACH 0.5f       // diagonals beyond the surface, to which the logo follows a curve at full strength
#define FADE_START 0.75f // of a ray's range

static void free_picture(game *game) {
    image_png_free(&game->player.studio.logo.png);
    image_texture_free(&game->player.studio.logo.preview, &game->window.gl);
}

// After a failure the last picture stays.
static bool load_picture(game *game, path file) {
    logo *logo = &game->player.studio.logo;
    const GladGLContext *gl = &game->window.gl;
    image_texture preview = {0};
    image_png png;
    if (!NOTICES_TRY(&game->notices, image_texture_load(&preview, gl, file.text, &cause)) ||
        !NOTICES_TRY(&game->notices, image_png_read(&png, gl, file.text, &preview, &cause))) {
        image_texture_free(&preview, gl);
        return false;
    }
    free_picture(game);
    logo->png = png;
    logo->preview = preview;
    logo->file = file;
    return true;
}

// The size and the turn stay as they were, so that a second stamp can match the first.
static void take(game *game) {
    logo *logo = &game->player.studio.logo;
    tools_take(game, &logo_tool);
    if (logo->size == 0) {
        logo->size = FIRST_SIZE * game->player.camera.distance * tanf(glm_rad(game->player.camera.fov / 2)) * 2;
        logo->opacity = 1;
    }
}

static void open_file(game *game, int unused) {
    if (load_picture(game, game->file))
        take(game);
}

// A stencil that is in hand becomes the logo. Otherwise the last picture is read again, as it may have been edited.
static void take_or_browse(game *game, int unused) {
    const stencil *stencil = &game->player.stencil;
    path file = game->player.tool == &stencil_tool ? path_format("%s", stencil->files[stencil->chosen])
                                                   : game->player.studio.logo.file;
    if (folders_file_size(file.text) > 0 && load_picture(game, file))
        take(game);
    else
        panels_browse(game, COMMAND_OPEN_LOGO);
}

// The decal that would stamp the logo where it lies. Its projector stands square to the surface, and short of anything
// that would be in its way.
static sb_event make_decal(const game *game) {
    const logo *logo = &game->player.studio.logo;
    float width = (float)logo->preview.width, height = (float)logo->preview.height;
    float diagonal = logo->size * hypotf(width, height) / fmaxf(width, height);
    sight sight = logo->place;
    sight.hit.normal = piece_wall_normal(game->level.world, vec_out(sight.from), sight.hit, logo->size / 8);
    sb_pose pose = camera_pose_in_sight(&sight, logo->turn, 0.01f * diagonal, 0);
    mat3s axes = glms_quat_mat3(quat_in(pose.rotation));
    vec3s axis = glms_vec3_negate(axes.col[2]), level = glms_vec3_cross(axis, GLMS_YUP);
    // A ray's roll is measured from the level, which is ill defined near the vertical.
    if (glms_vec3_norm(level) < 1e-2f) {
        axis = (vec3s){{0, copysignf(1, axis.y), 0}};
        level = glms_vec3_cross(axis, (vec3s){{0, 0, -1}});
    }
    sb_hit behind =
        sb_raycast(game->level.world, pose.position, vec_out(glms_vec3_negate(axis)), THROW * diagonal, (sb_object){0});
    float distance = behind.object.id ? fmaxf(0.9f * behind.distance, 0.3f * diagonal) : THROW * diagonal;
    sb_event decal = sb_make_event(SB_OP_DECAL);
    decal.from = vec_out(vec_along(vec_in(sight.hit.point), axis, -distance));
    decal.dir = vec_out(axis);
    decal.angle = glm_deg(atanf(diagonal / 2 / distance));
    decal.roll =
        glm_deg(atan2f(glms_vec3_dot(axes.col[0], glms_vec3_cross(axis, level)), glms_vec3_dot(axes.col[0], level)));
    decal.range = (distance + REACH * diagonal) / FADE_START;
    decal.flip = logo->flipped ? SB_ON : SB_KEEP;
    decal.opacity = logo->opacity;
    decal.layer = game->player.hand.grip.layer;
    // The metals would tint it, and buff would take paint off.
    decal.finish = game->player.hand.grip.finish == SB_FINISH_GLOSS ? SB_FINISH_GLOSS : SB_FINISH_MATTE;
    return decal;
}

static void stamp(game *game, int unused) {
    logo *logo = &game->player.studio.logo;
    gate *gate = &game->level.gate;
    if (!logo->place.hit.object.id) {
        notices_add(&game->notices, NOTICE_HINT, "Click the model to place the logo first");
        return;
    }
    if (!can_may_paint(game))
        return;
    hand_dry(&game->player.hand, gate);
    sb_event decal = make_decal(game);
    decal.image = painting_add_image(&game->painting, logo->png.bytes, logo->png.size);
    if (!decal.image || !gate_apply(gate, sb_make_event(SB_OP_STROKE)) || !gate_apply(gate, decal))
        return;
    notices_add(&game->notices, NOTICE_HINT, "Stamped %s%s. Ctrl+Z undoes it", stencil_name(logo->file.text).text,
                symmetry_is_on(game) ? " on both sides" : "");
    logo->pinned = false;
    tools_take(game, &can_tool);
}

static void place_or_stamp(game *game, int unused) {
    logo *logo = &game->player.studio.logo;
    if (logo->pinned)
        stamp(game, 0);
    else
        logo->pinned = logo->place.hit.object.id;
}

// It follows the pointer until a click pins it, and is then dragged.
static void update(game *game, const input_frame *input) {
    logo *logo = &game->player.studio.logo;
    const sight *sight = &game->player.sight;
    bool dragged = input->clicked || input->moves[input->move_count - 1].spray || input->trigger > 0;
    if (game->interface.screen != SCREEN_PLAY)
        return;
    game->input.frame.clicked = false;
    game->input.frame.trigger = 0;
    if (!logo->pinned)
        logo->place.hit.object.id = 0;
    if (!sight->hit.object.id || game->interface.dock.pointed_at || (logo->pinned && !dragged))
        return;
    logo->place = *sight;
    logo->pinned |= dragged;
}

static float largest_size(const game *game) {
    return 2 * game->player.camera.radius;
}

static void adjust(game *game, float notches, float right, float up) {
    logo *logo = &game->player.studio.logo;
    logo->size = glm_clamp(logo->size * powf(1.06f, notches + up), 1e-4f * largest_size(game), 4 * largest_size(game));
    logo->turn = remainderf(logo->turn + right * TURN_STEP, 360);
}

static rect show_panel(game *game, widgets *widgets) {
    logo *logo = &game->player.studio.logo;
    side_panel side = side_panel_begin(widgets, "LOGO", 18 + 3 * SIDE_PANEL_SLIDER + 2 * SIDE_PANEL_ROW + 18 + 6);
    side_panel_note(&side, widgets->draw, stencil_name(logo->file.text).text);
    float halvings = log2f(logo->size / largest_size(game));
    float chosen = side_panel_slider(&side, widgets, "Size", path_format("%.3g m", logo->size).text, halvings,
                                     -SIZE_RANGE, 0, 150);
    logo->size = chosen == halvings ? logo->size : largest_size(game) * exp2f(chosen);
    logo->turn =
        side_panel_slider(&side, widgets, "Turn", path_format("%.0f°", logo->turn).text, logo->turn, -180, 180, 72);
    logo->opacity = side_panel_slider(&side, widgets, "Opacity", path_format("%.0f%%", logo->opacity * 100).text,
                                      logo->opacity, 0.05f, 1, 19);
    rect row = widgets_row(&side.room, SIDE_PANEL_ROW);
    logo->flipped ^= side_panel_button(widgets, widgets_column(row, 0, 2), NULL, "Flip", logo->flipped);
    if (side_panel_button(widgets, widgets_column(row, 1, 2), NULL, "Other picture…", false))
        panels_browse(game, COMMAND_OPEN_LOGO);
    side_panel_note(&side, widgets->draw,
                    symmetry_is_on(game) ? "It goes on both sides" : "Symmetry puts it on both sides");
    if (side_panel_button(widgets, widgets_row(&side.room, SIDE_PANEL_ROW + 6), NULL, "Stamp", logo->pinned))
        stamp(game, 0);
    if (side.done)
        tools_take(game, &can_tool);
    return side.box;
}

static void overlay(game *game) {
    bool pinned = game->player.studio.logo.pinned;
    const hud_hint hints[] = {
        {!pinned, "Click", "A", "place it"}, {pinned, "Enter", "A", "stamp it"}, {pinned, "Drag", "RT", "move it"},
        {true, "Wheel", "LB RB", "size"},    {true, "← →", "← →", "turn"},       {true, "Esc", "B", "cancel"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
}

static void show(game *game, effects_state *effects) {
    const logo *logo = &game->player.studio.logo;
    if (game->player.tool == &logo_tool && logo->place.hit.object.id && !game->interface.overlay_hidden)
        effects->marks.logo = (surface_marks_logo){logo->preview, make_decal(game)};
}

// The choice of picture outlasts the painting.
static void forget(game *game) {
    free_picture(game);
    game->player.studio.logo = (logo){.file = game->player.studio.logo.file};
}

static const binding overrides[] = {
    {COMMAND_ACCEPT, place_or_stamp, 0, BINDING_PAD}, {COMMAND_ACCEPT, stamp, 0, 0}, TOOLS_WAYS_OUT, {0}};

static const binding bindings[] = {
    {COMMAND_LOGO, take_or_browse, 0, 0},
    {COMMAND_OPEN_LOGO, open_file, 0, BINDING_ON_PANELS | BINDING_OPENS},
    {0},
};

const tool logo_tool = {.overrides = overrides,
                        .keeps_wheel = true,
                        .adjust = adjust,
                        .update = update,
                        .overlay = overlay,
                        .panel = show_panel,
                        .bindings = bindings,
                        .show = show,
                        .close = forget};
