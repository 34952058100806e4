// Which device the windowless context is opened on. This file stands in for EGL's list of devices: there is one GPU and
// one software device, and the default display is the GPU's. Contexts themselves come from the real driver.
#include "support/testing.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>

static char gpu_device, software_device;
static void *chosen;
static bool gpu_is_old;

static EGLBoolean list_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count) {
    devices[0] = &software_device;
    devices[1] = &gpu_device;
    *count = 2;
    return EGL_TRUE;
}

static const char *describe_device(EGLDeviceEXT device, EGLint name) {
    return device == &gpu_device ? "EGL_EXT_device_drm" : "EGL_MESA_device_software EGL_EXT_device_drm_render_node";
}

sb_gl_function eglGetProcAddress(const char *procname) {
    if (strcmp(procname, "eglQueryDevicesEXT") == 0)
        return (sb_gl_function)list_devices;
    if (strcmp(procname, "eglQueryDeviceStringEXT") == 0)
        return (sb_gl_function)describe_device;
    return ((PFNEGLGETPROCADDRESSPROC)dlsym(RTLD_NEXT, __func__))(procname);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display, const EGLAttrib *attrib_list) {
    chosen = platform == EGL_PLATFORM_DEVICE_EXT ? native_display : &gpu_device;
    return ((PFNEGLGETPLATFORMDISPLAYPROC)dlsym(RTLD_NEXT, __func__))(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list) {
    if (chosen == &gpu_device && gpu_is_old)
        return EGL_NO_CONTEXT;
    return ((PFNEGLCREATECONTEXTPROC)dlsym(RTLD_NEXT, __func__))(dpy, config, share_context, attrib_list);
}

static void *device_for(bool old_gpu, const char *always_software) {
    gpu_is_old = old_gpu;
    setenv("LIBGL_ALWAYS_SOFTWARE", always_software, 1);
    headless context;
    assert_ok(headless_open(&context, false, &error));
    assert_true(context.gl.VERSION_4_5);
    headless_close(&context);
    return chosen;
}

static void a_gpu_is_used_unless_it_is_too_old_or_not_wanted(void **state) {
    assert_ptr_equal(device_for(false, "1"), &software_device);
    assert_ptr_equal(device_for(false, "TRUE"), &software_device);
    assert_ptr_equal(device_for(false, "0"), &gpu_device);
    assert_ptr_equal(device_for(false, ""), &gpu_device);
    assert_ptr_equal(device_for(true, "0"), &software_device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_gpu_is_used_unless_it_is_too_old_or_not_wanted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
