#include "render/draw_list.h"

#include <stdlib.h>

// As in shaders/render/draw.glsl.
typedef struct draw_uniforms {
    mat4s offset_from_local;
    vec4s color, factors, emission_cutoff, glass_occlusion, lamps_sides, canvas_size;
} draw_uniforms;

static bool is_transparent(const render_context *context, const draw_item *item) {
    return gpu_materials_get(&context->materials, item->part)->transparent;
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
        if (!scene_object_is_shown(object) || outside(planes, center, half))
            continue;
        // A large object tends to lie behind the small ones around it.
        float distance = glms_vec3_norm(center) + glms_vec3_norm(half) + FLT_MIN;
        const mesh *mesh = &object->shape->surface.mesh;
        for (uint32_t part = 0; part < mesh->part_count; part++) {
            draw_item *item = &context->items.items[context->items.count++];
            *item = (draw_item){object, &mesh->parts[part], .order = -1 / distance};
            item->order *= is_transparent(context, item) ? -1 : 1;
        }
    }
    qsort(context->items.items, context->items.count, sizeof *context->items.items, compare);
}

static void bind_material(const render_context *context, const gpu_material *uploaded) {
    for (GLuint map = 0; map < MAP_COUNT; map++) {
        GLuint unit = map < MAP_COMMON ? map : UNIT_RARE_MAPS + map - MAP_COMMON;
        context->gl->BindTextureUnit(unit, uploaded->textures[map]);
        context->gl->BindSampler(unit, uploaded->samplers[map]);
    }
}

static void set_uniforms(const render_context *context, const camera *camera, const draw_item *item, uint32_t lamps) {
    const gpu *gl = context->gl;
    const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
    const material *material = &uploaded->material;
    pose offset = {item->object->pose.turn, glms_vec3_sub(item->object->pose.position, camera->eye)};
    float reflectance = (material->ior - 1) / (material->ior + 1);
    draw_uniforms uniforms = {
        pose_matrix(&offset),
        material->color,
        {{material->roughness, material->metalness, material->normal_scale}},
        glms_vec4(glms_vec3_scale(material->emission, material->emission_strength), material->alpha_cutoff),
        {{material->transmission, reflectance * reflectance, material->occlusion_strength}},
        {{(float)(lamps & 0xffff), (float)(lamps >> 16), material->double_sided}},
        {{(float)item->object->info.width, (float)item->object->info.height, context->paint_taps}},
    };
    gl->Uniform4fv(0, sizeof uniforms / sizeof(vec4s), (const float *)&uniforms);
}

