#include "export/folder.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>

#define GENERATOR "Spraybake"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789-_"

enum { STEM_LENGTH = 48, NAME_SIZE = 160, PATH_SIZE = 4096 };

typedef struct file_path {
    char text[PATH_SIZE];
} file_path;

// folder_open has made sure that it fits.
static file_path path_of(const folder *folder, const char *name) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder->path, name);
    return path;
}

// A link is never ours, wherever it leads.
static path_kind kind_of(const char *path) {
    return platform_kind(path, false);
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
    return name && strlen(name) < NAME_SIZE &&
           (strcmp(name + strspn(name, NAME_LETTERS), ".png") == 0 || strcmp(name, FOLDER_MODEL) == 0 ||
            strcmp(name, FOLDER_SCENE) == 0);
}

static bool add_own(folder *folder, const char *name) {
    return !could_be_ours(name) || array_push(&folder->own, name);
}

// A manifest of release 1.0 has no list of files. It names its PNGs under the objects, and always has a scene.glb.
static bool list_own(folder *folder) {
    const cJSON *files = document_member(folder->earlier, "files"), *item;
    const cJSON *objects = files ? NULL : document_member(folder->earlier, "objects");
    bool ok = files || add_own(folder, FOLDER_SCENE);
    cJSON_ArrayForEach(item, files) ok = ok && add_own(folder, cJSON_GetStringValue(item));
    cJSON_ArrayForEach(item, objects) {
        for (int map = 0; map <= MAP_EMISSION; map++)
            ok = ok && add_own(folder, document_text(item, material_maps_name(map)));
    }
    if (folder->own.items)
        qsort(folder->own.items, folder->own.count, sizeof *folder->own.items, compare_names);
    return ok;
}

static sb_result refuse(const char *path, sb_error *error) {
    return error_set(error, SB_ERROR_IO,
                     "%s: this file is not from a Spraybake export; move it, or export to another folder", path);
}

static sb_result read_earlier(folder *folder, sb_error *error) {
    file_path manifest = path_of(folder, "manifest.json");
    path_kind manifest_kind = kind_of(manifest.text);
    if (manifest_kind != PATH_KIND_FILE)
        return manifest_kind == PATH_KIND_NOTHING ? SB_OK : refuse(manifest.text, error);
    uint8_t *text;
    size_t size;
    TRY(platform_read_file(manifest.text, (size_t)1 << 28, &text, &size, error));
    const char *stop;
    folder->earlier = json_parse((const char *)text, size + 1, false, &stop);
    bool room = stop != NULL;
    memory_free(text);
    if (!room)
        return error_memory(error);
    const char *generator = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(folder->earlier, "generator"));
    if (!generator || strncmp(generator, GENERATOR, strlen(GENERATOR)) != 0)
        return refuse(manifest.text, error);
    return list_own(folder) ? SB_OK : error_memory(error);
}

// Each file of the earlier export is either replaced or deleted, and no other is.
static sb_result check_inputs(const folder *folder, sb_error *error) {
    for (size_t i = 0; i <= folder->own.count; i++) {
        file_path path = path_of(folder, i < folder->own.count ? folder->own.items[i] : "manifest.json");
        if (kind_of(path.text) == PATH_KIND_FILE)
            TRY(inputs_check_output(folder->inputs, path.text, error));
    }
    return SB_OK;
}

// platform_stage adds a number and ".part" to a file's name. False if the entry is not named so.
static bool name_before_staging(const char *entry, char name[NAME_SIZE]) {
    size_t end = strlen(entry);
    if (end < 8 || end >= NAME_SIZE || strcmp(entry + (end -= 5), ".part") != 0)
        return false;
    size_t digits = 0;
    while (digits + 1 < end && entry[end - 1 - digits] >= '0' && entry[end - 1 - digits] <= '9')
        digits++;
    snprintf(name, NAME_SIZE, "%.*s", (int)(end - digits - 1), entry);
    return digits > 0 && entry[end - digits - 1] == '.';
}

static bool is_manifest(const char *name) {
    return strcmp(name, "manifest.json") == 0;
}

typedef struct left_overs {
    const folder *folder;
    bool (*wanted)(const char *name);
    bool remove, found;
} left_overs;

static void visit_staged(void *user, const char *entry) {
    left_overs *search = user;
    char name[NAME_SIZE];
    if (!name_before_staging(entry, name) || !search->wanted(name))
        return;
    search->found = true;
    file_path path = path_of(search->folder, entry);
    if (search->remove && kind_of(path.text) == PATH_KIND_FILE &&
        inputs_check_output(search->folder->inputs, path.text, NULL) == SB_OK)
        platform_remove(path.text);
}

