#include "session/model_watch.h"

#include "base/basics.h"
#include "session/places.h"

#define LOOK_PERIOD 0.2f
#define SETTLE_SECONDS 0.8f

// The search of subfolders is bounded, as a model may lie in the home folder.
enum { DEEPEST = 2, MOST_FILES = 2000 };

static uint32_t stamp_file(uint32_t stamp, const char *file) {
    system_file found = system_describe(file);
    return SDL_crc32(SDL_crc32(stamp, &found.size, sizeof found.size), &found.modified, sizeof found.modified);
}

static uint32_t stamp_beside(const model_watch *watch, uint32_t stamp) {
    path folder = path_parent(watch->model.text);
    for (const char *name = watch->beside; *name; name += strlen(name) + 1)
        stamp = stamp_file(stamp, path_join(folder.text, name).text);
    return stamp;
}

static uint32_t stamp_all(const model_watch *watch) {
    return watch->model.text[0] ? stamp_beside(watch, stamp_file(0, watch->model.text)) : 0;
}

model_watch model_watch_make(const char *scene) {
    model_watch watch = {.model = path_format("%s", places_find(scene) ? "" : scene)};
    watch.loaded = watch.tried = watch.seen = stamp_all(&watch);
    return watch;
}

typedef struct listing {
    model_watch *watch;
    const sb_world *world;
    path folder; // from the model's, with a slash at its end unless it is that one
    int depth;
    size_t length; // of the watch's names
    int seen;      // files in subfolders
} listing;

static void add_if_read(void *user, const char *file) {
    listing *listing = user;
    model_watch *watch = listing->watch;
    path name = path_format("%s%s", listing->folder.text, path_name(file));
    size_t size = strlen(name.text) + 1;
    if ((listing->depth && listing->seen++ >= MOST_FILES) || listing->length + size >= sizeof watch->beside ||
        !strcmp(name.text, path_name(watch->model.text)) ||
        sb_world_check_output(listing->world, file, NULL) != SB_ERROR_IO)
        return;
    memcpy(watch->beside + listing->length, name.text, size);
    listing->length += size;
}

static void search_if_folder(void *user, const char *file) {
    listing *listing = user;
    if (listing->seen >= MOST_FILES || !folders_is_folder(file))
        return;
    path outer = listing->folder;
    listing->folder = path_format("%s%s/", outer.text, path_name(file));
    listing->depth++;
    folders_list(file, add_if_read, listing);
    if (listing->depth < DEEPEST)
        folders_list(file, search_if_folder, listing);
    listing->depth--;
    listing->folder = outer;
}

void model_watch_add_files(model_watch *watch, const sb_world *world) {
    if (!watch->model.text[0])
        return;
    path folder = path_parent(watch->model.text);
    listing listing = {.watch = watch, .world = world};
    folders_list(folder.text, add_if_read, &listing);
    folders_list(folder.text, search_if_folder, &listing);
    watch->loaded = watch->tried = watch->seen = stamp_beside(watch, watch->loaded);
}

bool model_watch_is_stale(const model_watch *watch) {
    return stamp_all(watch) != watch->loaded;
}

bool model_watch_update(model_watch *watch, float seconds) {
    watch->since_look += seconds;
    watch->since_change += seconds;
    if (watch->since_look < LOOK_PERIOD || !watch->model.text[0])
        return false;
    uint32_t stamp = stamp_all(watch);
    // Some programs delete the file, or empty it, long before they write it.
    if (stamp != watch->seen || folders_file_size(watch->model.text) <= 0)
        watch->since_change = 0;
    watch->seen = stamp;
    watch->since_look = 0;
    return stamp != watch->tried && watch->since_change >= SETTLE_SECONDS;
}
