// A stream of events, in which a spray or a drip is written as its difference from its author's last one.
//
// An event whose first byte is below 128 is a packet. Any other is a run of bits, from each byte's highest, up to the
// end of a byte: a 1; a 1 for the last event's slot, or a 0 and five bits for another; the steady channels; a 1 if the
// other channels are as they were, or a 0 and those; and for a spray a 1 if its seed is the last one's plus 1, or a 0
// and 32 bits. A channel is the signed Exp-Golomb code of its lattice value, less what the slot expects.
#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "events/lattice.h"
#include "events/packet.h"
#include "events/schema.h"

#include <math.h>
#include <spraybake/peer.h>

typedef enum channel_kind { TIME, PLACE, DIRECTION, ROLL, SIZE, HUNDREDTHS } channel_kind;

typedef struct channel {
    size_t offset;
    channel_kind kind;
    bool steady; // it changes with nearly every event, and at about the same rate
    bool sprays, drips;
} channel;

#define AXES(member, kind, sprays)                                                                                     \
    {offsetof(sb_event, member), kind, true, sprays, true},                                                            \
        {offsetof(sb_event, member) + 4, kind, true, sprays, true}, {                                                  \
        offsetof(sb_event, member) + 8, kind, true, sprays, true                                                       \
    }

static const channel channels[] = {
    {offsetof(sb_event, time), TIME, true, true, true},
    AXES(from, PLACE, true),
    AXES(to, PLACE, false),
    AXES(dir, DIRECTION, true),
    {offsetof(sb_event, amount), SIZE, false, true, false},
    {offsetof(sb_event, range), SIZE, false, true, false},
    {offsetof(sb_event, angle), SIZE, false, true, false},
    {offsetof(sb_event, radius), SIZE, false, false, true},
    {offsetof(sb_event, roll), ROLL, false, true, false},
    {offsetof(sb_event, grain), HUNDREDTHS, false, true, false},
    {offsetof(sb_event, spit), HUNDREDTHS, false, true, false},
};

enum { CHANNELS = COUNT_OF(channels), SLOT_BITS = 5, MOST_CODE_BITS = 48, MOST_BYTES = 320 };

// What is known of one author's sprays, or drips.
typedef struct slot {
    sb_event last; // its size is 0 until there is one
    int place_bits;
    char ignore_name[64];     // which the last event points to, if it has one
    int64_t steps[CHANNELS];  // from the event before
    uint64_t sizes[CHANNELS]; // four times a running mean of the codes
} slot;

struct sb_codec {
    slot slots[1 << SLOT_BITS];
    uint32_t last_slot;
};

// The same calls write an event's bits, or read them.
typedef struct coder {
    uint8_t *written; // or NULL
    const uint8_t *read;
    size_t size, at; // in bits
    bool failed;
} coder;

static uint64_t code_bits(coder *coder, uint64_t value, int count) {
    uint64_t found = 0;
    for (; count-- > 0 && !(coder->failed |= coder->at == coder->size); coder->at++) {
        if (coder->written)
            coder->written[coder->at / 8] |= (uint8_t)((value >> count & 1) << (7 - coder->at % 8));
        found = found << 1 | (uint64_t)(coder->read[coder->at / 8] >> (7 - coder->at % 8) & 1);
    }
    return found;
}

static int64_t code_number(coder *coder, int64_t value, uint64_t *size) {
    int order = *size < 8 ? 0 : 61 - __builtin_clzll(*size), length = order;
    uint64_t code = (value < 0 ? 2 * (uint64_t)-value - 1 : 2 * (uint64_t)value) + ((uint64_t)1 << order);
    while (!code_bits(coder, code >> length == 1, 1) && !(coder->failed |= length >= MOST_CODE_BITS))
        length++;
    code = (code_bits(coder, code, length) | (uint64_t)1 << length) - ((uint64_t)1 << order);
    // One jump, as between strokes, must not lengthen the codes after it for long.
    *size += (code < 4 * *size + 8 ? code : 4 * *size + 8) - (*size + 3) / 4;
    return code & 1 ? -(int64_t)(code / 2) - 1 : (int64_t)(code / 2);
}