static bool find_staged(const folder *folder, bool (*wanted)(const char *name), bool remove) {
    left_overs search = {folder, wanted, remove, false};
    platform_list(folder->path, visit_staged, &search);
    return search.found;
}

// An export stages its manifest first and renames it last. So in a locked folder, a staged manifest shows that an
// export was killed, and only then are the other staged files taken for ours. It is removed after them, since this
// export may be killed too.
static void remove_left_overs(const folder *folder) {
    if (find_staged(folder, is_manifest, false)) {
        find_staged(folder, could_be_ours, true);
        find_staged(folder, is_manifest, true);
    }
}

sb_result folder_open(folder *folder, const char *path, const inputs *inputs, sb_error *error) {
    *folder = (struct folder){.path = memory_strdup(path), .inputs = inputs};
    if (!folder->path)
        return error_memory(error);
    if (strlen(path) + 2 * (size_t)NAME_SIZE > PATH_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "%.100s...: the path is too long", path);
    TRY(platform_make_folder(path, error));
    TRY(platform_lock_folder(&folder->lock, path, error));
    folder->locked = true;
    TRY(read_earlier(folder, error));
    TRY(check_inputs(folder, error));
    remove_left_overs(folder);
    file_path manifest = path_of(folder, "manifest.json");
    return platform_stage(&folder->manifest, manifest.text, error);
}

void folder_close(folder *folder) {
    platform_discard(&folder->manifest);
    if (folder->locked)
        platform_unlock(&folder->lock);
    memory_free(folder->files.items);
    while (folder->stems) {
        char *stem = *(char **)folder->stems;
        tdelete(stem, &folder->stems, compare_text);
        memory_free(stem);
    }
    cJSON_Delete(folder->earlier);
    memory_free(folder->own.items);
    memory_free(folder->path);
    *folder = (struct folder){0};
}

// Lower-case ASCII means the same on every file system. Each run of other characters becomes one underscore.
static void make_stem(const char *name, const char *otherwise, char stem[STEM_LENGTH + 1]) {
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
        snprintf(stem, STEM_LENGTH, "%s", otherwise);
}

// Whether the folder has nothing of this name, or only a file of the earlier export.
static bool folder_is_free(const folder *folder, const char *name) {
    file_path path = path_of(folder, name);
    path_kind kind = kind_of(path.text);
    return kind == PATH_KIND_NOTHING || (kind == PATH_KIND_FILE && find_own(folder, name));
}

bool folder_has_paint(const folder *folder) {
    for (size_t i = 0; i < folder->own.count; i++) {
        file_path path = path_of(folder, folder->own.items[i]);
        if (strstr(folder->own.items[i], ".png") && kind_of(path.text) == PATH_KIND_FILE)
            return true;
    }
    return false;
}

sb_result folder_stage(folder *folder, const char *name, staged_file *file, sb_error *error) {
    file_path path = path_of(folder, name);
    if (!folder_is_free(folder, name))
        return refuse(path.text, error);
    TRY(platform_stage(file, path.text, error));
    return array_push(&folder->files, file) ? SB_OK : error_memory(error);
}

// Sets `fits` if no other set and no other program's file has any of the names. False when out of memory.
static bool try_stem(folder *folder, image_set *set, const map_slots *slots, const char *stem, bool *fits) {
    *fits = !tfind(stem, &folder->stems, compare_text);
    for (int map = 0; *fits && map < slots->count; map++) {
        if (!(set->maps >> map & 1))
            continue;
        char name[2 * NAME_SIZE], ending[STEM_LENGTH + 1];
        make_stem(map < MAP_FIRST_EXTENSION ? material_maps_name(map) : slots->items[map].key, "map", ending);
        snprintf(name, sizeof name, "%s_%s.png", stem, ending);
        memory_free(set->files[map].name);
        if (!(set->files[map].name = memory_strdup(name)))
            return false;
        *fits = map >= MAP_FIRST_EXTENSION || folder_is_free(folder, name);
    }
    return true;
}

