#include "scene/mesh_def.h"

#include "base/hash.h"
#include "base/memory.h"

enum { INFLUENCES = 4, ARRAYS = 8, CLOTH = 1 << ARRAYS, DOUBLE_SIDED = 2 << ARRAYS, HEADER_WORDS = 5 };

static sb_result check_counts(const sb_mesh_def *def, sb_error *error) {
    if (def->triangle_count > SB_MAX_TRIANGLES || def->vertex_count > 3 * SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "%u triangles on %u vertices; the limit is %d triangles",
                         def->triangle_count, def->vertex_count, SB_MAX_TRIANGLES);
    if (def->joint_count > SB_MAX_JOINTS || def->morph_count > SB_MAX_MORPHS)
        return error_set(error, SB_ERROR_LIMIT, "%u joints and %u morph targets; the limits are %d and %d",
                         def->joint_count, def->morph_count, SB_MAX_JOINTS, SB_MAX_MORPHS);
    return SB_OK;
}

static sb_result check_arrays(const sb_mesh_def *def, sb_error *error) {
    if (!def->positions || !def->indices || def->vertex_count == 0 || def->triangle_count == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "a mesh needs vertices and triangles");
    TRY(check_counts(def, error));
    if ((def->joint_count > 0) != (def->joints != NULL) || (def->joint_count > 0) != (def->weights != NULL))
        return error_set(error, SB_ERROR_ARGUMENT, "a skinned mesh needs joints, weights and a joint_count above 0");
    if ((def->morph_count > 0) != (def->morph_positions != NULL) ||
        (def->morph_normals && !(def->morph_positions && def->normals)))
        return error_set(
            error, SB_ERROR_ARGUMENT,
            "morph targets need morph_positions and a morph_count above 0, and morph_normals need normals");
    if (def->cloth && def->joint_count + def->morph_count > 0)
        return error_set(error, SB_ERROR_ARGUMENT, "cloth cannot have joints or morph targets");
    return SB_OK;
}

static void *copy_of(const void *from, size_t size, bool *failed) {
    void *copy = from ? memory_alloc(size) : NULL;
    *failed |= from && !copy;
    return copy ? memcpy(copy, from, size) : NULL;
}

// Weights that already add up to 1 are left as they are, so that a mesh which is packed and read again is the same.
static sb_result check_influences(deform *deform, uint32_t vertex_count, sb_error *error) {
    for (uint32_t v = 0; v < vertex_count; v++) {
        float *weights = deform->weights + (size_t)v * INFLUENCES, sum = 0;
        for (size_t i = 0; i < INFLUENCES; i++) {
            if (deform->joints[(size_t)v * INFLUENCES + i] >= deform->joint_count)
                return error_set(error, SB_ERROR_ARGUMENT, "vertex %u uses joint %u, and the mesh has %u", v,
                                 deform->joints[(size_t)v * INFLUENCES + i], deform->joint_count);
            sum += weights[i] >= 0 ? weights[i] : NAN;
        }
        if (!(sum > 1e-30f && isfinite(sum)))
            return error_set(error, SB_ERROR_ARGUMENT,
                             "vertex %u: its weights must be finite, 0 or more, and not all 0", v);
        for (size_t i = 0; i < INFLUENCES && fabsf(sum - 1) > 1e-6f; i++)
            weights[i] /= sum;
    }
    return SB_OK;
}

static sb_result check_morphs(const vec3s *deltas, const sb_mesh_def *def, sb_error *error) {
    for (size_t i = 0; deltas && i < (size_t)def->morph_count * def->vertex_count; i++)
        if (!v3_finite(deltas[i]) || glms_vec3_max(glms_vec3_abs(deltas[i])) > 1e15f)
            return error_set(error, SB_ERROR_ARGUMENT,
                             "morph target %zu: its change to vertex %zu must be finite, and within 1e15",
                             i / def->vertex_count, i % def->vertex_count);
    return SB_OK;
}

