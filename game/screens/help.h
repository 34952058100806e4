// The pages of controls.
#pragma once

#include "ui/draw.h"

#define HELP_PAGES 2 // for the keyboard; the gamepad has one

void help_show(draw *draw, bool gamepad, int page);
