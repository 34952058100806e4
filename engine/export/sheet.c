#include "export/sheet.h"

#include "base/color.h"
#include "export/pad.h"
#include "export/png.h"

#include <stdlib.h>

// Matte paint shows as a patch on anything smoother than this.
#define GLOSSY_ROUGHNESS 0.55f

const char *sheet_layer_name(layer_kind kind) {
    static const char *const names[LAYER_KINDS] = {"paint", "color", "finish", "emission"};
    return names[kind];
}

void sheet_plan(sheet *sheet, const palette *palette) {
    const mesh *mesh = &sheet->object->shape->surface.mesh;
    bool clear = false, finished = sheet->has_finish_canvas, glowing = false;
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        const material *material = underlay_material(palette, &mesh->parts[p]);
        clear |= material->alpha != ALPHA_OPAQUE;
        finished |=
            material->metalness > 0 || material->finish_map.image >= 0 || material->roughness < GLOSSY_ROUGHNESS;
        glowing |= glms_vec3_max(material->emission) > 0;
    }
    sheet->layers[LAYER_PAINT].channels = 4;
    sheet->layers[LAYER_COLOR].channels = clear ? 4 : 3;
    sheet->layers[LAYER_FINISH].channels = finished ? 3 : 0;
    sheet->layers[LAYER_EMISSION].channels = glowing ? 3 : 0;
}

bool sheet_open(sheet *sheet) {
    for (layer *layer = sheet->layers; layer < sheet->layers + LAYER_KINDS; layer++)
        if (layer->channels > 0 && !(layer->pixels = calloc(sheet_texels(sheet), (size_t)layer->channels)))
            return false;
    sheet->gaps = calloc(sheet_texels(sheet), 1);
    return sheet->gaps && texel_map_build(&sheet->map, &sheet->object->shape->surface);
}

// One texel of every layer.
typedef struct texel {
    uint8_t layers[LAYER_KINDS][4];
} texel;

static inline uint8_t encode_srgb(const palette *palette, float linear) {
    return palette->to_srgb[(int)((linear > 0 ? linear < 1 ? linear : 1 : 0) * UINT16_MAX + 0.5f)];
}

static inline uint8_t encode_fraction(float fraction) {
    return (uint8_t)((fraction > 0 ? fraction < 1 ? fraction : 1 : 0) * 255 + 0.5f);
}

// The same sums as shaders/lib/paint_over.glsl. Paint makes glass opaque, but does not fill a cut-out's holes.
static void lay_paint(const sheet *sheet, const underlay *underlay, const underlay_sample *base, const uint16_t *paint,
                      const uint16_t *finish, texel *to) {
    const palette *palette = underlay->palette;
    const float unit = 1.0f / UINT16_MAX;
    bool glass = underlay->material->alpha == ALPHA_BLEND;
    float cover = (float)paint[3] * unit, bare = 1 - cover;
    float shown = glass ? base->color.w * bare : bare, alpha = cover + shown, gain = glass && alpha > 0 ? 1 / alpha : 1;
    for (int c = 0; c < 3; c++)
        to->layers[LAYER_COLOR][c] = encode_srgb(palette, (base->color.raw[c] * shown + (float)paint[c] * unit) * gain);
    for (int c = 0; c < 3 && paint[3] > 0; c++)
        to->layers[LAYER_PAINT][c] = encode_srgb(palette, (float)paint[c] / (float)paint[3]);
    to->layers[LAYER_PAINT][3] = (uint8_t)((paint[3] + 128) / 257);
    to->layers[LAYER_COLOR][3] = encode_fraction(underlay->material->alpha == ALPHA_MASK ? base->color.w : alpha);
    if (sheet->layers[LAYER_FINISH].channels > 0) {
        float gloss = (COLOR_MIRROR_ROUGHNESS - COLOR_MATTE_ROUGHNESS) * (float)finish[0] * unit;
        // Some viewers read red as ambient occlusion.
        to->layers[LAYER_FINISH][0] = 255;
        to->layers[LAYER_FINISH][1] = encode_fraction(base->roughness * bare + COLOR_MATTE_ROUGHNESS * cover + gloss);
        to->layers[LAYER_FINISH][2] = encode_fraction(base->metalness * bare + (float)finish[1] * unit);
    }
    for (int c = 0; c < sheet->layers[LAYER_EMISSION].channels; c++)
        to->layers[LAYER_EMISSION][c] = encode_srgb(palette, base->emission.raw[c] * bare);
}

static void store_row(sheet *sheet, size_t first, const texel *row, int count) {
    for (int kind = 0; kind < LAYER_KINDS; kind++) {
        const layer *layer = &sheet->layers[kind];
        uint8_t *to = layer->pixels ? layer->pixels + first * (size_t)layer->channels : NULL;
        for (int x = 0; layer->channels == 4 && to && x < count; x++)
            memcpy(to + 4 * x, row[x].layers[kind], 4);
        for (int x = 0; layer->channels == 3 && to && x < count; x++)
            memcpy(to + 3 * x, row[x].layers[kind], 3);
    }
}

// Most of a canvas is bare, and on an even material all bare texels are alike.
typedef struct cursor {
    underlay underlay;
    uint32_t triangle;
    const mesh_part *part; // that `bare` was made for
    texel bare;
} cursor;

static const uint16_t no_paint[4];

