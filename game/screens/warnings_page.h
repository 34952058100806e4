// The page that lists what the engine has said about the scene.
#pragma once

#include "session/level.h"
#include "ui/widgets.h"

// `*first` is the warning at the top, which the wheel and the arrows move.
void warnings_page_show(widgets *widgets, const level_warnings *warnings, int *first);
