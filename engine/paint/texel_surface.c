#include "paint/texel_surface.h"

enum { CELLS_ACROSS = TEXEL_TILE / TEXEL_CELL, IN_CELL = TEXEL_CELL * TEXEL_CELL };

// No normal packs to this.
#define NO_FACE 0x80008000u

sb_result texel_surface_prepare(texel_surface *texel_surface, const gpu *gl, sb_error *error) {
    GLuint *textures[] = {&texel_surface->points, &texel_surface->faces};
    for (int i = 0; i < 2 && !texel_surface->faces; i++) {
        if (!*textures[i])
            *textures[i] = gpu_texture(gl, i ? GL_R32UI : GL_RGBA32UI, TEXEL_SURFACE_IN_TILE, TEXEL_SURFACE_SLOTS, 1);
        if (!*textures[i])
            return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
        gl->TextureParameteri(*textures[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TextureParameteri(*textures[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return SB_OK;
}

void texel_surface_free(texel_surface *texel_surface, const gpu *gl) {
    gpu_drop_texture(gl, &texel_surface->points);
    gpu_drop_texture(gl, &texel_surface->faces);
}

// Of any length.
static inline uint32_t pack_normal(vec3s n) {
    float scale = 32767 / (fabsf(n.x) + fabsf(n.y) + fabsf(n.z) + 1e-30f), x = n.x * scale, y = n.y * scale;
    float u = n.z < 0 ? copysignf(32767 - fabsf(y), x) : x, v = n.z < 0 ? copysignf(32767 - fabsf(x), y) : y;
    return (uint32_t)(uint16_t)((int)(u + 32768.5f) - 32768) | (uint32_t)(uint16_t)((int)(v + 32768.5f) - 32768) << 16;
}

// One triangle, ready to be sampled in a tile's own texel coordinates.
typedef struct patch {
    uint32_t triangle, face, normal;
    bool flat;
    vec2s corners[3];
    vec2s second, third;            // how those corners' weights change along x and y
    vec3s positions[3], normals[3]; // of the first corner, then the other two less that
} patch;

static void enter_patch(patch *patch, const surface *surface, uint32_t triangle, vec2s origin) {
    const mesh *mesh = &surface->mesh;
    const uint32_t *vertices = mesh->triangles[triangle];
    patch->triangle = triangle;
    texel_map_corners(surface, triangle, patch->corners);
    for (int i = 0; i < 3; i++) {
        patch->corners[i] = glms_vec2_sub(patch->corners[i], origin);
        patch->positions[i] = glms_vec3_sub(mesh->positions[vertices[i]], i ? patch->positions[0] : glms_vec3_zero());
        patch->normals[i] = glms_vec3_sub(mesh->normals[vertices[i]], i ? patch->normals[0] : glms_vec3_zero());
    }
    vec2s a = glms_vec2_sub(patch->corners[1], patch->corners[0]);
    vec2s b = glms_vec2_sub(patch->corners[2], patch->corners[0]);
    float per_area = 1 / glms_vec2_cross(a, b);
    patch->second = (vec2s){{b.y * per_area, -b.x * per_area}};
    patch->third = (vec2s){{-a.y * per_area, a.x * per_area}};
    patch->face = pack_normal(glms_vec3_cross(patch->positions[1], patch->positions[2]));
    patch->flat = glms_vec3_norm2(patch->normals[1]) + glms_vec3_norm2(patch->normals[2]) == 0;
    patch->normal = patch->flat ? pack_normal(patch->normals[0]) : 0;
}

static inline site sample_patch(const patch *patch, vec2s point) {
    vec2s offset = glms_vec2_sub(point, patch->corners[0]);
    float second = glms_vec2_dot(offset, patch->second), third = glms_vec2_dot(offset, patch->third);
    if (!(second >= 0 && third >= 0 && second + third <= 1)) {
        vec3s weights = texel_map_weights(patch->corners, point);
        second = weights.y, third = weights.z;
    }
    const vec3s *p = patch->positions, *n = patch->normals;
    return (site){v3_step(v3_step(p[0], p[1], second), p[2], third),
                  patch->flat ? patch->normal : pack_normal(v3_step(v3_step(n[0], n[1], second), n[2], third))};
}

// Along one row or column of a cell, gives each void texel the site of the nearest that has one.
static void fill_line(site *points, uint32_t *faces, int first, int stride) {
    for (int i = 0; i < TEXEL_CELL; i++) {
        int end = i;
        while (end < TEXEL_CELL && faces[first + end * stride] == NO_FACE)
            end++;
        for (int k = i; k < end && end - i < TEXEL_CELL; k++) {
            int from = first + stride * (i == 0 || (end < TEXEL_CELL && end - k <= k - i) ? end : i - 1);
            points[first + k * stride] = points[from];
            faces[first + k * stride] = faces[from];
        }
        i = end;
    }
}

// A cell with any site gets one in every texel, so that it is painted whole and its mipmaps do not fade.
static bool map_cell(texel_surface *texel_surface, const surface *surface, vec2s origin, int cell, patch *patch) {
    site *points = &texel_surface->tile_points[cell * IN_CELL];
    uint32_t *faces = &texel_surface->tile_faces[cell * IN_CELL];
    int left = cell % CELLS_ACROSS * TEXEL_CELL, top = cell / CELLS_ACROSS * TEXEL_CELL, voids = 0;
    for (int y = top, at = 0; y < top + TEXEL_CELL; y++)
        for (int x = left; x < left + TEXEL_CELL; x++, at++) {
            uint32_t owner = texel_surface->owners[y * TEXEL_TILE + x];
            if (owner == TEXEL_VOID) {
                faces[at] = NO_FACE;
                voids++;
                continue;
            }
            if (owner != patch->triangle)
                enter_patch(patch, surface, owner, origin);
            points[at] = sample_patch(patch, (vec2s){{(float)x + 0.5f, (float)y + 0.5f}});
            faces[at] = patch->face;
        }
    for (int line = 0; line < 2 * TEXEL_CELL && voids > 0 && voids < IN_CELL; line++)
        fill_line(points, faces, line < TEXEL_CELL ? line * TEXEL_CELL : line - TEXEL_CELL,
                  line < TEXEL_CELL ? 1 : TEXEL_CELL);
    return voids < IN_CELL;
}

static uint16_t map_tile(texel_surface *texel_surface, const texel_map *map, int tile_x, int tile_y) {
    texel_map_tile(map, tile_x, tile_y, texel_surface->owners);
    vec2s origin = {{(float)(tile_x * TEXEL_TILE), (float)(tile_y * TEXEL_TILE)}};
    patch patch = {.triangle = TEXEL_VOID};
    unsigned cells = 0;
    for (int cell = 0; cell < CELLS_ACROSS * CELLS_ACROSS; cell++)
        cells |= (unsigned)map_cell(texel_surface, map->surface, origin, cell, &patch) << cell;
    return (uint16_t)cells;
}

void texel_surface_release(texel_surface *texel_surface) {
    texel_surface->round++;
}

void texel_surface_fetch(texel_surface *texel_surface, const gpu *gl, const texel_map *map, uint32_t tile,
                         uint16_t *slot) {
    if (texel_surface->slots[*slot].surface != map->surface || texel_surface->slots[*slot].tile != tile) {
        do
            *slot = (uint16_t)(texel_surface->oldest++ % TEXEL_SURFACE_SLOTS);
        while (texel_surface->slots[*slot].held == texel_surface->round + 1);
        uint16_t cells = map_tile(texel_surface, map, (int)tile % map->tiles_x, (int)tile / map->tiles_x);
        texel_surface->slots[*slot] = (texel_surface_slot){.surface = map->surface, .tile = tile, .cells = cells};
        gl->TextureSubImage2D(texel_surface->points, 0, 0, *slot, TEXEL_SURFACE_IN_TILE, 1, GL_RGBA_INTEGER,
                              GL_UNSIGNED_INT, texel_surface->tile_points);
        gl->TextureSubImage2D(texel_surface->faces, 0, 0, *slot, TEXEL_SURFACE_IN_TILE, 1, GL_RED_INTEGER,
                              GL_UNSIGNED_INT, texel_surface->tile_faces);
    }
    texel_surface->slots[*slot].held = texel_surface->round + 1;
}
