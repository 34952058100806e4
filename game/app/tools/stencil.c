// A stencil: choosing its picture, placing it against a surface, and keeping a wrapped one flush as it is sprayed.
#include "app/tools.h"

#include <stb_image.h>

#define FLUSH 0.002f // metres: as near as it lies without sinking in
#define LIFT_STEP 0.01f
#define MAX_LIFT 0.15f
#define TURN_STEP 15.0f // degrees

static void add_file(void *user, const char *file) {
    stencil *stencil = user;
    if (!path_has_extension(file, ".png."))
        return;
    if (stencil->count == GAME_MAX_STENCILS)
        free(stencil->files[--stencil->count]);
    stencil->files[stencil->count] = strdup(file);
    stencil->count += stencil->files[stencil->count] != NULL;
}

void stencil_init(stencil *stencil) {
    *stencil = (struct stencil){.size = 0.7f};
    folders_list(folders_asset("stencils").text, add_file, stencil);
    folders_list(folders_file(FOLDERS_DATA, "stencils").text, add_file, stencil);
}

void stencil_free(stencil *stencil) {
    for (int i = 0; i < stencil->count; i++)
        free(stencil->files[i]);
    SDL_free(stencil->png);
}

path stencil_name(const char *file) {
    bool own = !strcmp(path_parent(file).text, folders_file(FOLDERS_DATA, "stencils").text);
    return own ? path_stem(path_stem(file).text) : path_stem(file);
}

static sb_result take(game *game, const char *file, sb_error *error) {
    stencil *stencil = &game->player.stencil;
    uint8_t *png = NULL;
    size_t size = 0;
    RETURN_IF_FAILED(folders_read(file, IMAGE_PNG_MAX_BYTES, &png, &size, error));
    int width = 0, height = 0;
    sb_error cause;
    sb_result result = SB_OK;
    if (size < 4 || memcmp(png, "\x89PNG", 4) != 0 || !stbi_info_from_memory(png, (int)size, &width, &height, NULL))
        result = FAIL(error, SB_ERROR_FORMAT, "%s is not a PNG picture", file);
    else if (effects_set_stencil(game->level.effects, png, size, &cause) != SB_OK)
        result = FAIL(error, cause.code, "%s: %s", file, cause.message);
    SDL_free(result == SB_OK ? stencil->png : png);
    RETURN_IF_FAILED(result);
    stencil->png = png;
    stencil->png_size = image_png_strip(png, size);
    stencil->aspect = (float)width / (float)height;
    stencil->shown = 0;
    tools_take(game, &stencil_tool);
    return SB_OK;
}

// Takes the chosen stencil, or the next one if it is in hand already.
static void take_next(game *game, int unused) {
    stencil *stencil = &game->player.stencil;
    bool in_hand = game->player.tool == &stencil_tool;
    if (!stencil->count) {
        notices_add(&game->notices, NOTICE_ERROR, "There are no stencils. Drop a PNG on the window");
        return;
    }
    stencil->chosen = cycle(stencil->chosen, in_hand, stencil->count);
    if (NOTICES_TRY(&game->notices, take(game, stencil->files[stencil->chosen], &cause)))
        notices_add(&game->notices, NOTICE_HINT, "Stencil: %s", stencil_name(stencil->files[stencil->chosen]).text);
    else if (!in_hand)
        stencil->chosen = cycle(stencil->chosen, 1, stencil->count);
}

// Adds the PNG to the list too. A copy goes into the player's data folder, for later games.
static void open_file(game *game, int unused) {
    stencil *stencil = &game->player.stencil;
    const char *file = game->file.text;
    if (!NOTICES_TRY(&game->notices, take(game, file, &cause)))
        return;
    if (game->player.camera.mode == CAMERA_ORBIT)
        notices_add(&game->notices, NOTICE_INFO, "This is a stencil. To stamp it in its own colours, choose Logo now");
    // The checksum keeps two pictures of one name apart, and one picture from being kept twice.
    path kept = path_format("%s/%.100s.%04x.png", folders_file(FOLDERS_DATA, "stencils").text, stencil_name(file).text,
                            SDL_crc16(0, stencil->png, stencil->png_size));
    if (NOTICES_TRY(&game->notices, folders_write(kept.text, stencil->png, stencil->png_size, &cause)))
        file = kept.text;
    for (stencil->chosen = 0; stencil->chosen < stencil->count; stencil->chosen++)
        if (!strcmp(stencil->files[stencil->chosen], file))
            return;
    add_file(stencil, file);
    stencil->chosen = SDL_max(0, stencil->count - 1);
}

static void project_instead(game *game, int unused) {
    game->file = path_format("%s", game->player.stencil.files[game->player.stencil.chosen]);
    sketch_open(game, 0);
}

static void place_card(gate *gate, uint32_t image, const surface_grid *grid, sb_pose pose) {
    sb_event place = sb_make_event(SB_OP_STENCIL);
    place.image = image;
    place.pose = pose;
    place.width = grid->width;
    place.height = grid->height;
    gate_apply(gate, place);
}

