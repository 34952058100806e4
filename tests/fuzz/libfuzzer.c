// Drives a target with libFuzzer, whose own edits alternate with those of mutate.c.
#include "fuzz/fuzz.h"

#include <sys/stat.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

static unsigned long long runs, accepted;

static void report(void) {
    fprintf(stderr, "The reader accepted %llu of %llu inputs.\n", accepted, runs);
}

// If the first argument is a corpus folder, the seeds are put in it.
int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    size_t seed_count;
    const fuzz_input *seeds = fuzz_seeds(&seed_count);
    struct stat status;
    bool folder = *count > 1 && stat((*arguments)[1], &status) == 0 && S_ISDIR(status.st_mode);
    for (size_t i = 0; folder && i < seed_count; i++) {
        char path[1000];
        snprintf(path, sizeof path, "%s/seed-%zu", (*arguments)[1], i);
        fuzz_write(path, seeds[i].bytes, seeds[i].size);
    }
    return atexit(report);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned random) {
    static uint8_t room[FUZZ_MOST_BYTES];
    if (random % 3 == 0 || size > sizeof room)
        return LLVMFuzzerMutate(bytes, size, most);
    size = fuzz_mutate(memcpy(room, bytes, size), size, random);
    size = size < most ? size : most;
    memcpy(bytes, room, size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    runs++;
    accepted += fuzz_run(bytes, size);
    return 0;
}
