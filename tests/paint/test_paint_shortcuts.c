// The painter's shortcuts against the plain way. For occlusion, that keeps every triangle and gives every ray a depth
// pass.
#include "support/props.h"

#include "api/world.h"
#include "base/hash.h"
#include "paint/coarse_depth.h"
#include "paint/cone_clip.h"
#include "paint/splat.h"

enum { SIZE = 112, OBJECTS = 7, RAYS = 6, DEPTH_SIZE = 256 };

// A snapped scene has its places on a grid and its turns in steps of 45 degrees, as a script or a level editor makes
// it.
typedef struct dice {
    uint64_t stream;
    bool snapped;
} dice;

static float roll(dice *dice, float low, float high, float step) {
    float value = hash_random(&dice->stream, low, high);
    return dice->snapped ? step * roundf(value / step) : value;
}

static sb_vec3 roll_point(dice *dice, float reach, float low_z, float high_z) {
    float x = roll(dice, -reach, reach, 0.25f), y = roll(dice, -reach, reach, 0.25f);
    return (sb_vec3){x, y, roll(dice, low_z, high_z, 0.125f)};
}

static sb_pose roll_pose(dice *dice) {
    int axis = (int)hash_random(&dice->stream, 0, 3);
    sb_vec3 at = roll_point(dice, 0.5f, -0.5f, 0.75f);
    return (sb_pose){at,
                     props_turn((float)(axis == 0), (float)(axis == 1), (float)(axis == 2), roll(dice, -100, 100, 45))};
}

static sb_world *make_world(bool shortcuts) {
    sb_world *world = props_world(SIZE);
    painter_set_options(world->baker->painter, (occlusion_options){!shortcuts, DEPTH_SIZE, .always_sheets = true});
    props_wall(world, 2);
    const sb_mesh meshes[OBJECTS - 1] = {
        props_sheet(world, 0.25f, 0.25f, 1), props_sheet(world, 1, 1, 1), props_sheet(world, 1, 0.5f, 24),
        props_sheet(world, 1.5f, 1.5f, 3),   props_box(world, 0.5f),      props_ball(world, 0.25f)};
    for (int i = 0; i + 1 < OBJECTS; i++)
        props_place(world, meshes[i], "", props_at(0, 0, 0));
    return world;
}

static sb_vec3 nozzles[RAYS]; // of the latest painting

static void paint(sb_world *world, dice dice) {
    sb_reset(world);
    for (uint32_t i = 1; i < OBJECTS; i++) {
        sb_pose pose = roll_pose(&dice);
        pose.position.x += hash_random(&dice.stream, 0, 1) < 0.4f ? 50 : 0;
        assert_ok(sb_move(world, sb_object_at(world, i), pose, &error));
    }
    for (int i = 0; i < RAYS; i++) {
        sb_vec3 from = roll_point(&dice, 0.5f, 0.9f, 1.5f), to = roll_point(&dice, 0.5f, 0, 0);
        nozzles[i] = from;
        if (i % 2)
            to = (sb_vec3){from.x, from.y, 0};
        sb_event ray = props_ray(from, to, sb_random_color((uint32_t)i), 5 + roll(&dice, 0, 30, 5), 2);
        ray.range = i % 3 ? 4 : 1.5f;
        ray.op = i == RAYS - 1 ? SB_OP_SPLAT : SB_OP_SPRAY;
        props_apply(world, ray);
    }
}

typedef struct tally {
    long painted, different;
} tally;

// The depth test's filter lets paint a little way behind a crease, where a shortcut may rightly cull it.
static bool is_just_hidden(sb_world *world, const sb_object_info *info, const uint32_t *v, float s, float t) {
    const sb_vec3 *corners = (const sb_vec3 *)info->geometry->positions;
    vec3s point = v3_step(v3_step(glms_vec3_scale(v3_in(corners[v[0]]), 1 - s - t), v3_in(corners[v[1]]), s),
                          v3_in(corners[v[2]]), t);
    sb_quat turn = info->pose.rotation;
    point = glms_vec3_add(glms_quat_rotatev((versors){{turn.x, turn.y, turn.z, turn.w}}, point),
                          v3_in(info->pose.position));
    for (int i = 0; i < RAYS; i++) {
        vec3s offset = glms_vec3_sub(point, v3_in(nozzles[i]));
        float distance = glms_vec3_norm(offset);
        sb_hit hit =
            sb_raycast(world, nozzles[i], (sb_vec3){offset.x, offset.y, offset.z}, distance - 1e-4f, (sb_object){0});
        if (hit.object.id && distance - hit.distance < 0.04f)
            return true;
    }
    return false;
}

