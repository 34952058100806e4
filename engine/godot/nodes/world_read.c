// SpraybakeWorld's methods that ask about paint.
#include "godot/nodes/nodes.h"

#include "base/memory.h"
#include "embedded.h"

enum { LEAST_PICTURE = 1024 };

bool world_find_bodies(world_node *world, const char *method, variant node, body_list *bodies) {
    if (!world_ready(world, method))
        return false;
    variant self = gd_object(world->base.id);
    if (!gd_id(node)) {
        gd_error("SpraybakeWorld.%s(): the node is null or has been freed. For every mesh, pass the world itself.",
                 method);
        return false;
    }
    if (gd_id(node) != world->base.id && !gd_true(gd_call(self, "is_ancestor_of", node))) {
        gd_error("SpraybakeWorld.%s(): %s is not under %s.", method, class_describe(node), class_describe(self));
        return false;
    }
    *bodies = stage_bodies_under(&world->stage, node);
    return true;
}

variant world_get_paint(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    variant result = gd_empty(DICTIONARY);
    finding found = {0};
    task probe = {task_probe, .answer = &found};
    vec3s from = v3_in(gd_to_vector(arguments[0])), along = glms_vec3_sub(v3_in(gd_to_vector(arguments[1])), from);
    if (!world_ready(world, "get_paint"))
        return result;
    probe.event = (sb_event){.from = v3_out(from), .dir = v3_out(along), .range = glms_vec3_norm(along)};
    if (!isnormal(probe.event.range)) {
        gd_error("SpraybakeWorld.get_paint(): the two points must be finite and apart.");
        return result;
    }
    stage_list_objects(&world->stage, arguments[2], &probe);
    stage_queue(&world->stage, probe);
    stage_finish(&world->stage);
    if (found.node) {
        gd_set(result, "node", gd_object(found.node));
        gd_set(result, "position", gd_vector(found.point));
        gd_set(result, "normal", gd_vector(found.normal));
        gd_set(result, "color", gd_color(found.paint.color));
        gd_set(result, "cover", gd_float(found.paint.cover));
    }
    return result;
}

static void start_scoring(world_node *world) {
    const variant *properties = world->base.properties;
    score_def *def = gd_alloc(1, sizeof *def);
    *def = (score_def){.color_count = (uint32_t)gd_size(properties[WORLD_SCORE_COLORS]),
                       .tolerance = (float)gd_to_float(properties[WORLD_SCORE_TOLERANCE]),
                       .threshold = (float)gd_to_float(properties[WORLD_SCORE_THRESHOLD]),
                       .reachable_only = gd_true(properties[WORLD_SCORE_REACHABLE])};
    def->color_count = def->color_count < SB_MAX_SCORE_COLORS ? def->color_count : SB_MAX_SCORE_COLORS;
    for (size_t i = 0; i < def->color_count; i++)
        def->colors[i] = gd_to_color(gd_at(properties[WORLD_SCORE_COLORS], i));
    stage_queue(&world->stage, (task){task_score, .data = def});
    stage_finish(&world->stage);
    for (size_t i = 0; i < world->stage.bodies.count; i++)
        world->stage.bodies.items[i]->bend = 0;
    world->scoring = true;
}

// The square metres under a node: all that are scored, and those that have a colour, or with -1 any.
static bool add_up(world_node *world, const char *method, variant node, int64_t color, double *total, double *covered) {
    body_list bodies;
    *total = *covered = 0;
    if (color < -1 || color >= (int64_t)gd_size(world->base.properties[WORLD_SCORE_COLORS]) ||
        color >= SB_MAX_SCORE_COLORS) {
        gd_error("SpraybakeWorld.%s(): score_colors has no colour number %lld.", method, (long long)color);
        return false;
    }
    if (!world_find_bodies(world, method, node, &bodies))
        return false;
    if (!world->scoring)
        start_scoring(world);
    pthread_mutex_lock(&world->stage.worker->lock);
    for (size_t i = 0; i < bodies.count; i++) {
        const body *body = bodies.items[i];
        if (body->present && !body->masks && body->object) {
            *total += body->object->tally.total;
            *covered += color < 0 ? body->object->tally.covered : body->object->tally.colors[color];
        }
    }
    pthread_mutex_unlock(&world->stage.worker->lock);
    memory_free(bodies.items);
    return true;
}

