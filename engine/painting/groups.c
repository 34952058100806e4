// Finding the objects of a group.
#include "painting/painting.h"

#include "base/hash.h"
#include "painting/peer.h"

bool groups_index(painting *painting) {
    const scene *scene = &painting->scene;
    if (painting->groups_indexed)
        return true;
    hash_table_clear(&painting->groups);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->info.group &&
            !hash_table_add(&painting->groups, hash_mix(0, scene->objects.items[i]->info.group), i))
            return false;
    return painting->groups_indexed = true;
}

// A table's order depends on its size, and events must come in the same order everywhere.
object *groups_next(const painting *painting, const object *member, const object *previous) {
    object *const *objects = painting->scene.objects.items, *next = NULL;
    if (!member->info.group)
        return previous ? NULL : objects[member->info.index];
    hash_search search = hash_table_search(&painting->groups, hash_mix(0, member->info.group));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (!objects[index]->removed && objects[index]->info.group == member->info.group &&
            (!previous || index > previous->info.index) && (!next || index < next->info.index))
            next = objects[index];
    return next;
}

// A peer cannot see the groups that wait for the server, its own or others'. So it starts from a number of its own.
uint32_t groups_free_number(painting *painting) {
    peer *peer = painting->peer;
    uint64_t last = peer ? hash_mix(hash_mix(0, peer->author), ++peer->groups_made) : painting->last_group;
    for (uint32_t number = (uint32_t)(last % SB_MAX_GROUP) + 1;; number = number % SB_MAX_GROUP + 1) {
        hash_search search = hash_table_search(&painting->groups, hash_mix(0, number));
        if (!hash_table_next(&search, &(uint32_t){0}))
            return number;
    }
}
