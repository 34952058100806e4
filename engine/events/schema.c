#include "events/schema.h"

#include "base/hash.h"

#include <float.h>
#include <math.h>

#define AT(member) offsetof(sb_event, member), sizeof(((sb_event *)0)->member)
#define BYTES_AT(member) offsetof(sb_event, member), sizeof(schema_bytes)

#define LONGEST 1e15            // the product of two such lengths fits a float
#define PLACE -LONGEST, LONGEST // NOLINT(bugprone-macro-parentheses): these are two columns
#define ANY -INFINITY, INFINITY // NOLINT(bugprone-macro-parentheses)
#define POSITIVE FLT_TRUE_MIN, INFINITY
#define WHOLE 0, UINT32_MAX
#define MOST_PNG_BYTES (SB_MAX_LINE_BYTES * 0.75 - 1024) // its base64, with the rest of the line, fits a recording

_Static_assert(offsetof(sb_event, png_size) == offsetof(sb_event, png) + sizeof(void *) &&
                   offsetof(sb_event, data_size) == offsetof(sb_event, data) + sizeof(void *),
               "bytes are laid out as schema_bytes");

enum {
    STROKE = 1 << SB_OP_STROKE,
    SPRAY = 1 << SB_OP_SPRAY,
    SPLAT = 1 << SB_OP_SPLAT,
    DRIP = 1 << SB_OP_DRIP,
    MOVE = 1 << SB_OP_MOVE,
    IMAGE = 1 << SB_OP_IMAGE,
    STENCIL = 1 << SB_OP_STENCIL,
    CLEAR = 1 << SB_OP_CLEAR,
    UNDO_OR_REDO = 1 << SB_OP_UNDO | 1 << SB_OP_REDO,
    BALL = 1 << SB_OP_BALL,
    DECAL = 1 << SB_OP_DECAL,
    FILL = 1 << SB_OP_FILL,
    PICTURE = 1 << SB_OP_PICTURE,
    FADE = 1 << SB_OP_FADE,
    LAYER = 1 << SB_OP_LAYER,
    SET = 1 << SB_OP_SET,
    REMOVE = 1 << SB_OP_REMOVE,
    ANIMATE = 1 << SB_OP_ANIMATE,
    BEND = 1 << SB_OP_BEND,
    MESH = 1 << SB_OP_MESH,
    ADD = 1 << SB_OP_ADD,
    REMOVE_MESH = 1 << SB_OP_REMOVE_MESH,
    REST = 1 << SB_OP_REST,
    SYMMETRY = 1 << SB_OP_SYMMETRY,
    DELETE_LAYER = 1 << SB_OP_DELETE_LAYER,
    MERGE = 1 << SB_OP_MERGE,
    PAGES = 1 << SB_OP_PAGES,
    REMOVE_IMAGE = 1 << SB_OP_REMOVE_IMAGE,
    RAYS = SPRAY | SPLAT | DRIP,
    CONES = RAYS | BALL | DECAL,
    COVERS = FILL | PICTURE | FADE,
    ON_OBJECT = MOVE | COVERS | SET | REMOVE | BEND | REST | PAGES,
    PAINT = CONES | COVERS | CLEAR | DELETE_LAYER | MERGE | PAGES,
    AUTHORED = PAINT | STROKE | STENCIL | UNDO_OR_REDO | SYMMETRY,
};