static sb_result copy_deform(const sb_mesh_def *def, mesh *made, sb_error *error) {
    size_t count = def->vertex_count, morph_bytes = def->morph_count * count * sizeof(vec3s);
    deform *deform = made->deform = memory_calloc(1, sizeof *deform);
    if (!deform)
        return error_memory(error);
    bool failed = false, skinned = def->joint_count > 0;
    deform->influences = INFLUENCES;
    deform->joint_count = skinned ? def->joint_count : 1;
    deform->morph_count = def->morph_count;
    deform->bind_positions = copy_of(made->positions, count * sizeof(vec3s), &failed);
    deform->bind_normals = copy_of(made->normals, count * sizeof(vec3s), &failed);
    deform->morph_positions = copy_of(def->morph_positions, morph_bytes, &failed);
    deform->morph_normals = copy_of(def->morph_normals, morph_bytes, &failed);
    deform->joints = skinned ? copy_of(def->joints, count * INFLUENCES * sizeof(uint16_t), &failed)
                             : memory_calloc(count * INFLUENCES, sizeof(uint16_t));
    deform->weights = skinned ? copy_of(def->weights, count * INFLUENCES * sizeof(float), &failed)
                              : memory_calloc(count * INFLUENCES, sizeof(float));
    if (failed || !deform->joints || !deform->weights)
        return error_memory(error);
    for (size_t v = 0; v < count && !skinned; v++)
        deform->weights[v * INFLUENCES] = 1;
    TRY(check_morphs(deform->morph_positions, def, error));
    TRY(check_morphs(deform->morph_normals, def, error));
    return check_influences(deform, def->vertex_count, error);
}

sb_result mesh_def_copy(const sb_mesh_def *def, scene_mesh *copy, sb_error *error) {
    TRY(error_check_def(def, error));
    TRY(check_arrays(def, error));
    copy->cloth = def->cloth;
    copy->double_sided = def->double_sided;
    mesh *made = &copy->mesh;
    bool failed = false;
    *made = (mesh){.vertex_count = def->vertex_count, .triangle_count = def->triangle_count, .part_count = 1};
    made->positions = copy_of(def->positions, def->vertex_count * sizeof(vec3s), &failed);
    made->normals = copy_of(def->normals, def->vertex_count * sizeof(vec3s), &failed);
    made->uv_sets[0] = copy_of(def->uvs, def->vertex_count * sizeof(vec2s), &failed);
    made->triangles = copy_of(def->indices, def->triangle_count * sizeof *made->triangles, &failed);
    made->parts = copy_of(&(mesh_part){.count = def->triangle_count}, sizeof(mesh_part), &failed);
    if (failed)
        return error_memory(error);
    TRY(mesh_check(made, error));
    for (uint32_t v = 0; made->normals && v < made->vertex_count; v++)
        if (fabsf(glms_vec3_norm2(made->normals[v]) - 1) > 1e-6f)
            made->normals[v] = v3_unit(made->normals[v]);
    return def->joint_count + def->morph_count > 0 ? copy_deform(def, made, error) : SB_OK;
}

