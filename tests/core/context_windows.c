#include "context.h"

#include <windows.h>

enum { MAJOR_VERSION = 0x2091, MINOR_VERSION = 0x2092, PROFILE_MASK = 0x9126, CORE_PROFILE = 1 };

// wglGetProcAddress leaves out the functions of OpenGL 1.1.
static sb_gl_function load(const char *name) {
    PROC found = wglGetProcAddress(name);
    return (sb_gl_function)(found ? found : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

sb_gl_loader context_open(void) {
    HDC device = GetDC(CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 16, 16, NULL, NULL, NULL, NULL));
    PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    if (!SetPixelFormat(device, ChoosePixelFormat(device, &format), &format) ||
        !wglMakeCurrent(device, wglCreateContext(device)))
        return NULL;
    typedef HGLRC WINAPI creator(HDC device, HGLRC shared, const int *attributes);
    creator *create = (creator *)load("wglCreateContextAttribsARB");
    const int attributes[] = {MAJOR_VERSION, 4, MINOR_VERSION, 5, PROFILE_MASK, CORE_PROFILE, 0};
    HGLRC context = create ? create(device, NULL, attributes) : NULL;
    return context && wglMakeCurrent(device, context) ? load : NULL;
}
