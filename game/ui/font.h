// TrueType glyphs, each rasterised at the very pixel size that it is shown at and kept in one texture.
#pragma once

#include <glad/gl.h>
#include <spraybake/base.h>

typedef struct font font;

typedef struct glyph {
    int x, y, width, height; // in the texture
    int left, top;           // from the pen, which stands on the baseline
    float advance;
} glyph;

// Destroy it even after a failure.
sb_result font_create(const GladGLContext *gl, font **made, sb_error *error);
// NULL is allowed.
void font_destroy(font *font);
GLuint font_texture(const font *font);
// Call it between frames. It empties the texture if that is filling up.
void font_trim(font *font);

// Takes the first character off UTF-8 `text`, which must not be empty. A bad byte gives the replacement character.
uint32_t font_next_character(const char **text);
// `pen` is in pixels. The glyph is shifted by its fraction, to the quarter, which keeps letters evenly spaced.
glyph font_glyph(font *font, uint32_t character, int pixels, bool bold, float pen);
