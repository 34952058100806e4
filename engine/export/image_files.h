// Pads a finished image and writes it as PNG files: one of the whole canvas, and one cut out for each texture set.
#pragma once

#include "export/export_images.h"

// Stages and seals the map's files, which have their names, and frees its pixels. Threads may write different maps
// together.
sb_result image_files_write(export_images *images, int map, const char *folder, sb_error *error);
