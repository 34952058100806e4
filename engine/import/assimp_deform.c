#include "import/assimp_deform.h"

#include "base/memory.h"
#include "import/assimp_morphs.h"
#include "import/fbx_nodes.h"
#include "import/fbx_shapes.h"
#include "import/skinning.h"

#include <assimp/version.h>
#include <string.h>

enum { MOST_INFLUENCES = 8 };

typedef struct skin_writer {
    const assimp_scene *scene;
    uint32_t node;
    const char *name;
    ARRAY(int) bones;  // the node that moves each joint
    ARRAY(int) joints; // the node that stands for it in the document
    ARRAY(mat4s) inverse_binds;
    deform *to;
} skin_writer;

static bool same_matrix(const mat4s *a, const mat4s *b) {
    for (int column = 0; column < 4; column++)
        if (!glms_vec4_eqv(a->col[column], b->col[column]))
            return false;
    return true;
}

// A skin lists a node once, so a bone that comes again with another bind pose gets a child to stand for it.
static sb_result find_joint(skin_writer *writer, int bone, mat4s inverse_bind, uint16_t *joint, sb_error *error) {
    bool listed = false;
    for (*joint = 0; *joint < writer->bones.count; (*joint)++) {
        if (writer->bones.items[*joint] != bone)
            continue;
        if (same_matrix(&writer->inverse_binds.items[*joint], &inverse_bind))
            return SB_OK;
        listed = true;
    }
    if (*joint == DEFORM_MAX_JOINTS - 1)
        return error_set(error, SB_ERROR_LIMIT, "its skin has more joints than the limit of %d", DEFORM_MAX_JOINTS - 1);
    int node = listed ? assimp_scene_add_child(writer->scene, bone, "", glms_mat4_identity()) : bone;
    return array_push(&writer->bones, bone) && array_push(&writer->joints, node) &&
                   array_push(&writer->inverse_binds, inverse_bind)
               ? SB_OK
               : error_memory(error);
}

// A vertex's influences stay in order of falling weight. Returns whether one was dropped for lack of room.
static bool add_influence(deform *to, size_t vertex, uint16_t joint, float weight) {
    uint16_t *joints = to->joints + vertex * MOST_INFLUENCES;
    float *weights = to->weights + vertex * MOST_INFLUENCES;
    int at = 0;
    while (at < MOST_INFLUENCES - 1 && weights[at] > 0 && joints[at] != joint)
        at++;
    bool full = weights[at] > 0 && joints[at] != joint;
    if (full && weight <= weights[at])
        return true;
    weight += full ? 0 : weights[at];
    for (; at > 0 && weights[at - 1] < weight; at--) {
        joints[at] = joints[at - 1];
        weights[at] = weights[at - 1];
    }
    joints[at] = joint;
    weights[at] = weight;
    return full;
}

static sb_result add_bone(skin_writer *writer, const assimp_piece *piece, const struct aiBone *bone, sb_error *error) {
    model_file *file = writer->scene->file;
    int node = assimp_scene_find(writer->scene, bone->mName.data, writer->node);
    mat4s inverse_bind = assimp_matrix(&bone->mOffsetMatrix);
    if (file->format == FORMAT_FBX &&
        !fbx_nodes_find_bone(writer->scene, writer->node, bone->mName.data, &node, &inverse_bind) &&
        aiGetVersionMajor() * 100 + aiGetVersionMinor() >= 504)
        model_file_warn(
            file, "object '%s': its bind pose was not found in the file, and a bug in assimp %u.%u may misplace it",
            writer->name, aiGetVersionMajor(), aiGetVersionMinor());
    if (node < 0) {
        model_file_warn(file, "object '%s': its bone '%s' is not in the scene, and does not move it", writer->name,
                        bone->mName.data);
        return SB_OK;
    }
    uint16_t joint;
    TRY(find_joint(writer, node, inverse_bind, &joint, error));
    bool dropped = false;
    for (unsigned w = 0; w < bone->mNumWeights; w++) {
        struct aiVertexWeight given = bone->mWeights[w];
        if (given.mWeight > 0 && given.mVertexId < piece->mesh->mNumVertices)
            dropped |= add_influence(writer->to, piece->first + given.mVertexId, joint, given.mWeight);
    }
    if (dropped)
        model_file_warn(file, "object '%s': only the 8 strongest bones of each vertex are kept", writer->name);
    return SB_OK;
}

