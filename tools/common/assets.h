// Finding the programs' own files, in the build tree or wherever an installed tree has been moved.
#pragma once

#include <spraybake/world.h>

// The path of a file in the assets folder, whether or not it exists. Free it. NULL only when out of memory.
char *assets_path(const char *name);

// The model file that a SCENE argument means: `alley` and `yard`, or `alley-1` and `yard-1`, are built in, and all else
// is a path. Free it.
char *assets_scene_path(const char *scene);

// Gives the alley the full density on all but its backdrop.
void assets_world_def(const char *scene, sb_world_def *def);

// What a recording's first line calls that SCENE: `alley-1`, `yard-1`, or the model's absolute path. Free it.
char *assets_scene_name(const char *scene);
