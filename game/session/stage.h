// A loaded scene, with everything that lives exactly as long as its world.
#pragma once

#include "base/folders.h"
#include "base/notices.h"
#include "effects/effects.h"
#include "physics/physics.h"

typedef struct stage {
    path scene; // as recordings name it
    sb_world *world;
    const sb_world_info *info;
    sb_renderer *renderer;
    sb_can *can;
    effects *effects;
    sb_pose *homes;   // where the scene's file has each object
    physics *physics; // NULL until somebody walks
} stage;

// What a stage needs from the game.
typedef struct stage_host {
    const GladGLContext *gl;
    notices *notices;
    float density; // 0 for the usual one, adjusted for a very small or large model
    // Called at once and then several times a second while the scene loads. It must leave the notices alone.
    void (*keep_alive)(void *user, const char *scene);
    void *user;
} stage_host;

// `scene` is a model file or `alley`. The loader's warnings become notices. After a failure the stage is closed.
sb_result stage_open(stage *stage, const char *scene, const stage_host *host, sb_error *error);
// A zeroed stage is allowed.
void stage_close(stage *stage);
// What recordings call that scene.
path stage_scene_name(const char *scene);
