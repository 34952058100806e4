#include "app/dynamic_resolution.h"

#include <SDL_stdinc.h>

// Scales come in steps, because each change makes the renderer's targets anew.
#define STEP 0.85f
#define LOWEST_LEVEL 14 // a scale of about 0.1
#define FAST_FRAMES 3
#define SHARP_TURN 0.25f // radians in one frame
#define HEADROOM 0.9f    // of the budget, that a step up aims for

#define SLOW_LEVEL 2 // a scale of about 0.7; a lower preset looks better than this
#define SLOW_FRAMES 20

// Seconds of drawing on a GPU, which leave some of a 60 Hz frame for baking.
#define GPU_BUDGET 0.014f
#define GPU_EASY_BUDGET 0.03f // at rest, and for live rays

// Seconds of drawing on the CPU.
#define BAKED_BUDGET 0.04f
#define LIVE_BUDGET 0.1f
#define REST_BUDGET 0.18f
#define LAST_BUDGET 0.2f // once the picture is as small as is legible

#define SHARP_PIXELS (640 * 360)   // with fewer, the picture is too blurred for painting
#define LEGIBLE_PIXELS (240 * 135) // fewer save little, since the geometry costs the same
#define GPU_FACTOR 8               // how many more pixels a GPU starts with

static int level_for(const dynamic_resolution_job *job, float pixels) {
    float share = pixels / ((float)job->width * (float)job->height);
    return SDL_clamp((int)(logf(share) / logf(STEP * STEP)), 0, LOWEST_LEVEL);
}

static int first_level(const dynamic_resolution_job *job) {
    if (job->mode != SB_MODE_BAKED)
        return level_for(job, LEGIBLE_PIXELS * (job->software ? 1 : GPU_FACTOR));
    return job->software ? level_for(job, SHARP_PIXELS) : 0;
}

float dynamic_resolution_scale(dynamic_resolution *resolution, dynamic_resolution_job job) {
    if (job.width != resolution->job.width || job.height != resolution->job.height)
        resolution->quality_drops = 0;
    if (job.mode != resolution->job.mode || job.width != resolution->job.width || job.height != resolution->job.height)
        resolution->level = resolution->moving_level = first_level(&job);
    else if (resolution->job.resting && !job.resting)
        resolution->level = SDL_max(resolution->level, resolution->moving_level);
    // A live frame's cost follows the rays in view, and the last frame says little about another view.
    if (job.software && job.mode != SB_MODE_BAKED &&
        glms_vec3_distance(job.forward, resolution->job.forward) > SHARP_TURN)
        resolution->level = SDL_max(resolution->level, first_level(&job));
    if (!job.resting)
        resolution->moving_level = resolution->level;
    resolution->job = job;
    return powf(STEP, (float)resolution->level);
}

static float budget_at(const dynamic_resolution_job *job, int level) {
    if (job->mode != SB_MODE_BAKED && level >= level_for(job, LEGIBLE_PIXELS))
        return LAST_BUDGET;
    if (!job->software)
        return job->resting || job->mode != SB_MODE_BAKED ? GPU_EASY_BUDGET : GPU_BUDGET;
    return job->resting ? REST_BUDGET : job->mode == SB_MODE_BAKED ? BAKED_BUDGET : LIVE_BUDGET;
}

// The sharpest level that would keep its budget, if drawing took `seconds` at the present one and follows the pixels.
static int level_within(const dynamic_resolution *resolution, float seconds) {
    const dynamic_resolution_job *job = &resolution->job;
    bool baked = job->mode == SB_MODE_BAKED;
    // A step or a turn can bring many more rays into view, so a moving picture keeps a margin.
    int level = !baked && job->software && !job->resting ? level_for(job, SHARP_PIXELS) : 0;
    int lowest = baked ? level_for(job, SHARP_PIXELS) : LOWEST_LEVEL;
    while (level < lowest && seconds * powf(STEP * STEP, (float)(level - resolution->level)) > budget_at(job, level))
        level++;
    return level;
}

sb_quality dynamic_resolution_quality(const dynamic_resolution *resolution) {
    const dynamic_resolution_job *job = &resolution->job;
    if (job->quality != SB_QUALITY_AUTO || !resolution->quality_drops)
        return job->quality;
    return (sb_quality)(SB_QUALITY_HIGH - resolution->quality_drops);
}

static void lower_quality_if_slow(dynamic_resolution *resolution, float draw_seconds) {
    const dynamic_resolution_job *job = &resolution->job;
    bool may_drop = job->quality == SB_QUALITY_AUTO && job->mode == SB_MODE_BAKED && !job->resting && !job->software &&
                    dynamic_resolution_quality(resolution) != SB_QUALITY_LOW;
    bool slow = resolution->level >= SLOW_LEVEL || draw_seconds > GPU_BUDGET;
    resolution->slow_frames = may_drop && slow ? resolution->slow_frames + 1 : 0;
    if (resolution->slow_frames < SLOW_FRAMES)
        return;
    resolution->quality_drops++;
    resolution->slow_frames = 0;
}

void dynamic_resolution_observe(dynamic_resolution *resolution, float draw_seconds) {
    // A baked frame's cost hardly changes, so a lone slow one is the driver building a shader, or another program.
    bool baked = resolution->job.mode == SB_MODE_BAKED;
    int needed = level_within(resolution, baked ? fminf(draw_seconds, resolution->last_draw) : draw_seconds);
    int safe = level_within(resolution, fmaxf(draw_seconds, resolution->last_draw) / HEADROOM);
    resolution->last_draw = draw_seconds;
    lower_quality_if_slow(resolution, draw_seconds);
    resolution->fast_frames = safe < resolution->level ? resolution->fast_frames + 1 : 0;
    if (needed > resolution->level || resolution->fast_frames >= FAST_FRAMES) {
        resolution->level = needed > resolution->level ? needed : safe;
        resolution->fast_frames = 0;
    }
}
