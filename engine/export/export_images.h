// One object on its way into an export. Its canvas and its materials become 8-bit images, strip by strip, and those
// become PNG files.
#pragma once

#include "base/platform.h"
#include "export/canvas_strip.h"
#include "export/material_bake.h"
#include "geometry/texel_map.h"

typedef struct image_file {
    char *name; // NULL if there is no such file
    staged_file staged;
    size_t size;
} image_file;

// The files of the whole canvas, or of one material's texture set.
typedef struct image_set {
    int x, y, width, height; // in the whole canvas's images
    const char *material;    // a texture set's name
    uint32_t maps;           // a bit for each map that it has
    image_file *files;       // by map
} image_set;

typedef struct export_images {
    // The object as it stood when the export began.
    const object *object;
    const char *name; // what its files and materials are named after
    source_link source;
    bool removed;                     // nothing below is set, and `object` is not to be used
    sb_pose pose;                     // for scene.glb
    const vec3s *positions, *normals; // of the surface's vertices, for scene.glb
    vec3s *bent;                      // holds both of those if the object is bent; the exporter frees it
    bool mirrored;                    // by that bend, so scene.glb turns its triangles
    bool moved;                       // by a `move` event, from its first pose to `moved_to`; for model.glb
    sb_pose moved_to;

    int layer;         // CANVAS_COMBINED; or one paint layer, which has only a paint image
    int width, height; // of the images
    // 0, or 1 + a place in the primitives' variant mappings. The maps are then of the materials there, for model.glb
    // alone.
    uint32_t variant;
    uint32_t variant_count; // of such images, which follow these in the export's list
    bool has_finish;
    source_mesh mesh;
    map_slots *slots;
    bake_primitive *primitives; // by the mesh's
    image_set *sets;            // NULL if it has no paint. The whole canvas comes first, then each texture set
    uint32_t set_count;

    // While it is open.
    surface target; // the object's, with the size of the images
    texel_map map;
    uint8_t *pixels[MAP_MAX];
    uint8_t *gaps; // for each texel: 0 on an island or its gutter, otherwise DILATE_REACH
} export_images;

// Takes the object as it is now.
export_images export_images_start(const scene *scene, const object *object, int layer, int max_size);
// Gives scene.glb the object as it is bent now. False when out of memory.
bool export_images_take_bend(export_images *images, const object *object);
// Chooses the maps that an object with a canvas needs. False when out of memory.
bool export_images_plan(export_images *images, const source *source, const sb_export_def *def);
// The part of that which reads the materials, once it has its mesh, slots and sets.
bool export_images_plan_primitives(export_images *images, const sb_export_def *def);
// Allocates `pixels` and `gaps`, as zeros. False when out of memory.
bool export_images_allocate(export_images *images);
// Maps the texels, reads the vertex data and allocates the images.
sb_result export_images_open(export_images *images, sb_error *error);
// Threads may convert different strips together. True if the strip has paint.
bool export_images_convert(export_images *images, const bake_library *library, const canvas_strip *strip);
// Follows the last strip, and leaves the texture sets that have no paint without maps.
void export_images_find_painted(export_images *images);
// Frees what export_images_open made.
void export_images_close(export_images *images);
// Closes the object and leaves it unpainted, deleting the files that are not in place yet.
void export_images_clear(export_images *images);

// False for the further images of an object: those of a layer or a variant.
static inline bool export_images_are_main(const export_images *images) {
    return images->layer == CANVAS_COMBINED && images->variant == 0;
}

static inline bool export_images_painted(const export_images *images) {
    return images->sets != NULL;
}

static inline size_t export_images_texels(const export_images *images) {
    return (size_t)images->width * (size_t)images->height;
}

// Whether the paint UVs are the file's set 0, so that model.glb leaves the vertices alone.
static inline bool export_images_keep_layout(const export_images *images) {
    return images->mesh.surface->uvs_kept && images->mesh.surface->uv_set == 0;
}
