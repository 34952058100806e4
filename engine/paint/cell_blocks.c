#include "paint/cell_blocks.h"

#include <string.h>

enum { ACROSS = TEXEL_TILE / TEXEL_CELL, IN_CELL = TEXEL_CELL * TEXEL_CELL };

// A texel is a hole only if its corners are too, so that the filter finds paint all along the edge of what is solid.
static bool is_hole(const cutout *cutout, const vec2s texels[3], const vec3s corners[3], vec2s center) {
    static const vec2s offsets[] = {{{0, 0}}, {{-1, -1}}, {{1, 1}}, {{1, -1}}, {{-1, 1}}};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        vec3s weights = texel_map_weights(texels, glms_vec2_add(center, offsets[i]));
        if (!cutout_is_hole(cutout, v3_step(v3_step(glms_vec3_scale(corners[0], weights.x), corners[1], weights.y),
                                            corners[2], weights.z)))
            return false;
    }
    return true;
}

static sb_result mark_holes(uint32_t *owners, gpu_meshes *meshes, const shape *shape, vec2s origin, sb_error *error) {
    const mesh *mesh = &shape->surface.mesh;
    const cutout *cutout = NULL;
    vec2s texels[3];
    vec3s corners[3];
    uint32_t current = TEXEL_VOID;
    for (int i = 0; i < IN_CELL; i++) {
        if (owners[i] != current) {
            current = owners[i];
            uint32_t part = mesh_part_of(mesh, current);
            cutout = NULL;
            if (shape->part_flags[part] & TRIANGLE_CUTOUT)
                TRY(cutouts_need(&meshes->cutouts, meshes->gl, meshes->scene, mesh->parts[part].material, &cutout,
                                 error));
            texel_map_corners(&shape->surface, current, texels);
            cutout_corners(mesh, current, corners);
        }
        int column = i % TEXEL_CELL, row = i / TEXEL_CELL;
        vec2s center = {{origin.x + (float)column + 0.5f, origin.y + (float)row + 0.5f}};
        if (cutout && is_hole(cutout, texels, corners, center))
            owners[i] |= CELL_HOLE;
    }
    return SB_OK;
}

static bool is_interior(const uint32_t *owners, const surface *surface, vec2s origin) {
    uint32_t differences = owners[0] & CELL_HOLE;
    for (int i = 0; i < IN_CELL; i++)
        differences |= owners[i] ^ owners[0];
    if (differences)
        return false;
    vec2s corners[3];
    texel_map_corners(surface, owners[0], corners);
    for (int i = 0; i < 4; i++) {
        vec2s point = {{origin.x + (i & 1 ? TEXEL_CELL - 0.5f : 0.5f), origin.y + (i & 2 ? TEXEL_CELL - 0.5f : 0.5f)}};
        if (!(glms_vec3_min(texel_map_weights(corners, point)) > 0))
            return false;
    }
    return true;
}

// A word holds the bytes of 2 × 2 texels. `recent` is a small cache over the list, in which a miss only repeats an
// entry.
static uint32_t write_block(const uint32_t *owners, uint32_t *words) {
    uint32_t *list = words + CELL_INDEX_WORDS, count = 1;
    uint8_t recent[64] = {0};
    memset(words, 0, CELL_INDEX_WORDS * sizeof *words);
    list[0] = owners[0];
    for (int i = 0; i < IN_CELL; i++) {
        uint8_t *index = &recent[owners[i] * 0x9e3779b9u >> 26];
        if (list[*index] != owners[i]) {
            *index = (uint8_t)count;
            list[count++] = owners[i];
        }
        int x = i % TEXEL_CELL, y = i / TEXEL_CELL;
        words[y / 2 * (TEXEL_CELL / 2) + x / 2] |= (uint32_t)*index << (x % 2 * 8 + y % 2 * 16);
    }
    return CELL_INDEX_WORDS + count;
}

sb_result cell_blocks_build(cell_blocks *blocks, gpu_meshes *meshes, const shape *shape, page_triangles *page,
                            sb_error *error) {
    const surface *surface = &shape->surface;
    int pages_x = texel_map_tiles(surface->width);
    blocks->count = 0;
    texel_map_fill_cells(blocks->owners);
    for (int cell = 0; cell < PAGE_CELLS; cell++) {
        int left = cell % ACROSS * TEXEL_CELL, top = cell / ACROSS * TEXEL_CELL;
        int x = (int)page->page % pages_x * TEXEL_TILE + left, y = (int)page->page / pages_x * TEXEL_TILE + top;
        vec2s origin = {{(float)x, (float)y}};
        uint32_t owners[IN_CELL];
        for (int row = 0; row < TEXEL_CELL; row++)
            memcpy(owners + row * TEXEL_CELL, blocks->owners + (top + row) * TEXEL_TILE + left,
                   TEXEL_CELL * sizeof *owners);
        // A fill covers such a cell too, with any triangle.
        page->cells[cell] = JOB_INTERIOR;
        if (x >= surface->width || y >= surface->height || owners[0] == TEXEL_VOID)
            continue;
        if (shape->has_cutouts)
            TRY(mark_holes(owners, meshes, shape, origin, error));
        for (int i = 0; i < IN_CELL; i++)
            page->shown[cell] |= triangle_bit(owners[i] & ~CELL_HOLE);
        page->cells[cell] = is_interior(owners, surface, origin) ? JOB_INTERIOR | owners[0] : blocks->count;
        if (!(page->cells[cell] & JOB_INTERIOR))
            blocks->count += write_block(owners, blocks->words + blocks->count);
    }
    return SB_OK;
}
