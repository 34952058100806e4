// Each allocation of a scenario fails in turn, in a run of its own. The call that it is part of says so, or does
// without it; trying that call again succeeds; the result is that of a run with no failure; and nothing is left over.
//
//     test_allocation_failures [STRIDE [SCENARIO [FIRST]]]
//
// It fails every STRIDE-th allocation, and so with 1 all of them. With no arguments it takes a sample.
#include "support/histories.h"

#include "api/world.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/platform_child.h"
#include "scene/source.h"
#include "support/leaks.h"
#include "support/props.h"
#include "world/allocation_models.h"

#include <dirent.h>

static long stride, first_number = 1, injected[FAULT_SIDES];
static fault planned;
static const char *scratch_file, *export_folder;
static char warnings[4000];

// A scenario's preparations are not counted.
static void begin_faults(void) {
    faults_plan(planned);
}

static uint64_t hash_state(sb_world *world) {
    histories_state state = histories_state_of(world);
    return hash_bytes(0, &state, sizeof state);
}

static uint64_t hash_file(const char *path) {
    uint8_t *bytes;
    size_t size;
    assert_ok(platform_read_file(path, 1 << 24, &bytes, &size, &error));
    uint64_t hash = hash_bytes(0, bytes, size);
    memory_free(bytes);
    return hash;
}

// A call that is tried again may repeat its warnings.
static void keep_warning(void *user, const char *message) {
    size_t length = strlen(warnings);
    if (!strstr(warnings, message))
        snprintf(warnings + length, sizeof warnings - length, "%s\n", message);
}

static void ignore_event(void *user, const sb_event *event) {
}

static sb_world *make_level(bool keep_history) {
    sb_world_def def = histories_def();
    def.keep_history = keep_history;
    def.warn = keep_warning;
    sb_world *world = histories_level(def);
    sb_listen(world, ignore_event, NULL);
    return world;
}

// A host may go on to its next frame after an update has failed.
static void take_steps(sb_world *world, const histories_step *steps, size_t count, uint64_t stream) {
    for (size_t i = 0; i < count; i++) {
        histories_take_step(world, steps[i], &stream);
        if (i % 3 == 2)
            FAULTS_TRY(sb_update(world, &error));
    }
}

#define TAKE_STEPS(world, seed, ...)                                                                                   \
    take_steps(world, (const histories_step[]){__VA_ARGS__}, COUNT_OF(((const histories_step[]){__VA_ARGS__})), seed)

static uint64_t finish(sb_world *world, uint64_t hash) {
    hash = hash_mix(hash, hash_state(world));
    sb_world_destroy(world);
    return hash;
}

static uint64_t load(const void *path) {
    sb_world_def def = sb_make_world_def(NULL);
    def.density = 20;
    def.warn = keep_warning;
    sb_world *world;
    begin_faults();
    FAULTS_RETRY(sb_world_create(&def, &world, &error));
    FAULTS_RETRY(sb_world_load(world, path, &error));
    const scene *scene = &world->painting.scene;
    const document *document = &scene->source->document;
    char *text = cJSON_PrintUnformatted(document->json.root);
    uint64_t hash = hash_bytes(scene->fingerprint, text, strlen(text));
    cJSON_free(text);
    for (size_t i = 0; i < document->views.count; i++)
        hash = hash_bytes(hash, document->views.items[i].bytes, document->views.items[i].size);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        hash = hash_mix(hash_mix(hash, object->shape->uv_hash), 2 * object->properties.count + object->info.bends);
    }
    for (size_t i = 0; i < scene->animation.clips.count; i++)
        hash = hash_mix(hash, scene->animation.clips.items[i].tracks.count);
    for (size_t i = 0; i < scene->look.materials.count; i++)
        hash = hash_mix(hash, (uint64_t)scene->look.materials.items[i].color_map.image);
    hash = hash_mix(hash_mix(hash, scene->look.images.count), scene->look.lights.count);
    sb_world_destroy(world);
    return hash;
}

static bool in_this_process;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
sb_result __real_platform_child_start(child_process *child, const char *name, sb_error *error);

