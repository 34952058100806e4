// Draws a surface_grid, for a program whose vertex shader is grid_mesh.vert.
#pragma once

#include "effects/projection.h"
#include "effects/surface_grid.h"

#include <glad/gl.h>

typedef struct grid_mesh {
    GLuint layout, buffers[2];
} grid_mesh;

void grid_mesh_create(grid_mesh *mesh, const GladGLContext *gl);
void grid_mesh_destroy(grid_mesh *mesh, const GladGLContext *gl);
// The program must be in use. The grid shows through whatever stands less than `depth_bias` metres in front of it.
void grid_mesh_draw(const grid_mesh *mesh, const GladGLContext *gl, const projection_camera *camera,
                    const surface_grid *grid, float depth_bias);
