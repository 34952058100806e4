#include "import/vrm.h"

#include <string.h>

// Unity reads all of a material's maps through the offset and scale of the first.
static void attach_map(json *json, cJSON *maps, const cJSON *map, const cJSON *material) {
    const cJSON *first = document_member(document_member(material, "pbrMetallicRoughness"), "baseColorTexture");
    cJSON *reference = json_object(json, maps, map->string);
    json_number(json, reference, "index", map->valuedouble);
    if (document_member(first, "extensions"))
        json_add(json, reference, "extensions", cJSON_Duplicate(document_member(first, "extensions"), true));
}

void vrm_attach_maps(document *document) {
    const cJSON *list = document_member(document_extension(document->json.root, "VRM"), "materialProperties"), *entry;
    int64_t index = 0;
    cJSON_ArrayForEach(entry, list) {
        cJSON *material = document_at(document, DOCUMENT_MATERIALS, index);
        cJSON *extensions = document_member(material, "extensions");
        if (!cJSON_IsObject(material) || !cJSON_IsObject(entry) || (extensions && !cJSON_IsObject(extensions)))
            return;
        cJSON_DeleteItemFromObjectCaseSensitive(extensions, DOCUMENT_TOON_MAPS);
        json *json = &document->json;
        cJSON *maps =
            json_object(json, extensions ? extensions : json_object(json, material, "extensions"), DOCUMENT_TOON_MAPS);
        json_number(json, maps, "entry", (double)index++);
        const cJSON *textures = document_member(entry, "textureProperties"), *map;
        cJSON_ArrayForEach(map, textures) {
            if (map->string && strstr(map->string, "Texture") && document_index(map) >= 0)
                attach_map(json, maps, map, material);
        }
    }
}
