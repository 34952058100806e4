#include "render/vertex_buffers.h"

#include "base/memory.h"

// Positions and normals have a binding of their own, which a bent object points at its own buffer.
enum { BENDING_BINDING = 2 };

// The inputs of surface.vert. Every shape has them all, since llvmpipe compiles a shader again for each layout.
typedef struct vertex {
    vec3s position, normal;
    vec2s paint_uv, color_uv, detail_uv;
    vec4s color;
} vertex;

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

static vertex vertex_at(const surface *surface, uint32_t index) {
    const mesh *mesh = &surface->mesh;
    vertex made = {
        .position = mesh->positions[index], .normal = mesh->normals[index], .paint_uv = surface->paint_uvs[index]};
    if (mesh->color_uvs)
        made.color_uv = mesh->color_uvs[index];
    made.detail_uv = mesh->detail_uvs ? mesh->detail_uvs[index] : made.color_uv;
    made.color = mesh->colors ? mesh->colors[index] : glms_vec4_one();
    return made;
}

// Few meshes have maps with UVs of their own, so those UVs follow the vertices, and only where they are needed.
static void write_map_uvs(char *bytes, const mesh *mesh) {
    for (mesh_map map = 0; map < MESH_MAPS; map++) {
        const vec2s *uvs = mesh_map_uvs(mesh, map);
        for (size_t i = 0; i < mesh->vertex_count; i++)
            memcpy(bytes + (i * MESH_MAPS + map) * sizeof *uvs, uvs ? &uvs[i] : &(vec2s){0}, sizeof *uvs);
    }
}

static void attach_map_uvs(const vertex_buffer *set, const gpu *gl, size_t start) {
    enum { FIRST_INPUT = 6 };
    gl->BindVertexBuffer(1, set->buffer, (GLintptr)start, sizeof(vec2s[MESH_MAPS]));
    for (GLuint pair = 0; pair < MESH_MAPS / 2; pair++) {
        gl->VertexAttribFormat(FIRST_INPUT + pair, 4, GL_FLOAT, GL_FALSE, pair * sizeof(vec4s));
        gl->VertexAttribBinding(FIRST_INPUT + pair, 1);
        gl->EnableVertexAttribArray(FIRST_INPUT + pair);
    }
}

static bool upload(vertex_buffer *set, const gpu *gl, const surface *surface) {
    const mesh *mesh = &surface->mesh;
    size_t index_bytes = mesh->triangle_count * sizeof *mesh->triangles;
    size_t uvs_start = index_bytes + mesh->vertex_count * sizeof(vertex);
    for (mesh_map map = 0; map < MESH_MAPS; map++)
        set->has_map_uvs |= mesh->map_uvs[map] != NULL;
    size_t uv_bytes = set->has_map_uvs ? mesh->vertex_count * sizeof(vec2s[MESH_MAPS]) : 0;
    set->buffer = gpu_buffer(gl, NULL, uvs_start + uv_bytes, GL_STATIC_DRAW);
    char *bytes = set->buffer ? gl->MapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY) : NULL;
    if (!bytes) {
        gl->DeleteBuffers(1, &set->buffer);
        return false;
    }
    memcpy(bytes, mesh->triangles, index_bytes);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertex made = vertex_at(surface, i);
        memcpy(bytes + index_bytes + i * sizeof made, &made, sizeof made);
    }
    if (set->has_map_uvs)
        write_map_uvs(bytes + uvs_start, mesh);
    gl->UnmapBuffer(GL_ARRAY_BUFFER);

    gl->CreateVertexArrays(1, &set->array);
    gl->BindVertexArray(set->array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, set->buffer);
    gl->BindVertexBuffer(0, set->buffer, (GLintptr)index_bytes, sizeof(vertex));
    gl->BindVertexBuffer(BENDING_BINDING, set->buffer, (GLintptr)index_bytes, sizeof(vertex));
    const GLuint widths[] = {3, 3, 2, 2, 2, 4};
    for (GLuint i = 0, floats = 0; i < COUNT_OF(widths); floats += widths[i++]) {
        gl->VertexAttribFormat(i, (GLint)widths[i], GL_FLOAT, GL_FALSE, floats * sizeof(float));
        gl->VertexAttribBinding(i, i < 2 ? BENDING_BINDING : 0);
        gl->EnableVertexAttribArray(i);
    }
    if (set->has_map_uvs)
        attach_map_uvs(set, gl, uvs_start);
    return true;
}

