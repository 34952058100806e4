#include "paint/gpu_mesh.h"

#include "base/memory.h"
#include "paint/cell_blocks.h"
#include "scene/shape.h"
#include "shaders/paint/constants.glsl"

// Records are sent CHUNK at a time, and one step of an upload sends at most STEP.
enum { CHUNK = 512, STEP = 16 * CHUNK };

typedef struct triangle_record {
    uint32_t corners[3];
    int32_t sides;         // as in a Point of shaders/paint/surface_point.glsl
    vec2s edges[2], first; // in texels
    uint32_t unused[2];
} triangle_record;

typedef struct vertex_record {
    vec3s position;
    uint32_t normal;
} vertex_record;

_Static_assert(sizeof(triangle_record) == TRIANGLE_TEXELS * 16, "a record is whole texels");

static sb_result out_of_memory(const shape *shape, sb_error *error) {
    return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for a mesh of %u triangles",
                     shape->surface.mesh.triangle_count);
}

void gpu_meshes_start(gpu_meshes *meshes, const gpu *gl, const scene *scene) {
    *meshes = (gpu_meshes){gl, scene, .triangles.words = 4, .vertices.words = 4, .cells.words = 1};
}

// Octahedral, in 12 + 12 bits. The normal may have any length.
static inline uint32_t pack_normal(vec3s n) {
    float scale = 2047 / (fabsf(n.x) + fabsf(n.y) + fabsf(n.z) + 1e-30f), x = n.x * scale, y = n.y * scale;
    float u = n.z < 0 ? copysignf(2047 - fabsf(y), x) : x, v = n.z < 0 ? copysignf(2047 - fabsf(x), y) : y;
    return (uint32_t)((int)(u + 2047.5f) | (int)(v + 2047.5f) << 12);
}

static bool write_vertices(gpu_meshes *meshes, const shape *shape, const clusters *posed, uint32_t address,
                           uint32_t first, uint32_t end) {
    vertex_record records[4 * CHUNK];
    for (uint32_t count; first < end; first += count) {
        count = end - first < 4 * CHUNK ? end - first : 4 * CHUNK;
        for (uint32_t i = 0, v = first; i < count; i++, v++)
            records[i] = (vertex_record){posed->positions[v], pack_normal(posed->normals[v]) |
                                                                  (uint32_t)shape->topology.deviations[v] << 24};
        if (!texture_heap_write(&meshes->vertices, meshes->gl, (heap_block){address + first, count}, records))
            return false;
    }
    return true;
}

static bool write_triangles(gpu_meshes *meshes, const shape *shape, triangle_variant variant, uint32_t first,
                            uint32_t end) {
    const mesh *mesh = &shape->surface.mesh;
    int second = variant.flags & GPU_MESH_MIRRORED ? 2 : 1, third = 3 - second;
    triangle_record records[CHUNK];
    for (uint32_t count; first < end; first += count) {
        count = end - first < CHUNK ? end - first : CHUNK;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t *v = mesh->triangles[first + i];
            uint32_t part = mesh_part_of(mesh, first + i);
            int32_t sides = shape->part_flags[part] & TRIANGLE_DOUBLE_SIDED ? 2 : 1;
            sides = variant.flags & GPU_MESH_BARE_SHELLS && shape->topology.shells[first + i] ? 0 : sides;
            sides = part < SCENE_LOCKABLE_PARTS && variant.locks >> part & 1 ? -1 : sides;
            vec2s c[3];
            texel_map_corners(&shape->surface, first + i, c);
            records[i] = (triangle_record){{v[0], v[second], v[third]},
                                           sides,
                                           {glms_vec2_sub(c[second], c[0]), glms_vec2_sub(c[third], c[0])},
                                           c[0],
                                           {0}};
        }
        if (!texture_heap_write(&meshes->triangles, meshes->gl,
                                (heap_block){variant.block.address + first * TRIANGLE_TEXELS, count * TRIANGLE_TEXELS},
                                records))
            return false;
    }
    return true;
}

