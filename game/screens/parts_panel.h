// The list of a scene's objects and materials, under the choice of what a click on a part does.
#pragma once

#include "screens/side_panel.h"
#include "session/parts.h"

typedef enum parts_action {
    PARTS_LOCK_MATERIAL,
    PARTS_LOCK,
    PARTS_FILL,
    PARTS_HIDE,
    PARTS_ISOLATE,
    PARTS_FRAME,
    PARTS_ACTIONS
} parts_action;

// An object, or with a name in `material`, the faces of that material on every object.
typedef struct parts_target {
    sb_object object;
    sb_material_info material;
} parts_target;

typedef struct parts_panel {
    parts_action action;
    bool listing_materials;
    parts_materials materials;
    sb_object filled; // it is not lit while the pointer stays on it, so that its new colour shows
    float first;      // the row at the top
    // What the pointer did in the last frame. The object's id is 0 unless it was on a row.
    parts_target pointed_at;
    bool clicked;
    parts_action asked; // by that click
} parts_panel;

// Showing and unlocking everything happen here. What is clicked on a row is left to the caller.
side_panel parts_panel_show(parts_panel *panel, widgets *widgets, gate *gate);
// A material may have no name.
const char *parts_panel_material_name(sb_material_info material);
