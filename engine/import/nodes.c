#include "import/nodes.h"

#include "import/preflight.h"

#include <stdlib.h>

typedef struct walk {
    node_tree *tree;
    gltf_list gltf_nodes;
    size_t objects;
} walk;

// `children` is the JSON's list of the node's children, which assimp keeps in order.
static sb_result visit(walk *walk, tree_node entry, const cJSON *children, sb_error *error) {
    size_t index = walk->tree->nodes.count;
    entry.prop |= strncmp(entry.node->mName.data, "prop_", 5) == 0;
    walk->objects += entry.node->mNumMeshes > 0;
    TRY(preflight_objects(walk->objects, error));
    if (!array_push(&walk->tree->nodes, entry))
        return error_memory(error);
    const cJSON *number = children ? children->child : NULL;
    for (unsigned i = 0; i < entry.node->mNumChildren; i++, number = number ? number->next : NULL) {
        tree_node child = {.node = entry.node->mChildren[i],
                           .gltf = preflight_item(&walk->gltf_nodes, number),
                           .parent = index,
                           .prop = entry.prop};
        child.world = glms_mat4_mul(entry.world, source_matrix(&child.node->mTransformation));
        TRY(visit(walk, child, preflight_member(child.gltf, "children"), error));
    }
    walk->tree->nodes.items[index].end = walk->tree->nodes.count;
    return SB_OK;
}

static sb_result visit_root(walk *walk, const model_file *source, sb_error *error) {
    const cJSON *chosen = preflight_member(source->gltf, "scene");
    const cJSON *scene = cJSON_GetArrayItem(preflight_member(source->gltf, "scenes"), chosen ? chosen->valueint : 0);
    const cJSON *children = preflight_member(scene, "nodes");
    tree_node root = {.node = source->scene->mRootNode, .world = source->root};
    // assimp adds a root of its own only to a scene that has several.
    if (cJSON_GetArraySize(children) == 1) {
        root.gltf = preflight_item(&walk->gltf_nodes, children->child);
        children = preflight_member(root.gltf, "children");
    }
    return visit(walk, root, children, error);
}

static int compare_names(const void *a, const void *b) {
    const tree_node *one = *(const tree_node *const *)a, *other = *(const tree_node *const *)b;
    int order = strcmp(one->node->mName.data, other->node->mName.data);
    return order ? order : (one > other) - (one < other);
}

sb_result nodes_flatten(const model_file *source, node_tree *tree, sb_error *error) {
    *tree = (node_tree){0};
    walk walk = {.tree = tree};
    if (!preflight_list(source->gltf, "nodes", &walk.gltf_nodes))
        return error_memory(error);
    sb_result result = visit_root(&walk, source, error);
    free(walk.gltf_nodes.items);
    TRY(result);
    tree->by_name = calloc(tree->nodes.count + 1, sizeof *tree->by_name);
    if (!tree->by_name)
        return error_memory(error);
    for (size_t i = 0; i < tree->nodes.count; i++)
        tree->by_name[i] = &tree->nodes.items[i];
    qsort(tree->by_name, tree->nodes.count, sizeof *tree->by_name, compare_names);
    return SB_OK;
}

void nodes_free(node_tree *tree) {
    free(tree->nodes.items);
    free(tree->by_name);
}

// The first node of this name among `top` and those below it.
static const tree_node *find_below(const node_tree *tree, const char *name, const tree_node *top) {
    size_t low = 0, high = tree->nodes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(tree->by_name[middle]->node->mName.data, name);
        if (order < 0 || (order == 0 && tree->by_name[middle] < top))
            low = middle + 1;
        else
            high = middle;
    }
    const tree_node *found = tree->by_name[low];
    return found && found < tree->nodes.items + top->end && strcmp(found->node->mName.data, name) == 0 ? found : NULL;
}

const tree_node *nodes_find(const node_tree *tree, const char *name, const tree_node *near) {
    const tree_node *found;
    while (!(found = find_below(tree, name, near)) && near != tree->nodes.items)
        near = &tree->nodes.items[near->parent];
    return found;
}

bool nodes_read_properties(const tree_node *node, property_list *properties) {
    const cJSON *extras = preflight_member(node->gltf, "extras");
    for (const cJSON *item = cJSON_IsObject(extras) ? extras->child : NULL; item; item = item->next) {
        char *printed = cJSON_IsString(item) ? NULL : cJSON_PrintUnformatted(item);
        const char *value = printed ? printed : item->valuestring;
        property read = {text_as_utf8(item->string), value ? text_as_utf8(value) : NULL};
        cJSON_free(printed);
        if (!read.key || !read.value || !array_push(properties, read)) {
            free(read.key);
            free(read.value);
            return false;
        }
    }
    return true;
}
