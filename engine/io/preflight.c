#include "io/preflight.h"

#include "io/sidecar.h"

#include <errno.h>
#include <stdlib.h>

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

static sb_result count_gltf(const cJSON *gltf, sb_error *error) {
    gltf_list accessors;
    if (!preflight_list(gltf, "accessors", &accessors))
        return error_memory(error);
    const cJSON *meshes = preflight_member(gltf, "meshes"), *nodes = preflight_member(gltf, "nodes"), *item;
    double triangles = 0;
    cJSON_ArrayForEach(item, meshes) {
        const cJSON *primitives = preflight_member(item, "primitives"), *primitive;
        cJSON_ArrayForEach(primitive, primitives) triangles += primitive_triangles(primitive, &accessors);
    }
    free(accessors.items);
    size_t objects = 0;
    cJSON_ArrayForEach(item, nodes) objects += preflight_member(item, "mesh") != NULL;
    TRY(preflight_triangles(triangles, error));
    return preflight_objects(objects, error);
}

// JSON that does not parse is left for assimp to describe.
static sb_result check_gltf(source *source, sidecar_stream *file, sb_error *error) {
    struct {
        char magic[4];
        uint32_t version, length, json_length, json_kind;
    } header;
    size_t length = file->size;
    if (fread(&header, sizeof header, 1, file->stream) == 1 && memcmp(header.magic, "glTF", 4) == 0) {
        if (header.json_length > file->size - sizeof header)
            return error_set(error, SB_ERROR_FORMAT, "the file is cut short");
        length = header.json_length;
    } else {
        fseek(file->stream, file->start, SEEK_SET);
    }
    char *text = malloc(length + 1);
    if (!text)
        return error_memory(error);
    source->gltf = cJSON_ParseWithLength(text, fread(text, 1, length, file->stream));
    free(text);
    return count_gltf(source->gltf, error);
}

static sb_result check_stl(sidecar_stream *file, sb_error *error) {
    struct {
        char title[80];
        uint32_t triangles;
    } header;
    bool binary = fread(&header, sizeof header, 1, file->stream) == 1 &&
                  file->size == sizeof header + (size_t)header.triangles * 50;
    return binary ? preflight_triangles(header.triangles, error) : SB_OK;
}

// assimp allocates whatever the header promises, and reads for ever if the header has no end.
static sb_result check_ply(sidecar_stream *file, sb_error *error) {
    double elements = 0;
    for (char line[1024], kind[32], count[32]; fgets(line, sizeof line, file->stream);) {
        if (strstr(line, "end_header"))
            return elements > (double)file->size
                       ? error_set(error, SB_ERROR_FORMAT, "the file is shorter than its header says")
                       : SB_OK;
        if (sscanf(line, " element %31s %31s", kind, count) != 2)
            continue;
        elements += strtod(count, NULL);
        if (strcmp(kind, "face") == 0)
            TRY(preflight_triangles(strtod(count, NULL), error));
    }
    return error_set(error, SB_ERROR_FORMAT, "not a PLY file: no line says end_header");
}

sb_result preflight_check(source *source, sb_error *error) {
    sidecar_stream file;
    if (!sidecar_open(&file, source->path))
        return errno == ENOENT ? error_set(error, SB_ERROR_NOT_FOUND, "%s", strerror(errno))
                               : error_set(error, SB_ERROR_IO, "%s", strerror(errno));
    sb_result result = SB_OK;
    if (file.size == 0)
        result = error_set(error, SB_ERROR_FORMAT, "the file is empty");
    else if (source->format == SOURCE_GLTF)
        result = check_gltf(source, &file, error);
    else if (source->format == SOURCE_STL)
        result = check_stl(&file, error);
    else if (source->format == SOURCE_PLY)
        result = check_ply(&file, error);
    fclose(file.stream);
    return result;
}
