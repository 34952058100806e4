// Recordings as people save and script them, and the lines that must be refused.
#include "files.h"

#include <math.h>

static sb_event only_event(const char *text) {
    reader reader = files_open(files_write(text));
    sb_event event = files_next(&reader);
    files_close(&reader);
    return event;
}

static void every_spelling_gives_one_spray(void **state) {
    const char *texts[] = {
        HEADER SPRAY "}\n",
        HEADER SPRAY "}",
        "\xef\xbb\xbf{\"spraybake\": 1.0}\r\n\r\n \t\r\n" SPRAY "} \r\n\r\n",
        "\n{\"spraybake\":1}\r" SPRAY "}\r",
        HEADER SPRAY ",\"note\":{\"by\":[\"\\u00e9\"]},\"range\":null,\"radius\":\"not a spray's\"}\n",
        HEADER "  { \"amount\" : 2E-3, \"angle\" : 1.2e+1, \"color\" : \"#E02010\", \"dir\" : [ 0.0, 0, -1.000 ],"
               "\t\"from\" : [0, 14e-1, 0.30000000000000004], \"\\u006fp\" : \"spray\" }\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        sb_event event = only_event(texts[i]);
        assert_int_equal(event.op, SB_OP_SPRAY);
        assert_int_equal(event.color, 0xe02010);
        assert_true(event.from.x == 0 && event.from.y == 1.4f && event.from.z == 0.3f && event.dir.z == -1);
        assert_true(event.angle == 12 && event.amount == 0.002f && event.range == 4 && event.time == 0);
        assert_true(event.edge == 0 && event.grain == 0 && event.finish == SB_FINISH_MATTE);
        sb_replay_info info = files_info(files_write(texts[i]));
        assert_true(info.events == 1 && info.torn_line == 0);
    }
}

static void a_direction_has_any_length(void **state) {
    const char *texts[] = {HEADER SPRAY ",\"dir\":[3e300,0,-4e300]}", HEADER SPRAY ",\"dir\":[3e-300,0,-4e-300]}",
                           HEADER SPRAY ",\"dir\":[3e-44,0,-4e-44]}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        sb_vec3 dir = only_event(texts[i]).dir;
        assert_true(isnormal(dir.x) && dir.x > 0);
        assert_near(dir.x / dir.z, -0.75, 1e-6);
    }
}

static void a_seed_has_any_32_bits(void **state) {
    assert_int_equal(only_event(HEADER SPRAY ",\"seed\":4294967295}").seed, UINT32_MAX);
    assert_int_equal(only_event(HEADER SPRAY ",\"seed\":-1}").seed, UINT32_MAX);
    assert_int_equal(only_event(HEADER SPRAY ",\"seed\":7.0}").seed, 7);
}

static void time_carries_on_and_escapes_are_read(void **state) {
    reader reader = files_open(files_write("{\"spraybake\":1,\"scene\":\"caf\\u00e9.glb\",\"fingerprint\":\"FFee01\"}\n"
                                           "{\"op\":\"stroke\",\"t\":1.5}\n"
                                           "{\"op\":\"clear\",\"object\":\"mur \\u00e9 \\ud83c\\udfa8\"}\n"));
    assert_string_equal(reader.header.scene, "café.glb");
    assert_int_equal(reader.header.fingerprint, 0xffee01);
    files_next(&reader);
    sb_event clear = files_next(&reader);
    assert_true(clear.time == 1.5);
    assert_string_equal(clear.name, "mur é 🎨");
    files_close(&reader);
}

