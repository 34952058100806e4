#include "import/assimp_scene.h"

#include "base/memory.h"
#include "import/assimp_morphs.h"
#include "import/fbx_nodes.h"
#include "import/mesh_writer.h"
#include "import/nodes.h"

#include <stdlib.h>
#include <string.h>

mat4s assimp_matrix(const struct aiMatrix4x4 *matrix) {
    mat4s rows;
    memcpy(&rows, matrix, sizeof rows);
    return glms_mat4_transpose(rows);
}

static float setting(const struct aiMetadata *settings, const char *key, float otherwise) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return (float)*(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return (float)*(const double *)entry->mData;
    }
    return otherwise;
}

// From the axes and the unit, in centimetres, that an FBX file declares. Only some versions of assimp apply them.
static mat4s fbx_root(const struct aiMetadata *settings) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat4s axes = glms_mat4_identity();
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++)
            axes.raw[from][to] = setting(settings, keys[to][0], (float)to) == (float)from
                                     ? copysignf(1, setting(settings, keys[to][1], 1))
                                     : 0;
    if (glms_mat4_det(axes) == 0)
        axes = glms_mat4_identity();
    float unit = setting(settings, "UnitScaleFactor", 1);
    return glms_scale_uni(axes, (unit > 0 ? unit : 1) / 100);
}

int assimp_scene_add_child(const assimp_scene *scene, int parent, const char *name, mat4s matrix) {
    json *json = &scene->document->json;
    cJSON *node, *above = assimp_scene_json(scene, parent), *children = document_member(above, "children");
    int index = document_add(scene->document, DOCUMENT_NODES, &node);
    if (*name)
        json_text(json, node, "name", name);
    mesh_writer_set_matrix(scene->document, node, matrix);
    if (above)
        json_number(json, children ? children : json_array(json, above, "children"), NULL, index);
    return index;
}

void assimp_scene_mark_corrected(const assimp_scene *scene, int node) {
    if (!document_member(assimp_scene_json(scene, node), NODES_CORRECTED))
        json_number(&scene->document->json, assimp_scene_json(scene, node), NODES_CORRECTED, 1);
}

// Where the file gives no name, assimp makes one up, such as "<STL_BINARY>"; the file's own serves better.
static bool is_nameless(model_format format, const struct aiNode *node) {
    const char *name = node->mName.data;
    return node->mNumMeshes > 0 && ((format == FORMAT_STL && (!*name || *name == '<')) ||
                                    (format == FORMAT_OBJ && strcmp(name, "defaultobject") == 0));
}

static sb_result visit(assimp_scene *scene, const struct aiNode *node, int parent, int depth, const char *stem,
                       sb_error *error) {
    if (depth > NODES_MAX_DEPTH || scene->nodes.count == NODES_MAX_COUNT)
        return error_set(error, SB_ERROR_LIMIT, "its nodes pass the limit of %d, or nest deeper than the limit of %d",
                         NODES_MAX_COUNT, NODES_MAX_DEPTH);
    mat4s matrix = assimp_matrix(&node->mTransformation);
    // A rig should come back with its own tree. In other files the helpers stay, since merging them rounds the poses.
    while (scene->has_bones && parent >= 0 && fbx_nodes_is_helper(node) && !fbx_nodes_is_geometric(node)) {
        node = node->mChildren[0];
        matrix = glms_mat4_mul(matrix, assimp_matrix(&node->mTransformation));
    }
    if (parent < 0)
        matrix = model_file_root(scene->file,
                                 scene->file->format == FORMAT_FBX ? fbx_root(scene->scene->mMetaData) : matrix);
    int index =
        assimp_scene_add_child(scene, parent, is_nameless(scene->file->format, node) ? stem : node->mName.data, matrix);
    if (index < 0 || !array_push(&scene->nodes, (assimp_node){node, parent < 0 ? 0 : (uint32_t)parent, 0, NULL}))
        return error_memory(error);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!assimp_morphs_is_target(node->mChildren[i]->mName.data))
            TRY(visit(scene, node->mChildren[i], index, depth + 1, stem, error));
    scene->nodes.items[index].end = (uint32_t)scene->nodes.count;
    return SB_OK;
}

static int compare_names(const void *a, const void *b) {
    const assimp_node *one = *(const assimp_node *const *)a, *other = *(const assimp_node *const *)b;
    int order = strcmp(one->node->mName.data, other->node->mName.data);
    return order ? order : (one > other) - (one < other);
}

sb_result assimp_scene_add_nodes(assimp_scene *scene, sb_error *error) {
    for (unsigned m = 0; m < scene->scene->mNumMeshes; m++)
        scene->has_bones |= scene->scene->mMeshes[m]->mNumBones > 0;
    char *stem = model_file_stem(scene->file);
    sb_result result = stem ? visit(scene, scene->scene->mRootNode, -1, 1, stem, error) : error_memory(error);
    memory_free(stem);
    TRY(result);
    scene->by_name = memory_calloc(scene->nodes.count + 1, sizeof *scene->by_name);
    if (!scene->by_name)
        return error_memory(error);
    for (size_t i = 0; i < scene->nodes.count; i++)
        scene->by_name[i] = &scene->nodes.items[i];
    qsort(scene->by_name, scene->nodes.count, sizeof *scene->by_name, compare_names);
    return SB_OK;
}

// The first node of this name among `top` and those below it.
static const assimp_node *find_below(const assimp_scene *scene, const char *name, const assimp_node *top) {
    size_t low = 0, high = scene->nodes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(scene->by_name[middle]->node->mName.data, name);
        if (order < 0 || (order == 0 && scene->by_name[middle] < top))
            low = middle + 1;
        else
            high = middle;
    }
    const assimp_node *found = scene->by_name[low];
    return found && found < scene->nodes.items + top->end && strcmp(found->node->mName.data, name) == 0 ? found : NULL;
}

int assimp_scene_find(const assimp_scene *scene, const char *name, uint32_t near) {
    const assimp_node *found;
    while (!(found = find_below(scene, name, &scene->nodes.items[near])) && near != 0)
        near = scene->nodes.items[near].parent;
    return found ? (int)(found - scene->nodes.items) : -1;
}
