// Depth of field, as a post-process. The blur is gathered in a copy of the picture that is just large enough for it, so
// it looks alike at any resolution.
#pragma once

#include "render/render_context.h"
#include "render/render_target.h"

// A zeroed one is valid.
typedef struct defocus {
    render_target small, blurred;
    render_target result; // as large as the picture
} defocus;

// Draws `picture`, whose depth must be a texture, into `result` with the view's blur and focus.
sb_result defocus_apply(defocus *defocus, render_context *context, const sb_view *view, const render_target *picture,
                        sb_error *error);
void defocus_free(defocus *defocus, const gpu *gl);
