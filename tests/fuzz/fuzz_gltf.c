// Fuzzes the glTF reader and editor: a model is loaded, posed, and written as model.glb with paint on it.
#include "fuzz/models.h"

#include "import/gltf_file.h"

// The one that ends in .glb has its JSON and its buffer in chunks.
void fuzz_make_seeds(void) {
    fuzz_add_seed_files("tests/save/level.gltf");
    fuzz_add_seed_files("tests/fuzz/seeds/*.gltf");
    fuzz_add_seed_files("tests/fuzz/seeds/*.glb");
}

// Version 1 goes to assimp and Draco data to libdraco, whose faults are not looked for here.
static bool needs_assimp(const char *path, const uint8_t *bytes, size_t size) {
    if (memmem(bytes, size, "draco", 5))
        return true;
    model_file file;
    document document = {0};
    bool old = model_file_open(&file, path, NULL, NULL, NULL) == SB_OK &&
               gltf_file_read(&file, &document, NULL) == SB_OK && file.format != FORMAT_GLTF;
    document_free(&document);
    model_file_close(&file);
    return old;
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    static const char *path;
    if (!path)
        path = testing_path("input.gltf");
    fuzz_write(path, bytes, size);
    return !needs_assimp(path, bytes, size) && models_check(path, true);
}
