#include "render/light_volume.h"

#include "base/memory.h"
#include "render/probes.h"

// As in shaders/render/light_volume.glsl.
typedef struct light_volume_block {
    mat4s shadow_from_world;
    vec4s shadow_texel, grid_origin, grid_size;
} light_volume_block;

// A copy of the shadow map on the CPU, for baking the probes.
typedef struct shadow_copy {
    const light_volume_block *block;
    vec3s to_sun;
    uint16_t *depths;
    int size;
} shadow_copy;

// Fits an orthographic camera to the box. Casters between the box and the sun rely on depth clamping.
static camera sun_camera(vec3s to_sun, box bounds, int size, float *texel) {
    camera sun = {.eye = box_center(bounds), .width = size, .height = size};
    sun.clip_from_offset =
        glms_look(v3(0, 0, 0), glms_vec3_negate(to_sun), fabsf(to_sun.y) < 0.99f ? v3(0, 1, 0) : v3(0, 0, 1));
    vec3s half = camera_project_box(&sun, bounds).high;
    half = glms_vec3_adds(half, glms_vec3_max(half) * 0.02f);
    sun.clip_from_offset =
        glms_mat4_mul(glms_ortho(-half.x, half.x, -half.y, half.y, -half.z, half.z), sun.clip_from_offset);
    *texel = 2 * fmaxf(half.x, half.y) / (float)size;
    return sun;
}

void light_volume_invalidate(light_volume *volume, box bounds) {
    volume->stale = box_join(volume->stale, camera_project_box(&volume->sun, bounds));
}

void light_volume_keep_baked(render_context *context, const tracked_object *tracked) {
    size_t kept = 0;
    for (size_t i = 0; i < context->items.count; i++)
        if (tracked[context->items.items[i].object->info.index].baked)
            context->items.items[kept++] = context->items.items[i];
    context->items.count = kept;
}

// Draws the stale part of the shadow map. If `tracked` is given, only the baked objects cast shadows.
static void draw_shadows(light_volume *volume, render_context *context, const tracked_object *tracked) {
    const gpu *gl = context->gl;
    box stale = volume->stale;
    volume->stale = box_empty();
    int low[2], high[2];
    // The map's rim stays clear, so that whatever lies beyond it is in the sun.
    float half = (float)volume->sun.width / 2, rim = 1 - 1 / half;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (int)floorf((glm_clamp(stale.low.raw[axis], -rim, rim) + 1) * half);
        high[axis] = (int)ceilf((glm_clamp(stale.high.raw[axis], -rim, rim) + 1) * half);
        stale.low.raw[axis] = (float)low[axis] / half - 1;
        stale.high.raw[axis] = (float)high[axis] / half - 1;
        if (high[axis] <= low[axis])
            return;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, volume->framebuffer);
    render_context_set_camera(context, &volume->sun);
    gl->Enablei(GL_SCISSOR_TEST, 0);
    gl->ScissorIndexed(0, low[0], low[1], high[0] - low[0], high[1] - low[1]);
    gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    gl->Enable(GL_DEPTH_CLAMP);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1, 4);
    draw_list_build(context, &volume->sun, stale);
    if (tracked)
        light_volume_keep_baked(context, tracked);
    draw_list_depth(context, &volume->sun, true);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_DEPTH_CLAMP);
    gl->Disablei(GL_SCISSOR_TEST, 0);
}

void light_volume_update_shadows(light_volume *volume, render_context *context) {
    draw_shadows(volume, context, NULL);
}

static float sunlight(const void *user, vec3s place, vec3s normal) {
    const shadow_copy *shadows = user;
    float facing = glms_vec3_dot(normal, shadows->to_sun);
    if (facing <= 0)
        return 0;
    vec3s at = glms_mat4_mulv3(shadows->block->shadow_from_world,
                               v3_step(place, normal, shadows->block->shadow_texel.x * 2), 1);
    int x = (int)(glm_clamp_zo(at.x) * (float)(shadows->size - 1)),
        y = (int)(glm_clamp_zo(at.y) * (float)(shadows->size - 1));
    return at.z * UINT16_MAX <= (float)shadows->depths[y * shadows->size + x] ? facing : 0;
}

