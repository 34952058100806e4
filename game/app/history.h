// Undo, redo and clearing, each of which says what it did.
#pragma once

#include "app/state.h"

extern const binding history_bindings[];
