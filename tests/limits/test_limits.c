// Input past a stated limit is refused with that limit, within caps on the library's memory and on processor time. With
// --long it also tries the limits that take seconds to reach.
#include "limits/inputs.h"
#include "save/saves.h"

#include "formats/save.h"
#include "scene/mesh_def.h"

#include <malloc.h>
#include <stdatomic.h>

static bool is_long;
static atomic_size_t held_bytes;
static size_t most_bytes = SIZE_MAX;
static double deadline;

static void *reallocate(void *user, void *block, size_t size) {
    size_t before = malloc_usable_size(block);
    void *moved = size <= most_bytes && held_bytes - before <= most_bytes - size ? realloc(block, size) : NULL;
    if (moved)
        held_bytes += malloc_usable_size(moved) - before;
    return moved;
}

static void *allocate(void *user, size_t size) {
    return reallocate(user, NULL, size);
}

static void release(void *user, void *block) {
    held_bytes -= malloc_usable_size(block);
    free(block);
}

// The quick caps leave room for the sanitizers.
static void start_caps(bool slow) {
    most_bytes = (size_t)(slow ? 2500 : 300) << 20;
    deadline = inputs_processor_seconds() + (slow ? 30 : 5);
}

static void check_refusal(sb_result result, const sb_error *error, const char *words) {
    double left = deadline - inputs_processor_seconds();
    most_bytes = SIZE_MAX;
    if (result == SB_OK || result == SB_ERROR_MEMORY || !strstr(error->message, words) || left < 0)
        testing_fail(__FILE__, __LINE__, "wanted '%s', got '%s' with %.1f s left", words, error->message, left);
    if (is_long)
        print_message("%.2f s left: %s\n", left, words);
}

typedef struct refusal {
    const char *words, *text; // the text is for inputs_expand
    bool slow;
} refusal;

#define NODE "'nodes': [{'mesh': 0}],"
#define ZEROS(count, type) ", {'componentType': 5126, 'count': " count ", 'type': '" type "'}"
// Accessor 6 holds the indices 1, 2 and 40,000,000, and accessor 7 that many positions.
#define WIDE                                                                                                           \
    ", {'bufferView': 1, 'byteOffset': 4, 'componentType': 5125, 'count': 3, 'type': 'SCALAR'}" ZEROS("40000001",      \
                                                                                                      "VEC3")
#define WIDE_PRIMITIVE "{'attributes': {'POSITION': 7}, 'indices': 6}"
#define INSTANCES "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 6}}}"
#define MORPHS(positions, count)                                                                                       \
    "{'primitives': [{'attributes': {'POSITION': " positions "}, 'targets': [<" count ",{}>]}]}"
#define MORPH_CHANNEL(node) "{'sampler': 0, 'target': {'node': " node ", 'path': 'weights'}}"
// The header of a PNG of 16,384 pixels a side, and of one that is a pixel wider.
#define LARGEST_PNG "iVBORw0KGgoAAAANSUhEUgAAQAAAAEAACAAAAAAAAAAA"
#define TOO_LARGE_PNG "iVBORw0KGgoAAAANSUhEUgAAQAEAAEAACAAAAAAAAAAA"
#define TEXTURED(count, png)                                                                                           \
    "]," NODE "'images': [<" count ",{'uri': 'data:;base64," png "'}>], 'textures': [<" count ",{'source': #}>],"      \
    "'materials': [<" count ",{'emissiveTexture': {'index': #}}>],"                                                    \
    "'meshes': [{'primitives': [<" count ",{'attributes': {'POSITION': 0}, 'material': #}>]}]}"

