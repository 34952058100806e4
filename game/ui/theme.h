// The interface's colours and type, and the pieces that every screen is dressed with.
#pragma once

#include "ui/draw.h"

#define THEME_PANEL 0x15161cf2U
#define THEME_GLASS 0x121318b8U // over the scene, during play
#define THEME_WELL 0xffffff14U
#define THEME_HOVER 0xffffff24U
#define THEME_TEXT 0xf4f2ecffU
#define THEME_QUIET 0xb0b2bcffU
#define THEME_INK 0x15161cffU
#define THEME_ACCENT 0xffd21fffU
#define THEME_DANGER 0xff6b5effU
#define THEME_GOOD 0x7fdc5affU

#define THEME_MARGIN 12.0f
#define THEME_RADIUS 8.0f

#define THEME_TITLE ((text_style){20, THEME_TEXT, true, 0})
#define THEME_HEADING ((text_style){11, THEME_ACCENT, true, 0})
#define THEME_STRONG ((text_style){13, THEME_TEXT, true, 0})
#define THEME_BODY ((text_style){13, THEME_TEXT, false, 0})
#define THEME_SMALL ((text_style){12, THEME_QUIET, false, 0})

// A key or button, and what it does. See keys_label for the keys' text.
typedef struct key_hint {
    const char *keys, *action;
} key_hint;

static inline text_style theme_aligned(text_style style, float align) {
    style.align = align;
    return style;
}

static inline text_style theme_colored(text_style style, rgba color) {
    style.color = color;
    return style;
}

// The game's name, with paint running from it.
void theme_logo(draw *draw, float x, float y, float size);
// The keys end at `x`, and the action starts after it.
void theme_key_hint(draw *draw, float x, float y, key_hint hint);
// `share` is 0 to 1.
void theme_bar(draw *draw, rect area, float share, rgba color);
// A bar with a knob at its end.
void theme_slider(draw *draw, rect area, float share, rgba color, rgba knob);
// Text cut to fit, with an ellipsis where it was cut.
void theme_clipped_text(draw *draw, float x, float y, text_style style, const char *text, float width);
// The length in bytes of the first line of text that is wrapped to `width`. It ends after a space or a slash if it can.
size_t theme_first_line(draw *draw, text_style style, const char *text, float width);
// One of a row of colours, with a label of a character or two on it.
void theme_swatch(draw *draw, rect cell, sb_color color, const char *label, bool current);
