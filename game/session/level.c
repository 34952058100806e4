#include "session/level.h"

#include "base/basics.h"
#include "common/assets.h"
#include "common/scene_options.h"

#include <SDL_thread.h>

#define GPU_DENSITY 1024
// An orbited model whose canvases pass the maximum gets about the target number of texels on its surface.
#define MAX_SOFTWARE_TEXELS 24e6
#define TARGET_SOFTWARE_TEXELS 3e6
#define MAX_GPU_TEXELS 512e6
#define TARGET_GPU_TEXELS 64e6
#define KEEP_ALIVE_MS 100
#define WARNINGS_SHOWN 2
#define FLOOR_SAMPLES 7 // a side
#define HEAD_ROOM 2.5f

typedef struct loading {
    sb_world *world;
    path file;
    sb_error *error;
    SDL_sem *done;
} loading;

// Warnings from loading wait for show_warnings, because loading again at another density may make them untrue.
static void warn(void *user, const char *message) {
    level_warnings *warnings = user;
    char *copy = warnings->count < LEVEL_MAX_WARNINGS ? strdup(message) : NULL;
    if (copy)
        warnings->texts[warnings->count++] = copy;
    if (warnings->loaded)
        notices_add(warnings->notices, NOTICE_WARNING, "%s", message);
    else if (!copy)
        notices_log(message);
}

static void show_warnings(level_warnings *warnings, const char *scene) {
    for (int i = 0; i < warnings->count; i++) {
        if (i < WARNINGS_SHOWN)
            notices_add(warnings->notices, NOTICE_WARNING, "%s", warnings->texts[i]);
        else
            notices_log(warnings->texts[i]);
    }
    if (warnings->count > WARNINGS_SHOWN)
        notices_add(warnings->notices, NOTICE_WARNING, "%s has %d warnings. The menu lists them all", path_name(scene),
                    warnings->count);
    warnings->loaded = true;
}

path level_scene_name(const char *scene) {
    return path_take(assets_scene_name(scene));
}

static int load(void *user) {
    loading *loading = user;
    sb_result result = sb_world_load(loading->world, loading->file.text, loading->error);
    SDL_SemPost(loading->done);
    return (int)result;
}

// A large model takes many seconds, after which a desktop would offer to kill a window that does not answer.
static sb_result load_in_background(sb_world *world, const char *scene, const level_host *host, sb_error *error) {
    loading loading = {world, path_take(assets_scene_path(scene)), error, SDL_CreateSemaphore(0)};
    SDL_Thread *thread = loading.done ? SDL_CreateThread(load, "loading", &loading) : NULL;
    int result = SB_OK;
    if (thread) {
        do
            host->keep_alive(host->user, scene);
        while (SDL_SemWaitTimeout(loading.done, KEEP_ALIVE_MS) == SDL_MUTEX_TIMEDOUT);
        SDL_WaitThread(thread, &result);
    } else {
        result = (int)(FAIL(error, SB_ERROR_MEMORY, "%s: %s", scene, SDL_GetError()));
    }
    SDL_DestroySemaphore(loading.done);
    return (sb_result)result;
}

static sb_result copy_start_poses(level *level, sb_error *error) {
    uint32_t count = sb_object_count(level->world);
    level->start_poses = calloc(count, sizeof *level->start_poses);
    if (!level->start_poses)
        return FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", level->scene.text);
    for (uint32_t i = 0; i < count; i++)
        level->start_poses[i] = sb_object_get_info(level->world, sb_object_at(level->world, i))->pose;
    return SB_OK;
}

bool level_is_automatic(const sb_world_def *def) {
    return !scene_options_has_density(def) && !def->texture_size;
}

static sb_result build(level *level, const char *scene, const level_host *host, sb_error *error) {
    *level = (struct level){.scene = level_scene_name(scene)};
    level->warnings = calloc(1, sizeof *level->warnings);
    if (!level->warnings)
        return FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", scene);
    level->warnings->notices = host->notices;
    sb_world_def def = host->def;
    if (level_is_automatic(&host->def))
        def.min_scene_texels = SCENE_OPTIONS_GAME_TEXELS;
    def.warn = warn;
    def.user = level->warnings;
    assets_world_def(scene, &def);
    RETURN_IF_FAILED(sb_world_create(&def, &level->world, error));
    if (level_is_automatic(&host->def) && !sb_world_get_info(level->world)->software) {
        sb_world_destroy(level->world);
        def.density = GPU_DENSITY;
        RETURN_IF_FAILED(sb_world_create(&def, &level->world, error));
    }
    level->def = def;
    RETURN_IF_FAILED(load_in_background(level->world, scene, host, error));
    level->info = sb_world_get_info(level->world);
    if (level->info->density > def.density)
        notices_add(host->notices, NOTICE_INFO, "%s is small, so it gets %.0f texels a metre", path_name(scene),
                    level->info->density);
    RETURN_IF_FAILED(copy_start_poses(level, error));
    RETURN_IF_FAILED(sb_renderer_create(level->world, &level->renderer, error));
    level->gate = (gate){.world = level->world, .notices = host->notices};
    RETURN_IF_FAILED(sb_can_create(level->world, &level->gate.can, error));
    return effects_create(host->gl, level->world, &level->effects, error);
}

