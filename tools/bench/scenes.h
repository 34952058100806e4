// The worlds that the benchmark paints.
#pragma once

#include "bench/bench.h"

#define SCENES_DENSITY 512

// With every canvas `size` texels square, or at the usual density if that is 0.
sb_world *scenes_empty(bench *bench, int size);
sb_world *scenes_built_in(bench *bench, const char *scene, float density);
sb_world *scenes_alley(bench *bench);

// A square of 2 × cells² triangles that faces +Z, with UVs that are kept. It may bulge, in smooth waves this high.
sb_mesh scenes_sheet(bench *bench, sb_world *world, float side, uint32_t cells, float bulge);
sb_object scenes_place(bench *bench, sb_world *world, sb_mesh mesh, sb_vec3 at);

// Applies the events, bakes them, and gives the time that both took.
timing scenes_bake(bench *bench, sb_world *world, const sb_event *events, int count);

// The alley's frames: 640 × 360 on a software renderer and 1920 × 1080 on a GPU, from where the player starts.
typedef struct screen {
    sb_renderer *renderer;
    sb_view view;
    GLuint texture;
} screen;

screen scenes_open_screen(bench *bench, sb_world *world);
void scenes_close_screen(bench *bench, screen *screen);

// Scribbles at 1 m/s, 0.25 m before the alley's brick wall, or before others `along` metres further down.
sb_grip scenes_scribble(double time, float along);
