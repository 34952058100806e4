#include "scene/bend.h"

#include "base/hash.h"
#include "base/memory.h"
#include "scene/scene.h"

// Larger values could make a position that overflows a float.
#define LARGEST_VALUE 1e9f

bool bend_basis_build(bend_basis *basis, const mesh *source, bool cloth, vec3s scale) {
    const deform *deform = source->deform;
    *basis = (bend_basis){deform, cloth, source->normals != NULL, source->vertex_count, scale, NULL, NULL};
    if (!deform)
        return true;
    basis->joint_bounds = memory_alloc(deform->joint_count * sizeof *basis->joint_bounds);
    basis->morph_extents = memory_calloc(deform->morph_count + 1, sizeof *basis->morph_extents);
    if (!basis->joint_bounds || !basis->morph_extents)
        return false;
    for (uint32_t joint = 0; joint < deform->joint_count; joint++)
        basis->joint_bounds[joint] = box_empty();
    for (size_t i = 0; i < (size_t)source->vertex_count * deform->influences; i++)
        if (deform->weights[i] > 0)
            basis->joint_bounds[deform->joints[i]] =
                box_add(basis->joint_bounds[deform->joints[i]], deform->bind_positions[i / deform->influences]);
    for (size_t i = 0; i < (size_t)source->vertex_count * deform->morph_count; i++) {
        vec3s *extent = &basis->morph_extents[i / source->vertex_count];
        *extent = glms_vec3_maxv(*extent, glms_vec3_abs(deform->morph_positions[i]));
    }
    return true;
}

void bend_basis_free(bend_basis *basis) {
    memory_free(basis->joint_bounds);
    memory_free(basis->morph_extents);
}

size_t bend_value_count(const bend_basis *basis) {
    if (basis->cloth)
        return 3 * (size_t)basis->mesh_vertices;
    return basis->deform ? 16 * (size_t)basis->deform->joint_count + basis->deform->morph_count : 0;
}

uint64_t *bend_motions(const bend_basis *basis, const uint32_t *sources, uint32_t count) {
    const deform *deform = basis->deform;
    uint64_t *motions = memory_alloc(count * sizeof *motions);
    for (uint32_t v = 0; motions && v < count; v++) {
        size_t source = sources[v];
        motions[v] = deform ? hash_bytes(0, &deform->bind_positions[source], sizeof(vec3s)) : source;
        if (!deform)
            continue;
        size_t first = source * deform->influences;
        motions[v] = hash_bytes(motions[v], &deform->joints[first], deform->influences * sizeof *deform->joints);
        motions[v] = hash_bytes(motions[v], &deform->weights[first], deform->influences * sizeof *deform->weights);
        for (size_t morph = 0; morph < deform->morph_count; morph++)
            motions[v] =
                hash_bytes(motions[v], &deform->morph_positions[morph * basis->mesh_vertices + source], sizeof(vec3s));
    }
    return motions;
}

static inline vec3s column_of(const float *matrix, int column) {
    return v3(matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]);
}

static inline vec3s times(const float *matrix, vec3s v) {
    return v3_step(v3_step(glms_vec3_scale(column_of(matrix, 0), v.x), column_of(matrix, 1), v.y), column_of(matrix, 2),
                   v.z);
}

// A skinned vertex is a weighted mean of points in its joints' boxes, so the box around all of those holds it.
static box skinned_bounds(const bend_basis *basis, const float *values) {
    const deform *deform = basis->deform;
    vec3s morphed = glms_vec3_zero();
    for (uint32_t morph = 0; morph < deform->morph_count; morph++)
        morphed = v3_step(morphed, basis->morph_extents[morph], fabsf(values[16 * deform->joint_count + morph]));
    box all = box_empty();
    for (uint32_t joint = 0; joint < deform->joint_count; joint++, values += 16) {
        box bound = basis->joint_bounds[joint];
        if (box_is_empty(bound))
            continue;
        vec3s center = box_center(bound), half = glms_vec3_add(glms_vec3_sub(bound.high, center), morphed);
        vec3s reach = glms_vec3_zero();
        for (int i = 0; i < 3; i++)
            reach = v3_step(reach, glms_vec3_abs(column_of(values, i)), half.raw[i]);
        center = glms_vec3_add(times(values, center), column_of(values, 3));
        all = box_join(all, (box){glms_vec3_sub(center, reach), glms_vec3_add(center, reach)});
    }
    return all;
}

// Where only some joints mirror, those that move the most of the mesh decide.
static bool mirrors(const bend_basis *basis, const float *values) {
    double sum = 0;
    for (uint32_t joint = 0; joint < basis->deform->joint_count; joint++, values += 16) {
        box bound = basis->joint_bounds[joint];
        if (!box_is_empty(bound))
            sum += (double)glms_vec3_distance2(bound.low, bound.high) *
                   glms_vec3_dot(glms_vec3_cross(column_of(values, 0), column_of(values, 1)), column_of(values, 2));
    }
    return basis->deform->reversed ? sum > 0 : sum < 0;
}

