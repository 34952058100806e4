#include "export/glb_overlay.h"

#include "base/color.h"
#include "base/memory.h"
#include "export/glb_vertices.h"
#include "scene/accessor.h"

#define LIFT 3e-4f // of the primitive's size, which a viewer's depth buffer tells apart

bool glb_overlay_is_needed(const export_images *images, uint32_t number) {
    bool needed = false;
    for (const map_slot *slot = images->slots->items; slot < images->slots->items + images->slots->count; slot++)
        needed |= slot->key && material_maps_takes_paint(slot) &&
                  material_maps_is_undecodable(images->mesh.document, images->mesh.primitives[number].material, slot);
    return needed;
}

static int add_material(glb *glb, const export_images *images, const cJSON *original, uint32_t set, wrap_mode wrap) {
    cJSON *material;
    int index = document_add(&glb->document, DOCUMENT_MATERIALS, &material);
    char name[1000];
    snprintf(name, sizeof name, "%.400s_%.400s_paint", document_text(original, "name"), images->object->info.name);
    json_text(&glb->document.json, material, "name", name);
    json_text(&glb->document.json, material, "alphaMode", "BLEND");
    cJSON *pbr = glb_member(glb, material, "pbrMetallicRoughness");
    glb_set_number(glb, glb_member(glb, pbr, "baseColorTexture"), "index",
                   glb_add_baked_texture(glb, images, set, MAP_PAINT, wrap));
    if (images->has_finish && images->sets[set].maps >> MAP_FINISH & 1) {
        glb_set_number(glb, glb_member(glb, pbr, "metallicRoughnessTexture"), "index",
                       glb_add_baked_texture(glb, images, set, MAP_FINISH, wrap));
    } else {
        glb_set_number(glb, pbr, "metallicFactor", 0);
        glb_set_number(glb, pbr, "roughnessFactor", COLOR_MATTE_ROUGHNESS);
    }
    if (document_extension(original, "KHR_materials_unlit"))
        glb_member(glb, glb_member(glb, material, "extensions"), "KHR_materials_unlit");
    if (cJSON_IsTrue(document_member(original, "doubleSided")))
        glb_set(glb, material, "doubleSided", cJSON_CreateTrue());
    return index;
}

// Moves each vertex off its triangles, to their front or with a `side` of -1 to their back.
static sb_result lift(glb *glb, cJSON *primitive, float side, sb_error *error) {
    accessor from;
    uint32_t(*triangles)[3], count;
    TRY(accessor_open(&glb->document, source_mesh_attribute(primitive, "POSITION"), &from, error));
    vec3s *positions = memory_calloc((size_t)from.count + 1, 2 * sizeof *positions);
    if (!document_own(&glb->document, positions))
        return error_memory(error);
    TRY(accessor_read_triangles(&glb->document, primitive, &triangles, &count, error));
    accessor_read_floats(&from, 3, positions->raw);
    vec3s *normals = positions + from.count;
    box bounds = box_empty();
    for (size_t c = 0; c < (size_t)count * 3; c++) {
        const uint32_t *v = triangles[c / 3];
        normals[v[c % 3]] =
            glms_vec3_add(normals[v[c % 3]], v3_face(positions[v[0]], positions[v[1]], positions[v[2]]));
        bounds = box_add(bounds, positions[v[c % 3]]);
    }
    memory_free(triangles);
    for (uint32_t v = 0; v < from.count; v++)
        positions[v] =
            v3_step(positions[v], v3_unit(normals[v]), side * LIFT * glms_vec3_distance(bounds.low, bounds.high));
    int index = glb_add_accessor(glb, positions, from.count, 3);
    glb_set_bounds(glb, index);
    glb_set_number(glb, document_member(primitive, "attributes"), "POSITION", index);
    return SB_OK;
}

sb_result glb_overlay_add(glb *glb, const export_images *images, uint32_t number, uint32_t set, wrap_mode wrap,
                          const cJSON *original, cJSON *primitives, sb_error *error) {
    const source_primitive *primitive = &images->mesh.primitives[number];
    cJSON *front = json_add(&glb->document.json, primitives, NULL, cJSON_Duplicate(original, true));
    if (!front)
        return error_memory(error);
    document_remove_extension(front, "KHR_materials_variants");
    glb_set_number(glb, front, "material", add_material(glb, images, primitive->material, set, wrap));
    glb_vertices_remove_colors(glb, front);
    if (!export_images_keep_layout(images))
        TRY(glb_vertices_unwrap(glb, &images->mesh, primitive, front, false, 0, error));
    if (cJSON_IsTrue(document_member(primitive->material, "doubleSided"))) {
        cJSON *back = json_add(&glb->document.json, primitives, NULL, cJSON_Duplicate(front, true));
        TRY(back ? lift(glb, back, -1, error) : error_memory(error));
    }
    return lift(glb, front, 1, error);
}
