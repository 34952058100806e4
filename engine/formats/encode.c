#include "formats/lines.h"

#include "base/base64.h"
#include "base/memory.h"
#include "events/schema.h"
#include "formats/json_line.h"

#include <inttypes.h>
#include <spraybake/recording.h>
#include <stdio.h>

static char *finish_line(cJSON *json, bool whole) {
    char *text = whole ? cJSON_PrintUnformatted(json) : NULL;
    cJSON_Delete(json);
    return text;
}

char *encode_header(const schema_header *header) {
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, header->fingerprint);
    cJSON *json = cJSON_CreateObject();
    bool whole =
        json_line_add(json, "spraybake", json_line_number(header->version, false)) &&
        (!header->scene || !*header->scene || json_line_add(json, "scene", cJSON_CreateString(header->scene))) &&
        (!header->fingerprint || json_line_add(json, "fingerprint", cJSON_CreateString(hex))) &&
        settings_encode(json, &header->settings);
    return finish_line(json, whole);
}

static cJSON *numbers_value(const schema_field *field, const sb_event *event) {
    float numbers[4];
    memcpy(numbers, (const char *)event + field->offset, field->size);
    if (field->size == sizeof(float))
        return json_line_number(numbers[0], true);
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; list && i < field->size / sizeof(float); i++) {
        if (!cJSON_AddItemToArray(list, json_line_number(numbers[i], true))) {
            cJSON_Delete(list);
            return NULL;
        }
    }
    return list;
}

static cJSON *bytes_value(const void *place) {
    schema_bytes bytes;
    memcpy(&bytes, place, sizeof bytes);
    char *text = base64_encode(bytes.bytes, bytes.size);
    cJSON *value = text ? cJSON_CreateString(text) : NULL;
    memory_free(text);
    return value;
}

static cJSON *field_value(const schema_field *field, const sb_event *event) {
    const void *place = (const char *)event + field->offset;
    char color[16];
    switch (field->kind) {
    case SCHEMA_TIME:
        return json_line_number(event->time, false);
    case SCHEMA_NUMBERS:
    case SCHEMA_DIRECTION:
        return numbers_value(field, event);
    case SCHEMA_COLOR:
        snprintf(color, sizeof color, "#%06" PRIx32, event->color);
        return cJSON_CreateString(color);
    case SCHEMA_FINISH:
        return cJSON_CreateString(schema_finishes[event->finish]);
    case SCHEMA_SEED:
    case SCHEMA_INDEX:
        return json_line_number(*(const uint32_t *)place, false);
    case SCHEMA_SWITCH:
        return cJSON_CreateBool(*(const sb_switch *)place == SB_ON);
    case SCHEMA_TEXT:
        return cJSON_CreateString(*(const char *const *)place);
    case SCHEMA_CLIP:
        return event->text ? cJSON_CreateString(event->text) : json_line_number(event->clip, false);
    case SCHEMA_BYTES:
        return bytes_value(place);
    }
    return NULL;
}

char *encode_event(const sb_event *event, double previous_time) {
    sb_event defaults = sb_make_event(event->op);
    defaults.time = previous_time;
    cJSON *json = cJSON_CreateObject();
    bool whole = json_line_add(json, "op", cJSON_CreateString(schema_ops[event->op]));
    for (size_t i = 0; whole && i < SCHEMA_FIELD_COUNT; i++) {
        const schema_field *field = &schema_fields[i];
        if (*field->name && schema_is_given(field, event, &defaults))
            whole = json_line_add(json, field->name, field_value(field, event));
    }
    return finish_line(json, whole);
}
