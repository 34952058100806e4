// An export and the folder around it: strangers' files, failed writes, and being abandoned or painted over midway.
#include "base/hash.h"
#include "exports.h"
#include "support/props.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sb_world *painted_wall(int texture_size) {
    sb_world *world = exports_open(models_wall("{" MODELS_SQUARE "}", "{}"), texture_size);
    exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
    return world;
}

// Of the names and contents of the folder's files.
static uint64_t digest(const char *folder) {
    uint64_t sum = 0;
    DIR *listing = opendir(folder);
    if (!listing)
        abort();
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_type == DT_DIR)
            continue;
        size_t size;
        uint8_t *bytes = exports_read(folder, entry->d_name, &size);
        sum += hash_bytes(hash_bytes(0, entry->d_name, strlen(entry->d_name)), bytes, size);
        free(bytes);
    }
    closedir(listing);
    return sum;
}

static void expect_text(const char *name, const char *text) {
    size_t size;
    uint8_t *bytes = exports_read(testing_path(""), name, &size);
    assert_string_equal((char *)bytes, text);
    free(bytes);
}

static void only_its_own_files_are_replaced_and_deleted(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("mixed");
    assert_int_equal(mkdir(folder, 0777), 0);
    models_text("mixed/wall_paint.png", "mine");
    models_text("mixed/scene.glb.0.part", "mine");
    assert_int_equal(symlink(models_text("target", "mine"), testing_path("mixed/wall_1_color.png")), 0);
    for (int again = 0; again < 2; again++) {
        assert_ok(sb_world_export(world, folder, &error));
        assert_string_equal(exports_listed(folder, 0, "paint"), "wall_2_paint.png");
    }
    sb_reset(world);
    sb_export_def blank = sb_make_export_def();
    blank.keep_paint = false;
    assert_ok(exports_run(world, folder, blank, &error));
    assert_int_equal(access(testing_path("mixed/wall_2_paint.png"), F_OK), -1);
    expect_text("mixed/wall_paint.png", "mine");
    expect_text("mixed/scene.glb.0.part", "mine");
    expect_text("mixed/wall_1_color.png", "mine");

    models_text("mixed/manifest.json", "{\"generator\": \"Spraybake\", \"objects\": [{\"paint\": \"../keep.png\"}]}");
    models_text("keep.png", "mine");
    assert_int_equal(remove(testing_path("mixed/model.glb")), 0);
    assert_ok(sb_world_export(world, folder, &error));
    expect_text("keep.png", "mine");
    sb_world_destroy(world);
}

static void another_programs_manifest_or_scene_is_refused(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("taken"),
               *names[] = {"taken/scene.glb", "taken/model.glb", "taken/manifest.json"};
    assert_int_equal(mkdir(folder, 0777), 0);
    for (int i = 0; i < 3; i++) {
        models_text(names[i], "{}");
        uint64_t before = digest(folder);
        assert_refused(exports_run(world, folder, sb_make_export_def(), &error), SB_ERROR_IO, names[i]);
        assert_int_equal(digest(folder), before);
    }
    sb_world_destroy(world);
}

static void files_that_are_no_longer_written_go(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("older");
    assert_int_equal(mkdir(folder, 0777), 0);
    models_text("older/manifest.json", "{\"generator\": \"Spraybake 1.0.0\", \"objects\": [{\"finish\": \"a.png\"}]}");
    models_text("older/a.png", "old");
    models_text("older/scene.glb", "old");
    sb_export_def def = sb_make_export_def();
    def.scene_glb = false;
    assert_ok(exports_run(world, folder, def, &error));
    assert_int_equal(access(testing_path("older/model.glb"), F_OK), 0);
    assert_int_equal(access(testing_path("older/scene.glb"), F_OK) & access(testing_path("older/a.png"), F_OK), -1);
    sb_world_destroy(world);
}

