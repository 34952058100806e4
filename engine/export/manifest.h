// manifest.json: every object, its files, and the UV set and materials that they fit.
#pragma once

#include "base/json.h"
#include "export/export_images.h"

// Adds `objects`, and the preset if there is one, to a manifest.
void manifest_describe(json *json, const export_images *objects, size_t count, const scene *scene,
                       const sb_export_def *def);
