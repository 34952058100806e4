#include "import/materials.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/textures.h"
#include "scene/image.h"

#include <string.h>

enum { UNREADABLE = -1, UNREAD = -2 };

static int *make_unread(size_t count) {
    int *indices = memory_alloc(count * sizeof *indices);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = UNREAD;
    return indices;
}

bool materials_start(material_table *table, model_file *file, model *model) {
    const document *document = &model->source.document;
    *table = (material_table){file, document, &model->look, make_unread(document->lists[DOCUMENT_MATERIALS].count + 1),
                              make_unread(document->lists[DOCUMENT_IMAGES].count + 1)};
    return table->materials && table->images;
}

void materials_free(material_table *table) {
    memory_free(table->materials);
    memory_free(table->images);
}

// An image that cannot be decoded is a warning. So was one that is missing, when the document was made.
static sb_result add_image(material_table *table, int64_t index, sb_error *error) {
    const cJSON *json = document_at(table->document, DOCUMENT_IMAGES, index);
    document_view content = textures_content(table->document, index);
    table->images[index] = UNREADABLE;
    if (!content.bytes && *document_text(json, "uri"))
        return SB_OK;
    char number[24];
    snprintf(number, sizeof number, "image %d", (int)index);
    const char *name = *document_text(json, "name") ? document_text(json, "name") : number;
    image read = {.size = content.size};
    sb_error cause = {.message = "it has no data"};
    sb_result result =
        content.bytes ? image_measure(content.bytes, content.size, SB_MAX_IMAGE_SIZE, &read.width, &read.height, &cause)
                      : SB_ERROR_FORMAT;
    if (result == SB_ERROR_LIMIT)
        return error_set(error, result, "texture %.300s: %s", name, cause.message);
    if (result != SB_OK) {
        model_file_warn(table->file, "texture %s: %s", name, cause.message);
        return SB_OK;
    }
    TRY(model_file_count(table->file, TOTAL_PIXELS, (double)read.width * read.height, error));
    read.name = text_as_utf8(name);
    read.bytes = memory_alloc(content.size + 1);
    if (read.name && read.bytes && array_push(&table->look->images, read)) {
        memcpy(read.bytes, content.bytes, content.size);
        table->images[index] = (int)table->look->images.count - 1;
        return SB_OK;
    }
    memory_free(read.name);
    memory_free(read.bytes);
    return error_memory(error);
}

int64_t materials_find_source(const cJSON *texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu",
                                             "MSFT_texture_dds"};
    const cJSON *source = document_member(texture, "source");
    for (size_t i = 0; !source && i < COUNT_OF(extensions); i++)
        source = document_member(document_extension(texture, extensions[i]), "source");
    return document_index(source);
}

static wrap_mode read_wrap(const cJSON *sampler, const char *key) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    double mode = document_number(sampler, key, 0);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_mapping(const cJSON *reference, texture_slot *slot) {
    const cJSON *transform = document_extension(reference, "KHR_texture_transform");
    double set = document_number(transform, "texCoord", document_number(reference, "texCoord", 0));
    float scale[2] = {1, 1}, rotation = (float)document_number(transform, "rotation", 0);
    document_floats(transform, "scale", scale, 2);
    document_floats(transform, "offset", slot->offset.raw, 2);
    slot->uv_set = set > 0 && set < 1000 ? (int)set : 0;
    slot->along_u = (vec2s){{cosf(rotation) * scale[0], -sinf(rotation) * scale[0]}};
    slot->along_v = (vec2s){{sinf(rotation) * scale[1], cosf(rotation) * scale[1]}};
}

static sb_result read_slot(material_table *table, const cJSON *owner, const char *key, texture_slot *slot,
                           sb_error *error) {
    enum { NEAREST = 9728 };
    const cJSON *reference = document_member(owner, key);
    if (!reference)
        return SB_OK;
    const cJSON *texture = document_follow(table->document, DOCUMENT_TEXTURES, reference, "index");
    int64_t source = materials_find_source(texture);
    if (!document_at(table->document, DOCUMENT_IMAGES, source)) {
        model_file_warn(table->file, "texture %g, a material's %s, has no image that can be read",
                        document_number(reference, "index", -1), key);
        return SB_OK;
    }
    if (table->images[source] == UNREAD)
        TRY(add_image(table, source, error));
    const cJSON *sampler = document_follow(table->document, DOCUMENT_SAMPLERS, texture, "sampler");
    slot->image = table->images[source];
    slot->wrap_u = read_wrap(sampler, "wrapS");
    slot->wrap_v = read_wrap(sampler, "wrapT");
    slot->nearest = document_number(sampler, "magFilter", 0) == NEAREST;
    read_mapping(reference, slot);
    return SB_OK;
}

