// A glTF document on its way into a binary glTF file. model.glb and scene.glb are both built in one of these.
//
// assimp's exporter is not used. It wants a copy of every mesh and picture in memory, and gives no cause when it fails;
// this streams them from where they are.
#pragma once

#include "base/hash_table.h"
#include "export/export_images.h"

enum { GLB_VERTICES = 34962, GLB_INDICES = 34963 }; // a buffer view's `target`

// A baked image, whose buffer view's bytes are a whole file's.
typedef struct glb_file_view {
    int view, image;
    const char *path;
} glb_file_view;

// Running out of memory while filling it is reported when it is written.
typedef struct glb {
    document document;
    ARRAY(glb_file_view) file_views; // in the order of the views
    int samplers[3][3][2];           // by wrap in U, wrap in V and `nearest`: an index plus 1, or 0
    hash_table by_path;              // places in `file_views`, by the address of the path
} glb;

// Starts as a copy of `from`, which must outlast it, or empty if that is NULL. False when out of memory; always free
// it.
bool glb_start(glb *glb, const document *from);
void glb_free(glb *glb);

// Replaces or adds a member of an object. The value is taken, and returned; NULL counts as out of memory.
cJSON *glb_set(glb *glb, cJSON *object, const char *key, cJSON *value);
void glb_set_number(glb *glb, cJSON *object, const char *key, double value);
// A member that is an object, which is made if need be.
cJSON *glb_member(glb *glb, cJSON *object, const char *key);

// These return the index of what they add.

// A copy of an item of the same list.
int glb_add_copy(glb *glb, document_list list, const cJSON *original, cJSON **copy);
// The bytes must last until the file is written.
int glb_add_view(glb *glb, const void *bytes, size_t size, int target);
// An accessor of 2 to 4 floats for each vertex, or with a width of 1, of 32-bit indices. The values must last likewise.
int glb_add_accessor(glb *glb, const void *values, size_t count, int width);
// An image that glTF does not allow, such as a TGA, is encoded as PNG. -1 if it is damaged.
int glb_add_image(glb *glb, const uint8_t *bytes, size_t size);
// The slot's image is one of the document's.
int glb_add_texture(glb *glb, texture_slot slot);
// A texture of a baked map, whose file is written. Each file is embedded once.
int glb_add_baked_texture(glb *glb, const export_images *images, uint32_t set, int map, wrap_mode wrap);

// Sets the `min` and `max` of an accessor of at most 4 components from its data.
void glb_set_bounds(glb *glb, int index);
// Encodes the document's images of kinds that glTF does not allow as PNG.
void glb_convert_images(glb *glb);

// Writes and seals the file. The document is used up.
sb_result glb_write(glb *glb, staged_file *file, sb_error *error);
