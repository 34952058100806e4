#include "import/fbx_records.h"

#include "base/deflate.h"
#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

static words take_bytes(words *data, uint64_t size) {
    words taken = {data->at, size < words_length(*data) ? data->at + size : data->end};
    data->at = taken.end;
    return taken;
}

// Little-endian.
static uint64_t take_bits(words *data, size_t size) {
    uint64_t bits = 0;
    words taken = take_bytes(data, size);
    if (words_length(taken) > 0)
        memcpy(&bits, taken.at, words_length(taken));
    return bits;
}

// Takes the text up to the first of these characters that is not in quotes, and leaves that character.
static words take_until(words *text, const char *stops) {
    const char *start = text->at;
    for (bool quoted = false; text->at < text->end && (quoted || !*text->at || !strchr(stops, *text->at)); text->at++)
        quoted = *text->at == '"' ? !quoted : quoted && *text->at != '\n';
    return (words){start, text->at};
}

fbx_record fbx_records_root(const char *bytes, size_t size) {
    enum { FIRST_WIDE_VERSION = 7500 };
    fbx_record root = {.file = bytes, .children = {bytes, bytes + size}};
    if (size > 27 && memcmp(bytes, "Kaydara FBX Binary", 18) == 0) {
        take_bytes(&root.children, 23);
        root.offset_size = take_bits(&root.children, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
    }
    return root;
}

// A record has its end's offset in the file, a count and a size of values, a key, the values, and its children.
static bool next_binary(words *rest, fbx_record *child) {
    uint64_t end = take_bits(rest, child->offset_size), at = (uint64_t)(rest->at - child->file);
    if (end <= at)
        return false;
    child->children = take_bytes(rest, end - at);
    take_bits(&child->children, child->offset_size);
    uint64_t size = take_bits(&child->children, child->offset_size);
    child->key = take_bytes(&child->children, take_bits(&child->children, 1));
    child->values = take_bytes(&child->children, size);
    return true;
}

// A record is "Key: values", and then perhaps its children in braces. A semicolon starts a comment.
static bool next_text(words *rest, fbx_record *child) {
    for (*rest = words_trim(*rest); words_length(*rest) > 0 && *rest->at == ';'; *rest = words_trim(*rest))
        take_until(rest, "\r\n");
    child->key = take_until(rest, ":");
    if (words_length(take_bytes(rest, 1)) == 0)
        return false;
    child->values = take_until(rest, "{\r\n");
    if (words_length(*rest) == 0 || *rest->at != '{')
        return true;
    child->children.at = ++rest->at;
    for (size_t depth = 1; depth > 0 && words_length(*rest) > 0;) {
        child->children.end = take_until(rest, "{}").end;
        words brace = take_bytes(rest, 1);
        depth = words_equal(brace, "{") ? depth + 1 : depth - 1;
    }
    child->children.end = child->children.end < child->children.at ? child->children.at : child->children.end;
    return true;
}

bool fbx_records_next(fbx_record *parent, fbx_record *child) {
    words none = {parent->file, parent->file};
    *child = (fbx_record){parent->file, parent->offset_size, none, none, none};
    return words_length(parent->children) > 0 &&
           (parent->offset_size ? next_binary(&parent->children, child) : next_text(&parent->children, child));
}

fbx_record fbx_records_find(fbx_record parent, const char *key) {
    fbx_record child;
    while (fbx_records_next(&parent, &child))
        if (words_equal(child.key, key))
            return child;
    child.values.end = child.values.at;
    return child;
}

// The type is the letter of a single value, or of an array in lower case.
static size_t type_size(uint64_t type) {
    return type == 'D' || type == 'L' ? 8 : type == 'F' || type == 'I' ? 4 : type == 'Y' ? 2 : type == 'C';
}

static double to_number(uint64_t bits, uint64_t type) {
    union {
        uint64_t bits;
        double real;
        float single;
    } value = {bits};
    return type == 'D' ? value.real : type == 'F' ? value.single : type == 'I' ? (int32_t)bits : (double)(int64_t)bits;
}

fbx_value fbx_records_take(fbx_record *record) {
    fbx_value value = {.text = {record->file, record->file}};
    if (words_length(record->values) == 0)
        return value;
    if (record->offset_size) {
        uint64_t type = take_bits(&record->values, 1);
        if (type == 'S' || type == 'R')
            value.text = take_bytes(&record->values, take_bits(&record->values, 4));
        value.id = take_bits(&record->values, type_size(type));
        value.number = to_number(value.id, type);
        return value;
    }
    words word = words_trim(take_until(&record->values, ","));
    take_bytes(&record->values, 1);
    if (words_length(word) >= 2 && *word.at == '"')
        value.text = (words){word.at + 1, word.end - 1};
    else if (!words_number(word, false, &value.number))
        value = (fbx_value){.text = word};
    value.id = value.number == 0 ? 0 : hash_bytes(0, word.at, words_length(word));
    return value;
}

fbx_value fbx_records_value(fbx_record parent, const char *key) {
    fbx_record child = fbx_records_find(parent, key);
    return fbx_records_take(&child);
}

// Such as "*3 { a: 1,2,3 }".
static double *read_text_array(fbx_record record, size_t *count) {
    take_until(&record.children, ":");
    take_bytes(&record.children, 1);
    record.values = words_trim(record.children);
    size_t most = words_length(record.values) > 0;
    for (const char *at = record.values.at; at < record.values.end; at++)
        most += *at == ',';
    double *values = most > 0 && most <= FBX_RECORDS_MAX_VALUES ? memory_alloc(most * sizeof *values) : NULL;
    while (values && *count < most)
        values[(*count)++] = fbx_records_take(&record).number;
    return values;
}

static bool unpack(words data, bool compressed, char *to, size_t size) {
    if (!compressed && words_length(data) == size)
        memcpy(to, data.at, size);
    if (!compressed)
        return words_length(data) == size;
    return deflate_unpack(data.at, words_length(data), to, size) == SB_OK;
}

double *fbx_records_array(fbx_record record, size_t *count) {
    *count = 0;
    if (!record.offset_size)
        return read_text_array(record, count);
    uint64_t type = take_bits(&record.values, 1) - 'a' + 'A', length = take_bits(&record.values, 4);
    bool compressed = take_bits(&record.values, 4) != 0;
    words data = take_bytes(&record.values, take_bits(&record.values, 4));
    size_t size = type_size(type);
    if (size == 0 || length == 0 || length > FBX_RECORDS_MAX_VALUES)
        return NULL;
    char *bytes = memory_alloc(length * size);
    double *values =
        bytes && unpack(data, compressed, bytes, length * size) ? memory_alloc(length * sizeof *values) : NULL;
    for (words rest = {bytes, values ? bytes + length * size : bytes}; values && *count < length;)
        values[(*count)++] = to_number(take_bits(&rest, size), type);
    memory_free(bytes);
    return values;
}

// A property is its name, two types and its flags, and then its values.
bool fbx_records_property(fbx_record object, const char *name, double *values, int count) {
    fbx_record list = fbx_records_find(object, "Properties70"), property;
    while (fbx_records_next(&list, &property)) {
        if (!words_equal(fbx_records_take(&property).text, name))
            continue;
        for (int i = 0; i < 3; i++)
            fbx_records_take(&property);
        for (int i = 0; i < count; i++) {
            double number = fbx_records_take(&property).number;
            values[i] = fabs(number) < 1e19 ? number : 0;
        }
        return true;
    }
    return false;
}
