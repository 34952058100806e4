// Shows one object's canvas, with the edges of its paint UVs over it.
#pragma once

#include "ui/draw.h"

#include <spraybake/world.h>

typedef struct canvas_view {
    bool open;
    sb_object object; // the last one that the player pointed at
    GLuint edges;     // drawn once for the geometry and size below
    const sb_geometry *geometry;
    int width, height;
} canvas_view;

void canvas_view_show(canvas_view *view, draw *draw, const GladGLContext *gl, const sb_world *world);
// Frees its texture and forgets its object, for when the world goes.
void canvas_view_clear(canvas_view *view, const GladGLContext *gl);
