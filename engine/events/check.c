#include "events/check.h"

#include "base/error.h"
#include "base/version.h"
#include "events/schema.h"

#include <math.h>

// Lengths stay where the product of two does not overflow a float.
#define LONGEST 1e15

static sb_result check_number(const char *field, double value, double low, double high, sb_error *error) {
    if (!isfinite(value))
        return error_set(error, SB_ERROR_ARGUMENT, "%s: must be finite, not NaN or infinity", field);
    if (value < low || value > high)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: %g is not from %g to %g", field, value, low, high);
    return SB_OK;
}

static sb_result check_length(const char *field, float value, sb_error *error) {
    if (value <= 0)
        return error_set(error, SB_ERROR_ARGUMENT, "%s: must be above 0, not %g", field, value);
    return check_number(field, value, 0, INFINITY, error);
}

static sb_result check_vector(const char *field, sb_vec3 v, double limit, sb_error *error) {
    TRY(check_number(field, v.x, -limit, limit, error));
    TRY(check_number(field, v.y, -limit, limit, error));
    return check_number(field, v.z, -limit, limit, error);
}

sb_result event_check_pose(sb_pose pose, sb_error *error) {
    sb_quat q = pose.rotation;
    TRY(check_vector("position", pose.position, LONGEST, error));
    TRY(check_vector("rotation", (sb_vec3){q.x, q.y, q.z}, INFINITY, error));
    TRY(check_number("rotation", q.w, -INFINITY, INFINITY, error));
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "rotation: must not be all zero");
    return SB_OK;
}

sb_result event_check_placement(sb_pose pose, sb_vec3 scale, float density, sb_error *error) {
    TRY(event_check_pose(pose, error));
    if (!isfinite(scale.x) || !isfinite(scale.y) || !isfinite(scale.z) || scale.x == 0 || scale.y == 0 || scale.z == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "scale: must be finite, and not 0 on any axis");
    if (!(density > 0 && isfinite(density)))
        return error_set(error, SB_ERROR_ARGUMENT, "density: must be a number above 0, not %g", density);
    return SB_OK;
}

static sb_result check_ink(const sb_event *event, sb_error *error) {
    if (event->color > 0xffffff && event->op != SB_OP_DECAL && event->op != SB_OP_PICTURE)
        return error_set(error, SB_ERROR_ARGUMENT, "color: 0x%x is not 0xRRGGBB", event->color);
    return check_number("finish", event->finish, SB_FINISH_MATTE, SB_FINISH_BUFF, error);
}

static sb_result check_paint(const sb_event *event, sb_error *error) {
    TRY(check_vector("from", event->from, LONGEST, error));
    TRY(check_vector("dir", event->dir, INFINITY, error));
    if (event->dir.x == 0 && event->dir.y == 0 && event->dir.z == 0 && event->op != SB_OP_BALL)
        return error_set(error, SB_ERROR_ARGUMENT, "dir: must not be all zero");
    return check_ink(event, error);
}

static sb_result check_cone(const sb_event *event, sb_error *error) {
    TRY(check_paint(event, error));
    if (event->op == SB_OP_SPLAT && event->splat_size != 0)
        TRY(check_number("size", event->splat_size, 1e-9, 1e9, error));
    else
        TRY(check_number("angle", event->angle, 0.05f, 60, error));
    return check_length("range", event->range, error);
}

static sb_result check_spray(const sb_event *event, sb_error *error) {
    TRY(check_cone(event, error));
    if (event->amount < 0)
        return error_set(error, SB_ERROR_ARGUMENT, "amount: must be 0 or more, not %g", event->amount);
    TRY(check_number("amount", event->amount, 0, INFINITY, error));
    TRY(check_number("edge", event->edge, 0, 1, error));
    TRY(check_number("fan", event->fan, 0, 0.95f, error));
    TRY(check_number("roll", event->roll, -INFINITY, INFINITY, error));
    TRY(check_number("grain", event->grain, 0, 1, error));
    return check_number("spit", event->spit, 0, 1, error);
}

static sb_result check_drip(const sb_event *event, sb_error *error) {
    TRY(check_paint(event, error));
    TRY(check_vector("to", event->to, LONGEST, error));
    return check_number("radius", event->radius, 1e-9, 1e9, error);
}

static sb_result check_image(const sb_event *event, sb_error *error) {
    if (event->image == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "image: must be 1 or more");
    if (!event->png || event->png_size == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "png: is empty");
    // Its base64, with the rest of the line, has to fit a recording.
    const size_t limit = SB_MAX_LINE_BYTES / 4 * 3 - 1024;
    if (event->png_size > limit)
        return error_set(error, SB_ERROR_LIMIT, "png: %zu bytes; the limit is %zu", event->png_size, limit);
    return SB_OK;
}

static sb_result check_stencil(const sb_event *event, sb_error *error) {
    if (event->image == 0)
        return SB_OK;
    TRY(event_check_pose(event->pose, error));
    TRY(check_number("width", event->width, 1e-9, LONGEST, error));
    return check_number("height", event->height, 1e-9, LONGEST, error);
}