static void painted_export_outlives_a_bare_one(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("kept");
    assert_ok(sb_world_export(world, folder, &error));
    uint64_t before = digest(folder);
    sb_reset(world);
    assert_refused(sb_world_export(world, folder, &error), SB_ERROR_ARGUMENT, "no paint to export");
    assert_int_equal(digest(folder), before);
    sb_world_destroy(world);
}

static void second_export_into_a_folder_is_refused(void **state) {
    sb_world *world = painted_wall(64);
    sb_export *job;
    assert_ok(sb_export_begin_with(world, testing_path("twice"), NULL, &job, &error));
    assert_refused(sb_world_export(world, testing_path("twice"), &error), SB_ERROR_BUSY, "another export");
    for (float progress = 0; progress < 1;)
        assert_ok(sb_export_step(job, true, &progress, &error));
    assert_ok(sb_world_export(world, testing_path("twice"), &error));
    sb_export_end(job);
    sb_world_destroy(world);
}

// With its temporary file gone, scene.glb cannot be put in place after model.glb has been.
static void half_replaced_folder_says_so_and_is_repaired(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("half");
    sb_export *job;
    sb_error failure = {0};
    assert_ok(sb_export_begin_with(world, folder, NULL, &job, &error));
    assert_int_equal(remove(testing_path("half/scene.glb.0.part")), 0);
    for (float progress = 0; progress < 1 && sb_export_step(job, true, &progress, &failure) == SB_OK;)
        continue;
    sb_export_end(job);
    assert_non_null(strstr(failure.message, "incomplete"));
    cJSON *manifest = exports_manifest(folder);
    assert_true(cJSON_IsTrue(exports_at(manifest, "incomplete")) && !exports_at(manifest, "objects"));
    cJSON_Delete(manifest);
    assert_ok(exports_run(world, folder, sb_make_export_def(), &error));
    assert_string_equal(exports_listed(folder, 0, "paint"), "wall_paint.png");
    sb_world_destroy(world);
}

// A limit on file sizes stands in for a full disk. As it rises, each of the files is the first to fail.
static void failed_write_leaves_the_earlier_export(void **state) {
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("full");
    assert_ok(sb_world_export(world, folder, &error));
    uint64_t before = digest(folder);
    exports_spray(world, 0.2f, 0, 0x00ff00, SB_FINISH_MATTE);
    assert_ok(sb_update(world, &error));
    // The limit also meets a driver that writes its shader cache meanwhile, or that keeps its memory in a file as
    // lavapipe does. These exports let it take all that it will need.
    for (int i = 0; i < 20; i++)
        assert_ok(sb_world_export(world, testing_path("practice"), &error));
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    bool png_failed = false, glb_failed = false;
    for (rlim_t limit = 100;; limit += limit / 3) {
        sb_error error = {0};
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max});
        sb_result result = sb_world_export(world, folder, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        if (result == SB_OK)
            break;
        assert_non_null(strstr(error.message, "File too large"));
        assert_int_equal(digest(folder), before);
        png_failed |= strstr(error.message, ".png: ") != NULL;
        glb_failed |= strstr(error.message, ".glb: ") != NULL;
    }
    assert_true(png_failed && glb_failed && digest(folder) != before);
    sb_world_destroy(world);
}

static void read_only_folder_is_refused_at_once(void **state) {
    enum { NOBODY = 65534 };
    sb_world *world = painted_wall(64);
    const char *folder = testing_path("locked");
    assert_ok(sb_world_export(world, folder, &error));
    uint64_t before = digest(folder);
    uid_t user = geteuid();
    assert_int_equal(chmod(testing_path(""), 0755) | chmod(folder, 0555), 0);
    assert_int_equal(seteuid(user ? user : NOBODY), 0); // root may write anywhere
    sb_error error = {0};
    sb_export *job;
    sb_result result = sb_export_begin_with(world, folder, NULL, &job, &error);
    assert_int_equal(seteuid(user), 0);
    assert_int_equal(chmod(folder, 0755), 0);
    assert_int_equal(result, SB_ERROR_IO);
    assert_non_null(strstr(error.message, "Permission denied"));
    assert_int_equal(digest(folder), before);
    sb_world_destroy(world);
}

