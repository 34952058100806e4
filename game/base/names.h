// Things and times as a player would say them.
#pragma once

#include "base/folders.h"

// "warehouse_wall_1" is "the warehouse wall", and "prop_SlattedCrate.003" is "the slatted crate". A name with no words
// in it stays as it is.
path names_object(const char *name);
// 75 is "1:15".
path names_time(double seconds);
