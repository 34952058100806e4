// The public calls that bake, and those that hand out the canvases.
#include "world/world.h"

#include "gpu/state.h"
#include "paint/warm_up.h"
#include "shaders/lib/paint_over.glsl.h"

sb_result sb_update_for(sb_world *world, double seconds, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!live_rays_update(&world->live_rays, &world->history))
        return error_memory(error);
    world->info.live_rays = world->live_rays.count;
    if (baker_waiting(world->baker) == 0 && world->removals_seen == world->scene.removed_count)
        return SB_OK;
    world->removals_seen = world->scene.removed_count;
    host_state host;
    state_borrow(&world->gl, &host);
    sb_result result = baker_run(world->baker, seconds, error);
    state_return(&world->gl, &host);
    world_refresh(world);
    return result;
}

sb_result sb_update(sb_world *world, sb_error *error) {
    return sb_update_for(world, INFINITY, error);
}

sb_result sb_warm_up(sb_world *world, sb_error *error) {
    TRY(world_need_gl(world, error));
    host_state host;
    state_borrow(&world->gl, &host);
    sb_result result = warm_up_painter(world->baker->painter, error);
    state_return(&world->gl, &host);
    return result;
}

canvas_view world_canvas(const sb_world *world, uint32_t object_index) {
    const canvas *canvas = painter_find_canvas(world->baker->painter, object_index);
    if (!canvas || !canvas->layers[CANVAS_PAINT])
        return (canvas_view){0};
    return (canvas_view){canvas->layers[CANVAS_PAINT], canvas->layers[CANVAS_FINISH], canvas->painted_at,
                         canvas->last_time};
}

static uint32_t texture_of(const sb_world *world, sb_object handle, canvas_layer layer) {
    const object *object = world_object(world, handle);
    if (!object || !world->baker)
        return 0;
    const canvas *canvas = painter_find_canvas(world->baker->painter, object->info.index);
    return canvas && canvas->layers[layer] ? canvas->layers[layer] : world->baker->painter->clear_texture;
}

uint32_t sb_paint_texture(const sb_world *world, sb_object object) {
    return texture_of(world, object, CANVAS_PAINT);
}

uint32_t sb_finish_texture(const sb_world *world, sb_object object) {
    return texture_of(world, object, CANVAS_FINISH);
}

const char *sb_glsl(void) {
    return shader_lib_paint_over_glsl;
}