static void put_up(game *game, int unused) {
    stencil *stencil = &game->player.stencil;
    level *level = &game->level;
    if (!game->player.sight.hit.object.id) {
        notices_add(&game->notices, NOTICE_HINT, "Point at a surface to place the stencil");
        return;
    }
    tools_take(game, &can_tool);
    uint32_t image = painting_add_image(&game->painting, stencil->png, stencil->png_size);
    if (!image)
        return;
    stencil->up_grid = stencil->grid;
    place_card(&level->gate, image, &stencil->grid, stencil->grid.pose);
}

static void take_down(game *game, int unused) {
    if (game->player.tool == &stencil_tool)
        tools_take(game, &can_tool);
    if (game->level.info->stencil_image)
        gate_apply(&game->level.gate, sb_make_event(SB_OP_STENCIL));
}

const surface_grid *stencil_wrapped(const game *game) {
    const surface_grid *grid = &game->player.stencil.up_grid;
    return game->level.info->stencil_image && grid->curved ? grid : NULL;
}

void stencil_roll_to(game *game, vec3s point, float reach) {
    const surface_grid *grid = stencil_wrapped(game);
    const sb_world_info *info = game->level.info;
    if (!grid)
        return;
    sb_pose pose = surface_grid_tangent_pose(grid, point, reach);
    if (glms_vec3_distance(vec_in(pose.position), vec_in(info->stencil_pose.position)) > 1e-4f * grid->width)
        place_card(&game->level.gate, info->stencil_image, grid, pose);
}

static void adjust(game *game, float notches, float right, float up) {
    stencil *stencil = &game->player.stencil;
    stencil->size = glm_clamp(stencil->size * powf(1.1f, notches), 0.05f, 5);
    stencil->turn = remainderf(stencil->turn + right * TURN_STEP, 360);
    stencil->lift = glm_clamp(stencil->lift + up * LIFT_STEP, 0, MAX_LIFT);
}

static void turn(game *game, float right, float down) {
    game->player.stencil.turn = remainderf(game->player.stencil.turn + right, 360);
}

static void update(game *game, const input_frame *input) {
    stencil *stencil = &game->player.stencil;
    float scale = camera_scale(&game->player.camera), width = stencil->size * scale * fminf(1, stencil->aspect);
    sb_pose pose = camera_pose_in_sight(&game->player.sight, stencil->turn, (FLUSH + stencil->lift) * scale, 2 * scale);
    surface_grid_wrap(&stencil->grid, game->level.world, pose, width, width / stencil->aspect);
}

static void overlay(game *game) {
    static const hud_hint hints[] = {
        {true, "Click", "A", "put it up"},       {true, "{T}", "X", "next stencil"}, {true, "Wheel", "LB RB", "size"},
        {true, "Arrows", "D-pad", "turn, lift"}, {true, "Right", "B", "cancel"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
}

// The effects have one card. It shows the stencil in hand, or else the one that is up.
static void show(game *game, effects_state *effects) {
    stencil *stencil = &game->player.stencil;
    const level *level = &game->level;
    effects->placing = game->player.tool == &stencil_tool;
    if (game->player.tool != &replay_tool)
        effects->stencil = effects->placing ? &stencil->grid : stencil_wrapped(game);
    const painting_image *up = painting_find_image(&game->painting, level->info->stencil_image);
    if (effects->placing || !up || up->number == stencil->shown)
        return;
    stencil->shown = up->number;
    NOTICES_TRY(&game->notices, effects_set_stencil(level->effects, up->png, up->size, &cause));
}

// The recording has only the flat card's last pose, and not the place from which the stencil was wrapped.
static void transfer(game *game, store_cursor json) {
    surface_grid *grid = &game->player.stencil.up_grid;
    const level *level = &game->level;
    if (json.writing ? !grid->curved : !level->info->stencil_image)
        return;
    if (store_pose(store_object(json, "wrapped_stencil"), &grid->pose) && !json.writing)
        surface_grid_wrap(grid, level->world, grid->pose, level->info->stencil_width, level->info->stencil_height);
}

static void forget(game *game) {
    game->player.stencil.shown = 0;
    game->player.stencil.up_grid.curved = false;
}

static const binding overrides[] = {
    {COMMAND_ACCEPT, put_up, 0, 0},  {COMMAND_BACK, tools_put_away, 0, 0},       {COMMAND_SPLAT, tools_put_away, 0, 0},
    {COMMAND_GRAB, take_next, 0, 0}, {COMMAND_PROJECTOR, project_instead, 0, 0}, {0},
};

static const binding bindings[] = {
    {COMMAND_STENCIL, take_next, 0, 0},
    {COMMAND_REMOVE_STENCIL, take_down, 0, 0},
    {COMMAND_OPEN_STENCIL, open_file, 0, BINDING_ON_PANELS | BINDING_OPENS},
    {0},
};

const tool stencil_tool = {.overrides = overrides,
                           .keeps_wheel = true,
                           .adjust = adjust,
                           .turn = turn,
                           .update = update,
                           .overlay = overlay,
                           .bindings = bindings,
                           .show = show,
                           .transfer = transfer,
                           .close = forget};
