// The public calls that read paint back from the GPU.
#include "world/world.h"

#include "base/color.h"
#include "gpu/state.h"

#include <stdlib.h>

static sb_result update_for_reading(sb_world *world, sb_object handle, const void *result, object **object,
                                    sb_error *error) {
    TRY(world_need_gl(world, error));
    TRY(world_need_object(world, handle, object, error));
    return result ? sb_update(world, error) : error_set(error, SB_ERROR_ARGUMENT, "there is no place for the result");
}

static void read_texels(const sb_world *world, const object *object, texel_rect rect, uint16_t *texels) {
    GLuint texture = world_canvas(world, object->info.index).paint;
    size_t size = (size_t)rect.width * (size_t)rect.height * 4 * sizeof *texels;
    if (!texture) {
        memset(texels, 0, size);
        return;
    }
    host_state host;
    state_borrow(&world->gl, &host);
    world->gl.GetTextureSubImage(texture, 0, rect.x, rect.y, 0, rect.width, rect.height, 1, GL_RGBA, GL_UNSIGNED_SHORT,
                                 (GLsizei)size, texels);
    state_return(&world->gl, &host);
}

static int texel_at(float coordinate, int size) {
    return (int)glm_clamp(coordinate * (float)size, 0, (float)size - 1);
}

sb_result sb_read_canvas(sb_world *world, sb_object handle, uint16_t *texels, sb_error *error) {
    object *object;
    TRY(update_for_reading(world, handle, texels, &object, error));
    read_texels(world, object, (texel_rect){0, 0, object->info.width, object->info.height}, texels);
    return SB_OK;
}

sb_result sb_paint_at(sb_world *world, sb_object handle, float u, float v, sb_paint *paint, sb_error *error) {
    object *object;
    if (!isfinite(u) || !isfinite(v))
        return error_set(error, SB_ERROR_ARGUMENT, "the paint UVs must be finite");
    TRY(update_for_reading(world, handle, paint, &object, error));
    uint16_t texel[4];
    read_texels(world, object, (texel_rect){texel_at(u, object->info.width), texel_at(v, object->info.height), 1, 1},
                texel);
    *paint = (sb_paint){.cover = (float)texel[3] / UINT16_MAX};
    for (int c = 0; c < 3 && texel[3] > 0; c++)
        paint->color =
            paint->color << 8 | (sb_color)lroundf(255 * color_to_srgb(fminf((float)texel[c] / (float)texel[3], 1)));
    return SB_OK;
}

// Bounds on linear, straight colour.
typedef struct color_range {
    float low[3], high[3];
} color_range;

static bool covered(const uint16_t *texel, const color_range *range) {
    bool within = texel[3] > UINT16_MAX / 2;
    for (int c = 0; c < 3; c++)
        within &=
            (float)texel[c] >= range->low[c] * (float)texel[3] && (float)texel[c] <= range->high[c] * (float)texel[3];
    return within;
}

// Tries points that are spread evenly over the triangle, about one to four texels.
static double covered_share(const surface *surface, uint32_t triangle, const uint16_t *texels,
                            const color_range *range) {
    const uint32_t *vertices = surface->mesh.triangles[triangle];
    vec2s first = surface->paint_uvs[vertices[0]];
    vec2s a = glms_vec2_sub(surface->paint_uvs[vertices[1]], first);
    vec2s b = glms_vec2_sub(surface->paint_uvs[vertices[2]], first);
    int points = 1 + (int)(fmin(fabs((double)glms_vec2_cross(a, b)), 2) * surface->width * surface->height / 8),
        hits = 0;
    double s = 1.0 / 3, t = 1.0 / 3;
    for (int i = 0; i < points; i++) {
        float along_a = (float)(s + t > 1 ? 1 - s : s), along_b = (float)(s + t > 1 ? 1 - t : t);
        int x = texel_at(first.x + a.x * along_a + b.x * along_b, surface->width);
        int y = texel_at(first.y + a.y * along_a + b.y * along_b, surface->height);
        hits += covered(&texels[4 * ((size_t)y * (size_t)surface->width + (size_t)x)], range);
        s += s < 1 - 0.7548776662 ? 0.7548776662 : 0.7548776662 - 1;
        t += t < 1 - 0.5698402910 ? 0.5698402910 : 0.5698402910 - 1;
    }
    return (double)hits / points;
}

sb_result sb_coverage(sb_world *world, sb_object handle, sb_color color, float tolerance, float *share,
                      sb_error *error) {
    object *object;
    if (!(tolerance >= 0))
        return error_set(error, SB_ERROR_ARGUMENT, "the tolerance must be 0 or more");
    TRY(update_for_reading(world, handle, share, &object, error));
    *share = 0;
    if (!world_canvas(world, object->info.index).paint)
        return SB_OK;
    const surface *surface = &object->shape->surface;
    uint16_t *texels = malloc((size_t)surface->width * (size_t)surface->height * 4 * sizeof *texels);
    if (!texels)
        return error_memory(error);
    read_texels(world, object, (texel_rect){0, 0, surface->width, surface->height}, texels);
    color_range range;
    for (int c = 0; c < 3; c++) {
        range.low[c] = color_to_linear(color_channel(color, c) - tolerance - 0.5f / 255);
        range.high[c] = color_to_linear(color_channel(color, c) + tolerance + 0.5f / 255);
    }
    double hit = 0, all = 0;
    for (uint32_t t = 0; t < surface->mesh.triangle_count; t++) {
        vec3s face = mesh_face(&surface->mesh, t);
        double area = glms_vec3_dot(face, v3_unit(face));
        hit += area * covered_share(surface, t, texels, &range);
        all += area;
    }
    free(texels);
    *share = (float)(hit / all);
    return SB_OK;
}
