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

sb_result textures_attach_file(model_file *file, document *document, cJSON *image, const char *name, bool to_srgb,
                               sb_error *error) {
    named_file read;
    sb_error cause;
    sb_result result = named_file_read_picture(file, name, to_srgb, &read, &cause);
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

// Gives a bitmap with no pixels for an image that is missing, or after a warning if it cannot be decoded.
static sb_result decode(model_file *file, const document *document, int image, bitmap *to, sb_error *error) {
    document_view content = textures_content(document, image);
    sb_error cause;
    *to = (bitmap){0};
    sb_result result =
        content.bytes ? image_decode(content.bytes, content.size, &to->pixels, &to->width, &to->height, &cause) : SB_OK;
    model_file_expect(file, (double)to->width * to->height);
    if (result == SB_OK)
        return SB_OK;
    error_prefix(&cause, "texture %s", document_text(document_at(document, DOCUMENT_IMAGES, image), "name"));
    if (result == SB_ERROR_FORMAT)
        model_file_warn(file, "%s", cause.message);
    return result == SB_ERROR_FORMAT ? SB_OK : error_set(error, result, "%s", cause.message);
}

// Frees the pixels. The new image counts as one from outside the model's folder if any of its sources does.
static sb_result add_image(document *document, bitmap made, const textures_channel *sources, int count, int *added,
                           sb_error *error) {
    size_t size;
    uint8_t *bytes = png_encode(made.pixels, made.width, made.height, 4, &size);
    memory_free(made.pixels);
    cJSON *image;
    *added = document_add(document, DOCUMENT_IMAGES, &image);
    textures_attach(document, image, bytes, size);
    for (int i = 0; i < count && !document_member(image, TEXTURES_OUTSIDE); i++) {
        const char *name = document_text(document_at(document, DOCUMENT_IMAGES, sources[i].image), TEXTURES_OUTSIDE);
        if (*name)
            json_text(&document->json, image, TEXTURES_OUTSIDE, name);
    }
    return document->json.failed ? error_memory(error) : SB_OK;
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
    return add_image(document, target, channels, 4, combined, error);
}

sb_result textures_combine(model_file *file, document *document, const textures_channel channels[4], int *combined,
                           sb_error *error) {
    bitmap sources[4] = {0};
    sb_result result = SB_OK;
    bool whole = true;
    *combined = -1;
    for (int i = 0; i < 4 && result == SB_OK && whole; i++)
        if (channels[i].image >= 0 && (i == 0 || channels[i].image != channels[i - 1].image)) {
            result = decode(file, document, channels[i].image, &sources[i], error);
            whole = sources[i].pixels;
        }
    if (result == SB_OK && whole)
        result = add_combined(document, channels, sources, combined, error);
    for (int i = 0; i < 4; i++)
        memory_free(sources[i].pixels);
    return result;
}

sb_result textures_to_srgb(model_file *file, document *document, textures_channel source, int *image, sb_error *error) {
    document_view content = textures_content(document, *image = source.image);
    bool changes;
    bitmap read = {0};
    TRY(image_to_srgb(content.bytes, content.size, (uint8_t[4]){0}, 1, &changes, error));
    if (changes)
        TRY(decode(file, document, source.image, &read, error));
    if (!read.pixels)
        return SB_OK;
    size_t count = (size_t)read.width * (size_t)read.height;
    sb_result result = image_to_srgb(content.bytes, content.size, read.pixels, count, NULL, error);
    return error_first(result, add_image(document, read, &source, 1, image, error));
}

// A cut-out's edges have middling values too, but those change from one pixel to the next.
sb_result textures_has_shades(model_file *file, document *document, textures_channel source, int *shaded,
                              sb_error *error) {
    bitmap read;
    TRY(decode(file, document, source.image, &read, error));
    int channel = source.channel;
    size_t shown = 0, shades = 0;
    for (int y = 0; read.pixels && y < read.height; y++)
        for (int x = 0; x < read.width; x++) {
            float own = read_channel(&read, x, y, channel);
            shown += own > 15;
            shades += own > 15 && own < 240 && fabsf(read_channel(&read, x + 1, y, channel) - own) < 24 &&
                      fabsf(read_channel(&read, x, y + 1, channel) - own) < 24;
        }
    memory_free(read.pixels);
    *shaded = shades > shown / 50;
    return SB_OK;
}

// Normals in tangent space are mostly blue, with red and green about the middle.
static bool holds_heights(const bitmap *read, bool called_normals) {
    size_t count = (size_t)read->width * (size_t)read->height, grey = 0, upright = 0;
    for (const uint8_t *pixel = read->pixels; pixel < read->pixels + 4 * count; pixel += 4) {
        bool is_grey = abs(pixel[0] - pixel[1]) < 8 && abs(pixel[1] - pixel[2]) < 8;
        float length = glms_vec3_norm(glms_vec3_subs(v3(pixel[0], pixel[1], pixel[2]), 127.5f)) / 127.5f;
        grey += is_grey;
        upright += !is_grey && pixel[2] > 180 && length > 0.7f && length < 1.3f;
    }
    return called_normals ? grey >= count - count / 100 : upright <= count / 2;
}

sb_result textures_to_normals(model_file *file, document *document, textures_channel source, int *image,
                              sb_error *error) {
    const float depth = 0.01f / 255; // no format says how high white is, so it is a hundredth of the image's side
    bitmap read;
    TRY(decode(file, document, source.image, &read, error));
    *image = read.pixels || source.channel < 0 ? source.image : -1;
    if (!read.pixels || !holds_heights(&read, source.channel < 0)) {
        memory_free(read.pixels);
        return SB_OK;
    }
    int channel = source.channel < 0 ? TEXTURES_LUMINANCE : source.channel;
    bitmap made = {memory_alloc((size_t)read.width * (size_t)read.height * 4), read.width, read.height};
    uint8_t *pixel = made.pixels;
    for (int y = 0; pixel && y < read.height; y++)
        for (int x = 0; x < read.width; x++, pixel += 4) {
            float right = read_channel(&read, x + 1, y, channel) - read_channel(&read, x - 1, y, channel);
            float up = read_channel(&read, x, y - 1, channel) - read_channel(&read, x, y + 1, channel);
            vec3s normal = v3_unit(v3(-right * depth * (float)read.width, -up * depth * (float)read.height, 2));
            for (int i = 0; i < 4; i++)
                pixel[i] = (uint8_t)(i < 3 ? normal.raw[i] * 127.5f + 128 : 255);
        }
    memory_free(read.pixels);
    return made.pixels ? add_image(document, made, &source, 1, image, error) : error_memory(error);
}