sb_result __wrap_platform_child_start(child_process *child, const char *name, sb_error *error) {
    return __real_platform_child_start(child, in_this_process ? "no-such-program" : name, error);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

// Without the import program, what it would do is done here, where its allocations can fail. Those are still
// counted for leaks, though assimp's are not.
static uint64_t convert(const void *path) {
    in_this_process = true;
    leaks_allow(true);
    uint64_t hash = load(path);
    leaks_allow(false);
    in_this_process = false;
    return hash;
}

static uint64_t lay_paint(const void *keep_history) {
    sb_world *world = make_level(keep_history);
    begin_faults();
    TAKE_STEPS(world, 1, STEP_SPRAY, STEP_SPLAT, STEP_DRIP, STEP_STENCIL, STEP_SPRAY, STEP_BALL, STEP_DECAL, STEP_FILL,
               STEP_LAYER, STEP_PICTURE, STEP_IMAGE, STEP_FADE, STEP_SPRAY, STEP_CLEAR, STEP_SPRAY, STEP_REST,
               STEP_SYMMETRY, STEP_SPRAY, STEP_MERGE, STEP_DELETE_LAYER, STEP_REMOVE_IMAGE);
    return finish(world, 0);
}

static uint64_t spawn_and_bend(const void *keep_history) {
    begin_faults();
    sb_world *world = make_level(keep_history);
    TAKE_STEPS(world, 2, STEP_SPRAY, STEP_SPAWN, STEP_BEND, STEP_SPRAY, STEP_ANIMATE, STEP_COPY, STEP_BEND, STEP_SPRAY,
               STEP_REMOVE, STEP_MOVE, STEP_SET, STEP_SPLAT, STEP_REMOVE_MESH, STEP_REMOVE, STEP_SPRAY);
    FAULTS_RETRY(sb_flush_poses(world, &error));
    return finish(world, 0);
}

static void paint_strokes(sb_world *world) {
    TAKE_STEPS(world, 3, STEP_FILL, STEP_SPRAY, STEP_STROKE, STEP_SPAWN, STEP_BEND, STEP_SPRAY, STEP_STENCIL,
               STEP_LAYER, STEP_DECAL, STEP_STROKE, STEP_ANIMATE, STEP_SPRAY, STEP_REMOVE, STEP_SPRAY, STEP_SPRAY);
}

static uint64_t undo(const void *unused) {
    sb_world *world = make_level(true);
    paint_strokes(world);
    begin_faults();
    TAKE_STEPS(world, 4, STEP_UNDO, STEP_UNDO, STEP_SPRAY, STEP_REDO, STEP_REDO, STEP_UNDO, STEP_REDO, STEP_REDO,
               STEP_UNDO);
    return finish(world, 0);
}

// The pool holds few of the wall's pages, and system memory fewer, so most of them go to the scratch file and back.
static uint64_t page_out(const void *unused) {
    sb_world_def def = histories_def();
    def.texture_size = 400;
    def.stored_budget = 20000;
    sb_world *world = props_world_from(def);
    props_wall(world, 2);
    props_set_pool(world, 30);
    begin_faults();
    for (int i = 0; i < 3; i++) {
        sb_event ray = props_ray((sb_vec3){0.1f * (float)i, 0, 1}, (sb_vec3){0}, 0xff << 8 * i, 45, 2),
                 stroke = sb_make_event(SB_OP_STROKE), undo = sb_make_event(SB_OP_UNDO);
        FAULTS_RETRY(sb_apply(world, &stroke, &error));
        FAULTS_RETRY(sb_apply(world, i < 2 ? &ray : &undo, &error));
        FAULTS_TRY(sb_update(world, &error));
    }
    FAULTS_RETRY(sb_update(world, &error));
    assert_true(sb_world_get_info(world)->scratch_bytes > 0);
    return finish(world, 0);
}

// What a streamed level asks for.
static uint64_t ship(const void *unused) {
    sb_world *world = make_level(true);
    sb_object both[] = {sb_object_find(world, "wall"), sb_object_find(world, "door")};
    TAKE_STEPS(world, 5, STEP_SPRAY, STEP_BALL, STEP_SPRAY);
    begin_faults();
    sb_score_def def = sb_make_score_def((sb_color[]){0x808080}, 1, 1);
    def.least_gap = 0.01f;
    sb_score *score;
    sb_sampler *sampler;
    void *bytes;
    size_t size;
    FAULTS_RETRY(sb_group(world, both, 2, &error));
    FAULTS_RETRY(sb_paint_save(world, both[0], &bytes, &size, &error));
    FAULTS_RETRY(sb_paint_copy(world, both[0], sb_object_find(world, "flag"), 5, 0, &error));
    FAULTS_RETRY(sb_paint_restore(world, both[1], bytes, size, 0, &error));
    FAULTS_RETRY(sb_group_move(world, both[0], props_at(0, 1, 0), &error));
    FAULTS_RETRY(sb_sampler_create(world, &sampler, &error));
    FAULTS_RETRY(sb_sampler_update(sampler, true, &error));
    FAULTS_RETRY(sb_score_create_with(world, &def, &score, &error));
    FAULTS_RETRY(sb_score_update(score, true, &error));
    const double answers[] = {sb_sampler_get(sampler, both[0], 0.5f, 0.5f).cover,
                              sb_score_get_group(score, both[0]).areas[0]};
    assert_true(answers[1] > 0);
    sb_save_free(bytes);
    sb_sampler_destroy(sampler);
    sb_score_destroy(score);
    // A restore that failed part of the way has left a stroke of its own.
    uint64_t paint = histories_state_of(world).paint;
    sb_world_destroy(world);
    return hash_bytes(paint, answers, sizeof answers);
}

// The server puts another painter's rays before the peer's own. Paint that is loaded first cannot be baked again.
static uint64_t predict(const void *loads) {
    sb_world *world = make_level(true);
    sb_end_level(world);
    if (loads) {
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff00, 30, 1));
        assert_ok(sb_save_to_file(world, false, scratch_file, &error));
        assert_ok(sb_load_from_file(world, scratch_file, &error));
    }
    begin_faults();
    sb_peer *peer;
    FAULTS_RETRY(sb_peer_create(world, 1, ignore_event, NULL, &peer, &error));
    for (int i = 0; i < 6; i++) {
        sb_event own = props_ray((sb_vec3){0.1f * (float)i, 0, 1}, (sb_vec3){0}, 0xff, 20, 1), other = own;
        own.op = i == 4 ? SB_OP_UNDO : i == 2 ? SB_OP_STROKE : own.op;
        own.author = 1, other.author = 2, other.color = 0xff0000;
        FAULTS_RETRY(sb_apply(world, &own, &error));
        FAULTS_TRY(sb_update(world, &error));
        FAULTS_RETRY(sb_peer_receive(peer, &other, &error));
        while (i % 2 && sb_peer_waiting(peer))
            FAULTS_RETRY(sb_peer_confirm(peer, &error));
    }
    sb_peer_destroy(peer);
    return finish(world, 0);
}

