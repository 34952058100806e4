// SpraybakeWorld's methods that change paint. Each checks its arguments at once, so an error points to the caller's
// line.
#include "godot/nodes/nodes.h"

#include "base/hash.h"
#include "base/memory.h"

#define DEFAULT_RANGE 50.0f

// One call, while it is put together.
typedef struct order {
    world_node *world;
    const char *method;
    sb_event event;
    variant ignore;
    bool joins; // it is part of the author's last stroke
} order;

static bool is_count(variant value, int64_t most) {
    return gd_type_of(value) == GD_TYPE(INT) && gd_to_int(value) >= 0 && gd_to_int(value) <= most;
}

// Returns what the value should have been, or NULL if it is good.
static const char *read_option(order *order, const char *key, variant value) {
    sb_event *event = &order->event;
    const struct {
        const char *key;
        float *place;
    } numbers[] = {
        {"range", &event->range}, {"opacity", &event->opacity}, {"roll", &event->roll}, {"edge", &event->edge}};
    const struct {
        const char *key;
        uint32_t *place;
    } counts[] = {{"author", &event->author}, {"layer", &event->layer}, {"seed", &event->seed}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (strcmp(key, numbers[i].key) == 0) {
            *numbers[i].place = (float)gd_to_float(value);
            return gd_type_of(value) == GD_TYPE(FLOAT) || gd_type_of(value) == GD_TYPE(INT) ? NULL : "a number";
        }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (strcmp(key, counts[i].key) == 0) {
            *counts[i].place = (uint32_t)gd_to_int(value);
            return is_count(value, counts[i].place == &event->seed ? INT64_MAX : INT32_MAX)
                       ? NULL
                       : "a whole number from 0 to 2147483647";
        }
    if (strcmp(key, "finish") == 0) {
        event->finish = (sb_finish)gd_to_int(value);
        return is_count(value, SB_FINISH_BUFF) ? NULL : "one of the FINISH_ constants";
    }
    if (strcmp(key, "ignore") == 0) {
        order->ignore = value;
        return gd_type_of(value) == GD_TYPE(NIL) || gd_is(value, "Node") ? NULL : "a Node that has not been freed";
    }
    if (strcmp(key, "join") == 0) {
        order->joins = gd_true(value);
        return gd_type_of(value) == GD_TYPE(BOOL) ? NULL : "true or false";
    }
    return "left out: the options are author, edge, finish, ignore, join, layer, opacity, range, roll and seed";
}

static order begin(instance *self, const char *method, sb_op op) {
    order made = {(world_node *)self, method, sb_make_event(op), GD_NIL, false};
    made.event.range = DEFAULT_RANGE;
    made.event.seed = (uint32_t)hash_mix(0, made.world->seed++);
    return made;
}

// Encoding makes the same checks as applying, and needs no world.
static bool check(const order *order) {
    sb_event event = order->event;
    sb_error error;
    event.name = "mesh";
    if (sb_event_encode(&event, NULL, 0, &(size_t){0}, &error) != SB_ERROR_ARGUMENT)
        return true;
    gd_error("SpraybakeWorld.%s(): %s.", order->method, error.message);
    return false;
}

static bool accept(order *order, variant options) {
    if (!world_ready(order->world, order->method))
        return false;
    variant keys = gd_size(options) > 0 ? gd_ask(options, "keys") : GD_NIL;
    for (size_t i = 0; i < gd_size(keys); i++) {
        const char *key = gd_text(gd_at(keys, i)),
                   *wanted = read_option(order, key, gd_call(options, "get", gd_at(keys, i)));
        if (wanted) {
            gd_error("SpraybakeWorld.%s(): the option \"%s\" must be %s.", order->method, key, wanted);
            return false;
        }
    }
    return check(order);
}

static bool check_size(const order *order, const char *name, double size) {
    if (!(size > 0 && size < 1e9))
        gd_error("SpraybakeWorld.%s(): %s is %g, and must be a length above 0.", order->method, name, size);
    return size > 0 && size < 1e9;
}

static void start_stroke(const order *order) {
    task stroke = {task_apply, .event = sb_make_event(SB_OP_STROKE)};
    stroke.event.author = order->event.author;
    if (!order->joins)
        stage_queue(&order->world->stage, stroke);
}

static void send_ray(const order *order) {
    task ray = {task_apply, .event = order->event};
    stage_list_objects(&order->world->stage, order->ignore, &ray);
    start_stroke(order);
    stage_queue(&order->world->stage, ray);
}

static order begin_ray(instance *self, const char *method, sb_op op, const variant *from_and_direction) {
    order made = begin(self, method, op);
    made.event.from = gd_to_vector(from_and_direction[0]);
    made.event.dir = gd_to_vector(from_and_direction[1]);
    return made;
}

variant world_spray(instance *self, const variant *arguments) {
    order order = begin_ray(self, "spray", SB_OP_SPRAY, arguments);
    order.event.color = gd_to_color(arguments[2]);
    order.event.angle = (float)gd_to_float(arguments[3]);
    order.event.amount = (float)gd_to_float(arguments[4]);
    if (accept(&order, arguments[5]))
        send_ray(&order);
    return GD_NIL;
}

variant world_splat(instance *self, const variant *arguments) {
    order order = begin_ray(self, "splat", SB_OP_SPLAT, arguments);
    order.event.color = gd_to_color(arguments[2]);
    if (check_size(&order, "size", gd_to_float(arguments[3])) && accept(&order, arguments[4])) {
        order.event.splat_size = (float)gd_to_float(arguments[3]);
        send_ray(&order);
    }
    return GD_NIL;
}

// The picture's number in the painting, or 0 after an error message.
static uint32_t send_picture(world_node *world, variant texture) {
    for (size_t i = 0; i < world->stamps.count; i++)
        if (world->stamps.items[i] == gd_id(texture))
            return (uint32_t)i + 1;
    variant image = gd_id(texture) ? gd_ask(texture, "get_image") : GD_NIL;
    if (gd_id(image))
        image = gd_ask(image, "duplicate");
    if (!gd_id(image) || gd_true(gd_ask(image, "is_empty")) ||
        (gd_true(gd_ask(image, "is_compressed")) && gd_to_int(gd_ask(image, "decompress")) != GODOT_OK)) {
        gd_error("SpraybakeWorld.stamp(): the texture is null, or its pixels cannot be read.");
        return 0;
    }
    if (gd_to_int(gd_ask(image, "get_width")) > SB_MAX_STENCIL_SIZE ||
        gd_to_int(gd_ask(image, "get_height")) > SB_MAX_STENCIL_SIZE) {
        gd_error("SpraybakeWorld.stamp(): the texture is over %d pixels a side.", SB_MAX_STENCIL_SIZE);
        return 0;
    }
    variant png = gd_ask(image, "save_png_to_buffer");
    // The picture takes the number of one whose texture has been freed, and its memory.
    size_t at = 0;
    while (at < world->stamps.count && gd_id(gd_object(world->stamps.items[at])))
        at++;
    if (at == world->stamps.count)
        gd_need(array_push(&world->stamps, 0));
    world->stamps.items[at] = gd_id(texture);
    task picture = {task_apply, sb_make_event(SB_OP_IMAGE), .data = gd_alloc(gd_size(png), 1)};
    picture.event.image = (uint32_t)at + 1;
    picture.event.png_size = gd_size(png);
    picture.event.png = memcpy(picture.data, gd_items(png), gd_size(png));
    stage_queue(&world->stage, picture);
    return picture.event.image;
}

variant world_stamp(instance *self, const variant *arguments) {
    order order = begin_ray(self, "stamp", SB_OP_DECAL, arguments);
    sb_event *event = &order.event;
    event->image = 1;
    if (!check_size(&order, "width", gd_to_float(arguments[3])) || !accept(&order, arguments[4]) ||
        !(event->image = send_picture(order.world, arguments[2])))
        return GD_NIL;
    event->width = (float)gd_to_float(arguments[3]);
    event->height = event->width * (float)(gd_to_float(gd_ask(arguments[2], "get_height")) /
                                           gd_to_float(gd_ask(arguments[2], "get_width")));
    send_ray(&order);
    return GD_NIL;
}

static void send_ball(order order, const variant *center_and_radius, variant options) {
    order.event.from = gd_to_vector(center_and_radius[0]);
    order.event.radius = (float)gd_to_float(center_and_radius[1]);
    order.event.edge = 0.9f;
    if (accept(&order, options))
        send_ray(&order);
}

variant world_dab(instance *self, const variant *arguments) {
    order order = begin(self, "dab", SB_OP_BALL);
    order.event.color = gd_to_color(arguments[2]);
    send_ball(order, arguments, arguments[3]);
    return GD_NIL;
}

variant world_wash(instance *self, const variant *arguments) {
    order order = begin(self, "wash", SB_OP_BALL);
    order.event.finish = SB_FINISH_BUFF;
    send_ball(order, arguments, arguments[2]);
    return GD_NIL;
}

static void send_to_each(order order, variant node, variant options) {
    body_list bodies;
    if (!accept(&order, options) || !world_find_bodies(order.world, order.method, node, &bodies))
        return;
    start_stroke(&order);
    for (size_t i = 0; i < bodies.count; i++)
        if (!bodies.items[i]->masks)
            stage_queue(&order.world->stage, (task){task_apply, order.event, .object = bodies.items[i]->object});
    memory_free(bodies.items);
}

variant world_fill(instance *self, const variant *arguments) {
    order order = begin(self, "fill", SB_OP_FILL);
    order.event.color = gd_to_color(arguments[1]);
    send_to_each(order, arguments[0], arguments[2]);
    return GD_NIL;
}

variant world_fade(instance *self, const variant *arguments) {
    order order = begin(self, "fade", SB_OP_FADE);
    order.event.opacity = (float)gd_to_float(arguments[1]);
    send_to_each(order, arguments[0], arguments[2]);
    return GD_NIL;
}

variant world_clear(instance *self, const variant *arguments) {
    send_to_each(begin(self, "clear", SB_OP_CLEAR), arguments[0], arguments[1]);
    return GD_NIL;
}

static void send_step(order order, variant author) {
    variant options = gd_empty(DICTIONARY);
    gd_set(options, "author", author);
    if (gd_to_int(order.world->base.properties[WORLD_UNDO_DEPTH]) == 0)
        gd_error("SpraybakeWorld.%s() needs an undo_depth above 0.", order.method);
    else if (accept(&order, options))
        stage_queue(&order.world->stage, (task){task_apply, .event = order.event});
}

variant world_undo(instance *self, const variant *arguments) {
    send_step(begin(self, "undo", SB_OP_UNDO), arguments[0]);
    return GD_NIL;
}

variant world_redo(instance *self, const variant *arguments) {
    send_step(begin(self, "redo", SB_OP_REDO), arguments[0]);
    return GD_NIL;
}

variant world_set_layer(instance *self, const variant *arguments) {
    order order = begin(self, "set_layer_opacity", SB_OP_LAYER);
    variant options = gd_empty(DICTIONARY);
    gd_set(options, "layer", arguments[0]);
    gd_set(options, "opacity", arguments[1]);
    if (accept(&order, options))
        stage_queue(&order.world->stage, (task){task_apply, .event = order.event});
    return GD_NIL;
}
