// A roller with a nap. Its sleeve touches the wall along a line, and each stretch of that line which leaves paint is
// one thin ray. The line breaks where the sleeve has run dry, and over some of the wall's grooves.
#pragma once

#include "can/outlet.h"

#include <spraybake/can.h>

#define ROLLER_SPACING 0.007f // metres between the lines, for a life-sized roller

// A zeroed one is freshly loaded.
typedef struct roller {
    uint64_t pattern; // of this stroke
    uint32_t lines;   // laid in this stroke
    float travel;     // metres, at life size
    sb_vec3 nozzle;   // of the last line
    float roll;
} roller;

// `ray` is the one that a roller with no nap would apply, at `distance` from the surface.
sb_result roller_lay(roller *roller, outlet *outlet, const sb_grip *grip, const sb_event *ray, float distance,
                     sb_error *error);
