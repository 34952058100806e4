// The stored format of a save, and a save that has been read and checked but has yet to change the world.
//
// Numbers are little-endian, and of 32 bits unless said otherwise. A list or a run of bytes starts with its length.
// Text is a run of bytes that ends with a zero, a pose is seven floats, and a bend is a run of floats. What is marked *
// is not in version 1. In order, a save holds:
//
//   header    SAVE_MAGIC, the version, 1 if it has history, the time (a double), the last image's number, and then the
//             checksum's two 64-bit numbers, where version 1 has one number that is not read; 1 if it has rests*
//   layers    for each of SB_MAX_LAYERS: its name, visible, used, its opacity, its order*, alpha lock*
//   clips*    a list of those that are held back: the clip, the time in it, `partial`
//   meshes    a list: the number; SAVED_ flags; if it is of the level, its place there* and its 64-bit hash; if it is
//             not or is carried, its data as in scene/mesh_def.h
//   layouts*  a list of the paint UVs of painted objects; see save_paint.c
//   objects   a list: the name; SAVED_ flags; if it is of the level, its 64-bit hash; if it is not or is carried, its
//             mesh, first pose, scale and density; the canvas's width and height; the 64-bit hash of its UVs and
//             normals; its layout* or SCENE_NONE; how often its name was repeated; the pose of its last move; its pose
//             and bend; if those are held back, the announced ones; its group*, sb_change* and 64 bits of locks*; if
//             it has a rest, that pose and its shift
//   history   see save_history.c
//   pages     see page_file.h
//
// Meshes, layouts and objects are referred to by their places in these lists. In every version, the magic and the
// version come first, and the last four bytes are the CRC-32 of all the others.
#pragma once

#include "formats/page_file.h"
#include "painting/adopt.h"

#include <spraybake/save.h>

#define SAVE_MAGIC "spraybake save\n"

_Static_assert(sizeof(sb_pose) == 7 * sizeof(float) && sizeof(sb_vec3) == 3 * sizeof(float), "they have no padding");

typedef struct byte_run {
    const uint8_t *bytes;
    size_t size;
} byte_run;

// What only the reader needs of a saved object.
typedef struct object_record {
    uint64_t shape_hash, uv_hash;
    uint32_t width, height, layout;
    byte_run bends[2];   // the present one and the announced one
    bend *logged_bend;   // that of its last change that was read, which holds it
    bool other_layout;   // this world gives it another canvas or other UVs
    surface *old_layout; // then the one that it had, if paint is to be resampled
} object_record;

// It points into the save's bytes.
typedef struct save_reader {
    const painting *level; // that it is read for
    byte_stream stream;
    uint32_t version;
    bool has_history;
    bool strokes; // the world is to take the history's entries
    bool rebake;  // and bake them again, over the pages' bases
    saved_painting saved;
    ARRAY(object_record) records; // one for each saved object
    ARRAY(byte_run) layouts;
    ARRAY(picture *) pictures; // the last two hold references
    ARRAY(stencil *) stencils;
    uint32_t unnumbered_pictures;
    ARRAY(page_record) pages;
    hash_table level_meshes, level_names; // of those that the save has yet to name
    float old_density;                    // that of the world that made a version 1 save, as far as is known
    uint64_t triangles_unwrapped;         // to find that
} save_reader;

// The baker has baked everything, and the GL state is borrowed.
sb_result save_write(baker *baker, bool history, byte_stream *stream, sb_error *error);
// `places` gives each object's place in the save, or SCENE_NONE. Both are false when out of memory.
bool save_write_history(const history *history, bool entries, const uint32_t *places, byte_stream *stream);
bool save_write_layout(const surface *surface, byte_stream *stream);
void save_write_bend(byte_stream *stream, const bend *bend);

// Checks all of it, and changes nothing. Call save_free whatever the result.
sb_result save_read(const painting *level, const void *bytes, size_t size, save_reader *save, sb_error *error);
void save_free(save_reader *save);
// Once its painting has been adopted, this gives the paint to a baker that has started over.
sb_result save_load_paint(save_reader *save, baker *baker, sb_error *error);

// The reader's parts.
typedef sb_result save_item_reader(save_reader *save, sb_error *error);
sb_result save_read_list(save_reader *save, save_item_reader *read_item, sb_error *error);
// No values give NULL.
sb_result save_make_bend(save_reader *save, byte_run values, const shape *shape, bend **made, sb_error *error);
// The layout is of a mesh with this many triangles. Free `made` whatever the result.
sb_result save_read_layout(byte_run run, uint32_t source_triangles, surface *made, sb_error *error);
sb_result save_read_history(save_reader *save, sb_error *error);
sb_result save_read_paint(save_reader *save, sb_error *error);

static inline byte_run save_take_run(save_reader *save) {
    byte_run run;
    run.bytes = stream_take_run(&save->stream, &run.size);
    return run;
}

#define save_damaged(error) error_set(error, SB_ERROR_FORMAT, "the save is damaged")
#define save_does_not_fit(error, ...)                                                                                  \
    error_set(error, SB_ERROR_ARGUMENT, "the save does not fit this level: " __VA_ARGS__)