// Only texels on a triangle count. The rest of a cell is painted or not as its neighbours are.
static void compare_object(sb_world *const worlds[2], uint32_t index, tally *tally) {
    props_canvas canvases[2];
    for (int i = 0; i < 2; i++)
        canvases[i] = props_read(worlds[i], sb_object_at(worlds[i], index));
    const sb_object_info *info = sb_object_get_info(worlds[0], sb_object_at(worlds[0], index));
    const sb_geometry *geometry = info->geometry;
    int steps = 1 + (int)(SIZE / sqrt(geometry->triangle_count));
    for (const uint32_t *v = geometry->indices; v < geometry->indices + 3 * geometry->triangle_count; v += 3)
        for (int i = 0; i < steps * steps; i++) {
            int column = i % steps, row = i / steps, at[2];
            double s = (column + 0.3) / steps, t = (row + 0.3) / steps, most = 0;
            if (s + t > 1)
                continue;
            for (int k = 0; k < 2; k++) {
                const float *uvs = geometry->paint_uvs + k;
                at[k] = (int)(SIZE * ((1 - s - t) * uvs[2 * v[0]] + s * uvs[2 * v[1]] + t * uvs[2 * v[2]]));
            }
            for (int c = 0; c < 4; c++)
                most = fmax(most, fabs(props_channel(&canvases[0], at[0], at[1], c) -
                                       props_channel(&canvases[1], at[0], at[1], c)));
            tally->painted += props_channel(&canvases[1], at[0], at[1], 3) > 0.01;
            tally->different += most > 0.002 && !is_just_hidden(worlds[0], info, v, (float)s, (float)t);
        }
    for (int i = 0; i < 2; i++)
        free(canvases[i].texels);
}

// The plain way's depth test has a filter, which can dim a crease or let a trace past an edge that is seen end on. So a
// few single texels may differ, but a lost ray or a lost shadow would be hundreds.
static void shortcuts_change_no_paint(void **state) {
    sb_world *const worlds[2] = {make_world(true), make_world(false)};
    const char *more = getenv("SPRAYBAKE_TEST_SEEDS");
    tally all = {0};
    for (uint64_t seed = 0; seed < (more ? strtoull(more, NULL, 10) : 60); seed++) {
        tally tally = {0};
        for (int i = 0; i < 2; i++)
            paint(worlds[i], (dice){seed, seed % 2});
        for (uint32_t i = 0; i < OBJECTS; i++)
            compare_object(worlds, i, &tally);
        if (tally.different > 6)
            testing_fail(__FILE__, __LINE__, "seed %d: %ld of %ld points differ", (int)seed, tally.different,
                         tally.painted);
        all.painted += tally.painted;
        all.different += tally.different;
    }
    assert_true(all.painted > 100000 && all.different < all.painted / 20000);
    for (int i = 0; i < 2; i++)
        sb_world_destroy(worlds[i]);
}

// The paint is conserved, so the card and the wall together hold all of it.
static void a_centred_card_leaves_a_ring_at_every_turn(void **state) {
    sb_world *world = props_world(240);
    sb_object wall = props_wall(world, 1.2f);
    sb_object card = props_place(world, props_sheet(world, 0.12f, 0.12f, 1), "card", props_at(0, 0, 0));
    for (int degrees = 0; degrees < 360; degrees += 5) {
        float x = sinf((float)degrees * (float)PROPS_PI / 180), z = cosf((float)degrees * (float)PROPS_PI / 180);
        sb_quat turn = props_turn(0, 1, 0, (float)degrees);
        sb_reset(world);
        assert_ok(sb_move(world, wall, (sb_pose){{0, 0, 0}, turn}, &error));
        assert_ok(sb_move(world, card, (sb_pose){{0.25f * x, 0, 0.25f * z}, turn}, &error));
        sb_event ray = props_ray((sb_vec3){0.5f * x, 0, 0.5f * z}, (sb_vec3){0}, 0xff0000, 30, 0.5f);
        props_apply(world, ray);
        double ring = props_film(world, wall, 1.44), rest = props_film(world, card, 0.0144);
        assert_near((ring + rest) / ray.amount, 1, 0.03);
        assert_between(ring / ray.amount, 0.4, 0.6);
    }
    sb_world_destroy(world);
}