static box find_bounds(const bend_basis *basis, const float *values) {
    box all = basis->cloth ? box_empty() : skinned_bounds(basis, values);
    for (size_t v = 0; basis->cloth && v < basis->mesh_vertices; v++)
        all = box_add(all, v3(values[3 * v], values[3 * v + 1], values[3 * v + 2]));
    vec3s low = glms_vec3_mul(all.low, basis->scale), high = glms_vec3_mul(all.high, basis->scale);
    float rounding = 1e-4f * glms_vec3_max(glms_vec3_maxv(glms_vec3_abs(low), glms_vec3_abs(high)));
    return (box){glms_vec3_subs(glms_vec3_minv(low, high), rounding),
                 glms_vec3_adds(glms_vec3_maxv(low, high), rounding)};
}

sb_result bend_create(const bend_basis *basis, const void *values, uint64_t serial, bend **made, sb_error *error) {
    size_t count = bend_value_count(basis);
    bend *created = memory_alloc(sizeof *created + count * sizeof(float));
    if (!created)
        return error_memory(error);
    *created = (bend){.serial = serial, .references = 1, .count = count};
    memcpy(created->values, values, count * sizeof(float));
    size_t good = 0;
    while (good < count && fabsf(created->values[good]) <= LARGEST_VALUE)
        good++;
    if (good == count)
        created->bounds = find_bounds(basis, created->values);
    if (good == count && glms_vec3_distance(created->bounds.low, created->bounds.high) < 1e15f) {
        created->mirrored = !basis->cloth && mirrors(basis, created->values);
        *made = created;
        return SB_OK;
    }
    memory_free(created);
    if (good == count)
        return error_set(error, SB_ERROR_ARGUMENT, "the bend would make the object more than 1e15 m across");
    size_t joint_values = basis->cloth ? 0 : 16 * (size_t)basis->deform->joint_count;
    return error_set(error, SB_ERROR_ARGUMENT, "%s %zu: its values must be finite, and within %g of 0",
                     basis->cloth          ? "vertex"
                     : good < joint_values ? "joint"
                                           : "morph target",
                     basis->cloth          ? good / 3
                     : good < joint_values ? good / 16
                                           : good - joint_values,
                     LARGEST_VALUE);
}

bend *bend_retain(bend *bend) {
    if (bend)
        bend->references++;
    return bend;
}

void bend_release(bend *bend) {
    if (bend && --bend->references == 0)
        memory_free(bend);
}

void bend_free_mesh(bent_mesh *mesh) {
    if (!mesh)
        return;
    clusters_free(&mesh->clusters);
    memory_free(mesh->positions);
    memory_free(mesh->normals);
    memory_free(mesh);
}

static void apply_morphs(const shape *shape, const float *weights, bent_mesh *mesh) {
    const deform *deform = shape->basis.deform;
    const uint32_t *sources = shape->surface.sources, count = shape->surface.mesh.vertex_count;
    for (uint32_t v = 0; v < count; v++) {
        mesh->positions[v] = deform->bind_positions[sources[v]];
        mesh->normals[v] = deform->bind_normals ? deform->bind_normals[sources[v]] : glms_vec3_zero();
    }
    for (size_t morph = 0, first = 0; morph < deform->morph_count; morph++, first += shape->basis.mesh_vertices)
        for (uint32_t v = 0; v < count && weights[morph] != 0; v++) {
            mesh->positions[v] =
                v3_step(mesh->positions[v], deform->morph_positions[first + sources[v]], weights[morph]);
            if (deform->morph_normals)
                mesh->normals[v] = v3_step(mesh->normals[v], deform->morph_normals[first + sources[v]], weights[morph]);
        }
}

// Normals go through the cofactor matrix, which keeps them square to the surface under any scale. Returns false if some
// vertex is left without one.
static bool apply_joints(const shape *shape, const float *matrices, bent_mesh *mesh) {
    const deform *deform = shape->basis.deform;
    const vec3s scale = shape->basis.scale, per_scale = glms_vec3_div(glms_vec3_one(), scale);
    bool all_have_normals = true;
    for (uint32_t v = 0; v < shape->surface.mesh.vertex_count; v++) {
        size_t first = (size_t)shape->surface.sources[v] * deform->influences;
        float m[16] = {0};
        for (size_t i = first; i < first + deform->influences; i++)
            for (int k = 0; k < 16 && deform->weights[i] > 0; k++)
                m[k] += deform->weights[i] * matrices[16 * deform->joints[i] + k];
        mesh->positions[v] = glms_vec3_mul(glms_vec3_add(times(m, mesh->positions[v]), column_of(m, 3)), scale);
        vec3s x = column_of(m, 0), y = column_of(m, 1), z = column_of(m, 2), n = mesh->normals[v];
        n = v3_step(v3_step(glms_vec3_scale(glms_vec3_cross(y, z), n.x), glms_vec3_cross(z, x), n.y),
                    glms_vec3_cross(x, y), n.z);
        n = glms_vec3_mul(glms_vec3_dot(glms_vec3_cross(x, y), z) < 0 ? glms_vec3_negate(n) : n, per_scale);
        float length2 = glms_vec3_norm2(n);
        bool usable = length2 > 1e-30f && length2 < 1e30f;
        mesh->normals[v] = usable ? glms_vec3_scale(n, 1 / sqrtf(length2)) : glms_vec3_zero();
        all_have_normals &= usable;
    }
    return all_have_normals;
}

