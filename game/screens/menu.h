// The Esc menu, with the settings beside it.
#pragma once

#include "base/settings.h"
#include "ui/widgets.h"

// Returns the command of the item that was chosen, or none. `painting` is the recording's path.
command menu_show(widgets *widgets, settings *settings, const char *painting, bool replaying);
