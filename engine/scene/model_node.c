#include "scene/model_node.h"

#include "base/memory.h"

const char *model_property(const property_list *properties, const char *key) {
    for (size_t i = 0; i < properties->count; i++)
        if (strcmp(properties->items[i].key, key) == 0)
            return properties->items[i].value;
    return NULL;
}

void model_free_properties(property_list *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        memory_free(properties->items[i].key);
        memory_free(properties->items[i].value);
    }
    memory_free(properties->items);
    *properties = (property_list){0};
}
