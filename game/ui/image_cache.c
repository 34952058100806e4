#include "ui/image_cache.h"

#include <string.h>

const image_texture *image_cache_get(image_cache *cache, const char *file) {
    image_cache_entry *found = NULL, *oldest = cache->entries;
    for (image_cache_entry *entry = cache->entries; entry < cache->entries + IMAGE_CACHE_SIZE; entry++) {
        found = strcmp(entry->file.text, file) ? found : entry;
        oldest = entry->last_use < oldest->last_use ? entry : oldest;
    }
    double modified = folders_modified(file);
    if (!found || found->modified != modified) {
        sb_error error;
        found = found ? found : oldest;
        image_texture_free(&found->texture, cache->gl);
        image_texture_load(&found->texture, cache->gl, file, &error);
        found->file = path_format("%s", file);
        found->modified = modified;
    }
    found->last_use = ++cache->uses;
    return &found->texture;
}

void image_cache_clear(image_cache *cache) {
    for (image_cache_entry *entry = cache->entries; entry < cache->entries + IMAGE_CACHE_SIZE; entry++) {
        image_texture_free(&entry->texture, cache->gl);
        entry->file.text[0] = 0;
    }
}
