// An export's workers, and the jobs that objects and shared maps both need: decoding the model's images while they are
// in use, and encoding finished maps. Only the export's owner calls these.
#pragma once

#include "base/workers.h"
#include "export/export_images.h"

// All in texels. A single read or object may pass them alone.
enum {
    EXPORT_READ_PER_STEP = 1 << 20, // bounds a step's time
    EXPORT_MAX_READ = 1 << 21,      // read, and not yet drawn
    EXPORT_MAX_OPEN = 1 << 23,      // in the objects whose images or textures are in memory
};

typedef struct export_jobs {
    workers workers;
    const document *document;
    bake_library library;
    struct image_use *image_uses;
    size_t image_count;
} export_jobs;

typedef struct export_job {
    task task;
    // Runs on the owner's thread, when the task is back.
    sb_result (*then)(struct export_job *job, sb_error *error);
    void *user;
    size_t index;      // of an object, a member or an image
    size_t first, end; // a member's patches
    export_images *images;
    const char *folder;
    int map;
    canvas_strip strip;
    bool painted;
    cJSON *warnings;   // an array, for the owner's thread to pass on; NULL until there is one
    bool lost_warning; // there was no memory for one, which fails the job
} export_job;

// Makes the tables, and starts no thread. False when out of memory. Always end it.
bool export_jobs_begin(export_jobs *jobs, const document *document, sb_export_preset preset);
// Waits for the jobs that are running, and drops all.
void export_jobs_end(export_jobs *jobs);

// Takes the strip's memory, whatever the result.
sb_result export_jobs_give(export_jobs *jobs, export_job wanted, sb_error *error);
// Passes on the warnings of the jobs that are back, and calls their `then`.
sb_result export_jobs_take_back(export_jobs *jobs, bool wait, const warner *warner, sb_error *error);
// For a worker to warn through.
warner export_jobs_warner(export_job *job);

// The images that an object's maps are drawn from. Each stays decoded until all who reserved it have released it.
void export_jobs_reserve_images(export_jobs *jobs, const export_images *images);
sb_result export_jobs_decode_images(export_jobs *jobs, const export_images *images, sb_error *error);
bool export_jobs_has_images(const export_jobs *jobs, const export_images *images);
void export_jobs_release_images(export_jobs *jobs, const export_images *images);

typedef struct map_writing {
    int next, pending;
} map_writing;

// Starts as many of the maps of `like.images` as may be encoded together, each in a job like that one. Its `then` takes
// one off `pending`, and calls this again. All are written once that leaves none pending.
sb_result export_jobs_write_maps(export_jobs *jobs, map_writing *writing, export_job like, sb_error *error);
