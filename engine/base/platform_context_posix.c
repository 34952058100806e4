// The hidden context, through EGL. EGL is loaded when it is first wanted, so other programs need not have it.
#include <spraybake/context.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#define EGL(name) ((__typeof__(name) *)sb_context_loader(#name))

struct sb_context {
    EGLDisplay display;
    EGLContext context;
};

sb_gl_function sb_context_loader(const char *name) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    sb_gl_loader load = library ? __extension__(sb_gl_loader) dlsym(library, "eglGetProcAddress") : NULL;
    return load ? load(name) : NULL;
}

static EGLContext create_on(EGLDisplay display, bool debug, bool report_resets) {
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4},
        {EGL_CONTEXT_MINOR_VERSION, 5},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_CONTEXT_OPENGL_DEBUG, debug},
        {report_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE, EGL_LOSE_CONTEXT_ON_RESET},
        {EGL_NONE}};
    return EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, (const EGLint *)attributes);
}

static bool open_on(sb_context *made, EGLenum platform, void *device, bool debug) {
    EGLDisplay display = made->display = EGL(eglGetPlatformDisplay)(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !EGL(eglInitialize)(display, NULL, NULL) || !EGL(eglBindAPI)(EGL_OPENGL_API))
        return false;
    if (!(made->context = create_on(display, debug, true)) && !(made->context = create_on(display, debug, false)))
        return false;
    if (EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made->context))
        return true;
    EGL(eglDestroyContext)(display, made->context);
    return false;
}

// Tries each GPU, or each software device. NVIDIA's driver is reached only through the device platform.
static bool open_on_device(sb_context *made, bool software, bool debug) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)sb_context_loader("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC ask = (PFNEGLQUERYDEVICESTRINGEXTPROC)sb_context_loader("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!list || !ask || !list(16, devices, &count))
        return false;
    for (int i = 0; i < count; i++) {
        const char *extensions = ask(devices[i], EGL_EXTENSIONS);
        if (extensions && (strstr(extensions, "EGL_MESA_device_software") != NULL) == software &&
            open_on(made, EGL_PLATFORM_DEVICE_EXT, devices[i], debug))
            return true;
    }
    return false;
}

// As Mesa reads the variable. Mesa itself ignores it for a device that is asked for by name.
static bool software_wanted(void) {
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE"), *const yes[] = {"1", "y", "yes", "t", "true"};
    for (size_t i = 0; value && i < sizeof yes / sizeof *yes; i++)
        if (text_equal_any_case(value, yes[i]))
            return true;
    return false;
}

sb_result sb_context_create(bool debug, sb_context **context, sb_error *error) {
    if (!context)
        return error_set(error, SB_ERROR_ARGUMENT, "making a context needs somewhere to put it");
    sb_context *made = *context = memory_alloc(sizeof *made);
    if (!made)
        return error_memory(error);
    bool software = software_wanted();
    if (EGL(eglGetPlatformDisplay) &&
        (open_on_device(made, software, debug) || open_on(made, EGL_PLATFORM_SURFACELESS_MESA, NULL, debug) ||
         (!software && open_on_device(made, true, debug))))
        return SB_OK;
    memory_free(made);
    *context = NULL;
    return error_set(error, SB_ERROR_GL,
                     "OpenGL 4.5 is needed, and no EGL driver here offers it; install your GPU's driver, or Mesa's "
                     "(libegl1, libegl-mesa0 and libgl1-mesa-dri)");
}

// The display is not terminated: that unloads the driver, whose own leaks then cannot be told from ours.
void sb_context_destroy(sb_context *context) {
    if (!context)
        return;
    if (EGL(eglGetCurrentContext)() == context->context)
        EGL(eglMakeCurrent)(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(eglDestroyContext)(context->display, context->context);
    memory_free(context);
}
