#include "app/saved_state.h"

#include "app/opening.h"
#include "base/basics.h"
#include "base/json.h"
#include "play/camera.h"

#include <inttypes.h>

static path player_file(void) {
    return path_format("%s/player.json", folders_get(FOLDERS_DATA).text);
}

static void read_color(const cJSON *item, sb_color *color) {
    const char *text = cJSON_GetStringValue(item);
    if (text && text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
        *color = (sb_color)strtoul(text + 1, NULL, 16);
}

static cJSON *make_color(sb_color color) {
    return cJSON_CreateString(path_format("#%06x", color).text);
}

// The index of the member's text among the names, or `otherwise`.
static int read_name(const cJSON *object, const char *key, const char *const *names, int count, int otherwise) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    for (int i = 0; text && i < count; i++)
        if (!SDL_strcasecmp(text, names[i]))
            return i;
    return otherwise;
}

static void read_slot(const cJSON *object, palette_slot *slot) {
    read_color(cJSON_GetObjectItem(object, "color"), &slot->color);
    slot->kept = cJSON_HasObjectItem(object, "cap");
    slot->cap = (sb_cap)read_name(object, "cap", hand_cap_names, HAND_CAPS, (int)slot->cap);
    slot->finish = (sb_finish)read_name(object, "finish", hand_finish_names, HAND_FINISHES, (int)slot->finish);
}

static cJSON *make_slot(palette_slot slot) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "color", make_color(slot.color));
    if (slot.kept) {
        cJSON_AddStringToObject(object, "cap", hand_cap_names[slot.cap]);
        cJSON_AddStringToObject(object, "finish", hand_finish_names[slot.finish]);
    }
    return object;
}

static void read_hand(const cJSON *object, hand *hand) {
    palette_slot can = {hand->grip.color, true, hand->grip.cap, hand->grip.finish};
    read_slot(object, &can);
    hand->grip.color = can.color;
    hand->grip.cap = can.cap;
    hand->grip.finish = can.finish;
    json_file_get_number(object, "distance", HAND_MIN_GAP, HAND_MAX_GAP, &hand->gap);
    json_file_get_number(object, "pressure", HAND_MIN_PRESSURE, 1, &hand->pressure);
    json_file_get_number(object, "fan_angle", -90, 90, &hand->fan_angle);
    json_file_get_number(object, "smoothing", 0, 1, &hand->smoothing);
    json_file_get_number(object, "splat_size", HAND_MIN_SPLAT, HAND_MAX_SPLAT, &hand->splat_size);
    json_file_get_flag(object, "drips", &hand->grip.drips);
    json_file_get_flag(object, "straight", &hand->straight);
    json_file_get_flag(object, "random_splats", &hand->random_splats);
}

static cJSON *make_hand(const hand *hand) {
    cJSON *object = make_slot((palette_slot){hand->grip.color, true, hand->grip.cap, hand->grip.finish});
    json_file_add_number(object, "distance", hand->gap);
    json_file_add_number(object, "pressure", hand->pressure);
    json_file_add_number(object, "fan_angle", hand->fan_angle);
    json_file_add_number(object, "smoothing", hand->smoothing);
    json_file_add_number(object, "splat_size", hand->splat_size);
    cJSON_AddBoolToObject(object, "drips", hand->grip.drips);
    cJSON_AddBoolToObject(object, "straight", hand->straight);
    cJSON_AddBoolToObject(object, "random_splats", hand->random_splats);
    return object;
}

static cJSON *make_player(const game *game) {
    const palette *palette = &game->player.palette;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddItemToObject(root, "can", make_hand(&game->player.hand));
    cJSON *slots = cJSON_AddArrayToObject(root, "slots"), *colors = cJSON_AddArrayToObject(root, "recent_colors");
    cJSON *folders = cJSON_AddArrayToObject(root, "folders");
    for (int i = 0; i < PALETTE_SLOTS; i++)
        cJSON_AddItemToArray(slots, make_slot(palette->slots[i]));
    for (int i = 0; i < palette->recent_count; i++)
        cJSON_AddItemToArray(colors, make_color(palette->recent[i]));
    for (int i = 0; i < game->recent.count; i++)
        cJSON_AddItemToArray(folders, cJSON_CreateString(game->recent.items[i].text));
    return root;
}

void saved_state_load_player(game *game) {
    game_player *player = &game->player;
    cJSON *root = json_file_read(player_file().text, &game->notices);
    read_hand(cJSON_GetObjectItem(root, "can"), &player->hand);
    for (int i = 0; i < PALETTE_SLOTS; i++)
        read_slot(cJSON_GetArrayItem(cJSON_GetObjectItem(root, "slots"), i), &player->palette.slots[i]);
    // These lists have the latest first, so they are added from the end.
    const cJSON *colors = cJSON_GetObjectItem(root, "recent_colors"), *folders = cJSON_GetObjectItem(root, "folders");
    for (int i = SDL_min(cJSON_GetArraySize(colors), PALETTE_RECENT); i-- > 0;) {
        sb_color color = 0;
        read_color(cJSON_GetArrayItem(colors, i), &color);
        palette_add_recent(&player->palette, color);
    }
    for (int i = SDL_min(cJSON_GetArraySize(folders), FOLDERS_MAX_RECENT); i-- > 0;)
        if (cJSON_IsString(cJSON_GetArrayItem(folders, i)))
            folders_add_recent(&game->recent, cJSON_GetArrayItem(folders, i)->valuestring);
    cJSON_Delete(root);
    game->known_player = make_player(game);
}

