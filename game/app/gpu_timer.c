#include "app/gpu_timer.h"

void gpu_timer_begin(gpu_timer *timer, const GladGLContext *gl) {
    if (!timer->query)
        gl->CreateQueries(GL_TIME_ELAPSED, 1, &timer->query);
    timer->running = !timer->waiting;
    if (timer->running)
        gl->BeginQuery(GL_TIME_ELAPSED, timer->query);
}

void gpu_timer_end(gpu_timer *timer, const GladGLContext *gl) {
    if (timer->running)
        gl->EndQuery(GL_TIME_ELAPSED);
    timer->waiting |= timer->running;
    timer->running = false;
}

bool gpu_timer_poll(gpu_timer *timer, const GladGLContext *gl) {
    GLint available = 0;
    if (timer->waiting)
        gl->GetQueryObjectiv(timer->query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (!available)
        return false;
    GLuint64 nanoseconds = 0;
    gl->GetQueryObjectui64v(timer->query, GL_QUERY_RESULT, &nanoseconds);
    timer->seconds = (float)nanoseconds / 1e9f;
    timer->waiting = false;
    return true;
}
