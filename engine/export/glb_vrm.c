#include "export/glb_vrm.h"

static void copy_map(glb *glb, cJSON *textures, const char *name, const cJSON *owner, const char *key) {
    if (document_member(owner, key))
        glb_set_number(glb, textures, name, document_number(document_member(owner, key), "index", 0));
}

// A baked map holds its factor and its transform.
static void fill_entry(glb *glb, cJSON *entry, const cJSON *material) {
    const cJSON *maps = document_extension(material, DOCUMENT_TOON_MAPS), *map;
    cJSON *textures = glb_member(glb, entry, "textureProperties"),
          *vectors = glb_member(glb, entry, "vectorProperties");
    cJSON_ArrayForEach(map, maps) {
        if (material_maps_is_reference(map))
            copy_map(glb, textures, map->string, maps, map->string);
    }
    copy_map(glb, textures, "_MainTex", document_member(material, "pbrMetallicRoughness"), "baseColorTexture");
    copy_map(glb, textures, "_BumpMap", material, "normalTexture");
    copy_map(glb, textures, "_EmissionMap", material, "emissiveTexture");
    glb_set(glb, vectors, "_MainTex", cJSON_CreateFloatArray((float[]){0, 0, 1, 1}, 4));
    glb_set(glb, vectors, "_Color", cJSON_CreateFloatArray((float[]){1, 1, 1, 1}, 4));
    if (document_member(material, "emissiveTexture"))
        glb_set(glb, vectors, "_EmissionColor", cJSON_CreateFloatArray((float[]){1, 1, 1, 1}, 4));
}

void glb_vrm_finish(glb *glb) {
    document *document = &glb->document;
    cJSON *list = document_member(document_extension(document->json.root, "VRM"), "materialProperties");
    size_t listed = (size_t)cJSON_GetArraySize(list);
    for (size_t i = 0; listed > 0 && i < document->lists[DOCUMENT_MATERIALS].count; i++) {
        cJSON *material = document->lists[DOCUMENT_MATERIALS].items[i];
        if (i >= listed && cJSON_IsArray(list)) {
            int64_t number = document_index(document_member(document_extension(material, DOCUMENT_TOON_MAPS), "entry"));
            const cJSON *original =
                number >= 0 && (size_t)number < listed ? cJSON_GetArrayItem(list, (int)number) : NULL;
            cJSON *entry = json_add(&document->json, list, NULL,
                                    original ? cJSON_Duplicate(original, true) : cJSON_CreateObject());
            glb_set(glb, entry, "name", cJSON_CreateString(document_text(material, "name")));
            if (original)
                fill_entry(glb, entry, material);
            else
                glb_set(glb, entry, "shader", cJSON_CreateString("VRM_USE_GLTFSHADER"));
        }
        if (document_extension(material, DOCUMENT_TOON_MAPS))
            document_remove_extension(material, DOCUMENT_TOON_MAPS);
    }
}
