// The ways to lay paint apart from a spray, objects that let it pass, scores, and worlds that share events.
#include "support/props.h"

#include "base/array.h"
#include "base/png.h"

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, SIZE = 200 };

// A wall of 2 by 2 metres, with a card of 20 by 20 cm that stands 10 cm off it at x = 0.3.
static int set_up(void **state) {
    sb_world *world = props_world(SIZE);
    props_wall(world, 2);
    props_place(world, props_sheet(world, 0.2f, 0.2f, 1), "card", props_at(0.3f, 0, 0.1f));
    *state = world;
    return 0;
}

static int tear_down(void **state) {
    sb_world_destroy(*state);
    return 0;
}

static sb_paint wall_at(sb_world *world, float x, float y) {
    return props_look(world, (sb_vec3){x, y, 0.01f}, (sb_vec3){x, y, 0});
}

static sb_paint on_card(sb_world *world) {
    return props_look(world, (sb_vec3){0.3f, 0, 1}, (sb_vec3){0.3f, 0, 0});
}

static sb_event make(sb_op op, sb_color color, float opacity) {
    sb_event event = sb_make_event(op);
    event.name = "wall", event.color = color, event.opacity = opacity;
    event.from.z = 1, event.dir.z = -1, event.image = 1;
    return event;
}

// Lays the event as a stroke of its own, and checks that undo and redo give back every byte.
static void lay(sb_world *world, sb_event event) {
    uint64_t before = props_hash(world);
    props_apply(world, sb_make_event(SB_OP_STROKE));
    props_apply(world, event);
    uint64_t after = props_hash(world);
    assert_int_not_equal(after, before);
    props_apply(world, sb_make_event(SB_OP_UNDO));
    assert_int_equal(props_hash(world), before);
    props_apply(world, sb_make_event(SB_OP_REDO));
    assert_int_equal(props_hash(world), after);
}

// Picture 1 is red and green above, and blue and clear below.
static void add_quarters(sb_world *world) {
    static const uint8_t colors[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}};
    uint8_t pixels[32 * 32][4];
    for (int i = 0; i < 32 * 32; i++)
        memcpy(pixels[i], colors[(i % 32 >= 16) + 2 * (i / 32 >= 16)], 4);
    sb_event image = make(SB_OP_IMAGE, 0, 1);
    uint8_t *png = png_encode(pixels[0], 32, 32, 4, &image.png_size);
    image.png = png;
    props_apply(world, image);
    free(png);
}

static void a_fill_covers_one_whole_object_and_a_fade_thins_it(void **state) {
    sb_world *world = *state;
    lay(world, make(SB_OP_FILL, 0x403020, 0.8f));
    assert_int_equal(wall_at(world, 0.3f, 0).color, 0x403020);
    assert_near(wall_at(world, -0.999f, 0.999f).cover, 0.8, 0.001);
    assert_true(on_card(world).cover == 0);
    lay(world, make(SB_OP_FADE, RED, 0.25f));
    assert_int_equal(wall_at(world, 0.3f, 0).color, 0x403020);
    assert_near(wall_at(world, 0.3f, 0).cover, 0.6, 0.001);
    lay(world, make(SB_OP_FADE, RED, 1));
    assert_true(props_film(world, sb_object_at(world, 0), 4) == 0);
}

static void a_picture_replaces_the_paint_with_its_top_row_at_v_0(void **state) {
    sb_world *world = *state;
    assert_int_not_equal(sb_apply(world, (sb_event[]){make(SB_OP_PICTURE, 0, 1)}, NULL), SB_OK);
    add_quarters(world);
    lay(world, make(SB_OP_FILL, 0x403020, 1));
    lay(world, make(SB_OP_PICTURE, 0, 1));
    assert_int_equal(wall_at(world, -0.5f, -0.5f).color, RED);
    assert_int_equal(wall_at(world, 0.5f, -0.5f).color, GREEN);
    assert_int_equal(wall_at(world, -0.5f, 0.5f).color, BLUE);
    assert_true(wall_at(world, -0.5f, 0.5f).cover == 1 && wall_at(world, 0.5f, 0.5f).cover == 0);
}

static void a_ball_paints_all_within_its_radius(void **state) {
    sb_world *world = *state;
    sb_event ball = make(SB_OP_BALL, RED, 1);
    ball.from = (sb_vec3){0.3f, 0, 0.15f}, ball.dir = (sb_vec3){0}, ball.radius = 0.25f, ball.edge = 1;
    lay(world, ball);
    assert_int_equal(on_card(world).color, RED);
    assert_between(wall_at(world, 0.3f, 0).cover, 0.99, 1);
    assert_between(wall_at(world, 0.3f, 0.16f).cover, 0.5, 1);
    assert_true(wall_at(world, 0.3f, 0.22f).cover == 0);

    ball.color = BLUE, ball.dir.z = 1;
    props_apply(world, ball);
    assert_int_equal(on_card(world).color, RED);
    ball.dir.z = -1, ball.ignore_name = "card";
    lay(world, ball);
    assert_int_equal(on_card(world).color, RED);
    assert_int_equal(wall_at(world, 0.3f, 0).color, BLUE);
}

