// The painting's stack of layers as the player sees it, and the changes to it that can be undone.
#pragma once

#include "base/gate.h"

// The layers that have paint or a place in the stack, and the one that is painted on.
typedef struct layers_stack {
    uint32_t layers[SB_MAX_LAYERS]; // from the bottom up
    int count;
    int place; // of the one that is painted on
} layers_stack;

layers_stack layers_list(const sb_world *world, uint32_t current);
// Its own name, or else "Layer" and its number from 1.
path layers_name(const sb_world *world, uint32_t layer);

// These work on the layer `*current`, and leave there the one to paint on next. One that cannot be done says why.
// Each is one undo step.
void layers_add(gate *gate, uint32_t *current);
void layers_move(gate *gate, uint32_t current, int step);
void layers_delete(gate *gate, uint32_t *current);
void layers_merge_down(gate *gate, uint32_t *current);
void layers_toggle_alpha_lock(gate *gate, uint32_t current);
