// Meshes that stay on the GPU, from the first ray that needs them: their triangles, their vertices, and for each page
// that paint has reached, the triangle that each texel shows. shaders/paint/surface_point.glsl reads them.
//
// A texel knows its triangle and not its position, so a mesh that bends replaces only its vertices.
#pragma once

#include "geometry/texel_map.h"
#include "gpu/texture_heap.h"
#include "paint/cutouts.h"

enum { PAGE_CELLS = (TEXEL_TILE / TEXEL_CELL) * (TEXEL_TILE / TEXEL_CELL) };

// The triangles of one page's texels. Instances of a shape share it.
typedef struct page_triangles {
    uint32_t page;
    uint32_t cells[PAGE_CELLS]; // the address of each one's block, or JOB_INTERIOR and its one triangle
    heap_block block;           // all of those blocks
    uint32_t shown[PAGE_CELLS]; // for each, the triangle_bit of every triangle that it shows
} page_triangles;

// A set of these bits is a Bloom filter with one hash.
static inline uint32_t triangle_bit(uint32_t triangle) {
    return 1u << triangle % 32;
}

// A bit for each cell that may show one of the triangles in that filter.
static inline uint16_t page_cells_showing(const page_triangles *page, uint32_t triangles) {
    static const uint32_t bits[PAGE_CELLS] = {1,   2,   4,    8,    16,   32,   64,    128,
                                              256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t cells = 0;
    for (int cell = 0; cell < PAGE_CELLS; cell++)
        cells |= bits[cell] & -(uint32_t)((page->shown[cell] & triangles) != 0);
    return (uint16_t)cells;
}

// The ways in which a ray may need a mesh's triangles to differ.
enum { GPU_MESH_MIRRORED = 1, GPU_MESH_BARE_SHELLS = 2 };

typedef struct triangle_variant {
    unsigned flags;
    uint64_t locks; // as an object has them
    heap_block block;
} triangle_variant;

typedef struct gpu_mesh {
    heap_block triangles, vertices;
    uint32_t uploaded; // this many of each, or all that it has
    bool complete;
    ARRAY(triangle_variant) variants; // that rays have needed
    ARRAY(page_triangles) pages;
    uint32_t *places; // by a page's number: 1 + its place among those, or 0
} gpu_mesh;

// The vertices of one object as it is bent.
typedef struct bent_vertices {
    heap_block block;
    uint64_t bend;  // its serial number
    uint64_t batch; // that of the last batch that read them
} bent_vertices;

typedef struct gpu_meshes {
    const gpu *gl;
    const scene *scene;
    texture_heap triangles, vertices, cells;
    ARRAY(gpu_mesh *) shapes;     // by index; NULL until it is needed
    ARRAY(bent_vertices) objects; // by index
    cutout_list cutouts;
    size_t page_count; // in all the shapes
} gpu_meshes;

void gpu_meshes_start(gpu_meshes *meshes, const gpu *gl, const scene *scene);
// They are empty afterwards, and can be used again.
void gpu_meshes_free(gpu_meshes *meshes);

// NULL until the shape is uploaded in full.
static inline gpu_mesh *gpu_meshes_find(const gpu_meshes *meshes, const shape *shape) {
    gpu_mesh *mesh = shape->index < meshes->shapes.count ? meshes->shapes.items[shape->index] : NULL;
    return mesh && mesh->complete ? mesh : NULL;
}

// Uploads the next few thousand of its triangles and vertices.
sb_result gpu_meshes_upload(gpu_meshes *meshes, const shape *shape, sb_error *error);
// Gives the address of a variant of an uploaded shape's triangles, which it uploads if they are not there.
sb_result gpu_meshes_triangles(gpu_meshes *meshes, const shape *shape, unsigned flags, uint64_t locks,
                               uint32_t *address, sb_error *error);
// True if uploading this bend would overwrite vertices that the batch has yet to read.
bool gpu_meshes_bend_clashes(const gpu_meshes *meshes, uint32_t object, const bend *bend, uint64_t batch);
// Uploads the object's vertices in this bend, unless they are there.
sb_result gpu_meshes_bend(gpu_meshes *meshes, const object *object, const bend *bend, uint64_t batch, uint32_t *address,
                          sb_error *error);
// Works out the triangles of a page of an uploaded shape, if that is still to do. The address lasts until the next
// call.
sb_result gpu_meshes_need_page(gpu_meshes *meshes, const shape *shape, uint32_t page, const page_triangles **found,
                               sb_error *error);

// These make no GL call.
void gpu_meshes_forget_pages(gpu_meshes *meshes);
void gpu_meshes_drop_shape(gpu_meshes *meshes, uint32_t shape);
void gpu_meshes_drop_object(gpu_meshes *meshes, uint32_t object);
