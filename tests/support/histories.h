// Seeded histories of every kind of event, and a hash of all that they lead to. Every call goes through faults.h.
#pragma once

#include "support/faults.h"

typedef enum histories_step {
    STEP_STROKE,
    STEP_SPRAY,
    STEP_SPLAT,
    STEP_DRIP,
    STEP_BALL,
    STEP_DECAL,
    STEP_FILL,
    STEP_PICTURE,
    STEP_FADE,
    STEP_CLEAR,
    STEP_IMAGE,
    STEP_STENCIL,
    STEP_LAYER,
    STEP_MOVE,
    STEP_SET,
    STEP_ANIMATE,
    STEP_BEND,
    STEP_SPAWN,
    STEP_COPY,
    STEP_REMOVE,
    STEP_REMOVE_MESH,
    STEP_UNDO,
    STEP_REDO,
    STEP_REST,
    STEP_SYMMETRY,
    STEP_DELETE_LAYER,
    STEP_MERGE,
    STEP_RESTORE,
    STEP_REMOVE_IMAGE,
    STEP_KINDS
} histories_step;

// The defaults, on the loader of faults.h, with small canvases.
sb_world_def histories_def(void);
// The level: a wall, a skinned flag and a door with clips, a cut-out, and a cloth that the host added.
sb_world *histories_level(sb_world_def def);

// What a step does depends on the stream, and on the names of the objects and the numbers of the meshes that are there.
void histories_take_step(sb_world *world, histories_step step, uint64_t *stream);
histories_step histories_pick_step(uint64_t *stream);

// It does not depend on the order of the objects, or on where their pages lie.
typedef struct histories_state {
    uint64_t paint;   // each layer's texels, and a mipmap of what is drawn
    uint64_t objects; // their names, poses, bends and settings
    uint64_t world;   // its fingerprint, bounds and count of rays, the layers, and the authors' stencils
    uint64_t strokes; // how many each author could undo and redo
    uint64_t checksum;
} histories_state;

// Updates first.
histories_state histories_state_of(sb_world *world);
// Fails the test, and names the part that differs.
void histories_assert_same(histories_state found, histories_state wanted, const char *what);
