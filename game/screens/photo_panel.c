#include "screens/photo_panel.h"

#include "base/basics.h"
#include "base/names.h"

#define WIDTH 272.0f
#define TIMELINE_HEIGHT 40.0f
#define BACKDROP 0x0b0c0fffU
#define GUIDE 0xffffff60U
#define MOST_STOPS 2.5f
#define MOST_BLUR 0.03f
#define LEAST_SECONDS 3.0f
#define MOST_SECONDS 60.0f

static const char *const shape_names[] = {"Fit", "16:9", "3:2", "3:1", "1:1", "4:5", "9:16"};
static const float shape_aspects[LENGTH(shape_names)] = {0, 16 / 9.0f, 1.5f, 3, 1, 0.8f, 9 / 16.0f};

photo_panel photo_panel_make(bool software) {
    return (photo_panel){.shapes = {0, 1}, .format = software ? PHOTO_MP4_720 : PHOTO_MP4_1080, .seconds = 12};
}

float photo_panel_aspect(const photo_panel *panel) {
    return shape_aspects[panel->shapes[photo_is_video(panel->kind)]];
}

rect photo_panel_frame(const photo_panel *panel, rect screen, float aspect) {
    rect room = screen;
    if (!panel->hidden) {
        room.width -= WIDTH;
        room.height -= panel->kind == PHOTO_REPLAY ? TIMELINE_HEIGHT : 0;
        room = rect_inset(room, THEME_MARGIN);
    }
    float width = fminf(room.width, room.height * aspect), height = width / aspect;
    return (rect){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height};
}

// A row of choices, each as wide as its name needs.
static int show_choices(widgets *widgets, rect area, const char *const *names, int count, int chosen) {
    draw *draw = widgets->draw;
    widget_use use = widgets_use(widgets, area);
    text_style style = {12, THEME_QUIET, false, 0.5f};
    rect cell = rect_inset(area, 3);
    float spare = cell.width;
    for (int i = 0; i < count; i++)
        spare -= draw_text_width(draw, style, names[i]);
    int wanted = cycle(chosen, use.activated && !use.dragged ? 1 : use.step, count);
    draw_box(draw, cell, 5, THEME_WELL);
    for (int i = 0; i < count; i++, cell.x += cell.width) {
        cell.width = draw_text_width(draw, style, names[i]) + spare / (float)count;
        wanted = use.activated && use.dragged && widgets->x >= cell.x ? i : wanted;
        if (i == chosen)
            draw_box(draw, cell, 5, use.focused ? THEME_ACCENT : THEME_TEXT);
        draw_text(draw, cell.x + cell.width / 2, rect_middle(cell),
                  theme_colored(style, i == chosen ? THEME_INK : THEME_QUIET), names[i]);
    }
    return wanted;
}

static void show_picture(const photo_panel *panel, draw *draw, const viewfinder *finder, const image_texture *picture) {
    rect frame = photo_panel_frame(panel, draw_screen(draw), finder->camera.aspect);
    draw_box(draw, draw_screen(draw), 0, BACKDROP);
    draw_image(draw, frame, 0, picture, 0xffffffff);
    for (int third = 1; third < 3 && panel->aiming; third++) {
        draw_box(draw, (rect){frame.x + frame.width * (float)third / 3, frame.y, 1, frame.height}, 0, GUIDE);
        draw_box(draw, (rect){frame.x, frame.y + frame.height * (float)third / 3, frame.width, 1}, 0, GUIDE);
    }
    if (finder->blur > 0 && panel->kind != PHOTO_PAINT && !panel->hidden)
        draw_outline(draw,
                     rect_around(frame.x + frame.width * finder->focus.x, frame.y + frame.height * finder->focus.y, 11),
                     3, 1.5f, THEME_GOOD);
    if (panel->taking) {
        draw_box(draw, frame, 0, THEME_GLASS);
        draw_text(draw, frame.x + frame.width / 2, rect_middle(frame), theme_aligned(THEME_STRONG, 0.5f),
                  "Taking the photo…");
    }
}

