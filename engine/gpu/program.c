#include "gpu/program.h"

#include <stdio.h>
#include <string.h>

static bool attach(const GladGLContext *gl, GLuint program, GLenum stage, const char *source, const char *defines,
                   char *log, GLsizei log_size) {
    if (!source)
        return true;
    GLint version_length = (GLint)strcspn(source, "\n") + 1, compiled = 0;
    const char *pieces[] = {source, defines ? defines : "", source + version_length};
    const GLint lengths[] = {version_length, -1, -1};
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 3, pieces, lengths);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, log_size, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled;
}

sb_result program_build(const GladGLContext *gl, const program_def *def, GLuint *program, sb_error *error) {
    char log[800] = "";
    GLint linked = 0;
    *program = gl->CreateProgram();
    if (attach(gl, *program, GL_VERTEX_SHADER, def->vertex, def->defines, log, sizeof log) &&
        attach(gl, *program, GL_GEOMETRY_SHADER, def->geometry, def->defines, log, sizeof log) &&
        attach(gl, *program, GL_FRAGMENT_SHADER, def->fragment, def->defines, log, sizeof log) &&
        attach(gl, *program, GL_COMPUTE_SHADER, def->compute, def->defines, log, sizeof log)) {
        gl->LinkProgram(*program);
        gl->GetProgramiv(*program, GL_LINK_STATUS, &linked);
        gl->GetProgramInfoLog(*program, sizeof log, NULL, log);
    }
    if (linked)
        return SB_OK;
    gl->DeleteProgram(*program);
    *program = 0;
    if (error) {
        error->code = SB_ERROR_GL;
        snprintf(error->message, sizeof error->message, "the driver refused the %.100s shader: %.*s", def->name,
                 (int)strcspn(log, "\n"), log);
    }
    return SB_ERROR_GL;
}
