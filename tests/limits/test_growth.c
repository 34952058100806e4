// Ten times the input costs about ten times as much.
//
//     test_growth [--long [INPUT]]
//
// The cost is the bytes that the library asks its allocator for, which are the same in every run. With --long the
// inputs are large, and processor time is compared too.
#include "limits/inputs.h"
#include "save/saves.h"
#include "support/stand_in_paint.h"

#include <stdatomic.h>
#include <unistd.h>

// This takes the place of the C library's, so that thousands of PNGs do not wait for the disk.
int fsync(int fd) {
    return 0;
}

enum { QUICK_SIZE = 200 };
enum { LOAD, PLAY, BAKE, SAVE, RESTORE, EXPORT, STEPS };
static const char *const step_names[] = {"load", "play", "bake", "save", "restore", "export"};

// What is done once the model is loaded and the recording is played. A painting that outgrows the default budget gets
// the least one, so that its tenth pays for paging too.
enum { BAKES = 1, EXPORTS = 2, NO_HISTORY = 4, EACH_SECOND = 8, LEAST_BUDGET = 16 };

typedef struct input {
    const char *name;
    long most; // N in the larger of the two runs with --long
    int flags;
    const char *file, *model, *events; // the last two are for inputs_expand, and either may be NULL
} input;

#define GLTF "model.gltf", INPUTS_GLTF
#define LEVEL NULL, NULL
#define RAY "'dir': [0, 0, -1], 'color': '\\u0023ff0000', 'angle': 20, 'amount': 0.001"
#define SPRAY "'op': 'spray', 'from': [0, 0, 1], " RAY
#define MESH "{'op': 'mesh', 'mesh': 1, 'data': '" INPUTS_CLOTH "'}\n"
#define ADD "{'op': 'add', 't': #, 'mesh': 1, 'object': 'a#', 'position': [#0.0, 9, 0]}\n"
#define SPRAY_ADDED "{'op': 'spray', 'from': [#0.2, 9.2, 1], " RAY "}\n"
#define REST "'op': 'rest', 'position': [0, 1, 0], 'rotation': [0, 0, 0, 1], 'from_start': true, "
#define CHANNEL(node) "{'sampler': 0, 'target': {'node': " node ", 'path': 'translation'}}"