// Gives each vertex that has no normal the mean of its triangles'. With `smooth`, the copies that a UV seam made of one
// vertex share theirs. False when out of memory.
static bool fill_normals(const shape *shape, bool smooth, bent_mesh *mesh) {
    const surface *surface = &shape->surface;
    vec3s *sums =
        memory_calloc(1 + (size_t)(smooth ? shape->basis.mesh_vertices : surface->mesh.vertex_count), sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t t = 0; t < surface->mesh.triangle_count; t++) {
        const uint32_t *v = surface->mesh.triangles[t];
        vec3s face = v3_face(mesh->positions[v[0]], mesh->positions[v[1]], mesh->positions[v[2]]);
        for (int i = 0; i < 3; i++) {
            vec3s *sum = &sums[smooth ? surface->sources[v[i]] : v[i]];
            *sum = v3_step(*sum, face, mesh->clusters.mirrored ? -1 : 1);
        }
    }
    for (uint32_t v = 0; v < surface->mesh.vertex_count; v++)
        if (glms_vec3_eq(mesh->normals[v], 0))
            mesh->normals[v] = v3_unit(sums[smooth ? surface->sources[v] : v]);
    memory_free(sums);
    return true;
}

static bool pose_vertices(const shape *shape, const float *values, bent_mesh *mesh) {
    const bend_basis *basis = &shape->basis;
    if (!basis->cloth) {
        apply_morphs(shape, values + 16 * (size_t)basis->deform->joint_count, mesh);
        return apply_joints(shape, values, mesh) || fill_normals(shape, false, mesh);
    }
    for (uint32_t v = 0; v < shape->surface.mesh.vertex_count; v++) {
        const float *given = values + 3 * (size_t)shape->surface.sources[v];
        mesh->positions[v] = glms_vec3_mul(v3(given[0], given[1], given[2]), basis->scale);
        mesh->normals[v] = glms_vec3_zero();
    }
    return fill_normals(shape, basis->smooth, mesh);
}

bool bend_to_rest(shape *shape) {
    if (!shape->basis.deform || !shape->basis.deform->rest)
        return true;
    // Values that no bend may have leave it as it is.
    bend *checked;
    sb_result result = bend_create(&shape->basis, shape->basis.deform->rest, 0, &checked, NULL);
    if (result != SB_OK)
        return result != SB_ERROR_MEMORY;
    bend_release(checked);
    mesh *own = &shape->surface.mesh;
    bent_mesh posed = {.positions = own->positions, .normals = own->normals};
    if (!pose_vertices(shape, shape->basis.deform->rest, &posed))
        return false;
    for (uint32_t v = 0; v < own->vertex_count; v++)
        own->normals[v] = glms_vec3_eq(own->normals[v], 0) ? v3(0, 1, 0) : own->normals[v];
    clusters_refit(&shape->clusters);
    shape->bounds = clusters_bounds(&shape->clusters);
    return true;
}

static bent_mesh *create_mesh(const shape *shape) {
    bent_mesh *made = memory_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->positions = memory_calloc(shape->surface.mesh.vertex_count, sizeof(vec3s));
    made->normals = memory_calloc(shape->surface.mesh.vertex_count, sizeof(vec3s));
    made->geometry = shape->geometry;
    made->geometry.positions = (const float *)made->positions;
    made->geometry.normals = (const float *)made->normals;
    if (made->positions && made->normals &&
        clusters_copy(&made->clusters, &shape->clusters, made->positions, made->normals))
        return made;
    bend_free_mesh(made);
    return NULL;
}

// The vertices are a cache, so they may be filled in through an object that is otherwise constant.
const clusters *bend_clusters(const object *object, const bend *bend) {
    if (!bend)
        return &object->shape->clusters;
    if (!object->bent && !(((struct object *)object)->bent = create_mesh(object->shape)))
        return NULL;
    bent_mesh *mesh = object->bent;
    if (mesh->serial != bend->serial) {
        mesh->clusters.mirrored = bend->mirrored;
        mesh->serial = pose_vertices(object->shape, bend->values, mesh) ? bend->serial : 0;
        clusters_refit(&mesh->clusters);
    }
    return mesh->serial ? &mesh->clusters : NULL;
}
