// A loaded scene, with everything that lives exactly as long as its world.
#pragma once

#include "base/gate.h"
#include "effects/effects.h"
#include "physics/physics.h"

#define LEVEL_MAX_WARNINGS 200

// What the engine has said about the scene, such as what was lost in reading its file.
typedef struct level_warnings {
    notices *notices;
    char *texts[LEVEL_MAX_WARNINGS];
    int count;
    bool loaded; // until then they are only collected
} level_warnings;

typedef struct level {
    path scene;       // as recordings name it
    sb_world_def def; // what the world was made with
    level_warnings *warnings;
    sb_world *world;
    const sb_world_info *info;
    sb_renderer *renderer;
    gate gate;
    effects *effects;
    sb_pose *start_poses; // where the scene's file has each object
    physics *physics;     // NULL until somebody walks
} level;

// What a level needs from the game.
typedef struct level_host {
    const GladGLContext *gl;
    notices *notices;
    sb_world_def def; // from scene_options_resolve, with the GL loader
    // Called at once and then several times a second while the scene loads. It must leave the notices alone.
    void (*keep_alive)(void *user, const char *scene);
    void *user;
} level_host;

// `scene` is a model file or a place's name. The loader's warnings become notices. After a failure the level is closed.
sb_result level_open(level *level, const char *scene, const level_host *host, sb_error *error);
// Whether the settings leave the density open, so that it is adjusted for a GPU, and for a very small or large model.
bool level_is_automatic(const sb_world_def *def);
// A zeroed level is allowed.
void level_close(level *level);
// What recordings call that scene.
path level_scene_name(const char *scene);
// Whether the scene is one to walk in: it has a camera over a floor, or a wide floor of human scale.
bool level_is_walkable(const sb_world *world);
// Where a walker starts: at the scene's camera, or else on its floor, or else above it.
void level_find_start(const sb_world *world, vec3s *eye, vec3s *forward);
