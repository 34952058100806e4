// Saves: all that has happened to a level, as bytes that any driver and any later release can load.
//
// A save holds the paint and its UVs, the meshes and objects that were added or removed since the level was built, each
// object's pose, bend and settings, the layers, the pictures and the stencils. If sb_end_level was not called, it holds
// the meshes that the host added to the level too, in case the world that loads it lacks some.
#ifndef SPRAYBAKE_SAVE_H
#define SPRAYBAKE_SAVE_H

#include <spraybake/base.h>

#define SB_SAVE_VERSION 2

// GL. Updates, then saves. With `history`, what could be undone and redone now still can be after loading; a world
// without `keep_history` has none to save. Pass `*bytes` to sb_save_free.
SB_API sb_result sb_save_to_memory(sb_world *world, bool history, void **bytes, size_t *size, sb_error *error);
// NULL is allowed.
SB_API void sb_save_free(void *bytes);
// GL. The same bytes. The file is replaced whole or not at all.
SB_API sb_result sb_save_to_file(sb_world *world, bool history, const char *path, sb_error *error);

// GL. Resets the world and gives it the saved state. The listener gets nothing. The handles and the geometry of the
// level's objects stay good; find the others by name. No ray is baked, unless an object's canvas has another size or
// other UVs than it had: its paint is then resampled, or baked again if the save has history.
//
// The bytes may be untrusted. A save is refused with nothing changed if it is damaged (SB_ERROR_FORMAT), comes from a
// newer release (SB_ERROR_VERSION), is of another level (SB_ERROR_ARGUMENT), or has over 4 × SB_MAX_TRIANGLES in its
// added objects, removed ones included (SB_ERROR_LIMIT). SB_ERROR_MEMORY may leave the world reset.
SB_API sb_result sb_load_from_memory(sb_world *world, const void *bytes, size_t size, sb_error *error);
SB_API sb_result sb_load_from_file(sb_world *world, const char *path, sb_error *error);

// One object's paint, with its finish and layers, for a level that streams. Both calls below replace the object's
// paint by events, as a stroke of `author`'s, so recordings and peers follow. The events hold the texels, and a world
// that keeps its whole history keeps them.
// GL. Bakes what waits for the object. Pass `*bytes` to sb_save_free.
SB_API sb_result sb_paint_save(sb_world *world, sb_object object, void **bytes, size_t *size, sb_error *error);
// The bytes may be untrusted, and the object must be of the same mesh. Its texels are exact, unless it has another
// canvas than the saved one had, as at another scale; they are then resampled.
SB_API sb_result sb_paint_restore(sb_world *world, sb_object object, const void *bytes, size_t size, uint32_t author,
                                  sb_error *error);
// GL. Gives each point of `to` the paint of the nearest point of `from` that faces the same way, as both stand now but
// unbent, if that is within `reach` metres. This suits a level of detail, or the shards of a broken thing. An object of
// the same mesh gets the paint triangle for triangle, wherever it stands and whatever its scale.
SB_API sb_result sb_paint_copy(sb_world *world, sb_object from, sb_object to, float reach, uint32_t author,
                               sb_error *error);

#endif
