#include "export/glb_materials.h"

#include "base/png.h"
#include "scene/image.h"

#include <stdlib.h>

bool glb_materials_start(glb_materials *look, glb *glb, const material_library *library) {
    *look = (glb_materials){.glb = glb,
                            .library = library,
                            .images = calloc(library->look.images.count + 1, sizeof *look->images),
                            .materials = calloc(library->look.materials.count + 1, sizeof *look->materials)};
    return look->images && look->materials;
}

void glb_materials_free(glb_materials *look) {
    free(look->images);
    free(look->materials);
}

// glTF holds only PNG and JPEG. Gives -1 for a damaged image of another kind.
static int add_image(glb *glb, const image *image) {
    glb_piece piece = {.bytes = image->bytes, .size = image->size};
    if (image->size > 4 && memcmp(image->bytes, "\x89PNG", 4) == 0)
        return glb_add_image(glb, piece, "image/png");
    if (image->size > 4 && memcmp(image->bytes, "\xff\xd8\xff", 3) == 0)
        return glb_add_image(glb, piece, "image/jpeg");
    decoded_image decoded;
    if (image_decode(image->bytes, image->size, &decoded.pixels, &decoded.width, &decoded.height, NULL) != SB_OK)
        return -1;
    piece.bytes = png_encode(decoded.pixels, decoded.width, decoded.height, 4, &piece.size);
    piece.owned = true;
    free(decoded.pixels);
    glb->json.failed |= !piece.bytes;
    return glb_add_image(glb, piece, "image/png");
}

static int find_sampler(glb_materials *look, const texture_slot *slot) {
    enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };
    static const int wraps[] = {[WRAP_REPEAT] = 10497, [WRAP_CLAMP] = 33071, [WRAP_MIRROR] = 33648};
    int *known = &look->samplers[slot->wrap_u][slot->wrap_v][slot->nearest];
    if (!*known) {
        json *json = &look->glb->json;
        cJSON *sampler;
        *known = 1 + glb_add(look->glb, GLB_SAMPLERS, &sampler);
        json_number(json, sampler, "magFilter", slot->nearest ? NEAREST : LINEAR);
        json_number(json, sampler, "minFilter", LINEAR_MIPMAP_LINEAR);
        json_number(json, sampler, "wrapS", wraps[slot->wrap_u]);
        json_number(json, sampler, "wrapT", wraps[slot->wrap_v]);
    }
    return *known - 1;
}

// The slot's image is a number in the file.
static cJSON *add_texture(glb_materials *look, cJSON *parent, const char *key, texture_slot slot, int uvs) {
    json *json = &look->glb->json;
    cJSON *texture, *reference = json_object(json, parent, key);
    json_number(json, reference, "index", glb_add(look->glb, GLB_TEXTURES, &texture));
    json_number(json, reference, "texCoord", uvs);
    json_number(json, texture, "source", slot.image);
    json_number(json, texture, "sampler", find_sampler(look, &slot));
    return reference;
}

static cJSON *add_map(glb_materials *look, cJSON *parent, const char *key, texture_slot slot, int uvs) {
    if (slot.image < 0)
        return NULL;
    int *known = &look->images[slot.image];
    if (!*known)
        *known = 1 + add_image(look->glb, &look->library->look.images.items[slot.image]);
    slot.image = *known - 1;
    return *known ? add_texture(look, parent, key, slot, uvs) : NULL;
}

// False if the object does not have the image.
static bool add_output(glb_materials *look, cJSON *parent, const char *key, output_kind kind) {
    const output_image *output = &look->current->outputs[kind];
    if (output->channels == 0)
        return false;
    if (!look->outputs[kind])
        look->outputs[kind] =
            1 + glb_add_image(look->glb, (glb_piece){.path = output->file.temporary, .size = output->file_size},
                              "image/png");
    add_texture(look, parent, key,
                (texture_slot){.image = look->outputs[kind] - 1, .wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP},
                GLB_PAINT_UVS);
    return true;
}

// What paint does not change.
static void add_common(glb_materials *look, cJSON *item, const material *from, int detail_uvs) {
    json *json = &look->glb->json;
    cJSON *normal = add_map(look, item, "normalTexture", from->normal_map, detail_uvs);
    if (normal)
        json_number(json, normal, "scale", from->normal_scale);
    if (from->alpha != ALPHA_OPAQUE)
        json_text(json, item, "alphaMode", from->alpha == ALPHA_MASK ? "MASK" : "BLEND");
    if (from->alpha == ALPHA_MASK)
        json_number(json, item, "alphaCutoff", from->alpha_cutoff);
    if (from->double_sided)
        json_add(json, item, "doubleSided", cJSON_CreateTrue());
}

static int add_material(glb_materials *look, const material *from, bool painted, int detail_uvs) {
    json *json = &look->glb->json;
    cJSON *item;
    int number = glb_add(look->glb, GLB_MATERIALS, &item);
    json_text(json, item, "name", painted ? look->current->object->info.name : from->name ? from->name : "");
    cJSON *pbr = json_object(json, item, "pbrMetallicRoughness");
    add_common(look, item, from, detail_uvs);
    // A image holds the factors already, and glTF's defaults for these are 1.
    if (!add_output(look, pbr, "baseColorTexture", OUTPUT_COLOR)) {
        json_floats(json, pbr, "baseColorFactor", from->color.raw, 4);
        add_map(look, pbr, "baseColorTexture", from->color_map, GLB_COLOR_UVS);
    }
    if (!add_output(look, pbr, "metallicRoughnessTexture", OUTPUT_FINISH)) {
        json_number(json, pbr, "roughnessFactor", from->roughness);
        json_number(json, pbr, "metallicFactor", from->metalness);
        add_map(look, pbr, "metallicRoughnessTexture", from->finish_map, detail_uvs);
    }
    if (glms_vec3_max(from->emission) > 0) {
        bool baked = add_output(look, item, "emissiveTexture", OUTPUT_EMISSION);
        vec3s factor = baked ? glms_vec3_one() : glms_vec3_clamp(from->emission, 0, 1);
        json_floats(json, item, "emissiveFactor", factor.raw, 3);
        if (!baked)
            add_map(look, item, "emissiveTexture", from->emission_map, GLB_COLOR_UVS);
    }
    return number;
}

int glb_materials_material(glb_materials *look, const export_images *images, const mesh_part *part) {
    if (look->current != images)
        memset(look->outputs, 0, sizeof look->outputs);
    look->current = images;
    const material *from = material_bake_material(look->library, part);
    bool own_detail = images->object->shape->surface.mesh.detail_uvs;
    int detail_uvs = own_detail ? GLB_DETAIL_UVS : GLB_COLOR_UVS;
    if (export_images_painted(images))
        return add_material(look, from, true, detail_uvs);
    int *known = &look->materials[from == &look->library->plain ? 0 : part->material][own_detail];
    if (!*known)
        *known = 1 + add_material(look, from, false, detail_uvs);
    return *known - 1;
}
