// Draws the effects over a plain background, in front of a wall at Z = 0, and reads back pixels and particles.
#include "support/testing.h"

#include "effects/effects.h"
#include "effects/mist.h"
#include "painting/ray.h"

#include <stb_image_write.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 180, MID_X = WIDTH / 2, MID_Y = HEIGHT / 2, GREY = 102 };

typedef struct fixture {
    const GladGLContext *gl;
    sb_world *world;
    effects *effects;
    effects_state state;
    float eye_z, background;
    GLuint framebuffer, targets[2];
    uint8_t pixels[HEIGHT][WIDTH][4]; // bottom row first
    mist_particle particles[MIST_MAX];
} fixture;

// The pixels that differ from the background.
typedef struct mark {
    int count, width, height, left, top;
    double color[3]; // their mean
} mark;

static fixture *open_fixture(void) {
    fixture *s = calloc(1, sizeof *s);
    assert_non_null(s);
    const GladGLContext *gl = s->gl = testing_gl();
    sb_world_def def = testing_world_def();
    def.texture_size = 256;
    assert_ok(sb_world_create(&def, &s->world, &error));
    assert_ok(effects_create(gl, s->world, &s->effects, &error));
    gl->CreateFramebuffers(1, &s->framebuffer);
    gl->CreateRenderbuffers(2, s->targets);
    gl->NamedRenderbufferStorage(s->targets[0], GL_RGBA8, WIDTH, HEIGHT);
    gl->NamedRenderbufferStorage(s->targets[1], GL_DEPTH_COMPONENT24, WIDTH, HEIGHT);
    gl->NamedFramebufferRenderbuffer(s->framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, s->targets[0]);
    gl->NamedFramebufferRenderbuffer(s->framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, s->targets[1]);
    s->state = (effects_state){.grip = sb_make_grip(), .seconds = 1 / 30.0f, .quality = SB_QUALITY_LOW};
    s->state.grip.nozzle.z = 0.3f;
    s->state.grip.color = 0xff0000;
    s->eye_z = 1;
    s->background = GREY / 255.0f;
    return s;
}

static void close_fixture(fixture *s) {
    effects_destroy(s->effects);
    sb_world_destroy(s->world);
    s->gl->DeleteFramebuffers(1, &s->framebuffer);
    s->gl->DeleteRenderbuffers(2, s->targets);
    free(s);
}

// A square that faces +Z before it is posed, divided into `cells` a side.
static sb_object add_wall(fixture *s, float size, uint32_t cells, sb_pose pose) {
    uint32_t side = cells + 1, *indices = calloc((size_t)6 * cells * cells, sizeof *indices);
    sb_vec3 *corners = calloc((size_t)side * side, sizeof *corners);
    assert_true(corners && indices);
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            uint32_t at = y * side + x, cell[] = {at, at + 1, at + side + 1, at, at + side + 1, at + side};
            corners[at] =
                (sb_vec3){size * ((float)x / (float)cells - 0.5f), size * ((float)y / (float)cells - 0.5f), 0};
            if (x < cells && y < cells)
                memcpy(&indices[(size_t)6 * (y * cells + x)], cell, sizeof cell);
        }
    sb_mesh_def mesh = sb_make_mesh_def(&corners->x, side * side, indices, 2 * cells * cells);
    sb_object_def def = sb_make_object_def((sb_mesh){0});
    def.pose = pose;
    sb_object wall;
    assert_ok(sb_mesh_add(s->world, &mesh, &def.mesh, &error));
    assert_ok(sb_object_add(s->world, &def, &wall, &error));
    free(corners);
    free(indices);
    return wall;
}

static const sb_pose upright = {.rotation.w = 1};

