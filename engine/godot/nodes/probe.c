// SpraybakeProbe: the paint along a ray, in every frame, without waiting.
#include "godot/nodes/nodes.h"

enum { ENABLED, TARGET_POSITION, IGNORE };

typedef struct probe_node {
    tool tool;
    finding found;
} probe_node;

void probe_take_finding(const finding *finding) {
    probe_node *probe = (probe_node *)class_instance(gd_object(finding->asker), &probe_class);
    if (probe && gd_true(probe->tool.base.properties[ENABLED]))
        probe->found = *finding;
}

static bool has_work(const tool *tool) {
    return gd_true(tool->base.properties[ENABLED]) && gd_true(gd_ask(gd_object(tool->base.id), "can_process"));
}

static void work(tool *tool, world_node *world) {
    mat4s transform = gd_to_matrix(gd_ask(gd_object(tool->base.id), "get_global_transform"));
    vec3s along = glms_mat4_mulv3(transform, v3_in(gd_to_vector(tool->base.properties[TARGET_POSITION])), 0);
    task probe = {task_probe,
                  {.from = v3_out(glms_vec3(transform.col[3])), .dir = v3_out(along), .range = glms_vec3_norm(along)},
                  .asker = tool->base.id};
    if (!isnormal(probe.event.range))
        return;
    stage_list_objects(&world->stage, world_follow_path(tool, tool->base.properties[IGNORE]), &probe);
    stage_queue(&world->stage, probe);
}

static bool may_set(instance *self, size_t property, variant value) {
    if (property == ENABLED && !gd_true(value))
        ((probe_node *)self)->found = (finding){0};
    return true;
}

static void notify(instance *self, int what) {
    tool *probe = (tool *)self;
    probe->has_work = has_work;
    probe->work = work;
    if (what == NOTIFY_ENTER_TREE)
        world_add_tool(probe);
    else if (what == NOTIFY_EXIT_TREE)
        world_remove_tool(probe);
}

static void warn(instance *self, variant warnings) {
    world_warn_of_tool((const tool *)self, self->properties[IGNORE], warnings);
    if (!gd_true(self->properties[TARGET_POSITION]))
        gd_call(warnings, "append", gd_string("Target Position is zero, so the probe finds nothing."));
}

static variant get_mesh_instance(instance *self, const variant *arguments) {
    return gd_object(((const probe_node *)self)->found.node);
}

static variant get_point(instance *self, const variant *arguments) {
    return gd_vector(((const probe_node *)self)->found.point);
}

static variant get_color(instance *self, const variant *arguments) {
    return gd_color(((const probe_node *)self)->found.paint.color);
}

static variant get_cover(instance *self, const variant *arguments) {
    return gd_float(((const probe_node *)self)->found.paint.cover);
}

static const method_def methods[] = {
    {{"get_mesh_instance", GD_TYPE(OBJECT), "MeshInstance3D", NULL},
     get_mesh_instance,
     .about = "The first mesh along the ray, or null."},
    {{.name = "get_point", .type = GD_TYPE(VECTOR3)},
     get_point,
     .about = "The global position where the ray meets it."},
    {{.name = "get_color", .type = GD_TYPE(COLOR)}, get_color, .about = "The colour of the paint there."},
    {{.name = "get_cover", .type = GD_TYPE(FLOAT)},
     get_cover,
     .about = "How thick the paint is there: 0 is bare or no mesh, and 1 is opaque."},
    {.run = NULL},
};

static const property_def properties[] = {
    [ENABLED] = {CLASS_PROPERTY("enabled", BOOL, NULL, "true"), .about = "Whether it looks."},
    [TARGET_POSITION] = {CLASS_PROPERTY("target_position", VECTOR3, NULL, "Vector3(0, -1, 0)"),
                         .about = "Where the ray ends, in the node's own space."},
    [IGNORE] = {CLASS_PROPERTY("ignore", NODE_PATH, NULL, "\"\""),
                .about = "A node whose meshes the ray passes through, such as the character that it belongs to."},
    {.about = NULL},
};

const class_def probe_class = {
    .name = "SpraybakeProbe",
    .brief = "Tells what paint is underfoot.",
    .about = "It casts a ray in every frame, as a [RayCast3D] does, and finds the paint on the first mesh of the "
             "[SpraybakeWorld] that it meets. Nothing waits for it, so its answers are a frame or two old.",
    .size = sizeof(probe_node),
    .methods = methods,
    .properties = properties,
    .notify = notify,
    .may_set = may_set,
    .warn = warn,
};
