// An indexed triangle mesh, as it was given. It owns its arrays. UVs have (0, 0) at the image's top left, as in glTF.
#pragma once

#include "geometry/deform.h"
#include "geometry/vector.h"

enum { MESH_UV_SETS = 4 };

// The maps that usually share the UVs of another, and may have their own.
typedef enum mesh_map { MESH_EMISSION, MESH_TRANSMISSION, MESH_FINISH, MESH_OCCLUSION, MESH_MAPS } mesh_map;

// A run of triangles with one material.
typedef struct mesh_part {
    uint32_t first, count;
    uint32_t material; // in the scene's list
} mesh_part;

typedef struct mesh {
    uint32_t vertex_count, triangle_count, part_count;
    vec3s *positions;
    vec3s *normals; // unit. NULL, or zero at a vertex, means that of each triangle which uses it
    uint32_t (*triangles)[3];
    mesh_part *parts; // at least one; they cover the triangles, in order

    // Each of these may be NULL.
    vec2s *uv_sets[MESH_UV_SETS]; // as in the file: the candidates for paint UVs
    vec2s *color_uvs;             // for base colour, with the texture's transform applied
    vec2s *detail_uvs;            // for the normal map, where they differ from `color_uvs`
    vec2s *map_uvs[MESH_MAPS];    // where they differ from what mesh_map_uvs falls back on
    vec4s *colors;                // linear; they multiply the base colour
    deform *deform;               // for a mesh that bends. A surface's mesh has none: go through its `sources`
} mesh;

// The UVs that a map is read with, or NULL if the mesh has no textures.
static inline const vec2s *mesh_map_uvs(const mesh *mesh, mesh_map map) {
    if (mesh->map_uvs[map])
        return mesh->map_uvs[map];
    return map >= MESH_FINISH && mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs;
}

// The mesh as its paint UVs are made for it. This borrows its arrays.
static inline mesh mesh_layout(const mesh *own) {
    mesh layout = *own;
    if (own->deform && own->deform->layout_positions) {
        layout.positions = own->deform->layout_positions;
        layout.normals = own->deform->layout_normals;
    }
    return layout;
}

// The number of the part that holds a triangle.
uint32_t mesh_part_of(const mesh *mesh, uint32_t triangle);
// The same among any consecutive ranges of triangles, whose first triangles are stored `stride` bytes apart.
uint32_t mesh_find_range(const uint32_t *firsts, size_t stride, uint32_t count, uint32_t triangle);

// Frees the arrays and zeroes the mesh.
void mesh_free(mesh *mesh);

// Refuses numbers that are not finite, indices out of range and a mesh past SB_MAX_TRIANGLES.
sb_result mesh_check(const mesh *mesh, sb_error *error);

// Square metres, at this scale, in its layout.
double mesh_area(const mesh *mesh, vec3s scale);

// Twice the triangle's area, towards its front.
static inline vec3s mesh_face(const mesh *mesh, uint32_t triangle) {
    const uint32_t *corners = mesh->triangles[triangle];
    return v3_face(mesh->positions[corners[0]], mesh->positions[corners[1]], mesh->positions[corners[2]]);
}
