// Finding and changing the elements of a DAE file, for those who restate it.
#pragma once

#include "base/array.h"
#include "base/hash_table.h"
#include "import/words.h"

#include <libxml/tree.h>

typedef ARRAY(xmlNode *) dae_list;

// All zero is empty.
typedef struct dae_xml {
    dae_list named; // every element that has an id
    hash_table by_id;
    dae_list morphs, skins, instances, channels, samplers, clips;
    bool failed; // out of memory
} dae_xml;

// Lists this element, those after it, and all below them.
void dae_xml_index(dae_xml *xml, xmlNode *node, int depth);
void dae_xml_free(dae_xml *xml);

// These allow NULL for a node, and give NULL or "" for what is not there.
bool dae_is(const xmlNode *node, const char *name);
const char *dae_attribute(const xmlNode *node, const char *name);
words dae_content(const xmlNode *node);
xmlNode *dae_child(const xmlNode *node, const char *name);
xmlNode *dae_find(const dae_xml *xml, words id);
// The element that an attribute such as "#cube" refers to.
xmlNode *dae_follow(const dae_xml *xml, const xmlNode *node, const char *name);
// The node's input of this semantic, and the array of the source that it names.
xmlNode *dae_input(const xmlNode *node, const char *semantic);
xmlNode *dae_array(const dae_xml *xml, const xmlNode *node, const char *semantic);

void dae_set(dae_xml *xml, xmlNode *node, const char *name, const char *value);