static sb_hit floor_below(const sb_world *world, vec3s from, float range) {
    sb_hit hit = sb_raycast(world, vec_out(from), (sb_vec3){0, -1, 0}, range, (sb_object){0});
    return hit.normal.y > 0.9f ? hit : (sb_hit){0};
}

static bool has_camera_over_floor(const sb_world *world) {
    const sb_world_info *info = sb_world_get_info(world);
    return info->has_camera && floor_below(world, vec_in(info->camera_position), 2 * HEAD_ROOM).object.id;
}

// The share of the scene's footprint that has floor near the bottom, and the piece of it that is nearest the middle.
static float find_floor(const sb_world *world, vec3s *spot) {
    const sb_world_info *info = sb_world_get_info(world);
    vec3s low = vec_in(info->low), high = vec_in(info->high), middle = glms_vec3_center(low, high);
    *spot = (vec3s){{middle.x, high.y, middle.z}};
    int found = 0;
    float nearest = INFINITY;
    for (int row = 0; row < FLOOR_SAMPLES; row++) {
        for (int column = 0; column < FLOOR_SAMPLES; column++) {
            vec3s from = {{glm_lerp(low.x, high.x, ((float)column + 0.5f) / FLOOR_SAMPLES), low.y + HEAD_ROOM,
                           glm_lerp(low.z, high.z, ((float)row + 0.5f) / FLOOR_SAMPLES)}};
            sb_hit hit = floor_below(world, from, HEAD_ROOM + 0.01f);
            if (!hit.object.id || hit.distance < PHYSICS_EYE_HEIGHT)
                continue;
            found++;
            if (glms_vec3_distance(from, middle) < nearest) {
                nearest = glms_vec3_distance(from, middle);
                *spot = vec_in(hit.point);
            }
        }
    }
    return (float)found / (FLOOR_SAMPLES * FLOOR_SAMPLES);
}

bool level_is_walkable(const sb_world *world) {
    const sb_world_info *info = sb_world_get_info(world);
    vec3s size = glms_vec3_sub(vec_in(info->high), vec_in(info->low)), spot;
    bool human_scale = fminf(size.x, size.z) >= 4 && glms_vec3_max(size) <= 300 && size.y >= 2;
    return has_camera_over_floor(world) || (human_scale && find_floor(world, &spot) >= 0.6f);
}

void level_find_start(const sb_world *world, vec3s *eye, vec3s *forward) {
    *eye = vec_in(sb_world_get_info(world)->camera_position);
    *forward = vec_in(sb_world_get_info(world)->camera_forward);
    if (has_camera_over_floor(world))
        return;
    find_floor(world, eye);
    eye->y += PHYSICS_EYE_HEIGHT;
    *forward = (vec3s){{0, -tanf(glm_rad(10)), -1}};
}

// In orbit the can grows with the model, so a ray covers a fixed share of the texels, however many there are. Returns
// a density at which the renderer keeps up, or 0 if the present one will do.
static float lower_density(const level *level) {
    double texels = 0, area = 0;
    for (uint32_t i = 0; i < sb_object_count(level->world); i++) {
        const sb_object_info *object = sb_object_get_info(level->world, sb_object_at(level->world, i));
        texels += (double)object->width * object->height;
        area += object->area;
    }
    bool software = level->info->software;
    if (texels <= (software ? MAX_SOFTWARE_TEXELS : MAX_GPU_TEXELS) || level_is_walkable(level->world))
        return 0;
    float density = (float)sqrt((software ? TARGET_SOFTWARE_TEXELS : TARGET_GPU_TEXELS) / area);
    return density < level->info->density / 2 ? density : 0;
}

sb_result level_open(level *level, const char *scene, const level_host *host, sb_error *error) {
    sb_result result = build(level, scene, host, error);
    level_host lowered = *host;
    lowered.def.density = result == SB_OK && level_is_automatic(&host->def) ? lower_density(level) : 0;
    if (lowered.def.density > 0) {
        notices_add(host->notices, NOTICE_INFO, "%s is large, so it gets %.3g texels a metre. --density sets another",
                    path_name(scene), lowered.def.density);
        level_close(level);
        lowered.def.min_scene_texels = 2; // canvases still follow finer textures
        result = build(level, scene, &lowered, error);
    }
    if (level->warnings)
        show_warnings(level->warnings, scene);
    if (result != SB_OK)
        level_close(level);
    return result;
}

void level_close(level *level) {
    free(level->start_poses);
    physics_destroy(level->physics);
    effects_destroy(level->effects);
    if (level->gate.can)
        sb_can_destroy(level->gate.can);
    if (level->renderer)
        sb_renderer_destroy(level->renderer);
    sb_world_destroy(level->world);
    for (int i = 0; level->warnings && i < level->warnings->count; i++)
        free(level->warnings->texts[i]);
    free(level->warnings);
    *level = (struct level){0};
}
