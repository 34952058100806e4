// An export folder: which of its files are ours, what new ones are called, and how they replace the earlier export.
#pragma once

#include "base/inputs.h"
#include "base/json.h"
#include "export/export_images.h"

#define FOLDER_MODEL "model.glb"
#define FOLDER_SCENE "scene.glb"

typedef struct folder {
    char *path;
    const inputs *inputs;
    locked_file lock;
    bool locked;
    cJSON *earlier;             // the manifest that was there, or NULL
    ARRAY(const char *) own;    // the files that it lists, sorted
    void *stems;                // a search tree of the names given out
    ARRAY(staged_file *) files; // the new export's, but for the manifest
    staged_file manifest;
} folder;

// Makes the folder if need be, locks it against other exports, and deletes the staged files of one that was killed. It
// is refused if its manifest.json is another program's, or if a file of the earlier export is among the inputs. Always
// close it.
sb_result folder_open(folder *folder, const char *path, const inputs *inputs, sb_error *error);
void folder_close(folder *folder);

// Whether the earlier export has any PNG.
bool folder_has_paint(const folder *folder);

// Stages a file that has a fixed name, and adds it to the export. It is refused if that name is not free.
sb_result folder_stage(folder *folder, const char *name, staged_file *file, sb_error *error);
// Names the object's image files after it, avoiding other objects' names and files that are not ours. False when
// out of memory.
bool folder_name_images(folder *folder, export_images *images);
// Adds those of its written files that are not only embedded to the export. False when out of memory.
bool folder_add_images(folder *folder, export_images *images);

// Starts a manifest that lists the export's files.
json folder_start_manifest(const folder *folder);
// Writes and seals the manifest, which it takes.
sb_result folder_write_manifest(folder *folder, json *manifest, sb_error *error);
// Puts every file in place, and deletes those of the earlier export that the new one does not have. While that is under
// way, manifest.json says that the folder is incomplete.
sb_result folder_commit(folder *folder, sb_error *error);
