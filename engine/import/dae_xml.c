#include "import/dae_xml.h"

#include "base/hash.h"
#include "base/memory.h"

bool dae_is(const xmlNode *node, const char *name) {
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

const char *dae_attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = node ? xmlHasProp(node, BAD_CAST name) : NULL;
    return found && found->children && found->children->content ? (const char *)found->children->content : "";
}

words dae_content(const xmlNode *node) {
    const char *text = node && node->children && node->children->content ? (const char *)node->children->content : "";
    return (words){text, text + strlen(text)};
}

xmlNode *dae_child(const xmlNode *node, const char *name) {
    for (xmlNode *child = node ? node->children : NULL; child; child = child->next)
        if (dae_is(child, name))
            return child;
    return NULL;
}

xmlNode *dae_find(const dae_xml *xml, words id) {
    uint32_t at;
    for (hash_search search = hash_table_search(&xml->by_id, hash_bytes(0, id.at, words_length(id)));
         hash_table_next(&search, &at);) {
        const char *own = dae_attribute(xml->named.items[at], "id");
        if (strlen(own) == words_length(id) && memcmp(own, id.at, words_length(id)) == 0)
            return xml->named.items[at];
    }
    return NULL;
}

xmlNode *dae_follow(const dae_xml *xml, const xmlNode *node, const char *name) {
    const char *url = dae_attribute(node, name);
    return *url == '#' ? dae_find(xml, (words){url + 1, url + strlen(url)}) : NULL;
}

xmlNode *dae_input(const xmlNode *node, const char *semantic) {
    for (xmlNode *input = node ? node->children : NULL; input; input = input->next)
        if (dae_is(input, "input") && strcmp(dae_attribute(input, "semantic"), semantic) == 0)
            return input;
    return NULL;
}

xmlNode *dae_array(const dae_xml *xml, const xmlNode *node, const char *semantic) {
    return xmlFirstElementChild(dae_follow(xml, dae_input(node, semantic), "source"));
}

void dae_set(dae_xml *xml, xmlNode *node, const char *name, const char *value) {
    xml->failed |= !xmlSetProp(node, BAD_CAST name, BAD_CAST value);
}

void dae_xml_index(dae_xml *xml, xmlNode *node, int depth) {
    for (; node && depth < 2000; node = xmlNextElementSibling(node)) {
        words id = {dae_attribute(node, "id"), strchr(dae_attribute(node, "id"), 0)};
        if (words_length(id) > 0 && !dae_find(xml, id))
            xml->failed |=
                !array_push(&xml->named, node) ||
                !hash_table_add(&xml->by_id, hash_bytes(0, id.at, words_length(id)), (uint32_t)xml->named.count - 1);
        bool instance = dae_is(node, "instance_geometry") || dae_is(node, "instance_controller");
        dae_list *list = dae_is(node, "morph")            ? &xml->morphs
                         : dae_is(node, "skin")           ? &xml->skins
                         : dae_is(node, "channel")        ? &xml->channels
                         : dae_is(node, "sampler")        ? &xml->samplers
                         : dae_is(node, "animation_clip") ? &xml->clips
                         : instance                       ? &xml->instances
                                                          : NULL;
        if (list && !array_push(list, node))
            xml->failed = true;
        dae_xml_index(xml, xmlFirstElementChild(node), depth + 1);
    }
}

void dae_xml_free(dae_xml *xml) {
    dae_list *lists[] = {&xml->named,    &xml->morphs,   &xml->skins, &xml->instances,
                         &xml->channels, &xml->samplers, &xml->clips};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        memory_free(lists[i]->items);
    hash_table_free(&xml->by_id);
}
