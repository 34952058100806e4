#include "paint/cutouts.h"

#include "base/memory.h"
#include "scene/image.h"

// An image that cannot be decoded counts as opaque, as it does when it is drawn.
static bool decode_alphas(cutout *cutout, const image *image) {
    uint8_t *pixels = NULL;
    sb_result result = image ? image_decode(image->bytes, image->size, &pixels, &cutout->width, &cutout->height, NULL)
                             : SB_ERROR_FORMAT;
    if (result == SB_ERROR_MEMORY)
        return false;
    if (result != SB_OK)
        cutout->width = cutout->height = 1;
    size_t count = (size_t)cutout->width * (size_t)cutout->height;
    cutout->alphas = memory_alloc(count);
    for (size_t i = 0; cutout->alphas && i < count; i++)
        cutout->alphas[i] = pixels ? pixels[4 * i + 3] : 255;
    memory_free(pixels);
    return cutout->alphas != NULL;
}

static bool upload(cutout *cutout, const gpu *gl, bool nearest) {
    static const GLint wraps[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    cutout->texture = gpu_texture(gl, GL_R8, cutout->width, cutout->height, 1);
    if (!cutout->texture)
        return false;
    gl->TextureSubImage2D(cutout->texture, 0, 0, 0, cutout->width, cutout->height, GL_RED, GL_UNSIGNED_BYTE,
                          cutout->alphas);
    gl->TextureParameteri(cutout->texture, GL_TEXTURE_WRAP_S, wraps[cutout->wraps[0]]);
    gl->TextureParameteri(cutout->texture, GL_TEXTURE_WRAP_T, wraps[cutout->wraps[1]]);
    gl->TextureParameteri(cutout->texture, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    gl->TextureParameteri(cutout->texture, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    return true;
}

sb_result cutouts_need(cutout_list *cutouts, const gpu *gl, const scene *scene, uint32_t index, const cutout **found,
                       sb_error *error) {
    if (!cutouts->items) {
        cutouts->items = memory_calloc(scene->look.materials.count, sizeof *cutouts->items);
        cutouts->count = cutouts->items ? scene->look.materials.count : 0;
    }
    if (!cutouts->items)
        return error_memory(error);
    cutout *cutout = &cutouts->items[index];
    const material *material = &scene->look.materials.items[index];
    *found = cutout;
    if (cutout->texture)
        return SB_OK;
    cutout->wraps[0] = material->color_map.wrap_u;
    cutout->wraps[1] = material->color_map.wrap_v;
    cutout->factor = material->color.w;
    cutout->cutoff = scene_hole_cutoff(material);
    const image *image = material->color_map.image < 0 ? NULL : &scene->look.images.items[material->color_map.image];
    if ((!cutout->alphas && !decode_alphas(cutout, image)) || !upload(cutout, gl, material->color_map.nearest))
        return error_set(error, SB_ERROR_MEMORY, "out of memory for the cut-outs of a material");
    return SB_OK;
}

void cutouts_free(cutout_list *cutouts, const gpu *gl) {
    for (size_t i = 0; i < cutouts->count; i++) {
        memory_free(cutouts->items[i].alphas);
        gpu_drop_texture(gl, &cutouts->items[i].texture);
    }
    memory_free(cutouts->items);
    *cutouts = (cutout_list){0};
}

void cutout_corners(const mesh *mesh, uint32_t triangle, vec3s corners[3]) {
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = mesh->triangles[triangle][i];
        vec2s uv = mesh->color_uvs ? mesh->color_uvs[vertex] : glms_vec2_zero();
        corners[i] = v3(uv.x, uv.y, mesh->colors ? mesh->colors[vertex].w : 1);
    }
}

static int wrap(int pixel, int size, wrap_mode mode) {
    if (pixel >= 0 && pixel < size)
        return pixel;
    if (mode == WRAP_CLAMP)
        return pixel < 0 ? 0 : size - 1;
    int period = mode == WRAP_MIRROR ? 2 * size : size, within = (pixel % period + period) % period;
    return within < size ? within : period - 1 - within;
}

bool cutout_is_hole(const cutout *cutout, vec3s at) {
    float x = glm_clamp(at.x * (float)cutout->width - 0.5f, -1e9f, 1e9f), left = floorf(x);
    float y = glm_clamp(at.y * (float)cutout->height - 0.5f, -1e9f, 1e9f), top = floorf(y), rows[2];
    int columns[2] = {wrap((int)left, cutout->width, cutout->wraps[0]),
                      wrap((int)left + 1, cutout->width, cutout->wraps[0])};
    for (int i = 0; i < 2; i++) {
        const uint8_t *row =
            cutout->alphas + (size_t)wrap((int)top + i, cutout->height, cutout->wraps[1]) * (size_t)cutout->width;
        rows[i] = glm_lerp(row[columns[0]], row[columns[1]], x - left);
    }
    return glm_lerp(rows[0], rows[1], y - top) * at.z * cutout->factor < cutout->cutoff * 255;
}