static const refusal models[] = {
    {"triangles; the limit is 16000000",
     INPUTS_GLTF ZEROS("48000003", "VEC3") "]," NODE "'meshes': [{'primitives': [{'attributes': {'POSITION': 6}}]}]}"},
    {"objects; the limit is 100000", INPUTS_GLTF "], 'nodes': [<100001,{'mesh': 0}>]," INPUTS_MESH "}"},
    {"objects; the limit is 100000",
     INPUTS_GLTF ZEROS("80000000", "VEC3") "], 'nodes': [{'mesh': 0," INSTANCES "}]," INPUTS_MESH "}"},
    {"nest deeper than the limit of 1000", INPUTS_GLTF "], 'scenes': [{'nodes': [0]}], 'nodes': [{'children': [0]}]}"},
    {"more nodes than the limit of 1000000",
     INPUTS_GLTF
     "], 'scenes': [{'nodes': [<999,0>]}], 'nodes': [{'children': [<999,1>]}, {'children': [<999,2>]}, {}]}",
     true},
    {"more vertices than the limit of 48000000",
     INPUTS_GLTF WIDE "]," NODE "'meshes': [{'primitives': [<2," WIDE_PRIMITIVE ">]}]}"},
    {"vertices in all; the limit is 134217728",
     INPUTS_GLTF WIDE "], 'nodes': [<1000,{'mesh': #}>], 'meshes': [<1000,{'primitives': [" WIDE_PRIMITIVE "]}>]}",
     true},
    {"values; the limit is 268435456",
     INPUTS_GLTF ZEROS("90000000",
                       "VEC3") "]," NODE "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 6}}]}]}"},
    {"more joints than the limit of 65534", INPUTS_GLTF
     "], 'nodes': [{'mesh': 0, 'skin': 0}], 'skins': [{'joints': [<65535,0>]}], 'meshes': [" INPUTS_SKINNED "]}"},
    {"joints of objects in all; the limit is 8388608",
     INPUTS_GLTF
     "], 'nodes': [<1000,{'mesh': 0, 'skin': 0}>], 'skins': [{'joints': [<65534,0>]}], 'meshes': [" INPUTS_SKINNED "]}",
     true},
    {"morph targets; the limit is 1024", INPUTS_GLTF "]," NODE "'meshes': [" MORPHS("0", "1025") "]}"},
    {"morph weights of nodes in all; the limit is 8388608",
     INPUTS_GLTF "], 'nodes': [<9000,{'mesh': 0}>], 'meshes': [" MORPHS("0", "1024") "]}"},
    {"vertices; the limit is 67108864",
     INPUTS_GLTF ZEROS("65538", "VEC3") ZEROS("1", "SCALAR") ZEROS("1024", "SCALAR") "]," NODE "'meshes': [" MORPHS(
         "6",
         "1024") "],"
                 "'animations': [{'samplers': [{'input': 7, 'output': 8}], 'channels': [" MORPH_CHANNEL("0") "]}]}"},
    {"vertices times morph targets in all; the limit is 268435456",
     INPUTS_GLTF ZEROS("65535", "VEC3") ZEROS("1", "SCALAR")
         ZEROS("1024", "SCALAR") "], 'nodes': [<99,{'mesh': #}>],"
                                 "'meshes': [<99," MORPHS("6", "1024") ">], 'animations': [{'samplers': [{'input': 7, "
                                                                       "'output': 8}], 'channels': [<99," MORPH_CHANNEL(
                                                                           "#") ">]}]}",
     true},
    {"more numbers than the limit of 268435456",
     INPUTS_GLTF ZEROS("200000000", "SCALAR") "]," NODE "'meshes': [" MORPHS(
         "0", "1") "],"
                   "'animations': [{'samplers': [{'input': 6, 'output': 6}], 'channels': [" MORPH_CHANNEL("0") "]}]}"},
    {"names and custom properties in all; the limit is 268435456",
     INPUTS_GLTF ZEROS("100000", "VEC3") "], 'nodes': [{'mesh': 0, 'extras': {'a': '<100000:abcdefghij>'}," INSTANCES
                                         "}]," INPUTS_MESH "}",
     true},
    {"the limit is 16384 a side", INPUTS_GLTF TEXTURED("1", TOO_LARGE_PNG)},
    {"pixels of textures in all; the limit is 8589934592", INPUTS_GLTF TEXTURED("33", LARGEST_PNG "AAAAAElEQVQAAAAA")},
    {"bytes of buffers and images in all; the limit is 8589934592",
     INPUTS_GLTF_WITH("", ", <99,{'extensions': {'EXT_meshopt_compression': {'buffer': 0, 'byteLength': 88,"
                          "'mode': 'ATTRIBUTES', 'count': 1000000, 'byteStride': 256}}}>") "]," NODE INPUTS_MESH "}"},
    {"its meshopt mode, count or byteStride",
     INPUTS_GLTF_WITH("", ", {'extensions': {'EXT_meshopt_compression': {'buffer': 0, 'byteLength': 88,"
                          "'mode': 'ATTRIBUTES', 'count': 1000000, 'byteStride': 256}}}") "]," NODE INPUTS_MESH "}"},
    {"bytes of buffers and images in all; the limit is 8589934592",
     INPUTS_GLTF ZEROS("16000000",
                       "VEC3") "]," NODE "'meshes': [{'primitives': [<99,{'attributes': {'POSITION': 6}, 'indices': 0,"
                               "'extensions': {'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': "
                               "{'POSITION': 0}}}}>]}]}"},
    {"more extensions than the limit of 1024", INPUTS_GLTF "], 'extensionsRequired': [<1025,'a#'>]}"},
};

