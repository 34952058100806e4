// Lays each patch flat: unrolled where it bends only one way, as paper does, and otherwise projected.
#pragma once

#include "unwrap/sheet.h"

// Sets the sheet's UVs, given each chart's direction. A chart may still overlap itself. False when out of memory.
bool flatten_patches(sheet *sheet, const vec3s *axes);
