#include "import/assimp_clips.h"

#include "import/assimp_morphs.h"
#include "import/nodes.h"
#include "scene/accessor.h"

#include <stdlib.h>
#include <string.h>

typedef struct weight_key {
    double time; // ticks
    unsigned target;
    float weight;
} weight_key;

typedef struct clip_writer {
    const assimp_scene *scene;
    const struct aiAnimation *from;
    const char *name;
    cJSON *clip; // made with its first channel, since glTF allows no empty one
    int channel_count;
    ARRAY(float) times, values;
    ARRAY(weight_key) weight_keys; // of one node, in any order
} clip_writer;

// glTF wants times that start at 0 or later and always rise, so a key replaces one that is not earlier.
static void add_key(clip_writer *writer, double ticks, const float *value, size_t width) {
    double rate = writer->from->mTicksPerSecond > 0 ? writer->from->mTicksPerSecond : 25;
    float time = (float)fmin(fmax(ticks / rate, 0), 1e15);
    if (writer->times.count > 0 && time <= writer->times.items[writer->times.count - 1]) {
        time = writer->times.items[--writer->times.count];
        writer->values.count -= width;
    }
    if (!array_reserve(&writer->values, width) || !array_push(&writer->times, time)) {
        writer->scene->document->json.failed = true;
        return;
    }
    memcpy(writer->values.items + writer->values.count, value, width * sizeof *value);
    writer->values.count += width;
}

// Turns the keys that were added into a channel.
static void add_channel(clip_writer *writer, int node, const char *path, int width) {
    document *document = writer->scene->document;
    json *json = &document->json;
    if (writer->times.count == 0)
        return;
    if (!writer->clip) {
        document_add(document, DOCUMENT_ANIMATIONS, &writer->clip);
        json_text(json, writer->clip, "name", writer->name);
        json_array(json, writer->clip, "channels");
        json_array(json, writer->clip, "samplers");
    }
    cJSON *sampler = json_object(json, document_member(writer->clip, "samplers"), NULL);
    json_number(json, sampler, "input",
                accessor_add(document, writer->times.items, (uint32_t)writer->times.count, GLTF_FLOAT, 1, true));
    json_number(json, sampler, "output",
                accessor_add(document, writer->values.items, (uint32_t)(writer->values.count / (size_t)width),
                             GLTF_FLOAT, width, false));
    cJSON *channel = json_object(json, document_member(writer->clip, "channels"), NULL);
    json_number(json, channel, "sampler", writer->channel_count++);
    cJSON *target = json_object(json, channel, "target");
    json_number(json, target, "node", node);
    json_text(json, target, "path", path);
    writer->times.count = writer->values.count = 0;
}

static void add_vector_channel(clip_writer *writer, int node, const char *path, const struct aiVectorKey *keys,
                               unsigned count) {
    for (unsigned k = 0; k < count; k++)
        add_key(writer, keys[k].mTime, assimp_vector(keys[k].mValue).raw, 3);
    add_channel(writer, node, path, 3);
}

static void warn_of_missing(const clip_writer *writer, const char *name) {
    model_file_warn(writer->scene->file, "clip '%s': it animates '%s', which is not in the scene", writer->name, name);
}

static void add_node_channels(clip_writer *writer, const struct aiNodeAnim *from) {
    if (assimp_morphs_is_target(from->mNodeName.data))
        return;
    int node = assimp_scene_find(writer->scene, from->mNodeName.data, 0);
    if (node < 0) {
        warn_of_missing(writer, from->mNodeName.data);
        return;
    }
    add_vector_channel(writer, node, "translation", from->mPositionKeys, from->mNumPositionKeys);
    for (unsigned k = 0; k < from->mNumRotationKeys; k++) {
        struct aiQuaternion turn = from->mRotationKeys[k].mValue;
        add_key(writer, from->mRotationKeys[k].mTime,
                glms_quat_normalize(glms_quat_init(turn.x, turn.y, turn.z, turn.w)).raw, 4);
    }
    add_channel(writer, node, "rotation", 4);
    add_vector_channel(writer, node, "scale", from->mScalingKeys, from->mNumScalingKeys);
}

static void add_weight_key(clip_writer *writer, double time, unsigned target, double weight) {
    if (isfinite(time) && fabs(weight) < 1e9)
        writer->scene->document->json.failed |=
            !array_push(&writer->weight_keys, (weight_key){time, target, (float)weight});
}

static int compare_times(const void *a, const void *b) {
    const weight_key *one = a, *other = b;
    return (one->time > other->time) - (one->time < other->time);
}

