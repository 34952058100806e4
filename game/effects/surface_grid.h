// A rectangle that is laid on the scene's surfaces as a sheet of paper would be: it bends round what is curved, and
// stays flat past a sharp edge. Lengths along the sheet are kept.
#pragma once

#include "effects/projection.h"

#include <glad/gl.h>

enum { SURFACE_GRID_SIDE = 25 }; // points; as in grid_mesh.vert

typedef struct surface_grid {
    sb_pose pose; // of its middle; it lies along the pose's X and Y, and Z points away from the surface
    float width, height;
    bool curved;
    vec3s points[SURFACE_GRID_SIDE][SURFACE_GRID_SIDE]; // rows from the bottom, and each row from the left
} surface_grid;

void surface_grid_lay_flat(surface_grid *grid, sb_pose pose, float width, float height);
// Follows the surface under `pose`, at the pose's height above it. It is flat if that surface nearly is.
void surface_grid_wrap(surface_grid *grid, const sb_world *world, sb_pose pose, float width, float height);

// The pose in which a flat sheet of the same size matches the grid within `reach` of `point`. Far from the grid it is
// the grid's own.
sb_pose surface_grid_tangent_pose(const surface_grid *grid, vec3s point, float reach);

// Draws a grid, for a program whose vertex shader is grid_mesh.vert.
typedef struct surface_grid_mesh {
    GLuint layout, buffers[2];
} surface_grid_mesh;

void surface_grid_mesh_create(surface_grid_mesh *mesh, const GladGLContext *gl);
void surface_grid_mesh_destroy(surface_grid_mesh *mesh, const GladGLContext *gl);
// The program must be in use. The grid shows through whatever stands less than `depth_bias` metres in front of it.
void surface_grid_mesh_draw(const surface_grid_mesh *mesh, const GladGLContext *gl, const projection_camera *camera,
                            const surface_grid *grid, float depth_bias);
