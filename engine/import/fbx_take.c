#include "import/fbx_take.h"

#include "base/memory.h"
#include "import/clip_writer.h"

#define MOST_SAMPLES (1 << 24) // in a whole file

typedef struct fbx_layer {
    const fbx_object *object;
    enum { ADDS, OVERRIDES, BLENDS } mode;
    bool composes_rotation, multiplies_scale; // otherwise each number is mixed on its own
    float weight;                             // percent
} fbx_layer;

// The curves that one layer has for one property of an object.
typedef struct fbx_track {
    fbx_property property;
    uint32_t layer;
    uint32_t previous;   // of the same object, plus 1
    fbx_curve curves[3]; // a constant that is NaN leaves its number alone
} fbx_track;

static const char *const axis_orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};

const char *fbx_take_property_name(fbx_property property) {
    static const char *const names[FBX_PROPERTIES] = {
        "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",  "PreRotation",   "PostRotation", "RotationOffset",
        "RotationPivot",   "ScalingOffset", "ScalingPivot", "DeformPercent", "Weight"};
    return names[property];
}

static double read_number(const fbx_object *object, const char *name, double otherwise) {
    fbx_records_property(object->record, name, &otherwise, 1);
    return otherwise;
}

bool fbx_take_changes(const fbx_graph *graph, const fbx_object *curve_node) {
    fbx_curve curve = {0};
    bool changed = false;
    for (fbx_walk walk = fbx_graph_walk(graph, curve_node, FBX_CHILDREN, "AnimationCurve"); fbx_graph_step(&walk);) {
        fbx_curve_read(walk.object->record, graph->ticks_a_second, &curve);
        for (size_t k = 1; k < curve.count; k++)
            changed |= curve.keys[k].value != curve.keys[0].value;
    }
    memory_free(curve.keys);
    return changed;
}

// False when out of memory.
static bool add_track(fbx_take *take, model_file *file, const fbx_object *curve_node, const fbx_object *owner,
                      words name) {
    fbx_property property = 0;
    while (property < FBX_PROPERTIES && !words_equal(name, fbx_take_property_name(property)))
        property++;
    if (property == FBX_PROPERTIES) {
        // Blender repeats a blend shape's curve on its mesh.
        if (!words_equal(owner->record.key, "Geometry") && fbx_take_changes(take->graph, curve_node))
            model_file_warn(file, "the animation of '%.*s' on '%.*s' is not played", words_print_length(name), name.at,
                            words_print_length(owner->name), owner->name.at);
        return true;
    }
    uint32_t *last = &take->last_tracks[owner - take->graph->objects.items];
    if (!array_push(&take->tracks, (fbx_track){property, (uint32_t)take->layers.count - 1, *last, {{0}}}))
        return false;
    *last = (uint32_t)take->tracks.count;
    for (int i = 0; i < 3; i++) {
        fbx_curve *curve = &take->tracks.items[*last - 1].curves[i];
        char channel[32];
        snprintf(channel, sizeof channel, "d|%s",
                 property < FBX_MODEL_PROPERTIES ? (char[]){"XYZ"[i], 0}
                 : i                             ? ""
                                                 : fbx_take_property_name(property));
        curve->constant = read_number(curve_node, channel, NAN);
        for (fbx_walk walk = fbx_graph_walk(take->graph, curve_node, FBX_CHILDREN, "AnimationCurve");
             fbx_graph_step(&walk);)
            if (words_equal(walk.property, channel) &&
                !fbx_curve_read(walk.object->record, take->graph->ticks_a_second, curve))
                model_file_warn(file, "a damaged curve of '%.*s' is not played", words_print_length(owner->name),
                                owner->name.at);
    }
    return true;
}

// The first layer is the base, whatever its mode.
static bool add_layer(fbx_take *take, model_file *file, const fbx_object *layer) {
    double mode = take->layers.count > 0 ? read_number(layer, "BlendMode", ADDS) : OVERRIDES;
    if (!array_push(&take->layers, (fbx_layer){layer,
                                               mode == ADDS     ? ADDS
                                               : mode == BLENDS ? BLENDS
                                                                : OVERRIDES,
                                               read_number(layer, "RotationAccumulationMode", 0) == 0,
                                               read_number(layer, "ScaleAccumulationMode", 0) == 0,
                                               (float)read_number(layer, "Weight", 100)}))
        return false;
    if (read_number(layer, "Mute", 0) != 0)
        return true;
    for (fbx_walk nodes = fbx_graph_walk(take->graph, layer, FBX_CHILDREN, "AnimationCurveNode");
         fbx_graph_step(&nodes);)
        for (fbx_walk owners = fbx_graph_walk(take->graph, nodes.object, FBX_PARENTS, NULL); fbx_graph_step(&owners);)
            if (words_length(owners.property) > 0 &&
                !add_track(take, file, nodes.object, owners.object, owners.property))
                return false;
    return true;
}

