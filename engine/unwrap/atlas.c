#include "unwrap/atlas.h"

#include "unwrap/canvas_size.h"

// One chart a triangle, on a square grid.
bool atlas_generate(const mesh *source, const unwrap_def *def, surface *made, vec2s *corner_uvs) {
    (void)source;
    uint32_t count = made->mesh.triangle_count, across = (uint32_t)ceil(sqrt(count));
    int side = def->texture_size > 0 ? def->texture_size
                                     : canvas_size_for(sqrt(made->area * 2.0) * def->density, def->max_size);
    made->width = made->height = side;
    double cell = 1.0 / across, fill = flat_max(cell - 8.0 / side, cell / 2);
    for (uint32_t t = 0; t < count; t++) {
        uint32_t column = t % across, row = t / across;
        corner_uvs[t * 3] = flat_point(column * cell, row * cell);
        corner_uvs[t * 3 + 1] = flat_point(column * cell, row * cell + fill);
        corner_uvs[t * 3 + 2] = flat_point(column * cell + fill, row * cell);
    }
    return true;
}
