#include "export/glb_nodes.h"

#include "base/memory.h"
#include "export/glb_vertices.h"
#include "scene/accessor.h"

static const char *const mesh_keys[] = {"mesh", "skin", "weights", NULL};

void glb_nodes_remove_mesh(cJSON *node) {
    for (const char *const *key = mesh_keys; *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(node, *key);
}

#define INSTANCING "EXT_mesh_gpu_instancing"

// Copies one attribute of the instances to the nodes that they became.
static sb_result copy_to_nodes(glb *glb, const cJSON *attribute, const int *nodes, uint32_t count, sb_error *error) {
    static const char *const keys[][2] = {{"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const char *key = NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        key = strcmp(attribute->string, keys[i][0]) == 0 ? keys[i][1] : key;
    accessor read;
    TRY(accessor_open(&glb->document, document_index(attribute), &read, error));
    float *values = memory_calloc((size_t)read.count + 1, (size_t)read.width * sizeof *values);
    if (!values)
        return error_memory(error);
    accessor_read_floats(&read, read.width, values);
    for (uint32_t i = 0; i < count && i < read.count; i++) {
        cJSON *node = nodes[i] > 0 ? document_at(&glb->document, DOCUMENT_NODES, nodes[i]) : NULL;
        float *own = values + (size_t)i * (size_t)read.width;
        if (key && read.width == 4) // a quantized rotation is not quite a unit
            glm_quat_normalize(own);
        // An attribute of the application's own, such as _ID, becomes a custom property.
        if (node)
            glb_set(glb, key ? node : glb_member(glb, node, "extras"), key ? key : attribute->string,
                    read.width == 1 ? cJSON_CreateNumber(*own) : cJSON_CreateFloatArray(own, read.width));
    }
    memory_free(values);
    return SB_OK;
}

static int add_instance_node(glb *glb, cJSON *parent) {
    json *json = &glb->document.json;
    cJSON *node, *children = document_member(parent, "children");
    int index = document_add(&glb->document, DOCUMENT_NODES, &node);
    json_number(json, children ? children : json_array(json, parent, "children"), NULL, index);
    for (const char *const *key = mesh_keys; *key; key++)
        if (document_member(parent, *key))
            json_add(json, node, *key, cJSON_Duplicate(document_member(parent, *key), true));
    return index;
}

sb_result glb_nodes_split_instances(glb *glb, uint32_t node, int *nodes, uint32_t count, sb_error *error) {
    cJSON *parent = document_at(&glb->document, DOCUMENT_NODES, node);
    uint32_t *staying = memory_calloc((size_t)count + 1, sizeof *staying), left = 0;
    if (!document_own(&glb->document, staying))
        return error_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i] == 0)
            staying[left++] = i;
        else if (nodes[i] > 0)
            nodes[i] = add_instance_node(glb, parent);
    }
    cJSON *attributes = document_member(document_extension(parent, INSTANCING), "attributes"), *attribute;
    cJSON_ArrayForEach(attribute, attributes) {
        int added = 0;
        TRY(copy_to_nodes(glb, attribute, nodes, count, error));
        if (left > 0)
            TRY(glb_vertices_gather(glb, document_index(attribute), staying, left, 0, &added, error));
        cJSON_SetNumberValue(attribute, added);
    }
    if (left == 0) {
        document_remove_extension(parent, INSTANCING);
        glb_nodes_remove_mesh(parent);
    }
    return SB_OK;
}

static mat4s read_transform(const cJSON *node) {
    mat4s matrix = glms_mat4_identity();
    if (document_floats(node, "matrix", (float *)matrix.raw, 16))
        return matrix;
    vec3s translation = v3(0, 0, 0), scale = v3(1, 1, 1);
    versors rotation = glms_quat_identity();
    document_floats(node, "translation", translation.raw, 3);
    document_floats(node, "rotation", rotation.raw, 4);
    document_floats(node, "scale", scale.raw, 3);
    matrix = glms_quat_mat4(glms_quat_normalize(rotation));
    matrix.col[3] = glms_vec4(translation, 1);
    return glms_scale(matrix, scale);
}