// A step that is seen end on joins two depths, though it has no width in the view.
static void a_step_seen_end_on_hides_nothing(void **state) {
    const float positions[] = {-1, -1, 0.3f, 0, -1, 0.3f, 0, -1, 0, 1, -1, 0,
                               -1, 1,  0.3f, 0, 1,  0.3f, 0, 1,  0, 1, 1,  0};
    const uint32_t indices[] = {0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6};
    sb_world *world = props_world(240);
    sb_mesh mesh;
    sb_mesh_def def = sb_make_mesh_def(positions, 8, indices, 6);
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    for (int turn = 0; turn < 2; turn++) {
        sb_reset(world);
        sb_object step = props_place(world, mesh, "", (sb_pose){{0, 0, 0}, props_turn(0, 0, 1, 180.0f * (float)turn)});
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 20, 8));
        for (int side = -1; side <= 1; side += 2)
            assert_between(props_look(world, (sb_vec3){0, 0, 1}, (sb_vec3){0.1f * (float)side, 0, 0}).cover, 0.99, 1);
        sb_reset(world);
        assert_ok(sb_object_remove(world, step, &error));
    }
    sb_world_destroy(world);
}

// Only the ring around the ball's shadow needs pages. The shadow has two thirds of the cone's area on the wall.
static void a_ball_spares_the_pages_in_its_shadow(void **state) {
    uint64_t pages[2];
    for (int with_ball = 0; with_ball < 2; with_ball++) {
        sb_world *world = props_world(1536);
        sb_object wall = props_wall(world, 2);
        if (with_ball)
            props_place(world, props_ball(world, 0.25f), "ball", props_at(0, 0, 1));
        props_apply(world, props_ray((sb_vec3){0, 0, 2}, (sb_vec3){0}, 0xff0000, 17, 1));
        assert_ok(sb_update(world, &error));
        pages[with_ball] =
            canvas_store_find(&world->baker->store, sb_object_get_info(world, wall)->index, 0)->pages.count;
        sb_world_destroy(world);
    }
    assert_between((double)pages[1] / (double)pages[0], 0.3, 0.75);
}

static void the_quick_ways_of_clipping_agree_with_the_plain_one(void **state) {
    int missed = 0, kept = 0, whole = 0;
    for (uint64_t seed = 0; seed < 200000; seed++) {
        dice dice = {seed, seed % 2};
        float size = seed % 5 == 0 ? 0.5f : seed % 3 == 0 ? 40 : 3;
        cone cone = {.start = roll(&dice, 0, 0.3f, 0.25f), .range = roll(&dice, 0.5f, 3, 0.25f)};
        vec3s points[3];
        for (int i = 0; i < 3; i++) {
            sb_vec3 point = roll_point(&dice, size, -1, 4);
            points[i] = v3(point.x, point.y, point.z);
        }
        polygon_corner quick[POLYGON_MOST_CORNERS], plain[POLYGON_MOST_CORNERS];
        int count = cone_clip_plainly(&cone, points, plain);
        assert_int_equal(cone_clip(&cone, points, quick), count);
        if (count > 0)
            assert_memory_equal(quick, plain, (size_t)count * sizeof *plain);
        missed += count == 0;
        kept += count > 0;
        whole += count == 3 && plain[0].edge == 0 && plain[1].edge == 1 && plain[2].edge == 2;
    }
    assert_true(missed > 20000 && kept > 20000 && whole > 1000);
}

