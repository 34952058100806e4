// The syntax of a PLY file: its header, and the values of its elements, as text or in either byte order.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "import/words.h"

enum { PLY_MAX_PROPERTIES = 4096 }; // in the whole header

typedef enum ply_type {
    PLY_NONE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_FLOAT32,
    PLY_FLOAT64
} ply_type;

typedef struct ply_property {
    words name;
    ply_type type;
    ply_type count_type; // PLY_NONE unless it is a list
    bool needed;         // the caller sets this for the properties that it uses; a line of text may lack the others
    size_t first, count; // its values in the row that was read last
} ply_property;

typedef struct ply_element {
    words name;
    size_t count;
    ARRAY(ply_property) properties;
} ply_element;

typedef struct ply_reader {
    words rest; // of the file
    bool text, big_endian;
    ARRAY(ply_element) elements;
    ARRAY(words) textures; // from its TextureFile comments
    ARRAY(double) row;
} ply_reader;

// Reads the header. The file's bytes must outlive the reader. Always close it.
sb_result ply_elements_open(ply_reader *reader, words file, sb_error *error);
void ply_elements_close(ply_reader *reader);

// Refuses a file that is too short for the rows that its header promises.
sb_result ply_elements_check_size(const ply_reader *reader, sb_error *error);

// Reads the next row, which must be one of this element.
sb_result ply_elements_read_row(ply_reader *reader, ply_element *element, sb_error *error);