// The view is 90 degrees high, so from 1 m a metre of the wall is HEIGHT / 2 pixels.
static void run(fixture *s, int frames) {
    const GladGLContext *gl = s->gl;
    float scale = s->state.grip.scale;
    mat4s view = glms_translate_make((vec3s){{0, 0, -s->eye_z}});
    mat4s projection = glms_perspective(GLM_PI_2f, (float)WIDTH / HEIGHT, 0.05f * scale, 100 * scale);
    vec4s wall = glms_mat4_mulv(projection, (vec4s){{0, 0, -s->eye_z, 1}});
    sb_frame frame = {.width = WIDTH, .height = HEIGHT, .to_sun.y = 1};
    memcpy(frame.view, view.raw, sizeof frame.view);
    memcpy(frame.projection, projection.raw, sizeof frame.projection);
    gl->BindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    gl->Viewport(0, 0, WIDTH, HEIGHT);
    gl->ClearColor(s->background, s->background, s->background, 1);
    gl->ClearDepth(0.5 + 0.5 * wall.z / wall.w);
    while (frames-- > 0) {
        effects_update(s->effects, &s->state);
        gl->DepthMask(GL_TRUE);
        gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        effects_draw(s->effects, &frame);
    }
    gl->ReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, s->pixels);
}

// The pixels in which one channel stands out, which tells the paint's colour from the grey glove.
static int count_colored(const fixture *s, int channel) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += s->pixels[i / WIDTH][i % WIDTH][channel] > s->pixels[i / WIDTH][i % WIDTH][1] + 70;
    return count;
}

static int count_colored_columns(const fixture *s, int channel) {
    int count = 0;
    for (int x = 0; x < WIDTH; x++) {
        bool colored = false;
        for (int y = 0; y < HEIGHT; y++)
            colored |= s->pixels[y][x][channel] > s->pixels[y][x][1] + 70;
        count += colored;
    }
    return count;
}

static mark look(fixture *s, int frames) {
    run(s, frames);
    mark mark = {.left = WIDTH};
    int right = -1, bottom = HEIGHT, background = (int)lroundf(255 * s->background);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const uint8_t *pixel = s->pixels[y][x];
            if (abs(pixel[0] - background) + abs(pixel[1] - background) + abs(pixel[2] - background) < 12)
                continue;
            mark.count++;
            mark.left = x < mark.left ? x : mark.left;
            right = x > right ? x : right;
            bottom = y < bottom ? y : bottom;
            mark.top = y;
            for (int i = 0; i < 3; i++)
                mark.color[i] += (pixel[i] - mark.color[i]) / mark.count;
        }
    mark.width = right - mark.left + 1;
    mark.height = mark.top - bottom + 1;
    return mark;
}

// Moves the live ones to the front of `particles`, and counts them. The last draw left their buffer bound.
static int read_particles(fixture *s) {
    GLint buffer = 0;
    s->gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &buffer);
    s->gl->GetNamedBufferSubData((GLuint)buffer, 0, sizeof s->particles, s->particles);
    int count = 0;
    for (int i = 0; i < MIST_MAX; i++)
        if (s->particles[i].age < s->particles[i].life)
            s->particles[count++] = s->particles[i];
    return count;
}

static void check_spreading(float scale, uint32_t cells, float seconds) {
    fixture *s = open_fixture();
    add_wall(s, 2 * scale, cells, upright);
    s->state.seconds = seconds;
    s->state.show_can = true;
    s->state.grip.pressure = 1;
    s->state.grip.scale = s->eye_z = scale;
    s->state.grip.nozzle.z = 0.3f * scale;
    float widest = 0;
    for (int frame = 0; (float)frame * seconds < 0.9f; frame++) {
        run(s, 1);
        for (int i = read_particles(s); i-- > 0;) {
            vec3s at = glms_vec3_divs(s->particles[i].position, scale);
            assert_between(at.z, 1e-4, 1);
            widest = at.z < 0.06f ? fmaxf(widest, hypotf(at.x, at.y)) : widest;
        }
    }
    assert_between(read_particles(s), 80, 320);
    assert_between(widest, 0.15, 0.6);
    close_fixture(s);
}