variant world_get_coverage(instance *self, const variant *arguments) {
    double total, covered;
    add_up((world_node *)self, "get_coverage", arguments[0], gd_to_int(arguments[1]), &total, &covered);
    return gd_float(total > 0 ? fmin(covered / total, 1) : 0);
}

variant world_get_area(instance *self, const variant *arguments) {
    double total, covered;
    add_up((world_node *)self, "get_area", arguments[0], -1, &total, &covered);
    return gd_float(total);
}

static bool check_max_size(const char *method, int64_t side) {
    bool good = side >= LEAST_PICTURE && side <= SB_MAX_IMAGE_SIZE;
    if (!good)
        gd_error("SpraybakeWorld.%s(): max_size is %lld, and must be from %d to %d.", method, (long long)side,
                 LEAST_PICTURE, SB_MAX_IMAGE_SIZE);
    return good;
}

variant world_get_paint_images(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    variant images = gd_empty(DICTIONARY);
    body_list bodies;
    int64_t side = gd_to_int(arguments[1]);
    if (!check_max_size("get_paint_images", side) ||
        !world_find_bodies(world, "get_paint_images", arguments[0], &bodies))
        return images;
    picture *pictures = gd_alloc(bodies.count, sizeof *pictures);
    task take = {task_take_pictures, .event.width = (float)side, .answer = pictures};
    stage_list_objects(&world->stage, arguments[0], &take);
    stage_queue(&world->stage, take);
    stage_finish(&world->stage);
    for (size_t i = 0; i < bodies.count; i++) {
        if (pictures[i].pixels)
            gd_call(images, "set", gd_object(bodies.items[i]->id),
                    gd_image(pictures[i].width, pictures[i].height, pictures[i].pixels));
        memory_free(pictures[i].pixels);
    }
    memory_free(pictures);
    memory_free(bodies.items);
    return images;
}

variant world_get_paint_mesh(instance *self, const variant *arguments) {
    world_node *world = (world_node *)self;
    if (!world_ready(world, "get_paint_mesh"))
        return GD_NIL;
    stage_send(&world->stage);
    const body *body = stage_find(&world->stage, gd_id(arguments[0]));
    if (!body || !body->object) {
        gd_error("SpraybakeWorld.get_paint_mesh(): the node is not a mesh of this world that takes paint.");
        return GD_NIL;
    }
    stage_queue(&world->stage, (task){task_copy_layout, .object = body->object});
    stage_finish(&world->stage);
    return body->form->painted && body->form->painted->layout.uvs ? form_unwrap(body->form) : GD_NIL;
}

variant world_export_paint(instance *self, const variant *arguments) {
    body_list bodies;
    if (!check_max_size("export_paint", gd_to_int(arguments[2])) ||
        !world_find_bodies((world_node *)self, "export_paint", arguments[0], &bodies))
        return gd_int(GODOT_FAILED);
    variant script = gd_new("GDScript"), meshes = gd_empty(ARRAY);
    for (size_t i = 0; i < bodies.count; i++)
        if (bodies.items[i]->present)
            gd_call(meshes, "append", gd_object(bodies.items[i]->id));
    memory_free(bodies.items);
    gd_set(script, "source_code", gd_string(embedded_export_gd));
    gd_ask(script, "reload");
    return gd_call(gd_ask(script, "new"), "write", gd_object(self->id), meshes,
                   world_get_paint_images(self, (variant[]){arguments[0], arguments[2]}), arguments[1]);
}