// The map is a slope with a few holes, and the boxes lie close together as a page's cells do.
static void boxes_are_hidden_together_as_they_are_one_by_one(void **state) {
    static coarse_depth depth;
    int all = 0, some = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        dice dice = {seed, false};
        for (int y = 0; y < COARSE_DEPTH_SIDE; y++)
            for (int x = 0; x < COARSE_DEPTH_SIDE; x++)
                depth.nearness[y][x] = roll(&dice, 0, 1, 0) < 0.01f ? 0 : 1 + (float)(x + y) / 32;
        window_boxes boxes;
        sb_vec3 middle = roll_point(&dice, 1.2f, 0.5f, 2.5f);
        unsigned asked = (unsigned)roll(&dice, 1, 65535, 0), wanted = 0;
        for (int i = 0; i < WINDOW_BOXES; i++) {
            sb_vec3 offset = roll_point(&dice, 0.2f, -0.2f, 0.2f);
            vec2s low = {{middle.x + offset.x, middle.y + offset.y}},
                  high = glms_vec2_adds(low, roll(&dice, 0, 0.3f, 0));
            boxes.left[i] = low.x, boxes.top[i] = low.y, boxes.right[i] = high.x, boxes.bottom[i] = high.y;
            boxes.most_w[i] = middle.z + offset.z;
            wanted |= (unsigned)coarse_depth_hides(&depth, low, high, boxes.most_w[i]) << i;
        }
        assert_int_equal(coarse_depth_hides_boxes(&depth, &boxes, asked), wanted & asked);
        all += (wanted & asked) == asked;
        some += (wanted & asked) != asked && (wanted & asked) != 0;
    }
    assert_true(all > 300 && some > 300);
}

// Its grid may add a square to a disc's reach.
static void a_splat_may_touch_what_its_discs_come_near(void **state) {
    static splat shape;
    int touched = 0, spared = 0;
    for (uint32_t seed = 0; seed < 20000; seed++) {
        dice dice = {seed, false};
        if (seed % 200 == 0)
            splat_make(&shape, seed);
        sb_vec3 corner = roll_point(&dice, 0.95f, 0, seed % 4 ? 0.2f : 2);
        vec2s low = {{corner.x, corner.y}}, high = {{corner.x + roll(&dice, 0, 0.2f, 0), corner.y + corner.z}};
        float gap = FLT_MAX;
        for (const splat_disc *disc = shape.discs; disc < shape.discs + shape.count; disc++)
            gap = fminf(gap, fmaxf(fmaxf(low.x - disc->center.x, disc->center.x - high.x),
                                   fmaxf(low.y - disc->center.y, disc->center.y - high.y)) -
                                 disc->radius);
        bool may = splat_may_touch(&shape, low, high);
        assert_true(may ? gap < SPLAT_MARGIN + 2.01f / SPLAT_GRID : gap > 0.99f * SPLAT_MARGIN);
        touched += may, spared += !may;
    }
    assert_true(touched > 2000 && spared > 2000);
}

static bool overlaps(const void *query, const box *bounds) {
    const box *area = query;
    for (int axis = 0; axis < 3; axis++)
        if (bounds->low.raw[axis] > area->high.raw[axis] || bounds->high.raw[axis] < area->low.raw[axis])
            return false;
    return true;
}

// Boxes whose distance halves each time make a deep tree.
static void a_walk_finds_the_leaves_that_a_plain_loop_does(void **state) {
    static box boxes[1000];
    uint64_t stream = 1;
    for (uint32_t count = 1; count <= COUNT_OF(boxes); count += 37) {
        for (uint32_t i = 0; i < count; i++) {
            float x = count % 2 ? hash_random(&stream, 0, 9) : ldexpf(1, -(int)(i % 100));
            boxes[i].low = v3(x, count % 2 ? hash_random(&stream, 0, 9) : 0, 0);
            boxes[i].high = glms_vec3_scale(boxes[i].low, 1.1f);
        }
        bvh tree = {0};
        assert_true(bvh_build(&tree, boxes, count, 1 + count % 3));
        for (int step = 0; step < 4; step++) {
            float reach = ldexpf(0.25f, 2 * step);
            box area = {v3(0, 0, 0), v3(reach, reach, 0)};
            uint32_t expected = 0, next_item = 0;
            for (const bvh_node *node = tree.nodes; node < tree.nodes + tree.node_count; node++)
                expected += node->count > 0 && overlaps(&area, &node->bounds);
            bvh_walk walk;
            bvh_start(&walk, &tree, overlaps, &area);
            for (const bvh_node *leaf; (leaf = bvh_next(&walk, overlaps, &area)); expected--) {
                assert_true(overlaps(&area, &leaf->bounds) && leaf->first >= next_item);
                next_item = leaf->first + leaf->count;
            }
            assert_int_equal(expected, 0);
        }
        bvh_free(&tree);
    }
}

static void set_cells(uint16_t *pages, uint32_t pages_x, uint32_t page, uint64_t cells) {
    for (uint32_t i = 0; i < 4; i++)
        pages[page + i / 2 * pages_x + i % 2] |= (uint16_t)(cells >> 16 * i);
}

