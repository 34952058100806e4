// Lines that are drawn over the scene, between points of the world.
#pragma once

#include "physics/physics.h"
#include "play/camera.h"
#include "ui/draw.h"

// The straight line that letting go would spray.
void guides_show_ruler(draw *draw, const camera *camera, vec3s from, vec3s to, sb_color color);
// A carried prop's footprint where it would land, and a dashed line down to it.
void guides_show_landing(draw *draw, const camera *camera, const physics_landing *landing);
