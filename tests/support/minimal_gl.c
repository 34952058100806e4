#include "support/minimal_gl.h"

#include "base/array.h"

#include <stdio.h>

#define gl testing_gl()
#define LIMIT(name, value)                                                                                             \
    { #name, GL_##name, value }

// From the state tables of the OpenGL 4.5 core specification. For the two alignments, the largest that is allowed.
// clang-format off
static const struct limit {
    const char *text;
    GLenum name;
    GLint value;
} limits[] = {
    LIMIT(MAX_TEXTURE_SIZE, 16384), LIMIT(MAX_3D_TEXTURE_SIZE, 2048), LIMIT(MAX_ARRAY_TEXTURE_LAYERS, 2048),
    LIMIT(MAX_RENDERBUFFER_SIZE, 16384), LIMIT(MAX_TEXTURE_BUFFER_SIZE, 65536), LIMIT(MAX_SAMPLES, 4),
    LIMIT(MAX_UNIFORM_BLOCK_SIZE, 16384), LIMIT(MAX_SHADER_STORAGE_BLOCK_SIZE, 1 << 24),
    LIMIT(UNIFORM_BUFFER_OFFSET_ALIGNMENT, 256), LIMIT(SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, 256),
    LIMIT(MAX_UNIFORM_BUFFER_BINDINGS, 84), LIMIT(MAX_SHADER_STORAGE_BUFFER_BINDINGS, 8), LIMIT(MAX_IMAGE_UNITS, 8),
    LIMIT(MAX_COMBINED_TEXTURE_IMAGE_UNITS, 80), LIMIT(MAX_COMBINED_SHADER_OUTPUT_RESOURCES, 8),
    LIMIT(MAX_TEXTURE_IMAGE_UNITS, 16), LIMIT(MAX_FRAGMENT_UNIFORM_BLOCKS, 14),
    LIMIT(MAX_FRAGMENT_UNIFORM_COMPONENTS, 1024), LIMIT(MAX_VERTEX_ATTRIBS, 16),
    LIMIT(MAX_VERTEX_SHADER_STORAGE_BLOCKS, 0), LIMIT(MAX_VERTEX_IMAGE_UNIFORMS, 0),
    LIMIT(MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 1024), LIMIT(MAX_COMPUTE_WORK_GROUP_COUNT, 65535),
    LIMIT(MAX_COMPUTE_WORK_GROUP_SIZE, 64)}; // in z; the invocations bound x and y
// clang-format on

static char faults[4000], taken[sizeof faults];
static int checked;

__attribute__((format(printf, 1, 2))) static void fault(const char *format, ...) {
    char line[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t length = strlen(faults);
    if (!strstr(faults, line))
        snprintf(faults + length, sizeof faults - length, "%s\n", line);
}

const char *minimal_gl_take_faults(void) {
    memcpy(taken, faults, sizeof taken);
    *faults = '\0';
    return taken;
}

int minimal_gl_checked(void) {
    return checked;
}

static const struct limit *find_limit(GLenum name) {
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i].name == name)
            return &limits[i];
    return NULL;
}

static void within(GLenum name, int64_t value, const char *what) {
    const struct limit *limit = find_limit(name);
    if (value > limit->value)
        fault("%s needs %lld, but %s may be %d", what, (long long)value, limit->text, limit->value);
}

