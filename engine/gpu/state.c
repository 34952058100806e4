#include "gpu/state.h"

#include "base/array.h"

// clang-format off
static const GLenum switches[] = {
    GL_MULTISAMPLE, // the only one that starts on
    GL_DEPTH_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_DITHER, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD, GL_DEPTH_CLAMP,
    GL_COLOR_LOGIC_OP, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK, GL_SAMPLE_SHADING, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_PROGRAM_POINT_SIZE,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7};

static const GLenum pixel_stores[STATE_PIXEL_STORES] = {
    GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, // these two are set to 1, the rest to 0
    GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES,
    GL_PACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT,
    GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

// Each is a target and the query for it.
static const GLenum buffer_targets[STATE_BUFFER_TARGETS][2] = {
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING}, {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING}, {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING}, {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING}, {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING}};

static const GLenum texture_targets[STATE_TEXTURE_TARGETS][2] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D}, {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP}, {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER}};

static const GLenum image_queries[6] = {
    GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
    GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};

static const GLenum blend_queries[6] = {
    GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB,
    GL_BLEND_EQUATION_ALPHA};
// clang-format on

_Static_assert(COUNT_OF(switches) <= STATE_SWITCHES, "host_state holds every switch");

static state_range save_range(const gpu *gl, GLuint index, GLenum binding, GLenum start, GLenum size) {
    state_range range = {0};
    gl->GetIntegeri_v(binding, index, &range.buffer);
    gl->GetInteger64i_v(start, index, &range.start);
    gl->GetInteger64i_v(size, index, &range.size);
    return range;
}

static void return_range(const gpu *gl, GLenum target, GLuint index, state_range range) {
    if (range.buffer && range.size > 0)
        gl->BindBufferRange(target, index, (GLuint)range.buffer, range.start, range.size);
    else
        gl->BindBufferBase(target, index, (GLuint)range.buffer);
}

static void save_bindings(const gpu *gl, host_state *saved) {
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &saved->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_texture);
    for (int i = 0; i < STATE_BUFFER_TARGETS; i++)
        gl->GetIntegerv(buffer_targets[i][1], &saved->buffers[i]);
    for (GLuint unit = 0; unit < STATE_TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &saved->samplers[unit]);
        for (int i = 0; i < STATE_TEXTURE_TARGETS; i++)
            gl->GetIntegerv(texture_targets[i][1], &saved->textures[unit][i]);
    }
    for (GLuint unit = 0; unit < STATE_IMAGE_UNITS; unit++)
        for (int i = 0; i < 6; i++)
            gl->GetIntegeri_v(image_queries[i], unit, &saved->images[unit][i]);
    for (GLuint i = 0; i < STATE_STORAGE_BUFFERS; i++)
        saved->storage[i] = save_range(gl, i, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                       GL_SHADER_STORAGE_BUFFER_SIZE);
    for (GLuint i = 0; i < STATE_UNIFORM_BUFFERS; i++)
        saved->uniforms[i] =
            save_range(gl, i, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE);
}

static void return_bindings(const gpu *gl, const host_state *saved) {
    // A program that the host deleted while it was in use has gone by now.
    gl->UseProgram(gl->IsProgram((GLuint)saved->program) ? (GLuint)saved->program : 0);
    gl->BindVertexArray((GLuint)saved->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)saved->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)saved->read_framebuffer);
    for (GLuint unit = 0; unit < STATE_TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindSampler(unit, (GLuint)saved->samplers[unit]);
        for (int i = 0; i < STATE_TEXTURE_TARGETS; i++) {
            // The host may have had a canvas bound that this call has since freed.
            GLuint texture = (GLuint)saved->textures[unit][i];
            gl->BindTexture(texture_targets[i][0], texture && gl->IsTexture(texture) ? texture : 0);
        }
    }
    gl->ActiveTexture((GLenum)saved->active_texture);
    for (GLuint unit = 0; unit < STATE_IMAGE_UNITS; unit++) {
        const GLint *image = saved->images[unit];
        gl->BindImageTexture(unit, gl->IsTexture((GLuint)image[0]) ? (GLuint)image[0] : 0, image[1],
                             (GLboolean)image[2], image[3], (GLenum)image[4], (GLenum)image[5]);
    }
    for (GLuint i = 0; i < STATE_STORAGE_BUFFERS; i++)
        return_range(gl, GL_SHADER_STORAGE_BUFFER, i, saved->storage[i]);
    for (GLuint i = 0; i < STATE_UNIFORM_BUFFERS; i++)
        return_range(gl, GL_UNIFORM_BUFFER, i, saved->uniforms[i]);
    for (int i = 0; i < STATE_BUFFER_TARGETS; i++)
        gl->BindBuffer(buffer_targets[i][0], (GLuint)saved->buffers[i]);
}

// Returns the function that sets the polygon offset with its clamp, or NULL where there is no clamp. Plain
// glPolygonOffset would reset it.
static PFNGLPOLYGONOFFSETCLAMPPROC polygon_offset_clamp(const gpu *gl) {
    return gl->PolygonOffsetClamp ? gl->PolygonOffsetClamp : gl->PolygonOffsetClampEXT;
}

