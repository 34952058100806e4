// An export's schedule. The owner's thread reads canvases and keeps the books; workers convert, encode and write.
#pragma once

#include "export/export_images.h"

// Where the paint comes from.
typedef struct canvas_source {
    void *user;
    // Which canvases an object has now.
    void (*find)(void *user, uint32_t object_index, bool *paint, bool *finish);
    sb_result (*read)(void *user, const object *object, canvas_strip *strip, sb_error *error);
} canvas_source;

typedef struct exporter exporter;

// Takes the objects and their poses as they are now. The scene must outlast the exporter. Always end it.
sb_result exporter_begin(const scene *scene, const char *path, canvas_source source, exporter **made, sb_error *error);
// As sb_export_step. After a failure, only end it.
sb_result exporter_step(exporter *exporter, bool wait, float *progress, sb_error *error);
// NULL is allowed.
void exporter_end(exporter *exporter);
