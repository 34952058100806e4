#include "import/dae_text.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/words.h"

#include <libxml/parser.h>
#include <libxml/tree.h>
#include <limits.h>
#include <stdlib.h>

enum { MOST_TARGETS = 100000 }; // in a whole file

typedef ARRAY(xmlNode *) element_list;

typedef struct dae_editor {
    model_file *file;
    element_list named; // every element that has an id
    hash_table by_id;
    element_list morphs, skins, instances, channels;
    int target_count;
    bool failed; // out of memory
} dae_editor;

static bool is_element(const xmlNode *node, const char *name) {
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

// "" if there is none.
static const char *attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = node ? xmlHasProp(node, BAD_CAST name) : NULL;
    return found && found->children && found->children->content ? (const char *)found->children->content : "";
}

static void set_attribute(dae_editor *editor, xmlNode *node, const char *name, const char *value) {
    editor->failed |= !xmlSetProp(node, BAD_CAST name, BAD_CAST value);
}

static xmlNode *find_id(const dae_editor *editor, words id) {
    uint32_t at;
    for (hash_search search = hash_table_search(&editor->by_id, hash_bytes(0, id.at, words_length(id)));
         hash_table_next(&search, &at);) {
        const char *own = attribute(editor->named.items[at], "id");
        if (strlen(own) == words_length(id) && memcmp(own, id.at, words_length(id)) == 0)
            return editor->named.items[at];
    }
    return NULL;
}

// The element that an attribute such as "#cube" refers to, or NULL.
static xmlNode *follow(const dae_editor *editor, const xmlNode *node, const char *name) {
    const char *url = attribute(node, name);
    return *url == '#' ? find_id(editor, (words){url + 1, url + strlen(url)}) : NULL;
}

static xmlNode *find_child(const xmlNode *node, const char *name) {
    for (xmlNode *child = node ? node->children : NULL; child; child = child->next)
        if (is_element(child, name))
            return child;
    return NULL;
}

static void list_elements(dae_editor *editor, xmlNode *node, int depth) {
    for (; node && depth < 2000; node = xmlNextElementSibling(node)) {
        words id = {attribute(node, "id"), strchr(attribute(node, "id"), 0)};
        if (words_length(id) > 0 && !find_id(editor, id))
            editor->failed |= !array_push(&editor->named, node) ||
                              !hash_table_add(&editor->by_id, hash_bytes(0, id.at, words_length(id)),
                                              (uint32_t)editor->named.count - 1);
        bool instance = is_element(node, "instance_geometry") || is_element(node, "instance_controller");
        element_list *list = is_element(node, "morph")     ? &editor->morphs
                             : is_element(node, "skin")    ? &editor->skins
                             : is_element(node, "channel") ? &editor->channels
                             : instance                    ? &editor->instances
                                                           : NULL;
        editor->failed |= list && !array_push(list, node);
        list_elements(editor, xmlFirstElementChild(node), depth + 1);
    }
}

// The array of the source that one of a morph's inputs names, or NULL.
static xmlNode *find_array(const dae_editor *editor, const xmlNode *morph, const char *semantic) {
    xmlNode *targets = find_child(morph, "targets");
    for (xmlNode *input = targets ? xmlFirstElementChild(targets) : NULL; input; input = xmlNextElementSibling(input)) {
        xmlNode *source = follow(editor, input, "source");
        if (source && strcmp(attribute(input, "semantic"), semantic) == 0)
            return xmlFirstElementChild(source);
    }
    return NULL;
}

static words content_of(const xmlNode *node) {
    const char *text = node && node->children && node->children->content ? (const char *)node->children->content : "";
    return (words){text, text + strlen(text)};
}

// A channel's target is such as "weights(2)" or "controller/weights(2)". Gives the index, or -1 for another target.
static long weight_index(const dae_editor *editor, const xmlNode *channel, const xmlNode *morph,
                         const xmlNode *weights) {
    const char *target = attribute(channel, "target");
    const xmlNode *owner = find_id(editor, (words){target, target + strcspn(target, "/(")});
    if (!weights || !owner || (owner != weights && owner != weights->parent && owner != morph->parent))
        return -1;
    return strchr(target, '(') ? strtol(strchr(target, '(') + 1, NULL, 10) : 0;
}

