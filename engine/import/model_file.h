// The model file that is being read: its place and format, the limits on it, and the warnings about it. Errors in this
// folder do not name the file, since import_model adds that.
#pragma once

#include "import/import.h"

typedef enum model_format {
    FORMAT_GLTF,
    FORMAT_GLTF_1,
    FORMAT_OBJ,
    FORMAT_FBX,
    FORMAT_DAE,
    FORMAT_PLY,
    FORMAT_STL,
    FORMAT_3DS
} model_format;

// The warnings that were written from one format string.
typedef struct warning_group {
    const char *format; // NULL if they came from the child process
    ARRAY(char *) texts;
    size_t left_out;
} warning_group;

// What a file can ask for many times over, by referring to the same data again. Each has a limit for the whole model.
typedef enum model_total {
    TOTAL_VERTICES,     // those that each primitive's indices span
    TOTAL_MORPH_DELTAS, // vertices times morph targets
    TOTAL_JOINTS,       // each object counts its skin's
    TOTAL_WEIGHTS,      // each node counts its mesh's morph targets
    TOTAL_TEXT,         // bytes of objects' names and custom properties
    TOTAL_DATA,         // bytes of buffers, decompressed buffer views and images
    TOTAL_PIXELS,
    TOTAL_OUTSIDE_PIXELS, // those that are decoded from outside the model's folder
    TOTAL_COUNT
} model_total;

typedef struct model_file {
    const char *path;
    char *folder;      // as the path gives it
    char *real_folder; // of the file that the path leads to. This is the model's folder
    inputs inputs;     // the files that were opened
    model_format format;
    import_options options;
    const warner *warner;
    ARRAY(warning_group) warnings;
    double totals[TOTAL_COUNT];
    // Hears how many bytes are about to be worked on, so that the time and memory allowed can follow. It may be NULL.
    void (*expect)(double bytes);
} model_file;

// Always close the file. That is when the warner hears the warnings.
sb_result model_file_open(model_file *file, const char *path, const import_options *options, const warner *warner,
                          sb_error *error);
void model_file_close(model_file *file);

// A repeated warning is given once, and after many of one kind the rest are only counted.
PRINTF_LIKE(2, 3) void model_file_warn(model_file *file, const char *format, ...);

// The file's name without its folder and ending, as UTF-8. Free it.
char *model_file_stem(const model_file *file);

// The transform from the file's space to metres with Y up: the one that it declares, unless the options replace parts.
mat4s model_file_root(const model_file *file, mat4s declared);

static inline void model_file_expect(const model_file *file, double bytes) {
    if (file->expect)
        file->expect(bytes);
}

// Adds to a total, and fails if that passes its limit. Call it before the work is done.
sb_result model_file_count(model_file *file, model_total total, double more, sb_error *error);

// These fail if a scene has too many.
sb_result model_file_limit_triangles(double count, sb_error *error);
sb_result model_file_limit_objects(size_t count, sb_error *error);
