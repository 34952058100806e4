// Which triangle each texel of a canvas shows. It is worked out one tile at a time, when paint or an export needs it.
//
// A texel belongs to the triangle that covers its centre, or else to the nearest within TEXEL_GUTTER. So the thinnest
// triangle takes paint, and gutters are painted along with the edge beside them, with no pass of their own.
#pragma once

#include "geometry/bvh.h"
#include "geometry/surface.h"

enum {
    TEXEL_GUTTER = 8,
    TEXEL_CELL = 16, // a side of the square that is painted as one
    TEXEL_TILE = 64, // a side of the square that is mapped as one: a page of the canvas
};

#define TEXEL_VOID UINT32_MAX

typedef struct texel_map {
    const surface *surface;
    int tiles_x, tiles_y;
    bvh tree; // over the triangles, in texels
} texel_map;

// Its time and memory follow the triangles, not the canvas. The surface must outlast the map. False when out of memory.
bool texel_map_build(texel_map *map, const surface *surface);
void texel_map_free(texel_map *map);

// Writes each texel's triangle, or TEXEL_VOID, row by row. Threads may call it together.
void texel_map_tile(const texel_map *map, int tile_x, int tile_y, uint32_t owners[TEXEL_TILE * TEXEL_TILE]);
// Gives every texel of a cell that has any triangle one, so that the cell is painted all over and its mipmaps do not
// fade.
void texel_map_fill_cells(uint32_t owners[TEXEL_TILE * TEXEL_TILE]);

// Calls `visit` with every triangle that is within a gutter of the tile, and with some that are farther.
void texel_map_visit(const texel_map *map, int tile_x, int tile_y, void (*visit)(void *user, uint32_t triangle),
                     void *user);

// A sphere around the part of the surface that a tile shows, and the longest side of a texel there, in metres.
typedef struct texel_bounds {
    vec3s center;
    float radius, texel_size;
} texel_bounds;

texel_bounds texel_map_bounds(const texel_map *map, uint32_t tile);

// Squares of `step` texels.
typedef struct texel_grid {
    int step, columns, rows;
} texel_grid;

// Scan conversion: calls `visit` with each row's squares that have a texel within `reach` of the triangle, in x and y.
void texel_map_scan(const vec2s corners[3], float reach, texel_grid grid,
                    void (*visit)(void *user, int row, int first, int last), void *user);

// A triangle's corners, in texels.
static inline void texel_map_corners(const surface *surface, uint32_t triangle, vec2s corners[3]) {
    for (int i = 0; i < 3; i++) {
        vec2s uv = surface->paint_uvs[surface->mesh.triangles[triangle][i]];
        corners[i] = (vec2s){{uv.x * (float)surface->width, uv.y * (float)surface->height}};
    }
}

// The column or row of the cell at a coordinate in texels, kept within a canvas's side.
static inline uint16_t texel_map_cell(float texel, int side) {
    return (uint16_t)((int)glm_clamp(texel, 0, (float)side - 1) / TEXEL_CELL);
}

// The corners' weights at the point of the triangle that is nearest to `point`.
vec3s texel_map_weights(const vec2s corners[3], vec2s point);

// How many tiles it takes to cover this many texels.
static inline int texel_map_tiles(int texels) {
    return (texels + TEXEL_TILE - 1) / TEXEL_TILE;
}

// How many tiles a canvas of this size has, and how many a map has. The page of that number is the background.
static inline uint32_t texel_map_count_for(int width, int height) {
    return (uint32_t)texel_map_tiles(width) * (uint32_t)texel_map_tiles(height);
}

static inline uint32_t texel_map_count(const texel_map *map) {
    return (uint32_t)map->tiles_x * (uint32_t)map->tiles_y;
}
