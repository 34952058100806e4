#include "paint/depth.h"

#include "gpu/program.h"
#include "shaders/paint/depth.frag.h"
#include "shaders/paint/depth.vert.h"

#include <stdlib.h>

#define TEXELS_A_PIXEL 1.5f
// Vertices are rounded to this grid here, so that moving a square by whole pixels changes nothing else.
#define STEPS_A_PIXEL 256.0f

enum { LEAST_SIZE = 16, MOST_VERTICES = 1 << 18 };

int depth_size_for(const survey *survey) {
    float most = LEAST_SIZE;
    for (const survey_target *target = survey->targets.items; target < survey->targets.items + survey->targets.count;
         target++) {
        float farthest = FLT_MAX;
        for (uint32_t i = target->first_facet; i < target->first_facet + target->facet_count; i++)
            if (survey->facets.items[i].front && survey->facets.items[i].corner_count)
                farthest = glm_min(farthest, survey->facets.items[i].least_w);
        float width = 2 * SURVEY_WINDOW * target->cone.spread.x / farthest;
        most = fmaxf(most, width / (TEXELS_A_PIXEL * surface_texel_size(&target->object->shape->surface)));
    }
    return (int)ceilf(fminf(most, DEPTH_SIZE) / 4) * 4;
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

// True if no pixel's centre lies from `low` to `high`, which are 0 or more.
static inline bool between_centers(float low, float high) {
    return (int)(low + 0.498f) == (int)(high + 0.5f);
}

static void add_facet(depth_atlas *atlas, const survey *survey, const facet *facet, depth_square square) {
    const survey_corner *corners = &survey->corners.items[facet->first_corner];
    float size = (float)square.size, scale = size / (2 * SURVEY_WINDOW);
    vec2s at[8] = {0}, low = {{size, size}}, high = {{0, 0}};
    for (int i = 0; i < facet->corner_count; i++) {
        at[i] = (vec2s){{snap(corners[i].u * scale + size / 2, size), snap(corners[i].v * scale + size / 2, size)}};
        low = glms_vec2_minv(low, at[i]), high = glms_vec2_maxv(high, at[i]);
    }
    if (between_centers(low.x, high.x) || between_centers(low.y, high.y))
        return;
    depth_vertex vertex = {.slope = glms_vec2_scale(facet->slope, 1 / scale),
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
    atlas->texture = gpu_texture(gl, GL_R32F, DEPTH_SIZE, DEPTH_SIZE, 1);
    if (!atlas->texture)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the depth map");
    gl->CreateFramebuffers(1, &atlas->framebuffer);
    gl->NamedFramebufferTexture(atlas->framebuffer, GL_COLOR_ATTACHMENT0, atlas->texture, 0);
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
    gl->ClearTexSubImage(atlas->texture, 0, 0, 0, 0, width, height, 1, GL_RED, GL_FLOAT, NULL);
    gl->NamedBufferData(atlas->buffer, (GLsizeiptr)(count * sizeof(depth_vertex)), atlas->vertices.items,
                        GL_STREAM_DRAW);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, atlas->framebuffer);
    gl->ViewportIndexedf(0, 0, 0, DEPTH_SIZE, DEPTH_SIZE);
    gl->Enablei(GL_BLEND, 0);
    gl->BlendEquationi(0, GL_MAX);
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