static void submit(const render_context *context, const draw_item *item, bool both_sides) {
    const gpu *gl = context->gl;
    (both_sides ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    vertex_buffers_bind(&context->vertices, gl, item->object);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const void *first = (const void *)(item->part->first * sizeof(uint32_t[3]));
    bool mirrored = item->object->bend && item->object->bend->mirrored;
    if (mirrored)
        gl->FrontFace(GL_CW);
    gl->DrawElements(GL_TRIANGLES, (GLsizei)item->part->count * 3, GL_UNSIGNED_INT, first);
    if (mirrored)
        gl->FrontFace(GL_CCW);
}

static bool has_shell(const draw_item *item) {
    const shape *shape = item->object->shape;
    return shape->part_shells && shape->part_shells[item->part - shape->surface.mesh.parts];
}

// The backs of single-sided faces are pushed away a little, so that a twin that faces the eye shows in their place.
static void submit_backs(const render_context *context, const draw_item *item) {
    const gpu *gl = context->gl;
    const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
    if (!draw_list_two_sided(context, uploaded) || has_shell(item))
        return;
    if (!uploaded->material.double_sided) {
        gl->Enable(GL_POLYGON_OFFSET_FILL);
        gl->PolygonOffset(0.25f, 16);
    }
    gl->CullFace(GL_FRONT);
    submit(context, item, false);
    gl->CullFace(GL_BACK);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

static void submit_opaque(const render_context *context, const draw_item *item) {
    bool double_sided = gpu_materials_get(&context->materials, item->part)->material.double_sided;
    submit(context, item, double_sided);
    if (!double_sided)
        submit_backs(context, item);
}

void draw_list_depth(render_context *context, const camera *camera, bool shadows) {
    for (size_t i = 0; i < context->items.count && !is_transparent(context, &context->items.items[i]); i++) {
        const gpu_material *uploaded = gpu_materials_get(&context->materials, context->items.items[i].part);
        bool masked = uploaded->material.alpha == ALPHA_MASK;
        if (masked)
            bind_material(context, uploaded);
        if (!programs_use(&context->programs, context->gl, PROGRAM_DEPTH, masked ? VARIANT_MASK : 0))
            break;
        set_uniforms(context, camera, &context->items.items[i], 0);
        // An outline must not shade what it surrounds, but outdoors a shell may be a room that keeps the sun out.
        if (shadows)
            submit(context, &context->items.items[i],
                   !has_shell(&context->items.items[i]) || context->environment.outdoors);
        else
            submit_opaque(context, &context->items.items[i]);
    }
    context->gl->Disable(GL_CULL_FACE);
}

static canvas_view canvas_of(const render_context *context, const draw_item *item, const draw_options *options) {
    if (!(options->variant & VARIANT_PAINT))
        return (canvas_view){0};
    return context->placeholder_canvas ? *context->placeholder_canvas
                                       : canvas_store_view(context->source.store, item->object->info.index);
}

static uint32_t lamps_on(const draw_item *item, const draw_options *options) {
    return options->lamp_count ? lamp_reach_find(options->lamps, options->lamp_count, camera_bounds_of(item->object))
                               : 0;
}

static unsigned variant_of(const render_context *context, const draw_item *item, const canvas_view *canvas,
                           const draw_options *options) {
    const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
    const material *material = &uploaded->material;
    unsigned variant = options->variant & ~(canvas->paint ? 0u : VARIANT_PAINT);
    if (material->alpha == ALPHA_MASK)
        variant |= VARIANT_MASK;
    if (material->alpha == ALPHA_BLEND)
        variant |= VARIANT_BLEND;
    // The ray bins and SSAO describe the opaque surface behind a transparent one, so it cannot use them.
    if (uploaded->transparent)
        variant &= ~(unsigned)(VARIANT_BINNED | VARIANT_SSAO);
    if (material->transmission > 0 && !(variant & (VARIANT_PAINT_ONLY | VARIANT_PAINT_DEPTH)))
        variant |= VARIANT_GLASS;
    if (context->vertices.shapes.items[item->object->shape->index].has_map_uvs)
        variant |= VARIANT_MAP_UVS;
    if (variant & VARIANT_UNLIT || material->unlit)
        return (variant | VARIANT_UNLIT) & ~(unsigned)(VARIANT_FAST | VARIANT_REFLECT | VARIANT_SSAO | VARIANT_TORCH);
    if (lamps_on(item, options))
        variant |= VARIANT_LAMPS;
    if (material->occlusion_map.image >= 0)
        variant |= VARIANT_OCCLUSION_MAP;
    if (material->emission_map.image >= 0)
        variant |= VARIANT_EMISSION;
    if (canvas->has_finish)
        variant |= VARIANT_FINISH | VARIANT_WET;
    if (canvas->wetness && context->time < canvas->dry_at)
        variant |= VARIANT_WET;
    // Outdoors a finish shows mostly made-up reflections, so the low preset does without the true ones.
    if (variant & VARIANT_FAST && !uploaded->shiny && (!canvas->has_finish || context->environment.outdoors))
        variant &= ~(unsigned)VARIANT_REFLECT;
    if (!(variant & VARIANT_REFLECT) && context->environment.dusk > 0.5f)
        variant |= VARIANT_DUSK;
    return variant;
}

unsigned draw_list_variants(const render_context *context, const draw_options *options) {
    unsigned all = 0;
    for (size_t i = 0; i < context->items.count; i++) {
        canvas_view canvas = canvas_of(context, &context->items.items[i], options);
        all |= variant_of(context, &context->items.items[i], &canvas, options);
    }
    return all;
}

static int compare_states(const void *first, const void *second) {
    const draw_item *a = first, *b = second;
    if (a->round != b->round)
        return a->round < b->round ? -1 : 1;
    if (a->state != b->state)
        return a->state < b->state ? -1 : 1;
    return compare(a, b);
}

// Where two parts have the same triangles, the one that is drawn last shows. They are parts of one object, or of copies
// in one place, and so have the same `order`. A part that would overtake such a neighbour waits for the next round.
void draw_list_sort_by_state(render_context *context, const draw_options *options) {
    draw_item *items = context->items.items, *item = items;
    for (; item < items + context->items.count && !is_transparent(context, item); item++) {
        canvas_view canvas = canvas_of(context, item, options);
        item->state = (uint64_t)variant_of(context, item, &canvas, options) << 32 | item->part->material;
        item->round =
            item > items && item->order == item[-1].order ? item[-1].round + (item->state < item[-1].state) : 0;
    }
    qsort(items, (size_t)(item - items), sizeof *items, compare_states);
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

// Back faces go first, since on a closed shape they lie behind the front ones.
static void submit_transparent(const render_context *context, const draw_item *item, unsigned variant) {
    const gpu *gl = context->gl;
    gl->BlendFunci(0, GL_SRC_ALPHA, variant & VARIANT_GLASS ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA);
    submit_backs(context, item);
    submit(context, item, false);
}

static void draw_surfaces(render_context *context, const camera *camera, const draw_options *options, bool blended) {
    const gpu *gl = context->gl;
    const gpu_material *bound_material = NULL;
    const draw_light *bound_light = NULL;
    gl->BindSamplers(UNIT_PAINT, 3, NULL);
    gl->BindSampler(UNIT_PAGE_TABLE, 0);
    for (size_t i = 0; i < context->items.count; i++) {
        const draw_item *item = &context->items.items[i];
        if (is_transparent(context, item) != blended)
            continue;
        const gpu_material *uploaded = gpu_materials_get(&context->materials, item->part);
        canvas_view canvas = canvas_of(context, item, options);
        unsigned variant = variant_of(context, item, &canvas, options);
        if (variant & VARIANT_PAINT_DEPTH && !(variant & VARIANT_PAINT))
            continue;
        if (!programs_use(&context->programs, gl, PROGRAM_SURFACE, variant))
            break;
        if (uploaded != bound_material)
            bind_material(context, bound_material = uploaded);
        if (options->light_count > 0)
            bind_light(context, item->object, options, &bound_light);
        if (canvas.table) {
            gl->BindTextureUnit(UNIT_PAINT, canvas.paint);
            gl->BindTextureUnit(UNIT_WETNESS, canvas.wetness);
            gl->BindTextureUnit(UNIT_PAGE_TABLE, canvas.table);
        }
        set_uniforms(context, camera, item, lamps_on(item, options));
        if (blended)
            submit_transparent(context, item, variant);
        else
            submit_opaque(context, item);
    }
    gl->Disable(GL_CULL_FACE);
}

void draw_list_opaque(render_context *context, const camera *camera, const draw_options *options) {
    draw_surfaces(context, camera, options, false);
}

void draw_list_transparent(render_context *context, const camera *camera, const draw_options *options) {
    const gpu *gl = context->gl;
    // Opaque paint writes its depth first, so that it hides what is behind it whatever order the triangles come in.
    draw_options paint_depth = {.variant = (options->variant & VARIANT_PAINT) | VARIANT_UNLIT | VARIANT_PAINT_DEPTH};
    gl->ColorMaski(0, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_surfaces(context, camera, &paint_depth, true);
    gl->ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (!(options->variant & VARIANT_PAINT_ONLY))
        gl->Enablei(GL_BLEND, 0);
    gl->DepthMask(GL_FALSE);
    draw_surfaces(context, camera, options, true);
    gl->DepthMask(GL_TRUE);
    gl->BlendFunci(0, GL_ONE, GL_ZERO);
    gl->Disablei(GL_BLEND, 0);
}
