// Buttons, choices and sliders, declared anew each frame, and worked by the pointer, the arrow keys or a gamepad.
#pragma once

#include "input/input.h"
#include "ui/theme.h"

#define WIDGETS_ROW 27.0f
#define WIDGETS_MAX 96 // on one page

typedef struct widgets {
    draw *draw;
    const input_frame *input;
    command navigation; // the frame's command, until a widget takes it
    float x, y;         // the pointer
    int count;          // declared so far this frame
    int focus;
    int dragging; // the widget that the held button went down on, or -1
    rect panel;   // as widgets_panel drew it in this frame
    rect areas[WIDGETS_MAX];
    bool spatial; // set it in each frame of a page that is laid out as a grid: all four directions then move the focus
} widgets;

// What happened to one widget this frame.
typedef struct widget_use {
    bool focused;
    bool activated; // clicked, or accepted from the keys
    bool dragged;   // the button went down on it and is still down
    int step;       // left or right, as -1 or 1
} widget_use;

void widgets_begin(widgets *widgets, draw *draw, const input_frame *input, command navigation);
// Moves the focus for an up or down that no widget took.
void widgets_end(widgets *widgets);
// Puts the focus on the first widget, for a new page.
void widgets_reset(widgets *widgets);

// Draws a panel in the middle of the screen, and returns the room inside it.
rect widgets_panel(widgets *widgets, float width, float height);
// Whether this frame has such a panel, and a click outside it.
bool widgets_clicked_beside(const widgets *widgets);

// The rest of the frame's widgets are only drawn, as while a text field has the input.
void widgets_ignore_input(widgets *widgets);

// Takes the number of a widget that is absent, so that the later ones keep theirs. Its focus passes to the next.
void widgets_skip(widgets *widgets);
// The behaviour alone, for a widget that draws itself.
widget_use widgets_use(widgets *widgets, rect area);
// `detail` is shown at the right.
bool widgets_button(widgets *widgets, rect area, const char *label, const char *detail);
// A button with a box of its own, and its label in the middle.
bool widgets_boxed_button(widgets *widgets, rect area, const char *label);
// These return the new value.
int widgets_choice(widgets *widgets, rect area, const char *label, const char *const *names, int count, int chosen);
bool widgets_switch(widgets *widgets, rect area, const char *label, bool on);
// `shown` is the value as text.
float widgets_slider(widgets *widgets, rect area, const char *label, const char *shown, float value, float low,
                     float high);

// A row of `count` cells. Returns the one that was clicked or accepted, or -1; `*cursor` is the one with the keys'
// focus.
int widgets_cells(widgets *widgets, rect area, int count, int *cursor);

typedef enum widgets_edit { WIDGETS_EDITING, WIDGETS_ACCEPTED, WIDGETS_CANCELLED } widgets_edit;

// Edits a line of text, and takes all of the frame's input. On a gamepad, up and down change the last letter, right
// adds one and left takes one off.
widgets_edit widgets_text_field(widgets *widgets, rect area, char *text, size_t size);

// One of `count` equal columns of `area`.
rect widgets_column(rect area, int index, int count);
// Takes the next row off the top of `room`.
rect widgets_row(rect *room, float height);
