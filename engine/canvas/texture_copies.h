// Plain textures that follow the canvases, for a host whose shader cannot sample pages. They share part of the budget,
// and the largest are made from a coarser level of their pages until all fit.
#pragma once

#include "canvas/canvas_store.h"

typedef struct texture_copy {
    GLuint textures[CHANNELS]; // 0 while the canvas has no such texels
    GLuint live_cells;
    int level;         // of the canvas, that is the copy's level 0
    uint64_t canvas;   // when the canvas that it follows was created
    uint64_t revision; // it lacks the pages that changed later
    uint64_t bytes;
    bool wanted;
} texture_copy;

// Squares of a texture, each with its column in the lower half and its row in the upper.
typedef ARRAY(uint32_t) square_list;

// A zeroed one with `store` set is empty.
typedef struct texture_copies {
    canvas_store *store;
    ARRAY(texture_copy) copies; // by object
    bool must_balance;          // some copy may not have the size that it should
    GLuint program, buffer;
    square_list squares[2];
} texture_copies;

// NULL unless a host has asked for the object's. It makes no GL call.
const texture_copy *texture_copies_find(const texture_copies *copies, uint32_t object);
// Makes the object's copy in the room that is left. No other copy changes.
sb_result texture_copies_add(texture_copies *copies, uint32_t object, sb_error *error);
// Brings every copy up to date with its canvas, which is settled.
sb_result texture_copies_update(texture_copies *copies, sb_error *error);
void texture_copies_drop(texture_copies *copies, uint32_t object);
void texture_copies_free(texture_copies *copies);
