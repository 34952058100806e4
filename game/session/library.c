#include "session/library.h"

#include "base/basics.h"
#include "base/store.h"
#include "session/painting.h"
#include "session/scene_link.h"

#include <errno.h>

#define TRASH ".deleted"

void library_get_name(const char *recording, char name[LIBRARY_NAME_SIZE]) {
    path stem = path_stem(recording);
    char second[3];
    bool stamped = sscanf(stem.text, "%*4[0-9]-%*2[0-9]-%*2[0-9]_%*2[0-9]-%*2[0-9]-%2[0-9]", second) == 1;
    SDL_utf8strlcpy(name, stamped ? LIBRARY_UNTITLED : stem.text, LIBRARY_NAME_SIZE);
    cJSON *root = store_read(painting_extra(recording, PAINTING_NAME).text, NULL);
    store_text((store_cursor){root, false}, "name", name, LIBRARY_NAME_SIZE);
    cJSON_Delete(root);
}

static bool lays_paint(cJSON *event) {
    char op[16] = "";
    store_text((store_cursor){event, false}, "op", op, sizeof op);
    return *op && strstr(" spray splat drip ball decal fill picture ", path_format(" %s ", op).text);
}

static path find_scene(const char *file, cJSON *header) {
    path name = {""};
    char fingerprint[17] = "";
    store_text((store_cursor){header, false}, "scene", name.text, sizeof name.text);
    store_text((store_cursor){header, false}, "fingerprint", fingerprint, sizeof fingerprint);
    return scene_link_find(file, name.text, strtoull(fingerprint, NULL, 16));
}

// Grows `line` to fit. False at the file's end.
static bool read_line(FILE *stream, char **line, size_t *room) {
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = getc(stream)) != EOF;) {
        if (length + 2 > *room) {
            char *grown = realloc(*line, *room = 2 * *room + 256);
            if (!grown)
                return false;
            *line = grown;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = 0;
    }
    return length > 0;
}

// Reads no further than the first paint. False if the file is no recording, or has none and `needs_paint`.
static bool read_start(const char *file, bool needs_paint, path *scene) {
    FILE *stream = fopen(file, "rb");
    char *line = NULL;
    size_t size = 0;
    bool started = false, found = false;
    while (stream && !found && read_line(stream, &line, &size)) {
        cJSON *json = cJSON_Parse(line);
        bool header = cJSON_GetObjectItem(json, "spraybake") != NULL, foreign = json && !header && !started;
        if (header && !started)
            *scene = find_scene(file, json);
        started |= header;
        found = started && (!needs_paint || lays_paint(json));
        cJSON_Delete(json);
        if (foreign)
            break;
    }
    free(line);
    if (stream)
        fclose(stream);
    return found;
}

static void count_photo(void *count, const char *file) {
    *(int *)count += path_has_extension(file, LIBRARY_PHOTOS);
}

static void add_file(void *user, const char *file) {
    library *library = user;
    library_entry entry = {.file = path_resolved(file), .modified = folders_modified(file)};
    if (!path_has_extension(file, ".jsonl.") || folders_file_size(file) <= 0)
        return;
    folders_list(painting_extra(entry.file.text, PAINTING_PHOTOS).text, count_photo, &entry.photos);
    if (!read_start(file, !entry.photos, &entry.scene))
        return;
    if (library->count == library->capacity) {
        library_entry *entries = realloc(library->entries, (size_t)(2 * library->capacity + 16) * sizeof entry);
        if (!entries)
            return;
        library->entries = entries;
        library->capacity = 2 * library->capacity + 16;
    }
    library_get_name(entry.file.text, entry.name);
    entry.deleted = !strcmp(path_name(path_parent(file).text), TRASH);
    library->entries[library->count++] = entry;
}

static void add_folder(void *library, const char *folder) {
    folders_list(folder, add_file, library);
    folders_list(path_format("%s/" TRASH, folder).text, add_file, library);
}

