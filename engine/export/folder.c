#include "export/folder.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

#define GENERATOR "Spraybake"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789-_"

enum { STEM_LENGTH = 48, NAME_SIZE = 96 };

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

// folder_open has made sure that it fits.
static file_path path_of(const folder *folder, const char *name) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder->path, name);
    return path;
}

typedef enum file_kind { KIND_NOTHING, KIND_FILE, KIND_OTHER } file_kind;

// A link is never ours, wherever it leads.
static file_kind kind_of(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 ? KIND_NOTHING : S_ISREG(status.st_mode) ? KIND_FILE : KIND_OTHER;
}

static int compare_text(const void *a, const void *b) {
    return strcmp(a, b);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char **find_own(const folder *folder, const char *name) {
    return folder->own.items ? bsearch(&name, folder->own.items, folder->own.count, sizeof name, compare_names) : NULL;
}

// A manifest that was edited by hand must not lead us to other files.
static bool could_be_ours(const char *name) {
    return name && strlen(name) < NAME_SIZE && strcmp(name + strspn(name, NAME_LETTERS), ".png") == 0;
}

static bool list_own(folder *folder) {
    const cJSON *objects = cJSON_GetObjectItemCaseSensitive(folder->earlier, "objects"), *object;
    cJSON_ArrayForEach(object, objects) {
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            const char *name =
                cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, export_images_kind_name(kind)));
            if (could_be_ours(name) && !array_push(&folder->own, name))
                return false;
        }
    }
    if (folder->own.items)
        qsort(folder->own.items, folder->own.count, sizeof *folder->own.items, compare_names);
    return true;
}

static sb_result refuse(const char *path, sb_error *error) {
    return error_set(error, SB_ERROR_IO,
                     "%s: this file is not from a Spraybake export; move it, or export to another folder", path);
}

static sb_result read_earlier(folder *folder, sb_error *error) {
    file_path manifest = path_of(folder, "manifest.json"), scene = path_of(folder, "scene.glb");
    file_kind scene_kind = kind_of(scene.text), manifest_kind = kind_of(manifest.text);
    if (scene_kind == KIND_OTHER || (scene_kind == KIND_FILE && manifest_kind == KIND_NOTHING))
        return refuse(scene.text, error);
    if (manifest_kind != KIND_FILE)
        return manifest_kind == KIND_NOTHING ? SB_OK : refuse(manifest.text, error);
    uint8_t *text;
    size_t size;
    TRY(platform_read_file(manifest.text, (size_t)1 << 28, &text, &size, error));
    folder->earlier = cJSON_Parse((const char *)text);
    free(text);
    const char *generator = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(folder->earlier, "generator"));
    if (!generator || strncmp(generator, GENERATOR, strlen(GENERATOR)) != 0)
        return refuse(manifest.text, error);
    return list_own(folder) ? SB_OK : error_memory(error);
}

sb_result folder_open(folder *folder, const char *path, sb_error *error) {
    *folder = (struct folder){.path = strdup(path)};
    if (!folder->path)
        return error_memory(error);
    if (strlen(path) + 2 * (size_t)NAME_SIZE > PATH_MAX)
        return error_set(error, SB_ERROR_LIMIT, "%.100s...: the path is too long", path);
    TRY(platform_make_folder(path, error));
    TRY(read_earlier(folder, error));
    file_path scene = path_of(folder, "scene.glb"), manifest = path_of(folder, "manifest.json");
    TRY(platform_stage(&folder->scene, scene.text, error));
    return platform_stage(&folder->manifest, manifest.text, error);
}

void folder_close(folder *folder) {
    platform_discard(&folder->scene);
    platform_discard(&folder->manifest);
    tdestroy(folder->stems, free);
    cJSON_Delete(folder->earlier);
    free(folder->own.items);
    free(folder->path);
    *folder = (struct folder){0};
}

// Lower-case ASCII means the same on every file system. Each run of other characters becomes one underscore.
static void make_stem(const char *name, char stem[STEM_LENGTH + 1]) {
    size_t length = 0;
    for (; *name && length < STEM_LENGTH; name++) {
        char letter = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        if (strchr(NAME_LETTERS, letter) && (length > 0 || letter != '-'))
            stem[length++] = letter;
        else if (length > 0 && stem[length - 1] != '_')
            stem[length++] = '_';
    }
    while (length > 0 && stem[length - 1] == '_')
        length--;
    stem[length] = 0;
    if (length == 0)
        snprintf(stem, STEM_LENGTH, "object");
}

