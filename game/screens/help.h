// The page of controls.
#pragma once

#include "ui/draw.h"

void help_show(draw *draw, bool gamepad);
