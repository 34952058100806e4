#include "support/gl_state.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>

enum { UNITS = 32, BINDINGS = 8 };

typedef struct query {
    GLenum name;
    const char *text;
} query;

#define Q(name)                                                                                                        \
    { GL_##name, #name }

// clang-format off
static const query switches[] = {
    Q(BLEND), Q(SCISSOR_TEST), Q(DEPTH_TEST), Q(STENCIL_TEST), Q(CULL_FACE), Q(FRAMEBUFFER_SRGB), Q(RASTERIZER_DISCARD),
    Q(DEPTH_CLAMP), Q(COLOR_LOGIC_OP), Q(POLYGON_OFFSET_FILL), Q(POLYGON_OFFSET_LINE), Q(POLYGON_OFFSET_POINT),
    Q(POLYGON_SMOOTH), Q(LINE_SMOOTH), Q(PRIMITIVE_RESTART), Q(PRIMITIVE_RESTART_FIXED_INDEX), Q(PROGRAM_POINT_SIZE),
    Q(SAMPLE_ALPHA_TO_COVERAGE), Q(SAMPLE_ALPHA_TO_ONE), Q(SAMPLE_COVERAGE), Q(SAMPLE_MASK), Q(SAMPLE_SHADING),
    Q(TEXTURE_CUBE_MAP_SEAMLESS), Q(CLIP_DISTANCE0), Q(CLIP_DISTANCE3), Q(CLIP_DISTANCE7)};

static const query pixel_stores[] = {
    Q(PACK_ROW_LENGTH), Q(PACK_SKIP_ROWS), Q(PACK_SKIP_PIXELS), Q(PACK_IMAGE_HEIGHT), Q(PACK_SKIP_IMAGES),
    Q(PACK_SWAP_BYTES), Q(UNPACK_ROW_LENGTH), Q(UNPACK_SKIP_ROWS), Q(UNPACK_SKIP_PIXELS), Q(UNPACK_IMAGE_HEIGHT),
    Q(UNPACK_SKIP_IMAGES), Q(UNPACK_SWAP_BYTES)};

static const query others[] = {
    Q(MULTISAMPLE), Q(DITHER), Q(PACK_ALIGNMENT), Q(UNPACK_ALIGNMENT), Q(CURRENT_PROGRAM), Q(PROGRAM_PIPELINE_BINDING),
    Q(VERTEX_ARRAY_BINDING), Q(DRAW_FRAMEBUFFER_BINDING), Q(READ_FRAMEBUFFER_BINDING), Q(RENDERBUFFER_BINDING),
    Q(ACTIVE_TEXTURE), Q(ARRAY_BUFFER_BINDING), Q(ELEMENT_ARRAY_BUFFER_BINDING), Q(PIXEL_PACK_BUFFER_BINDING),
    Q(PIXEL_UNPACK_BUFFER_BINDING), Q(UNIFORM_BUFFER_BINDING), Q(SHADER_STORAGE_BUFFER_BINDING),
    Q(ATOMIC_COUNTER_BUFFER_BINDING), Q(DRAW_INDIRECT_BUFFER_BINDING), Q(DISPATCH_INDIRECT_BUFFER_BINDING),
    Q(COPY_READ_BUFFER_BINDING), Q(COPY_WRITE_BUFFER_BINDING), Q(QUERY_BUFFER_BINDING), Q(TEXTURE_BUFFER_BINDING),
    Q(TRANSFORM_FEEDBACK_ACTIVE), Q(TRANSFORM_FEEDBACK_PAUSED), Q(DEPTH_FUNC), Q(DEPTH_WRITEMASK), Q(DEPTH_CLEAR_VALUE),
    Q(COLOR_CLEAR_VALUE), Q(BLEND_COLOR), Q(LOGIC_OP_MODE), Q(STENCIL_FUNC), Q(STENCIL_WRITEMASK), Q(CULL_FACE_MODE),
    Q(FRONT_FACE), Q(POLYGON_MODE), Q(POLYGON_OFFSET_FACTOR), Q(POLYGON_OFFSET_UNITS), Q(CLIP_ORIGIN),
    Q(CLIP_DEPTH_MODE), Q(PROVOKING_VERTEX), Q(POINT_SIZE), Q(LINE_WIDTH), Q(PRIMITIVE_RESTART_INDEX)};

static const query indexed[] = {
    Q(VIEWPORT), Q(SCISSOR_BOX), Q(DEPTH_RANGE), Q(COLOR_WRITEMASK), Q(BLEND_SRC_RGB), Q(BLEND_DST_RGB),
    Q(BLEND_SRC_ALPHA), Q(BLEND_DST_ALPHA), Q(BLEND_EQUATION_RGB), Q(BLEND_EQUATION_ALPHA), Q(IMAGE_BINDING_NAME),
    Q(IMAGE_BINDING_LEVEL), Q(IMAGE_BINDING_LAYERED), Q(IMAGE_BINDING_LAYER), Q(IMAGE_BINDING_ACCESS),
    Q(IMAGE_BINDING_FORMAT), Q(UNIFORM_BUFFER_BINDING), Q(UNIFORM_BUFFER_START), Q(UNIFORM_BUFFER_SIZE),
    Q(SHADER_STORAGE_BUFFER_BINDING), Q(SHADER_STORAGE_BUFFER_START), Q(SHADER_STORAGE_BUFFER_SIZE)};

static const query of_a_unit[] = {
    Q(SAMPLER_BINDING), Q(TEXTURE_BINDING_1D), Q(TEXTURE_BINDING_2D), Q(TEXTURE_BINDING_3D),
    Q(TEXTURE_BINDING_1D_ARRAY), Q(TEXTURE_BINDING_2D_ARRAY), Q(TEXTURE_BINDING_RECTANGLE), Q(TEXTURE_BINDING_CUBE_MAP),
    Q(TEXTURE_BINDING_CUBE_MAP_ARRAY), Q(TEXTURE_BINDING_BUFFER), Q(TEXTURE_BINDING_2D_MULTISAMPLE),
    Q(TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY)};

static const GLenum texture_targets[] = {
    GL_TEXTURE_2D, GL_TEXTURE_1D, GL_TEXTURE_3D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_RECTANGLE,
    GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BUFFER, GL_TEXTURE_2D_MULTISAMPLE,
    GL_TEXTURE_2D_MULTISAMPLE_ARRAY};

static const GLenum buffer_targets[] = {
    GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_ATOMIC_COUNTER_BUFFER,
    GL_DRAW_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_QUERY_BUFFER,
    GL_TEXTURE_BUFFER};
// clang-format on

// `index` is -1 for state that has none.
static void print(FILE *text, const query *queries, size_t count, int index) {
    for (size_t i = 0; i < count; i++) {
        GLfloat values[4] = {0};
        if (index < 0)
            testing_gl()->GetFloatv(queries[i].name, values);
        else if (queries[i].name == GL_DEPTH_RANGE || queries[i].name == GL_VIEWPORT)
            testing_gl()->GetFloati_v(queries[i].name, (GLuint)index, values);
        GLint whole[4] = {0};
        if (index >= 0)
            testing_gl()->GetIntegeri_v(queries[i].name, (GLuint)index, whole);
        fprintf(text, "%s", queries[i].text);
        for (int k = 0; k < 4; k++)
            fprintf(text, " %g", values[k] != 0 ? (double)values[k] : whole[k]);
        fputc('\n', text);
    }
}

char *gl_state_read(void) {
    const GladGLContext *gl = testing_gl();
    char *lines;
    size_t size;
    FILE *text = open_memstream(&lines, &size);
    assert_non_null(text);
    print(text, switches, COUNT_OF(switches), -1);
    print(text, pixel_stores, COUNT_OF(pixel_stores), -1);
    print(text, others, COUNT_OF(others), -1);
    if (gl->EXT_polygon_offset_clamp)
        print(text, &(query)Q(POLYGON_OFFSET_CLAMP_EXT), 1, -1);
    for (GLuint i = 0; i < BINDINGS; i++) {
        fprintf(text, "BLEND and SCISSOR_TEST %d %d\n", gl->IsEnabledi(GL_BLEND, i),
                gl->IsEnabledi(GL_SCISSOR_TEST, i));
        print(text, indexed, COUNT_OF(indexed), (int)i);
    }
    GLint active;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        print(text, of_a_unit, COUNT_OF(of_a_unit), -1);
    }
    gl->ActiveTexture((GLenum)active);
    fclose(text);
    return lines;
}

