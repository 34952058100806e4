// manifest.json: every object, its files, and the UV set and materials that they fit.
#pragma once

#include "base/json.h"
#include "export/shared_maps.h"

// Adds `objects`, and the preset if there is one, to a manifest.
void manifest_describe(json *json, const export_images *objects, size_t count, const scene *scene,
                       const sb_export_def *def);
// Adds `shared_maps`.
void manifest_describe_shared(json *json, const shared_maps_list *sets, const sb_export_def *def);
