// Plain types, errors and limits that the whole API shares.
#ifndef SPRAYBAKE_BASE_H
#define SPRAYBAKE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// On Windows the linker picks a DLL's exports, so the same declarations serve a static and a shared library.
#if defined(__GNUC__) && !defined(_WIN32)
#define SB_VISIBLE __attribute__((visibility("default")))
#else
#define SB_VISIBLE
#endif

#ifdef __cplusplus
#define SB_API extern "C" SB_VISIBLE
#else
#define SB_API SB_VISIBLE
#endif

// Input past a limit is refused with SB_ERROR_LIMIT.
#define SB_MAX_TRIANGLES 16000000 // in one scene; instances that share a scale count once
#define SB_MAX_OBJECTS 100000
#define SB_MAX_IMAGE_SIZE 16384        // pixels a side, of a material's texture
#define SB_MAX_STENCIL_SIZE 4096       // pixels a side, of a stencil's or a decal's picture
#define SB_MAX_TEXTURE_SIZE 8192       // texels a side, of a copy from sb_paint_texture
#define SB_MAX_PAGED_SIZE 65536        // texels a side, of a canvas
#define SB_MIN_PAINT_BUDGET (64 << 20) // bytes
#define SB_MAX_LAYERS 16
#define SB_MAX_AUTHORS 65536       // different ones in one painting
#define SB_MAX_JOINTS 65535        // of one mesh
#define SB_MAX_MORPHS 1024         // likewise
#define SB_MAX_UNDO_RAYS 250000    // how far back a stroke may start and still be undone, if undo has a depth
#define SB_MAX_LINE_BYTES 16777216 // one line of a recording

typedef struct sb_vec3 {
    float x, y, z;
} sb_vec3;

typedef struct sb_quat {
    float x, y, z, w;
} sb_quat;

typedef struct sb_pose {
    sb_vec3 position;
    sb_quat rotation;
} sb_pose;

// sRGB, as 0xRRGGBB.
typedef uint32_t sb_color;

// Handles are checked: a stale one, or one from another world, gives SB_ERROR_HANDLE. An id of 0 means none.
typedef struct sb_mesh {
    uint64_t id;
} sb_mesh;

typedef struct sb_object {
    uint64_t id;
} sb_object;

typedef struct sb_world sb_world;

typedef enum sb_result {
    SB_OK = 0,
    SB_ERROR_ARGUMENT,  // a value is missing, out of range or not finite
    SB_ERROR_HANDLE,    // a handle is stale or belongs to another world
    SB_ERROR_NOT_FOUND, // no such file, object or image
    SB_ERROR_FORMAT,    // a file's content is wrong
    SB_ERROR_VERSION,   // a file comes from a newer release
    SB_ERROR_LIMIT,     // past one of the limits above
    SB_ERROR_IO,        // reading or writing failed
    SB_ERROR_BUSY,      // another program holds the file
    SB_ERROR_MEMORY,    // out of memory, on the CPU or the GPU; the world stays usable
    SB_ERROR_GL,        // there is no OpenGL 4.5, or the driver refused something
    SB_ERROR_HISTORY,   // an undo or a redo of a stroke that this world does not have
} sb_result;

// Every call that can fail takes one of these last, or NULL. It is written only on failure.
typedef struct sb_error {
    sb_result code;
    char message[1020]; // one line of UTF-8 that names the file or object, and the cause
} sb_error;

// The constant's name, such as "SB_ERROR_LIMIT".
SB_API const char *sb_result_name(sb_result result);

// The library's release, such as "1.2.0".
SB_API const char *sb_version(void);

#endif