static void drop_shape(vertex_buffer *set, const gpu *gl) {
    gl->DeleteVertexArrays(1, &set->array);
    gl->DeleteBuffers(1, &set->buffer);
    *set = (vertex_buffer){0};
}

static bool sync_shape(vertex_buffer *set, const gpu *gl, const shape *shape) {
    if (set->shape == (shape ? shape->serial : 0))
        return true;
    drop_shape(set, gl);
    if (!shape)
        return true;
    vertex_buffer made = {.shape = shape->serial, .rounding = find_rounding(shape)};
    if (upload(&made, gl, &shape->surface))
        *set = made;
    return set->shape != 0;
}

static bool sync_bend(bent_buffer *bent, const gpu *gl, const object *object) {
    const bend *bend = object->removed ? NULL : object->bend;
    if (bent->bend == (bend ? bend->serial : 0))
        return true;
    gl->DeleteBuffers(1, &bent->buffer);
    *bent = (bent_buffer){0};
    if (!bend)
        return true;
    size_t count = object->shape->surface.mesh.vertex_count;
    const clusters *posed = bend_clusters(object, bend);
    vec3s *pairs = posed ? memory_alloc(2 * count * sizeof *pairs) : NULL;
    for (size_t v = 0; pairs && v < count; v++)
        pairs[2 * v] = posed->positions[v], pairs[2 * v + 1] = posed->normals[v];
    bent->buffer = pairs ? gpu_buffer(gl, pairs, 2 * count * sizeof *pairs, GL_STREAM_DRAW) : 0;
    bent->bend = bent->buffer ? bend->serial : 0;
    memory_free(pairs);
    return bent->buffer != 0;
}

static sb_result out_of_memory(const shape *shape, sb_error *error) {
    return error_set(error, SB_ERROR_MEMORY, "out of memory for a mesh of %u triangles",
                     shape->surface.mesh.triangle_count);
}

sb_result vertex_buffers_sync(vertex_buffers *sets, const gpu *gl, const scene *scene, sb_error *error) {
    for (size_t i = 0; i < scene->shapes.count; i++) {
        if (i == sets->shapes.count && !array_push(&sets->shapes, (vertex_buffer){0}))
            return error_memory(error);
        if (!sync_shape(&sets->shapes.items[i], gl, scene->shapes.items[i]))
            return out_of_memory(scene->shapes.items[i], error);
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        if (i == sets->objects.count && !array_push(&sets->objects, (bent_buffer){0}))
            return error_memory(error);
        if (!sync_bend(&sets->objects.items[i], gl, scene->objects.items[i]))
            return out_of_memory(scene->objects.items[i]->shape, error);
    }
    return SB_OK;
}

void vertex_buffers_bind(const vertex_buffers *sets, const gpu *gl, const object *object) {
    const vertex_buffer *set = &sets->shapes.items[object->shape->index];
    GLuint bent = sets->objects.items[object->info.index].buffer;
    GLintptr still = (GLintptr)(object->shape->surface.mesh.triangle_count * sizeof(uint32_t[3]));
    gl->BindVertexArray(set->array);
    if (object->info.bends)
        gl->BindVertexBuffer(BENDING_BINDING, bent ? bent : set->buffer, bent ? 0 : still,
                             bent ? sizeof(vec3s[2]) : sizeof(vertex));
}

void vertex_buffers_free(vertex_buffers *sets, const gpu *gl) {
    for (size_t i = 0; i < sets->shapes.count; i++)
        drop_shape(&sets->shapes.items[i], gl);
    for (size_t i = 0; i < sets->objects.count; i++)
        gl->DeleteBuffers(1, &sets->objects.items[i].buffer);
    memory_free(sets->shapes.items);
    memory_free(sets->objects.items);
}
