#include "export/glb_materials.h"

#include "base/memory.h"

#include <stdio.h>

bool glb_materials_start(glb_materials *materials, glb *glb, const model_look *look) {
    *materials = (glb_materials){.glb = glb,
                                 .look = look,
                                 .images = memory_calloc(look->images.count + 1, sizeof *materials->images),
                                 .bare = memory_calloc(look->materials.count + 1, sizeof *materials->bare)};
    return materials->images && materials->bare;
}

void glb_materials_free(glb_materials *materials) {
    memory_free(materials->images);
    memory_free(materials->bare);
}

static const vec2s *uv_array(const mesh *mesh, int number) {
    return number == 0 ? mesh->color_uvs : number == 1 ? mesh->detail_uvs : mesh->map_uvs[number - 2];
}

int glb_materials_uv_sets(const mesh *mesh, const vec2s *sets[GLB_MATERIAL_UV_SETS]) {
    int count = 0;
    for (int i = 0; i < GLB_MATERIAL_UV_SETS; i++)
        if (uv_array(mesh, i))
            sets[count++] = uv_array(mesh, i);
    return count;
}

// One material being written.
typedef struct material_writer {
    glb_materials *materials;
    json *json;
    const export_images *images;
    const mesh *mesh;
    cJSON *item;
} material_writer;

static cJSON *add_own_map(const material_writer *w, cJSON *parent, const char *key, texture_slot slot,
                          const vec2s *uvs) {
    if (slot.image < 0 || !uvs)
        return NULL;
    int *known = &w->materials->images[slot.image];
    const image *image = &w->materials->look->images.items[slot.image];
    if (!*known)
        *known = 1 + glb_add_image(w->materials->glb, image->bytes, image->size);
    if (!*known)
        return NULL;
    slot.image = *known - 1;
    const vec2s *sets[GLB_MATERIAL_UV_SETS];
    int set = glb_materials_uv_sets(w->mesh, sets);
    while (set > 1 && sets[set - 1] != uvs)
        set--;
    cJSON *reference = json_object(w->json, parent, key);
    json_number(w->json, reference, "index", glb_add_texture(w->materials->glb, slot));
    json_number(w->json, reference, "texCoord", set);
    return reference;
}

// False if the object has no such baked map.
static bool add_baked_map(const material_writer *w, cJSON *parent, const char *key) {
    const export_images *images = w->images;
    for (int map = 0; export_images_painted(images) && map < images->slots->count; map++) {
        const char *own = images->slots->items[map].key;
        if (own && strcmp(own, key) == 0 && images->sets[0].maps >> map & 1) {
            cJSON *reference = json_object(w->json, parent, key);
            json_number(w->json, reference, "index",
                        glb_add_baked_texture(w->materials->glb, images, 0, map, WRAP_CLAMP));
            json_number(w->json, reference, "texCoord", 0);
            return true;
        }
    }
    return false;
}

static cJSON *add_extension(const material_writer *w, const char *name) {
    document_use_extension(&w->materials->glb->document, name);
    return json_object(w->json, glb_member(w->materials->glb, w->item, "extensions"), name);
}

// A baked map holds the factors already, and glTF's defaults for these are 1.
static void add_surface(const material_writer *w, const material *from) {
    const mesh *mesh = w->mesh;
    cJSON *pbr = json_object(w->json, w->item, "pbrMetallicRoughness"), *reference;
    if (!add_baked_map(w, pbr, "baseColorTexture")) {
        json_floats(w->json, pbr, "baseColorFactor", from->color.raw, 4);
        add_own_map(w, pbr, "baseColorTexture", from->color_map, mesh->color_uvs);
    }
    if (!add_baked_map(w, pbr, "metallicRoughnessTexture")) {
        json_number(w->json, pbr, "roughnessFactor", from->roughness);
        json_number(w->json, pbr, "metallicFactor", from->metalness);
        add_own_map(w, pbr, "metallicRoughnessTexture", from->finish_map, mesh_map_uvs(mesh, MESH_FINISH));
    }
    if (from->normal_map.image >= 0 && !add_baked_map(w, w->item, "normalTexture") &&
        (reference = add_own_map(w, w->item, "normalTexture", from->normal_map,
                                 mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs)))
        json_number(w->json, reference, "scale", from->normal_scale);
    if (from->occlusion_map.image >= 0 && !add_baked_map(w, w->item, "occlusionTexture") &&
        (reference =
             add_own_map(w, w->item, "occlusionTexture", from->occlusion_map, mesh_map_uvs(mesh, MESH_OCCLUSION))))
        json_number(w->json, reference, "strength", from->occlusion_strength);
}

