// Putting the bytes of a model's images into its document, and making new images where glTF wants another form.
#pragma once

#include "import/model_file.h"

// A member of each image that comes from outside the model's folder, with the name that the model gives its file.
// outside_pictures_review removes it.
#define TEXTURES_OUTSIDE "spraybake outside"

// Takes the bytes, which come from malloc, and removes the image's `uri`.
void textures_attach(document *document, cJSON *image, uint8_t *bytes, size_t size);

// The same for the file that the model calls `name`. One that is missing or is no image is a warning.
sb_result textures_attach_file(model_file *file, document *document, cJSON *image, const char *name, bool to_srgb,
                               sb_error *error);

// An image's bytes, which are NULL if it is missing.
document_view textures_content(const document *document, int64_t image);

enum {
    TEXTURES_LUMINANCE = 4,
    TEXTURES_COVERAGE, // alpha if the image has any, and otherwise luminance
};

// Where one channel of a combined image comes from.
typedef struct textures_channel {
    int image;   // or -1, which gives 255
    int channel; // 0 (red) to 3, or one of the two above
} textures_channel;

// Adds an RGBA image as large as the largest source. `combined` is -1, after a warning, if a source cannot be decoded.
sb_result textures_combine(model_file *file, document *document, const textures_channel channels[4], int *combined,
                           sb_error *error);

// These work out something from one image. They share a form, so that their results can be remembered together.
typedef sb_result textures_step(model_file *file, document *document, textures_channel source, int *result,
                                sb_error *error);

// Gives an image that needs no colour profile, which glTF's viewers ignore: the same one, or a new one.
textures_step textures_to_srgb;
// Gives 1 if a channel has areas that are neither clear nor opaque, and 0 if it is a cut-out.
textures_step textures_has_shades;
// Gives a normal map: the same image if it is one, and otherwise one for its heights. With a channel of -1 the file
// calls it a normal map, and only a grey one is taken for heights. The result is -1 for heights that cannot be decoded.
textures_step textures_to_normals;
