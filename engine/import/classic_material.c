#include "import/classic_material.h"

#include "base/memory.h"
#include "import/file_search.h"
#include "import/textures.h"

#include <string.h>

static const char *const kind_names[CLASSIC_MAP_KINDS] = {
    "colour", "opacity",  "emission",  "normal",  "roughness",    "metalness", "occlusion",
    "bump",   "specular", "shininess", "ambient", "displacement", "reflection"};

classic_material classic_material_plain(void) {
    classic_material plain = {.name = "", .color = glms_vec3_one(), .opacity = 1, .roughness = -1, .metalness = -1};
    for (int kind = 0; kind < CLASSIC_MAP_KINDS; kind++)
        plain.maps[kind] = (classic_map){.scale = {{1, 1}}, .channel = -1, .strength = 1};
    return plain;
}

void classic_material_finish(material_writer *writer) {
    for (size_t i = 0; i < writer->images.count; i++)
        memory_free(writer->images.items[i].name);
    memory_free(writer->images.items);
}

// NULL if no image has been given this name.
static const named_image *find_named(const material_writer *writer, const char *name) {
    for (size_t i = 0; i < writer->images.count; i++)
        if (strcmp(writer->images.items[i].name, name) == 0)
            return &writer->images.items[i];
    return NULL;
}

static sb_result name_image(material_writer *writer, const char *name, int image, sb_error *error) {
    char *copy = memory_strdup(name);
    if (copy && array_push(&writer->images, (named_image){copy, image}))
        return SB_OK;
    memory_free(copy);
    return error_memory(error);
}

// `index` is -1 if the map has no file, or after a warning if that is missing.
static sb_result find_image(material_writer *writer, const char *name, bool color, int *index, sb_error *error) {
    const named_image *known = name ? find_named(writer, name) : NULL;
    *index = known ? known->image : -1;
    if (!name || known)
        return SB_OK;
    document *document = writer->document;
    document_view embedded = writer->find_embedded ? writer->find_embedded(writer->user, name) : (document_view){0};
    cJSON *read = cJSON_CreateObject(), *image;
    sb_result result = SB_OK;
    if (embedded.bytes) {
        uint8_t *copy = memory_alloc(embedded.size + 1);
        json_text(&document->json, read, "name", file_search_base_name(name));
        textures_attach(document, read, copy ? memcpy(copy, embedded.bytes, embedded.size) : NULL, embedded.size);
    } else {
        result = textures_attach_file(writer->file, document, read, name, color, error);
    }
    // glTF has these kinds only through extensions, so without a type they are exported as PNG.
    if (!strcmp(document_text(read, "mimeType"), "image/webp") ||
        !strcmp(document_text(read, "mimeType"), "image/avif"))
        cJSON_DeleteItemFromObjectCaseSensitive(read, "mimeType");
    if (document_member(read, "bufferView") && (*index = document_add(document, DOCUMENT_IMAGES, &image)) >= 0) {
        image->child = read->child;
        read->child = NULL;
    }
    cJSON_Delete(read);
    return result == SB_OK ? name_image(writer, name, *index, error) : result;
}

// Materials that combine the same images share the result.
static sb_result combine(material_writer *writer, const textures_channel channels[4], int *index, sb_error *error) {
    char name[100] = "\n";
    for (int i = 0; i < 4; i++)
        snprintf(name + strlen(name), sizeof name - strlen(name), "%d.%d ", channels[i].image, channels[i].channel);
    const named_image *known = find_named(writer, name);
    if (known) {
        *index = known->image;
        return SB_OK;
    }
    TRY(textures_combine(writer->file, writer->document, channels, index, error));
    return name_image(writer, name, *index, error);
}

// Each step is taken once for a source. Without an image, `result` stays.
static sb_result take_step(material_writer *writer, textures_step *step, const char *step_name, textures_channel source,
                           int *result, sb_error *error) {
    char name[100];
    snprintf(name, sizeof name, "\n%s %d.%d", step_name, source.image, source.channel);
    const named_image *known = find_named(writer, name);
    if (known)
        *result = known->image;
    if (known || source.image < 0)
        return SB_OK;
    TRY(step(writer->file, writer->document, source, result, error));
    return name_image(writer, name, *result, error);
}

static bool same_mapping(const classic_map *a, const classic_map *b) {
    return a->uv_set == b->uv_set && a->rotation == b->rotation && glms_vec2_distance2(a->scale, b->scale) == 0 &&
           glms_vec2_distance2(a->offset, b->offset) == 0;
}

