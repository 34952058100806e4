#include "import/named_file.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/png.h"
#include "base/text.h"
#include "import/file_search.h"
#include "scene/image.h"

#include <limits.h>

// Gives the file's real path; free it. With `prefer_inside`, one in the model's folder comes before a better match.
static sb_result find(model_file *file, const char *name, bool prefer_inside, char **path, bool *outside,
                      sb_error *error) {
    *path = prefer_inside ? file_search_find(file->real_folder, name, true) : NULL;
    if (!*path)
        *path = file_search_find(file->real_folder, name, false);
    // The model may be a link, with its files beside that.
    if (!*path)
        *path = file_search_find(file->folder, name, false);
    if (!*path)
        return error_set(error, SB_ERROR_NOT_FOUND, "missing");
    *outside = !file_search_is_inside(file->real_folder, *path);
    return inputs_add_path(&file->inputs, *path) ? SB_OK : error_memory(error);
}

bool named_file_exists(const model_file *file, const char *name) {
    char *path = file_search_find(file->real_folder, name, false);
    bool found = path;
    memory_free(path);
    return found;
}

static sb_result read_bytes(model_file *file, const char *path, size_t limit, named_file *read, sb_error *error) {
    TRY(platform_read_file(path, limit, &read->bytes, &read->size, error));
    model_file_expect(file, (double)read->size);
    return SB_OK;
}

sb_result named_file_read(model_file *file, const char *name, named_file *read, sb_error *error) {
    *read = (named_file){0};
    char *path;
    sb_result result = find(file, name, true, &path, &read->outside, error);
    if (result == SB_OK)
        result = read->outside ? error_set(error, SB_ERROR_FORMAT,
                                           "it lies outside the model's folder, so it is not read; copy it there if it "
                                           "belongs to the model")
                               : read_bytes(file, path, FILE_SEARCH_MAX_BYTES, read, error);
    memory_free(path);
    return result;
}

// TGA has no signature, so other files can pass for one, with their bytes as its pixels. Every other kind of picture
// has a second byte above 1.
static bool only_passes_for_tga(const char *path, const named_file *read) {
    const char *ending = strrchr(path, '.');
    return read->size > 1 && read->bytes[1] <= 1 && !(ending && text_equal_any_case(ending, ".tga"));
}

// Returns the number of channels that are left.
static int drop_opaque_alpha(uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pixels[4 * i + 3] < 255)
            return 4;
    for (size_t i = 0; i < count; i++)
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    return 3;
}

// This leaves behind its metadata, and any bytes that follow the picture.
static sb_result keep_pixels(model_file *file, const char *path, bool to_srgb, named_file *read, sb_error *error) {
    if (only_passes_for_tga(path, read))
        return error_set(error, SB_ERROR_FORMAT, "not a readable image");
    int width, height;
    TRY(image_measure(read->bytes, read->size, SB_MAX_IMAGE_SIZE, &width, &height, error));
    TRY(model_file_count(file, TOTAL_OUTSIDE_PIXELS, (double)width * height, error));
    model_file_expect(file, (double)width * height);
    uint8_t *pixels;
    TRY(image_decode(read->bytes, read->size, &pixels, &width, &height, error));
    size_t count = (size_t)width * (size_t)height;
    sb_result result = to_srgb ? image_to_srgb(read->bytes, read->size, pixels, count, NULL, error) : SB_OK;
    int channels = drop_opaque_alpha(pixels, count);
    memory_free(read->bytes);
    read->bytes = png_encode(pixels, width, height, channels, &read->size);
    memory_free(pixels);
    return read->bytes ? result : error_memory(error);
}

sb_result named_file_read_picture(model_file *file, const char *name, bool to_srgb, named_file *read, sb_error *error) {
    *read = (named_file){0};
    char *path;
    int width, height;
    sb_result result = find(file, name, false, &path, &read->outside, error);
    if (result == SB_OK)
        result = read_bytes(file, path, INT_MAX, read, error);
    if (result == SB_OK && read->outside)
        result = keep_pixels(file, path, to_srgb, read, error);
    else if (result == SB_OK && !*image_mime_type(read->bytes, read->size))
        result = image_measure(read->bytes, read->size, INT_MAX, &width, &height, error);
    memory_free(path);
    if (result != SB_OK) {
        memory_free(read->bytes);
        read->bytes = NULL;
    }
    return result;
}
