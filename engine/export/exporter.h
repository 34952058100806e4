// An export's schedule. The owner's thread reads canvases and keeps track; workers convert, encode and write.
#pragma once

#include "base/inputs.h"
#include "export/canvas_source.h"
#include "scene/load.h"

#include <spraybake/files.h>

typedef struct exporter_def {
    sb_export_def options;
    canvas_source source;
    warner warner;        // it is called on the owner's thread
    const inputs *inputs; // may be NULL; otherwise it must outlast the exporter
    int texture_size;     // the side that every canvas was given, or 0
} exporter_def;

typedef struct exporter exporter;

// Takes the objects and their poses as they are now. The scene, and those objects' shapes, must outlast the exporter.
// Always end it.
sb_result exporter_begin(const scene *scene, const char *path, const exporter_def *def, exporter **made,
                         sb_error *error);
// As sb_export_step. After a failure, only end it.
sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error);
// NULL is allowed.
void exporter_end(exporter *exporter);