static GLint resource_count(GLuint program, GLenum interface) {
    GLint count = 0;
    gl->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static GLint property(GLuint program, GLenum interface, GLint index, GLenum name) {
    GLint value = 0;
    gl->GetProgramResourceiv(program, interface, (GLuint)index, 1, &name, 1, NULL, &value);
    return value;
}

// The name lasts until the next call.
static const char *resource_name(GLuint program, GLenum interface, GLint index) {
    static char name[80];
    gl->GetProgramResourceName(program, interface, (GLuint)index, sizeof name, NULL, name);
    return name;
}

static bool is_image(GLint type) {
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

// The query for the texture that a sampler of this type reads, or 0 if the type is not a sampler's.
static GLenum sampler_binding(GLint type) {
    // clang-format off
    static const GLenum kinds[][5] = {
        {GL_TEXTURE_BINDING_1D, GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D, GL_SAMPLER_1D_SHADOW},
        {GL_TEXTURE_BINDING_2D, GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_SAMPLER_2D_SHADOW},
        {GL_TEXTURE_BINDING_3D, GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D},
        {GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY,
         GL_SAMPLER_2D_ARRAY_SHADOW},
        {GL_TEXTURE_BINDING_CUBE_MAP, GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE,
         GL_SAMPLER_CUBE_SHADOW},
        {GL_TEXTURE_BINDING_BUFFER, GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER}};
    // clang-format on
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int i = 1; i < 5; i++)
            if (kinds[kind][i] == (GLenum)type)
                return kinds[kind][0];
    return 0;
}

// The stages before the rasteriser are guaranteed neither storage blocks nor images.
static bool before_rasteriser(GLuint program, GLenum interface, GLint index) {
    return property(program, interface, index, GL_REFERENCED_BY_VERTEX_SHADER) ||
           property(program, interface, index, GL_REFERENCED_BY_GEOMETRY_SHADER);
}

// Each stage's limits are applied to the whole program, which is stricter. Returns the number of images.
static GLint check_uniforms(GLuint program) {
    GLint samplers = 0, images = 0, components = 0;
    for (GLint i = 0; i < resource_count(program, GL_UNIFORM); i++) {
        GLint type = property(program, GL_UNIFORM, i, GL_TYPE), size = property(program, GL_UNIFORM, i, GL_ARRAY_SIZE);
        GLint location = property(program, GL_UNIFORM, i, GL_LOCATION);
        if (is_image(type) && before_rasteriser(program, GL_UNIFORM, i))
            within(GL_MAX_VERTEX_IMAGE_UNIFORMS, 1, resource_name(program, GL_UNIFORM, i));
        if (is_image(type))
            images += size;
        else if (sampler_binding(type))
            samplers += size;
        else if (location >= 0) // drivers may pad each value or column to four components
            components += size * (type >= GL_FLOAT_MAT2 && type <= GL_FLOAT_MAT4 ? 16 : 4);
    }
    within(GL_MAX_TEXTURE_IMAGE_UNITS, samplers, "a program");
    within(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, components, "a program");
    return images;
}

static bool has_compute_shader(GLuint program) {
    GLuint shader = 0;
    GLint type = 0;
    gl->GetAttachedShaders(program, 1, NULL, &shader);
    gl->GetShaderiv(shader, GL_SHADER_TYPE, &type);
    return type == GL_COMPUTE_SHADER;
}

static void check_program(GLuint program) {
    GLint linked = 0, size[3];
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        return;
    GLint blocks = resource_count(program, GL_UNIFORM_BLOCK), stores = resource_count(program, GL_SHADER_STORAGE_BLOCK);
    within(GL_MAX_FRAGMENT_UNIFORM_BLOCKS, blocks, "a program");
    for (GLint i = 0; i < blocks; i++)
        within(GL_MAX_UNIFORM_BLOCK_SIZE, property(program, GL_UNIFORM_BLOCK, i, GL_BUFFER_DATA_SIZE),
               resource_name(program, GL_UNIFORM_BLOCK, i));
    for (GLint i = 0; i < stores; i++)
        within(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, before_rasteriser(program, GL_SHADER_STORAGE_BLOCK, i),
               resource_name(program, GL_SHADER_STORAGE_BLOCK, i));
    within(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES,
           check_uniforms(program) + stores + resource_count(program, GL_PROGRAM_OUTPUT), "a program");
    if (has_compute_shader(program)) {
        gl->GetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, size);
        within(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, size[0] * size[1] * size[2], "a work group");
        within(GL_MAX_COMPUTE_WORK_GROUP_SIZE, size[2], "a work group's depth");
        return;
    }
    for (GLint i = 0; i < resource_count(program, GL_PROGRAM_INPUT); i++)
        within(GL_MAX_VERTEX_ATTRIBS,
               property(program, GL_PROGRAM_INPUT, i, GL_LOCATION) +
                   property(program, GL_PROGRAM_INPUT, i, GL_ARRAY_SIZE),
               resource_name(program, GL_PROGRAM_INPUT, i));
}

