// libFuzzer's way into the model readers that are the engine's own. The text decides which: glTF and GLB, PLY, the
// records and curves of an FBX file, the restating of DAE, or else the restating of OBJ together with MTL. assimp is
// not run.
#include "import/dae_text.h"
#include "import/fbx_curve.h"
#include "import/fbx_graph.h"
#include "import/gltf_file.h"
#include "import/mtl.h"
#include "import/obj_text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool starts_with(const uint8_t *bytes, size_t size, const char *text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

static void check_object(const model *read, const animation_state *state, const model_node *node) {
    const mesh *mesh = &read->meshes.items[node->mesh];
    const animation_binding *binding = &read->animation.bindings.items[node->source.binding];
    require(mesh_check(mesh, NULL) == SB_OK);
    animation_pose(&read->animation, state, node->source.binding);
    if (binding->joint_count == 0)
        return;
    require(mesh->deform->joint_count == binding->joint_count && mesh->deform->morph_count == binding->morph_count);
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->deform->influences; i++)
        require(mesh->deform->joints[i] < binding->joint_count);
    mat4s *joints = malloc(binding->joint_count * sizeof *joints);
    require(joints);
    animation_joint_matrices(&read->animation, state, node->source.binding, joints);
    free(joints);
}

static void check_model(const char *path) {
    model read;
    if (import_model(path, NULL, NULL, &read, NULL) != SB_OK)
        return;
    animation_state state;
    require(animation_state_start(&state, &read.animation));
    animation_evaluate(&read.animation, 0, 0.4f, &state);
    for (size_t n = 0; n < read.nodes.count; n++)
        check_object(&read, &state, &read.nodes.items[n]);
    animation_state_free(&state);
    model_free(&read);
}

// Version 1 goes to assimp.
static bool is_gltf_2(const char *path) {
    model_file file;
    document document = {0};
    bool read = model_file_open(&file, path, NULL, NULL, NULL) == SB_OK &&
                gltf_file_read(&file, &document, NULL) == SB_OK && file.format == FORMAT_GLTF;
    document_free(&document);
    model_file_close(&file);
    return read;
}

static void check_file(const uint8_t *bytes, size_t size, const char *ending) {
    char path[] = "/tmp/spraybake-fuzz-XXXXXX.ext";
    memcpy(path + sizeof path - 4, ending, 3);
    int descriptor = mkstemps(path, 4);
    require(descriptor >= 0 && write(descriptor, bytes, size) == (ssize_t)size && close(descriptor) == 0);
    if (*ending == 'p' || is_gltf_2(path))
        check_model(path);
    unlink(path);
}

static void check_fbx(const uint8_t *bytes, size_t size) {
    fbx_graph graph = {0};
    require(fbx_graph_read(&graph, (const char *)bytes, size));
    for (size_t i = 0; i < graph.objects.count; i++) {
        fbx_curve curve = {0};
        fbx_records_property(graph.objects.items[i].record, "d|X", &curve.constant, 1);
        fbx_curve_read(graph.objects.items[i].record, &curve);
        fbx_curve_sample(&curve, 0.4);
        free(curve.keys);
    }
    fbx_graph_free(&graph);
}

static void check_text(const uint8_t *bytes, size_t size) {
    model_file file = {.path = "fuzz"};
    char *text = NULL;
    if (starts_with(bytes, size, "<")) {
        require((text = malloc(size)));
        memcpy(text, bytes, size);
        dae_text_restate(&file, &text, &size, NULL);
    } else if (starts_with(bytes, size, "Kaydara") || starts_with(bytes, size, "; FBX")) {
        check_fbx(bytes, size);
    } else {
        mtl_library library = {0};
        require(mtl_read(&library, &file, (const char *)bytes, size));
        mtl_free(&library);
        obj_text_restate(&file, (const char *)bytes, size, &text, &size, NULL);
    }
    free(text);
    model_file_close(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (starts_with(bytes, size, "ply"))
        check_file(bytes, size, "ply");
    else if (!starts_with(bytes, size, "{") && !starts_with(bytes, size, "glTF"))
        check_text(bytes, size);
    else if (!memmem(bytes, size, "draco", 5))
        check_file(bytes, size, "glb");
    return 0;
}
