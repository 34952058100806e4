// Small models that reach many allocations, for test_allocation_failures.c.
#pragma once

#include "support/models.h"

// A skinned, textured square under a lamp, and a copy of it with two materials.
static inline const char *write_gltf(void) {
    return models_gltf(
        "model.gltf",
        "'scenes': [{'nodes': [0, 1, 2, 3]}], 'skins': [{'joints': [1]}], 'nodes': ["
        "{'name': 'flag', 'mesh': 0, 'skin': 0, 'extras': {'paint_density': 2}}, {'name': 'pole'},"
        "{'name': 'flag', 'mesh': 1, 'translation': [0, 0, -1]},"
        "{'translation': [0, 1, 1], 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'JOINTS_0': 4, 'WEIGHTS_0': 3},"
        "'indices': 2, 'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1}]}}}]},"
        "{'primitives': [{" MODELS_SQUARE "}, {" MODELS_SQUARE ", 'material': 0}]}],"
        "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, 'normalTexture': {'index': 1}},"
        "{'emissiveFactor': [1, 0, 0]}],"
        "'extensionsUsed': ['KHR_lights_punctual'], 'extensions': {'KHR_lights_punctual': {'lights': [{'type': "
        "'point'}]}}");
}

static inline const char *write_obj(void) {
    models_text("model.mtl", "newmtl brick\nKd 1 0.5 0.5\nmap_Kd PICTURE.png\n");
    return models_text("model.obj", "mtllib model.mtl\no wall\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 2 1\n"
                                    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl brick\nf 1/1 2/2 3/3 4/4\nf 4/4 3/3 5/1\n");
}

// The first two parts share a material and a UV square. The third overlaps the first there.
static inline const char *write_parts(void) {
    return models_text("parts.obj", "mtllib model.mtl\nusemtl brick\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv 0 2 0\n"
                                    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\no low\nf 1/1 2/2 3/3\no high\nf 1/1 3/3 4/4\n"
                                    "o top\nf 4/1 3/2 5/3\n");
}
