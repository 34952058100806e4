#include "input/pen.h"

#include <SDL.h>

// The reading lies after the members that all events share.
_Static_assert(sizeof(SDL_CommonEvent) + sizeof(pen_reading) <= sizeof(SDL_Event), "a reading fits in an event");

SDL_Event pen_make_event(pen_reading reading) {
    SDL_Event event = {.type = PEN_EVENT};
    memcpy(event.padding + sizeof(SDL_CommonEvent), &reading, sizeof reading);
    return event;
}

pen_reading pen_from_event(const SDL_Event *event) {
    pen_reading reading;
    memcpy(&reading, event->padding + sizeof(SDL_CommonEvent), sizeof reading);
    return reading;
}

// A message's data lasts only through this call. It becomes a reading, or is dropped.
static int filter(void *user, SDL_Event *event) {
    pen *pen = user;
    if (event->type != SDL_SYSWMEVENT)
        return 1;
    if (!pen_read_message(pen, event->syswm.msg))
        return 0;
    *event = pen_make_event(pen->reading);
    return 1;
}

void pen_listen(pen *pen) {
    *pen = (struct pen){0};
    SDL_SetEventFilter(filter, pen);
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}
