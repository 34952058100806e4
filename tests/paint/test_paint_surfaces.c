// Paint on the surfaces of real assets: cut-outs, glass, double-sided faces and smooth shading.
#include "support/models.h"
#include "support/props.h"

// Loads a square metre with this material. Its picture is clear in the upper left and the lower right quarters.
static sb_world *load_fence(const char *mode, float alpha) {
    char material[300];
    snprintf(material, sizeof material,
             "{'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, %g], 'baseColorTexture': {'index': 1}}, %s}",
             alpha, mode);
    const char *path = models_wall("{" MODELS_SQUARE ", 'material': 0}", material);
    static uint8_t pixels[64 * 64 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 == 3 && (i / 4 % 64 < 32) == (i / 4 / 64 < 32) ? 0 : 255;
    assert_ok(sb_write_png(testing_path("picture.png"), pixels, 64, 64, 4, &error));
    sb_world *world = props_world(128);
    assert_ok(sb_world_load(world, path, &error));
    return world;
}

// For an object that is a square metre around the Z axis.
static double cover_at(sb_world *world, sb_object object, float x, float y, bool from_gltf) {
    sb_paint paint;
    assert_ok(sb_paint_at(world, object, 0.5f + x, from_gltf ? 0.5f - y : 0.5f + y, &paint, &error));
    return paint.cover;
}

static void paint_passes_through_cut_outs_and_leaves_their_pattern(void **state) {
    const struct {
        const char *mode;
        float alpha;
        bool clear_is_open, rest_is_open;
    } cases[] = {{"'alphaMode': 'MASK'", 1, true, false},
                 {"'alphaMode': 'MASK'", 0.4f, true, true},
                 {"'alphaMode': 'MASK', 'alphaCutoff': 0.3", 0.4f, true, false},
                 {"'alphaMode': 'BLEND'", 0.1f, true, false},
                 {"'alphaMode': 'BLEND'", 0.01f, true, true},
                 {"'alphaMode': 'OPAQUE'", 0.1f, false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sb_world *world = load_fence(cases[i].mode, cases[i].alpha);
        sb_object fence = sb_object_at(world, 0);
        sb_object wall = props_place(world, props_sheet(world, 1, 1, 1), "behind", props_at(0, 0, -0.2f));
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xe02010, 40, 30));
        for (int k = 0; k < 12; k++) {
            const float aside[] = {0.025f, 0.15f, 0.35f};
            float x = aside[k / 4] * (k & 1 ? 1.0f : -1.0f), y = aside[k / 4] * (k & 2 ? 1.0f : -1.0f);
            bool open = x * y < 0 ? cases[i].clear_is_open : cases[i].rest_is_open;
            assert_near(cover_at(world, wall, 1.2f * x, 1.2f * y, false), open, 0.002);
            if (k >= 4)
                assert_near(cover_at(world, fence, x, y, true), !open, 0.002);
        }
        sb_world_destroy(world);
    }
}

static sb_object place_card(sb_world *world, bool double_sided) {
    const float positions[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0, -0.5f, 0.5f, 0};
    const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_mesh_def def = sb_make_mesh_def(positions, 4, indices, 2);
    def.uvs = uvs, def.double_sided = double_sided;
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    return props_place(world, mesh, "card", props_at(0, 0, 0));
}

// A face is made double-sided by its mesh, its material, or the world's setting for what it loads.
static void only_a_double_sided_face_takes_paint_from_behind(void **state) {
    for (int i = 0; i < 6; i++) {
        bool double_sided = i % 2;
        int source = i / 2;
        sb_world_def def = testing_world_def();
        def.texture_size = 128, def.double_sided = source == 2 && double_sided;
        sb_world *world = props_world_from(def);
        const char *material = source == 1 && double_sided ? "{'doubleSided': true}" : "{}";
        if (source == 0)
            place_card(world, double_sided);
        else
            assert_ok(sb_world_load(world, models_wall("{" MODELS_SQUARE ", 'material': 0}", material), &error));
        sb_object card = sb_object_at(world, 0);
        sb_object beyond = props_place(world, props_sheet(world, 1, 1, 1), "beyond", props_at(0, 0, 0));
        assert_ok(sb_move(world, beyond, (sb_pose){{0, 0, 0.5f}, props_turn(0, 1, 0, 180)}, &error));
        props_apply(world, props_ray((sb_vec3){-0.25f, 0, 0.4f}, (sb_vec3){-0.25f, 0, 0}, 0xff0000, 20, 1));
        props_apply(world, props_ray((sb_vec3){0.25f, 0, -0.4f}, (sb_vec3){0.25f, 0, 0}, 0x0000ff, 20, 1));
        assert_near(cover_at(world, card, -0.25f, 0, source), 1 - exp(-1), 0.01);
        assert_near(cover_at(world, card, 0.25f, 0, source), double_sided * (1 - exp(-1)), 0.01);
        assert_true(props_film(world, beyond, 1) == 0);
        sb_world_destroy(world);
    }
}

