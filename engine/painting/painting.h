// The painting: a scene, and all that events have done to it. Every change goes through here. It makes no GL call, so
// a server is this alone; a baker follows its history to make the paint.
#pragma once

#include "painting/layers.h"
#include "painting/live_rays.h"

// An animate event that is held back.
typedef struct held_clip {
    uint32_t clip;
    float at;
    sb_switch partial;
} held_clip;

// What playing the scene's clips needs. A zeroed one has no clips to play.
typedef struct posing {
    animation_state state;
    ARRAY(uint32_t) animated; // the objects that some clip moves or bends
    ARRAY(float) values;      // room for one of their bends
    bool *driven;             // by node: the clip that is being played moves it or a node above it
    bool *alternatives;       // by clip, as in sb_clip_info
    ARRAY(held_clip) held;    // in order, with room for one more than there are clips
    ARRAY(object *) due;      // room to sort those that are announced together
} posing;

// Worlds that agree have the same two numbers.
typedef struct checksum {
    uint64_t additions; // a sum over the meshes and objects, so that it does not matter when the level was built
    uint64_t sequence;  // a running hash of the other events
} checksum;

// It must not move, as its history points to its scene.
typedef struct painting {
    scene scene;
    scene_rules rules;
    history history;
    live_rays live_rays;
    posing posing;
    layer layers[SB_MAX_LAYERS];
    double time;     // the latest event's
    uint64_t events; // so far, not counting those that built the level
    checksum checksum;
    uint64_t level_additions; // the level's part of that
    ARRAY(uint32_t) removed;  // objects whose paint, or who themselves, are still to be freed
    hash_table groups;        // from a group's number to each of its objects, if `groups_indexed`
    sb_listener *listener;
    void *listener_user;
    struct peer *peer; // or NULL
    uint32_t tag;      // tells its handles from another painting's
    uint32_t last_image;
    uint32_t last_group;   // that an event gave an object
    uint32_t level_meshes; // how many a host has added to the level
    int exports;           // in progress; they keep removed objects from being freed
    bool level_ended, level_ended_by_host;
    bool must_collect;           // a removed object, or a shape, may be ready to be freed
    bool has_rests, rests_stale; // with the second, some object's may not be as the model has it
    bool groups_indexed;
    bool paintless;  // it has no baker, so it can take any undo
    bool predicting; // the peer is applying an event of its own, so announcements go to it
} painting;

void painting_start(painting *painting, const sb_world_def *def);
void painting_free(painting *painting);
// The scene has just been loaded from a file. False when out of memory.
bool painting_begin_scene(painting *painting);
// Trims the history, which may let removed objects go.
void painting_trim(painting *painting, history_cut cut);
// Forgets every event.
void painting_reset(painting *painting);

static inline sb_object painting_handle(const painting *painting, const object *object) {
    return (sb_object){(uint64_t)(painting->tag + object->generation) << 32 | (object->info.index + 1)};
}

// SB_ERROR_HANDLE, with `found` NULL, for a bad handle.
sb_result painting_find_object(const painting *painting, sb_object handle, object **found, sb_error *error);

// An event with no fields set, at the latest event's time.
sb_event painting_event_now(const painting *painting, sb_op op);
// Completes a checked event as a listener would get it. `found` is the object that it acts on or ignores.
sb_result painting_resolve(const painting *painting, sb_event *event, object **found, sb_error *error);
// Logs how the objects near a ray stand, after announcing those that are held back unless the event is relayed. False
// when out of memory.
bool painting_commit_near(painting *painting, const ray *ray, const sb_event *event);
// Sets what an entry has from the state of its layer and its object.
void painting_fit_entry(const painting *painting, entry *entry);
sb_result painting_apply(painting *painting, const sb_event *given, sb_error *error);
// Counts an event that has been carried out, and passes it to the listener.
void painting_announce(painting *painting, const sb_event *event);
// Only passes it on.
void painting_tell_listener(const painting *painting, const sb_event *event);

// spawn.c adds and removes meshes and objects.

sb_mesh spawn_mesh_handle(const painting *painting, uint32_t index);
// Checks and copies a host's mesh, and gives the data of its SB_OP_MESH. Threads may call it together. Free both
// whatever the result.
sb_result spawn_copy_mesh(const sb_mesh_def *def, scene_mesh *made, void **data, size_t *size, sb_error *error);
// These four are a host's own calls, which build the level until it has ended. The first takes the mesh.
sb_result spawn_add_mesh(painting *painting, scene_mesh *taken, const void *data, size_t size, sb_mesh *handle,
                         sb_error *error);
sb_result spawn_remove_mesh(painting *painting, sb_mesh handle, sb_error *error);
sb_result spawn_add_object(painting *painting, const sb_object_def *def, sb_object *handle, sb_error *error);
sb_result spawn_remove_object(painting *painting, sb_object handle, sb_error *error);
// Carries out and announces SB_OP_MESH, SB_OP_ADD, SB_OP_REMOVE_MESH or SB_OP_REMOVE.
sb_result spawn_apply(painting *painting, sb_event *event, object *subject, sb_error *error);
// These two announce nothing. The object that the first adds is not of the level.
sb_result spawn_place(painting *painting, const sb_event *event, uint32_t mesh, object **added, sb_error *error);
void spawn_take_away(painting *painting, object *object);
// Takes away what was added since the level was built, and brings back what was removed.
void spawn_reset(painting *painting);

// Whoever keeps something for each object or shape.
typedef struct spawn_follower {
    void (*object_removed)(void *user, uint32_t index);
    void (*shape_freed)(void *user, uint32_t index);
    void *user;
} spawn_follower;

// Frees the removed objects that nothing needs any longer. `follower` may be NULL.
void spawn_collect(painting *painting, const spawn_follower *follower);

// rests.c keeps where the model had each object.

// The painting has rests from now on, so the level's objects that have none are new.
void rests_begin(painting *painting);
void rests_follow_addition(painting *painting, object *object);
// Carries out SB_OP_REST, and announces nothing.
sb_result rests_apply(painting *painting, object *object, const sb_event *event, sb_error *error);
// As sb_record_rests.
sb_result rests_renew(painting *painting, double time, sb_error *error);

// object_flags.c carries out SB_OP_SET, and announces nothing.
sb_result object_flags_apply(painting *painting, object *object, const sb_event *event, sb_error *error);

// groups.c. The first is false when out of memory, and the others need it to have been called.

bool groups_index(painting *painting);
// The objects of the member's group in their order, starting from NULL. One that is in no group is alone.
object *groups_next(const painting *painting, const object *member, const object *previous);
uint32_t groups_free_number(painting *painting);

// posing.c bends objects and plays clips, and holds those events back until they matter to some paint.

bool posing_start(posing *posing, const scene *scene);
void posing_free(posing *posing);
// The calls below need this room, to log the clips' objects and this many others. False when out of memory.
bool posing_reserve(painting *painting, size_t objects);
// These carry out SB_OP_MOVE, SB_OP_BEND and SB_OP_ANIMATE, and announce or hold the event.
void posing_move(painting *painting, object *object, const sb_event *event);
sb_result posing_bend(painting *painting, object *object, const sb_event *event, sb_error *error);
sb_result posing_animate(painting *painting, const sb_event *event, sb_error *error);
// Announces how the object is posed, if that is held back.
void posing_announce(painting *painting, object *object, double time);
// The same for the objects with these indices, or with NULL for the first `count`. False when out of memory.
bool posing_announce_all(painting *painting, const uint32_t *indices, size_t count, double time);
