#include "import/preflight.h"

#include "base/array.h"
#include "import/sidecar.h"

#include <errno.h>
#include <stdlib.h>

// assimp follows a glTF file's nodes by recursion.
enum { DEEPEST_NODE = 1000 };

static sb_result cut_short(sb_error *error) {
    return error_set(error, SB_ERROR_FORMAT, "the file is cut short");
}

sb_result preflight_triangles(double count, sb_error *error) {
    if (count > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "at least %.0f triangles; the limit is %d", count, SB_MAX_TRIANGLES);
    return SB_OK;
}

sb_result preflight_objects(size_t count, sb_error *error) {
    if (count > SB_MAX_OBJECTS)
        return error_set(error, SB_ERROR_LIMIT, "at least %zu objects; the limit is %d", count, SB_MAX_OBJECTS);
    return SB_OK;
}

bool preflight_list(const cJSON *gltf, const char *key, gltf_list *list) {
    const cJSON *array = preflight_member(gltf, key), *item;
    *list = (gltf_list){.items = calloc((size_t)cJSON_GetArraySize(array) + 1, sizeof *list->items)};
    if (!list->items)
        return false;
    cJSON_ArrayForEach(item, array) list->items[list->count++] = item;
    return true;
}

const cJSON *preflight_item(const gltf_list *list, const cJSON *number) {
    return cJSON_IsNumber(number) && (size_t)number->valueint < list->count ? list->items[number->valueint] : NULL;
}

static double primitive_triangles(const cJSON *primitive, const gltf_list *accessors) {
    enum { TRIANGLES = 4 };
    const cJSON *mode = preflight_member(primitive, "mode"), *corners = preflight_member(primitive, "indices");
    if (!corners)
        corners = preflight_member(preflight_member(primitive, "attributes"), "POSITION");
    const cJSON *count = preflight_member(preflight_item(accessors, corners), "count");
    if (!cJSON_IsNumber(count) || (mode && mode->valueint < TRIANGLES))
        return 0;
    return !mode || mode->valueint == TRIANGLES ? floor(count->valuedouble / 3) : count->valuedouble - 2;
}

// assimp would take these whole numbers for floats.
static bool is_quantized(const cJSON *primitive, const gltf_list *accessors) {
    enum { FLOAT = 5126 };
    const cJSON *attributes = preflight_member(primitive, "attributes"), *attribute;
    cJSON_ArrayForEach(attribute, attributes) {
        const cJSON *type = preflight_member(preflight_item(accessors, attribute), "componentType");
        const char *name = attribute->string ? attribute->string : "";
        if (type && type->valueint != FLOAT &&
            (strcmp(name, "POSITION") == 0 || strcmp(name, "NORMAL") == 0 || strncmp(name, "TEXCOORD", 8) == 0))
            return true;
    }
    return false;
}

static sb_result check_gltf_meshes(const cJSON *gltf, sb_error *error) {
    gltf_list accessors;
    if (!preflight_list(gltf, "accessors", &accessors))
        return error_memory(error);
    const cJSON *meshes = preflight_member(gltf, "meshes"), *needs = preflight_member(gltf, "extensionsRequired"),
                *item;
    double triangles = 0;
    bool packed = false;
    cJSON_ArrayForEach(item, meshes) {
        const cJSON *primitives = preflight_member(item, "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) {
            triangles += primitive_triangles(primitive, &accessors);
            packed |= is_quantized(primitive, &accessors);
        }
    }
    free(accessors.items);
    cJSON_ArrayForEach(item, needs) packed |= cJSON_IsString(item) && strstr(item->valuestring, "_meshopt_");
    if (packed)
        return error_set(error, SB_ERROR_FORMAT,
                         "its meshes are quantized or compressed with meshopt; export it plain, or with Draco");
    return preflight_triangles(triangles, error);
}

// `parents` is zeroed, and gets each node's parent plus 1.
static bool is_too_deep(const gltf_list *nodes, size_t *parents) {
    for (size_t i = 0; i < nodes->count; i++) {
        const cJSON *children = preflight_member(nodes->items[i], "children"), *child;
        cJSON_ArrayForEach(child, children) {
            if (preflight_item(nodes, child))
                parents[child->valueint] = i + 1;
        }
    }
    for (size_t i = 0; i < nodes->count; i++)
        for (size_t above = parents[i], depth = 1; above; above = parents[above - 1])
            if (++depth > DEEPEST_NODE)
                return true;
    return false;
}

