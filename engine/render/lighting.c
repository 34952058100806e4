#include "render/lighting.h"

#include <stdlib.h>

enum { MAIN_PROBES = 40000, BACKDROP_PROBES = 8000, SURROUNDINGS_LEVELS = 8, MOST_PATIENCE = 341 };

#define BACKDROP_DENSITY 0.05f // an object with less than this share of the finest one's texel density is backdrop
#define EYE_HEIGHT 1.6f

static void drop_baked(lighting *lighting, const gpu *gl) {
    for (int i = 0; i < LIGHTING_ZONES; i++)
        zone_free(&lighting->zones[i], gl);
    gpu_drop_texture(gl, &lighting->surroundings);
    lighting->zone_count = 0;
}

void lighting_free(lighting *lighting, const gpu *gl) {
    drop_baked(lighting, gl);
    free(lighting->placements.items);
}

// With room for loose objects to turn. A box of 2 m stands in for none.
static box bounds_from(const lighting *lighting, const scene *scene, float least_density) {
    box all = box_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        box bounds = camera_bounds_of(object);
        if (lighting->placements.items[i].loose && !object->info.prop) {
            float radius = glms_vec3_distance(object->shape->bounds.low, object->shape->bounds.high) / 2;
            bounds = (box){glms_vec3_subs(box_center(bounds), radius), glms_vec3_adds(box_center(bounds), radius)};
        }
        if (!object->removed && object->shape->density >= least_density)
            all = box_join(all, bounds);
    }
    return all.low.x <= all.high.x ? all : (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

static box widened(box bounds, float share) {
    float margin = fmaxf(glms_vec3_distance(bounds.low, bounds.high) * share, 1e-6f);
    return (box){glms_vec3_subs(bounds.low, margin), glms_vec3_adds(bounds.high, margin)};
}

static sb_result make_zones(lighting *lighting, rig *rig, sb_error *error) {
    const scene *scene = rig->scene;
    float finest = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        finest = fmaxf(finest, scene->objects.items[i]->shape->density);
    box all = bounds_from(lighting, scene, 0), fine = bounds_from(lighting, scene, finest * BACKDROP_DENSITY);
    bool two = glms_vec3_distance(fine.low, fine.high) * 2 < glms_vec3_distance(all.low, all.high);
    rig->mirror_box = two ? fine : all;
    rig->mirror_eye = box_center(rig->mirror_box);
    rig->mirror_eye.y = fminf(rig->mirror_eye.y, rig->mirror_box.low.y + EYE_HEIGHT);

    TRY(zone_make(&lighting->zones[0], rig, widened(rig->mirror_box, 0.01f), lighting->shadow_size, MAIN_PROBES,
                  lighting->placements.items, error));
    if (two)
        TRY(zone_make(&lighting->zones[1], rig, widened(all, 0.01f), lighting->shadow_size / 2, BACKDROP_PROBES,
                      lighting->placements.items, error));
    lighting->zone_count = two ? 2 : 1;
    for (int i = 0; i < lighting->zone_count; i++)
        lighting->lights[i] = lighting->zones[i].light;
    return SB_OK;
}

static sb_result bake(lighting *lighting, rig *rig, sb_error *error) {
    drop_baked(lighting, rig->gl);
    lighting->stale = false;
    lighting->age = 0;
    for (size_t i = 0; i < lighting->placements.count; i++) {
        placement *placement = &lighting->placements.items[i];
        placement->baked = !placement->loose && !placement->removed;
    }
    return make_zones(lighting, rig, error);
}

// The first zone that holds the box is the last that its shadow matters to. False if none holds it.
static bool disturb(lighting *lighting, box bounds) {
    for (int i = 0; i < lighting->zone_count; i++) {
        zone_disturb(&lighting->zones[i], bounds);
        if (draws_within(bounds, lighting->lights[i].bounds))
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

// Notes what has become of an object.
static void follow(lighting *lighting, const object *object) {
    placement *last = &lighting->placements.items[object->info.index];
    if (object->info.index == lighting->placements.count) {
        *last = (placement){.pose = object->pose, .removed = object->removed, .loose = object->info.prop};
        lighting->placements.count++;
        lighting->stale = true;
    } else if (last->removed != object->removed || !same_pose(&last->pose, &object->pose)) {
        disturb(lighting, box_placed(object->shape->bounds, &last->pose));
        lighting->stale |= last->baked;
        *last = (placement){.pose = object->pose, .removed = object->removed, .loose = true};
    } else {
        return;
    }
    if (!disturb(lighting, camera_bounds_of(object)) && !object->info.prop)
        lighting->stale = true;
}

sb_result lighting_update(lighting *lighting, rig *rig, int shadow_size, sb_error *error) {
    const scene *scene = rig->scene;
    if (!array_reserve(&lighting->placements, scene->objects.count - lighting->placements.count))
        return error_memory(error);
    for (size_t i = 0; i < scene->objects.count; i++)
        follow(lighting, scene->objects.items[i]);
    if (lighting->zone_count == 0 || shadow_size != lighting->shadow_size) {
        lighting->shadow_size = shadow_size;
        return bake(lighting, rig, error);
    }
    if (lighting->age < 2 * MOST_PATIENCE)
        lighting->age++;
    else
        lighting->patience = 0;
    if (lighting->stale && lighting->age >= lighting->patience) {
        lighting->patience = lighting->patience < MOST_PATIENCE ? lighting->patience * 4 + 1 : lighting->patience;
        return bake(lighting, rig, error);
    }
    for (int i = 0; i < lighting->zone_count; i++)
        zone_refresh(&lighting->zones[i], rig);
    return SB_OK;
}

// Outdoors it is the fixed objects without their paint, so that it never needs drawing again.
static void draw_face(const lighting *lighting, rig *rig, int face, int size) {
    vec3s forward = v3(0, 0, 0);
    forward.raw[face / 2] = face % 2 ? -1 : 1;
    vec3s up = face / 2 == 1 ? v3(0, 0, forward.y) : v3(0, -1, 0);
    camera camera = camera_make(rig->scene, rig->mirror_eye, forward, up, 1, size, size);
    rig_look_through(rig, &camera);
    rig->gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (rig->climate.outdoors) {
        draws_gather(rig, &camera, draws_whole_window());
        zone_keep_baked(rig, lighting->placements.items);
        draws_solid(rig, &camera, &(draw_style){VARIANT_FAST, lighting->lights, lighting->zone_count});
    }
    rig_draw_background(rig, rig->climate.outdoors ? VARIANT_FAST : VARIANT_REFLECT);
}

sb_result lighting_reflect(lighting *lighting, rig *rig, sb_error *error) {
    const gpu *gl = rig->gl;
    const int size = 1 << (SURROUNDINGS_LEVELS - 1);
    if (!lighting->surroundings) {
        GLuint framebuffer, depth = gpu_texture(gl, GL_DEPTH_COMPONENT24, size, size, 1);
        if (!depth)
            return error_memory(error);
        gl->CreateTextures(GL_TEXTURE_CUBE_MAP, 1, &lighting->surroundings);
        gl->TextureStorage2D(lighting->surroundings, SURROUNDINGS_LEVELS, GL_RGBA8, size, size);
        gl->TextureParameteri(lighting->surroundings, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        gl->CreateFramebuffers(1, &framebuffer);
        gl->NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
        gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        for (int face = 0; face < 6; face++) {
            gl->NamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, lighting->surroundings, 0, face);
            draw_face(lighting, rig, face, size);
        }
        gl->DeleteFramebuffers(1, &framebuffer);
        gpu_drop_texture(gl, &depth);
        gl->GenerateTextureMipmap(lighting->surroundings);
    }
    gl->BindTextureUnit(UNIT_SURROUNDINGS, lighting->surroundings);
    return SB_OK;
}
