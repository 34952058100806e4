// The window and its OpenGL 4.5 context.
#pragma once

#include "base/folders.h"
#include "input/pen.h"

#include <SDL_video.h>
#include <glad/gl.h>
#include <spraybake/world.h>

// Times the GPU's work on a frame. The CPU's clock cannot, because it also counts the wait for the display.
typedef struct window_timer {
    GLuint query; // belongs to the context, and goes with it
    bool running, waiting;
    float seconds; // of the latest frame that was measured
} window_timer;

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    GladGLContext gl;
    int width, height; // pixels, as of window_measure
    int gl_errors;     // reported so far, with `debug`
    bool debug;
    bool lost; // see window_is_lost
    window_timer timer;
    pen pen;
} window;

// Starts SDL. Without OpenGL 4.5 the error says what was found. Close it even then. `window` must not move.
sb_result window_open(window *window, int width, int height, bool debug, sb_error *error);
void window_close(window *window);
sb_gl_function window_load_gl(const char *name);

// Whether the context has lost its video memory, as after a suspend or a driver's reset. Nothing on the GPU can be
// trusted from then on, until the context is renewed.
bool window_is_lost(window *window);
// Replaces the context with a new one. Free everything that was made with the old one first.
sb_result window_renew_context(window *window, sb_error *error);

// Takes the window's size anew. False if nothing of it can be seen.
bool window_measure(window *window);
// Captures the mouse for looking round, or else leaves the pointer free, and then visible or not. A pointer that
// is freed starts in the middle, where the crosshair was.
void window_set_pointer(const window *window, bool captured, bool visible);
// Saves the frame that has been drawn but not yet shown.
sb_result window_save_picture(const window *window, const char *file, sb_error *error);

// These never wait for the GPU: a frame is not measured while an earlier result is still to come.
void window_timer_begin(window_timer *timer, const GladGLContext *gl);
void window_timer_end(window_timer *timer, const GladGLContext *gl);
// Takes the result if it has come. Returns true if `seconds` is new.
bool window_timer_poll(window_timer *timer, const GladGLContext *gl);
