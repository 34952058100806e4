// The fields of a recording's lines: the one table that both reading and writing follow.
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
    SCHEMA_NAME,
    SCHEMA_PNG,
} schema_kind;

typedef struct schema_field {
    const char *name;
    schema_kind kind;
    size_t offset, size;       // in an sb_event
    unsigned needed, optional; // a bit for each op
} schema_field;

typedef enum schema_use { SCHEMA_IGNORED, SCHEMA_OPTIONAL, SCHEMA_NEEDED } schema_use;

#define SCHEMA_FIELD_COUNT 23

// In the order that they are read and written.
extern const schema_field schema_fields[SCHEMA_FIELD_COUNT];
// The spellings of sb_op and sb_finish. Each list ends with NULL.
extern const char *const schema_ops[], *const schema_finishes[];

// It looks only at the op and at fields that come earlier in the table.
schema_use schema_use_of(const schema_field *field, const sb_event *event);

// What the first line says.
typedef struct schema_header {
    char *scene; // may be NULL
    uint64_t fingerprint;
    sb_world_def settings; // the defaults, but for what the line remembers
} schema_header;
