// Tells the user how a model differs from the one that a recording was painted on.
#pragma once

#include <spraybake/recording.h>

typedef struct model_changes {
    char text[900]; // such as "Moved: body and door. New: toolbox", or "" if no object differs
    bool unrelated; // the model has none of the objects that the recording has rests for
} model_changes;

// Call it right after the replay has reached its end, as new paint renews the rests. For a recording with no rests, it
// names only the objects that earlier releases misplaced.
model_changes model_changes_find(const sb_world *world, const sb_replay *replay);
