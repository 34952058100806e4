#include "import/prescan.h"

#include "base/platform.h"
#include "import/file_search.h"

#include <string.h>

// A line of a text format that is not blank.
typedef struct line {
    size_t count;   // of its words; those of a vertex are not counted
    char first[16]; // word, cut to fit and in lower case
} line;

static bool ends_line(int c) {
    return c == '\n' || c == '\r' || c == EOF;
}

// False at the end of the file.
static bool read_line(FILE *stream, line *read) {
    *read = (line){.count = 1};
    int c;
    while ((c = platform_read_byte(stream)) != EOF && c <= ' ')
        continue;
    for (size_t length = 0; c > ' '; c = platform_read_byte(stream))
        if (length + 1 < sizeof read->first)
            read->first[length++] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    while (*read->first == 'v' && !ends_line(c))
        c = platform_read_byte(stream);
    for (int before = c; !ends_line(c); before = c)
        read->count += (c = platform_read_byte(stream)) > ' ' && before <= ' ';
    return *read->first != '\0';
}

static bool first_word_is(const line *read, const char *word) {
    return strcmp(read->first, word) == 0;
}

// A download or a copy that stops early can leave a file of the right size, with zeros for what did not arrive.
static bool is_zeros(const char *bytes, size_t size) {
    return *bytes == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static sb_result check_obj(model_file *model, file_content *file, sb_error *error) {
    size_t triangles = 0, objects = 0;
    bool named = true;
    for (line read; triangles <= SB_MAX_TRIANGLES && objects <= SB_MAX_OBJECTS && read_line(file->stream, &read);) {
        named |= first_word_is(&read, "o") || first_word_is(&read, "g");
        if (first_word_is(&read, "f") && read.count > 3) {
            triangles += read.count - 3;
            objects += named;
            named = false;
        }
    }
    TRY(model_file_limit_triangles((double)triangles, error));
    char tail[8];
    if (fseek(file->stream, -(long)sizeof tail, SEEK_END) == 0 && fread(tail, sizeof tail, 1, file->stream) == 1 &&
        is_zeros(tail, sizeof tail))
        model_file_warn(model, "it ends in zero bytes, so it may be damaged or not wholly downloaded");
    return model_file_limit_objects(objects, error);
}

static sb_result check_binary_stl(model_file *model, file_content *file, uint32_t triangles, sb_error *error) {
    TRY(model_file_limit_triangles(triangles, error));
    uint32_t blank = 0;
    for (char record[50]; fread(record, sizeof record, 1, file->stream) == 1;)
        blank += is_zeros(record, sizeof record);
    if (blank > 0)
        model_file_warn(model,
                        "%u of its %u triangles are only zero bytes, and are left out; it may be damaged or not wholly "
                        "downloaded",
                        blank, triangles);
    return SB_OK;
}

size_t prescan_stl_size(const void *start, size_t size) {
    enum { TITLE = 80, RECORD = 50 };
    uint32_t triangles;
    if (size < TITLE + sizeof triangles)
        return 0;
    memcpy(&triangles, (const char *)start + TITLE, sizeof triangles);
    size_t needed = TITLE + sizeof triangles + (size_t)triangles * RECORD;
    return size >= needed && size - needed < RECORD ? needed : 0;
}

static sb_result check_stl(model_file *model, file_content *file, sb_error *error) {
    struct {
        char title[80];
        uint32_t triangles;
    } header = {0};
    bool has_header = fread(&header, sizeof header, 1, file->stream) == 1;
    if (has_header && prescan_stl_size(&header, file->size) > 0)
        return check_binary_stl(model, file, header.triangles, error);
    // The top byte of a binary file's count is 0, which no text has.
    if (has_header && header.triangles >> 24 == 0)
        return error_set(error, SB_ERROR_FORMAT, "it is cut short or damaged: %zu bytes, for %u triangles of 50 each",
                         file->size, header.triangles);
    fseek(file->stream, file->start, SEEK_SET);
    size_t triangles = 0;
    bool open = false;
    for (line read; triangles <= SB_MAX_TRIANGLES && read_line(file->stream, &read);) {
        triangles += first_word_is(&read, "facet");
        open = first_word_is(&read, "facet") || (open && strncmp(read.first, "endsolid", 8) != 0);
    }
    TRY(model_file_limit_triangles((double)triangles, error));
    if (open)
        model_file_warn(model, "no line says endsolid, so it may be cut short");
    return SB_OK;
}

static bool is_utf16(file_content *file) {
    uint16_t mark = 0;
    bool marked = fread(&mark, sizeof mark, 1, file->stream) == 1 && (mark == 0xfeff || mark == 0xfffe);
    fseek(file->stream, file->start, SEEK_SET);
    return marked;
}

sb_result prescan_file(model_file *model, sb_error *error) {
    file_content file;
    TRY(file_search_open(&file, model->path, error));
    sb_result result = SB_OK;
    if (file.size == 0)
        result = error_set(error, SB_ERROR_FORMAT, "the file is empty");
    else if (is_utf16(&file))
        result = error_set(error, SB_ERROR_FORMAT, "its text is UTF-16; save it as UTF-8");
    else if (model->format == FORMAT_OBJ)
        result = check_obj(model, &file, error);
    else if (model->format == FORMAT_STL)
        result = check_stl(model, &file, error);
    fclose(file.stream);
    return result;
}