// glTF has V pointing down, and turns about the image's corner.
static void add_transform(document *document, cJSON *reference, const classic_map *map) {
    if (same_mapping(map, &(classic_map){.uv_set = map->uv_set, .scale = {{1, 1}}}))
        return;
    json *json = &document->json;
    float c = cosf(map->rotation), s = sinf(-map->rotation), y = map->scale.y;
    float offset[2] = {map->offset.x + (1 - c) / 2 + s * (0.5f - y), (1 + s) / 2 + c * (0.5f - y) - map->offset.y};
    cJSON *transform = json_object(json, json_object(json, reference, "extensions"), "KHR_texture_transform");
    json_floats(json, transform, "offset", offset, 2);
    json_floats(json, transform, "scale", map->scale.raw, 2);
    if (map->rotation != 0)
        json_number(json, transform, "rotation", -map->rotation);
    document_use_extension(document, "KHR_texture_transform");
}

// Returns the reference, or NULL if there is no image.
static cJSON *add_texture(document *document, cJSON *owner, const char *key, int image, const classic_map *map) {
    static const int wraps[] = {[WRAP_REPEAT] = 10497, [WRAP_CLAMP] = 33071, [WRAP_MIRROR] = 33648};
    if (image < 0)
        return NULL;
    json *json = &document->json;
    cJSON *texture, *sampler, *reference = json_object(json, owner, key);
    json_number(json, reference, "index", document_add(document, DOCUMENT_TEXTURES, &texture));
    const char *type = document_text(document_at(document, DOCUMENT_IMAGES, image), "mimeType");
    const char *extension = !strcmp(type, "image/ktx2")         ? "KHR_texture_basisu"
                            : !strcmp(type, "image/vnd-ms.dds") ? "MSFT_texture_dds"
                                                                : NULL;
    json_number(json, extension ? json_object(json, json_object(json, texture, "extensions"), extension) : texture,
                "source", image);
    if (extension)
        document_use_extension(document, extension);
    if (map->wrap_u != WRAP_REPEAT || map->wrap_v != WRAP_REPEAT) {
        json_number(json, texture, "sampler", document_add(document, DOCUMENT_SAMPLERS, &sampler));
        json_number(json, sampler, "wrapS", wraps[map->wrap_u]);
        json_number(json, sampler, "wrapT", wraps[map->wrap_v]);
    }
    if (map->uv_set > 0)
        json_number(json, reference, "texCoord", map->uv_set);
    add_transform(document, reference, map);
    return reference;
}

// Two maps that become one image can have only one mapping: that of the first which has an image.
static const classic_map *shared_mapping(const material_writer *writer, const classic_material *from, const int *images,
                                         classic_map_kind first, classic_map_kind second) {
    if (images[first] >= 0 && images[second] >= 0 && !same_mapping(&from->maps[first], &from->maps[second]))
        model_file_warn(writer->file, "material '%s': its %s map takes the scale and offset of its %s map", from->name,
                        kind_names[second], kind_names[first]);
    return &from->maps[images[first] >= 0 ? first : second];
}

static textures_channel channel_of(const classic_material *from, const int *images, classic_map_kind kind, int usual) {
    return (textures_channel){images[kind], from->maps[kind].channel < 0 ? usual : from->maps[kind].channel};
}

// A texture stands in for its colour, and an opacity of 0 is a writer's slip.
static sb_result add_base_color(material_writer *writer, const classic_material *from, const int *images, cJSON *item,
                                cJSON *pbr, sb_error *error) {
    json *json = &writer->document->json;
    int color = images[CLASSIC_COLOR], image = color;
    textures_channel mask = channel_of(from, images, CLASSIC_OPACITY, TEXTURES_COVERAGE);
    if (mask.image >= 0 && (mask.image != color || from->maps[CLASSIC_OPACITY].channel >= 0))
        TRY(combine(writer, (textures_channel[]){{color, 0}, {color, 1}, {color, 2}, mask}, &image, error));
    add_texture(writer->document, pbr, "baseColorTexture", image < 0 ? color : image,
                shared_mapping(writer, from, images, CLASSIC_COLOR, CLASSIC_OPACITY));
    float opacity = from->opacity > 0.01f && from->opacity < 0.99f ? from->opacity : 1;
    json_floats(json, pbr, "baseColorFactor", glms_vec4(color < 0 ? from->color : glms_vec3_one(), opacity).raw, 4);
    int shaded = 0;
    // The colour map's own alpha stands in for an opacity map that is missing.
    textures_channel alpha = {from->maps[CLASSIC_OPACITY].file ? image : -1, 3};
    TRY(take_step(writer, textures_has_shades, "shades", alpha, &shaded, error));
    if (opacity < 1 || alpha.image >= 0)
        json_text(json, item, "alphaMode", opacity < 1 || shaded ? "BLEND" : "MASK");
    return SB_OK;
}

