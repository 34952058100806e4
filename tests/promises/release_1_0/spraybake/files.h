// Model files in, and export folders out.
#ifndef SPRAYBAKE_FILES_H
#define SPRAYBAKE_FILES_H

#include <spraybake/base.h>

// Fills an empty world from a glTF, GLB, OBJ, FBX, DAE, PLY, STL or 3DS file. It makes no GL call. A missing texture
// or a lowered density is a warning. After a failure the world is empty.
SB_API sb_result sb_world_load(sb_world *world, const char *path, sb_error *error);

// An export in progress: manifest.json, the PNGs and scene.glb. Worker threads encode them under temporary names, which
// replace the earlier export's files only when all are whole. It touches no other file in the folder.
typedef struct sb_export sb_export;

// GL. Makes the folder if need be. Poses are taken now, and each canvas when its turn comes.
SB_API sb_result sb_export_begin(sb_world *world, const char *folder, sb_export **job, sb_error *error);
// GL. Does a frame's worth of work, or with `wait` blocks until there is progress. `progress` rises from 0, and is 1
// when the files are in place.
SB_API sb_result sb_export_step(sb_export *job, bool wait, float *progress, sb_error *error);
// Frees the job. One that has not finished is abandoned, and leaves the folder's files as they were. NULL is allowed.
SB_API void sb_export_end(sb_export *job);
// GL. All three in one call.
SB_API sb_result sb_world_export(sb_world *world, const char *folder, sb_error *error);

// Writes 8-bit pixels of 1 to 4 channels, top row first. The file is replaced whole or not at all.
SB_API sb_result sb_write_png(const char *path, const uint8_t *pixels, int width, int height, int channels,
                              sb_error *error);

#endif
