#include "ui/icon.h"

#include "base/basics.h"

#define GRID 24.0f
#define LINE_WIDTH 1.6f // units of the grid

static bool read_numbers(const char **text, float *numbers, int count, float unit) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = (float)SDL_strtod(*text, &end) * unit;
        if (end == *text)
            return false;
        *text = end + strspn(end, " ");
    }
    return true;
}

void icon_draw(draw *draw, rect area, const char *icon, rgba color) {
    float unit = area.width / GRID, x = 0, y = 0, numbers[3];
    while (*icon) {
        int kind = strchr("MOD", *icon) ? *icon++ : 'L';
        if (!read_numbers(&icon, numbers, kind == 'O' || kind == 'D' ? 3 : 2, unit))
            return;
        float to_x = area.x + numbers[0], to_y = area.y + numbers[1];
        if (kind == 'O')
            draw_outline(draw, rect_around(to_x, to_y, numbers[2]), numbers[2], LINE_WIDTH * unit, color);
        else if (kind == 'D')
            draw_box(draw, rect_around(to_x, to_y, numbers[2]), numbers[2], color);
        else if (kind == 'L')
            draw_line(draw, x, y, to_x, to_y, LINE_WIDTH * unit, color);
        x = to_x;
        y = to_y;
    }
}
