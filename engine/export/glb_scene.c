#include "export/glb_scene.h"

#include "export/glb_materials.h"

#include <stdlib.h>

enum { POSITION, NORMAL, PAINT_UVS, COLOR_UVS, DETAIL_UVS, COLOR, ATTRIBUTES };

// What the instances of a shape share. Each entry is an item's number plus 1, or 0 until it is in the file.
typedef struct shared {
    int attributes[ATTRIBUTES];
    int first_indices; // each part's accessor follows the last
    int bare_mesh;
} shared;

typedef struct writer {
    glb glb;
    glb_materials look;
    shared *shapes;
} writer;

static void add_bounds(json *json, cJSON *accessor, const mesh *mesh) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        bounds = box_add(bounds, mesh->positions[v]);
    json_floats(json, accessor, "min", bounds.low.raw, 3);
    json_floats(json, accessor, "max", bounds.high.raw, 3);
}

// A painted object's vertex colours are in its colour image.
static void add_attributes(glb *glb, cJSON *to, const surface *surface, bool painted, shared *shared) {
    const mesh *mesh = &surface->mesh;
    const struct {
        const char *name;
        const void *values;
        int width;
    } all[ATTRIBUTES] = {{"POSITION", mesh->positions, 3},      {"NORMAL", mesh->normals, 3},
                         {"TEXCOORD_0", surface->paint_uvs, 2}, {"TEXCOORD_1", mesh->color_uvs, 2},
                         {"TEXCOORD_2", mesh->detail_uvs, 2},   {"COLOR_0", painted ? NULL : mesh->colors, 4}};
    for (int i = 0; i < ATTRIBUTES; i++) {
        if (!all[i].values)
            continue;
        if (!shared->attributes[i]) {
            cJSON *accessor;
            shared->attributes[i] =
                1 + glb_add_vertices(glb, all[i].values, mesh->vertex_count, all[i].width, &accessor);
            if (i == POSITION)
                add_bounds(&glb->json, accessor, mesh);
        }
        json_number(&glb->json, to, all[i].name, shared->attributes[i] - 1);
    }
}

static int add_mesh(writer *writer, const export_images *images, shared *shared) {
    glb *glb = &writer->glb;
    const surface *surface = &images->object->shape->surface;
    const mesh_part *parts = surface->mesh.parts;
    if (!shared->first_indices) {
        shared->first_indices = 1 + glb->counts[GLB_ACCESSORS];
        for (uint32_t p = 0; p < surface->mesh.part_count; p++)
            glb_add_triangles(glb, surface->mesh.triangles[parts[p].first], parts[p].count);
    }
    cJSON *item;
    int number = glb_add(glb, GLB_MESHES, &item);
    json_text(&glb->json, item, "name", images->object->info.name);
    cJSON *primitives = json_array(&glb->json, item, "primitives");
    for (uint32_t p = 0; p < surface->mesh.part_count; p++) {
        cJSON *primitive = json_object(&glb->json, primitives, NULL);
        add_attributes(glb, json_object(&glb->json, primitive, "attributes"), surface, export_images_painted(images),
                       shared);
        json_number(&glb->json, primitive, "indices", shared->first_indices - 1 + (int)p);
        json_number(&glb->json, primitive, "material", glb_materials_material(&writer->look, images, &parts[p]));
    }
    return number;
}

static int find_mesh(writer *writer, const export_images *images) {
    shared *shared = &writer->shapes[images->object->shape->index];
    if (export_images_painted(images))
        return add_mesh(writer, images, shared);
    if (!shared->bare_mesh)
        shared->bare_mesh = 1 + add_mesh(writer, images, shared);
    return shared->bare_mesh - 1;
}

static int add_node(writer *writer, const export_images *images) {
    json *json = &writer->glb.json;
    cJSON *node;
    int number = glb_add(&writer->glb, GLB_NODES, &node);
    json_text(json, node, "name", images->object->info.name);
    json_number(json, node, "mesh", find_mesh(writer, images));
    pose placed = pose_in(images->pose);
    versors turn = glms_quat_normalize(glms_mat3_quat(placed.turn));
    json_floats(json, node, "translation", placed.position.raw, 3);
    json_floats(json, node, "rotation", turn.raw, 4);
    const property_list *properties = &images->object->properties;
    cJSON *extras = properties->count > 0 ? json_object(json, node, "extras") : NULL;
    for (size_t i = 0; i < properties->count; i++)
        json_text(json, extras, properties->items[i].key, properties->items[i].value);
    return number;
}

static void add_scene(writer *writer, const export_images *exports, size_t count) {
    json *json = &writer->glb.json;
    cJSON *scene;
    json_number(json, json->root, "scene", glb_add(&writer->glb, GLB_SCENES, &scene));
    cJSON *nodes = count > 0 ? json_array(json, scene, "nodes") : NULL;
    for (size_t i = 0; i < count; i++)
        json_number(json, nodes, NULL, add_node(writer, &exports[i]));
}

sb_result glb_scene_write(const export_images *exports, size_t count, const material_library *library,
                          staged_file *file, sb_error *error) {
    size_t shapes = 1;
    for (size_t i = 0; i < count; i++)
        if (exports[i].object->shape->index >= shapes)
            shapes = exports[i].object->shape->index + 1;
    writer writer = {.shapes = calloc(shapes, sizeof *writer.shapes)};
    glb_start(&writer.glb);
    if (glb_materials_start(&writer.look, &writer.glb, library) && writer.shapes)
        add_scene(&writer, exports, count);
    else
        writer.glb.json.failed = true;
    glb_materials_free(&writer.look);
    free(writer.shapes);
    return glb_finish(&writer.glb, file, error);
}
