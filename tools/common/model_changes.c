#include "common/model_changes.h"

#include <stdarg.h>
#include <stdio.h>

#define NAMES_SHOWN 3

typedef struct name_list {
    const char *names[NAMES_SHOWN];
    uint32_t count;
} name_list;

static void add_name(name_list *list, const char *name) {
    if (list->count < NAMES_SHOWN)
        list->names[list->count] = name;
    list->count++;
}

__attribute__((format(printf, 2, 3))) static void append(model_changes *changes, const char *format, ...) {
    size_t length = strlen(changes->text);
    va_list values;
    va_start(values, format);
    vsnprintf(changes->text + length, sizeof changes->text - length, format, values);
    va_end(values);
}

static void append_list(model_changes *changes, const char *heading, const name_list *list) {
    if (list->count)
        append(changes, "%s%s: ", changes->text[0] ? ". " : "", heading);
    for (uint32_t i = 0; i < list->count && i < NAMES_SHOWN; i++)
        append(changes, "%s%.60s", !i ? "" : i + 1 == list->count ? " and " : ", ", list->names[i]);
    if (list->count > NAMES_SHOWN)
        append(changes, " and %u more", list->count - NAMES_SHOWN);
}

model_changes model_changes_find(const sb_world *world, const sb_replay *replay) {
    const sb_replay_info *read = sb_replay_get_info(replay);
    name_list changed[SB_CHANGE_NEW + 1] = {0}, gone = {0}, corrected = {0};
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, i));
        if (!info || !info->in_level)
            continue;
        add_name(&changed[info->change], info->name);
        if (info->corrected && !read->has_rests)
            add_name(&corrected, info->name);
    }
    for (uint32_t i = 0; i < read->gone; i++)
        add_name(&gone, sb_replay_get_gone(replay, i));
    uint32_t kept = changed[SB_CHANGE_NONE].count + changed[SB_CHANGE_MOVED].count + changed[SB_CHANGE_RESHAPED].count;
    model_changes changes = {.unrelated = gone.count && !kept};
    append_list(&changes, "Moved", &changed[SB_CHANGE_MOVED]);
    append_list(&changes, "Reshaped", &changed[SB_CHANGE_RESHAPED]);
    append_list(&changes, "New", &changed[SB_CHANGE_NEW]);
    append_list(&changes, "Gone", &gone);
    if (gone.count && kept)
        append(&changes, ", whose rays now land on what was behind");
    append_list(&changes, "Earlier releases misplaced or left out", &corrected);
    return changes;
}
