// A file reaches the disk before it takes its name, and its folder after. This file stands in for fsync.
#include "base/platform.h"
#include "support/testing.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *watched;
static char synced[200];
static int failure;

// Notes what is synced, its size, and whether the watched path exists yet.
int fsync(int fd) {
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    size_t length = strlen(synced);
    const char *when = access(watched, F_OK) == 0 ? "after" : "before";
    if (S_ISDIR(status.st_mode))
        snprintf(synced + length, sizeof synced - length, "folder %s;", when);
    else
        snprintf(synced + length, sizeof synced - length, "%d bytes %s;", (int)status.st_size, when);
    errno = failure;
    return failure ? -1 : 0;
}

static sb_result save(const char *name, int fsync_failure, sb_error *error) {
    watched = testing_path(name);
    failure = fsync_failure;
    *synced = '\0';
    staged_file file;
    assert_int_equal(platform_stage(&file, watched, error), SB_OK);
    fputs("paint", file.stream);
    sb_result result = platform_commit(&file, error);
    platform_discard(&file);
    return result;
}

static void a_saved_file_is_synced_and_then_its_folder(void **state) {
    assert_ok(save("whole", 0, &error));
    assert_string_equal(synced, "5 bytes before;folder after;");
}

static void a_file_that_did_not_reach_the_disk_does_not_take_its_name(void **state) {
    assert_refused(save("lost", EIO, &error), SB_ERROR_IO, "lost: Input/output error");
    assert_int_equal(access(watched, F_OK), -1);
    assert_ok(save("on a file system with no fsync", EINVAL, &error));
}

static void a_new_recordings_name_is_synced(void **state) {
    watched = testing_path("recording");
    failure = 0;
    *synced = '\0';
    locked_file file;
    assert_ok(platform_lock(&file, watched, &error));
    assert_true(platform_write_tail(&file, 0, "ray", 3) && platform_unlock(&file));
    assert_string_equal(synced, "folder after;3 bytes after;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_file_is_synced_and_then_its_folder),
        cmocka_unit_test(a_file_that_did_not_reach_the_disk_does_not_take_its_name),
        cmocka_unit_test(a_new_recordings_name_is_synced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
