#include "paint/warm_up.h"

// Like most canvases, not a power of two: a software renderer builds a shader again for those.
enum { SIDE = 80 };

static sb_result run_shaders(painter *painter, canvas *canvas, sb_error *error) {
    batch *batch = &painter->batch;
    cell_list cells = {.items = (cell_id[]){0}, .count = 1};
    cone_cull one_facet = {
        .facets = {.items = &(facet){.corner_count = 3}, .count = 1},
        .corners = {.items = (cone_cull_corner[]){{.u = -1, .v = -1}, {.u = 1, .v = -1}, {.v = 1}}, .count = 3}};
    for (canvas_layer layer = 0; layer < CANVAS_LAYERS; layer++)
        TRY(canvas_need_layer(canvas, layer, error));
    canvas_use_tile(canvas, 0, CANVAS_FINISH);
    for (gpu_ray_kind kind = GPU_RAY_CAP; kind < GPU_RAY_KINDS; kind++) {
        depth_square square;
        TRY(batch_open_ray(batch, &(ray){.op = SB_OP_SPRAY}, &(stencil){0}, SIDE, error));
        if (!depth_add(&batch->depth, &one_facet, SIDE, &square) ||
            !batch_add(batch, canvas, &(gpu_ray){.kind = kind}, &cells))
            return error_memory(error);
    }
    TRY(batch_flush(batch, error));
    canvas_touch(canvas, 0);
    return mipmaps_update(&painter->mipmapper, canvas, error);
}

sb_result warm_up_painter(painter *painter, sb_error *error) {
    vec3s corners[3] = {v3(0, 0, 1), v3(1, 0, 1), v3(0, 1, 1)};
    shape scrap = {.surface = {.mesh = {.vertex_count = 3,
                                        .triangle_count = 1,
                                        .positions = corners,
                                        .normals = corners,
                                        .triangles = (uint32_t[][3]){{0, 1, 2}}},
                               .paint_uvs = (vec2s[]){{{0, 0}}, {{1, 0}}, {{0, 1}}},
                               .width = SIDE,
                               .height = SIDE}};
    object object = {.info = {.name = "a scrap", .width = SIDE, .height = SIDE}, .shape = &scrap};
    canvas *canvas = canvas_create(&object, &painter->store);
    sb_result result = canvas ? run_shaders(painter, canvas, error) : error_memory(error);
    batch_flush(&painter->batch, NULL);
    canvas_destroy(canvas);
    return result;
}
