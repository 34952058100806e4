// A built-in place's picture with its name, as a button in the menu and the gallery.
#pragma once

#include "session/places.h"
#include "ui/image_cache.h"
#include "ui/widgets.h"

// `scene` is the open one, whose card is marked. True when the card is chosen.
bool place_card_show(widgets *widgets, image_cache *images, rect area, const place *place, const char *scene);
