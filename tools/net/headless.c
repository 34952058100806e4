#include "net/headless.h"

#include "common/assets.h"
#include "net/failure.h"

#include <spraybake/files.h>
#include <stdlib.h>

sb_result headless_load(const char *scene, sb_world_def settings, bool keep_history, sb_world **world,
                        sb_error *error) {
    settings.gl_loader = NULL;
    settings.keep_history = keep_history;
    settings.undo_depth = 0;
    assets_world_def(scene, &settings);
    NET_TRY(sb_world_create(&settings, world, error));
    char *path = assets_scene_path(scene);
    sb_result result = path ? sb_world_load(*world, path, error) : NET_OUT_OF_MEMORY(error);
    free(path);
    return result;
}
