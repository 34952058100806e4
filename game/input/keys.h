// What each key does. Plain keys go by position; Ctrl shortcuts go by the letter on the key, as in other programs.
#pragma once

#include "input/command.h"

#include <SDL_keyboard.h>
#include <stdbool.h>

// While a name is being typed, only Enter, Backspace, Esc, F11 and F12 are commands.
command keys_command(const SDL_Keysym *key, bool typing);

// Copies a label, with each {X} replaced by what the player's keyboard shows at the place of a US keyboard's X.
void keys_label(const char *label, char *text, size_t size);
