#include "paint/look_ahead.h"

#include "base/memory.h"

enum {
    LEAST_BACKLOG = 8,
    LEAST_RAYS = 200, // before threads are started, unless the last ray was slow
    SLOW_ITEMS = 200,
    LONGEST_STRETCH = 32,
    STRETCH_BYTES = 1 << 17, // that one should come to
};

// What the painter reads of a finished search. Its arrays follow.
typedef struct packed_search {
    uint32_t entry, levels;
    size_t targets, items, corners, marks, discs;
    int depth_size;
    float farthest, window_texels;
} packed_search;

static bool write_bytes(stretch *stretch, const void *bytes, size_t size) {
    if (!array_reserve(&stretch->found, size))
        return false;
    if (size > 0)
        memcpy(stretch->found.items + stretch->found.count, bytes, size);
    stretch->found.count += size;
    return true;
}

static void read_bytes(stretch *stretch, void *bytes, size_t size) {
    if (size > 0)
        memcpy(bytes, stretch->found.items + stretch->read, size);
    stretch->read += size;
}

#define WRITE(array, number) write_bytes(stretch, (array).items, (number) * sizeof *(array).items)
#define ROOM(array, number) ((array).count = 0, array_reserve(&(array), number))
#define READ(array, number) read_bytes(stretch, (array).items, ((array).count = (number)) * sizeof *(array).items)

// Only a depth map needs the triangles.
static bool pack(stretch *stretch, uint32_t entry, const page_search *search) {
    const cone_cull *cull = &search->cull;
    bool shadowed = search->occlusion.depth_size > 0, splat = search->ray->kind == RAY_SPLAT && cull->items.count > 0;
    packed_search head = {entry,
                          cull->levels,
                          cull->targets.count,
                          shadowed ? cull->items.count : 0,
                          shadowed ? cull->corners.count : 0,
                          search->footprint.marks.count,
                          splat ? (size_t)search->splat.count : 0,
                          search->occlusion.depth_size,
                          search->occlusion.farthest,
                          search->window_texels};
    return write_bytes(stretch, &head, sizeof head) && WRITE(cull->targets, head.targets) &&
           WRITE(cull->items, head.items) && WRITE(cull->corners, head.corners) &&
           WRITE(search->footprint.marks, head.marks) &&
           write_bytes(stretch, search->splat.discs, head.discs * sizeof(splat_disc));
}

// It passes over the searches of earlier entries.
static bool unpack(stretch *stretch, uint32_t entry, page_search *search) {
    cone_cull *cull = &search->cull;
    packed_search head = {0};
    do {
        if (stretch->read == stretch->found.count)
            return false;
        memcpy(&head, stretch->found.items + stretch->read, sizeof head);
        page_search_clear(search);
        if (head.entry > entry || !ROOM(cull->targets, head.targets) || !ROOM(cull->items, head.items) ||
            !ROOM(cull->corners, head.corners) || !ROOM(search->footprint.marks, head.marks))
            return false;
        stretch->read += sizeof head;
        READ(cull->targets, head.targets);
        READ(cull->items, head.items);
        READ(cull->corners, head.corners);
        READ(search->footprint.marks, head.marks);
        read_bytes(stretch, search->splat.discs, head.discs * sizeof(splat_disc));
        search->footprint.finished_marks = head.marks;
    } while (head.entry < entry);
    cull->levels = head.levels;
    search->splat.count = (int)head.discs;
    search->occlusion.depth_size = head.depth_size;
    search->occlusion.farthest = head.farthest;
    search->window_texels = head.window_texels;
    return true;
}

// Bending an object writes to it, so that is left to the painter's thread.
static bool search_entry(const look_ahead *ahead, const entry *entry, page_search *search) {
    bool good =
        page_search_begin_cone(search, &entry->ray, entry->object, 0, ahead->history->states.scene, ahead->poses);
    for (size_t i = 0; i < search->cull.targets.count; i++)
        good &= !search->cull.targets.items[i].pose.bend;
    while (good && search->phase != SEARCH_DONE)
        good = !atomic_load_explicit(&ahead->cancelled, memory_order_relaxed) && page_search_step(search);
    return good;
}

