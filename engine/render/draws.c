#include "render/draws.h"

#include <stdlib.h>

// As in shaders/render/draw.glsl.
typedef struct draw_uniforms {
    mat4s offset_from_local;
    vec4s color, factors, emission_cutoff;
} draw_uniforms;

static bool see_through(const rig *rig, const draw_item *item) {
    return skins_get(&rig->skins, item->part)->material.alpha == ALPHA_BLEND;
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

void draws_gather(rig *rig, const camera *camera, box window) {
    mat4s rows = glms_mat4_transpose(camera->clip_from_offset);
    vec4s planes[4];
    for (int axis = 0; axis < 2; axis++) {
        planes[axis] = glms_vec4_muladds(rows.col[3], -window.low.raw[axis], rows.col[axis]);
        planes[axis + 2] = glms_vec4_muladds(rows.col[3], window.high.raw[axis], glms_vec4_negate(rows.col[axis]));
    }
    rig->items.count = 0;
    for (size_t i = 0; i < rig->scene->objects.count; i++) {
        const object *object = rig->scene->objects.items[i];
        box bounds = camera_bounds_of(object);
        vec3s center = glms_vec3_sub(box_center(bounds), camera->eye);
        vec3s half = glms_vec3_sub(bounds.high, box_center(bounds));
        if (object->removed || outside(planes, center, half))
            continue;
        // A large object tends to lie behind the small ones around it.
        float distance = glms_vec3_norm(center) + glms_vec3_norm(half) + FLT_MIN;
        const mesh *mesh = &object->shape->surface.mesh;
        for (uint32_t part = 0; part < mesh->part_count; part++) {
            draw_item *item = &rig->items.items[rig->items.count++];
            *item = (draw_item){object, &mesh->parts[part], -1 / distance};
            item->order *= see_through(rig, item) ? -1 : 1;
        }
    }
    qsort(rig->items.items, rig->items.count, sizeof *rig->items.items, compare);
}

static void bind_skin(const rig *rig, const skin *skin) {
    for (GLuint map = 0; map < SKIN_MAPS; map++)
        rig->gl->BindTextureUnit(map, skin->textures[map]);
    rig->gl->BindSamplers(0, SKIN_MAPS, skin->samplers);
}

static void submit(const rig *rig, const camera *camera, const draw_item *item, bool two_sided) {
    const gpu *gl = rig->gl;
    const skin *skin = skins_get(&rig->skins, item->part);
    const material *material = &skin->material;
    pose offset = {item->object->pose.turn, glms_vec3_sub(item->object->pose.position, camera->eye)};
    draw_uniforms uniforms = {
        pose_matrix(&offset),
        material->color,
        {{material->roughness, material->metalness, material->normal_scale,
          material->alpha == ALPHA_BLEND ? 0.0f : 1.0f}},
        glms_vec4(material->emission, material->alpha_cutoff),
    };
    gl->Uniform4fv(0, sizeof uniforms / sizeof(vec4s), (const float *)&uniforms);
    (two_sided || draws_two_sided(rig, skin) ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->BindVertexArray(rig->vertices.items[item->object->shape->index].array);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const void *first = (const void *)(item->part->first * sizeof(uint32_t[3]));
    gl->DrawElements(GL_TRIANGLES, (GLsizei)item->part->count * 3, GL_UNSIGNED_INT, first);
}

void draws_depth(rig *rig, const camera *camera, bool from_sun) {
    for (size_t i = 0; i < rig->items.count && !see_through(rig, &rig->items.items[i]); i++) {
        const skin *skin = skins_get(&rig->skins, rig->items.items[i].part);
        bool masked = skin->material.alpha == ALPHA_MASK;
        if (masked)
            bind_skin(rig, skin);
        if (programs_use(&rig->programs, rig->gl, PROGRAM_DEPTH, masked ? VARIANT_MASK : 0))
            submit(rig, camera, &rig->items.items[i], from_sun);
    }
    rig->gl->Disable(GL_CULL_FACE);
}

static canvas_view canvas_of(const rig *rig, const draw_item *item, const draw_style *style) {
    if (!(style->variant & VARIANT_PAINT))
        return (canvas_view){0};
    return rig->stand_in ? *rig->stand_in : rig->source.canvas(rig->source.world, item->object->info.index);
}

static unsigned variant_of(const rig *rig, const skin *skin, const canvas_view *canvas, const draw_style *style) {
    const material *material = &skin->material;
    unsigned variant = style->variant & ~(canvas->paint ? 0u : VARIANT_PAINT);
    if (material->alpha == ALPHA_MASK)
        variant |= VARIANT_MASK;
    // Bins and occlusion are those of the solid surface behind.
    if (material->alpha == ALPHA_BLEND)
        variant &= ~(unsigned)(VARIANT_BINNED | VARIANT_OCCLUDED);
    if (variant & VARIANT_UNLIT)
        return variant;
    if (material->emission_map.image >= 0)
        variant |= VARIANT_EMISSION;
    if (canvas->finish)
        variant |= VARIANT_FINISH | VARIANT_WET;
    if (canvas->painted_at && rig->time < canvas->last_painted + PAINT_DRYING_SECONDS)
        variant |= VARIANT_WET;
    if (variant & VARIANT_FAST && !canvas->finish && !skin->shiny)
        variant &= ~(unsigned)VARIANT_REFLECT;
    return variant;
}

unsigned draws_variants(const rig *rig, const draw_style *style) {
    unsigned all = 0;
    for (size_t i = 0; i < rig->items.count; i++) {
        canvas_view canvas = canvas_of(rig, &rig->items.items[i], style);
        all |= variant_of(rig, skins_get(&rig->skins, rig->items.items[i].part), &canvas, style);
    }
    return all;
}

// `bound` is the light that is bound now, or NULL.
static void bind_light(const rig *rig, const object *object, const draw_style *style, const draw_light **bound) {
    const draw_light *light = style->lights;
    while (light + 1 < style->lights + style->light_count && !draws_within(camera_bounds_of(object), light->bounds))
        light++;
    if (light == *bound)
        return;
    *bound = light;
    rig->gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_ZONE, light->block);
    rig->gl->BindTextureUnit(UNIT_SHADOW, light->shadow);
    rig->gl->BindTextureUnit(UNIT_PROBES, light->probes);
}

static void draw_surfaces(rig *rig, const camera *camera, const draw_style *style, bool blended) {
    const gpu *gl = rig->gl;
    const skin *bound_skin = NULL;
    const draw_light *bound_light = NULL;
    gl->BindSampler(UNIT_PAINT, rig->skins.paint_sampler);
    gl->BindSampler(UNIT_FINISH, rig->skins.paint_sampler);
    for (size_t i = 0; i < rig->items.count; i++) {
        const draw_item *item = &rig->items.items[i];
        if (see_through(rig, item) != blended)
            continue;
        const skin *skin = skins_get(&rig->skins, item->part);
        canvas_view canvas = canvas_of(rig, item, style);
        if (!programs_use(&rig->programs, gl, PROGRAM_SURFACE, variant_of(rig, skin, &canvas, style)))
            break;
        if (skin != bound_skin)
            bind_skin(rig, bound_skin = skin);
        if (style->light_count > 0)
            bind_light(rig, item->object, style, &bound_light);
        const GLuint layers[] = {canvas.paint, canvas.finish, canvas.painted_at};
        for (GLuint layer = 0; layer < COUNT_OF(layers); layer++)
            if (layers[layer])
                gl->BindTextureUnit(UNIT_PAINT + layer, layers[layer]);
        submit(rig, camera, item, false);
    }
    gl->Disable(GL_CULL_FACE);
}

void draws_solid(rig *rig, const camera *camera, const draw_style *style) {
    draw_surfaces(rig, camera, style, false);
}

void draws_see_through(rig *rig, const camera *camera, const draw_style *style) {
    const gpu *gl = rig->gl;
    gl->Enablei(GL_BLEND, 0);
    gl->BlendFunci(0, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->DepthMask(GL_FALSE);
    draw_surfaces(rig, camera, style, true);
    gl->DepthMask(GL_TRUE);
    gl->Disablei(GL_BLEND, 0);
}
