// The stored format of a save, and a save that has been read and checked but has yet to change the world.
//
// Numbers are little-endian, and of 32 bits unless said otherwise. A list or a run of bytes starts with its length.
// Text is a run of bytes that ends with a zero, and a pose is seven floats. In order, a save holds:
//
//   header    SAVE_MAGIC, the version, 1 if it has history, the time (a double), the last image and mesh numbers
//   layers    for each of SB_MAX_LAYERS: its name, visible, used, its opacity
//   meshes    a list: the number, SAVED_ flags, and a level mesh's 64-bit hash or another's scene/mesh_def.h data
//   objects   a list: the name, SAVED_ flags, a level object's 64-bit hash or another's mesh, first pose, scale and
//             density; the canvas's width and height, the 64-bit hash of its UVs, its namesakes, the pose of its last
//             move, its pose, its bend's floats as a run of bytes
//   history   see save_history.c
//   pages     see formats/page_file.h
//
// Meshes and objects are referred to by their places in these lists. In every version, the magic and the version come
// first, and the last four bytes are the CRC-32 of all the others.
#pragma once

#include "api/world.h"
#include "base/byte_stream.h"

#define SAVE_MAGIC "spraybake save\n"

// In the shapes that loading must make again. Those of removed objects count, since the history may need them.
#define SAVE_MAX_TRIANGLES (4 * (uint64_t)SB_MAX_TRIANGLES)

enum { SAVED_IN_LEVEL = 1, SAVED_REMOVED = 2, SAVED_BLOCKS = 4, SAVED_TAKES_PAINT = 8, SAVED_POSED_BY_CLIP = 16 };

_Static_assert(sizeof(sb_pose) == 7 * sizeof(float) && sizeof(sb_vec3) == 3 * sizeof(float), "they are stored whole");

typedef struct saved_mesh {
    uint32_t flags;
    uint32_t index; // in the scene. One that is not of the level waits there as if it were, so that a reset spares it
} saved_mesh;

typedef struct saved_object {
    const char *name;
    uint32_t flags;
    uint32_t index; // in the scene, once it is there
    const shape *shape;
    uint32_t namesakes;
    sb_pose first_pose, moved_pose, pose;
    bend *bend;
    object_state logged; // after the last change that was read; that change holds the bend
} saved_object;

typedef struct saved_layer {
    const char *name;
    bool visible, used;
    float opacity;
} saved_layer;

// Its text points into the save's bytes.
typedef struct saved_world {
    byte_stream stream; // it is left at the pages
    bool has_history;
    double time;
    uint32_t last_image, last_mesh;
    saved_layer layers[SB_MAX_LAYERS];
    ARRAY(saved_mesh) meshes;
    uint32_t level_meshes, next_level_mesh; // how many of those are the level's, and where the next is likely to be
    ARRAY(saved_object) objects;
    history history;             // its entries name objects by their places in the save, and its state log is empty
    ARRAY(state_change) changes; // likewise; each holds the bend of its `after` alone
    hash_table level_names;      // of the level's objects that the save has yet to name
    uint64_t serials;            // the scene's, before any shape was made for the save
} saved_world;

// The baker has baked everything, and the GL state is borrowed.
sb_result save_write(const sb_world *world, bool history, byte_stream *stream, sb_error *error);
// `numbers` gives each object's place in the save, or SCENE_NONE. False when out of memory.
bool save_write_history(const history *history, bool whole, const uint32_t *numbers, byte_stream *stream);

// Checks all of it, and changes nothing that a host can see. Call save_release whatever the result.
sb_result save_read(sb_world *world, const void *bytes, size_t size, saved_world *saved, sb_error *error);
sb_result save_read_history(sb_world *world, saved_world *saved, sb_error *error);
// It fails only for lack of memory, and then leaves the world reset.
sb_result save_restore(sb_world *world, saved_world *saved, sb_error *error);
void save_release(sb_world *world, saved_world *saved, bool restored);

typedef sb_result save_item_reader(sb_world *world, saved_world *saved, sb_error *error);
sb_result save_read_list(sb_world *world, saved_world *saved, save_item_reader *read_item, sb_error *error);

uint64_t save_hash_mesh(const mesh *mesh);
void save_write_bend(byte_stream *stream, const bend *bend);
// No values give NULL.
sb_result save_read_bend(sb_world *world, byte_stream *stream, const shape *shape, bend **made, sb_error *error);

#define save_damaged(error) error_set(error, SB_ERROR_FORMAT, "the save is damaged")
