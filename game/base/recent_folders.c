#include "base/recent_folders.h"

#include <string.h>

void recent_folders_add(recent_folders *recent, const char *folder) {
    path added = path_resolved(folder), own = path_resolved(folders_get(FOLDERS_DATA).text);
    if (path_within(added.text, own.text) || !folders_is_folder(added.text))
        return;
    int found = 0;
    while (found < recent->count && strcmp(recent->items[found].text, added.text) != 0)
        found++;
    if (found == RECENT_FOLDERS_MAX)
        found--;
    else if (found == recent->count)
        recent->count++;
    memmove(recent->items + 1, recent->items, (size_t)found * sizeof added);
    recent->items[0] = added;
}