static bool read_pose(const cJSON *object, sb_pose *pose) {
    float at[3], turn[4];
    if (!json_file_get_numbers(object, "position", at, 3) || !json_file_get_numbers(object, "rotation", turn, 4))
        return false;
    *pose = (sb_pose){{at[0], at[1], at[2]}, {turn[0], turn[1], turn[2], turn[3]}};
    return true;
}

static cJSON *add_pose(cJSON *root, const char *key, sb_pose pose) {
    cJSON *object = cJSON_AddObjectToObject(root, key);
    json_file_add_numbers(object, "position", vec_in(pose.position).raw, 3);
    json_file_add_numbers(object, "rotation",
                          (float[]){pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w}, 4);
    return object;
}

// A viewpoint may be inside a wall of the next version of a model, so the view is kept with the scene's fingerprint.
static path fingerprint_of(const game *game) {
    return path_format("%016" PRIx64, game->session.level.info->fingerprint);
}

static void read_view(game *game, const cJSON *object) {
    camera camera = game->player.camera;
    char fingerprint[32] = "";
    json_file_get_text(object, "scene", fingerprint, sizeof fingerprint);
    if (strcmp(fingerprint, fingerprint_of(game).text) != 0 || !json_file_get_numbers(object, "eye", camera.eye.raw, 3))
        return;
    json_file_get_number(object, "yaw", -180, 180, &camera.yaw);
    json_file_get_number(object, "pitch", -89, 89, &camera.pitch);
    camera.orbit = json_file_get_numbers(object, "pivot", camera.pivot.raw, 3);
    camera.distance = fmaxf(glms_vec3_distance(camera.eye, camera.pivot), 1e-6f);
    json_file_get_number(object, "radius", 1e-6f, 1e12f, &camera.radius);
    json_file_get_number(object, "fov", SETTINGS_MIN_FOV, SETTINGS_MAX_FOV, &camera.fov);
    opening_place_player(game, &camera);
}

static void add_view(cJSON *root, const game *game) {
    camera camera = game->player.camera;
    camera_end_steady(&camera);
    cJSON *object = cJSON_AddObjectToObject(root, "view");
    cJSON_AddStringToObject(object, "scene", fingerprint_of(game).text);
    json_file_add_numbers(object, "eye", camera.eye.raw, 3);
    json_file_add_number(object, "yaw", camera.yaw);
    json_file_add_number(object, "pitch", camera.pitch);
    if (!camera.orbit)
        return;
    json_file_add_numbers(object, "pivot", camera.pivot.raw, 3);
    json_file_add_number(object, "radius", camera.radius);
    json_file_add_number(object, "fov", camera.fov);
}

static void read_sketch(game *game, const cJSON *object) {
    projector *projector = &game->player.projector;
    projector_place place = {.pinned = true, .size = 1, .opacity = 1};
    path file = painting_extra(game->session.painting.file.text, PAINTING_SKETCH);
    sb_error error;
    if (!read_pose(object, &place.pose) ||
        !notices_check(&game->notices, image_texture_load(&projector->picture, &game->window.gl, file.text, &error),
                       &error))
        return;
    json_file_get_number(object, "size", 1e-4f, 1e5f, &place.size);
    json_file_get_number(object, "opacity", PROJECTOR_MIN_OPACITY, 1, &place.opacity);
    json_file_get_flag(object, "hidden", &projector->hidden);
    projector->place = place;
    projector_lay(projector, game->session.level.world);
}

void saved_state_load_painting(game *game) {
    const level *level = &game->session.level;
    cJSON *root = json_file_read(painting_extra(game->session.painting.file.text, PAINTING_STATE).text, &game->notices);
    read_view(game, cJSON_GetObjectItem(root, "view"));
    read_sketch(game, cJSON_GetObjectItem(root, "sketch"));
    float layer = 0;
    json_file_get_number(root, "layer", 0, SB_MAX_LAYERS - 1, &layer);
    game->player.hand.grip.layer = (uint32_t)layer;
    sb_pose pose;
    if (level->info->stencil_image && read_pose(cJSON_GetObjectItem(root, "wrapped_stencil"), &pose))
        surface_grid_wrap(&game->player.stencil.up_grid, level->world, pose, level->info->stencil_width,
                          level->info->stencil_height);
    cJSON_Delete(root);
}

static cJSON *make_painting(const game *game) {
    const projector *projector = &game->player.projector;
    const projector_place *place = projector->adjusting ? &projector->before : &projector->place;
    cJSON *root = cJSON_CreateObject();
    add_view(root, game);
    cJSON_AddNumberToObject(root, "layer", game->player.hand.grip.layer);
    if (place->pinned) {
        cJSON *sketch = add_pose(root, "sketch", place->pose);
        json_file_add_number(sketch, "size", place->size);
        json_file_add_number(sketch, "opacity", place->opacity);
        cJSON_AddBoolToObject(sketch, "hidden", projector->hidden);
    }
    if (game->player.stencil.up_grid.curved)
        add_pose(root, "wrapped_stencil", game->player.stencil.up_grid.pose);
    return root;
}

void saved_state_save(game *game) {
    painting *painting = &game->session.painting;
    notices *notices = &game->notices;
    sb_error error;
    // While the painting itself cannot be saved, that is the only error to show.
    bool saved = painting_flush(painting);
    if (json_file_write(player_file().text, &game->known_player, make_player(game), notices, &error) != SB_OK && saved)
        notices_add(notices, NOTICE_ERROR, "The cans were not saved: %s", error.message);
    path state = painting_extra(painting->file.text, PAINTING_STATE);
    if (saved && json_file_write(state.text, NULL, make_painting(game), notices, &error) != SB_OK)
        notices_add(notices, NOTICE_ERROR, "The view was not saved: %s", error.message);
}
