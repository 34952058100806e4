// A document's materials and images as the model's look. Only those in use are read.
#pragma once

#include "import/model_file.h"

typedef struct material_table {
    model_file *file;
    const document *document;
    model_look *look;
    int *materials, *images; // from the document's index to the look's; the last material is the default one
} material_table;

// False when out of memory. Always free the table.
bool materials_start(material_table *table, model_file *file, model *model);
void materials_free(material_table *table);

// The image that a texture shows, or -1: its plain source if it has one, since the others may not be decodable.
int64_t materials_find_source(const cJSON *texture);

// Gives the index in the look of a primitive's material, adding it if this is its first use.
sb_result materials_use(material_table *table, const cJSON *primitive, uint32_t *index, sb_error *error);