static int latest_first(const void *a, const void *b) {
    const library_entry *first = a, *second = b;
    int order = (first->modified < second->modified) - (first->modified > second->modified);
    return order ? order : strcmp(second->file.text, first->file.text);
}

void library_scan(library *library, const folders_recent *recent) {
    library->count = 0;
    folders_list(folders_file(FOLDERS_DATA, "paintings").text, add_folder, library);
    for (int i = 0; i < recent->count; i++)
        add_folder(library, recent->items[i].text);
    if (library->count)
        qsort(library->entries, (size_t)library->count, sizeof *library->entries, latest_first);
}

void library_free(library *library) {
    free(library->entries);
    *library = (struct library){0};
}

sb_result library_rename(const char *recording, const char *name, notices *notices, sb_error *error) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "name", name);
    return store_write(painting_extra(recording, PAINTING_NAME).text, NULL, root, notices, error);
}

sb_result library_duplicate(const library_entry *entry, path *result, sb_error *error) {
    *result = painting_unused_name(path_parent(entry->file.text).text, entry->file.text);
    RETURN_IF_FAILED(folders_copy(entry->file.text, result->text, error));
    RETURN_IF_FAILED(painting_copy_extras(entry->file.text, result->text, error));
    return library_rename(result->text, path_format("%s copy", entry->name).text, NULL, error);
}

static sb_result move_into(const char *folder, const char *recording, path *result, sb_error *error) {
    RETURN_IF_FAILED(folders_make(folder, error));
    *result = painting_unused_name(folder, recording);
    path extras = painting_extra(recording, "");
    if (rename(recording, result->text) != 0 ||
        (folders_is_folder(extras.text) && rename(extras.text, painting_extra(result->text, "").text) != 0))
        return FAIL(error, SB_ERROR_IO, "%s cannot be moved: %s", recording, strerror(errno));
    return SB_OK;
}

sb_result library_delete(const char *recording, path *result, sb_error *error) {
    if (system_is_locked(recording))
        return FAIL(error, SB_ERROR_BUSY, "%s is open in a game, so it cannot be deleted", recording);
    return move_into(path_format("%s/" TRASH, path_parent(recording).text).text, recording, result, error);
}

sb_result library_restore(const char *recording, path *result, sb_error *error) {
    return move_into(path_parent(path_parent(recording).text).text, recording, result, error);
}

static bool is_link(const char *file) {
    return strcmp(path_resolved(file).text,
                  path_join(path_resolved(path_parent(file).text).text, path_name(file)).text) != 0;
}

// What a link leads to is left alone.
static void remove_tree(void *unused, const char *file) {
    if (!system_remove(file) && folders_is_folder(file) && !is_link(file)) {
        folders_list(file, remove_tree, NULL);
        system_remove(file);
    }
}

sb_result library_purge(const library_entry *entry, sb_error *error) {
    const char *recording = entry->file.text;
    // The entry's path has its links resolved, and may have led out of the folder of deleted paintings.
    if (strcmp(path_name(path_parent(recording).text), TRASH) != 0)
        return FAIL(error, SB_ERROR_ARGUMENT, "%s is not among the deleted paintings, so it is not erased", recording);
    if (system_is_locked(recording))
        return FAIL(error, SB_ERROR_BUSY, "%s is open in a game, so it cannot be erased", recording);
    path extras = painting_extra(recording, "");
    remove_tree(NULL, extras.text);
    if (!system_remove(recording))
        return FAIL(error, SB_ERROR_IO, "%s cannot be erased: %s", recording, strerror(errno));
    if (folders_is_folder(extras.text))
        return FAIL(error, SB_ERROR_IO, "The painting is erased, but some files in %s could not be", extras.text);
    return SB_OK;
}

path library_poster(const char *video) {
    return path_format("%s/" PAINTING_POSTERS "/%s.png", path_parent(path_parent(video).text).text, path_name(video));
}