static sb_result check_gltf_nodes(const cJSON *gltf, sb_error *error) {
    gltf_list nodes;
    size_t *parents = preflight_list(gltf, "nodes", &nodes) ? calloc(nodes.count + 1, sizeof *parents) : NULL;
    size_t objects = 0;
    for (size_t i = 0; i < nodes.count; i++)
        objects += preflight_member(nodes.items[i], "mesh") != NULL;
    sb_result result = parents ? preflight_objects(objects, error) : error_memory(error);
    if (result == SB_OK && is_too_deep(&nodes, parents))
        result = error_set(error, SB_ERROR_LIMIT, "its nodes contain themselves, or nest deeper than the limit of %d",
                           DEEPEST_NODE);
    free(parents);
    free(nodes.items);
    return result;
}

// They are optional, but assimp crashes without them.
static sb_result check_gltf_skins(const cJSON *gltf, sb_error *error) {
    const cJSON *skins = preflight_member(gltf, "skins"), *skin;
    cJSON_ArrayForEach(skin, skins) {
        if (!preflight_member(skin, "inverseBindMatrices"))
            return error_set(error, SB_ERROR_FORMAT, "a skin has no inverseBindMatrices; export it with them");
    }
    return SB_OK;
}

static sb_result parse_gltf(model_file *source, FILE *stream, size_t length, sb_error *error) {
    char *text = malloc(length + 1);
    if (!text)
        return error_memory(error);
    const char *stop = text;
    source->gltf = cJSON_ParseWithLengthOpts(text, fread(text, 1, length, stream), &stop, false);
    size_t line = 1;
    for (const char *at = text; !source->gltf && at < stop; at++)
        line += *at == '\n';
    free(text);
    return source->gltf ? SB_OK
                        : error_set(error, SB_ERROR_FORMAT, "its JSON is damaged or cut short on line %zu", line);
}

static sb_result check_gltf(model_file *source, sidecar_stream *file, sb_error *error) {
    struct {
        char magic[4];
        uint32_t version, length, json_length, json_kind;
    } header;
    size_t length = file->size;
    if (fread(&header, sizeof header, 1, file->stream) == 1 && memcmp(header.magic, "glTF", 4) == 0) {
        if (header.version != 2)
            return error_set(error, SB_ERROR_FORMAT, "it is GLB version %u; only version 2 is read", header.version);
        if (header.length > file->size || header.json_length > file->size - sizeof header)
            return cut_short(error);
        length = header.json_length;
    } else {
        fseek(file->stream, file->start, SEEK_SET);
    }
    TRY(parse_gltf(source, file->stream, length, error));
    TRY(check_gltf_meshes(source->gltf, error));
    TRY(check_gltf_skins(source->gltf, error));
    return check_gltf_nodes(source->gltf, error);
}

// A line of a text format that is not blank.
typedef struct line {
    size_t count;      // of its words
    char words[3][24]; // the first of them, cut to fit
} line;

// False at the end of the file.
static bool read_line(FILE *stream, line *read) {
    *read = (line){0};
    size_t length = 0;
    for (int c; (c = getc_unlocked(stream)) != EOF && !(read->count > 0 && (c == '\n' || c == '\r'));) {
        read->count += c > ' ' && length == 0;
        if (c > ' ' && read->count <= COUNT_OF(read->words) && length + 1 < sizeof *read->words)
            read->words[read->count - 1][length] = (char)c;
        length = c > ' ' ? length + 1 : 0;
    }
    return read->count > 0;
}

static bool word_is(const line *read, int index, const char *word) {
    return strcmp(read->words[index], word) == 0;
}

static sb_result check_obj(sidecar_stream *file, sb_error *error) {
    size_t triangles = 0, objects = 0;
    bool named = true;
    for (line read; triangles <= SB_MAX_TRIANGLES && objects <= SB_MAX_OBJECTS && read_line(file->stream, &read);) {
        named |= word_is(&read, 0, "o") || word_is(&read, 0, "g");
        if (word_is(&read, 0, "f") && read.count > 3) {
            triangles += read.count - 3;
            objects += named;
            named = false;
        }
    }
    TRY(preflight_triangles((double)triangles, error));
    return preflight_objects(objects, error);
}

