// The toolbar: a row of tools along the bottom of the screen, over a row of tabs that chooses which are shown.
#pragma once

#include "ui/widgets.h"

#define TOOLBAR_HEIGHT 92.0f // with its margin
#define TOOLBAR_WIDGETS 2    // that it declares

typedef struct toolbar_tile {
    const char *label;
    const char *keys; // that do the same without the bar; see keys_label
    const char *icon; // see ui/icon.h
    bool on;
} toolbar_tile;

typedef struct toolbar {
    int tab, cursor;
    bool turning; // a shoulder button is held, and has changed the tab already
} toolbar;

// Returns the tile that was chosen, or -1. The wheel and the shoulder buttons change the tab.
int toolbar_show(toolbar *bar, widgets *widgets, const char *const *tabs, int tab_count, const toolbar_tile *tiles,
                 int tile_count, bool gamepad);
// The tiles as a column at the right, under the hints. It sets `area`, and returns the tile that was chosen, or -1.
int toolbar_show_column(widgets *widgets, const toolbar_tile *tiles, int count, rect *area);
