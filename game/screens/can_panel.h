// The panel that sets the can: a colour wheel with hex entry, shades, my cans, finishes and the rest.
#pragma once

#include "play/hand.h"
#include "play/palette.h"
#include "ui/widgets.h"

// Each runs from 0 to 1.
typedef struct hsv {
    float hue, saturation, value;
} hsv;

typedef struct can_panel {
    hsv color;     // kept beside the can's colour, because grey has no hue and black no saturation
    char typed[7]; // hex digits so far
    int shade_cursor, recent_cursor, slot_cursor;
} can_panel;

// It stands on the toolbar, which takes `bar_height` at the bottom of the screen.
void can_panel_show(can_panel *panel, widgets *widgets, hand *hand, palette *palette, float bar_height);