uint64_t mesh_def_hash(const mesh *mesh) {
    uint64_t hash = hash_bytes(0, mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    return hash_bytes(hash, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
}

// The definition that would give this mesh again.
static sb_mesh_def def_of(const mesh *mesh) {
    sb_mesh_def def = sb_make_mesh_def((const float *)mesh->positions, mesh->vertex_count,
                                       (const uint32_t *)mesh->triangles, mesh->triangle_count);
    def.normals = (const float *)mesh->normals;
    def.uvs = (const float *)mesh->uv_sets[0];
    if (mesh->deform) {
        def.joints = mesh->deform->joints;
        def.weights = mesh->deform->weights;
        def.morph_positions = (const float *)mesh->deform->morph_positions;
        def.morph_normals = (const float *)mesh->deform->morph_normals;
        def.joint_count = mesh->deform->joint_count;
        def.morph_count = mesh->deform->morph_count;
    }
    return def;
}

// Where a definition has the pointer to one array, and how many bytes that holds. Each is a multiple of 4.
typedef struct array_place {
    size_t offset;
    uint64_t bytes;
} array_place;

static array_place place_of(const sb_mesh_def *def, int array) {
    uint64_t vertices = def->vertex_count, morphs = def->morph_count * vertices;
    const array_place places[ARRAYS] = {{offsetof(sb_mesh_def, positions), 12 * vertices},
                                        {offsetof(sb_mesh_def, normals), 12 * vertices},
                                        {offsetof(sb_mesh_def, uvs), 8 * vertices},
                                        {offsetof(sb_mesh_def, indices), 12 * (uint64_t)def->triangle_count},
                                        {offsetof(sb_mesh_def, joints), 8 * vertices},
                                        {offsetof(sb_mesh_def, weights), 16 * vertices},
                                        {offsetof(sb_mesh_def, morph_positions), 12 * morphs},
                                        {offsetof(sb_mesh_def, morph_normals), 12 * morphs}};
    return places[array];
}

void *mesh_def_pack(const scene_mesh *mesh, size_t *size) {
    const sb_mesh_def described = def_of(&mesh->mesh), *def = &described;
    uint32_t header[HEADER_WORDS] = {def->vertex_count, def->triangle_count, def->joint_count, def->morph_count,
                                     (mesh->cloth ? CLOTH : 0u) | (mesh->double_sided ? DOUBLE_SIDED : 0u)};
    const void *arrays[ARRAYS];
    *size = sizeof header;
    for (int i = 0; i < ARRAYS; i++) {
        memcpy(&arrays[i], (const char *)def + place_of(def, i).offset, sizeof *arrays);
        header[4] |= arrays[i] ? 1u << i : 0;
        *size += arrays[i] ? place_of(def, i).bytes : 0;
    }
    char *data = memory_alloc(*size), *next = data;
    if (!data)
        return NULL;
    next = (char *)memcpy(next, header, sizeof header) + sizeof header;
    for (int i = 0; i < ARRAYS; i++)
        if (arrays[i])
            next = (char *)memcpy(next, arrays[i], place_of(def, i).bytes) + place_of(def, i).bytes;
    return data;
}

sb_result mesh_def_unpack(const void *data, size_t size, scene_mesh *made, sb_error *error) {
    uint32_t header[HEADER_WORDS];
    if (size <= sizeof header)
        return error_set(error, SB_ERROR_FORMAT, "data: the mesh is cut short");
    memcpy(header, data, sizeof header);
    sb_mesh_def described = sb_make_mesh_def(NULL, header[0], NULL, header[1]), *def = &described;
    def->joint_count = header[2];
    def->morph_count = header[3];
    def->cloth = header[4] & CLOTH;
    def->double_sided = header[4] & DOUBLE_SIDED;
    TRY(check_counts(def, error));
    uint64_t wanted = sizeof header;
    for (int i = 0; i < ARRAYS; i++)
        wanted += header[4] >> i & 1 ? place_of(def, i).bytes : 0;
    if (wanted != size || header[4] >= 2 * DOUBLE_SIDED)
        return error_set(error, SB_ERROR_FORMAT, "data: %zu bytes do not fit the counts and flags of the mesh", size);
    char *aligned = memory_alloc(size - sizeof header), *next = aligned;
    if (!next)
        return error_memory(error);
    memcpy(aligned, (const char *)data + sizeof header, size - sizeof header);
    for (int i = 0; i < ARRAYS; i++)
        if (header[4] >> i & 1) {
            memcpy((char *)def + place_of(def, i).offset, &next, sizeof next);
            next += place_of(def, i).bytes;
        }
    sb_result result = mesh_def_copy(def, made, error);
    memory_free(aligned);
    return result;
}