// Its corners touch the cone, so it is 1.41 m square on the wall.
static void a_decal_is_upright_and_blocked_by_what_is_in_the_way(void **state) {
    sb_world *world = *state;
    add_quarters(world);
    sb_event decal = make(SB_OP_DECAL, 0, 1);
    decal.angle = 45, decal.from.y = -0.3f;
    lay(world, decal);
    assert_int_equal(wall_at(world, -0.3f, 0).color, RED);
    assert_int_equal(wall_at(world, 0.66f, 0.36f).color, GREEN);
    assert_int_equal(wall_at(world, -0.3f, -0.6f).color, BLUE);
    assert_int_equal(on_card(world).color, GREEN);
    assert_true(wall_at(world, 0.33f, 0.03f).cover == 0);
    assert_true(wall_at(world, 0.3f, -0.6f).cover == 0);
    assert_true(wall_at(world, -0.75f, 0).cover == 0);
}

// The blot is ragged, so its size is the width of the disc that holds nine tenths of its paint, over several seeds.
static void a_splat_has_its_stated_size_from_any_distance(void **state) {
    sb_world *world = *state;
    for (int i = 0; i < 4; i++) {
        sb_event splat = make(SB_OP_SPLAT, RED, 1);
        splat.from.z = i & 1 ? 2.5f : 0.8f, splat.splat_size = i & 2 ? 0.7f : 0.35f, splat.ignore_name = "card";
        double rings[2 * SIZE] = {0}, total = 0;
        for (splat.seed = 0; splat.seed < 6; splat.seed++) {
            sb_reset(world);
            lay(world, splat);
            props_canvas canvas = props_read(world, sb_object_at(world, 0));
            for (int y = 0; y < SIZE; y++)
                for (int x = 0; x < SIZE; x++) {
                    rings[(int)hypot(x + 0.5 - SIZE / 2.0, y + 0.5 - SIZE / 2.0)] += props_channel(&canvas, x, y, 3);
                    total += props_channel(&canvas, x, y, 3);
                }
            free(canvas.texels);
        }
        int radius = 0;
        for (double held = 0; held < 0.9 * total; radius++)
            held += rings[radius];
        assert_between(4.0 * radius / SIZE / splat.splat_size, 0.7, 1.3);
    }
}

static void an_object_can_let_paint_pass_or_take_none_or_be_ignored(void **state) {
    sb_world *world = *state;
    for (int i = 0; i < 8; i++) {
        bool blocks = i & 1, takes = i & 2, ignored = i & 4;
        sb_reset(world);
        sb_event set = sb_make_event(SB_OP_SET);
        set.name = "card", set.blocks = blocks ? SB_ON : SB_OFF, set.takes_paint = takes ? SB_ON : SB_OFF;
        props_apply(world, set);
        sb_event ray = props_ray((sb_vec3){0.3f, 0, 1}, (sb_vec3){0.3f, 0, 0}, RED, 20, 30);
        ray.ignore = ignored ? sb_object_find(world, "card") : (sb_object){0};
        props_apply(world, ray);
        // A later setting does not reach back to the ray.
        set.blocks = blocks ? SB_OFF : SB_ON, set.takes_paint = takes ? SB_OFF : SB_ON;
        props_apply(world, set);
        assert_near(on_card(world).cover, takes && !ignored, 0.001);
        assert_near(wall_at(world, 0.3f, 0).cover, !blocks || ignored, 0.001);
    }
}

static void assert_score_is_coverage(sb_world *world, sb_score *score, const sb_color colors[2]) {
    for (int color = 0; color < 2; color++) {
        double sum = 0;
        for (uint32_t i = 0; i < sb_object_count(world); i++) {
            sb_object object = sb_object_at(world, i);
            if (!object.id)
                continue;
            float share;
            assert_ok(sb_coverage(world, object, colors[color], 0.1f, &share, &error));
            sb_tally tally = sb_score_get(score, object);
            assert_near(tally.areas[color], share * sb_object_get_info(world, object)->area, 1e-4);
            sum += tally.areas[color];
        }
        assert_near(sb_score_get(score, (sb_object){0}).areas[color], sum, 1e-4);
    }
}

