// The public calls that bake, and those that hand out the canvases.
#include "api/world.h"

#include "shaders/lib/host.glsl.h"

// A question bakes all of a backlog that is no longer than this.
enum { SHORT_BACKLOG = 64 };

static sb_result update(sb_world *world, double seconds, const object *object, uint32_t page, sb_error *error) {
    baker *baker = world->baker;
    if (!live_rays_update(&world->painting.live_rays, &world->painting.history))
        return error_memory(error);
    sb_result result = SB_OK;
    if (!baker_is_idle(baker))
        WITH_GL(&world->gl, result,
                object && baker_waiting(baker) > SHORT_BACKLOG ? baker_run_for(baker, object, page, error)
                                                               : baker_run(baker, seconds, error));
    return world_changed(world, result);
}

sb_result sb_update_for(sb_world *world, double seconds, sb_error *error) {
    TRY(world_need_gl(world, error));
    TRY(update(world, seconds, NULL, BAKER_ALL_PAGES, error));
    sb_error *failure = &world->baker->store.memory.tiles.archive.failure;
    sb_result result = failure->code;
    if (result != SB_OK && error)
        *error = *failure;
    failure->code = SB_OK;
    return result;
}

sb_result sb_update(sb_world *world, sb_error *error) {
    return sb_update_for(world, INFINITY, error);
}

sb_result world_update_for_reading(sb_world *world, const object *object, uint32_t page, sb_error *error) {
    return update(world, INFINITY, object, page, error);
}

static bool is_good_viewpoint(const sb_viewpoint *view) {
    vec3s forward = v3_in(view->forward);
    bool has_lens = view->orthographic == 0 ? view->fov > 0 && view->fov < 180
                                            : view->orthographic > 0 && isfinite(view->orthographic);
    return v3_finite(v3_in(view->eye)) && v3_finite(forward) && !glms_vec3_eq(forward, 0) && has_lens &&
           view->width > 0 && view->height > 0;
}

sb_result sb_stream(sb_world *world, const sb_viewpoint *viewpoints, uint32_t count, bool wait, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (count == 0 || count > SB_MAX_VIEWPOINTS || !viewpoints)
        return error_set(error, SB_ERROR_ARGUMENT, "streaming needs from 1 to %d viewpoints", SB_MAX_VIEWPOINTS);
    for (uint32_t i = 0; i < count; i++)
        if (!is_good_viewpoint(&viewpoints[i]))
            return error_set(error, SB_ERROR_ARGUMENT,
                             "viewpoint %u needs a finite eye, a direction, a size, and a fov between 0 and 180 or an "
                             "orthographic height above 0",
                             i);
    baker *baker = world->baker;
    sb_result result = SB_OK;
    if (streaming_look(&baker->streaming, &baker->store, viewpoints, count))
        WITH_GL(&world->gl, result, streaming_step(&baker->streaming, &baker->store, wait, error));
    return world_changed(world, result);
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
        return (sb_pages){store->clear_table, store->clear_paint, store->clear_finish, {1, 1}};
    return (sb_pages){view.table, view.paint, view.finish, {(float)object->info.width, (float)object->info.height}};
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
    return copy && copy->textures[channel] ? copy->textures[channel] : world->baker->store.clear_paint;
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