static void hash_change(void *sum, const sb_page_change *change) {
    for (int y = 0; change->paint && y < change->height; y++)
        *(uint64_t *)sum += hash_bytes((uint64_t)y, change->paint + 4 * y * SB_PAGE_SIZE, 8 * (size_t)change->width);
}

static uint64_t ask(const void *unused) {
    sb_world *world = make_level(true);
    sb_object wall = sb_object_find(world, "wall");
    TAKE_STEPS(world, 5, STEP_SPRAY, STEP_BALL, STEP_SPRAY);
    begin_faults();
    sb_score *score;
    sb_readback *readback;
    struct {
        sb_tally tally;
        sb_paint paint;
        float share;
    } answers;
    uint64_t pages = 0;
    FAULTS_RETRY(sb_warm_up(world, &error));
    FAULTS_RETRY(sb_score_create(world, (sb_color[]){0x808080}, 1, 1, &score, &error));
    FAULTS_RETRY(sb_readback_create(world, hash_change, &pages, &readback, &error));
    FAULTS_TRY(sb_score_update(score, false, &error));
    FAULTS_RETRY(sb_readback_update(readback, true, &error));
    FAULTS_RETRY(sb_coverage(world, wall, 0, 1, &answers.share, &error));
    FAULTS_RETRY(sb_paint_at(world, wall, 0.5f, 0.5f, &answers.paint, &error));
    sb_paint_texture(world, wall);
    TAKE_STEPS(world, 6, STEP_SPRAY, STEP_SPRAY, STEP_SPRAY);
    FAULTS_RETRY(sb_score_update(score, true, &error));
    answers.tally = sb_score_get(score, (sb_object){0});
    assert_true(answers.share > 0 && answers.tally.areas[0] > 0 && pages != 0);
    sb_readback_destroy(readback);
    sb_score_destroy(score);
    return finish(world, hash_bytes(pages, &answers, sizeof answers));
}

static uint64_t save_and_load(const void *history) {
    sb_world *world = make_level(true);
    paint_strokes(world);
    begin_faults();
    FAULTS_RETRY(sb_save_to_file(world, history, scratch_file, &error));
    FAULTS_RETRY(sb_load_from_file(world, scratch_file, &error));
    void *bytes;
    size_t size;
    FAULTS_RETRY(sb_save_to_memory(world, history, &bytes, &size, &error));
    sb_save_free(bytes);
    TAKE_STEPS(world, 7, STEP_SPRAY, STEP_UNDO, STEP_UNDO);
    return finish(world, hash_mix(hash_file(scratch_file), size));
}

