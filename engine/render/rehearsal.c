#include "render/rehearsal.h"

enum { WIDTH = 24, HEIGHT = 20 }; // llvmpipe has other code for sides that are powers of two

static const struct act {
    sb_mode mode;
    bool finish, wet;
} acts[] = {{SB_MODE_BAKED, false, true},
            {SB_MODE_BAKED, false, false},
            {SB_MODE_LIVE, false, false},
            {SB_MODE_BAKED, true, true}};

sb_result rehearsal_step(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    if (renderer->rehearsed > COUNT_OF(acts) || renderer->rehearsed++ == 0)
        return SB_OK;
    const gpu *gl = renderer->rig.gl;
    const struct act *act = &acts[renderer->rehearsed - 2];
    canvas_view canvas = {gpu_texture(gl, GL_RGBA16, WIDTH, HEIGHT, 2),
                          act->finish ? gpu_texture(gl, GL_RG16, WIDTH, HEIGHT, 2) : 0,
                          act->wet ? gpu_texture(gl, GL_R32F, WIDTH, HEIGHT, 1) : 0, view->time};
    sb_view tiny = *view;
    tiny.width = WIDTH;
    tiny.height = HEIGHT;
    tiny.scale = 0.5f;
    tiny.mode = act->mode;
    tiny.draw_more = NULL;
    uint8_t rgb[HEIGHT * WIDTH * 3];
    renderer->rig.stand_in = &canvas;
    sb_result result = renderer_read(renderer, &tiny, rgb, error);
    renderer->rig.stand_in = NULL;
    gl->DeleteTextures(3, (const GLuint[]){canvas.paint, canvas.finish, canvas.painted_at});
    return result;
}
