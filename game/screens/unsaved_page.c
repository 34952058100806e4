#include "screens/unsaved_page.h"

command unsaved_page_show(widgets *widgets, bool quitting) {
    rect room = theme_panel(widgets->draw, 400, 186);
    draw_text(widgets->draw, room.x + 10, room.y + 12, THEME_TITLE, "This painting is not saved");
    draw_text(widgets->draw, room.x + 10, room.y + 42, THEME_SMALL, "The game keeps trying for as long as it is open.");
    widgets_row(&room, 66);
    command chosen = COMMAND_NONE;
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Keep it open", "Esc"))
        chosen = COMMAND_BACK;
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Save it in another folder…", "Ctrl+S"))
        chosen = COMMAND_SAVE_ELSEWHERE;
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW),
                       quitting ? "Quit, and lose the unsaved paint" : "Go on, and lose the unsaved paint", ""))
        chosen = COMMAND_LEAVE;
    return chosen;
}
