// The scenes that come with the game, as the menu and the gallery offer them.
#pragma once

#include "base/folders.h"

typedef struct place {
    const char *scene; // as the command line names it
    const char *title;
    const char *picture;  // 16:9, in the assets folder
    const char *ambience; // in its sounds folder
} place;

extern const place places[];
extern const int places_count;

// The place that a recording calls `scene`, or NULL if that is a model of the user's.
const place *places_find(const char *scene);
