// The pen on Windows, from WM_POINTER messages. SDL passes those on to Windows, which then makes the mouse's from them.
#include "input/pen.h"

#include <SDL_syswm.h>
#include <windows.h>

#define FULL_PRESSURE 1024.0f
// Turns off the right click on press and hold, the ripples and the flicks, all of which delay the start of a line.
#define NO_GESTURES 0x10019

bool pen_read_message(pen *pen, const SDL_SysWMmsg *message) {
    UINT kind = message->msg.win.msg;
    if (kind == WM_POINTERLEAVE && pen->reading.present) {
        pen->reading = (pen_reading){0};
        return true;
    }
    POINTER_PEN_INFO info;
    if ((kind != WM_POINTERENTER && kind != WM_POINTERDOWN && kind != WM_POINTERUPDATE && kind != WM_POINTERUP) ||
        !GetPointerPenInfo(GET_POINTERID_WPARAM(message->msg.win.wParam), &info))
        return false;
    if (kind == WM_POINTERENTER)
        SetPropW(message->msg.win.hwnd, L"MicrosoftTabletPenServiceProperty", (HANDLE)(UINT_PTR)NO_GESTURES);
    pen->reading = (pen_reading){
        .present = true,
        .eraser = info.penFlags & (PEN_FLAG_INVERTED | PEN_FLAG_ERASER),
        .pressure = info.penMask & PEN_MASK_PRESSURE ? (float)info.pressure / FULL_PRESSURE : 1,
        .tilt_x = info.penMask & PEN_MASK_TILT_X ? (float)info.tiltX : 0,
        .tilt_y = info.penMask & PEN_MASK_TILT_Y ? (float)info.tiltY : 0,
    };
    return true;
}
