// A material of the formats before glTF, and its conversion into a metallic-roughness material of the document.
#pragma once

#include "import/model_file.h"

typedef enum classic_map_kind {
    CLASSIC_COLOR,
    CLASSIC_OPACITY,
    CLASSIC_EMISSION,
    CLASSIC_NORMAL,
    CLASSIC_ROUGHNESS,
    CLASSIC_METALNESS,
    CLASSIC_OCCLUSION,
    // glTF has no place for the rest, so they are warnings. A bump map can stand in for a normal map.
    CLASSIC_BUMP,
    CLASSIC_SPECULAR,
    CLASSIC_SHININESS,
    CLASSIC_AMBIENT,
    CLASSIC_DISPLACEMENT,
    CLASSIC_REFLECTION,
    CLASSIC_MAP_KINDS
} classic_map_kind;

typedef struct classic_map {
    const char *file; // NULL if there is no such map
    int uv_set;
    vec2s scale, offset; // with V pointing up
    float rotation;      // radians, about the image's centre
    wrap_mode wrap_u, wrap_v;
    int channel;    // of a map with one value, as in textures_channel; or -1 for the usual one
    float strength; // of a normal map
} classic_map;

// It does not own its text.
typedef struct classic_material {
    const char *name;
    vec3s color, emission;
    float opacity, shininess;
    float roughness, metalness; // negative where the file has none
    bool double_sided;
    classic_map maps[CLASSIC_MAP_KINDS];
} classic_material;

// White, with no name and no maps.
classic_material classic_material_plain(void);

typedef struct named_image {
    char *name;
    int image; // in the document
} named_image;

// Start it with its first two members, and finish it when done.
typedef struct material_writer {
    model_file *file;
    document *document;
    // Finds an image that the model's file holds. It may be NULL, and its bytes are NULL where there is none.
    document_view (*find_embedded)(const void *user, const char *name);
    const void *user;
    ARRAY(named_image) images;
} material_writer;

sb_result classic_material_add(material_writer *writer, const classic_material *material, uint32_t *index,
                               sb_error *error);
void classic_material_finish(material_writer *writer);
