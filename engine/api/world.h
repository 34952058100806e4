// A world is a painting, and a baker if it has GL. The files of this folder are the public API over them: they check
// arguments and borrow the host's GL state.
#pragma once

#include "bake/baker.h"
#include "base/byte_stream.h"
#include "base/inputs.h"
#include "gpu/state.h"
#include "scene/relief.h"

#include <spraybake/spraybake.h>

enum { WORLD_COVERAGE_SCORES = 8 };

struct sb_world {
    painting painting;
    sb_world_def def; // as it was made
    sb_world_info info;
    uint32_t own_author;
    gpu gl;                                           // all NULL without a loader
    baker *baker;                                     // NULL likewise
    sb_score *coverage_scores[WORLD_COVERAGE_SCORES]; // for sb_coverage, the last used first
    inputs inputs;                                    // the model's files, and the recordings that were played
    relief relief;
};

// Sets `result` to that of a call that is made with the host's GL state borrowed.
#define WITH_GL(gl, result, call)                                                                                      \
    do {                                                                                                               \
        host_state host;                                                                                               \
        state_borrow(gl, &host);                                                                                       \
        (result) = (call);                                                                                             \
        state_return(gl, &host);                                                                                       \
    } while (0)

#define world_missing(error) error_set(error, SB_ERROR_ARGUMENT, "there is no world")

// Follows a change to the painting, and returns `result`.
sb_result world_changed(sb_world *world, sb_result result);

// NULL for a bad handle or no world.
object *world_object(const sb_world *world, sb_object handle);
// The texel that a paint UV falls in, within a side of this size.
int world_texel_at(float coordinate, int size);
sb_paint world_paint_of(const uint16_t texel[4]);
// Fails if the world has no GL.
sb_result world_need_gl(const sb_world *world, sb_error *error);
// Bakes all that waits for a page of an object, or with NULL for every object. A full disk does not fail it.
sb_result world_update_for_reading(sb_world *world, const object *object, uint32_t page, sb_error *error);

// Gives the host a stream's bytes, or frees them if writing it had another `result` than SB_OK.
sb_result saves_hand_over(byte_stream *stream, sb_result result, void **bytes, size_t *size, sb_error *error);
