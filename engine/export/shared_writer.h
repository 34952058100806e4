// The schedule of an export's shared maps. They follow the objects' own images, which show what is painted. One set is
// in memory at a time, and its members are drawn into it in turn.
#pragma once

#include "export/export_jobs.h"
#include "export/exporter.h"
#include "export/folder.h"
#include "export/shared_bake.h"

typedef struct shared_writer {
    // The caller sets these, and zeroes the rest.
    const exporter_def *def;
    export_jobs *jobs;
    folder *folder;
    export_images *objects;
    size_t object_count;

    enum { SHARED_UNGROUPED, SHARED_WAITING, SHARED_BETWEEN_SETS, SHARED_DRAWING, SHARED_DONE } stage;
    shared_maps_list sets;
    size_t current;
    // Of the current set.
    struct member_state *members;
    uint32_t next_to_open, next_to_read, members_drawn;
    size_t open_texels, read_texels;
    map_writing writing;
    double progress; // 0 to 1
} shared_writer;

// Call it after each export_jobs_take_back, until the stage is SHARED_DONE.
sb_result shared_writer_step(shared_writer *writer, sb_error *error);
// Frees the sets, and deletes their files that are not in place yet. No job may be running.
void shared_writer_clear(shared_writer *writer);