// Each target has keys at its own times. `weights` gets its value at the time of every key, `width` floats apart.
static void fill_weights(const weight_key *keys, size_t count, unsigned target, float rest, size_t width,
                         float *weights) {
    const weight_key *before = NULL, *after = keys;
    for (size_t k = 0; k < count; k++) {
        for (; after < keys + count && (after->target != target || after->time <= keys[k].time); after++)
            before = after->target == target ? after : before;
        if (before && after < keys + count)
            weights[k * width] = glm_lerp(before->weight, after->weight,
                                          (float)((keys[k].time - before->time) / (after->time - before->time)));
        else
            weights[k * width] = before ? before->weight : after < keys + count ? after->weight : rest;
    }
}

// Turns the weight keys that were added into a channel. False if the node has no morph targets.
static bool add_weights_channel(clip_writer *writer, int node) {
    document *document = writer->scene->document;
    const cJSON *mesh = document_follow(document, DOCUMENT_MESHES, assimp_scene_json(writer->scene, node), "mesh");
    weight_key *keys = writer->weight_keys.items;
    size_t width = nodes_count_morphs(mesh), count = writer->weight_keys.count;
    writer->weight_keys.count = 0;
    if (width == 0 || count == 0)
        return width > 0;
    float *weights = calloc(count, width * sizeof *weights);
    document->json.failed |= !weights;
    qsort(keys, count, sizeof *keys, compare_times);
    for (unsigned target = 0; weights && target < width; target++) {
        const cJSON *rest = cJSON_GetArrayItem(document_member(mesh, "weights"), (int)target);
        fill_weights(keys, count, target, rest ? (float)rest->valuedouble : 0, width, weights + target);
    }
    for (size_t k = 0; weights && k < count; k++)
        add_key(writer, keys[k].time, weights + k * width, width);
    add_channel(writer, node, "weights", 1);
    free(weights);
    return true;
}

// For FBX, assimp puts a star and a number after the node's name.
static void add_morph_channel(clip_writer *writer, const struct aiMeshMorphAnim *from) {
    struct aiString name = from->mName;
    char *star = strrchr(name.data, '*');
    if (star && assimp_scene_find(writer->scene, name.data, 0) < 0)
        *star = 0;
    for (const struct aiMeshMorphKey *key = from->mKeys; key < from->mKeys + from->mNumKeys; key++)
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
            add_weight_key(writer, key->mTime, key->mValues[i], key->mWeights[i]);
    if (!add_weights_channel(writer, assimp_scene_find(writer->scene, name.data, 0)))
        warn_of_missing(writer, name.data);
}

// In a DAE file, a weight is the X translation of the child that stands for its target.
static void add_target_channels(clip_writer *writer, int node) {
    const struct aiNode *child;
    for (unsigned target = 0; (child = assimp_morphs_child(writer->scene->nodes.items[node].node, target)); target++)
        for (unsigned c = 0; c < writer->from->mNumChannels; c++) {
            const struct aiNodeAnim *from = writer->from->mChannels[c];
            bool own = strcmp(from->mNodeName.data, child->mName.data) == 0;
            for (unsigned k = 0; own && k < from->mNumPositionKeys; k++)
                add_weight_key(writer, from->mPositionKeys[k].mTime, target, from->mPositionKeys[k].mValue.x);
        }
    if (writer->weight_keys.count > 0)
        add_weights_channel(writer, node);
}

// assimp puts the name of a DAE file's first animation and an underscore before every name, so "walk" and "run" come
// as "walk_walk" and "walk_run".
static const char *clip_name(const assimp_scene *scene, const struct aiAnimation *from) {
    const char *first = scene->scene->mAnimations[0]->mName.data, *name = from->mName.data;
    size_t half = strlen(first) / 2;
    bool doubled = first[half] == '_' && strncmp(first, first + half + 1, half) == 0;
    return scene->file->format == FORMAT_DAE && doubled && strncmp(name, first, half + 1) == 0 ? name + half + 1 : name;
}

void assimp_clips_add(const assimp_scene *scene) {
    for (unsigned a = 0; a < scene->scene->mNumAnimations; a++) {
        clip_writer writer = {.scene = scene, .from = scene->scene->mAnimations[a]};
        writer.name = clip_name(scene, writer.from);
        for (unsigned c = 0; c < writer.from->mNumChannels; c++)
            add_node_channels(&writer, writer.from->mChannels[c]);
        for (unsigned c = 0; c < writer.from->mNumMorphMeshChannels; c++)
            add_morph_channel(&writer, writer.from->mMorphMeshChannels[c]);
        for (size_t n = 0; scene->file->format == FORMAT_DAE && n < scene->nodes.count; n++)
            add_target_channels(&writer, (int)n);
        free(writer.times.items);
        free(writer.values.items);
        free(writer.weight_keys.items);
    }
}
