// A world's start and end, and what it tells about itself.
#include "api/world.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/version.h"
#include "events/settings_check.h"

static sb_result start_gl(sb_world *world, const sb_world_def *def, sb_error *error) {
    TRY(gpu_load(&world->gl, def->gl_loader, error));
    world->info.gl_renderer = (const char *)world->gl.GetString(GL_RENDERER);
    world->info.software = gpu_is_software(&world->gl);
    world->baker = baker_create(&world->history, &world->gl, def);
    return world->baker ? SB_OK : error_memory(error);
}

sb_result sb_world_create(const sb_world_def *given, sb_world **made, sb_error *error) {
    if (!made)
        return error_set(error, SB_ERROR_ARGUMENT, "a world needs a place for its handle");
    *made = NULL;
    sb_world_def def = sb_make_world_def(NULL);
    TRY(version_read_def(&def, given, error));
    TRY(settings_check(&def, error));
    int max_size = def.paged ? SB_MAX_PAGED_SIZE : SB_MAX_TEXTURE_SIZE;
    if (def.texture_size > max_size)
        return error_set(error, SB_ERROR_LIMIT, "a texture size of %d; the limit is %d, unless the canvases are paged",
                         def.texture_size, max_size);
    sb_world *world = memory_calloc(1, sizeof *world);
    if (!world)
        return error_memory(error);
    world->rules = (scene_rules){.policy = def.uv_policy,
                                 .density = def.density,
                                 .texture_size = def.texture_size,
                                 .max_size = max_size,
                                 .min_texels = def.min_scene_texels,
                                 .budget = def.paint_budget,
                                 .warner = {def.warn, def.user},
                                 .paged = def.paged,
                                 .backdrop_density = def.backdrop_density};
    world->release_1_0 = given->size <= offsetof(sb_world_def, unit);
    world_reset_layers(world);
    world->def = def;
    // A later world may get the same address.
    world->tag = (uint32_t)hash_mix((uintptr_t)world, (uint64_t)(platform_seconds() * 1e9));
    world->info.gl_renderer = "";
    history_start(&world->history, &world->scene, def.keep_history);
    sb_result result = def.gl_loader ? start_gl(world, &def, error) : SB_OK;
    if (result != SB_OK) {
        sb_world_destroy(world);
        return result;
    }
    world_refresh(world);
    *made = world;
    return SB_OK;
}

void sb_world_destroy(sb_world *world) {
    if (!world)
        return;
    world_free_queries(world);
    baker_destroy(world->baker);
    live_rays_free(&world->live_rays);
    history_free(&world->history);
    posing_free(&world->posing);
    for (int layer = 0; layer < SB_MAX_LAYERS; layer++)
        memory_free(world->layers[layer].name);
    memory_free(world->removed.items);
    inputs_free(&world->inputs);
    scene_free(&world->scene);
    memory_free(world);
}

void world_refresh(sb_world *world) {
    sb_world_info *info = &world->info;
    const history *history = &world->history;
    const baker *baker = world->baker;
    info->low = v3_out(world->scene.bounds.low);
    info->high = v3_out(world->scene.bounds.high);
    info->density = world->rules.density;
    info->fingerprint = world->scene.fingerprint;
    info->rays = history->rays;
    info->unbaked = baker ? baker_waiting(baker) : history->entries.count;
    info->live_rays = world->live_rays.count;
    info->paint_bytes = baker ? baker_paint_bytes(baker) : 0;
    info->undo_bytes = baker ? baker_undo_bytes(baker) : 0;
    const author *first = history_find_author(history, 0);
    sb_author_info author = sb_author_get_info(world, 0);
    stencil_state stencil = first ? first->stencil : (stencil_state){0};
    info->undos = author.undos;
    info->redos = author.redos;
    info->stencil_image = author.stencil_image;
    info->stencil_pose = stencil.pose;
    info->stencil_width = stencil.width;
    info->stencil_height = stencil.height;
}

sb_author_info sb_author_get_info(const sb_world *world, uint32_t id) {
    const author *author = world ? history_find_author(&world->history, id) : NULL;
    if (!author)
        return (sb_author_info){0};
    uint32_t picture = author->stencil.picture;
    return (sb_author_info){author->undos, author->redos,
                            picture == HISTORY_NONE ? 0 : world->history.pictures.items[picture].number};
}

const sb_world_info *sb_world_get_info(const sb_world *world) {
    return world ? &world->info : NULL;
}

sb_result world_need_gl(const sb_world *world, sb_error *error) {
    if (!world)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no world");
    return world->baker ? SB_OK : error_set(error, SB_ERROR_GL, "this world was made without a GL loader");
}
