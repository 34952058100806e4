#include "import/materials.h"

#include "base/platform.h"
#include "import/sidecar.h"
#include "scene/image.h"

#include <assimp/GltfMaterial.h>
#include <limits.h>
#include <stdlib.h>

bool materials_start(material_table *table, const model_file *source, model_look *look) {
    *table = (material_table){source, look, .uses = calloc(source->scene->mNumMaterials + 1, sizeof *table->uses)};
    return table->uses;
}

void materials_free(material_table *table) {
    for (size_t i = 0; i < table->textures.count; i++)
        free(table->textures.items[i].name);
    free(table->textures.items);
    free(table->uses);
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (*name == '*') {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (strcmp(own, name) == 0)
            return scene->mTextures[i];
        if (strcmp(sidecar_base_name(own), sidecar_base_name(name)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

static sb_result read_image(const model_file *source, const char *name, image *read, sb_error *error) {
    const struct aiTexture *embedded = find_embedded(source->scene, name);
    read->name = text_as_utf8(embedded && embedded->mFilename.length ? embedded->mFilename.data : name);
    if (!read->name)
        return error_memory(error);
    if (embedded && embedded->mHeight == 0 && embedded->pcData) {
        read->size = embedded->mWidth;
        read->bytes = malloc(read->size + 1);
        if (!read->bytes)
            return error_memory(error);
        memcpy(read->bytes, embedded->pcData, read->size);
    } else {
        char *path = sidecar_find(source->folder, name);
        if (!path)
            return error_set(error, SB_ERROR_NOT_FOUND, "missing");
        sb_result result = platform_read_file(path, INT_MAX, &read->bytes, &read->size, error);
        free(path);
        TRY(result);
    }
    return SB_OK;
}

// A texture that is missing or unreadable is a warning, and gives -1.
static sb_result add_image(material_table *table, const char *name, int *index, sb_error *error) {
    image read = {0};
    sb_error cause;
    sb_result result = read_image(table->source, name, &read, &cause);
    int width = 0, height = 0;
    if (result == SB_OK)
        result = image_measure(read.bytes, read.size, SB_MAX_IMAGE_SIZE, &width, &height, &cause);
    read.width = width;
    read.height = height;
    *index = (int)table->look->images.count;
    if (result == SB_OK && array_push(&table->look->images, read))
        return SB_OK;
    *index = -1;
    if (result == SB_OK || result == SB_ERROR_MEMORY) {
        result = error_memory(error);
    } else if (result == SB_ERROR_LIMIT) {
        error_write(error, result, "texture %s: %s", read.name, cause.message);
    } else {
        error_warn(table->source->warner, "%s: texture %s: %s", table->source->path, read.name, cause.message);
        result = SB_OK;
    }
    free(read.name);
    free(read.bytes);
    return result;
}

static sb_result find_image(material_table *table, const char *name, int *index, sb_error *error) {
    for (size_t i = 0; i < table->textures.count; i++)
        if (strcmp(table->textures.items[i].name, name) == 0) {
            *index = table->textures.items[i].image;
            return SB_OK;
        }
    TRY(add_image(table, name, index, error));
    char *copy = strdup(name);
    if (copy && array_push(&table->textures, (known_texture){copy, *index}))
        return SB_OK;
    free(copy);
    return error_memory(error);
}

static float number(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float otherwise) {
    float value;
    bool found = aiGetMaterialFloatArray(from, key, type, index, &value, &(unsigned){1}) == aiReturn_SUCCESS;
    return found && isfinite(value) ? value : otherwise;
}

// The first byte or word of a property that assimp stores as raw bytes or as an integer; otherwise 0.
static int whole_number(const struct aiMaterial *from, const char *key, unsigned type, unsigned index) {
    const struct aiMaterialProperty *found = NULL;
    int value = 0;
    if (aiGetMaterialProperty(from, key, type, index, &found) == aiReturn_SUCCESS)
        memcpy(&value, found->mData, found->mDataLength < sizeof value ? found->mDataLength : sizeof value);
    return value;
}

static vec4s color(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, vec4s otherwise) {
    struct aiColor4D value;
    if (aiGetMaterialColor(from, key, type, index, &value) != aiReturn_SUCCESS ||
        !isfinite(value.r + value.g + value.b + value.a))
        return otherwise;
    return glms_vec4_clamp((vec4s){{value.r, value.g, value.b, value.a}}, 0, 1);
}

static uv_mapping read_mapping(const model_file *source, const struct aiMaterial *from, enum aiTextureType type) {
    int set = whole_number(from, AI_MATKEY_UVWSRC(type, 0));
    struct aiUVTransform given = {.mScaling = {1, 1}};
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), &given.mTranslation.x, &(unsigned){5});
    float x = given.mScaling.x, y = given.mScaling.y, u = given.mTranslation.x, v = given.mTranslation.y;
    float c = cosf(given.mRotation), s = sinf(-given.mRotation);
    uv_mapping mapping = {.set = set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? set : 0,
                          .along_u = {{c * x, -s * x}},
                          .along_v = {{s * y, c * y}}};
    // assimp restates a transform with V pointing up and the turn about the image's centre. For glTF this gives the
    // file's own offset back.
    if (source->format == SOURCE_GLTF)
        mapping.offset = (vec2s){{u - x * (1 - c + s) / 2, y * (s + c - 1) / 2 + 1 - y - v}};
    else
        mapping.offset = (vec2s){{u + (1 - c) / 2 + s * (0.5f - y), (1 + s) / 2 + c * (0.5f - y) - v}};
    return mapping;
}

static wrap_mode wrap(int mode) {
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
}

// OBJ has one statement for bump maps and normal maps; only the file's name tells them apart.
static bool names_normal_map(const char *path) {
    const char *name = sidecar_base_name(path);
    return strcasestr(name, "norm") || strcasestr(name, "nrm") || strcasestr(name, "_nor") || strcasestr(name, "_n.");
}

// Fills the slot, and the mapping, unless an earlier texture has.
static sb_result read_slot(material_table *table, const struct aiMaterial *from, enum aiTextureType type,
                           texture_slot *slot, uv_mapping *mapping, sb_error *error) {
    enum { GLTF_NEAREST = 9728 };
    struct aiString name;
    if (slot->image >= 0 || aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS ||
        name.length == 0 || (type == aiTextureType_HEIGHT && !names_normal_map(name.data)) ||
        (type == aiTextureType_UNKNOWN && table->source->format != SOURCE_GLTF))
        return SB_OK;
    TRY(find_image(table, name.data, &slot->image, error));
    slot->wrap_u = wrap(whole_number(from, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    slot->wrap_v = wrap(whole_number(from, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    slot->nearest = whole_number(from, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0)) == GLTF_NEAREST;
    if (slot->image >= 0 && mapping->set < 0)
        *mapping = read_mapping(table->source, from, type);
    return SB_OK;
}

static sb_result read_maps(material_table *table, const struct aiMaterial *from, material *to, material_use *use,
                           sb_error *error) {
    TRY(read_slot(table, from, aiTextureType_DIFFUSE, &to->color_map, &use->color, error));
    TRY(read_slot(table, from, aiTextureType_BASE_COLOR, &to->color_map, &use->color, error));
    TRY(read_slot(table, from, aiTextureType_EMISSIVE, &to->emission_map, &use->color, error));
    TRY(read_slot(table, from, aiTextureType_NORMALS, &to->normal_map, &use->detail, error));
    TRY(read_slot(table, from, aiTextureType_NORMAL_CAMERA, &to->normal_map, &use->detail, error));
    TRY(read_slot(table, from, aiTextureType_HEIGHT, &to->normal_map, &use->detail, error));
    TRY(read_slot(table, from, aiTextureType_UNKNOWN, &to->finish_map, &use->detail, error));
    if (use->color.set < 0)
        use->color = use->detail;
    if (use->detail.set < 0)
        use->detail = use->color;
    return SB_OK;
}

static void read_gltf_factors(const struct aiMaterial *from, material *to) {
    float glossiness = number(from, AI_MATKEY_GLOSSINESS_FACTOR, -1);
    to->roughness = glm_clamp_zo(glossiness < 0 ? number(from, AI_MATKEY_ROUGHNESS_FACTOR, 0.9f) : 1 - glossiness);
    to->metalness = glm_clamp_zo(glossiness < 0 ? number(from, AI_MATKEY_METALLIC_FACTOR, 0) : 0);
    to->normal_scale = number(from, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1);
    to->alpha_cutoff = fmaxf(0, number(from, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f));
    struct aiString mode = {0};
    aiGetMaterialString(from, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    to->alpha = strcmp(mode.data, "MASK") == 0    ? ALPHA_MASK
                : strcmp(mode.data, "BLEND") == 0 ? ALPHA_BLEND
                                                  : ALPHA_OPAQUE;
}

// In the older formats a texture stands in for its colour, and an opacity of 0 is a writer's slip.
static void read_phong_factors(const struct aiMaterial *from, material *to) {
    if (to->color_map.image >= 0)
        to->color = glms_vec4_one();
    if (to->emission_map.image >= 0)
        to->emission = glms_vec3_one();
    float shininess = number(from, AI_MATKEY_SHININESS, 0), opacity = number(from, AI_MATKEY_OPACITY, 1);
    if (shininess > 0)
        to->roughness = glm_clamp(powf(2 / (shininess + 2), 0.25f), 0.4f, 0.9f);
    to->color.w = opacity > 0.01f && opacity < 0.99f ? opacity : 1;
    bool cut_out = to->color_map.image >= 0 && aiGetMaterialTextureCount(from, aiTextureType_OPACITY) > 0;
    to->alpha = to->color.w < 1 ? ALPHA_BLEND : cut_out ? ALPHA_MASK : ALPHA_OPAQUE;
}

// Whether it is the one that assimp makes up for meshes that have none, which for glTF would be all metal.
static bool made_up(const model_file *source, unsigned number, const char *name) {
    if (source->format == SOURCE_GLTF)
        return number + 1 == source->scene->mNumMaterials && !*name;
    return source->format == SOURCE_STL || strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
}

static sb_result convert(material_table *table, unsigned number, material_use *use, sb_error *error) {
    const struct aiMaterial *from = table->source->scene->mMaterials[number];
    material to = model_plain_material();
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    *use = (material_use){
        .converted = true, .index = (uint32_t)table->look->materials.count, .color.set = -1, .detail.set = -1};
    TRY(read_maps(table, from, &to, use, error));
    if (!made_up(table->source, number, name.data)) {
        to.color = color(from, AI_MATKEY_COLOR_DIFFUSE, to.color);
        to.emission = glms_vec3(color(from, AI_MATKEY_COLOR_EMISSIVE, glms_vec4_zero()));
        to.double_sided = whole_number(from, AI_MATKEY_TWOSIDED) != 0;
        (table->source->format == SOURCE_GLTF ? read_gltf_factors : read_phong_factors)(from, &to);
    }
    // Without its texture, a lamp's factor would light up the whole surface.
    if (to.emission_map.image < 0 && aiGetMaterialTextureCount(from, aiTextureType_EMISSIVE) > 0)
        to.emission = glms_vec3_zero();
    to.name = text_as_utf8(name.data);
    if (to.name && array_push(&table->look->materials, to))
        return SB_OK;
    free(to.name);
    return error_memory(error);
}

sb_result materials_use(material_table *table, unsigned number, const material_use **use, sb_error *error) {
    if (number >= table->source->scene->mNumMaterials)
        return error_set(error, SB_ERROR_FORMAT, "material %u is not in the file", number);
    *use = &table->uses[number];
    return table->uses[number].converted ? SB_OK : convert(table, number, &table->uses[number], error);
}