static void mist_spreads_along_a_wall_and_never_crosses_it(void **state) {
    check_spreading(1, 1, 1 / 60.0f);
    check_spreading(1, 1, 0.1f);
    check_spreading(1, 100, 1 / 30.0f); // far more triangles than the shader takes
    check_spreading(0.004f, 1, 1 / 30.0f);
    check_spreading(5000, 1, 1 / 30.0f);
}

static void mist_and_droplets_stay_inside_a_corner(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 2, upright);
    add_wall(s, 4, 2, (sb_pose){{-0.06f, 0, 0}, {0, sqrtf(0.5f), 0, sqrtf(0.5f)}});
    s->state.quality = SB_QUALITY_HIGH;
    s->state.grip.pressure = 1;
    sb_event splat = sb_make_event(SB_OP_SPLAT);
    splat.from.z = 0.8f;
    splat.dir.z = -1;
    effects_splat(s->effects, &splat);
    for (int frame = 0; frame < 20; frame++) {
        run(s, 1);
        for (int i = read_particles(s); i-- > 0;) {
            assert_between(s->particles[i].position.z, 0, 1);
            assert_between(s->particles[i].position.x, -0.06, 1);
        }
    }
    assert_between(read_particles(s), 500, MIST_MAX);
    close_fixture(s);
}

static void mist_has_the_paints_colour_leaves_the_line_visible_and_clears(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    assert_int_equal(look(s, 1).count, 0);
    s->state.grip.cap = SB_CAP_FAT;
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_HIGH; quality++) {
        s->state.quality = quality;
        s->state.grip.pressure = 1;
        mark cloud = look(s, 25);
        assert_between(cloud.count, 150, 5000);
        assert_between(cloud.color[0] - cloud.color[1], 10, 150);
        assert_between(s->pixels[MID_Y][MID_X][1], 0.65 * GREY, GREY);
        s->state.grip.pressure = 0;
        assert_int_equal(look(s, 28).count, 0);
    }
    close_fixture(s);
}

static void mist_parts_over_the_line_behind_a_moving_can(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    s->state.grip.cap = SB_CAP_FAT;
    s->state.grip.pressure = 1;
    s->state.quality = SB_QUALITY_HIGH;
    for (int frame = 24; frame >= 0; frame--) {
        s->state.grip.nozzle.x = -0.02f * (float)frame;
        run(s, 1);
    }
    int on_line = 0, beside = 0;
    for (int x = MID_X - 36; x < MID_X - 20; x++) {
        on_line += GREY - s->pixels[MID_Y][x][1];
        beside += GREY - s->pixels[MID_Y + 16][x][1];
    }
    assert_between(beside / 16.0, 4, 0.5 * GREY);
    assert_between(on_line, 0, 0.6 * beside);
    close_fixture(s);
}

static void the_ring_is_turned_as_the_paint_is_at_any_pitch(void **state) {
    fixture *s = open_fixture();
    for (int step = 0; step < 8; step++) {
        sb_event event = sb_make_event(SB_OP_SPRAY);
        event.dir = (sb_vec3){step == 0 ? 0 : 3e-5f * powf(5, (float)step), -1, 0};
        event.angle = 45, event.fan = 0.8f, event.roll = 30;
        ray ray = ray_from_event(&event, 0);
        assert_near(glms_vec3_distance(projection_make_cone(s->world, &event, 1).wide, ray_cone(&ray).right), 0, 1e-4);
    }
    close_fixture(s);
}

