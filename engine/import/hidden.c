#include "import/hidden.h"

#include "import/words.h"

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

static const char *note_of(const node_tree *tree, const model *model, const model_node *object) {
    return tree->nodes.items[model->animation.bindings.items[object->source.binding].node].hidden ? "its file hides it"
           : names_collision_mesh(object->name) ? "its name makes it a collision mesh"
                                                : NULL;
}

void hidden_mark(model_file *file, const node_tree *tree, model *model) {
    model_node *objects = model->nodes.items, *end = objects + model->nodes.count;
    bool any_shown = false;
    for (const model_node *object = objects; object < end; object++)
        any_shown |= !note_of(tree, model, object);
    for (model_node *object = objects; any_shown && object < end; object++)
        if ((object->hidden_note = note_of(tree, model, object)))
            model_file_warn(file, "object '%s' is not shown or painted: %s", object->name, object->hidden_note);
}
