#include "import/hidden.h"

#include "import/words.h"

#include <stdlib.h>
#include <string.h>

// Unreal's prefixes, and Godot's suffixes, after which Blender may have put a number.
static bool names_collision_mesh(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"};
    static const char *const suffixes[] = {"colonly", "convcolonly", "occonly", "navmesh"};
    const char *end = name + strlen(name);
    while (end > name && strchr("0123456789._ ", end[-1]))
        end--;
    const char *word = end;
    while (word > name && !strchr("-_$", word[-1]))
        word--;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        found |= strncmp(name, prefixes[i], strlen(prefixes[i])) == 0;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        found |= word > name && words_equal((words){word, end}, suffixes[i]);
    return found;
}

// A node that a clip reveals is shown throughout, since visibility is not played.
static void mark_nodes(node_tree *tree, const model *model) {
    tree_node *nodes = tree->nodes.items;
    for (size_t n = 0; n < tree->nodes.count; n++)
        nodes[n].hidden =
            cJSON_IsFalse(document_member(document_extension(nodes[n].json, "KHR_node_visibility"), "visible"));
    const document *document = &model->source.document;
    for (size_t c = 0; c < document->lists[DOCUMENT_ANIMATIONS].count; c++) {
        const cJSON *channels = document_member(document->lists[DOCUMENT_ANIMATIONS].items[c], "channels"), *channel;
        cJSON_ArrayForEach(channel, channels) {
            const char *pointer = document_text(
                document_extension(document_member(channel, "target"), "KHR_animation_pointer"), "pointer");
            bool reveals = strncmp(pointer, "/nodes/", 7) == 0 && strstr(pointer, "/KHR_node_visibility/");
            size_t index = reveals ? strtoul(pointer + 7, NULL, 10) : SIZE_MAX;
            if (index < tree->number_count && tree->numbers[index] != ANIMATION_NONE)
                nodes[tree->numbers[index]].hidden = false;
        }
    }
    for (size_t n = 0; n < tree->nodes.count; n++) {
        uint32_t parent = model->animation.nodes.items[n].parent;
        nodes[n].hidden |= parent != ANIMATION_NONE && nodes[parent].hidden;
    }
}

static const char *note_of(const node_tree *tree, const model *model, const model_node *object) {
    return tree->nodes.items[model->animation.bindings.items[object->source.binding].node].hidden ? "its file hides it"
           : names_collision_mesh(object->name) ? "its name makes it a collision mesh"
                                                : NULL;
}

void hidden_mark(model_file *file, node_tree *tree, model *model) {
    mark_nodes(tree, model);
    model_node *objects = model->nodes.items, *end = objects + model->nodes.count;
    bool any_shown = false;
    for (const model_node *object = objects; object < end; object++)
        any_shown |= !note_of(tree, model, object);
    for (model_node *object = objects; any_shown && object < end; object++)
        if ((object->hidden_note = note_of(tree, model, object)))
            model_file_warn(file, "object '%s' is not shown or painted: %s", object->name, object->hidden_note);
}
