#include "screens/blackbook.h"

#include "base/basics.h"
#include "ui/icon.h"

#define PAPER 0xf6f0e0ffU
#define PAGE_ASPECT 1.75f

enum { ALPHABETS = 3, COLUMNS = 4 };

static const struct {
    const char *file, *title;
    float overlap; // of an alphabet's letters
} pages[] = {
    {"handstyle", "Tag letters", -0.04f},
    {"bubble", "Throw-up letters", 0.085f},
    {"block", "Block letters", 0.075f},
    {"king", "King", 0},
    {"fresh", "Fresh", 0},
    {"character", "Character", 0},
    {"extras", "Arrows and sparkles", 0},
};

static path page_file(int page) {
    return folders_asset(path_format("blackbook/%s.png", pages[page].file).text);
}

// With no picture, it is the card that opens a file.
static bool show_card(widgets *widgets, rect cell, const image_texture *picture, const char *title) {
    draw *draw = widgets->draw;
    widget_use use = widgets_use(widgets, cell);
    rect page = {cell.x + 5, cell.y + 5, cell.width - 10, (cell.width - 10) / PAGE_ASPECT};
    if (picture) {
        draw_print(draw, page, 5, picture, PAPER);
    } else {
        draw_box(draw, page, 5, THEME_WELL);
        icon_draw(draw, rect_around(page.x + page.width / 2, rect_middle(page), 20), ICON_FOLDER, THEME_QUIET);
    }
    if (use.focused)
        draw_outline(draw, rect_inset(page, -4), 8, 2, THEME_ACCENT);
    draw_text(draw, page.x + 2, page.y + page.height + 14,
              theme_colored(THEME_BODY, use.focused ? THEME_ACCENT : THEME_TEXT), title);
    return use.activated;
}

static command ask_for_word(blackbook *book, widgets *widgets, image_cache *images, notices *notices, path *file) {
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 500, 400);
    path alphabet = page_file(book->page);
    draw_print(draw, widgets_row(&room, room.width / PAGE_ASPECT), 6, image_cache_get(images, alphabet.text), PAPER);
    draw_text(draw, room.x, rect_middle(widgets_row(&room, 40)) + 2, THEME_STRONG,
              "Write your name, and press Enter or A");
    widgets_edit edit = widgets_text_field(widgets, widgets_row(&room, 32), book->word, sizeof book->word);
    draw_text(draw, room.x, room.y + 17, THEME_SMALL,
              "With no name, the whole page is projected. The D-pad spells too.");
    book->writing = edit == WIDGETS_EDITING;
    if (edit != WIDGETS_ACCEPTED)
        return COMMAND_NONE;
    bool blank = !book->word[strspn(book->word, " ")];
    *file = blank ? alphabet : folders_file(FOLDERS_CACHE, "word.png");
    book->writing = !blank && !NOTICES_TRY(notices, lettering_write(alphabet.text, book->word,
                                                                    pages[book->page].overlap, file->text, &cause));
    return book->writing ? COMMAND_NONE : COMMAND_OPEN_PAGE;
}

command blackbook_show(blackbook *book, widgets *widgets, image_cache *images, notices *notices, path *file) {
    if (book->writing)
        return ask_for_word(book, widgets, images, notices, file);
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 784, 352), title = widgets_row(&room, 40);
    draw_text(draw, title.x + 5, title.y + 12, THEME_TITLE, "Blackbook");
    draw_text(draw, title.x + title.width - 5, title.y + 13, theme_aligned(THEME_SMALL, 1),
              "Project a sketch on the wall, and paint over its lines");
    widgets->spatial = true;
    command chosen = COMMAND_NONE;
    rect rows[] = {widgets_row(&room, 138), room};
    for (int i = 0; i < LENGTH(pages); i++) {
        int place = i + (i >= ALPHABETS);
        if (i == ALPHABETS && show_card(widgets, widgets_column(rows[0], i, COLUMNS), NULL, "Your own picture…"))
            chosen = COMMAND_BROWSE_SKETCH;
        if (!show_card(widgets, widgets_column(rows[place / COLUMNS], place % COLUMNS, COLUMNS),
                       image_cache_get(images, page_file(i).text), pages[i].title))
            continue;
        book->page = i;
        book->writing = i < ALPHABETS;
        *file = page_file(i);
        chosen = book->writing ? COMMAND_NONE : COMMAND_OPEN_PAGE;
    }
    return chosen;
}
