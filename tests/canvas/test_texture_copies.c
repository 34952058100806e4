// sb_paint_texture gives every object a copy that fits the budget, and the canvas keeps its density.
#include "support/props.h"

enum { MEGABYTE = 1 << 20, WALLS = 4 };

// The copy's alpha at the first surface along a line, from this level. `width` gets that of level 0.
static double copy_at(sb_world *world, sb_vec3 from, int level, GLint *width) {
    const GladGLContext *gl = testing_gl();
    sb_hit hit = sb_raycast(world, from, (sb_vec3){0, 0, -1}, 2, (sb_object){0});
    GLuint texture = sb_paint_texture(world, hit.object);
    GLint height;
    float texel[4];
    gl->GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, width);
    gl->GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_HEIGHT, &height);
    gl->GetTextureSubImage(texture, level, (int)(hit.u * (float)(*width >> level)),
                           (int)(hit.v * (float)(height >> level)), 0, 1, 1, 1, GL_RGBA, GL_FLOAT, sizeof texel, texel);
    return texel[3];
}

static void large_walls_share_a_quarter_of_the_budget(void **state) {
    sb_world_def def = testing_world_def();
    def.paint_budget = 64 * MEGABYTE;
    sb_world *world = props_world_from(def);
    sb_mesh sheet = props_sheet(world, 40, 4, 1);
    sb_object walls[WALLS];
    GLint width, first_width = 0;
    for (int i = 0; i < WALLS; i++) {
        sb_vec3 from = {7, 5 * (float)i, 1};
        walls[i] = props_place(world, sheet, NULL, props_at(0, from.y, 0));
        const sb_object_info *info = sb_object_get_info(world, walls[i]);
        assert_between(sqrt(info->used * (double)info->width * info->height / info->area), 505, 560);
        if (i % 2)
            assert_true(copy_at(world, from, 0, &width) == 0 && width == 1);
        props_apply(world, props_ray(from, (sb_vec3){from.x, from.y, 0}, 0xff0000, 14, 30));
        assert_ok(sb_update(world, &error));
        assert_between(copy_at(world, from, 0, &width), 0.99, 1);
        assert_between(copy_at(world, from, 2, &width), 0.9, 1);
        assert_true(copy_at(world, (sb_vec3){8, from.y, 1}, 0, &width) == 0);
        first_width = i ? first_width : width;
        assert_ok(sb_update(world, &error));
        assert_between(sb_world_get_info(world)->paint_bytes, MEGABYTE, (16 + 3 * WALLS) * MEGABYTE);
    }
    copy_at(world, (sb_vec3){7, 0, 1}, 0, &width);
    assert_between(width, 1000, first_width - 1);
    for (int i = 1; i < WALLS; i++)
        assert_ok(sb_object_remove(world, walls[i], &error));
    sb_event undo = sb_make_event(SB_OP_CLEAR);
    undo.object = walls[0];
    props_apply(world, undo);
    props_apply(world, props_ray((sb_vec3){8, 0, 1}, (sb_vec3){8, 0, 0}, 0xff0000, 14, 30));
    assert_ok(sb_update(world, &error));
    assert_true(copy_at(world, (sb_vec3){7, 0, 1}, 1, &width) == 0 && width == first_width);
    assert_between(copy_at(world, (sb_vec3){8, 0, 1}, 1, &width), 0.99, 1);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(large_walls_share_a_quarter_of_the_budget)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
