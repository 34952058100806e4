#include "import/fbx_nodes.h"

#include "base/memory.h"
#include "import/fbx_take.h"

#include <string.h>

#define HELPER_MARK "_$AssimpFbx$_"

// Helpers below a node undo its geometric transform for its children.
static bool undoes_geometric(const struct aiNode *node) {
    const char *part = strstr(node->mName.data, HELPER_MARK "Geometric");
    return part && strstr(part, "Inverse");
}

bool fbx_nodes_is_helper(const struct aiNode *node) {
    return node->mNumChildren == 1 && strstr(node->mName.data, HELPER_MARK) && !undoes_geometric(node);
}

bool fbx_nodes_is_geometric(const struct aiNode *node) {
    return strstr(node->mName.data, HELPER_MARK "Geometric");
}

void fbx_nodes_product(const struct aiNode *node, bool geometric, mat4s *matrix) {
    do {
        if (fbx_nodes_is_geometric(node) == geometric)
            *matrix = glms_mat4_mul(assimp_matrix(&node->mTransformation), *matrix);
        node = node->mParent;
    } while (node && fbx_nodes_is_helper(node));
}

// assimp may add digits to a name, to make it unique.
static bool starts_with(const char *text, words start) {
    return strncmp(text, start.at, words_length(start)) == 0;
}

static void match(assimp_scene *scene, fbx_object *model, uint32_t index) {
    assimp_node *nodes = scene->nodes.items;
    model->node = (int)index;
    nodes[index].model = model;
    while (index + 1 < nodes[index].end && undoes_geometric(nodes[index + 1].node))
        index++;
    fbx_walk children = fbx_graph_walk(&scene->extras.fbx, model, FBX_CHILDREN, "Model");
    for (uint32_t top = index + 1; top < nodes[index].end && fbx_graph_step(&children);) {
        if (words_length(children.property) > 0)
            continue;
        uint32_t own = top;
        while (fbx_nodes_is_helper(nodes[own].node) && own + 1 < nodes[top].end)
            own++;
        if (starts_with(nodes[own].node->mName.data, children.object->name))
            match(scene, children.object, own);
        top = nodes[top].end;
    }
}

void fbx_nodes_match(assimp_scene *scene) {
    if (scene->extras.fbx.objects.count > 0)
        match(scene, scene->extras.fbx.objects.items, 0);
}

// One that a take reveals is shown throughout, since visibility is not played.
static bool is_invisible(const fbx_graph *graph, const fbx_object *model) {
    bool invisible = fbx_graph_model_number(graph, model, "Visibility", 1) == 0;
    for (fbx_walk walk = fbx_graph_walk(graph, model, FBX_CHILDREN, "AnimationCurveNode");
         invisible && fbx_graph_step(&walk);)
        invisible = !words_equal(walk.property, "Visibility") || !fbx_take_changes(graph, walk.object);
    return invisible;
}

static bool is_switched_off(const fbx_graph *graph, const fbx_object *model) {
    double shown = fbx_graph_model_number(graph, model, "Show", 1);
    for (fbx_walk layers = fbx_graph_walk(graph, model, FBX_PARENTS, "CollectionExclusive");
         shown != 0 && fbx_graph_step(&layers);)
        fbx_records_property(layers.object->record, "Show", &shown, 1);
    return shown == 0;
}