static void gltf_files_are_refused(void **state) {
    for (const refusal *model = models; model < models + COUNT_OF(models); model++) {
        if (model->slow && !is_long)
            continue;
        const char *path = inputs_write("model.gltf", model->text, 0);
        sb_world *world = props_world_from(sb_make_world_def(NULL));
        sb_error error = {0};
        start_caps(model->slow);
        check_refusal(sb_world_load(world, path, &error), &error, model->words);
        sb_world_destroy(world);
    }
}

// The mesh events' data are headers alone, whose counts are one past each limit.
static const refusal recordings[] = {
    {"longer than the limit of 16777216 bytes",
     "{'op': 'layer', 'name': '<262145:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef>'}\n"},
    {"more than the limit of 65536 values", "{'op': 'stroke', 'a': [<65537,0>]}\n"},
    {"nested deeper than the limit of 64 levels", "{'op': 'stroke', 'a': <9999:[>}\n"},
    {"layer: 16 is not from 0 to 15", "{'op': 'layer', 'layer': 16}\n"},
    {"the limit of 65536 authors", "<65537:{'op': 'stencil', 'image': 0, 'author': #}\n>"},
    {"the limit is 4096 a side", "{'op': 'image', 'image': 1, 'png': '" LARGEST_PNG "'}\n"},
    {"the limit is 16000000 triangles", "{'op': 'mesh', 'mesh': 1, 'data': 'AwAAAAEk9AAAAAAAAAAAAAkAAAAA'}\n"},
    {"65536 joints and 0 morph targets; the limits are",
     "{'op': 'mesh', 'mesh': 1, 'data': 'AwAAAAEAAAAAAAEAAAAAAAkAAAAA'}\n"},
    {"0 joints and 1025 morph targets; the limits are",
     "{'op': 'mesh', 'mesh': 1, 'data': 'AwAAAAEAAAAAAAAAAQQAAAkAAAAA'}\n"},
    {"do not fit the counts and flags", "{'op': 'mesh', 'mesh': 1, 'data': 'AGzcAgAk9AAAAAAAAAAAAAkAAAAA'}\n"},
    {"the limit of 100000 objects",
     "{'op': 'mesh', 'mesh': 1, 'data': '" INPUTS_CLOTH
     "'}\n<100001:{'op': 'add', 'mesh': 1, 'object': 'a#', 'position': [#, 0, 0]}\n>",
     true},
};

static const char *write_recording(const char *events) {
    char text[1000];
    snprintf(text, sizeof text, "{'spraybake': 2}\n%s", events);
    return inputs_write("events.jsonl", text, 0);
}

static void recordings_are_refused(void **state) {
    for (const refusal *recording = recordings; recording < recordings + COUNT_OF(recordings); recording++) {
        if (recording->slow && !is_long)
            continue;
        const char *path = write_recording(recording->text);
        sb_world *world = props_world_from(sb_make_world_def(NULL));
        sb_replay *replay;
        sb_error error = {0};
        start_caps(recording->slow);
        sb_result result = sb_replay_open(path, &replay, &error);
        check_refusal(result == SB_OK ? sb_replay_seek(replay, world, INFINITY, false, &error) : result, &error,
                      recording->words);
        sb_replay_close(replay);
        sb_world_destroy(world);
    }
}

static void a_packet_cannot_claim_more_than_it_holds(void **state) {
    uint8_t bytes[100];
    size_t size;
    sb_event event = sb_make_event(SB_OP_MESH);
    event.mesh = 1;
    event.data = "data";
    event.data_size = 4;
    assert_ok(sb_event_encode(&event, bytes, sizeof bytes, &size, &error));
    memset(bytes + size - 8, 0xff, 4);
    sb_error error = {0};
    start_caps(false);
    check_refusal(sb_event_decode(bytes, size, &event, NULL, &error), &error, "data: is cut short");
}

