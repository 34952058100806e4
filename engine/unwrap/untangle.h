// Cuts apart the charts that overlap themselves, as a spiral ramp does when seen from above.
#pragma once

#include "unwrap/sheet.h"

// Afterwards no chart of the sheet's list overlaps itself. False when out of memory.
bool untangle_charts(sheet *sheet);
