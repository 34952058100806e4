#include "import/lods.h"

#include "base/hash.h"
#include "base/memory.h"
#include "import/words.h"

// A node, or an object, as part of one level of a thing.
typedef struct member {
    uint64_t thing; // a hash, or 0 for none
    uint32_t level, object;
} member;

static member read_name(const char *name, uint32_t parent) {
    for (const char *at = name; *at; at++) {
        if ((at > name && !strchr("_-. ", at[-1])) || !words_equal((words){at, at + strnlen(at, 3)}, "LOD"))
            continue;
        const char *digits = at + 3 + (at[3] == '_'), *rest = digits + strspn(digits, "0123456789");
        if (rest > digits && rest - digits < 4)
            return (member){hash_bytes(hash_bytes(parent, name, (size_t)(at - name)), rest, strlen(rest)) | 1,
                            (uint32_t)strtoul(digits, NULL, 10), 0};
    }
    return (member){0};
}

// What is below a level's node belongs to that level. `children` counts each node's, as they are met.
static void mark_nodes(const node_tree *tree, const animation *animation, member *members, uint32_t *children) {
    for (uint32_t n = 0; n < tree->nodes.count; n++) {
        const tree_node *node = &tree->nodes.items[n];
        uint32_t parent = animation->nodes.items[n].parent;
        const cJSON *above =
            parent == ANIMATION_NONE ? NULL : document_member(tree->nodes.items[parent].json, "extras");
        if (node->stands_for || document_extension(node->json, "MSFT_lod"))
            members[n] = (member){hash_mix(1, node->stands_for ? node->stands_for : n + 1) | 1, node->level, 0};
        else if (cJSON_IsTrue(document_member(above, "lod_group")))
            members[n] = (member){hash_mix(2, parent) | 1, children[parent]++, 0};
        else if (parent != ANIMATION_NONE && members[parent].thing)
            members[n] = members[parent];
        else
            members[n] = read_name(document_text(node->json, "name"), parent);
    }
}

static int compare_members(const void *a, const void *b) {
    const member *one = a, *other = b;
    if (one->thing != other->thing)
        return one->thing < other->thing ? -1 : 1;
    return one->level != other->level ? (int)one->level - (int)other->level : (int)one->object - (int)other->object;
}

// The box around a level's objects. `end` is moved back to the end of that level.
static box bounds_of_level(const model *model, const member *first, const member **end) {
    box all = box_empty();
    const member *at = first;
    for (; at < *end && at->level == first->level; at++) {
        const model_node *object = &model->nodes.items[at->object];
        const mesh *mesh = &model->meshes.items[object->mesh];
        box own = box_empty();
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            own = box_add(own, glms_vec3_mul(mesh->positions[v], object->scale));
        pose placed = pose_in(object->pose);
        all = box_join(all, box_placed(own, &placed));
    }
    *end = at;
    return all;
}

// Levels that are laid out side by side are there to be seen, and stay objects of their own.
static void link_thing(model_file *file, model *model, const member *first, const member *end) {
    model_node *objects = model->nodes.items;
    const member *finest_end = end;
    box finest = bounds_of_level(model, first, &finest_end);
    uint32_t level = 0;
    for (const member *start = finest_end, *stop; start < end && level + 1 < LOD_LEVELS; start = stop) {
        stop = end;
        box own = bounds_of_level(model, start, &stop);
        if (glms_vec3_distance(box_center(own), box_center(finest)) > glms_vec3_distance(finest.low, finest.high) / 4)
            continue;
        level++;
        for (const member *at = start; at < stop; at++) {
            uint32_t leader = first[at - start < finest_end - first ? at - start : 0].object;
            objects[at->object].lod = (lod_link){level, 0, leader + 1, objects[leader].lod.next};
            objects[at->object].hidden_note = "it is a lower level of detail, and takes its paint unseen";
            objects[leader].lod.next = at->object + 1;
        }
    }
    for (const member *at = first; level > 0 && at < end; at++)
        if (at < finest_end || objects[at->object].lod.level > 0)
            objects[at->object].lod.levels = UINT32_MAX >> (31 - level);
    if (level > 0)
        model_file_warn(file, "object '%s' is the one that is shown of %u levels of detail; each takes the paint",
                        objects[first->object].name, level + 1);
}

bool lods_link(model_file *file, const node_tree *tree, model *model) {
    member *nodes = memory_calloc(tree->nodes.count + model->nodes.count, sizeof *nodes);
    uint32_t *children = memory_calloc(tree->nodes.count, sizeof *children);
    if (nodes && children) {
        member *objects = nodes + tree->nodes.count, *end = objects;
        mark_nodes(tree, &model->animation, nodes, children);
        for (uint32_t i = 0; i < model->nodes.count; i++) {
            member own = nodes[model->animation.bindings.items[model->nodes.items[i].source.binding].node];
            if (own.thing && !model->nodes.items[i].hidden_note && model->nodes.items[i].source.instance < 0)
                *end++ = (member){own.thing, own.level, i};
        }
        qsort(objects, (size_t)(end - objects), sizeof *objects, compare_members);
        for (member *first = objects, *last = objects; first < end; first = last) {
            while (last < end && last->thing == first->thing)
                last++;
            link_thing(file, model, first, last);
        }
    }
    bool room = nodes && children;
    memory_free(nodes);
    memory_free(children);
    return room;
}