static uint64_t replay_and_cache(const void *unused) {
    sb_world_def def = histories_def();
    sb_world *world;
    sb_replay *replay;
    def.texture_size = 32;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, SOURCE_DIR "/tests/save/level.gltf", &error));
    begin_faults();
    FAULTS_RETRY(sb_replay_open(SOURCE_DIR "/tests/save/version_2.jsonl", &replay, &error));
    FAULTS_RETRY(sb_replay_seek(replay, world, 3, false, &error));
    FAULTS_RETRY(sb_cache_save(world, scratch_file, &error));
    FAULTS_RETRY(sb_cache_load(world, scratch_file, &error));
    FAULTS_RETRY(sb_replay_seek(replay, world, INFINITY, false, &error));
    sb_replay_close(replay);
    return finish(world, 0);
}

// A listener cannot fail, so the flush tells of an event that was left out, and the host adds it again.
static sb_result record_event(sb_recorder *recorder, const sb_event *event, sb_error *error) {
    sb_recorder_add(recorder, event);
    return sb_recorder_flush(recorder, error);
}

static uint64_t record(const void *unused) {
    sb_world_def def = histories_def();
    sb_event event = sb_make_event(SB_OP_MESH);
    event.mesh = 1, event.data = "bytes", event.data_size = 5;
    remove(scratch_file);
    begin_faults();
    for (int sitting = 0; sitting < 2; sitting++) {
        sb_recorder *recorder;
        FAULTS_RETRY(sb_recorder_open_with_settings(scratch_file, "level", 1, &def, &recorder, &error));
        FAULTS_RETRY(record_event(recorder, &event, &error));
        assert_ok(sb_recorder_close(recorder, &error));
        event = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff, 10, 1);
    }
    return hash_file(scratch_file);
}

static sb_world *paint_model(const char *path) {
    sb_world_def def = histories_def();
    def.texture_size = 16;
    def.warn = keep_warning;
    sb_world *world = props_world_from(def);
    assert_ok(sb_world_load(world, path, &error));
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.object = sb_object_at(world, 0);
    fill.opacity = 0.5f, fill.layer = 1, fill.finish = SB_FINISH_CHROME;
    props_apply(world, fill);
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff, 10, 1));
    assert_ok(sb_update(world, &error));
    return world;
}

static uint64_t draw(const void *path) {
    sb_world *world = paint_model(path);
    sb_renderer *renderer;
    sb_view view = sb_make_view(12, 10);
    uint8_t pixels[2][12 * 10 * 3];
    begin_faults();
    FAULTS_RETRY(sb_renderer_create(world, &renderer, &error));
    for (int i = 0; i < 2; i++) {
        view.quality = i ? SB_QUALITY_MEDIUM : SB_QUALITY_LOW;
        view.mode = i ? SB_MODE_BAKED : SB_MODE_SPLIT;
        FAULTS_RETRY(sb_render_pixels(renderer, &view, pixels[i], &error));
    }
    sb_renderer_destroy(renderer);
    return finish(world, hash_bytes(0, pixels, sizeof pixels));
}

static sb_result write_export(sb_world *world, int atlas, sb_error *error) {
    sb_export_def def = sb_make_export_def();
    def.atlas = atlas;
    def.layers = true;
    def.preset = SB_PRESET_UNREAL;
    sb_export *job;
    sb_result result = sb_export_begin_with(world, export_folder, &def, &job, error);
    for (float progress = 0; result == SB_OK && progress < 1;)
        result = sb_export_step(job, true, &progress, error);
    sb_export_end(job);
    return result;
}

// Each run replaces the export of the run before.
static uint64_t export_world(sb_world *world, int atlas) {
    begin_faults();
    FAULTS_RETRY(write_export(world, atlas, &error));
    uint64_t sum = 0;
    DIR *listing = opendir(export_folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s/%s", export_folder, entry->d_name);
        sum += *entry->d_name == '.' ? 0 : hash_bytes(hash_file(file), entry->d_name, strlen(entry->d_name));
    }
    assert_true(listing && closedir(listing) == 0 && sum != 0);
    return finish(world, sum);
}

static uint64_t export(const void *path) {
    return export_world(paint_model(path), 0);
}

