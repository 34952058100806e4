// Several authors, each with their own strokes and stencil, and the layers that they paint on.
#include "save/saves.h"

#include "base/array.h"
#include "base/hash.h"

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, AUTHORS = 3, EVENTS = 90, SEEDS = 6 };

// An opaque mark, about 30 cm across.
static void dab(sb_world *world, uint32_t author, uint32_t layer, float x, sb_color color) {
    sb_event ray = props_ray((sb_vec3){x, 0, 1}, (sb_vec3){x, 0, 0}, color, 10, 40);
    ray.author = author, ray.layer = layer;
    props_apply(world, ray);
}

static void set_layer(sb_world *world, uint32_t layer, sb_switch visible, float opacity, const char *name) {
    sb_event event = sb_make_event(SB_OP_LAYER);
    event.layer = layer, event.visible = visible, event.opacity = opacity, event.text = name;
    props_apply(world, event);
}

static sb_paint paint_at(sb_world *world, float x) {
    return props_look(world, (sb_vec3){x, 0, 0.01f}, (sb_vec3){x, 0, 0});
}

static uint64_t baked_bytes(sb_world *world) {
    assert_ok(sb_update(world, &error));
    return sb_world_get_info(world)->paint_bytes;
}

static void each_author_has_their_own_strokes(void **state) {
    const uint32_t other = 4000000000u;
    sb_world *world = props_world(128);
    props_wall(world, 2);
    dab(world, 0, 0, -0.5f, RED);
    dab(world, other, 0, -0.5f, BLUE);
    saves_apply(world, SB_OP_STROKE, other);
    dab(world, 0, 0, 0.5f, RED);
    dab(world, other, 0, 0, GREEN);
    assert_int_equal(sb_author_get_info(world, 0).undos, 1);
    assert_int_equal(sb_author_get_info(world, other).undos, 2);

    saves_apply(world, SB_OP_UNDO, 7);
    assert_int_equal(paint_at(world, 0.5f).color, RED);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_true(paint_at(world, 0.5f).cover == 0);
    assert_int_equal(paint_at(world, -0.5f).color, BLUE);
    assert_int_equal(paint_at(world, 0).color, GREEN);

    // Only the author's own new paint drops what they could redo, and a stroke returns to its old place in the order.
    saves_apply(world, SB_OP_UNDO, other);
    dab(world, other, 0, 0, BLUE);
    assert_int_equal(sb_author_get_info(world, other).redos, 0);
    assert_int_equal(sb_author_get_info(world, 0).redos, 1);
    saves_apply(world, SB_OP_REDO, 0);
    assert_int_equal(paint_at(world, 0.5f).color, RED);
    assert_int_equal(paint_at(world, -0.5f).color, BLUE);
    sb_world_destroy(world);
}

static void a_stencil_holds_back_only_its_authors_paint(void **state) {
    sb_world *world = props_world(128);
    props_wall(world, 1);
    props_add_picture(world);
    sb_event stencil = sb_make_event(SB_OP_STENCIL);
    stencil.author = 2, stencil.image = 1, stencil.pose = props_at(0, 0, 0.01f), stencil.width = stencil.height = 1;
    props_apply(world, stencil);
    assert_int_equal(sb_author_get_info(world, 2).stencil_image, 1);
    assert_int_equal(sb_world_get_info(world)->stencil_image, 0);
    dab(world, 0, 0, 0, RED);
    stencil.author = 0, stencil.image = 0;
    props_apply(world, stencil);
    dab(world, 2, 0, 0, BLUE);
    assert_int_equal(paint_at(world, -0.05f).color, BLUE);
    assert_int_equal(paint_at(world, 0.05f).color, RED);
    sb_world_destroy(world);
}