static void show_subjects(const photo_panel *panel, widgets *widgets, rect row, photo_request *request) {
    static const char *const names[PHOTO_SUBJECTS] = {"The piece", "The model", "My view"};
    int count = PHOTO_SUBJECTS - !panel->offers_model, column = 0;
    for (photo_subject subject = 0; subject < PHOTO_SUBJECTS; subject++)
        if ((subject != PHOTO_MODEL || panel->offers_model) &&
            widgets_boxed_button(widgets, widgets_column(row, column++, count), names[subject])) {
            request->reframe = true;
            request->subject = subject;
        }
}

static void show_lens(const photo_panel *panel, widgets *widgets, rect *room, viewfinder *finder) {
    float doublings = log2f(finder->focal_length);
    float zoomed = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Zoom",
                                  path_format("%.0f mm", finder->focal_length).text, doublings,
                                  log2f(VIEWFINDER_WIDEST), log2f(VIEWFINDER_LONGEST));
    if (zoomed != doublings) {
        viewfinder_set_lens(finder, exp2f(zoomed), finder->camera.aspect);
        finder->moved = true;
    }
    if (panel->kind == PHOTO_PAINT)
        return;
    float stops =
        widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Exposure", path_format("%+.2f", finder->exposure).text,
                       finder->exposure, -MOST_STOPS, MOST_STOPS);
    finder->exposure = (float)lroundf(stops * 4) / 4;
    int percent = (int)lroundf(100 * finder->blur / MOST_BLUR);
    percent = (int)lroundf(widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Depth blur",
                                          percent ? path_format("%d%%", percent).text : "off", (float)percent, 0, 100));
    finder->blur = MOST_BLUR * (float)percent / 100;
}

static void show_video(photo_panel *panel, widgets *widgets, rect *room) {
    static const char *const formats[PHOTO_FORMATS] = {"MP4 720p", "MP4 1080p", "WebP"};
    float seconds = widgets_slider(widgets, widgets_row(room, WIDGETS_ROW), "Length",
                                   path_format("%.0f s", panel->seconds).text, panel->seconds, 0, MOST_SECONDS);
    panel->seconds = fmaxf(roundf(seconds), LEAST_SECONDS);
    panel->format =
        (photo_format)show_choices(widgets, widgets_row(room, 30), formats, PHOTO_FORMATS, (int)panel->format);
}

// The whole recording, with the stretch that the video takes. The arrows move that by a second, or the pointer drags
// it.
static void show_timeline(photo_panel *panel, widgets *widgets, photo_request *request) {
    draw *draw = widgets->draw;
    rect screen = draw_screen(draw);
    rect row = {THEME_MARGIN, screen.height - TIMELINE_HEIGHT - 4, screen.width - WIDTH - 2 * THEME_MARGIN, 32};
    rect track = {row.x + 84, rect_middle(row) - 5, row.width - 190, 10};
    widget_use use = widgets_use(widgets, (rect){track.x - 6, row.y, track.width + 12, row.height});
    double duration = fmax(panel->duration, 1e-3), length = fmin(panel->seconds, duration);
    if (use.dragged)
        panel->start = duration * (widgets->x - track.x) / track.width - length / 2;
    panel->start = SDL_clamp(panel->start + use.step, 0, duration - length);
    float scale = track.width / (float)duration;
    draw_box(draw, track, 3, THEME_HOVER);
    draw_box(draw, (rect){track.x + scale * (float)panel->start, track.y - 3, fmaxf(scale * (float)length, 4), 16}, 3,
             use.focused ? THEME_ACCENT : THEME_TEXT);
    draw_box(draw, (rect){track.x + scale * (float)panel->time - 1, track.y - 7, 2, 24}, 0, THEME_DANGER);
    draw_text(draw, row.x + row.width, rect_middle(row), theme_aligned(THEME_BODY, 1),
              path_format("%s to %s", names_time(panel->start).text, names_time(panel->start + length).text).text);
    request->play =
        widgets_boxed_button(widgets, (rect){row.x, row.y, 72, row.height}, panel->playing ? "Pause" : "Preview");
}

