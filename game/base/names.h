// What a player would call a thing whose file names it for a program.
#pragma once

#include "base/folders.h"

// "warehouse_wall_1" is "the warehouse wall", and "prop_SlattedCrate.003" is "the slatted crate". A name with no words
// in it stays as it is.
path names_object(const char *name);
