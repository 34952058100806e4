// Which device the hidden context is opened on. This file stands in for EGL's list of devices: there is one GPU and
// one software device, and the default display is the GPU's. Contexts themselves come from the real driver.
#include "support/testing.h"

#include "common/driver.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

static char gpu_device, software_device;
static void *chosen;
static bool gpu_is_old, hides_resets, egl_is_missing;
static sb_gl_loader real;

static EGLBoolean list_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count) {
    devices[0] = &software_device;
    devices[1] = &gpu_device;
    *count = 2;
    return EGL_TRUE;
}

static const char *describe_device(EGLDeviceEXT device, EGLint name) {
    return device == &gpu_device ? "EGL_EXT_device_drm" : "EGL_MESA_device_software EGL_EXT_device_drm_render_node";
}

static EGLDisplay get_display(EGLenum platform, void *device, const EGLAttrib *attributes) {
    chosen = platform == EGL_PLATFORM_DEVICE_EXT ? device : &gpu_device;
    return ((PFNEGLGETPLATFORMDISPLAYPROC)real("eglGetPlatformDisplay"))(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared, const EGLint *attributes) {
    for (const EGLint *at = attributes; *at != EGL_NONE; at += 2)
        if (*at == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY && hides_resets)
            return EGL_NO_CONTEXT;
    if (chosen == &gpu_device && gpu_is_old)
        return EGL_NO_CONTEXT;
    return ((PFNEGLCREATECONTEXTPROC)real("eglCreateContext"))(display, config, shared, attributes);
}

static sb_gl_function load(const char *name) {
    return strcmp(name, "eglQueryDevicesEXT") == 0        ? (sb_gl_function)list_devices
           : strcmp(name, "eglQueryDeviceStringEXT") == 0 ? (sb_gl_function)describe_device
           : strcmp(name, "eglGetPlatformDisplay") == 0   ? (sb_gl_function)get_display
           : strcmp(name, "eglCreateContext") == 0        ? (sb_gl_function)create_context
                                                          : real(name);
}

// NOLINTBEGIN(*reserved-identifier): the linker's names
void *__real_dlsym(void *library, const char *name);

void *__wrap_dlsym(void *library, const char *name) {
    real = (sb_gl_loader)__real_dlsym(library, name);
    return egl_is_missing ? NULL : (void *)load;
}
// NOLINTEND(*reserved-identifier)

static GLint ask_a_context(GLenum name) {
    sb_context *context;
    GladGLContext gl;
    GLint value = 0;
    driver_avoid_faults();
    assert_ok(sb_context_create(false, &context, &error));
    assert_true(gladLoadGLContext(&gl, sb_context_loader) && gl.VERSION_4_5);
    gl.GetIntegerv(name, &value);
    sb_context_destroy(context);
    return value;
}

static void *device_for(bool old_gpu, const char *always_software) {
    gpu_is_old = old_gpu;
    setenv("LIBGL_ALWAYS_SOFTWARE", always_software, 1);
    assert_int_equal(ask_a_context(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
    return chosen;
}

static void resets_are_reported_where_the_driver_can(void **state) {
    assert_int_equal(ask_a_context(GL_RESET_NOTIFICATION_STRATEGY), GL_LOSE_CONTEXT_ON_RESET);
    hides_resets = true;
    assert_int_equal(ask_a_context(GL_RESET_NOTIFICATION_STRATEGY), GL_NO_RESET_NOTIFICATION);
}

static void without_egl_the_error_says_what_to_install(void **state) {
    sb_context *context;
    sb_error error;
    egl_is_missing = true;
    assert_int_equal(sb_context_create(false, &context, &error), SB_ERROR_GL);
    egl_is_missing = false;
    assert_null(context);
    assert_non_null(strstr(error.message, "libegl-mesa0"));
}

static void a_gpu_is_used_unless_it_is_too_old_or_not_wanted(void **state) {
    assert_ptr_equal(device_for(false, "1"), &software_device);
    assert_ptr_equal(device_for(false, "TRUE"), &software_device);
    assert_ptr_equal(device_for(false, "0"), &gpu_device);
    assert_ptr_equal(device_for(false, ""), &gpu_device);
    assert_ptr_equal(device_for(true, "0"), &software_device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_gpu_is_used_unless_it_is_too_old_or_not_wanted),
                                       cmocka_unit_test(resets_are_reported_where_the_driver_can),
                                       cmocka_unit_test(without_egl_the_error_says_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
