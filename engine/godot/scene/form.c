#include "godot/scene/form.h"

#include "base/hash.h"
#include "base/memory.h"

enum { BLEND_SHAPE_MODE_RELATIVE = 1, MOST_WEIGHTS = 8 };

// The arrays of a mesh while they are filled.
typedef struct reading {
    sb_mesh_def *def;
    float *positions, *normals, *weights, *morph_positions, *morph_normals;
    uint16_t *joints;
    uint32_t *indices;
    size_t vertex, index; // how many are there so far
    bool flat;            // some surface has no normals
} reading;

static bool has_triangles(variant mesh, size_t surface) {
    variant number = gd_int((int64_t)surface);
    if (gd_is(mesh, "ArrayMesh"))
        return gd_to_int(gd_call(mesh, "surface_get_primitive_type", number)) == PRIMITIVE_TRIANGLES;
    return gd_is(mesh, "PrimitiveMesh") && !gd_is(mesh, "PointMesh");
}

// The arrays of each surface, or null for one that takes no paint.
static variant read_surfaces(variant mesh) {
    variant surfaces = gd_empty(ARRAY);
    for (int64_t i = 0, count = gd_to_int(gd_ask(mesh, "get_surface_count")); i < count; i++)
        gd_call(surfaces, "append",
                has_triangles(mesh, (size_t)i) ? gd_call(mesh, "surface_get_arrays", gd_int(i)) : GD_NIL);
    return surfaces;
}

static uint64_t hash_surfaces(variant surfaces) {
    uint64_t hash = gd_size(surfaces);
    for (size_t i = 0; i < gd_size(surfaces); i++)
        for (size_t kind = 0; kind < MESH_ARRAYS; kind++) {
            variant array = gd_at(gd_at(surfaces, i), kind);
            hash = hash_bytes(hash, gd_items(array), gd_size(array) * gd_item_size(gd_type_of(array)));
        }
    return hash;
}

uint64_t form_hash_content(variant mesh) {
    return hash_surfaces(read_surfaces(mesh));
}

// Of Godot's four or eight bones, the four that weigh most.
static void read_bones(reading *to, variant arrays, size_t count) {
    variant given = gd_at(arrays, MESH_BONES);
    const int32_t *bones = gd_items(given);
    const float *weights = gd_items(gd_at(arrays, MESH_WEIGHTS));
    size_t each = bones && weights && gd_size(given) <= MOST_WEIGHTS * count ? gd_size(given) / count : 0;
    uint32_t still = to->def->joint_count - 1;
    for (size_t vertex = 0; vertex < count; vertex++) {
        uint16_t *joint = to->joints + 4 * (to->vertex + vertex);
        float *weight = to->weights + 4 * (to->vertex + vertex);
        for (size_t from = vertex * each; from < (vertex + 1) * each; from++) {
            size_t least = 0;
            for (size_t i = 1; i < 4; i++)
                least = weight[i] < weight[least] ? i : least;
            if (weights[from] > weight[least] && (uint32_t)bones[from] < still) {
                joint[least] = (uint16_t)bones[from];
                weight[least] = weights[from];
            }
        }
        if (weight[0] == 0) {
            joint[0] = (uint16_t)still;
            weight[0] = 1;
        }
    }
}

static void read_offsets(float *offsets, variant target, const float *base, size_t count, bool relative) {
    const float *values = gd_size(target) == count ? gd_items(target) : NULL;
    for (size_t i = 0; i < 3 * count && values; i++)
        offsets[i] = relative ? values[i] : values[i] - base[i];
}

static void read_blend_shapes(reading *to, variant mesh, size_t surface, size_t count) {
    variant targets = gd_call(mesh, "surface_get_blend_shape_arrays", gd_int((int64_t)surface));
    bool relative = gd_to_int(gd_ask(mesh, "get_blend_shape_mode")) == BLEND_SHAPE_MODE_RELATIVE;
    for (size_t i = 0; i < to->def->morph_count; i++) {
        size_t at = 3 * (i * to->def->vertex_count + to->vertex);
        variant target = gd_at(targets, i);
        read_offsets(to->morph_positions + at, gd_at(target, MESH_VERTEX), to->positions + 3 * to->vertex, count,
                     relative);
        read_offsets(to->morph_normals + at, gd_at(target, MESH_NORMAL), to->normals + 3 * to->vertex, count, relative);
    }
}

