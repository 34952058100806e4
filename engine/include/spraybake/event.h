// Events: every change to a painting is one, and goes through sb_apply.
#ifndef SPRAYBAKE_EVENT_H
#define SPRAYBAKE_EVENT_H

#include <spraybake/base.h>
#include <string.h>

// Each op reads `time` and the fields named here, and ignores the rest. Those marked * lay paint: they also read
// `author` and `layer`, are part of that author's stroke, and can be undone.
typedef enum sb_op {
    SB_OP_STROKE,  // author: starts an undo step
    SB_OP_SPRAY,   // * from, dir, color, angle, amount, range, finish, ignore; edge, fan, roll, grain, spit, seed
    SB_OP_SPLAT,   // * from, dir, color, angle or splat_size, range, finish, ignore, seed
    SB_OP_DRIP,    // * from, to, dir, radius, color, finish, ignore: one length of a run, laid on along `dir`
    SB_OP_MOVE,    // object or name, pose
    SB_OP_IMAGE,   // image, png, png_size: gives a picture a number, in place of any that had it
    SB_OP_STENCIL, // author, image, pose, width, height: holds that picture in the way of the author's later rays;
                   // image 0 takes it away
    SB_OP_CLEAR,   // * object or name; with neither, every object. It clears every layer
    SB_OP_UNDO,    // author: takes out the author's last stroke, even from under other paint
    SB_OP_REDO,    // author

    // These need version 2 of the recording format.
    SB_OP_BALL,    // * from, radius, color, opacity, edge, finish, ignore, dir: paints all within `radius` of a point,
                   // with no depth test. A `dir` that is not zero spares the faces that look along it
    SB_OP_DECAL,   // * from, dir, angle, roll, range, image, flip, opacity, finish, ignore: projects the picture's
                   // colours through the depth test. Its corners touch the cone
    SB_OP_FILL,    // * object or name, color, opacity, finish: covers the whole object, hidden parts too
    SB_OP_PICTURE, // * object or name, image, opacity, finish: replaces its paint with a picture in its paint UVs
    SB_OP_FADE,    // * object or name, opacity: takes that share of its paint off
    SB_OP_LAYER,   // layer, visible, opacity, order, alpha_lock, text: sets those that are given; the text is the
                   // layer's name. With `undoable`, all but the name is part of `author`'s stroke
    SB_OP_SET,     // object or name, blocks, takes_paint, visible, group: sets those that are given. With `material`,
                   // `takes_paint` is for the object's faces of that material alone
    SB_OP_REMOVE,  // object or name. Earlier rays stay blocked by it
    SB_OP_ANIMATE, // clip or text, at, partial: poses the scene as a clip of its file has it; the text is the clip's
                   // name
    SB_OP_BEND,    // object or name, data: what sb_bend and sb_set_vertices apply. No data gives the still pose
    // These three come from sb_mesh_add, sb_object_add and sb_mesh_remove, to be applied to another world.
    SB_OP_MESH,        // mesh, data
    SB_OP_ADD,         // mesh, name, pose, scale, density
    SB_OP_REMOVE_MESH, // mesh

    // These need version 3.
    SB_OP_REST,         // object or name, pose, data, from_start: later rays meet the object there; see sb_record_rests
    SB_OP_SYMMETRY,     // author, from, dir, readable: the author's later rays each get a twin, mirrored in the plane
                        // through `from` that faces `dir`. A `dir` of zero ends that
    SB_OP_DELETE_LAYER, // * clears the layer on every object, and gives it back the settings that it started with
    SB_OP_MERGE,        // * into: combines the layer with that one, as they lie and at their opacities, and deletes it
    SB_OP_PAGES,        // * object or name, data: what sb_paint_restore and sb_paint_copy apply
    SB_OP_REMOVE_IMAGE, // image: frees the picture, once no stencil and no stroke that can be undone needs it
} sb_op;

// A setting that an event may leave as it is.
typedef enum sb_switch { SB_KEEP, SB_OFF, SB_ON } sb_switch;

typedef enum sb_finish {
    SB_FINISH_MATTE,
    SB_FINISH_GLOSS,
    SB_FINISH_CHROME, // metal, tinted by the colour: white gives plain chrome
    SB_FINISH_GOLD,   // satin metal, tinted by the colour: white gives plain gold
    SB_FINISH_BUFF,   // takes paint off
} sb_finish;