static float read_share(const cJSON *owner, const char *key, double otherwise) {
    return glm_clamp_zo((float)document_number(owner, key, otherwise));
}

static sb_result read_metallic_roughness(material_table *table, const cJSON *from, material *to, sb_error *error) {
    document_floats(from, "baseColorFactor", to->color.raw, 4);
    to->roughness = read_share(from, "roughnessFactor", 1);
    to->metalness = read_share(from, "metallicFactor", 1);
    TRY(read_slot(table, from, "baseColorTexture", &to->color_map, error));
    return read_slot(table, from, "metallicRoughnessTexture", &to->finish_map, error);
}

static sb_result read_specular_glossiness(material_table *table, const cJSON *from, material *to, sb_error *error) {
    model_file_warn(table->file,
                    "KHR_materials_pbrSpecularGlossiness is drawn as plain roughness, without its specular "
                    "colours and glossiness maps");
    document_floats(from, "diffuseFactor", to->color.raw, 4);
    to->roughness = 1 - read_share(from, "glossinessFactor", 1);
    return read_slot(table, from, "diffuseTexture", &to->color_map, error);
}

static sb_result read_material(material_table *table, const cJSON *from, material *to, sb_error *error) {
    const cJSON *glossy = document_extension(from, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *transmission = document_extension(from, "KHR_materials_transmission");
    const cJSON *strength = document_extension(from, "KHR_materials_emissive_strength");
    TRY(glossy ? read_specular_glossiness(table, glossy, to, error)
               : read_metallic_roughness(table, document_member(from, "pbrMetallicRoughness"), to, error));
    TRY(read_slot(table, from, "emissiveTexture", &to->emission_map, error));
    TRY(read_slot(table, from, "normalTexture", &to->normal_map, error));
    TRY(read_slot(table, from, "occlusionTexture", &to->occlusion_map, error));
    TRY(read_slot(table, transmission, "transmissionTexture", &to->transmission_map, error));
    // Without its texture, a lamp's factor would light up the whole surface.
    if (to->emission_map.image >= 0 || !document_member(from, "emissiveTexture"))
        document_floats(from, "emissiveFactor", to->emission.raw, 3);
    to->color = glms_vec4_clamp(to->color, 0, 1);
    to->emission = glms_vec3_clamp(to->emission, 0, 1);
    to->emission_strength = fmaxf(0, (float)document_number(strength, "emissiveStrength", 1));
    to->normal_scale = (float)document_number(document_member(from, "normalTexture"), "scale", 1);
    to->occlusion_strength = read_share(document_member(from, "occlusionTexture"), "strength", 1);
    to->transmission = read_share(transmission, "transmissionFactor", 0);
    to->ior = fmaxf(1, (float)document_number(document_extension(from, "KHR_materials_ior"), "ior", 1.5));
    to->unlit = document_extension(from, "KHR_materials_unlit") != NULL;
    to->double_sided = cJSON_IsTrue(document_member(from, "doubleSided"));
    to->alpha_cutoff = fmaxf(0, (float)document_number(from, "alphaCutoff", 0.5));
    const char *mode = document_text(from, "alphaMode");
    to->alpha = strcmp(mode, "MASK") == 0 ? ALPHA_MASK : strcmp(mode, "BLEND") == 0 ? ALPHA_BLEND : ALPHA_OPAQUE;
    return SB_OK;
}

// glTF's own default material is all metal, which hides a model's shape; a plain one stands in for it.
static sb_result add_material(material_table *table, const cJSON *from, int index, sb_error *error) {
    material to = model_plain_material();
    if (from) {
        to.source = index;
        TRY(read_material(table, from, &to, error));
    }
    to.double_sided |= table->file->options.double_sided;
    to.name = text_as_utf8(document_text(from, "name"));
    table->materials[index] = (int)table->look->materials.count;
    if (to.name && array_push(&table->look->materials, to))
        return SB_OK;
    memory_free(to.name);
    return error_memory(error);
}

sb_result materials_use(material_table *table, const cJSON *primitive, uint32_t *index, sb_error *error) {
    const cJSON *given = document_member(primitive, "material");
    const cJSON *from = document_at(table->document, DOCUMENT_MATERIALS, document_index(given));
    if (given && !from)
        return error_set(error, SB_ERROR_FORMAT, "its material is not in the file");
    int at = from ? (int)document_index(given) : (int)table->document->lists[DOCUMENT_MATERIALS].count;
    if (table->materials[at] == UNREAD)
        TRY(add_material(table, from, at, error));
    *index = (uint32_t)table->materials[at];
    return SB_OK;
}
