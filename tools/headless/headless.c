#include "headless/headless.h"

#include "common/driver.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

sb_gl_function headless_loader(const char *name) {
    return eglGetProcAddress(name);
}

static bool open_on(headless *context, EGLDisplay display, bool debug) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 4,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 5,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_CONTEXT_OPENGL_DEBUG,
                                 debug,
                                 EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    context->display = display;
    context->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context) &&
        gladLoadGLContext(&context->gl, headless_loader))
        return true;
    headless_close(context);
    return false;
}

// Tries each GPU, or each software device. NVIDIA's driver is reached only through the device platform.
static bool open_on_device(headless *context, bool software, bool debug) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC ask = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!list || !ask || !list(16, devices, &count))
        return false;
    for (int i = 0; i < count; i++) {
        const char *extensions = ask(devices[i], EGL_EXTENSIONS);
        if (extensions && (strstr(extensions, "EGL_MESA_device_software") != NULL) == software &&
            open_on(context, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), debug))
            return true;
    }
    return false;
}

// As Mesa reads the variable. Mesa itself ignores it for a device that is asked for by name.
static bool software_wanted(void) {
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE"), *const yes[] = {"1", "y", "yes", "t", "true"};
    for (size_t i = 0; value && i < sizeof yes / sizeof *yes; i++)
        if (strcasecmp(value, yes[i]) == 0)
            return true;
    return false;
}

sb_result headless_open(headless *context, bool debug, sb_error *error) {
    driver_avoid_hangs();
    *context = (headless){0};
    bool software = software_wanted();
    if (open_on_device(context, software, debug) ||
        open_on(context, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL), debug) ||
        (!software && open_on_device(context, true, debug)))
        return SB_OK;
    error->code = SB_ERROR_GL;
    snprintf(error->message, sizeof error->message,
             "OpenGL 4.5 is needed, and no EGL driver here offers it; install your GPU's driver, or Mesa's "
             "(libegl-mesa0 and libgl1-mesa-dri)");
    return SB_ERROR_GL;
}

// The display is not terminated: that unloads the driver, whose own leaks then cannot be told from ours.
void headless_close(headless *context) {
    if (context->context) {
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->display, context->context);
    }
    *context = (headless){0};
}