const schema_field schema_fields[] = {
    {"t", SCHEMA_TIME, AT(time), 0, ~0u, 1, 0, LONGEST},
    {"author", SCHEMA_INDEX, AT(author), 0, AUTHORED | LAYER, 2, WHOLE},
    {"layer", SCHEMA_INDEX, AT(layer), LAYER | DELETE_LAYER | MERGE, CONES | COVERS | PAGES, 2, 0, SB_MAX_LAYERS - 1},
    {"from", SCHEMA_NUMBERS, AT(from), CONES, SYMMETRY, 1, PLACE},
    {"to", SCHEMA_NUMBERS, AT(to), DRIP, 0, 1, PLACE},
    {"dir", SCHEMA_DIRECTION, AT(dir), RAYS | DECAL, BALL | SYMMETRY, 1, ANY},
    {"color", SCHEMA_COLOR, AT(color), RAYS | BALL | FILL, 0, 1, 0, 0xffffff},
    {"size", SCHEMA_NUMBERS, AT(splat_size), 0, SPLAT, 2, 1e-9, 1e9},
    {"angle", SCHEMA_NUMBERS, AT(angle), SPRAY | SPLAT | DECAL, 0, 1, 0.05f, 60},
    {"amount", SCHEMA_NUMBERS, AT(amount), SPRAY, 0, 1, 0, INFINITY},
    {"radius", SCHEMA_NUMBERS, AT(radius), DRIP | BALL, 0, 1, 1e-9, 1e9},
    {"range", SCHEMA_NUMBERS, AT(range), 0, SPRAY | SPLAT | DECAL, 1, POSITIVE},
    {"finish", SCHEMA_FINISH, AT(finish), 0, CONES | FILL | PICTURE, 1, 0, SB_FINISH_BUFF},
    {"edge", SCHEMA_NUMBERS, AT(edge), 0, SPRAY | BALL, 1, 0, 1},
    {"fan", SCHEMA_NUMBERS, AT(fan), 0, SPRAY, 1, 0, 0.95f},
    {"roll", SCHEMA_NUMBERS, AT(roll), 0, SPRAY | DECAL, 1, ANY},
    {"grain", SCHEMA_NUMBERS, AT(grain), 0, SPRAY, 1, 0, 1},
    {"spit", SCHEMA_NUMBERS, AT(spit), 0, SPRAY, 1, 0, 1},
    {"seed", SCHEMA_SEED, AT(seed), SPLAT, SPRAY, 1, WHOLE},
    {"object", SCHEMA_TEXT, AT(name), ON_OBJECT | ADD, CLEAR, 1, 0, SB_MAX_LINE_BYTES},
    {"image", SCHEMA_INDEX, AT(image), IMAGE | STENCIL | DECAL | PICTURE | REMOVE_IMAGE, 0, 1, WHOLE},
    {"png", SCHEMA_BYTES, BYTES_AT(png), IMAGE, 0, 1, 1, MOST_PNG_BYTES},
    {"position", SCHEMA_NUMBERS, AT(pose.position), MOVE | STENCIL | REST, ADD, 1, PLACE},
    {"rotation", SCHEMA_DIRECTION, AT(pose.rotation), MOVE | STENCIL | REST, ADD, 1, ANY},
    {"width", SCHEMA_NUMBERS, AT(width), STENCIL, 0, 1, 1e-9, LONGEST},
    {"height", SCHEMA_NUMBERS, AT(height), STENCIL, 0, 1, 1e-9, LONGEST},
    {"ignore", SCHEMA_TEXT, AT(ignore_name), 0, CONES, 2, 0, SB_MAX_LINE_BYTES},
    {"opacity", SCHEMA_NUMBERS, AT(opacity), 0, BALL | DECAL | COVERS | LAYER, 2, 0, 1},
    {"visible", SCHEMA_SWITCH, AT(visible), 0, LAYER | SET, 2, 0, SB_ON},
    {"name", SCHEMA_TEXT, AT(text), 0, LAYER, 2, 0, SB_MAX_LINE_BYTES},
    {"blocks", SCHEMA_SWITCH, AT(blocks), 0, SET, 2, 0, SB_ON},
    {"takes_paint", SCHEMA_SWITCH, AT(takes_paint), 0, SET, 2, 0, SB_ON},
    {"clip", SCHEMA_CLIP, AT(clip), ANIMATE, 0, 2, WHOLE},
    {"", SCHEMA_TEXT, AT(text), 0, ANIMATE, 2, 0, SB_MAX_LINE_BYTES},
    {"at", SCHEMA_NUMBERS, AT(at), 0, ANIMATE, 2, 0, LONGEST},
    {"partial", SCHEMA_SWITCH, AT(partial), 0, ANIMATE, 2, 0, SB_ON},
    {"mesh", SCHEMA_INDEX, AT(mesh), MESH | ADD | REMOVE_MESH, 0, 2, 1, UINT32_MAX},
    {"scale", SCHEMA_NUMBERS, AT(scale), 0, ADD, 2, ANY},
    {"density", SCHEMA_NUMBERS, AT(density), 0, ADD, 2, POSITIVE},
    {"data", SCHEMA_BYTES, BYTES_AT(data), MESH | PAGES, BEND | REST, 2, WHOLE},
    {"material", SCHEMA_TEXT, AT(material), 0, SET, 3, 0, SB_MAX_LINE_BYTES},
    {"group", SCHEMA_INDEX, AT(group), 0, SET, 3, 0, SB_MAX_GROUP},
    {"order", SCHEMA_NUMBERS, AT(order), 0, LAYER, 3, -1e6, 1e6},
    {"alpha_lock", SCHEMA_SWITCH, AT(alpha_lock), 0, LAYER, 3, 0, SB_ON},
    {"undoable", SCHEMA_SWITCH, AT(undoable), 0, LAYER, 3, 0, SB_ON},
    {"into", SCHEMA_INDEX, AT(into), MERGE, 0, 3, 0, SB_MAX_LAYERS - 1},
    {"flip", SCHEMA_SWITCH, AT(flip), 0, DECAL, 3, 0, SB_ON},
    {"readable", SCHEMA_SWITCH, AT(readable), 0, SYMMETRY, 3, 0, SB_ON},
    {"from_start", SCHEMA_SWITCH, AT(from_start), 0, REST, 3, 0, SB_ON},
};

