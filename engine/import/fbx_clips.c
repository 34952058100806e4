#include "import/fbx_clips.h"

#include "animation/transform.h"
#include "base/memory.h"
#include "import/clip_writer.h"
#include "import/fbx_curve.h"
#include "import/fbx_nodes.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE_RATE 60         // a second, where a straight line between keys will not do
#define STEP_SECONDS 1e-4      // a step becomes a ramp this long
#define MOST_SAMPLES (1 << 24) // in a whole file

enum { TRANSLATION = 0, ROTATION = 3, SCALING = 6, MODEL_CURVES = 9 };

static const char *const model_properties[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

typedef struct stack_reader {
    const assimp_scene *scene;
    const fbx_graph *graph;
    clip_writer writer;
    double start, stop;  // seconds
    ARRAY(double) times; // to sample at
    size_t sample_count;
    bool *in_layer, *done; // by object
} stack_reader;

// The parts of a Model's transform that are not animated.
typedef struct model_frame {
    vec3s rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    versors pre_rotation, post_rotation;
    int order;
} model_frame;

static vec3s read_vector(const fbx_object *object, const char *name) {
    double values[3] = {0};
    fbx_records_property(object->record, name, values, 3);
    return v3((float)values[0], (float)values[1], (float)values[2]);
}

// `order` is FBX's number for the order in which the axes turn.
static versors euler_rotation(vec3s degrees, int order) {
    static const char orders[][4] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    versors turn = glms_quat_identity();
    mat3s axes = glms_mat3_identity();
    for (const char *axis = orders[order]; *axis; axis++)
        turn = glms_quat_mul(glms_quatv(glm_rad(degrees.raw[*axis - 'X']), axes.col[*axis - 'X']), turn);
    return turn;
}

static model_frame read_frame(const fbx_object *model) {
    double order = 0;
    fbx_records_property(model->record, "RotationOrder", &order, 1);
    return (model_frame){read_vector(model, "RotationOffset"),
                         read_vector(model, "RotationPivot"),
                         read_vector(model, "ScalingOffset"),
                         read_vector(model, "ScalingPivot"),
                         euler_rotation(read_vector(model, "PreRotation"), 0),
                         euler_rotation(read_vector(model, "PostRotation"), 0),
                         order > 0 && order < 6 ? (int)order : 0};
}

static vec3s sample_vector(const fbx_curve *curves, double time) {
    return v3((float)fbx_curve_sample(curves, time), (float)fbx_curve_sample(curves + 1, time),
              (float)fbx_curve_sample(curves + 2, time));
}

// FBX's product T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹, gathered into three parts.
static animation_transform sample_model(const model_frame *frame, const fbx_curve *curves, double time) {
    animation_transform made = {.scale = sample_vector(curves + SCALING, time)};
    versors turn = euler_rotation(sample_vector(curves + ROTATION, time), frame->order);
    made.rotation = glms_quat_normalize(
        glms_quat_mul(glms_quat_mul(frame->pre_rotation, turn), glms_quat_conjugate(frame->post_rotation)));
    vec3s inner = glms_vec3_sub(glms_vec3_add(frame->scaling_offset, frame->scaling_pivot),
                                glms_vec3_add(frame->rotation_pivot, glms_vec3_mul(made.scale, frame->scaling_pivot)));
    made.translation = glms_vec3_add(glms_vec3_add(sample_vector(curves + TRANSLATION, time), frame->rotation_offset),
                                     glms_vec3_add(frame->rotation_pivot, glms_quat_rotatev(made.rotation, inner)));
    return made;
}

// Reads the curves of a curve node, one for each of these channels.
static void read_curves(stack_reader *reader, const fbx_object *curve_node, const char *const *channels, int count,
                        fbx_curve *curves) {
    for (int i = 0; i < count; i++) {
        fbx_records_property(curve_node->record, channels[i], &curves[i].constant, 1);
        for (fbx_walk walk = fbx_graph_walk(reader->graph, curve_node, FBX_CHILDREN, "AnimationCurve");
             fbx_graph_step(&walk);)
            if (words_equal(walk.property, channels[i]) && !fbx_curve_read(walk.object->record, &curves[i]))
                model_file_warn(reader->scene->file, "clip '%s': a damaged curve is not played", reader->writer.name);
    }
}

static bool add_time(stack_reader *reader, double time) {
    return reader->sample_count++ < MOST_SAMPLES &&
           array_push(&reader->times, fmin(fmax(time, reader->start), reader->stop));
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// With `turns`, straight lines need samples too, since they are lines in Euler angles.
static bool add_curve_times(stack_reader *reader, const fbx_curve *curve, bool turns) {
    bool room = true;
    for (size_t k = 0; room && k < curve->count; k++) {
        const fbx_key *key = &curve->keys[k];
        room = add_time(reader, key->time);
        if (k + 1 == curve->count || (key->value == key[1].value && key->join != FBX_CUBIC))
            continue;
        double from = fmax(key->time, reader->start), span = fmin(key[1].time, reader->stop) - from;
        // Keys at 24 frames a second or more are taken as baked.
        int pieces = span * 23 > 1 ? (int)fmin(ceil(span * SAMPLE_RATE), MOST_SAMPLES) : 1;
        if (key->join == FBX_STEP)
            room &= add_time(reader, fmax(key->time, key[1].time - STEP_SECONDS));
        for (int i = 1; room && i < pieces && key->join != FBX_STEP && (turns || key->join == FBX_CUBIC); i++)
            room = add_time(reader, from + span * i / pieces);
    }
    return room;
}

static sb_result list_times(stack_reader *reader, const fbx_curve *curves, int count, sb_error *error) {
    reader->times.count = 0;
    bool room = add_time(reader, reader->start) && (isinf(reader->stop) || add_time(reader, reader->stop));
    for (int i = 0; room && i < count; i++)
        room = add_curve_times(reader, &curves[i], i >= ROTATION && i < SCALING);
    if (!room)
        return reader->sample_count > MOST_SAMPLES
                   ? error_set(error, SB_ERROR_LIMIT, "its clips have more keys than the limit of %d", MOST_SAMPLES)
                   : error_memory(error);
    double *times = reader->times.items;
    qsort(times, reader->times.count, sizeof *times, compare_times);
    size_t kept = 1;
    for (size_t i = 1; i < reader->times.count; i++)
        if (times[i] > times[kept - 1])
            times[kept++] = times[i];
    reader->sample_count -= reader->times.count - kept;
    reader->times.count = kept;
    return SB_OK;
}

static void add_transforms(stack_reader *reader, uint32_t node, const animation_transform *transforms, size_t count) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    for (int part = 0; part < 3; part++) {
        for (size_t k = 0; k < count; k++) {
            const animation_transform *at = &transforms[k];
            clip_writer_add_key(&reader->writer, reader->times.items[k] - reader->start,
                                part == 0   ? at->translation.raw
                                : part == 1 ? at->rotation.raw
                                            : at->scale.raw,
                                part == 1 ? 4 : 3);
        }
        clip_writer_add_channel(&reader->writer, (int)node, paths[part], part == 1 ? 4 : 3);
    }
}

// The top of the Model's chain of helpers takes the whole transform, and the rest of the chain is held still.
static sb_result add_model_tracks(stack_reader *reader, const fbx_object *model, const fbx_curve *curves,
                                  sb_error *error) {
    TRY(list_times(reader, curves, MODEL_CURVES, error));
    const assimp_node *nodes = reader->scene->nodes.items;
    uint32_t top = (uint32_t)model->node;
    for (; top > 0 && fbx_nodes_is_helper(nodes[nodes[top].parent].node); top = nodes[top].parent)
        if (top != (uint32_t)model->node && !fbx_nodes_is_geometric(nodes[top].node))
            add_transforms(reader, top,
                           &(animation_transform){.rotation = glms_quat_identity(), .scale = glms_vec3_one()}, 1);
    animation_transform *transforms = memory_alloc(reader->times.count * sizeof *transforms);
    if (!transforms)
        return error_memory(error);
    model_frame frame = read_frame(model);
    for (size_t k = 0; k < reader->times.count; k++) {
        transforms[k] = sample_model(&frame, curves, reader->times.items[k]);
        if (fbx_nodes_is_geometric(nodes[top].node))
            transforms[k] = transform_split(
                glms_mat4_mul(transform_compose(&transforms[k]), assimp_matrix(&nodes[top].node->mTransformation)));
    }
    add_transforms(reader, top, transforms, reader->times.count);
    memory_free(transforms);
    return SB_OK;
}

static bool is_in_layer(const stack_reader *reader, const fbx_object *curve_node) {
    return reader->in_layer[curve_node - reader->graph->objects.items];
}

static sb_result add_model(stack_reader *reader, const fbx_object *model, sb_error *error) {
    fbx_curve curves[MODEL_CURVES] = {0};
    for (int part = 0; part < 3; part++) {
        double rest[3] = {part == 2, part == 2, part == 2};
        fbx_records_property(model->record, model_properties[part], rest, 3);
        for (int i = 0; i < 3; i++)
            curves[3 * part + i].constant = rest[i];
        for (fbx_walk walk = fbx_graph_walk(reader->graph, model, FBX_CHILDREN, "AnimationCurveNode");
             fbx_graph_step(&walk);)
            if (is_in_layer(reader, walk.object) && words_equal(walk.property, model_properties[part]))
                read_curves(reader, walk.object, (const char *const[]){"d|X", "d|Y", "d|Z"}, 3, curves + 3 * part);
    }
    sb_result result = add_model_tracks(reader, model, curves, error);
    for (int i = 0; i < MODEL_CURVES; i++)
        memory_free(curves[i].keys);
    return result;
}

// By version, assimp names a target after its shape, its channel, or both with a dot between. -1 if none is so named.
static int find_target(const cJSON *names, words channel, words shape) {
    char both[2100];
    snprintf(both, sizeof both, "%.*s.%.*s", words_print_length(channel), channel.at, words_print_length(shape),
             shape.at);
    const words choices[] = {{both, both + strlen(both)}, shape, channel};
    for (size_t c = 0; c < COUNT_OF(choices); c++) {
        int index = 0;
        for (const cJSON *name = names ? names->child : NULL; name; name = name->next, index++)
            if (strlen(name->valuestring) == words_length(choices[c]) &&
                strncmp(name->valuestring, choices[c].at, words_length(choices[c])) == 0)
                return index;
    }
    return -1;
}

static sb_result add_channel_keys(stack_reader *reader, const fbx_object *channel, const cJSON *names,
                                  sb_error *error) {
    fbx_walk walk = fbx_graph_walk(reader->graph, channel, FBX_CHILDREN, "AnimationCurveNode");
    bool found = false;
    while (!found && fbx_graph_step(&walk))
        found = is_in_layer(reader, walk.object);
    if (!found)
        return SB_OK;
    int target = -1, shapes = 0;
    for (fbx_walk shape = fbx_graph_walk(reader->graph, channel, FBX_CHILDREN, "Geometry"); fbx_graph_step(&shape);
         shapes++)
        target = find_target(names, channel->name, shape.object->name);
    if (target < 0 || shapes > 1)
        model_file_warn(reader->scene->file, "the blend shape '%.*s' %s", words_print_length(channel->name),
                        channel->name.at, target < 0 ? "is not played" : "is played without its in-between shapes");
    fbx_curve curve = {0};
    read_curves(reader, walk.object, (const char *const[]){"d|DeformPercent"}, 1, &curve);
    sb_result result = list_times(reader, &curve, 1, error);
    for (size_t k = 0; result == SB_OK && target >= 0 && k < reader->times.count; k++)
        clip_writer_add_weight(&reader->writer, reader->times.items[k] - reader->start, (unsigned)target,
                               fbx_curve_sample(&curve, reader->times.items[k]) / 100);
    memory_free(curve.keys);
    return result;
}

static sb_result add_blend_shapes(stack_reader *reader, uint32_t node, sb_error *error) {
    const fbx_graph *graph = reader->graph;
    const cJSON *mesh =
        document_follow(reader->scene->document, DOCUMENT_MESHES, assimp_scene_json(reader->scene, node), "mesh");
    const cJSON *names = document_member(document_member(mesh, "extras"), "targetNames");
    const fbx_object *geometry =
        fbx_graph_first(graph, reader->scene->nodes.items[node].model, FBX_CHILDREN, "Geometry");
    for (fbx_walk sets = fbx_graph_walk(graph, names ? geometry : NULL, FBX_CHILDREN, "Deformer");
         fbx_graph_step(&sets);)
        for (fbx_walk channels = fbx_graph_walk(graph, sets.object, FBX_CHILDREN, "Deformer");
             fbx_graph_step(&channels);)
            TRY(add_channel_keys(reader, channels.object, names, error));
    clip_writer_add_weights(&reader->writer, (int)node);
    return SB_OK;
}

static sb_result add_curve_node(stack_reader *reader, const fbx_object *curve_node, sb_error *error) {
    for (fbx_walk walk = fbx_graph_walk(reader->graph, curve_node, FBX_PARENTS, "Model"); fbx_graph_step(&walk);) {
        bool *done = &reader->done[walk.object - reader->graph->objects.items], moves = false;
        for (int part = 0; part < 3; part++)
            moves |= words_equal(walk.property, model_properties[part]);
        if (moves && !*done && walk.object->node > 0)
            TRY(add_model(reader, walk.object, error));
        else if (!(moves && *done) && fbx_graph_first(reader->graph, curve_node, FBX_CHILDREN, "AnimationCurve"))
            model_file_warn(reader->scene->file, "the animation of '%.*s' on '%.*s' is not played",
                            words_print_length(walk.property), walk.property.at, words_print_length(walk.object->name),
                            walk.object->name.at);
        *done |= moves;
    }
    return SB_OK;
}

static sb_result add_stack(stack_reader *reader, const fbx_object *stack, sb_error *error) {
    const fbx_graph *graph = reader->graph;
    double start = 0, stop = 0;
    fbx_records_property(stack->record, "LocalStart", &start, 1);
    fbx_records_property(stack->record, "LocalStop", &stop, 1);
    reader->start = start / FBX_CURVE_TICKS;
    reader->stop = stop > start ? stop / FBX_CURVE_TICKS : INFINITY;
    const fbx_object *layer = NULL;
    for (fbx_walk walk = fbx_graph_walk(graph, stack, FBX_CHILDREN, "AnimationLayer"); fbx_graph_step(&walk);) {
        bool used = fbx_graph_first(graph, walk.object, FBX_CHILDREN, "AnimationCurveNode");
        if (used && layer)
            model_file_warn(reader->scene->file, "clip '%s': only its first animation layer is played",
                            reader->writer.name);
        layer = used && !layer ? walk.object : layer;
    }
    memset(reader->in_layer, 0, graph->objects.count);
    memset(reader->done, 0, graph->objects.count);
    for (fbx_walk walk = fbx_graph_walk(graph, layer, FBX_CHILDREN, "AnimationCurveNode"); fbx_graph_step(&walk);)
        reader->in_layer[walk.object - graph->objects.items] = true;
    for (fbx_walk walk = fbx_graph_walk(graph, layer, FBX_CHILDREN, "AnimationCurveNode"); fbx_graph_step(&walk);)
        TRY(add_curve_node(reader, walk.object, error));
    for (uint32_t n = 0; layer && n < reader->scene->nodes.count; n++)
        TRY(add_blend_shapes(reader, n, error));
    return SB_OK;
}

sb_result fbx_clips_add(const assimp_scene *scene, sb_error *error) {
    const fbx_graph *graph = &scene->extras.fbx;
    stack_reader reader = {.scene = scene,
                           .graph = graph,
                           .in_layer = memory_calloc(graph->objects.count + 1, sizeof(bool)),
                           .done = memory_calloc(graph->objects.count + 1, sizeof(bool))};
    sb_result result = reader.in_layer && reader.done ? SB_OK : error_memory(error);
    for (size_t i = 0; i < graph->objects.count && result == SB_OK; i++) {
        const fbx_object *stack = &graph->objects.items[i];
        if (!words_equal(stack->record.key, "AnimationStack"))
            continue;
        char *name = memory_strndup(stack->name.at, words_length(stack->name));
        reader.writer = (clip_writer){.document = scene->document, .name = name};
        result = name ? add_stack(&reader, stack, error) : error_memory(error);
        clip_writer_finish(&reader.writer);
        memory_free(name);
    }
    memory_free(reader.times.items);
    memory_free(reader.in_layer);
    memory_free(reader.done);
    return result;
}
