#include "app/pace.h"

#include <SDL_stdinc.h>

// Scales come in steps, because each change makes the renderer's targets anew.
#define STEP 0.85f
#define LOWEST_LEVEL 14 // a scale of about 0.1
#define CALM_FRAMES 6

#define BAKED_BUDGET 0.05f // seconds of drawing
#define LIVE_BUDGET 0.09f
#define BAKED_FEWEST_PIXELS (640 * 360) // below this a picture is too soft to paint by
#define LIVE_FIRST_PIXELS (240 * 135)
#define GPU_FACTOR 8 // how many more pixels a GPU starts with

static int level_for(const pace *pace, float pixels) {
    return SDL_clamp((int)(logf(pixels / pace->pixels) / logf(STEP * STEP)), 0, LOWEST_LEVEL);
}

float pace_scale(pace *pace, sb_mode mode, int width, int height, bool software) {
    float pixels = (float)width * (float)height;
    if (mode != pace->mode || pixels != pace->pixels) {
        *pace = (struct pace){.mode = mode, .software = software, .pixels = pixels, .seconds = pace->seconds};
        if (mode != SB_MODE_BAKED)
            pace->level = level_for(pace, LIVE_FIRST_PIXELS * (software ? 1 : GPU_FACTOR));
        else if (software)
            pace->level = level_for(pace, BAKED_FEWEST_PIXELS);
    }
    return powf(STEP, (float)pace->level);
}

void pace_observe(pace *pace, float frame_seconds, float draw_seconds) {
    pace->seconds += (frame_seconds - pace->seconds) * (pace->seconds > 0 ? fminf(1, frame_seconds * 3) : 1);
    bool baked = pace->mode == SB_MODE_BAKED;
    float load = draw_seconds / (baked ? BAKED_BUDGET : LIVE_BUDGET);
    pace->calm = load < STEP * STEP * 0.9f ? pace->calm + 1 : 0;
    if (load > 1)
        pace->level += (int)ceilf(logf(load) / -logf(STEP * STEP));
    if (pace->calm >= (pace->software ? CALM_FRAMES : 1)) {
        pace->level--;
        pace->calm = 0;
    }
    pace->level = SDL_clamp(pace->level, 0, baked ? level_for(pace, BAKED_FEWEST_PIXELS) : LOWEST_LEVEL);
}
