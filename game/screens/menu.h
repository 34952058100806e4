// The Esc menu, with the places and the settings beside it.
#pragma once

#include "base/image.h"
#include "base/settings.h"
#include "session/painting.h"
#include "session/places.h"
#include "ui/widgets.h"

// Returns the command of the item that was chosen, or none. For COMMAND_OPEN, `*scene` is a place.
command menu_show(widgets *widgets, image_cache *images, settings *settings, const painting *painting, path *scene);

// A place's picture as a button, which sets `*chosen` and `*file`. `scene` is the open one, whose card is marked.
void menu_show_place(widgets *widgets, image_cache *images, rect area, const place *place, const char *scene,
                     command *chosen, path *file);