// All of its events have one time, so a seek to an earlier time could not divide them.
static void a_replay_can_be_stopped_after_any_event(void **state) {
    sb_world *world = props_world_from(sb_make_world_def(NULL));
    sb_replay *replay;
    assert_ok(sb_replay_open(write_recording("<3:{'op': 'image', 'image': 1#, 'png': '" INPUTS_PNG "'}\n>"), &replay,
                             &error));
    for (int step = 1; step <= 3; step++) {
        bool arrived;
        assert_ok(sb_replay_seek_for(replay, world, INFINITY, false, 0, &arrived, &error));
        assert_int_equal(sb_world_get_info(world)->last_image, 9 + step);
        assert_int_equal(arrived, step == 3);
    }
    sb_replay_close(replay);
    sb_world_destroy(world);
}

static void write_added_objects(byte_stream *stream, uint32_t triangles, uint32_t objects) {
    uint32_t *indices = calloc(3 * (size_t)triangles, sizeof *indices);
    size_t size;
    scene_mesh mesh = {
        .mesh = {
            .vertex_count = 1, .triangle_count = triangles, .positions = &(vec3s){0}, .triangles = (void *)indices}};
    void *data = mesh_def_pack(&mesh, &size);
    stream_write(stream, (uint32_t[]){0, 1, 1, 0}, 16);
    stream_write_run(stream, data, size);
    sb_save_free(data);
    free(indices);
    stream_write(stream, (uint32_t[]){0, objects}, 8);
    for (uint32_t i = 0; i < objects; i++) {
        const sb_pose pose = props_at(0, 0, 0);
        stream_write_run(stream, "a", 2);
        stream_write(stream, (uint32_t[]){SAVED_REMOVED, 0}, 8);
        STREAM_WRITE(stream, pose);
        stream_write(stream, (float[]){1, 1, 1 + (float)i, 1}, 16);
        stream_write(stream, (uint32_t[6]){64, 64}, 24);
        STREAM_WRITE(stream, pose);
        STREAM_WRITE(stream, pose);
        stream_write(stream, (uint32_t[5]){0}, 20);
    }
}

// It takes the header and the layers from an empty world's save.
static void a_save_cannot_ask_for_endless_unwrapping(void **state) {
    enum { HEADER = sizeof SAVE_MAGIC + 40, LAYER = 25 };
    sb_world *world = props_world(64);
    save empty = saves_make(world, false);
    byte_stream stream = {0};
    stream_write(&stream, empty.bytes, HEADER + SB_MAX_LAYERS * LAYER);
    write_added_objects(&stream, 100000, 641);
    stream_write_checksum(&stream);
    sb_error error = {0};
    start_caps(false);
    check_refusal(sb_load_from_memory(world, stream.bytes.items, stream.bytes.count, &error), &error,
                  "64100000 triangles; the limit is 64000000");
    sb_save_free(stream.bytes.items);
    sb_save_free(empty.bytes);
    sb_world_destroy(world);
}

static void an_export_is_refused_before_it_starts(void **state) {
    sb_world *world = props_world(64);
    sb_export_def def = sb_make_export_def();
    def.max_size = SB_MAX_IMAGE_SIZE + 1;
    sb_export *job;
    sb_error error = {0};
    start_caps(false);
    check_refusal(sb_export_begin_with(world, testing_path("export"), &def, &job, &error), &error,
                  "the limit is 16384");
    sb_world_destroy(world);
}

int main(int count, char **arguments) {
    is_long = count > 1 && strcmp(arguments[1], "--long") == 0;
    if (sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, NULL) != SB_OK)
        return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(gltf_files_are_refused),
                                       cmocka_unit_test(recordings_are_refused),
                                       cmocka_unit_test(a_packet_cannot_claim_more_than_it_holds),
                                       cmocka_unit_test(a_replay_can_be_stopped_after_any_event),
                                       cmocka_unit_test(a_save_cannot_ask_for_endless_unwrapping),
                                       cmocka_unit_test(an_export_is_refused_before_it_starts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
