// The GPU's side of faults.h.
#include "support/faults.h"

#include "base/array.h"
#include "base/hash.h"
#include "gpu/program.h"

#define gl testing_gl()

static uint64_t hash_source(uint64_t hash, const char *source) {
    return source ? hash_bytes(hash, source, strlen(source)) : hash + 1;
}

// NOLINTBEGIN(*-reserved-identifier): the linker gives these names
sb_result __real_program_build(const GladGLContext *table, const program_def *def, GLuint *program, sb_error *error);

sb_result __wrap_program_build(const GladGLContext *table, const program_def *def, GLuint *program, sb_error *error) {
    static struct {
        uint64_t hash;
        GLuint program;
    } built[200];
    const char *sources[] = {def->vertex, def->geometry, def->fragment, def->compute, def->defines};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        hash = hash_source(hash, sources[i]);
    size_t at = 0;
    while (built[at].program && built[at].hash != hash)
        assert_true(++at < COUNT_OF(built));
    built[at].hash = hash;
    sb_result result = built[at].program ? SB_OK : __real_program_build(gl, def, &built[at].program, error);
    faults_count_live(FAULT_GPU, result == SB_OK);
    *program = built[at].program;
    return result;
}
// NOLINTEND(*-reserved-identifier)

static void count_deleted(GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++)
        faults_count_live(FAULT_GPU, -(names[i] != 0));
}

#define REFUSED faults_refuse(FAULT_GPU)
#define CREATE(X, name) X(void, name, (GLsizei n, GLuint * o), gl->name(n, o); faults_count_live(FAULT_GPU, n))
#define CREATE_FOR(X, name)                                                                                            \
    X(void, name, (GLenum t, GLsizei n, GLuint * o), gl->name(t, n, o); faults_count_live(FAULT_GPU, n))
#define DELETE(X, name) X(void, name, (GLsizei n, const GLuint *o), gl->name(n, o); count_deleted(n, o))

// Each row is a function's type, its name, its parameters and its body. Like Mesa, a refusal leaves no storage.
// clang-format off
#define WRAPPED(X)                                                                                                     \
    CREATE(X, CreateBuffers) CREATE(X, CreateFramebuffers) CREATE(X, CreateRenderbuffers) CREATE(X, CreateSamplers)    \
    CREATE(X, CreateVertexArrays) CREATE(X, GenTextures) CREATE_FOR(X, CreateTextures) CREATE_FOR(X, CreateQueries)    \
    DELETE(X, DeleteBuffers) DELETE(X, DeleteFramebuffers) DELETE(X, DeleteRenderbuffers) DELETE(X, DeleteSamplers)    \
    DELETE(X, DeleteVertexArrays) DELETE(X, DeleteTextures) DELETE(X, DeleteQueries)                                   \
    X(void, DeleteProgram, (GLuint p), count_deleted(1, &p))                                                           \
    X(GLsync, FenceSync, (GLenum c, GLbitfield f), faults_count_live(FAULT_GPU, 1); return gl->FenceSync(c, f))        \
    X(void, DeleteSync, (GLsync s), faults_count_live(FAULT_GPU, -(s != NULL)); gl->DeleteSync(s))                     \
    X(void, TextureStorage2D, (GLuint t, GLsizei l, GLenum f, GLsizei w, GLsizei h),                                   \
      if (!REFUSED) gl->TextureStorage2D(t, l, f, w, h))                                                               \
    X(void, TextureStorage3D, (GLuint t, GLsizei l, GLenum f, GLsizei w, GLsizei h, GLsizei d),                        \
      if (!REFUSED) gl->TextureStorage3D(t, l, f, w, h, d))                                                            \
    X(void, NamedRenderbufferStorageMultisample, (GLuint r, GLsizei s, GLenum f, GLsizei w, GLsizei h),                \
      if (!REFUSED) gl->NamedRenderbufferStorageMultisample(r, s, f, w, h))                                            \
    X(void, BufferData, (GLenum b, GLsizeiptr s, const void *d, GLenum u),                                        \
      gl->BufferData(b, REFUSED ? 0 : s, d, u))                                                                   \
    X(void *, MapBuffer, (GLenum b, GLenum a), return REFUSED ? NULL : gl->MapBuffer(b, a))                  \
    X(void *, MapBufferRange, (GLenum b, GLintptr o, GLsizeiptr s, GLbitfield a),                                 \
      return REFUSED ? NULL : gl->MapBufferRange(b, o, s, a))
// clang-format on

#define DEFINE(type, name, parameters, ...)                                                                            \
    static type GLAD_API_PTR wrapped_##name parameters {                                                               \
        __VA_ARGS__;                                                                                                   \
    }
WRAPPED(DEFINE) // NOLINT(bugprone-macro-parentheses)

static void unchecked(void) {
    testing_fail(__FILE__, __LINE__, "a GL function that allocates has no row in WRAPPED");
}

sb_gl_function faults_gl_loader(const char *name) {
#define FIND(type, wrapped, ...)                                                                                       \
    if (strcmp(name, "gl" #wrapped) == 0)                                                                              \
        return (sb_gl_function)wrapped_##wrapped;
    WRAPPED(FIND)
    const char *must_be_wrapped[] = {"glCreate",
                                     "glTexImage",
                                     "glTexStorage",
                                     "glTextureStorage",
                                     "glNamedBufferData",
                                     "glMapNamedBuffer",
                                     "glBufferStorage",
                                     "glNamedBufferStorage",
                                     "glRenderbufferStorage",
                                     "glNamedRenderbufferStorage",
                                     "glMapBuffer"};
    for (size_t i = 0; i < COUNT_OF(must_be_wrapped); i++)
        if (strncmp(name, must_be_wrapped[i], strlen(must_be_wrapped[i])) == 0)
            return unchecked;
    return sb_context_loader(name);
}
