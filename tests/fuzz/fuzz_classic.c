// Fuzzes what the engine itself reads of the formats other than glTF. The first bytes say which: PLY, FBX, DAE, STL,
// MTL or else OBJ. assimp never sees the input, since its faults are not looked for here.
#include "fuzz/models.h"

#include "base/platform_child.h"
#include "import/dae_text.h"
#include "import/fbx_graph.h"
#include "import/mtl.h"
#include "import/obj_text.h"
#include "import/prescan.h"
#include "support/leaks.h"
#include "support/models.h"

// While assimp reads a good FBX or MTL file, the linker gives the engine's own reader this in its place.
static fuzz_input swapped;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
bool __real_fbx_graph_read(fbx_graph *graph, const char *bytes, size_t size);
bool __real_mtl_read(mtl_library *library, model_file *file, const char *text, size_t size);

bool __wrap_fbx_graph_read(fbx_graph *graph, const char *bytes, size_t size) {
    return __real_fbx_graph_read(graph, (const char *)swapped.bytes, swapped.size);
}

bool __wrap_mtl_read(mtl_library *library, model_file *file, const char *text, size_t size) {
    return __real_mtl_read(library, file, (const char *)swapped.bytes, swapped.size);
}

// Those readers must run in this process, where the fuzzer sees them, as they do if the import program is missing.
sb_result __wrap_platform_child_start(child_process *child, const char *name, sb_error *error) {
    return error_set(error, SB_ERROR_NOT_FOUND, "%s is not wanted", name);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

static const char *ply_path, *stl_path, *obj_path, *good_obj_path;

void fuzz_make_seeds(void) {
    fuzz_add_seed_files("tests/import/*.dae");
    fuzz_add_seed_files("tests/import/*.fbx");
    const char *patterns[] = {"tests/fuzz/seeds/*.fbx", "tests/fuzz/seeds/*.ply", "tests/fuzz/seeds/*.stl",
                              "tests/fuzz/seeds/*.mtl", "tests/fuzz/seeds/*.obj"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        fuzz_add_seed_files(patterns[i]);
    ply_path = testing_path("input.ply");
    stl_path = testing_path("input.stl");
    obj_path = testing_path("input.obj");
    models_picture("picture.png");
    models_picture("picture_normal.png");
    models_picture("picture.1001.png");
    models_text("good.mtl", "newmtl brick\nnewmtl glass\nnewmtl tiles\n");
    good_obj_path = models_text("good.obj", "mtllib good.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                                            "usemtl brick\nf 1/1 2/2 3/3\nusemtl glass\nf 3/3 2/2 1/1\n"
                                            "usemtl tiles\nf 2/2 3/3 1/1\n");
}

static bool prescan(const char *path, const uint8_t *bytes, size_t size) {
    model_file file;
    fuzz_write(path, bytes, size);
    bool good = model_file_open(&file, path, NULL, NULL, NULL) == SB_OK && prescan_file(&file, NULL) == SB_OK;
    model_file_close(&file);
    return good;
}

static bool restate(const uint8_t *bytes, size_t size, bool dae) {
    model_file file = {.path = "input"};
    char *text = dae ? memory_calloc(size + 1, 1) : NULL;
    REQUIRE(text || !dae);
    sb_result result = dae ? (memcpy(text, bytes, size), dae_text_restate(&file, &text, &size, NULL))
                           : obj_text_restate(&file, (const char *)bytes, size, &text, &size, NULL);
    memory_free(text);
    model_file_close(&file);
    return result == SB_OK;
}

static bool check_fbx(void) {
    leaks_allow(true);
    bool accepted = models_check(SOURCE_DIR "/tests/import/gate.fbx", false);
    leaks_allow(false);
    return accepted;
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    swapped = (fuzz_input){(uint8_t *)bytes, size};
    if (fuzz_starts_with(bytes, size, "ply")) {
        fuzz_write(ply_path, bytes, size);
        return models_check(ply_path, false);
    }
    if (fuzz_starts_with(bytes, size, "Kaydara") || fuzz_starts_with(bytes, size, "; FBX"))
        return check_fbx();
    if (fuzz_starts_with(bytes, size, "newmtl"))
        return models_check(good_obj_path, false);
    if (fuzz_starts_with(bytes, size, "solid"))
        return prescan(stl_path, bytes, size);
    bool dae = fuzz_starts_with(bytes, size, "<");
    return (dae || prescan(obj_path, bytes, size)) && restate(bytes, size, dae);
}
