#include "net/rules.h"

#include "net/failure.h"
#include "net/protocol.h"

#define TAN_20_DEGREES 0.364
#define RADIANS 0.017453292519943295

enum { LEAST_PIXELS = 256 * 256, BYTES_A_WORK = 256, PIXELS_A_WORK = 4096, WHOLE_OBJECT_WORK = 500, UNDO_WORK = 100 };

bool rules_is_undoable(const sb_event *event) {
    switch (event->op) {
    case SB_OP_SPRAY:
    case SB_OP_SPLAT:
    case SB_OP_DRIP:
    case SB_OP_CLEAR:
    case SB_OP_BALL:
    case SB_OP_DECAL:
    case SB_OP_FILL:
    case SB_OP_PICTURE:
    case SB_OP_FADE:
    case SB_OP_DELETE_LAYER:
    case SB_OP_MERGE:
    case SB_OP_PAGES:
        return true;
    default:
        return event->op == SB_OP_LAYER && event->undoable == SB_ON;
    }
}

static bool has_author(const sb_event *event) {
    sb_op op = event->op;
    return rules_is_undoable(event) || op == SB_OP_STROKE || op == SB_OP_STENCIL || op == SB_OP_UNDO ||
           op == SB_OP_REDO || op == SB_OP_SYMMETRY || op == SB_OP_LAYER;
}

static bool is_plain_text(const char *text) {
    char copy[RULES_MAX_TEXT + 1];
    return snprintf(copy, sizeof copy, "%s", text) <= RULES_MAX_TEXT && wire_clean_text(copy);
}

// A recording's reader would scale such a direction up, and the painting's checksum would then change at a restart.
static bool is_vanishing(float x, float y, float z, float w) {
    return fpclassify(fmaxf(fmaxf(fabsf(x), fabsf(y)), fmaxf(fabsf(z), fabsf(w)))) == FP_SUBNORMAL;
}

sb_result rules_check(const sb_event *event, uint32_t author, sb_error *error) {
    sb_op op = event->op;
    if (op == SB_OP_REST || op == SB_OP_MESH || op == SB_OP_ADD || op == SB_OP_REMOVE || op == SB_OP_REMOVE_MESH ||
        op == SB_OP_PAGES)
        return NET_FAIL(error, SB_ERROR_ARGUMENT,
                        "Only the host can change the model, or put whole pages of paint on it");
    if (has_author(event) && event->author != author)
        return NET_FAIL(error, SB_ERROR_ARGUMENT, "A guest cannot act as another painter");
    if ((op == SB_OP_IMAGE || op == SB_OP_REMOVE_IMAGE) && event->image / PROTOCOL_IMAGES != author)
        return NET_FAIL(error, SB_ERROR_ARGUMENT, "Picture %u is another painter's", event->image);
    if (event->png_size > RULES_MAX_BYTES || event->data_size > RULES_MAX_BYTES)
        return NET_FAIL(error, SB_ERROR_LIMIT, "A guest's picture or bend can have %d MB at most",
                        RULES_MAX_BYTES >> 20);
    sb_quat turn = event->pose.rotation;
    if (is_vanishing(event->dir.x, event->dir.y, event->dir.z, 0) || is_vanishing(turn.x, turn.y, turn.z, turn.w))
        return NET_FAIL(error, SB_ERROR_ARGUMENT, "A direction or a rotation is too near to zero");
    if (op == SB_OP_LAYER && event->text && !is_plain_text(event->text))
        return NET_FAIL(error, SB_ERROR_LIMIT, "A layer's name must be plain text of up to %d bytes", RULES_MAX_TEXT);
    return SB_OK;
}

static uint64_t read_side(const uint8_t *bytes) {
    uint64_t side = (uint64_t)bytes[0] << 24 | (uint64_t)bytes[1] << 16 | (uint64_t)bytes[2] << 8 | bytes[3];
    return side < SB_MAX_STENCIL_SIZE ? side : SB_MAX_STENCIL_SIZE;
}

// A picture that does not start with its size, as a PNG file should, counts as one of the largest.
uint64_t rules_pixels(const sb_event *event) {
    if (event->op != SB_OP_IMAGE)
        return 0;
    if (event->png_size < 24 || memcmp(event->png + 12, "IHDR", 4) != 0)
        return (uint64_t)SB_MAX_STENCIL_SIZE * SB_MAX_STENCIL_SIZE;
    uint64_t pixels = read_side(event->png + 16) * read_side(event->png + 20);
    return pixels > LEAST_PIXELS ? pixels : LEAST_PIXELS;
}

static double square(double number) {
    return number * number;
}

double rules_work(const sb_event *event) {
    switch (event->op) {
    case SB_OP_SPRAY:
        return 1 + square(tan(event->angle * RADIANS) / TAN_20_DEGREES);
    case SB_OP_SPLAT:
    case SB_OP_DECAL:
        return 50;
    case SB_OP_DRIP:
    case SB_OP_BALL:
        return 1 + fmin(square(event->radius / 0.25), WHOLE_OBJECT_WORK);
    case SB_OP_UNDO:
    case SB_OP_REDO:
    case SB_OP_LAYER:
    case SB_OP_ANIMATE:
        return UNDO_WORK;
    case SB_OP_MOVE:
        return 0.5;
    default:
        return (rules_is_undoable(event) ? WHOLE_OBJECT_WORK : 1) + (double)rules_pixels(event) / PIXELS_A_WORK +
               (double)(event->png_size + event->data_size) / BYTES_A_WORK;
    }
}
