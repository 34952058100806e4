// The projector's sketch: a picture that is shown on a wall, to paint by. It is no part of the world, so it blocks no
// paint and is in no photo or export.
#include "app/panels.h"
#include "app/tools.h"

#define FIRST_SIZE 2.0f // metres
#define FIRST_OPACITY 0.6f
#define MIN_OPACITY 0.1f
#define MIN_SIZE 1e-4f
#define MAX_SIZE 1e5f
#define TURN_STEP 2.5f // degrees
#define LIFT 0.002f

// Brings the grid up to date with the place.
static void lay(game *game) {
    sketch *sketch = &game->player.sketch;
    const image_texture *picture = &sketch->picture;
    float pixel = sketch->place.size / (float)SDL_max(1, SDL_max(picture->width, picture->height));
    surface_grid_wrap(&sketch->grid, game->level.world, sketch->place.pose, pixel * (float)picture->width,
                      pixel * (float)picture->height);
}

// The painting's own copy of the picture that is pinned.
static path kept_file(const game *game) {
    return painting_extra(game->painting.file.text, PAINTING_SKETCH);
}

static bool load_picture(game *game, const char *file) {
    return NOTICES_TRY(&game->notices,
                       image_texture_load(&game->player.sketch.picture, &game->window.gl, file, &cause));
}

static void take(game *game, bool following) {
    sketch *sketch = &game->player.sketch;
    if (game->player.tool != &sketch_tool || !sketch->before.pinned)
        sketch->before = sketch->place;
    tools_take(game, &sketch_tool);
    sketch->following = following;
    sketch->hidden = false;
}

void sketch_open(game *game, int unused) {
    sketch_place *place = &game->player.sketch.place;
    if (!load_picture(game, game->file.text))
        return;
    if (!place->pinned)
        *place =
            (sketch_place){false, {.rotation.w = 1}, FIRST_SIZE * camera_scale(&game->player.camera), FIRST_OPACITY};
    take(game, true);
    game->player.sketch.source = game->file;
}

static void choose(game *game, int unused) {
    panels_show(game, SCREEN_BLACKBOOK);
}

// A pinned sketch stays where it is until the player asks to move it, so that dimming it does not spoil its alignment.
static void take_or_choose(game *game, int unused) {
    if (game->player.sketch.picture.name)
        take(game, !game->player.sketch.place.pinned);
    else
        choose(game, 0);
}

static void follow(game *game, int unused) {
    game->player.sketch.following = true;
}

static void pin(game *game, int unused) {
    sketch *sketch = &game->player.sketch;
    if (sketch->following && !game->player.sight.hit.object.id) {
        notices_add(&game->notices, NOTICE_HINT, "Point at a surface to pin the sketch");
        return;
    }
    if (sketch->source.text[0])
        NOTICES_TRY(&game->notices, folders_copy(sketch->source.text, kept_file(game).text, &cause));
    sketch->source.text[0] = 0;
    sketch->place.pinned = true;
    sketch->before = sketch->place;
    tools_take(game, &can_tool);
}

static void toggle_hidden(game *game, int unused) {
    sketch *sketch = &game->player.sketch;
    sketch->hidden = sketch->place.pinned && !sketch->hidden;
    const char *state = sketch->hidden ? "The sketch is hidden" : "The sketch is shown";
    notices_add(&game->notices, NOTICE_HINT, "%s", sketch->place.pinned ? state : "No sketch is pinned up");
}

static void forget(game *game) {
    image_texture_free(&game->player.sketch.picture, &game->window.gl);
    game->player.sketch = (sketch){0};
}

static void take_away(game *game, int unused) {
    tools_take(game, &can_tool);
    forget(game);
    system_remove(kept_file(game).text);
    notices_add(&game->notices, NOTICE_HINT, "The sketch is taken away");
}

static void adjust(game *game, float notches, float right, float up) {
    sketch *sketch = &game->player.sketch;
    sketch_place *place = &sketch->place;
    place->size = glm_clamp(place->size * powf(1.06f, notches), MIN_SIZE, MAX_SIZE);
    place->opacity = glm_clamp(place->opacity + 0.1f * up, MIN_OPACITY, 1);
    sketch->turn = remainderf(sketch->turn + right * TURN_STEP, 360);
    versors turn = glms_quatv(glm_rad(-right * TURN_STEP), GLMS_ZUP);
    place->pose = pose_out(vec_in(place->pose.position), glms_quat_mul(quat_in(place->pose.rotation), turn));
    lay(game);
}

