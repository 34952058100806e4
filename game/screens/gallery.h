// The gallery: every painting as a thumbnail, to open, rename, duplicate or delete.
#pragma once

#include "base/image.h"
#include "base/notices.h"
#include "session/library.h"
#include "ui/widgets.h"

// Set the three pointers in a zeroed one, and free its library when done.
typedef struct gallery {
    const folders_recent *recent;
    notices *notices;
    image_cache *images;
    library library;
    path current, scene; // the open painting, and its scene
    bool showing_deleted;
    int selected; // among the paintings that are shown
    float wheel;  // notches that have not turned a page yet
    bool renaming;
    char name[LIBRARY_NAME_SIZE]; // as typed so far
    path last_deleted;            // where it is now, or ""
} gallery;

void gallery_open(gallery *gallery, const char *current, const char *scene);
// Returns what was chosen, with its file. For COMMAND_DISCARD, close that painting and then call gallery_delete.
command gallery_show(gallery *gallery, widgets *widgets, path *file);
void gallery_delete(gallery *gallery, const char *recording);

// The painting at this place of the page that is shown, or NULL.
const library_entry *gallery_visible(const gallery *gallery, int place);