// Whatever it leaves out, for lack of memory or any other reason, the painter searches for itself.
static sb_result search_stretch(task *task, sb_error *error) {
    stretch *stretch = (struct stretch *)task;
    look_ahead *ahead = stretch->owner;
    int own = 0;
    while (atomic_flag_test_and_set(&ahead->scratch[own].busy))
        own = (own + 1) % (int)COUNT_OF(ahead->scratch);
    page_search *search = &ahead->scratch[own].search;
    search->occlusion.options = ahead->options;
    for (uint32_t index = stretch->first; index < stretch->end && stretch->found.count < 4 * STRETCH_BYTES; index++) {
        const entry *entry = &ahead->history->entries.items[index];
        size_t before = stretch->found.count;
        if (ray_has_cone(&entry->ray) && entry->generation != HISTORY_NONE &&
            !history_is_undone(ahead->history, index) && search_entry(ahead, entry, search) &&
            !pack(stretch, index, search))
            stretch->found.count = before;
    }
    atomic_flag_clear(&ahead->scratch[own].busy);
    return SB_OK;
}

// How many entries from this one on meet the present poses, up to `most`.
static uint32_t count_alike(const history *history, const poses *poses, uint32_t first, uint32_t most) {
    uint32_t end = first;
    while (end - first < most && end < history->entries.count &&
           (!ray_has_cone(&history->entries.items[end].ray) || history->entries.items[end].changes == poses->changes))
        end++;
    return end - first;
}

// It goes no farther ahead than it has already come, so an update that stops early has wasted little.
static void give_stretches(look_ahead *ahead) {
    uint32_t most = ahead->used + 2 * (uint32_t)ahead->workers.count + 1, count;
    while (ahead->given - ahead->used < (most < LOOK_AHEAD_STRETCHES ? most : LOOK_AHEAD_STRETCHES) &&
           (count = count_alike(ahead->history, ahead->poses, ahead->next, ahead->length)) > 0) {
        stretch *given = &ahead->stretches[ahead->given++ % LOOK_AHEAD_STRETCHES];
        given->task.run = search_stretch;
        given->owner = ahead;
        given->first = ahead->next;
        given->end = ahead->next += count;
        given->found.count = given->read = 0;
        given->back = false;
        workers_give(&ahead->workers, &given->task);
    }
}

static stretch *wait_for_oldest(look_ahead *ahead) {
    stretch *oldest = &ahead->stretches[ahead->used % LOOK_AHEAD_STRETCHES];
    while (!oldest->back)
        ((stretch *)workers_take(&ahead->workers, true))->back = true;
    return oldest;
}

static bool start(look_ahead *ahead, const history *history, const poses *poses, uint32_t entry,
                  const page_search *last) {
    bool slow = last->cull.items.count >= SLOW_ITEMS;
    uint32_t least = slow || ahead->started ? LEAST_BACKLOG : LEAST_RAYS;
    if (entry + least > history->entries.count || history->entries.items[entry + least - 1].changes != poses->changes)
        return false;
    if (!ahead->started)
        workers_start(&ahead->workers, true, NULL);
    ahead->started = true;
    ahead->history = history, ahead->poses = poses, ahead->options = last->occlusion.options;
    ahead->next = entry;
    ahead->length = slow ? 1 : LONGEST_STRETCH / 4;
    return ahead->workers.count > 0;
}

bool look_ahead_take(look_ahead *ahead, const history *history, const poses *poses, uint32_t entry,
                     page_search *search) {
    while (ahead->used < ahead->given && ahead->stretches[ahead->used % LOOK_AHEAD_STRETCHES].end <= entry) {
        const stretch *done = wait_for_oldest(ahead);
        size_t fitting = (size_t)(done->end - done->first) * STRETCH_BYTES / (done->found.count + 1);
        ahead->length = fitting < 1 ? 1 : fitting > LONGEST_STRETCH ? LONGEST_STRETCH : (uint32_t)fitting;
        ahead->used++;
        give_stretches(ahead);
    }
    if (ahead->used == ahead->given) {
        if (!start(ahead, history, poses, entry, search))
            return false;
        give_stretches(ahead);
    }
    return unpack(wait_for_oldest(ahead), entry, search);
}

void look_ahead_empty(look_ahead *ahead) {
    if (ahead->given == 0)
        return;
    atomic_store(&ahead->cancelled, true);
    for (; ahead->used < ahead->given; ahead->used++)
        wait_for_oldest(ahead);
    atomic_store(&ahead->cancelled, false);
    ahead->given = ahead->used = 0;
}

void look_ahead_stop(look_ahead *ahead) {
    if (!ahead->started)
        return;
    look_ahead_empty(ahead);
    workers_stop(&ahead->workers);
    ahead->started = false;
}

void look_ahead_free(look_ahead *ahead) {
    for (size_t i = 0; i < LOOK_AHEAD_STRETCHES; i++)
        memory_free(ahead->stretches[i].found.items);
    for (size_t i = 0; i < COUNT_OF(ahead->scratch); i++)
        page_search_free(&ahead->scratch[i].search);
    memset(ahead, 0, sizeof *ahead);
}
