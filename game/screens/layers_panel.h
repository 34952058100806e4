// The small panel of layers. It stands at the side, so that the wall shows each change as it is made.
#pragma once

#include "base/gate.h"
#include "ui/widgets.h"

typedef struct layers_panel {
    bool renaming;
    char name[40]; // as typed so far
} layers_panel;

// How many layers are listed: up to the highest that has paint or a name, and at least as far as `current`.
uint32_t layers_panel_count(const sb_world *world, uint32_t current);
// Its own name, or else "Layer" and its number from 1.
path layers_panel_name(const sb_world *world, uint32_t layer);

// The widget that should have the focus when the panel opens.
int layers_panel_first_focus(uint32_t current);
// `*current` is the layer that is painted on. Returns COMMAND_BACK for a click beside the panel, and otherwise none.
command layers_panel_show(layers_panel *panel, widgets *widgets, gate *gate, uint32_t *current);
