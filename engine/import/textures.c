#include "import/textures.h"

#include "base/memory.h"
#include "base/png.h"
#include "base/text.h"
#include "import/file_search.h"
#include "import/named_file.h"
#include "scene/image.h"

void textures_attach(document *document, cJSON *image, uint8_t *bytes, size_t size) {
    const char *type = bytes ? image_mime_type(bytes, size) : "";
    int view = document_add_view(document, bytes, size);
    cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
    cJSON_DeleteItemFromObjectCaseSensitive(image, "bufferView");
    cJSON_DeleteItemFromObjectCaseSensitive(image, "mimeType");
    json_number(&document->json, image, "bufferView", view);
    if (*type)
        json_text(&document->json, image, "mimeType", type);
}

// A name's folders would tell whoever gets the export about the user's. Its slashes may be URL escapes.
static const char *without_folders(const char *name) {
    name = file_search_base_name(name);
    for (const char *at = name; (at = strchr(at, '%')); at++) {
        char escape[4];
        snprintf(escape, sizeof escape, "%.3s", at);
        if (text_equal_any_case(escape, "%2F") || text_equal_any_case(escape, "%5C"))
            name = at + 3;
    }
    return name;
}

sb_result textures_attach_file(model_file *file, document *document, cJSON *image, const char *name, sb_error *error) {
    named_file read;
    sb_error cause;
    sb_result result = named_file_read_picture(file, name, &read, &cause);
    if (result == SB_ERROR_MEMORY || result == SB_ERROR_LIMIT)
        return error_set(error, result, "texture %.300s: %s", name, cause.message);
    if (read.outside)
        json_text(&document->json, image, TEXTURES_OUTSIDE, name);
    if (result != SB_OK) {
        model_file_warn(file, "texture %s: %s%s", name, cause.message,
                        read.outside ? ". It lies outside the model's folder, so exports leave it out too" : "");
        cJSON *given = cJSON_DetachItemFromObjectCaseSensitive(image, "uri");
        json_text(&document->json, image, "uri", *without_folders(name) ? without_folders(name) : "missing");
        cJSON_Delete(given);
        return SB_OK;
    }
    if (!document_member(image, "name"))
        json_text(&document->json, image, "name", without_folders(name));
    textures_attach(document, image, read.bytes, read.size);
    return model_file_count(file, TOTAL_DATA, (double)read.size, error);
}

document_view textures_content(const document *document, int64_t image) {
    int64_t view = document_index(document_member(document_at(document, DOCUMENT_IMAGES, image), "bufferView"));
    return document_at(document, DOCUMENT_VIEWS, view) ? document->views.items[view] : (document_view){0};
}

typedef struct bitmap {
    uint8_t *pixels;
    int width, height;
} bitmap;

static bool has_alpha(const bitmap *source) {
    for (size_t i = 0; i < (size_t)source->width * (size_t)source->height; i++)
        if (source->pixels[i * 4 + 3] < 255)
            return true;
    return false;
}

static float read_channel(const bitmap *source, int x, int y, int channel) {
    x = x < 0 ? 0 : x < source->width ? x : source->width - 1;
    y = y < 0 ? 0 : y < source->height ? y : source->height - 1;
    const uint8_t *pixel = source->pixels + ((size_t)y * (size_t)source->width + (size_t)x) * 4;
    return (float)(channel < 4 ? pixel[channel] : 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2]);
}

// Scales the source bilinearly to the target's size.
static void copy_channel(const bitmap *source, int from, bitmap *target, int to) {
    if (from == TEXTURES_COVERAGE)
        from = has_alpha(source) ? 3 : TEXTURES_LUMINANCE;
    uint8_t *pixel = target->pixels + to;
    for (int y = 0; y < target->height; y++)
        for (int x = 0; x < target->width; x++, pixel += 4) {
            double u = (x + 0.5) * source->width / target->width + 0.5;
            double v = (y + 0.5) * source->height / target->height + 0.5;
            int right = (int)u, below = (int)v;
            float rows[2];
            for (int i = 0; i < 2; i++)
                rows[i] = glm_lerp(read_channel(source, right - 1, below - 1 + i, from),
                                   read_channel(source, right, below - 1 + i, from), (float)(u - right));
            *pixel = (uint8_t)(glm_lerp(rows[0], rows[1], (float)(v - below)) + 0.5f);
        }
}

// `sources` has a bitmap at the first channel that uses each image.
static sb_result add_combined(document *document, const textures_channel channels[4], const bitmap sources[4],
                              int *combined, sb_error *error) {
    bitmap target = {.width = 1, .height = 1};
    for (int i = 0; i < 4; i++) {
        target.width = sources[i].width > target.width ? sources[i].width : target.width;
        target.height = sources[i].height > target.height ? sources[i].height : target.height;
    }
    size_t size = (size_t)target.width * (size_t)target.height * 4;
    if (!(target.pixels = memory_alloc(size)))
        return error_memory(error);
    memset(target.pixels, 255, size);
    for (int i = 0, first = 0; i < 4; i++) {
        first = channels[i].image == channels[first].image ? first : i;
        if (sources[first].pixels)
            copy_channel(&sources[first], channels[i].channel, &target, i);
    }
    uint8_t *bytes = png_encode(target.pixels, target.width, target.height, 4, &size);
    memory_free(target.pixels);
    cJSON *image;
    *combined = document_add(document, DOCUMENT_IMAGES, &image);
    textures_attach(document, image, bytes, size);
    for (int i = 0; i < 4 && !document_member(image, TEXTURES_OUTSIDE); i++) {
        const char *name = document_text(document_at(document, DOCUMENT_IMAGES, channels[i].image), TEXTURES_OUTSIDE);
        if (*name)
            json_text(&document->json, image, TEXTURES_OUTSIDE, name);
    }
    return document->json.failed ? error_memory(error) : SB_OK;
}

sb_result textures_combine(model_file *file, document *document, const textures_channel channels[4], int *combined,
                           sb_error *error) {
    bitmap sources[4] = {0};
    sb_result result = SB_OK;
    sb_error cause;
    *combined = -1;
    for (int i = 0; i < 4 && result == SB_OK; i++) {
        document_view content = textures_content(document, channels[i].image);
        if (content.bytes && (i == 0 || channels[i].image != channels[i - 1].image))
            result = image_decode(content.bytes, content.size, &sources[i].pixels, &sources[i].width,
                                  &sources[i].height, &cause);
        model_file_expect(file, (double)sources[i].width * sources[i].height);
        if (result != SB_OK)
            error_prefix(&cause, "texture %s",
                         document_text(document_at(document, DOCUMENT_IMAGES, channels[i].image), "name"));
    }
    if (result == SB_OK)
        result = add_combined(document, channels, sources, combined, &cause);
    for (int i = 0; i < 4; i++)
        memory_free(sources[i].pixels);
    if (result == SB_ERROR_FORMAT)
        model_file_warn(file, "%s", cause.message);
    return result == SB_OK || result == SB_ERROR_FORMAT ? SB_OK : error_set(error, result, "%s", cause.message);
}