static void abandoning_at_any_step_leaves_the_earlier_export(void **state) {
    sb_world *world = painted_wall(200);
    const char *folder = testing_path("abandoned");
    assert_ok(sb_world_export(world, folder, &error));
    uint64_t before = digest(folder);
    exports_spray(world, 0.2f, 0, 0x00ff00, SB_FINISH_MATTE);
    float progress = 0;
    for (int steps = 0; progress < 1; steps++) {
        assert_int_equal(digest(folder), before);
        sb_export *job;
        assert_ok(sb_export_begin_with(world, folder, NULL, &job, &error));
        for (int i = 0; i < steps; i++)
            assert_ok(sb_export_step(job, true, &progress, &error));
        sb_export_end(job);
    }
    assert_int_not_equal(digest(folder), before);
    sb_world_destroy(world);
}

static void painting_goes_on_between_steps(void **state) {
    sb_world *world = painted_wall(1536);
    const char *folder = testing_path("busy");
    sb_export *job;
    assert_ok(sb_export_begin_with(world, folder, NULL, &job, &error));
    int steps = 0;
    for (float progress = 0; progress < 1; steps++) {
        float earlier = progress;
        assert_ok(sb_export_step(job, steps > 3, &progress, &error));
        assert_between(progress, earlier, 1);
        if (steps < 3)
            exports_spray(world, 0.3f, 0.3f, 0x00ff00, SB_FINISH_CHROME);
        assert_ok(sb_update(world, &error));
    }
    sb_export_end(job);
    assert_between(steps, 5, INFINITY);
    exports_decoded paint = exports_image(folder, 0, "paint");
    assert_pixel(paint, 0.5, 0.5, 0xff0000);
    free(paint.pixels);
    sb_world_destroy(world);
}

// The pool is small, so the export's pages are evicted while the world has moved on from them.
static void export_holds_the_painting_as_it_began(void **state) {
    for (int change = 0; change < 4; change++) {
        sb_world *world = painted_wall(512);
        props_set_pool(world, 30);
        sb_export_def def = sb_make_export_def();
        def.layers = true;
        sb_event stroke = sb_make_event(SB_OP_STROKE), other = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff, 25, 1);
        other.layer = (uint32_t)change % 2;
        props_apply(world, stroke);
        props_apply(world, other);
        assert_ok(exports_run(world, testing_path("still"), def, &error));
        sb_export *job;
        assert_ok(sb_export_begin_with(world, testing_path("changing"), &def, &job, &error));
        if (change == 1)
            props_apply(world, sb_make_event(SB_OP_UNDO));
        if (change == 2)
            assert_ok(sb_object_remove(world, sb_object_find(world, "wall"), &error));
        if (change == 3)
            sb_reset(world);
        for (float progress = 0; progress < 1;) {
            other.color = 0x00ff00, other.angle = 45, other.finish = SB_FINISH_CHROME;
            props_apply(world, other);
            assert_ok(sb_update(world, &error));
            assert_ok(sb_export_step(job, true, &progress, &error));
        }
        sb_export_end(job);
        assert_int_equal(digest(testing_path("changing")), digest(testing_path("still")));
        sb_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_own_files_are_replaced_and_deleted),
        cmocka_unit_test(another_programs_manifest_or_scene_is_refused),
        cmocka_unit_test(files_that_are_no_longer_written_go),
        cmocka_unit_test(painted_export_outlives_a_bare_one),
        cmocka_unit_test(second_export_into_a_folder_is_refused),
        cmocka_unit_test(half_replaced_folder_says_so_and_is_repaired),
        cmocka_unit_test(failed_write_leaves_the_earlier_export),
        cmocka_unit_test(read_only_folder_is_refused_at_once),
        cmocka_unit_test(abandoning_at_any_step_leaves_the_earlier_export),
        cmocka_unit_test(painting_goes_on_between_steps),
        cmocka_unit_test(export_holds_the_painting_as_it_began),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
