// The renderer's shader programs, each built when it is first used. A software renderer runs both sides of every
// branch, so what a draw does not need is compiled out.
#pragma once

#include "base/array.h"
#include "gpu/gpu.h"

typedef enum program_kind {
    PROGRAM_SURFACE,
    PROGRAM_DEPTH,
    PROGRAM_SKY,
    PROGRAM_STUDIO,
    PROGRAM_SSAO,
    PROGRAM_SSAO_BLUR,
    PROGRAM_CONTACT_SHADOW,
    PROGRAM_RAY_BINS,
    PROGRAM_ANTIALIAS,
    PROGRAM_COPY,
    PROGRAM_LAMP_GRID,
    PROGRAM_LAMP_HALO,
    PROGRAM_DEFOCUS_SHRINK,
    PROGRAM_DEFOCUS_GATHER,
    PROGRAM_DEFOCUS_MIX,
} program_kind;

// Each is defined in the shaders under its name without the prefix.
enum variant {
    VARIANT_FAST = 1 << 0,
    VARIANT_UNLIT = 1 << 1,
    VARIANT_PAINT = 1 << 2,
    VARIANT_FINISH = 1 << 3, // only with VARIANT_WET
    VARIANT_WET = 1 << 4,
    VARIANT_LIVE = 1 << 5,
    VARIANT_BINNED = 1 << 6,
    VARIANT_MASK = 1 << 7,
    VARIANT_EMISSION = 1 << 8,
    VARIANT_REFLECT = 1 << 9,
    VARIANT_SSAO = 1 << 10,
    VARIANT_PAINT_ONLY = 1 << 11,
    VARIANT_GLASS = 1 << 12,       // it writes a second colour, for dual-source blending
    VARIANT_PAINT_DEPTH = 1 << 13, // it keeps only the pixels that opaque paint covers
    VARIANT_OCCLUSION_MAP = 1 << 14,
    VARIANT_MAP_UVS = 1 << 15, // the mesh has `map_uvs`
    VARIANT_LAMPS = 1 << 16,
    VARIANT_TORCH = 1 << 17,
    VARIANT_DUSK = 1 << 18,
    VARIANT_BLEND = 1 << 19,
    VARIANT_SHADOW_CATCHER = 1 << 20,
};

typedef struct built_program {
    program_kind kind;
    unsigned variant;
    GLuint name;
} built_program;

typedef struct programs {
    ARRAY(built_program) built;
    GLuint in_use;    // set it to 0 when something else may have changed GL's program
    sb_error failure; // of the last build that failed
} programs;

// Makes the program current. False if it could not be built: skip the draw, and report `failure` after the frame.
bool programs_use(programs *programs, const gpu *gl, program_kind kind, unsigned variant);
void programs_free(programs *programs, const gpu *gl);