static void update(game *game, const input_frame *input) {
    sketch *sketch = &game->player.sketch;
    if (!sketch->following)
        return;
    sight sight = game->player.sight;
    float scale = camera_scale(&game->player.camera);
    if (sight.hit.object.id)
        sight.hit.normal = piece_wall_normal(game->level.world, vec_out(sight.from), sight.hit, sketch->place.size / 8);
    sketch->place.pose = camera_pose_in_sight(&sight, sketch->turn, LIFT * scale, 3 * scale);
    lay(game);
}

static void overlay(game *game) {
    bool following = game->player.sketch.following;
    const hud_hint hints[] = {
        {true, "Click", "A", "pin it"},
        {!following, "{E}", "X", "move it"},
        {true, "Wheel", "LB RB", "size"},
        {true, "Arrows", "D-pad", "turn, dim"},
        {following, "{J}", "Y", "another picture"},
        {!following, "Del", "R3", "take it away"},
        {true, "Right", "B", "cancel"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
}

static void cancel(game *game) {
    sketch *sketch = &game->player.sketch;
    sketch->place = sketch->before;
    if (sketch->place.pinned && sketch->source.text[0] && load_picture(game, kept_file(game).text))
        sketch->source.text[0] = 0;
    lay(game);
}

static void show(game *game, effects_state *effects) {
    const sketch *sketch = &game->player.sketch;
    bool in_hand = game->player.tool == &sketch_tool, shown = in_hand || (sketch->place.pinned && !sketch->hidden);
    if (shown && !game->interface.overlay_hidden && game->player.tool != &replay_tool)
        effects->sketch = (effects_sketch){&sketch->grid, sketch->picture.name, sketch->place.opacity, in_hand};
}

static void transfer(game *game, store_cursor json) {
    sketch *sketch = &game->player.sketch;
    sketch_place place = {.pinned = true, .size = 1, .opacity = 1};
    if (json.writing)
        place = game->player.tool == &sketch_tool ? sketch->before : sketch->place;
    if (!place.pinned)
        return;
    json = store_object(json, "sketch");
    bool placed = store_pose(json, &place.pose);
    store_number(json, "size", MIN_SIZE, MAX_SIZE, &place.size);
    store_number(json, "opacity", MIN_OPACITY, 1, &place.opacity);
    store_flag(json, "hidden", &sketch->hidden);
    if (!json.writing && placed && load_picture(game, kept_file(game).text)) {
        sketch->place = place;
        lay(game);
    }
}

static const binding overrides[] = {
    {COMMAND_ACCEPT, pin, 0, 0},
    {COMMAND_BACK, tools_put_away, 0, 0},
    {COMMAND_SPLAT, tools_put_away, 0, 0},
    {COMMAND_GRAB, follow, 0, 0},
    {COMMAND_CLEAR, take_away, 0, 0},
    {COMMAND_FREEZE, take_away, 0, BINDING_PAD},
    {COMMAND_PROJECTOR, choose, 0, 0},
    {COMMAND_CAN_PANEL, choose, 0, BINDING_PAD},
    {0},
};

static const binding bindings[] = {
    {COMMAND_PROJECTOR, take_or_choose, 0, 0},
    {COMMAND_HIDE_SKETCH, toggle_hidden, 0, 0},
    {COMMAND_BROWSE_SKETCH, panels_browse, COMMAND_OPEN_SKETCH, 0},
    {COMMAND_OPEN_PAGE, sketch_open, 0, 0},
    {COMMAND_OPEN_SKETCH, sketch_open, 0, BINDING_ON_PANELS | BINDING_OPENS},
    {0},
};

const tool sketch_tool = {.overrides = overrides,
                          .keeps_wheel = true,
                          .adjust = adjust,
                          .update = update,
                          .overlay = overlay,
                          .put_away = cancel,
                          .bindings = bindings,
                          .show = show,
                          .transfer = transfer,
                          .close = forget};
