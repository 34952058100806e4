// Drives a target with no libFuzzer: its seeds, then the same few edits of them on every run.
//
//   fuzz_NAME RUNS     is the ordinary test
//   fuzz_NAME 0 FILE   runs one input, such as a finding
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "base/platform.h"

// The copy has no spare room, so that a sanitizer sees a read past its end.
static bool run_copy(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + !size);
    REQUIRE(copy);
    bool accepted = fuzz_run(memcpy(copy, bytes, size), size);
    free(copy);
    return accepted;
}

int main(int count, char **arguments) {
    REQUIRE(count > 1);
    size_t runs = strtoul(arguments[1], NULL, 10), accepted = 0, seed_count;
    const fuzz_input *seeds = fuzz_seeds(&seed_count);
    REQUIRE(seed_count > 0);
    for (size_t i = 0; i < seed_count; i++)
        REQUIRE(run_copy(seeds[i].bytes, seeds[i].size));
    for (int i = 2; i < count; i++) {
        fuzz_input file;
        REQUIRE_OK(platform_read_file(arguments[i], INT32_MAX, &file.bytes, &file.size, &error));
        printf("%s: %s\n", arguments[i], run_copy(file.bytes, file.size) ? "accepted" : "refused");
        memory_free(file.bytes);
    }
    for (size_t run = 0; run < runs; run++) {
        static uint8_t bytes[FUZZ_MOST_BYTES];
        size_t size = seeds[run % seed_count].size;
        memcpy(bytes, seeds[run % seed_count].bytes, size);
        for (size_t edit = 0; edit <= run / seed_count % 3; edit++)
            size = fuzz_mutate(bytes, size, 3 * run + edit);
        accepted += run_copy(bytes, size);
    }
    printf("The reader accepted %zu of %zu edited inputs.\n", accepted, runs);
    // Otherwise the edits would test only the reader's first checks, or nothing.
    REQUIRE(runs == 0 || (accepted > runs / 20 && accepted < runs));
    return 0;
}
