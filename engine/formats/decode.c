#include "formats/lines.h"

#include "base/base64.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/json_line.h"

#include <float.h>
#include <math.h>
#include <spraybake/recording.h>
#include <stdlib.h>

#define refuse(...) error_set(error, SB_ERROR_FORMAT, __VA_ARGS__)

static bool is_hex(const char *text, size_t fewest, size_t most) {
    size_t count = strspn(text, "0123456789abcdefABCDEF");
    return text[count] == '\0' && count >= fewest && count <= most;
}

static bool is_whole(const cJSON *value, double low, double high) {
    return cJSON_IsNumber(value) && value->valuedouble >= low && value->valuedouble <= high &&
           value->valuedouble == floor(value->valuedouble);
}

bool decode_is_version(const cJSON *json) {
    return json_line_member(json, "spraybake") && !json_line_member(json, "op");
}

sb_result decode_version(const cJSON *json, int *found, sb_error *error) {
    const cJSON *version = json_line_member(json, "spraybake");
    if (!version)
        return refuse("spraybake: is missing; a recording starts with {\"spraybake\": 1}");
    if (cJSON_IsNumber(version) && version->valuedouble > SB_RECORDING_VERSION)
        return error_set(error, SB_ERROR_VERSION,
                         "spraybake: format version %g is newer than version %d, which this release reads",
                         version->valuedouble, SB_RECORDING_VERSION);
    if (!is_whole(version, 1, SB_RECORDING_VERSION))
        return refuse("spraybake: must be a format version, such as %d", SB_RECORDING_VERSION);
    *found = version->valueint;
    return SB_OK;
}

sb_result decode_header(const cJSON *json, schema_header *header, sb_error *error) {
    const cJSON *scene = json_line_member(json, "scene"), *fingerprint = json_line_member(json, "fingerprint");
    TRY(decode_version(json, &header->version, error));
    if (scene && !cJSON_IsString(scene))
        return refuse("scene: must be text");
    if (fingerprint && !(cJSON_IsString(fingerprint) && is_hex(fingerprint->valuestring, 1, 16)))
        return refuse("fingerprint: must be text of up to 16 hex digits");
    TRY(settings_decode(json, &header->settings, error));
    // Only the releases that ignored default morph weights wrote a fingerprint into these versions.
    header->settings.no_default_weights |= fingerprint && header->version < 3;
    header->fingerprint = fingerprint ? strtoull(fingerprint->valuestring, NULL, 16) : 0;
    header->scene = memory_strdup(scene ? scene->valuestring : "");
    return header->scene ? SB_OK : error_memory(error);
}

static sb_result read_word(const cJSON *value, const char *const *words, int *index, sb_error *error) {
    if (!cJSON_IsString(value))
        return refuse("must be text, such as \"%s\"", words[1]);
    for (*index = 0; words[*index]; ++*index)
        if (text_equal_any_case(value->valuestring, words[*index]))
            return SB_OK;
    return refuse("\"%.100s\" is unknown", value->valuestring);
}

static bool read_doubles(const cJSON *value, size_t count, double *numbers) {
    if (count > 1 && !(cJSON_IsArray(value) && (size_t)cJSON_GetArraySize(value) == count))
        return false;
    const cJSON *item = count > 1 ? value->child : value;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if (!cJSON_IsNumber(item))
            return false;
        numbers[i] = item->valuedouble;
    }
    return true;
}

// Scales a direction that floats cannot hold by a power of two, which keeps its ratios exactly.
static void fit_direction(double *numbers, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(numbers[i]));
    if (largest == 0 || isinf(largest) || isnormal((float)largest))
        return;
    for (size_t i = 0; i < count; i++)
        numbers[i] = scalbn(numbers[i], -ilogb(largest));
}

static sb_result read_numbers(const cJSON *value, const schema_field *field, void *place, sb_error *error) {
    size_t count = field->size / sizeof(float);
    double numbers[4] = {0};
    if (!read_doubles(value, count, numbers))
        return count == 1 ? refuse("must be a number") : refuse("must be a list of %zu numbers", count);
    if (field->kind == SCHEMA_DIRECTION)
        fit_direction(numbers, count);
    for (size_t i = 0; i < count; i++) {
        float number = (float)numbers[i];
        if (isinf(number) && isfinite(numbers[i]))
            return refuse("%g is past the largest number, %g", numbers[i], FLT_MAX);
        memcpy((char *)place + i * sizeof number, &number, sizeof number);
    }
    return SB_OK;
}

static sb_result read_whole(const cJSON *value, double low, uint32_t *whole, sb_error *error) {
    if (!is_whole(value, low, UINT32_MAX))
        return refuse("must be a whole number from %.0f to %u", low, UINT32_MAX);
    *whole = (uint32_t)(int64_t)value->valuedouble;
    return SB_OK;
}

