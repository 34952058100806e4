// The public calls on cache files, and the header that says which painting one holds.
#include "world/world.h"

#include "base/hash.h"
#include "base/platform.h"
#include "gpu/state.h"
#include "paint/cache.h"

typedef struct header {
    char magic[16];
    uint64_t setting; // of all that the texels depend on, besides the events
    uint64_t entries, history;
} header;

static uint64_t hash_text(uint64_t hash, const void *text) {
    return hash_bytes(hash, text, strlen(text));
}

static header header_for(const sb_world *world, uint32_t entries) {
    const scene *scene = &world->scene;
    uint64_t hash = hash_text(hash_mix(scene->fingerprint, uv_pass_fingerprint()), sb_version());
    hash = hash_text(hash_text(hash, world->gl.GetString(GL_RENDERER)), world->gl.GetString(GL_VERSION));
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const surface *surface = &scene->shapes.items[i]->surface;
        hash = hash_mix(hash, (uint64_t)surface->width << 32 | (uint64_t)surface->height);
        hash = hash_bytes(hash, surface->paint_uvs, surface->mesh.vertex_count * sizeof *surface->paint_uvs);
        hash = hash_bytes(hash, surface->mesh.normals, surface->mesh.vertex_count * sizeof *surface->mesh.normals);
    }
    return (header){"spraybake cache", hash, entries, history_hash(&world->history, entries)};
}

static sb_result check_call(const sb_world *world, const char *path, sb_error *error) {
    TRY(world_need_gl(world, error));
    if (!path || !world->history.kept)
        return error_set(error, SB_ERROR_ARGUMENT, "a cache needs a path, and a world that keeps its history");
    return SB_OK;
}

static sb_result write_file(sb_world *world, staged_file *file, sb_error *error) {
    header header = header_for(world, world->history.end);
    fwrite(&header, sizeof header, 1, file->stream);
    host_state host;
    state_borrow(&world->gl, &host);
    bool written = cache_write(world->baker->painter, file->stream);
    state_return(&world->gl, &host);
    return written ? platform_commit(file, error) : error_memory(error);
}

sb_result sb_cache_save(sb_world *world, const char *path, sb_error *error) {
    TRY(check_call(world, path, error));
    TRY(sb_update(world, error));
    if (world->baker->missed_paint)
        return error_set(error, SB_ERROR_MEMORY, "%s: not saved, as the canvases lack some of the paint", path);
    staged_file file;
    sb_result result = platform_stage(&file, path, error);
    if (result == SB_OK)
        result = write_file(world, &file, error);
    platform_discard(&file);
    return result;
}

static sb_result read_file(sb_world *world, FILE *stream, sb_error *error) {
    header found;
    bool fits = fread(&found, sizeof found, 1, stream) == 1 && found.entries <= world->history.end;
    header wanted = header_for(world, fits ? (uint32_t)found.entries : 0);
    if (!fits || memcmp(&found, &wanted, sizeof found) != 0)
        return error_set(error, SB_ERROR_FORMAT, "it is not of this painting, scene and driver");
    baker *baker = world->baker;
    host_state host;
    state_borrow(&world->gl, &host);
    baker_start_over(baker);
    sb_result result = cache_read(baker->painter, stream, error);
    if (result == SB_OK)
        result = baker_skip(baker, (uint32_t)found.entries, error);
    if (result != SB_OK)
        baker_start_over(baker);
    state_return(&world->gl, &host);
    return result;
}

sb_result sb_cache_load(sb_world *world, const char *path, sb_error *error) {
    TRY(check_call(world, path, error));
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return platform_error(error, path);
    sb_result result = read_file(world, stream, error);
    fclose(stream);
    if (result != SB_OK)
        error_prefix(error, "%s", path);
    world_refresh(world);
    return result;
}
