#include "import/assimp_clips.h"

#include "import/nodes.h"
#include "scene/accessor.h"

#include <stdlib.h>
#include <string.h>

typedef struct clip_writer {
    const assimp_scene *scene;
    const struct aiAnimation *from;
    cJSON *clip; // made with its first channel, since glTF allows no empty one
    int channel_count;
    ARRAY(float) times, values;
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
        json_text(json, writer->clip, "name", writer->from->mName.data);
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
    model_file_warn(writer->scene->file, "clip '%s': it animates '%s', which is not in the scene",
                    writer->from->mName.data, name);
}

static void add_node_channels(clip_writer *writer, const struct aiNodeAnim *from) {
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

// A key lists only the targets that it sets. The others are interpolated between their own keys.
static void fill_weights(const struct aiMeshMorphAnim *from, size_t width, float *weights) {
    for (size_t target = 0; target < width; target++) {
        size_t next = 0; // the first key after the last one that set this target
        for (size_t k = 0; k < from->mNumKeys; k++) {
            const struct aiMeshMorphKey *key = &from->mKeys[k];
            unsigned at = 0;
            while (at < key->mNumValuesAndWeights && key->mValues[at] != target)
                at++;
            if (at == key->mNumValuesAndWeights) {
                weights[k * width + target] = next ? weights[(next - 1) * width + target] : 0;
                continue;
            }
            float to = (float)fmin(fmax(key->mWeights[at], -1e9), 1e9);
            float start = next ? weights[(next - 1) * width + target] : to;
            double start_time = from->mKeys[next ? next - 1 : 0].mTime, span = key->mTime - start_time;
            for (; next <= k; next++)
                weights[next * width + target] =
                    glm_lerp(start, to, span > 0 ? (float)((from->mKeys[next].mTime - start_time) / span) : 1);
        }
    }
}

// For FBX, assimp puts a star and a number after the node's name.
static void add_morph_channel(clip_writer *writer, const struct aiMeshMorphAnim *from) {
    const assimp_scene *scene = writer->scene;
    struct aiString name = from->mName;
    char *star = strrchr(name.data, '*');
    if (star && assimp_scene_find(scene, name.data, 0) < 0)
        *star = 0;
    int node = assimp_scene_find(scene, name.data, 0);
    size_t width =
        nodes_count_morphs(document_follow(scene->document, DOCUMENT_MESHES, assimp_scene_json(scene, node), "mesh"));
    if (width == 0) {
        warn_of_missing(writer, name.data);
        return;
    }
    float *weights = calloc(from->mNumKeys * width + 1, sizeof *weights);
    if (!weights) {
        scene->document->json.failed = true;
        return;
    }
    fill_weights(from, width, weights);
    for (size_t k = 0; k < from->mNumKeys; k++)
        add_key(writer, from->mKeys[k].mTime, weights + k * width, width);
    add_channel(writer, node, "weights", 1);
    free(weights);
}

void assimp_clips_add(const assimp_scene *scene) {
    for (unsigned a = 0; a < scene->scene->mNumAnimations; a++) {
        clip_writer writer = {.scene = scene, .from = scene->scene->mAnimations[a]};
        for (unsigned c = 0; c < writer.from->mNumChannels; c++)
            add_node_channels(&writer, writer.from->mChannels[c]);
        for (unsigned c = 0; c < writer.from->mNumMorphMeshChannels; c++)
            add_morph_channel(&writer, writer.from->mMorphMeshChannels[c]);
        free(writer.times.items);
        free(writer.values.items);
    }
}
