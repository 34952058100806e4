#include "paint/depth.h"

#include "gpu/program.h"
#include "shaders/paint/depth.frag.h"
#include "shaders/paint/depth.vert.h"

#include <stdlib.h>

#define TEXELS_A_PIXEL 1.5f
// Vertices are rounded to this grid here, so that moving a square by whole pixels changes nothing else.
#define STEPS_A_PIXEL 256.0f

enum { LEAST_SIZE = 16, ENOUGH_SIZE = 320, MOST_VERTICES = 1 << 18 };

int depth_size_for(const survey *survey) {
    float for_farthest = LEAST_SIZE, for_nearest = FLT_MAX;
    for (size_t t = 0; t < survey->targets.count; t++) {
        const survey_target *target = &survey->targets.items[t];
        float least_w = FLT_MAX, most_w = 0;
        for (const facet *facet = &survey->facets.items[target->first_facet], *end = facet + target->facet_count;
             facet < end; facet++)
            if (facet->front && facet->corner_count)
                least_w = glm_min(least_w, facet->least_w), most_w = glm_max(most_w, facet->least_w);
        float pixels = 2 * SURVEY_WINDOW * target->cone.spread.x /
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

// On a dense mesh about half of the facets fall between the pixels' centres.
static inline bool misses_pixels(const vec2s *at, int count, vec2s low, vec2s high) {
    int left = (int)(low.x + 0.498f), top = (int)(low.y + 0.498f);
    int columns = (int)(high.x + 0.5f) - left, rows = (int)(high.y + 0.5f) - top;
    if (count > 3 || columns * rows != 1)
        return columns * rows == 0;
    vec2s center = {{(float)left + 0.5f, (float)top + 0.5f}};
    vec2s a = glms_vec2_sub(at[0], center), b = glms_vec2_sub(at[1], center), c = glms_vec2_sub(at[2], center);
    vec3s turns = v3(glms_vec2_cross(a, b), glms_vec2_cross(b, c), glms_vec2_cross(c, a));
    return glms_vec3_min(turns) < 0 && glms_vec3_max(turns) > 0;
}

static void add_facet(depth_atlas *atlas, const survey *survey, const facet *facet, depth_square square) {
    const survey_corner *corners = &survey->corners.items[facet->first_corner];
    float size = (float)square.size, scale = size / (2 * SURVEY_WINDOW);
    vec2s at[8] = {0}, low = {{size, size}}, high = {{0, 0}};
    for (int i = 0; i < facet->corner_count; i++) {
        at[i] = (vec2s){{snap(corners[i].u * scale + size / 2, size), snap(corners[i].v * scale + size / 2, size)}};
        low = glms_vec2_minv(low, at[i]), high = glms_vec2_maxv(high, at[i]);
    }
    if (misses_pixels(at, facet->corner_count, low, high))
        return;
    depth_vertex vertex = {
        .slope = glms_vec2_scale(facet->slope, 1 / scale),
        .w = survey_plane_w(survey, facet, (at[0].x - size / 2) / scale, (at[0].y - size / 2) / scale),
        .least_w = facet->least_w,
        .most_w = facet->most_w};
    // The first corner goes last in each triangle, where GL takes flat values from.
    for (int i = 2; i < facet->corner_count; i++)
        for (int k = 0; k < 3; k++) {
            vertex.at = glms_vec2_add(at[k == 2 ? 0 : i - 1 + k], (vec2s){{(float)square.x, (float)square.y}});
            atlas->vertices.items[atlas->vertices.count++] = vertex;
        }
}

bool depth_add(depth_atlas *atlas, const survey *survey, int size, depth_square *square) {
    *square = next_square(atlas, size);
    atlas->x = square->x + size;
    atlas->y = square->y;
    atlas->bottom = square->y + size > atlas->bottom ? square->y + size : atlas->bottom;
    for (const facet *facet = survey->facets.items; facet < survey->facets.items + survey->facets.count; facet++) {
        if (!array_reserve(&atlas->vertices, 3 * (size_t)facet->corner_count))
            return false;
        if (facet->corner_count)
            add_facet(atlas, survey, facet, *square);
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

sb_result depth_draw(depth_atlas *atlas, const gpu *gl, sb_error *error) {
    int width = atlas->y > 0 ? DEPTH_SIZE : atlas->x, height = atlas->bottom;
    size_t count = atlas->vertices.count;
    atlas->x = atlas->y = atlas->bottom = 0;
    atlas->vertices.count = 0;
    if (!atlas->texture)
        TRY(make_objects(atlas, gl, error));
    if (height == 0)
        return SB_OK;
    gl->ClearTexSubImage(atlas->texture, 0, 0, 0, 0, width, height, 1, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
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
    *atlas = (depth_atlas){0};
}
