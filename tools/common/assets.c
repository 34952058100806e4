#include "common/assets.h"

#include "common/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The scenes that are built in: what a user calls each, and what its file and its recordings do.
static const struct {
    const char *name, *versioned, *file;
} built_in[] = {{"alley", "alley-1", "alley-1.glb"}, {"yard", "yard-1", "yard-1.glb"}};

char *assets_path(const char *name) {
    char program[SYSTEM_PATH_SIZE], *path;
    int folder = system_program_path(program) ? (int)(system_file_name(program) - program) : 0;
    // The build tree has the assets in its programs' folder; an installed tree has them under share/.
    char beside[SYSTEM_PATH_SIZE + sizeof ASSETS_IN_BUILD];
    snprintf(beside, sizeof beside, "%.*s" ASSETS_IN_BUILD, folder, program);
    const char *place = system_describe(beside).is_folder ? ASSETS_IN_BUILD : ASSETS_INSTALLED;
    return asprintf(&path, "%.*s%s/%s", folder, program, place, name) < 0 ? NULL : path;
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
    char absolute[SYSTEM_PATH_SIZE];
    return strdup(system_real_path(scene, absolute) ? absolute : scene);
}

// The alley's file never changes, and gives its upper floors and fittings factors of 0.08 or more.
void assets_world_def(const char *scene, sb_world_def *def) {
    if (strcmp(scene, "alley") == 0 || strcmp(scene, "alley-1") == 0)
        def->backdrop_density = 0.05f;
}
