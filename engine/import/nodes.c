#include "import/nodes.h"

#include "animation/transform.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

typedef struct tree_walk {
    model_file *file;
    const document *document;
    animation *animation;
    node_tree *tree;
    uint32_t *morph_counts; // by mesh
    bool lone_root;         // the scene has one root node, and no transform above it
} tree_walk;

static sb_result too_deep(sb_error *error) {
    return error_set(error, SB_ERROR_LIMIT, "its nodes contain themselves, or nest deeper than the limit of %d",
                     NODES_MAX_DEPTH);
}

static sb_result read_floats(const cJSON *node, const char *key, float *values, int count, sb_error *error) {
    if (!document_member(node, key) || document_floats(node, key, values, count))
        return SB_OK;
    return error_set(error, SB_ERROR_FORMAT, "node '%.200s': its %s is not a list of %d numbers",
                     document_text(node, "name"), key, count);
}

static sb_result read_transform(const cJSON *json, animation_node *node, sb_error *error) {
    animation_transform *rest = &node->rest;
    *rest = (animation_transform){.rotation = glms_quat_identity(), .scale = glms_vec3_one()};
    if (document_member(json, "matrix")) {
        float values[16] = {0};
        TRY(read_floats(json, "matrix", values, 16, error));
        memcpy(&node->local, values, sizeof values);
        *rest = transform_split(node->local);
        return SB_OK;
    }
    TRY(read_floats(json, "translation", rest->translation.raw, 3, error));
    TRY(read_floats(json, "rotation", rest->rotation.raw, 4, error));
    TRY(read_floats(json, "scale", rest->scale.raw, 3, error));
    node->local = transform_compose(rest);
    return SB_OK;
}

uint32_t nodes_count_morphs(const cJSON *mesh) {
    const cJSON *primitives = document_member(mesh, "primitives"), *primitive;
    int most = 0;
    cJSON_ArrayForEach(primitive, primitives) {
        int count = cJSON_GetArraySize(document_member(primitive, "targets"));
        most = count > most ? count : most;
    }
    return (uint32_t)most;
}

static sb_result read_weights(const tree_walk *walk, const cJSON *json, animation_node *node, sb_error *error) {
    const cJSON *mesh = document_follow(walk->document, DOCUMENT_MESHES, json, "mesh");
    node->first_weight = (uint32_t)walk->animation->weights.count;
    node->weight_count = mesh ? walk->morph_counts[document_index(document_member(json, "mesh"))] : 0;
    if (node->weight_count > DEFORM_MAX_MORPHS)
        return error_set(error, SB_ERROR_LIMIT, "node '%.200s' has %u morph targets; the limit is %d",
                         document_text(json, "name"), node->weight_count, DEFORM_MAX_MORPHS);
    TRY(model_file_count(walk->file, TOTAL_WEIGHTS, node->weight_count, error));
    const cJSON *weights = document_member(document_member(json, "weights") ? json : mesh, "weights");
    const cJSON *weight = weights ? weights->child : NULL;
    for (uint32_t i = 0; i < node->weight_count; i++, weight = weight ? weight->next : NULL) {
        double value = cJSON_GetNumberValue(weight);
        if (!array_push(&walk->animation->weights, fabs(value) < 1e15 ? (float)value : 0))
            return error_memory(error);
    }
    return SB_OK;
}

static sb_result visit(const tree_walk *walk, int64_t index, uint32_t parent, int depth, sb_error *error) {
    node_tree *tree = walk->tree;
    tree_node entry = {.json = document_at(walk->document, DOCUMENT_NODES, index), .index = (uint32_t)index};
    if (!entry.json)
        return error_set(error, SB_ERROR_FORMAT, "its scene refers to a node that is not in the file");
    if (depth > NODES_MAX_DEPTH)
        return too_deep(error);
    if (tree->nodes.count == NODES_MAX_COUNT)
        return error_set(error, SB_ERROR_LIMIT, "it has more nodes than the limit of %d", NODES_MAX_COUNT);
    animation_node node = {.parent = parent};
    TRY(read_transform(entry.json, &node, error));
    TRY(read_weights(walk, entry.json, &node, error));
    const tree_node *above = parent == ANIMATION_NONE ? NULL : &tree->nodes.items[parent];
    // Even the identity would change the sign of a zero, and with it the scene's fingerprint.
    entry.world = !above && walk->lone_root ? node.local
                                            : glms_mat4_mul(above ? above->world : walk->animation->root, node.local);
    entry.prop = (above && above->prop) || strncmp(document_text(entry.json, "name"), "prop_", 5) == 0;
    entry.corrected = (above && above->corrected) || document_member(entry.json, NODES_CORRECTED);
    cJSON_DeleteItemFromObjectCaseSensitive(entry.json, NODES_CORRECTED);
    uint32_t number = (uint32_t)tree->nodes.count;
    if (tree->numbers[index] == ANIMATION_NONE)
        tree->numbers[index] = number;
    if (!array_push(&tree->nodes, entry) || !array_push(&walk->animation->nodes, node))
        return error_memory(error);
    const cJSON *children = document_member(entry.json, "children"), *child;
    cJSON_ArrayForEach(child, children) TRY(visit(walk, document_index(child), number, depth + 1, error));
    return SB_OK;
}