bool fbx_take_read(fbx_take *take, model_file *file, const fbx_object *stack) {
    take->start = read_number(stack, "LocalStart", 0) / take->graph->ticks_a_second;
    take->stop = read_number(stack, "LocalStop", 0) / take->graph->ticks_a_second;
    take->stop = take->stop > take->start ? take->stop : INFINITY;
    take->last_tracks = memory_calloc(take->graph->objects.count, sizeof *take->last_tracks);
    bool room = take->last_tracks;
    for (fbx_walk walk = fbx_graph_walk(take->graph, stack, FBX_CHILDREN, "AnimationLayer");
         room && fbx_graph_step(&walk);)
        room = add_layer(take, file, walk.object);
    return room;
}

void fbx_take_free(fbx_take *take) {
    for (size_t i = 0; i < 3 * take->tracks.count; i++)
        memory_free(take->tracks.items[i / 3].curves[i % 3].keys);
    memory_free(take->layers.items);
    memory_free(take->tracks.items);
    memory_free(take->last_tracks);
    memory_free(take->times.items);
}

// The property's track in the highest layer below that of `above`, or of all if that is NULL. NULL if there is none.
static const fbx_track *find_track(const fbx_take *take, const fbx_object *object, fbx_property property,
                                   const fbx_track *above) {
    uint32_t at = above ? above->previous : take->graph ? take->last_tracks[object - take->graph->objects.items] : 0;
    for (; at > 0; at = take->tracks.items[at - 1].previous) {
        const fbx_track *track = &take->tracks.items[at - 1];
        if (track->property == property && (!above || track->layer < above->layer))
            return track;
    }
    return NULL;
}

versors fbx_take_rotation(vec3s degrees, int order) {
    versors turn = glms_quat_identity();
    mat3s axes = glms_mat3_identity();
    for (const char *axis = axis_orders[order]; *axis; axis++)
        turn = glms_quat_mul(glms_quatv(glm_rad(degrees.raw[*axis - 'X']), axes.col[*axis - 'X']), turn);
    return turn;
}

// The first angle is taken out before the others are found, which holds in gimbal lock too.
static vec3s to_degrees(versors turn, int order) {
    int i = axis_orders[order][0] - 'X', j = axis_orders[order][1] - 'X', k = axis_orders[order][2] - 'X';
    float sign = (i + 1) % 3 == j ? 1 : -1;
    mat3s m = glms_quat_mat3(turn);
    vec3s angles = {0};
    angles.raw[i] = glm_deg(atan2f(sign * m.raw[j][k], m.raw[k][k]));
    m = glms_quat_mat3(glms_quat_mul(turn, glms_quat_conjugate(fbx_take_rotation(angles, order))));
    angles.raw[j] = glm_deg(atan2f(-sign * m.raw[i][k], m.raw[k][k]));
    angles.raw[k] = glm_deg(atan2f(-sign * m.raw[j][i], m.raw[j][j]));
    return angles;
}

// The short way round.
static versors blend_rotations(versors from, versors to, float share) {
    versors step = glms_quat_mul(glms_quat_conjugate(from), to);
    vec3s axis = glms_vec3_scale(v3(step.x, step.y, step.z), copysignf(1, step.w));
    return glms_quat_mul(from, glms_quatv(2 * share * atan2f(glms_vec3_norm(axis), fabsf(step.w)), v3_unit(axis)));
}

static float signed_power(float value, float power) {
    return power == 0 ? 1 : copysignf(powf(fabsf(value), power), value);
}

// Lays a track over what the layers below give.
static vec3s apply_track(const fbx_take *take, const fbx_track *track, vec3s below, int order, double time) {
    const fbx_layer *layer = &take->layers.items[track->layer];
    bool multiplies = track->property == FBX_SCALING && layer->multiplies_scale;
    vec3s own = layer->mode == ADDS ? glms_vec3_fill(multiplies) : below;
    for (int i = 0; i < 3; i++) {
        double value = fbx_curve_sample(&track->curves[i], time);
        own.raw[i] = fabs(value) < 1e15 ? (float)value : own.raw[i];
    }
    if (layer->mode == OVERRIDES)
        return own;
    const fbx_track *weights = find_track(take, layer->object, FBX_LAYER_WEIGHT, NULL);
    double percent = weights ? fbx_curve_sample(weights->curves, time) : NAN;
    float weight = (float)fmin(fmax(isnan(percent) ? layer->weight : percent, 0), 100) / 100;
    if (track->property == FBX_ROTATION && layer->composes_rotation) {
        versors from = fbx_take_rotation(below, order), to = fbx_take_rotation(own, order);
        return to_degrees(blend_rotations(from, layer->mode == ADDS ? glms_quat_mul(from, to) : to, weight), order);
    }
    float kept = layer->mode == ADDS ? 1 : 1 - weight;
    for (int i = 0; i < 3; i++)
        own.raw[i] = multiplies ? signed_power(below.raw[i], kept) * signed_power(own.raw[i], weight)
                                : below.raw[i] * kept + own.raw[i] * weight;
    return own;
}