static const input kinds[] = {
    {"objects", 20000, EXPORTS,
     GLTF "], 'nodes': [<N,{'name': 'a', 'mesh': #}>], 'materials': [<N,{}>],"
          "'meshes': [<N,{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': #}]}>]}"},
    {"instances", 30000, EXPORTS, GLTF "], 'nodes': [<N,{'mesh': 0, 'translation': [#, 0, 0]}>]," INPUTS_MESH "}"},
    {"GPU instances", 30000, EXPORTS,
     GLTF ", {'componentType': 5126, 'count': @, 'type': 'VEC3'}]," INPUTS_MESH ", 'nodes': [{'mesh': 0,"
          "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 6}}}}]}"},
    {"nodes", 500000, EXPORTS, GLTF "], 'nodes': [{'mesh': 0}, <N,{}>]," INPUTS_MESH "}"},
    {"materials", 50000, EXPORTS,
     GLTF "], 'nodes': [{'mesh': 0}], 'materials': [<N,{}>],"
          "'meshes': [{'primitives': [<N,{'attributes': {'POSITION': 0}, 'material': #}>]}]}"},
    {"primitives of one accessor", 30000, EXPORTS,
     GLTF
     ", {'bufferView': 1, 'componentType': 5125, 'count': 3, 'type': 'SCALAR'},"
     "{'componentType': 5126, 'count': @0, 'type': 'VEC3', 'sparse': {'count': 3, 'values': {'bufferView': 0},"
     "'indices': {'bufferView': 1, 'componentType': 5125}}}], 'nodes': [{'mesh': 0}],"
     "'meshes': [{'primitives': [<N,{'attributes': {'POSITION': 7, 'NORMAL': 7, 'TANGENT': 7}, 'indices': 6}>]}]}"},
    {"instances of many primitives", 50000, 0,
     GLTF "], 'nodes': [<N,{'mesh': 0}>], 'meshes': [{'primitives': [<N,{'attributes': {'POSITION': 0}}>]}]}"},
    {"lights", 100000, 0,
     GLTF "], 'nodes': [{'mesh': 0}, <N,{'extensions': {'KHR_lights_punctual': {'light': #}}}>]," INPUTS_MESH
          ", 'extensions': {'KHR_lights_punctual': {'lights': [<N,{'type': 'point'}>]}}}"},
    {"joints", 60000, EXPORTS,
     GLTF "], 'nodes': [<N,{}>, {'mesh': 0, 'skin': 0}], 'skins': [{'joints': [<N,#>]}], 'meshes': [" INPUTS_SKINNED
          "], 'animations': [{'samplers': [{'input': 4, 'output': 5}], 'channels': [<N," CHANNEL("#") ">]}]}",
     "<20:{'op': 'animate', 'clip': 0, 'at': 0.#}\n>"},
    {"clips", 100000, EXPORTS,
     GLTF "], 'nodes': [{'mesh': 0}]," INPUTS_MESH ", 'animations': [<N,{'name': 'c#',"
          "'samplers': [{'input': 4, 'output': 5}], 'channels': [" CHANNEL("0") "]}>]}",
     "<N:{'op': 'animate', 'clip': 'c#', 'at': 0.5}\n>"},
    {"keys", 20000000, EXPORTS,
     GLTF ", {'componentType': 5126, 'count': @, 'type': 'SCALAR'}, {'componentType': 5126, 'count': @, 'type': 'VEC3'}"
          "], 'nodes': [{'mesh': 0}]," INPUTS_MESH
          ", 'animations': [{'samplers': [{'input': 6, 'output': 7}], 'channels': [" CHANNEL("0") "]}]}",
     "<1000:{'op': 'animate', 'clip': 0}\n>"},
    {"levels of detail", 20000, EXPORTS,
     GLTF "], 'nodes': [<N,{'name': 'a#_LOD0', 'mesh': 0}, {'name': 'a#_LOD1', 'mesh': 0}>]," INPUTS_MESH "}"},
    {"hidden nodes", 30000, EXPORTS,
     GLTF "], 'nodes': [{'mesh': 0}, <N,{'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': "
          "false}}}>]," INPUTS_MESH "}"},
    {"VRM materials", 30000, EXPORTS,
     GLTF "], 'nodes': [{'mesh': 0}], 'materials': [<N,{}>], 'extensions': {'VRM': {'materialProperties': [<N,{}>]}},"
          "'meshes': [{'primitives': [<N,{'attributes': {'POSITION': 0}, 'material': #}>]}]}"},
    {"rests and groups", 30000, 0, GLTF "], 'nodes': [<N,{'name': 'a#', 'mesh': 0}>]," INPUTS_MESH "}",
     "<N:{" REST "'object': 'a#'}\n{" REST "'object': 'gone#'}\n{'op': 'set', 'object': 'a#', 'group': 1#}\n>"},
    {"OBJ objects", 10000, 0, "model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n<N:o a#\nf 1 2 3\n>"},
    {"PLY faces", 500000, 0, "model.ply",
     "ply\nformat ascii 1.0\nelement vertex @\nproperty float x\nproperty float y\nproperty float z\nelement face @\n"
     "property list uchar int vertex_indices\nend_header\n<N:# 1 0.#\n><N:3 0 1 #\n>"},
    {"strokes", 50000, BAKES, LEVEL, "<N:{'op': 'stroke'}\n{" SPRAY "}\n>"},
    {"authors", 50000, BAKES, LEVEL, "<N:{'author': #, " SPRAY "}\n><N:{'op': 'undo', 'author': #}\n>"},
    {"authors with stencils and no history", 30000, BAKES | EACH_SECOND | NO_HISTORY, LEVEL,
     "{'op': 'image', 'image': 1, 'png': '" INPUTS_PNG "'}\n<N:{'op': 'stencil', 't': #, 'author': #, 'image': 1,"
     "'position': [0, 0, 0.5], 'rotation': [0, 0, 0, 1], 'width': 1, 'height': 1}\n"
     "{'op': 'spray', 'author': #, 'from': [0, 99, 1], " RAY "}\n>"},
    {"undo and redo", 10000, BAKES | EACH_SECOND, LEVEL,
     "<N:{'op': 'stroke', 't': #0.0}\n{" SPRAY "}\n{'op': 'undo', 't': #1.0}\n{'op': 'redo', 't': #2.0}\n>"},
    {"undoing everything", 20000, BAKES | EACH_SECOND, LEVEL,
     "<N:{'op': 'stroke'}\n{" SPRAY "}\n>{'op': 'stroke', 't': 1}\n<N:{'op': 'undo'}\n>"
     "{'op': 'stroke', 't': 2}\n<N:{'op': 'redo'}\n>"},
    {"redoing fades", 20000, BAKES | EACH_SECOND, LEVEL,
     "<N:{'op': 'stroke'}\n{'op': 'fade', 'object': 'wall'}\n>{'op': 'stroke', 't': 1}\n<N:{'op': 'undo'}\n>"
     "{'op': 'stroke', 't': 2}\n<N:{'op': 'redo'}\n>"},
    {"pictures", 200000, BAKES, LEVEL, "<N:{'op': 'image', 'image': 1#, 'png': '" INPUTS_PNG "'}\n>"},
    {"removed pictures", 50000, BAKES | EACH_SECOND, LEVEL,
     "<N:{'op': 'image', 't': #, 'image': 1#, 'png': '" INPUTS_PNG "'}\n{'op': 'remove_image', 'image': 1#}\n>"},
    {"mirrors", 30000, BAKES, LEVEL,
     "<N:{'op': 'symmetry', 'author': #, 'from': [0, 0, 0], 'dir': [1, 0, 0]}\n{'author': #, " SPRAY "}\n>"},
    {"merged and deleted layers", 5000, BAKES, LEVEL,
     "<N:{'op': 'stroke'}\n{'layer': 1, " SPRAY "}\n{'op': 'merge', 'layer': 1, 'into': 0}\n"
     "{'op': 'layer', 'layer': 2, 'order': #, 'undoable': true}\n{'op': 'delete_layer', 'layer': 2}\n>"},
    {"meshes", 200000, BAKES, LEVEL, "<N:{'op': 'mesh', 'mesh': 1#, 'data': '" INPUTS_CLOTH "'}\n>"},
    {"spawns", 90000, BAKES, LEVEL, MESH "<N:" ADD ">"},
    {"painted spawns", 20000, BAKES | EXPORTS | LEAST_BUDGET, LEVEL, MESH "<N:" ADD SPRAY_ADDED ">"},
    {"removed spawns", 20000, BAKES | EACH_SECOND, LEVEL,
     MESH "<N:" ADD SPRAY_ADDED "{'op': 'remove', 'object': 'a#'}\n>"},
    {"bends", 50000, 0, LEVEL, MESH "<N:" ADD "{'op': 'bend', 'object': 'a#'}\n>"},
};

