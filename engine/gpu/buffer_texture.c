#include "gpu/buffer_texture.h"

#include "base/error.h"

// These bits are set in every size. llvmpipe compiles a shader again when the size in bytes becomes a power of two, and
// when its second byte becomes 0.
enum { PADDING = 0x300 };

size_t buffer_texture_limit(const gpu *gl) {
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limit);
    return (size_t)limit - PADDING / sizeof(uint32_t);
}

static GLenum format_of(const buffer_texture *list) {
    return list->words == 4 ? GL_RGBA32UI : GL_R32UI;
}

sb_result buffer_texture_stream(buffer_texture *list, const gpu *gl, GLuint unit, const void *texels, size_t count,
                                sb_error *error) {
    if (!list->texture) {
        gl->CreateTextures(GL_TEXTURE_BUFFER, 1, &list->texture);
        gl->CreateBuffers(1, &list->buffer);
    }
    size_t size = count * (size_t)list->words * sizeof(uint32_t);
    list->bytes = 0;
    TRY(gpu_stream(gl, list->buffer, NULL, size | PADDING, error));
    list->bytes = size | PADDING;
    if (count > 0)
        gl->BufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, texels);
    gl->TextureBuffer(list->texture, format_of(list), list->buffer);
    gl->BindTextureUnit(unit, list->texture);
    return SB_OK;
}

void buffer_texture_bind_image(const buffer_texture *list, const gpu *gl, GLuint unit) {
    gl->BindImageTexture(unit, list->texture, 0, GL_FALSE, 0, GL_READ_ONLY, format_of(list));
}

void buffer_texture_free(buffer_texture *list, const gpu *gl) {
    gpu_drop_texture(gl, &list->texture);
    gl->DeleteBuffers(1, &list->buffer);
    *list = (buffer_texture){.words = list->words};
}
