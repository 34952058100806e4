#include "paint/warm_up.h"

#include "base/memory.h"
#include "scene/shape.h"

enum { SIDE = 80 };

// The variants of a hand-held can. The others are rare enough to be built when they are first needed.
static sb_result run_shaders(batch *batch, gpu_meshes *meshes, page *page, sb_error *error) {
    static const polygon_corner corners[3] = {{.u = -1, .v = -1, .w = 1}, {.u = 1, .v = -1, .w = 1}, {.v = 1, .w = 1}};
    static const splat blot = {.discs = {{.radius = 0.5f}}, .count = 1};
    const page_triangles *triangles;
    uint32_t slot;
    TRY(gpu_meshes_upload(meshes, page->canvas->object->shape, error));
    TRY(gpu_meshes_need_page(meshes, page->canvas->object->shape, 0, &triangles, error));
    TRY(picture_cache_need(&batch->pictures, batch->gl, NULL, PICTURE_MASK, 0, &slot, error));
    TRY(picture_cache_need(&batch->pictures, batch->gl, NULL, PICTURE_COLORS, 0, &slot, error));
    atlas_square square;
    atlas_empty(&batch->atlas);
    bool room = atlas_add_square(&batch->atlas, SIDE, &square) &&
                atlas_add_polygon(&batch->atlas, square, corners, 3, glms_vec2_zero()) &&
                atlas_add_splat(&batch->atlas, square, &blot) &&
                array_push(&batch->atlas.triangles, (atlas_triangle){0});
    for (gpu_ray_variant variant = UV_PASS_CAP; room && variant < UV_PASS_AREA; variant++)
        room = array_push(&batch->lists.rays,
                          (gpu_ray){.spread = {{1, 1}}, .range = 1, .pass = uv_pass_of(variant, 0, 0, false)}) &&
               batch_add(batch, page, triangles, variant - UV_PASS_CAP, 1, &(ray){0});
    return room ? batch_flush(batch, meshes, error) : error_memory(error);
}

static sb_result paint_scrap(batch *batch, canvas_memory *memory, const shape *scrap, sb_error *error) {
    object object = {.info = {.name = "a scrap", .width = SIDE, .height = SIDE}, .shape = scrap};
    gpu_meshes meshes;
    gpu_meshes_start(&meshes, batch->gl, NULL);
    canvas *canvas = array_reserve(&memory->changed, 1) ? canvas_create(memory, &object, 0) : NULL;
    page *page = canvas ? canvas_need_page(canvas, 0) : NULL;
    sb_result result = page ? run_shaders(batch, &meshes, page, error) : error_memory(error);
    if (result == SB_OK) {
        pool_mark(&memory->tiles.pool, page->tile->places[CHANNEL_PAINT]);
        result = pool_build_mipmaps(&memory->tiles.pool, error);
    }
    batch_drop(batch);
    canvas_destroy(canvas);
    gpu_meshes_free(&meshes);
    return result;
}

sb_result warm_up_shaders(batch *batch, canvas_memory *memory, sb_error *error) {
    vec3s corners[3] = {v3(0, 0, 1), v3(1, 0, 1), v3(0, 1, 1)};
    shape scrap = {.surface = {.mesh = {.vertex_count = 3,
                                        .triangle_count = 1,
                                        .part_count = 1,
                                        .positions = corners,
                                        .triangles = (uint32_t[][3]){{0, 1, 2}},
                                        .parts = &(mesh_part){.count = 1}},
                               .paint_uvs = (vec2s[]){{{0, 0}}, {{1, 0}}, {{0, 1}}},
                               .width = SIDE,
                               .height = SIDE},
                   .clusters = {.positions = corners, .normals = corners},
                   .topology.deviations = (uint8_t[3]){0},
                   .part_flags = (uint8_t[1]){0},
                   .mip_limits = (uint16_t[4]){0}};
    sb_result result = texel_map_build(&scrap.texel_map, &scrap.surface) ? paint_scrap(batch, memory, &scrap, error)
                                                                         : error_memory(error);
    texel_map_free(&scrap.texel_map);
    return result;
}
