// Edits that get past a reader's syntax: to JSON's values, to the words, numbers and lines of text, and to the 32-bit
// fields of anything else.
#include "fuzz/fuzz.h"

#include "base/hash.h"

#include <cJSON.h>
#include <ctype.h>
#include <float.h>
#include <math.h>

typedef struct editor {
    uint8_t *bytes;
    size_t size;
    uint64_t random;
    fuzz_input donor; // a seed to borrow from
} editor;

typedef struct span {
    size_t start, end;
} span;

static size_t pick(editor *edit, size_t count) {
    edit->random = hash_mix(edit->random, 0);
    return count ? edit->random % count : 0;
}

// `with` must not point into the bytes.
static void replace(editor *edit, span old, const void *with, size_t size) {
    if (edit->size - (old.end - old.start) + size > FUZZ_MOST_BYTES)
        return;
    memmove(edit->bytes + old.start + size, edit->bytes + old.end, edit->size - old.end);
    memcpy(edit->bytes + old.start, with, size);
    edit->size += size - (old.end - old.start);
}

static double pick_number(editor *edit, double old) {
    static const double edges[] = {-1,    0.5,   255,  256,  65535, 65536, 0x1p31, 0x1p32 - 1, 0x1p32,
                                   1e-45, 1e-30, 1e-9, 1e-4, 1e4,   1e9,   1e15,   -1e15,      FLT_MAX,
                                   1e300, 5120,  5121, 5122, 5123,  5125,  5126,   60,         -0.0};
    switch (pick(edit, 5)) {
    case 0:
        return old + (pick(edit, 2) ? 1 : -1);
    case 1:
        return old * (double[]){-1, 2, 0.5, 1000}[pick(edit, 4)];
    case 2:
        return edges[pick(edit, COUNT_OF(edges))];
    default:
        return (double)pick(edit, pick(edit, 2) ? 4 : 20);
    }
}

static bool is_word(int c) {
    return isalnum(c) || (c && strchr("_.-", c));
}

static bool is_line(int c) {
    return c != '\n';
}

// A run of such bytes, at a random place.
static span pick_span(editor *edit, fuzz_input from, bool (*inside)(int c)) {
    span found = {.start = pick(edit, from.size)};
    while (found.start < from.size && !inside(from.bytes[found.start]))
        found.start++;
    for (found.end = found.start; found.end < from.size && inside(from.bytes[found.end]);)
        found.end++;
    while (found.start > 0 && inside(from.bytes[found.start - 1]))
        found.start--;
    return found;
}

static void edit_word(editor *edit) {
    span old = pick_span(edit, (fuzz_input){edit->bytes, edit->size}, is_word);
    span other = pick_span(edit, edit->donor, is_word);
    char word[40], *end;
    snprintf(word, sizeof word, "%.*s", (int)(old.end - old.start), edit->bytes + old.start);
    double number = strtod(word, &end);
    if (*end == 0)
        replace(edit, old, word, (size_t)snprintf(word, sizeof word, "%.12g", pick_number(edit, number)));
    else if (old.end - old.start >= sizeof word) // likely to be base64
        edit->bytes[old.start + pick(edit, old.end - old.start)] = (uint8_t) "AABCDQgw/+8f"[pick(edit, 12)];
    else
        replace(edit, old, edit->donor.bytes + other.start, other.end - other.start);
}

// Deletes a line, or puts one of the donor's before it.
static void edit_line(editor *edit) {
    span old = pick_span(edit, (fuzz_input){edit->bytes, edit->size}, is_line);
    span other = pick_span(edit, edit->donor, is_line);
    if (pick(edit, 2))
        replace(edit, old, "", 0);
    else
        replace(edit, (span){old.start, old.start}, edit->donor.bytes + other.start,
                other.end - other.start + (other.end < edit->donor.size));
}

static void edit_field(editor *edit) {
    uint32_t whole;
    float real;
    if (edit->size < sizeof whole)
        return;
    uint8_t *at = edit->bytes + pick(edit, edit->size - sizeof whole + 1);
    memcpy(&whole, at, sizeof whole);
    memcpy(&real, at, sizeof real);
    whole = (uint32_t)(int64_t)fmax(fmin(pick_number(edit, whole), 0x1p32), -1);
    real = pick(edit, 20) ? (float)fmin(pick_number(edit, real), FLT_MAX) : NAN;
    memcpy(at, pick(edit, 2) ? (void *)&whole : &real, sizeof whole);
}

// Goes down from the root, so that a member of a small object is as likely as an item of a long array.
static cJSON *pick_value(editor *edit, cJSON *root, cJSON **parent) {
    cJSON *value = root;
    do {
        *parent = value;
        value = cJSON_GetArrayItem(value, (int)pick(edit, (size_t)cJSON_GetArraySize(value)));
    } while (value && value->child && pick(edit, 6));
    return value;
}

static void edit_value(editor *edit, cJSON *root) {
    static const char *const plain[] = {"null", "true", "\"\"", "[]", "{}", "0", "1", "[0]", "[{}]", "{\"0\": 0}"};
    cJSON *parent, *unused, *value = pick_value(edit, root, &parent);
    if (!value)
        return;
    size_t kind = pick(edit, cJSON_IsNumber(value) ? 10 : 5);
    cJSON *made = kind == 0   ? NULL
                  : kind == 1 ? cJSON_Duplicate(value, true)
                  : kind == 2 ? cJSON_Parse(plain[pick(edit, COUNT_OF(plain))])
                  : kind <= 4 ? cJSON_Duplicate(pick_value(edit, root, &unused), true)
                              : cJSON_CreateNumber(pick_number(edit, value->valuedouble));
    // The first and the last of the copying kinds add a value, and the others take this one's place.
    bool adds = kind == 1 || kind == 4;
    char key[100];
    snprintf(key, sizeof key, "%s", adds && made && made->string ? made->string : value->string ? value->string : "");
    if (made && cJSON_IsObject(parent))
        cJSON_AddItemToObject(parent, key, made);
    else if (made && adds)
        cJSON_AddItemToArray(parent, made);
    else if (made && cJSON_ReplaceItemViaPointer(parent, value, made))
        return;
    if (!adds)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, value));
}

// The JSON is the whole of the text, or else one line. False if it is neither.
static bool edit_json(editor *edit) {
    const char *text = (const char *)edit->bytes, *end;
    span place = {0, edit->size};
    if (!fuzz_starts_with(edit->bytes, edit->size, "{\n"))
        place = pick_span(edit, (fuzz_input){edit->bytes, edit->size}, is_line);
    cJSON *root = cJSON_ParseWithLengthOpts(text + place.start, place.end - place.start, &end, false);
    if (!root)
        return false;
    edit_value(edit, root);
    char *printed = cJSON_PrintUnformatted(root);
    REQUIRE(printed);
    replace(edit, (span){place.start, (size_t)(end - text)}, printed, strlen(printed));
    cJSON_free(printed);
    cJSON_Delete(root);
    return true;
}

size_t fuzz_mutate(uint8_t *bytes, size_t size, uint64_t random) {
    size_t count;
    const fuzz_input *seeds = fuzz_seeds(&count);
    editor edit = {bytes, size, random, {0}};
    edit.donor = seeds[pick(&edit, count)];
    if (pick(&edit, 100) == 0)
        return pick(&edit, size);
    if (memchr(bytes, 0, size))
        edit_field(&edit);
    else if (!(fuzz_starts_with(bytes, size, "{") && pick(&edit, 4) && edit_json(&edit)))
        (pick(&edit, 4) ? edit_word : edit_line)(&edit);
    return edit.size;
}
