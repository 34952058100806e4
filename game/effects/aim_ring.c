#include "effects/aim_ring.h"

#include "gpu/program.h"
#include "shaders/effects/aim_ring.frag.h"
#include "shaders/effects/aim_ring.vert.h"

enum { POINTS = 48 }; // as in aim_ring.vert

// A smaller ring would close up and hide the paint.
#define MIN_RADIUS_PIXELS 3.5f

sb_result aim_ring_create(aim_ring *ring, const GladGLContext *gl, sb_error *error) {
    gl->CreateVertexArrays(1, &ring->vertices);
    program_def def = {
        .name = "ring", .vertex = shader_effects_aim_ring_vert, .fragment = shader_effects_aim_ring_frag};
    return program_build(gl, &def, &ring->program, error);
}

void aim_ring_destroy(aim_ring *ring, const GladGLContext *gl) {
    gl->DeleteProgram(ring->program);
    gl->DeleteVertexArrays(1, &ring->vertices);
}

// Writes the rim's points in pixels from the cone's centre, and returns the longest.
static float trace_rim(const projection_camera *camera, const projection_cone *cone, vec2s rim[POINTS]) {
    vec2s center = projection_to_pixels(camera, cone->point);
    float longest = 1e-6f;
    for (int i = 0; i < POINTS; i++) {
        float angle = 2 * GLM_PIf * (float)i / POINTS;
        vec3s landing = projection_landing(cone, cone->core * cosf(angle), cone->core * sinf(angle));
        rim[i] = glms_vec2_sub(projection_to_pixels(camera, landing), center);
        longest = fmaxf(longest, glms_vec2_norm(rim[i]));
    }
    return longest;
}

float aim_ring_radius(const projection_camera *camera, const projection_cone *cone) {
    vec2s rim[POINTS];
    return trace_rim(camera, cone, rim);
}

void aim_ring_draw(const aim_ring *ring, const GladGLContext *gl, const projection_camera *camera,
                   const projection_cone *cone, float opacity) {
    vec2s rim[POINTS], center = projection_to_pixels(camera, cone->point);
    float line_pixels = fmaxf(1, camera->half_size.y / 400);
    float enlarge = fmaxf(1, MIN_RADIUS_PIXELS * line_pixels / trace_rim(camera, cone, rim));
    for (int i = 0; i < POINTS; i++)
        rim[i] = glms_vec2_add(center, glms_vec2_scale(rim[i], enlarge));
    gl->Disable(GL_DEPTH_TEST);
    gl->UseProgram(ring->program);
    gl->Uniform2fv(0, 1, camera->half_size.raw);
    gl->Uniform1f(1, line_pixels);
    gl->Uniform2fv(2, POINTS, rim[0].raw);
    gl->Uniform1f(2 + POINTS, opacity);
    gl->BindVertexArray(ring->vertices);
    gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 2 * (POINTS + 1));
}
