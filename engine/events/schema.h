// The fields of an event: the one table that the checks, the checksum, a recording's lines and packed bytes all follow.
#pragma once

#include <spraybake/event.h>
#include <spraybake/world.h>

typedef enum schema_kind {
    SCHEMA_TIME,
    SCHEMA_NUMBERS,   // floats: one stands alone, and more make a list
    SCHEMA_DIRECTION, // the same, where only their ratios matter
    SCHEMA_COLOR,
    SCHEMA_FINISH,
    SCHEMA_SEED,
    SCHEMA_INDEX,
    SCHEMA_SWITCH,
    SCHEMA_TEXT,
    SCHEMA_CLIP,  // a number; a line may give text instead, which then stands for the field after this one
    SCHEMA_BYTES, // a pointer, with its size in the next member
} schema_kind;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the table's columns
typedef struct schema_field {
    const char *name;
    schema_kind kind;
    size_t offset, size;       // in an sb_event
    uint32_t needed, optional; // a bit for each op
    int version;               // the first that has it
    double low, high;          // the range of a number, or the most bytes
} schema_field;

typedef enum schema_use { SCHEMA_IGNORED, SCHEMA_OPTIONAL, SCHEMA_NEEDED } schema_use;

#define SCHEMA_FIELD_COUNT 49
#define SCHEMA_OP_COUNT (SB_OP_REMOVE_IMAGE + 1)

// In the order that they are read and written. Packed events hold places in this table, so it only grows at its end.
extern const schema_field schema_fields[SCHEMA_FIELD_COUNT];
// The spellings of sb_op and sb_finish. Each list ends with NULL.
extern const char *const schema_ops[], *const schema_finishes[];

// It looks only at the op and at fields that come earlier in the table.
static inline schema_use schema_use_of(const schema_field *field, const sb_event *event) {
    if (!(field->needed >> event->op & 1))
        return field->optional >> event->op & 1 ? SCHEMA_OPTIONAL : SCHEMA_IGNORED;
    // Taking the stencil away needs no place and no size, and a splat of a stated size needs no angle.
    bool no_stencil = event->op == SB_OP_STENCIL && event->image == 0 && field->kind != SCHEMA_INDEX;
    bool no_angle = event->op == SB_OP_SPLAT && event->splat_size != 0 && field->offset == offsetof(sb_event, angle);
    return no_stencil || no_angle ? SCHEMA_IGNORED : SCHEMA_NEEDED;
}

// True if the field must be written: it is needed, or is optional and not as `defaults` has it.
bool schema_is_given(const schema_field *field, const sb_event *event, const sb_event *defaults);

static inline int schema_op_version(sb_op op) {
    return op <= SB_OP_REDO ? 1 : op <= SB_OP_REMOVE_MESH ? 2 : 3;
}

// The first version in which this op has the field.
int schema_field_version(const schema_field *field, sb_op op);

// Whether the op reads `object` and `name` as an object that is there, and whether it reads `ignore`.
bool schema_names_object(sb_op op);
bool schema_ignores_object(sb_op op);
bool schema_lays_paint(sb_op op);
// It changes something of its author's.
bool schema_has_author(const sb_event *event);
// Adds the fields that the event's op reads to a hash, in the same way on every machine. It names its objects.
uint64_t schema_hash(uint64_t hash, const sb_event *event);

// What a SCHEMA_BYTES field holds.
typedef struct schema_bytes {
    const uint8_t *bytes;
    size_t size;
} schema_bytes;

// The bytes of a field's value. Those of text include its zero, and text that is NULL has none.
static inline schema_bytes schema_value(const schema_field *field, const sb_event *event) {
    schema_bytes value = {(const uint8_t *)event + field->offset, field->size};
    if (field->kind == SCHEMA_TEXT || field->kind == SCHEMA_BYTES)
        memcpy(&value, (const char *)event + field->offset, field->size);
    if (field->kind == SCHEMA_TEXT)
        value.size = value.bytes ? strlen((const char *)value.bytes) + 1 : 0;
    return value;
}

// What a recording's first line says.
typedef struct schema_header {
    int version; // a later line may raise it
    char *scene; // may be NULL
    uint64_t fingerprint;
    sb_world_def settings; // the defaults, but for what the line remembers
} schema_header;

// These check what a host or a file gives. An error names the field as a recording spells it.
sb_result schema_check(const sb_event *event, sb_error *error);
// For an event from a file or a network, where a bad value is SB_ERROR_FORMAT.
sb_result schema_check_read(const sb_event *event, sb_error *error);
// For an event that is to be stored, which must name its objects and not only have their handles.
sb_result schema_check_to_write(const sb_event *event, sb_error *error);
sb_result schema_check_pose(sb_pose pose, sb_error *error);
// An object's pose, scale and factor on the density.
sb_result schema_check_placement(sb_pose pose, sb_vec3 scale, float density, sb_error *error);
sb_result schema_check_settings(const sb_world_def *def, sb_error *error);
