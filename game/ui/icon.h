// Small line drawings, each written as a string.
//
// An icon is 24 units square, from the top left. "M x y" starts a line, and each "x y" after it draws on to that point.
// "O x y radius" draws a ring, and "D x y radius" a disc. So "M 4 12 20 12 O 12 12 3" is a ring on a level line.
#pragma once

#include "ui/draw.h"

// `area` is square. Drawing stops at anything in the string that is not as above.
void icon_draw(draw *draw, rect area, const char *icon, rgba color);
