#include "import/obj_text.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/words.h"

#include <math.h>
#include <string.h>

typedef struct obj_writer {
    model_file *file;
    ARRAY(char) text;
    ARRAY(char) joined;        // a statement that goes on over several lines
    ARRAY(uint32_t) polypaint; // by vertex, as 0xRRGGBB; empty if the file has none
    bool colored;              // some vertex has a colour
    bool in_bytes;             // the colours run to 255, and not to 1
    size_t vertices;
    size_t line, names; // the second counts the statements that name an object, a group or a material
} obj_writer;

// The room was made before the statement was started.
static void put(obj_writer *writer, const char *text, size_t length) {
    memcpy(writer->text.items + writer->text.count, text, length);
    writer->text.count += length;
}

static words without_comment(words line) {
    const char *mark = memchr(line.at, '#', words_length(line));
    return (words){line.at, mark ? mark : line.end};
}

static void put_number(obj_writer *writer, words word) {
    size_t sign = *word.at == '-' || *word.at == '+';
    put(writer, " ", 1);
    put(writer, word.at, sign);
    if (word.at[sign] == '.' || word.at[sign] == ',')
        put(writer, "0", 1);
    put(writer, word.at + sign, words_length(word) - sign);
}

// ZBrush follows each run of vertices with comments that give eight hex digits for each: a mask, and then its colour.
static bool read_polypaint(obj_writer *writer, words text) {
    size_t vertices = 0, first_of_run = 0;
    for (words line; words_next_line(&text, &line);) {
        words key = words_next(&line), digits = words_equal(key, "#MRGB") ? words_trim(line) : (words){key.at, key.at};
        vertices += words_equal(key, "v");
        first_of_run = words_equal(key, "f") ? vertices : first_of_run;
        while (words_length(digits) >= 8) {
            char color[7];
            bool skipped = writer->polypaint.count < first_of_run && first_of_run < vertices;
            snprintf(color, sizeof color, "%.6s", skipped ? "ffffff" : digits.at + 2);
            digits.at += skipped ? 0 : 8;
            if (!array_push(&writer->polypaint, (uint32_t)strtoul(color, NULL, 16)))
                return false;
        }
    }
    return true;
}

// Colours that are all whole numbers, some above 1, run to 255.
static void find_colors(obj_writer *writer, words text) {
    bool whole = true;
    for (words line; whole && words_next_line(&text, &line);) {
        if (!words_equal(words_next(&line), "v"))
            continue;
        line = without_comment(line);
        words numbers[6];
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = words_next(&line);
        for (size_t i = 3; i < COUNT_OF(numbers) && words_length(numbers[5]) > 0; i++) {
            double number = 0;
            whole &= words_number(numbers[i], false, &number) && number == floor(number);
            writer->colored = true;
            writer->in_bytes |= number > 1;
        }
    }
    writer->in_bytes &= whole;
}

static void put_channel(obj_writer *writer, double byte) {
    char number[16];
    put(writer, number,
        (size_t)snprintf(number, sizeof number, " %de-5", (int)(fmin(fmax(byte, 0), 255) * 100000 / 255)));
}

// assimp wants a colour for every vertex or for none. One that has no polypaint is white.
static void put_polypaint(obj_writer *writer) {
    uint32_t color = writer->vertices < writer->polypaint.count ? writer->polypaint.items[writer->vertices] : 0xffffff;
    for (int shift = 16; shift >= 0; shift -= 8)
        put_channel(writer, color >> shift & 255);
}

// The ways in which C libraries print what is not finite. Exporters give such normals to faces with no area.
static bool has_no_direction(words line) {
    for (const char *const *mark = (const char *const[]){"nan", "NaN", "NAN", "inf", "INF", ".#", NULL}; *mark;
         mark++) {
        const char *found = text_find(line.at, words_length(line), *mark);
        if (found && found < without_comment(line).end)
            return true;
    }
    return false;
}