void gl_state_assert_unchanged(char *before) {
    char *after = gl_state_read();
    size_t line = 0, i = 0;
    for (; before[i] && before[i] == after[i]; i++)
        line = before[i] == '\n' ? i + 1 : line;
    if (before[i] != after[i])
        testing_fail(__FILE__, __LINE__, "the host's %.*s became %.*s", (int)strcspn(before + line, "\n"),
                     before + line, (int)strcspn(after + line, "\n"), after + line);
    free(before);
    free(after);
}

static struct { GLuint buffer, sampler, vertex_array, textures[COUNT_OF(texture_targets)]; } bound;

static void bind_everywhere(const GladGLContext *gl) {
    if (!bound.buffer) {
        gl->CreateBuffers(1, &bound.buffer);
        gl->NamedBufferData(bound.buffer, 1024, NULL, GL_STATIC_DRAW);
        gl->CreateSamplers(1, &bound.sampler);
        gl->CreateVertexArrays(1, &bound.vertex_array);
        for (size_t i = 0; i < COUNT_OF(texture_targets); i++)
            gl->CreateTextures(texture_targets[i], 1, &bound.textures[i]);
        gl->TextureStorage2D(bound.textures[0], 1, GL_RGBA8, 4, 4);
    }
    gl->BindVertexArray(bound.vertex_array);
    for (size_t i = 0; i < COUNT_OF(buffer_targets); i++)
        gl->BindBuffer(buffer_targets[i], bound.buffer);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        gl->BindSampler(unit, bound.sampler);
        for (size_t i = 0; i < COUNT_OF(texture_targets); i++)
            gl->BindTextureUnit(unit, bound.textures[i]);
    }
    for (GLuint i = 0; i < BINDINGS; i++) {
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, bound.buffer, 256, 256);
        gl->BindBufferRange(GL_UNIFORM_BUFFER, i, bound.buffer, 512, 256);
        gl->BindImageTexture(i, bound.textures[0], 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    }
}

