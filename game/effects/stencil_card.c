#include "effects/stencil_card.h"

#include "base/basics.h"
#include "base/image.h"
#include "gpu/program.h"
#include "shaders/effects/grid_mesh.vert.h"
#include "shaders/effects/stencil_card.frag.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

#define CURVED_DEPTH_BIAS 0.025f // of the width; between its points a curved card cuts into the surface

enum { SIZE = STENCIL_CARD_STAIN_SIZE };

static void upload_rows(const stencil_card *card, const GladGLContext *gl, int first, int count) {
    gl->TextureSubImage2D(card->face, 0, 0, first, SIZE, count, GL_RGB, GL_FLOAT, &card->stains[first * SIZE]);
}

// Brown paper over flutes, darker where hands have held its edges.
static void clean_face(stencil_card *card, const GladGLContext *gl) {
    unsigned random = 1;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            float edge = SIZE / 2.0f - fmaxf(fabsf((float)x - (SIZE - 1) / 2.0f), fabsf((float)y - (SIZE - 1) / 2.0f));
            float fibres = 0.05f * random_share(&random), flutes = x % 3 ? 0.03f : 0;
            float shade = 0.94f + fibres + flutes - 0.25f * expf(-edge) - 0.08f * expf(-edge / 10);
            card->stains[y * SIZE + x] = glms_vec3_scale((vec3s){{0.78f, 0.63f, 0.44f}}, shade);
        }
    upload_rows(card, gl, 0, SIZE);
}

sb_result stencil_card_create(stencil_card *card, const GladGLContext *gl, sb_error *error) {
    card->face = image_make_texture(gl, GL_RGBA8, SIZE, SIZE, GL_LINEAR);
    card->holes = image_make_texture(gl, GL_R8, 1, 1, GL_LINEAR);
    gl->ClearTexImage(card->holes, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    clean_face(card, gl);
    program_def def = {
        .name = "stencil", .vertex = shader_effects_grid_mesh_vert, .fragment = shader_effects_stencil_card_frag};
    return program_build(gl, &def, &card->program, error);
}

void stencil_card_destroy(stencil_card *card, const GladGLContext *gl) {
    gl->DeleteProgram(card->program);
    gl->DeleteTextures(1, &card->holes);
    gl->DeleteTextures(1, &card->face);
}

// Turns pairs of grey and alpha, in place, into one byte each that is 255 in a hole.
static void find_holes(uint8_t *pixels, size_t count) {
    bool transparent = false;
    for (size_t i = 0; i < count; i++)
        transparent |= pixels[2 * i + 1] < 128;
    for (size_t i = 0; i < count; i++)
        pixels[i] = transparent ? pixels[2 * i + 1] : (uint8_t)(255 - pixels[2 * i]);
}

sb_result stencil_card_cut(stencil_card *card, const GladGLContext *gl, const uint8_t *png, size_t png_size,
                           sb_error *error) {
    int width = 0, height = 0;
    if (png_size > INT_MAX || !stbi_info_from_memory(png, (int)png_size, &width, &height, NULL))
        return FAIL(error, SB_ERROR_FORMAT, "the stencil's picture is not a PNG");
    if (width > SB_MAX_STENCIL_SIZE || height > SB_MAX_STENCIL_SIZE)
        return FAIL(error, SB_ERROR_LIMIT, "the stencil's picture is over %d pixels a side", SB_MAX_STENCIL_SIZE);
    uint8_t *pixels = stbi_load_from_memory(png, (int)png_size, &width, &height, NULL, 2);
    if (!pixels)
        return FAIL(error, SB_ERROR_FORMAT, "the stencil's picture is damaged");
    find_holes(pixels, (size_t)width * (size_t)height);

    gl->DeleteTextures(1, &card->holes);
    card->holes = image_make_texture(gl, GL_R8, width, height, GL_LINEAR_MIPMAP_NEAREST);
    GLint alignment = 0;
    gl->GetIntegerv(GL_UNPACK_ALIGNMENT, &alignment);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TextureSubImage2D(card->holes, 0, 0, 0, width, height, GL_RED, GL_UNSIGNED_BYTE, pixels);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    gl->GenerateTextureMipmap(card->holes);
    stbi_image_free(pixels);
    clean_face(card, gl);
    return SB_OK;
}

// The first of the face's texels at or after this distance from the middle of a side of this length.
static int texel_at(float distance, float side) {
    return (int)ceilf(glm_clamp((distance / side + 0.5f) * SIZE - 0.5f, 0, SIZE));
}

static float texel_middle(int texel, float side) {
    return (((float)texel + 0.5f) / SIZE - 0.5f) * side;
}

void stencil_card_stain(stencil_card *card, const GladGLContext *gl, const sb_world_info *world,
                        const projection_cone *cone, vec3s color, float amount) {
    float width = world->stencil_width, height = world->stencil_height;
    sb_pose pose = world->stencil_pose;
    vec3s from = vec_turn_back(pose.rotation, glms_vec3_sub(cone->from, vec_in(pose.position)));
    vec3s axis = vec_turn_back(pose.rotation, cone->axis);
    float depth = -from.z / axis.z;
    if (!(depth > 0 && depth < 1.1f * cone->depth))
        return;
    vec3s center = vec_along(from, axis, depth);
    float radius = fmaxf(depth * glms_vec3_norm(cone->wide), 1.5f * fmaxf(width, height) / SIZE);
    int bottom = texel_at(center.y - radius, height), top = texel_at(center.y + radius, height);
    int left = texel_at(center.x - radius, width), right = texel_at(center.x + radius, width);
    for (int y = bottom; y < top; y++)
        for (int x = left; x < right; x++) {
            float out = hypotf(texel_middle(x, width) - center.x, texel_middle(y, height) - center.y);
            float film = amount * 3 / (GLM_PIf * radius * radius) * glm_pow2(fmaxf(0, 1 - glm_pow2(out / radius)));
            card->stains[y * SIZE + x] = glms_vec3_lerp(color, card->stains[y * SIZE + x], expf(-film));
        }
    if (top > bottom)
        upload_rows(card, gl, bottom, top - bottom);
}

void stencil_card_draw(const stencil_card *card, const GladGLContext *gl, const projection_camera *camera,
                       const surface_grid_mesh *mesh, const surface_grid *grid, float light, float opacity) {
    vec3s normal = glms_quat_rotatev(quat_in(grid->pose.rotation), GLMS_ZUP);
    if (glms_vec3_dot(normal, glms_vec3_sub(camera->eye, vec_in(grid->pose.position))) < 0)
        normal = glms_vec3_negate(normal);
    gl->UseProgram(card->program);
    gl->Uniform1f(2, light * (0.85f + 0.3f * fmaxf(0, glms_vec3_dot(normal, camera->to_sun))));
    gl->Uniform1f(3, opacity);
    gl->BindTextureUnit(0, card->holes);
    gl->BindTextureUnit(1, card->face);
    surface_grid_mesh_draw(mesh, gl, camera, grid, grid->curved ? CURVED_DEPTH_BIAS * grid->width : 0);
}