// Returns the child's id, which lasts as long as the child.
static const char *add_target(dae_editor *editor, xmlNode *node, const xmlNode *morph, const xmlNode *geometry,
                              words weight) {
    char text[1000];
    xmlNode *child = xmlNewChild(node, NULL, BAD_CAST "node", NULL);
    snprintf(text, sizeof text, "%.*s 0 0", words_length(weight) ? (int)fmin((double)words_length(weight), 60) : 1,
             words_length(weight) ? weight.at : "0");
    xmlNode *translate = child ? xmlNewTextChild(child, NULL, BAD_CAST "translate", BAD_CAST text) : NULL;
    xmlNode *instance = translate ? xmlNewChild(child, NULL, BAD_CAST "instance_geometry", NULL) : NULL;
    if (!instance) {
        editor->failed = true;
        return "";
    }
    set_attribute(editor, translate, "sid", "weight");
    snprintf(text, sizeof text, "#%s", attribute(geometry, "id"));
    set_attribute(editor, instance, "url", text);
    snprintf(text, sizeof text, DAE_TEXT_MORPH_PREFIX "%c%d",
             strcmp(attribute(morph, "method"), "RELATIVE") ? 'N' : 'R', editor->target_count++);
    set_attribute(editor, child, "id", text);
    const char *name = *attribute(geometry, "name") ? attribute(geometry, "name") : attribute(geometry, "id");
    snprintf(text + strlen(text), sizeof text - strlen(text), " %s", strlen(name) < 900 ? name : "");
    set_attribute(editor, child, "name", text);
    return attribute(child, "id");
}

static void copy_channel(dae_editor *editor, size_t number, const char *child) {
    xmlNode *channel = editor->channels.items[number];
    char target[100];
    snprintf(target, sizeof target, "%s/weight.X", child);
    xmlNode *copy = xmlCopyNode(channel, 2);
    if (!copy) {
        editor->failed = true;
        return;
    }
    // assimp ties a sampler to one channel, so a copy needs a sampler of its own.
    xmlNode *sampler = follow(editor, channel, "source"), *own = sampler ? xmlCopyNode(sampler, 1) : NULL;
    set_attribute(editor, copy, "target", target);
    xmlAddNextSibling(channel, copy);
    if (own) {
        snprintf(target, sizeof target, "#%s-%zu", child, number);
        set_attribute(editor, own, "id", target + 1);
        set_attribute(editor, copy, "source", target);
        xmlAddNextSibling(channel, own);
    }
}

static void add_targets(dae_editor *editor, xmlNode *node, const xmlNode *morph) {
    const xmlNode *weight_array = find_array(editor, morph, "MORPH_WEIGHT");
    words targets = content_of(find_array(editor, morph, "MORPH_TARGET")), weights = content_of(weight_array), id;
    for (long index = 0; words_length(id = words_next(&targets)) > 0 && editor->target_count <= MOST_TARGETS; index++) {
        const xmlNode *geometry = find_id(editor, id);
        words weight = words_next(&weights);
        if (!is_element(geometry, "geometry")) {
            model_file_warn(editor->file, "morph target %ld of '%s' is not in the file", index,
                            attribute(morph->parent, "id"));
            continue;
        }
        const char *child = add_target(editor, node, morph, geometry, weight);
        for (size_t c = 0; c < editor->channels.count; c++)
            if (weight_index(editor, editor->channels.items[c], morph, weight_array) == index)
                copy_channel(editor, c, child);
    }
}

// The morph that an instance shows, directly or through a skin. Some writers name the morph's base mesh in its place.
static const xmlNode *find_morph(const dae_editor *editor, const xmlNode *instance) {
    const xmlNode *shown = follow(editor, instance, "url"), *skin = find_child(shown, "skin");
    shown = skin ? follow(editor, skin, "source") : shown;
    for (size_t m = 0; shown && m < editor->morphs.count; m++)
        if (editor->morphs.items[m]->parent == shown || follow(editor, editor->morphs.items[m], "source") == shown)
            return editor->morphs.items[m];
    return NULL;
}

