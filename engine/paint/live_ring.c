#include "paint/live_ring.h"

static void clear_slots(live_ring *ring) {
    for (int i = 0; i < SB_LIVE_RAYS; i++)
        ring->rays[i] = (live_ray){.axis_start = {{0, 0, 0, -1}}};
    ring->oldest = ring->count = 0;
    ring->revision++;
}

bool live_ring_create(live_ring *ring, const gpu *gl) {
    clear_slots(ring);
    ring->buffer = gpu_buffer(gl, ring->rays, sizeof ring->rays, GL_DYNAMIC_DRAW);
    return ring->buffer != 0;
}

void live_ring_empty(live_ring *ring, const gpu *gl) {
    clear_slots(ring);
    gl->NamedBufferSubData(ring->buffer, 0, sizeof ring->rays, ring->rays);
}

void live_ring_push(live_ring *ring, const gpu *gl, const ray *ray) {
    live_ray *slot = &ring->rays[ring->oldest];
    // A cap's ray becomes the plain one whose mark has about the same area.
    float spread = tanf(glm_rad(ray->angle)) * (1 - 0.45f * ray->edge) * sqrtf(1 - ray->fan);
    *slot = (live_ray){glms_vec4(glms_vec3(ray_color(ray)), ray->amount), glms_vec4(ray->from, spread),
                       glms_vec4(ray->axis, ray->time)};
    gl->NamedBufferSubData(ring->buffer, (GLintptr)(ring->oldest * sizeof *slot), sizeof *slot, slot);
    ring->oldest = (ring->oldest + 1) % SB_LIVE_RAYS;
    ring->count += ring->count < SB_LIVE_RAYS;
    ring->revision++;
}