typedef struct cost {
    double bytes, seconds;
} cost;

static bool is_long;
static atomic_size_t asked_bytes;

static void *reallocate(void *user, void *block, size_t size) {
    asked_bytes += size;
    return realloc(block, size);
}

static void *allocate(void *user, size_t size) {
    return reallocate(user, NULL, size);
}

static void release(void *user, void *block) {
    free(block);
}

// Adds the cost of everything since the last call.
static void lap(cost *total) {
    static cost last;
    cost now = {(double)asked_bytes, inputs_processor_seconds()};
    total->bytes += now.bytes - last.bytes;
    total->seconds += now.seconds - last.seconds;
    last = now;
}

static void play(const input *input, sb_world *world, const char *path, cost *costs) {
    sb_replay *replay;
    assert_ok(sb_replay_open(path, &replay, &error));
    const sb_replay_info *info = sb_replay_get_info(replay);
    for (long second = 0; info->applied < info->events; second++) {
        uint64_t before = info->applied;
        assert_ok(sb_replay_seek(replay, world, input->flags & EACH_SECOND ? (double)second : INFINITY, false, &error));
        lap(&costs[PLAY]);
        if (input->flags & BAKES && info->applied > before)
            assert_ok(sb_update(world, &error));
        lap(&costs[BAKE]);
    }
    sb_replay_close(replay);
}

