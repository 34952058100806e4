// The gallery: every painting as a thumbnail, to open, rename, duplicate or delete, and its album of photos.
#pragma once

#include "base/image.h"
#include "base/notices.h"
#include "screens/album.h"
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
    int confirming;               // the button that erases for good when it is pressed again, or 0
    path busy;                    // the painting that a video is being made of, or ""
    album album;
} gallery;

void gallery_open(gallery *gallery, const char *current, const char *scene);
// Returns what was chosen, with its file. For COMMAND_DISCARD, close that painting and then call gallery_delete.
command gallery_show(gallery *gallery, widgets *widgets, path *file);
void gallery_delete(gallery *gallery, const char *recording);

// Reads the disk again.
void gallery_refresh(gallery *gallery);
// The room that it leaves for notices and progress.
rect gallery_status_area(const gallery *gallery, const draw *draw);

// The painting at this place of the page that is shown, or NULL.
const library_entry *gallery_visible(const gallery *gallery, int place);
