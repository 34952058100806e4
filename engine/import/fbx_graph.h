// An FBX file's objects and the connections between them. assimp gives the nodes and meshes, but each of its versions
// gets bind matrices or animation wrong in its own way, so those are read from here.
#pragma once

#include "base/array.h"
#include "base/hash_table.h"
#include "import/fbx_records.h"

// The two directions of a connection: a child, such as a curve, is connected to its parent, such as a curve node.
typedef enum fbx_direction { FBX_CHILDREN, FBX_PARENTS } fbx_direction;

typedef struct fbx_object {
    fbx_record record;
    uint64_t id;
    words name;
    words kind;                 // such as "Cluster" for a Deformer
    uint32_t first[2], last[2]; // its connections in each direction, plus 1
    int node;                   // for a Model, its node in the document, or -1
} fbx_object;

typedef struct fbx_connection {
    uint32_t other;
    uint32_t next;  // plus 1
    words property; // of the parent; empty if the connection is to the whole of it
} fbx_connection;

// It points into the file. Object 0 is the root of the Models. All zero is empty.
typedef struct fbx_graph {
    ARRAY(fbx_object) objects;
    ARRAY(fbx_connection) connections;
    hash_table by_id;
    fbx_record model_template; // the properties that a Model has unless it gives its own
    double ticks_a_second;
} fbx_graph;

// False when out of memory. Always free the graph.
bool fbx_graph_read(fbx_graph *graph, const char *bytes, size_t size);
void fbx_graph_free(fbx_graph *graph);

// As fbx_records_property, with the template to fall back on.
void fbx_graph_model_property(const fbx_graph *graph, const fbx_object *model, const char *name, double *values,
                              int count);
double fbx_graph_model_number(const fbx_graph *graph, const fbx_object *model, const char *name, double otherwise);

// A walk over an object's children or parents that have one key, such as "Model", or any for NULL, in the file's order.
typedef struct fbx_walk {
    const fbx_graph *graph;
    const char *key;
    uint32_t next;
    fbx_object *object; // the one that was found last, and the property that connects it
    words property;
} fbx_walk;

// `object` may be NULL.
static inline fbx_walk fbx_graph_walk(const fbx_graph *graph, const fbx_object *object, fbx_direction direction,
                                      const char *key) {
    return (fbx_walk){.graph = graph, .key = key, .next = object ? object->first[direction] : 0};
}

// False after the last.
bool fbx_graph_step(fbx_walk *walk);
// The first that such a walk would find, or NULL.
fbx_object *fbx_graph_first(const fbx_graph *graph, const fbx_object *object, fbx_direction direction, const char *key);
