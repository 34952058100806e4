// Cuts apart the charts that overlap themselves, as a spiral ramp does when seen from above, and those in which places
// that are far apart on the model come close enough for paint to bleed between them.
#pragma once

#include "unwrap/sheet.h"

// `gutter` is about what the packer will leave between charts, in the sheet's units. False when out of memory.
bool untangle_charts(sheet *sheet, double gutter);