static void layers_stack_by_number_and_can_be_hidden_or_thinned(void **state) {
    sb_world *world = props_world(128);
    props_wall(world, 2);
    dab(world, 0, SB_MAX_LAYERS - 1, 0, BLUE);
    dab(world, 0, 3, 0, GREEN);
    dab(world, 0, 0, 0, RED);
    dab(world, 0, 3, 0.6f, GREEN);
    assert_int_equal(paint_at(world, 0).color, BLUE);
    uint64_t whole = props_hash(world);

    set_layer(world, SB_MAX_LAYERS - 1, SB_OFF, -1, "Outline");
    assert_int_equal(paint_at(world, 0).color, GREEN);
    set_layer(world, 3, SB_KEEP, 0.5f, NULL);
    assert_in_range(paint_at(world, 0).color & 0xfefeff, 0xbaba00, 0xbcbc00); // half of each, in linear light
    assert_near(paint_at(world, 0.6f).cover, 0.5, 0.002);
    assert_int_equal(paint_at(world, 0.6f).color, GREEN);
    set_layer(world, 3, SB_OFF, -1, NULL);
    assert_int_equal(paint_at(world, 0).color, RED);
    set_layer(world, 0, SB_OFF, -1, NULL);
    assert_true(paint_at(world, 0).cover == 0);

    sb_layer_info top = sb_layer_get_info(world, SB_MAX_LAYERS - 1), middle = sb_layer_get_info(world, 3);
    assert_string_equal(top.name, "Outline");
    assert_true(top.used && !top.visible && top.opacity == 1 && middle.opacity == 0.5f);
    assert_false(sb_layer_get_info(world, 1).used);
    for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++)
        set_layer(world, layer, SB_ON, 1, NULL);
    assert_int_equal(props_hash(world), whole);

    sb_event buff = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0, 10, 40);
    buff.finish = SB_FINISH_BUFF, buff.layer = SB_MAX_LAYERS - 1;
    props_apply(world, buff);
    assert_int_equal(paint_at(world, 0).color, GREEN);
    buff.layer = SB_MAX_LAYERS;
    assert_int_not_equal(sb_apply(world, &buff, NULL), SB_OK);
    sb_world_destroy(world);
}

static void an_unused_layer_costs_nothing(void **state) {
    uint64_t bytes[2];
    for (int named = 0; named < 2; named++) {
        sb_world *world = props_world(512);
        props_wall(world, 2);
        for (uint32_t layer = 1; named && layer < SB_MAX_LAYERS; layer++)
            set_layer(world, layer, layer % 2 ? SB_ON : SB_OFF, 0.5f, "Spare");
        dab(world, 0, 0, 0, RED);
        bytes[named] = baked_bytes(world);
        sb_world_destroy(world);
    }
    assert_true(bytes[0] > 0);
    assert_int_equal(bytes[1], bytes[0]);
}

static sb_world *make_scene(uint64_t undo_budget) {
    sb_world_def def = testing_world_def();
    def.texture_size = 144;
    sb_world *world = props_world_from(def);
    props_set_undo_budget(world, undo_budget);
    props_wall(world, 2);
    props_place(world, props_box(world, 0.4f), "crate", props_at(0.3f, 0, 0.3f));
    props_add_picture(world);
    return world;
}

static sb_vec3 somewhere(uint64_t *stream, float z) {
    float x = hash_random(stream, -0.8f, 0.8f);
    return (sb_vec3){x, hash_random(stream, -0.8f, 0.8f), z};
}

static uint32_t pick(uint64_t *stream, size_t count) {
    return (uint32_t)hash_random(stream, 0, 1000) % (uint32_t)count;
}

static sb_event random_event(uint64_t *stream) {
    static const sb_op ops[] = {SB_OP_STROKE, SB_OP_STROKE, SB_OP_STROKE, SB_OP_STROKE,  SB_OP_STROKE, SB_OP_UNDO,
                                SB_OP_UNDO,   SB_OP_UNDO,   SB_OP_UNDO,   SB_OP_REDO,    SB_OP_REDO,   SB_OP_REDO,
                                SB_OP_MOVE,   SB_OP_SET,    SB_OP_LAYER,  SB_OP_STENCIL, SB_OP_SPLAT,  SB_OP_BALL,
                                SB_OP_DECAL,  SB_OP_FILL,   SB_OP_FADE,   SB_OP_PICTURE, SB_OP_CLEAR};
    sb_vec3 from = somewhere(stream, 1.2f), to = somewhere(stream, 0);
    sb_event event = props_ray(from, to, sb_random_color(pick(stream, 999)), 15, 1);
    uint32_t op = pick(stream, COUNT_OF(ops) + 9);
    event.op = op < COUNT_OF(ops) ? ops[op] : SB_OP_SPRAY;
    event.author = pick(stream, AUTHORS);
    event.layer = pick(stream, 3) * 7;
    event.finish = pick(stream, 2) ? SB_FINISH_MATTE : (sb_finish)pick(stream, SB_FINISH_BUFF + 1);
    event.seed = pick(stream, 999);
    event.opacity = pick(stream, 2) ? 1 : 0.6f;
    event.visible = pick(stream, 3) ? SB_ON : SB_OFF;
    event.blocks = pick(stream, 2) ? SB_ON : SB_OFF;
    event.name = event.op == SB_OP_MOVE || pick(stream, 2) ? "crate" : "wall";
    event.ignore_name = pick(stream, 6) ? NULL : "crate";
    event.pose.position = somewhere(stream, 0.3f);
    event.image = event.op == SB_OP_STENCIL ? pick(stream, 2) : 1;
    event.width = event.height = 0.8f, event.radius = 0.3f;
    event.from = event.op == SB_OP_BALL ? to : from;
    return event;
}

