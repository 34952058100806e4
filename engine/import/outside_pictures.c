#include "import/outside_pictures.h"

#include "base/memory.h"
#include "base/png.h"
#include "import/materials.h"
#include "import/textures.h"

typedef enum picture_use { USE_NONE, USE_IN_TEXTURE, USE_SHOWN } picture_use;

static bool has_area(const mesh *whole, const mesh_part *part) {
    mesh own = {.positions = mesh_layout(whole).positions,
                .triangles = whole->triangles + part->first,
                .triangle_count = part->count};
    return mesh_area(&own, glms_vec3_one()) > 0;
}

static void note_use(const document *document, const cJSON *texture, picture_use use, uint8_t *uses) {
    int64_t image = materials_find_source(texture);
    if (document_at(document, DOCUMENT_IMAGES, image) && uses[image] < use)
        uses[image] = (uint8_t)use;
}

// Only the maps that Khronos and VRM define count, since no viewer shows another.
static void note_maps(const document *document, const cJSON *material, uint8_t *uses) {
    static const struct {
        const char *extension, *keys[4];
    } maps[] = {
        {NULL, {"normalTexture", "occlusionTexture", "emissiveTexture"}},
        {"KHR_materials_anisotropy", {"anisotropyTexture"}},
        {"KHR_materials_clearcoat", {"clearcoatTexture", "clearcoatRoughnessTexture", "clearcoatNormalTexture"}},
        {"KHR_materials_diffuse_transmission", {"diffuseTransmissionTexture", "diffuseTransmissionColorTexture"}},
        {"KHR_materials_iridescence", {"iridescenceTexture", "iridescenceThicknessTexture"}},
        {"KHR_materials_pbrSpecularGlossiness", {"diffuseTexture", "specularGlossinessTexture"}},
        {"KHR_materials_sheen", {"sheenColorTexture", "sheenRoughnessTexture"}},
        {"KHR_materials_specular", {"specularTexture", "specularColorTexture"}},
        {"KHR_materials_transmission", {"transmissionTexture"}},
        {"KHR_materials_volume", {"thicknessTexture"}},
        {"VRMC_materials_mtoon", {"shadeMultiplyTexture", "matcapTexture", "rimMultiplyTexture"}},
        {NULL, {"baseColorTexture", "metallicRoughnessTexture"}}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const cJSON *holder = maps[i].extension ? document_extension(material, maps[i].extension)
                              : i == 0          ? material
                                                : document_member(material, "pbrMetallicRoughness");
        for (const char *const *key = maps[i].keys; *key; key++)
            note_use(document, document_follow(document, DOCUMENT_TEXTURES, document_member(holder, *key), "index"),
                     USE_SHOWN, uses);
    }
}

// False when out of memory.
static bool find_uses(model *model, uint8_t *uses) {
    const document *document = &model->source.document;
    bool *drawn = memory_calloc(model->look.materials.count + 1, sizeof *drawn);
    if (!drawn)
        return false;
    for (size_t m = 0; m < model->meshes.count; m++) {
        const mesh *mesh = &model->meshes.items[m];
        for (const mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
            drawn[part->material] = drawn[part->material] || has_area(mesh, part);
    }
    for (size_t i = 0; i < document->lists[DOCUMENT_TEXTURES].count; i++)
        note_use(document, document->lists[DOCUMENT_TEXTURES].items[i], USE_IN_TEXTURE, uses);
    for (size_t i = 0; i < model->look.materials.count; i++) {
        material *own = &model->look.materials.items[i];
        if (drawn[i])
            note_maps(document, document_at(document, DOCUMENT_MATERIALS, own->source), uses);
        else // the look has its own copy of each picture
            own->color_map.image = own->normal_map.image = own->emission_map.image = own->finish_map.image =
                own->occlusion_map.image = own->transmission_map.image = -1;
    }
    memory_free(drawn);
    return true;
}

// An extension such as EXT_texture_webp names a picture of its own kind, which one from outside no longer is.
static void make_source_plain(document *document, cJSON *texture) {
    cJSON *extensions = document_member(texture, "extensions");
    for (cJSON *extension = extensions ? extensions->child : NULL, *next; extension; extension = next) {
        next = extension->next;
        if (!document_member(document_follow(document, DOCUMENT_IMAGES, extension, "source"), TEXTURES_OUTSIDE))
            continue;
        int64_t image = document_index(document_member(extension, "source"));
        if (!document_member(texture, "source") && materials_find_source(texture) == image)
            json_number(&document->json, texture, "source", (double)image);
        cJSON_Delete(cJSON_DetachItemViaPointer(extensions, extension));
    }
    if (extensions && !extensions->child)
        cJSON_DeleteItemFromObjectCaseSensitive(texture, "extensions");
}

static void make_blank(document *document, const cJSON *image) {
    size_t size;
    uint8_t *bytes = png_encode((const uint8_t[]){255}, 1, 1, 1, &size);
    if (document_own(document, bytes))
        document->views.items[document_index(document_member(image, "bufferView"))] = (document_view){bytes, size};
}

sb_result outside_pictures_review(model_file *file, model *model, sb_error *error) {
    document *document = &model->source.document;
    size_t count = document->lists[DOCUMENT_IMAGES].count, first = 0;
    while (first < count && !document_member(document->lists[DOCUMENT_IMAGES].items[first], TEXTURES_OUTSIDE))
        first++;
    if (first == count)
        return SB_OK;
    for (size_t i = 0; i < document->lists[DOCUMENT_TEXTURES].count; i++)
        make_source_plain(document, document->lists[DOCUMENT_TEXTURES].items[i]);
    uint8_t *uses = memory_calloc(count, sizeof *uses);
    bool found = uses && find_uses(model, uses);
    for (size_t i = first; found && i < count; i++) {
        cJSON *image = document->lists[DOCUMENT_IMAGES].items[i];
        const char *name = document_text(image, TEXTURES_OUTSIDE);
        bool was_read = *name && !document_member(image, "uri") && textures_content(document, (int64_t)i).bytes;
        if (was_read && uses[i] != USE_SHOWN) {
            make_blank(document, image);
            // In a converted document, an image that is in no texture has been combined into another.
            if (!model->source.converted || uses[i] == USE_IN_TEXTURE)
                model_file_warn(
                    file, "texture %s is left out: it lies outside the model's folder, and no surface shows it", name);
        }
        cJSON_DeleteItemFromObjectCaseSensitive(image, TEXTURES_OUTSIDE);
    }
    memory_free(uses);
    return found ? SB_OK : error_memory(error);
}
