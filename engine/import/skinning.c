#include "import/skinning.h"

#include "base/memory.h"

#include <string.h>

static bool has_weights(const cJSON *mesh) {
    const cJSON *primitives = document_member(mesh, "primitives"), *primitive;
    cJSON_ArrayForEach(primitive, primitives) {
        if (document_member(document_member(primitive, "attributes"), "WEIGHTS_0"))
            return true;
    }
    return false;
}

// Without inverse bind matrices, each is the identity.
static sb_result read_inverse_binds(const document *document, const cJSON *json, skin *read, sb_error *error) {
    const cJSON *index = document_member(json, "inverseBindMatrices");
    if (!index || read->joints.count == 0)
        return SB_OK;
    accessor from;
    TRY(accessor_open(document, document_index(index), &from, error));
    if (from.width != 16 || from.count < read->joints.count)
        return error_set(error, SB_ERROR_FORMAT, "its skin has fewer inverse bind matrices than joints");
    accessor_narrow(&from, (uint32_t[]){0, (uint32_t)read->joints.count - 1}, 2);
    float *values = memory_alloc((size_t)from.count * 16 * sizeof *values);
    if (!values)
        return error_memory(error);
    accessor_read_floats(&from, 16, values);
    for (size_t j = 0; j < read->joints.count; j++)
        memcpy(&read->joints.items[j].joint.inverse_bind, values + 16 * j, sizeof(mat4s));
    memory_free(values);
    return SB_OK;
}

static sb_result read_joints(model_file *file, const document *document, const node_tree *tree, uint32_t node,
                             skin *read, sb_error *error) {
    const cJSON *owner = tree->nodes.items[node].json, *json = document_follow(document, DOCUMENT_SKINS, owner, "skin");
    const cJSON *joints = document_member(json, "joints"), *index;
    if (!json)
        return error_set(error, SB_ERROR_FORMAT, "its skin is not in the file");
    if (cJSON_GetArraySize(joints) >= DEFORM_MAX_JOINTS)
        return error_set(error, SB_ERROR_LIMIT, "its skin has more joints than the limit of %d", DEFORM_MAX_JOINTS - 1);
    TRY(model_file_count(file, TOTAL_JOINTS, cJSON_GetArraySize(joints), error));
    cJSON_ArrayForEach(index, joints) {
        uint32_t found = nodes_find(tree, index);
        bool in_scene = found != ANIMATION_NONE;
        if (!in_scene)
            model_file_warn(file, "object '%s': some of its joints are not in the scene, and do not move it",
                            document_text(owner, "name"));
        if (!array_push(&read->joints,
                        (skin_joint){.joint = {in_scene ? found : node, glms_mat4_identity()}, .in_scene = in_scene}))
            return error_memory(error);
    }
    return read_inverse_binds(document, json, read, error);
}

sb_result skinning_read_skin(model_file *file, const document *document, const node_tree *tree, uint32_t node,
                             const mat4s *offset, skin *read, sb_error *error) {
    const tree_node *own = &tree->nodes.items[node];
    *read = (skin){.weighted = document_member(own->json, "skin") &&
                               has_weights(document_follow(document, DOCUMENT_MESHES, own->json, "mesh")),
                   .moves = own->moves};
    if (read->weighted)
        TRY(read_joints(file, document, tree, node, read, error));
    for (size_t j = 0; j < read->joints.count; j++) {
        skin_joint *joint = &read->joints.items[j];
        joint->at_rest = glms_mat4_mul(tree->nodes.items[joint->joint.node].world, joint->joint.inverse_bind);
        joint->largest = glms_mat4_mul(tree->nodes.items[joint->joint.node].largest, joint->joint.inverse_bind);
        read->moves |= tree->nodes.items[joint->joint.node].moves;
    }
    skin_joint last = {{node, offset ? *offset : glms_mat4_identity()},
                       offset ? glms_mat4_mul(own->world, *offset) : own->world,
                       offset ? glms_mat4_mul(own->largest, *offset) : own->largest,
                       true};
    return array_push(&read->joints, last) ? SB_OK : error_memory(error);
}