static sb_result read_field(cJSON *value, const schema_field *field, sb_event *event, sb_error *error) {
    char *text = cJSON_GetStringValue(value);
    void *place = (char *)event + field->offset;
    schema_bytes bytes = {(const uint8_t *)text, 0};
    int finish = 0;
    switch (field->kind) {
    case SCHEMA_TIME:
        return read_doubles(value, 1, &event->time) ? SB_OK : refuse("must be a number of seconds");
    case SCHEMA_NUMBERS:
    case SCHEMA_DIRECTION:
        return read_numbers(value, field, place, error);
    case SCHEMA_COLOR:
        if (!text || text[0] != '#' || !is_hex(text + 1, 6, 6))
            return refuse("must be text of the form \"#rrggbb\"");
        event->color = (sb_color)strtoul(text + 1, NULL, 16);
        return SB_OK;
    case SCHEMA_FINISH:
        TRY(read_word(value, schema_finishes, &finish, error));
        event->finish = (sb_finish)finish;
        return SB_OK;
    case SCHEMA_SEED:
        return read_whole(value, INT32_MIN, &event->seed, error);
    case SCHEMA_INDEX:
        return read_whole(value, 0, place, error);
    case SCHEMA_SWITCH:
        *(sb_switch *)place = cJSON_IsTrue(value) ? SB_ON : SB_OFF;
        return cJSON_IsBool(value) ? SB_OK : refuse("must be true or false");
    case SCHEMA_TEXT:
        *(const char **)place = text;
        return text ? SB_OK : refuse("must be text");
    case SCHEMA_CLIP:
        event->text = text;
        return text || read_whole(value, 0, place, NULL) == SB_OK ? SB_OK
                                                                  : refuse("must be a name, or a whole number from 0");
    case SCHEMA_BYTES:
        if (!text || !base64_decode(text, &bytes.size))
            return refuse("must be base64 text");
        memcpy(place, &bytes, sizeof bytes);
        return SB_OK;
    }
    return SB_OK;
}

// Of two members with one name the later counts, as in most JSON readers.
static void sort_members(const cJSON *json, cJSON **op, cJSON **values) {
    for (cJSON *value = json->child; value; value = value->next) {
        cJSON **slot = strcmp(value->string, "op") == 0 ? op : NULL;
        for (size_t i = 0; !slot && value->string[0] && i < SCHEMA_FIELD_COUNT; i++)
            if (value->string[0] == schema_fields[i].name[0] && strcmp(value->string, schema_fields[i].name) == 0)
                slot = &values[i];
        if (slot)
            *slot = cJSON_IsNull(value) ? NULL : value;
    }
}

static sb_result blame(const char *field, sb_result result, sb_error *error) {
    if (result != SB_OK)
        error_prefix(error, "%s", field);
    return result;
}

sb_result decode_event(cJSON *json, int version, double time, sb_event *event, sb_error *error) {
    cJSON *op_name = NULL, *values[SCHEMA_FIELD_COUNT] = {0};
    sort_members(json, &op_name, values);
    int op = 0;
    if (!op_name)
        return refuse("op: is missing");
    TRY(blame("op", read_word(op_name, schema_ops, &op, error), error));
    if (schema_op_version((sb_op)op) > version)
        return refuse("op: \"%s\" needs format version %d, and this recording is of version %d", schema_ops[op],
                      schema_op_version((sb_op)op), version);
    *event = sb_make_event((sb_op)op);
    event->time = time;
    for (size_t i = 0; i < SCHEMA_FIELD_COUNT; i++) {
        const schema_field *field = &schema_fields[i];
        schema_use use =
            schema_field_version(field, event->op) > version ? SCHEMA_IGNORED : schema_use_of(field, event);
        if (use == SCHEMA_NEEDED && !values[i])
            return refuse("%s: is missing", field->name);
        if (use != SCHEMA_IGNORED && values[i])
            TRY(blame(field->name, read_field(values[i], field, event, error), error));
    }
    // In a line, the value that keeps a setting is no way to leave it out.
    if (event->op == SB_OP_LAYER && version > 2 && event->order == SB_KEEP_ORDER && json_line_member(json, "order"))
        return refuse("order: %g is not from -1e+06 to 1e+06", event->order);
    if (event->op == SB_OP_SET && version > 2 && event->group == SB_KEEP_GROUP && json_line_member(json, "group"))
        return refuse("group: %u is not from 0 to %u", event->group, SB_MAX_GROUP);
    if (event->op == SB_OP_LAYER && event->opacity < 0 && json_line_member(json, "opacity"))
        return refuse("opacity: %g is not from 0 to 1", event->opacity);
    return schema_check_read(event, error);
}
