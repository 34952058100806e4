// The question before a painting is left with paint that is not on the disk.
#pragma once

#include "ui/widgets.h"

// Returns COMMAND_BACK, COMMAND_SAVE_ELSEWHERE, COMMAND_LEAVE or none.
command unsaved_page_show(widgets *widgets, bool quitting);
