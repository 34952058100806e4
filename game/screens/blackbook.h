// The blackbook that the projector opens on: alphabets in which the player can write a word, and ready outlines.
#pragma once

#include "base/notices.h"
#include "session/lettering.h"
#include "ui/widgets.h"

typedef struct blackbook {
    bool writing; // the word is being typed
    int page;     // in whose letters
    char word[LETTERING_MOST_LETTERS + 1];
} blackbook;

// Returns COMMAND_OPEN_PAGE with a picture in `file`, COMMAND_BROWSE_SKETCH or none.
command blackbook_show(blackbook *book, widgets *widgets, image_cache *images, notices *notices, path *file);