static bool is_free(const folder *folder, const char *name) {
    file_path path = path_of(folder, name);
    file_kind kind = kind_of(path.text);
    return kind == KIND_NOTHING || (kind == KIND_FILE && find_own(folder, name));
}

// Sets `fits` if no other object and no stranger's file has any of the names. False when out of memory.
static bool try_stem(folder *folder, export_images *images, const char *stem, bool *fits) {
    *fits = !tfind(stem, &folder->stems, compare_text);
    for (output_kind kind = 0; *fits && kind < OUTPUT_KINDS; kind++) {
        output_image *output = &images->outputs[kind];
        char name[2 * NAME_SIZE];
        if (output->channels == 0)
            continue;
        snprintf(name, sizeof name, "%s_%s.png", stem, export_images_kind_name(kind));
        free(output->name);
        output->name = strdup(name);
        if (!output->name)
            return false;
        *fits = is_free(folder, name);
    }
    return true;
}

bool folder_name_outputs(folder *folder, export_images *images) {
    char stem[NAME_SIZE];
    make_stem(images->object->info.name, stem);
    size_t length = strlen(stem);
    // Counting from the object's own number finds a free one at once, however many share the stem.
    for (uint32_t number = images->object->info.index + 1;; number++) {
        bool fits;
        if (!try_stem(folder, images, stem, &fits))
            return false;
        if (fits)
            break;
        snprintf(stem + length, sizeof stem - length, "_%u", number);
    }
    char *kept = strdup(stem);
    if (kept && tsearch(kept, &folder->stems, compare_text))
        return true; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
    free(kept);
    return false;
}

sb_result folder_write_manifest(folder *folder, const export_images *exports, size_t count, sb_error *error) {
    json json = {.root = cJSON_CreateObject()};
    json_text(&json, json.root, "generator", GENERATOR " " SPRAYBAKE_VERSION);
    cJSON *objects = json_array(&json, json.root, "objects");
    for (const export_images *images = exports; images < exports + count; images++) {
        const surface *surface = &images->object->shape->surface;
        cJSON *entry = json_object(&json, objects, NULL);
        json_text(&json, entry, "name", images->object->info.name);
        json_number(&json, entry, "width", surface->width);
        json_number(&json, entry, "height", surface->height);
        json_text(&json, entry, "uv", surface->uvs_kept ? "kept" : "generated");
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
            json_text(&json, entry, export_images_kind_name(kind), images->outputs[kind].name);
    }
    char *text = json_finish(&json, true);
    if (!text)
        return error_memory(error);
    fprintf(folder->manifest.stream, "%s\n", text);
    cJSON_free(text);
    return platform_seal(&folder->manifest, error);
}

static sb_result commit_outputs(const folder *folder, export_images *images, bool *reused, sb_error *error) {
    for (output_image *output = images->outputs; output < images->outputs + OUTPUT_KINDS; output++) {
        if (!output->name)
            continue;
        TRY(platform_commit(&output->file, error));
        const char **own = find_own(folder, output->name);
        if (own)
            reused[own - folder->own.items] = true;
    }
    return SB_OK;
}

static sb_result commit_all(folder *folder, export_images *exports, size_t count, bool *reused, sb_error *error) {
    // A stranger's file may have come while the export ran.
    for (size_t i = 0; i < count; i++)
        for (const output_image *output = exports[i].outputs; output < exports[i].outputs + OUTPUT_KINDS; output++)
            if (output->name && !is_free(folder, output->name))
                return refuse(output->file.path, error);
    // The first manifest leads, so that a crash never leaves a scene.glb that nothing claims.
    if (!folder->earlier)
        TRY(platform_commit(&folder->manifest, error));
    for (size_t i = 0; i < count; i++)
        TRY(commit_outputs(folder, &exports[i], reused, error));
    TRY(platform_commit(&folder->scene, error));
    return folder->earlier ? platform_commit(&folder->manifest, error) : SB_OK;
}

sb_result folder_commit(folder *folder, export_images *exports, size_t count, sb_error *error) {
    bool *reused = calloc(folder->own.count + 1, sizeof *reused);
    if (!reused)
        return error_memory(error);
    sb_result result = commit_all(folder, exports, count, reused, error);
    for (size_t i = 0; result == SB_OK && i < folder->own.count; i++) {
        // Looking the name up again copes with one that is listed twice.
        const char **own = find_own(folder, folder->own.items[i]);
        file_path path = path_of(folder, folder->own.items[i]);
        if (own && !reused[own - folder->own.items] && kind_of(path.text) == KIND_FILE)
            remove(path.text);
    }
    free(reused);
    return result;
}
