#include "input/keys.h"

#include "base/basics.h"

#include <spraybake/can.h>

static const struct {
    SDL_Scancode place;
    command plain, shifted;
} plain_keys[] = {
    {SDL_SCANCODE_ESCAPE, COMMAND_MENU, 0},
    {SDL_SCANCODE_F1, COMMAND_HELP, 0},
    {SDL_SCANCODE_F2, COMMAND_OVERLAY, 0},
    {SDL_SCANCODE_F3, COMMAND_PHOTO, COMMAND_PAINT_PHOTO},
    {SDL_SCANCODE_F4, COMMAND_TIME_LAPSE, 0},
    {SDL_SCANCODE_F11, COMMAND_FULL_SCREEN, 0},
    {SDL_SCANCODE_F12, COMMAND_SCREENSHOT, 0},
    {SDL_SCANCODE_LEFT, COMMAND_LEFT, 0},
    {SDL_SCANCODE_RIGHT, COMMAND_RIGHT, 0},
    {SDL_SCANCODE_UP, COMMAND_UP, 0},
    {SDL_SCANCODE_DOWN, COMMAND_DOWN, 0},
    {SDL_SCANCODE_RETURN, COMMAND_ACCEPT, 0},
    {SDL_SCANCODE_KP_ENTER, COMMAND_ACCEPT, 0},
    {SDL_SCANCODE_BACKSPACE, COMMAND_ERASE, 0},
    {SDL_SCANCODE_DELETE, COMMAND_CLEAR, COMMAND_CLEAR_ALL},
    {SDL_SCANCODE_TAB, COMMAND_MODE, 0},
    {SDL_SCANCODE_PAGEUP, COMMAND_LAYER_ABOVE, 0},
    {SDL_SCANCODE_PAGEDOWN, COMMAND_LAYER_BELOW, 0},
    {SDL_SCANCODE_GRAVE, COMMAND_STATISTICS, 0},
    {SDL_SCANCODE_MINUS, COMMAND_DARKER, 0},
    {SDL_SCANCODE_EQUALS, COMMAND_LIGHTER, 0},
    {SDL_SCANCODE_LEFTBRACKET, COMMAND_PREVIOUS_CAP, 0},
    {SDL_SCANCODE_RIGHTBRACKET, COMMAND_NEXT_CAP, 0},
    {SDL_SCANCODE_COMMA, COMMAND_SMOOTH_LESS, 0},
    {SDL_SCANCODE_PERIOD, COMMAND_SMOOTH_MORE, 0},
    {SDL_SCANCODE_SEMICOLON, COMMAND_CLIP_BACK, 0},
    {SDL_SCANCODE_APOSTROPHE, COMMAND_CLIP_ON, 0},
    {SDL_SCANCODE_SLASH, COMMAND_NEXT_CLIP, COMMAND_PREVIOUS_CLIP},
    {SDL_SCANCODE_B, COMMAND_BUFF, 0},
    {SDL_SCANCODE_E, COMMAND_GRAB, 0},
    {SDL_SCANCODE_F, COMMAND_FREEZE, 0},
    {SDL_SCANCODE_G, COMMAND_FINISH, 0},
    {SDL_SCANCODE_H, COMMAND_SEND_HOME, 0},
    {SDL_SCANCODE_I, COMMAND_EYEDROPPER, 0},
    {SDL_SCANCODE_J, COMMAND_PROJECTOR, 0},
    {SDL_SCANCODE_K, COMMAND_HIDE_SKETCH, 0},
    {SDL_SCANCODE_L, COMMAND_LAYERS, 0},
    {SDL_SCANCODE_M, COMMAND_REVEAL, 0},
    {SDL_SCANCODE_N, COMMAND_RANDOM_SPLATS, 0},
    {SDL_SCANCODE_O, COMMAND_VIEW, 0},
    {SDL_SCANCODE_P, COMMAND_REPLAY, 0},
    {SDL_SCANCODE_Q, COMMAND_CAN_PANEL, 0},
    {SDL_SCANCODE_T, COMMAND_STENCIL, 0},
    {SDL_SCANCODE_U, COMMAND_CANVAS, 0},
    {SDL_SCANCODE_V, COMMAND_DRIPS, 0},
    {SDL_SCANCODE_X, COMMAND_NEXT_CAP, 0},
    {SDL_SCANCODE_Y, COMMAND_REMOVE_STENCIL, 0},
    {SDL_SCANCODE_Z, COMMAND_SHAKE, 0},
};

