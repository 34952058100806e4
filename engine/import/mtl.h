// What assimp drops or misreads in an OBJ file's material libraries: the maps, with their options, and the PBR factors.
#pragma once

#include "base/hash_table.h"
#include "import/classic_material.h"

// All zero is empty.
typedef struct mtl_library {
    ARRAY(classic_material) materials;
    hash_table by_name;
    ARRAY(char *) texts; // which the materials point at
    bool found;          // a file was read
} mtl_library;

// Adds the materials of one file. False when out of memory.
bool mtl_read(mtl_library *library, model_file *file, const char *text, size_t size);
void mtl_free(mtl_library *library);

// The material of this name, or NULL.
classic_material *mtl_find(const mtl_library *library, const char *name);
