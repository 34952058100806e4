#include "formats/lines.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/json_line.h"

#include <math.h>

static const char *const uv_words[] = {"auto", "keep", "generate", NULL};
static const char *const up_words[] = {"file", "x", "y", "z", NULL};

bool settings_encode(cJSON *header, const sb_world_def *def) {
    sb_world_def plain = sb_make_world_def(NULL);
    return (def->density == plain.density || json_line_add(header, "density", json_line_number(def->density, true))) &&
           (!def->min_scene_texels ||
            json_line_add(header, "min_texels", json_line_number((double)def->min_scene_texels, false))) &&
           (!def->texture_size || json_line_add(header, "texture_size", json_line_number(def->texture_size, false))) &&
           (!def->uv_policy || json_line_add(header, "uv", cJSON_CreateString(uv_words[def->uv_policy]))) &&
           (def->unit == 0 || json_line_add(header, "unit", json_line_number(def->unit, true))) &&
           (!def->up_axis || json_line_add(header, "up", cJSON_CreateString(up_words[def->up_axis]))) &&
           (!def->double_sided || json_line_add(header, "double_sided", cJSON_CreateTrue())) &&
           (!def->no_default_weights || json_line_add(header, "default_weights", cJSON_CreateFalse()));
}

// A range that starts at 0 is one of whole numbers.
static sb_result read_number(const cJSON *header, const char *name, double low, double high, double *number,
                             sb_error *error) {
    const cJSON *value = json_line_member(header, name);
    *number = value ? cJSON_GetNumberValue(value) : *number;
    if (value && !(*number >= low && *number <= high && (low > 0 || *number == floor(*number))))
        return error_set(error, SB_ERROR_FORMAT, "%s: must be a %snumber from %g to %g", name, low > 0 ? "" : "whole ",
                         low, high);
    return SB_OK;
}

static sb_result read_word(const cJSON *header, const char *name, const char *const *words, const char *choices,
                           int *index, sb_error *error) {
    const cJSON *value = json_line_member(header, name);
    for (int i = 0; cJSON_IsString(value) && words[i]; i++)
        if (text_equal_any_case(value->valuestring, words[i])) {
            *index = i;
            return SB_OK;
        }
    return value ? error_set(error, SB_ERROR_FORMAT, "%s: must be %s", name, choices) : SB_OK;
}

sb_result settings_decode(const cJSON *header, sb_world_def *def, sb_error *error) {
    double density = def->density, texels = (double)def->min_scene_texels, size = def->texture_size, unit = def->unit;
    int uv = (int)def->uv_policy, up = (int)def->up_axis;
    const cJSON *double_sided = json_line_member(header, "double_sided"),
                *weights = json_line_member(header, "default_weights");
    TRY(read_number(header, "density", 1e-38, 1e38, &density, error));
    TRY(read_number(header, "min_texels", 0, 1e18, &texels, error));
    TRY(read_number(header, "texture_size", 0, SB_MAX_PAGED_SIZE, &size, error));
    TRY(read_number(header, "unit", SB_MIN_UNIT, SB_MAX_UNIT, &unit, error));
    TRY(read_word(header, "uv", uv_words, "\"auto\", \"keep\" or \"generate\"", &uv, error));
    TRY(read_word(header, "up", up_words, "\"x\", \"y\", \"z\" or \"file\"", &up, error));
    if (double_sided && !cJSON_IsBool(double_sided))
        return error_set(error, SB_ERROR_FORMAT, "double_sided: must be true or false");
    if (weights && !cJSON_IsBool(weights))
        return error_set(error, SB_ERROR_FORMAT, "default_weights: must be true or false");
    def->no_default_weights |= cJSON_IsFalse(weights) != 0;
    def->density = (float)density;
    def->min_scene_texels = (uint64_t)texels;
    def->texture_size = (int)size;
    def->unit = (float)unit;
    def->uv_policy = (sb_uv_policy)uv;
    def->up_axis = (sb_up_axis)up;
    def->double_sided |= cJSON_IsTrue(double_sided) != 0;
    return SB_OK;
}

sb_result settings_apply(const sb_world_def *remembered, sb_world_def *def, sb_error *error) {
    TRY(error_check_def(def, error));
    // These three decide the canvas sizes together.
    if (remembered->density != sb_make_world_def(NULL).density || remembered->min_scene_texels ||
        remembered->texture_size) {
        def->density = remembered->density;
        def->min_scene_texels = remembered->min_scene_texels;
        def->texture_size = remembered->texture_size;
    }
    def->uv_policy = remembered->uv_policy ? remembered->uv_policy : def->uv_policy;
    def->unit = remembered->unit != 0 ? remembered->unit : def->unit;
    def->up_axis = remembered->up_axis ? remembered->up_axis : def->up_axis;
    def->double_sided |= remembered->double_sided;
    def->no_default_weights |= remembered->no_default_weights;
    return SB_OK;
}
