#include "render/live_ring.h"

#include "base/error.h"

// One slot, as in shaders/render/live_ring.glsl.
typedef struct live_slot {
    vec4s color_amount;  // the colour is linear
    vec4s origin_spread; // the spread is the tangent of the half-angle
    vec4s axis_start;    // a negative start time marks an empty slot
} live_slot;

static void clear(live_ring *ring, const gpu *gl) {
    gl->BindBuffer(GL_ARRAY_BUFFER, ring->buffer);
    gl->ClearBufferData(GL_ARRAY_BUFFER, GL_RGBA32F, GL_RGBA, GL_FLOAT, (const float[]){0, 0, 0, -1});
    ring->next = ring->count = 0;
}

static void push(live_ring *ring, const gpu *gl, const ray *ray) {
    // A slot cannot describe a cap, so the ray becomes the plain one whose mark has about the same area.
    float spread = tanf(glm_rad(ray->angle)) * (1 - 0.45f * ray->edge) * sqrtf(1 - ray->fan);
    live_slot slot = {glms_vec4(glms_vec3(ray_color(ray)), ray->amount), glms_vec4(ray->from, spread),
                      glms_vec4(ray->axis, ray->time)};
    gl->BindBuffer(GL_ARRAY_BUFFER, ring->buffer);
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(ring->next * sizeof slot), sizeof slot, &slot);
    ring->next = (ring->next + 1) % SB_LIVE_RAYS;
    ring->count += ring->count < SB_LIVE_RAYS;
}

sb_result live_ring_sync(live_ring *ring, const gpu *gl, const painting *painting, sb_error *error) {
    const live_rays *live = &painting->live_rays;
    bool refill = !ring->buffer || live->revision != ring->revision;
    if (!ring->buffer)
        ring->buffer = gpu_buffer(gl, NULL, sizeof(live_slot[SB_LIVE_RAYS]), GL_DYNAMIC_DRAW);
    if (!ring->buffer)
        return error_memory(error);
    if (refill)
        clear(ring, gl);
    uint64_t missed = refill ? SB_LIVE_RAYS : live->added - ring->added;
    const ray *rays[SB_LIVE_RAYS];
    for (uint32_t left =
             live_rays_newest(live, &painting->history, rays, missed < SB_LIVE_RAYS ? (uint32_t)missed : SB_LIVE_RAYS);
         left;)
        push(ring, gl, rays[--left]);
    ring->revision = live->revision;
    ring->added = live->added;
    return SB_OK;
}

void live_ring_free(live_ring *ring, const gpu *gl) {
    gl->DeleteBuffers(1, &ring->buffer);
    *ring = (live_ring){0};
}
