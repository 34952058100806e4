#include "import/dae_text.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/dae_animation.h"

#include <libxml/parser.h>
#include <limits.h>
#include <stdlib.h>

enum { MOST_TARGETS = 100000 }; // in a whole file

typedef struct dae_editor {
    model_file *file;
    dae_xml xml;
    int target_count;
} dae_editor;

// A channel's target is such as "weights(2)" or "controller/weights(2)". Gives the index, or -1 for another target.
static long weight_index(const dae_editor *editor, const xmlNode *channel, const xmlNode *morph,
                         const xmlNode *weights) {
    const char *target = dae_attribute(channel, "target");
    const xmlNode *owner = dae_find(&editor->xml, (words){target, target + strcspn(target, "/(")});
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
        editor->xml.failed = true;
        return "";
    }
    dae_set(&editor->xml, translate, "sid", "weight");
    snprintf(text, sizeof text, "#%s", dae_attribute(geometry, "id"));
    dae_set(&editor->xml, instance, "url", text);
    snprintf(text, sizeof text, DAE_TEXT_MORPH_PREFIX "%c%d",
             strcmp(dae_attribute(morph, "method"), "RELATIVE") ? 'N' : 'R', editor->target_count++);
    dae_set(&editor->xml, child, "id", text);
    const char *name =
        *dae_attribute(geometry, "name") ? dae_attribute(geometry, "name") : dae_attribute(geometry, "id");
    snprintf(text + strlen(text), sizeof text - strlen(text), " %s", strlen(name) < 900 ? name : "");
    dae_set(&editor->xml, child, "name", text);
    return dae_attribute(child, "id");
}

static void copy_channel(dae_editor *editor, size_t number, const char *child) {
    xmlNode *channel = editor->xml.channels.items[number];
    char target[100];
    snprintf(target, sizeof target, "%s/weight.X", child);
    xmlNode *copy = xmlCopyNode(channel, 2);
    if (!copy) {
        editor->xml.failed = true;
        return;
    }
    // assimp ties a sampler to one channel, so a copy needs a sampler of its own.
    xmlNode *sampler = dae_follow(&editor->xml, channel, "source"), *own = sampler ? xmlCopyNode(sampler, 1) : NULL;
    dae_set(&editor->xml, copy, "target", target);
    xmlAddNextSibling(channel, copy);
    if (own) {
        snprintf(target, sizeof target, "#%s-%zu", child, number);
        dae_set(&editor->xml, own, "id", target + 1);
        dae_set(&editor->xml, copy, "source", target);
        xmlAddNextSibling(channel, own);
    }
}

static void add_targets(dae_editor *editor, xmlNode *node, const xmlNode *morph) {
    const xmlNode *weight_array = dae_array(&editor->xml, dae_child(morph, "targets"), "MORPH_WEIGHT");
    words targets = dae_content(dae_array(&editor->xml, dae_child(morph, "targets"), "MORPH_TARGET")),
          weights = dae_content(weight_array), id;
    for (long index = 0; words_length(id = words_next(&targets)) > 0 && editor->target_count <= MOST_TARGETS; index++) {
        const xmlNode *geometry = dae_find(&editor->xml, id);
        words weight = words_next(&weights);
        if (!dae_is(geometry, "geometry")) {
            model_file_warn(editor->file, "morph target %ld of '%s' is not in the file", index,
                            dae_attribute(morph->parent, "id"));
            continue;
        }
        const char *child = add_target(editor, node, morph, geometry, weight);
        for (size_t c = 0; c < editor->xml.channels.count; c++)
            if (weight_index(editor, editor->xml.channels.items[c], morph, weight_array) == index)
                copy_channel(editor, c, child);
    }
}

// The morph that an instance shows, directly or through a skin. Some writers name the morph's base mesh in its place.
static const xmlNode *find_morph(const dae_editor *editor, const xmlNode *instance) {
    const xmlNode *shown = dae_follow(&editor->xml, instance, "url"), *skin = dae_child(shown, "skin");
    shown = skin ? dae_follow(&editor->xml, skin, "source") : shown;
    for (size_t m = 0; shown && m < editor->xml.morphs.count; m++)
        if (editor->xml.morphs.items[m]->parent == shown ||
            dae_follow(&editor->xml, editor->xml.morphs.items[m], "source") == shown)
            return editor->xml.morphs.items[m];
    return NULL;
}

