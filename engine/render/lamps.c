#include "render/lamps.h"

enum { GRID_CELLS = 200000, GRID_LONGEST_SIDE = 512, GRID_MARGIN = 3, GROUP_SIZE = 4 }; // as in lamp_grid.comp

#define FAINTEST 0.01f         // a lamp with no range of its own ends where its light falls to this
#define WIDEST_SHADOW 1.31f    // radians from the axis; a spot's light beyond it has no shadow
#define NEAR_PLANE_SHARE 0.02f // of the range; the lamp's own glass is nearer than this, and casts no shadow

// These two are as in shaders/render/lamps.glsl.
typedef struct lamp_uniforms {
    vec4s position_range, color_scale, axis_offset, shadow_layer_slope;
    mat4s shadow_from_world;
} lamp_uniforms;

typedef struct lamps_block {
    vec4s grid_origin, grid_size;
    lamp_uniforms lamps[MAX_LAMPS];
} lamps_block;

static float strength_of(const model_light *light) {
    return light->kind == LIGHT_DIRECTIONAL ? 0 : light->intensity * glms_vec3_max(light->color);
}

size_t lamps_wanted(const model_look *look) {
    size_t count = 0;
    for (size_t i = 0; look->has_sun && i < look->lights.count; i++)
        count += strength_of(&look->lights.items[i]) > 0;
    return count;
}

// Lists the strongest lamps, by insertion, and returns how many there are.
static int choose(const model_look *look, const model_light *chosen[MAX_LAMPS + 1]) {
    int count = 0;
    for (size_t i = 0; look->has_sun && i < look->lights.count; i++) {
        const model_light *light = &look->lights.items[i];
        if (!(strength_of(light) > 0))
            continue;
        int place = count;
        for (; place > 0 && strength_of(chosen[place - 1]) < strength_of(light); place--)
            chosen[place] = chosen[place - 1];
        chosen[place] = light;
        count += count < MAX_LAMPS;
    }
    return count;
}

static void add_shadow(lamps *lamps, int index, int size, lamp_uniforms *uniforms) {
    const lamp_reach *reach = &lamps->reaches[index];
    float angle = fminf(reach->angle * 1.02f + 0.01f, WIDEST_SHADOW);
    camera *camera = &lamps->cameras[index];
    *camera = (struct camera){.eye = reach->position, .width = size, .height = size};
    camera->clip_from_offset =
        glms_mat4_mul(glms_perspective(2 * angle, 1, reach->range * NEAR_PLANE_SHARE, reach->range),
                      glms_look(v3(0, 0, 0), reach->axis, fabsf(reach->axis.y) < 0.9f ? v3(0, 1, 0) : v3(0, 0, 1)));
    uniforms->shadow_from_world = camera_map_from_world(camera);
    uniforms->shadow_layer_slope = (vec4s){{(float)__builtin_popcount(lamps->shadowed), 2 * tanf(angle) / (float)size}};
    lamps->shadowed |= (uint32_t)1 << index;
}

static lamp_uniforms add_lamp(lamps *lamps, const model_light *light, float exposure, int shadow_size) {
    float visible = sqrtf(fminf(strength_of(light) * exposure, 1e12f) / FAINTEST);
    bool spot = light->kind == LIGHT_SPOT;
    lamp_reach *reach = &lamps->reaches[lamps->count];
    *reach = (lamp_reach){light->position, spot ? light->direction : v3(0, -1, 0),
                          fmaxf(light->range > 0 ? fminf(light->range, visible) : visible, 1e-6f),
                          spot ? light->outer_angle : 2 * GLM_PI_2f + 0.01f};
    // glTF's cone: the cosine of the angle from the axis, times the scale, plus the offset, is clamped and squared.
    float scale = spot ? 1 / fmaxf(cosf(light->inner_angle) - cosf(light->outer_angle), 1e-3f) : 0;
    lamp_uniforms uniforms = {
        glms_vec4(reach->position, reach->range),
        glms_vec4(glms_vec3_scale(light->color, fminf(light->intensity * exposure, 1e12f)), scale),
        glms_vec4(reach->axis, spot ? -cosf(light->outer_angle) * scale : 1), .shadow_layer_slope.x = -1};
    if (spot)
        add_shadow(lamps, lamps->count, shadow_size, &uniforms);
    lamps->count++;
    return uniforms;
}

// If `tracked` is given, only the baked objects cast shadows.
static void draw_shadows(lamps *lamps, render_context *context, const tracked_object *tracked) {
    const gpu *gl = context->gl;
    if (!(lamps->stale & lamps->shadowed))
        return;
    gl->BindFramebuffer(GL_FRAMEBUFFER, lamps->framebuffer);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 4);
    for (int i = 0, layer = 0; i < lamps->count; layer += (int)(lamps->shadowed >> i++ & 1)) {
        if (!((lamps->stale & lamps->shadowed) >> i & 1))
            continue;
        gl->NamedFramebufferTextureLayer(lamps->framebuffer, GL_DEPTH_ATTACHMENT, lamps->shadows, 0, layer);
        gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
        render_context_set_camera(context, &lamps->cameras[i]);
        draw_list_build(context, &lamps->cameras[i], draw_list_whole_window());
        if (tracked)
            light_volume_keep_baked(context, tracked);
        size_t kept = 0;
        for (size_t k = 0; k < context->items.count; k++)
            if (lamp_reach_find(&lamps->reaches[i], 1, camera_bounds_of(context->items.items[k].object)))
                context->items.items[kept++] = context->items.items[k];
        context->items.count = kept;
        draw_list_depth(context, &lamps->cameras[i], true);
    }
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    lamps->stale = 0;
}

