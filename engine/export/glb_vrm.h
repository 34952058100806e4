// The list of toon materials of a VRM 0 avatar, which has an entry for each material of the file.
#pragma once

#include "export/glb.h"

// Gives each new material an entry with its maps, and takes DOCUMENT_TOON_MAPS out of all. Call it last.
void glb_vrm_finish(glb *glb);
