#include "import/clip_writer.h"

#include "base/memory.h"
#include "import/nodes.h"
#include "scene/accessor.h"

#include <stdlib.h>
#include <string.h>

// glTF wants times that start at 0 or later and always rise, so a key replaces one that is not earlier.
void clip_writer_add_key(clip_writer *writer, double seconds, const float *value, size_t width) {
    float time = (float)fmin(fmax(seconds, 0), 1e15);
    if (writer->times.count > 0 && time <= writer->times.items[writer->times.count - 1]) {
        time = writer->times.items[--writer->times.count];
        writer->values.count -= width;
    }
    if (!array_reserve(&writer->values, width) || !array_push(&writer->times, time)) {
        writer->document->json.failed = true;
        return;
    }
    memcpy(writer->values.items + writer->values.count, value, width * sizeof *value);
    writer->values.count += width;
}

void clip_writer_add_channel(clip_writer *writer, int node, const char *path, int width) {
    document *document = writer->document;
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

void clip_writer_add_weight(clip_writer *writer, double time, unsigned target, double weight) {
    if (isfinite(time) && fabs(weight) < 1e9)
        writer->document->json.failed |= !array_push(&writer->weight_keys, (weight_key){time, target, (float)weight});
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

void clip_writer_add_weights(clip_writer *writer, int node) {
    document *document = writer->document;
    const cJSON *mesh = document_follow(document, DOCUMENT_MESHES, document_at(document, DOCUMENT_NODES, node), "mesh");
    weight_key *keys = writer->weight_keys.items;
    size_t width = nodes_count_morphs(mesh), count = writer->weight_keys.count;
    writer->weight_keys.count = 0;
    if (width == 0 || count == 0)
        return;
    float *weights = memory_calloc(count, width * sizeof *weights);
    document->json.failed |= !weights;
    qsort(keys, count, sizeof *keys, compare_times);
    for (unsigned target = 0; weights && target < width; target++) {
        const cJSON *rest = cJSON_GetArrayItem(document_member(mesh, "weights"), (int)target);
        fill_weights(keys, count, target, rest ? (float)rest->valuedouble : 0, width, weights + target);
    }
    for (size_t k = 0; weights && k < count; k++)
        clip_writer_add_key(writer, keys[k].time, weights + k * width, width);
    clip_writer_add_channel(writer, node, "weights", 1);
    memory_free(weights);
}

void clip_writer_finish(clip_writer *writer) {
    memory_free(writer->times.items);
    memory_free(writer->values.items);
    memory_free(writer->weight_keys.items);
}
