#include "formats/json_line.h"

#include "base/error.h"
#include "base/json.h"
#include "base/platform.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A line's punctuation, which can be read even where its JSON is wrong.
typedef struct outline {
    int depth, deepest;
    size_t commas;
    bool closed;
    const char *key; // the outer object's latest, or NULL
    int key_length;
} outline;

static const char *string_end(const char *quote, const char *end) {
    const char *c = quote + 1;
    while (c < end && *c != '"')
        c += *c == '\\' && c + 1 < end ? 2 : 1;
    return c;
}

static outline outline_of(const char *text, const char *end) {
    outline line = {0};
    const char *string = NULL, *string_stop = NULL;
    for (const char *c = text; c < end; c++) {
        if (*c == '"') {
            string = c + 1;
            c = string_stop = string_end(c, end);
        } else if (*c == ':' && line.depth == 1 && string) {
            line.key = string;
            line.key_length = string_stop - string < 64 ? (int)(string_stop - string) : 64;
        } else if (*c == '{' || *c == '[') {
            line.depth++;
            line.deepest = line.depth > line.deepest ? line.depth : line.deepest;
        } else if (*c == '}' || *c == ']') {
            line.depth--;
            line.closed |= line.depth <= 0;
        }
        line.commas += *c == ',';
    }
    return line;
}

bool json_line_is_open(const char *text, size_t length) {
    return text[0] == '{' && !outline_of(text, text + length).closed;
}

static sb_result refuse_syntax(const char *text, size_t length, const char *stop, sb_error *error) {
    if (json_line_is_open(text, length))
        return error_set(error, SB_ERROR_FORMAT, "not valid JSON: a bracket or quote is not closed");
    outline before = outline_of(text, stop);
    char word[4];
    snprintf(word, sizeof word, "%.3s", stop + strspn(stop, "+-"));
    if (before.closed)
        error_write(error, SB_ERROR_FORMAT, "text follows the closing brace; a line holds one event");
    else if (text_equal_any_case(word, "nan") || text_equal_any_case(word, "inf"))
        error_write(error, SB_ERROR_FORMAT, "must be finite, not NaN or infinity");
    else
        error_write(error, SB_ERROR_FORMAT, "not valid JSON near byte %td", stop - text + 1);
    if (before.key && !before.closed)
        error_prefix(error, "%.*s", before.key_length, before.key);
    return SB_ERROR_FORMAT;
}

// cJSON takes about 80 bytes for each value, and a stack frame for each level.
static sb_result check_bulk(const char *text, size_t length, sb_error *error) {
    outline line = outline_of(text, text + length);
    if (line.deepest > JSON_LINE_MAX_DEPTH)
        return error_set(error, SB_ERROR_LIMIT, "nested deeper than the limit of %d levels", JSON_LINE_MAX_DEPTH);
    if (line.commas >= JSON_LINE_MAX_VALUES)
        return error_set(error, SB_ERROR_LIMIT, "more than the limit of %d values", JSON_LINE_MAX_VALUES);
    return SB_OK;
}

sb_result json_line_parse(const char *text, size_t length, cJSON **json, sb_error *error) {
    if (memchr(text, '\0', length))
        return error_set(error, SB_ERROR_FORMAT, "holds a NUL byte; a recording is UTF-8 text");
    if (text[0] != '{')
        return error_set(error, SB_ERROR_FORMAT, "not a JSON object");
    if (length > 512) // spares ordinary lines a second pass
        TRY(check_bulk(text, length, error));
    const char *stop;
    void *previous = platform_enter_c_locale();
    *json = json_parse(text, length + 1, true, &stop);
    platform_leave_c_locale(previous);
    return *json ? SB_OK : stop ? refuse_syntax(text, length, stop, error) : error_memory(error);
}

// What the loop below gives for a float of everyday size, without printf. A float times a power of ten up to 1e12 is
// exact in a double, and the quotient is rounded as strtod rounds. Returns a place in `text`, which ends at its last
// byte.
static const char *write_everyday_float(double value, char text[16]) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    double size = fabs(value);
    int decimals = 1;
    while (size > 0 && size * powers[decimals] < powers[FLT_DIG - 1])
        decimals++;
    while ((float)(rint(size * powers[decimals]) / powers[decimals]) != size)
        decimals++;
    uint32_t digits = (uint32_t)rint(size * powers[decimals]);
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    char *start = &text[15];
    *start = '\0';
    for (; digits > 0 || decimals >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--decimals == 0)
            *--start = '.';
    }
    if (signbit(value))
        *--start = '-';
    return start;
}

cJSON *json_line_number(double value, bool single) {
    // A subnormal float's shortest form is too far from it to be scaled up as part of a direction.
    single = single && fabs(value) >= FLT_MIN;
    char text[40];
    if (value == 0 || (single && (float)value == value && fabs(value) >= 1e-4 && fabs(value) < 1e5))
        return cJSON_CreateRaw(write_everyday_float(value, text));
    void *previous = platform_enter_c_locale();
    // %g drops trailing zeros, so the first try covers every shorter form.
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        double back = strtod(text, NULL);
        if ((single ? (float)back : back) == value)
            break;
    }
    platform_leave_c_locale(previous);
    return cJSON_CreateRaw(text);
}

cJSON *json_line_member(const cJSON *json, const char *name) {
    cJSON *value = cJSON_GetObjectItemCaseSensitive(json, name);
    return cJSON_IsNull(value) ? NULL : value;
}

bool json_line_add(cJSON *json, const char *name, cJSON *value) {
    if (cJSON_AddItemToObjectCS(json, name, value))
        return true;
    cJSON_Delete(value);
    return false;
}
