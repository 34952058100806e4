// The narrow panel that a tool shows at the left of the scene, and controls that fit in it.
#pragma once

#include "ui/widgets.h"

#define SIDE_PANEL_ROW 26.0f
#define SIDE_PANEL_SLIDER 34.0f

typedef struct side_panel {
    rect box;
    rect room; // what is left for controls; take rows from it
    bool done; // its Done button was pressed
} side_panel;

// `height` is that of the controls.
side_panel side_panel_begin(widgets *widgets, const char *title, float height);
// A button that shows whether it is `on`. With an icon, the label is under that.
bool side_panel_button(widgets *widgets, rect area, const char *icon, const char *label, bool on);
// These take their row from the panel, and return the new value.
int side_panel_choice(side_panel *panel, widgets *widgets, const char *const *names, int count, int chosen);
// `shown` is the value as text. A drag gives one of `steps` + 1 values.
float side_panel_slider(side_panel *panel, widgets *widgets, const char *label, const char *shown, float value,
                        float low, float high, int steps);
// A line of small text, in a row 18 units high.
void side_panel_note(side_panel *panel, draw *draw, const char *text);
