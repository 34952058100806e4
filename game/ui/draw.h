// Draws the interface: shapes and text are gathered through a frame, and go to GL at its end.
//
// Lengths are in units that grow with the window, from the top left. The screen is at least 800 by 450 of them.
#pragma once

#include "base/image.h"
#include "ui/font.h"

#include <spraybake/paint.h>

typedef struct draw draw;

typedef uint32_t rgba; // sRGB, as 0xRRGGBBAA

typedef struct rect {
    float x, y, width, height;
} rect;

typedef struct text_style {
    float size;
    rgba color;
    bool bold;
    float align; // 0 starts at x, 0.5 is centred on it, and 1 ends there
} text_style;

// Destroy it even after a failure.
sb_result draw_create(const GladGLContext *gl, draw **made, sb_error *error);
// NULL is allowed.
void draw_destroy(draw *draw);

// Starts a frame for a window of this many pixels.
void draw_begin(draw *draw, int width, int height);
// Draws it all over the window's picture.
void draw_end(draw *draw);
rect draw_screen(const draw *draw);
float draw_pixels_per_unit(const draw *draw);

void draw_box(draw *draw, rect area, float radius, rgba color);
void draw_outline(draw *draw, rect area, float radius, float thickness, rgba color);
void draw_gradient(draw *draw, rect area, float radius, rgba left, rgba right);
void draw_line(draw *draw, float x, float y, float to_x, float to_y, float thickness, rgba color);
// Fills `area`, cropping the image if its shape differs. A chequer shows where it is transparent. The image must last
// until draw_end.
void draw_image(draw *draw, rect area, float radius, const image_texture *image, rgba tint);
// The same, but as if printed on paper of that colour, which shows where it is transparent.
void draw_print(draw *draw, rect area, float radius, const image_texture *image, rgba paper);
// Hue runs clockwise from red at the top, and saturation outwards.
void draw_wheel(draw *draw, rect area, float value);
// A canvas, under the lines in the red channel of `edges`. One a frame.
void draw_canvas(draw *draw, rect area, sb_pages paint, GLuint edges, rgba edge_color);

// `y` is the middle of a capital letter. It returns the text's width.
float draw_text(draw *draw, float x, float y, text_style style, const char *text);
float draw_text_width(draw *draw, text_style style, const char *text);
// How many bytes of the text fit in `width`: one character at least.
size_t draw_text_fit(draw *draw, text_style style, const char *text, float width);

static inline rect rect_inset(rect area, float margin) {
    return (rect){area.x + margin, area.y + margin, area.width - 2 * margin, area.height - 2 * margin};
}

static inline rect rect_around(float x, float y, float radius) {
    return (rect){x - radius, y - radius, 2 * radius, 2 * radius};
}

static inline float rect_middle(rect area) {
    return area.y + area.height / 2;
}

static inline bool rect_holds(rect area, float x, float y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static inline rgba rgba_solid(sb_color color) {
    return color << 8 | 255;
}