static void save_pipeline(const gpu *gl, host_state *saved) {
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        saved->switches[i] = gl->IsEnabled(switches[i]);
    for (int i = 0; i < STATE_PIXEL_STORES; i++)
        gl->GetIntegerv(pixel_stores[i], &saved->pixel_stores[i]);
    for (int i = 0; i < 6; i++)
        gl->GetIntegeri_v(blend_queries[i], 0, &saved->blend[i]);
    saved->blending = gl->IsEnabledi(GL_BLEND, 0);
    saved->scissoring = gl->IsEnabledi(GL_SCISSOR_TEST, 0);
    gl->GetFloati_v(GL_VIEWPORT, 0, saved->viewport);
    gl->GetIntegeri_v(GL_SCISSOR_BOX, 0, saved->scissor);
    gl->GetDoublei_v(GL_DEPTH_RANGE, 0, saved->depth_range);
    gl->GetBooleani_v(GL_COLOR_WRITEMASK, 0, saved->color_mask);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &saved->polygon_offset[0]);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &saved->polygon_offset[1]);
    saved->polygon_offset[2] = 0;
    if (polygon_offset_clamp(gl))
        gl->GetFloatv(GL_POLYGON_OFFSET_CLAMP, &saved->polygon_offset[2]);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    gl->GetIntegerv(GL_DEPTH_FUNC, &saved->depth_function);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &saved->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &saved->front_face);
    gl->GetIntegerv(GL_CLIP_ORIGIN, &saved->clip_origin);
    gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &saved->clip_depth);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &saved->provoking_vertex);
}

static void set_pipeline(const gpu *gl, const host_state *state) {
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        (state->switches[i] ? gl->Enable : gl->Disable)(switches[i]);
    for (int i = 0; i < STATE_PIXEL_STORES; i++)
        gl->PixelStorei(pixel_stores[i], state->pixel_stores[i]);
    const GLint *blend = state->blend;
    gl->BlendFuncSeparatei(0, (GLenum)blend[0], (GLenum)blend[1], (GLenum)blend[2], (GLenum)blend[3]);
    gl->BlendEquationSeparatei(0, (GLenum)blend[4], (GLenum)blend[5]);
    (state->blending ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    (state->scissoring ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    gl->ViewportIndexedfv(0, state->viewport);
    gl->ScissorIndexedv(0, state->scissor);
    gl->DepthRangeIndexed(0, state->depth_range[0], state->depth_range[1]);
    gl->ColorMaski(0, state->color_mask[0], state->color_mask[1], state->color_mask[2], state->color_mask[3]);
    gl->DepthMask(state->depth_mask);
    if (polygon_offset_clamp(gl))
        polygon_offset_clamp(gl)(state->polygon_offset[0], state->polygon_offset[1], state->polygon_offset[2]);
    else
        gl->PolygonOffset(state->polygon_offset[0], state->polygon_offset[1]);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    gl->DepthFunc((GLenum)state->depth_function);
    gl->CullFace((GLenum)state->cull_face);
    gl->FrontFace((GLenum)state->front_face);
    gl->ClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
    gl->ProvokingVertex((GLenum)state->provoking_vertex);
}

void state_reset(const gpu *gl) {
    static const host_state plain = {
        .switches = {GL_TRUE},
        .pixel_stores = {1, 1},
        .blend = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO, GL_FUNC_ADD, GL_FUNC_ADD},
        .depth_range = {0, 1},
        .color_mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
        .depth_mask = GL_TRUE,
        .polygon_mode = {GL_FILL},
        .depth_function = GL_LESS,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
    };
    set_pipeline(gl, &plain);
    gl->BindSamplers(0, STATE_TEXTURE_UNITS, NULL);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->BindBuffer(GL_QUERY_BUFFER, 0);
}

// A conditional render could discard the engine's draws and dispatches, and with them the paint. GL cannot be asked
// whether one is active, except by waiting for the GPU. So this begins one and ends it. If the host's was active, the
// beginning fails with GL_INVALID_OPERATION, which tells the host, and it is the host's that ends.
static void end_conditional_render(const gpu *gl) {
    GLuint query = 0;
    gl->CreateQueries(GL_ANY_SAMPLES_PASSED, 1, &query);
    gl->BeginConditionalRender(query, GL_QUERY_NO_WAIT);
    gl->EndConditionalRender();
    gl->DeleteQueries(1, &query);
}

static bool pause_transform_feedback(const gpu *gl) {
    GLboolean active = GL_FALSE, paused = GL_FALSE;
    gl->GetBooleanv(GL_TRANSFORM_FEEDBACK_ACTIVE, &active);
    gl->GetBooleanv(GL_TRANSFORM_FEEDBACK_PAUSED, &paused);
    if (active && !paused)
        gl->PauseTransformFeedback();
    return active && !paused;
}

void state_borrow(const gpu *gl, host_state *saved) {
    end_conditional_render(gl);
    saved->capturing = pause_transform_feedback(gl);
    save_bindings(gl, saved);
    save_pipeline(gl, saved);
    state_reset(gl);
}

void state_return(const gpu *gl, const host_state *saved) {
    set_pipeline(gl, saved);
    return_bindings(gl, saved);
    if (saved->capturing)
        gl->ResumeTransformFeedback();
}
