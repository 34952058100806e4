// Pages that are mostly text: the help, the question about unsaved paint, and the scene's warnings.
#pragma once

#include "session/level.h"
#include "ui/widgets.h"

// The first page has what a newcomer needs, and the others have every key.
int pages_count_help(bool gamepad);
void pages_show_help(widgets *widgets, bool gamepad, int page);

// Returns COMMAND_BACK, COMMAND_SAVE_ELSEWHERE, COMMAND_LEAVE or none.
command pages_show_unsaved(widgets *widgets, bool quitting);

// `*first` is the warning at the top, which the wheel and the arrows move.
void pages_show_warnings(widgets *widgets, const level_warnings *warnings, int *first);
