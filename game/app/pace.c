#include "app/pace.h"

#include <SDL_stdinc.h>

// Scales come in steps, because each change makes the renderer's targets anew.
#define STEP 0.85f
#define LOWEST_LEVEL 14 // a scale of about 0.1
#define CALM_FRAMES 3
#define HEADROOM 0.9f // of the budget, that a step up aims for

// Seconds of drawing.
#define BAKED_BUDGET 0.04f
#define LIVE_BUDGET 0.1f
#define REST_BUDGET 0.14f
#define LONGEST_DRAW 0.18f

#define SHARP_PIXELS (640 * 360)   // fewer are too soft to paint by
#define LEGIBLE_PIXELS (240 * 135) // fewer save little, since the geometry costs the same
#define GPU_FACTOR 8               // how many more pixels a GPU starts with

// How many steps take the pixels down by this factor, rounded down.
static int steps_for(float factor) {
    return (int)floorf(logf(factor) / -logf(STEP * STEP));
}

static int level_for(const pace_job *job, float pixels) {
    return SDL_clamp(steps_for((float)job->width * (float)job->height / pixels), 0, LOWEST_LEVEL);
}

static int first_level(const pace_job *job) {
    if (job->mode != SB_MODE_BAKED)
        return level_for(job, LEGIBLE_PIXELS * (job->software ? 1 : GPU_FACTOR));
    return job->software ? level_for(job, SHARP_PIXELS) : 0;
}

float pace_scale(pace *pace, pace_job job) {
    if (job.mode != pace->job.mode || job.width != pace->job.width || job.height != pace->job.height)
        pace->level = pace->moving_level = first_level(&job);
    else if (pace->job.resting && !job.resting)
        pace->level = SDL_max(pace->level, pace->moving_level);
    if (!job.resting)
        pace->moving_level = pace->level;
    pace->job = job;
    return powf(STEP, (float)pace->level);
}

static int within_limits(const pace *pace, int level, float draw_seconds) {
    const pace_job *job = &pace->job;
    if (job->mode == SB_MODE_BAKED)
        return SDL_clamp(level, 0, level_for(job, SHARP_PIXELS));
    // One turn of the head can bring the whole ring into view, which only a small picture survives.
    int highest = job->software && !job->resting ? level_for(job, SHARP_PIXELS) : 0;
    int lowest = draw_seconds > LONGEST_DRAW ? LOWEST_LEVEL : SDL_max(pace->level, level_for(job, LEGIBLE_PIXELS));
    return SDL_clamp(level, highest, lowest);
}

void pace_observe(pace *pace, float frame_seconds, float draw_seconds) {
    pace->seconds += (frame_seconds - pace->seconds) * (pace->seconds > 0 ? fminf(1, frame_seconds * 3) : 1);
    bool baked = pace->job.mode == SB_MODE_BAKED;
    float load = fmaxf(draw_seconds, 1e-4f) / (pace->job.resting ? REST_BUDGET : baked ? BAKED_BUDGET : LIVE_BUDGET);
    // A baked frame's cost hardly changes, so a lone slow one is the driver building a shader, or another program.
    float excess = baked ? fminf(load, pace->last_load) : load;
    int level = pace->level, spare = steps_for(HEADROOM / fmaxf(load, pace->last_load));
    pace->last_load = load;
    pace->calm = spare > 0 ? pace->calm + 1 : 0;
    if (excess > 1)
        level += steps_for(excess) + 1;
    else if (pace->calm >= CALM_FRAMES)
        level -= spare;
    level = within_limits(pace, level, draw_seconds);
    pace->calm *= level == pace->level;
    pace->level = level;
}
