#include "import/dae_animation.h"

#include "base/hash.h"
#include "base/memory.h"
#include "import/clip_writer.h"
#include "import/fbx_curve.h"

#include <math.h>

enum { MOST_NUMBERS = 1 << 24 }; // that are added to a whole file

typedef ARRAY(double) numbers;

// One sampler, as a curve for each number of its output. COLLADA's curves are a subset of FBX's.
typedef struct sampler_reader {
    dae_xml *xml;
    numbers times, values, tangents[2];
    size_t width;
    fbx_curve curve;
    size_t written; // in the whole file
    bool full;      // a sampler would have passed the limit on that
} sampler_reader;

static void read_numbers(sampler_reader *reader, const xmlNode *sampler, const char *semantic, numbers *to) {
    to->count = 0;
    words text = dae_content(dae_array(reader->xml, sampler, semantic));
    for (double number; words_number(words_next(&text), false, &number) && fabs(number) < 1e15;)
        reader->xml->failed |= !array_push(to, number);
}

// A Bézier tangent is a point in time and value, or a value alone. A Hermite one is a direction, three times as long.
static void read_tangent(const sampler_reader *reader, size_t index, size_t component, int side, bool hermite) {
    fbx_key *key = &reader->curve.keys[index];
    const numbers *given = &reader->tangents[side];
    bool timed = given->count == 2 * reader->values.count;
    const double *at = given->items + (index * reader->width + component) * (timed ? 2 : 1);
    double span = key[side ? 1 : -1].time - key->time;
    double run = !timed ? span / 3 : hermite ? copysign(at[0] / 3, span) : at[0] - key->time;
    double rise = hermite ? at[timed] / (side ? 3 : -3) : at[timed] - key->value;
    key->slopes[side] = run * span > 0 ? rise / run : 0;
    key->weights[side] = run * span > 0 ? fmin(run / span, 1) : 0;
}

// False if straight lines join all of its keys.
static bool read_curve(sampler_reader *reader, const xmlNode *sampler, size_t component) {
    fbx_key *keys = reader->curve.keys;
    bool has_tangents = true, bends = false;
    for (int side = 0; side < 2; side++)
        has_tangents &= reader->tangents[side].count == reader->values.count ||
                        reader->tangents[side].count == 2 * reader->values.count;
    for (size_t k = 0; k < reader->curve.count; k++)
        keys[k] =
            (fbx_key){reader->times.items[k], reader->values.items[k * reader->width + component], .join = FBX_LINE};
    words text = dae_content(dae_array(reader->xml, sampler, "INTERPOLATION"));
    for (size_t k = 0; k + 1 < reader->curve.count; k++) {
        words kind = words_next(&text);
        bool hermite = words_equal(kind, "HERMITE"), cubic = has_tangents && (hermite || words_equal(kind, "BEZIER"));
        keys[k].join = cubic ? FBX_CUBIC : words_equal(kind, "STEP") ? FBX_STEP : FBX_LINE;
        bends |= keys[k].join != FBX_LINE;
        for (int side = 0; cubic && side < 2; side++)
            read_tangent(reader, k + !side, component, side, hermite);
    }
    return bends;
}

// Points an input at a copy of its source that has these numbers, since other samplers may share the old one.
static void replace_source(sampler_reader *reader, xmlNode *input, const numbers *values, size_t keys) {
    dae_xml *xml = reader->xml;
    xmlNode *copy = xmlCopyNode(dae_follow(xml, input, "source"), 1), *array = xmlFirstElementChild(copy);
    xmlNode *accessor = dae_child(dae_child(copy, "technique_common"), "accessor");
    char *text = memory_alloc(values->count * 20 + 1), *end = text, word[40];
    xml->failed |= !copy || !text;
    for (size_t i = 0; text && i < values->count; i++)
        end += snprintf(end, 20, "%.9g ", values->items[i]);
    if (!xml->failed && accessor) {
        xmlNodeSetContent(array, BAD_CAST text);
        snprintf(word, sizeof word, "%zu", values->count);
        dae_set(xml, array, "count", word);
        snprintf(word, sizeof word, "%zu", keys);
        dae_set(xml, accessor, "count", word);
        snprintf(word, sizeof word, "#sampled-array-%zu", reader->written += values->count);
        dae_set(xml, array, "id", word + 1);
        dae_set(xml, accessor, "source", word);
        snprintf(word, sizeof word, "#sampled-%zu", reader->written);
        dae_set(xml, copy, "id", word + 1);
        dae_set(xml, input, "source", word);
    }
    if (copy)
        xmlAddPrevSibling(input->parent, copy);
    memory_free(text);
}