static double steps_a_unit(const slot *slot, channel_kind kind) {
    const int bits[] = {[TIME] = LATTICE_TIME_BITS,
                        [PLACE] = slot->place_bits,
                        [DIRECTION] = LATTICE_DIR_BITS,
                        [ROLL] = LATTICE_ROLL_BITS};
    return kind == HUNDREDTHS ? 100 : ldexp(1, bits[kind]);
}

static int64_t get(const slot *slot, const channel *channel, const sb_event *event) {
    float value;
    uint32_t bits;
    memcpy(&value, (const char *)event + channel->offset, sizeof value);
    memcpy(&bits, &value, sizeof bits);
    if (channel->kind == SIZE)
        return bits >> LATTICE_CUT_BITS;
    double steps = rint((channel->kind == TIME ? event->time : value) * steps_a_unit(slot, channel->kind));
    return fabs(steps) < 0x1p44 ? (int64_t)steps : 0;
}

static void set(const slot *slot, const channel *channel, int64_t steps, sb_event *event) {
    uint32_t bits = (uint32_t)steps << LATTICE_CUT_BITS;
    double wide = channel->kind == SIZE ? 0 : (double)steps / steps_a_unit(slot, channel->kind);
    float value = (float)wide;
    if (channel->kind == TIME)
        event->time = wide;
    else
        memcpy((char *)event + channel->offset, channel->kind == SIZE ? (const void *)&bits : &value, sizeof value);
}

static bool is_used(const channel *channel, const sb_event *event) {
    return event->op == SB_OP_SPRAY ? channel->sprays : channel->drips;
}

// Codes the channels of `given`, which is ignored when reading, and returns the event that they stand for.
static sb_event code_event(coder *coder, slot *slot, const sb_event *given) {
    sb_event made = slot->last;
    bool as_before = true;
    for (const channel *channel = channels; channel < channels + CHANNELS; channel++)
        as_before &=
            channel->steady || !is_used(channel, &made) || get(slot, channel, given) == get(slot, channel, &made);
    for (size_t i = 0; i < CHANNELS; i++) {
        const channel *channel = &channels[i];
        if (!channel->steady && channel[-1].steady && code_bits(coder, as_before, 1))
            break;
        if (!is_used(channel, &made))
            continue;
        int64_t last = get(slot, channel, &made), expected = last + slot->steps[i];
        int64_t value = expected + code_number(coder, get(slot, channel, given) - expected, &slot->sizes[i]);
        if (value != last)
            set(slot, channel, value, &made);
        slot->steps[i] = channel->steady && made.op == SB_OP_SPRAY ? get(slot, channel, &made) - last : 0;
    }
    if (made.op == SB_OP_SPRAY)
        made.seed = code_bits(coder, given->seed == made.seed + 1, 1) ? made.seed + 1
                                                                      : (uint32_t)code_bits(coder, given->seed, 32);
    return slot->last = made;
}

static uint32_t code_slot(coder *coder, const sb_codec *codec, uint32_t number) {
    code_bits(coder, 1, 1);
    return code_bits(coder, number == codec->last_slot, 1) ? codec->last_slot
                                                           : (uint32_t)code_bits(coder, number, SLOT_BITS);
}

static bool has_slot(const sb_event *event) {
    return (event->op == SB_OP_SPRAY || event->op == SB_OP_DRIP) &&
           (!event->ignore_name || strlen(event->ignore_name) < sizeof((slot *)0)->ignore_name);
}

static uint32_t slot_of(const sb_event *event) {
    return (2 * event->author + (event->op == SB_OP_DRIP)) % (1 << SLOT_BITS);
}

