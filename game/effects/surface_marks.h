// What the artist's tools draw on the scene's own surfaces: the part that is pointed at, stripes on what is locked, the
// preview of a logo, and the plane of symmetry.
#pragma once

#include "base/image.h"
#include "effects/surface_grid.h"

typedef struct surface_marks_logo {
    image_texture picture; // one with no name shows none
    sb_event decal;
} surface_marks_logo;

typedef struct surface_marks_mirror {
    vec3s point, normal; // a unit normal, or zero for no plane
    bool readable;
    bool strong; // it is being placed
} surface_marks_mirror;

typedef struct surface_marks_state {
    sb_object lit;
    const char *lit_material; // if not NULL, its faces are lit in place of that object
    bool locks;
    surface_marks_logo logo;
    surface_marks_mirror mirror;
} surface_marks_state;

typedef struct surface_marks {
    GLuint program, layout, square;
    struct surface_marks_mesh *meshes; // one for each object's number, filled when it is first marked
    uint32_t mesh_count;
} surface_marks;

// Destroy it even after a failure.
sb_result surface_marks_create(surface_marks *marks, const GladGLContext *gl, sb_error *error);
void surface_marks_destroy(surface_marks *marks, const GladGLContext *gl);
void surface_marks_draw(surface_marks *marks, const GladGLContext *gl, const sb_world *world,
                        const projection_camera *camera, const surface_marks_state *state);
// The twin of a spray or a splat.
sb_event surface_marks_mirror_ray(const surface_marks_mirror *mirror, sb_event ray);
// Where a stencil's twin lies. Only its points are mirrored, and not its pose.
surface_grid surface_marks_mirror_grid(const surface_marks_mirror *mirror, const surface_grid *grid);
