// An export folder: which of its files are ours, what new ones are called, and the manifest that lists them.
#pragma once

#include "base/json.h"
#include "export/export_images.h"

typedef struct folder {
    char *path;
    cJSON *earlier;          // the manifest that was there, or NULL
    ARRAY(const char *) own; // the PNGs that it lists, sorted
    void *stems;             // a search tree of the names given out
    staged_file scene, manifest;
} folder;

// Makes the folder if need be, and stages scene.glb and manifest.json. It is refused if either is another program's.
// Always close it.
sb_result folder_open(folder *folder, const char *path, sb_error *error);
// Deletes what was staged and is not in place.
void folder_close(folder *folder);

// Names the object's images after its object, avoiding other objects' names and files that are not ours. False when out
// of memory.
bool folder_name_outputs(folder *folder, export_images *images);

// Writes and seals the manifest.
sb_result folder_write_manifest(folder *folder, const export_images *exports, size_t count, sb_error *error);
// Puts every staged file in place, then deletes the earlier export's PNGs that the new one does not have.
sb_result folder_commit(folder *folder, export_images *exports, size_t count, sb_error *error);