// A file with no scenes shows every node that has no parent.
static sb_result visit_parentless(const tree_walk *walk, sb_error *error) {
    size_t count = walk->tree->number_count;
    bool *has_parent = memory_calloc(count + 1, sizeof *has_parent);
    if (!has_parent)
        return error_memory(error);
    for (size_t n = 0; n < count; n++) {
        const cJSON *children = document_member(walk->document->lists[DOCUMENT_NODES].items[n], "children"), *child;
        cJSON_ArrayForEach(child, children) {
            if (document_at(walk->document, DOCUMENT_NODES, document_index(child)))
                has_parent[document_index(child)] = true;
        }
    }
    sb_result result = SB_OK;
    for (size_t n = 0; n < count && result == SB_OK; n++)
        if (!has_parent[n])
            result = visit(walk, (int64_t)n, ANIMATION_NONE, 1, error);
    memory_free(has_parent);
    return result == SB_OK && walk->tree->nodes.count < count ? too_deep(error) : result;
}

static sb_result visit_scene(tree_walk *walk, bool transformed, sb_error *error) {
    if (walk->document->lists[DOCUMENT_SCENES].count == 0)
        return visit_parentless(walk, error);
    const cJSON *chosen = document_member(walk->document->json.root, "scene");
    const cJSON *scene = document_at(walk->document, DOCUMENT_SCENES, chosen ? document_index(chosen) : 0);
    if (!scene)
        return error_set(error, SB_ERROR_FORMAT, "its default scene is not in the file");
    const cJSON *roots = document_member(scene, "nodes"), *root;
    walk->lone_root = !transformed && cJSON_GetArraySize(roots) == 1;
    cJSON_ArrayForEach(root, roots) TRY(visit(walk, document_index(root), ANIMATION_NONE, 1, error));
    return SB_OK;
}

// MSFT_lod names nodes outside the scene, each of which can take its node's place.
static sb_result visit_lower_levels(const tree_walk *walk, sb_error *error) {
    node_tree *tree = walk->tree;
    for (uint32_t n = 0, count = (uint32_t)tree->nodes.count; n < count; n++) {
        const cJSON *ids = document_member(document_extension(tree->nodes.items[n].json, "MSFT_lod"), "ids"), *id;
        uint32_t level = 0;
        cJSON_ArrayForEach(id, ids) {
            if (!document_at(walk->document, DOCUMENT_NODES, document_index(id)))
                continue;
            if (nodes_find(tree, id) == ANIMATION_NONE)
                TRY(visit(walk, document_index(id), walk->animation->nodes.items[n].parent, 1, error));
            tree->nodes.items[nodes_find(tree, id)].stands_for = n + 1;
            tree->nodes.items[nodes_find(tree, id)].level = ++level;
        }
    }
    return SB_OK;
}

sb_result nodes_flatten(model_file *file, model *model, node_tree *tree, sb_error *error) {
    const document *document = &model->source.document;
    *tree = (node_tree){.number_count = document->lists[DOCUMENT_NODES].count};
    tree->numbers = memory_alloc((tree->number_count + 1) * sizeof *tree->numbers);
    if (!tree->numbers)
        return error_memory(error);
    memset(tree->numbers, 0xff, (tree->number_count + 1) * sizeof *tree->numbers);
    model->animation.root = model->source.root;
    size_t meshes = document->lists[DOCUMENT_MESHES].count;
    tree_walk walk = {file, document, &model->animation, tree, memory_calloc(meshes + 1, sizeof(uint32_t)), false};
    if (!walk.morph_counts)
        return error_memory(error);
    for (size_t m = 0; m < meshes; m++)
        walk.morph_counts[m] = nodes_count_morphs(document->lists[DOCUMENT_MESHES].items[m]);
    sb_result result =
        visit_scene(&walk, !model->source.converted && (file->options.unit > 0 || file->options.up_axis), error);
    tree->scene_count = tree->nodes.count;
    result = result == SB_OK ? visit_lower_levels(&walk, error) : result;
    memory_free(walk.morph_counts);
    TRY(result);
    for (size_t n = 0; n < tree->number_count; n++) {
        const cJSON *node = document->lists[DOCUMENT_NODES].items[n];
        if (tree->numbers[n] == ANIMATION_NONE && document_member(node, "mesh"))
            model_file_warn(file, "node %zu ('%s') is not in the default scene, so it is not shown or painted", n,
                            document_text(node, "name"));
    }
    return SB_OK;
}

void nodes_free(node_tree *tree) {
    memory_free(tree->nodes.items);
    memory_free(tree->numbers);
    memory_free(tree->largest_weights);
}

uint32_t nodes_find(const node_tree *tree, const cJSON *index) {
    int64_t at = document_index(index);
    return at >= 0 && (size_t)at < tree->number_count ? tree->numbers[at] : ANIMATION_NONE;
}

bool nodes_read_properties(const tree_node *node, property_list *properties) {
    const cJSON *extras = document_member(node->json, "extras");
    for (const cJSON *item = cJSON_IsObject(extras) ? extras->child : NULL; item; item = item->next) {
        char *printed = cJSON_IsString(item) ? NULL : cJSON_PrintUnformatted(item);
        const char *value = printed ? printed : item->valuestring;
        property read = {text_as_utf8(item->string), value ? text_as_utf8(value) : NULL};
        cJSON_free(printed);
        if (!read.key || !read.value || !array_push(properties, read)) {
            memory_free(read.key);
            memory_free(read.value);
            return false;
        }
    }
    return true;
}
