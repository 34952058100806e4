#include "render/skins.h"

#include "base/color.h"
#include "base/error.h"
#include "base/workers.h"

#include <stdlib.h>

static GLuint sampler_for(const skins *skins, texture_slot slot) {
    return skins->samplers[slot.image < 0 ? 0 : slot.wrap_u + slot.wrap_v * 3 + (slot.nearest ? 9 : 0)];
}

static void make_samplers(skins *skins, const gpu *gl) {
    const GLint wraps[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->CreateSamplers(SKIN_SAMPLERS, skins->samplers);
    for (int i = 0; i < SKIN_SAMPLERS; i++) {
        gl->SamplerParameteri(skins->samplers[i], GL_TEXTURE_WRAP_S, wraps[i % 3]);
        gl->SamplerParameteri(skins->samplers[i], GL_TEXTURE_WRAP_T, wraps[i / 3 % 3]);
        gl->SamplerParameteri(skins->samplers[i], GL_TEXTURE_MAG_FILTER, i < 9 ? GL_LINEAR : GL_NEAREST);
    }
    gl->CreateSamplers(1, &skins->paint_sampler);
    gl->SamplerParameteri(skins->paint_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(skins->paint_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    skins->filtering = -1;
}

void skins_set_filtering(skins *skins, const gpu *gl, const preset *preset) {
    float filtering = preset->fast ? 0 : preset->anisotropy;
    if (filtering == skins->filtering)
        return;
    skins->filtering = filtering;
    GLint smooth = preset->fast ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    gl->SamplerParameteri(skins->paint_sampler, GL_TEXTURE_MIN_FILTER, smooth);
    for (int i = 0; i < SKIN_SAMPLERS; i++) {
        gl->SamplerParameteri(skins->samplers[i], GL_TEXTURE_MIN_FILTER, i < 9 ? smooth : GL_NEAREST_MIPMAP_LINEAR);
        // Without anisotropy, slanted walls need a finer level than GL picks.
        gl->SamplerParameterf(skins->samplers[i], GL_TEXTURE_LOD_BIAS, preset->anisotropy > 1 ? 0 : -0.7f);
        if (i < 9 && gl->EXT_texture_filter_anisotropic)
            gl->SamplerParameterf(skins->samplers[i], GL_TEXTURE_MAX_ANISOTROPY_EXT, preset->anisotropy);
    }
}

// Colours are stored as plain bytes and decoded in the shader: llvmpipe filters those several times faster than sRGB.
static sb_result upload(skin_texture *texture, const gpu *gl, const texels *texels, sb_error *error) {
    texture->name = gpu_texture(gl, GL_RGBA8, texels->width, texels->height, texels->levels);
    if (!texture->name)
        return error_set(error, SB_ERROR_MEMORY, "out of memory for a texture of %d x %d", texels->width,
                         texels->height);
    const uint8_t *level = texels->rgba;
    for (int i = 0; i < texels->levels; i++) {
        int width = texels_side(texels->width, i), height = texels_side(texels->height, i);
        gl->TextureSubImage2D(texture->name, i, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, level);
        level += (size_t)width * (size_t)height * 4;
    }
    for (int i = 0; i < 4; i++)
        texture->mean.raw[i] = (float)level[i - 4] / 255;
    return SB_OK;
}

static texel_recipe recipe_for(const material *material, int map) {
    if (map == SKIN_DETAIL)
        return (texel_recipe){true, material->normal_map.image, material->finish_map.image};
    return (texel_recipe){false, (map == SKIN_COLOR ? material->color_map : material->emission_map).image, -1};
}

static skin_texture *find_texture(const skins *skins, texel_recipe recipe) {
    for (size_t i = 0; i < skins->textures.count; i++) {
        texel_recipe has = skins->textures.items[i].recipe;
        if (has.detail == recipe.detail && has.first == recipe.first && has.second == recipe.second)
            return &skins->textures.items[i];
    }
    return NULL;
}

typedef struct decoding {
    task task;
    const model_look *look;
    skin_texture *texture;
    texels texels;
} decoding;

static sb_result decode(task *task, sb_error *error) {
    decoding *job = (decoding *)task;
    return texels_make(&job->texels, job->look, job->texture->recipe, error);
}

// Few are decoded ahead of their upload, so that a scene's pixels are never all in memory twice.
static sb_result decode_and_upload(decoding *jobs, size_t count, workers *workers, const gpu *gl, sb_error *error) {
    for (size_t given = 0; given < count || workers->out > 0;) {
        while (given < count && workers->out <= (size_t)workers->count)
            workers_give(workers, &jobs[given++].task);
        decoding *job = (decoding *)workers_take(workers, true);
        if (job->task.error.code != SB_OK)
            return error_memory(error);
        TRY(upload(job->texture, gl, &job->texels, error));
        free(job->texels.rgba);
        job->texels.rgba = NULL;
    }
    return SB_OK;
}

static sb_result make_textures(skins *skins, const gpu *gl, const model_look *look, sb_error *error) {
    size_t count = skins->textures.count;
    decoding *jobs = calloc(count, sizeof *jobs);
    if (!jobs)
        return error_memory(error);
    for (size_t i = 0; i < count; i++)
        jobs[i] = (decoding){.task.run = decode, .look = look, .texture = &skins->textures.items[i]};
    workers workers;
    sb_result result = workers_start(&workers, false, error);
    if (result == SB_OK)
        result = decode_and_upload(jobs, count, &workers, gl, error);
    workers_stop(&workers);
    for (size_t i = 0; i < count; i++)
        free(jobs[i].texels.rgba);
    free(jobs);
    return result;
}

static void dress(skin *skin, const skins *skins) {
    const material *material = &skin->material;
    const texture_slot slots[SKIN_MAPS] = {material->color_map,
                                           material->normal_map.image < 0 ? material->finish_map : material->normal_map,
                                           material->emission_map};
    vec4s means[SKIN_MAPS];
    for (int map = 0; map < SKIN_MAPS; map++) {
        const skin_texture *texture = find_texture(skins, recipe_for(material, map));
        skin->textures[map] = texture->name;
        skin->samplers[map] = sampler_for(skins, slots[map]);
        means[map] = texture->mean;
    }
    for (int i = 0; i < 3; i++)
        skin->mean_color.raw[i] = color_to_linear(means[SKIN_COLOR].raw[i]) * material->color.raw[i];
    skin->shiny = material->metalness * means[SKIN_DETAIL].w > 0.5f;
}

static sb_result load(skins *skins, const gpu *gl, const model_look *look, sb_error *error) {
    size_t count = look->materials.count ? look->materials.count : 1;
    skins->material_count = look->materials.count;
    skins->items = calloc(count, sizeof *skins->items);
    if (!skins->items || !array_reserve(&skins->textures, count * SKIN_MAPS))
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        skins->items[i].material = look->materials.count ? look->materials.items[i] : model_plain_material();
        for (int map = 0; map < SKIN_MAPS; map++) {
            texel_recipe recipe = recipe_for(&skins->items[i].material, map);
            if (!find_texture(skins, recipe))
                skins->textures.items[skins->textures.count++] = (skin_texture){.recipe = recipe};
        }
    }
    make_samplers(skins, gl);
    TRY(make_textures(skins, gl, look, error));
    for (size_t i = 0; i < count; i++)
        dress(&skins->items[i], skins);
    return SB_OK;
}

sb_result skins_sync(skins *skins, const gpu *gl, const model_look *look, sb_error *error) {
    if (skins->items && skins->material_count == look->materials.count)
        return SB_OK;
    skins_free(skins, gl);
    sb_result result = load(skins, gl, look, error);
    if (result != SB_OK)
        skins_free(skins, gl);
    return result;
}

void skins_free(skins *skins, const gpu *gl) {
    for (size_t i = 0; i < skins->textures.count; i++)
        gpu_drop_texture(gl, &skins->textures.items[i].name);
    gl->DeleteSamplers(SKIN_SAMPLERS, skins->samplers);
    gl->DeleteSamplers(1, &skins->paint_sampler);
    free(skins->textures.items);
    free(skins->items);
    memset(skins, 0, sizeof *skins);
}