static void set_modes(const GladGLContext *gl, bool upset) {
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        (upset ? gl->Enable : gl->Disable)(switches[i].name);
    for (size_t i = 0; i < COUNT_OF(pixel_stores); i++)
        gl->PixelStorei(pixel_stores[i].name, upset ? 500 : 0);
    (upset ? gl->Disable : gl->Enable)(GL_MULTISAMPLE);
    gl->PixelStorei(GL_PACK_ALIGNMENT, upset ? 8 : 4);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, upset ? 8 : 4);
    gl->FrontFace(upset ? GL_CW : GL_CCW);
    gl->CullFace(upset ? GL_FRONT_AND_BACK : GL_BACK);
    gl->DepthFunc(upset ? GL_GREATER : GL_LESS);
    gl->DepthMask(!upset);
    gl->DepthRange(upset ? 0.75 : 0, upset ? 0.25 : 1);
    gl->ColorMask(!upset, GL_TRUE, !upset, GL_TRUE);
    gl->BlendFunc(upset ? GL_DST_COLOR : GL_ONE, upset ? GL_SRC_ALPHA : GL_ZERO);
    gl->BlendEquation(upset ? GL_FUNC_SUBTRACT : GL_FUNC_ADD);
    gl->ClipControl(upset ? GL_UPPER_LEFT : GL_LOWER_LEFT, upset ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    gl->PolygonMode(GL_FRONT_AND_BACK, upset ? GL_LINE : GL_FILL);
    gl->ProvokingVertex(upset ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    gl->PolygonOffset(upset ? 3 : 0, upset ? 5 : 0);
    if (upset && gl->EXT_polygon_offset_clamp)
        gl->PolygonOffsetClampEXT(3, 5, 0.25f);
    gl->ActiveTexture(upset ? GL_TEXTURE5 : GL_TEXTURE0);
}

void gl_state_upset(void) {
    const GladGLContext *gl = testing_gl();
    bind_everywhere(gl);
    set_modes(gl, true);
    gl->Viewport(1, 2, 3, 4);
    gl->Scissor(4, 3, 2, 1);
}

void gl_state_tidy(void) {
    const GladGLContext *gl = testing_gl();
    set_modes(gl, false);
    gl->DeleteBuffers(1, &bound.buffer);
    gl->DeleteSamplers(1, &bound.sampler);
    gl->DeleteVertexArrays(1, &bound.vertex_array);
    gl->DeleteTextures(COUNT_OF(bound.textures), bound.textures);
    memset(&bound, 0, sizeof bound);
}
