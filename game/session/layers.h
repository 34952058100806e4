// The painting's layers, as the game shows them. The world holds their state, and the recording keeps it.
#pragma once

#include "session/painting.h"

#define LAYERS_NAME_SIZE 40

// How many are listed: up to the highest that has paint or a name, and at least as far as `current`.
uint32_t layers_count(const sb_world *world, uint32_t current);
// Its own name, or else "Layer" and its number from 1.
path layers_name(const sb_world *world, uint32_t layer);

void layers_set_visible(painting *painting, uint32_t layer, bool visible);
void layers_set_opacity(painting *painting, uint32_t layer, float opacity);
void layers_set_name(painting *painting, uint32_t layer, const char *name);