static sb_result check_switch(const char *field, sb_switch value, sb_error *error) {
    return (unsigned)value <= SB_ON
               ? SB_OK
               : error_set(error, SB_ERROR_ARGUMENT, "%s: must be SB_KEEP, SB_OFF or SB_ON", field);
}

static sb_result check_text(const char *field, const char *text, sb_error *error) {
    if (text && strlen(text) > SB_MAX_LINE_BYTES)
        return error_set(error, SB_ERROR_LIMIT, "%s: longer than the limit of %d bytes", field, SB_MAX_LINE_BYTES);
    return SB_OK;
}

static sb_result check_data(const sb_event *event, sb_error *error) {
    if (!event->data && (event->data_size > 0 || event->op == SB_OP_MESH))
        return error_set(error, SB_ERROR_ARGUMENT, "data: is missing");
    if (event->data_size > UINT32_MAX)
        return error_set(error, SB_ERROR_LIMIT, "data: %zu bytes; the limit is %u", event->data_size, UINT32_MAX);
    return SB_OK;
}

// The ops of version 2 that lay paint.
static sb_result check_area(const sb_event *event, sb_error *error) {
    TRY(check_number("opacity", event->opacity, 0, 1, error));
    if (event->op == SB_OP_DECAL) {
        TRY(check_number("roll", event->roll, -INFINITY, INFINITY, error));
        return check_cone(event, error);
    }
    if (event->op != SB_OP_BALL)
        return event->op == SB_OP_FADE ? SB_OK : check_ink(event, error);
    TRY(check_number("edge", event->edge, 0, 1, error));
    TRY(check_number("radius", event->radius, 1e-9, 1e9, error));
    return check_paint(event, error);
}

static sb_result check_own_fields(const sb_event *event, sb_error *error) {
    switch (event->op) {
    case SB_OP_SPRAY:
        return check_spray(event, error);
    case SB_OP_SPLAT:
        return check_cone(event, error);
    case SB_OP_DRIP:
        return check_drip(event, error);
    case SB_OP_MOVE:
        return event_check_pose(event->pose, error);
    case SB_OP_IMAGE:
        return check_image(event, error);
    case SB_OP_STENCIL:
        return check_stencil(event, error);
    case SB_OP_BALL:
    case SB_OP_DECAL:
    case SB_OP_FILL:
    case SB_OP_PICTURE:
    case SB_OP_FADE:
        return check_area(event, error);
    case SB_OP_LAYER:
        TRY(check_switch("visible", event->visible, error));
        TRY(check_text("name", event->text, error));
        return event->opacity == -1 ? SB_OK : check_number("opacity", event->opacity, 0, 1, error);
    case SB_OP_SET:
        TRY(check_switch("blocks", event->blocks, error));
        return check_switch("takes_paint", event->takes_paint, error);
    case SB_OP_ANIMATE:
        TRY(check_switch("partial", event->partial, error));
        TRY(check_text("clip", event->text, error));
        return check_number("at", event->at, 0, LONGEST, error);
    case SB_OP_BEND:
    case SB_OP_MESH:
        return check_data(event, error);
    case SB_OP_ADD:
        TRY(event_check_placement(event->pose, event->scale, event->density, error));
        return event->name && *event->name ? SB_OK : error_set(error, SB_ERROR_ARGUMENT, "object: is missing");
    default:
        return SB_OK;
    }
}

sb_result event_check(const sb_event *event, sb_error *error) {
    TRY(check_number("t", event->time, 0, LONGEST, error));
    sb_op op = event->op;
    if ((unsigned)op >= SCHEMA_OP_COUNT)
        return error_set(error, SB_ERROR_ARGUMENT, "op: %d is unknown", (int)op);
    if (schema_names_object(op) && op != SB_OP_CLEAR && event->object.id == 0 && !event->name)
        return error_set(error, SB_ERROR_ARGUMENT, "object: is missing");
    if ((op == SB_OP_LAYER || (schema_lays_paint(op) && op != SB_OP_CLEAR)) && event->layer >= SB_MAX_LAYERS)
        return error_set(error, SB_ERROR_ARGUMENT, "layer: %u is not from 0 to %d", event->layer, SB_MAX_LAYERS - 1);
    if (op >= SB_OP_MESH && event->mesh == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "mesh: must be 1 or more");
    return check_own_fields(event, error);
}

sb_result event_read(sb_event *event, const sb_event *given, sb_error *error) {
    *event = sb_make_event(SB_OP_STROKE);
    TRY(version_read_def(event, given, error));
    return event_check(event, error);
}

sb_result event_check_stored(const sb_event *event, sb_error *error) {
    sb_result result = event_check(event, error);
    if (result == SB_ERROR_ARGUMENT && error)
        error->code = SB_ERROR_FORMAT;
    return result == SB_ERROR_ARGUMENT ? SB_ERROR_FORMAT : result;
}

sb_result event_check_names(const sb_event *event, sb_error *error) {
    if (schema_names_object(event->op) && event->object.id != 0 && !event->name)
        return error_set(error, SB_ERROR_ARGUMENT, "object: a recording needs its name");
    if (schema_ignores_object(event->op) && event->ignore.id != 0 && !event->ignore_name)
        return error_set(error, SB_ERROR_ARGUMENT, "ignore: a recording needs its name");
    return SB_OK;
}
