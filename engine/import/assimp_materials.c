#include "import/assimp_materials.h"

#include "base/memory.h"
#include "import/file_search.h"
#include "import/udim.h"

#include <stdlib.h>
#include <string.h>

// For each kind of map, assimp's types, in the order in which they are tried.
static const enum aiTextureType map_types[CLASSIC_MAP_KINDS][2] = {
    [CLASSIC_COLOR] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR},
    [CLASSIC_OPACITY] = {aiTextureType_OPACITY},
    [CLASSIC_EMISSION] = {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
    [CLASSIC_NORMAL] = {aiTextureType_NORMALS},
    [CLASSIC_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS},
    [CLASSIC_METALNESS] = {aiTextureType_METALNESS},
    [CLASSIC_OCCLUSION] = {aiTextureType_AMBIENT_OCCLUSION},
    [CLASSIC_BUMP] = {aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}, // 3ds Max and Maya have either kind there
    [CLASSIC_SPECULAR] = {aiTextureType_SPECULAR},
    [CLASSIC_SHININESS] = {aiTextureType_SHININESS},
    [CLASSIC_AMBIENT] = {aiTextureType_AMBIENT, aiTextureType_LIGHTMAP},
    [CLASSIC_DISPLACEMENT] = {aiTextureType_DISPLACEMENT},
    [CLASSIC_REFLECTION] = {aiTextureType_REFLECTION}};

