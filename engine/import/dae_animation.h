// Restating a DAE file's animations. assimp joins all keys by straight lines, and makes a clip of each animation.
#pragma once

#include "import/dae_xml.h"

// Gives steps and cubic curves the keys that straight lines need to follow them. Unless the file has clips, it then
// gathers its animations into one, since COLLADA plays them together.
// False if some curves were too long to sample, and keep straight lines between their keys.
bool dae_animation_restate(dae_xml *xml);
