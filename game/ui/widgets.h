// Buttons, choices and sliders, declared anew each frame, and worked by the pointer, the arrow keys or a gamepad.
#pragma once

#include "input/input.h"
#include "ui/theme.h"

#define WIDGETS_ROW 30.0f

typedef struct widgets {
    draw *draw;
    const input_frame *input;
    command steer; // the frame's command, until a widget takes it
    float x, y;    // the pointer
    int count;     // declared so far this frame
    int focus;
    int dragging; // the widget that the held button went down on, or -1
} widgets;

// What happened to one widget this frame.
typedef struct widget_use {
    bool focused;
    bool activated; // clicked, or accepted from the keys
    bool dragged;   // the button went down on it and is still down
    int step;       // left or right, as -1 or 1
} widget_use;

void widgets_begin(widgets *widgets, draw *draw, const input_frame *input, command steer);
// Moves the focus for an up or down that no widget took.
void widgets_end(widgets *widgets);
// Puts the focus on the first widget, for a new page.
void widgets_reset(widgets *widgets);

// The behaviour alone, for a widget that draws itself.
widget_use widgets_use(widgets *widgets, rect area);
// `detail` is shown at the right.
bool widgets_button(widgets *widgets, rect area, const char *label, const char *detail);
// These return the new value.
int widgets_choice(widgets *widgets, rect area, const char *label, const char *const *names, int count, int chosen);
bool widgets_switch(widgets *widgets, rect area, const char *label, bool on);
// `shown` is the value as text.
float widgets_slider(widgets *widgets, rect area, const char *label, const char *shown, float value, float low,
                     float high);

// Takes the next row off the top of `room`.
rect widgets_row(rect *room, float height);
