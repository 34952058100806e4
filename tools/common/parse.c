#include "common/parse.h"

#include <stdlib.h>
#include <strings.h>

const char *const parse_quality_words[] = {"auto", "low", "medium", "high", NULL};
const char *const parse_uv_words[] = {"auto", "keep", "generate", NULL};

bool parse_size(const char *text, int *width, int *height) {
    char *end;
    long across = strtol(text, &end, 10);
    if (*end != 'x' && *end != 'X')
        return false;
    long down = strtol(end + 1, &end, 10);
    if (*end || across < 1 || down < 1 || across > PARSE_MAX_SIZE || down > PARSE_MAX_SIZE)
        return false;
    *width = (int)across;
    *height = (int)down;
    return true;
}

int parse_word(const char *text, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

bool parse_mode(const char *text, sb_mode *mode) {
    int found = parse_word(text, (const char *const[]){"baked", "live", "split", NULL});
    if (found >= 0)
        *mode = (sb_mode)found;
    return found >= 0;
}

bool parse_quality(const char *text, sb_quality *quality) {
    int found = parse_word(text, parse_quality_words);
    if (found >= 0)
        *quality = (sb_quality)found;
    return found >= 0;
}

bool parse_uv_policy(const char *text, sb_uv_policy *policy) {
    int found = parse_word(text, parse_uv_words);
    if (found >= 0)
        *policy = (sb_uv_policy)found;
    return found >= 0;
}

bool parse_unit(const char *text, float *metres) {
    static const double lengths[] = {0.001, 0.01, 1, 1000, 0.0254, 0.3048};
    int found = parse_word(text, (const char *const[]){"mm", "cm", "m", "km", "in", "ft", NULL});
    char *end = NULL;
    double length = found >= 0 ? lengths[found] : strtod(text, &end);
    if ((end && *end) || !(length >= SB_MIN_UNIT && length <= SB_MAX_UNIT))
        return false;
    *metres = (float)length;
    return true;
}

bool parse_up_axis(const char *text, sb_up_axis *axis) {
    int found = parse_word(text, (const char *const[]){"x", "y", "z", NULL});
    if (found >= 0)
        *axis = (sb_up_axis)(SB_UP_X + found);
    return found >= 0;
}
