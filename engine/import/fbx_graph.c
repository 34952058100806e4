#include "import/fbx_graph.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

static fbx_object *find_object(const fbx_graph *graph, uint64_t id) {
    uint32_t at;
    for (hash_search search = hash_table_search(&graph->by_id, hash_mix(0, id)); hash_table_next(&search, &at);)
        if (graph->objects.items[at].id == id)
            return &graph->objects.items[at];
    return NULL;
}

// A binary file has the class after the name and a zero byte. A text file has it before, with two colons.
static words plain_name(const fbx_record *record, words name) {
    if (record->offset_size)
        return (words){name.at, name.at + strnlen(name.at, words_length(name))};
    const char *colons = text_find(name.at, words_length(name), "::");
    return (words){colons ? colons + 2 : name.at, name.end};
}

static bool add_object(fbx_graph *graph, fbx_record record) {
    fbx_object made = {.record = record, .id = fbx_records_take(&record).id, .node = -1};
    made.name = plain_name(&record, fbx_records_take(&record).text);
    made.kind = fbx_records_take(&record).text;
    return find_object(graph, made.id) ||
           (array_push(&graph->objects, made) &&
            hash_table_add(&graph->by_id, hash_mix(0, made.id), (uint32_t)graph->objects.count - 1));
}

static bool add_connection(fbx_graph *graph, fbx_object *object, fbx_direction direction, const fbx_object *other,
                           words property) {
    if (!array_push(&graph->connections, (fbx_connection){(uint32_t)(other - graph->objects.items), 0, property}))
        return false;
    uint32_t last = object->last[direction];
    *(last ? &graph->connections.items[last - 1].next : &object->first[direction]) = (uint32_t)graph->connections.count;
    object->last[direction] = (uint32_t)graph->connections.count;
    return true;
}

// Files since 2019 may count time in a coarser unit, and then say so.
static double read_ticks(fbx_record root) {
    enum { FIRST_WITH_CHOICE = 1004, OLD_UNIT = 127 };
    fbx_record header = fbx_records_find(root, "FBXHeaderExtension");
    fbx_record unit = fbx_records_find(fbx_records_find(header, "OtherFlags"), "TCDefinition");
    bool chosen = fbx_records_value(header, "FBXHeaderVersion").number >= FIRST_WITH_CHOICE &&
                  words_length(unit.values) > 0 && fbx_records_take(&unit).number != OLD_UNIT;
    return chosen ? 141120000.0 : 46186158000.0;
}

bool fbx_graph_read(fbx_graph *graph, const char *bytes, size_t size) {
    fbx_record root = fbx_records_root(bytes, size), record;
    graph->ticks_a_second = read_ticks(root);
    for (fbx_record types = fbx_records_find(root, "Definitions"); fbx_records_next(&types, &record);)
        if (words_equal(fbx_records_take(&record).text, "Model"))
            graph->model_template = fbx_records_find(record, "PropertyTemplate");
    if (!add_object(graph, root))
        return false;
    for (fbx_record objects = fbx_records_find(root, "Objects"); fbx_records_next(&objects, &record);)
        if (!add_object(graph, record))
            return false;
    for (fbx_record connections = fbx_records_find(root, "Connections"); fbx_records_next(&connections, &record);) {
        fbx_records_take(&record);
        fbx_object *child = find_object(graph, fbx_records_take(&record).id);
        fbx_object *parent = find_object(graph, fbx_records_take(&record).id);
        words property = fbx_records_take(&record).text;
        if (child && parent &&
            !(add_connection(graph, parent, FBX_CHILDREN, child, property) &&
              add_connection(graph, child, FBX_PARENTS, parent, property)))
            return false;
    }
    return true;
}

void fbx_graph_free(fbx_graph *graph) {
    memory_free(graph->objects.items);
    memory_free(graph->connections.items);
    hash_table_free(&graph->by_id);
}

void fbx_graph_model_property(const fbx_graph *graph, const fbx_object *model, const char *name, double *values,
                              int count) {
    if (!fbx_records_property(model->record, name, values, count))
        fbx_records_property(graph->model_template, name, values, count);
}

double fbx_graph_model_number(const fbx_graph *graph, const fbx_object *model, const char *name, double otherwise) {
    fbx_graph_model_property(graph, model, name, &otherwise, 1);
    return otherwise;
}

bool fbx_graph_step(fbx_walk *walk) {
    while (walk->next) {
        const fbx_connection *connection = &walk->graph->connections.items[walk->next - 1];
        walk->next = connection->next;
        walk->object = &walk->graph->objects.items[connection->other];
        walk->property = connection->property;
        if (!walk->key || words_equal(walk->object->record.key, walk->key))
            return true;
    }
    return false;
}

fbx_object *fbx_graph_first(const fbx_graph *graph, const fbx_object *object, fbx_direction direction,
                            const char *key) {
    fbx_walk walk = fbx_graph_walk(graph, object, direction, key);
    return fbx_graph_step(&walk) ? walk.object : NULL;
}
