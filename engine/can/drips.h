// Wet paint and the runs that it makes. The canvases are never read: sample points are scattered where the can has
// lately sprayed, and each adds up the film that the rays leave on it. A sample that passes its threshold feeds a run,
// which is one drip on its way down.
#pragma once

#include "can/outlet.h"
#include "can/surface_walk.h"

#include <spraybake/event.h>

enum { DRIPS_SAMPLES = 256, DRIPS_RUNS = 64 };

typedef struct wetness_sample {
    surface_anchor at;
    float wet, threshold; // film
    float area;           // the surface that it stands for, in a life-sized can's square metres
    double time;          // when `wet` was right
    uint64_t run;         // the serial of the run that it feeds, or 0
} wetness_sample;

// Lengths and areas are a life-sized can's.
typedef struct run {
    surface_anchor at; // none when the run is over
    uint64_t serial, stream;
    sb_color color;
    sb_finish finish;
    float scale;
    float volume;       // the paint that it has left: film thickness times area
    float width_factor; // its own factor on the width
    float radius;       // of the last length laid, or 0
    float drift;        // sideways, as a slope
    double stepped, fed;
    uint32_t author, layer;
} run;

// A zeroed one is dry.
typedef struct drips {
    wetness_sample samples[DRIPS_SAMPLES];
    run runs[DRIPS_RUNS];
    uint64_t samples_made, runs_made;
} drips;

// Call it with each spray that the can applied.
void drips_wet(drips *drips, const sb_world *world, const sb_event *ray, float scale);
// Call it instead with each ray of a mop. Its thin ink runs by chance, without having to pile up.
void drips_shed(drips *drips, const sb_world *world, const sb_event *ray, float scale);
// Emits the drip events that fall due by `time`.
sb_result drips_run(drips *drips, outlet *outlet, double time, sb_error *error);
