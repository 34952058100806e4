#include "paint/depth.h"

#include "gpu/program.h"
#include "shaders/paint/depth.frag.h"
#include "shaders/paint/depth.vert.h"

#include <stdlib.h>

#define TEXELS_A_PIXEL 1.5f
// Vertices are rounded to this grid here, so that moving a square by whole pixels changes nothing else.
#define STEPS_A_PIXEL 256.0f
#define DEPTH_OF_NEARNESS 0x1p-60f // as in shaders/paint/depth.glsl

enum { LEAST_SIZE = 16, ENOUGH_SIZE = 320, SPECK_SIDE = 7, MOST_VERTICES = 1 << 18 };
// The padding takes the last lanes of a row, and keeps rows from competing for the same lines of the cache.
enum { SPECK_ROW = DEPTH_SIZE + 16 };

int depth_size_for(const cone_cull *cone_cull) {
    float for_farthest = LEAST_SIZE, for_nearest = FLT_MAX;
    for (size_t t = 0; t < cone_cull->targets.count; t++) {
        const cone_cull_target *target = &cone_cull->targets.items[t];
        float least_w = FLT_MAX, most_w = 0;
        for (const facet *facet = &cone_cull->facets.items[target->first_facet], *end = facet + target->facet_count;
             facet < end; facet++)
            if (facet->front && facet->corner_count)
                least_w = glm_min(least_w, facet->least_w), most_w = glm_max(most_w, facet->least_w);
        float pixels = 2 * CONE_CULL_WINDOW * target->cone.spread.x /
                       (TEXELS_A_PIXEL * surface_texel_size(&target->object->shape->surface));
        for_farthest = fmaxf(for_farthest, pixels / least_w);
        for_nearest = fminf(for_nearest, pixels / most_w);
    }
    // Paint that carries far past the nearest receiver is thin, and its shadows may be softer.
    float size = fminf(fminf(for_farthest, fmaxf(4 * for_nearest, ENOUGH_SIZE)), DEPTH_SIZE);
    return (int)ceilf(size / 4) * 4;
}

static depth_square next_square(const depth_atlas *atlas, int size) {
    return atlas->x + size <= DEPTH_SIZE ? (depth_square){atlas->x, atlas->y, size}
                                         : (depth_square){0, atlas->bottom, size};
}

bool depth_has_room(const depth_atlas *atlas, int size) {
    return next_square(atlas, size).y + size <= DEPTH_SIZE && atlas->vertices.count < MOST_VERTICES;
}

static inline float snap(float pixels, float size) {
    return (float)(int)(glm_clamp(pixels, 0, size) * STEPS_A_PIXEL + 0.5f) / STEPS_A_PIXEL;
}

// The pixels whose centres are within a facet's bounds.
typedef struct pixel_rect {
    int left, top, columns, rows;
} pixel_rect;

// Four pixels at a time, in loops that the compiler turns into vector code. Those beyond the bounds are not covered.
// On the grid of `snap` the products are exact, so no pixel falls between two triangles.
static inline void fill_triangle(float *restrict square, pixel_rect rect, vec2s a, vec2s b, vec2s c,
                                 depth_vertex plane) {
    static const float centers[4] = {0.5f, 1.5f, 2.5f, 3.5f};
    for (int left = rect.left; left < rect.left + rect.columns; left += 4)
        for (int y = rect.top; y < rect.top + rect.rows; y++) {
            float *pixels = &square[y * SPECK_ROW + left], row = (float)y + 0.5f;
            float ay = a.y - row, by = b.y - row, cy = c.y - row;
            for (int lane = 0; lane < 4; lane++) {
                float x = (float)left + centers[lane], ax = a.x - x, bx = b.x - x, cx = c.x - x;
                float first = ax * by - ay * bx, second = bx * cy - by * cx, third = cx * ay - cy * ax;
                int turns_left = (first > 0) | (second > 0) | (third > 0);
                int turns_right = (first < 0) | (second < 0) | (third < 0);
                float w = glm_clamp(plane.w - ax * plane.slope.x - ay * plane.slope.y, plane.least_w, plane.most_w);
                pixels[lane] = glm_max(pixels[lane], w * ((float)(turns_left ^ turns_right) * DEPTH_OF_NEARNESS));
            }
        }
}

static void add_facet(depth_atlas *atlas, const cone_cull *cone_cull, const facet *facet, depth_square square) {
    const cone_cull_corner *corners = &cone_cull->corners.items[facet->first_corner];
    float size = (float)square.size, scale = size / (2 * CONE_CULL_WINDOW), per_scale = 2 * CONE_CULL_WINDOW / size;
    vec2s at[CONE_CULL_MOST_CORNERS] = {0}, low = {{size, size}}, high = {{0, 0}};
    for (int i = 0; i < facet->corner_count; i++) {
        at[i] = (vec2s){{snap(corners[i].u * scale + size / 2, size), snap(corners[i].v * scale + size / 2, size)}};
        low = glms_vec2_minv(low, at[i]), high = glms_vec2_maxv(high, at[i]);
    }
    pixel_rect rect = {(int)(low.x + 0.498f), (int)(low.y + 0.498f), (int)(high.x + 0.5f), (int)(high.y + 0.5f)};
    rect.columns -= rect.left, rect.rows -= rect.top;
    if (rect.columns * rect.rows == 0)
        return;
    depth_vertex vertex = {
        .slope = glms_vec2_scale(facet->slope, per_scale),
        .w = cone_cull_plane_w(cone_cull, facet, (at[0].x - size / 2) * per_scale, (at[0].y - size / 2) * per_scale),
        .least_w = facet->least_w,
        .most_w = facet->most_w};
    bool speck = rect.columns <= SPECK_SIDE && rect.rows <= SPECK_SIDE;
    atlas->has_specks |= speck;
    for (int i = 2; i < facet->corner_count && speck; i++)
        fill_triangle(&atlas->specks[square.y * SPECK_ROW + square.x], rect, at[0], at[i - 1], at[i], vertex);
    // The first corner goes last in each triangle, where GL takes flat values from.
    for (int i = 2; i < facet->corner_count && !speck; i++)
        for (int k = 0; k < 3; k++) {
            vertex.at = glms_vec2_add(at[k == 2 ? 0 : i - 1 + k], (vec2s){{(float)square.x, (float)square.y}});
            atlas->vertices.items[atlas->vertices.count++] = vertex;
        }
}