static void the_ring_shows_the_cone_on_any_background(void **state) {
    fixture *s = open_fixture();
    sb_object wall = add_wall(s, 4, 1, upright);
    s->state.show_ring = true;
    s->state.grip.cap = SB_CAP_FAT;
    s->eye_z = 0.35f;
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    sb_can_preview(&s->state.grip, &ray);
    float pixels = 0.3f * tanf(glm_rad(ray.angle)) * (1 - 0.6f * ray.edge) / s->eye_z * HEIGHT;
    for (int shade = 0; shade <= 1; shade++) {
        s->background = (float)shade;
        mark circle = look(s, 1);
        assert_near(circle.width, pixels + 2, 2.5);
        assert_near(circle.height, circle.width, 1);
    }
    assert_ok(sb_move(s->world, wall, (sb_pose){.rotation = {0, 0.5f, 0, sqrtf(0.75f)}}, &error));
    assert_between(look(s, 1).width, pixels + 2, 3 * pixels);
    assert_ok(sb_move(s->world, wall, upright, &error));

    s->state.grip.cap = SB_CAP_CALLIGRAPHY;
    mark level = look(s, 1);
    s->state.grip.roll = 90;
    assert_between(level.width - level.height, 6, 60);
    assert_near(look(s, 1).height, level.width, 1);

    s->state.grip.cap = SB_CAP_SKINNY;
    s->eye_z = 3;
    assert_between(look(s, 1).width, 8, 12);
    assert_int_equal(s->pixels[MID_Y][MID_X][0], 255);
    s->state.grip.aim.z = 1;
    assert_int_equal(look(s, 1).count, 0);
    close_fixture(s);
}

static void the_can_shows_its_paint_its_reach_and_its_cap(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    s->state.show_can = true;
    s->state.grip.nozzle.z = 0.6f;
    mark back = look(s, 15);
    assert_between(back.left, MID_X + 20, WIDTH - 40);
    assert_between(back.top, 30, MID_Y - 5);
    int width = count_colored_columns(s, 0);
    assert_between(count_colored(s, 0), 0.06 * back.count, 0.5 * back.count);

    s->state.grip.color = 0x0000ff;
    s->state.grip.nozzle.z = 0.08f;
    mark out = look(s, 15);
    assert_between(count_colored(s, 2), 0.06 * out.count, 0.5 * out.count);
    assert_int_equal(count_colored(s, 0), 0);
    assert_between(out.left, MID_X + 10, back.left - 8);
    assert_between(count_colored_columns(s, 2), 15, width - 1);

    s->state.seconds = 0;
    s->eye_z = 0.1f; // the wall is nearer than the can
    assert_int_equal(look(s, 1).count, out.count);
    s->state.grip.cap = SB_CAP_FAT; // which is pink
    look(s, 1);
    assert_between(count_colored(s, 0), 3, 100);
    close_fixture(s);
}

static void the_can_turns_see_through_while_the_line_passes_behind_it(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    s->state.show_can = true;
    look(s, 15);
    int solid = count_colored(s, 0);
    s->state.grip.pressure = 0.001f; // which makes next to no mist
    s->state.grip.nozzle.x = 0.6f;
    s->state.grip.nozzle.y = -0.4f;
    look(s, 15);
    assert_between(count_colored(s, 0), 0, 0.3 * solid);
    s->state.grip.pressure = 0;
    s->state.grip.nozzle.x = s->state.grip.nozzle.y = 0;
    s->state.seconds = 0.5f;
    look(s, 30);
    assert_near(count_colored(s, 0), solid, 0.1 * solid);
    close_fixture(s);
}

static void a_roller_or_a_pen_reaches_the_point_that_it_paints(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    s->state.show_can = true;
    s->state.show_ring = false;
    for (sb_cap cap = SB_CAP_ROLLER; cap <= SB_CAP_MOP; cap++)
        for (int pressed = 0; pressed < 2; pressed++) {
            s->state.grip.cap = cap;
            s->state.grip.pressure = (float)pressed;
            look(s, 40);
            bool there = false;
            for (int i = 0; i < 36; i++) {
                const uint8_t *pixel = s->pixels[MID_Y - 3 + i / 6][MID_X - 3 + i % 6];
                there |= pixel[0] > pixel[1] + 70;
            }
            assert_int_equal(there, pressed);
        }
    close_fixture(s);
}

