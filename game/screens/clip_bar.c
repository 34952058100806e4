#include "screens/clip_bar.h"

#include "base/basics.h"
#include "ui/widgets.h"

#define LEFT_EDGE 274.0f // clear of the can's card
#define BAR_WIDTH 514.0f
#define BAR_HEIGHT 40.0f
#define LIST_ROW 21.0f

enum { LIST_COLUMNS = 3, LIST_ROWS = 7 };

typedef struct layout {
    rect bar, pause, previous, name, next, timeline, list;
    int rows; // that the whole list has
} layout;

static layout lay_out(const clip_player *player, const draw *draw) {
    rect screen = draw_screen(draw);
    float x = fmaxf(LEFT_EDGE, (screen.width - BAR_WIDTH) / 2), y = screen.height - THEME_MARGIN - BAR_HEIGHT;
    int rows = (player->count + LIST_COLUMNS) / LIST_COLUMNS;
    float list_height = LIST_ROW * (float)SDL_min(rows, LIST_ROWS) + 12;
    return (layout){.bar = {x, y, BAR_WIDTH, BAR_HEIGHT},
                    .pause = {x + 6, y + 6, 32, 28},
                    .previous = {x + 44, y + 6, 24, 28},
                    .name = {x + 70, y + 6, 146, 28},
                    .next = {x + 218, y + 6, 24, 28},
                    .timeline = {x + 258, y + 18, 164, 4},
                    .list = {x, y - 6 - list_height, BAR_WIDTH, list_height},
                    .rows = rows};
}

// The list starts with CLIP_PLAYER_DEFAULT. A clip that is scrolled out of it has an empty cell.
static rect list_cell(const clip_bar *bar, const layout *layout, int clip) {
    int row = (clip + 1) / LIST_COLUMNS - bar->first_row;
    rect room = rect_inset(layout->list, 6);
    rect line = {room.x, room.y + LIST_ROW * (float)row, room.width - 6, LIST_ROW};
    return row >= 0 && row < LIST_ROWS ? widgets_column(line, (clip + 1) % LIST_COLUMNS, LIST_COLUMNS) : (rect){0};
}

static bool is_under(const clip_bar *bar, rect area) {
    return rect_holds(area, bar->x, bar->y);
}

static void scroll_to(clip_bar *bar, const layout *layout, int row) {
    bar->first_row = SDL_clamp(row, 0, SDL_max(layout->rows - LIST_ROWS, 0));
}

static void click(clip_bar *bar, clip_player *player, const layout *layout) {
    bool was_listing = bar->listing;
    bar->listing = !was_listing && is_under(bar, layout->name);
    bar->scrubbing = is_under(bar, rect_inset(layout->timeline, -14));
    for (int clip = CLIP_PLAYER_DEFAULT; was_listing && clip < player->count; clip++)
        if (is_under(bar, list_cell(bar, layout, clip)))
            clip_player_choose(player, clip);
    if (is_under(bar, layout->pause))
        clip_player_toggle_pause(player);
    else if (is_under(bar, layout->previous) || is_under(bar, layout->next))
        clip_player_cycle(player, is_under(bar, layout->next) ? 1 : -1);
    else if (bar->listing)
        scroll_to(bar, layout, (player->chosen + 1) / LIST_COLUMNS - LIST_ROWS / 2);
}

static void turn_wheel(clip_bar *bar, clip_player *player, const layout *layout, float notches) {
    bar->wheel += notches;
    int steps = (int)bar->wheel;
    bar->wheel -= (float)steps;
    if (bar->listing)
        scroll_to(bar, layout, bar->first_row - steps);
    else if (steps)
        clip_player_step(player, steps);
}

void clip_bar_take_input(clip_bar *bar, clip_player *player, const draw *draw, input_frame *input) {
    const input_move *mouse = &input->moves[input->move_count - 1];
    layout layout = lay_out(player, draw);
    bar->x = mouse->x * draw_screen(draw).width;
    bar->y = mouse->y * draw_screen(draw).height;
    // A click anywhere closes the list, and does nothing else.
    bool over = bar->listing || is_under(bar, layout.bar);
    if (over && input->clicked) {
        bar->held = true;
        click(bar, player, &layout);
    }
    if (over) {
        turn_wheel(bar, player, &layout, input->wheel);
        input->wheel = 0;
    }
    if (!bar->held)
        return;
    if (bar->scrubbing)
        clip_player_seek(player, (bar->x - layout.timeline.x) / layout.timeline.width);
    bar->held = mouse->spray;
    input->clicked = false;
    for (int i = 0; i < input->move_count; i++)
        input->moves[i].spray = false;
}

static void show_button(const clip_bar *bar, draw *draw, rect area, const char *label) {
    draw_box(draw, area, 6, is_under(bar, area) ? THEME_HOVER : THEME_WELL);
    theme_clipped_text(draw, area.x + area.width / 2, rect_middle(area), theme_aligned(THEME_STRONG, 0.5f), label,
                       area.width - 6);
}

static void show_list(const clip_bar *bar, const clip_player *player, draw *draw, const layout *layout) {
    draw_box(draw, layout->list, THEME_RADIUS, THEME_PANEL);
    for (int clip = CLIP_PLAYER_DEFAULT; clip < player->count; clip++) {
        rect cell = list_cell(bar, layout, clip);
        bool chosen = clip == player->chosen;
        if (cell.width == 0)
            continue;
        if (chosen || is_under(bar, cell))
            draw_box(draw, cell, 5, chosen ? THEME_ACCENT : THEME_HOVER);
        theme_clipped_text(draw, cell.x + 6, rect_middle(cell),
                           theme_colored(THEME_SMALL, chosen ? THEME_INK : THEME_TEXT),
                           clip_player_name(player, clip).text, cell.width - 10);
    }
    rect room = rect_inset(layout->list, 6);
    float row = room.height / (float)layout->rows;
    if (layout->rows > LIST_ROWS)
        draw_box(draw, (rect){room.x + room.width - 3, room.y + row * (float)bar->first_row, 3, row * LIST_ROWS}, 1.5f,
                 THEME_QUIET);
}

void clip_bar_show(const clip_bar *bar, const clip_player *player, draw *draw) {
    layout layout = lay_out(player, draw);
    float middle = rect_middle(layout.bar);
    draw_box(draw, layout.bar, THEME_RADIUS, THEME_GLASS);
    show_button(bar, draw, layout.pause, player->playing ? "" : "▶");
    for (int i = 0; i < 2 && player->playing; i++)
        draw_box(draw, (rect){layout.pause.x + 11 + 6.5f * (float)i, middle - 6, 3.5f, 12}, 1, THEME_TEXT);
    show_button(bar, draw, layout.previous, "←");
    show_button(bar, draw, layout.name, clip_player_name(player, player->chosen).text);
    show_button(bar, draw, layout.next, "→");
    float duration = clip_player_duration(player), position = clip_player_position(player);
    theme_slider(draw, layout.timeline, duration > 0 ? position / duration : 0, THEME_ACCENT, THEME_TEXT);
    int digits = duration < 10 ? 2 : duration < 100 ? 1 : 0;
    draw_text(draw, layout.bar.x + layout.bar.width - 10, middle, theme_aligned(THEME_SMALL, 1),
              path_format("%.*f / %.*f", digits, position, digits, duration).text);
    if (bar->listing)
        show_list(bar, player, draw, &layout);
}
