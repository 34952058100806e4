// Wet paint and the runs that it makes. The canvases are never read: gauges, scattered where the can has lately
// sprayed, add up the film that the rays leave. A gauge that passes its threshold feeds a run.
#pragma once

#include "can/crawl.h"

#include <spraybake/event.h>

enum { DRIPS_GAUGES = 256, DRIPS_RUNS = 64 };

typedef struct gauge {
    foothold at;
    float wet, threshold; // film
    float area;           // the surface that it stands for, in a life-sized can's square metres
    double time;          // when `wet` was right
    uint64_t run;         // the serial of the run that it feeds, or 0
} gauge;

// Lengths and areas are a life-sized can's.
typedef struct run {
    foothold at; // none when the run is over
    uint64_t serial, stream;
    sb_color color;
    sb_finish finish;
    float scale;
    float volume; // film times area
    float girth;  // its own factor on the width
    float radius; // of the last length laid, or 0
    float drift;  // sideways, as a slope
    double stepped, fed;
} run;

// A zeroed one is dry.
typedef struct drips {
    gauge gauges[DRIPS_GAUGES];
    run runs[DRIPS_RUNS];
    uint64_t gauges_made, runs_made;
} drips;

// Call it with each spray that the can applied.
void drips_wet(drips *drips, const sb_world *world, const sb_event *ray, float scale);
// Applies the drip events that fall due by `time`.
sb_result drips_run(drips *drips, sb_world *world, double time, sb_error *error);
