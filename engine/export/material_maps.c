#include "export/material_maps.h"

#include "scene/image.h"

#include <limits.h>
#include <string.h>

// Matte paint shows as a dull spot on anything smoother than this.
#define GLOSSY_ROUGHNESS 0.55f

static const map_slot file_slots[MAP_FIRST_EXTENSION] = {
    [MAP_PAINT] = {.channels = 4, .srgb = true},
    [MAP_COLOR] = {NULL, "baseColorTexture", MAP_RULE_COLOR, 3, true, NULL},
    [MAP_FINISH] = {NULL, "metallicRoughnessTexture", MAP_RULE_FINISH, 3, false, NULL},
    [MAP_EMISSION] = {NULL, "emissiveTexture", MAP_RULE_HIDDEN, 3, true, NULL},
    [MAP_NORMAL] = {NULL, "normalTexture", MAP_RULE_NORMAL, 3, false, NULL},
    [MAP_OCCLUSION] = {NULL, "occlusionTexture", MAP_RULE_OCCLUSION, 1, false, NULL},
    [MAP_PACKED] = {.channels = 4},
    [MAP_NORMAL_DIRECTX] = {.channels = 3},
};

// The extensions' maps that paint changes. Any other is only redrawn.
static const map_slot changed_slots[] = {
    {"KHR_materials_transmission", "transmissionTexture", MAP_RULE_HIDDEN, 1, false, "transmissionFactor"},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionTexture", MAP_RULE_HIDDEN, 4, false,
     "diffuseTransmissionFactor"},
    {"KHR_materials_clearcoat", "clearcoatTexture", MAP_RULE_HIDDEN, 1, false, "clearcoatFactor"},
    {"KHR_materials_sheen", "sheenColorTexture", MAP_RULE_HIDDEN, 3, true, "sheenColorFactor"},
    {"KHR_materials_iridescence", "iridescenceTexture", MAP_RULE_HIDDEN, 1, false, "iridescenceFactor"},
    {"KHR_materials_anisotropy", "anisotropyTexture", MAP_RULE_ANISOTROPY, 3, false, "anisotropyStrength"},
    {GLOSSINESS, "specularGlossinessTexture", MAP_RULE_SPECULAR_GLOSSINESS, 4, true, NULL},
    {"VRMC_materials_mtoon", "shadeMultiplyTexture", MAP_RULE_SHADE, 3, true, "shadeColorFactor"},
    {DOCUMENT_TOON_MAPS, "_ShadeTexture", MAP_RULE_SHADE, 3, true, NULL},
};

const char *material_maps_name(int map) {
    static const char *const names[MAP_FIRST_EXTENSION] = {"paint",  "color",     "finish", "emission",
                                                           "normal", "occlusion", "packed", "normal_directx"};
    return names[map];
}

void material_maps_start(map_slots *slots, sb_export_preset preset) {
    memcpy(slots->items, file_slots, sizeof file_slots);
    if (preset == SB_PRESET_UNREAL)
        slots->items[MAP_PACKED].channels = 3;
    slots->count = MAP_FIRST_EXTENSION;
}

static void add_slot(map_slots *slots, map_slot slot) {
    for (int i = MAP_FIRST_EXTENSION; i < slots->count; i++)
        if (strcmp(slots->items[i].extension, slot.extension) == 0 && strcmp(slots->items[i].key, slot.key) == 0)
            return;
    if (slots->count < MAP_MAX)
        slots->items[slots->count++] = slot;
}

bool material_maps_is_reference(const cJSON *member) {
    size_t length = member->string ? strlen(member->string) : 0, ending = strlen("Texture");
    return length >= ending && strcmp(member->string + length - ending, "Texture") == 0 &&
           document_member(member, "index");
}

