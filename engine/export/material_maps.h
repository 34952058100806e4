// The maps that an export draws for a painted object, what paint does to each, and where a glTF material keeps it.
#pragma once

#include "export/texture_sample.h"
#include "scene/document.h"

#include <spraybake/files.h>

#define GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

// The maps that become files of the export folder. Those of material extensions follow, and are only embedded.
enum {
    MAP_PAINT,
    MAP_COLOR,
    MAP_FINISH,
    MAP_EMISSION,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_PACKED,
    MAP_NORMAL_DIRECTX,
    MAP_FIRST_EXTENSION,
    MAP_MAX = 32,
};

typedef enum map_rule {
    MAP_RULE_DERIVED,             // it is made from the paint alone, or from other maps
    MAP_RULE_COLOR,               // paint lies over it
    MAP_RULE_SHADE,               // likewise: the colour of a toon material's shaded side
    MAP_RULE_FINISH,              // paint has a roughness and a metalness of its own
    MAP_RULE_SPECULAR_GLOSSINESS, // the same, in the older material model
    MAP_RULE_HIDDEN,              // paint hides the effect: glow, transparency, varnish
    MAP_RULE_ANISOTROPY,          // a direction in tangent space, and a strength that paint hides
    MAP_RULE_NORMAL,              // a direction in tangent space. Paint leaves it, and those below, as they are
    MAP_RULE_OCCLUSION,
    MAP_RULE_PLAIN,
} map_rule;

typedef struct map_slot {
    const char *extension; // NULL in the core material
    const char *key;       // of the glTF texture reference
    map_rule rule;
    int channels; // one is grey
    bool srgb;
    const char *factor; // the key of the factor that turns an extension's effect on
} map_slot;

typedef struct map_slots {
    map_slot items[MAP_MAX];
    int count;
} map_slots;

// A file map's key in the manifest, and the end of its file's name.
const char *material_maps_name(int map);

// Lists the file maps.
void material_maps_start(map_slots *slots, sb_export_preset preset);
// Adds the maps of the material's extensions that are not listed yet, as far as there is room. They borrow its keys.
void material_maps_add(map_slots *slots, const cJSON *material);

static inline bool material_maps_takes_paint(const map_slot *slot) {
    return slot->rule < MAP_RULE_NORMAL;
}

static inline bool material_maps_is_directional(const map_slot *slot) {
    return slot->rule == MAP_RULE_ANISOTROPY || slot->rule == MAP_RULE_NORMAL;
}

// Whether a member of a material or of an extension refers to a texture.
bool material_maps_is_reference(const cJSON *member);
// The UV set that such a reference is read with.
int material_maps_uv_set(const cJSON *reference);
// The object that holds a slot's reference, or NULL.
cJSON *material_maps_holder(const cJSON *material, const map_slot *slot);
// Whether the material has an image there, of a kind that cannot be decoded. The slot must have a key.
bool material_maps_is_undecodable(const document *document, const cJSON *material, const map_slot *slot);

// The file of one of the document's images. It has no bytes if that is missing.
document_view material_maps_file(const document *document, int64_t image);

// What one material has in a slot. Its value is the factor times the texture.
typedef struct map_input {
    bool wanted;          // the painted material needs this map
    texture_slot texture; // its image is one of the document's
    vec4s factor;
    float amount;    // a normal map's scale, occlusion's strength, anisotropy's rotation or a shade's brightness
    bool glossiness; // the finish comes from the older model, whose alpha is 1 less the roughness
} map_input;

// `material` may be NULL, for glTF's default. `has_finish` tells whether any of the paint is other than matte.
map_input material_maps_read(const document *document, const cJSON *material, const map_slot *slot, bool has_finish);
