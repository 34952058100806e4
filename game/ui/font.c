#include "ui/font.h"

#include "base/basics.h"
#include "base/folders.h"
#include "base/image.h"

#include <SDL_rwops.h>
#include <stb_truetype.h>

#define ATLAS_SIZE 2048
#define SLOTS 4096
#define MAX_PIXELS 255

struct font {
    const GladGLContext *gl;
    unsigned char *files[2]; // regular, bold
    stbtt_fontinfo faces[2];
    GLuint texture;
    int pen_x, shelf_top, shelf_height;
    int used;
    uint32_t keys[SLOTS]; // 0 is free
    glyph glyphs[SLOTS];
};

sb_result font_create(const GladGLContext *gl, font **made, sb_error *error) {
    static const char *const files[] = {FONT_FOLDER "/DejaVuSans.ttf", FONT_FOLDER "/DejaVuSans-Bold.ttf"};
    font *font = *made = calloc(1, sizeof *font);
    if (!font)
        return FAIL(error, SB_ERROR_MEMORY, "out of memory");
    font->gl = gl;
    font->texture = image_make_texture(gl, GL_R8, ATLAS_SIZE, ATLAS_SIZE, GL_NEAREST);
    for (int i = 0; i < LENGTH(files); i++) {
        path file = path_join(folders_asset("").text, files[i]);
        font->files[i] = SDL_LoadFile(file.text, NULL);
        if (!font->files[i] || !stbtt_InitFont(&font->faces[i], font->files[i], 0))
            return FAIL(error, SB_ERROR_NOT_FOUND, "%s cannot be read; install the DejaVu fonts", file.text);
    }
    return SB_OK;
}

void font_destroy(font *font) {
    if (!font)
        return;
    font->gl->DeleteTextures(1, &font->texture);
    SDL_free(font->files[0]);
    SDL_free(font->files[1]);
    free(font);
}

GLuint font_texture(const font *font) {
    return font->texture;
}

void font_trim(font *font) {
    if (font->used < SLOTS / 2 && font->shelf_top < ATLAS_SIZE / 2)
        return;
    memset(font->keys, 0, sizeof font->keys);
    font->used = font->pen_x = font->shelf_top = font->shelf_height = 0;
}

uint32_t font_next_character(const char **text) {
    uint32_t character = (unsigned char)*(*text)++;
    if (character < 0x80)
        return character;
    if (character < 0xc2 || character > 0xf4)
        return 0xfffd;
    int more = character < 0xe0 ? 1 : character < 0xf0 ? 2 : 3;
    for (character &= 0x3fU >> more; more > 0; more--) {
        if ((**text & 0xc0) != 0x80)
            return 0xfffd;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return character;
}

static bool find_room(font *font, glyph *glyph) {
    if (font->pen_x + glyph->width > ATLAS_SIZE) {
        font->shelf_top += font->shelf_height;
        font->pen_x = font->shelf_height = 0;
    }
    glyph->x = font->pen_x;
    glyph->y = font->shelf_top;
    font->pen_x += glyph->width;
    font->shelf_height = SDL_max(font->shelf_height, glyph->height);
    return glyph->y + glyph->height <= ATLAS_SIZE;
}

static glyph rasterise(font *font, int character, int pixels, float shift, const stbtt_fontinfo *face) {
    float scale = stbtt_ScaleForMappingEmToPixels(face, (float)pixels);
    int advance = 0;
    stbtt_GetCodepointHMetrics(face, character, &advance, NULL);
    glyph glyph = {.advance = (float)advance * scale};
    unsigned char *cover = stbtt_GetCodepointBitmapSubpixel(face, scale, scale, shift, 0, character, &glyph.width,
                                                            &glyph.height, &glyph.left, &glyph.top);
    if (cover && find_room(font, &glyph)) {
        font->gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
        font->gl->TextureSubImage2D(font->texture, 0, glyph.x, glyph.y, glyph.width, glyph.height, GL_RED,
                                    GL_UNSIGNED_BYTE, cover);
    } else {
        glyph.width = glyph.height = 0;
    }
    stbtt_FreeBitmap(cover, NULL);
    return glyph;
}

glyph font_glyph(font *font, uint32_t character, int pixels, bool bold, float pen) {
    pixels = SDL_clamp(pixels, 1, MAX_PIXELS);
    uint32_t quarter = (uint32_t)((pen - floorf(pen)) * 4) % 4;
    uint32_t key = character << 11 | quarter << 9 | (uint32_t)pixels << 1 | bold;
    uint32_t slot = (key * 2654435761U >> 16) % SLOTS;
    while (font->keys[slot] && font->keys[slot] != key)
        slot = (slot + 1) % SLOTS;
    if (!font->keys[slot] && font->used < SLOTS - 1) {
        font->used++;
        font->keys[slot] = key;
        font->glyphs[slot] = rasterise(font, (int)character, pixels, (float)quarter / 4, &font->faces[bold]);
    }
    return font->keys[slot] ? font->glyphs[slot] : (glyph){0};
}