// glTF wants each vertex's weights to add up to 1. One that has none follows the object's own node.
static sb_result finish_weights(skin_writer *writer, size_t vertex_count, sb_error *error) {
    deform *to = writer->to;
    bool needs_eight = false;
    for (size_t v = 0; v < vertex_count; v++) {
        float *weights = to->weights + v * MOST_INFLUENCES, sum = 0;
        if (weights[0] == 0) {
            TRY(find_joint(writer, (int)writer->node, glms_mat4_identity(), to->joints + v * MOST_INFLUENCES, error));
            weights[0] = 1;
        }
        for (int i = 0; i < MOST_INFLUENCES; i++)
            sum += weights[i];
        for (int i = 0; i < MOST_INFLUENCES && fabsf(sum - 1) > FLT_EPSILON; i++)
            weights[i] /= sum;
        needs_eight |= weights[4] > 0;
    }
    to->influences = needs_eight ? MOST_INFLUENCES : 4;
    for (size_t v = 1; !needs_eight && v < vertex_count; v++) {
        memcpy(to->joints + v * 4, to->joints + v * MOST_INFLUENCES, 4 * sizeof *to->joints);
        memcpy(to->weights + v * 4, to->weights + v * MOST_INFLUENCES, 4 * sizeof *to->weights);
    }
    return SB_OK;
}

static sb_result add_skin(skin_writer *writer, const assimp_piece *pieces, size_t count, size_t vertex_count,
                          sb_error *error) {
    writer->to->joints = memory_calloc(vertex_count * MOST_INFLUENCES, sizeof(uint16_t));
    writer->to->weights = memory_calloc(vertex_count * MOST_INFLUENCES, sizeof(float));
    if (!writer->to->joints || !writer->to->weights)
        return error_memory(error);
    for (size_t p = 0; p < count; p++)
        for (unsigned b = 0; b < pieces[p].mesh->mNumBones; b++)
            TRY(add_bone(writer, &pieces[p], pieces[p].mesh->mBones[b], error));
    TRY(finish_weights(writer, vertex_count, error));
    document *document = writer->scene->document;
    json *json = &document->json;
    cJSON *skin;
    json_number(json, assimp_scene_json(writer->scene, writer->node), "skin",
                document_add(document, DOCUMENT_SKINS, &skin));
    json_add(json, skin, "joints", cJSON_CreateIntArray(writer->joints.items, (int)writer->joints.count));
    // glTF wants the bottom row exact, and inverting a matrix rounds it.
    for (size_t j = 0; j < writer->inverse_binds.count; j++)
        for (int column = 0; column < 4; column++)
            writer->inverse_binds.items[j].raw[column][3] = column == 3 ? 1.0f : 0.0f;
    json_number(
        json, skin, "inverseBindMatrices",
        accessor_add(document, writer->inverse_binds.items, (uint32_t)writer->joints.count, GLTF_FLOAT, 16, false));
    return SB_OK;
}

static void read_morph(const assimp_piece *piece, assimp_morph target, size_t at, mesh *to) {
    for (uint32_t v = 0; target.vertices && v < piece->mesh->mNumVertices; v++) {
        uint32_t vertex = piece->first + v;
        to->deform->morph_positions[at + vertex] =
            v3_step(assimp_vector(target.vertices[v]), to->positions[vertex], target.relative ? 0 : -1);
        vec3s normal =
            target.normals && piece->mesh->mNormals ? v3_unit(assimp_vector(target.normals[v])) : v3(0, 0, 0);
        if (!target.relative && glms_vec3_norm2(normal) > 0.5f)
            to->deform->morph_normals[at + vertex] = glms_vec3_sub(normal, to->normals[vertex]);
    }
}