static uint64_t export_atlas(const void *path) {
    return export_world(paint_model(path), 6);
}

// The model is write_parts's, and the ray reaches all three.
static uint64_t export_shared(const void *path) {
    sb_world *world = paint_model(path);
    props_apply(world, props_ray((sb_vec3){0, 0, 3}, (sb_vec3){0}, 0xff00, 40, 1));
    assert_ok(sb_update(world, &error));
    return export_world(world, 0);
}

typedef struct scenario {
    const char *name;
    uint64_t (*run)(const void *input);
    const void *input;
    long sample_stride;
} scenario;

static uint64_t run_with(const scenario *scenario, fault fault) {
    long before[] = {faults_live(FAULT_CPU), faults_live(FAULT_GPU)};
    planned = fault;
    *warnings = '\0';
    faults_plan((struct fault){0});
    uint64_t hash = scenario->run(scenario->input);
    assert_int_equal(faults_live(FAULT_CPU), before[FAULT_CPU]);
    assert_int_equal(faults_live(FAULT_GPU), before[FAULT_GPU]);
    return hash_bytes(hash, warnings, strlen(warnings));
}

// Memory that stays short also fails whatever a call does to recover, so each fault is tried both ways.
static void survives_every_fault(void **state) {
    const scenario *scenario = *state;
    uint64_t wanted = run_with(scenario, (fault){0});
    long step = stride ? stride : scenario->sample_stride, count = 0;
    for (fault_side side = 0; side < FAULT_SIDES; side++)
        for (long try = 0;; try++) {
            long number = first_number + (step > 1 ? try * step : try / 2);
            if (run_with(scenario, (fault){side, number, try % 2}) != wanted)
                testing_fail(__FILE__, __LINE__, "the result differs. The warnings were: %s", warnings);
            if (!faults_happened())
                break;
            injected[side]++, count++;
        }
    assert_true(count > 0);
    planned.number = 0;
}

static int name_the_fault(void **state) {
    if (planned.number)
        print_error("The fault was in allocation %ld on the %s%s.\n", planned.number, planned.side ? "GPU" : "CPU",
                    planned.lasts ? ", and in the rest of that call's" : "");
    return 0;
}

int main(int count, char **arguments) {
    const char *gltf = write_gltf(), *obj = write_obj(), *yes = "yes";
    const char *ply = models_text(
        "model.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                     "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                     "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    scratch_file = testing_path("scratch");
    export_folder = testing_path("export");
    faults_install();
    testing_gl(); // the context outlives every scenario
    stride = count > 1 ? strtol(arguments[1], NULL, 10) : 0;
    first_number = count > 3 ? strtol(arguments[3], NULL, 10) : 1;
    scenario scenarios[] = {{"load_gltf", load, gltf, 5},
                            {"load_obj", load, obj, 23},
                            {"convert_obj", convert, obj, 7},
                            {"load_ply", load, ply, 5},
                            {"convert_dae", convert, SOURCE_DIR "/tests/import/flag.dae", 13},
                            {"convert_fbx", convert, SOURCE_DIR "/tests/import/gate.fbx", 13},
                            {"paint", lay_paint, yes, 17},
                            {"paint_without_history", lay_paint, NULL, 13},
                            {"spawn", spawn_and_bend, yes, 41},
                            {"spawn_without_history", spawn_and_bend, NULL, 37},
                            {"undo", undo, NULL, 17},
                            {"page", page_out, NULL, 101},
                            {"ship", ship, NULL, 61},
                            {"predict", predict, NULL, 17},
                            {"predict_on_loaded_paint", predict, yes, 7},
                            {"ask", ask, NULL, 17},
                            {"save", save_and_load, yes, 29},
                            {"save_without_history", save_and_load, NULL, 31},
                            {"replay", replay_and_cache, NULL, 101},
                            {"record", record, NULL, 5},
                            {"draw", draw, gltf, 23},
                            {"export_gltf", export, gltf, 101},
                            {"export_obj", export, obj, 101},
                            {"export_atlas", export_atlas, gltf, 101},
                            {"export_shared", export_shared, write_parts(), 101}};
    struct CMUnitTest tests[COUNT_OF(scenarios)];
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        tests[i] = (struct CMUnitTest){scenarios[i].name, survives_every_fault, NULL, name_the_fault, &scenarios[i]};
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%ld faults on the CPU and %ld on the GPU\n", injected[FAULT_CPU], injected[FAULT_GPU]);
    return failed;
}
