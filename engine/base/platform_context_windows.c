// The hidden context, through WGL.
#include <spraybake/context.h>

#include "base/error.h"
#include "base/memory.h"

#include <windows.h>

#include <GL/gl.h>
#include <GL/wglext.h>

struct sb_context {
    HWND window;
    HGLRC context;
};

// wglGetProcAddress leaves out the functions of OpenGL 1.1.
sb_gl_function sb_context_loader(const char *name) {
    PROC found = wglGetProcAddress(name);
    return (sb_gl_function)(found ? found : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

static HGLRC create_on(HDC device, bool debug, bool report_resets) {
    PFNWGLCREATECONTEXTATTRIBSARBPROC create =
        (PFNWGLCREATECONTEXTATTRIBSARBPROC)sb_context_loader("wglCreateContextAttribsARB");
    const int attributes[][2] = {
        {WGL_CONTEXT_MAJOR_VERSION_ARB, 4},
        {WGL_CONTEXT_MINOR_VERSION_ARB, 5},
        {WGL_CONTEXT_PROFILE_MASK_ARB, WGL_CONTEXT_CORE_PROFILE_BIT_ARB},
        {WGL_CONTEXT_FLAGS_ARB, debug ? WGL_CONTEXT_DEBUG_BIT_ARB : 0},
        {report_resets ? WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB : 0, WGL_LOSE_CONTEXT_ON_RESET_ARB},
        {0}};
    return create ? create(device, NULL, (const int *)attributes) : NULL;
}

// A modern context can only be asked for from an old one.
static sb_result open_on(sb_context *made, HDC device, bool debug, sb_error *error) {
    PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    HGLRC old = SetPixelFormat(device, ChoosePixelFormat(device, &format), &format) ? wglCreateContext(device) : NULL;
    char found[200] = "no OpenGL";
    if (old && wglMakeCurrent(device, old)) {
        snprintf(found, sizeof found, "%s on %s", glGetString(GL_VERSION), glGetString(GL_RENDERER));
        if (!(made->context = create_on(device, debug, true)))
            made->context = create_on(device, debug, false);
    }
    bool current = made->context && wglMakeCurrent(device, made->context);
    if (old)
        wglDeleteContext(old);
    return current ? SB_OK
                   : error_set(error, SB_ERROR_GL,
                               "OpenGL 4.5 is needed, but this computer has %s. Install the newest driver from the "
                               "maker of its GPU",
                               found);
}

sb_result sb_context_create(bool debug, sb_context **context, sb_error *error) {
    if (!context)
        return error_set(error, SB_ERROR_ARGUMENT, "making a context needs somewhere to put it");
    sb_context *made = *context = memory_calloc(1, sizeof *made);
    if (!made)
        return error_memory(error);
    made->window = CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 16, 16, NULL, NULL, NULL, NULL);
    sb_result result = open_on(made, made->window ? GetDC(made->window) : NULL, debug, error);
    if (result != SB_OK) {
        sb_context_destroy(made);
        *context = NULL;
    }
    return result;
}

void sb_context_destroy(sb_context *context) {
    if (context && context->context)
        wglDeleteContext(context->context);
    if (context && context->window)
        DestroyWindow(context->window);
    memory_free(context);
}
