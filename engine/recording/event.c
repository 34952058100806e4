#include "recording/event.h"

#include "base/error.h"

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

static sb_result check_paint(const sb_event *event, sb_error *error) {
    TRY(check_vector("from", event->from, LONGEST, error));
    TRY(check_vector("dir", event->dir, INFINITY, error));
    if (event->dir.x == 0 && event->dir.y == 0 && event->dir.z == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "dir: must not be all zero");
    if (event->color > 0xffffff)
        return error_set(error, SB_ERROR_ARGUMENT, "color: 0x%x is not 0xRRGGBB", event->color);
    return check_number("finish", event->finish, SB_FINISH_MATTE, SB_FINISH_BUFF, error);
}

static sb_result check_cone(const sb_event *event, sb_error *error) {
    TRY(check_paint(event, error));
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

sb_result event_check(const sb_event *event, sb_error *error) {
    TRY(check_number("t", event->time, 0, LONGEST, error));
    switch (event->op) {
    case SB_OP_SPRAY:
        return check_spray(event, error);
    case SB_OP_SPLAT:
        return check_cone(event, error);
    case SB_OP_DRIP:
        return check_drip(event, error);
    case SB_OP_MOVE:
        if (event->object.id == 0 && !event->name)
            return error_set(error, SB_ERROR_ARGUMENT, "object: is missing");
        return event_check_pose(event->pose, error);
    case SB_OP_IMAGE:
        return check_image(event, error);
    case SB_OP_STENCIL:
        return check_stencil(event, error);
    case SB_OP_STROKE:
    case SB_OP_CLEAR:
    case SB_OP_UNDO:
    case SB_OP_REDO:
        return SB_OK;
    }
    return error_set(error, SB_ERROR_ARGUMENT, "op: %d is unknown", (int)event->op);
}
