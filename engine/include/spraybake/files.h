// Model files in, and export folders out.
#ifndef SPRAYBAKE_FILES_H
#define SPRAYBAKE_FILES_H

#include <spraybake/base.h>
#include <string.h>

// Fills an empty world from a glTF, GLB, VRM, OBJ, FBX, DAE, PLY, STL or 3DS file. It makes no GL call. A missing
// texture is a warning. After a failure the world is empty. For all but PLY and glTF 2 without Draco, it starts and
// waits for the program spraybake-import, from the library's folder, so a damaged file cannot crash the host.
SB_API sb_result sb_world_load(sb_world *world, const char *path, sb_error *error);

// An animation clip of the file that was loaded.
typedef struct sb_clip_info {
    const char *name; // the world owns it; it may be empty or repeated
    float duration;   // seconds
    bool alternative; // it drives a node that an earlier clip does, so the two cannot play at once
} sb_clip_info;

// Clips are numbered from 0, in the file's order. An unknown one has a NULL name.
SB_API uint32_t sb_clip_count(const sb_world *world);
SB_API sb_clip_info sb_clip_at(const sb_world *world, uint32_t index);

// Extra PNGs, with the maps packed as an engine's standard material reads them.
typedef enum sb_export_preset {
    SB_PRESET_NONE,
    SB_PRESET_UNREAL, // occlusion, roughness and metalness; and a normal map whose green points down
    SB_PRESET_URP,    // Unity: metalness, occlusion, unused and smoothness
    SB_PRESET_HDRP,   // Unity's mask map: metalness, occlusion, detail mask and smoothness
} sb_export_preset;

typedef struct sb_export_def {
    uint32_t size;
    int max_size; // pixels a side, up to SB_MAX_IMAGE_SIZE. A larger canvas is reduced to this, with a warning
    // Above 0, all painted objects share one set of maps in model.glb, on new UVs, with this many pixels a side. It may
    // be up to SB_MAX_IMAGE_SIZE, whatever `max_size` is, and needs `model_glb`.
    int atlas;
    sb_export_preset preset;
    bool model_glb;  // write the model as it came, with the paint added
    bool scene_glb;  // write every object as it stands, with its paint UVs as set 0
    bool layers;     // write a paint PNG for each paint layer too
    bool keep_paint; // refuse to replace an export that has paint with one that has none
} sb_export_def;

static inline sb_export_def sb_make_export_def(void) {
    sb_export_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.max_size = 8192;
    def.model_glb = def.scene_glb = def.keep_paint = true;
    return def;
}

// An export in progress: manifest.json, the PNGs, model.glb and scene.glb. Worker threads encode them under temporary
// names, which replace the earlier export's files only when all are whole. It touches no other file in the folder.
// Warnings go to the world's `warn`, from within these calls.
typedef struct sb_export sb_export;

// GL. A NULL `def` gives the defaults. Makes the folder if need be. It holds the poses and the paint of this moment,
// whatever the world does meanwhile. SB_ERROR_BUSY if another export is writing the folder, and SB_ERROR_IO if it would
// replace or delete a file that the world was read from.
SB_API sb_result sb_export_begin_with(sb_world *world, const char *folder, const sb_export_def *def, sb_export **job,
                                      sb_error *error);
// GL. Does a frame's worth of work, or with `wait` blocks until there is progress. `progress` rises from 0, and is 1
// when the files are in place.
SB_API sb_result sb_export_step(sb_export *job, bool wait, float *progress, sb_error *error);
// Frees the job. One that has not finished is abandoned, and leaves the folder's files as they were. NULL is allowed.
SB_API void sb_export_end(sb_export *job);
// GL. A whole export with the defaults, in one call.
SB_API sb_result sb_world_export(sb_world *world, const char *folder, sb_error *error);

// SB_ERROR_IO if the path, however it is spelled or linked, leads to a file that was read for this world: its model,
// that model's buffers, textures and material libraries, or a recording that was played into it. Exports, saves and
// caches make this check themselves. Make it before sb_write_png, or before writing a file of your own.
SB_API sb_result sb_world_check_output(const sb_world *world, const char *path, sb_error *error);

// Writes 8-bit pixels of 1 to 4 channels, top row first. The file is replaced whole or not at all.
SB_API sb_result sb_write_png(const char *path, const uint8_t *pixels, int width, int height, int channels,
                              sb_error *error);

#endif
