// The syntax of an FBX file, binary or text: nested records, each with a key and values. Whatever is damaged reads as
// missing, since assimp has the last word on whether a file can be read.
#pragma once

#include "import/words.h"

#include <stdint.h>

#define FBX_RECORDS_MAX_VALUES (1u << 24) // in one array

// It points into the file. Reading its values or its children uses them up, so keep a copy to read them again.
typedef struct fbx_record {
    const char *file;
    size_t offset_size; // the bytes in an offset of a binary file; 0 for text
    words key, values, children;
} fbx_record;

typedef struct fbx_value {
    words text;
    double number;
    uint64_t id; // the same for equal whole numbers of one file
} fbx_value;

fbx_record fbx_records_root(const char *bytes, size_t size);
// Takes the next child. False after the last.
bool fbx_records_next(fbx_record *parent, fbx_record *child);
// The first child with this key, or an empty record.
fbx_record fbx_records_find(fbx_record parent, const char *key);
// Takes the next value. It is zero after the last.
fbx_value fbx_records_take(fbx_record *record);
// The first value of the first child with this key.
fbx_value fbx_records_value(fbx_record parent, const char *key);

// The array that a record holds, which the caller frees. NULL, with a count of 0, if it has none or memory runs out.
double *fbx_records_array(fbx_record record, size_t *count);

// Fills `values` from the object's property of this name. Otherwise false, and they stay.
bool fbx_records_property(fbx_record object, const char *name, double *values, int count);