// If the attribute refers to a morph controller, this points it at the base mesh.
static bool bypass_morph(dae_editor *editor, xmlNode *node, const char *name) {
    const xmlNode *morph = find_child(follow(editor, node, name), "morph");
    if (morph)
        set_attribute(editor, node, name, attribute(morph, "source"));
    return morph != NULL;
}

static void edit(dae_editor *editor) {
    for (size_t i = 0; i < editor->instances.count; i++) {
        xmlNode *instance = editor->instances.items[i];
        const xmlNode *morph = find_morph(editor, instance);
        if (morph && is_element(instance->parent, "node"))
            add_targets(editor, instance->parent, morph);
        if (bypass_morph(editor, instance, "url"))
            xmlNodeSetName(instance, BAD_CAST "instance_geometry");
    }
    for (size_t s = 0; s < editor->skins.count; s++) {
        xmlNode *skin = editor->skins.items[s];
        bypass_morph(editor, skin, "source");
        if (!find_child(skin, "bind_shape_matrix"))
            editor->failed |=
                !xmlNewTextChild(skin, NULL, BAD_CAST "bind_shape_matrix", BAD_CAST "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
    }
    // assimp passes over elements that it does not know.
    for (size_t m = 0; m < editor->morphs.count; m++) {
        const xmlNode *morph = editor->morphs.items[m], *weights = find_array(editor, morph, "MORPH_WEIGHT");
        for (size_t c = 0; c < editor->channels.count; c++)
            if (weight_index(editor, editor->channels.items[c], morph, weights) >= 0)
                set_attribute(editor, editor->channels.items[c], "target", "/");
        if (is_element(morph->parent, "controller"))
            xmlNodeSetName(morph->parent, BAD_CAST "restated");
    }
}

static sb_result restate(dae_editor *editor, xmlDoc *xml, char **text, size_t *size, sb_error *error) {
    list_elements(editor, xmlDocGetRootElement(xml), 0);
    if (!editor->failed)
        edit(editor);
    if (editor->target_count > MOST_TARGETS)
        return error_set(error, SB_ERROR_LIMIT, "it has more morph targets than the limit of %d", MOST_TARGETS);
    xmlChar *written = NULL;
    int length = 0;
    xmlDocDumpMemoryEnc(xml, &written, &length, "UTF-8");
    char *copy = written && !editor->failed ? memory_strdup((const char *)written) : NULL;
    xmlFree(written);
    if (!copy)
        return error_memory(error);
    memory_free(*text);
    *text = copy;
    *size = strlen(copy);
    return SB_OK;
}

sb_result dae_text_restate(model_file *file, char **text, size_t *size, sb_error *error) {
    if (*size > INT_MAX || !text_find(*text, *size, "<controller"))
        return SB_OK;
    // XML_PARSE_HUGE, which long arrays need, also lifts the limits on entities. COLLADA uses none.
    if (text_find(*text, *size, "<!ENTITY"))
        return SB_OK;
    xmlDoc *xml = xmlReadMemory(*text, (int)*size, NULL, "UTF-8",
                                XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!xml && text_find(*text, *size, "<morph"))
        return error_set(error, SB_ERROR_FORMAT, "its XML is damaged or cut short on line %d",
                         xmlGetLastError() ? xmlGetLastError()->line : 1);
    if (!xml)
        return SB_OK;
    dae_editor editor = {.file = file};
    sb_result result = xml->intSubset ? SB_OK : restate(&editor, xml, text, size, error);
    memory_free(editor.named.items);
    memory_free(editor.morphs.items);
    memory_free(editor.skins.items);
    memory_free(editor.instances.items);
    memory_free(editor.channels.items);
    hash_table_free(&editor.by_id);
    xmlFreeDoc(xml);
    return result;
}
