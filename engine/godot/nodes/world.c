// SpraybakeWorld's life, and its work in each frame.
#include "godot/nodes/nodes.h"

#include "base/memory.h"

static ARRAY(tool *) tools;

static int64_t now(void) {
    return gd_to_int(gd_ask(gd_singleton("Time"), "get_ticks_usec"));
}

static bool start(world_node *world) {
    if (world->stage.worker || world->failed)
        return !world->failed;
    const variant *properties = world->base.properties;
    worker_def def = {(float)gd_to_float(properties[WORLD_DENSITY]),
                      (size_t)gd_to_int(properties[WORLD_VIDEO_MEMORY]) << 20,
                      (uint32_t)gd_to_int(properties[WORLD_UNDO_DEPTH]),
                      strcmp(gd_text(gd_ask(gd_singleton("DisplayServer"), "get_name")), "headless") != 0};
    world->failed = !stage_start(&world->stage, def);
    return !world->failed;
}

bool world_ready(world_node *world, const char *method) {
    variant os = gd_singleton("OS");
    const char *fault = gd_to_int(gd_ask(os, "get_thread_caller_id")) != gd_to_int(gd_ask(os, "get_main_thread_id"))
                            ? "must be called on the main thread"
                        : gd_true(gd_ask(gd_singleton("Engine"), "is_editor_hint")) ? "works only in a running game"
                        : !gd_true(gd_ask(gd_object(world->base.id), "is_inside_tree"))
                            ? "needs the node to be in the scene tree"
                            : NULL;
    if (fault)
        gd_error("SpraybakeWorld.%s() %s.", method, fault);
    return !fault && start(world);
}

static variant first_of_class(variant root, const char *class_name) {
    return gd_at(gd_call(root, "find_children", gd_string("*"), gd_string(class_name), gd_bool(true), gd_bool(false)),
                 0);
}

static variant world_above(variant node) {
    do
        node = gd_ask(node, "get_parent");
    while (gd_id(node) && !gd_is(node, world_class.name));
    return node;
}

world_node *world_of(variant node) {
    variant found = world_above(node);
    if (!gd_id(found))
        found = gd_call(gd_ask(node, "get_tree"), "get_first_node_in_group", gd_string("_spraybake_worlds"));
    return (world_node *)class_instance(found, &world_class);
}

void world_add_tool(tool *tool) {
    gd_need(array_push(&tools, tool));
}

void world_remove_tool(const tool *tool) {
    size_t kept = 0;
    for (size_t i = 0; i < tools.count; i++)
        if (tools.items[i] != tool)
            tools.items[kept++] = tools.items[i];
    if ((tools.count = kept) == 0) {
        memory_free(tools.items);
        memset(&tools, 0, sizeof tools);
    }
}

variant world_follow_path(const tool *tool, variant path) {
    return gd_true(gd_ask(path, "is_empty")) ? GD_NIL : gd_call(gd_object(tool->base.id), "get_node_or_null", path);
}

static void add_warning(variant warnings, variant text) {
    gd_call(warnings, "append", text);
}

// A scene that is a player or a weapon has no world of its own, so only a scene with a level in it is suspect.
void world_warn_of_tool(const tool *tool, variant ignore, variant warnings) {
    variant node = gd_object(tool->base.id), scene = gd_ask(node, "get_owner");
    if (gd_id(scene) && !gd_id(world_above(node)) && !gd_id(first_of_class(scene, world_class.name)) &&
        gd_id(first_of_class(scene, "StaticBody3D")))
        add_warning(warnings,
                    gd_string("This scene has no SpraybakeWorld. Add one, with the meshes to paint under it."));
    if (!gd_true(gd_ask(ignore, "is_empty")) && !gd_id(world_follow_path(tool, ignore)))
        add_warning(warnings, gd_format("Ignore is set to \"%s\", and there is no such node.", gd_text(ignore)));
}

void world_warn(instance *self, variant warnings) {
    static const char *const unpainted[] = {"CSGShape3D", "GridMap", "MultiMeshInstance3D", "SoftBody3D"};
    variant node = gd_object(self->id);
    if (!gd_id(first_of_class(node, "MeshInstance3D")))
        add_warning(warnings, gd_string("No MeshInstance3D is under this node. Only the meshes under it take paint."));
    if (gd_id(world_above(node)))
        add_warning(warnings,
                    gd_string("This is under another SpraybakeWorld, whose paint will pass through its meshes."));
    for (size_t i = 0; i < COUNT_OF(unpainted); i++) {
        variant found = first_of_class(node, unpainted[i]);
        if (gd_id(found) && !gd_true(gd_call(found, "is_in_group", gd_string(GROUP_IGNORE))))
            add_warning(warnings, gd_format("\"%s\" is a %s, which neither takes paint nor blocks it. Make it a "
                                            "MeshInstance3D, or put it in the group " GROUP_IGNORE ".",
                                            gd_text(gd_get(found, "name")), unpainted[i]));
    }
}

bool world_may_set(instance *self, size_t property, variant value) {
    world_node *world = (world_node *)self;
    if (property <= WORLD_UNDO_DEPTH && world->stage.worker) {
        gd_error("%s: %s cannot change once the world has started. Set it before the first frame.",
                 class_describe(gd_object(self->id)), world_class.properties[property].value.name);
        return false;
    }
    if (property == WORLD_SCORE_COLORS && gd_size(value) > SB_MAX_SCORE_COLORS) {
        gd_error("%s: score_colors has %zu colours, and the limit is %d.", class_describe(gd_object(self->id)),
                 gd_size(value), SB_MAX_SCORE_COLORS);
        return false;
    }
    world->scoring = false;
    return true;
}

