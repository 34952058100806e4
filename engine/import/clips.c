#include "import/clips.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/accessor.h"

#include <string.h>

// Exported clips often key every scale, with no more change than this share.
#define SCALE_NOISE 1e-4f

typedef struct clip_reader {
    model_file *file;
    model *model;
    node_tree *tree;
    ARRAY(const cJSON *) samplers; // of the clip that is being read
    size_t value_count;
} clip_reader;

static int find_word(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static sb_result check_keys(const animation_track *track, size_t value_count, sb_error *error) {
    for (uint32_t k = 0; k < track->key_count; k++)
        if (!isfinite(track->times[k]) || (k > 0 && track->times[k] < track->times[k - 1]))
            return error_set(error, SB_ERROR_FORMAT, "its times are not finite or not in order");
    for (size_t i = 0; i < value_count; i++)
        if (!(fabsf(track->values[i]) < 1e15f))
            return error_set(error, SB_ERROR_FORMAT, "one of its values is not finite, or beyond 1e15");
    return SB_OK;
}

static sb_result read_keys(clip_reader *reader, const cJSON *sampler, animation_track *track, sb_error *error) {
    const document *document = &reader->model->source.document;
    const char *name = document_text(sampler, "interpolation");
    int interpolation = *name ? find_word(name, (const char *const[]){"LINEAR", "STEP", "CUBICSPLINE", NULL}) : 0;
    if (interpolation < 0)
        return error_set(error, SB_ERROR_FORMAT, "its interpolation %.40s is not one of glTF's", name);
    accessor times, values;
    TRY(accessor_open(document, document_index(document_member(sampler, "input")), &times, error));
    TRY(accessor_open(document, document_index(document_member(sampler, "output")), &values, error));
    track->interpolation = (animation_interpolation)interpolation;
    track->key_count = times.count;
    size_t count = (size_t)times.count * track->width * (interpolation == ANIMATION_CUBIC_SPLINE ? 3 : 1);
    if (count == 0 || count != (size_t)values.count * (size_t)values.width)
        return error_set(error, SB_ERROR_FORMAT, "its values do not match its %u keys", times.count);
    if ((reader->value_count += count + times.count) > CLIPS_MAX_VALUES)
        return error_set(error, SB_ERROR_LIMIT, "its clips hold more numbers than the limit of %u", CLIPS_MAX_VALUES);
    track->times = memory_alloc(times.count * sizeof *track->times);
    track->values = memory_alloc(count * sizeof *track->values);
    if (!track->times || !track->values)
        return error_memory(error);
    accessor_read_floats(&times, 1, track->times);
    accessor_read_floats(&values, values.width, track->values);
    return check_keys(track, count, error);
}

static sb_result read_channel(clip_reader *reader, const cJSON *channel, animation_clip *clip, sb_error *error) {
    const cJSON *target = document_member(channel, "target");
    const char *name = document_text(target, "path");
    int path = find_word(name, (const char *const[]){"translation", "rotation", "scale", "weights", NULL});
    if (path < 0)
        return error_set(error, SB_ERROR_FORMAT, "it animates %.100s, and only nodes and morph weights are played",
                         *name && strcmp(name, "pointer") != 0 ? name : "a property through KHR_animation_pointer");
    animation_track track = {.node = nodes_find(reader->tree, document_member(target, "node")),
                             .path = (animation_path)path};
    if (track.node == ANIMATION_NONE)
        return SB_OK;
    track.width = path == ANIMATION_WEIGHTS    ? reader->model->animation.nodes.items[track.node].weight_count
                  : path == ANIMATION_ROTATION ? 4
                                               : 3;
    int64_t sampler = document_index(document_member(channel, "sampler"));
    if (sampler < 0 || (size_t)sampler >= reader->samplers.count)
        return error_set(error, SB_ERROR_FORMAT, "its sampler is not in the file");
    sb_result result = read_keys(reader, reader->samplers.items[sampler], &track, error);
    if (result == SB_OK && array_push(&clip->tracks, track)) {
        clip->duration = fmaxf(clip->duration, track.times[track.key_count - 1]);
        return SB_OK;
    }
    memory_free(track.times);
    memory_free(track.values);
    return result == SB_OK ? error_memory(error) : result;
}

static sb_result read_clip(clip_reader *reader, const cJSON *json, animation_clip *clip, sb_error *error) {
    const cJSON *samplers = document_member(json, "samplers"), *channels = document_member(json, "channels"), *item;
    if (!(clip->name = text_as_utf8(document_text(json, "name"))))
        return error_memory(error);
    reader->samplers.count = 0;
    cJSON_ArrayForEach(item, samplers) {
        if (!array_push(&reader->samplers, item))
            return error_memory(error);
    }
    cJSON_ArrayForEach(item, channels) {
        sb_error cause;
        sb_result result = read_channel(reader, item, clip, &cause);
        if (result == SB_ERROR_FORMAT)
            model_file_warn(reader->file, "clip %zu ('%s'): a channel is not played: %s",
                            reader->model->animation.clips.count - 1, clip->name, cause.message);
        else if (result != SB_OK)
            return error_set(error, result, "%s", cause.message);
    }
    return SB_OK;
}

static bool changes_scale(const animation_track *track, vec3s rest) {
    bool cubic = track->interpolation == ANIMATION_CUBIC_SPLINE;
    for (size_t i = 0; i < (size_t)track->key_count * (cubic ? 9 : 3); i++) {
        bool tangent = cubic && i / 3 % 3 != 1;
        if (fabsf(track->values[i] - (tangent ? 0 : rest.raw[i % 3])) > SCALE_NOISE * fabsf(rest.raw[i % 3]))
            return true;
    }
    return false;
}

// Whether the transform keeps angles, so that a rotation below it is still a rotation in the world.
static bool is_conformal(mat4s transform) {
    mat3s axes = glms_mat4_pick3(transform), products = glms_mat3_mul(glms_mat3_transpose(axes), axes);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (fabsf(products.raw[i][j] - (i == j ? products.m00 : 0)) > 2 * SCALE_NOISE * products.m00)
                return false;
    return true;
}

static void mark_track(const animation *animation, const animation_track *track, tree_node *nodes) {
    const animation_node *driven = &animation->nodes.items[track->node];
    tree_node *node = &nodes[track->node];
    node->morphs |= track->path == ANIMATION_WEIGHTS;
    node->moves |= track->path != ANIMATION_WEIGHTS;
    if (track->path == ANIMATION_SCALE)
        node->distorts |= changes_scale(track, driven->rest.scale);
    if (track->path == ANIMATION_ROTATION && driven->parent != ANIMATION_NONE)
        node->distorts |= !is_conformal(nodes[driven->parent].world);
}

// glTF forbids a matrix on a node that is animated. A converted file keeps its matrices until the tree has been read,
// since splitting them rounds the still pose.
static void replace_matrix(document *document, cJSON *node, const animation_transform *rest) {
    if (!document_member(node, "matrix"))
        return;
    cJSON_DeleteItemFromObjectCaseSensitive(node, "matrix");
    json_floats(&document->json, node, "translation", rest->translation.raw, 3);
    json_floats(&document->json, node, "rotation", rest->rotation.raw, 4);
    json_floats(&document->json, node, "scale", rest->scale.raw, 3);
}

static void mark_nodes(model *model, node_tree *tree) {
    const animation *animation = &model->animation;
    tree_node *nodes = tree->nodes.items;
    for (size_t c = 0; c < animation->clips.count; c++)
        for (size_t t = 0; t < animation->clips.items[c].tracks.count; t++)
            mark_track(animation, &animation->clips.items[c].tracks.items[t], nodes);
    for (size_t n = 0; n < tree->nodes.count; n++) {
        uint32_t parent = animation->nodes.items[n].parent;
        if (model->source.converted && (nodes[n].moves || nodes[n].morphs))
            replace_matrix(&model->source.document, nodes[n].json, &animation->nodes.items[n].rest);
        nodes[n].moves |= parent != ANIMATION_NONE && nodes[parent].moves;
        nodes[n].distorts |= parent != ANIMATION_NONE && nodes[parent].distorts;
    }
}

sb_result clips_read(model_file *file, model *model, node_tree *tree, sb_error *error) {
    clip_reader reader = {.file = file, .model = model, .tree = tree};
    const document *document = &model->source.document;
    sb_result result = SB_OK;
    for (size_t c = 0; c < document->lists[DOCUMENT_ANIMATIONS].count && result == SB_OK; c++)
        result = array_push(&model->animation.clips, (animation_clip){0})
                     ? read_clip(&reader, document->lists[DOCUMENT_ANIMATIONS].items[c],
                                 &model->animation.clips.items[c], error)
                     : error_memory(error);
    memory_free(reader.samplers.items);
    TRY(result);
    mark_nodes(model, tree);
    return animation_index_clips(&model->animation) ? SB_OK : error_memory(error);
}