static void add_light(const material_writer *w, const material *from) {
    if (glms_vec3_max(from->emission) > 0) {
        bool baked = add_baked_map(w, w->item, "emissiveTexture");
        vec3s factor = baked ? glms_vec3_one() : glms_vec3_clamp(from->emission, 0, 1);
        json_floats(w->json, w->item, "emissiveFactor", factor.raw, 3);
        if (!baked)
            add_own_map(w, w->item, "emissiveTexture", from->emission_map, mesh_map_uvs(w->mesh, MESH_EMISSION));
        if (from->emission_strength != 1 && !from->unlit)
            json_number(w->json, add_extension(w, "KHR_materials_emissive_strength"), "emissiveStrength",
                        from->emission_strength);
    }
    if (from->unlit) {
        add_extension(w, "KHR_materials_unlit");
    } else if (from->transmission > 0) {
        cJSON *glass = add_extension(w, "KHR_materials_transmission");
        json_number(w->json, glass, "transmissionFactor", from->transmission);
        if (!add_baked_map(w, glass, "transmissionTexture"))
            add_own_map(w, glass, "transmissionTexture", from->transmission_map,
                        mesh_map_uvs(w->mesh, MESH_TRANSMISSION));
        if (from->ior >= 1)
            json_number(w->json, add_extension(w, "KHR_materials_ior"), "ior", from->ior);
    }
}

static int add_material(glb_materials *materials, const export_images *images, const material *from) {
    document *document = &materials->glb->document;
    material_writer w = {materials, &document->json, images, &images->object->shape->surface.mesh, NULL};
    int index = document_add(document, DOCUMENT_MATERIALS, &w.item);
    const char *own = from->name ? from->name : "", *owner = export_images_painted(images) ? images->name : "";
    char *name;
    if (memory_asprintf(&name, "%s%s%s", own, *own && *owner ? "_" : "", owner) < 0) {
        document->json.failed = true;
        return index;
    }
    json_text(w.json, w.item, "name", name);
    memory_free(name);
    add_surface(&w, from);
    add_light(&w, from);
    if (from->alpha != ALPHA_OPAQUE)
        json_text(w.json, w.item, "alphaMode", from->alpha == ALPHA_MASK ? "MASK" : "BLEND");
    if (from->alpha == ALPHA_MASK)
        json_number(w.json, w.item, "alphaCutoff", from->alpha_cutoff);
    if (from->double_sided)
        json_add(w.json, w.item, "doubleSided", cJSON_CreateTrue());
    return index;
}

int glb_materials_find(glb_materials *materials, const export_images *images, const mesh_part *part) {
    const model_look *look = materials->look;
    bool listed = part->material < look->materials.count;
    material from = listed ? look->materials.items[part->material] : model_plain_material();
    if (export_images_painted(images))
        return add_material(materials, images, &from);
    uint32_t uv_arrays = 0;
    for (int i = 0; i < GLB_MATERIAL_UV_SETS; i++)
        uv_arrays |= (uint32_t)(uv_array(&images->object->shape->surface.mesh, i) != NULL) << i;
    struct glb_bare_material *known = &materials->bare[listed ? part->material : look->materials.count];
    if (!known->index || known->uv_arrays != uv_arrays)
        *known = (struct glb_bare_material){1 + add_material(materials, images, &from), uv_arrays};
    return known->index - 1;
}