// A picture of 63 × 63 pixels whose top left quarter is to be cut out.
static uint8_t *make_png(bool by_alpha, size_t *size) {
    uint8_t pixels[63][63][2];
    for (int y = 0; y < 63; y++)
        for (int x = 0; x < 63; x++) {
            bool hole = x < 32 && y < 32;
            pixels[y][x][0] = hole && !by_alpha ? 0 : 255;
            pixels[y][x][1] = !hole && by_alpha ? 0 : 255;
        }
    const char *path = testing_path("stencil.png");
    assert_true(stbi_write_png(path, 63, 63, 2, pixels, 0));
    FILE *file = fopen(path, "rb");
    uint8_t *png = malloc(sizeof pixels);
    assert_true(file && png);
    *size = fread(png, 1, sizeof pixels, file);
    fclose(file);
    return png;
}

static void put_up_stencil(fixture *s, bool by_alpha) {
    sb_event event = sb_make_event(SB_OP_IMAGE);
    uint8_t *png = make_png(by_alpha, &event.png_size);
    event.png = png;
    event.image = 1;
    event.width = event.height = 1;
    event.pose.position.z = 0.002f;
    assert_ok(sb_apply(s->world, &event, &error));
    event.op = SB_OP_STENCIL;
    assert_ok(sb_apply(s->world, &event, &error));
    assert_ok(effects_set_stencil(s->effects, png, event.png_size, &error));
    assert_refused(effects_set_stencil(s->effects, png, event.png_size / 2, &error), SB_ERROR_FORMAT, "stencil");
    free(png);
}

static void the_stencil_is_cardboard_with_a_hole_and_takes_stains(void **state) {
    fixture *s = open_fixture();
    add_wall(s, 4, 1, upright);
    const uint8_t *hole = s->pixels[MID_Y + 20][MID_X - 20], *card = s->pixels[MID_Y - 18][MID_X];
    for (int by_alpha = 0; by_alpha <= 1; by_alpha++) {
        put_up_stencil(s, by_alpha);
        mark drawn = look(s, 1);
        assert_near(drawn.width, HEIGHT / 2.0, 2);
        assert_near(drawn.count / (double)(drawn.width * drawn.height), 0.75, 0.03);
        assert_int_equal(hole[0], GREY);
        assert_between(card[0] - card[2], 50, 100);
    }
    int opaque = card[0];
    s->state.placing = true;
    static surface_grid grid;
    surface_grid_lay_flat(&grid, upright, 0.6f, 0.6f);
    s->state.stencil = &grid;
    assert_near(look(s, 1).width, 0.3 * HEIGHT, 2);
    assert_between(card[0], GREY + 15, opaque - 10);

    s->state.placing = false;
    s->state.stencil = NULL;
    sb_object roof = add_wall(s, 1, 1, (sb_pose){{0, 2, 0}, {sqrtf(0.5f), 0, 0, sqrtf(0.5f)}});
    run(s, 1);
    assert_between(card[0], 0.5 * opaque, 0.8 * opaque);
    assert_ok(sb_move(s->world, roof, (sb_pose){{9, 2, 0}, {0, 0, 0, 1}}, &error));

    s->state.grip.nozzle.y = -0.2f;
    s->state.grip.pressure = 1;
    run(s, 15);
    s->state.grip.pressure = 0;
    run(s, 28);
    assert_between(card[0] - card[1], 150, 255);
    close_fixture(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mist_spreads_along_a_wall_and_never_crosses_it),
        cmocka_unit_test(mist_and_droplets_stay_inside_a_corner),
        cmocka_unit_test(mist_has_the_paints_colour_leaves_the_line_visible_and_clears),
        cmocka_unit_test(mist_parts_over_the_line_behind_a_moving_can),
        cmocka_unit_test(the_ring_is_turned_as_the_paint_is_at_any_pitch),
        cmocka_unit_test(the_ring_shows_the_cone_on_any_background),
        cmocka_unit_test(the_can_shows_its_paint_its_reach_and_its_cap),
        cmocka_unit_test(a_roller_or_a_pen_reaches_the_point_that_it_paints),
        cmocka_unit_test(the_can_turns_see_through_while_the_line_passes_behind_it),
        cmocka_unit_test(the_stencil_is_cardboard_with_a_hole_and_takes_stains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
