#include "render/draw_list.h"

#include <stdlib.h>

// As in shaders/render/draw.glsl.
typedef struct draw_uniforms {
    mat4s offset_from_local;
    vec4s color, factors, emission_cutoff;
} draw_uniforms;

static bool is_transparent(const render_context *context, const draw_item *item) {
    return gpu_materials_get(&context->materials, item->part)->material.alpha == ALPHA_BLEND;
}

static int compare(const void *first, const void *second) {
    const draw_item *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (a->object != b->object)
        return a->object->info.index < b->object->info.index ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static bool outside(const vec4s planes[4], vec3s center, vec3s half) {
    for (int i = 0; i < 4; i++) {
        vec3s normal = glms_vec3(planes[i]);
        if (glms_vec3_dot(normal, center) + glms_vec3_dot(glms_vec3_abs(normal), half) + planes[i].w < 0)
            return true;
    }
    return false;
}

void draw_list_build(render_context *context, const camera *camera, box window) {
    mat4s rows = glms_mat4_transpose(camera->clip_from_offset);
    vec4s planes[4];
    for (int axis = 0; axis < 2; axis++) {
        planes[axis] = glms_vec4_muladds(rows.col[3], -window.low.raw[axis], rows.col[axis]);
        planes[axis + 2] = glms_vec4_muladds(rows.col[3], window.high.raw[axis], glms_vec4_negate(rows.col[axis]));
    }
    context->items.count = 0;
    for (size_t i = 0; i < context->scene->objects.count; i++) {
        const object *object = context->scene->objects.items[i];
        box bounds = camera_bounds_of(object);
        vec3s center = glms_vec3_sub(box_center(bounds), camera->eye);
        vec3s half = glms_vec3_sub(bounds.high, box_center(bounds));
        if (object->removed || outside(planes, center, half))
            continue;
        // A large object tends to lie behind the small ones around it.
        float distance = glms_vec3_norm(center) + glms_vec3_norm(half) + FLT_MIN;
        const mesh *mesh = &object->shape->surface.mesh;
        for (uint32_t part = 0; part < mesh->part_count; part++) {
            draw_item *item = &context->items.items[context->items.count++];
            *item = (draw_item){object, &mesh->parts[part], -1 / distance};
            item->order *= is_transparent(context, item) ? -1 : 1;
        }
    }
    qsort(context->items.items, context->items.count, sizeof *context->items.items, compare);
}

static void bind_material(const render_context *context, const gpu_material *uploaded) {
    for (GLuint map = 0; map < MAP_COUNT; map++)
        context->gl->BindTextureUnit(map, uploaded->textures[map]);
    context->gl->BindSamplers(0, MAP_COUNT, uploaded->samplers);
}

static void submit(const render_context *context, const camera *camera, const draw_item *item, bool two_sided) {
    const gpu *gl = context->gl;
    const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
    const material *material = &uploaded->material;
    pose offset = {item->object->pose.turn, glms_vec3_sub(item->object->pose.position, camera->eye)};
    draw_uniforms uniforms = {
        pose_matrix(&offset),
        material->color,
        {{material->roughness, material->metalness, material->normal_scale,
          material->alpha == ALPHA_BLEND ? 0.0f : 1.0f}},
        glms_vec4(material->emission, material->alpha_cutoff),
    };
    gl->Uniform4fv(0, sizeof uniforms / sizeof(vec4s), (const float *)&uniforms);
    (two_sided || draw_list_two_sided(context, uploaded) ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->BindVertexArray(context->vertices.items[item->object->shape->index].array);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const void *first = (const void *)(item->part->first * sizeof(uint32_t[3]));
    gl->DrawElements(GL_TRIANGLES, (GLsizei)item->part->count * 3, GL_UNSIGNED_INT, first);
}

void draw_list_depth(render_context *context, const camera *camera, bool from_sun) {
    for (size_t i = 0; i < context->items.count && !is_transparent(context, &context->items.items[i]); i++) {
        const gpu_material *uploaded = gpu_materials_get(&context->materials, context->items.items[i].part);
        bool masked = uploaded->material.alpha == ALPHA_MASK;
        if (masked)
            bind_material(context, uploaded);
        if (programs_use(&context->programs, context->gl, PROGRAM_DEPTH, masked ? VARIANT_MASK : 0))
            submit(context, camera, &context->items.items[i], from_sun);
    }
    context->gl->Disable(GL_CULL_FACE);
}

static canvas_view canvas_of(const render_context *context, const draw_item *item, const draw_options *options) {
    if (!(options->variant & VARIANT_PAINT))
        return (canvas_view){0};
    return context->placeholder_canvas ? *context->placeholder_canvas
                                       : context->source.canvas(context->source.world, item->object->info.index);
}

static unsigned variant_of(const render_context *context, const gpu_material *uploaded, const canvas_view *canvas,
                           const draw_options *options) {
    const material *material = &uploaded->material;
    unsigned variant = options->variant & ~(canvas->paint ? 0u : VARIANT_PAINT);
    if (material->alpha == ALPHA_MASK)
        variant |= VARIANT_MASK;
    // The ray bins and SSAO describe the opaque surface behind a transparent one, so it cannot use them.
    if (material->alpha == ALPHA_BLEND)
        variant &= ~(unsigned)(VARIANT_BINNED | VARIANT_SSAO);
    if (variant & VARIANT_UNLIT)
        return variant;
    if (material->emission_map.image >= 0)
        variant |= VARIANT_EMISSION;
    if (canvas->finish)
        variant |= VARIANT_FINISH | VARIANT_WET;
    if (canvas->painted_at && context->time < canvas->last_painted + PAINT_DRYING_SECONDS)
        variant |= VARIANT_WET;
    if (variant & VARIANT_FAST && !canvas->finish && !uploaded->shiny)
        variant &= ~(unsigned)VARIANT_REFLECT;
    return variant;
}

unsigned draw_list_variants(const render_context *context, const draw_options *options) {
    unsigned all = 0;
    for (size_t i = 0; i < context->items.count; i++) {
        canvas_view canvas = canvas_of(context, &context->items.items[i], options);
        all |=
            variant_of(context, gpu_materials_get(&context->materials, context->items.items[i].part), &canvas, options);
    }
    return all;
}

// `bound` is the light that is bound now, or NULL.
static void bind_light(const render_context *context, const object *object, const draw_options *options,
                       const draw_light **bound) {
    const draw_light *light = options->lights;
    while (light + 1 < options->lights + options->light_count &&
           !draw_list_box_within(camera_bounds_of(object), light->bounds))
        light++;
    if (light == *bound)
        return;
    *bound = light;
    context->gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LIGHT_VOLUME, light->block);
    context->gl->BindTextureUnit(UNIT_SHADOW, light->shadow);
    context->gl->BindTextureUnit(UNIT_PROBES, light->probes);
}

static void draw_surfaces(render_context *context, const camera *camera, const draw_options *options, bool blended) {
    const gpu *gl = context->gl;
    const gpu_material *bound_material = NULL;
    const draw_light *bound_light = NULL;
    gl->BindSampler(UNIT_PAINT, context->materials.paint_sampler);
    gl->BindSampler(UNIT_FINISH, context->materials.paint_sampler);
    for (size_t i = 0; i < context->items.count; i++) {
        const draw_item *item = &context->items.items[i];
        if (is_transparent(context, item) != blended)
            continue;
        const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
        canvas_view canvas = canvas_of(context, item, options);
        if (!programs_use(&context->programs, gl, PROGRAM_SURFACE, variant_of(context, uploaded, &canvas, options)))
            break;
        if (uploaded != bound_material)
            bind_material(context, bound_material = uploaded);
        if (options->light_count > 0)
            bind_light(context, item->object, options, &bound_light);
        const GLuint textures[] = {canvas.paint, canvas.finish, canvas.painted_at};
        for (GLuint slot = 0; slot < COUNT_OF(textures); slot++)
            if (textures[slot])
                gl->BindTextureUnit(UNIT_PAINT + slot, textures[slot]);
        submit(context, camera, item, false);
    }
    gl->Disable(GL_CULL_FACE);
}

void draw_list_opaque(render_context *context, const camera *camera, const draw_options *options) {
    draw_surfaces(context, camera, options, false);
}

void draw_list_transparent(render_context *context, const camera *camera, const draw_options *options) {
    const gpu *gl = context->gl;
    if (!(options->variant & VARIANT_PAINT_ONLY))
        gl->Enablei(GL_BLEND, 0);
    gl->BlendFunci(0, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthMask(GL_FALSE);
    draw_surfaces(context, camera, options, true);
    gl->DepthMask(GL_TRUE);
    gl->Disablei(GL_BLEND, 0);
}
