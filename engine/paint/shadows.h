// Settles on the CPU what is certain about a cone's shadows, so that most rays need no depth map.
#pragma once

#include "paint/survey.h"

// Empties the facets that are wholly hidden or can hide nothing. True if what is left may shadow itself.
bool shadows_settle(survey *survey);
