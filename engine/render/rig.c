#include "render/rig.h"

#include <stdlib.h>

// As in shaders/render/frame.glsl.
typedef struct frame_block {
    mat4s clip_from_offset;
    vec4s eye, right, up, forward, lens;
    vec4s to_sun, sun_color, zenith, horizon, ground, air;
    vec4s probe, probe_low, probe_high;
    int32_t binning[4];
} frame_block;

static sb_result make_clouds(rig *rig, sb_error *error) {
    const gpu *gl = rig->gl;
    const int size = CLIMATE_CLOUD_SIZE;
    uint8_t *rgba = malloc(sizeof(uint8_t[CLIMATE_CLOUD_SIZE][CLIMATE_CLOUD_SIZE][4]));
    rig->clouds = rgba ? gpu_texture(gl, GL_RGBA8, size, size, 1) : 0;
    if (rig->clouds) {
        climate_draw_clouds(&rig->climate, rgba);
        gl->TextureSubImage2D(rig->clouds, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
        gl->TextureParameteri(rig->clouds, GL_TEXTURE_WRAP_S, GL_REPEAT);
        gl->TextureParameteri(rig->clouds, GL_TEXTURE_WRAP_T, GL_REPEAT);
    }
    free(rgba);
    return rig->clouds ? SB_OK : error_memory(error);
}

sb_result rig_sync(rig *rig, sb_error *error) {
    const scene *scene = rig->scene;
    if (!rig->empty_array)
        rig->gl->CreateVertexArrays(1, &rig->empty_array);
    if (!rig->frame_buffer)
        rig->frame_buffer = gpu_buffer(rig->gl, NULL, sizeof(frame_block), GL_DYNAMIC_DRAW);
    for (; rig->objects_counted < scene->objects.count; rig->objects_counted++)
        rig->part_count += scene->objects.items[rig->objects_counted]->shape->surface.mesh.part_count;
    rig->items.count = 0;
    if (!rig->frame_buffer || !array_reserve(&rig->items, rig->part_count + 1))
        return error_memory(error);
    rig->climate = climate_of(&scene->look);
    if (rig->climate.outdoors && !rig->clouds)
        TRY(make_clouds(rig, error));
    TRY(vertices_sync(&rig->vertices, rig->gl, scene, error));
    return skins_sync(&rig->skins, rig->gl, &scene->look, error);
}

void rig_free(rig *rig) {
    const gpu *gl = rig->gl;
    programs_free(&rig->programs, gl);
    vertices_free(&rig->vertices, gl);
    skins_free(&rig->skins, gl);
    gl->DeleteBuffers(1, &rig->frame_buffer);
    gl->DeleteVertexArrays(1, &rig->empty_array);
    gpu_drop_texture(gl, &rig->clouds);
    free(rig->items.items);
}

void rig_look_through(rig *rig, const camera *camera) {
    const climate *climate = &rig->climate;
    float headlight = climate->headlight * (1.3f + glms_vec3_dot(camera->forward, climate->to_sun));
    frame_block block = {
        .clip_from_offset = camera->clip_from_offset,
        .eye = glms_vec4(camera->eye, 0),
        .right = glms_vec4(camera->right, 0),
        .up = glms_vec4(camera->up, 0),
        .forward = glms_vec4(camera->forward, 0),
        .lens = {{camera->near, camera->far, 1 / (float)camera->width, 1 / (float)camera->height}},
        .to_sun = glms_vec4(climate->to_sun, 0),
        .sun_color = glms_vec4(climate->sun, 0),
        .zenith = glms_vec4(climate->zenith, climate->contrast),
        .horizon = glms_vec4(climate->horizon, climate->glow),
        .ground = glms_vec4(climate->ground, 0),
        .air = {{climate->haze, headlight, (float)fmin(rig->time, FLT_MAX), PAINT_DRYING_SECONDS}},
        .probe = glms_vec4(glms_vec3_sub(rig->mirror_eye, camera->eye), climate->outdoors),
        .probe_low = glms_vec4(glms_vec3_sub(rig->mirror_box.low, camera->eye), 0),
        .probe_high = glms_vec4(glms_vec3_sub(rig->mirror_box.high, camera->eye), 0),
        .binning = {rig->tile_shift, rig->tiles_across, (int32_t)rig->source.ring->oldest,
                    (int32_t)rig->source.ring->count},
    };
    rig->gl->NamedBufferSubData(rig->frame_buffer, 0, sizeof block, &block);
    rig->gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_FRAME, rig->frame_buffer);
    rig->gl->ViewportIndexedf(0, 0, 0, (float)camera->width, (float)camera->height);
}

void rig_bind(const rig *rig, GLuint unit, GLuint texture) {
    rig->gl->BindSampler(unit, 0);
    rig->gl->BindTextureUnit(unit, texture);
}

void rig_cover(rig *rig, program_kind kind, unsigned variant) {
    if (!programs_use(&rig->programs, rig->gl, kind, variant))
        return;
    rig->gl->BindVertexArray(rig->empty_array);
    rig->gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

void rig_draw_background(rig *rig, unsigned variant) {
    if (rig->climate.outdoors)
        rig_bind(rig, 0, rig->clouds);
    rig_cover(rig, rig->climate.outdoors ? PROGRAM_SKY : PROGRAM_STUDIO, variant);
}
