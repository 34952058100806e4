#include "screens/warnings_page.h"

#define LINE_HEIGHT 17.0f

void warnings_page_show(widgets *widgets, const level_warnings *warnings, int *first) {
    draw *draw = widgets->draw;
    int step = (widgets->steer == COMMAND_DOWN) - (widgets->steer == COMMAND_UP) - (int)lroundf(widgets->input->wheel);
    *first = SDL_clamp(*first + step, 0, SDL_max(0, warnings->count - 1));
    rect room = theme_panel(draw, 740, 420), title = widgets_row(&room, 38);
    draw_text(draw, title.x, title.y + 12, THEME_TITLE, "Warnings about this scene");
    draw_text(draw, title.x + title.width, title.y + 13, theme_aligned(THEME_SMALL, 1),
              path_format("From %d of %d. ↑ ↓ scroll", *first + 1, warnings->count).text);
    for (int i = *first; i < warnings->count && room.height >= LINE_HEIGHT; i++) {
        draw_box(draw, rect_around(room.x + 4, room.y + LINE_HEIGHT / 2, 3), 3, THEME_ACCENT);
        for (const char *rest = warnings->texts[i]; *rest && room.height >= LINE_HEIGHT;) {
            size_t length = theme_first_line(draw, THEME_BODY, rest, room.width - 16);
            draw_text(draw, room.x + 16, rect_middle(widgets_row(&room, LINE_HEIGHT)), THEME_BODY,
                      path_format("%.*s", (int)length, rest).text);
            rest += length;
        }
        widgets_row(&room, 7);
    }
}