typedef struct sb_event {
    uint32_t size;
    sb_op op;
    double time; // seconds, 0 or more

    sb_vec3 from; // the nozzle; for a drip, where this length starts on the surface
    sb_vec3 dir;  // any length but zero
    sb_color color;
    float angle;  // the cone's half-angle, 0.05 to 60
    float amount; // square metres of film, 0 or more
    float range;  // above 0; the last quarter fades
    sb_finish finish;

    // A cap's character. With all five at 0 a spray is the plain formula; none changes the expected amount laid.
    float edge;    // 0 to 1: from the soft profile to a flat core with a thin halo
    float fan;     // 0 to 0.95: how far the cone is flattened; its width stays `angle`
    float roll;    // turns a fan about `dir`; at 0 it is level
    float grain;   // 0 to 1: the share of the paint that lands as specks
    float spit;    // 0 to 1: the share that lands as coarse droplets
    uint32_t seed; // fixes the specks, or a splat's shape

    sb_vec3 to;   // where a drip's length ends
    float radius; // a ball's, or half a drip's width; above 0

    uint32_t mesh;    // its number in the painting, 1 or more. sb_mesh_add derives one from the mesh's content
    sb_object object; // used if its id is not 0
    const char *name; // otherwise the object's name
    sb_pose pose;     // a stencil lies in its own XY plane, centred, with the picture's top towards +Y

    uint32_t image;      // 1 or more
    float width, height; // a stencil's, above 0
    const uint8_t *png;  // a PNG file's bytes, which are copied. As a stencil it lets paint pass where it is dark;
    size_t png_size;     // if it has transparent parts, where it is opaque

    uint32_t author;         // any number; each has its own stroke, stencil, undo and redo
    uint32_t layer;          // below SB_MAX_LAYERS
    sb_object ignore;        // the ray passes through this object and its group; used if its id is not 0
    const char *ignore_name; // otherwise its name, or NULL
    float opacity;           // 0 to 1. For SB_OP_LAYER it starts at -1, which keeps the layer's
    float splat_size; // above 0: about how many metres across a splat is where it lands. A listener gets it as an angle
    sb_switch visible, blocks, takes_paint;
    uint32_t clip;     // from 0; used if `text` is NULL
    float at;          // seconds into the clip, 0 or more
    sb_switch partial; // SB_ON leaves the objects that the clip does not drive as they are, and not at rest
    const char *text;
    sb_vec3 scale;
    float density;
    const void *data; // it is copied
    size_t data_size;

    const char *material; // a material's name, or NULL
    uint32_t group;       // up to SB_MAX_GROUP; 0 is none. It starts as SB_KEEP_GROUP
    float order;          // a layer with a higher one lies over the others. It starts as SB_KEEP_ORDER
    sb_switch alpha_lock; // paint on the layer then changes only the colour of what is there, and none comes off
    sb_switch undoable;
    uint32_t into;        // a layer
    sb_switch flip;       // mirrors a decal's picture, left for right
    sb_switch readable;   // the twins of decals and stencils are not mirrored, so their lettering reads on both sides
    sb_switch from_start; // in a recording, the rest holds for the events before it too

    // Set on the events that a listener gets or a replay applies, and kept by sb_event_encode. Such a ray meets the
    // poses that came with it, and not those that this world holds back.
    bool relayed;
} sb_event;

#define SB_MAX_GROUP 0xffffffu
#define SB_KEEP_GROUP 0xffffffffu
#define SB_KEEP_ORDER (-1e30f)

static inline sb_event sb_make_event(sb_op op) {
    sb_event event;
    memset(&event, 0, sizeof event);
    event.size = sizeof event;
    event.op = op;
    event.angle = 12;
    event.amount = 0.002f;
    event.range = 4;
    event.pose.rotation.w = 1;
    event.opacity = op == SB_OP_LAYER ? -1.0f : 1.0f;
    event.scale.x = event.scale.y = event.scale.z = event.density = 1;
    event.group = SB_KEEP_GROUP;
    event.order = SB_KEEP_ORDER;
    return event;
}

// Checks the event, adds it to the painting and passes it to the world's listener. A refused event changes nothing.
// Poses change at once; paint reaches the canvases at the next sb_update. It makes no GL call.
// An undo or a redo does nothing if the author has no such stroke. It gives SB_ERROR_HISTORY if the author has one that
// this world has not kept, or that came in a save without history.
SB_API sb_result sb_apply(sb_world *world, const sb_event *event, sb_error *error);

