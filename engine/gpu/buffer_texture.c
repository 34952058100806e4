#include "gpu/buffer_texture.h"

#include "base/error.h"

// The length is odd and above 1, since llvmpipe compiles a shader again when it becomes a power of two.
enum { MOST_PADDING = 3 };

size_t buffer_texture_limit(const gpu *gl) {
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limit);
    return (size_t)limit - MOST_PADDING;
}

sb_result buffer_texture_stream(buffer_texture *list, const gpu *gl, GLuint unit, const void *texels, size_t count,
                                sb_error *error) {
    if (!list->texture) {
        gl->CreateTextures(GL_TEXTURE_BUFFER, 1, &list->texture);
        gl->CreateBuffers(1, &list->buffer);
    }
    size_t texel_bytes = (size_t)list->words * sizeof(uint32_t),
           bytes = (count + MOST_PADDING - count % 2) * texel_bytes;
    list->bytes = 0;
    TRY(gpu_stream(gl, list->buffer, NULL, bytes, error));
    list->bytes = bytes;
    if (count > 0)
        gl->BufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(count * texel_bytes), texels);
    gl->TextureBuffer(list->texture, list->words == 4 ? GL_RGBA32UI : GL_R32UI, list->buffer);
    gl->BindTextureUnit(unit, list->texture);
    return SB_OK;
}

void buffer_texture_free(buffer_texture *list, const gpu *gl) {
    gpu_drop_texture(gl, &list->texture);
    gl->DeleteBuffers(1, &list->buffer);
    *list = (buffer_texture){.words = list->words};
}
