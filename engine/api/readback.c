// The public calls that tell a host which pages have changed, and give it their texels.
#include "api/world.h"

#include "base/memory.h"
#include "canvas/page_reader.h"

_Static_assert(SB_PAGE_SIZE == PAGE_SIDE, "the public header has the size of a page");

// The most changes that are on their way from the GPU at once. More than this take several updates.
enum { MOST_CHANGES = 256 };

// No canvas was created at this revision, so a copy that has it is cleared and told again.
#define SPOILED UINT64_MAX

// What the host's copy of an object holds, once it has got the changes that are on their way.
typedef struct host_copy {
    sb_object object;
    uint64_t canvas;   // when the canvas that it follows was created, or 0 while it is clear
    uint64_t revision; // no page that changed later has been asked for
} host_copy;

typedef struct asked_change {
    sb_object object;
    uint32_t index;
    texel_rect rect;
    int channels; // how many pages of the readback it takes: none if it is bare, and two with a finish
} asked_change;

struct sb_readback {
    sb_world *world;
    sb_page_listener *listener;
    void *user;
    ARRAY(host_copy) copies; // by the objects' indices
    readback pages;
    asked_change asked[MOST_CHANGES];
    size_t asked_count;
    size_t first_object; // to ask for next time, so that each gets its turn
};

sb_result sb_readback_create(sb_world *world, sb_page_listener *listener, void *user, sb_readback **made,
                             sb_error *error) {
    if (made)
        *made = NULL;
    if (!made || !listener)
        return error_set(error, SB_ERROR_ARGUMENT, "a readback needs a listener, and a place for its pointer");
    TRY(world_need_gl(world, error));
    *made = memory_calloc(1, sizeof **made);
    if (!*made)
        return error_memory(error);
    (*made)->world = world;
    (*made)->listener = listener;
    (*made)->user = user;
    return SB_OK;
}

void sb_readback_destroy(sb_readback *readback) {
    if (!readback)
        return;
    readback_free(&readback->pages, &readback->world->gl);
    memory_free(readback->copies.items);
    memory_free(readback);
}

// An object that was removed meanwhile may come back with the same handle, so its copy is spoiled too.
static sb_result tell(sb_readback *readback, sb_error *error) {
    const gpu *gl = &readback->world->gl;
    const uint16_t *texels = readback->pages.count > 0 ? readback_map(&readback->pages, gl) : NULL;
    bool lost = readback->pages.count > 0 && !texels;
    for (size_t i = 0, page = 0; i < readback->asked_count; page += (size_t)readback->asked[i++].channels) {
        asked_change asked = readback->asked[i];
        if (lost || !world_object(readback->world, asked.object)) {
            readback->copies.items[asked.index].canvas = SPOILED;
            continue;
        }
        sb_page_change change = {asked.object,
                                 asked.rect.x,
                                 asked.rect.y,
                                 asked.rect.width,
                                 asked.rect.height,
                                 asked.channels > 0 ? texels + page * READBACK_PAGE_VALUES : NULL,
                                 asked.channels > 1 ? texels + (page + 1) * READBACK_PAGE_VALUES : NULL};
        readback->listener(readback->user, &change);
    }
    if (texels)
        readback_unmap(&readback->pages, gl);
    readback->asked_count = readback->pages.count = 0;
    return lost ? error_set(error, SB_ERROR_MEMORY, "out of GPU memory while reading the paint") : SB_OK;
}

// Asks for the object's changed pages, oldest first, as far as there is room. There is room for one.
static sb_result ask(sb_readback *readback, const object *object, sb_error *error) {
    uint32_t index = object->info.index;
    sb_object handle = painting_handle(&readback->world->painting, object);
    const canvas *canvas = canvas_store_find(&readback->world->baker->store, index, LAYERS_COMBINED);
    uint64_t created = canvas ? canvas->created : 0;
    host_copy *copy = &readback->copies.items[index];
    if (copy->object.id == handle.id && copy->canvas != created && copy->canvas != 0)
        readback->asked[readback->asked_count++] =
            (asked_change){handle, index, {0, 0, object->info.width, object->info.height}, 0};
    if (copy->object.id != handle.id || copy->canvas != created)
        *copy = (host_copy){handle, created, 0};
    for (const page *page = canvas ? canvas_first_change(canvas, copy->revision) : NULL;
         page && readback->asked_count < MOST_CHANGES; page = page->newer) {
        int channels = page->slot.bank ? 1 + page->has_finish : 0;
        if (readback->pages.count == 0 &&
            !readback_begin(&readback->pages, &readback->world->gl, (size_t)CHANNELS * MOST_CHANGES))
            return error_set(error, SB_ERROR_MEMORY, "%s: out of GPU memory while reading its paint",
                             object->info.name);
        for (int channel = 0; channel < channels; channel++)
            readback_add(&readback->pages, &readback->world->gl, page->slot, (page_channel)channel);
        readback->asked[readback->asked_count++] =
            (asked_change){handle, index, canvas_page_rect(canvas, page->number), channels};
        copy->revision = page->revision;
    }
    return SB_OK;
}

static sb_result update(sb_readback *readback, bool wait, sb_error *error) {
    const gpu *gl = &readback->world->gl;
    const scene *scene = &readback->world->painting.scene;
    while (readback->copies.count < scene->objects.count)
        if (!array_push(&readback->copies, (host_copy){0}))
            return error_memory(error);
    if (!wait && !readback_is_ready(&readback->pages, gl))
        return SB_OK;
    do {
        TRY(tell(readback, error));
        for (size_t i = 0; i < scene->objects.count && readback->asked_count < MOST_CHANGES; i++) {
            const object *object = scene->objects.items[readback->first_object++ % scene->objects.count];
            if (!object->removed)
                TRY(ask(readback, object, error));
        }
    } while (wait && readback->asked_count > 0);
    if (readback->pages.count > 0)
        readback_fence(&readback->pages, gl);
    return SB_OK;
}

sb_result sb_readback_update(sb_readback *readback, bool wait, sb_error *error) {
    if (!readback)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no readback");
    if (wait)
        TRY(world_update_for_reading(readback->world, SCENE_NONE, error));
    sb_result result;
    WITH_GL(&readback->world->gl, result, update(readback, wait, error));
    return result;
}
