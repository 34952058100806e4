// The public calls that bake, and those that hand out the canvases.
#include "api/world.h"

#include "gpu/state.h"
#include "shaders/lib/host.glsl.h"

// Removed objects go first, so that their room can be used, and again afterwards, when a history that is not kept has
// let go of them. A batch that failed may still use them.
static sb_result run(sb_world *world, double seconds, sb_error *error) {
    painter *painter = world->baker->painter;
    if (painter_flush_failed(painter))
        TRY(painter_flush(painter, error));
    world_collect(world);
    sb_result result = baker_run(world->baker, seconds, error);
    if (!painter_flush_failed(painter))
        world_collect(world);
    return result;
}

sb_result sb_update_for(sb_world *world, double seconds, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!live_rays_update(&world->live_rays, &world->history))
        return error_memory(error);
    world->info.live_rays = world->live_rays.count;
    baker *baker = world->baker;
    if (baker_waiting(baker) == 0 && canvas_store_is_settled(&baker->store) && world->removed.count == 0 &&
        !world->must_collect)
        return SB_OK;
    host_state host;
    state_borrow(&world->gl, &host);
    sb_result result = run(world, seconds, error);
    state_return(&world->gl, &host);
    world_refresh(world);
    return result;
}

sb_result sb_update(sb_world *world, sb_error *error) {
    return sb_update_for(world, INFINITY, error);
}

sb_result world_update_for_reading(sb_world *world, uint32_t object, sb_error *error) {
    sb_result result = sb_update(world, error);
    const baker *baker = world->baker;
    bool others_lack_room = result == SB_ERROR_MEMORY && baker_waiting(baker) == 1 &&
                            !baker_has_all_paint(baker, SCENE_NONE) && canvas_store_is_settled(&baker->store);
    return others_lack_room && baker_has_all_paint(baker, object) ? SB_OK : result;
}

sb_result sb_warm_up(sb_world *world, sb_error *error) {
    TRY(world_need_gl(world, error));
    host_state host;
    state_borrow(&world->gl, &host);
    sb_result result = baker_warm_up(world->baker, error);
    state_return(&world->gl, &host);
    return result;
}

canvas_view world_canvas(const sb_world *world, uint32_t object_index) {
    return canvas_store_view(&world->baker->store, object_index);
}

sb_pages sb_paint_pages(const sb_world *world, sb_object handle) {
    const object *object = world_object(world, handle);
    if (!object || !world->baker)
        return (sb_pages){0};
    const canvas_store *store = &world->baker->store;
    canvas_view view = canvas_store_view(store, object->info.index);
    if (!view.paint)
        return (sb_pages){store->clear_table, store->clear_texture, store->clear_texture, {1, 1}};
    return (sb_pages){view.table,
                      view.paint,
                      view.finish ? view.finish : store->clear_texture,
                      {(float)object->info.width, (float)object->info.height}};
}

// Release 1.0 let a host ask with no context current. Paint that is still in pages then shows after the next update.
static uint32_t texture_of(const sb_world *world, sb_object handle, page_channel channel) {
    const object *object = world_object(world, handle);
    if (!object || !world->baker || object->info.width > SB_MAX_TEXTURE_SIZE ||
        object->info.height > SB_MAX_TEXTURE_SIZE)
        return 0;
    canvas_store *store = &world->baker->store;
    uint32_t index = object->info.index;
    if (canvas_store_want_whole(store, index) && world->gl.IsTexture(store->clear_texture)) {
        host_state host;
        state_borrow(&world->gl, &host);
        canvas_store_make_whole(store, index);
        state_return(&world->gl, &host);
    }
    GLuint texture = canvas_store_whole_texture(store, index, channel);
    return texture ? texture : store->clear_texture;
}

uint32_t sb_paint_texture(const sb_world *world, sb_object object) {
    return texture_of(world, object, CHANNEL_PAINT);
}

uint32_t sb_finish_texture(const sb_world *world, sb_object object) {
    return texture_of(world, object, CHANNEL_FINISH);
}

const char *sb_glsl(void) {
    return shader_lib_host_glsl;
}
