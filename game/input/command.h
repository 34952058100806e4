// Everything that one press of a key, a button or a menu item can ask for. A binding says what each does.
#pragma once

typedef enum command {
    COMMAND_NONE,
    COMMAND_QUIT,
    COMMAND_TERMINATE, // from a signal, whose sender cannot answer a warning
    COMMAND_MENU,
    COMMAND_SETTINGS, // opens the menu even where COMMAND_MENU would put a tool away
    COMMAND_HELP,
    COMMAND_CAN_PANEL,
    COMMAND_FULL_SCREEN,
    COMMAND_SCREENSHOT,
    COMMAND_EXPORT,
    COMMAND_NEW,
    COMMAND_GALLERY,
    COMMAND_BROWSE,
    COMMAND_WARNINGS,
    COMMAND_LAYERS,
    COMMAND_REVEAL,       // opens the folder that was last written to
    COMMAND_OPEN,         // comes with a file
    COMMAND_OPEN_SKETCH,  // so does this
    COMMAND_OPEN_STENCIL, // and this
    COMMAND_OPEN_MODEL,   // and this: the model that a recording could not find
    COMMAND_OPEN_PAGE,    // and this: a sketch from the blackbook
    COMMAND_OPEN_LOGO,    // and this
    COMMAND_BROWSE_SKETCH,
    COMMAND_EXPORT_DIALOG,
    COMMAND_BROWSE_EXPORT,
    COMMAND_EXPORT_IN, // comes with a folder
    COMMAND_SAVE_ELSEWHERE,
    COMMAND_SAVE_IN, // comes with a folder
    COMMAND_LEAVE,   // does what had to wait for the painting to be saved, even if it is not
    COMMAND_DISCARD, // the gallery deletes the open painting
    COMMAND_TOGETHER,
    COMMAND_HOST,
    COMMAND_JOIN, // with the invitation that is on the clipboard
    COMMAND_PART, // stops hosting, or leaves
    COMMAND_UNDO,
    COMMAND_REDO,

    // These move through a panel, or else adjust whatever is in the hand.
    COMMAND_LEFT,
    COMMAND_RIGHT,
    COMMAND_UP,
    COMMAND_DOWN,
    COMMAND_ACCEPT,
    COMMAND_BACK,
    COMMAND_ERASE,

    COMMAND_MODE,
    COMMAND_OVERLAY,
    COMMAND_STATISTICS, // ray counts and times
    COMMAND_TORCH,
    COMMAND_CANVAS,
    COMMAND_VIEW,
    COMMAND_REPLAY,
    COMMAND_SPLAT,
    COMMAND_GRAB,
    COMMAND_FREEZE, // a carried prop, or else the view
    COMMAND_SEND_HOME,
    COMMAND_PHOTO,
    COMMAND_PAINT_PHOTO,
    COMMAND_TIME_LAPSE,
    COMMAND_PROJECTOR,
    COMMAND_HIDE_SKETCH,
    COMMAND_LAYER_ABOVE,
    COMMAND_LAYER_BELOW,
    COMMAND_DARKER,
    COMMAND_LIGHTER,
    COMMAND_SMOOTH_LESS,
    COMMAND_SMOOTH_MORE,
    COMMAND_STRAIGHT,
    COMMAND_PREVIOUS_CAP,
    COMMAND_NEXT_CAP,
    COMMAND_FINISH,
    COMMAND_BUFF,
    COMMAND_DRIPS,
    COMMAND_RANDOM_SPLATS,
    COMMAND_SHAKE,
    COMMAND_EYEDROPPER,
    COMMAND_STENCIL,
    COMMAND_REMOVE_STENCIL,
    COMMAND_PREVIOUS_CLIP,
    COMMAND_NEXT_CLIP,
    COMMAND_CLIP_BACK, // one step through the clip
    COMMAND_CLIP_ON,
    COMMAND_SPRAY, // takes the can again
    COMMAND_PARTS,
    COMMAND_LOGO,
    COMMAND_SYMMETRY,
    COMMAND_VIEW_FRONT,
    COMMAND_VIEW_SIDE,
    COMMAND_VIEW_TOP,
    COMMAND_ORTHOGRAPHIC,
    COMMAND_FRAME_PART,
    COMMAND_CLEAR,
    COMMAND_CLEAR_ALL,
    COMMAND_CAP,                              // the first of eight
    COMMAND_SLOT = COMMAND_CAP + 8,           // the first of ten
    COMMAND_KEEP_IN_SLOT = COMMAND_SLOT + 10, // the first of ten
} command;
