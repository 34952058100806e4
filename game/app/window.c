#include "app/window.h"

#include "app/purge_context.h"
#include "base/basics.h"
#include "common/driver.h"

#include <SDL.h>
#include <spraybake/files.h>
#include <stb_image.h>

sb_gl_function window_load_gl(const char *name) {
    return __extension__(sb_gl_function) SDL_GL_GetProcAddress(name);
}

static void GLAD_API_PTR report_gl_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                           const GLchar *message, const void *user) {
    if (type != GL_DEBUG_TYPE_ERROR)
        return;
    ((window *)user)->gl_errors++;
    fprintf(stderr, "spraybake: OpenGL error: %s\n", message);
}

static bool make_context(window *window, int major, int minor, int profile) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, profile);
    window->context = SDL_GL_CreateContext(window->handle);
    return window->context && gladLoadGLContext(&window->gl, window_load_gl);
}

static sb_result explain_missing_gl(window *window, sb_error *error) {
    if (!window->handle || !(make_context(window, 3, 2, SDL_GL_CONTEXT_PROFILE_CORE) || make_context(window, 1, 0, 0)))
        return FAIL(error, SB_ERROR_GL, "OpenGL 4.5 is needed, but no OpenGL was found: %s. %s", SDL_GetError(),
                    system_gl_advice);
    return FAIL(error, SB_ERROR_GL, "OpenGL 4.5 is needed, but this is %s on %s. %s",
                (const char *)window->gl.GetString(GL_VERSION), (const char *)window->gl.GetString(GL_RENDERER),
                system_gl_advice);
}

static void set_icon(const window *window) {
    int width = 0, height = 0;
    stbi_uc *pixels = stbi_load(folders_asset("spraybake.png").text, &width, &height, NULL, 4);
    if (pixels) {
        SDL_Surface *icon =
            SDL_CreateRGBSurfaceWithFormatFrom(pixels, width, height, 32, 4 * width, SDL_PIXELFORMAT_RGBA32);
        SDL_SetWindowIcon(window->handle, icon);
        SDL_FreeSurface(icon);
    }
    stbi_image_free(pixels);
}

static sb_result start_sdl(window *window, sb_error *error) {
    driver_avoid_faults();
    SDL_SetHint(SDL_HINT_APP_NAME, "Spraybake");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // Otherwise Windows stretches the picture on a display that is scaled.
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2");
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return FAIL(error, SB_ERROR_GL, "there is no display to open a window on: %s", SDL_GetError());
    // SDL falls back on a driver that shows nothing, where the game would run unseen.
    if (!SDL_getenv("SDL_VIDEODRIVER") && !strcmp(SDL_GetCurrentVideoDriver(), "offscreen"))
        return FAIL(error, SB_ERROR_GL, "there is no display to open a window on; spraybake-cli works without one");
    pen_listen(&window->pen);
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_StopTextInput();
    return SB_OK;
}

// A driver without reset notification still gets a context.
static bool make_robust_context(window *window) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_LOSE_CONTEXT);
    bool robust = make_context(window, 4, 5, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    if (!robust)
        return make_context(window, 4, 5, SDL_GL_CONTEXT_PROFILE_CORE);
    // SDL may not have passed the attribute on, and then the context is replaced even without NVIDIA's extension.
    GLint strategy = 0;
    window->gl.GetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
    SDL_GLContext better = purge_context_create(true, window->debug);
    if (!better && strategy != GL_LOSE_CONTEXT_ON_RESET)
        better = purge_context_create(false, window->debug);
    if (!better)
        return true;
    bool current = SDL_GL_MakeCurrent(window->handle, better) == 0;
    SDL_GL_DeleteContext(current ? window->context : better);
    window->context = current ? better : window->context;
    return SDL_GL_MakeCurrent(window->handle, window->context) == 0;
}

sb_result window_renew_context(window *window, sb_error *error) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    window->context = NULL;
    window->lost = false;
    window->timer = (window_timer){0};
    if (!window->handle || !make_robust_context(window))
        return explain_missing_gl(window, error);
    if (window->debug) {
        window->gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        window->gl.DebugMessageCallback(report_gl_message, window);
    }
    SDL_GL_SetSwapInterval(1);
    return SB_OK;
}

bool window_is_lost(window *window) {
    // The driver reports a reset only until it has finished with it.
    window->lost = window->lost || window->gl.GetGraphicsResetStatus() != GL_NO_ERROR;
    return window->lost;
}

sb_result window_open(window *window, int width, int height, bool debug, sb_error *error) {
    *window = (struct window){.debug = debug};
    RETURN_IF_FAILED(start_sdl(window, error));
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, debug ? SDL_GL_CONTEXT_DEBUG_FLAG : 0);
    window->handle = SDL_CreateWindow("Spraybake", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    RETURN_IF_FAILED(window_renew_context(window, error));
    set_icon(window);
    window_measure(window);
    return SB_OK;
}

void window_close(window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

bool window_measure(window *window) {
    SDL_GL_GetDrawableSize(window->handle, &window->width, &window->height);
    window->width = SDL_max(window->width, 1);
    window->height = SDL_max(window->height, 1);
    return !(SDL_GetWindowFlags(window->handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
}

void window_set_pointer(const window *window, bool captured, bool visible) {
    if (!captured && SDL_GetRelativeMouseMode()) {
        // SDL puts the pointer where it was last told to, as it lets go.
        int width = 0, height = 0;
        SDL_GetWindowSize(window->handle, &width, &height);
        SDL_WarpMouseInWindow(window->handle, width / 2, height / 2);
    }
    if (captured != (bool)SDL_GetRelativeMouseMode())
        SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
    SDL_ShowCursor(visible);
}

sb_result window_save_picture(const window *window, const char *file, sb_error *error) {
    size_t row = 3 * (size_t)window->width;
    uint8_t *pixels = malloc(row * (size_t)window->height);
    if (!pixels)
        return FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", file);
    window->gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; y < window->height; y++)
        window->gl.ReadPixels(0, window->height - 1 - y, window->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                              pixels + row * (size_t)y);
    sb_result result = sb_write_png(file, pixels, window->width, window->height, 3, error);
    free(pixels);
    return result;
}

void window_timer_begin(window_timer *timer, const GladGLContext *gl) {
    if (!timer->query)
        gl->CreateQueries(GL_TIME_ELAPSED, 1, &timer->query);
    timer->running = !timer->waiting;
    if (timer->running)
        gl->BeginQuery(GL_TIME_ELAPSED, timer->query);
}

void window_timer_end(window_timer *timer, const GladGLContext *gl) {
    if (timer->running)
        gl->EndQuery(GL_TIME_ELAPSED);
    timer->waiting |= timer->running;
    timer->running = false;
}

bool window_timer_poll(window_timer *timer, const GladGLContext *gl) {
    GLint available = 0;
    if (timer->waiting)
        gl->GetQueryObjectiv(timer->query, GL_QUERY_RESULT_AVAILABLE, &available);
    if (!available)
        return false;
    GLuint64 nanoseconds = 0;
    gl->GetQueryObjectui64v(timer->query, GL_QUERY_RESULT, &nanoseconds);
    timer->seconds = (float)nanoseconds / 1e9f;
    timer->waiting = false;
    return true;
}
