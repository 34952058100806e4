#include "screens/messages.h"

#include "base/basics.h"
#include "base/folders.h"
#include "ui/theme.h"

#define TEXT_WIDTH 330.0f
#define OFFER_WIDTH 230.0f
#define LINE_HEIGHT 17.0f
#define MAX_LINES 6
#define SPACING 6.0f

static const rgba stripes[] = {[NOTICE_HINT] = THEME_QUIET,
                               [NOTICE_INFO] = THEME_GOOD,
                               [NOTICE_WARNING] = THEME_ACCENT,
                               [NOTICE_ERROR] = THEME_DANGER};

static void show_notice(draw *draw, const notice *notice, bool gamepad, float *y) {
    path lines[MAX_LINES];
    int count = 0;
    float width = 0;
    for (const char *rest = notice->text; *rest && count < MAX_LINES; count++) {
        lines[count] = path_format("%.*s", (int)theme_first_line(draw, THEME_BODY, rest, TEXT_WIDTH), rest);
        width = fmaxf(width, draw_text_width(draw, THEME_BODY, lines[count].text));
        rest += strlen(lines[count].text);
    }
    width = notice->offers_folder ? fmaxf(width, OFFER_WIDTH) : width;
    rect panel = {(draw_screen(draw).width - width - 34) / 2, *y, width + 34, LINE_HEIGHT * (float)count + 12};
    panel.height += notice->offers_folder ? LINE_HEIGHT + 5 : 0;
    draw_box(draw, panel, 6, THEME_PANEL);
    draw_box(draw, (rect){panel.x + 8, panel.y + 7, 3, panel.height - 14}, 2, stripes[notice->kind]);
    for (int i = 0; i < count; i++)
        draw_text(draw, panel.x + 20, panel.y + 6 + LINE_HEIGHT * ((float)i + 0.5f), THEME_BODY, lines[i].text);
    if (notice->offers_folder)
        theme_key_hint(draw, panel.x + (gamepad ? 62.0f : 41.0f), panel.y + panel.height - 15,
                       gamepad ? (key_hint){"Start", "Open the folder, in the menu"}
                               : (key_hint){"{M}", "open the folder"});
    *y += panel.height + SPACING;
}

void messages_show_notices(draw *draw, const notices *notices, bool gamepad, bool over_panel, float *y) {
    for (int i = 0; i < notices->count; i++) {
        const notice *notice = &notices->items[i];
        if (!over_panel || i == notices->count - 1 || notice->kind == NOTICE_WARNING || notice->kind == NOTICE_ERROR)
            show_notice(draw, notice, gamepad, y);
    }
}

void messages_show_caption(draw *draw, const char *text, float *y) {
    notice caption = {.kind = NOTICE_HINT};
    SDL_strlcpy(caption.text, text, sizeof caption.text);
    show_notice(draw, &caption, false, y);
}

void messages_show_progress(draw *draw, const char *label, float share, float *y) {
    rect panel = {draw_screen(draw).width / 2 - 140, *y, 280, 44};
    draw_box(draw, panel, 6, THEME_PANEL);
    draw_text(draw, panel.x + 12, panel.y + 16, THEME_BODY, label);
    draw_text(draw, panel.x + panel.width - 12, panel.y + 16, theme_aligned(THEME_SMALL, 1),
              path_format("%.0f%%", share * 100).text);
    theme_bar(draw, (rect){panel.x + 12, panel.y + 30, panel.width - 24, 5}, share, THEME_ACCENT);
    *y += panel.height + SPACING;
}

void messages_show_brief_notice(draw *draw, rect area, const notice *notice) {
    text_style style = {11, THEME_TEXT, false, 0};
    float width = area.width - 10;
    size_t first = theme_first_line(draw, style, notice->text, width);
    // An error's cause comes last, so it is the middle that is left out.
    const char *rest = notice->text + first, *ending = rest;
    while (*ending && draw_text_width(draw, style, ending) > width - (ending > rest ? style.size : 0))
        font_next_character(&ending);
    float y = rect_middle(area) - (*rest ? 7.0f : 0.0f);
    draw_box(draw, (rect){area.x, area.y + 2, 3, area.height - 4}, 2, stripes[notice->kind]);
    draw_text(draw, area.x + 10, y, style, path_format("%.*s", (int)first, notice->text).text);
    draw_text(draw, area.x + 10, y + 14, style, path_format("%s%s", ending > rest ? "…" : "", ending).text);
}

void messages_show_brief_progress(draw *draw, rect area, const char *label, float share) {
    draw_text(draw, area.x, area.y + 8, THEME_SMALL, label);
    draw_text(draw, area.x + area.width, area.y + 8, theme_aligned(THEME_SMALL, 1),
              path_format("%.0f%%", share * 100).text);
    theme_bar(draw, (rect){area.x, area.y + 19, area.width, 4}, share, THEME_ACCENT);
}

void messages_show_unsaved(draw *draw, const char *cause, bool gamepad) {
    rect screen = draw_screen(draw), band = {0, screen.height - 20, screen.width, 20};
    text_style plain = theme_colored(THEME_SMALL, THEME_INK), strong = {12, THEME_INK, true, 0};
    draw_box(draw, band, 0, THEME_DANGER);
    float left = 22 + draw_text(draw, 10, rect_middle(band), strong, "NOT SAVED");
    float right = 22 + draw_text(draw, band.width - 10, rect_middle(band), theme_aligned(strong, 1),
                                 gamepad ? "Start: save elsewhere" : "Ctrl+S: save elsewhere");
    theme_clipped_text(draw, left, rect_middle(band), plain, path_short(cause).text, band.width - left - right);
}

void messages_show_loading(draw *draw, const char *name, float seconds) {
    rect screen = draw_screen(draw);
    float size = 48, width = draw_text_width(draw, (text_style){.size = size, .bold = true}, "SPRAYBAKE");
    theme_logo(draw, (screen.width - width) / 2, screen.height / 2 - 30, size);
    theme_clipped_text(draw, screen.width / 2, screen.height / 2 + 44,
                       theme_aligned(theme_colored(THEME_BODY, THEME_QUIET), 0.5f),
                       path_format("Opening %s", name).text, screen.width - 40);
    rect track = {screen.width / 2 - 80, screen.height / 2 + 68, 160, 3};
    draw_box(draw, track, 2, THEME_WELL);
    draw_box(draw, (rect){track.x + 60 * (1 - cosf(2 * seconds)), track.y, 40, track.height}, 2, THEME_ACCENT);
}
