#include "render/lighting.h"

#include "base/memory.h"
#include "scene/search.h"

enum { MAIN_PROBES = 40000, BACKDROP_PROBES = 8000, REFLECTION_LEVELS = 8, MAX_REBAKE_DELAY = 341 };

#define BACKDROP_DENSITY 0.05f // an object with less than this share of the finest one's texel density is backdrop
#define EYE_HEIGHT 1.6f

void lighting_forget(lighting *lighting, const gpu *gl) {
    for (int i = 0; i < LIGHTING_VOLUMES; i++)
        light_volume_free(&lighting->volumes[i], gl);
    lamps_free(&lighting->lamps, gl);
    gpu_drop_texture(gl, &lighting->reflection_map);
    lighting->volume_count = 0;
}

void lighting_free(lighting *lighting, const gpu *gl) {
    lighting_forget(lighting, gl);
    memory_free(lighting->tracked.items);
}

// Returns the box around the objects of at least this density, with room for the dynamic ones to turn. If there are
// none, it returns a box of 2 m.
static box bounds_from(const lighting *lighting, const scene *scene, float least_density) {
    box all = box_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        box bounds = camera_bounds_of(object);
        if (lighting->tracked.items[i].dynamic && !object->info.prop) {
            float radius = glms_vec3_distance(object->shape->bounds.low, object->shape->bounds.high) / 2;
            bounds = (box){glms_vec3_subs(box_center(bounds), radius), glms_vec3_adds(box_center(bounds), radius)};
        }
        if (scene_object_is_shown(object) && object->shape->density >= least_density)
            all = box_join(all, bounds);
    }
    return all.low.x <= all.high.x ? all : (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

static box widened(box bounds, float share) {
    float margin = fmaxf(glms_vec3_distance(bounds.low, bounds.high) * share, 1e-6f);
    return (box){glms_vec3_subs(bounds.low, margin), glms_vec3_adds(bounds.high, margin)};
}

// Returns the share of a fan of upward lines from this point that reach the sky.
static float sky_share(const scene *scene, vec3s from) {
    enum { LINES = 24 };
    int open = 0;
    for (int i = 0; i < LINES; i++) {
        float height = 1 - 0.85f * (float)i / LINES, aside = sqrtf(1 - height * height), turn = 2.4f * (float)i;
        sb_hit hit;
        open += search_line(scene, from, v3(aside * cosf(turn), height, aside * sinf(turn)), FLT_MAX,
                            search_ignoring(NULL, 0), &hit) == SCENE_NONE;
    }
    return (float)open / LINES;
}

// Reflections are captured at eye height in the middle of the box. Outdoors, if that is under a roof, they are captured
// from the nearest point of a spiral around it that sees most of the sky.
static vec3s find_reflection_origin(const render_context *context) {
    box bounds = context->reflection_box;
    vec3s middle = box_center(bounds);
    middle.y = fminf(middle.y, bounds.low.y + EYE_HEIGHT);
    if (!context->environment.outdoors || sky_share(context->scene, middle) > 0)
        return middle;
    float step = fminf(bounds.high.x - bounds.low.x, bounds.high.z - bounds.low.z) * 0.05f;
    for (int i = 1; i < 64; i++) {
        vec3s tried = v3_step(middle, v3(cosf(2.4f * (float)i), 0, sinf(2.4f * (float)i)), step * sqrtf((float)i));
        if (sky_share(context->scene, tried) > 0.8f)
            return tried;
    }
    return middle;
}

static sb_result create_volumes(lighting *lighting, render_context *context, sb_error *error) {
    const scene *scene = context->scene;
    float finest = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        finest = fmaxf(finest, scene->objects.items[i]->shape->density);
    box all = bounds_from(lighting, scene, 0), fine = bounds_from(lighting, scene, finest * BACKDROP_DENSITY);
    bool two = glms_vec3_distance(fine.low, fine.high) * 2 < glms_vec3_distance(all.low, all.high);
    context->reflection_box = two ? fine : all;
    context->reflection_origin = find_reflection_origin(context);

    TRY(light_volume_create(&lighting->volumes[0], context, widened(context->reflection_box, 0.01f),
                            lighting->shadow_size, MAIN_PROBES, lighting->tracked.items, error));
    if (two)
        TRY(light_volume_create(&lighting->volumes[1], context, widened(all, 0.01f), lighting->shadow_size / 2,
                                BACKDROP_PROBES, lighting->tracked.items, error));
    TRY(lamps_create(&lighting->lamps, context, lighting->volumes[0].light.bounds, lighting->shadow_size / 4,
                     lighting->tracked.items, error));
    lighting->volume_count = two ? 2 : 1;
    for (int i = 0; i < lighting->volume_count; i++)
        lighting->lights[i] = lighting->volumes[i].light;
    return SB_OK;
}

static sb_result bake(lighting *lighting, render_context *context, sb_error *error) {
    lighting_forget(lighting, context->gl);
    lighting->stale = false;
    lighting->age = 0;
    for (size_t i = 0; i < lighting->tracked.count; i++) {
        tracked_object *tracked_object = &lighting->tracked.items[i];
        tracked_object->baked = !tracked_object->dynamic && !tracked_object->removed;
    }
    return create_volumes(lighting, context, error);
}

// Marks the box's shadow as stale in each volume, up to the first that contains the box. False if none contains it.
static bool invalidate_shadows(lighting *lighting, box bounds) {
    lamps_invalidate(&lighting->lamps, bounds);
    for (int i = 0; i < lighting->volume_count; i++) {
        light_volume_invalidate(&lighting->volumes[i], bounds);
        if (draw_list_box_within(bounds, lighting->lights[i].bounds))
            return true;
    }
    return false;
}

static bool same_pose(const pose *a, const pose *b) {
    for (int i = 0; i < 3; i++)
        if (!glms_vec3_eqv(a->turn.col[i], b->turn.col[i]))
            return false;
    return glms_vec3_eqv(a->position, b->position);
}

// Compares an object with its state in the last frame, and invalidates the light that a change affects.
static void track_object(lighting *lighting, const object *object) {
    tracked_object *last = &lighting->tracked.items[object->info.index];
    uint64_t bend = object->bend ? object->bend->serial : 0;
    bool removed = object->removed || !object->info.visible;
    if (object->info.index == lighting->tracked.count) {
        *last =
            (tracked_object){object->pose, camera_bounds_of(object), bend, removed, object->info.prop || bend, false};
        lighting->tracked.count++;
        lighting->stale = true;
    } else if (last->removed != removed || last->bend != bend || (!removed && !same_pose(&last->pose, &object->pose))) {
        invalidate_shadows(lighting, last->bounds);
        lighting->stale |= last->baked;
        *last = (tracked_object){object->pose, camera_bounds_of(object), bend, removed, true, false};
    } else {
        return;
    }
    if (!invalidate_shadows(lighting, camera_bounds_of(object)) && !object->info.prop)
        lighting->stale = true;
}

static sb_result follow_scene(lighting *lighting, render_context *context, int shadow_size, sb_error *error) {
    const scene *scene = context->scene;
    if (!array_reserve(&lighting->tracked, scene->objects.count - lighting->tracked.count))
        return error_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        track_object(lighting, scene->objects.items[i]);
    if (lighting->volume_count == 0 || shadow_size != lighting->shadow_size) {
        lighting->shadow_size = shadow_size;
        return bake(lighting, context, error);
    }
    if (lighting->age < 2 * MAX_REBAKE_DELAY)
        lighting->age++;
    else
        lighting->rebake_delay = 0;
    if (lighting->stale && lighting->age >= lighting->rebake_delay) {
        lighting->rebake_delay =
            lighting->rebake_delay < MAX_REBAKE_DELAY ? lighting->rebake_delay * 4 + 1 : lighting->rebake_delay;
        return bake(lighting, context, error);
    }
    for (int i = 0; i < lighting->volume_count; i++)
        light_volume_update_shadows(&lighting->volumes[i], context);
    return SB_OK;
}

sb_result lighting_update(lighting *lighting, render_context *context, const preset *preset, sb_error *error) {
    TRY(follow_scene(lighting, context, preset->shadow_size, error));
    if (!preset->fast)
        lamps_update_shadows(&lighting->lamps, context);
    return SB_OK;
}

draw_options lighting_options(const lighting *lighting, unsigned variant) {
    return (draw_options){variant, lighting->lights, lighting->volume_count, lighting->lamps.reaches,
                          lighting->lamps.count};
}

// Draws one face of the reflection map. It shows the fixed objects without their paint, so it stays valid.
static void draw_face(const lighting *lighting, render_context *context, int face, int size) {
    vec3s forward = v3(0, 0, 0);
    forward.raw[face / 2] = face % 2 ? -1 : 1;
    vec3s up = face / 2 == 1 ? v3(0, 0, forward.y) : v3(0, -1, 0);
    camera camera = camera_make(context->scene, context->reflection_origin, forward, up, 1, size, size);
    render_context_set_camera(context, &camera);
    context->gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (context->environment.outdoors) {
        draw_list_build(context, &camera, draw_list_whole_window());
        light_volume_keep_baked(context, lighting->tracked.items);
        draw_options options = lighting_options(lighting, VARIANT_FAST);
        lamps_bind(&lighting->lamps, context->gl, true);
        draw_list_opaque(context, &camera, &options);
    }
    render_context_draw_background(context, context->environment.outdoors ? VARIANT_FAST : VARIANT_REFLECT);
}

sb_result lighting_bind_reflection_map(lighting *lighting, render_context *context, sb_error *error) {
    const gpu *gl = context->gl;
    const int size = 1 << (REFLECTION_LEVELS - 1);
    if (!lighting->reflection_map) {
        GLuint framebuffer, depth = gpu_texture(gl, GL_DEPTH_COMPONENT24, size, size, 1);
        if (depth)
            lighting->reflection_map =
                gpu_texture_of(gl, GL_TEXTURE_CUBE_MAP, GL_RGBA8, size, size, 1, REFLECTION_LEVELS);
        if (!lighting->reflection_map) {
            gpu_drop_texture(gl, &depth);
            return error_memory(error);
        }
        gl->CreateFramebuffers(1, &framebuffer);
        gl->NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
        gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        for (int face = 0; face < 6; face++) {
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                     GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, lighting->reflection_map, 0);
            draw_face(lighting, context, face, size);
        }
        gl->DeleteFramebuffers(1, &framebuffer);
        gpu_drop_texture(gl, &depth);
        gl->GenerateTextureMipmap(lighting->reflection_map);
    }
    gl->BindTextures(UNIT_REFLECTION_MAP, 1, &lighting->reflection_map);
    return SB_OK;
}
