#include "recording/schema.h"

#define AT(member) offsetof(sb_event, member), sizeof(((sb_event *)0)->member)

enum {
    SPRAY = 1 << SB_OP_SPRAY,
    SPLAT = 1 << SB_OP_SPLAT,
    DRIP = 1 << SB_OP_DRIP,
    MOVE = 1 << SB_OP_MOVE,
    IMAGE = 1 << SB_OP_IMAGE,
    STENCIL = 1 << SB_OP_STENCIL,
    CLEAR = 1 << SB_OP_CLEAR,
    PAINT = SPRAY | SPLAT | DRIP,
};

const schema_field schema_fields[] = {
    {"t", SCHEMA_TIME, AT(time), 0, ~0u},
    {"from", SCHEMA_NUMBERS, AT(from), PAINT, 0},
    {"to", SCHEMA_NUMBERS, AT(to), DRIP, 0},
    {"dir", SCHEMA_DIRECTION, AT(dir), PAINT, 0},
    {"color", SCHEMA_COLOR, AT(color), PAINT, 0},
    {"angle", SCHEMA_NUMBERS, AT(angle), SPRAY | SPLAT, 0},
    {"amount", SCHEMA_NUMBERS, AT(amount), SPRAY, 0},
    {"radius", SCHEMA_NUMBERS, AT(radius), DRIP, 0},
    {"range", SCHEMA_NUMBERS, AT(range), 0, SPRAY | SPLAT},
    {"finish", SCHEMA_FINISH, AT(finish), 0, PAINT},
    {"edge", SCHEMA_NUMBERS, AT(edge), 0, SPRAY},
    {"fan", SCHEMA_NUMBERS, AT(fan), 0, SPRAY},
    {"roll", SCHEMA_NUMBERS, AT(roll), 0, SPRAY},
    {"grain", SCHEMA_NUMBERS, AT(grain), 0, SPRAY},
    {"spit", SCHEMA_NUMBERS, AT(spit), 0, SPRAY},
    {"seed", SCHEMA_SEED, AT(seed), SPLAT, SPRAY},
    {"object", SCHEMA_NAME, AT(name), MOVE, CLEAR},
    {"image", SCHEMA_INDEX, AT(image), IMAGE | STENCIL, 0},
    {"png", SCHEMA_PNG, AT(png), IMAGE, 0},
    {"position", SCHEMA_NUMBERS, AT(pose.position), MOVE | STENCIL, 0},
    {"rotation", SCHEMA_DIRECTION, AT(pose.rotation), MOVE | STENCIL, 0},
    {"width", SCHEMA_NUMBERS, AT(width), STENCIL, 0},
    {"height", SCHEMA_NUMBERS, AT(height), STENCIL, 0},
};

const char *const schema_ops[] = {"stroke",  "spray", "splat", "drip", "move", "image",
                                  "stencil", "clear", "undo",  "redo", NULL};
const char *const schema_finishes[] = {"matte", "gloss", "chrome", "gold", "buff", NULL};

schema_use schema_use_of(const schema_field *field, const sb_event *event) {
    unsigned op = 1u << event->op;
    if (field->optional & op)
        return SCHEMA_OPTIONAL;
    // Taking the stencil away needs no place and no size.
    bool no_stencil = op == STENCIL && event->image == 0 && field->kind != SCHEMA_INDEX;
    return field->needed & op && !no_stencil ? SCHEMA_NEEDED : SCHEMA_IGNORED;
}