static bool is_attached(GLint texture) {
    GLint framebuffer = 0;
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    for (GLenum i = 0; framebuffer && i < 9; i++) {
        GLenum attachment = i < 8 ? GL_COLOR_ATTACHMENT0 + i : GL_DEPTH_ATTACHMENT;
        GLint type = GL_NONE, name = 0;
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                                &type);
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                                                &name);
        if (type == GL_TEXTURE && name == texture)
            return true;
    }
    return false;
}

static void check_textures(GLuint program) {
    GLint active = 0;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLint i = 0; i < resource_count(program, GL_UNIFORM); i++) {
        GLint type = property(program, GL_UNIFORM, i, GL_TYPE), size = property(program, GL_UNIFORM, i, GL_ARRAY_SIZE);
        const char *name = resource_name(program, GL_UNIFORM, i);
        for (GLint element = 0; element < size && (is_image(type) || sampler_binding(type)); element++) {
            GLint unit = 0, texture = 0;
            gl->GetUniformiv(program, property(program, GL_UNIFORM, i, GL_LOCATION) + element, &unit);
            within(is_image(type) ? GL_MAX_IMAGE_UNITS : GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, unit + 1, name);
            gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
            if (is_image(type))
                gl->GetIntegeri_v(GL_IMAGE_BINDING_NAME, (GLuint)unit, &texture);
            else
                gl->GetIntegerv(sampler_binding(type), &texture);
            if (texture && is_attached(texture))
                fault("%s is attached to the bound framebuffer", name);
        }
    }
    gl->ActiveTexture((GLenum)active);
}

// Checks what the current program is about to read and write.
static void check_bindings(void) {
    GLint current = 0;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &current);
    GLuint program = (GLuint)current;
    checked++;
    check_textures(program);
    for (GLint i = 0; i < resource_count(program, GL_SHADER_STORAGE_BLOCK); i++) {
        GLint binding = property(program, GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_BINDING), buffer = 0;
        GLint64 size = 0;
        const char *name = resource_name(program, GL_SHADER_STORAGE_BLOCK, i);
        gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, (GLuint)binding, &buffer);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, (GLuint)binding, &size);
        if (buffer && size == 0)
            gl->GetNamedBufferParameteri64v((GLuint)buffer, GL_BUFFER_SIZE, &size);
        within(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, binding + 1, name);
        within(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, size, name);
    }
}

static void check_dispatch(GLuint x, GLuint y, GLuint z) {
    const GLuint counts[] = {x, y, z};
    for (int i = 0; i < 3; i++)
        within(GL_MAX_COMPUTE_WORK_GROUP_COUNT, counts[i], "a dispatch");
    check_bindings();
}

static void check_indirect_dispatch(GLintptr offset) {
    GLuint counts[3];
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->GetBufferSubData(GL_DISPATCH_INDIRECT_BUFFER, offset, sizeof counts, counts);
    check_dispatch(counts[0], counts[1], counts[2]);
}

static void check_texture(GLuint texture, GLsizei width, GLsizei height, GLsizei depth) {
    GLint target = 0;
    gl->GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
    within(target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE, width > height ? width : height,
           "a texture");
    within(target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_ARRAY_TEXTURE_LAYERS, depth, "a texture");
}

static void check_buffer_texture(GLuint texture) {
    GLint texels = 0;
    gl->GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &texels);
    within(GL_MAX_TEXTURE_BUFFER_SIZE, texels, "a buffer texture");
}

static void check_renderbuffer(GLsizei samples, GLsizei width, GLsizei height) {
    within(GL_MAX_SAMPLES, samples, "a renderbuffer");
    within(GL_MAX_RENDERBUFFER_SIZE, width > height ? width : height, "a renderbuffer");
}

static void check_offset(GLintptr offset) {
    if (offset % find_limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)->value)
        fault("a buffer range starts at %ld, but its OFFSET_ALIGNMENT may be 256", (long)offset);
}