static size_t count_corners(variant arrays) {
    size_t indexed = gd_size(gd_at(arrays, MESH_INDEX));
    return (indexed ? indexed : gd_size(gd_at(arrays, MESH_VERTEX))) / 3 * 3;
}

// Godot's fronts are clockwise, and the core's are not.
static void read_surface(reading *to, variant mesh, size_t surface, variant arrays) {
    size_t count = gd_size(gd_at(arrays, MESH_VERTEX)), corners = count_corners(arrays);
    if (count == 0)
        return;
    memcpy(to->positions + 3 * to->vertex, gd_items(gd_at(arrays, MESH_VERTEX)), count * sizeof(float[3]));
    if (gd_size(gd_at(arrays, MESH_NORMAL)) == count)
        memcpy(to->normals + 3 * to->vertex, gd_items(gd_at(arrays, MESH_NORMAL)), count * sizeof(float[3]));
    else
        to->flat = true;
    const uint32_t *indices = gd_items(gd_at(arrays, MESH_INDEX));
    for (size_t i = 0; i < corners; i++) {
        size_t from = i / 3 * 3 + 2 - i % 3;
        to->indices[to->index++] = (uint32_t)(to->vertex + (indices ? indices[from] : from));
    }
    if (to->joints)
        read_bones(to, arrays, count);
    if (to->def->morph_count > 0)
        read_blend_shapes(to, mesh, surface, count);
    to->vertex += count;
}

static worker_mesh *read_mesh(const form *form, variant surfaces) {
    size_t vertices = 0, corners = 0;
    for (size_t i = 0; i < gd_size(surfaces); i++) {
        variant positions = gd_at(gd_at(surfaces, i), MESH_VERTEX);
        if (gd_type_of(positions) == GD_TYPE(PACKED_VECTOR2_ARRAY))
            return NULL;
        vertices += gd_size(positions);
        corners += count_corners(gd_at(surfaces, i));
    }
    if (corners == 0)
        return NULL;
    worker_mesh *made = gd_alloc(1, sizeof *made);
    reading to = {.def = &made->def,
                  .positions = gd_alloc(vertices, sizeof(float[3])),
                  .normals = gd_alloc(vertices, sizeof(float[3])),
                  .indices = gd_alloc(corners, sizeof(uint32_t))};
    *made =
        (worker_mesh){.def = sb_make_mesh_def(to.positions, (uint32_t)vertices, to.indices, (uint32_t)(corners / 3)),
                      .scale = form->key.scale,
                      .density = form->key.density};
    sb_mesh_def *def = &made->def;
    def->double_sided = form->key.double_sided;
    if ((def->joint_count = form->key.joint_count) > 0) {
        def->joints = to.joints = gd_alloc(vertices, sizeof(uint16_t[4]));
        def->weights = to.weights = gd_alloc(vertices, sizeof(float[4]));
    }
    if ((def->morph_count = form->morph_count) > 0) {
        def->morph_positions = to.morph_positions = gd_alloc(vertices * def->morph_count, sizeof(float[3]));
        to.morph_normals = gd_alloc(vertices * def->morph_count, sizeof(float[3]));
    }
    for (size_t i = 0; i < gd_size(surfaces); i++)
        read_surface(&to, form->mesh, i, gd_at(surfaces, i));
    if (to.flat) {
        memory_free(to.normals);
        memory_free(to.morph_normals);
    } else {
        def->normals = to.normals;
        def->morph_normals = to.morph_normals;
    }
    return made;
}

form *form_create(form_key key, variant mesh) {
    form *made = gd_alloc(1, sizeof *made);
    variant surfaces = read_surfaces(mesh);
    made->key = key;
    gd_keep(&made->mesh, mesh);
    gd_keep(&made->surfaces, surfaces);
    made->content = hash_surfaces(surfaces);
    if (gd_is(mesh, "ArrayMesh"))
        made->morph_count = (uint32_t)gd_to_int(gd_ask(mesh, "get_blend_shape_count"));
    made->painted = read_mesh(made, surfaces);
    return made;
}

void form_destroy(form *form) {
    gd_keep(&form->mesh, GD_NIL);
    gd_keep(&form->surfaces, GD_NIL);
    gd_keep(&form->unwrapped, GD_NIL);
    memory_free(form);
}