// The ball that modelling programs make by default, with a radius of half a metre.
static sb_mesh add_ball(sb_world *world) {
    enum { SEGMENTS = 32, RINGS = 16, VERTICES = SEGMENTS * (RINGS + 1) };
    static float positions[VERTICES][3], normals[VERTICES][3];
    static uint32_t indices[SEGMENTS * RINGS][6];
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t ring = v / SEGMENTS, next = ring * SEGMENTS + (v + 1) % SEGMENTS;
        double down = PROPS_PI * ring / RINGS, around = 2 * PROPS_PI * v / SEGMENTS, out = ring % RINGS ? sin(down) : 0;
        const double normal[] = {out * cos(around), cos(down), out * sin(around)};
        for (int i = 0; i < 3; i++)
            positions[v][i] = 0.5f * (normals[v][i] = (float)normal[i]);
        if (ring < RINGS)
            memcpy(indices[v], (uint32_t[]){v, next, next + SEGMENTS, v, next + SEGMENTS, v + SEGMENTS},
                   sizeof *indices);
    }
    sb_mesh_def def = sb_make_mesh_def(positions[0], VERTICES, indices[0], 2 * SEGMENTS * RINGS);
    def.normals = normals[0];
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    return mesh;
}

// The ball's triangles turn by 11 degrees each. Were they to show, the paint would stop in a step at an edge,
// and at different latitudes around the nozzle's axis.
static void no_facet_shows_where_a_ball_turns_away(void **state) {
    sb_world *world = props_world(512);
    props_place(world, add_ball(world), "ball", props_at(0, 0, 0));
    const float tilt = 0.3f, c = cosf(tilt), s = sinf(tilt);
    props_apply(world, props_ray((sb_vec3){2 * s, 0, 2 * c}, (sb_vec3){0}, 0xe02010, 40, 3));
    enum { FIRST = 45, STEPS = 45, MERIDIANS = 24 };
    double lowest[STEPS], highest[STEPS] = {0}, steepest = 0;
    for (int meridian = 0; meridian < MERIDIANS; meridian++) {
        double before = 0;
        for (int step = 0; step < STEPS; step++) {
            float down = (float)((FIRST + step) * PROPS_PI / 180), around = 0.27f * (float)meridian;
            float x = sinf(down) * cosf(around), y = sinf(down) * sinf(around), z = cosf(down);
            double cover = props_look(world, (sb_vec3){x * c + z * s, y, z * c - x * s}, (sb_vec3){0}).cover;
            steepest = step ? fmax(steepest, fabs(cover - before)) : steepest;
            lowest[step] = meridian ? fmin(lowest[step], cover) : cover;
            highest[step] = fmax(highest[step], cover);
            before = cover;
        }
    }
    assert_between(lowest[0], 0.6, 1);
    // A true ball turns away at 75.5 degrees, and these triangles do so from about 70 to 81.
    assert_between(lowest[68 - FIRST], 0.1, 1);
    for (int step = 73 - FIRST; step < STEPS; step++)
        assert_between(highest[step], 0, 0.01);
    double widest = 0;
    for (int step = 0; step < STEPS; step++)
        widest = fmax(widest, highest[step] - lowest[step]);
    assert_between(steepest, 0, 0.25);
    assert_between(widest, 0, 0.2);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_passes_through_cut_outs_and_leaves_their_pattern),
        cmocka_unit_test(only_a_double_sided_face_takes_paint_from_behind),
        cmocka_unit_test(no_facet_shows_where_a_ball_turns_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
