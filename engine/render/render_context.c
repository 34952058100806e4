#include "render/render_context.h"

#include "base/memory.h"

// As in shaders/render/frame.glsl.
typedef struct frame_block {
    mat4s clip_from_offset;
    vec4s eye, right, up, forward, lens;
    vec4s to_sun, sun_color, zenith, horizon, ground, low_sky;
    float haze_density, headlight, paint_time, drying_seconds;
    vec4s reflection_origin, reflection_low, reflection_high;
    int32_t binning[4];
} frame_block;

static sb_result make_clouds(render_context *context, sb_error *error) {
    const gpu *gl = context->gl;
    const int size = ENVIRONMENT_CLOUD_SIZE;
    uint8_t *rgba = memory_alloc(sizeof(uint8_t[ENVIRONMENT_CLOUD_SIZE][ENVIRONMENT_CLOUD_SIZE][4]));
    context->clouds = rgba ? gpu_texture(gl, GL_RGBA8, size, size, 1) : 0;
    if (context->clouds) {
        environment_draw_clouds(&context->environment, rgba);
        gl->TextureSubImage2D(context->clouds, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
        gl->TextureParameteri(context->clouds, GL_TEXTURE_WRAP_S, GL_REPEAT);
        gl->TextureParameteri(context->clouds, GL_TEXTURE_WRAP_T, GL_REPEAT);
    }
    memory_free(rgba);
    return context->clouds ? SB_OK : error_memory(error);
}

sb_result render_context_sync(render_context *context, sb_error *error) {
    const scene *scene = context->scene;
    if (!context->empty_array)
        context->gl->CreateVertexArrays(1, &context->empty_array);
    if (!context->frame_buffer)
        context->frame_buffer = gpu_buffer(context->gl, NULL, sizeof(frame_block), GL_DYNAMIC_DRAW);
    if (context->counted_revision != scene->revision) {
        context->counted_revision = scene->revision;
        context->part_count = 0;
        for (size_t i = 0; i < scene->objects.count; i++)
            context->part_count += scene->objects.items[i]->shape->surface.mesh.part_count;
    }
    context->items.count = 0;
    if (!context->frame_buffer || !array_reserve(&context->items, context->part_count + 1))
        return error_memory(error);
    context->environment = environment_of(&scene->look);
    if (context->environment.outdoors && !context->clouds)
        TRY(make_clouds(context, error));
    TRY(vertex_buffers_sync(&context->vertices, context->gl, scene, error));
    return gpu_materials_sync(&context->materials, context->gl, &scene->look, error);
}

void render_context_free(render_context *context) {
    const gpu *gl = context->gl;
    live_ring_free(&context->ring, gl);
    programs_free(&context->programs, gl);
    vertex_buffers_free(&context->vertices, gl);
    gpu_materials_free(&context->materials, gl);
    gl->DeleteBuffers(1, &context->frame_buffer);
    gl->DeleteVertexArrays(1, &context->empty_array);
    gpu_drop_texture(gl, &context->clouds);
    memory_free(context->items.items);
}

void render_context_set_camera(render_context *context, const camera *camera) {
    const environment *environment = &context->environment;
    float headlight = environment->headlight * (1.3f + glms_vec3_dot(camera->forward, environment->to_sun));
    frame_block block = {
        .clip_from_offset = camera->clip_from_offset,
        .eye = glms_vec4(camera->eye, camera->eye.y - context->scene->bounds.low.y),
        .right = glms_vec4(camera->right, camera->spread),
        .up = glms_vec4(camera->up, exp2f(context->exposure)),
        .forward = glms_vec4(camera->forward, 0),
        .lens = {{camera->near, camera->far, 1 / (float)camera->width, 1 / (float)camera->height}},
        .to_sun = glms_vec4(environment->to_sun, 0),
        .sun_color = glms_vec4(environment->sun, context->torch),
        .zenith = glms_vec4(environment->zenith, environment->contrast),
        .horizon = glms_vec4(environment->horizon, environment->glow),
        .ground = glms_vec4(environment->ground, environment->daylight),
        .low_sky = glms_vec4(environment->low_sky, environment->dusk),
        .haze_density = environment->haze,
        .headlight = headlight,
        .paint_time = (float)fmin(context->time, FLT_MAX),
        .drying_seconds = WET_SECONDS,
        .reflection_origin = glms_vec4(glms_vec3_sub(context->reflection_origin, camera->eye), environment->outdoors),
        .reflection_low = glms_vec4(glms_vec3_sub(context->reflection_box.low, camera->eye), 0),
        .reflection_high = glms_vec4(glms_vec3_sub(context->reflection_box.high, camera->eye), 0),
        .binning = {context->tile_shift, context->tiles_across, (int32_t)context->ring.next,
                    (int32_t)context->ring.count},
    };
    context->gl->BindBuffer(GL_ARRAY_BUFFER, context->frame_buffer);
    context->gl->BufferSubData(GL_ARRAY_BUFFER, 0, sizeof block, &block);
    context->gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_FRAME, context->frame_buffer);
    context->gl->ViewportIndexedf(0, 0, 0, (float)camera->width, (float)camera->height);
}

void render_context_bind(const render_context *context, GLuint unit, GLuint texture) {
    context->gl->BindSampler(unit, 0);
    context->gl->BindTextures(unit, 1, &texture);
}

void render_context_draw_fullscreen(render_context *context, program_kind kind, unsigned variant) {
    if (!programs_use(&context->programs, context->gl, kind, variant))
        return;
    context->gl->BindVertexArray(context->empty_array);
    context->gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

void render_context_draw_background(render_context *context, unsigned variant) {
    if (context->environment.outdoors)
        render_context_bind(context, 0, context->clouds);
    render_context_draw_fullscreen(context, context->environment.outdoors ? PROGRAM_SKY : PROGRAM_STUDIO, variant);
}
