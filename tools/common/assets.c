#include "common/assets.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The scenes that are built in: what a user calls each, and what its file and its recordings do.
static const struct {
    const char *name, *versioned, *file;
} built_in[] = {{"alley", "alley-1", "alley-1.glb"}, {"yard", "yard-1", "yard-1.glb"}};

char *assets_path(const char *name) {
    char program[PATH_MAX] = "";
    const char *folder = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? dirname(program) : ".";
    // The build tree links its programs' folder to the assets; an installed tree has them under share/.
    char linked[PATH_MAX + sizeof ASSETS_IN_BUILD];
    snprintf(linked, sizeof linked, "%s/" ASSETS_IN_BUILD, folder);
    const char *place = access(linked, F_OK) == 0 ? ASSETS_IN_BUILD : ASSETS_INSTALLED;
    char *path;
    return asprintf(&path, "%s/%s/%s", folder, place, name) < 0 ? NULL : path;
}

// -1 for a path.
static int find_built_in(const char *scene) {
    for (int i = 0; i < (int)(sizeof built_in / sizeof *built_in); i++)
        if (strcmp(scene, built_in[i].name) == 0 || strcmp(scene, built_in[i].versioned) == 0)
            return i;
    return -1;
}

char *assets_scene_path(const char *scene) {
    int found = find_built_in(scene);
    return found >= 0 ? assets_path(built_in[found].file) : strdup(scene);
}

char *assets_scene_name(const char *scene) {
    int found = find_built_in(scene);
    if (found >= 0)
        return strdup(built_in[found].versioned);
    char *absolute = realpath(scene, NULL);
    return absolute ? absolute : strdup(scene);
}

// The alley's file never changes, and gives its upper floors and fittings factors of 0.08 or more.
void assets_world_def(const char *scene, sb_world_def *def) {
    if (strcmp(scene, "alley") == 0 || strcmp(scene, "alley-1") == 0)
        def->backdrop_density = 0.05f;
}
