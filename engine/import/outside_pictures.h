// A picture from outside the model's folder stays in the model only if a material shows it on a surface.
#pragma once

#include "import/model_file.h"

// Call it once the objects are read. Each other picture from outside becomes a blank one, with a warning.
sb_result outside_pictures_review(model_file *file, model *model, sb_error *error);
