// SpraybakeCan: the core's can, held by a node.
#include "godot/nodes/nodes.h"

#define DRIP_SECONDS 20 // how long after its last spray a can's drips may still run

enum { SPRAYING, COLOR, CAP, FINISH, PRESSURE, FLOW, SIZE, DRIPS, IGNORE, AUTHOR, LAYER };

typedef struct can_node {
    tool tool;
    uint64_t world;   // the one whose worker has this can, or 0
    bool pressed;     // in the last grip
    bool tapped;      // it has been set spraying since the last grip
    bool complained;  // of having no world
    double last_time; // when it last sprayed
} can_node;

static void put_down(can_node *can) {
    world_node *world = (world_node *)class_instance(gd_object(can->world), &world_class);
    if (world && world->stage.worker)
        gd_need(array_push(&world->stage.painting, (task){task_drop_can, .asker = can->tool.base.id}));
    can->world = 0;
    can->pressed = false;
}

static bool has_work(const tool *tool) {
    const can_node *can = (const can_node *)tool;
    return can->world || can->tapped || gd_true(tool->base.properties[SPRAYING]);
}

// A fan lies along the node's X axis. The core measures its roll from level.
static float find_roll(mat4s transform, vec3s aim) {
    vec3s level = v3_unit(glms_vec3_cross(aim, v3(0, 1, 0))), side = glms_vec3(transform.col[0]);
    return glm_deg(atan2f(glms_vec3_dot(glms_vec3_cross(level, side), aim), glms_vec3_dot(level, side)));
}

static void work(tool *tool, world_node *world) {
    can_node *can = (can_node *)tool;
    const variant *properties = tool->base.properties;
    variant node = gd_object(tool->base.id);
    mat4s transform = gd_to_matrix(gd_ask(node, "get_global_transform"));
    vec3s aim = v3_unit(glms_vec3_negate(glms_vec3(transform.col[2])));
    bool pressed = (can->tapped || gd_true(properties[SPRAYING])) && gd_true(gd_ask(node, "can_process"));
    can->tapped = false;
    if (can->world != world->base.id || !(glms_vec3_norm(aim) > 0) ||
        (!pressed && !can->pressed && world->clock > can->last_time + DRIP_SECONDS))
        put_down(can);
    if (!(glms_vec3_norm(aim) > 0) || (!pressed && !can->world))
        return;

    sb_grip *grip = gd_alloc(1, sizeof *grip);
    *grip = sb_make_grip();
    grip->time = world->clock;
    grip->nozzle = v3_out(glms_vec3(transform.col[3]));
    grip->aim = v3_out(aim);
    grip->roll = find_roll(transform, aim);
    grip->pressure = pressed ? (float)gd_to_float(properties[PRESSURE]) : 0;
    grip->color = gd_to_color(properties[COLOR]);
    grip->cap = (sb_cap)gd_to_int(properties[CAP]);
    grip->finish = (sb_finish)gd_to_int(properties[FINISH]);
    grip->flow = (float)gd_to_float(properties[FLOW]);
    grip->scale = (float)gd_to_float(properties[SIZE]);
    grip->drips = gd_true(properties[DRIPS]);
    grip->author = (uint32_t)gd_to_int(properties[AUTHOR]);
    grip->layer = (uint32_t)gd_to_int(properties[LAYER]);
    task hold = {task_hold_can, .data = grip, .asker = tool->base.id};
    // Drips run on the surfaces as the worker last knew them, so they need no new poses.
    if (pressed || can->pressed) {
        stage_list_objects(&world->stage, world_follow_path(tool, properties[IGNORE]), &hold);
        world->stage.needs_poses = true;
        can->last_time = grip->drips ? world->clock : -DRIP_SECONDS;
    }
    gd_need(array_push(&world->stage.painting, hold));
    can->world = world->base.id;
    can->pressed = pressed;
}

// A press that ends within its frame still leaves a puff.
static bool may_set(instance *self, size_t property, variant value) {
    can_node *can = (can_node *)self;
    variant node = gd_object(self->id);
    if (property != SPRAYING || !gd_true(value) || !can->tool.work || !gd_true(gd_ask(node, "is_inside_tree")))
        return true;
    can->tapped = true;
    if (!can->complained && !can->world && (can->complained = !world_of(node)))
        gd_error("%s has nothing to spray: the scene has no SpraybakeWorld.", class_describe(node));
    return true;
}

static void notify(instance *self, int what) {
    can_node *can = (can_node *)self;
    can->tool.has_work = has_work;
    can->tool.work = work;
    if (what == NOTIFY_ENTER_TREE) {
        world_add_tool(&can->tool);
    } else if (what == NOTIFY_EXIT_TREE) {
        world_remove_tool(&can->tool);
        put_down(can);
    }
}