static void measure(const input *input, long n, cost *costs) {
    char events[2000];
    snprintf(events, sizeof events, "{'spraybake': 3}\n%s", input->events ? input->events : "");
    const char *recording = inputs_write("events.jsonl", events, n);
    const char *model = input->file ? inputs_write(input->file, input->model, n) : SOURCE_DIR "/tests/save/level.gltf";
    sb_world_def def = input->flags & BAKES ? testing_world_def() : sb_make_world_def(NULL);
    def.texture_size = 16;
    def.paint_budget = input->flags & LEAST_BUDGET ? SB_MIN_PAINT_BUDGET : def.paint_budget;
    def.keep_history = !(input->flags & NO_HISTORY);
    sb_world *world = props_world_from(def);
    if (input->flags & BAKES)
        assert_ok(sb_warm_up(world, &error));
    lap(&(cost){0});
    assert_ok(sb_world_load(world, model, &error));
    lap(&costs[LOAD]);
    play(input, world, recording, costs);
    if (input->flags & BAKES) {
        save made = saves_make(world, true);
        lap(&costs[SAVE]);
        assert_ok(sb_load_from_memory(world, made.bytes, made.size, &error));
        lap(&costs[RESTORE]);
        sb_save_free(made.bytes);
    }
    if (input->flags & EXPORTS) {
        static int exports;
        snprintf(events, sizeof events, "export-%d", exports++);
        assert_ok(stand_in_export(world, testing_path(events), &error));
        lap(&costs[EXPORT]);
    }
    sb_world_destroy(world);
}

// Work that grows with the square would cost 100 times as much. Arrays double, and a larger input fits the caches
// worse, hence the margin. A step that costs too little to measure passes, and a disturbed time is measured again.
static void grows_linearly(void **state) {
    const input *input = *state;
    const double most_ratio = 22, least_bytes = 1e5, least_seconds = 0.1;
    long n = is_long ? input->most : QUICK_SIZE;
    bool linear = false;
    for (int tries = 0; tries < 3 && !linear; tries++) {
        cost small[STEPS] = {0}, large[STEPS] = {0};
        measure(input, n / 10, small);
        measure(input, n, large);
        assert_true(large[LOAD].bytes > 0);
        linear = true;
        for (int step = 0; step < STEPS; step++) {
            if (large[step].bytes > fmax(least_bytes, most_ratio * small[step].bytes))
                testing_fail(__FILE__, __LINE__, "%s takes %.0f bytes, and %.0f for a tenth", step_names[step],
                             large[step].bytes, small[step].bytes);
            if (is_long && large[step].seconds >= least_seconds) {
                print_message("%ld %s: %s takes %.2f s, %.1f times as long as for a tenth\n", n, input->name,
                              step_names[step], large[step].seconds, large[step].seconds / small[step].seconds);
                linear &= large[step].seconds <= most_ratio * small[step].seconds;
            }
        }
    }
    assert_true(linear);
}

int main(int count, char **arguments) {
    is_long = count > 1 && strcmp(arguments[1], "--long") == 0;
    struct CMUnitTest tests[COUNT_OF(kinds)];
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        tests[i] = (struct CMUnitTest){kinds[i].name, grows_linearly, .initial_state = (void *)&kinds[i]};
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    if (sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, NULL) != SB_OK)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