// Keys at 24 frames a second or more are taken as baked.
static bool list_times(sampler_reader *reader, numbers *times) {
    bool room = true;
    for (const fbx_key *key = reader->curve.keys; room && key < reader->curve.keys + reader->curve.count; key++) {
        double span = key->join == FBX_LINE ? 0 : key[1].time - key->time;
        int pieces = key->join == FBX_CUBIC && span * 23 > 1 ? (int)fmin(round(span * CLIP_SAMPLE_RATE), 1e9) : 1;
        for (int i = 0; room && i < pieces; i++) {
            bool fits = reader->written + times->count * (reader->width + 1) < MOST_NUMBERS;
            reader->full |= !fits;
            room = fits && array_push(times, key->time + span * i / pieces);
        }
        if (key->join == FBX_STEP && span > CLIP_STEP_SECONDS)
            room &= array_push(times, key[1].time - CLIP_STEP_SECONDS);
    }
    return room;
}

// A sampler that would pass the limit keeps its straight lines.
static void restate_sampler(sampler_reader *reader, xmlNode *sampler) {
    read_numbers(reader, sampler, "INPUT", &reader->times);
    read_numbers(reader, sampler, "OUTPUT", &reader->values);
    read_numbers(reader, sampler, "IN_TANGENT", &reader->tangents[0]);
    read_numbers(reader, sampler, "OUT_TANGENT", &reader->tangents[1]);
    size_t count = reader->times.count, width = reader->width = count ? reader->values.count / count : 0;
    if (width == 0 || width > 16 || width * count != reader->values.count)
        return;
    reader->curve = (fbx_curve){memory_calloc(count, sizeof(fbx_key)), count, 0, {FBX_HOLD, 0}, {FBX_HOLD, 0}};
    numbers times = {0}, values = {0};
    if (reader->curve.keys && read_curve(reader, sampler, 0) && list_times(reader, &times) &&
        array_reserve(&values, times.count * width)) {
        values.count = times.count * width;
        for (size_t component = 0; component < width; component++) {
            read_curve(reader, sampler, component);
            for (size_t k = 0; k < times.count; k++)
                values.items[k * width + component] = fbx_curve_sample(&reader->curve, times.items[k]);
        }
        replace_source(reader, dae_input(sampler, "INPUT"), &times, times.count);
        replace_source(reader, dae_input(sampler, "OUTPUT"), &values, times.count);
    }
    memory_free(reader->curve.keys);
    memory_free(times.items);
    memory_free(values.items);
}

// Animations that drive the same thing cannot be meant to play together.
static bool has_alternatives(dae_xml *xml) {
    hash_table seen = {0};
    bool found = false;
    for (uint32_t c = 0, other; c < xml->channels.count && !found; c++) {
        const char *target = dae_attribute(xml->channels.items[c], "target");
        uint64_t hash = hash_bytes(0, target, strlen(target));
        for (hash_search search = hash_table_search(&seen, hash); hash_table_next(&search, &other);)
            found |= strcmp(dae_attribute(xml->channels.items[other], "target"), target) == 0;
        xml->failed |= !hash_table_add(&seen, hash, c);
    }
    hash_table_free(&seen);
    return found;
}

static void gather_animations(dae_xml *xml) {
    xmlNode *first = NULL;
    for (size_t c = 0; c < xml->channels.count; c++) {
        xmlNode *own = xml->channels.items[c]->parent;
        if (!dae_is(own, "animation") || own == first)
            continue;
        // One of several animations is named after the part that it moves.
        if (first)
            dae_set(xml, first, "name", "animation");
        first = first ? first : own;
        for (xmlNode *child = xmlFirstElementChild(own), *next; own != first && child; child = next) {
            next = xmlNextElementSibling(child);
            if (dae_is(child, "source") || dae_is(child, "sampler") || dae_is(child, "channel")) {
                xmlUnlinkNode(child);
                xmlAddChild(first, child);
            }
        }
    }
}

bool dae_animation_restate(dae_xml *xml) {
    sampler_reader reader = {.xml = xml};
    for (size_t i = 0; i < xml->samplers.count; i++)
        restate_sampler(&reader, xml->samplers.items[i]);
    memory_free(reader.times.items);
    memory_free(reader.values.items);
    memory_free(reader.tangents[0].items);
    memory_free(reader.tangents[1].items);
    if (xml->clips.count == 0 && !has_alternatives(xml))
        gather_animations(xml);
    return !reader.full;
}