// Applies the first `count` events, less strokes, undos, redos and the paint that they took back.
static void apply_without_undone(sb_world *world, const sb_event *events, int count) {
    struct {
        int strokes[EVENTS], kept, made;
        bool open;
    } authors[AUTHORS] = {0};
    int stroke_of[EVENTS];
    for (int i = 0; i < count; i++) {
        __typeof__(&authors[0]) author = &authors[events[i].author];
        sb_op op = events[i].op;
        stroke_of[i] = -1;
        if (op == SB_OP_MOVE || op == SB_OP_SET || op == SB_OP_LAYER || op == SB_OP_STENCIL)
            stroke_of[i] = EVENTS;
        else if (op == SB_OP_STROKE)
            author->open = false;
        else if (op == SB_OP_UNDO && author->kept > 0)
            author->kept--, author->open = false;
        else if (op == SB_OP_REDO && author->kept < author->made)
            author->kept++, author->open = false;
        else if (op != SB_OP_UNDO && op != SB_OP_REDO) {
            if (!author->open)
                author->strokes[author->kept++] = i, author->made = author->kept, author->open = true;
            stroke_of[i] = author->strokes[author->kept - 1];
        }
    }
    for (int i = 0; i < count; i++) {
        bool stays = stroke_of[i] == EVENTS;
        for (int k = 0; k < authors[events[i].author].kept; k++)
            stays |= authors[events[i].author].strokes[k] == stroke_of[i];
        if (stays)
            props_apply(world, events[i]);
    }
}

static uint64_t hash_of_paint(sb_world *world) {
    return props_hash_paint(world, 0);
}

static void undo_leaves_no_trace_under_other_authors_or_layers_at_any_pace(void **state) {
    sb_world *worlds[] = {make_scene(64 << 20), make_scene(0), make_scene(200000)};
    sb_world *plain = make_scene(0);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t stream = seed;
        sb_event events[EVENTS];
        sb_world *world = worlds[seed % COUNT_OF(worlds)];
        uint64_t (*hash)(sb_world *) = seed % COUNT_OF(worlds) == 2 ? props_hash : hash_of_paint;
        sb_reset(world);
        props_add_picture(world);
        for (int i = 0; i < EVENTS; i++) {
            events[i] = random_event(&stream);
            props_apply(world, events[i]);
            if (pick(&stream, 1 + seed % 4 * 3) == 0)
                assert_ok(sb_update_for(world, pick(&stream, 3) ? INFINITY : 0, &error));
            if (i % 30 != 29)
                continue;
            sb_reset(plain);
            props_add_picture(plain);
            apply_without_undone(plain, events, i + 1);
            if (hash(world) != hash(plain))
                testing_fail(__FILE__, __LINE__, "seed %d differs after event %d", (int)seed, i);
        }
    }
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        sb_world_destroy(worlds[i]);
    sb_world_destroy(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_author_has_their_own_strokes),
        cmocka_unit_test(a_stencil_holds_back_only_its_authors_paint),
        cmocka_unit_test(layers_stack_by_number_and_can_be_hidden_or_thinned),
        cmocka_unit_test(an_unused_layer_costs_nothing),
        cmocka_unit_test(undo_leaves_no_trace_under_other_authors_or_layers_at_any_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
