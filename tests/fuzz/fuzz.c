#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "base/platform.h"

#include <glob.h>
#include <unistd.h>

static ARRAY(fuzz_input) seeds;

// This takes the place of the C library's, so that no run waits for the disk.
int fsync(int fd) {
    return 0;
}

void fuzz_broken(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, promise);
    abort();
}

void fuzz_add_seed(const void *bytes, size_t size) {
    fuzz_input seed = {malloc(size), size};
    REQUIRE(seed.bytes && size <= FUZZ_MOST_BYTES && array_push(&seeds, seed));
    memcpy(seed.bytes, bytes, size);
}

void fuzz_add_seed_files(const char *pattern) {
    char whole[1000];
    glob_t found;
    snprintf(whole, sizeof whole, "%s/%s", SOURCE_DIR, pattern);
    REQUIRE(glob(whole, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fuzz_input file;
        REQUIRE_OK(platform_read_file(found.gl_pathv[i], FUZZ_MOST_BYTES, &file.bytes, &file.size, &error));
        fuzz_add_seed(file.bytes, file.size);
        memory_free(file.bytes);
    }
    globfree(&found);
}

const fuzz_input *fuzz_seeds(size_t *count) {
    if (seeds.count == 0)
        fuzz_make_seeds();
    *count = seeds.count;
    return seeds.items;
}

void fuzz_write(const char *path, const void *bytes, size_t size) {
    remove(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

bool fuzz_starts_with(const uint8_t *bytes, size_t size, const char *text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}
