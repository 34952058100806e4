#include "render/vertices.h"

#include <stdlib.h>

static float find_rounding(const shape *shape) {
    const mesh *mesh = &shape->surface.mesh;
    vec3s center = box_center(shape->bounds), half = glms_vec3_sub(shape->bounds.high, center);
    float reach2 = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3s offset = glms_vec3_sub(mesh->positions[i], center);
        reach2 = glm_max(reach2, offset.x * offset.x + offset.z * offset.z);
    }
    return glm_clamp((hypotf(half.x, half.z) - sqrtf(reach2)) / (GLM_SQRT2f - 1), 0, fminf(half.x, half.z));
}

static bool upload(vertex_set *set, const gpu *gl, const surface *surface) {
    static const float ones[4] = {1, 1, 1, 1}; // every vertex reads this in place of an array that is missing
    const mesh *mesh = &surface->mesh;
    // In the order of surface.vert's inputs.
    const void *arrays[] = {mesh->positions,
                            mesh->normals,
                            surface->paint_uvs,
                            mesh->color_uvs,
                            mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs,
                            mesh->colors};
    const int widths[] = {3, 3, 2, 2, 2, 4};
    size_t starts[COUNT_OF(arrays) + 1] = {mesh->triangle_count * sizeof *mesh->triangles};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        starts[i + 1] = starts[i] + (size_t)widths[i] * sizeof(float) * (arrays[i] ? mesh->vertex_count : 1);

    set->buffer = gpu_buffer(gl, NULL, starts[COUNT_OF(arrays)], GL_STATIC_DRAW);
    char *bytes = set->buffer ? gl->MapNamedBuffer(set->buffer, GL_WRITE_ONLY) : NULL;
    if (!bytes) {
        gl->DeleteBuffers(1, &set->buffer);
        return false;
    }
    memcpy(bytes, mesh->triangles, starts[0]);
    gl->CreateVertexArrays(1, &set->array);
    gl->VertexArrayElementBuffer(set->array, set->buffer);
    for (GLuint i = 0; i < COUNT_OF(arrays); i++) {
        memcpy(bytes + starts[i], arrays[i] ? arrays[i] : ones, starts[i + 1] - starts[i]);
        gl->VertexArrayVertexBuffer(set->array, i, set->buffer, (GLintptr)starts[i],
                                    arrays[i] ? widths[i] * (int)sizeof(float) : 0);
        gl->VertexArrayAttribFormat(set->array, i, widths[i], GL_FLOAT, GL_FALSE, 0);
        gl->EnableVertexArrayAttrib(set->array, i);
    }
    gl->UnmapNamedBuffer(set->buffer);
    return true;
}

sb_result vertices_sync(vertex_sets *sets, const gpu *gl, const scene *scene, sb_error *error) {
    while (sets->count < scene->shapes.count) {
        const shape *shape = scene->shapes.items[sets->count];
        vertex_set set = {.rounding = find_rounding(shape)};
        if (!array_reserve(sets, 1) || !upload(&set, gl, &shape->surface))
            return error_set(error, SB_ERROR_MEMORY, "out of memory for a mesh of %u triangles",
                             shape->surface.mesh.triangle_count);
        sets->items[sets->count++] = set;
    }
    return SB_OK;
}

void vertices_free(vertex_sets *sets, const gpu *gl) {
    for (size_t i = 0; i < sets->count; i++) {
        gl->DeleteVertexArrays(1, &sets->items[i].array);
        gl->DeleteBuffers(1, &sets->items[i].buffer);
    }
    free(sets->items);
}
