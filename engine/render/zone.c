#include "render/zone.h"

#include "render/probes.h"

#include <stdlib.h>

// As in shaders/render/zone.glsl.
typedef struct zone_block {
    mat4s shadow_from_world;
    vec4s shadow_texel, grid_origin, grid_size;
} zone_block;

// A copy of the shadow map.
typedef struct shade {
    const zone_block *block;
    vec3s to_sun;
    uint16_t *depths;
    int size;
} shade;

// What stands between the box and the sun is pressed flat against the near plane.
static camera sun_camera(vec3s to_sun, box bounds, int size, float *texel) {
    camera sun = {.eye = box_center(bounds), .width = size, .height = size};
    sun.clip_from_offset =
        glms_look(v3(0, 0, 0), glms_vec3_negate(to_sun), fabsf(to_sun.y) < 0.99f ? v3(0, 1, 0) : v3(0, 0, 1));
    vec3s half = camera_flatten(&sun, bounds).high;
    half = glms_vec3_adds(half, glms_vec3_max(half) * 0.02f);
    sun.clip_from_offset =
        glms_mat4_mul(glms_ortho(-half.x, half.x, -half.y, half.y, -half.z, half.z), sun.clip_from_offset);
    *texel = 2 * fmaxf(half.x, half.y) / (float)size;
    return sun;
}

void zone_disturb(zone *zone, box bounds) {
    zone->stale = box_join(zone->stale, camera_flatten(&zone->sun, bounds));
}

void zone_keep_baked(rig *rig, const placement *placements) {
    size_t kept = 0;
    for (size_t i = 0; i < rig->items.count; i++)
        if (placements[rig->items.items[i].object->info.index].baked)
            rig->items.items[kept++] = rig->items.items[i];
    rig->items.count = kept;
}

// With `placements` it draws the baked objects alone.
static void draw_shadows(zone *zone, rig *rig, const placement *placements) {
    const gpu *gl = rig->gl;
    box stale = zone->stale;
    zone->stale = box_empty();
    int low[2], high[2];
    // The map's rim stays clear, so that whatever lies beyond it is in the sun.
    float half = (float)zone->sun.width / 2, rim = 1 - 1 / half;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (int)floorf((glm_clamp(stale.low.raw[axis], -rim, rim) + 1) * half);
        high[axis] = (int)ceilf((glm_clamp(stale.high.raw[axis], -rim, rim) + 1) * half);
        stale.low.raw[axis] = (float)low[axis] / half - 1;
        stale.high.raw[axis] = (float)high[axis] / half - 1;
        if (high[axis] <= low[axis])
            return;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, zone->framebuffer);
    rig_look_through(rig, &zone->sun);
    gl->Enablei(GL_SCISSOR_TEST, 0);
    gl->ScissorIndexed(0, low[0], low[1], high[0] - low[0], high[1] - low[1]);
    gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    gl->Enable(GL_DEPTH_CLAMP);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1, 4);
    draws_gather(rig, &zone->sun, stale);
    if (placements)
        zone_keep_baked(rig, placements);
    draws_depth(rig, &zone->sun, true);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_DEPTH_CLAMP);
    gl->Disablei(GL_SCISSOR_TEST, 0);
}

void zone_refresh(zone *zone, rig *rig) {
    draw_shadows(zone, rig, NULL);
}

static float sunlight(const void *user, vec3s place, vec3s normal) {
    const shade *shade = user;
    float facing = glms_vec3_dot(normal, shade->to_sun);
    if (facing <= 0)
        return 0;
    vec3s at =
        glms_mat4_mulv3(shade->block->shadow_from_world, v3_step(place, normal, shade->block->shadow_texel.x * 2), 1);
    int x = (int)(glm_clamp_zo(at.x) * (float)(shade->size - 1)),
        y = (int)(glm_clamp_zo(at.y) * (float)(shade->size - 1));
    return at.z * UINT16_MAX <= (float)shade->depths[y * shade->size + x] ? facing : 0;
}