static sb_result allocate(gpu_meshes *meshes, const shape *shape, sb_error *error) {
    while (meshes->shapes.count <= shape->index)
        if (!array_push(&meshes->shapes, NULL))
            return error_memory(error);
    if (meshes->shapes.items[shape->index])
        return SB_OK;
    gpu_mesh *made = meshes->shapes.items[shape->index] = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    const mesh *mesh = &shape->surface.mesh;
    made->places = memory_calloc(texel_map_count(&shape->texel_map), sizeof *made->places);
    if (made->places &&
        texture_heap_allocate(&meshes->triangles, meshes->gl, (uint64_t)mesh->triangle_count * TRIANGLE_TEXELS,
                              &made->triangles) &&
        texture_heap_allocate(&meshes->vertices, meshes->gl, mesh->vertex_count, &made->vertices) &&
        texture_heap_reserve(&meshes->cells, meshes->gl, 1))
        return SB_OK;
    gpu_meshes_drop_shape(meshes, shape->index);
    return out_of_memory(shape, error);
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

sb_result gpu_meshes_upload(gpu_meshes *meshes, const shape *shape, sb_error *error) {
    TRY(allocate(meshes, shape, error));
    gpu_mesh *made = meshes->shapes.items[shape->index];
    const mesh *mesh = &shape->surface.mesh;
    uint32_t first = made->uploaded, end = first + STEP;
    if (!write_triangles(meshes, shape, (triangle_variant){.block = made->triangles}, first,
                         least(end, mesh->triangle_count)) ||
        !write_vertices(meshes, shape, &shape->clusters, made->vertices.address, first, least(end, mesh->vertex_count)))
        return out_of_memory(shape, error);
    made->uploaded = end;
    made->complete = end >= mesh->triangle_count && end >= mesh->vertex_count;
    return SB_OK;
}

sb_result gpu_meshes_triangles(gpu_meshes *meshes, const shape *shape, unsigned flags, uint64_t locks,
                               uint32_t *address, sb_error *error) {
    gpu_mesh *mesh = meshes->shapes.items[shape->index];
    triangle_variant wanted = {flags, locks, flags || locks ? (heap_block){0} : mesh->triangles};
    for (size_t i = 0; i < mesh->variants.count; i++)
        if (mesh->variants.items[i].flags == flags && mesh->variants.items[i].locks == locks)
            wanted = mesh->variants.items[i];
    if (wanted.block.size == 0 &&
        !(texture_heap_allocate(&meshes->triangles, meshes->gl, mesh->triangles.size, &wanted.block) &&
          write_triangles(meshes, shape, wanted, 0, shape->surface.mesh.triangle_count) &&
          array_push(&mesh->variants, wanted))) {
        texture_heap_release(&meshes->triangles, &wanted.block);
        return out_of_memory(shape, error);
    }
    *address = wanted.block.address;
    return SB_OK;
}

bool gpu_meshes_bend_clashes(const gpu_meshes *meshes, uint32_t object, const bend *bend, uint64_t batch) {
    return bend && object < meshes->objects.count && meshes->objects.items[object].batch == batch &&
           meshes->objects.items[object].bend != bend->serial;
}

sb_result gpu_meshes_bend(gpu_meshes *meshes, const object *object, const bend *bend, uint64_t batch, uint32_t *address,
                          sb_error *error) {
    while (meshes->objects.count <= object->info.index)
        if (!array_push(&meshes->objects, (bent_vertices){0}))
            return error_memory(error);
    bent_vertices *bent = &meshes->objects.items[object->info.index];
    if (bent->block.size == 0 &&
        !texture_heap_allocate(&meshes->vertices, meshes->gl, object->shape->surface.mesh.vertex_count, &bent->block))
        return out_of_memory(object->shape, error);
    if (bent->bend != bend->serial) {
        const clusters *posed = bend_clusters(object, bend);
        if (!posed)
            return error_memory(error);
        bent->bend = 0;
        if (!write_vertices(meshes, object->shape, posed, bent->block.address, 0, bent->block.size))
            return out_of_memory(object->shape, error);
    }
    bent->bend = bend->serial;
    bent->batch = batch;
    *address = bent->block.address;
    return SB_OK;
}

static sb_result map_page(gpu_meshes *meshes, const shape *shape, page_triangles *made, sb_error *error) {
    const texel_map *map = &shape->texel_map;
    cell_blocks *blocks = memory_alloc(sizeof *blocks);
    if (!blocks)
        return error_memory(error);
    texel_map_tile(map, (int)made->page % map->tiles_x, (int)made->page / map->tiles_x, blocks->owners);
    sb_result result = cell_blocks_build(blocks, meshes, shape, made, error);
    if (result == SB_OK && blocks->count > 0 &&
        (!texture_heap_allocate(&meshes->cells, meshes->gl, blocks->count, &made->block) ||
         !texture_heap_write(&meshes->cells, meshes->gl, made->block, blocks->words))) {
        texture_heap_release(&meshes->cells, &made->block);
        result = out_of_memory(shape, error);
    }
    for (int cell = 0; cell < PAGE_CELLS; cell++)
        made->cells[cell] += made->cells[cell] & JOB_INTERIOR ? 0 : made->block.address;
    memory_free(blocks);
    return result;
}

sb_result gpu_meshes_need_page(gpu_meshes *meshes, const shape *shape, uint32_t page, const page_triangles **found,
                               sb_error *error) {
    gpu_mesh *mesh = gpu_meshes_find(meshes, shape);
    if (!mesh)
        return error_set(error, SB_ERROR_ARGUMENT, "a page was asked for before its mesh was uploaded");
    if (mesh->places[page]) {
        *found = &mesh->pages.items[mesh->places[page] - 1];
        return SB_OK;
    }
    if (!array_reserve(&mesh->pages, 1))
        return error_memory(error);
    page_triangles *made = &mesh->pages.items[mesh->pages.count];
    *made = (page_triangles){.page = page};
    TRY(map_page(meshes, shape, made, error));
    mesh->places[page] = (uint32_t)++mesh->pages.count;
    meshes->page_count++;
    *found = made;
    return SB_OK;
}

void gpu_meshes_forget_pages(gpu_meshes *meshes) {
    for (size_t i = 0; i < meshes->shapes.count; i++)
        for (gpu_mesh *mesh = meshes->shapes.items[i]; mesh && mesh->pages.count > 0;)
            mesh->places[mesh->pages.items[--mesh->pages.count].page] = 0;
    meshes->page_count = meshes->cells.gaps.count = meshes->cells.end = 0;
}

static void free_mesh(gpu_mesh *mesh) {
    memory_free(mesh->places);
    memory_free(mesh->pages.items);
    memory_free(mesh->variants.items);
    memory_free(mesh);
}

void gpu_meshes_drop_shape(gpu_meshes *meshes, uint32_t shape) {
    gpu_mesh *mesh = shape < meshes->shapes.count ? meshes->shapes.items[shape] : NULL;
    if (!mesh)
        return;
    for (size_t i = 0; i < mesh->variants.count; i++)
        texture_heap_release(&meshes->triangles, &mesh->variants.items[i].block);
    texture_heap_release(&meshes->triangles, &mesh->triangles);
    texture_heap_release(&meshes->vertices, &mesh->vertices);
    for (size_t i = 0; i < mesh->pages.count; i++)
        texture_heap_release(&meshes->cells, &mesh->pages.items[i].block);
    meshes->page_count -= mesh->pages.count;
    free_mesh(mesh);
    meshes->shapes.items[shape] = NULL;
}

void gpu_meshes_drop_object(gpu_meshes *meshes, uint32_t object) {
    if (object >= meshes->objects.count)
        return;
    texture_heap_release(&meshes->vertices, &meshes->objects.items[object].block);
    meshes->objects.items[object].bend = 0;
}

void gpu_meshes_free(gpu_meshes *meshes) {
    for (size_t i = 0; i < meshes->shapes.count; i++)
        if (meshes->shapes.items[i])
            free_mesh(meshes->shapes.items[i]);
    texture_heap_free(&meshes->triangles, meshes->gl);
    texture_heap_free(&meshes->vertices, meshes->gl);
    texture_heap_free(&meshes->cells, meshes->gl);
    cutouts_free(&meshes->cutouts, meshes->gl);
    memory_free(meshes->shapes.items);
    memory_free(meshes->objects.items);
    gpu_meshes_start(meshes, meshes->gl, meshes->scene);
}
