// One of an FBX file's takes, or animation stacks: the value that its layers give each property at a moment, and the
// moments at which those must be sampled for straight lines to follow them.
#pragma once

#include "import/fbx_curve.h"
#include "import/fbx_graph.h"
#include "import/model_file.h"

typedef enum fbx_property {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_MODEL_PROPERTIES,
    FBX_DEFORM_PERCENT = FBX_MODEL_PROPERTIES, // of a blend shape's channel; this and the next have one number
    FBX_LAYER_WEIGHT,
    FBX_PROPERTIES
} fbx_property;

const char *fbx_take_property_name(fbx_property property);

// Whether a curve node has more than one value. Exporters often key every property, with one value throughout.
bool fbx_take_changes(const fbx_graph *graph, const fbx_object *curve_node);

// All zero is a take that animates nothing.
typedef struct fbx_take {
    const fbx_graph *graph;
    double start, stop; // seconds; the second may be infinite
    ARRAY(struct fbx_layer) layers;
    ARRAY(struct fbx_track) tracks;
    uint32_t *last_tracks; // by object, plus 1
    ARRAY(double) times;   // to sample at
    size_t *sample_count;  // of the whole file
    bool failed;           // memory ran out, or that count passed its limit
} fbx_take;

// Start the take with its `graph` and `sample_count`, and always free it. False when out of memory.
bool fbx_take_read(fbx_take *take, model_file *file, const fbx_object *stack);
void fbx_take_free(fbx_take *take);

// `order` is that of the object's Euler angles.
vec3s fbx_take_sample(const fbx_take *take, const fbx_object *object, fbx_property property, vec3s rest, int order,
                      double time);

// Adds the times that one property needs. With `curved`, what is made from it is not linear in it. False if the take
// does not animate it.
bool fbx_take_add_times(fbx_take *take, const fbx_object *object, fbx_property property, bool curved);
// Adds the take's ends to the times, and leaves them rising. Set their count to 0 to start again.
sb_result fbx_take_sort_times(fbx_take *take, sb_error *error);

// `order` is FBX's number for the order in which the axes turn, from 0 to 5.
versors fbx_take_rotation(vec3s degrees, int order);
