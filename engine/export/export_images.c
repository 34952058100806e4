#include "export/export_images.h"

#include "base/color.h"
#include "base/png.h"
#include "export/dilate.h"

#include <stdlib.h>

// Matte paint shows as a patch on anything smoother than this.
#define GLOSSY_ROUGHNESS 0.55f

const char *export_images_kind_name(output_kind kind) {
    static const char *const names[OUTPUT_KINDS] = {"paint", "color", "finish", "emission"};
    return names[kind];
}

void export_images_plan(export_images *images, const material_library *library) {
    const mesh *mesh = &images->object->shape->surface.mesh;
    bool clear = false, finished = images->has_finish_canvas, glowing = false;
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        const material *material = material_bake_material(library, &mesh->parts[p]);
        clear |= material->alpha != ALPHA_OPAQUE;
        finished |=
            material->metalness > 0 || material->finish_map.image >= 0 || material->roughness < GLOSSY_ROUGHNESS;
        glowing |= glms_vec3_max(material->emission) > 0;
    }
    images->outputs[OUTPUT_PAINT].channels = 4;
    images->outputs[OUTPUT_COLOR].channels = clear ? 4 : 3;
    images->outputs[OUTPUT_FINISH].channels = finished ? 3 : 0;
    images->outputs[OUTPUT_EMISSION].channels = glowing ? 3 : 0;
}

bool export_images_open(export_images *images) {
    for (output_image *output = images->outputs; output < images->outputs + OUTPUT_KINDS; output++)
        if (output->channels > 0 && !(output->pixels = calloc(export_images_texels(images), (size_t)output->channels)))
            return false;
    images->gaps = calloc(export_images_texels(images), 1);
    return images->gaps && texel_map_build(&images->map, &images->object->shape->surface);
}

// One texel of every image.
typedef struct texel {
    uint8_t outputs[OUTPUT_KINDS][4];
} texel;

static inline uint8_t encode_srgb(const material_library *library, float linear) {
    return library->to_srgb[(int)((linear > 0 ? linear < 1 ? linear : 1 : 0) * UINT16_MAX + 0.5f)];
}

static inline uint8_t encode_fraction(float fraction) {
    return (uint8_t)((fraction > 0 ? fraction < 1 ? fraction : 1 : 0) * 255 + 0.5f);
}

// The same sums as shaders/lib/paint_over.glsl. Paint makes glass opaque, but does not fill a cut-out's holes.
static void composite(const export_images *images, const material_baker *baker, const material_sample *base,
                      const uint16_t *paint, const uint16_t *finish, texel *to) {
    const material_library *library = baker->library;
    const float unit = 1.0f / UINT16_MAX;
    bool glass = baker->material->alpha == ALPHA_BLEND;
    float cover = (float)paint[3] * unit, bare = 1 - cover;
    float shown = glass ? base->color.w * bare : bare, alpha = cover + shown, gain = glass && alpha > 0 ? 1 / alpha : 1;
    for (int c = 0; c < 3; c++)
        to->outputs[OUTPUT_COLOR][c] =
            encode_srgb(library, (base->color.raw[c] * shown + (float)paint[c] * unit) * gain);
    for (int c = 0; c < 3 && paint[3] > 0; c++)
        to->outputs[OUTPUT_PAINT][c] = encode_srgb(library, (float)paint[c] / (float)paint[3]);
    to->outputs[OUTPUT_PAINT][3] = (uint8_t)((paint[3] + 128) / 257);
    to->outputs[OUTPUT_COLOR][3] = encode_fraction(baker->material->alpha == ALPHA_MASK ? base->color.w : alpha);
    if (images->outputs[OUTPUT_FINISH].channels > 0) {
        float gloss = (COLOR_MIRROR_ROUGHNESS - COLOR_MATTE_ROUGHNESS) * (float)finish[0] * unit;
        // Some viewers read red as ambient occlusion.
        to->outputs[OUTPUT_FINISH][0] = 255;
        to->outputs[OUTPUT_FINISH][1] = encode_fraction(base->roughness * bare + COLOR_MATTE_ROUGHNESS * cover + gloss);
        to->outputs[OUTPUT_FINISH][2] = encode_fraction(base->metalness * bare + (float)finish[1] * unit);
    }
    for (int c = 0; c < images->outputs[OUTPUT_EMISSION].channels; c++)
        to->outputs[OUTPUT_EMISSION][c] = encode_srgb(library, base->emission.raw[c] * bare);
}

static void store_row(export_images *images, size_t first, const texel *row, int count) {
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        const output_image *output = &images->outputs[kind];
        uint8_t *to = output->pixels ? output->pixels + first * (size_t)output->channels : NULL;
        for (int x = 0; output->channels == 4 && to && x < count; x++)
            memcpy(to + 4 * x, row[x].outputs[kind], 4);
        for (int x = 0; output->channels == 3 && to && x < count; x++)
            memcpy(to + 3 * x, row[x].outputs[kind], 3);
    }
}

