// The add-on's three node classes, and what they need of each other.
#pragma once

#include "godot/binding/classes.h"
#include "godot/scene/stage.h"

extern const class_def world_class, can_class, probe_class;

enum {
    WORLD_DENSITY,
    WORLD_VIDEO_MEMORY,
    WORLD_UNDO_DEPTH,
    WORLD_SCORE_COLORS,
    WORLD_SCORE_TOLERANCE,
    WORLD_SCORE_THRESHOLD,
    WORLD_SCORE_REACHABLE,
};

typedef struct world_node {
    instance base;
    stage stage;
    bool failed;      // the worker could not start
    bool frame_ended; // this frame's work has been sent
    bool scoring;     // the worker has the present score settings
    double clock;     // seconds
    uint32_t seed;
    ARRAY(uint64_t) stamps; // the textures that the worker has; each one's place plus 1 is its number there
    int64_t microseconds, last_microseconds; // of the main thread, in this frame and in the one before
} world_node;

// Starts the worker if need be. False, after an error message, in the editor, out of the tree or off the main thread.
bool world_ready(world_node *world, const char *method);
// The world above a node, or else the first in its tree. NULL if there is none.
world_node *world_of(variant node);

// A can or a probe. While it is in the tree, its world calls `work` at the end of each frame.
typedef struct tool {
    instance base;
    bool (*has_work)(const struct tool *tool);
    void (*work)(struct tool *tool, world_node *world);
} tool;

void world_add_tool(tool *tool);
void world_remove_tool(const tool *tool);
// The configuration warnings that cans and probes share.
void world_warn_of_tool(const tool *tool, variant ignore, variant warnings);
// Null if the NodePath is empty or leads nowhere.
variant world_follow_path(const tool *tool, variant path);

void probe_take_finding(const finding *finding);

// SpraybakeWorld's methods, which world_class.c lists and describes.
typedef variant world_method(instance *self, const variant *arguments);

// In world.c.
world_method world_node_changed, world_touch, world_skeleton_updated, world_begin_frame, world_end_frame, world_flush,
    world_refresh, world_get_statistics;
void world_notify(instance *self, int what);
bool world_may_set(instance *self, size_t property, variant value);
void world_warn(instance *self, variant warnings);

// In world_paint.c.
world_method world_spray, world_splat, world_stamp, world_dab, world_wash, world_fill, world_fade, world_clear,
    world_undo, world_redo, world_set_layer;

// In world_read.c.
world_method world_get_paint, world_get_coverage, world_get_area, world_get_paint_images, world_get_paint_mesh,
    world_export_paint;
// The bodies at and under an argument's node. False, after an error message, if that is not the world or under
// it. Free the items.
bool world_find_bodies(world_node *world, const char *method, variant node, body_list *bodies);

// In world_files.c.
world_method world_save_paint, world_load_paint;

// Godot's Error.
enum { GODOT_OK = 0, GODOT_FAILED = 1, GODOT_FILE_CANT_WRITE = 13, GODOT_FILE_CORRUPT = 16 };
