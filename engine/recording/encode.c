#include "recording/encode.h"

#include "base/base64.h"
#include "recording/json_line.h"
#include "recording/schema.h"
#include "recording/settings.h"

#include <inttypes.h>
#include <spraybake/recording.h>
#include <stdio.h>
#include <stdlib.h>

static bool add(cJSON *json, const char *name, cJSON *value) {
    if (cJSON_AddItemToObjectCS(json, name, value))
        return true;
    cJSON_Delete(value);
    return false;
}

static char *finish_line(cJSON *json, bool whole) {
    char *text = whole ? cJSON_PrintUnformatted(json) : NULL;
    cJSON_Delete(json);
    return text;
}

char *encode_header(const char *scene, uint64_t fingerprint, const sb_world_def *settings) {
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, fingerprint);
    cJSON *json = cJSON_CreateObject();
    bool whole = add(json, "spraybake", json_line_number(SB_RECORDING_VERSION, false)) &&
                 (!scene || !*scene || add(json, "scene", cJSON_CreateString(scene))) &&
                 (!fingerprint || add(json, "fingerprint", cJSON_CreateString(hex))) && settings_encode(json, settings);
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

static cJSON *png_value(const sb_event *event) {
    char *text = base64_encode(event->png, event->png_size);
    cJSON *value = text ? cJSON_CreateString(text) : NULL;
    free(text);
    return value;
}

static cJSON *field_value(const schema_field *field, const sb_event *event) {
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
        return json_line_number(event->seed, false);
    case SCHEMA_INDEX:
        return json_line_number(event->image, false);
    case SCHEMA_NAME:
        return cJSON_CreateString(event->name);
    case SCHEMA_PNG:
        return png_value(event);
    }
    return NULL;
}

char *encode_event(const sb_event *event, double previous_time) {
    sb_event defaults = sb_make_event(event->op);
    defaults.time = previous_time;
    cJSON *json = cJSON_CreateObject();
    bool whole = add(json, "op", cJSON_CreateString(schema_ops[event->op]));
    for (size_t i = 0; whole && i < SCHEMA_FIELD_COUNT; i++) {
        const schema_field *field = &schema_fields[i];
        schema_use use = schema_use_of(field, event);
        bool usual = memcmp((const char *)event + field->offset, (char *)&defaults + field->offset, field->size) == 0;
        if (use == SCHEMA_NEEDED || (use == SCHEMA_OPTIONAL && !usual))
            whole = add(json, field->name, field_value(field, event));
    }
    return finish_line(json, whole);
}
