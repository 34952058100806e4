// The parts tool: a click on a part, in the scene or in the list, locks, fills, hides, isolates or frames it.
#include "app/tools.h"

static void take(game *game, int unused) {
    parts_list_materials(&game->player.studio.parts.materials, game->level.world);
    tools_take(game, &parts_tool);
}

static void take_to_frame(game *game, int unused) {
    game->player.studio.parts.action = PARTS_FRAME;
    game->player.studio.parts.listing_materials = false;
    take(game, 0);
}

static void fill(game *game, sb_object object) {
    const sb_object_info *info = sb_object_get_info(game->level.world, object);
    const sb_grip *grip = &game->player.hand.grip;
    sb_event event = sb_make_event(SB_OP_FILL);
    event.object = object;
    event.color = grip->color;
    event.finish = grip->finish;
    event.layer = grip->layer;
    if (!info->takes_paint || !info->visible) {
        notices_add(&game->notices, NOTICE_HINT, "%s is %s, so it takes no paint", info->name,
                    info->visible ? "locked" : "hidden");
    } else if (can_may_paint(game) && gate_apply(&game->level.gate, sb_make_event(SB_OP_STROKE)) &&
               gate_apply(&game->level.gate, event)) {
        game->player.studio.parts.filled = object;
        palette_add_recent(&game->player.palette, event.color);
        notices_add(&game->notices, NOTICE_HINT, "Filled %s. Ctrl+Z undoes it", info->name);
    }
}

static void act(game *game, parts_action action, parts_target target) {
    gate *gate = &game->level.gate;
    const sb_object_info *info = sb_object_get_info(gate->world, target.object);
    hand_dry(&game->player.hand, gate);
    if (action == PARTS_LOCK_MATERIAL && target.material.name)
        parts_lock_material(gate, target.material.name, target.material.takes_paint);
    else if (action == PARTS_LOCK || action == PARTS_LOCK_MATERIAL)
        parts_set_locked(gate, target.object, info->takes_paint);
    else if (action == PARTS_FILL)
        fill(game, target.object);
    else if (action == PARTS_HIDE)
        parts_set_visible(gate, target.object, !info->visible);
    else if (action == PARTS_ISOLATE)
        parts_isolate(gate, parts_is_isolated(gate->world, target.object) ? (sb_object){0} : target.object);
    else
        camera_frame_object(&game->player.camera, gate->world, target.object);
}

// What is under the pointer, in the list or in the scene.
static parts_target find_target(const game *game) {
    const parts_panel *panel = &game->player.studio.parts;
    const sb_hit *hit = &game->player.sight.hit;
    if (game->interface.dock.pointed_at)
        return parts_is_listed(game->level.world, panel->pointed_at.object) ? panel->pointed_at : (parts_target){0};
    parts_target target = {.object = hit->object};
    if (hit->object.id && panel->action == PARTS_LOCK_MATERIAL)
        target.material = sb_object_material_of(game->level.world, hit->object, hit->triangle);
    return target;
}

static void click(game *game, int unused) {
    parts_action action = game->player.studio.parts.action;
    parts_target target = find_target(game);
    if (target.object.id)
        act(game, action, target);
    else if (action == PARTS_FRAME)
        camera_frame_object(&game->player.camera, game->level.world, target.object);
}

static path describe_click(const game *game, parts_target target) {
    const sb_world *world = game->level.world;
    const sb_object_info *info = sb_object_get_info(world, target.object);
    if (target.material.name)
        return path_format("%s the material %s", target.material.takes_paint ? "Lock" : "Unlock",
                           parts_panel_material_name(target.material));
    const char *lock = info->takes_paint ? "Lock" : "Unlock";
    const char *const verbs[PARTS_ACTIONS] = {
        [PARTS_LOCK_MATERIAL] = lock, [PARTS_LOCK] = lock,         [PARTS_FILL] = "Fill",
        [PARTS_HIDE] = "Hide",        [PARTS_ISOLATE] = "Isolate", [PARTS_FRAME] = "Frame"};
    parts_action action = game->player.studio.parts.action;
    if (action == PARTS_ISOLATE && parts_is_isolated(world, target.object))
        return path_format("Show all");
    return path_format("%s %s", verbs[action], info->name);
}

static void overlay(game *game) {
    static const char *const clicks[PARTS_ACTIONS] = {[PARTS_LOCK_MATERIAL] = "lock a material",
                                                      [PARTS_LOCK] = "lock a part",
                                                      [PARTS_FILL] = "fill a part",
                                                      [PARTS_HIDE] = "hide a part",
                                                      [PARTS_ISOLATE] = "isolate a part",
                                                      [PARTS_FRAME] = "frame a part"};
    parts_action action = game->player.studio.parts.action;
    const hud_hint hints[] = {
        {true, "Click", "A", clicks[action]},
        {action == PARTS_FRAME, "Click", "A", "beside it: frame all"},
        {action == PARTS_FILL, "{Q}", "Y", "choose the colour"},
        {true, "Right", NULL, "drag to turn"},
        {true, "Esc", "B", "back to the can"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
    parts_target target = find_target(game);
    if (target.object.id && !game->interface.dock.pointed_at)
        hud_show_label(game->interface.draw, game->player.aim_x, game->player.aim_y, describe_click(game, target).text);
}

static rect show_panel(game *game, widgets *widgets) {
    parts_panel *panel = &game->player.studio.parts;
    side_panel side = parts_panel_show(panel, widgets, &game->level.gate);
    if (panel->clicked)
        act(game, panel->asked, panel->pointed_at);
    if (side.done)
        tools_take(game, &can_tool);
    return side.box;
}

static void show(game *game, effects_state *effects) {
    if (game->player.tool != &parts_tool || game->interface.overlay_hidden)
        return;
    parts_target target = game->interface.screen == SCREEN_PLAY ? find_target(game) : (parts_target){0};
    sb_object *filled = &game->player.studio.parts.filled;
    filled->id = filled->id == target.object.id ? filled->id : 0;
    effects->marks.lit = filled->id ? (sb_object){0} : target.object;
    effects->marks.lit_material = target.material.name;
    effects->marks.locks = true;
}

static void put_away(game *game) {
    parts_panel *panel = &game->player.studio.parts;
    parts_free_materials(&panel->materials);
    panel->pointed_at = (parts_target){0};
    if (game->level.physics)
        physics_sync(game->level.physics);
}

static void forget(game *game) {
    parts_free_materials(&game->player.studio.parts.materials);
    game->player.studio.parts = (parts_panel){0};
}

static const binding overrides[] = {{COMMAND_ACCEPT, click, 0, 0}, TOOLS_WAYS_OUT, {0}};

static const binding bindings[] = {{COMMAND_PARTS, take, 0, 0}, {COMMAND_FRAME_PART, take_to_frame, 0, 0}, {0}};

const tool parts_tool = {.overrides = overrides,
                         .adjust = tools_turn_view,
                         .overlay = overlay,
                         .panel = show_panel,
                         .put_away = put_away,
                         .bindings = bindings,
                         .show = show,
                         .close = forget};
