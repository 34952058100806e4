// Drivers finish building a shader when it first runs. This runs the painter's on a scrap of canvas.
#pragma once

#include "paint/batch.h"

// The batch is empty before and after.
sb_result warm_up_shaders(batch *batch, canvas_memory *memory, sb_error *error);
