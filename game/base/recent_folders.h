// The folders that the player has lately opened files from.
#pragma once

#include "base/folders.h"

#define RECENT_FOLDERS_MAX 6

typedef struct recent_folders {
    path items[RECENT_FOLDERS_MAX]; // the latest first
    int count;
} recent_folders;

// Puts the folder first. The game's own folders are left out.
void recent_folders_add(recent_folders *recent, const char *folder);