// A Model's Visibility reaches those below it, except in Blender's files. Its Show, and that of its display layer, do
// not. glTF's always does, so a mesh with a visible one below it stays visible.
bool fbx_nodes_hide(const assimp_scene *scene) {
    enum { INVISIBLE = 1, ABOVE_VISIBLE = 2 };
    const fbx_graph *graph = &scene->extras.fbx;
    const assimp_node *nodes = scene->nodes.items;
    fbx_record header = fbx_records_find(graph->objects.items[0].record, "FBXHeaderExtension");
    words creator = fbx_records_value(header, "Creator").text;
    bool inherits = !words_equal(words_next(&creator), "Blender");
    uint8_t *states = memory_calloc(scene->nodes.count, 1);
    if (!states)
        return false;
    for (size_t n = 1; n < scene->nodes.count; n++) {
        const fbx_object *model = nodes[n].model;
        const fbx_object *parent = fbx_graph_first(graph, model, FBX_PARENTS, "Model");
        if (model && words_equal(model->kind, "LodGroup"))
            json_add(&scene->document->json,
                     json_object(&scene->document->json, assimp_scene_json(scene, (int64_t)n), "extras"), "lod_group",
                     cJSON_CreateTrue());
        // A LOD group switches the visibility of its levels itself.
        bool switched = parent && words_equal(parent->kind, "LodGroup");
        if (inherits && (!model || fbx_graph_model_number(graph, model, "Visibility Inheritance", 1) != 0))
            states[n] = states[nodes[n].parent];
        states[n] |= model && !switched && is_invisible(graph, model) ? INVISIBLE : 0;
    }
    for (size_t n = scene->nodes.count; n-- > 1;) {
        bool has_mesh = nodes[n].model && nodes[n].node->mNumMeshes > 0;
        if (has_mesh && !(states[n] & ABOVE_VISIBLE) &&
            (states[n] & INVISIBLE || is_switched_off(graph, nodes[n].model)))
            document_hide_node(scene->document, assimp_scene_json(scene, (int64_t)n));
        else if (has_mesh || states[n] & ABOVE_VISIBLE)
            states[nodes[n].parent] |= ABOVE_VISIBLE;
    }
    memory_free(states);
    return true;
}

static bool read_transform(const fbx_object *cluster, mat4s *transform) {
    size_t count;
    double *values = fbx_records_array(fbx_records_find(cluster->record, "Transform"), &count);
    bool whole = count == 16;
    for (int i = 0; whole && i < 16; i++)
        if ((whole = fabs(values[i]) <= FLT_MAX))
            transform->raw[i / 4][i % 4] = (float)values[i];
    memory_free(values);
    return whole;
}

static bool has_geometric(const struct aiNode *node) {
    return fbx_nodes_is_helper(node->mParent) && fbx_nodes_is_geometric(node->mParent);
}

// A cluster leads from the mesh's Model to the bone's. Their nodes have the geometric transforms too.
static mat4s between_nodes(const struct aiNode *mesh, const struct aiNode *bone, mat4s transform) {
    mat4s of_mesh = glms_mat4_identity(), of_bone = glms_mat4_identity();
    fbx_nodes_product(mesh, true, &of_mesh);
    fbx_nodes_product(bone, true, &of_bone);
    return glms_mat4_det(of_bone) == 0 ? transform
                                       : glms_mat4_mul(glms_mat4_inv(of_bone), glms_mat4_mul(transform, of_mesh));
}

bool fbx_nodes_find_bone(const assimp_scene *scene, uint32_t mesh_node, const char *name, int *node,
                         mat4s *inverse_bind) {
    const fbx_graph *graph = &scene->extras.fbx;
    const assimp_node *own = &scene->nodes.items[mesh_node];
    const fbx_object *geometry = fbx_graph_first(graph, mesh_node > 0 ? own->model : NULL, FBX_CHILDREN, "Geometry");
    for (fbx_walk skins = fbx_graph_walk(graph, geometry, FBX_CHILDREN, "Deformer"); fbx_graph_step(&skins);)
        for (fbx_walk clusters = fbx_graph_walk(graph, skins.object, FBX_CHILDREN, "Deformer");
             fbx_graph_step(&clusters);) {
            const fbx_object *bone = fbx_graph_first(graph, clusters.object, FBX_CHILDREN, "Model");
            mat4s transform;
            if (bone && bone->node > 0 && strlen(name) == words_length(bone->name) && starts_with(name, bone->name) &&
                read_transform(clusters.object, &transform)) {
                *node = bone->node;
                *inverse_bind = transform;
                if (has_geometric(own->node) || has_geometric(scene->nodes.items[*node].node)) {
                    *inverse_bind = between_nodes(own->node, scene->nodes.items[*node].node, transform);
                    assimp_scene_mark_corrected(scene, (int)mesh_node);
                }
                return true;
            }
        }
    return false;
}
