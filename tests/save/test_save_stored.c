// Recordings of versions 2 and 3 and saves of versions 1 and 2, as they were first written. They must always open, so
// none of the files may be changed or made again. A new event or field needs a new recording.
#include "save/saves.h"

#include "formats/reader.h"

static void assert_paint(sb_world *world, float x, float y, float from_z, sb_color color) {
    sb_paint paint = props_look(world, (sb_vec3){x, y, from_z}, (sb_vec3){x, y, -1});
    if (color ? paint.cover < 0.7f || paint.color != color : paint.cover > 0.01f)
        testing_fail(__FILE__, __LINE__, "(%g, %g) has %g of #%06x, not #%06x", x, y, paint.cover, paint.color, color);
}

static void assert_painting(sb_world *world) {
    const struct {
        float x, y, from_z;
        sb_color color; // 0 is bare
    } points[] = {{-1.5f, 1.5f, 1, 0xff0000}, {-0.5f, 1.5f, 1, 0x00ff00}, {0.5f, 1.5f, 1, 0x0000ff},
                  {1.5f, 1.5f, 1, 0xffff00},  {-1.5f, 0.5f, 1, 0xff00ff}, {-3, -1, 1, 0xff00ff},
                  {3, 1, 1, 0x00ffff},        {3.4f, 1.4f, 1, 0},         {0, 0, 1, 0},
                  {1.5f, -1, 1, 0x0000ff},    {1.5f, -1, 0.2f, 0xffff00}, {-1.1f, -1, 1, 0},
                  {5.1f, 0.1f, 1, 0x00ff00}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        assert_paint(world, points[i].x, points[i].y, points[i].from_z, points[i].color);
    assert_near(props_look(world, (sb_vec3){-3, -1, 1}, (sb_vec3){-3, -1, 0}).cover, 0.75, 0.01);
    assert_int_equal(sb_object_find(world, "sign").id, 0);
    assert_int_equal(sb_object_find(world, "shield").id, 0);
    const sb_object_info *rock = sb_object_get_info(world, sb_object_find(world, "prop_rock"));
    assert_true(rock->prop && !rock->blocks && rock->takes_paint);
    assert_string_equal(sb_layer_get_info(world, 3).name, "tags");
    assert_true(sb_layer_get_info(world, 3).used);
    assert_true(sb_world_get_info(world)->time == 6);
    sb_author_info author = sb_author_get_info(world, 8);
    assert_true(author.undos == 1 && author.redos == 1 && author.stencil_image == 1);

    // The stencil lets the left half through, and the shield that has gone still blocks its ray.
    saves_apply(world, SB_OP_REDO, 8);
    assert_paint(world, -1.1f, -1, 1, 0x00ff00);
    assert_paint(world, -0.85f, -1, 1, 0);
    saves_apply(world, SB_OP_UNDO, 9);
    assert_paint(world, 1.5f, -1, 1, 0);
    saves_apply(world, SB_OP_REDO, 9);
    assert_paint(world, 1.5f, -1, 1, 0x0000ff);
    assert_paint(world, 0, 0, 1, 0);
    sb_world_destroy(world);
}

static void the_recording_opens(void **state) {
    assert_painting(saves_painting(true));
}

static void the_save_opens(void **state) {
    const char *const saves[] = {SOURCE_DIR "/tests/save/version_1.save", SOURCE_DIR "/tests/save/version_2.save"};
    for (int i = 0; i < 2; i++) {
        sb_world *world = saves_level(true);
        assert_ok(sb_load_from_file(world, saves[i], &error));
        assert_painting(world);
    }
}

// Adds a bit for each op that has each field, and for each finish.
static void find_fields(const char *path, uint32_t given[SCHEMA_FIELD_COUNT], uint32_t *finishes) {
    FILE *stream = fopen(path, "rb");
    reader reader;
    assert_ok(reader_open(&reader, stream, path, &error));
    for (;;) {
        sb_event event;
        bool found;
        assert_ok(reader_next(&reader, &event, &found, &error));
        if (!found)
            break;
        sb_event defaults = sb_make_event(event.op);
        for (int i = 0; i < SCHEMA_FIELD_COUNT; i++)
            given[i] |= (uint32_t)schema_is_given(&schema_fields[i], &event, &defaults) << event.op;
        *finishes |= 1u << event.finish;
    }
    reader_close(&reader);
    fclose(stream);
}

static void the_recordings_have_every_field_of_every_event(void **state) {
    uint32_t given[SCHEMA_FIELD_COUNT] = {0}, finishes = 0;
    find_fields(SOURCE_DIR "/tests/save/every_field.jsonl", given, &finishes);
    find_fields(SOURCE_DIR "/tests/save/version_3.jsonl", given, &finishes);
    for (int op = 0; op < SCHEMA_OP_COUNT; op++)
        for (int i = 0; i < SCHEMA_FIELD_COUNT; i++)
            if (((schema_fields[i].needed | schema_fields[i].optional) & ~given[i]) >> op & 1)
                testing_fail(__FILE__, __LINE__, "no %s has a \"%s\"", schema_ops[op], schema_fields[i].name);
    assert_int_equal(finishes, (2u << SB_FINISH_BUFF) - 1);
}

// Another driver may differ a little, most of all along edges.
static void assert_alike(sb_world *replayed, sb_world *loaded) {
    const char *const names[] = {"wall", "door", "poster", "sign", "banner"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        sb_object objects[] = {sb_object_find(replayed, names[i]), sb_object_find(loaded, names[i])};
        const sb_object_info *info = sb_object_get_info(replayed, objects[0]),
                             *other = sb_object_get_info(loaded, objects[1]);
        assert_memory_equal(&info->pose, &other->pose, sizeof info->pose);
        assert_true(info->blocks == other->blocks && info->takes_paint == other->takes_paint);
        props_canvas first = props_read(replayed, objects[0]), second = props_read(loaded, objects[1]);
        double paint = 0, difference = 0;
        for (int k = 0; k < 4 * first.width * first.height; k++)
            paint += first.texels[k], difference += abs(first.texels[k] - second.texels[k]);
        assert_true(paint > 0);
        assert_between(difference / paint, 0, 0.02);
        free(first.texels);
        free(second.texels);
    }
    assert_string_equal(sb_layer_get_info(loaded, 15).name, "top \"coat\" \xc3\xa9");
    assert_false(sb_layer_get_info(loaded, 2).visible);
}

// The saves hold the paint that the recording gave when it was written.
static void every_field_opens_as_it_was_saved(void **state) {
    sb_world *worlds[] = {saves_level(true), saves_level(true)};
    sb_replay *replay;
    assert_ok(sb_replay_open(SOURCE_DIR "/tests/save/every_field.jsonl", &replay, &error));
    assert_ok(sb_replay_seek(replay, worlds[0], INFINITY, false, &error));
    sb_replay_close(replay);
    assert_ok(sb_load_from_file(worlds[1], SOURCE_DIR "/tests/save/every_field_no_history.save", &error));
    assert_alike(worlds[0], worlds[1]);
    assert_ok(sb_load_from_file(worlds[1], SOURCE_DIR "/tests/save/every_field.save", &error));
    assert_alike(worlds[0], worlds[1]);

    // This bakes each of the save's rays again.
    for (int i = 0; i < 6; i++) {
        saves_apply(worlds[1], i < 3 ? SB_OP_UNDO : SB_OP_REDO, 4000000000);
        assert_ok(sb_update(worlds[1], &error));
        assert_int_equal(sb_author_get_info(worlds[1], 4000000000).undos, i < 3 ? 2 - i : i - 2);
    }
    assert_alike(worlds[0], worlds[1]);
    sb_world_destroy(worlds[0]);
    sb_world_destroy(worlds[1]);
}

static void assert_version_3(sb_world *world) {
    const struct {
        float x, y;
        sb_color color;
    } points[] = {{-1.5f, 1.5f, 0xff0000},
                  {1.5f, 1.5f, 0xff0000},
                  {-0.5f, 1.5f, 0x0000ff},
                  {0.5f, -1.5f, 0x00ffff},
                  {-0.5f, -1.5f, 0}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        assert_paint(world, points[i].x, points[i].y, 0.1f, points[i].color);
    const sb_object_info *door = sb_object_get_info(world, sb_object_find(world, "door"));
    assert_true(!door->visible && door->group == 12 && door->change == SB_CHANGE_MOVED);
    assert_false(sb_object_material_at(world, sb_object_find(world, "door"), 0).takes_paint);
    assert_true(sb_layer_get_info(world, 0).order == 7.5f && sb_layer_get_info(world, 0).alpha_lock);
    assert_true(sb_author_get_info(world, 5).mirror_readable && sb_author_get_info(world, 5).mirror_normal.x == 1);

    // The last strokes deleted a layer, set one, and merged two.
    for (int i = 0; i < 3; i++)
        saves_apply(world, SB_OP_UNDO, 3);
    assert_paint(world, -0.5f, -1.5f, 0.1f, 0xffff00);
    assert_paint(world, -0.5f, 1.5f, 0.1f, 0x0000ff);
    assert_true(sb_layer_get_info(world, 0).order == 0 && sb_layer_get_info(world, 1).used);
    sb_world_destroy(world);
}

static void version_3_opens_as_it_was_saved(void **state) {
    sb_world *replayed = saves_level(true), *loaded = saves_level(true);
    saves_play(replayed, SOURCE_DIR "/tests/save/version_3.jsonl");
    assert_version_3(replayed);
    assert_ok(sb_load_from_file(loaded, SOURCE_DIR "/tests/save/version_3_events.save", &error));
    assert_version_3(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_recording_opens), cmocka_unit_test(the_save_opens),
                                       cmocka_unit_test(the_recordings_have_every_field_of_every_event),
                                       cmocka_unit_test(version_3_opens_as_it_was_saved),
                                       cmocka_unit_test(every_field_opens_as_it_was_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
