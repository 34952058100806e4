#include "gpu/gpu.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

sb_result gpu_load(gpu *gl, sb_gl_loader loader, sb_error *error) {
    if (!gladLoadGLContext(gl, loader))
        return error_set(error, SB_ERROR_GL, "OpenGL 4.5 is needed, but no context is current");
    if (!gl->VERSION_4_5)
        return error_set(error, SB_ERROR_GL, "OpenGL 4.5 is needed, but this is %s on %s",
                         (const char *)gl->GetString(GL_VERSION), (const char *)gl->GetString(GL_RENDERER));
    return SB_OK;
}

gpu_class gpu_class_of(const char *renderer) {
    // The first match counts. Small cards and the integrated chips that share a card's brand come before the brands.
    static const struct {
        const char *text;
        gpu_class found;
    } names[] = {{"llvmpipe", GPU_SOFTWARE},     {"softpipe", GPU_SOFTWARE},      {"SwiftShader", GPU_SOFTWARE},
                 {"Basic Render", GPU_SOFTWARE}, {"GeForce GT ", GPU_INTEGRATED}, {"RX Vega", GPU_INTEGRATED},
                 {"GTX", GPU_DISCRETE},          {"RTX", GPU_DISCRETE},           {"Radeon RX", GPU_DISCRETE},
                 {"Radeon Pro", GPU_DISCRETE},   {"Arc(tm) A", GPU_DISCRETE},     {"Arc(tm) B", GPU_DISCRETE}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_contains(renderer, names[i].text))
            return names[i].found;
    return GPU_INTEGRATED;
}

bool gpu_is_software(const gpu *gl) {
    return gpu_class_of((const char *)gl->GetString(GL_RENDERER)) == GPU_SOFTWARE;
}

// Success is read from the object rather than from glGetError, whose flags are the host's.
GLuint gpu_texture_of(const gpu *gl, GLenum target, GLenum format, int width, int height, int depth, int levels) {
    GLuint texture = 0;
    GLint made = 0;
    gl->CreateTextures(target, 1, &texture);
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        gl->TextureStorage3D(texture, levels, format, width, height, depth);
    else
        gl->TextureStorage2D(texture, levels, format, width, height);
    // Intel's driver for Windows cannot be asked this way about a cube map's levels.
    if (target == GL_TEXTURE_CUBE_MAP)
        gl->GetTextureParameteriv(texture, GL_TEXTURE_IMMUTABLE_FORMAT, &made);
    else
        gl->GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &made);
    if (!made) {
        gpu_drop_texture(gl, &texture);
        return 0;
    }
    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint gpu_texture(const gpu *gl, GLenum format, int width, int height, int levels) {
    return gpu_texture_of(gl, GL_TEXTURE_2D, format, width, height, 1, levels);
}

void gpu_drop_texture(const gpu *gl, GLuint *texture) {
    if (*texture)
        gl->DeleteTextures(1, texture);
    *texture = 0;
}

static bool fill_buffer(const gpu *gl, GLuint buffer, const void *bytes, size_t size, GLenum usage) {
    GLint64 made = 0;
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, usage);
    gl->GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &made);
    return (size_t)made == size;
}

sb_result gpu_stream(const gpu *gl, GLuint buffer, const void *bytes, size_t size, sb_error *error) {
    return fill_buffer(gl, buffer, bytes, size, GL_STREAM_DRAW)
               ? SB_OK
               : error_set(error, SB_ERROR_MEMORY, "out of GPU memory for a buffer of %zu bytes", size);
}

GLuint gpu_buffer(const gpu *gl, const void *bytes, size_t size, GLenum usage) {
    GLuint buffer = 0;
    gl->CreateBuffers(1, &buffer);
    if (fill_buffer(gl, buffer, bytes, size, usage))
        return buffer;
    gl->DeleteBuffers(1, &buffer);
    return 0;
}

GLuint gpu_stage(const gpu *gl, const void *bytes, size_t size) {
    GLuint buffer = gpu_buffer(gl, bytes, size, GL_STREAM_DRAW);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    return buffer;
}
