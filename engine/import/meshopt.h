// Buffer views that are compressed with meshopt, decoded by the meshoptimizer library.
#pragma once

#include "scene/document.h"

// The view's EXT_meshopt_compression or KHR_meshopt_compression, or NULL.
const cJSON *meshopt_find_extension(const cJSON *view);

// Replaces the compressed bytes in `content` with decoded ones, which the document owns.
sb_result meshopt_decompress(document *document, const cJSON *extension, document_view *content, sb_error *error);
