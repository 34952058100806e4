#include "common/assets.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALLEY "alley-1"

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

static bool is_alley(const char *scene) {
    return strcmp(scene, "alley") == 0 || strcmp(scene, ALLEY) == 0;
}

char *assets_scene_path(const char *scene) {
    return is_alley(scene) ? assets_path(ALLEY ".glb") : strdup(scene);
}

char *assets_scene_name(const char *scene) {
    if (is_alley(scene))
        return strdup(ALLEY);
    char *absolute = realpath(scene, NULL);
    return absolute ? absolute : strdup(scene);
}
