// Writing loses nothing, and says no more than it must.
#include "files.h"

#include "base/hash.h"
#include "formats/json_line.h"
#include "formats/lines.h"

#include <locale.h>
#include <math.h>

static uint32_t random_bits(uint64_t *stream) {
    *stream = hash_mix(*stream, 1);
    return (uint32_t)(*stream >> 32);
}

// Any bit pattern in the range, or now and then a round number.
static float random_float(uint64_t *stream, float low, float high) {
    for (;;) {
        uint32_t bits = random_bits(stream);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (random_bits(stream) % 8 == 0)
            value = (float)(bits % 41) / (bits & 64 ? 10.0f : -10.0f);
        if (value >= low && value <= high)
            return value;
    }
}

static sb_vec3 random_point(uint64_t *stream) {
    sb_vec3 point;
    point.x = random_float(stream, -1e14f, 1e14f);
    point.y = random_float(stream, -1e14f, 1e14f);
    point.z = random_float(stream, 1e-30f, 1e14f);
    return point;
}

static void random_paint(uint64_t *stream, sb_event *event) {
    event->from = random_point(stream);
    event->dir = random_point(stream);
    event->color = random_bits(stream) >> 8;
    event->finish = (sb_finish)(random_bits(stream) % 5);
    if (event->op == SB_OP_DRIP) {
        event->to = random_point(stream);
        event->radius = random_float(stream, 1e-8f, 1e8f);
        return;
    }
    event->angle = random_float(stream, 0.05f, 60);
    event->range = random_float(stream, 1e-44f, 3e38f);
    event->seed = random_bits(stream);
    if (event->op == SB_OP_SPLAT)
        return;
    event->amount = random_float(stream, 0, 3e38f);
    event->edge = random_float(stream, 0, 1);
    event->fan = random_float(stream, 0, 0.95f);
    event->roll = random_float(stream, -3e38f, 3e38f);
    event->grain = random_float(stream, 0, 1);
    event->spit = random_float(stream, 0, 1);
}

static sb_event random_event(uint64_t *stream, double time) {
    static const char *const names[] = {"prop_crate", "", "say \"hi\"\\\n\r\t\x01}", "mur é 壁 🎨", NULL};
    static const uint8_t bytes[] = {0x89, 'P', 'N', 'G', 0, 255, 254, 13, 10, 26, 0, 251};
    sb_event event = sb_make_event((sb_op)(random_bits(stream) % (SB_OP_REDO + 1)));
    event.time = random_bits(stream) % 2 ? time : random_bits(stream) / 7777.0;
    if (event.op == SB_OP_SPRAY || event.op == SB_OP_SPLAT || event.op == SB_OP_DRIP)
        random_paint(stream, &event);
    if (event.op == SB_OP_MOVE || event.op == SB_OP_CLEAR)
        event.name = names[random_bits(stream) % (COUNT_OF(names) - (event.op == SB_OP_MOVE))];
    if (event.op == SB_OP_IMAGE) {
        event.image = random_bits(stream) | 1;
        event.png = bytes;
        event.png_size = 1 + random_bits(stream) % sizeof bytes;
    }
    if (event.op == SB_OP_STENCIL && random_bits(stream) % 4) {
        event.image = random_bits(stream) | 1;
        event.width = random_float(stream, 1e-8f, 1e14f);
        event.height = random_float(stream, 1e-8f, 1e14f);
    }
    if (event.op == SB_OP_MOVE || event.width > 0) {
        sb_vec3 axis = random_point(stream);
        event.pose.position = random_point(stream);
        event.pose.rotation = (sb_quat){axis.x, axis.y, axis.z, random_float(stream, -1, 1)};
    }
    return event;
}

#define assert_same_bits(one, other, first, after)                                                                     \
    assert_memory_equal(&(one)->first, &(other)->first, offsetof(sb_event, after) - offsetof(sb_event, first))

static void assert_same_event(const sb_event *one, const sb_event *other) {
    assert_same_bits(one, other, op, radius);
    assert_same_bits(one, other, pose, height);
    assert_true(one->radius == other->radius && one->height == other->height);
    assert_string_equal(one->name ? one->name : "none", other->name ? other->name : "none");
    assert_int_equal(one->png_size, other->png_size);
    if (one->png_size > 0)
        assert_memory_equal(one->png, other->png, one->png_size);
}

