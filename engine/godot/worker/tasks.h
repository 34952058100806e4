// What the worker can be asked to do. Each comment names the fields of the task that are read.
#pragma once

#include "godot/worker/worker.h"

typedef sb_result task_function(worker *worker, const task *task, sb_error *error);

// object, mesh, event.pose, asker. An object that had another mesh keeps its pose, and takes its paint along.
task_function task_place;
// object
task_function task_remove;
// mesh
task_function task_remove_mesh;
// object
task_function task_copy_layout;
// object; data: the joints' matrices, and then the morph weights
task_function task_bend;

// event; object, if the event is about one; objects, which it ignores; data, if the event points into it.
// A decal is `event.width` across where it lands.
task_function task_apply;
// asker; data: an sb_grip; objects, which it ignores
task_function task_hold_can;
// asker
task_function task_drop_can;

// event.from, dir and range; objects, which it ignores. The finding goes to `answer`, or else is news for `asker`.
task_function task_probe;

typedef struct score_def {
    sb_color colors[SB_MAX_SCORE_COLORS];
    uint32_t color_count;
    float tolerance, threshold;
    bool reachable_only;
} score_def;

// data: a score_def. From then on the objects' tallies are kept up to date. It leaves every object unbent.
task_function task_score;

typedef struct picture {
    int width, height;
    uint8_t *pixels; // sRGB with straight alpha, or NULL for an object with no paint. Free it
} picture;

// objects; event.width: the most pixels a side, at least 1024; answer: a zeroed picture for each object
task_function task_take_pictures;

typedef struct paint_bytes {
    void *bytes;
    size_t size;
    sb_error error; // its code is SB_OK if all went well
} paint_bytes;

// object; answer: a paint_bytes, whose bytes are to be freed
task_function task_save;
// object; answer: a paint_bytes
task_function task_restore;
