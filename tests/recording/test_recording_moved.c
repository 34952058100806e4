// A recorder's file is deleted, moved, replaced or rewritten under it. A flush then puts the whole recording at the
// path, or fails and loses nothing.
#include "files.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#define UNDO "{\"op\":\"undo\"}\n"

static void add_undos(sb_recorder *recorder, int count) {
    sb_event undo = sb_make_event(SB_OP_UNDO);
    while (count-- > 0)
        sb_recorder_add(recorder, &undo);
}

static sb_recorder *start(const char *path, int undos) {
    sb_recorder *recorder = NULL;
    if (path)
        remove(path);
    assert_ok(sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, &error));
    add_undos(recorder, undos);
    if (path)
        assert_ok(sb_recorder_flush(recorder, &error));
    return recorder;
}

static void replace(const char *path, const char *text) {
    assert_int_equal(rename(testing_write("incoming", text, strlen(text)), path), 0);
}

static void rewrite(const char *path, const char *text) {
    assert_string_equal(files_write(text), path);
}

static void a_file_that_lost_lines_is_made_whole(void **state) {
    const char *path = testing_path("painting.jsonl"), *earlier[] = {HEADER UNDO UNDO, HEADER UNDO, HEADER "{\"o", ""};
    for (size_t i = 0; i < 2 * COUNT_OF(earlier) + 2; i++) {
        sb_recorder *recorder = start(path, 2), *second;
        if (i < 2 * COUNT_OF(earlier))
            (i % 2 ? replace : rewrite)(path, earlier[i / 2]);
        else
            assert_int_equal(i % 2 ? remove(path) : rename(path, testing_path("moved.jsonl")), 0);
        assert_ok(sb_recorder_flush(recorder, &error));
        files_assert_text(path, HEADER UNDO UNDO);
        assert_refused(sb_recorder_open_with_settings(path, NULL, 0, NULL, &second, &error), SB_ERROR_BUSY,
                       "another program");
        add_undos(recorder, 1);
        assert_ok(sb_recorder_close(recorder, &error));
        files_assert_text(path, HEADER UNDO UNDO UNDO);
    }
}

static volatile sig_atomic_t other_file, has_written;

static void write_notes(int number) {
    has_written = write(other_file, "notes", 5) == 5;
}

// The other program has emptied the file, or made a new one, and writes only after the flush has begun.
static void a_file_that_is_being_written_is_left_alone(void **state) {
    const char *path = testing_path("painting.jsonl");
    for (int removed = 0; removed < 2; removed++) {
        sb_recorder *recorder = start(path, 2);
        assert_int_equal(removed ? remove(path) : 0, 0);
        other_file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);
        has_written = 0;
        signal(SIGALRM, write_notes);
        assert_int_equal(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL), 0);
        assert_refused(sb_recorder_flush(recorder, &error), SB_ERROR_BUSY, "another program has changed");
        assert_true(has_written && close(other_file) == 0);
        assert_refused(sb_recorder_close(recorder, &error), SB_ERROR_BUSY, "another program has changed");
        files_assert_text(path, "notes");
    }
}

static void other_content_is_kept_and_so_is_the_painting(void **state) {
    const char *path = testing_path("painting.jsonl"), *copy = testing_path("copy.jsonl");
    const char *others[] = {HEADER "{\"op\":\"stroke\"}\n", HEADER UNDO UNDO UNDO, "notes"};
    for (size_t i = 0; i < 2 * COUNT_OF(others); i++) {
        sb_recorder *recorder = start(path, 1);
        (i % 2 ? replace : rewrite)(path, others[i / 2]);
        add_undos(recorder, 1);
        assert_refused(sb_recorder_flush(recorder, &error), SB_ERROR_BUSY,
                       "painting.jsonl: another program has changed");
        assert_refused(sb_recorder_save_as(recorder, path, NULL, &error), SB_ERROR_BUSY, "painting.jsonl");
        remove(copy);
        assert_ok(sb_recorder_save_as(recorder, copy, "../wall.obj", &error));
        assert_ok(sb_recorder_close(recorder, &error));
        files_assert_text(copy, "{\"spraybake\":3,\"scene\":\"../wall.obj\"}\n" UNDO UNDO);
        files_assert_text(path, others[i / 2]);
    }
}

static void a_file_in_a_renamed_folder_still_gets_every_line(void **state) {
    assert_int_equal(mkdir(testing_path("before"), 0777), 0);
    sb_recorder *recorder = start(testing_path("before/wall.jsonl"), 1);
    assert_int_equal(rename(testing_path("before"), testing_path("after")), 0);
    add_undos(recorder, 1);
    assert_refused(sb_recorder_flush(recorder, &error), SB_ERROR_NOT_FOUND, "before/wall.jsonl");
    files_assert_text(testing_path("after/wall.jsonl"), HEADER UNDO UNDO);
    assert_int_equal(rename(testing_path("after"), testing_path("before")), 0);
    assert_ok(sb_recorder_close(recorder, &error));
}

static void a_first_write_that_fails_leaves_no_file_and_loses_nothing(void **state) {
    const char *path = testing_path("full.jsonl");
    sb_recorder *recorder = start(NULL, 2), *refused;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, usual.rlim_max});
    sb_result opened = sb_recorder_open_with_settings(path, NULL, 0, NULL, &refused, NULL);
    bool left = access(path, F_OK) == 0;
    sb_result saved = sb_recorder_save_as(recorder, path, "wall", NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_true(opened == SB_ERROR_IO && saved == SB_ERROR_IO && !left && access(path, F_OK) != 0);
    assert_refused(sb_recorder_flush(recorder, &error), SB_ERROR_NOT_FOUND, "no file yet");
    assert_ok(sb_recorder_save_as(recorder, path, NULL, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    files_assert_text(path, HEADER UNDO UNDO);
}

// The recorder's own copy passes a megabyte, and goes to a scratch file if it can make one.
static void a_long_recording_survives_with_or_without_a_scratch_file(void **state) {
    const char *path = testing_path("painting.jsonl");
    for (int scratch = 0; scratch < 2; scratch++) {
        setenv("TMPDIR", testing_path(scratch ? "." : "nowhere"), true);
        assert_ok(sb_recorder_close(start(path, 100000), &error));
        sb_recorder *recorder;
        assert_ok(sb_recorder_open_with_settings(path, NULL, 0, NULL, &recorder, &error));
        add_undos(recorder, 100000);
        assert_int_equal(truncate(path, 1200001), 0);
        assert_ok(sb_recorder_flush(recorder, &error));
        assert_int_equal(remove(path), 0);
        assert_ok(sb_recorder_close(recorder, &error));
        sb_replay_info info = files_info(path);
        assert_true(info.events == 200000 && info.torn_line == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_lost_lines_is_made_whole),
        cmocka_unit_test(a_file_that_is_being_written_is_left_alone),
        cmocka_unit_test(other_content_is_kept_and_so_is_the_painting),
        cmocka_unit_test(a_file_in_a_renamed_folder_still_gets_every_line),
        cmocka_unit_test(a_first_write_that_fails_leaves_no_file_and_loses_nothing),
        cmocka_unit_test(a_long_recording_survives_with_or_without_a_scratch_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
