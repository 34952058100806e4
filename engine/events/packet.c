#include "events/packet.h"

#include "base/error.h"
#include "events/schema.h"

#include <spraybake/recording.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

enum { MASK_BYTES = 7, VERSION_2_MASK_BYTES = 5, HEADER_BYTES = 2 + MASK_BYTES, RELAYED = 0x80 };
_Static_assert(SCHEMA_FIELD_COUNT <= 8 * MASK_BYTES, "the mask needs a bit for each field");

#define refuse(...) error_set(error, SB_ERROR_FORMAT, __VA_ARGS__)

static size_t put(uint8_t *bytes, size_t at, const void *from, size_t size) {
    if (bytes && size > 0)
        memcpy(bytes + at, from, size);
    return at + size;
}

static size_t write_field(const schema_field *field, const sb_event *event, uint8_t *bytes, size_t at) {
    schema_bytes value = schema_value(field, event);
    uint32_t length = (uint32_t)value.size;
    bool has_length = field->kind == SCHEMA_TEXT || field->kind == SCHEMA_BYTES;
    return put(bytes, put(bytes, at, &length, has_length ? sizeof length : 0), value.bytes, length);
}

size_t packet_write(const sb_event *event, uint8_t *bytes) {
    const sb_event defaults = sb_make_event(event->op);
    uint64_t mask = 0;
    size_t at = HEADER_BYTES;
    for (int i = 0; i < SCHEMA_FIELD_COUNT; i++)
        if (schema_is_given(&schema_fields[i], event, &defaults)) {
            mask |= (uint64_t)1 << i;
            at = write_field(&schema_fields[i], event, bytes, at);
        }
    const uint8_t start[] = {SB_RECORDING_VERSION, (uint8_t)(event->op | (event->relayed ? RELAYED : 0))};
    put(bytes, put(bytes, 0, start, sizeof start), &mask, MASK_BYTES);
    return at;
}

static sb_result read_field(const schema_field *field, const uint8_t *bytes, size_t size, size_t *at, sb_event *event,
                            sb_error *error) {
    char *place = (char *)event + field->offset;
    bool has_length = field->kind == SCHEMA_TEXT || field->kind == SCHEMA_BYTES;
    uint32_t length = (uint32_t)field->size;
    if (has_length && size - *at >= sizeof length) {
        memcpy(&length, bytes + *at, sizeof length);
        *at += sizeof length;
    }
    if (size - *at < length)
        return refuse("%s: is cut short", field->name);
    schema_bytes value = {bytes + *at, length};
    *at += length;
    if (field->kind == SCHEMA_TEXT && (length == 0 || memchr(value.bytes, 0, length) != value.bytes + length - 1))
        return refuse("%s: must be text that ends with a zero byte", field->name);
    memcpy(place, has_length ? (const void *)&value : value.bytes, field->size);
    return SB_OK;
}

sb_result packet_read(const uint8_t *bytes, size_t size, sb_event *event, size_t *used, sb_error *error) {
    size_t mask_bytes = size > 0 && bytes[0] == 2 ? VERSION_2_MASK_BYTES : MASK_BYTES;
    if (size < 2 + mask_bytes)
        return refuse("the event is cut short");
    if (bytes[0] > SB_RECORDING_VERSION)
        return error_set(error, SB_ERROR_VERSION,
                         "the event is of format version %d, and this release reads version %d", bytes[0],
                         SB_RECORDING_VERSION);
    if (bytes[0] < 2 || (bytes[1] & ~RELAYED) >= SCHEMA_OP_COUNT)
        return refuse("the bytes are not an event");
    *event = sb_make_event((sb_op)(bytes[1] & ~RELAYED));
    event->relayed = bytes[1] & RELAYED;
    uint64_t mask = 0;
    memcpy(&mask, bytes + 2, mask_bytes);
    if (mask >> SCHEMA_FIELD_COUNT)
        return refuse("the bytes are not an event");
    *used = 2 + mask_bytes;
    for (; mask; mask &= mask - 1) {
        const schema_field *field = &schema_fields[__builtin_ctzll(mask)];
        if (schema_use_of(field, event) == SCHEMA_IGNORED)
            return refuse("%s: does not belong to a %s event", field->name, schema_ops[event->op]);
        TRY(read_field(field, bytes, size, used, event, error));
    }
    return SB_OK;
}

sb_result sb_event_encode(const sb_event *event, void *bytes, size_t capacity, size_t *size, sb_error *error) {
    if (!size || (!bytes && capacity > 0))
        return error_set(error, SB_ERROR_ARGUMENT, "encoding needs room for the bytes, and a place for their size");
    TRY(schema_check_to_write(event, error));
    *size = packet_write(event, NULL);
    if (*size > capacity)
        return error_set(error, SB_ERROR_LIMIT, "the event takes %zu bytes, and there is room for %zu", *size,
                         capacity);
    packet_write(event, bytes);
    return SB_OK;
}

sb_result sb_event_decode(const void *bytes, size_t size, sb_event *event, size_t *used, sb_error *error) {
    if ((!bytes && size > 0) || !event)
        return error_set(error, SB_ERROR_ARGUMENT, "decoding needs bytes, and a place for the event");
    sb_event read;
    TRY(packet_read(bytes, size, &read, used ? used : &(size_t){0}, error));
    TRY(schema_check_read(&read, error));
    *event = read;
    return SB_OK;
}
