// A host's OpenGL state, set and read with plain GL calls. It shares nothing with the engine's own saving and
// restoring.
#pragma once

#include "support/testing.h"

// One line of text for each piece of state. Pass it to gl_state_assert_unchanged, which frees it.
char *gl_state_read(void);
// Fails the test, naming the first piece of state that differs from `before`.
void gl_state_assert_unchanged(char *before);

// Leaves the context as an untidy host might: every switch and mode away from its default, and something bound to every
// target and to the first units of each kind.
void gl_state_upset(void);
// Deletes what was bound, and restores the defaults.
void gl_state_tidy(void);
