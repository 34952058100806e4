// Drivers finish building a shader when it first runs. This runs them on a scrap of canvas.
#pragma once

#include "paint/painter.h"

sb_result warm_up_painter(painter *painter, sb_error *error);