// Adds a joint to a vertex's `count` influences, which stay in the joints' order.
static void insert_influence(uint16_t *joints, float *weights, uint32_t count, uint16_t joint, float weight) {
    for (; count > 0 && joints[count - 1] > joint; count--) {
        joints[count] = joints[count - 1];
        weights[count] = weights[count - 1];
    }
    joints[count] = joint;
    weights[count] = weight;
}

// `given` holds the joints of set 0, its weights, then the same for set 1, each as four floats a vertex.
static sb_result add_influences(const skin *skin, const primitive *from, const vec4s *given, deform *to,
                                sb_error *error) {
    size_t own_joint = skin->joints.count - 1, stride = from->vertex_count;
    for (size_t v = 0; v < from->vertex_count; v++) {
        uint16_t *joints = to->joints + (from->first + v) * to->influences;
        float *weights = to->weights + (from->first + v) * to->influences;
        uint32_t count = 0;
        for (size_t i = 0; i < to->influences; i++) {
            float joint = given[i / 4 * 2 * stride + v].raw[i % 4];
            float weight = given[(i / 4 * 2 + 1) * stride + v].raw[i % 4];
            if (!(fabsf(weight) < 1e15f))
                return error_set(error, SB_ERROR_FORMAT, "a weight of vertex %zu is not finite", from->lowest + v);
            if (weight > 0 && !(joint >= 0 && joint < (float)own_joint))
                return error_set(error, SB_ERROR_FORMAT, "vertex %zu uses joint %g, but its skin has %zu",
                                 from->lowest + v, joint, own_joint);
            if (weight > 0 && skin->joints.items[(size_t)joint].in_scene)
                insert_influence(joints, weights, count++, (uint16_t)joint, weight);
        }
        if (count == 0)
            insert_influence(joints, weights, 0, (uint16_t)own_joint, 1);
    }
    return SB_OK;
}

static sb_result read_influences(const skin *skin, const primitive *from, deform *to, sb_error *error) {
    size_t arrays = to->influences / 2;
    vec4s *given = memory_calloc(arrays * from->vertex_count, sizeof *given);
    sb_result result = given ? SB_OK : error_memory(error);
    for (size_t i = 0; skin->weighted && i < arrays && result == SB_OK; i++)
        result = primitive_read(from, primitive_attribute(from, i % 2 ? "WEIGHTS" : "JOINTS", (int)i / 2), 4,
                                given + i * from->vertex_count, error);
    if (result == SB_OK)
        result = add_influences(skin, from, given, to, error);
    memory_free(given);
    return result;
}

static sb_result read_deltas(const primitive *from, const cJSON *index, vec3s *to, sb_error *error) {
    TRY(primitive_read(from, index, 3, to, error));
    for (uint32_t v = 0; v < from->vertex_count; v++)
        if (!v3_finite(to[v]) || glms_vec3_max(glms_vec3_abs(to[v])) > 1e15f)
            return error_set(error, SB_ERROR_FORMAT, "a morph target of vertex %u is not finite, or beyond 1e15",
                             from->lowest + v);
    return SB_OK;
}

static sb_result read_morphs(const primitive *from, mesh *mesh, sb_error *error) {
    deform *to = mesh->deform;
    const cJSON *targets = document_member(from->json, "targets"), *target;
    size_t at = from->first, total = (size_t)to->morph_count * mesh->vertex_count;
    cJSON_ArrayForEach(target, targets) {
        const cJSON *normals = primitive_attribute(from, "NORMAL", -1) ? document_member(target, "NORMAL") : NULL;
        TRY(read_deltas(from, document_member(target, "POSITION"), to->morph_positions + at, error));
        if (normals && !to->morph_normals && !(to->morph_normals = memory_calloc(total + 1, sizeof(vec3s))))
            return error_memory(error);
        if (normals)
            TRY(read_deltas(from, normals, to->morph_normals + at, error));
        at += mesh->vertex_count;
    }
    return SB_OK;
}