static void add_object(probes *probes, const rig *rig, const object *object, const shade *shade) {
    const mesh *mesh = &object->shape->surface.mesh;
    for (const mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const skin *skin = skins_get(&rig->skins, part);
        for (uint32_t i = 0; i < part->count && skin->material.alpha == ALPHA_OPAQUE; i++) {
            const uint32_t *triangle = mesh->triangles[part->first + i];
            vec3s corners[3], color = skin->mean_color;
            for (int corner = 0; corner < 3; corner++)
                corners[corner] = pose_point(&object->pose, mesh->positions[triangle[corner]]);
            if (mesh->colors)
                color = glms_vec3_mul(color, glms_vec3(mesh->colors[triangle[0]]));
            probes_add_triangle(probes, corners, glms_vec3_clamp(color, 0, 1), draws_two_sided(rig, skin), sunlight,
                                shade);
        }
    }
}

static void upload_probes(zone *zone, const gpu *gl, const probes *probes) {
    const int *size = probes->size;
    gl->CreateTextures(GL_TEXTURE_3D, 1, &zone->light.probes);
    gl->TextureStorage3D(zone->light.probes, 1, GL_RGBA16F, size[0], size[1], size[2] * 6);
    gl->TextureSubImage3D(zone->light.probes, 0, 0, 0, 0, size[0], size[1], size[2] * 6, GL_RGBA, GL_FLOAT,
                          probes->light);
    gl->TextureParameteri(zone->light.probes, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static bool bake(zone *zone, const rig *rig, int probe_count, const placement *placements, zone_block *block) {
    size_t bytes = (size_t)zone->sun.width * (size_t)zone->sun.height * sizeof(uint16_t);
    shade shade = {block, rig->climate.to_sun, malloc(bytes), zone->sun.width};
    probes probes;
    bool done = probes_start(&probes, zone->light.bounds, probe_count) && shade.depths;
    if (done) {
        rig->gl->GetTextureImage(zone->light.shadow, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, (GLsizei)bytes,
                                 shade.depths);
        for (size_t i = 0; i < rig->scene->objects.count; i++)
            if (placements[i].baked)
                add_object(&probes, rig, rig->scene->objects.items[i], &shade);
        done = probes_light(&probes, &rig->climate);
    }
    if (done)
        upload_probes(zone, rig->gl, &probes);
    block->grid_origin = glms_vec4(probes.origin, probes.spacing);
    block->grid_size = (vec4s){{(float)probes.size[0], (float)probes.size[1], (float)probes.size[2]}};
    probes_free(&probes);
    free(shade.depths);
    return done;
}

sb_result zone_make(zone *zone, rig *rig, box bounds, int shadow_size, int probe_count, const placement *placements,
                    sb_error *error) {
    const gpu *gl = rig->gl;
    zone_block block = {.shadow_texel.y = 1 / (float)shadow_size};
    *zone =
        (struct zone){.light = {bounds, .shadow = gpu_texture(gl, GL_DEPTH_COMPONENT16, shadow_size, shadow_size, 1)},
                      .sun = sun_camera(rig->climate.to_sun, bounds, shadow_size, &block.shadow_texel.x),
                      .stale = draws_whole_window()};
    if (!zone->light.shadow)
        return error_memory(error);
    gl->TextureParameteri(zone->light.shadow, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->CreateFramebuffers(1, &zone->framebuffer);
    gl->NamedFramebufferTexture(zone->framebuffer, GL_DEPTH_ATTACHMENT, zone->light.shadow, 0);
    gl->ClearNamedFramebufferfv(zone->framebuffer, GL_DEPTH, 0, &(float){1});
    draw_shadows(zone, rig, placements);

    mat4s map_from_clip = glms_scale_uni(glms_translate_make(v3(0.5f, 0.5f, 0.5f)), 0.5f);
    block.shadow_from_world =
        glms_translate(glms_mat4_mul(map_from_clip, zone->sun.clip_from_offset), glms_vec3_negate(zone->sun.eye));
    if (bake(zone, rig, probe_count, placements, &block))
        zone->light.block = gpu_buffer(gl, &block, sizeof block, GL_STATIC_DRAW);
    for (size_t i = 0; i < rig->scene->objects.count; i++)
        if (!placements[i].baked)
            zone_disturb(zone, camera_bounds_of(rig->scene->objects.items[i]));
    zone_refresh(zone, rig);
    return zone->light.block ? SB_OK : error_memory(error);
}

void zone_free(zone *zone, const gpu *gl) {
    gl->DeleteFramebuffers(1, &zone->framebuffer);
    gl->DeleteBuffers(1, &zone->light.block);
    gpu_drop_texture(gl, &zone->light.shadow);
    gpu_drop_texture(gl, &zone->light.probes);
    *zone = (struct zone){0};
}
