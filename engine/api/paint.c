// The public calls that bake, and those that hand out the canvases.
#include "api/world.h"

#include "shaders/lib/host.glsl.h"

sb_result sb_update_for(sb_world *world, double seconds, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!live_rays_update(&world->painting.live_rays, &world->painting.history))
        return error_memory(error);
    sb_result result = SB_OK;
    if (!baker_is_idle(world->baker))
        WITH_GL(&world->gl, result, baker_run(world->baker, seconds, error));
    return world_changed(world, result);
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
    sb_result result;
    WITH_GL(&world->gl, result, painter_warm_up(world->baker->painter, error));
    return result;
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

// If there is no memory for the copy, the next update tries again and tells why.
static uint32_t texture_of(sb_world *world, sb_object handle, page_channel channel) {
    const object *object = world_object(world, handle);
    if (!object || !world->baker)
        return 0;
    texture_copies *copies = &world->baker->copies;
    if (!texture_copies_find(copies, object->info.index)) {
        sb_result result;
        WITH_GL(&world->gl, result, texture_copies_add(copies, object->info.index, NULL));
        world_changed(world, result);
    }
    const texture_copy *copy = texture_copies_find(copies, object->info.index);
    return copy && copy->textures[channel] ? copy->textures[channel] : world->baker->store.clear_texture;
}

uint32_t sb_paint_texture(sb_world *world, sb_object object) {
    return texture_of(world, object, CHANNEL_PAINT);
}

uint32_t sb_finish_texture(sb_world *world, sb_object object) {
    return texture_of(world, object, CHANNEL_FINISH);
}

const char *sb_glsl(void) {
    return shader_lib_host_glsl;
}
