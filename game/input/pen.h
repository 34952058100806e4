// A tablet's pen. SDL 2 reports it only as a mouse, so its pressure, its tilt and its eraser are read from the window
// system's own events. Each reading goes into SDL's queue, in order with the pointer's motion.
#pragma once

#include <SDL_events.h>
#include <stdbool.h>

#define PEN_EVENT SDL_USEREVENT

typedef struct pen_reading {
    bool present;         // false while the pointer is a mouse
    bool eraser;          // the pen's other end is towards the tablet
    float pressure;       // 0 to 1
    float tilt_x, tilt_y; // degrees by which its top leans to the right, and towards the artist
} pen_reading;

typedef struct pen_axis {
    int number; // -1 if the pen has none
    double low, high;
} pen_axis;

typedef struct pen {
    pen_reading reading;
    // X11 alone needs these: the device that last moved the pointer, and its axes.
    int device;
    pen_axis pressure, tilt_x, tilt_y;
} pen;

// Call it once SDL's video has started, and before anything else has: it empties SDL's queue. `pen` must not move.
void pen_listen(pen *pen);
SDL_Event pen_make_event(pen_reading reading);
pen_reading pen_from_event(const SDL_Event *event);

// pen_posix.c and pen_windows.c each have this. True if the message has brought `reading` up to date.
bool pen_read_message(pen *pen, const SDL_SysWMmsg *message);
