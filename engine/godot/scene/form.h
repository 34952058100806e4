// A Godot mesh as the core takes it, and as it is drawn with paint UVs.
#pragma once

#include "godot/binding/gd.h"
#include "godot/worker/worker.h"

// Godot's Mesh.PrimitiveType.
enum { PRIMITIVE_TRIANGLES = 3 };

// Godot's Mesh.ArrayType.
enum {
    MESH_VERTEX = 0,
    MESH_NORMAL = 1,
    MESH_CUSTOM3 = 9,
    MESH_BONES = 10,
    MESH_WEIGHTS = 11,
    MESH_INDEX = 12,
    MESH_ARRAYS = 13,
};

// Mesh instances share a form if all of this is the same.
typedef struct form_key {
    uint64_t mesh;
    sb_vec3 scale;
    float density;
    uint32_t joint_count; // 0 if it is rigid. The last joint moves the vertices that no bone does
    uint32_t double_sided;
} form_key;

typedef struct form {
    form_key key;
    variant mesh;
    variant surfaces; // their arrays, until it is unwrapped: reading them again would wait for the GPU
    uint64_t content; // from form_hash_content
    bool outdated;    // the mesh has other content now
    uint32_t morph_count;
    size_t users;
    worker_mesh *painted; // NULL if the mesh has no triangles
    variant unwrapped;    // from form_unwrap, once it has been asked for
} form;

// Reads the mesh's surfaces, one after another, into a new worker_mesh.
form *form_create(form_key key, variant mesh);
// The worker_mesh is the worker's to free.
void form_destroy(form *form);
uint64_t form_hash_content(variant mesh);
// An ArrayMesh with the same surfaces and blend shapes, and with the paint UVs in CUSTOM3. The layout must be ready.
variant form_unwrap(form *form);
