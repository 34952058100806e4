// The fields of an event: the one table that a recording's lines and an event's packed bytes both follow.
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
} schema_field;

typedef enum schema_use { SCHEMA_IGNORED, SCHEMA_OPTIONAL, SCHEMA_NEEDED } schema_use;

#define SCHEMA_FIELD_COUNT 40
#define SCHEMA_OP_COUNT (SB_OP_REMOVE_MESH + 1)

// In the order that they are read and written. Packed events hold places in this table, so it only grows at its end.
extern const schema_field schema_fields[SCHEMA_FIELD_COUNT];
// The spellings of sb_op and sb_finish. Each list ends with NULL.
extern const char *const schema_ops[], *const schema_finishes[];

// It looks only at the op and at fields that come earlier in the table.
schema_use schema_use_of(const schema_field *field, const sb_event *event);
// True if the field must be written: it is needed, or is optional and not as `defaults` has it.
bool schema_is_given(const schema_field *field, const sb_event *event, const sb_event *defaults);

static inline int schema_op_version(sb_op op) {
    return op <= SB_OP_REDO ? 1 : 2;
}

// The first format version that can hold the event.
int schema_version_of(const sb_event *event);
// Whether the op reads `object` and `name` as an object that is there, and whether it reads `ignore`.
bool schema_names_object(sb_op op);
bool schema_ignores_object(sb_op op);
bool schema_lays_paint(sb_op op);

// What a SCHEMA_BYTES field holds.
typedef struct schema_bytes {
    const uint8_t *bytes;
    size_t size;
} schema_bytes;

// What the first line says.
typedef struct schema_header {
    int version; // a later line may raise it
    char *scene; // may be NULL
    uint64_t fingerprint;
    sb_world_def settings; // the defaults, but for what the line remembers
} schema_header;
