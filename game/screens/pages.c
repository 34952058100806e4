#include "screens/pages.h"

#include "base/basics.h"

#define COLUMNS 3
#define LINES 19
#define LINE_HEIGHT 19.5f
#define WARNING_HEIGHT 17.0f

static const struct {
    const char *keys, *buttons, *action;
} first_steps[] = {
    {"{W}{A}{S}{D}", "Left stick", "walk"},
    {"Left click", "RT", "spray"},
    {"Right click", "LT", "throw a splat"},
    {"Wheel", "LB RB", "a wider or a thinner line"},
    {"{Q}", "Y", "colours, caps and all other tools"},
    {"{F}", "R3", "hold the view still, for a steady hand"},
    {"{E}", "X", "pick things up, pull levers, open doors"},
    {"Ctrl+Z", NULL, "undo"},
    {"F3", NULL, "take a photo"},
    {"Esc", "Start", "other places, and settings"},
};

// A line with no keys is a heading.
static const key_hint keyboard[COLUMNS][LINES] = {
    {{NULL, "PAINT"},
     {"Left click", "spray"},
     {"Right click", "splat"},
     {"Wheel", "can nearer, farther"},
     {"1 … 0", "my cans"},
     {"{Q}", "colours and tools"},
     {"{I}", "eyedropper"},
     {"{X}", "next cap"},
     {"{G}", "next finish"},
     {"{B}", "buff: take paint off"},
     {"↑ ↓", "pressure"},
     {"← →", "turn the fan cap"},
     {"{V}", "drips on, off"},
     {"{N}", "random splat colours"},
     {"{Z}", "shake the can"},
     {"Del", "clear this object"},
     {"Shift+Del", "clear everything"},
     {"Ctrl+Z", "undo"},
     {"Ctrl+Y", "redo"}},
    {{NULL, "MOVE"},
     {"{W}{A}{S}{D}", "walk"},
     {"Shift", "run"},
     {"Space, {C}", "jump, crouch"},
     {"{O}", "walk or orbit"},
     {NULL, "PROPS"},
     {"{E}", "pick up, drop"},
     {"{R}+mouse", "turn (or arrows)"},
     {"Wheel", "push, pull"},
     {"{F}", "freeze in the air"},
     {"Right click", "throw"},
     {"{H}", "bring back a lost one"},
     {NULL, "STENCILS"},
     {"{T}", "take one, next one"},
     {"Wheel", "size"},
     {"← →", "turn"},
     {"↑ ↓", "lift, lower"},
     {"Left click", "put it up"},
     {"{Y}", "take it down"}},
    {{NULL, "ORBIT VIEW"},
     {"Right drag", "turn the model"},
     {"Shift+drag", "slide it"},
     {"Wheel", "zoom"},
     {"Ctrl+wheel", "can nearer, farther"},
     {NULL, "SEE"},
     {"Tab", "baked, live, split"},
     {"{U}", "canvas and UVs"},
     {"{`}", "statistics"},
     {"{P}", "replay"},
     {"F2", "hide the overlay"},
     {"F11", "full screen"},
     {"F12", "screenshot"},
     {NULL, "FILES"},
     {"Ctrl+E", "export"},
     {"Ctrl+N", "new painting"},
     {"Ctrl+O", "gallery, open"},
     {"Esc", "menu, settings"},
     {"Ctrl+Q", "quit"}},
};

static const key_hint keyboard_tools[COLUMNS][LINES] = {
    {{NULL, "MY CANS"},
     {"1 … 0", "take a can"},
     {"Ctrl+1 … 0", "keep this can there"},
     {"{-} {=}", "darker, lighter"},
     {NULL, "CAPS"},
     {"{[} {]}", "previous, next"},
     {"F5", "skinny"},
     {"F6", "medium"},
     {"F7", "fat"},
     {"F8", "fan"},
     {"F9", "super-fat"},
     {"F10", "roller"},
     {"Shift+F5, F6", "marker, mop"},
     {NULL, "LAYERS"},
     {"{L}", "the panel"},
     {"PgUp PgDn", "layer above, below"},
     {NULL, "THE TRAIN YARD"},
     {"{E}", "lever, train doors"},
     {"Ctrl+T", "torch"}},
    {{NULL, "STEADY HAND"},
     {"{F}", "hold the view, or let go"},
     {"Right drag", "pan"},
     {"{W}{A}{S}{D}", "pan"},
     {"Wheel", "zoom"},
     {"Ctrl+wheel", "can nearer, farther"},
     {NULL, "LINES"},
     {"{R}+drag", "straight line"},
     {"{,} {.}", "less, more smoothing"},
     {NULL, "SHARE"},
     {"F3", "photo mode"},
     {"Shift+F3", "its paint alone"},
     {"F4", "video"},
     {"{M}", "open the folder"},
     {"Ctrl+S", "save elsewhere"}},
    {{NULL, "PROJECTOR"},
     {"{J}", "choose or adjust"},
     {"Wheel", "size"},
     {"← →", "turn"},
     {"↑ ↓", "brighter, dimmer"},
     {"{E}", "move it"},
     {"Left click", "pin it"},
     {"Del", "take it away"},
     {"{K}", "hide, show"},
     {NULL, "GALLERY"},
     {"Ctrl+O", "open it"},
     {"Del", "delete a painting"},
     {"Ctrl+Z", "take that back"},
     {NULL, "CLIPS, IN ORBIT"},
     {"Enter", "play, pause"},
     {"{;} {'}", "scrub back, on"},
     {"{/}", "next; Shift: previous"}},
};

