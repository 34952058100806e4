// The small panel of layers. It stands at the side, so that the wall shows each change as it is made.
#pragma once

#include "base/gate.h"
#include "ui/widgets.h"

typedef struct layers_panel {
    bool renaming;
    char name[40]; // as typed so far
} layers_panel;

// The widget that should have the focus when the panel opens.
int layers_panel_first_focus(const sb_world *world, uint32_t current);
// `*current` is the layer that is painted on. Returns COMMAND_BACK for a click beside the panel, and otherwise none.
command layers_panel_show(layers_panel *panel, widgets *widgets, gate *gate, uint32_t *current);
