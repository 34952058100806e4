// The shade that baked light misses: in creases, and around props. Both work from a picture's depth.
#pragma once

#include "render/rig.h"
#include "render/target.h"

typedef struct occlusion {
    target noisy, smooth;
} occlusion;

// Works out how open each pixel is, and binds that for VARIANT_OCCLUDED. `radius` is in metres.
sb_result occlusion_find(occlusion *occlusion, rig *rig, const camera *camera, GLuint depth, float radius,
                         sb_error *error);
// Darkens the bound framebuffer around the listed props. It may hold `depth`, which is not written.
void occlusion_shade_props(rig *rig, const camera *camera, GLuint depth, float strength);
void occlusion_free(occlusion *occlusion, const gpu *gl);