// If the attribute refers to a morph controller, this points it at the base mesh.
static bool bypass_morph(dae_editor *editor, xmlNode *node, const char *name) {
    const xmlNode *morph = dae_child(dae_follow(&editor->xml, node, name), "morph");
    if (morph)
        dae_set(&editor->xml, node, name, dae_attribute(morph, "source"));
    return morph != NULL;
}

static void edit(dae_editor *editor) {
    for (size_t i = 0; i < editor->xml.instances.count; i++) {
        xmlNode *instance = editor->xml.instances.items[i];
        const xmlNode *morph = find_morph(editor, instance);
        if (morph && dae_is(instance->parent, "node"))
            add_targets(editor, instance->parent, morph);
        if (bypass_morph(editor, instance, "url"))
            xmlNodeSetName(instance, BAD_CAST "instance_geometry");
    }
    for (size_t s = 0; s < editor->xml.skins.count; s++) {
        xmlNode *skin = editor->xml.skins.items[s];
        bypass_morph(editor, skin, "source");
        if (!dae_child(skin, "bind_shape_matrix"))
            editor->xml.failed |=
                !xmlNewTextChild(skin, NULL, BAD_CAST "bind_shape_matrix", BAD_CAST "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1");
    }
    // assimp passes over elements that it does not know.
    for (size_t m = 0; m < editor->xml.morphs.count; m++) {
        const xmlNode *morph = editor->xml.morphs.items[m],
                      *weights = dae_array(&editor->xml, dae_child(morph, "targets"), "MORPH_WEIGHT");
        for (size_t c = 0; c < editor->xml.channels.count; c++)
            if (weight_index(editor, editor->xml.channels.items[c], morph, weights) >= 0)
                dae_set(&editor->xml, editor->xml.channels.items[c], "target", "/");
        if (dae_is(morph->parent, "controller"))
            xmlNodeSetName(morph->parent, BAD_CAST "restated");
    }
}

static sb_result restate(dae_editor *editor, xmlDoc *xml, char **text, size_t *size, sb_error *error) {
    dae_xml_index(&editor->xml, xmlDocGetRootElement(xml), 0);
    if (!dae_animation_restate(&editor->xml))
        model_file_warn(editor->file, "its curves are too long to sample, so some run straight from key to key");
    if (!editor->xml.failed)
        edit(editor);
    if (editor->target_count > MOST_TARGETS)
        return error_set(error, SB_ERROR_LIMIT, "it has more morph targets than the limit of %d", MOST_TARGETS);
    xmlChar *written = NULL;
    int length = 0;
    xmlDocDumpMemoryEnc(xml, &written, &length, "UTF-8");
    char *copy = written && !editor->xml.failed ? memory_strdup((const char *)written) : NULL;
    xmlFree(written);
    if (!copy)
        return error_memory(error);
    memory_free(*text);
    *text = copy;
    *size = strlen(copy);
    return SB_OK;
}

sb_result dae_text_restate(model_file *file, char **text, size_t *size, sb_error *error) {
    if (*size > INT_MAX / 2 || !(text_find(*text, *size, "<controller") || text_find(*text, *size, "<channel")))
        return SB_OK;
    // XML_PARSE_HUGE, which long arrays need, also lifts the limits on entities. COLLADA uses none.
    if (text_find(*text, *size, "<!ENTITY"))
        return SB_OK;
    char *utf8 = text_as_utf8(*text);
    if (!utf8)
        return error_memory(error);
    xmlDoc *xml =
        xmlReadDoc((const xmlChar *)utf8, NULL, "UTF-8",
                   XML_PARSE_IGNORE_ENC | XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    memory_free(utf8);
    if (!xml && text_find(*text, *size, "<morph"))
        return error_set(error, SB_ERROR_FORMAT, "its XML is damaged or cut short on line %d",
                         xmlGetLastError() ? xmlGetLastError()->line : 1);
    if (!xml)
        return SB_OK;
    dae_editor editor = {.file = file};
    sb_result result = xml->intSubset ? SB_OK : restate(&editor, xml, text, size, error);
    dae_xml_free(&editor.xml);
    xmlFreeDoc(xml);
    return result;
}
