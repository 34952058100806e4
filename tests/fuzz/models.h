// The checks on a model file, for the targets that read one.
#pragma once

#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "import/import.h"
#include "support/stand_in_paint.h"

static inline void models_pose(sb_world *world) {
    sb_event event = sb_make_event(SB_OP_MOVE);
    event.object = sb_object_at(world, 1);
    event.pose.position.x = 1;
    sb_apply(world, &event, NULL);
    event = sb_make_event(SB_OP_ANIMATE);
    event.at = 0.4f;
    for (; event.clip < sb_clip_count(world); event.clip++)
        sb_apply(world, &event, NULL);
    for (uint32_t i = 0; i < sb_object_count(world); i++)
        REQUIRE(sb_object_get_bent_geometry(world, sb_object_at(world, i)));
}

// The model.glb that is written must be a model too.
static inline void models_export(sb_world *world) {
    static const char *folder, *written;
    if (!folder)
        folder = testing_path("export"), written = testing_path("export/model.glb");
    sb_error error = {0};
    sb_result result = stand_in_export(world, folder, &error);
    REQUIRE(result == error.code);
    if (result != SB_OK)
        return;
    model again;
    REQUIRE_OK(import_model(written, NULL, NULL, &again, &error));
    model_free(&again);
}

// Loads the file with no GL, poses it, and with `exports` writes it with some paint. False if it is refused.
static inline bool models_check(const char *path, bool exports) {
    sb_world *world;
    sb_world_def def = sb_make_world_def(NULL);
    def.texture_size = 16;
    REQUIRE_OK(sb_world_create(&def, &world, &error));
    sb_error error = {0};
    sb_result result = sb_world_load(world, path, &error);
    REQUIRE(result == error.code && (result == SB_OK || strstr(error.message, path)));
    if (result == SB_OK)
        models_pose(world);
    if (result == SB_OK && exports && sb_object_count(world) < 100)
        models_export(world);
    sb_world_destroy(world);
    return result == SB_OK;
}