static const struct aiTexture *find_texture(const struct aiScene *scene, const char *name) {
    if (*name == '*') {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (strcmp(own, name) == 0)
            return scene->mTextures[i];
        if (strcmp(file_search_base_name(own), file_search_base_name(name)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

// A texture with a height is raw pixels, which none of the formats that are read here holds.
static document_view find_embedded(const void *scene, const char *name) {
    const struct aiTexture *found = find_texture(scene, name);
    return found && found->mHeight == 0 ? (document_view){(const uint8_t *)found->pcData, found->mWidth}
                                        : (document_view){0};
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

static vec3s color(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, vec3s otherwise) {
    struct aiColor4D value;
    if (aiGetMaterialColor(from, key, type, index, &value) != aiReturn_SUCCESS ||
        !isfinite(value.r + value.g + value.b))
        return otherwise;
    return glms_vec3_clamp(v3(value.r, value.g, value.b), 0, 1);
}

static wrap_mode wrap(int mode) {
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
}

// The map points at `name`.
static void read_map(const struct aiMaterial *from, enum aiTextureType type, struct aiString *name, classic_map *map) {
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), name) != aiReturn_SUCCESS || name->length == 0)
        return;
    int set = whole_number(from, AI_MATKEY_UVWSRC(type, 0));
    float transform[5] = {0, 0, 1, 1, 0};
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), transform, &(unsigned){5});
    map->file = name->data;
    map->uv_set = set > 0 && set < MESH_UV_SETS ? set : 0;
    map->offset = (vec2s){{transform[0], transform[1]}};
    map->scale = (vec2s){{transform[2], transform[3]}};
    map->rotation = transform[4];
    map->wrap_u = wrap(whole_number(from, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->wrap_v = wrap(whole_number(from, AI_MATKEY_MAPPINGMODE_V(type, 0)));
}

static void read_maps(model_file *file, const struct aiMaterial *from, struct aiString *names, classic_material *to) {
    for (int kind = 0; kind < CLASSIC_MAP_KINDS; kind++)
        for (int i = 0; i < 2 && !to->maps[kind].file && map_types[kind][i] != aiTextureType_NONE; i++) {
            read_map(from, map_types[kind][i], &names[kind], &to->maps[kind]);
            if (aiGetMaterialTextureCount(from, map_types[kind][i]) > 1)
                model_file_warn(file, "material '%s': of its stacked textures, only %s is kept", to->name,
                                names[kind].data);
        }
}

// The material points at `names`, of which the last is its own.
static classic_material read_material(assimp_scene *scene, const struct aiMaterial *from, const struct aiMesh *user,
                                      struct aiString names[CLASSIC_MAP_KINDS + 1]) {
    struct aiString *name = &names[CLASSIC_MAP_KINDS];
    aiGetMaterialString(from, AI_MATKEY_NAME, name);
    const classic_material *listed = mtl_find(&scene->extras.library, name->data);
    classic_material to = listed ? *listed : classic_material_plain();
    to.name = name->data;
    if (!listed)
        read_maps(scene->file, from, names, &to);
    // assimp numbers a mesh's UV sets from 0, and passes on a DAE material's own numbers.
    for (int kind = 0; kind < CLASSIC_MAP_KINDS; kind++)
        if (!user->mTextureCoords[to.maps[kind].uv_set])
            to.maps[kind].uv_set = 0;
    // assimp makes up a material for meshes that have none.
    if (scene->file->format != FORMAT_STL && strcmp(name->data, AI_DEFAULT_MATERIAL_NAME) != 0) {
        if (scene->extras.library.found && !listed)
            model_file_warn(scene->file, "material '%s' is not in its material library", to.name);
        to.color = color(from, AI_MATKEY_COLOR_DIFFUSE, to.color);
        to.emission = color(from, AI_MATKEY_COLOR_EMISSIVE, to.emission);
        to.double_sided = whole_number(from, AI_MATKEY_TWOSIDED) != 0;
        to.shininess = number(from, AI_MATKEY_SHININESS, 0);
        to.opacity = number(from, AI_MATKEY_OPACITY, 1);
    }
    return to;
}

// `tiled` has a bit for each map that has UDIM tiles.
static sb_result add_tile(assimp_scene *scene, classic_material from, unsigned tiled, int tile, uint32_t *index,
                          sb_error *error) {
    char names[CLASSIC_MAP_KINDS + 1][UDIM_NAME_SIZE];
    for (int kind = 0; kind < CLASSIC_MAP_KINDS; kind++)
        if (tiled >> kind & 1) {
            udim_name(from.maps[kind].file, tile, names[kind]);
            from.maps[kind].file = names[kind];
            from.maps[kind].wrap_u = from.maps[kind].wrap_v = WRAP_REPEAT;
        }
    snprintf(names[CLASSIC_MAP_KINDS], UDIM_NAME_SIZE, "%s.%d", from.name, tile);
    from.name = names[CLASSIC_MAP_KINDS];
    return classic_material_add(&scene->writer, &from, index, error);
}

static sb_result use_tiles(assimp_scene *scene, const classic_material *from, assimp_material *known, mesh *to,
                           sb_error *error) {
    uint32_t counts[UDIM_TILES];
    mesh_part *parts = memory_realloc(to->parts, (to->part_count + UDIM_TILES) * sizeof *parts);
    to->parts = parts ? parts : to->parts;
    known->tiles = known->tiles ? known->tiles : memory_calloc(UDIM_TILES, sizeof *known->tiles);
    if (!parts || !known->tiles || !udim_sort(to, from->maps[__builtin_ctz(known->tiled)].uv_set, counts))
        return error_memory(error);
    for (uint32_t tile = 0, first = parts[--to->part_count].first, index; tile < UDIM_TILES; first += counts[tile++]) {
        if (counts[tile] == 0)
            continue;
        if (!known->tiles[tile]) {
            TRY(add_tile(scene, *from, known->tiled, UDIM_FIRST + (int)tile, &index, error));
            known->tiles[tile] = index + 1;
        }
        parts[to->part_count++] = (mesh_part){first, counts[tile], known->tiles[tile] - 1};
    }
    return SB_OK;
}

sb_result assimp_materials_use(assimp_scene *scene, const struct aiMesh *user, mesh *to, sb_error *error) {
    if (user->mMaterialIndex >= scene->scene->mNumMaterials)
        return error_set(error, SB_ERROR_FORMAT, "material %u is not in the file", user->mMaterialIndex);
    assimp_material *known = &scene->materials[user->mMaterialIndex];
    if (!known->index) {
        struct aiString names[CLASSIC_MAP_KINDS + 1] = {0};
        classic_material from = read_material(scene, scene->scene->mMaterials[user->mMaterialIndex], user, names);
        scene->writer.find_embedded = find_embedded;
        scene->writer.user = scene->scene;
        for (int kind = 0; kind < CLASSIC_MAP_KINDS && !known->tiles; kind++)
            known->tiled |= from.maps[kind].file && udim_is_tiled(scene->file, from.maps[kind].file) ? 1u << kind : 0;
        if (known->tiled)
            return use_tiles(scene, &from, known, to, error);
        TRY(classic_material_add(&scene->writer, &from, &known->index, error));
        known->index++;
    }
    to->parts[to->part_count - 1].material = known->index - 1;
    return SB_OK;
}
