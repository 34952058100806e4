#include "session/stencil_images.h"

#include <stdlib.h>

void stencil_images_add(stencil_image **list, const sb_event *event) {
    while (*list && (*list)->number != event->image)
        list = &(*list)->next;
    stencil_image *next = *list ? (*list)->next : NULL;
    free(*list);
    stencil_image *added = malloc(sizeof *added + event->png_size);
    *list = added ? added : next;
    if (!added)
        return;
    *added = (stencil_image){.next = next, .number = event->image, .size = event->png_size};
    memcpy(added->png, event->png, event->png_size);
}

const stencil_image *stencil_images_find(const stencil_image *list, uint32_t number) {
    while (list && list->number != number)
        list = list->next;
    return list;
}

uint32_t stencil_images_number(const stencil_image *list, const uint8_t *png, size_t size) {
    for (; list; list = list->next)
        if (list->size == size && memcmp(list->png, png, size) == 0)
            return list->number;
    return 0;
}

void stencil_images_clear(stencil_image **list) {
    while (*list) {
        stencil_image *next = (*list)->next;
        free(*list);
        *list = next;
    }
}
