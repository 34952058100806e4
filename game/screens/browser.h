// The file browser: it lists folders, models, recordings and PNG stencils.
#pragma once

#include "ui/widgets.h"

typedef struct browser_entry {
    char *name;
    bool folder;
} browser_entry;

typedef struct browser {
    path folder;
    path paintings; // the first of the places that it offers
    browser_entry *entries;
    int count, capacity;
    int first; // the entry in the top row
    bool unreadable;
} browser;

// Shows the folder of paintings.
void browser_open(browser *browser, const char *paintings);
void browser_free(browser *browser);
// True when a file was chosen.
bool browser_show(browser *browser, widgets *widgets, path *chosen);
