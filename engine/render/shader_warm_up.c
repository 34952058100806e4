#include "render/renderer.h"

enum { WIDTH = 24, HEIGHT = 20 }; // llvmpipe compiles different code for textures whose sides are powers of two

static const struct warm_up_case {
    sb_mode mode;
    bool finish, wet, torch;
} warm_up_cases[] = {{SB_MODE_BAKED, false, true, false},
                     {SB_MODE_BAKED, false, false, false},
                     {SB_MODE_LIVE, false, false, false},
                     {SB_MODE_BAKED, true, true, false},
                     {SB_MODE_BAKED, false, false, true}};

sb_result shader_warm_up_step(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    if (renderer->warm_up_steps > COUNT_OF(warm_up_cases) || renderer->warm_up_steps++ == 0)
        return SB_OK;
    const gpu *gl = renderer->context.gl;
    const struct warm_up_case *next = &warm_up_cases[renderer->warm_up_steps - 2];
    if (next->torch && renderer->context.environment.dusk == 0)
        return SB_OK;
    const GLuint textures[] = {gpu_texture(gl, GL_RG32UI, 3, 3, 1), gpu_texture(gl, GL_RGBA16, WIDTH, HEIGHT, 2),
                               gpu_texture(gl, GL_R32F, WIDTH, HEIGHT, 1)};
    canvas_view canvas = {textures[0], textures[1],  textures[1],
                          textures[2], next->finish, next->wet ? INFINITY : -INFINITY};
    if (canvas.table && canvas.paint) {
        gl->TextureParameteri(canvas.paint, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
        gl->TextureParameteri(canvas.table, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TextureParameteri(canvas.table, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    sb_view tiny = *view;
    tiny.width = WIDTH;
    tiny.height = HEIGHT;
    tiny.scale = 0.5f;
    tiny.mode = next->mode;
    tiny.draw_more = NULL;
    tiny.torch = next->torch ? 1 : view->torch;
    uint8_t pixels[HEIGHT * WIDTH * 4];
    renderer->context.placeholder_canvas = &canvas;
    sb_result result = renderer_read(renderer, &tiny, pixels, error);
    renderer->context.placeholder_canvas = NULL;
    gl->DeleteTextures(COUNT_OF(textures), textures);
    return result;
}