static const key_hint pad[COLUMNS][LINES] = {
    {{NULL, "PAINT"},
     {"RT", "spray, by pressure"},
     {"LT", "splat"},
     {"LB RB", "can farther, nearer"},
     {"Y", "colours and tools"},
     {"↑ ↓", "pressure"},
     {"← →", "turn the fan cap"},
     {NULL, "SEE"},
     {"Back", "baked, live, split"},
     {"Start", "menu, undo, photo"},
     {NULL, "STEADY HAND"},
     {"R3", "hold the view"},
     {"Left stick", "pan"},
     {"LB RB", "zoom"},
     {"A + RT", "straight line"}},
    {{NULL, "MOVE"},
     {"Left stick", "walk; press to run"},
     {"Right stick", "look"},
     {"A", "jump"},
     {"B", "crouch"},
     {NULL, "PROPS"},
     {"X", "pick up, drop"},
     {"D-pad", "turn"},
     {"LB RB", "pull, push"},
     {"R3", "freeze in the air"},
     {"LT", "throw"},
     {NULL, "CLIPS, IN ORBIT"},
     {"X", "play, pause"},
     {"B + ← →", "scrub"},
     {"B + ↑ ↓", "another clip"}},
    {{NULL, "STENCILS"},
     {"X", "next one"},
     {"LB RB", "size"},
     {"D-pad", "turn, lift"},
     {"A", "put it up"},
     {"B", "cancel"},
     {NULL, "ORBIT VIEW"},
     {"Left stick", "turn the model"},
     {"Right stick", "aim"},
     {"LB RB", "zoom"},
     {NULL, "PROJECTOR"},
     {"LB RB", "size"},
     {"D-pad", "turn, dim"},
     {"X", "move it"},
     {"A", "pin it"}},
};

int pages_count_help(bool gamepad) {
    return gamepad ? 2 : 3;
}

static void show_first_steps(widgets *widgets, bool gamepad) {
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 420, gamepad ? 322 : 370);
    draw_text(draw, room.x + room.width / 2, room.y + 12, theme_aligned(THEME_TITLE, 0.5f), "How to paint");
    draw_text(draw, room.x + room.width / 2, room.y + room.height - 28, theme_aligned(THEME_SMALL, 0.5f),
              "Your painting is saved as you go.");
    draw_text(draw, room.x + room.width / 2, room.y + room.height - 4, theme_aligned(THEME_HEADING, 0.5f),
              gamepad ? "All buttons  →" : "All keys  →");
    widgets_row(&room, 38);
    for (int i = 0; i < LENGTH(first_steps); i++) {
        key_hint line = {gamepad ? first_steps[i].buttons : first_steps[i].keys, first_steps[i].action};
        if (line.keys)
            theme_key_hint(draw, room.x + 108, rect_middle(widgets_row(&room, 24)), line);
    }
}

void pages_show_help(widgets *widgets, bool gamepad, int page) {
    draw *draw = widgets->draw;
    if (!page) {
        show_first_steps(widgets, gamepad);
        return;
    }
    rect room = widgets_panel(widgets, 784, gamepad ? 356 : 434);
    draw_text(draw, room.x + room.width / 2, room.y + room.height - 4, theme_aligned(THEME_HEADING, 0.5f),
              page + 1 < pages_count_help(gamepad) ? "←  First steps       More keys  →" : "←  Back       Close    ");
    for (int column = 0; column < COLUMNS; column++) {
        const key_hint *lines = gamepad ? pad[column] : page > 1 ? keyboard_tools[column] : keyboard[column];
        float x = room.x + 86 + room.width / COLUMNS * (float)column;
        for (int line = 0; line < LINES && lines[line].action; line++) {
            float y = room.y + 8 + LINE_HEIGHT * (float)line;
            if (lines[line].keys)
                theme_key_hint(draw, x, y, lines[line]);
            else
                draw_text(draw, x + 8, y + 1, THEME_HEADING, lines[line].action);
        }
    }
}

command pages_show_unsaved(widgets *widgets, bool quitting) {
    rect room = widgets_panel(widgets, 400, 186);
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

void pages_show_warnings(widgets *widgets, const level_warnings *warnings, int *first) {
    draw *draw = widgets->draw;
    int step = (widgets->navigation == COMMAND_DOWN) - (widgets->navigation == COMMAND_UP) -
               (int)lroundf(widgets->input->wheel);
    *first = SDL_clamp(*first + step, 0, SDL_max(0, warnings->count - 1));
    rect room = widgets_panel(widgets, 740, 420), title = widgets_row(&room, 38);
    draw_text(draw, title.x, title.y + 12, THEME_TITLE, "Warnings about this scene");
    draw_text(draw, title.x + title.width, title.y + 13, theme_aligned(THEME_SMALL, 1),
              path_format("From %d of %d. ↑ ↓ scroll", *first + 1, warnings->count).text);
    for (int i = *first; i < warnings->count && room.height >= WARNING_HEIGHT; i++) {
        draw_box(draw, rect_around(room.x + 4, room.y + WARNING_HEIGHT / 2, 3), 3, THEME_ACCENT);
        for (const char *rest = warnings->texts[i]; *rest && room.height >= WARNING_HEIGHT;) {
            size_t length = theme_first_line(draw, THEME_BODY, rest, room.width - 16);
            draw_text(draw, room.x + 16, rect_middle(widgets_row(&room, WARNING_HEIGHT)), THEME_BODY,
                      path_format("%.*s", (int)length, rest).text);
            rest += length;
        }
        widgets_row(&room, 7);
    }
}
