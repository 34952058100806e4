// libdraco's decoder, which has only a C++ interface, for C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh {
    void *decoded;
    uint32_t vertex_count, triangle_count;
    bool out_of_memory;
} draco_mesh;

// False if the data is damaged or memory runs out. Always free the mesh.
bool draco_mesh_decode(draco_mesh *mesh, const uint8_t *bytes, size_t size);
void draco_mesh_free(draco_mesh *mesh);

// Writes `width` floats for each vertex. False if it has no attribute with this id.
bool draco_mesh_read(const draco_mesh *mesh, uint32_t id, int width, float *to);
// Writes three vertex numbers for each triangle.
void draco_mesh_read_triangles(const draco_mesh *mesh, uint32_t *to);

#ifdef __cplusplus
}
#endif