static void add_object(probes *probes, const render_context *context, const object *object,
                       const shadow_copy *shadows) {
    const mesh *mesh = &object->shape->surface.mesh;
    for (const mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const gpu_material *uploaded = gpu_materials_get(&context->materials, part);
        bool blocks_light = uploaded->material.alpha == ALPHA_OPAQUE && !uploaded->transparent;
        for (uint32_t i = 0; i < part->count && blocks_light; i++) {
            const uint32_t *triangle = mesh->triangles[part->first + i];
            vec3s corners[3], color = uploaded->mean_color;
            for (int corner = 0; corner < 3; corner++)
                corners[corner] = pose_point(&object->pose, mesh->positions[triangle[corner]]);
            if (mesh->colors)
                color = glms_vec3_mul(color, glms_vec3(mesh->colors[triangle[0]]));
            probes_add_triangle(probes, corners, glms_vec3_clamp(color, 0, 1), draw_list_two_sided(context, uploaded),
                                sunlight, shadows);
        }
    }
}

static bool upload_probes(light_volume *volume, const gpu *gl, const probes *probes) {
    const int *size = probes->size;
    volume->light.probes = gpu_texture_of(gl, GL_TEXTURE_3D, GL_RGBA16F, size[0], size[1], size[2] * 6, 1);
    if (volume->light.probes)
        gl->TextureSubImage3D(volume->light.probes, 0, 0, 0, 0, size[0], size[1], size[2] * 6, GL_RGBA, GL_FLOAT,
                              probes->light);
    return volume->light.probes != 0;
}

static bool bake(light_volume *volume, const render_context *context, int probe_count, const tracked_object *tracked,
                 light_volume_block *block) {
    size_t bytes = (size_t)volume->sun.width * (size_t)volume->sun.height * sizeof(uint16_t);
    shadow_copy shadows = {block, context->environment.to_sun, memory_alloc(bytes), volume->sun.width};
    probes probes;
    bool done = probes_start(&probes, volume->light.bounds, probe_count) && shadows.depths;
    if (done) {
        context->gl->GetTextureImage(volume->light.shadow, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, (GLsizei)bytes,
                                     shadows.depths);
        for (size_t i = 0; i < context->scene->objects.count; i++)
            if (tracked[i].baked && scene_object_is_shown(context->scene->objects.items[i]))
                add_object(&probes, context, context->scene->objects.items[i], &shadows);
        done = probes_light(&probes, &context->environment) && upload_probes(volume, context->gl, &probes);
    }
    block->grid_origin = glms_vec4(probes.origin, probes.spacing);
    block->grid_size = (vec4s){{(float)probes.size[0], (float)probes.size[1], (float)probes.size[2]}};
    probes_free(&probes);
    memory_free(shadows.depths);
    return done;
}

sb_result light_volume_create(light_volume *volume, render_context *context, box bounds, int shadow_size,
                              int probe_count, const tracked_object *tracked, sb_error *error) {
    const gpu *gl = context->gl;
    light_volume_block block = {.shadow_texel.y = 1 / (float)shadow_size};
    *volume = (struct light_volume){
        .light = {bounds, .shadow = gpu_texture(gl, GL_DEPTH_COMPONENT16, shadow_size, shadow_size, 1)},
        .sun = sun_camera(context->environment.to_sun, bounds, shadow_size, &block.shadow_texel.x),
        .stale = draw_list_whole_window()};
    if (!volume->light.shadow)
        return error_memory(error);
    gl->TextureParameteri(volume->light.shadow, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->CreateFramebuffers(1, &volume->framebuffer);
    gl->NamedFramebufferTexture(volume->framebuffer, GL_DEPTH_ATTACHMENT, volume->light.shadow, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, volume->framebuffer);
    gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    draw_shadows(volume, context, tracked);

    block.shadow_from_world = camera_map_from_world(&volume->sun);
    if (bake(volume, context, probe_count, tracked, &block))
        volume->light.block = gpu_buffer(gl, &block, sizeof block, GL_STATIC_DRAW);
    for (size_t i = 0; i < context->scene->objects.count; i++)
        if (!tracked[i].baked)
            light_volume_invalidate(volume, camera_bounds_of(context->scene->objects.items[i]));
    light_volume_update_shadows(volume, context);
    return volume->light.block ? SB_OK : error_memory(error);
}

void light_volume_free(light_volume *volume, const gpu *gl) {
    gl->DeleteFramebuffers(1, &volume->framebuffer);
    gl->DeleteBuffers(1, &volume->light.block);
    gpu_drop_texture(gl, &volume->light.shadow);
    gpu_drop_texture(gl, &volume->light.probes);
    *volume = (struct light_volume){0};
}
