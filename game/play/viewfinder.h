// The camera of the photo mode: where it stands, its lens, and the shape of its frame.
#pragma once

#include "play/camera.h"

// Focal lengths in millimetres, for a frame whose longer side is 36.
#define VIEWFINDER_HALF_FRAME 18.0f
#define VIEWFINDER_WIDEST 12.0f
#define VIEWFINDER_LONGEST 384.0f

typedef struct viewfinder {
    camera camera; // in orbit round the subject. Its field of view follows from the focal length and its aspect
    float focal_length;
    float clearance;      // if above 0, whatever is further than this in front of the subject is not drawn
    float exposure, blur; // as in sb_view
    vec2s focus;          // the place that is sharp, from 0 to 1 across and down the frame
    bool moved;           // by the player, since it was last framed
} viewfinder;

// Looks from `eye` along a unit direction, at a subject that is `distance` away.
void viewfinder_place(viewfinder *finder, vec3s eye, vec3s forward, float distance);
// `aspect` is width over height. The longer side keeps its angle.
void viewfinder_set_lens(viewfinder *finder, float focal_length, float aspect);

// Turns on the spot, so that the picture slides by shares of its height.
void viewfinder_aim(viewfinder *finder, float right, float down);
// These two stop short of any surface. The first takes degrees, and the second shares of the distance to the subject.
void viewfinder_circle(viewfinder *finder, const sb_world *world, float right, float down);
void viewfinder_move(viewfinder *finder, const sb_world *world, float right, float up, float ahead);

// What it sees, in a picture of this size.
sb_view viewfinder_view(const viewfinder *finder, const sb_world *world, int width, int height);
