// How a recording's first line names its scene, and how that scene is found again.
//
// The line reveals no folder of the user's. It has a place's name, a path from the recording's folder to a model near
// by, or else the model's file name alone. Where such a model really is stays in models.json, in the data folder.
//
// A scene is a place's name or a path from the root, as a level has it.
#pragma once

#include "session/level.h"

#include <spraybake/recording.h>

typedef enum scene_link_match {
    SCENE_LINK_OWN,        // the recording's own scene, even if it has been renamed or its shape has changed
    SCENE_LINK_SUBSTITUTE, // another model, while its own is missing
    SCENE_LINK_OTHER,
} scene_link_match;

// The folder of the scene's paintings in the gallery.
path scene_link_gallery(const char *scene);
// What the first line of `recording` is to call the scene.
path scene_link_name(const char *recording, const char *scene);
// The scene that a first line means, or where it should be if it is missing. It is empty if `name` is.
path scene_link_find(const char *recording, const char *name, uint64_t fingerprint);
bool scene_link_exists(const char *scene);
// Stores in models.json whatever scene_link_find needs to return `scene`.
void scene_link_remember(const char *recording, const char *name, uint64_t fingerprint, const char *scene,
                         notices *notices);
scene_link_match scene_link_compare(const char *recording, const sb_replay_info *read, const level *level);