// Fits the grid to the part of `bounds` that the lamps reach. Its outermost cells stay dark.
static void fit_grid(const lamps *lamps, box bounds, lamps_block *block, int size[3]) {
    box lit = box_empty();
    for (const lamp_reach *lamp = lamps->reaches; lamp < lamps->reaches + lamps->count; lamp++)
        lit = box_join(lit,
                       (box){glms_vec3_subs(lamp->position, lamp->range), glms_vec3_adds(lamp->position, lamp->range)});
    lit.low = glms_vec3_minv(glms_vec3_maxv(lit.low, bounds.low), bounds.high);
    lit.high = glms_vec3_maxv(glms_vec3_minv(lit.high, bounds.high), lit.low);
    vec3s extent = glms_vec3_sub(lit.high, lit.low);
    float spacing = fmaxf(glms_vec3_max(extent), 1e-6f) / GRID_LONGEST_SIDE;
    do {
        spacing *= 1.03f;
        for (int axis = 0; axis < 3; axis++)
            size[axis] = (int)(extent.raw[axis] / spacing) + 2 * GRID_MARGIN;
    } while (size[0] * size[1] * size[2] > GRID_CELLS);
    vec3s cells = v3((float)size[0], (float)size[1], (float)size[2]);
    block->grid_origin = glms_vec4(v3_step(box_center(lit), glms_vec3_subs(cells, 1), -spacing / 2), spacing);
    block->grid_size = glms_vec4(cells, (float)lamps->count);
}

static void bake_grid(const lamps *lamps, render_context *context, const int size[3]) {
    const gpu *gl = context->gl;
    GLuint groups[3];
    for (int axis = 0; axis < 3; axis++)
        groups[axis] = (GLuint)(size[axis] + GROUP_SIZE - 1) / GROUP_SIZE;
    lamps_bind(lamps, gl, false);
    gl->BindImageTexture(0, lamps->grid, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA8);
    if (programs_use(&context->programs, gl, PROGRAM_LAMP_GRID, 0))
        gl->DispatchCompute(groups[0], groups[1], groups[2]);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

sb_result lamps_create(lamps *lamps, render_context *context, box bounds, int shadow_size,
                       const tracked_object *tracked, sb_error *error) {
    const gpu *gl = context->gl;
    const model_light *chosen[MAX_LAMPS + 1];
    int count = choose(&context->scene->look, chosen), size[3];
    if (count == 0)
        return SB_OK;
    lamps_block block = {0};
    for (int i = 0; i < count; i++)
        block.lamps[i] = add_lamp(lamps, chosen[i], context->environment.lamp_exposure, shadow_size);
    fit_grid(lamps, bounds, &block, size);
    int layers = lamps->shadowed ? __builtin_popcount(lamps->shadowed) : 1;
    lamps->block = gpu_buffer(gl, &block, sizeof block, GL_STATIC_DRAW);
    lamps->shadows = gpu_texture_of(gl, GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT16, shadow_size, shadow_size, layers, 1);
    lamps->grid = gpu_texture_of(gl, GL_TEXTURE_3D, GL_RGBA8, size[0], size[1], size[2] * 2, 1);
    if (!lamps->block || !lamps->shadows || !lamps->grid) {
        lamps_free(lamps, gl);
        return error_memory(error);
    }
    gl->TextureParameteri(lamps->shadows, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->CreateFramebuffers(1, &lamps->framebuffer);
    lamps->stale = lamps->shadowed;
    draw_shadows(lamps, context, tracked);
    bake_grid(lamps, context, size);
    for (size_t i = 0; i < context->scene->objects.count; i++)
        if (!tracked[i].baked)
            lamps_invalidate(lamps, camera_bounds_of(context->scene->objects.items[i]));
    return SB_OK;
}

void lamps_free(lamps *lamps, const gpu *gl) {
    gl->DeleteFramebuffers(1, &lamps->framebuffer);
    gl->DeleteBuffers(1, &lamps->block);
    gpu_drop_texture(gl, &lamps->shadows);
    gpu_drop_texture(gl, &lamps->grid);
    memset(lamps, 0, sizeof *lamps);
}

void lamps_invalidate(lamps *lamps, box bounds) {
    lamps->stale |= lamp_reach_find(lamps->reaches, lamps->count, bounds);
}

void lamps_update_shadows(lamps *lamps, render_context *context) {
    draw_shadows(lamps, context, NULL);
}

void lamps_bind(const lamps *lamps, const gpu *gl, bool fast) {
    if (lamps->count == 0)
        return;
    gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LAMPS, lamps->block);
    gl->BindTextureUnit(UNIT_LAMPS, fast ? lamps->grid : lamps->shadows);
}

void lamps_draw_halos(const lamps *lamps, render_context *context) {
    const gpu *gl = context->gl;
    if (lamps->count == 0 || context->environment.dusk == 0 ||
        !programs_use(&context->programs, gl, PROGRAM_LAMP_HALO, 0))
        return;
    gl->BindVertexArray(context->empty_array);
    gl->Enablei(GL_BLEND, 0);
    gl->BlendFunci(0, GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    gl->DepthMask(GL_FALSE);
    gl->DrawArrays(GL_TRIANGLES, 0, lamps->count * 6);
    gl->DepthMask(GL_TRUE);
    gl->Disablei(GL_BLEND, 0);
}
