#include "session/photo_file.h"

#include "base/basics.h"

#include <spraybake/files.h>

static int write_png(void *user) {
    photo_file *photo = user;
    photo->error.code =
        sb_write_png(photo->out.text, photo->pixels, photo->width, photo->height, photo->channels, &photo->error);
    SDL_AtomicSet(&photo->written, true);
    return 0;
}

sb_result photo_file_start(photo_file *photo, sb_renderer *renderer, const sb_view *view, const char *out,
                           sb_error *error) {
    RETURN_IF_FAILED(folders_make(path_parent(out).text, error));
    *photo = (photo_file){.out = path_format("%s", out),
                          .width = view->width,
                          .height = view->height,
                          .channels = view->paint_only ? 4 : 3};
    photo->pixels = malloc((size_t)photo->width * (size_t)photo->height * (size_t)photo->channels);
    sb_result result =
        photo->pixels ? sb_render_pixels(renderer, view, photo->pixels, error)
                      : FAIL(error, SB_ERROR_MEMORY, "out of memory for %d × %d pixels", view->width, view->height);
    if (result == SB_OK && !(photo->thread = SDL_CreateThread(write_png, "photo", photo)))
        result = FAIL(error, SB_ERROR_MEMORY, "%s cannot be written: %s", out, SDL_GetError());
    if (result != SB_OK)
        free(photo->pixels);
    return result;
}

bool photo_file_is_written(photo_file *photo) {
    return SDL_AtomicGet(&photo->written);
}

sb_result photo_file_finish(photo_file *photo, sb_error *error) {
    SDL_WaitThread(photo->thread, NULL);
    free(photo->pixels);
    photo->thread = NULL;
    *error = photo->error;
    return error->code;
}
