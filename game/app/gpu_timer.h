// How long the GPU spends on a frame. The CPU's clock cannot tell, because it also counts the wait for the display.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

// A zeroed one is ready. Its query belongs to the context, and goes with it.
typedef struct gpu_timer {
    GLuint query;
    bool running, waiting;
    float seconds; // of the latest frame that was measured
} gpu_timer;

// These never wait for the GPU: a frame is not measured while an earlier result is still to come.
void gpu_timer_begin(gpu_timer *timer, const GladGLContext *gl);
void gpu_timer_end(gpu_timer *timer, const GladGLContext *gl);
// Takes the result if it has come. Returns true if `seconds` is new.
bool gpu_timer_poll(gpu_timer *timer, const GladGLContext *gl);
