// Exporting a world that has no GL, as if it had been painted.
#pragma once

#include "api/world.h"
#include "export/exporter.h"

// Two objects in three have paint, so that the exporter meets both kinds.
static inline void stand_in_find_paint(void *user, uint32_t object, int layer, bool *paint, bool *finish) {
    *paint = object % 3 != 2;
    *finish = object % 3 == 0;
}

// The left half of each canvas is painted.
static inline sb_result stand_in_read_paint(void *user, const canvas_request *request, sb_error *error) {
    size_t row = (size_t)request->width * 4 * sizeof(uint16_t);
    for (uint8_t *at = (uint8_t *)request->paint; at < (uint8_t *)request->paint + row * request->height; at += row)
        memset(memset(at, 0, row), 0x80, row / 16 * 8);
    if (request->finish)
        memcpy(request->finish, request->paint, row * request->height);
    return SB_OK;
}

static inline sb_result stand_in_export(const sb_world *world, const char *folder, sb_error *error) {
    exporter_def def = {sb_make_export_def(), {NULL, stand_in_find_paint, stand_in_read_paint}, {0}, &world->inputs};
    def.options.keep_paint = false;
    exporter *job;
    sb_result result = exporter_begin(&world->painting.scene, folder, &def, &job, error);
    for (float progress = 0; result == SB_OK && progress < 1;)
        result = exporter_step(job, true, &progress, error);
    exporter_end(job);
    return result;
}