static void a_bad_line_is_named_with_its_field(void **state) {
    const char *cases[][2] = {
        {SPRAY ",\"dir\":[0,0,0]}", "dir: must not be all zero"},
        {SPRAY ",\"angle\":120}", "angle: 120 is not from"},
        {SPRAY ",\"angle\":\"12\"}", "angle: must be a number"},
        {SPRAY ",\"angle\":null}", "angle: is missing"},
        {SPRAY ",\"amount\":-1}", "amount: must be 0 or more"},
        {SPRAY ",\"amount\":NaN}", "amount: must be finite"},
        {SPRAY ",\"amount\":1e999}", "amount: must be finite"},
        {SPRAY ",\"amount\":1e60}", "amount: 1e+60 is past the largest"},
        {SPRAY ",\"from\":[0,-Infinity,0]}", "from: must be finite"},
        {SPRAY ",\"from\":[1,2]}", "from: must be a list of 3"},
        {SPRAY ",\"from\":[1,2,true]}", "from: must be a list of 3"},
        {SPRAY ",\"color\":\"#12\"}", "color: must be"},
        {SPRAY ",\"color\":\"#-12345\"}", "color: must be"},
        {SPRAY ",\"range\":0}", "range: must be above 0"},
        {SPRAY ",\"t\":-1}", "t: -1 is not from"},
        {SPRAY ",\"seed\":1.5}", "seed: must be a whole number"},
        {SPRAY ",\"seed\":4294967296}", "seed: must be a whole number"},
        {SPRAY ",\"finish\":\"satin\"}", "finish: \"satin\" is unknown"},
        {SPRAY ",\"range\":1,5}", "range: not valid JSON"},
        {SPRAY "}{\"op\":\"undo\"}", "text follows"},
        {"{\"op\":\"spr\\naya\"}", "op: \"spr?aya\" is unknown"},
        {"{\"t\":1}", "op: is missing"},
        {"{\"op\":\"move\",\"object\":\"a\",\"position\":[0,0,0],\"rotation\":[0,0,0,0]}", "rotation: must not be"},
        {"{\"op\":\"move\",\"object\":7}", "object: must be text"},
        {"{\"op\":\"image\",\"image\":1,\"png\":\"a*cd\"}", "png: must be base64"},
        {"{\"op\":\"stencil\",\"image\":1}", "position: is missing"},
        {"[1]", "not a JSON object"},
    };
    // A whole line is not taken for a torn one because it comes last.
    const char *endings[] = {"\n{\"op\":\"undo\"}\n", ""};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        char text[400], words[100];
        snprintf(text, sizeof text, HEADER "\r\n%s%s", cases[i / 2][0], endings[i % 2]);
        snprintf(words, sizeof words, "painting.jsonl: line 3: %s", cases[i / 2][1]);
        sb_replay *replay;
        assert_refused(sb_replay_open(files_write(text), &replay, &error), SB_ERROR_FORMAT, words);
        assert_null(replay);
    }
}

static void a_later_line_does_not_lower_the_version(void **state) {
    sb_event event = only_event(HEADER "{\"spraybake\":2}\n{\"op\":\"set\",\"object\":\"a\",\"visible\":false}\n");
    assert_int_equal(event.visible, SB_OFF);
}

static void other_files_are_refused(void **state) {
    sb_replay *replay;
    assert_refused(sb_replay_open(files_write("{\"spraybake\":4,\"scene\":{}}\n?"), &replay, &error), SB_ERROR_VERSION,
                   "line 1: spraybake: format version 4 is newer");
    assert_refused(sb_replay_open(files_write(SPRAY "}\n"), &replay, &error), SB_ERROR_FORMAT, "spraybake: is missing");
    assert_refused(sb_replay_open(files_write("{\"asset\":"), &replay, &error), SB_ERROR_FORMAT, "not a recording");
    assert_refused(sb_replay_open(files_write(HEADER SPRAY "\n" SPRAY "}\n"), &replay, &error), SB_ERROR_FORMAT,
                   "line 2: not valid JSON");
    const char with_nul[] = HEADER "{\"op\":\"undo\"}\0{\n";
    assert_refused(sb_replay_open(testing_write("nul", with_nul, sizeof with_nul - 1), &replay, &error),
                   SB_ERROR_FORMAT, "line 2: holds a NUL byte");
    assert_refused(sb_replay_open(testing_path("absent"), &replay, &error), SB_ERROR_NOT_FOUND, "absent");
    assert_refused(sb_replay_open(testing_path("."), &replay, &error), SB_ERROR_IO, "directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_one_spray),
        cmocka_unit_test(a_direction_has_any_length),
        cmocka_unit_test(a_seed_has_any_32_bits),
        cmocka_unit_test(time_carries_on_and_escapes_are_read),
        cmocka_unit_test(a_bad_line_is_named_with_its_field),
        cmocka_unit_test(a_later_line_does_not_lower_the_version),
        cmocka_unit_test(other_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
