// Finds a piece, which is a group of marks that lie close together on one wall, and frames it straight on. It works on
// a picture of the paint alone, so a piece may span any number of objects.
#pragma once

#include <spraybake/spraybake.h>

#define PIECE_MAX_OBJECTS 16
#define PIECE_REST_SECONDS 2.5 // for which a time-lapse shows the finished piece
// A larger photo would take gigabytes, and its edges are fine enough already.
#define PIECE_MOST_MULTISAMPLED_PIXELS (4096 * 2304)

typedef struct piece {
    sb_vec3 center, normal; // on the wall; the normal faces the viewer
    float width, height;
    float clearance;                      // from the wall to the first thing that would stand in front of a camera
    float drop;                           // from its middle down to the ground in front of it, or INFINITY
    sb_object objects[PIECE_MAX_OBJECTS]; // those that carry its paint
    int object_count;
} piece;

// GL. Finds the piece at or near the point that is seen from `eye` along `direction`, among the paint that has been
// baked. SB_ERROR_NOT_FOUND if there is none. `error` must not be NULL.
sb_result piece_find(sb_world *world, sb_renderer *renderer, sb_vec3 eye, sb_vec3 direction, piece *found,
                     sb_error *error);

// The normal of the wall that `hit` is on, facing `eye`. One triangle may be a brick's bevel or a rib of a shutter, so
// this averages the surface within `reach`.
sb_vec3 piece_wall_normal(const sb_world *world, sb_vec3 eye, sb_hit hit, float reach);

// The room to leave on each side of it in a picture.
float piece_margin(const piece *piece);
// A view of this size that shows the whole piece, with a margin.
sb_view piece_view(const piece *piece, int width, int height);
// The same for a picture of the piece's own shape, whose longer side has this many pixels.
sb_view piece_fitted_view(const piece *piece, int longest);
