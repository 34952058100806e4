#include "session/model_watch.h"

#include "base/basics.h"
#include "session/places.h"

#define LOOK_PERIOD 0.2f
#define SETTLE_SECONDS 0.8f

static uint32_t stamp_file(uint32_t stamp, const char *file) {
    system_file found = system_describe(file);
    return SDL_crc32(SDL_crc32(stamp, &found.size, sizeof found.size), &found.modified, sizeof found.modified);
}

static uint32_t stamp_beside(const model_watch *watch, uint32_t stamp) {
    path folder = path_parent(watch->model.text);
    for (const char *name = watch->beside; *name; name = strchr(name, '/') + 1)
        stamp = stamp_file(stamp, path_format("%s/%.*s", folder.text, (int)strcspn(name, "/"), name).text);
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
} listing;

static void add_if_read(void *user, const char *file) {
    const listing *listing = user;
    char *beside = listing->watch->beside;
    path name = path_format("%s/", path_name(file));
    if (strlen(beside) + strlen(name.text) < sizeof listing->watch->beside &&
        strcmp(path_name(file), path_name(listing->watch->model.text)) != 0 &&
        sb_world_check_output(listing->world, file, NULL) == SB_ERROR_IO)
        SDL_strlcat(beside, name.text, sizeof listing->watch->beside);
}

void model_watch_add_files(model_watch *watch, const sb_world *world) {
    if (!watch->model.text[0])
        return;
    folders_list(path_parent(watch->model.text).text, add_if_read, &(listing){watch, world});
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