static void scores_follow_paint_undo_layers_and_removal(void **state) {
    sb_world *world = *state;
    const sb_color colors[] = {RED, BLUE};
    sb_score *score;
    assert_ok(sb_score_create(world, colors, 2, 0.1f, &score, &error));
    sb_event card = make(SB_OP_FILL, BLUE, 1), ball = make(SB_OP_BALL, BLUE, 1), hide = make(SB_OP_LAYER, 0, 1);
    sb_event remove = make(SB_OP_REMOVE, 0, 1), undo = make(SB_OP_UNDO, 0, 1);
    card.name = remove.name = "card", card.author = 1;
    ball.from = (sb_vec3){-0.4f, 0, 0}, ball.radius = 0.5f, ball.edge = 1, ball.author = ball.layer = 2;
    hide.layer = 2, hide.visible = SB_OFF;
    const double disc = PROPS_PI / 4;
    const struct {
        sb_event event;
        double red, blue, total;
    } steps[] = {{make(SB_OP_FILL, RED, 1), 4, 0, 4.04},
                 {card, 4, 0.04, 4.04},
                 {ball, 4 - disc, 0.04 + disc, 4.04},
                 {undo, 0, 0.04 + disc, 4.04},
                 {hide, 0, 0.04, 4.04},
                 {remove, 0, 0, 4},
                 {make(SB_OP_REDO, 0, 1), 4, 0, 4},
                 {make(SB_OP_CLEAR, 0, 1), 0, 0, 4}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        props_apply(world, steps[i].event);
        for (int frame = 0; frame < (i % 2 ? 4 : 1); frame++) {
            assert_ok(sb_update(world, &error));
            assert_ok(sb_score_update(score, i % 2 == 0, &error));
            testing_gl()->Finish();
        }
        sb_tally tally = sb_score_get(score, (sb_object){0});
        assert_near(tally.areas[0], steps[i].red, 0.02 * steps[i].red + 1e-4);
        assert_near(tally.areas[1], steps[i].blue, 0.2 * steps[i].blue + 1e-4);
        assert_near(tally.total, steps[i].total, 1e-4);
        assert_score_is_coverage(world, score, colors);
    }
    sb_score_destroy(score);
}

typedef struct stream {
    uint8_t bytes[1 << 16];
    size_t size;
} stream;

static void send_event(void *user, const sb_event *event) {
    stream *sent = user;
    size_t size;
    assert_ok(sb_event_encode(event, sent->bytes + sent->size, sizeof sent->bytes - sent->size, &size, &error));
    sent->size += size;
}

static void a_world_that_is_fed_encoded_events_agrees(void **state) {
    static stream sent;
    sb_world *world = props_world(SIZE), *copy = props_world(SIZE);
    sb_listen(world, send_event, &sent);
    props_wall(world, 2);
    add_quarters(world);
    const sb_op ops[] = {SB_OP_PICTURE, SB_OP_FILL, SB_OP_STENCIL, SB_OP_SPRAY, SB_OP_SPLAT, SB_OP_BALL,
                         SB_OP_DECAL,   SB_OP_FADE, SB_OP_LAYER,   SB_OP_SPRAY, SB_OP_UNDO,  SB_OP_DRIP};
    for (uint32_t i = 0; i < 2 * COUNT_OF(ops); i++) {
        sb_mesh mesh = props_box(world, 0.1f + 0.01f * (float)i);
        sb_object bot = props_place(world, mesh, "bot", props_at(0.05f * (float)i - 0.5f, 0, 0.3f));
        sb_event event = make(ops[i % COUNT_OF(ops)], sb_random_color(i), 0.7f);
        event.author = i % 3, event.layer = i % 4, event.seed = i, event.finish = (sb_finish)(i % 4);
        event.from.x = 0.05f * (float)i - 0.4f, event.angle = 25, event.amount = 0.3f, event.grain = 0.3f;
        event.radius = event.op == SB_OP_DRIP ? 0.02f : 1.1f, event.splat_size = 0.4f, event.roll = 20;
        event.width = event.height = 1, event.pose = props_at(0, 0, 0.1f);
        event.ignore = i % 5 ? (sb_object){0} : bot;
        props_apply(world, sb_make_event(SB_OP_STROKE));
        props_apply(world, event);
        assert_ok(sb_mesh_remove(world, mesh, &error));
        if (i % 8)
            assert_ok(sb_object_remove(world, bot, &error));
        assert_ok(sb_update(world, &error));
    }
    for (size_t at = 0, used; at < sent.size; at += used) {
        sb_event event = sb_make_event(SB_OP_STROKE);
        assert_ok(sb_event_decode(sent.bytes + at, sent.size - at, &event, &used, &error));
        props_apply(copy, event);
    }
    int compared = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, i));
        if (!info)
            continue;
        props_canvas own = props_read(world, sb_object_at(world, i));
        props_canvas other = props_read(copy, sb_object_find(copy, info->name));
        assert_true(memcmp(own.texels, other.texels, (size_t)SIZE * SIZE * 8) == 0);
        free(own.texels), free(other.texels);
        compared++;
    }
    assert_int_equal(compared, 4);
    assert_between(wall_at(copy, 0, 0).cover, 0.3, 1);
    sb_world_destroy(world);
    sb_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_fill_covers_one_whole_object_and_a_fade_thins_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_picture_replaces_the_paint_with_its_top_row_at_v_0, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_ball_paints_all_within_its_radius, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_decal_is_upright_and_blocked_by_what_is_in_the_way, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_splat_has_its_stated_size_from_any_distance, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_object_can_let_paint_pass_or_take_none_or_be_ignored, set_up, tear_down),
        cmocka_unit_test_setup_teardown(scores_follow_paint_undo_layers_and_removal, set_up, tear_down),
        cmocka_unit_test(a_world_that_is_fed_encoded_events_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
