// Building a cJSON document without a check on every call: a failure is remembered, and shows when it is printed.
#pragma once

#include <cJSON.h>
#include <stdbool.h>

typedef struct json {
    cJSON *root;
    bool failed;
} json;

// Parses `size` bytes; with `whole`, the value must end at a zero byte among them. NULL if the text is wrong at
// `*stop`, or if memory ran out, which leaves `*stop` NULL.
cJSON *json_parse(const char *text, size_t size, bool whole, const char **stop);

// Each adds a member to an object, or with a NULL key an item to an array. Keys are copied.
cJSON *json_add(json *json, cJSON *parent, const char *key, cJSON *taken);
cJSON *json_object(json *json, cJSON *parent, const char *key);
cJSON *json_array(json *json, cJSON *parent, const char *key);
void json_number(json *json, cJSON *parent, const char *key, double value);
void json_floats(json *json, cJSON *parent, const char *key, const float *values, int count);
// The text is made valid UTF-8; NULL gives null.
void json_text(json *json, cJSON *parent, const char *key, const char *text);

// Deletes the document. NULL if memory ran out at any point; otherwise free it with cJSON_free.
char *json_finish(json *json, bool indented);
