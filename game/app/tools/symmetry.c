// Symmetry: choosing the plane in which every ray gets a twin, and showing it while it is on.
#include "app/tools.h"

#define NEAR_MIDDLE 0.1f // of the model's width: an origin this near the middle is taken as the middle
#define MAX_TURN 44.0f   // degrees; past that, the plane is nearer to facing the other axis

static sb_author_info in_force(const game *game) {
    return sb_author_get_info(game->level.world, game->level.gate.author);
}

bool symmetry_is_on(const game *game) {
    return glms_vec3_norm2(vec_in(in_force(game).mirror_normal)) > 0;
}

static vec3s normal_of(const symmetry *symmetry) {
    vec3s normal = GLMS_VEC3_ZERO;
    if (symmetry->axis >= 0)
        normal.raw[symmetry->axis] = 1;
    return symmetry->turn == 0 || symmetry->axis == 1 ? normal
                                                      : glms_vec3_rotate(normal, glm_rad(symmetry->turn), GLMS_YUP);
}

static void apply(game *game) {
    symmetry *symmetry = &game->player.studio.symmetry;
    if (!symmetry->changed)
        return;
    sb_event event = sb_make_event(SB_OP_SYMMETRY);
    event.from = vec_out(symmetry->point);
    event.dir = vec_out(normal_of(symmetry));
    event.readable = symmetry->mirrored_lettering ? SB_OFF : SB_ON;
    hand_dry(&game->player.hand, &game->level.gate);
    gate_apply(&game->level.gate, event);
    symmetry->changed = false;
}

// A model is usually built about its origin, and a part on one side should not draw the plane off that.
static void centre(game *game) {
    symmetry *symmetry = &game->player.studio.symmetry;
    vec3s low = vec_in(game->level.info->low), high = vec_in(game->level.info->high);
    symmetry->point = glms_vec3_center(low, high);
    for (int i = 0; i < 3; i++)
        if (fabsf(symmetry->point.raw[i]) < NEAR_MIDDLE * (high.raw[i] - low.raw[i]))
            symmetry->point.raw[i] = 0;
    symmetry->turn = 0;
    symmetry->changed = true;
}

// It starts from the plane that is in force, or else turns one on between the model's left and right.
static void take(game *game, int unused) {
    symmetry *symmetry = &game->player.studio.symmetry;
    sb_author_info author = in_force(game);
    vec3s normal = vec_in(author.mirror_normal), size = glms_vec3_abs(normal);
    tools_take(game, &symmetry_tool);
    if (!symmetry_is_on(game)) {
        symmetry->axis = SDL_max(symmetry->axis, 0);
        centre(game);
        apply(game);
        return;
    }
    int axis = size.y > fmaxf(size.x, size.z) ? 1 : size.z > size.x ? 2 : 0;
    float turn = axis == 1 ? 0 : glm_deg(atanf(axis ? normal.x / normal.z : (0 - normal.z) / normal.x));
    *symmetry = (struct symmetry){axis, vec_in(author.mirror_point), turn, !author.mirror_readable, false};
}

static void centre_on_part(game *game, int unused) {
    symmetry *symmetry = &game->player.studio.symmetry;
    const sb_object_info *info = sb_object_get_info(game->level.world, game->player.sight.hit.object);
    if (!info || game->interface.dock.pointed_at)
        return;
    vec3s middle = glms_vec3_center(vec_in(info->low), vec_in(info->high));
    symmetry->point =
        glms_vec3_add(vec_in(info->pose.position), glms_quat_rotatev(quat_in(info->pose.rotation), middle));
    symmetry->axis = SDL_max(symmetry->axis, 0);
    symmetry->changed = true;
    apply(game);
    notices_add(&game->notices, NOTICE_HINT, "The plane runs through the middle of %s", info->name);
}

static void show_settings(game *game, widgets *widgets, side_panel *side) {
    symmetry *symmetry = &game->player.studio.symmetry;
    int axis = symmetry->axis;
    float low = vec_in(game->level.info->low).raw[axis], high = vec_in(game->level.info->high).raw[axis];
    float place = symmetry->point.raw[axis], turn = symmetry->turn;
    symmetry->point.raw[axis] =
        side_panel_slider(side, widgets, "Position", path_format("%.3g m", place).text, place, low, high, 200);
    symmetry->turn = side_panel_slider(side, widgets, "Turn about Y", path_format("%.0f°", turn).text, turn, -MAX_TURN,
                                       MAX_TURN, 2 * (int)MAX_TURN);
    symmetry->changed |= place != symmetry->point.raw[axis] || turn != symmetry->turn;
    if (side_panel_button(widgets, widgets_row(&side->room, SIDE_PANEL_ROW), NULL, "Centre on the model", false))
        centre(game);
    side_panel_note(side, widgets->draw, "Logos and stencils are");
    bool mirrored = side_panel_choice(side, widgets, (const char *const[]){"Readable", "Mirrored"}, 2,
                                      symmetry->mirrored_lettering);
    symmetry->changed |= mirrored != symmetry->mirrored_lettering;
    symmetry->mirrored_lettering = mirrored;
}

static rect show_panel(game *game, widgets *widgets) {
    symmetry *symmetry = &game->player.studio.symmetry;
    int axis = symmetry->axis;
    side_panel side = side_panel_begin(
        widgets, "SYMMETRY", 18 + SIDE_PANEL_ROW + (axis < 0 ? 0 : 2 * SIDE_PANEL_SLIDER + 2 * SIDE_PANEL_ROW + 18));
    side_panel_note(&side, widgets->draw, "Mirror along the axis");
    symmetry->axis = side_panel_choice(&side, widgets, (const char *const[]){"Off", "X", "Y", "Z"}, 4, axis + 1) - 1;
    symmetry->changed |= symmetry->axis != axis;
    if (axis >= 0 && symmetry->axis >= 0)
        show_settings(game, widgets, &side);
    // A drag is one event, at its end.
    if (!game->interface.dock.held)
        apply(game);
    if (side.done)
        tools_take(game, &can_tool);
    return side.box;
}

static void overlay(game *game) {
    static const hud_hint hints[] = {
        {true, "Click", "A", "centre on a part"},
        {true, "Right", NULL, "drag to turn"},
        {true, "Esc", "B", "back to the can"},
    };
    tools_show_hints(game, hints, LENGTH(hints));
}

static void show(game *game, effects_state *effects) {
    const symmetry *symmetry = &game->player.studio.symmetry;
    sb_author_info author = in_force(game);
    bool in_hand = game->player.tool == &symmetry_tool;
    if (game->interface.overlay_hidden || game->player.tool == &replay_tool)
        return;
    effects->marks.mirror = (surface_marks_mirror){
        .point = in_hand ? symmetry->point : vec_in(author.mirror_point),
        .normal = in_hand ? normal_of(symmetry) : glms_vec3_normalize(vec_in(author.mirror_normal)),
        .readable = author.mirror_readable,
        .strong = in_hand,
    };
}

static void forget(game *game) {
    game->player.studio.symmetry = (symmetry){0};
}

static const binding overrides[] = {{COMMAND_ACCEPT, centre_on_part, 0, 0}, TOOLS_WAYS_OUT, {0}};

static const binding bindings[] = {{COMMAND_SYMMETRY, take, 0, 0}, {0}};

const tool symmetry_tool = {.overrides = overrides,
                            .adjust = tools_turn_view,
                            .overlay = overlay,
                            .panel = show_panel,
                            .put_away = apply,
                            .bindings = bindings,
                            .show = show,
                            .close = forget};