static bool name_set(folder *folder, const export_images *images, image_set *set) {
    char stem[NAME_SIZE], object[STEM_LENGTH + 1], material[STEM_LENGTH + 2] = "", kind[24] = "";
    make_stem(images->name, "object", object);
    if (set->material) {
        material[0] = '_';
        make_stem(set->material, "material", material + 1);
    }
    if (images->layer != CANVAS_COMBINED)
        snprintf(kind, sizeof kind, "_layer%d", images->layer);
    else if (images->variant > 0)
        snprintf(kind, sizeof kind, "_variant%u", images->variant);
    size_t length = (size_t)snprintf(stem, sizeof stem, "%s%s%s", object, material, kind);
    // Counting from the object's own number finds a free one at once, however many share the stem.
    for (uint32_t number = images->object->info.index + 1;; number++) {
        bool fits;
        if (!try_stem(folder, set, images->slots, stem, &fits))
            return false;
        if (fits)
            break;
        snprintf(stem + length, sizeof stem - length, "_%u", number);
    }
    char *kept = memory_strdup(stem);
    if (kept && tsearch(kept, &folder->stems, compare_text))
        return true; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
    memory_free(kept);
    return false;
}

bool folder_name_images(folder *folder, export_images *images) {
    for (image_set *set = images->sets; set < images->sets + images->set_count; set++)
        if (set->maps && !name_set(folder, images, set))
            return false;
    return true;
}

bool folder_add_images(folder *folder, export_images *images) {
    for (image_set *set = images->sets; set < images->sets + images->set_count; set++)
        for (int map = 0; map < MAP_FIRST_EXTENSION; map++)
            if (set->maps >> map & 1 && !array_push(&folder->files, &set->files[map].staged))
                return false;
    return true;
}

static const char *name_of(const folder *folder, const staged_file *file) {
    return file->path + strlen(folder->path) + 1;
}

json folder_start_manifest(const folder *folder) {
    json json = {.root = cJSON_CreateObject()};
    json_text(&json, json.root, "generator", GENERATOR " " SPRAYBAKE_VERSION);
    cJSON *files = json_array(&json, json.root, "files");
    for (size_t i = 0; i < folder->files.count; i++)
        json_text(&json, files, NULL, name_of(folder, folder->files.items[i]));
    return json;
}

static sb_result write_json(staged_file *file, json *json, sb_error *error) {
    char *text = json_finish(json, true);
    if (!text)
        return error_memory(error);
    fprintf(file->stream, "%s\n", text);
    cJSON_free(text);
    return platform_seal(file, error);
}

sb_result folder_write_manifest(folder *folder, json *manifest, sb_error *error) {
    return write_json(&folder->manifest, manifest, error);
}

// This manifest has no objects, so nothing takes the folder for a whole export. It claims the files of both exports, so
// that after a crash the next one can clear them away.
static sb_result mark_incomplete(const folder *folder, sb_error *error) {
    staged_file file;
    sb_result result = platform_stage(&file, folder->manifest.path, error);
    if (result == SB_OK) {
        json json = folder_start_manifest(folder);
        for (size_t i = 0; i < folder->own.count; i++)
            json_text(&json, document_member(json.root, "files"), NULL, folder->own.items[i]);
        json_add(&json, json.root, "incomplete", cJSON_CreateTrue());
        result = write_json(&file, &json, error);
    }
    if (result == SB_OK)
        result = platform_commit(&file, error);
    platform_discard(&file);
    return result;
}

// `reused` has a flag for each file of the earlier export.
static sb_result replace_files(folder *folder, bool *reused, sb_error *error) {
    for (size_t i = 0; i < folder->files.count; i++) {
        TRY(platform_commit(folder->files.items[i], error));
        const char **own = find_own(folder, name_of(folder, folder->files.items[i]));
        if (own)
            reused[own - folder->own.items] = true;
    }
    for (size_t i = 0; i < folder->own.count; i++) {
        // Looking the name up again copes with one that is listed twice.
        const char **own = find_own(folder, folder->own.items[i]);
        file_path path = path_of(folder, folder->own.items[i]);
        if (own && !reused[own - folder->own.items] && kind_of(path.text) == PATH_KIND_FILE &&
            !platform_remove(path.text))
            return platform_error(error, path.text);
    }
    return platform_commit(&folder->manifest, error);
}

sb_result folder_commit(folder *folder, sb_error *error) {
    // While the export ran, the world may have read a recording, and another program's file may have come.
    TRY(check_inputs(folder, error));
    for (size_t i = 0; i < folder->files.count; i++)
        if (!folder_is_free(folder, name_of(folder, folder->files.items[i])))
            return refuse(folder->files.items[i]->path, error);
    bool *reused = memory_calloc(folder->own.count + 1, sizeof *reused);
    sb_result result = reused ? mark_incomplete(folder, error) : error_memory(error);
    if (result == SB_OK && (result = replace_files(folder, reused, error)) != SB_OK)
        error_prefix(error, "the folder is left incomplete, and its manifest says so");
    memory_free(reused);
    return result;
}