static sb_result check_stl(const model_file *source, sidecar_stream *file, sb_error *error) {
    struct {
        char title[80];
        uint32_t triangles;
    } header = {0};
    bool has_header = fread(&header, sizeof header, 1, file->stream) == 1;
    if (has_header && file->size == sizeof header + (size_t)header.triangles * 50)
        return preflight_triangles(header.triangles, error);
    // The top byte of a binary file's count is 0, which no text has.
    if (has_header && header.triangles >> 24 == 0)
        return error_set(error, SB_ERROR_FORMAT, "it is cut short or damaged: %zu bytes, for %u triangles of 50 each",
                         file->size, header.triangles);
    fseek(file->stream, file->start, SEEK_SET);
    size_t triangles = 0;
    bool open = false;
    for (line read; triangles <= SB_MAX_TRIANGLES && read_line(file->stream, &read);) {
        triangles += word_is(&read, 0, "facet");
        open = word_is(&read, 0, "facet") || (open && strncmp(read.words[0], "endsolid", 8) != 0);
    }
    TRY(preflight_triangles((double)triangles, error));
    if (open)
        error_warn(source->warner, "%s: no line says endsolid, so it may be cut short", source->path);
    return SB_OK;
}

// assimp takes the last line's end from the line before if it has none. It skips a binary body's first byte if that is
// a line feed, unless the header ends in a carriage return and a line feed.
static void mend_ply(model_file *source, sidecar_stream *file, bool text) {
    fseek(file->stream, -1, SEEK_CUR);
    size_t at = (size_t)ftell(file->stream);
    int last = getc(file->stream);
    if (text ? last > ' ' : last == '\n' && getc(file->stream) == '\n') {
        source->extra_byte = text ? '\n' : '\r';
        source->extra_at = at + text;
    }
}

// assimp allocates whatever the header promises, makes up what is missing, and reads for ever if the header has no end.
static sb_result check_ply(model_file *source, sidecar_stream *file, sb_error *error) {
    double elements = 0, room = (double)file->size;
    bool text = false;
    line read;
    while (read_line(file->stream, &read) && !word_is(&read, 0, "end_header")) {
        text |= word_is(&read, 0, "format") && word_is(&read, 1, "ascii");
        double count = word_is(&read, 0, "element") ? strtod(read.words[2], NULL) : 0;
        elements += count;
        if (word_is(&read, 1, "face"))
            TRY(preflight_triangles(count, error));
    }
    if (read.count == 0)
        return error_set(error, SB_ERROR_FORMAT, "it is cut short, or not a PLY file: no line says end_header");
    if (text)
        for (room = 0; read_line(file->stream, &read);)
            room++;
    mend_ply(source, file, text);
    return elements > room ? cut_short(error) : SB_OK;
}

// assimp finds nothing in such a file, and does not say why.
static bool is_utf16(sidecar_stream *file) {
    uint16_t mark = 0;
    bool marked = fread(&mark, sizeof mark, 1, file->stream) == 1 && (mark == 0xfeff || mark == 0xfffe);
    fseek(file->stream, file->start, SEEK_SET);
    return marked;
}

sb_result preflight_check(model_file *source, sb_error *error) {
    sidecar_stream file;
    if (!sidecar_open(&file, source->path))
        return errno == ENOENT ? error_set(error, SB_ERROR_NOT_FOUND, "%s", strerror(errno))
                               : error_set(error, SB_ERROR_IO, "%s", strerror(errno));
    sb_result result = SB_OK;
    if (file.size == 0)
        result = error_set(error, SB_ERROR_FORMAT, "the file is empty");
    else if (is_utf16(&file))
        result = error_set(error, SB_ERROR_FORMAT, "its text is UTF-16; save it as UTF-8");
    else if (source->format == SOURCE_OBJ)
        result = check_obj(&file, error);
    else if (source->format == SOURCE_GLTF)
        result = check_gltf(source, &file, error);
    else if (source->format == SOURCE_STL)
        result = check_stl(source, &file, error);
    else if (source->format == SOURCE_PLY)
        result = check_ply(source, &file, error);
    fclose(file.stream);
    return result;
}
