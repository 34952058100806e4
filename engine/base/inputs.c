#include "base/inputs.h"

#include "base/error.h"

#include <errno.h>

static bool same_identity(const input_file *a, const input_file *b) {
    return memcmp(&a->identity, &b->identity, sizeof a->identity) == 0;
}

// Free its path. On failure errno tells why.
static bool find_file(const char *path, input_file *file) {
    file->path = platform_identify(path, &file->identity) ? platform_real_path(path) : NULL;
    return file->path != NULL;
}

static sb_result check(const inputs *inputs, const char *path, sb_error *error) {
    input_file output;
    if (!find_file(path, &output))
        return errno == ENOMEM ? error_memory(error) : SB_OK;
    bool read = false;
    for (size_t i = 0; !read && i < inputs->files.count; i++)
        read = same_identity(&inputs->files.items[i], &output) || strcmp(inputs->files.items[i].path, output.path) == 0;
    memory_free(output.path);
    if (!read)
        return SB_OK;
    return error_set(
        error, SB_ERROR_IO,
        "%s: the model or the painting was read from this file, so it is not replaced; write somewhere else", path);
}

bool inputs_add(inputs *inputs, const input_file *files, size_t count) {
    inputs->check = check;
    for (size_t f = 0; f < count; f++) {
        bool known = false;
        for (size_t i = 0; !known && i < inputs->files.count; i++)
            known = same_identity(&inputs->files.items[i], &files[f]) &&
                    strcmp(inputs->files.items[i].path, files[f].path) == 0;
        if (known)
            continue;
        char *path = memory_strdup(files[f].path);
        if (!path || !array_push(&inputs->files, (input_file){path, files[f].identity})) {
            memory_free(path);
            return false;
        }
    }
    return true;
}

bool inputs_add_path(inputs *inputs, const char *path) {
    input_file file;
    if (!find_file(path, &file))
        return errno != ENOMEM;
    bool added = inputs_add(inputs, &file, 1);
    memory_free(file.path);
    return added;
}
