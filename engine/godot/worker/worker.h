// The thread that owns the core's world and its hidden GL context. The main thread sends it tasks, and takes its news.
#pragma once

#include "godot/worker/display.h"

// The triangles of a mesh with their paint UVs, as in sb_geometry.
typedef struct layout {
    uint32_t vertex_count, triangle_count;
    float *uvs;
    uint32_t *sources, *indices;
} layout;

// A mesh at one scale and density. The main thread makes it, and the worker frees it.
typedef struct worker_mesh {
    sb_mesh_def def; // it owns the arrays until the mesh has been added
    sb_vec3 scale;
    float density;
    sb_mesh handle;
    layout layout; // set before there is news of a canvas on this mesh, and never changed
} worker_mesh;

// Square metres.
typedef struct tally {
    float total, covered, colors[SB_MAX_SCORE_COLORS];
} tally;

// One MeshInstance3D. The main thread makes it, and the worker frees it.
typedef struct worker_object {
    uint64_t node;
    uint64_t placing; // the `asker` of the task that last placed it
    char *name;       // for messages
    worker_mesh *mesh;
    sb_object handle; // 0 if the core refused it
    sheet *sheet;
    bool lacks_table; // the display had no room, and that has been said
    tally tally;      // under the worker's lock
} worker_object;

// An object has paint to show.
typedef struct canvas_news {
    uint64_t node, placing;
    int width, height;
    uint32_t table;
} canvas_news;

// What a ray found.
typedef struct finding {
    uint64_t asker, node; // `node` is 0 if it hit nothing
    sb_vec3 point, normal;
    sb_paint paint;
} finding;

typedef struct worker worker;

// Which fields matter depends on `run`; see tasks.h. `data` and `objects` are freed after it.
typedef struct task {
    sb_result (*run)(worker *worker, const struct task *task, sb_error *error);
    sb_event event;
    worker_object *object;
    worker_mesh *mesh;
    worker_object **objects;
    size_t object_count;
    void *data;
    uint64_t asker;
    void *answer; // only for a task that the main thread waits for
} task;

typedef ARRAY(task) task_list;

typedef struct worker_can {
    uint64_t asker;
    sb_can *can;
} worker_can;

typedef struct worker_def {
    float density;
    size_t video_bytes; // for the core and the display together
    uint32_t undo_depth;
    bool draws; // false on a server, which needs no display
} worker_def;

struct worker {
    worker_def def;
    pthread_t thread;
    display display;

    // Both threads use these, under the lock.
    pthread_mutex_t lock;
    pthread_cond_t wake, finished;
    task_list queue;
    bool busy, stopping, eye_moved;
    bool broken; // there is no OpenGL 4.5, so nothing is baked
    vec3s eye;
    ARRAY(canvas_news) canvases;
    ARRAY(finding) findings;
    size_t core_bytes;

    // Only the worker's thread uses these.
    sb_context *context;
    sb_world *world;
    sb_readback *readback;
    sb_sampler *sampler; // once a probe has needed it
    sb_score *cover_score, *color_score;
    ARRAY(worker_object *) objects; // by the core's numbers
    ARRAY(worker_can) cans;
    ARRAY(sheet *) retired; // they are drawn until what replaces them is ready
};

// NULL if the thread could not start.
worker *worker_start(worker_def def);
// It does the tasks that it has first. They must have removed every object and mesh.
void worker_stop(worker *worker);
// Takes the tasks, and leaves the list empty.
void worker_send(worker *worker, task_list *tasks);
void worker_look_from(worker *worker, vec3s eye);
// Returns when every task is done, and its paint is in the display and the tallies.
void worker_wait(worker *worker);
// Sends one task, and waits for it.
void worker_do(worker *worker, task task);

// On the worker's thread. NULL for a bad handle.
worker_object *worker_find(const worker *worker, sb_object handle);
// On the worker's thread. Sets the layout of the object's mesh, unless it has one.
void worker_copy_layout(const worker *worker, const worker_object *object);
