#include "import/ply_elements.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *other_name;
    size_t size;
} types[] = {{"", "", 0},           {"char", "int8", 1},     {"uchar", "uint8", 1},
             {"short", "int16", 2}, {"ushort", "uint16", 2}, {"int", "int32", 4},
             {"uint", "uint32", 4}, {"float", "float32", 4}, {"double", "float64", 8}};

static sb_result cut_short(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "the file is cut short");
}

static sb_result unknown_word(const char *what, words word, sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "'%.*s' is not %s", words_print_length(word), word.at, what);
}

static sb_result read_type(words word, ply_type *type, sb_error *error) {
    for (size_t i = 1; i < COUNT_OF(types); i++)
        if (words_equal(word, types[i].name) || words_equal(word, types[i].other_name)) {
            *type = (ply_type)i;
            return SB_OK;
        }
    return unknown_word("a PLY type", word, error);
}

static sb_result read_property(ply_reader *reader, words line, sb_error *error) {
    if (reader->elements.count == 0)
        return error_set(error, SB_ERROR_FORMAT, "its header has a property before any element");
    ply_property property = {0};
    words word = words_next(&line);
    if (words_equal(word, "list")) {
        TRY(read_type(words_next(&line), &property.count_type, error));
        word = words_next(&line);
    }
    TRY(read_type(word, &property.type, error));
    property.name = words_next(&line);
    return array_push(&reader->elements.items[reader->elements.count - 1].properties, property) ? SB_OK
                                                                                                : error_memory(error);
}

static sb_result read_element(ply_reader *reader, words line, sb_error *error) {
    words name = words_next(&line), word = words_next(&line);
    double count;
    if (!words_number(word, false, &count) || !(count >= 0 && count <= UINT32_MAX))
        return unknown_word("a count of elements", word, error);
    return array_push(&reader->elements, (ply_element){.name = name, .count = (size_t)count}) ? SB_OK
                                                                                              : error_memory(error);
}

static sb_result read_format(ply_reader *reader, words word, sb_error *error) {
    reader->text = words_equal(word, "ascii");
    reader->big_endian = words_equal(word, "binary_big_endian");
    return reader->text || reader->big_endian || words_equal(word, "binary_little_endian")
               ? SB_OK
               : unknown_word("a PLY format", word, error);
}

// Writers put all sorts of lines in a header, but passing over a mistyped declaration would misread all that follows.
static bool starts_declaration(words key) {
    return (words_length(key) > 8 && words_equal((words){key.at, key.at + 8}, "property")) ||
           (words_length(key) > 7 && words_equal((words){key.at, key.at + 7}, "element"));
}

sb_result ply_elements_open(ply_reader *reader, words file, sb_error *error) {
    *reader = (ply_reader){.rest = file, .text = true};
    size_t declared = 0;
    bool lone_cr = false;
    for (words line; words_next_line(&reader->rest, &line);) {
        words key = words_next(&line);
        bool two_bytes = reader->rest.at - line.end == 2;
        if (words_equal(key, "end_header")) {
            // In a header whose lines end with a lone CR, a line feed here is the first byte of the data.
            reader->rest.at -= two_bytes && lone_cr;
            return SB_OK;
        }
        lone_cr = reader->rest.at[-1] == '\r';
        if ((words_equal(key, "element") || words_equal(key, "property")) && ++declared > PLY_MAX_PROPERTIES)
            return error_set(error, SB_ERROR_LIMIT, "its header has more properties than the limit of %d",
                             PLY_MAX_PROPERTIES);
        if (words_equal(key, "format"))
            TRY(read_format(reader, words_next(&line), error));
        else if (words_equal(key, "element"))
            TRY(read_element(reader, line, error));
        else if (words_equal(key, "property"))
            TRY(read_property(reader, line, error));
        else if (starts_declaration(key))
            return unknown_word("a PLY keyword", key, error);
        else if (words_equal(key, "comment") && words_equal(words_next(&line), "TextureFile") &&
                 !array_push(&reader->textures, words_trim(line)))
            return error_memory(error);
    }
    return error_set(error, SB_ERROR_FORMAT, "it is cut short, or not a PLY file: no line says end_header");
}

void ply_elements_close(ply_reader *reader) {
    for (size_t e = 0; e < reader->elements.count; e++)
        memory_free(reader->elements.items[e].properties.items);
    memory_free(reader->elements.items);
    memory_free(reader->textures.items);
    memory_free(reader->row.items);
}

sb_result ply_elements_check_size(const ply_reader *reader, sb_error *error) {
    size_t least = 0;
    for (size_t e = 0; e < reader->elements.count; e++)
        least += reader->elements.items[e].count * reader->elements.items[e].properties.count;
    return least > words_length(reader->rest) ? cut_short(error) : SB_OK;
}

static sb_result read_binary(ply_reader *reader, ply_type type, double *number, sb_error *error) {
    size_t size = types[type].size;
    if (words_length(reader->rest) < size)
        return cut_short(error);
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    for (size_t i = 0; i < size; i++)
        value.bits |= (uint64_t)(uint8_t)reader->rest.at[i] << 8 * (reader->big_endian ? size - 1 - i : i);
    reader->rest.at += size;
    bool negative = (type == PLY_INT8 || type == PLY_INT16 || type == PLY_INT32) && value.bits >> (8 * size - 1);
    *number = type == PLY_FLOAT32   ? value.single
              : type == PLY_FLOAT64 ? value.real
                                    : (double)value.bits - (negative ? ldexp(1, 8 * (int)size) : 0);
    return SB_OK;
}

static sb_result read_value(ply_reader *reader, words *line, ply_type type, double *number, sb_error *error) {
    if (!reader->text)
        return read_binary(reader, type, number, error);
    words word = words_next(line);
    if (words_length(word) == 0)
        return error_set(error, SB_ERROR_FORMAT, "its line is cut short");
    return words_number(word, type == PLY_FLOAT32, number) ? SB_OK : unknown_word("a number", word, error);
}

static sb_result read_values(ply_reader *reader, words *line, ply_property *property, sb_error *error) {
    double count = 1;
    property->first = reader->row.count;
    property->count = 0;
    if (reader->text && !property->needed && words_length(words_trim(*line)) == 0)
        return SB_OK;
    if (property->count_type != PLY_NONE)
        TRY(read_value(reader, line, property->count_type, &count, error));
    if (!(count >= 0 && count <= (double)words_length(reader->text ? *line : reader->rest) + 1))
        return error_set(error, SB_ERROR_FORMAT, "a list of %g values is damaged or cut short", count);
    if (!array_reserve(&reader->row, (size_t)count))
        return error_memory(error);
    for (; property->count < (size_t)count; property->count++)
        TRY(read_value(reader, line, property->type, &reader->row.items[reader->row.count++], error));
    return SB_OK;
}

sb_result ply_elements_read_row(ply_reader *reader, ply_element *element, sb_error *error) {
    words line = {0};
    while (reader->text && words_length(words_trim(line)) == 0)
        if (!words_next_line(&reader->rest, &line))
            return cut_short(error);
    reader->row.count = 0;
    for (size_t p = 0; p < element->properties.count; p++)
        TRY(read_values(reader, &line, &element->properties.items[p], error));
    return SB_OK;
}
