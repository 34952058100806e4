#include "app/saved_state.h"

#include "app/controls.h"
#include "app/tools.h"

static void read_color(const cJSON *item, sb_color *color) {
    const char *text = cJSON_GetStringValue(item);
    if (text && text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
        *color = (sb_color)strtoul(text + 1, NULL, 16);
}

static cJSON *make_color(sb_color color) {
    return cJSON_CreateString(path_format("#%06x", color).text);
}

static void transfer_slot(store_cursor json, palette_slot *slot) {
    if (json.writing) {
        cJSON_AddItemToObject(json.node, "color", make_color(slot->color));
    } else {
        read_color(cJSON_GetObjectItem(json.node, "color"), &slot->color);
        slot->kept = cJSON_HasObjectItem(json.node, "cap");
    }
    if (json.writing && !slot->kept)
        return;
    slot->cap = (sb_cap)store_choice(json, "cap", hand_cap_names, HAND_CAPS, (int)slot->cap);
    slot->finish = (sb_finish)store_choice(json, "finish", hand_finish_names, HAND_FINISHES, (int)slot->finish);
}

static void transfer_hand(store_cursor json, hand *hand) {
    palette_slot can = {hand->grip.color, true, hand->grip.cap, hand->grip.finish};
    transfer_slot(json, &can);
    hand->grip.color = can.color;
    hand->grip.cap = can.cap;
    hand->grip.finish = can.finish;
    store_number(json, "distance", HAND_MIN_GAP, HAND_MAX_GAP, &hand->gap);
    store_number(json, "pressure", HAND_MIN_PRESSURE, 1, &hand->pressure);
    store_number(json, "fan_angle", -90, 90, &hand->fan_angle);
    store_number(json, "smoothing", 0, 1, &hand->smoothing);
    store_number(json, "style", 0, 1, &hand->style);
    store_number(json, "splat_size", HAND_MIN_SPLAT, HAND_MAX_SPLAT, &hand->splat_size);
    store_flag(json, "drips", &hand->grip.drips);
    store_flag(json, "straight", &hand->straight);
    store_flag(json, "random_splats", &hand->random_splats);
}

static cJSON *make_player(game *game) {
    palette *palette = &game->player.palette;
    cJSON *root = cJSON_CreateObject();
    transfer_hand(store_object((store_cursor){root, true}, "can"), &game->player.hand);
    cJSON *slots = cJSON_AddArrayToObject(root, "slots"), *colors = cJSON_AddArrayToObject(root, "recent_colors");
    cJSON *folders = cJSON_AddArrayToObject(root, "folders");
    for (int i = 0; i < PALETTE_SLOTS; i++) {
        cJSON_AddItemToArray(slots, cJSON_CreateObject());
        transfer_slot((store_cursor){cJSON_GetArrayItem(slots, i), true}, &palette->slots[i]);
    }
    for (int i = 0; i < palette->recent_count; i++)
        cJSON_AddItemToArray(colors, make_color(palette->recent[i]));
    for (int i = 0; i < game->recent.count; i++)
        cJSON_AddItemToArray(folders, cJSON_CreateString(game->recent.items[i].text));
    return root;
}

void saved_state_load_player(game *game) {
    game_player *player = &game->player;
    cJSON *root = store_read(folders_file(FOLDERS_DATA, "player.json").text, &game->notices);
    transfer_hand(store_object((store_cursor){root, false}, "can"), &player->hand);
    const cJSON *slots = cJSON_GetObjectItem(root, "slots");
    for (int i = 0; i < PALETTE_SLOTS; i++)
        transfer_slot((store_cursor){cJSON_GetArrayItem(slots, i), false}, &player->palette.slots[i]);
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

static void transfer_view(game *game, store_cursor json) {
    camera camera = game->player.camera;
    camera_end_steady(&camera);
    // A viewpoint may be inside a wall of the next version of a model, so it is kept with the scene's fingerprint.
    path scene = path_format("%016" PRIx64, game->level.info->fingerprint), stored = json.writing ? scene : (path){""};
    store_text(json, "scene", stored.text, sizeof stored.text);
    if (strcmp(stored.text, scene.text) != 0 || !store_numbers(json, "eye", camera.eye.raw, 3))
        return;
    store_number(json, "yaw", -180, 180, &camera.yaw);
    store_number(json, "pitch", -90, 90, &camera.pitch);
    if (json.writing && camera.mode != CAMERA_ORBIT)
        return;
    camera.mode = store_numbers(json, "pivot", camera.pivot.raw, 3) ? CAMERA_ORBIT : CAMERA_WALKING;
    camera.distance = fmaxf(glms_vec3_distance(camera.eye, camera.pivot), 1e-6f);
    store_flag(json, "orthographic", &camera.orthographic);
    store_number(json, "radius", 1e-6f, 1e12f, &camera.radius);
    store_number(json, "fov", SETTINGS_MIN_FOV, SETTINGS_MAX_FOV, &camera.fov);
    if (!json.writing)
        controls_place_player(game, &camera);
}

// The model's changes are told once, when its shape is not the one with which the painting was last open.
static void transfer_model(game *game, store_cursor json) {
    const painting *painting = &game->painting;
    path shape = path_format("%016" PRIx64, game->level.info->fingerprint), stored = json.writing ? shape : (path){""};
    store_text(json, "model", stored.text, sizeof stored.text);
    bool changed = stored.text[0] ? strcmp(stored.text, shape.text) != 0 : painting->changes.text[0];
    if (changed && painting->has_rests)
        notices_add(&game->notices, painting->changes.unrelated ? NOTICE_WARNING : NOTICE_INFO,
                    "%s has changed, and %s%s%s", path_name(game->level.scene.text),
                    painting->changes.unrelated ? "no part has the name that it had. The paint waits for those names"
                                                : "each part keeps its paint",
                    painting->changes.text[0] ? ". " : "", painting->changes.text);
}

static cJSON *transfer_painting(game *game, store_cursor json) {
    float author = (float)game->level.gate.author;
    store_number(json, "author", 0, PROTOCOL_MAX_AUTHORS - 1, &author);
    gate_set_author(&game->level.gate, (uint32_t)author);
    transfer_model(game, json);
    transfer_view(game, store_object(json, "view"));
    export_settings_transfer(&game->jobs.export_settings, store_object(json, "export"));
    float layer = (float)game->player.hand.grip.layer;
    store_number(json, "layer", 0, SB_MAX_LAYERS - 1, &layer);
    game->player.hand.grip.layer = (uint32_t)layer;
    for (const tool *const *tool = tools; *tool; tool++)
        if ((*tool)->transfer)
            (*tool)->transfer(game, json);
    return json.node;
}

void saved_state_load_painting(game *game) {
    path file = painting_extra(game->painting.file.text, PAINTING_STATE);
    cJSON_Delete(transfer_painting(game, (store_cursor){store_read(file.text, &game->notices), false}));
}

void saved_state_save(game *game) {
    painting *painting = &game->painting;
    notices *notices = &game->notices;
    sb_error error;
    // While the painting itself cannot be saved, that is the only error to show.
    bool saved = painting_flush(painting);
    if (store_write(folders_file(FOLDERS_DATA, "player.json").text, &game->known_player, make_player(game), notices,
                    &error) != SB_OK &&
        saved)
        notices_add(notices, NOTICE_ERROR, "The cans were not saved: %s", error.message);
    path state = painting_extra(painting->file.text, PAINTING_STATE);
    cJSON *root = saved ? transfer_painting(game, (store_cursor){cJSON_CreateObject(), true}) : NULL;
    if (root && store_write(state.text, NULL, root, notices, &error) != SB_OK)
        notices_add(notices, NOTICE_ERROR, "The view was not saved: %s", error.message);
}