// Each row is a function, its parameters, its arguments, and what is done after it.
// clang-format off
#define WRAPPED(X)                                                                                                     \
    X(GetIntegerv, (GLenum n, GLint *v), (n, v), *v = find_limit(n) ? find_limit(n)->value : *v)                       \
    X(GetInteger64v, (GLenum n, GLint64 *v), (n, v), *v = find_limit(n) ? find_limit(n)->value : *v)                   \
    X(GetIntegeri_v, (GLenum n, GLuint i, GLint *v), (n, i, v), *v = find_limit(n) ? find_limit(n)->value : *v)        \
    X(LinkProgram, (GLuint p), (p), check_program(p))                                                                  \
    X(TextureStorage2D, (GLuint t, GLsizei l, GLenum f, GLsizei w, GLsizei h), (t, l, f, w, h),                        \
      check_texture(t, w, h, 1))                                                                                       \
    X(TextureStorage3D, (GLuint t, GLsizei l, GLenum f, GLsizei w, GLsizei h, GLsizei d), (t, l, f, w, h, d),          \
      check_texture(t, w, h, d))                                                                                       \
    X(TextureBuffer, (GLuint t, GLenum f, GLuint b), (t, f, b), check_buffer_texture(t))                               \
    X(NamedRenderbufferStorageMultisample, (GLuint r, GLsizei s, GLenum f, GLsizei w, GLsizei h), (r, s, f, w, h),     \
      check_renderbuffer(s, w, h))                                                                                     \
    X(BindBufferRange, (GLenum t, GLuint i, GLuint b, GLintptr o, GLsizeiptr s), (t, i, b, o, s), check_offset(o))     \
    X(DispatchCompute, (GLuint x, GLuint y, GLuint z), (x, y, z), check_dispatch(x, y, z))                             \
    X(DispatchComputeIndirect, (GLintptr o), (o), check_indirect_dispatch(o))                                          \
    X(DrawArrays, (GLenum m, GLint f, GLsizei c), (m, f, c), check_bindings())                                         \
    X(DrawArraysInstanced, (GLenum m, GLint f, GLsizei c, GLsizei n), (m, f, c, n), check_bindings())                  \
    X(DrawElements, (GLenum m, GLsizei c, GLenum t, const void *i), (m, c, t, i), check_bindings())                    \
    X(DrawElementsBaseVertex, (GLenum m, GLsizei c, GLenum t, const void *i, GLint b), (m, c, t, i, b),                \
      check_bindings())                                                                                                \
    X(MultiDrawArrays, (GLenum m, const GLint *f, const GLsizei *c, GLsizei n), (m, f, c, n), check_bindings())        \
    X(MultiDrawArraysIndirect, (GLenum m, const void *i, GLsizei n, GLsizei s), (m, i, n, s), check_bindings())
// clang-format on

#define DEFINE(name, parameters, arguments, after)                                                                     \
    static void GLAD_API_PTR wrapped_##name parameters {                                                               \
        gl->name arguments;                                                                                            \
        after;                                                                                                         \
    }
WRAPPED(DEFINE) // NOLINT(bugprone-macro-parentheses)

static void unchecked(void) {
    testing_fail(__FILE__, __LINE__, "a GL function that draws or allocates has no row in WRAPPED");
}

sb_gl_function minimal_gl_loader(const char *name) {
#define FIND(wrapped, ...)                                                                                             \
    if (strcmp(name, "gl" #wrapped) == 0)                                                                              \
        return (sb_gl_function)wrapped_##wrapped;
    WRAPPED(FIND)
    const char *must_be_wrapped[] = {"glDrawArrays",
                                     "glDrawElements",
                                     "glDrawRange",
                                     "glDrawTransform",
                                     "glMultiDraw",
                                     "glTexImage",
                                     "glTexStorage",
                                     "glTexBuffer",
                                     "glTextureStorage",
                                     "glTextureBuffer",
                                     "glRenderbufferStorage",
                                     "glBindBuffersRange",
                                     "glNamedRenderbufferStorage"};
    for (size_t i = 0; i < COUNT_OF(must_be_wrapped); i++)
        if (strncmp(name, must_be_wrapped[i], strlen(must_be_wrapped[i])) == 0)
            return unchecked;
    return sb_context_loader(name);
}
