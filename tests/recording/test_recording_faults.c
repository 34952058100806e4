// Torn files, kills, failed writes and input past the limits: nothing that was whole is lost.
#include "files.h"

#include <signal.h>

#define UNDO "{\"op\":\"undo\",\"t\":2}\n"

static void add_undo(sb_recorder *recorder) {
    sb_event undo = sb_make_event(SB_OP_UNDO);
    undo.time = 2;
    sb_recorder_add(recorder, &undo);
}

static void append_undo(const char *path) {
    sb_recorder *recorder = NULL;
    assert_ok(sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, &error));
    add_undo(recorder);
    assert_ok(sb_recorder_close(recorder, &error));
}

static void a_file_cut_at_any_byte_can_be_read_and_continued(void **state) {
    const char text[] = "{\"spraybake\": 1, \"scene\": \"é\"}\r\n" SPRAY "}\n"
                        "{\"op\":\"clear\",\"object\":\"壁 \\\"]\\\\\"}\n";
    uint64_t whole_lines = 0;
    for (size_t size = 0; size < sizeof text; size++) {
        bool at_line_end = size > 0 && strchr("}\r\n", text[size - 1]);
        whole_lines += size > 0 && text[size - 1] == '}';
        uint64_t events = whole_lines > 0 ? whole_lines - 1 : 0;
        const char *path = testing_write("torn.jsonl", text, size);
        sb_replay_info info = files_info(path);
        assert_int_equal(info.events, events);
        assert_int_equal(info.torn_line, at_line_end || size == 0 ? 0 : whole_lines + 1);
        append_undo(path);
        info = files_info(path);
        assert_int_equal(info.events, events + 1);
        assert_true(info.torn_line == 0 && info.duration == 2);
    }
}

static void zeros_left_by_a_power_cut_are_dropped(void **state) {
    const char texts[][200] = {HEADER UNDO, HEADER UNDO SPRAY, HEADER "{\"op\":\"undo\",\"t\":2}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *path = testing_write("zeros.jsonl", texts[i], sizeof texts[i]);
        assert_int_equal(files_info(path).events, 1);
        append_undo(path);
        files_assert_text(path, HEADER UNDO UNDO);
    }
}

static void other_files_are_left_alone(void **state) {
    const char *texts[] = {"shopping list", "{\"asset\": {", "{\n\"a\": 1}\n", HEADER "{\"op\":\"sprya\"}"};
    sb_recorder *recorder;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *path = files_write(texts[i]);
        assert_refused(sb_recorder_open_with_settings(path, "", 0, NULL, &recorder, &error), SB_ERROR_FORMAT, path);
        files_assert_text(path, texts[i]);
    }
    const char *newer = files_write("{\"spraybake\":7}\n{\"op\"");
    assert_refused(sb_recorder_open_with_settings(newer, "", 0, NULL, &recorder, &error), SB_ERROR_VERSION,
                   "version 7");
    files_assert_text(newer, "{\"spraybake\":7}\n{\"op\"");
}

static void a_killed_recorder_keeps_its_lines_and_frees_the_file(void **state) {
    const char *path = testing_path("killed.jsonl");
    sb_recorder *recorder = NULL;
    pid_t child = fork();
    if (child == 0) {
        if (sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, NULL) != SB_OK)
            _exit(1);
        add_undo(recorder);
        sb_recorder_flush(recorder, NULL);
        add_undo(recorder);
        raise(SIGSTOP);
        _exit(1);
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    sb_result while_held = sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, NULL);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    assert_int_equal(while_held, SB_ERROR_BUSY);
    append_undo(path);
    files_assert_text(path, HEADER UNDO UNDO);
}

static void a_failed_write_is_reported_and_tried_again(void **state) {
    const char *path = files_write(HEADER UNDO);
    sb_recorder *recorder = NULL;
    assert_ok(sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, &error));
    add_undo(recorder);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(HEADER UNDO) + 5, usual.rlim_max});
    sb_error failure = {0};
    sb_result result = sb_recorder_flush(recorder, &failure);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(result, SB_ERROR_IO);
    assert_non_null(strstr(failure.message, "painting.jsonl: File too large"));
    files_assert_text(path, HEADER UNDO);
    assert_ok(sb_recorder_close(recorder, &error));
    files_assert_text(path, HEADER UNDO UNDO);
}

static void a_bad_event_is_reported_and_not_written(void **state) {
    const char *path = files_write(HEADER);
    sb_recorder *recorder = NULL;
    assert_ok(sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, &error));
    sb_event aimless = sb_make_event(SB_OP_SPRAY);
    sb_recorder_add(recorder, &aimless);
    add_undo(recorder);
    assert_refused(sb_recorder_close(recorder, &error), SB_ERROR_ARGUMENT, "was not saved: dir:");
    files_assert_text(path, HEADER UNDO);
}

// Opens the recording in a child that has 64 MB of further memory and 20 s of processor time.
static void assert_under_caps(const char *path, sb_result wanted, const char *words) {
    char sizes[100] = "";
    FILE *statm = fopen("/proc/self/statm", "r");
    assert_true(statm && fgets(sizes, sizeof sizes, statm));
    fclose(statm);
    rlim_t memory = strtoull(sizes, NULL, 10) * (rlim_t)getpagesize() + (64 << 20);
#ifdef __SANITIZE_ADDRESS__
    memory += 1 << 30; // for the freed blocks that the sanitizer holds back
#endif
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
        setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20});
        sb_replay *replay;
        sb_error error = {0};
        _exit(sb_replay_open(path, &replay, &error) != wanted || !strstr(error.message, words));
    }
    int status = -1;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    assert_int_equal(status, 0);
}

static const char *write_repeated(const char *start, const char *piece, size_t count, const char *end) {
    const char *path = files_write(start);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    for (size_t i = 0; i < count; i++)
        fputs(piece, file);
    fputs(end, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void limits_hold_under_a_cap(void **state) {
    const char *start = HEADER "{\"op\":\"undo\",\"note\":[";
    const char *endless = files_write(start);
    assert_int_equal(truncate(endless, (off_t)1 << 38), 0);
    assert_under_caps(endless, SB_ERROR_LIMIT, "line 2: longer than the limit of 16777216 bytes");
    assert_under_caps(write_repeated(start, "0,0,0,0,0,", 1000000, "0]}\n"), SB_ERROR_LIMIT, "65536 values");
    assert_under_caps(write_repeated(start, "[[[[[[[[[[", 100000, "}\n"), SB_ERROR_LIMIT, "64 levels");
    size_t room = SB_MAX_LINE_BYTES - strlen("{\"op\":\"undo\",\"note\":[]}");
    assert_under_caps(write_repeated(start, " ", room, "]}\n"), SB_OK, "");
    assert_under_caps(write_repeated(start, " ", room + 1, "]}\n"), SB_ERROR_LIMIT, "line 2: longer");
    assert_under_caps(write_repeated(HEADER, SPRAY "}\n", 100000, ""), SB_OK, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_can_be_read_and_continued),
        cmocka_unit_test(zeros_left_by_a_power_cut_are_dropped),
        cmocka_unit_test(other_files_are_left_alone),
        cmocka_unit_test(a_killed_recorder_keeps_its_lines_and_frees_the_file),
        cmocka_unit_test(a_failed_write_is_reported_and_tried_again),
        cmocka_unit_test(a_bad_event_is_reported_and_not_written),
        cmocka_unit_test(limits_hold_under_a_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
