// A painting's photos and videos, within the gallery: pages of them, and one at a time across the screen.
#pragma once

#include "base/image.h"
#include "base/notices.h"
#include "ui/widgets.h"

// A zeroed one is closed.
typedef struct album {
    image_cache *images; // NULL while it is closed
    notices *notices;
    path folder;
    path *files; // the latest first
    int count, selected;
    bool enlarged; // the selected one fills the screen
    image_texture large;
    path large_file;
} album;

void album_open(album *album, const char *folder, image_cache *images, notices *notices);
// Reads the folder again.
void album_refresh(album *album);
void album_close(album *album);
// From one picture to the pages, or from those out of the album. False if it was closed already.
bool album_go_back(album *album);
// `title` is the row above `room`.
void album_show(album *album, widgets *widgets, rect title, rect room, const char *name);