static const command shortcuts[] = {
    [SDLK_e] = COMMAND_EXPORT,         [SDLK_n] = COMMAND_NEW,   [SDLK_o] = COMMAND_GALLERY, [SDLK_q] = COMMAND_QUIT,
    [SDLK_s] = COMMAND_SAVE_ELSEWHERE, [SDLK_t] = COMMAND_TORCH, [SDLK_y] = COMMAND_REDO,    [SDLK_z] = COMMAND_UNDO,
};

static command shortcut(const SDL_Keysym *key) {
    // A layout with no Latin letters has its shortcuts where a US keyboard does.
    bool latin = key->sym < 0x250 || key->scancode > SDL_SCANCODE_Z;
    SDL_Keycode letter = latin ? key->sym : SDLK_a + (SDL_Keycode)key->scancode - SDL_SCANCODE_A;
    if (letter == SDLK_z && key->mod & KMOD_SHIFT)
        return COMMAND_REDO;
    return letter >= 0 && letter < LENGTH(shortcuts) ? shortcuts[letter] : COMMAND_NONE;
}

static command while_typing(const SDL_Keysym *key) {
    if (key->scancode == SDL_SCANCODE_RETURN || key->scancode == SDL_SCANCODE_KP_ENTER)
        return COMMAND_ACCEPT;
    if (key->scancode == SDL_SCANCODE_BACKSPACE)
        return COMMAND_ERASE;
    return key->scancode == SDL_SCANCODE_ESCAPE ? COMMAND_BACK : COMMAND_NONE;
}

command keys_command(const SDL_Keysym *key, bool typing) {
    if (typing && key->scancode != SDL_SCANCODE_F11 && key->scancode != SDL_SCANCODE_F12)
        return while_typing(key);
    if (key->scancode >= SDL_SCANCODE_1 && key->scancode <= SDL_SCANCODE_0 && !(key->mod & (KMOD_LALT | KMOD_GUI)))
        return (command)((key->mod & KMOD_CTRL ? COMMAND_KEEP_IN_SLOT : COMMAND_SLOT) + key->scancode - SDL_SCANCODE_1);
    if (key->mod & KMOD_CTRL)
        return shortcut(key);
    if (key->mod & (KMOD_LALT | KMOD_GUI))
        return key->scancode == SDL_SCANCODE_RETURN ? COMMAND_FULL_SCREEN : COMMAND_NONE;
    // On AZERTY the key that closes the can's panel is A, which a hex code needs.
    if (SDL_IsTextInputActive() && key->sym >= SDLK_a && key->sym <= SDLK_f)
        return COMMAND_NONE;
    if (key->mod & KMOD_SHIFT && (key->scancode == SDL_SCANCODE_F5 || key->scancode == SDL_SCANCODE_F6))
        return (command)(COMMAND_CAP + SB_CAP_MARKER + key->scancode - SDL_SCANCODE_F5);
    if (key->scancode >= SDL_SCANCODE_F5 && key->scancode <= SDL_SCANCODE_F10)
        return (command)(COMMAND_CAP + key->scancode - SDL_SCANCODE_F5);
    for (int i = 0; i < LENGTH(plain_keys); i++)
        if (plain_keys[i].place == key->scancode)
            return key->mod & KMOD_SHIFT && plain_keys[i].shifted ? plain_keys[i].shifted : plain_keys[i].plain;
    return COMMAND_NONE;
}

void keys_label(const char *label, char *text, size_t size) {
    text[0] = 0;
    for (; *label; label++) {
        char byte[2] = {*label, 0};
        const char *piece = byte;
        if (*label == '{') {
            piece = SDL_GetKeyName(SDL_GetKeyFromScancode(SDL_GetScancodeFromName((char[]){label[1], 0})));
            label += 2;
        }
        SDL_strlcat(text, piece, size);
    }
}
