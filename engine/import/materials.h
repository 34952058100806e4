// assimp's materials as glTF's, with their textures found and read. Only those in use are converted.
#pragma once

#include "import/source.h"
#include "scene/model.h"

// Which of a mesh's UV sets a texture reads, and how it transforms them, in glTF's convention.
typedef struct uv_mapping {
    int set; // -1 where there is no texture
    vec2s along_u, along_v, offset;
} uv_mapping;

typedef struct material_use {
    bool converted;
    uint32_t index;           // in the look's list
    uv_mapping color, detail; // both have a set, or neither has
} material_use;

typedef struct known_texture {
    char *name;
    int image; // -1 if it could not be had
} known_texture;

typedef struct material_table {
    const model_file *source;
    model_look *look;
    material_use *uses; // by assimp's number
    ARRAY(known_texture) textures;
} material_table;

// False when out of memory. Always free the table.
bool materials_start(material_table *table, const model_file *source, model_look *look);
void materials_free(material_table *table);

// Adds the material to the look, if this is its first use.
sb_result materials_use(material_table *table, unsigned number, const material_use **use, sb_error *error);