// Short for a plain SB_OP_SPRAY, and for an SB_OP_MOVE, at the latest event's time.
SB_API sb_result sb_spray(sb_world *world, sb_vec3 from, sb_vec3 dir, sb_color color, float angle, float amount,
                          sb_error *error);
SB_API sb_result sb_move(sb_world *world, sb_object object, sb_pose pose, sb_error *error);

// Bends an object whose mesh has joints or morph targets. `joints` holds a column-major 4 × 4 matrix for each joint,
// from the mesh as it was added to the mesh as it is bent; the object's scale and pose then place it. The counts must
// be the mesh's. Nothing is worked out for the vertices until a ray, a ray cast or a drawing needs them.
SB_API sb_result sb_bend(sb_world *world, sb_object object, const float *joints, uint32_t joint_count,
                         const float *morph_weights, uint32_t morph_count, sb_error *error);
// The same for an object whose mesh is cloth: x, y, z for each of the mesh's vertices.
SB_API sb_result sb_set_vertices(sb_world *world, sb_object object, const float *positions, uint32_t vertex_count,
                                 sb_error *error);

// A group is several objects that are one thing, such as a character. A ray or a ray cast that ignores one of them
// ignores them all, and any one of them stands for the group in the calls below and in sb_score_get_group.
// Takes these objects out of any groups, and makes a new one of them.
SB_API sb_result sb_group(sb_world *world, const sb_object *objects, uint32_t count, sb_error *error);
// Moves the object, and carries the rest of its group along, each in the place beside it that it was added in.
SB_API sb_result sb_group_move(sb_world *world, sb_object object, sb_pose pose, sb_error *error);
// Bends each of the group's objects that has joints by the first of these, as many as its mesh has. They keep their
// morph weights. A mesh that has morph targets needs at least two joints for this.
SB_API sb_result sb_group_bend(sb_world *world, sb_object object, const float *joints, uint32_t joint_count,
                               sb_error *error);

// Makes paint follow its part when the model is edited. It applies an SB_OP_REST for each object of the level that has
// none, or that the model has moved since its last. A replay on the edited model then meets each object where it was.
// Call it when a recording starts, or after replaying one that has no rests on the very model that it was made on.
// Once a painting has rests, the next ray or move that is not `relayed` renews them by itself.
SB_API sb_result sb_record_rests(sb_world *world, sb_error *error);
// A replay applies each rest that has `from_start` before its first event, and again in its turn. A host that passes a
// painting on by itself does the first with this. It is no event, so no listener gets it and no checksum counts it.
SB_API sb_result sb_foresee_rest(sb_world *world, const sb_event *rest, sb_error *error);

// Gets each accepted event, with the names of its objects and its clip filled in. The event lasts until it returns,
// and the listener must not change the world. NULL stops listening.
//
// SB_OP_BEND and SB_OP_ANIMATE are held back until paint comes near what they posed, and then only the latest is sent.
// Posing every frame therefore adds next to nothing to a recording.
typedef void sb_listener(void *user, const sb_event *event);
SB_API void sb_listen(sb_world *world, sb_listener *listener, void *user);
// Sends the listener the poses that are held back, so that a recording ends as the scene stands.
SB_API sb_result sb_flush_poses(sb_world *world, sb_error *error);

// Ends the level: meshes and objects that are added from now on are part of the painting. Without this call, the level
// ends at the first ray, and is open again after a reset.
SB_API void sb_end_level(sb_world *world);
// Forgets every event: no paint, no stencil, and the level as it was built.
SB_API void sb_reset(sb_world *world);

// The first event that laid paint in one of an author's strokes, without its picture. They are numbered from 0, oldest
// first: sb_author_info's `undos`, and then its `redos`. False if there is no such stroke.
SB_API bool sb_stroke_get_event(const sb_world *world, uint32_t author, uint32_t index, sb_event *event);

// Events as bytes, for a host's own network or files. The bytes are the same on every machine, and name objects rather
// than use handles. Encode the events that a listener hears.
// Writes nothing if `capacity` is too small. `size` is what the event takes either way; SB_ERROR_LIMIT says that it did
// not fit.
SB_API sb_result sb_event_encode(const sb_event *event, void *bytes, size_t capacity, size_t *size, sb_error *error);
// Reads one event from untrusted bytes, and tells how many it took.
// Its text and data point into `bytes`.
SB_API sb_result sb_event_decode(const void *bytes, size_t size, sb_event *event, size_t *used, sb_error *error);

// The "random colour": the hue that `seed` picks, at 70% saturation and 50% lightness.
SB_API sb_color sb_random_color(uint32_t seed);

#endif