void material_maps_add(map_slots *slots, const cJSON *material) {
    for (size_t i = 0; i < COUNT_OF(changed_slots); i++)
        if (document_extension(material, changed_slots[i].extension))
            add_slot(slots, changed_slots[i]);
    const cJSON *extensions = document_member(material, "extensions"), *extension, *member;
    cJSON_ArrayForEach(extension, extensions) {
        cJSON_ArrayForEach(member, extension) {
            // The older model's diffuse map is the colour map, and a matcap is not read through UVs.
            if (!extension->string || !material_maps_is_reference(member) ||
                strcmp(member->string, "matcapTexture") == 0 ||
                (strcmp(extension->string, GLOSSINESS) == 0 && strcmp(member->string, "diffuseTexture") == 0))
                continue;
            // Khronos names its maps by what they hold.
            bool normal = strstr(member->string, "Normal"), color = strstr(member->string, "Color");
            add_slot(slots, (map_slot){extension->string, member->string, normal ? MAP_RULE_NORMAL : MAP_RULE_PLAIN,
                                       normal ? 3 : 4, color, NULL});
        }
    }
}

int material_maps_uv_set(const cJSON *reference) {
    const cJSON *changed = document_member(document_extension(reference, "KHR_texture_transform"), "texCoord");
    int64_t set = document_index(changed ? changed : document_member(reference, "texCoord"));
    return set > 0 && set <= UINT16_MAX ? (int)set : 0;
}

cJSON *material_maps_holder(const cJSON *material, const map_slot *slot) {
    if (slot->extension)
        return document_extension(material, slot->extension);
    bool in_pbr = slot->rule == MAP_RULE_COLOR || slot->rule == MAP_RULE_FINISH;
    return in_pbr ? document_member(material, "pbrMetallicRoughness") : (cJSON *)material;
}

static wrap_mode read_wrap(const cJSON *sampler, const char *key) {
    double mode = document_number(sampler, key, TEXTURE_REPEAT);
    return mode == TEXTURE_CLAMP ? WRAP_CLAMP : mode == TEXTURE_MIRROR ? WRAP_MIRROR : WRAP_REPEAT;
}

document_view material_maps_file(const document *document, int64_t image) {
    int64_t view = document_index(document_member(document_at(document, DOCUMENT_IMAGES, image), "bufferView"));
    return document_at(document, DOCUMENT_VIEWS, view) ? document->views.items[view] : (document_view){0};
}

// The file of the image that a texture, or one of its extensions, names.
static document_view find_file(const document *document, const cJSON *owner) {
    return material_maps_file(document, document_index(document_member(owner, "source")));
}

// -1 if the texture has no image that was found and can be decoded. The importer has warned of those.
static int find_image(const document *document, const cJSON *texture) {
    const cJSON *owners[] = {document_extension(texture, "EXT_texture_webp"), texture,
                             document_extension(texture, "EXT_texture_avif")};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        document_view file = find_file(document, owners[i]);
        int width, height;
        if (file.bytes && image_measure(file.bytes, file.size, INT_MAX, &width, &height, NULL) != SB_ERROR_FORMAT)
            return (int)document_index(document_member(owners[i], "source"));
    }
    return -1;
}

bool material_maps_is_undecodable(const document *document, const cJSON *material, const map_slot *slot) {
    const cJSON *older = slot->rule == MAP_RULE_COLOR ? document_extension(material, GLOSSINESS) : NULL;
    const cJSON *reference = older ? document_member(older, "diffuseTexture")
                                   : document_member(material_maps_holder(material, slot), slot->key);
    const cJSON *texture = document_follow(document, DOCUMENT_TEXTURES, reference, "index");
    const cJSON *extensions = document_member(texture, "extensions"), *extension;
    bool found = find_file(document, texture).bytes;
    cJSON_ArrayForEach(extension, extensions) found |= find_file(document, extension).bytes != NULL;
    return found && find_image(document, texture) < 0;
}

