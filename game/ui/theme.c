#include "ui/theme.h"

#include "base/basics.h"
#include "base/folders.h"
#include "input/keys.h"

void theme_logo(draw *draw, float x, float y, float size) {
    static const vec2s drips[] = {{{0.07f, 0.42f}}, {{0.45f, 0.22f}}, {{0.56f, 0.55f}}, {{0.9f, 0.3f}}};
    text_style style = {size, THEME_TEXT, true, 0};
    x += draw_text(draw, x, y, style, "SPRAY");
    float width = draw_text(draw, x, y, theme_colored(style, THEME_ACCENT), "BAKE");
    for (int i = 0; i < LENGTH(drips); i++) {
        float across = x + width * drips[i].x, top = y + size * 0.3f, length = size * drips[i].y;
        draw_box(draw, (rect){across - size * 0.04f, top, size * 0.08f, length}, 0, THEME_ACCENT);
        draw_box(draw, rect_around(across, top + length, size * 0.075f), size, THEME_ACCENT);
    }
}

void theme_key_hint(draw *draw, float x, float y, key_hint hint) {
    char keys[64];
    keys_label(hint.keys, keys, sizeof keys);
    text_style style = {11, THEME_TEXT, true, 0.5f};
    float width = fmaxf(18, draw_text_width(draw, style, keys) + 10);
    draw_box(draw, (rect){x - width, y - 8.5f, width, 17}, 4, THEME_HOVER);
    draw_text(draw, x - width / 2, y, style, keys);
    draw_text(draw, x + 8, y, theme_colored(THEME_SMALL, 0xdcdce0ff), hint.action);
}

void theme_bar(draw *draw, rect area, float share, rgba color) {
    draw_box(draw, area, area.height, THEME_HOVER);
    area.width = fmaxf(area.height, area.width * glm_clamp_zo(share));
    draw_box(draw, area, area.height, color);
}

void theme_slider(draw *draw, rect area, float share, rgba color, rgba knob) {
    theme_bar(draw, area, share, color);
    draw_box(draw, rect_around(area.x + area.width * share, rect_middle(area), 7), 7, knob);
}

void theme_clipped_text(draw *draw, float x, float y, text_style style, const char *text, float width) {
    if (!text[draw_text_fit(draw, style, text, width)])
        draw_text(draw, x, y, style, text);
    else
        draw_text(draw, x, y, style,
                  path_format("%.*s…", (int)draw_text_fit(draw, style, text, width - style.size), text).text);
}

size_t theme_first_line(draw *draw, text_style style, const char *text, float width) {
    size_t fit = draw_text_fit(draw, style, text, width);
    for (size_t end = fit; text[fit] && end > fit / 3; end--)
        if (text[end - 1] == ' ' || text[end - 1] == '/')
            return end;
    return fit;
}

void theme_swatch(draw *draw, rect cell, sb_color color, const char *label, bool current) {
    bool light = (color >> 8 & 255) > 0xa0;
    draw_box(draw, rect_inset(cell, 3), 4, rgba_solid(color));
    draw_outline(draw, rect_inset(cell, 3), 4, 1, THEME_HOVER);
    draw_text(draw, cell.x + cell.width / 2, rect_middle(cell), (text_style){10, light ? 0xb0 : 0xffffffd0, true, 0.5f},
              label);
    if (current)
        draw_outline(draw, cell, 7, 2, THEME_TEXT);
}
