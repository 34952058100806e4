// Borrowing the host's context. Every public call that draws, dispatches or moves pixels stands between these two.
#pragma once

#include "gpu/gpu.h"

// The engine binds only below these numbers. It never binds texture 0 with glBindTextureUnit, which would clear the
// unit's other targets too.
enum { STATE_TEXTURE_UNITS = 16, STATE_IMAGE_UNITS = 5, STATE_STORAGE_BUFFERS = 6, STATE_UNIFORM_BUFFERS = 3 };

enum { STATE_SWITCHES = 32, STATE_PIXEL_STORES = 14, STATE_BUFFER_TARGETS = 8, STATE_TEXTURE_TARGETS = 5 };

typedef struct state_range {
    GLint buffer;
    GLint64 start, size;
} state_range;

typedef struct host_state {
    GLboolean switches[STATE_SWITCHES];
    GLint pixel_stores[STATE_PIXEL_STORES];
    GLint buffers[STATE_BUFFER_TARGETS];
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, active_texture;
    GLint textures[STATE_TEXTURE_UNITS][STATE_TEXTURE_TARGETS], samplers[STATE_TEXTURE_UNITS];
    GLint images[STATE_IMAGE_UNITS][6];
    state_range storage[STATE_STORAGE_BUFFERS], uniforms[STATE_UNIFORM_BUFFERS];
    GLfloat viewport[4], polygon_offset[3]; // the offset's factor, units and clamp
    GLdouble depth_range[2];
    GLint scissor[4], blend[6], polygon_mode[2];
    GLint depth_function, cull_face, front_face, clip_origin, clip_depth, provoking_vertex;
    GLboolean blending, scissoring, depth_mask, color_mask[4];
    bool capturing; // transform feedback was running, and has been paused
} host_state;

// Saves the host's state, then calls state_reset. It ends a conditional render, which GL has no way to resume.
void state_borrow(const gpu *gl, host_state *saved);
// GL's initial state, but with a pixel alignment of 1 and no dithering. Bindings other than samplers and pixel buffers
// are left alone. Blending, scissor, viewport and colour mask are kept for index 0 alone: use glEnablei and the like.
void state_reset(const gpu *gl);
void state_return(const gpu *gl, const host_state *saved);
