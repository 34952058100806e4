// An export that runs a little each frame, and says how it ended.
#pragma once

#include "base/folders.h"
#include "base/notices.h"

#include <spraybake/files.h>

typedef struct exporter {
    sb_export *job; // NULL when idle
    path folder;
    float progress;
} exporter;

void exporter_start(exporter *exporter, sb_world *world, const char *folder, notices *notices);
void exporter_step(exporter *exporter, notices *notices);
// Runs an export in progress to its end, for when its world is about to change.
void exporter_finish(exporter *exporter, notices *notices);
// Stops an export in progress, which leaves the folder as it was. False if there was one.
bool exporter_abandon(exporter *exporter, notices *notices);
