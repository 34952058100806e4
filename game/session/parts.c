#include "session/parts.h"

#include "base/basics.h"

bool parts_is_listed(const sb_world *world, sb_object object) {
    const sb_object_info *info = sb_object_get_info(world, object);
    return info && !info->hidden_note[0];
}

// With NULL `items`, it only counts.
static int gather_materials(const sb_world *world, parts_material *items) {
    int count = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        parts_material found = {.object = sb_object_at(world, i)};
        if (!parts_is_listed(world, found.object))
            continue;
        for (; (found.name = sb_object_material_at(world, found.object, found.index).name); found.index++, count++)
            if (items)
                items[count] = found;
    }
    return count;
}

static int compare_materials(const void *a, const void *b) {
    const parts_material *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->object.id > second->object.id) - (first->object.id < second->object.id);
}

// Every use, with those of one material together.
static parts_materials list_uses(const sb_world *world) {
    parts_materials uses = {.items = calloc((size_t)gather_materials(world, NULL) + 1, sizeof *uses.items)};
    if (uses.items) {
        uses.count = gather_materials(world, uses.items);
        qsort(uses.items, (size_t)uses.count, sizeof *uses.items, compare_materials);
    }
    return uses;
}

void parts_list_materials(parts_materials *list, const sb_world *world) {
    parts_free_materials(list);
    parts_materials uses = list_uses(world);
    list->items = uses.items;
    for (int i = 0; i < uses.count; i++)
        if (!list->count || strcmp(list->items[i].name, list->items[list->count - 1].name) != 0)
            list->items[list->count++] = list->items[i];
}

void parts_free_materials(parts_materials *list) {
    free(list->items);
    *list = (parts_materials){0};
}

static sb_event make_set(sb_object object) {
    sb_event event = sb_make_event(SB_OP_SET);
    event.object = object;
    return event;
}

void parts_set_visible(gate *gate, sb_object object, bool visible) {
    sb_event event = make_set(object);
    event.visible = visible ? SB_ON : SB_OFF;
    if (parts_is_listed(gate->world, object) && sb_object_get_info(gate->world, object)->visible != visible)
        gate_apply(gate, event);
}

void parts_isolate(gate *gate, sb_object object) {
    for (uint32_t i = 0; i < sb_object_count(gate->world); i++)
        parts_set_visible(gate, sb_object_at(gate->world, i),
                          !object.id || sb_object_at(gate->world, i).id == object.id);
}

bool parts_is_isolated(const sb_world *world, sb_object object) {
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object other = sb_object_at(world, i);
        if (parts_is_listed(world, other) && sb_object_get_info(world, other)->visible != (other.id == object.id))
            return false;
    }
    return true;
}

void parts_set_locked(gate *gate, sb_object object, bool locked) {
    sb_event event = make_set(object);
    event.takes_paint = locked ? SB_OFF : SB_ON;
    if (parts_is_listed(gate->world, object) && sb_object_get_info(gate->world, object)->takes_paint == locked)
        gate_apply(gate, event);
}

void parts_lock_material(gate *gate, const char *material, bool locked) {
    for (uint32_t i = 0; i < sb_object_count(gate->world); i++) {
        sb_event event = make_set(sb_object_at(gate->world, i));
        event.takes_paint = locked ? SB_OFF : SB_ON;
        for (uint32_t index = 0; parts_is_listed(gate->world, event.object); index++) {
            sb_material_info info = sb_object_material_at(gate->world, event.object, index);
            if (!(event.material = info.name))
                break;
            if (info.takes_paint == locked && (!material || !strcmp(material, info.name)))
                gate_apply(gate, event);
        }
    }
}

void parts_lock_new(gate *gate) {
    parts_materials uses = list_uses(gate->world);
    int wanted = 0;
    for (int first = 0, end = 0; first < uses.count; first = end) {
        int old = 0, locked = 0;
        for (; end < uses.count && !strcmp(uses.items[end].name, uses.items[first].name); end++) {
            parts_material use = uses.items[end];
            if (sb_object_get_info(gate->world, use.object)->change != SB_CHANGE_NEW) {
                old++;
                locked += !sb_object_material_at(gate->world, use.object, use.index).takes_paint;
            }
        }
        if (old > 0 && locked == old && old < end - first)
            uses.items[wanted++] = uses.items[first];
    }
    // These come last, because after an event no part may count as new.
    for (int i = 0; i < wanted; i++)
        parts_lock_material(gate, uses.items[i].name, true);
    parts_free_materials(&uses);
}

void parts_unlock_all(gate *gate) {
    for (uint32_t i = 0; i < sb_object_count(gate->world); i++)
        parts_set_locked(gate, sb_object_at(gate->world, i), false);
    parts_lock_material(gate, NULL, false);
}
