#include "app/views.h"

#include "base/basics.h"

typedef struct straight_view {
    const char *name;
    float yaw, pitch;
} straight_view;

// Each with its opposite. A glTF model faces +Z, so its left is +X.
static const straight_view views[][2] = {
    {{"Front", 0, 0}, {"Back", 180, 0}},
    {{"Left side", -90, 0}, {"Right side", 90, 0}},
    {{"Top", 0, -90}, {"Bottom", 0, 90}},
};

// Choosing a view again gives its opposite.
static void look_straight(game *game, int which) {
    camera *camera = &game->player.camera;
    bool again = camera->yaw == views[which][0].yaw && camera->pitch == views[which][0].pitch;
    const straight_view *view = &views[which][again];
    camera->yaw = view->yaw;
    camera->pitch = view->pitch;
    camera_turn(camera, 0, 0);
    notices_add(&game->notices, NOTICE_HINT, "%s. Again for the %c%s", view->name,
                SDL_tolower(views[which][!again].name[0]), views[which][!again].name + 1);
}

static void toggle_orthographic(game *game, int unused) {
    bool on = game->player.camera.orthographic ^= true;
    notices_add(&game->notices, NOTICE_HINT, "%s", on ? "Orthographic" : "Perspective");
}

const binding views_bindings[] = {
    {COMMAND_VIEW_FRONT, look_straight, 0, BINDING_IN_REPLAY},
    {COMMAND_VIEW_SIDE, look_straight, 1, BINDING_IN_REPLAY},
    {COMMAND_VIEW_TOP, look_straight, 2, BINDING_IN_REPLAY},
    {COMMAND_ORTHOGRAPHIC, toggle_orthographic, 0, BINDING_IN_REPLAY},
    {0},
};