sb_result skinning_read_deform(const skin *skin, const primitive *primitives, size_t count, uint32_t morph_count,
                               mesh *to, sb_error *error) {
    size_t vertices = to->vertex_count;
    deform *made = to->deform = memory_alloc(sizeof *made);
    if (!made)
        return error_memory(error);
    *made = (deform){.influences = 4, .joint_count = (uint32_t)skin->joints.count, .morph_count = morph_count};
    for (size_t p = 0; p < count; p++)
        if (skin->weighted && primitive_attribute(&primitives[p], "WEIGHTS", 1))
            made->influences = 8;
    made->bind_positions = memory_alloc(vertices * sizeof(vec3s));
    made->bind_normals = memory_alloc(vertices * sizeof(vec3s));
    made->joints = memory_calloc(vertices * made->influences, sizeof *made->joints);
    made->weights = memory_calloc(vertices * made->influences, sizeof *made->weights);
    made->morph_positions = morph_count ? memory_calloc(vertices * morph_count, sizeof(vec3s)) : NULL;
    if (!made->bind_positions || !made->bind_normals || !made->joints || !made->weights ||
        (morph_count && !made->morph_positions))
        return error_memory(error);
    memcpy(made->bind_positions, to->positions, vertices * sizeof(vec3s));
    memcpy(made->bind_normals, to->normals, vertices * sizeof(vec3s));
    for (size_t p = 0; p < count; p++) {
        TRY(read_influences(skin, &primitives[p], made, error));
        if (morph_count)
            TRY(read_morphs(&primitives[p], to, error));
    }
    return SB_OK;
}

// The bottom right element of the weighted sum is the total weight.
static mat4s blend_joints(const skin *skin, const deform *deform, size_t vertex) {
    mat4s sum = glms_mat4_zero();
    for (size_t i = vertex * deform->influences; i < (vertex + 1) * deform->influences; i++)
        for (int column = 0; column < 4 && deform->weights[i] > 0; column++)
            sum.col[column] = glms_vec4_muladds(skin->joints.items[deform->joints[i]].at_rest.col[column],
                                                deform->weights[i], sum.col[column]);
    return glms_mat4_scale(sum, 1 / sum.m33);
}

// Returns the transform's determinant. Cofactors turn the normal, since a flattened node has no inverse.
static float transform_vertex(mat4s transform, vec3s *position, vec3s *normal) {
    mat3s axes = glms_mat4_pick3(transform);
    float volume = glms_mat3_det(axes);
    vec3s turned = glms_vec3_zero();
    for (int i = 0; i < 3; i++)
        turned = v3_step(turned, glms_vec3_cross(axes.col[(i + 1) % 3], axes.col[(i + 2) % 3]), normal->raw[i]);
    *normal = v3_unit(volume < 0 ? glms_vec3_negate(turned) : turned);
    *position = glms_mat4_mulv3(transform, *position, 1);
    return volume;
}

bool skinning_apply(const skin *skin, sb_pose frame, const primitive *primitive, mesh *to) {
    pose placed = pose_in(frame);
    mat4s to_frame = glms_mat4_inv(pose_matrix(&placed));
    double volume = 0;
    for (uint32_t v = primitive->first; v < primitive->first + primitive->vertex_count; v++) {
        mat4s world = skin->weighted ? blend_joints(skin, to->deform, v) : skin->joints.items[0].at_rest;
        volume += transform_vertex(glms_mat4_mul(to_frame, world), &to->positions[v], &to->normals[v]);
    }
    return volume < 0;
}

void skinning_normalize(mesh *mesh) {
    size_t count = mesh->deform->influences;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        float *weights = mesh->deform->weights + v * count, sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += weights[i];
        for (size_t i = 0; i < count; i++)
            weights[i] /= sum;
    }
}
