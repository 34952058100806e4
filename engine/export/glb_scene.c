#include "export/glb_scene.h"

#include "base/memory.h"
#include "export/tangents.h"

#include <stdio.h>

enum { POSITION, NORMAL, TANGENT, COLOR, PAINT_UVS, ATTRIBUTES = PAINT_UVS + 1 + GLB_MATERIAL_UV_SETS };

// What the instances of a shape share. Each entry is an item's index plus 1, or 0 until it is in the file.
typedef struct shared_shape {
    const vec3s *positions; // an instance that is bent has others, and shares less
    int attributes[ATTRIBUTES];
    int first_indices[2]; // as they are, and turned for a mirror
    int bare_mesh;
} shared_shape;

bool glb_scene_start(glb_scene *writer, glb *glb, const scene *scene, const export_images *objects, size_t count) {
    size_t shapes = 1;
    for (size_t i = 0; i < count; i++)
        if (!objects[i].removed && objects[i].object->shape->index >= shapes)
            shapes = objects[i].object->shape->index + 1;
    *writer = (glb_scene){.glb = glb, .scene = scene, .shapes = memory_calloc(shapes, sizeof(shared_shape))};
    return glb_materials_start(&writer->materials, glb, &scene->look) && writer->shapes;
}

void glb_scene_free(glb_scene *writer) {
    glb_materials_free(&writer->materials);
    memory_free(writer->shapes);
}

// A member of shared maps has other paint UVs than its shape.
static const surface *surface_of(const export_images *images) {
    return export_images_painted(images) ? images->mesh.surface : &images->object->shape->surface;
}

// The tangents that go with the paint UVs, by vertex. The document owns them. NULL when out of memory.
static const vec4s *make_tangents(glb *glb, const export_images *images) {
    const surface *surface = surface_of(images);
    size_t count = (size_t)surface->mesh.triangle_count * 3;
    const uint32_t *vertices = *surface->mesh.triangles;
    vec3s *positions = memory_calloc(count, sizeof *positions), *normals = memory_calloc(count, sizeof *normals);
    vec2s *uvs = positions && normals ? memory_calloc(count, sizeof *uvs) : NULL;
    for (size_t c = 0; uvs && c < count; c++) {
        positions[c] = images->positions[vertices[c]];
        normals[c] = images->normals[vertices[c]];
        uvs[c] = surface->paint_uvs[vertices[c]];
    }
    vec4s *by_corner = uvs ? tangents_generate(positions, normals, uvs, surface->mesh.triangle_count) : NULL;
    vec4s *by_vertex = by_corner ? memory_calloc(surface->mesh.vertex_count, sizeof *by_vertex) : NULL;
    for (size_t c = 0; by_vertex && c < count; c++)
        by_vertex[vertices[c]] = by_corner[c];
    memory_free(positions);
    memory_free(normals);
    memory_free(uvs);
    memory_free(by_corner);
    return document_own(&glb->document, by_vertex) ? by_vertex : NULL;
}

// A painted object's vertex colours are in its colour map.
static void add_attributes(glb *glb, cJSON *to, const export_images *images, shared_shape *shared) {
    static const char *const names[PAINT_UVS] = {"POSITION", "NORMAL", "TANGENT", "COLOR_0"};
    const surface *surface = surface_of(images);
    bool painted = export_images_painted(images), bumpy = painted && images->sets[0].maps >> MAP_NORMAL & 1;
    const void *values[ATTRIBUTES] = {images->positions, images->normals, NULL, painted ? NULL : surface->mesh.colors,
                                      surface->paint_uvs};
    const vec2s *sets[GLB_MATERIAL_UV_SETS];
    for (int set = glb_materials_uv_sets(&surface->mesh, sets); set-- > 0;)
        values[PAINT_UVS + 1 + set] = sets[set];
    if (bumpy && !shared->attributes[TANGENT])
        values[TANGENT] = make_tangents(glb, images);
    for (int i = 0; i < ATTRIBUTES; i++) {
        if (values[i] && !shared->attributes[i]) {
            int width = i < TANGENT ? 3 : i < PAINT_UVS ? 4 : 2;
            shared->attributes[i] = 1 + glb_add_accessor(glb, values[i], surface->mesh.vertex_count, width);
            if (i == POSITION)
                glb_set_bounds(glb, shared->attributes[i] - 1);
        }
        char name[24];
        snprintf(name, sizeof name, "TEXCOORD_%d", i - PAINT_UVS);
        if (i == TANGENT ? bumpy : values[i] != NULL)
            glb_set_number(glb, to, i < PAINT_UVS ? names[i] : name, shared->attributes[i] - 1);
    }
}