// Most of a canvas is bare, and on an even material all bare texels are alike.
typedef struct cursor {
    material_baker baker;
    uint32_t triangle;
    const mesh_part *part; // that `bare` was made for
    texel bare;
} cursor;

static const uint16_t no_paint[4];

static void move_cursor(const export_images *images, cursor *cursor, uint32_t triangle) {
    cursor->triangle = triangle;
    material_bake_enter(&cursor->baker, triangle);
    if (cursor->part != cursor->baker.part)
        composite(images, &cursor->baker, &cursor->baker.factors, no_paint, no_paint, &cursor->bare);
    cursor->part = cursor->baker.part;
}

// Converts one row of one tile. True if it has paint.
static bool convert_row(export_images *images, cursor *cursor, const canvas_strip *strip, int left, int y,
                        const uint32_t *owners) {
    int width = images->map.surface->width, count = width - left < TEXEL_TILE ? width - left : TEXEL_TILE;
    size_t in_strip = ((size_t)y * (size_t)width + (size_t)left) * 4;
    size_t first = (size_t)(strip->top + y) * (size_t)width + (size_t)left;
    texel row[TEXEL_TILE] = {0};
    bool painted = false;
    for (int x = 0; x < count; x++, in_strip += 4) {
        if (owners[x] == TEXEL_VOID) {
            images->gaps[first + (size_t)x] = DILATE_REACH;
            continue;
        }
        if (owners[x] != cursor->triangle)
            move_cursor(images, cursor, owners[x]);
        const uint16_t *paint = strip->paint + in_strip;
        if (paint[3] == 0 && cursor->baker.even) {
            row[x] = cursor->bare;
            continue;
        }
        painted |= paint[3] > 0;
        material_sample base = material_bake_at(&cursor->baker, left + x, strip->top + y);
        composite(images, &cursor->baker, &base, paint, strip->finish ? strip->finish + in_strip : no_paint, &row[x]);
    }
    store_row(images, first, row, count);
    return painted;
}

void export_images_convert(export_images *images, const material_library *library, canvas_strip *strip) {
    cursor cursor = {.baker = {.library = library, .surface = images->map.surface}, .triangle = TEXEL_VOID};
    uint32_t owners[TEXEL_TILE * TEXEL_TILE];
    for (int tile = 0; tile < images->map.tiles_x; tile++) {
        texel_map_tile(&images->map, tile, strip->top / TEXEL_TILE, owners);
        for (int y = 0; y < strip->rows; y++)
            strip->painted |= convert_row(images, &cursor, strip, tile * TEXEL_TILE, y, owners + y * TEXEL_TILE);
    }
}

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
    for (size_t i = 0; i < count; i++)
        if (distances[i] == DILATE_REACH) {
            memcpy(image.pixels + i * channels, mean, 3);
            if (copied == 4)
                image.pixels[i * 4 + 3] = mean[3];
        }
}

static bool dilate_output(const export_images *images, output_kind kind, dilate_image image) {
    size_t count = export_images_texels(images);
    uint8_t *distances = malloc(count);
    if (!distances)
        return false;
    dilate(image, image.channels, memcpy(distances, images->gaps, count));
    // Viewers that filter straight alpha mix in the colour of clear pixels too.
    if (kind == OUTPUT_PAINT) {
        for (size_t i = 0; i < count; i++)
            distances[i] = image.pixels[i * 4 + 3] > 0 ? 0 : DILATE_REACH;
        dilate(image, 3, distances);
    }
    fill_rest(image, kind == OUTPUT_PAINT ? 3 : image.channels, distances);
    free(distances);
    return true;
}

sb_result export_images_write(export_images *images, output_kind kind, const char *folder, sb_error *error) {
    output_image *output = &images->outputs[kind];
    dilate_image image = {output->pixels, images->map.surface->width, images->map.surface->height, output->channels};
    char *path;
    if (!dilate_output(images, kind, image) || asprintf(&path, "%s/%s", folder, output->name) < 0)
        return error_memory(error);
    sb_result result = platform_stage(&output->file, path, error);
    free(path);
    TRY(result);
    TRY(png_write(output->file.stream, output->file.path, image.pixels, image.width, image.height, image.channels,
                  error));
    free(output->pixels);
    output->pixels = NULL;
    output->file_size = (size_t)ftell(output->file.stream);
    return platform_seal(&output->file, error);
}

void export_images_close(export_images *images) {
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        free(images->outputs[kind].pixels);
        images->outputs[kind].pixels = NULL;
    }
    free(images->gaps);
    images->gaps = NULL;
    texel_map_free(&images->map);
    images->map = (texel_map){0};
}

void export_images_clear(export_images *images) {
    export_images_close(images);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        platform_discard(&images->outputs[kind].file);
        free(images->outputs[kind].name);
        images->outputs[kind] = (output_image){0};
    }
}
