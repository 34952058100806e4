// How a painting is exported. The export dialog sets this, Ctrl+E uses it, and the painting remembers it.
#pragma once

#include "base/store.h"

#include <spraybake/files.h>

typedef struct export_settings {
    int max_size; // pixels a side
    int atlas;    // likewise, or 0 for none
    sb_export_preset preset;
    bool layers;
    path parent; // the folder that holds the export's own; "" for the recording's
} export_settings;

export_settings export_settings_make(void);
// Reading gives the default for whatever is missing.
void export_settings_transfer(export_settings *settings, store_cursor json);
sb_export_def export_settings_def(const export_settings *settings);
// `forced` is the command line's folder, or NULL.
path export_settings_folder(const export_settings *settings, const char *recording, const char *forced);