static void random_events_come_back_to_the_bit(void **state) {
    enum { COUNT = 6000 };
    static sb_event events[COUNT];
    const char *path = testing_path("random.jsonl");
    uint64_t stream = 1;
    sb_recorder *recorder = NULL;
    for (int i = 0; i < COUNT; i++) {
        if (i % 1000 == 0) {
            assert_ok(sb_recorder_close(recorder, &error));
            assert_ok(sb_recorder_open_with_settings(path, "a \"b\"/é.glb", UINT64_MAX - 1, NULL, &recorder, &error));
        }
        events[i] = random_event(&stream, i % 1000 ? events[i - 1].time : 0);
        sb_recorder_add(recorder, &events[i]);
    }
    assert_ok(sb_recorder_close(recorder, &error));

    reader reader = files_open(path);
    assert_string_equal(reader.header.scene, "a \"b\"/é.glb");
    assert_true(reader.header.fingerprint == UINT64_MAX - 1);
    for (int i = 0; i < COUNT; i++) {
        sb_event read = files_next(&reader), unpacked = sb_make_event(SB_OP_STROKE);
        uint8_t packet[4096];
        size_t size, used;
        assert_int_equal(reader.line, i + 2);
        assert_ok(sb_event_encode(&read, packet, sizeof packet, &size, &error));
        assert_ok(sb_event_decode(packet, size, &unpacked, &used, &error));
        assert_int_equal(used, size);
        assert_same_event(&unpacked, &events[i]);
    }
    files_close(&reader);
}

static void assert_line(const sb_event *event, double previous_time, const char *wanted) {
    char *text = encode_event(event, previous_time);
    assert_string_equal(text, wanted);
    cJSON_free(text);
}

static void lines_are_short(void **state) {
    sb_event event = sb_make_event(SB_OP_SPRAY);
    event.from = (sb_vec3){0, 1.4f, 0.3f};
    event.dir.z = -1;
    event.color = 0xe02010;
    assert_line(&event, 0, SPRAY "}");
    event.finish = SB_FINISH_GOLD;
    event.grain = 1 / 3.0f;
    assert_line(&event, 0, SPRAY ",\"finish\":\"gold\",\"grain\":0.33333334}");
    event = sb_make_event(SB_OP_STENCIL);
    event.time = 0.1;
    assert_line(&event, 0, "{\"op\":\"stencil\",\"t\":0.1,\"image\":0}");
    event = sb_make_event(SB_OP_IMAGE);
    event.image = 2;
    event.png = (const uint8_t *)"\x89PNG\xff";
    event.png_size = 5;
    assert_line(&event, 0, "{\"op\":\"image\",\"image\":2,\"png\":\"iVBOR/8=\"}");
}

static void a_float_is_written_as_printf_would_at_its_shortest(void **state) {
    uint64_t stream = 5;
    for (int i = 0; i < 20000; i++) {
        float value = hash_random(&stream, -1, 1) * powf(10, (float)(i % 12 - 5));
        value = i % 5 ? value : roundf(value * 100) / 100;
        char wanted[40];
        for (int digits = 6;
             snprintf(wanted, sizeof wanted, "%.*g", digits, value) && (float)strtod(wanted, NULL) != value;)
            digits++;
        cJSON *written = json_line_number(value, true);
        assert_string_equal(written->valuestring, wanted);
        cJSON_Delete(written);
    }
}

// Turkish has a decimal comma, and its capital I is not that of i.
static void the_hosts_locale_changes_nothing(void **state) {
    char command[300];
    snprintf(command, sizeof command, "localedef -i tr_TR -f ISO-8859-9 %s", testing_path("dotless"));
    assert_int_equal(system(command), 0);
    setenv("LOCPATH", testing_path(""), 1);
    assert_non_null(setlocale(LC_ALL, "dotless"));
    reader reader = files_open(files_write(HEADER SPRAY "}\n" SPRAY ",\"op\":\"DRIP\",\"to\":[0,1,0],\"radius\":1}"));
    sb_event event = files_next(&reader);
    assert_true(event.from.y == 1.4f && files_next(&reader).op == SB_OP_DRIP);
    assert_line(&event, 0, SPRAY "}");
    files_close(&reader);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_events_come_back_to_the_bit),
        cmocka_unit_test(lines_are_short),
        cmocka_unit_test(a_float_is_written_as_printf_would_at_its_shortest),
        cmocka_unit_test(the_hosts_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