static void merged_cells_are_those_of_their_triangles(void **state) {
    enum { ACROSS = 8 };
    sb_world *world = props_world(ACROSS * TEXEL_TILE);
    props_place(world, props_sheet(world, 1, 1, 70), "", props_at(0, 0, 0));
    props_place(world, props_ball(world, 0.25f), "", props_at(0, 0, 0));
    uint32_t merged = 0, apart = 0;
    for (size_t i = 0; i < world->painting.scene.objects.count; i++) {
        const shape *shape = world->painting.scene.objects.items[i]->shape;
        uint32_t pages_x = (uint32_t)texel_map_tiles(shape->surface.width);
        for (uint32_t node = 0; node < shape->clusters.tree.node_count; node++) {
            const bvh_node *leaf = &shape->clusters.tree.nodes[node];
            const cluster_info *cluster = &shape->topology.clusters[node];
            uint16_t quick[(ACROSS + 2) * ACROSS] = {0}, plain[(ACROSS + 2) * ACROSS] = {0};
            set_cells(quick, pages_x, cluster->page, cluster->cells);
            for (uint32_t member = 0; member < leaf->count; member++) {
                const triangle_info *triangle = &shape->topology.triangles[leaf->first + member];
                bool is_merged = cluster->merged >> member & 1;
                set_cells(plain, pages_x, triangle->page, is_merged ? triangle->cells : 0);
                *(is_merged ? &merged : &apart) += 1;
            }
            assert_memory_equal(quick, plain, sizeof plain);
        }
    }
    assert_true(merged > 5000 && apart > 0);
    sb_world_destroy(world);
}

// Software renderers take several texels at a time, and GPUs one.
static void both_forms_of_the_uv_pass_lay_the_same_paint(void **state) {
    sb_world *worlds[] = {make_world(true), make_world(true)};
    painter_use_gpu_shaders(worlds[1]->baker->painter);
    static const sb_op ops[] = {SB_OP_SPRAY, SB_OP_SPLAT, SB_OP_STENCIL, SB_OP_SPRAY, SB_OP_DECAL, SB_OP_BALL};
    for (uint64_t seed = 0; seed < 3; seed++) {
        for (int k = 0; k < 2; k++) {
            paint(worlds[k], (dice){seed, false});
            props_add_picture(worlds[k]);
            for (uint32_t i = 0; i < COUNT_OF(ops); i++) {
                sb_event ray = props_ray((sb_vec3){0.1f * (float)i, 0, 1.3f}, (sb_vec3){0}, sb_random_color(i), 25, 1);
                ray.op = ops[i], ray.grain = ray.edge = 0.5f, ray.finish = (sb_finish)(i % 2);
                ray.image = 1, ray.width = ray.height = 0.8f, ray.radius = 1.4f;
                props_apply(worlds[k], ray);
            }
        }
        for (uint32_t i = 0; i < OBJECTS; i++) {
            props_canvas four = props_read(worlds[0], sb_object_at(worlds[0], i)),
                         one = props_read(worlds[1], sb_object_at(worlds[1], i));
            int most = 0;
            for (int at = 0; at < SIZE * SIZE * 4; at++)
                most = int_max(most, abs(four.texels[at] - one.texels[at]));
            assert_between(most, 0, 4);
            free(four.texels);
            free(one.texels);
        }
        assert_true(props_film(worlds[1], sb_object_at(worlds[1], 0), 4) > 0.01);
    }
    sb_world_destroy(worlds[0]);
    sb_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_change_no_paint),
        cmocka_unit_test(both_forms_of_the_uv_pass_lay_the_same_paint),
        cmocka_unit_test(a_centred_card_leaves_a_ring_at_every_turn),
        cmocka_unit_test(a_ball_spares_the_pages_in_its_shadow),
        cmocka_unit_test(a_step_seen_end_on_hides_nothing),
        cmocka_unit_test(the_quick_ways_of_clipping_agree_with_the_plain_one),
        cmocka_unit_test(boxes_are_hidden_together_as_they_are_one_by_one),
        cmocka_unit_test(a_splat_may_touch_what_its_discs_come_near),
        cmocka_unit_test(a_walk_finds_the_leaves_that_a_plain_loop_does),
        cmocka_unit_test(merged_cells_are_those_of_their_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