static void move_cursor(const sheet *sheet, cursor *cursor, uint32_t triangle) {
    cursor->triangle = triangle;
    underlay_enter(&cursor->underlay, triangle);
    if (cursor->part != cursor->underlay.part)
        lay_paint(sheet, &cursor->underlay, &cursor->underlay.factors, no_paint, no_paint, &cursor->bare);
    cursor->part = cursor->underlay.part;
}

// Converts one row of one tile. True if it has paint.
static bool convert_row(sheet *sheet, cursor *cursor, const band *band, int left, int y, const uint32_t *owners) {
    int width = sheet->map.surface->width, count = width - left < TEXEL_TILE ? width - left : TEXEL_TILE;
    size_t in_band = ((size_t)y * (size_t)width + (size_t)left) * 4;
    size_t first = (size_t)(band->top + y) * (size_t)width + (size_t)left;
    texel row[TEXEL_TILE] = {0};
    bool painted = false;
    for (int x = 0; x < count; x++, in_band += 4) {
        if (owners[x] == TEXEL_VOID) {
            sheet->gaps[first + (size_t)x] = PAD_REACH;
            continue;
        }
        if (owners[x] != cursor->triangle)
            move_cursor(sheet, cursor, owners[x]);
        const uint16_t *paint = band->paint + in_band;
        if (paint[3] == 0 && cursor->underlay.even) {
            row[x] = cursor->bare;
            continue;
        }
        painted |= paint[3] > 0;
        underlay_sample base = underlay_at(&cursor->underlay, left + x, band->top + y);
        lay_paint(sheet, &cursor->underlay, &base, paint, band->finish ? band->finish + in_band : no_paint, &row[x]);
    }
    store_row(sheet, first, row, count);
    return painted;
}

void sheet_convert(sheet *sheet, const palette *palette, band *band) {
    cursor cursor = {.underlay = {.palette = palette, .surface = sheet->map.surface}, .triangle = TEXEL_VOID};
    uint32_t owners[TEXEL_TILE * TEXEL_TILE];
    for (int tile = 0; tile < sheet->map.tiles_x; tile++) {
        texel_map_tile(&sheet->map, tile, band->top / TEXEL_TILE, owners);
        for (int y = 0; y < band->rows; y++)
            band->painted |= convert_row(sheet, &cursor, band, tile * TEXEL_TILE, y, owners + y * TEXEL_TILE);
    }
}

// Gives the pixels that were out of reach the mean of the known ones, which keeps the smallest mipmaps from darkening.
static void fill_rest(pad_picture picture, int copied, const uint8_t *distances) {
    enum { STRIDE = 7 };
    size_t count = (size_t)picture.width * (size_t)picture.height, channels = (size_t)picture.channels;
    uint64_t sums[4] = {0}, known = 0;
    for (size_t i = 0; i < count; i += STRIDE) {
        for (int c = 0; c < copied && distances[i] < PAD_REACH; c++)
            sums[c] += picture.pixels[i * channels + (size_t)c];
        known += distances[i] < PAD_REACH;
    }
    uint8_t mean[4] = {0};
    for (int c = 0; c < copied && known > 0; c++)
        mean[c] = (uint8_t)((sums[c] + known / 2) / known);
    for (size_t i = 0; i < count; i++)
        if (distances[i] == PAD_REACH) {
            memcpy(picture.pixels + i * channels, mean, 3);
            if (copied == 4)
                picture.pixels[i * 4 + 3] = mean[3];
        }
}

static bool pad_layer(const sheet *sheet, layer_kind kind, pad_picture picture) {
    size_t count = sheet_texels(sheet);
    uint8_t *distances = malloc(count);
    if (!distances)
        return false;
    pad_spread(picture, picture.channels, memcpy(distances, sheet->gaps, count));
    // Viewers that filter straight alpha mix in the colour of clear pixels too.
    if (kind == LAYER_PAINT) {
        for (size_t i = 0; i < count; i++)
            distances[i] = picture.pixels[i * 4 + 3] > 0 ? 0 : PAD_REACH;
        pad_spread(picture, 3, distances);
    }
    fill_rest(picture, kind == LAYER_PAINT ? 3 : picture.channels, distances);
    free(distances);
    return true;
}

sb_result sheet_write_layer(sheet *sheet, layer_kind kind, const char *folder, sb_error *error) {
    layer *layer = &sheet->layers[kind];
    pad_picture picture = {layer->pixels, sheet->map.surface->width, sheet->map.surface->height, layer->channels};
    char *path;
    if (!pad_layer(sheet, kind, picture) || asprintf(&path, "%s/%s", folder, layer->name) < 0)
        return error_memory(error);
    sb_result result = platform_stage(&layer->file, path, error);
    free(path);
    TRY(result);
    TRY(png_write(layer->file.stream, layer->file.path, picture.pixels, picture.width, picture.height, picture.channels,
                  error));
    free(layer->pixels);
    layer->pixels = NULL;
    layer->file_size = (size_t)ftell(layer->file.stream);
    return platform_seal(&layer->file, error);
}

void sheet_close(sheet *sheet) {
    for (int kind = 0; kind < LAYER_KINDS; kind++) {
        free(sheet->layers[kind].pixels);
        sheet->layers[kind].pixels = NULL;
    }
    free(sheet->gaps);
    sheet->gaps = NULL;
    texel_map_free(&sheet->map);
    sheet->map = (texel_map){0};
}

void sheet_clear(sheet *sheet) {
    sheet_close(sheet);
    for (int kind = 0; kind < LAYER_KINDS; kind++) {
        platform_discard(&sheet->layers[kind].file);
        free(sheet->layers[kind].name);
        sheet->layers[kind] = (layer){0};
    }
}
