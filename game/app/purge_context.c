#include "app/purge_context.h"

#include <SDL.h>

// These are declared here so that the game links against neither GLX nor EGL; SDL has loaded whichever it uses.
#define FUNCTION(result, name, ...)                                                                                    \
    result (*(name))(__VA_ARGS__) = __extension__(result(*)(__VA_ARGS__)) SDL_GL_GetProcAddress(#name)

enum {
    GLX_SCREEN = 0x800c,
    GLX_FBCONFIG_ID = 0x8013,
    GLX_MAJOR_VERSION = 0x2091,
    GLX_MINOR_VERSION = 0x2092,
    GLX_FLAGS = 0x2094,
    GLX_PROFILE_MASK = 0x9126,
    GLX_RESET_NOTIFICATION = 0x8256,
    GLX_LOSE_CONTEXT_ON_RESET = 0x8252,
    GLX_RESET_ON_PURGE = 0x20f7,
    EGL_CONFIG_ID = 0x3028,
    EGL_NONE = 0x3038,
    EGL_EXTENSIONS = 0x3055,
    EGL_MAJOR_VERSION = 0x3098,
    EGL_MINOR_VERSION = 0x30fb,
    EGL_FLAGS = 0x30fc,
    EGL_PROFILE_MASK = 0x30fd,
    EGL_RESET_NOTIFICATION = 0x31bd,
    EGL_LOSE_CONTEXT_ON_RESET = 0x31bf,
    EGL_RESET_ON_PURGE = 0x334c,
    CORE_PROFILE = 1, // the same in both
};

static bool offers_purge(const char *extensions) {
    return extensions && strstr(extensions, "_NV_robustness_video_memory_purge");
}

static SDL_GLContext create_with_glx(bool purge, bool debug) {
    FUNCTION(void *, glXGetCurrentDisplay, void);
    FUNCTION(int, glXQueryContext, void *, void *, int, int *);
    FUNCTION(const char *, glXQueryExtensionsString, void *, int);
    FUNCTION(void **, glXChooseFBConfig, void *, int, const int *, int *);
    FUNCTION(void *, glXCreateContextAttribsARB, void *, void *, void *, int, const int *);
    void *display = glXGetCurrentDisplay ? glXGetCurrentDisplay() : NULL;
    if (!display)
        return NULL;
    int screen = 0, id = 0, count = 0;
    glXQueryContext(display, SDL_GL_GetCurrentContext(), GLX_SCREEN, &screen);
    glXQueryContext(display, SDL_GL_GetCurrentContext(), GLX_FBCONFIG_ID, &id);
    if (purge && !offers_purge(glXQueryExtensionsString(display, screen)))
        return NULL;
    void **configs = glXChooseFBConfig(display, screen, (const int[]){GLX_FBCONFIG_ID, id, 0}, &count);
    const int attributes[][2] = {{GLX_MAJOR_VERSION, 4},
                                 {GLX_MINOR_VERSION, 5},
                                 {GLX_PROFILE_MASK, CORE_PROFILE},
                                 {GLX_FLAGS, debug},
                                 {GLX_RESET_NOTIFICATION, GLX_LOSE_CONTEXT_ON_RESET},
                                 {purge ? GLX_RESET_ON_PURGE : 0, 1},
                                 {0}};
    void *context = count ? glXCreateContextAttribsARB(display, configs[0], NULL, 1, (const int *)attributes) : NULL;
    free(configs); // which is all that XFree does
    return context;
}

static SDL_GLContext create_with_egl(bool purge, bool debug) {
    FUNCTION(void *, eglGetCurrentDisplay, void);
    FUNCTION(unsigned, eglQueryContext, void *, void *, int, int *);
    FUNCTION(const char *, eglQueryString, void *, int);
    FUNCTION(unsigned, eglChooseConfig, void *, const int *, void **, int, int *);
    FUNCTION(void *, eglCreateContext, void *, void *, void *, const int *);
    void *display = eglGetCurrentDisplay ? eglGetCurrentDisplay() : NULL, *config = NULL;
    if (!display || (purge && !offers_purge(eglQueryString(display, EGL_EXTENSIONS))))
        return NULL;
    int id = 0, count = 0;
    eglQueryContext(display, SDL_GL_GetCurrentContext(), EGL_CONFIG_ID, &id);
    eglChooseConfig(display, (const int[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    const int attributes[][2] = {{EGL_MAJOR_VERSION, 4},
                                 {EGL_MINOR_VERSION, 5},
                                 {EGL_PROFILE_MASK, CORE_PROFILE},
                                 {EGL_FLAGS, debug},
                                 {EGL_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET},
                                 {purge ? EGL_RESET_ON_PURGE : EGL_NONE, 1},
                                 {EGL_NONE}};
    return count ? eglCreateContext(display, config, NULL, (const int *)attributes) : NULL;
}

SDL_GLContext purge_context_create(bool purge, bool debug) {
    bool glx =
        !strcmp(SDL_GetCurrentVideoDriver(), "x11") && !SDL_GetHintBoolean(SDL_HINT_VIDEO_X11_FORCE_EGL, SDL_FALSE);
    return (glx ? create_with_glx : create_with_egl)(purge, debug);
}
