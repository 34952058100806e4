// VRM 0 keeps its materials' toon maps in a list of their own, where an export would not find them to redraw.
#pragma once

#include "scene/document.h"

// Copies them to the materials, as DOCUMENT_TOON_MAPS.
void vrm_attach_maps(document *document);