const char *const schema_ops[] = {"stroke",   "spray",        "splat", "drip",  "move",         "image",
                                  "stencil",  "clear",        "undo",  "redo",  "ball",         "decal",
                                  "fill",     "picture",      "fade",  "layer", "set",          "remove",
                                  "animate",  "bend",         "mesh",  "add",   "remove_mesh",  "rest",
                                  "symmetry", "delete_layer", "merge", "pages", "remove_image", NULL};
const char *const schema_finishes[] = {"matte", "gloss", "chrome", "gold", "buff", NULL};

int schema_field_version(const schema_field *field, sb_op op) {
    bool later = (op == SB_OP_LAYER && field->offset == offsetof(sb_event, author)) ||
                 (op == SB_OP_SET && field->offset == offsetof(sb_event, visible));
    return later ? 3 : field->version;
}

bool schema_is_given(const schema_field *field, const sb_event *event, const sb_event *defaults) {
    schema_use use = schema_use_of(field, event);
    if (use == SCHEMA_OPTIONAL && field->kind == SCHEMA_BYTES)
        return event->data_size > 0;
    return use == SCHEMA_NEEDED ||
           (use == SCHEMA_OPTIONAL &&
            memcmp((const char *)event + field->offset, (const char *)defaults + field->offset, field->size) != 0);
}

uint64_t schema_hash(uint64_t hash, const sb_event *event) {
    hash = hash_mix(hash, event->op);
    for (const schema_field *field = schema_fields; field < schema_fields + SCHEMA_FIELD_COUNT; field++) {
        if (schema_use_of(field, event) == SCHEMA_IGNORED)
            continue;
        schema_bytes value = schema_value(field, event);
        hash = hash_bytes(hash, value.bytes, value.size);
    }
    return hash;
}

bool schema_names_object(sb_op op) {
    return (ON_OBJECT | CLEAR) >> op & 1;
}

bool schema_ignores_object(sb_op op) {
    return CONES >> op & 1;
}

bool schema_has_author(const sb_event *event) {
    return event->op == SB_OP_LAYER ? event->undoable == SB_ON : AUTHORED >> event->op & 1;
}

bool schema_lays_paint(sb_op op) {
    return PAINT >> op & 1;
}
