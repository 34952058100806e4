#include "render/gpu_materials.h"

#include "base/color.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/workers.h"

static GLuint sampler_for(const gpu_materials *materials, texture_slot slot) {
    return materials->samplers[slot.image < 0 ? 0 : slot.wrap_u + slot.wrap_v * 3 + (slot.nearest ? 9 : 0)];
}

static void make_samplers(gpu_materials *materials, const gpu *gl) {
    const GLint wraps[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->CreateSamplers(MATERIAL_SAMPLERS, materials->samplers);
    for (int i = 0; i < MATERIAL_SAMPLERS; i++) {
        gl->SamplerParameteri(materials->samplers[i], GL_TEXTURE_WRAP_S, wraps[i % 3]);
        gl->SamplerParameteri(materials->samplers[i], GL_TEXTURE_WRAP_T, wraps[i / 3 % 3]);
        gl->SamplerParameteri(materials->samplers[i], GL_TEXTURE_MAG_FILTER, i < 9 ? GL_LINEAR : GL_NEAREST);
    }
    materials->filtering = -1;
}

void gpu_materials_set_filtering(gpu_materials *materials, const gpu *gl, const preset *preset) {
    float filtering = preset->fast ? 0 : preset->anisotropy;
    if (filtering == materials->filtering)
        return;
    materials->filtering = filtering;
    GLint smooth = preset->fast ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    for (int i = 0; i < MATERIAL_SAMPLERS; i++) {
        gl->SamplerParameteri(materials->samplers[i], GL_TEXTURE_MIN_FILTER, i < 9 ? smooth : GL_NEAREST_MIPMAP_LINEAR);
        // Without anisotropy, slanted walls need a finer level than GL picks.
        gl->SamplerParameterf(materials->samplers[i], GL_TEXTURE_LOD_BIAS, preset->anisotropy > 1 ? 0 : -0.7f);
        if (i < 9 && gl->EXT_texture_filter_anisotropic)
            gl->SamplerParameterf(materials->samplers[i], GL_TEXTURE_MAX_ANISOTROPY_EXT, preset->anisotropy);
    }
}

// Colours are stored as plain bytes and decoded in the shader: llvmpipe filters those several times faster than sRGB.
static sb_result upload(material_texture *texture, const gpu *gl, const mip_chain *mips, sb_error *error) {
    texture->name = gpu_texture(gl, GL_RGBA8, mips->width, mips->height, mips->levels);
    if (!texture->name)
        return error_set(error, SB_ERROR_MEMORY, "out of memory for a texture of %d x %d", mips->width, mips->height);
    const uint8_t *level = mips->rgba;
    for (int i = 0; i < mips->levels; i++) {
        int width = mip_chain_side(mips->width, i), height = mip_chain_side(mips->height, i);
        gl->TextureSubImage2D(texture->name, i, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, level);
        level += (size_t)width * (size_t)height * 4;
    }
    for (int i = 0; i < 4; i++)
        texture->mean.raw[i] = (float)level[i - 4] / 255;
    return SB_OK;
}

static texture_slot slot_of(const material *material, int map) {
    const texture_slot slots[MAP_COUNT] = {material->color_map,
                                           material->normal_map.image < 0 ? material->finish_map : material->normal_map,
                                           material->emission_map, material->occlusion_map, material->transmission_map};
    return slots[map];
}

static texture_source source_for(const material *material, int map) {
    if (map == MAP_DETAIL)
        return (texture_source){true, material->normal_map.image, material->finish_map.image};
    return (texture_source){false, slot_of(material, map).image, -1};
}

static material_texture *find_texture(const gpu_materials *materials, texture_source source) {
    for (size_t i = 0; i < materials->textures.count; i++) {
        texture_source has = materials->textures.items[i].source;
        if (has.detail == source.detail && has.first == source.first && has.second == source.second)
            return &materials->textures.items[i];
    }
    return NULL;
}

typedef struct decoding {
    task task;
    const model_look *look;
    material_texture *texture;
    mip_chain mips;
} decoding;

static sb_result decode(task *task, sb_error *error) {
    decoding *job = (decoding *)task;
    return mip_chain_create(&job->mips, job->look, job->texture->source, error);
}

// Only a few images are decoded ahead of their upload, so that a scene's pixels are never all in memory twice.
static sb_result decode_and_upload(decoding *jobs, size_t count, workers *workers, const gpu *gl, sb_error *error) {
    for (size_t given = 0; given < count || workers->out > 0;) {
        while (given < count && workers->out <= (size_t)workers->count)
            workers_give(workers, &jobs[given++].task);
        decoding *job = (decoding *)workers_take(workers, true);
        if (job->task.error.code != SB_OK)
            return error_memory(error);
        TRY(upload(job->texture, gl, &job->mips, error));
        memory_free(job->mips.rgba);
        job->mips.rgba = NULL;
    }
    return SB_OK;
}

static sb_result make_textures(gpu_materials *materials, const gpu *gl, const model_look *look, sb_error *error) {
    size_t count = materials->textures.count;
    decoding *jobs = memory_calloc(count, sizeof *jobs);
    if (!jobs)
        return error_memory(error);
    for (size_t i = 0; i < count; i++)
        jobs[i] = (decoding){.task.run = decode, .look = look, .texture = &materials->textures.items[i]};
    workers workers;
    sb_result result = workers_start(&workers, false, error);
    if (result == SB_OK)
        result = decode_and_upload(jobs, count, &workers, gl, error);
    workers_stop(&workers);
    for (size_t i = 0; i < count; i++)
        memory_free(jobs[i].mips.rgba);
    memory_free(jobs);
    return result;
}

static void assign_textures(gpu_material *uploaded, const gpu_materials *materials) {
    const material *material = &uploaded->material;
    vec4s means[MAP_COUNT];
    for (int map = 0; map < MAP_COUNT; map++) {
        const material_texture *texture = find_texture(materials, source_for(material, map));
        uploaded->textures[map] = texture->name;
        uploaded->samplers[map] = sampler_for(materials, slot_of(material, map));
        means[map] = texture->mean;
    }
    for (int i = 0; i < 3; i++)
        uploaded->mean_color.raw[i] = color_to_linear(means[MAP_COLOR].raw[i]) * material->color.raw[i];
    uploaded->shiny = material->metalness * means[MAP_DETAIL].w > 0.5f || material->transmission > 0;
    uploaded->transparent = material->alpha == ALPHA_BLEND || material->transmission > 0;
}

static sb_result load(gpu_materials *materials, const gpu *gl, const model_look *look, sb_error *error) {
    size_t count = look->materials.count ? look->materials.count : 1;
    materials->material_count = look->materials.count;
    materials->items = memory_calloc(count, sizeof *materials->items);
    if (!materials->items || !array_reserve(&materials->textures, count * MAP_COUNT))
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        materials->items[i].material = look->materials.count ? look->materials.items[i] : model_plain_material();
        for (int map = 0; map < MAP_COUNT; map++) {
            texture_source source = source_for(&materials->items[i].material, map);
            if (!find_texture(materials, source))
                materials->textures.items[materials->textures.count++] = (material_texture){.source = source};
        }
    }
    make_samplers(materials, gl);
    TRY(make_textures(materials, gl, look, error));
    for (size_t i = 0; i < count; i++)
        assign_textures(&materials->items[i], materials);
    return SB_OK;
}

sb_result gpu_materials_sync(gpu_materials *materials, const gpu *gl, const model_look *look, sb_error *error) {
    if (materials->items && materials->material_count == look->materials.count)
        return SB_OK;
    gpu_materials_free(materials, gl);
    sb_result result = load(materials, gl, look, error);
    if (result != SB_OK)
        gpu_materials_free(materials, gl);
    return result;
}

void gpu_materials_free(gpu_materials *materials, const gpu *gl) {
    for (size_t i = 0; i < materials->textures.count; i++)
        gpu_drop_texture(gl, &materials->textures.items[i].name);
    gl->DeleteSamplers(MATERIAL_SAMPLERS, materials->samplers);
    memory_free(materials->textures.items);
    memory_free(materials->items);
    memset(materials, 0, sizeof *materials);
}
