// Adding a clip of linear tracks to the document. Running out of memory sets the document's `json.failed`.
#pragma once

#include "scene/document.h"

#define CLIP_SAMPLE_RATE 120   // a second, where a straight line will not do. It meets every frame at 24, 30 and 60
#define CLIP_STEP_SECONDS 1e-3 // a step becomes a ramp this long

typedef struct weight_key {
    double time;
    unsigned target;
    float weight;
} weight_key;

// Start it with its first two members, and finish it when done. Times are in seconds.
typedef struct clip_writer {
    document *document;
    const char *name;
    cJSON *clip; // made with its first channel, since glTF allows no empty one
    int channel_count;
    ARRAY(float) times, values;
    ARRAY(weight_key) weight_keys;
} clip_writer;

void clip_writer_add_key(clip_writer *writer, double seconds, const float *value, size_t width);
// Turns the keys that were added into a channel. `width` is that of its accessor.
void clip_writer_add_channel(clip_writer *writer, int node, const char *path, int width);

// Adds a key for one morph target. Each target may have keys at times of its own, in any order.
void clip_writer_add_weight(clip_writer *writer, double time, unsigned target, double weight);
// Turns those into a channel.
void clip_writer_add_weights(clip_writer *writer, int node);

void clip_writer_finish(clip_writer *writer);
