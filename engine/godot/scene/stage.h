// The mesh instances under one SpraybakeWorld, and the worker that mirrors them. Only the main thread uses it.
//
// Poses are read only in a frame that paints or asks something, so a scene that moves costs nothing until then.
#pragma once

#include "base/hash_table.h"
#include "godot/scene/coat.h"
#include "godot/scene/rig.h"
#include "godot/worker/tasks.h"

// The groups and the metadata that a node, or one above it, may have.
#define GROUP_IGNORE "spraybake_ignore"
#define GROUP_MASK "spraybake_mask"
#define META_DENSITY "spraybake_density"

// One MeshInstance3D.
typedef struct body {
    uint64_t id;
    form *form;
    rig *rig;
    worker_object *object; // NULL while its form has no triangles
    uint64_t placing;      // tells the news of its present canvas from that of an earlier one
    coat coat;
    uint64_t look; // from coat_hash_look; 0 has its coat made again
    bool present;  // it is under the world, visible and not ignored
    bool masks;    // it blocks paint and takes none

    // What the worker was last told.
    mat4s transform;
    bool posed, blocks, takes_paint, flattened;
    uint64_t bend;
} body;

typedef ARRAY(body *) body_list;

typedef struct stage {
    uint64_t root; // the SpraybakeWorld
    worker *worker;
    screen screen;
    body_list bodies;
    hash_table by_id; // their places in the list
    ARRAY(form *) forms;
    ARRAY(rig *) rigs;
    ARRAY(uint64_t) touched; // nodes and meshes that may have changed
    size_t reviewing;        // how many of those are being reviewed now
    size_t next_review;
    uint64_t placings;

    // They are sent in this order, so that a frame's paint meets that frame's poses.
    task_list setting_up, painting, cleaning_up;
    bool needs_poses;
} stage;

// False, after an error message, if the worker could not start.
bool stage_start(stage *stage, worker_def def);
void stage_free(stage *stage);

// Notes that a mesh instance or a mesh may have changed, come or gone.
void stage_touch(stage *stage, uint64_t id);
void stage_skeleton_updated(stage *stage, uint64_t skeleton);
// Catches up with what has been touched.
void stage_review(stage *stage);

body *stage_find(const stage *stage, uint64_t id);
// An array of the node and of every MeshInstance3D under it.
variant stage_meshes_under(variant node);
// The bodies with triangles at and under a node. Free the items.
body_list stage_bodies_under(stage *stage, variant node);
// Gives the task their objects.
void stage_list_objects(stage *stage, variant node, task *task);

void stage_queue(stage *stage, task task);
// Sends the worker all that waits.
void stage_send(stage *stage);
// The same, and it returns when the worker has done it.
void stage_finish(stage *stage);
// Shows what the worker has done so far.
void stage_show(stage *stage);
// Call it once a frame. It looks over a few bodies for the changes that Godot has no signal for.
void stage_patrol(stage *stage);

// These are body.c's.

// Makes its form, its rig and its coat suit its node.
void body_review(stage *stage, body *body, variant node, float density);
// Tells the worker of any change in its place, its bend, or whether it is there.
void body_send_pose(stage *stage, body *body);
void body_free(stage *stage, body *body);
