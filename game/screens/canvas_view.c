#include "screens/canvas_view.h"

#include "base/basics.h"
#include "base/folders.h"
#include "ui/theme.h"

#include <spraybake/paint.h>

#define CAPTION_WIDTH 280.0f
#define CAPTION_HEIGHT 46.0f

static void trace_edge(uint8_t *cover, int width, int height, const float *from, const float *to) {
    float across = (to[0] - from[0]) * (float)width, down = (to[1] - from[1]) * (float)height;
    int steps = (int)fminf(fmaxf(fabsf(across), fabsf(down)), (float)(width + height)) + 1;
    for (int i = 0; i <= steps; i++) {
        float share = (float)i / (float)steps;
        float x = glm_clamp(from[0] * (float)width + across * share, 0, (float)width - 1);
        float y = glm_clamp(from[1] * (float)height + down * share, 0, (float)height - 1);
        cover[(int)y * width + (int)x] = 255;
    }
}

static void trace_layout(canvas_view *view, const GladGLContext *gl) {
    gl->DeleteTextures(1, &view->edges);
    view->edges = image_make_texture(gl, GL_R8, view->width, view->height, GL_NEAREST);
    uint8_t *cover = calloc((size_t)view->width, (size_t)view->height);
    if (!cover)
        return;
    const sb_geometry *geometry = view->geometry;
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        const uint32_t *corners = geometry->indices + 3 * triangle;
        for (int i = 0; i < 3; i++)
            trace_edge(cover, view->width, view->height, geometry->paint_uvs + 2 * corners[i],
                       geometry->paint_uvs + 2 * corners[(i + 1) % 3]);
    }
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TextureSubImage2D(view->edges, 0, 0, 0, view->width, view->height, GL_RED, GL_UNSIGNED_BYTE, cover);
    free(cover);
}

static void show_picture(canvas_view *view, draw *draw, const GladGLContext *gl, const sb_world *world, rect area) {
    const sb_object_info *info = sb_object_get_info(world, view->object);
    int width = (int)ceilf(area.width * draw_pixels_per_unit(draw));
    int height = (int)ceilf(area.height * draw_pixels_per_unit(draw));
    if (view->geometry != info->geometry || view->width != width || view->height != height) {
        view->geometry = info->geometry;
        view->width = width;
        view->height = height;
        trace_layout(view, gl);
    }
    // A dense mesh gets fainter lines, or they would hide the paint.
    float room = (float)(width * height) / (float)info->geometry->triangle_count;
    rgba edge_color = 0x9fe8ff00U | (rgba)glm_clamp(30 + room / 2, 30, 150);
    draw_canvas(draw, area, sb_paint_pages(world, view->object), view->edges, edge_color);
}

void canvas_view_show(canvas_view *view, draw *draw, const GladGLContext *gl, const sb_world *world) {
    if (!view->object.id)
        view->object = sb_object_at(world, 0);
    const sb_object_info *info = sb_object_get_info(world, view->object);
    if (!info)
        return;
    rect screen = draw_screen(draw);
    float fit = fminf(screen.width * 0.32f / (float)info->width,
                      (screen.height - CAPTION_HEIGHT - 3 * THEME_MARGIN) / (float)info->height);
    float width = fit * (float)info->width, height = fit * (float)info->height, side = fmaxf(width, CAPTION_WIDTH);
    rect panel = {screen.width - side - 3 * THEME_MARGIN, THEME_MARGIN, side + 2 * THEME_MARGIN,
                  height + CAPTION_HEIGHT + THEME_MARGIN};
    draw_box(draw, panel, THEME_RADIUS, THEME_PANEL);
    float x = panel.x + THEME_MARGIN;
    theme_clipped_text(draw, x, panel.y + 16, THEME_STRONG, info->name, side);
    path facts = path_format("%d × %d  ·  %.0f%% used  ·  UVs %s", info->width, info->height, info->used * 100,
                             info->uvs_kept ? "kept" : "generated");
    theme_clipped_text(draw, x, panel.y + 33, THEME_SMALL, facts.text, side);
    show_picture(view, draw, gl, world, (rect){x + (side - width) / 2, panel.y + CAPTION_HEIGHT, width, height});
}

void canvas_view_clear(canvas_view *view, const GladGLContext *gl) {
    gl->DeleteTextures(1, &view->edges);
    *view = (canvas_view){.open = view->open};
}
