// The rules that every event and every world's settings must follow, wherever they come from.
#include "events/schema.h"

#include "base/error.h"

#include <math.h>

#define refuse(format, ...) error_set(error, SB_ERROR_ARGUMENT, "%s: " format, field->name, __VA_ARGS__)

static sb_result check_number(const schema_field *field, double value, sb_error *error) {
    if (value >= field->low && value <= field->high && isfinite(value))
        return SB_OK;
    if (!isfinite(value))
        return refuse("%s", "must be finite, not NaN or infinity");
    if (field->kind == SCHEMA_COLOR)
        return refuse("0x%x is not 0xRRGGBB", (uint32_t)value);
    if (isinf(field->high) || field->high == UINT32_MAX)
        return refuse("must be %s, not %g",
                      field->low == 0   ? "0 or more"
                      : field->low == 1 ? "1 or more"
                                        : "above 0",
                      value);
    return refuse("%g is not from %g to %g", value, field->low, field->high);
}

static sb_result check_floats(const schema_field *field, const float *values, sb_error *error) {
    size_t count = field->size / sizeof *values, zeros = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_number(field, values[i], error));
        zeros += values[i] == 0;
    }
    if (field->kind == SCHEMA_DIRECTION && zeros == count)
        return refuse("%s", "must not be all zero");
    return field->offset == offsetof(sb_event, scale) && zeros > 0 ? refuse("%s", "must not be 0 on any axis") : SB_OK;
}

static sb_result check_field(const schema_field *field, const sb_event *event, sb_error *error) {
    schema_bytes value = schema_value(field, event);
    if (field->kind == SCHEMA_TIME)
        return check_number(field, event->time, error);
    if (field->kind == SCHEMA_NUMBERS || field->kind == SCHEMA_DIRECTION)
        return check_floats(field, (const float *)value.bytes, error);
    if (field->kind != SCHEMA_TEXT && field->kind != SCHEMA_BYTES)
        return check_number(field, *(const uint32_t *)value.bytes, error);
    if ((double)value.size > field->high)
        return error_set(error, SB_ERROR_LIMIT, "%s: %zu bytes; the limit is %.0f", field->name, value.size,
                         field->high);
    bool needed = field->kind == SCHEMA_BYTES && (value.size > 0 || field->needed >> event->op & 1);
    return needed && (!value.bytes || (double)value.size < field->low) ? refuse("%s", "is empty") : SB_OK;
}

// A field that may be left out may have its default, even where that is out of its range.
static bool is_left_out(const schema_field *field, const sb_event *event) {
    sb_event defaults = sb_make_event(event->op);
    bool zero_dir =
        field->offset == offsetof(sb_event, dir) && event->dir.x == 0 && event->dir.y == 0 && event->dir.z == 0;
    return !schema_is_given(field, event, &defaults) || (zero_dir && schema_use_of(field, event) == SCHEMA_OPTIONAL);
}

sb_result schema_check(const sb_event *event, sb_error *error) {
    TRY(error_check_def(event, error));
    sb_op op = event->op;
    if ((unsigned)op >= SCHEMA_OP_COUNT)
        return error_set(error, SB_ERROR_ARGUMENT, "op: %d is unknown", (int)op);
    if (op == SB_OP_ADD ? !event->name || !*event->name
                        : schema_names_object(op) && op != SB_OP_CLEAR && event->object.id == 0 && !event->name)
        return error_set(error, SB_ERROR_ARGUMENT, "object: is missing");
    if (op == SB_OP_IMAGE && event->image == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "image: must be 1 or more");
    if (op == SB_OP_MERGE && event->into == event->layer)
        return error_set(error, SB_ERROR_ARGUMENT, "into: a layer cannot be merged into itself");
    for (const schema_field *field = schema_fields; field < schema_fields + SCHEMA_FIELD_COUNT; field++)
        if (schema_use_of(field, event) != SCHEMA_IGNORED && check_field(field, event, NULL) != SB_OK &&
            !is_left_out(field, event))
            return check_field(field, event, error);
    return SB_OK;
}

sb_result schema_check_read(const sb_event *event, sb_error *error) {
    sb_result result = schema_check(event, error);
    if (result == SB_ERROR_ARGUMENT && error)
        error->code = SB_ERROR_FORMAT;
    return result == SB_ERROR_ARGUMENT ? SB_ERROR_FORMAT : result;
}

sb_result schema_check_to_write(const sb_event *event, sb_error *error) {
    TRY(schema_check(event, error));
    if (schema_names_object(event->op) && event->object.id != 0 && !event->name)
        return error_set(error, SB_ERROR_ARGUMENT, "object: a recording needs its name");
    if (schema_ignores_object(event->op) && event->ignore.id != 0 && !event->ignore_name)
        return error_set(error, SB_ERROR_ARGUMENT, "ignore: a recording needs its name");
    return SB_OK;
}

sb_result schema_check_placement(sb_pose pose, sb_vec3 scale, float density, sb_error *error) {
    sb_event event = sb_make_event(SB_OP_ADD);
    event.mesh = 1, event.name = "object", event.pose = pose, event.scale = scale, event.density = density;
    return schema_check(&event, error);
}

sb_result schema_check_pose(sb_pose pose, sb_error *error) {
    return schema_check_placement(pose, (sb_vec3){1, 1, 1}, 1, error);
}

sb_result schema_check_settings(const sb_world_def *def, sb_error *error) {
    TRY(error_check_def(def, error));
    if (!(def->density > 0 && isfinite(def->density)))
        return error_set(error, SB_ERROR_ARGUMENT, "the density must be a number above 0, not %g", def->density);
    if (def->texture_size < 0 || def->uv_policy > SB_UV_GENERATE || def->up_axis > SB_UP_Z)
        return error_set(error, SB_ERROR_ARGUMENT, "the texture size, the UV policy or the up axis is out of range");
    if (def->texture_size > SB_MAX_PAGED_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "a texture size of %d; the limit is %d", def->texture_size,
                         SB_MAX_PAGED_SIZE);
    if (def->unit != 0 && !(def->unit >= (float)SB_MIN_UNIT && def->unit <= (float)SB_MAX_UNIT))
        return error_set(error, SB_ERROR_ARGUMENT, "the unit must be 0, or from %g to %g metres, not %g", SB_MIN_UNIT,
                         SB_MAX_UNIT, def->unit);
    return SB_OK;
}
