#include "import/assimp_clips.h"

#include "import/assimp_morphs.h"
#include "import/clip_writer.h"

#include <string.h>

static double to_seconds(const struct aiAnimation *clip, double ticks) {
    return ticks / (clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : 25);
}

static void add_node_channels(clip_writer *writer, const struct aiAnimation *clip, const struct aiNodeAnim *from,
                              int node) {
    for (const struct aiVectorKey *key = from->mPositionKeys; key != from->mPositionKeys + from->mNumPositionKeys;
         key++)
        clip_writer_add_key(writer, to_seconds(clip, key->mTime), assimp_vector(key->mValue).raw, 3);
    clip_writer_add_channel(writer, node, "translation", 3);
    for (unsigned k = 0; k < from->mNumRotationKeys; k++) {
        struct aiQuaternion turn = from->mRotationKeys[k].mValue;
        clip_writer_add_key(writer, to_seconds(clip, from->mRotationKeys[k].mTime),
                            glms_quat_normalize(glms_quat_init(turn.x, turn.y, turn.z, turn.w)).raw, 4);
    }
    clip_writer_add_channel(writer, node, "rotation", 4);
    for (const struct aiVectorKey *key = from->mScalingKeys; key != from->mScalingKeys + from->mNumScalingKeys; key++)
        clip_writer_add_key(writer, to_seconds(clip, key->mTime), assimp_vector(key->mValue).raw, 3);
    clip_writer_add_channel(writer, node, "scale", 3);
}

// In a DAE file, a weight is the X translation of the child that stands for its target.
static void add_weights(clip_writer *writer, const struct aiAnimation *clip, const struct aiNode *own, int node) {
    const struct aiNode *child;
    for (unsigned target = 0; (child = assimp_morphs_child(own, target)); target++)
        for (unsigned c = 0; c < clip->mNumChannels; c++) {
            const struct aiNodeAnim *from = clip->mChannels[c];
            bool drives = strcmp(from->mNodeName.data, child->mName.data) == 0;
            for (unsigned k = 0; drives && k < from->mNumPositionKeys; k++)
                clip_writer_add_weight(writer, to_seconds(clip, from->mPositionKeys[k].mTime), target,
                                       from->mPositionKeys[k].mValue.x);
        }
    clip_writer_add_weights(writer, node);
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
        const struct aiAnimation *clip = scene->scene->mAnimations[a];
        clip_writer writer = {.document = scene->document, .name = clip_name(scene, clip)};
        for (unsigned c = 0; c < clip->mNumChannels; c++) {
            const char *name = clip->mChannels[c]->mNodeName.data;
            int node = assimp_scene_find(scene, name, 0);
            if (node >= 0)
                add_node_channels(&writer, clip, clip->mChannels[c], node);
            else if (!assimp_morphs_is_target(name))
                model_file_warn(scene->file, "clip '%s': it animates '%s', which is not in the scene", writer.name,
                                name);
        }
        for (size_t n = 0; n < scene->nodes.count; n++)
            add_weights(&writer, clip, scene->nodes.items[n].node, (int)n);
        clip_writer_finish(&writer);
    }
}