// The slot's lattice is the coarsest that has the nozzle on it, or one a little finer that it had already.
static void follow_packet(sb_codec *codec, const sb_event *event) {
    if (!has_slot(event))
        return;
    slot *slot = &codec->slots[codec->last_slot = slot_of(event)];
    const float coordinates[] = {event->from.x, event->from.y, event->from.z};
    int bits = -60;
    for (int i = 0; i < 3; i++)
        while (bits < 60 && ldexp(coordinates[i], bits) != rint(ldexp(coordinates[i], bits)))
            bits++;
    bits = slot->place_bits > bits && slot->place_bits < bits + 5 ? slot->place_bits : bits;
    *slot = (struct slot){.last = *event, .place_bits = bits};
    if (event->ignore_name) {
        memcpy(slot->ignore_name, event->ignore_name, strlen(event->ignore_name));
        slot->last.ignore_name = slot->ignore_name;
    }
}

sb_result sb_codec_create(sb_codec **codec, sb_error *error) {
    if (!codec)
        return error_set(error, SB_ERROR_ARGUMENT, "a codec needs a place for its handle");
    return (*codec = memory_calloc(1, sizeof **codec)) ? SB_OK : error_memory(error);
}

void sb_codec_destroy(sb_codec *codec) {
    memory_free(codec);
}

// Returns the count of bytes, or 0 if those would not give the very event back, or a packet is as short.
static size_t write_difference(const sb_codec *codec, const sb_event *event, slot *changed, uint8_t bytes[MOST_BYTES]) {
    uint8_t packets[2][MOST_BYTES];
    size_t size = packet_write(event, packets[0]);
    coder coder = {bytes, bytes, 8 * (size - 1), 0, false};
    code_slot(&coder, codec, slot_of(event));
    sb_event made = code_event(&coder, changed, event);
    bool exact = !coder.failed && packet_write(&made, packets[1]) == size && memcmp(packets[0], packets[1], size) == 0;
    return exact ? (coder.at + 7) / 8 : 0;
}

sb_result sb_codec_encode(sb_codec *codec, const sb_event *event, void *bytes, size_t capacity, size_t *size,
                          sb_error *error) {
    if (!codec || !size || (!bytes && capacity > 0))
        return error_set(error, SB_ERROR_ARGUMENT,
                         "encoding needs a codec, room for the bytes, and a place for their size");
    TRY(schema_check_to_write(event, error));
    uint8_t difference[MOST_BYTES] = {0};
    slot changed = codec->slots[slot_of(event)];
    *size = has_slot(event) && changed.last.size ? write_difference(codec, event, &changed, difference) : 0;
    if (*size > capacity)
        return error_set(error, SB_ERROR_LIMIT, "the event takes %zu bytes, and there is room for %zu", *size,
                         capacity);
    if (*size > 0) {
        memcpy(bytes, difference, *size);
        codec->slots[codec->last_slot = slot_of(event)] = changed;
        return SB_OK;
    }
    // The other end knows only what the packet holds.
    sb_event written;
    TRY(sb_event_encode(event, bytes, capacity, size, error));
    packet_read(bytes, *size, &written, &(size_t){0}, NULL);
    follow_packet(codec, &written);
    return SB_OK;
}

sb_result sb_codec_decode(sb_codec *codec, const void *bytes, size_t size, sb_event *event, size_t *used,
                          sb_error *error) {
    if (!codec || (!bytes && size > 0) || !event)
        return error_set(error, SB_ERROR_ARGUMENT, "decoding needs a codec, bytes, and a place for the event");
    if (size == 0 || *(const uint8_t *)bytes < 128) {
        TRY(sb_event_decode(bytes, size, event, used, error));
        follow_packet(codec, event);
        return SB_OK;
    }
    coder coder = {NULL, bytes, 8 * (size < MOST_BYTES ? size : MOST_BYTES), 0, false};
    uint32_t number = code_slot(&coder, codec, 0);
    slot changed = codec->slots[number];
    if (!changed.last.size)
        return error_set(error, SB_ERROR_FORMAT, "the bytes are not an event");
    sb_event made = code_event(&coder, &changed, &codec->slots[number].last);
    if (coder.failed)
        return error_set(error, SB_ERROR_FORMAT, "the event is cut short");
    TRY(schema_check_read(&made, error));
    codec->slots[codec->last_slot = number] = changed;
    *event = made;
    if (used)
        *used = (coder.at + 7) / 8;
    return SB_OK;
}
