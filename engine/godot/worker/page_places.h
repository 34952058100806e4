// Where each page of a canvas lies on its object.
#pragma once

#include "geometry/vector.h"

#include <spraybake/world.h>

// A box in the object's space for each page, row by row. It is empty if no triangle is near the page. Free it.
box *page_places_find(const sb_object_info *info, int pages_x, int pages_y);