vec3s fbx_take_sample(const fbx_take *take, const fbx_object *object, fbx_property property, vec3s rest, int order,
                      double time) {
    enum { MOST_LAYERS = 256 };
    const fbx_track *tracks[MOST_LAYERS];
    int count = 0;
    for (const fbx_track *track = NULL; count < MOST_LAYERS && (track = find_track(take, object, property, track));)
        tracks[count++] = track;
    while (count-- > 0)
        rest = apply_track(take, tracks[count], rest, order, time);
    return rest;
}

static void add_time(fbx_take *take, double time) {
    take->failed |= take->failed || ++*take->sample_count > MOST_SAMPLES ||
                    !array_push(&take->times, fmin(fmax(time, take->start), take->stop));
}

static void add_samples(fbx_take *take, double from, double to) {
    double first = ceil(fmax(from - take->start, 0) * CLIP_SAMPLE_RATE + 0.1);
    double end = (fmin(to, take->stop) - take->start) * CLIP_SAMPLE_RATE - 0.1;
    for (int i = 0; first + i < end && isfinite(end) && !take->failed; i++)
        add_time(take, take->start + (first + i) / CLIP_SAMPLE_RATE);
}

static void add_curve_times(fbx_take *take, const fbx_curve *curve, bool curved) {
    for (const fbx_key *key = curve->keys; curve->count > 0 && key < curve->keys + curve->count; key++) {
        add_time(take, key->time);
        if (key == curve->keys && curve->before.kind != FBX_HOLD)
            add_samples(take, take->start, key->time);
        if (key + 1 == curve->keys + curve->count) {
            if (curve->after.kind != FBX_HOLD)
                add_samples(take, key->time, take->stop);
        } else if (key->value == key[1].value && key->slopes[1] == 0 && key[1].slopes[0] == 0) {
            continue;
        } else if (key->join == FBX_STEP) {
            add_time(take, fmax(key->time, key[1].time - CLIP_STEP_SECONDS));
        } else if (key->join == FBX_EARLY_STEP) {
            add_time(take, fmin(key->time + CLIP_STEP_SECONDS, key[1].time));
        } else if ((curved || key->join == FBX_CUBIC) && (key[1].time - key->time) * 23 > 1) {
            // Keys at 24 frames a second or more are taken as baked.
            add_samples(take, key->time, key[1].time);
        }
    }
}

bool fbx_take_add_times(fbx_take *take, const fbx_object *object, fbx_property property, bool curved) {
    const fbx_track *top = find_track(take, object, property, NULL);
    for (const fbx_track *track = top; track; track = find_track(take, object, property, track)) {
        const fbx_track *weights = find_track(take, take->layers.items[track->layer].object, FBX_LAYER_WEIGHT, NULL);
        if (weights)
            add_curve_times(take, weights->curves, true);
        for (int i = 0; i < 3; i++)
            add_curve_times(take, &track->curves[i], curved || top->layer > 0);
    }
    return top;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

sb_result fbx_take_sort_times(fbx_take *take, sb_error *error) {
    add_time(take, take->start);
    add_time(take, isinf(take->stop) ? take->start : take->stop);
    if (take->failed)
        return *take->sample_count > MOST_SAMPLES
                   ? error_set(error, SB_ERROR_LIMIT, "its clips have more keys than the limit of %d", MOST_SAMPLES)
                   : error_memory(error);
    double *times = take->times.items;
    qsort(times, take->times.count, sizeof *times, compare_times);
    size_t kept = 1;
    // Of times that differ only by rounding, the last stays, since a step is taken by then.
    for (size_t i = 1; i < take->times.count; i++) {
        kept += times[i] > times[kept - 1] + 1e-7;
        times[kept - 1] = times[i];
    }
    *take->sample_count -= take->times.count - kept;
    take->times.count = kept;
    return SB_OK;
}