static void warn(instance *self, variant warnings) {
    world_warn_of_tool((const tool *)self, self->properties[IGNORE], warnings);
    if (gd_to_float(self->properties[PRESSURE]) == 0)
        gd_call(warnings, "append", gd_string("Pressure is 0, so no paint comes out."));
}

static variant get_reach(instance *self, const variant *arguments) {
    sb_grip grip = sb_make_grip();
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    grip.scale = (float)gd_to_float(self->properties[SIZE]);
    sb_can_preview(&grip, &ray);
    return gd_float(ray.range);
}

static const method_def methods[] = {
    {{.name = "get_reach", .type = GD_TYPE(FLOAT)},
     get_reach,
     .about = "How many metres the paint carries. The last quarter fades."},
    {.run = NULL},
};

static const property_def properties[] = {
    [SPRAYING] = {CLASS_PROPERTY("spraying", BOOL, NULL, "false"),
                  .about = "Paint comes out while this is true. Each press is one stroke to undo."},
    [COLOR] = {CLASS_PROPERTY("color", COLOR, NULL, "Color(0.9, 0.1, 0.05, 1)"), .about = "The paint's colour."},
    [CAP] = {CLASS_PROPERTY("cap", INT, "SpraybakeCan.Cap", "2"), 0, SB_CAP_MOP,
             "Skinny,Medium,Fat,Calligraphy,Super Fat,Roller,Marker,Mop", "The width and the shape of the spray."},
    [FINISH] = {CLASS_PROPERTY("finish", INT, "SpraybakeWorld.Finish", "0"), 0, SB_FINISH_BUFF,
                "Matte,Gloss,Chrome,Gold,Wash",
                "How the paint reflects. [constant SpraybakeWorld.FINISH_WASH] makes the can a washer."},
    [PRESSURE] = {CLASS_PROPERTY("pressure", FLOAT, NULL, "1.0"), 0, 1,
                  .about = "How far down the cap is. Below 0.4 it spits."},
    [FLOW] = {CLASS_PROPERTY("flow", FLOAT, NULL, "1.0"), 0.01, 100,
              .about = "A factor on how much paint comes out. A mouse moves faster than an arm, and needs more."},
    [SIZE] = {CLASS_PROPERTY("size", FLOAT, NULL, "1.0"), 0.01, 1000,
              .about =
                  "Enlarges the can, its reach and its drips. At 1 it reaches 2 metres, and is best from 0.1 to 0.4."},
    [DRIPS] = {CLASS_PROPERTY("drips", BOOL, NULL, "true"), .about = "Whether paint that piles up runs."},
    [IGNORE] = {CLASS_PROPERTY("ignore", NODE_PATH, NULL, "\"\""),
                .about = "A node whose meshes the paint passes through, such as the one that holds the can."},
    [AUTHOR] = {CLASS_PROPERTY("author", INT, NULL, "0"), 0, INT32_MAX,
                .about = "Whose strokes these are, for [method SpraybakeWorld.undo]."},
    [LAYER] = {CLASS_PROPERTY("layer", INT, NULL, "0"), 0, SB_MAX_LAYERS - 1,
               .about = "The layer of paint. A higher one lies over a lower one."},
    {.about = NULL},
};

static const constant_def constants[] = {
    {"Cap", "CAP_SKINNY", SB_CAP_SKINNY, "A thin line, 7 degrees wide."},
    {"Cap", "CAP_MEDIUM", SB_CAP_MEDIUM, "13 degrees wide."},
    {"Cap", "CAP_FAT", SB_CAP_FAT, "36 degrees wide."},
    {"Cap", "CAP_CALLIGRAPHY", SB_CAP_CALLIGRAPHY, "A flat fan along the node's X axis, 24 degrees wide."},
    {"Cap", "CAP_SUPER_FAT", SB_CAP_SUPER_FAT, "68 degrees wide."},
    {"Cap", "CAP_ROLLER", SB_CAP_ROLLER, "An opaque band with a hard edge, which never drips."},
    {"Cap", "CAP_MARKER", SB_CAP_MARKER, "An opaque chisel, an eighth as wide as the can is far. It never drips."},
    {"Cap", "CAP_MOP", SB_CAP_MOP, "An opaque round line, a sixth as wide as the can is far, that drips at any speed."},
    {0},
};

const class_def can_class = {
    .name = "SpraybakeCan",
    .brief = "A spray can, or a washer.",
    .about =
        "It sprays from its origin along its -Z axis, as a camera looks, and leaves an unbroken line however fast it "
        "moves. It paints the [SpraybakeWorld] above it, or else the first in the scene tree.",
    .size = sizeof(can_node),
    .methods = methods,
    .properties = properties,
    .constants = constants,
    .notify = notify,
    .may_set = may_set,
    .warn = warn,
};
