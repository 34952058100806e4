// The export dialog.
#pragma once

#include "session/export_settings.h"
#include "ui/widgets.h"

// `folder` is where the export would go. Returns COMMAND_EXPORT, COMMAND_BROWSE_EXPORT, COMMAND_BACK or none.
command export_panel_show(widgets *widgets, export_settings *settings, const char *folder);
