#include "session/stage.h"

#include "base/basics.h"
#include "common/assets.h"

#include <SDL_video.h>

#define MIN_SCENE_TEXELS (4 << 20) // so that a model the size of a coin still gets a real canvas

static void warn(void *user, const char *message) {
    notices_add(user, NOTICE_INFO, "%s", message);
}

static sb_gl_function load_gl_function(const char *name) {
    return __extension__(sb_gl_function) SDL_GL_GetProcAddress(name);
}

static path take_path(char *text) {
    path taken = path_format("%s", text ? text : "");
    free(text);
    return taken;
}

path stage_scene_name(const char *scene) {
    return take_path(assets_scene_name(scene));
}

static sb_result build(stage *stage, const char *scene, const GladGLContext *gl, notices *notices, sb_error *error) {
    sb_world_def def = sb_make_world_def(load_gl_function);
    def.min_scene_texels = MIN_SCENE_TEXELS;
    def.warn = warn;
    def.user = notices;
    RETURN_IF_FAILED(sb_world_create(&def, &stage->world, error));
    RETURN_IF_FAILED(sb_world_load(stage->world, take_path(assets_scene_path(scene)).text, error));
    stage->info = sb_world_get_info(stage->world);
    RETURN_IF_FAILED(sb_renderer_create(stage->world, &stage->renderer, error));
    RETURN_IF_FAILED(sb_can_create(stage->world, &stage->can, error));
    return effects_create(gl, stage->world, &stage->effects, error);
}

sb_result stage_open(stage *stage, const char *scene, const GladGLContext *gl, notices *notices, sb_error *error) {
    *stage = (struct stage){.scene = stage_scene_name(scene)};
    sb_result result = build(stage, scene, gl, notices, error);
    if (result != SB_OK)
        stage_close(stage);
    return result;
}

void stage_close(stage *stage) {
    physics_destroy(stage->physics);
    effects_destroy(stage->effects);
    if (stage->can)
        sb_can_destroy(stage->can);
    if (stage->renderer)
        sb_renderer_destroy(stage->renderer);
    sb_world_destroy(stage->world);
    *stage = (struct stage){0};
}
