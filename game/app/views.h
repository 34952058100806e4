// The orbit view's straight views: from the front, the side and the top, in perspective or orthographic.
#pragma once

#include "app/state.h"

extern const binding views_bindings[];