// Returns the accessor of the first part. Those of the others follow it.
static int add_indices(glb *glb, const mesh *mesh, bool mirrored) {
    uint32_t(*triangles)[3] = mirrored ? memory_alloc(mesh->triangle_count * sizeof *triangles) : mesh->triangles;
    if (mirrored && !document_own(&glb->document, triangles))
        return 0;
    for (size_t c = 0; mirrored && c < (size_t)mesh->triangle_count * 3; c++)
        triangles[c / 3][c % 3] = mesh->triangles[c / 3][2 - c % 3];
    int first = (int)glb->document.lists[DOCUMENT_ACCESSORS].count;
    for (uint32_t p = 0; p < mesh->part_count; p++)
        glb_add_accessor(glb, triangles[mesh->parts[p].first], (size_t)mesh->parts[p].count * 3, 1);
    return first;
}

static int add_mesh(glb_scene *writer, const export_images *images, shared_shape *shared) {
    glb *glb = writer->glb;
    json *json = &glb->document.json;
    const mesh *mesh = &images->object->shape->surface.mesh;
    int *first_indices = &shared->first_indices[images->mirrored];
    if (!*first_indices)
        *first_indices = 1 + add_indices(glb, mesh, images->mirrored);
    cJSON *item;
    int index = document_add(&glb->document, DOCUMENT_MESHES, &item);
    json_text(json, item, "name", images->object->info.name);
    cJSON *primitives = json_array(json, item, "primitives");
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        cJSON *primitive = json_object(json, primitives, NULL);
        add_attributes(glb, json_object(json, primitive, "attributes"), images, shared);
        json_number(json, primitive, "indices", *first_indices - 1 + (int)p);
        json_number(json, primitive, "material", glb_materials_find(&writer->materials, images, &mesh->parts[p]));
    }
    return index;
}

static int find_mesh(glb_scene *writer, const export_images *images) {
    shared_shape *shared = &writer->shapes[images->object->shape->index];
    if (shared->positions != images->positions) {
        shared->positions = images->positions;
        shared->attributes[POSITION] = shared->attributes[NORMAL] = shared->attributes[TANGENT] = shared->bare_mesh = 0;
    }
    if (surface_of(images) != &images->object->shape->surface)
        return add_mesh(writer, images, &(shared_shape){0});
    if (export_images_painted(images))
        return add_mesh(writer, images, shared);
    if (!shared->bare_mesh)
        shared->bare_mesh = 1 + add_mesh(writer, images, shared);
    return shared->bare_mesh - 1;
}

static cJSON *default_scene(glb *glb) {
    document *document = &glb->document;
    const cJSON *chosen = document_member(document->json.root, "scene");
    cJSON *scene = document_at(document, DOCUMENT_SCENES, chosen ? document_index(chosen) : 0);
    if (!scene)
        glb_set_number(glb, document->json.root, "scene", document_add(document, DOCUMENT_SCENES, &scene));
    return scene;
}

cJSON *glb_scene_add(glb_scene *writer, const export_images *images) {
    glb *glb = writer->glb;
    json *json = &glb->document.json;
    cJSON *scene = default_scene(glb), *roots = document_member(scene, "nodes"), *node;
    json_number(json, roots ? roots : json_array(json, scene, "nodes"), NULL,
                document_add(&glb->document, DOCUMENT_NODES, &node));
    json_text(json, node, "name", images->object->info.name);
    json_number(json, node, "mesh", find_mesh(writer, images));
    const cJSON *original = document_at(&load_source_of(writer->scene)->document, DOCUMENT_NODES, images->source.node);
    const cJSON *extras = images->source.loaded ? document_member(original, "extras") : NULL;
    if (extras)
        json_add(json, node, "extras", cJSON_Duplicate(extras, true));
    if (*images->object->info.hidden_note)
        document_hide_node(&glb->document, node);
    return node;
}

static void place_node(glb *glb, cJSON *node, sb_pose at) {
    pose placed = pose_in(at);
    versors turn = glms_quat_normalize(glms_mat3_quat(placed.turn));
    json_floats(&glb->document.json, node, "translation", placed.position.raw, 3);
    json_floats(&glb->document.json, node, "rotation", turn.raw, 4);
}

sb_result glb_scene_write(const scene *scene, const export_images *objects, size_t count, staged_file *file,
                          sb_error *error) {
    glb glb;
    glb_scene writer = {0};
    bool ok = glb_start(&glb, NULL) && glb_scene_start(&writer, &glb, scene, objects, count) && default_scene(&glb);
    for (const export_images *images = objects; ok && images < objects + count; images++)
        if (!images->removed && export_images_are_main(images))
            place_node(&glb, glb_scene_add(&writer, images), images->pose);
    sb_result result = ok ? glb_write(&glb, file, error) : error_memory(error);
    glb_scene_free(&writer);
    glb_free(&glb);
    return result;
}
