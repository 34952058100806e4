#include "session/places.h"

#include "base/basics.h"
#include "session/level.h"

const place places[] = {
    {"alley", "The alley", "places/alley.jpg", "city.ogg"},
    {"yard", "The train yard", "places/yard.jpg", "yard.ogg"},
};
const int places_count = LENGTH(places);

const place *places_find(const char *scene) {
    path name = level_scene_name(scene);
    for (int i = 0; i < places_count; i++)
        if (!strcmp(level_scene_name(places[i].scene).text, name.text))
            return &places[i];
    return NULL;
}