static texture_slot read_texture(const document *document, const cJSON *reference) {
    const cJSON *texture = document_follow(document, DOCUMENT_TEXTURES, reference, "index");
    const cJSON *sampler = document_follow(document, DOCUMENT_SAMPLERS, texture, "sampler");
    const cJSON *transform = document_extension(reference, "KHR_texture_transform");
    float angle = (float)document_number(transform, "rotation", 0), scale[2] = {1, 1};
    document_floats(transform, "scale", scale, 2);
    texture_slot slot = {.image = find_image(document, texture),
                         .wrap_u = read_wrap(sampler, "wrapS"),
                         .wrap_v = read_wrap(sampler, "wrapT"),
                         .nearest = document_number(sampler, "magFilter", 0) == TEXTURE_NEAREST,
                         .uv_set = material_maps_uv_set(reference),
                         .along_u = {{cosf(angle) * scale[0], -sinf(angle) * scale[0]}},
                         .along_v = {{sinf(angle) * scale[1], cosf(angle) * scale[1]}}};
    document_floats(transform, "offset", slot.offset.raw, 2);
    return slot;
}

static bool is_turned_on(const cJSON *holder, const char *key) {
    vec3s color = v3(0, 0, 0);
    document_floats(holder, key, color.raw, 3);
    return document_number(holder, key, 0) > 0 || glms_vec3_max(color) > 0;
}

static void read_finish(const document *document, const cJSON *material, bool has_finish, map_input *input) {
    const cJSON *pbr = document_member(material, "pbrMetallicRoughness");
    const cJSON *older = document_extension(material, GLOSSINESS);
    input->factor.y = (float)document_number(pbr, "roughnessFactor", 1);
    input->factor.z = (float)document_number(pbr, "metallicFactor", 1);
    if (older) {
        input->glossiness = true;
        input->texture = read_texture(document, document_member(older, "specularGlossinessTexture"));
        input->factor.w = (float)document_number(older, "glossinessFactor", 1);
    }
    bool shows = has_finish || older || input->factor.z > 0 || input->factor.y < GLOSSY_ROUGHNESS;
    input->wanted = input->texture.image >= 0 || (shows && !document_extension(material, "KHR_materials_unlit"));
}

map_input material_maps_read(const document *document, const cJSON *material, const map_slot *slot, bool has_finish) {
    const cJSON *holder = slot->key ? material_maps_holder(material, slot) : NULL;
    const cJSON *reference = document_member(holder, slot->key), *older = document_extension(material, GLOSSINESS);
    map_input input = {.texture = read_texture(document, reference), .factor = {{1, 1, 1, 1}}};
    input.wanted = slot->factor ? is_turned_on(holder, slot->factor) || reference : input.texture.image >= 0;
    switch (slot->rule) {
    case MAP_RULE_COLOR:
        input.wanted = true;
        document_floats(older ? older : holder, older ? "diffuseFactor" : "baseColorFactor", input.factor.raw, 4);
        if (older)
            input.texture = read_texture(document, document_member(older, "diffuseTexture"));
        break;
    case MAP_RULE_SHADE:
        input.wanted = holder != NULL;
        // The factor shades the paint too. Where it is the only colour, its hue moves into the map.
        if (!reference && slot->factor && document_floats(holder, slot->factor, input.factor.raw, 3)) {
            input.amount = glms_vec3_max(glms_vec3(input.factor));
            input.factor = glms_vec4_divs(input.factor, fmaxf(input.amount, 1e-6f));
        }
        break;
    case MAP_RULE_FINISH:
        read_finish(document, material, has_finish, &input);
        break;
    case MAP_RULE_SPECULAR_GLOSSINESS:
        input.wanted = older != NULL;
        document_floats(older, "specularFactor", input.factor.raw, 3);
        input.factor.w = (float)document_number(older, "glossinessFactor", 1);
        break;
    case MAP_RULE_HIDDEN:
        if (!slot->extension) {
            input.wanted = is_turned_on(material, "emissiveFactor") || reference;
            input.factor = (vec4s){{0, 0, 0, 1}};
            document_floats(material, "emissiveFactor", input.factor.raw, 3);
        }
        break;
    case MAP_RULE_ANISOTROPY:
        input.amount = (float)document_number(holder, "anisotropyRotation", 0);
        break;
    case MAP_RULE_NORMAL:
    case MAP_RULE_OCCLUSION:
        input.amount = (float)document_number(reference, slot->rule == MAP_RULE_NORMAL ? "scale" : "strength", 1);
        break;
    default:
        break;
    }
    return input;
}