static bool show_shutter(const photo_panel *panel, widgets *widgets, rect area, bool gamepad) {
    static const char *const keys[PHOTO_KINDS] = {"F3", "Shift+F3", "F4", "F4"};
    draw_box(widgets->draw, area, 6, THEME_HOVER);
    draw_text(widgets->draw, area.x + area.width / 2, area.y + area.height + 13, theme_aligned(THEME_SMALL, 0.5f),
              path_format("%d × %d pixels", panel->width, panel->height).text);
    return widgets_button(widgets, area, photo_is_video(panel->kind) ? "Make the video" : "Take the photo",
                          gamepad ? "RT" : keys[panel->kind]);
}

static void show_hints(draw *draw, rect room, bool gamepad) {
    static const key_hint hints[2][5] = {{{"Drag", "aim; a click focuses"},
                                          {"Right drag", "go round the subject"},
                                          {"{W}{A}{S}{D}", "move; Space up, C down"},
                                          {"Wheel", "zoom"},
                                          {"F2", "hide this panel"}},
                                         {{"R stick", "aim"},
                                          {"L stick", "move"},
                                          {"Hold L3", "go round, rise and sink"},
                                          {"LB RB", "zoom"},
                                          {"X", "focus on the middle"}}};
    for (int i = 0; i < LENGTH(hints[0]); i++)
        theme_key_hint(draw, room.x + 84, room.y + room.height - 19 * ((float)(LENGTH(hints[0]) - i) - 0.5f),
                       hints[gamepad][i]);
}

photo_request photo_panel_show(photo_panel *panel, widgets *widgets, viewfinder *finder, const image_texture *picture,
                               bool gamepad) {
    static const char *const kinds[PHOTO_KINDS] = {"Photo", "Paint", "Time-lapse", "Replay"};
    draw *draw = widgets->draw;
    show_picture(panel, draw, finder, picture);
    photo_request request = {.take = panel->hidden && widgets->navigation == COMMAND_ACCEPT};
    panel->hidden ^= widgets->navigation == COMMAND_OVERLAY;
    if (panel->hidden)
        return request;
    rect screen = draw_screen(draw), side = {screen.width - WIDTH, 0, WIDTH, screen.height}, room = rect_inset(side, 8);
    draw_box(draw, side, 0, THEME_PANEL);
    rect title = widgets_row(&room, 28);
    draw_text(draw, title.x + 6, rect_middle(title), THEME_HEADING, "PHOTO MODE");
    // The shutter comes first, so that it has the focus at the start.
    request.take = show_shutter(panel, widgets, (rect){room.x + 3, room.y + 242, room.width - 6, 34}, gamepad);
    photo_kind kind = (photo_kind)show_choices(widgets, widgets_row(&room, 30), kinds, PHOTO_KINDS, (int)panel->kind);
    int *shape = &panel->shapes[photo_is_video(panel->kind)];
    *shape = show_choices(widgets, widgets_row(&room, 30), shape_names, LENGTH(shape_names), *shape);
    show_subjects(panel, widgets, widgets_row(&room, 32), &request);
    show_lens(panel, widgets, &room, finder);
    if (photo_is_video(panel->kind))
        show_video(panel, widgets, &room);
    if (panel->kind == PHOTO_REPLAY)
        show_timeline(panel, widgets, &request);
    request.close = widgets_boxed_button(widgets, (rect){title.x + title.width - 92, title.y, 92, 26},
                                         gamepad ? "Close  (B)" : "Close  (Esc)");
    show_hints(draw, room, gamepad);
    panel->kind = kind;
    return request;
}
