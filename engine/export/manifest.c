#include "export/manifest.h"

static void add_files(json *json, cJSON *entry, const image_set *set, const sb_export_def *def) {
    for (int map = 0; map < MAP_FIRST_EXTENSION; map++) {
        const char *name = set && set->maps >> map & 1 ? set->files[map].name : NULL;
        if (name || (def && map < MAP_PACKED) || (def && map == MAP_PACKED && def->preset != SB_PRESET_NONE))
            json_text(json, entry, material_maps_name(map), name);
    }
}

// Without `def`, only the files that there are get a key.
static void add_images(json *json, cJSON *entry, const export_images *images, const sb_export_def *def) {
    add_files(json, entry, images->sets, def);
    cJSON *sets = images->set_count > 1 ? json_array(json, entry, "texture_sets") : NULL;
    for (uint32_t i = 1; i < images->set_count; i++) {
        cJSON *own = json_object(json, sets, NULL);
        json_text(json, own, "material", images->sets[i].material);
        json_number(json, own, "uv_set", images->mesh.surface->uv_set);
        json_number(json, own, "width", images->sets[i].width);
        json_number(json, own, "height", images->sets[i].height);
        add_files(json, own, &images->sets[i], def);
    }
}

static void add_materials(json *json, cJSON *entry, const mesh *mesh, const model_look *look) {
    cJSON *names = json_array(json, entry, "materials");
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        uint32_t material = mesh->parts[p].material, earlier = 0;
        while (mesh->parts[earlier].material != material)
            earlier++;
        if (earlier == p && material < look->materials.count)
            json_text(json, names, NULL,
                      look->materials.items[material].name ? look->materials.items[material].name : "");
    }
}

static cJSON *add_object(json *json, cJSON *list, const export_images *images, const scene *scene,
                         const sb_export_def *def) {
    const surface *surface = &images->object->shape->surface;
    cJSON *entry = json_object(json, list, NULL);
    json_text(json, entry, "name", images->object->info.name);
    json_number(json, entry, "width", surface->width);
    json_number(json, entry, "height", surface->height);
    json_number(json, entry, "image_width", images->width);
    json_number(json, entry, "image_height", images->height);
    json_text(json, entry, "uv", surface->uvs_kept ? "kept" : "generated");
    if (surface->uvs_kept && surface->texture_set_count == 0)
        json_number(json, entry, "uv_set", surface->uv_set);
    else
        json_text(json, entry, "uv_set", NULL);
    add_materials(json, entry, &surface->mesh, &scene->look);
    add_images(json, entry, images, def);
    return entry;
}

void manifest_describe(json *json, const export_images *objects, size_t count, const scene *scene,
                       const sb_export_def *def) {
    static const char *const presets[] = {
        [SB_PRESET_UNREAL] = "unreal", [SB_PRESET_URP] = "urp", [SB_PRESET_HDRP] = "hdrp"};
    if (def->preset != SB_PRESET_NONE)
        json_text(json, json->root, "preset", presets[def->preset]);
    cJSON *list = json_array(json, json->root, "objects"), *layers = NULL;
    for (const export_images *images = objects; images < objects + count; images++) {
        if (images->removed || images->variant > 0)
            continue;
        if (images->layer == CANVAS_COMBINED) {
            cJSON *entry = add_object(json, list, images, scene, def);
            layers = def->layers ? json_array(json, entry, "layers") : NULL;
        } else if (export_images_painted(images)) {
            cJSON *entry = json_object(json, layers, NULL);
            json_number(json, entry, "layer", images->layer);
            add_images(json, entry, images, NULL);
        }
    }
}

void manifest_describe_shared(json *json, const shared_maps_list *sets, const sb_export_def *def) {
    cJSON *list = json_array(json, json->root, "shared_maps");
    for (size_t i = 0; i < sets->count; i++) {
        const shared_maps *shared = sets->items[i];
        cJSON *entry = json_object(json, list, NULL), *objects = json_array(json, entry, "objects");
        for (uint32_t m = 0; m < shared->member_count; m++)
            json_text(json, objects, NULL, shared->members[m].images.object->info.name);
        json_text(json, entry, "material", shared->images.sets->material);
        if (shared->is_atlas)
            json_text(json, entry, "uv_set", NULL);
        else
            json_number(json, entry, "uv_set", shared->members->canvas->uv_set);
        json_number(json, entry, "width", shared->images.width);
        json_number(json, entry, "height", shared->images.height);
        add_files(json, entry, shared->images.sets, def);
    }
}
