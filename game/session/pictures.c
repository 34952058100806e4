#include "session/pictures.h"

#include <stdlib.h>

void pictures_add(picture **list, const sb_event *event) {
    while (*list && (*list)->number != event->image)
        list = &(*list)->next;
    picture *next = *list ? (*list)->next : NULL;
    free(*list);
    picture *added = malloc(sizeof *added + event->png_size);
    *list = added ? added : next;
    if (!added)
        return;
    *added = (picture){.next = next, .number = event->image, .size = event->png_size};
    memcpy(added->png, event->png, event->png_size);
}

const picture *pictures_find(const picture *list, uint32_t number) {
    while (list && list->number != number)
        list = list->next;
    return list;
}

uint32_t pictures_number(const picture *list, const uint8_t *png, size_t size) {
    for (; list; list = list->next)
        if (list->size == size && memcmp(list->png, png, size) == 0)
            return list->number;
    return 0;
}

void pictures_clear(picture **list) {
    while (*list) {
        picture *next = (*list)->next;
        free(*list);
        *list = next;
    }
}
