// The tool is killed at random moments of an export, most often one over an earlier export. The folder then holds one
// whole export, or has no manifest and none of an export's files, or has a manifest that says it is incomplete. The
// next export leaves nothing of the one that was killed.
//
//     test_export_kills [KILLS]
#include "support/children.h"

#include "base/json.h"

#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>

static long wanted_kills = 4;
static const char *model, *recordings[2], *error_file;

static child start_export(int which, const char *folder) {
    const char *tool = BUILD_DIR "/spraybake-cli";
    return children_start(
        (const char *[]){tool, "bake", model, recordings[which], "--out", folder, "--texture-size", "64", NULL},
        error_file);
}

static void export_whole(int which, const char *folder) {
    child tool = start_export(which, folder);
    assert_true(children_wait(tool));
    close(tool.output);
}

static char *read_file(const char *folder, const char *name, size_t *size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return children_read(path, size);
}

// Of the files' names and bytes. It is 0 if there is none.
static uint64_t hash_folder(const char *folder, bool with_parts) {
    uint64_t sum = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (*entry->d_name == '.' || (!with_parts && strstr(entry->d_name, ".part")))
            continue;
        size_t size;
        char *bytes = read_file(folder, entry->d_name, &size);
        sum += hash_bytes(hash_bytes(1, entry->d_name, strlen(entry->d_name)), bytes, size);
        free(bytes);
    }
    assert_true(listing && closedir(listing) == 0);
    return sum;
}

static bool says_incomplete(const char *folder) {
    size_t size;
    char *text = read_file(folder, "manifest.json", &size);
    cJSON *manifest = cJSON_Parse(text);
    bool incomplete =
        cJSON_IsTrue(cJSON_GetObjectItem(manifest, "incomplete")) && !cJSON_GetObjectItem(manifest, "objects");
    cJSON_Delete(manifest);
    free(text);
    return incomplete;
}

// The files change places in a moment, so half of the kills are timed by that. False if the tool finished first.
static bool kill_export(int which, const char *folder, uint64_t *stream) {
    bool renaming = hash_random(stream, 0, 1) < 0.5f;
    int watch = inotify_init1(IN_CLOEXEC), changes = (int)hash_random(stream, 1, 14);
    assert_true(inotify_add_watch(watch, folder, renaming ? IN_MOVED_TO | IN_DELETE : IN_CREATE) >= 0);
    child tool = start_export(which, folder);
    struct pollfd waits[] = {{watch, POLLIN, 0}, {tool.output, 0, 0}};
    while (changes > 0 && poll(waits, 2, -1) > 0 && !waits[1].revents) {
        _Alignas(struct inotify_event) char events[4096];
        ssize_t size = read(watch, events, sizeof events);
        for (ssize_t at = 0; at < size; changes--)
            at += (ssize_t)(sizeof(struct inotify_event) + ((struct inotify_event *)(events + at))->len);
    }
    bool killed = children_kill_soon(tool, renaming ? 0 : 0.02f, stream);
    close(tool.output);
    close(watch);
    return killed;
}

static void a_killed_export_never_passes_as_whole(void **state) {
    uint64_t whole[2], stream = 1;
    for (int which = 0; which < 2; which++) {
        const char *folder = testing_path(which ? "second" : "first");
        export_whole(which, folder);
        whole[which] = hash_folder(folder, true);
    }
    long unchanged = 0, incomplete = 0, replaced = 0, kills = 0;
    for (int round = 0; kills < wanted_kills; round++) {
        char name[32];
        snprintf(name, sizeof name, "round%d", round);
        const char *folder = testing_path(name);
        assert_int_equal(mkdir(folder, 0777), 0);
        int which = round % 2;
        for (int try = 0; try < 12 && kills < wanted_kills; try++) {
            uint64_t before = hash_folder(folder, false);
            bool killed = kill_export(which, folder, &stream), marked = says_incomplete(folder);
            uint64_t after = hash_folder(folder, false);
            assert_true(marked ? killed : after == whole[which] || (killed && after == before));
            kills += killed;
            *(marked ? &incomplete : after == before ? &unchanged : &replaced) += killed;
            if (try % 2 || kills == wanted_kills) {
                export_whole(which, folder);
                assert_int_equal(hash_folder(folder, true), whole[which]);
            }
            which ^= hash_folder(folder, false) == whole[which];
        }
    }
    print_message("%ld kills: %ld left the folder as it was, %ld marked incomplete, and %ld replaced\n", kills,
                  unchanged, incomplete, replaced);
}

static const char *write_text(const char *name, const char *text) {
    return testing_write(name, text, strlen(text));
}

// The staged manifest is what marks the other staged files as an export's, so a kill must not find them without it.
static void the_staged_manifest_is_the_last_left_over_to_go(void **state) {
    enum { LEFT_OVERS = 21 };
    const char *folder = testing_path("crashed");
    assert_int_equal(mkdir(folder, 0777), 0);
    for (int i = 0; i < LEFT_OVERS; i++) {
        char name[64];
        snprintf(name, sizeof name, "crashed/part%d_paint.png.0.part", i);
        write_text(i == LEFT_OVERS / 2 ? "crashed/manifest.json.0.part" : name, "cut short");
    }
    int watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK), deleted = 0;
    assert_true(inotify_add_watch(watch, folder, IN_DELETE) >= 0);
    export_whole(0, folder);
    _Alignas(struct inotify_event) char events[4096];
    ssize_t size = read(watch, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        assert_int_equal(strcmp(event->name, "manifest.json.0.part") == 0, ++deleted == LEFT_OVERS);
        at += (ssize_t)(sizeof *event + event->len);
    }
    assert_int_equal(deleted, LEFT_OVERS);
    close(watch);
}

// Each recording paints an object that the other does not, and both paint a third.
int main(int count, char **arguments) {
    wanted_kills = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_kills;
    model =
        write_text("walls.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no left\nf 1 2 3\no middle\nf 1 2 3\no right\nf 1 2 3\n");
    recordings[0] = write_text("red.jsonl", "{\"spraybake\": 2}\n"
                                            "{\"op\": \"fill\", \"object\": \"left\", \"color\": \"#ff0000\"}\n"
                                            "{\"op\": \"fill\", \"object\": \"middle\", \"color\": \"#ff0000\"}\n");
    recordings[1] = write_text("blue.jsonl", "{\"spraybake\": 2}\n"
                                             "{\"op\": \"fill\", \"object\": \"middle\", \"color\": \"#0000ff\"}\n"
                                             "{\"op\": \"fill\", \"object\": \"right\", \"color\": \"#0000ff\"}\n");
    error_file = testing_path("errors");
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_killed_export_never_passes_as_whole),
                                       cmocka_unit_test(the_staged_manifest_is_the_last_left_over_to_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