// The connections last as long as the node, which keeps its paint while it is out of the tree.
void world_notify(instance *self, int what) {
    world_node *world = (world_node *)self;
    if (what == NOTIFY_PREDELETE) {
        stage_free(&world->stage);
        memory_free(world->stamps.items);
        memset(&world->stamps, 0, sizeof world->stamps);
    } else if (what == NOTIFY_ENTER_TREE) {
        variant node = gd_object(self->id), tree = gd_ask(node, "get_tree");
        world->stage.root = self->id;
        gd_call(node, "add_to_group", gd_string("_spraybake_worlds"));
        gd_connect(tree, "node_added", node, "_node_changed", 0);
        gd_connect(tree, "node_removed", node, "_node_changed", 0);
        gd_connect(tree, "process_frame", node, "_begin_frame", 0);
        gd_connect(gd_singleton("RenderingServer"), "frame_pre_draw", node, "_end_frame", 0);
    }
}

variant world_touch(instance *self, const variant *arguments) {
    stage *stage = &((world_node *)self)->stage;
    if (stage->root)
        stage_touch(stage, (uint64_t)gd_to_int(arguments[0]));
    return GD_NIL;
}

variant world_node_changed(instance *self, const variant *arguments) {
    if (gd_is(arguments[0], "MeshInstance3D") && !gd_is(arguments[0], "SoftBody3D"))
        world_touch(self, (variant[]){gd_int((int64_t)gd_id(arguments[0]))});
    return GD_NIL;
}

variant world_skeleton_updated(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    int64_t started = now();
    stage_skeleton_updated(&world->stage, (uint64_t)gd_to_int(arguments[0]));
    world->microseconds += now() - started;
    return GD_NIL;
}

static void take_news(world_node *world) {
    worker *worker = world->stage.worker;
    stage_show(&world->stage);
    pthread_mutex_lock(&worker->lock);
    for (size_t i = 0; i < worker->findings.count; i++)
        probe_take_finding(&worker->findings.items[i]);
    worker->findings.count = 0;
    pthread_mutex_unlock(&worker->lock);
}

static void follow_camera(world_node *world) {
    variant camera = gd_ask(gd_ask(gd_object(world->base.id), "get_viewport"), "get_camera_3d");
    vec3s eye = gd_id(camera) ? v3_in(gd_to_vector(gd_get(camera, "global_position"))) : v3(0, 0, 0);
    if (v3_finite(eye))
        worker_look_from(world->stage.worker, eye);
}

// Scripts, animations and skeletons have all had their turn by now, so paint meets the poses that are drawn.
variant world_end_frame(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    variant node = gd_object(self->id);
    if (world->frame_ended || !gd_true(gd_ask(node, "is_inside_tree")) || !start(world))
        return GD_NIL;
    int64_t started = now();
    world->frame_ended = true;
    world->clock += gd_to_float(gd_ask(node, "get_process_delta_time"));
    for (size_t i = 0; i < tools.count; i++)
        if (tools.items[i]->has_work(tools.items[i]) && world_of(gd_object(tools.items[i]->base.id)) == world)
            tools.items[i]->work(tools.items[i], world);
    stage_patrol(&world->stage);
    stage_review(&world->stage);
    take_news(world);
    follow_camera(world);
    stage_send(&world->stage);
    world->last_microseconds = world->microseconds + now() - started;
    world->microseconds = 0;
    return GD_NIL;
}

// A server or a hidden window draws no frames, so the last frame may not have been ended.
variant world_begin_frame(instance *self, const variant *arguments) {
    world_end_frame(self, arguments);
    ((world_node *)self)->frame_ended = false;
    return GD_NIL;
}

variant world_flush(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    if (world_ready(world, "flush")) {
        follow_camera(world);
        stage_finish(&world->stage);
    }
    return GD_NIL;
}

variant world_refresh(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    body_list known;
    if (!world_find_bodies(world, "refresh", arguments[0], &known))
        return GD_NIL;
    for (size_t i = 0; i < known.count; i++)
        known.items[i]->look = 0;
    memory_free(known.items);
    world->scoring = false;
    variant meshes = stage_meshes_under(arguments[0]);
    for (size_t i = 0; i < gd_size(meshes); i++)
        world_node_changed(self, (variant[]){gd_at(meshes, i)});
    return GD_NIL;
}

variant world_get_statistics(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    variant statistics = gd_empty(DICTIONARY);
    if (!world_ready(world, "get_statistics"))
        return statistics;
    worker *worker = world->stage.worker;
    size_t display_bytes = sizeof(uint32_t[DISPLAY_WIDTH]) * worker->display.layer_height * worker->display.layer_count;
    gd_set(statistics, "meshes", gd_int((int64_t)world->stage.bodies.count));
    gd_set(statistics, "frame_usec", gd_int(world->last_microseconds));
    pthread_mutex_lock(&worker->lock);
    gd_set(statistics, "video_bytes", gd_int((int64_t)(worker->core_bytes + display_bytes)));
    gd_set(statistics, "busy", gd_bool(worker->busy || worker->queue.count > 0));
    gd_set(statistics, "can_paint", gd_bool(!worker->broken));
    pthread_mutex_unlock(&worker->lock);
    return statistics;
}
