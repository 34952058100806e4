// The shape of a glTF file's JSON. What reads and edits the document afterwards relies on it: each key is in its object
// once, lists are arrays, and their items are objects.
#pragma once

#include "import/model_file.h"

#include <cJSON.h>

// Of a repeated key the first is kept, with a warning. A null or empty value of the wrong type is removed, as is an
// extension that is not an object. Any other is refused.
sb_result gltf_json_check(model_file *file, cJSON *root, sb_error *error);