// A position has 3 numbers, or 4 with a weight, or 6 with a colour. A normal has 3, and a UV has 2.
static sb_result put_vertex(obj_writer *writer, words key, words line, sb_error *error) {
    static const char zeros[] = "0 0 0";
    words numbers[6];
    size_t count = 0;
    line = words_equal(key, "vn") && has_no_direction(line) ? (words){zeros, zeros + strlen(zeros)}
                                                            : without_comment(line);
    while (count < COUNT_OF(numbers) && words_length(numbers[count] = words_next(&line)) > 0)
        count++;
    bool uv = words_equal(key, "vt"), position = words_length(key) == 1;
    if (count < (uv ? 1 : 3))
        return error_set(error, SB_ERROR_FORMAT, "line %zu: it has too few numbers, or is cut short", writer->line);
    if (uv && count == 1)
        numbers[1] = words_trim((words){"0", &"0"[1]});
    count = uv ? 2 : position && (count == 4 || count == 6) ? count : 3;
    put(writer, uv ? "vt" : "vn", words_length(key));
    for (size_t i = 0; i < count; i++) {
        double number;
        if (!words_number(numbers[i], false, &number))
            return error_set(error, SB_ERROR_FORMAT, "line %zu: '%.*s' is not a number", writer->line,
                             words_print_length(numbers[i]), numbers[i].at);
        if (count == 6 && i >= 3 && writer->in_bytes)
            put_channel(writer, number);
        else
            put_number(writer, numbers[i]);
    }
    if (position && count == 3 && (writer->colored || writer->polypaint.count > 0))
        put_polypaint(writer);
    writer->vertices += position;
    return SB_OK;
}

static sb_result put_statement(obj_writer *writer, words line, sb_error *error) {
    static const char *const kept[] = {"f", "l", "p", "o", "g", "s", "usemtl", "mtllib"};
    if (!array_reserve(&writer->text, words_length(line) + 64))
        return error_memory(error);
    words key = words_next(&line);
    size_t start = writer->text.count;
    if (words_equal(key, "v") || words_equal(key, "vt") || words_equal(key, "vn"))
        TRY(put_vertex(writer, key, line, error));
    for (size_t i = 0; writer->text.count == start && i < COUNT_OF(kept); i++)
        if (words_equal(key, kept[i])) {
            writer->names += i >= 3 && !words_equal(key, "s");
            line = i < 3 ? without_comment(line) : line;
            put(writer, kept[i], strlen(kept[i]));
            put(writer, line.at, words_length(line));
        }
    if (words_equal(key, "surf") || words_equal(key, "curv"))
        model_file_warn(writer->file, "its free-form curves and surfaces are left out; export them as polygons");
    if (writer->text.count > start)
        put(writer, "\n", 1);
    return SB_OK;
}

// A backslash at a line's end continues the statement.
static sb_result take_line(obj_writer *writer, words line, sb_error *error) {
    bool continues = line.at < line.end && line.end[-1] == '\\' && *words_trim(line).at != '#';
    if (!continues && writer->joined.count == 0)
        return put_statement(writer, line, error);
    if (!array_reserve(&writer->joined, words_length(line) + 1))
        return error_memory(error);
    memcpy(writer->joined.items + writer->joined.count, line.at, words_length(line));
    writer->joined.count += words_length(line);
    if (continues) {
        writer->joined.items[writer->joined.count - 1] = ' ';
        return SB_OK;
    }
    words whole = {writer->joined.items, writer->joined.items + writer->joined.count};
    writer->joined.count = 0;
    return put_statement(writer, whole, error);
}

sb_result obj_text_restate(model_file *file, const char *text, size_t size, char **plain, size_t *plain_size,
                           sb_error *error) {
    static const char heading[] = "# assimp refuses a very short file.\n";
    obj_writer writer = {.file = file};
    if (!array_grow(&writer.text.items, &writer.text.capacity, size + sizeof heading + 1024, 1))
        return error_memory(error);
    put(&writer, heading, sizeof heading - 1);
    find_colors(&writer, (words){text, text + size});
    bool painted = text_find(text, size, "#MRGB");
    sb_result result = !painted || read_polypaint(&writer, (words){text, text + size}) ? SB_OK : error_memory(error);
    for (words rest = {text, text + size}, line; result == SB_OK && words_next_line(&rest, &line);) {
        writer.line++;
        result = take_line(&writer, line, error);
    }
    if (result == SB_OK)
        result = take_line(&writer, (words){text, text}, error);
    memory_free(writer.joined.items);
    memory_free(writer.polypaint.items);
    if (result != SB_OK) {
        memory_free(writer.text.items);
        return result;
    }
    // assimp compares each name with all before it, and some fifty comparisons take as long as a byte may.
    model_file_expect(file, (double)writer.names * (double)writer.names / 50);
    *plain = writer.text.items;
    *plain_size = writer.text.count;
    return SB_OK;
}