bool depth_add(depth_atlas *atlas, const cone_cull *cone_cull, int size, depth_square *square) {
    if (!atlas->specks && !(atlas->specks = calloc((size_t)SPECK_ROW * DEPTH_SIZE, sizeof *atlas->specks)))
        return false;
    *square = next_square(atlas, size);
    atlas->x = square->x + size;
    atlas->y = square->y;
    atlas->bottom = square->y + size > atlas->bottom ? square->y + size : atlas->bottom;
    for (const facet *facet = cone_cull->facets.items; facet < cone_cull->facets.items + cone_cull->facets.count;
         facet++) {
        if (!array_reserve(&atlas->vertices, 3 * (size_t)facet->corner_count))
            return false;
        if (facet->corner_count)
            add_facet(atlas, cone_cull, facet, *square);
    }
    return true;
}

static sb_result make_objects(depth_atlas *atlas, const gpu *gl, sb_error *error) {
    program_def def = {.name = "depth", .vertex = shader_paint_depth_vert, .fragment = shader_paint_depth_frag};
    if (!atlas->program)
        TRY(program_build(gl, &def, &atlas->program, error));
    atlas->texture = gpu_texture(gl, GL_DEPTH_COMPONENT32F, DEPTH_SIZE, DEPTH_SIZE, 1);
    if (!atlas->texture)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the depth map");
    gl->CreateFramebuffers(1, &atlas->framebuffer);
    gl->NamedFramebufferTexture(atlas->framebuffer, GL_DEPTH_ATTACHMENT, atlas->texture, 0);
    gl->NamedFramebufferDrawBuffer(atlas->framebuffer, GL_NONE);
    gl->CreateBuffers(1, &atlas->buffer);
    gl->CreateVertexArrays(1, &atlas->vertex_array);
    gl->VertexArrayVertexBuffer(atlas->vertex_array, 0, atlas->buffer, 0, sizeof(depth_vertex));
    for (GLuint i = 0; i < 2; i++) {
        gl->EnableVertexArrayAttrib(atlas->vertex_array, i);
        gl->VertexArrayAttribBinding(atlas->vertex_array, i, 0);
        gl->VertexArrayAttribFormat(atlas->vertex_array, i, i ? 3 : 4, GL_FLOAT, GL_FALSE,
                                    i ? offsetof(depth_vertex, w) : 0);
    }
    return SB_OK;
}

static void start_picture(depth_atlas *atlas, const gpu *gl, int width, int height) {
    if (atlas->texture && !atlas->has_specks)
        gl->ClearTexSubImage(atlas->texture, 0, 0, 0, 0, width, height, 1, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    if (atlas->texture && atlas->has_specks) {
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, SPECK_ROW);
        gl->TextureSubImage2D(atlas->texture, 0, 0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, atlas->specks);
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    }
    for (int y = 0; y < height && atlas->has_specks; y++)
        memset(&atlas->specks[y * SPECK_ROW], 0, (size_t)width * sizeof *atlas->specks);
    atlas->has_specks = false;
}

sb_result depth_draw(depth_atlas *atlas, const gpu *gl, sb_error *error) {
    sb_result result = atlas->texture ? SB_OK : make_objects(atlas, gl, error);
    if (atlas->bottom > 0)
        start_picture(atlas, gl, atlas->y > 0 ? DEPTH_SIZE : atlas->x, atlas->bottom);
    size_t count = atlas->vertices.count;
    atlas->x = atlas->y = atlas->bottom = 0;
    atlas->vertices.count = 0;
    if (result != SB_OK || count == 0)
        return result;
    gl->NamedBufferData(atlas->buffer, (GLsizeiptr)(count * sizeof(depth_vertex)), atlas->vertices.items,
                        GL_STREAM_DRAW);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, atlas->framebuffer);
    gl->ViewportIndexedf(0, 0, 0, DEPTH_SIZE, DEPTH_SIZE);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_GREATER);
    gl->UseProgram(atlas->program);
    gl->Uniform1f(0, 2.0f / DEPTH_SIZE);
    gl->BindVertexArray(atlas->vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    return SB_OK;
}

void depth_free(depth_atlas *atlas, const gpu *gl) {
    gl->DeleteProgram(atlas->program);
    gl->DeleteFramebuffers(1, &atlas->framebuffer);
    gl->DeleteVertexArrays(1, &atlas->vertex_array);
    gl->DeleteBuffers(1, &atlas->buffer);
    gpu_drop_texture(gl, &atlas->texture);
    free(atlas->vertices.items);
    free(atlas->specks);
    *atlas = (depth_atlas){0};
}
