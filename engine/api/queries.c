// The public calls that read paint back from the GPU.
#include "api/world.h"

#include "base/color.h"
#include "canvas/page_reader.h"

static sb_result read_texels(sb_world *world, const object *object, texel_rect rect, uint16_t *texels,
                             sb_error *error) {
    bool one_texel = rect.width * rect.height == 1;
    uint32_t page = (uint32_t)(rect.y / PAGE_SIDE * texel_map_tiles(object->info.width) + rect.x / PAGE_SIDE);
    TRY(world_update_for_reading(world, object, one_texel ? page : BAKER_ALL_PAGES, error));
    const canvas *canvas = canvas_store_find(&world->baker->store, object->info.index, LAYERS_COMBINED);
    sb_result result;
    WITH_GL(&world->gl, result, page_reader_copy(canvas, 0, rect, texels, NULL, error));
    return result;
}

static sb_result check_call(sb_world *world, sb_object handle, const void *result, object **object, sb_error *error) {
    TRY(world_need_gl(world, error));
    TRY(painting_find_object(&world->painting, handle, object, error));
    return result ? SB_OK : error_set(error, SB_ERROR_ARGUMENT, "there is no place for the result");
}

int world_texel_at(float coordinate, int size) {
    return (int)glm_clamp(coordinate * (float)size, 0, (float)size - 1);
}

sb_paint world_paint_of(const uint16_t texel[4]) {
    sb_paint paint = {.cover = (float)texel[3] / UINT16_MAX};
    for (int c = 0; c < 3 && texel[3] > 0; c++)
        paint.color =
            paint.color << 8 | (sb_color)lroundf(255 * color_to_srgb(fminf((float)texel[c] / (float)texel[3], 1)));
    return paint;
}

sb_result sb_read_canvas(sb_world *world, sb_object handle, uint16_t *texels, sb_error *error) {
    object *object;
    TRY(check_call(world, handle, texels, &object, error));
    return read_texels(world, object, (texel_rect){0, 0, object->info.width, object->info.height}, texels, error);
}

sb_result sb_paint_at(sb_world *world, sb_object handle, float u, float v, sb_paint *paint, sb_error *error) {
    object *object;
    if (!isfinite(u) || !isfinite(v))
        return error_set(error, SB_ERROR_ARGUMENT, "the paint UVs must be finite");
    TRY(check_call(world, handle, paint, &object, error));
    uint16_t texel[4];
    texel_rect rect = {world_texel_at(u, object->info.width), world_texel_at(v, object->info.height), 1, 1};
    TRY(read_texels(world, object, rect, texel, error));
    *paint = world_paint_of(texel);
    return SB_OK;
}
