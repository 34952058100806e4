// A world's OpenGL functions, and errors from them. Calls go through the table, as in `gl->DrawArrays(...)`.
#pragma once

#include <glad/gl.h>
#include <spraybake/world.h>

typedef GladGLContext gpu;

// After these, what a compute shader stored in a texture can be sampled, stored over, copied, cleared or read back.
#define GPU_TEXTURE_BARRIERS                                                                                           \
    (GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |               \
     GL_FRAMEBUFFER_BARRIER_BIT)

// Fails, saying what it found, unless the current context has OpenGL 4.5.
sb_result gpu_load(gpu *gl, sb_gl_loader loader, sb_error *error);

typedef enum gpu_class { GPU_SOFTWARE, GPU_INTEGRATED, GPU_DISCRETE } gpu_class;

// Judges by the driver's GL_RENDERER text. A GPU that is not known to be a discrete one counts as integrated.
gpu_class gpu_class_of(const char *renderer);
bool gpu_is_software(const gpu *gl);

// An immutable 2D texture, clamped, with linear filtering across its levels; 0 when out of memory.
GLuint gpu_texture(const gpu *gl, GLenum format, int width, int height, int levels);
// The same for a cube map, an array or a 3D texture too.
GLuint gpu_texture_of(const gpu *gl, GLenum target, GLenum format, int width, int height, int depth, int levels);
// Deletes the texture, if any, and zeroes its name.
void gpu_drop_texture(const gpu *gl, GLuint *texture);

// A buffer that holds a copy of `bytes`, or nothing yet if that is NULL; 0 when out of memory. This call and the next
// two bind their buffer to GL_ARRAY_BUFFER.
GLuint gpu_buffer(const gpu *gl, const void *bytes, size_t size, GLenum usage);
// Binds a new unpack buffer with these bytes, or gives 0 when out of memory. Delete it after the upload, which unbinds
// it. Use it for a texture that is in use: Zink in Mesa 25.0 lets an upload from the process's memory overtake earlier
// commands.
GLuint gpu_stage(const gpu *gl, const void *bytes, size_t size);
// Gives a buffer new storage with these bytes, for the next draw or dispatch.
sb_result gpu_stream(const gpu *gl, GLuint buffer, const void *bytes, size_t size, sb_error *error);