static sb_result add_finish(material_writer *writer, const classic_material *from, const int *images, cJSON *pbr,
                            sb_error *error) {
    textures_channel rough = channel_of(from, images, CLASSIC_ROUGHNESS, TEXTURES_LUMINANCE);
    textures_channel metal = channel_of(from, images, CLASSIC_METALNESS, TEXTURES_LUMINANCE);
    int image = -1;
    if (rough.image >= 0 || metal.image >= 0)
        TRY(combine(writer, (textures_channel[]){{-1, 0}, rough, metal, {-1, 0}}, &image, error));
    add_texture(writer->document, pbr, "metallicRoughnessTexture", image,
                shared_mapping(writer, from, images, CLASSIC_ROUGHNESS, CLASSIC_METALNESS));
    float roughness = from->roughness >= 0  ? fminf(from->roughness, 1)
                      : from->shininess > 0 ? glm_clamp(powf(2 / (from->shininess + 2), 0.25f), 0.4f, 0.9f)
                                            : model_plain_material().roughness;
    json *json = &writer->document->json;
    json_number(json, pbr, "roughnessFactor", image >= 0 && rough.image >= 0 ? 1 : roughness);
    json_number(json, pbr, "metallicFactor", image >= 0 && metal.image >= 0 ? 1 : glm_clamp_zo(from->metalness));
    return SB_OK;
}

static bool holds_colors(int kind) {
    return kind == CLASSIC_COLOR || kind == CLASSIC_EMISSION;
}

// Writers often repeat the colour map in other places, which loses nothing.
static void warn_of_dropped_maps(const material_writer *writer, const classic_material *from) {
    for (int kind = CLASSIC_BUMP; kind < CLASSIC_MAP_KINDS; kind++) {
        const char *name = from->maps[kind].file;
        bool kept = !name;
        for (int other = 0; !kept && other < CLASSIC_BUMP; other++)
            kept = from->maps[other].file && strcmp(from->maps[other].file, name) == 0;
        if (!kept)
            model_file_warn(writer->file, "material '%s': its %s map %s is left out, since glTF has no such map",
                            from->name, kind_names[kind], name);
    }
}

sb_result classic_material_add(material_writer *writer, const classic_material *material, uint32_t *index,
                               sb_error *error) {
    classic_material from = *material;
    // Files and their writers mix up bump maps and normal maps, so the pixels tell them apart.
    textures_channel relief = {.channel = -1};
    if (!from.maps[CLASSIC_NORMAL].file) {
        from.maps[CLASSIC_NORMAL] = from.maps[CLASSIC_BUMP];
        relief.channel = from.maps[CLASSIC_BUMP].channel < 0 ? TEXTURES_LUMINANCE : from.maps[CLASSIC_BUMP].channel;
    }
    warn_of_dropped_maps(writer, &from);
    int images[CLASSIC_BUMP];
    for (int kind = 0; kind < CLASSIC_BUMP; kind++)
        TRY(find_image(writer, from.maps[kind].file, holds_colors(kind), &images[kind], error));
    for (int kind = 0; kind < CLASSIC_BUMP; kind++)
        if (holds_colors(kind))
            TRY(take_step(writer, textures_to_srgb, "sRGB", (textures_channel){images[kind], 0}, &images[kind], error));
    relief.image = images[CLASSIC_NORMAL];
    TRY(take_step(writer, textures_to_normals, "normals", relief, &images[CLASSIC_NORMAL], error));
    document *document = writer->document;
    json *json = &document->json;
    cJSON *item;
    *index = (uint32_t)document_add(document, DOCUMENT_MATERIALS, &item);
    if (*from.name)
        json_text(json, item, "name", from.name);
    cJSON *pbr = json_object(json, item, "pbrMetallicRoughness");
    TRY(add_base_color(writer, &from, images, item, pbr, error));
    TRY(add_finish(writer, &from, images, pbr, error));
    add_texture(document, item, "occlusionTexture", images[CLASSIC_OCCLUSION], &from.maps[CLASSIC_OCCLUSION]);
    cJSON *normal = add_texture(document, item, "normalTexture", images[CLASSIC_NORMAL], &from.maps[CLASSIC_NORMAL]);
    if (normal && from.maps[CLASSIC_NORMAL].strength != 1)
        json_number(json, normal, "scale", from.maps[CLASSIC_NORMAL].strength);
    // Without its texture, a lamp's factor would light up the whole surface.
    if (add_texture(document, item, "emissiveTexture", images[CLASSIC_EMISSION], &from.maps[CLASSIC_EMISSION]))
        json_floats(json, item, "emissiveFactor", glms_vec3_one().raw, 3);
    else if (!from.maps[CLASSIC_EMISSION].file && glms_vec3_max(from.emission) > 0)
        json_floats(json, item, "emissiveFactor", from.emission.raw, 3);
    if (from.double_sided || writer->file->options.double_sided)
        json_add(json, item, "doubleSided", cJSON_CreateTrue());
    return json->failed ? error_memory(error) : SB_OK;
}
