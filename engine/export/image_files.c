#include "export/image_files.h"

#include "base/memory.h"
#include "base/png.h"
#include "export/dilate.h"

// Gives the pixels that were out of reach the mean of the known ones, which keeps the smallest mipmaps from darkening.
static void fill_rest(dilate_image image, int copied, const uint8_t *distances) {
    enum { STRIDE = 7 };
    size_t count = (size_t)image.width * (size_t)image.height, channels = (size_t)image.channels;
    uint64_t sums[4] = {0}, known = 0;
    for (size_t i = 0; i < count; i += STRIDE) {
        for (int c = 0; c < copied && distances[i] < DILATE_REACH; c++)
            sums[c] += image.pixels[i * channels + (size_t)c];
        known += distances[i] < DILATE_REACH;
    }
    uint8_t mean[4] = {0};
    for (int c = 0; c < copied && known > 0; c++)
        mean[c] = (uint8_t)((sums[c] + known / 2) / known);
    for (size_t i = 0; i < count; i++) {
        if (distances[i] < DILATE_REACH)
            continue;
        uint8_t *pixel = image.pixels + i * channels;
        pixel[0] = mean[0];
        if (copied >= 3)
            pixel[1] = mean[1], pixel[2] = mean[2];
        if (copied == 4)
            pixel[3] = mean[3];
    }
}

static bool pad(const export_images *images, int map, dilate_image image) {
    size_t count = export_images_texels(images);
    uint8_t *distances = memory_alloc(count);
    if (!distances)
        return false;
    dilate(image, image.channels, memcpy(distances, images->gaps, count));
    // Viewers that filter straight alpha mix in the colour of clear pixels too.
    if (map == MAP_PAINT) {
        for (size_t i = 0; i < count; i++)
            distances[i] = image.pixels[i * 4 + 3] > 0 ? 0 : DILATE_REACH;
        dilate(image, 3, distances);
    }
    fill_rest(image, map == MAP_PAINT ? 3 : image.channels, distances);
    memory_free(distances);
    return true;
}

static sb_result write_file(image_file *file, const char *folder, dilate_image image, sb_error *error) {
    char *path;
    if (memory_asprintf(&path, "%s/%s", folder, file->name) < 0)
        return error_memory(error);
    sb_result result = platform_stage(&file->staged, path, error);
    memory_free(path);
    TRY(result);
    TRY(png_write(file->staged.stream, file->staged.path, image.pixels, image.width, image.height, image.channels,
                  error));
    file->size = (size_t)ftell(file->staged.stream);
    return platform_seal(&file->staged, error);
}

static sb_result write_cut_out(const image_set *set, int map, const char *folder, dilate_image whole, sb_error *error) {
    size_t channels = (size_t)whole.channels, row = (size_t)set->width * channels;
    dilate_image part = {memory_alloc(row * (size_t)set->height), set->width, set->height, whole.channels};
    if (!part.pixels)
        return error_memory(error);
    for (size_t y = 0; y < (size_t)set->height; y++)
        memcpy(part.pixels + y * row,
               whole.pixels + (((size_t)set->y + y) * (size_t)whole.width + (size_t)set->x) * channels, row);
    sb_result result = write_file(&set->files[map], folder, part, error);
    memory_free(part.pixels);
    return result;
}

sb_result image_files_write(export_images *images, int map, const char *folder, sb_error *error) {
    dilate_image whole = {images->pixels[map], images->width, images->height, images->slots->items[map].channels};
    if (!pad(images, map, whole))
        return error_memory(error);
    TRY(write_file(&images->sets[0].files[map], folder, whole, error));
    for (const image_set *set = images->sets + 1; set < images->sets + images->set_count; set++)
        if (set->maps >> map & 1)
            TRY(write_cut_out(set, map, folder, whole, error));
    memory_free(images->pixels[map]);
    images->pixels[map] = NULL;
    return SB_OK;
}