bool glb_nodes_set_transform(glb *glb, cJSON *node, mat4s transform) {
    mat3s axes = glms_mat4_pick3(transform);
    vec3s scale, old_scale = v3(1, 1, 1);
    document_floats(node, "scale", old_scale.raw, 3);
    // The node keeps the signs of its scale if it can, and the very numbers if only rounding would change them.
    for (int i = 0; i < 3; i++) {
        float length = glms_vec3_norm(axes.col[i]), old = old_scale.raw[i];
        scale.raw[i] = fabsf(length - fabsf(old)) <= 1e-5f * length ? old : copysignf(length, old);
        axes.col[i] = glms_vec3_scale(v3_unit(axes.col[i]), copysignf(1, old));
    }
    if (glms_mat3_det(axes) < 0) {
        scale.x = -scale.x;
        axes.col[0] = glms_vec3_negate(axes.col[0]);
    }
    versors rotation = glms_quat_normalize(glms_mat3_quat(axes));
    cJSON_DeleteItemFromObjectCaseSensitive(node, "matrix");
    glb_set(glb, node, "translation", cJSON_CreateFloatArray(transform.col[3].raw, 3));
    glb_set(glb, node, "rotation", cJSON_CreateFloatArray(rotation.raw, 4));
    if (!glms_vec3_eqv(scale, old_scale))
        glb_set(glb, node, "scale", cJSON_CreateFloatArray(scale.raw, 3));
    return glms_mat3_det(axes) > 0.99999f;
}

// A node that is waiting for its turn, with its parent's world transform before and after the moves.
typedef struct pending_node {
    int64_t index;
    mat4s before, after;
    bool displaced; // the two differ
} pending_node;

typedef ARRAY(pending_node) pending_nodes;

static bool push_children(pending_nodes *stack, const cJSON *children, pending_node from) {
    const cJSON *child;
    cJSON_ArrayForEach(child, children) {
        from.index = document_index(child);
        if (!array_push(stack, from))
            return false;
    }
    return true;
}

// Turns the parent's transforms in `at` into the node's own.
static void move_node(glb *glb, cJSON *node, const glb_move *move, pending_node *at, const warner *warner) {
    mat4s local = read_transform(node), parent = at->after;
    at->before = glms_mat4_mul(at->before, local);
    at->after = glms_mat4_mul(parent, local);
    if (move->kind == GLB_MOVE_FOLLOW || (move->kind == GLB_MOVE_STAY && !at->displaced))
        return;
    mat4s wanted = move->kind == GLB_MOVE_BY ? glms_mat4_mul(move->by, at->before) : at->before;
    local = glms_mat4_mul(glms_mat4_inv(parent), wanted);
    bool finite = true;
    for (int i = 0; i < 16; i++)
        finite &= isfinite(local.raw[i / 4][i % 4]);
    if (!finite || !glb_nodes_set_transform(glb, node, local))
        error_warn(warner, "%s: in model.glb its pose is not exact, because a node above it has an uneven scale",
                   document_text(node, "name"));
    at->after = glms_mat4_mul(parent, read_transform(node));
    at->displaced = move->kind == GLB_MOVE_BY;
}

sb_result glb_nodes_move(glb *glb, const glb_move *moves, const warner *warner, sb_error *error) {
    document *document = &glb->document;
    size_t count = document->lists[DOCUMENT_NODES].count;
    // A node starts as 0, is 1 once it is known to have a parent, and 2 once it has had its turn.
    uint8_t *states = memory_calloc(count + 1, 1);
    pending_nodes stack = {0};
    bool ok = states != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const cJSON *children = document_member(document->lists[DOCUMENT_NODES].items[i], "children"), *child;
        cJSON_ArrayForEach(child, children) {
            if (document_at(document, DOCUMENT_NODES, document_index(child)))
                states[document_index(child)] = 1;
        }
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = states[i] ||
             array_push(&stack, (pending_node){(int64_t)i, glms_mat4_identity(), glms_mat4_identity(), false});
    while (ok && stack.count > 0) {
        pending_node at = stack.items[--stack.count];
        cJSON *node = document_at(document, DOCUMENT_NODES, at.index);
        if (!node || states[at.index] == 2)
            continue;
        states[at.index] = 2;
        move_node(glb, node, &moves[at.index], &at, warner);
        ok = push_children(&stack, document_member(node, "children"), at);
    }
    memory_free(states);
    memory_free(stack.items);
    return ok ? SB_OK : error_memory(error);
}
