// The file browser: it lists folders, models, recordings and pictures.
#pragma once

#include "base/folders.h"
#include "ui/widgets.h"

typedef struct browser_entry {
    char *name;
    bool folder;
} browser_entry;

typedef struct browser {
    path folder;
    const folders_recent *recent;
    command purpose; // a command that comes with a file or a folder
    path missing;    // the model that COMMAND_OPEN_MODEL asks for
    browser_entry *entries;
    int count, capacity;
    int first; // the entry in the top row
    bool unreadable;
} browser;

// Shows the latest of the recent folders, or else the home folder. `recent` must outlive the browser.
void browser_open(browser *browser, const folders_recent *recent, command purpose);
void browser_free(browser *browser);
// True when a file was chosen, or for COMMAND_SAVE_IN and COMMAND_EXPORT_IN a folder.
bool browser_show(browser *browser, widgets *widgets, path *chosen);
