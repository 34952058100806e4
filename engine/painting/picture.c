#include "painting/picture.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "scene/image.h"

sb_result picture_create(uint32_t number, const uint8_t *file, size_t size, picture **made, sb_error *error) {
    int width, height;
    uint8_t *pixels;
    TRY(image_measure(file, size, SB_MAX_STENCIL_SIZE, &width, &height, error));
    TRY(image_decode(file, size, &pixels, &width, &height, error));
    memory_free(pixels);
    if (!(*made = picture_hold(file, size)))
        return error_memory(error);
    (*made)->number = number, (*made)->width = width, (*made)->height = height;
    return SB_OK;
}

picture *picture_hold(const uint8_t *bytes, size_t size) {
    picture *made = memory_alloc(sizeof *made + size);
    if (!made)
        return NULL;
    *made = (picture){.references = 1, .hash = hash_bytes(0, bytes, size), .size = size};
    memcpy(made->file, bytes, size);
    return made;
}

stencil *stencil_create(picture *picture, sb_pose pose, float width, float height) {
    stencil *made = memory_alloc(sizeof *made);
    if (made)
        *made = (stencil){1, picture_retain(picture), pose, width, height};
    return made;
}

picture *picture_retain(picture *picture) {
    if (picture)
        picture->references++;
    return picture;
}

void picture_release(picture *picture) {
    if (picture && --picture->references == 0)
        memory_free(picture);
}

stencil *stencil_retain(stencil *stencil) {
    if (stencil)
        stencil->references++;
    return stencil;
}

void stencil_release(stencil *stencil) {
    if (!stencil || --stencil->references > 0)
        return;
    picture_release(stencil->picture);
    memory_free(stencil);
}