static sb_result read_morphs(const assimp_scene *scene, uint32_t node, const char *name, const assimp_piece *pieces,
                             size_t count, mesh *to, sb_error *error) {
    deform *deform = to->deform;
    size_t total = (size_t)deform->morph_count * to->vertex_count;
    if (deform->morph_count > DEFORM_MAX_MORPHS || total > SKINNING_MAX_DELTAS)
        return error_set(error, SB_ERROR_LIMIT, "%u morph targets of %u vertices; the limits are %d, and %u in all",
                         deform->morph_count, to->vertex_count, DEFORM_MAX_MORPHS, SKINNING_MAX_DELTAS);
    deform->morph_positions = memory_calloc(total, sizeof(vec3s));
    deform->morph_normals = memory_calloc(total, sizeof(vec3s));
    if (!deform->morph_positions || !deform->morph_normals)
        return error_memory(error);
    if (scene->file->format == FORMAT_FBX)
        return fbx_shapes_read(scene, node, pieces, count, to, error);
    for (size_t p = 0; p < count; p++)
        for (unsigned m = 0; m < deform->morph_count; m++) {
            assimp_morph target = assimp_morphs_at(scene->scene, scene->nodes.items[node].node, pieces[p].slot, m);
            if (!target.vertices)
                model_file_warn(scene->file, "object '%s': morph target %u does not match its mesh, and is left out",
                                name, m);
            read_morph(&pieces[p], target, (size_t)m * to->vertex_count, to);
        }
    return SB_OK;
}

sb_result assimp_deform_read(const assimp_scene *scene, uint32_t node, const assimp_piece *pieces, size_t count,
                             mesh *to, sb_error *error) {
    deform made = {.influences = 4,
                   .morph_count = scene->file->format == FORMAT_FBX
                                      ? fbx_shapes_count(scene, node)
                                      : assimp_morphs_count(scene->nodes.items[node].node)};
    bool skinned = false;
    for (size_t p = 0; p < count; p++)
        skinned |= pieces[p].mesh->mNumBones > 0;
    if (!skinned && made.morph_count == 0)
        return SB_OK;
    if (!(to->deform = memory_alloc(sizeof *to->deform)))
        return error_memory(error);
    *to->deform = made;
    skin_writer writer = {.scene = scene, .node = node, .to = to->deform};
    writer.name = document_text(assimp_scene_json(scene, node), "name");
    if (made.morph_count > 0)
        TRY(read_morphs(scene, node, writer.name, pieces, count, to, error));
    sb_result result = skinned ? add_skin(&writer, pieces, count, to->vertex_count, error) : SB_OK;
    memory_free(writer.bones.items);
    memory_free(writer.joints.items);
    memory_free(writer.inverse_binds.items);
    return result;
}

void assimp_deform_describe_morphs(const assimp_scene *scene, uint32_t node, const assimp_piece *piece, int mesh) {
    cJSON *item = document_at(scene->document, DOCUMENT_MESHES, mesh);
    uint32_t count = nodes_count_morphs(item);
    if (count == 0)
        return;
    json *json = &scene->document->json;
    cJSON *weights = json_array(json, item, "weights");
    cJSON *names = json_array(json, json_object(json, item, "extras"), "targetNames");
    if (scene->file->format == FORMAT_FBX) {
        fbx_shapes_describe(scene, node, weights, names);
        return;
    }
    for (unsigned m = 0; m < count; m++) {
        assimp_morph target = assimp_morphs_at(scene->scene, scene->nodes.items[node].node, piece->slot, m);
        json_number(json, weights, NULL, target.weight);
        json_text(json, names, NULL, target.name);
    }
}
