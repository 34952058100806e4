// Everything that one press of a key, a button or a menu item can ask for.
#pragma once

typedef enum command {
    COMMAND_NONE,

    // These work on every screen.
    COMMAND_QUIT,
    COMMAND_TERMINATE, // from a signal, whose sender cannot answer a warning
    COMMAND_MENU,
    COMMAND_HELP,
    COMMAND_CAN_PANEL,
    COMMAND_FULL_SCREEN,
    COMMAND_SCREENSHOT,
    COMMAND_EXPORT,
    COMMAND_NEW,
    COMMAND_BROWSE,
    COMMAND_OPEN, // comes with a file
    COMMAND_UNDO,
    COMMAND_REDO,

    // These steer a panel, or else adjust whatever is in the hand.
    COMMAND_LEFT,
    COMMAND_RIGHT,
    COMMAND_UP,
    COMMAND_DOWN,
    COMMAND_ACCEPT,
    COMMAND_BACK,
    COMMAND_ERASE,

    // These need the scene in front.
    COMMAND_MODE,
    COMMAND_OVERLAY,
    COMMAND_TORCH,
    COMMAND_CANVAS,
    COMMAND_VIEW,
    COMMAND_REPLAY,
    COMMAND_SPLAT,
    COMMAND_GRAB,
    COMMAND_FREEZE,
    COMMAND_SEND_HOME,
    COMMAND_CAP,
    COMMAND_FINISH,
    COMMAND_BUFF,
    COMMAND_DRIPS,
    COMMAND_RANDOM_SPLATS,
    COMMAND_SHAKE,
    COMMAND_EYEDROPPER,
    COMMAND_STENCIL,
    COMMAND_REMOVE_STENCIL,
    COMMAND_CLEAR,
    COMMAND_CLEAR_ALL,
    COMMAND_SWATCH, // the first of ten
} command;
