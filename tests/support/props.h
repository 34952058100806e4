// Small scenes for the tests of painting, built through the public API, and ways to look at their canvases.
#pragma once

#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#define PROPS_PI 3.14159265358979

// A world whose canvases are all `size` texels square.
sb_world *props_world(int size);
sb_world *props_world_from(sb_world_def def);

// The bytes that undo's snapshots may take, which otherwise follow the budget.
void props_set_undo_budget(sb_world *world, uint64_t bytes);
// Gives the pool fewer slots than any budget does, so that a small painting does not fit it. Call it before any paint.
// With an odd number, transfers go through the shader that GPUs use.
void props_set_pool(sb_world *world, uint32_t slots);

sb_pose props_at(float x, float y, float z);
// About a unit axis.
sb_quat props_turn(float x, float y, float z, float degrees);

// It faces +Z. Its UVs are kept: u runs with x, and v with y.
sb_mesh props_sheet(sb_world *world, float width, float height, int cells);
// These have no UVs. The ball is smooth.
sb_mesh props_box(sb_world *world, float side);
sb_mesh props_ball(sb_world *world, float radius);
sb_object props_place(sb_world *world, sb_mesh mesh, const char *name, sb_pose pose);
// A square sheet named "wall", around the origin.
sb_object props_wall(sb_world *world, float side);

// A plain spray that leaves this film at the middle of a surface that squarely faces it.
sb_event props_ray(sb_vec3 from, sb_vec3 to, sb_color color, float angle, float film);
void props_apply(sb_world *world, sb_event event);

typedef struct props_canvas {
    int width, height;
    uint16_t *texels; // free it
} props_canvas;

props_canvas props_read(sb_world *world, sb_object object);
// 0 to 1.
double props_channel(const props_canvas *canvas, int x, int y, int channel);
// The film summed over a sheet of this area, in square metres.
double props_film(sb_world *world, sb_object sheet, double area);
// The paint at the first surface along the line from `from` through `to`.
sb_paint props_look(sb_world *world, sb_vec3 from, sb_vec3 to);
// Of every object's canvas.
uint64_t props_hash(sb_world *world);

// Gives picture 1 a left half that is open and a right half that is closed.
void props_add_picture(sb_world *world);
// Of every canvas, mixed into `hash`. Unlike props_hash it asks for no plain texture, so the canvases stay in pages.
uint64_t props_hash_paint(sb_world *world, uint64_t hash);
