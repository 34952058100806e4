// The one way in for the files that a model names: buffers, material libraries and pictures. A model may come from a
// stranger and its export may go to one, so nothing is taken from outside the model's folder but a picture's pixels.
#pragma once

#include "import/model_file.h"

typedef struct named_file {
    uint8_t *bytes; // free them
    size_t size;
    bool outside; // the file lies outside the model's folder. It is set after a failure too
} named_file;

bool named_file_exists(const model_file *file, const char *name);

// Errors do not give the name.
sb_result named_file_read(model_file *file, const char *name, named_file *read, sb_error *error);
// Refuses what is no picture. One from outside must decode, and comes as a new PNG of its pixels. That has no colour
// profile, so `to_srgb` says whether they are converted from the file's.
sb_result named_file_read_picture(model_file *file, const char *name, bool to_srgb, named_file *read, sb_error *error);
