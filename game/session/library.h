// The paintings on the disk, for the gallery: those in the game's own folders, and those in the recent ones.
//
// A deleted painting moves, with its extras, into a hidden folder beside it, from where it can be restored or purged.
#pragma once

#include "base/folders.h"
#include "base/notices.h"

#define LIBRARY_NAME_SIZE 80
#define LIBRARY_VIDEOS ".mp4.webp."
#define LIBRARY_PHOTOS ".png" LIBRARY_VIDEOS
#define LIBRARY_UNTITLED "Untitled"

typedef struct library_entry {
    path file, scene;
    char name[LIBRARY_NAME_SIZE];
    double modified;
    int photos; // videos too
    bool deleted;
} library_entry;

// A zeroed one is empty.
typedef struct library {
    library_entry *entries; // the latest first
    int count, capacity;
} library;

// Lists the recordings that have any paint or photos.
void library_scan(library *library, const folders_recent *recent);
void library_free(library *library);

// The name that the player gave the painting, or else one from its file.
void library_get_name(const char *recording, char name[LIBRARY_NAME_SIZE]);
// These change only the disk. `*result` is the file that the painting has afterwards.
sb_result library_rename(const char *recording, const char *name, notices *notices, sb_error *error);
sb_result library_duplicate(const library_entry *entry, path *result, sb_error *error);
sb_result library_delete(const char *recording, path *result, sb_error *error);
sb_result library_restore(const char *recording, path *result, sb_error *error);
// Erases a deleted painting for good, with its photos and other extras.
sb_result library_purge(const library_entry *entry, sb_error *error);

// The picture that stands for a video among a painting's photos. It may not exist.
path library_poster(const char *video);
