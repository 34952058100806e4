// A small animated model, for the tests of clips.
#pragma once

#include "import/gltf_fixture.h"

// Two square metres that face +Z. "flag" is skinned, around the origin, and "door" is rigid, around x = -1.5. Clip 0,
// "slide", carries the flag to x = 2 in 2 s; clip 1, "lift", carries it to y = 1 in 1 s; and clip 2, which has no name,
// carries the door to z = 1 in 4 s. With `floor` the model is a place to walk in.
static inline const char *animated_write(const char *name, bool floor) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, -.5f, -.5f, 0, .5f, -.5f, 0, .5f, .5f, 0, -.5f, .5f, 0);
    fixture_accessor(&file, fixture_view(&file, (uint32_t[]){0, 1, 2, 0, 2, 3}, 24, ""), 5125, "SCALAR", 6, "");
    fixture_accessor(&file, fixture_view(&file, (uint8_t[16]){0}, 16, ""), 5121, "VEC4", 4, "");
    fixture_floats(&file, "VEC4", 4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 2);
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 2, 0, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    fixture_floats(&file, "VEC3", 3, 0, 0, 0, 0, 1, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 4);
    fixture_floats(&file, "VEC3", 3, -1.5f, 0, 0, -1.5f, 0, 1);
    fixture_floats(&file, "VEC3", 3, -3, -1.5f, 3, 3, -1.5f, 3, 3, -1.5f, -3, -3, -1.5f, -3);
    char members[2000] = "";
    FIXTURE_APPEND(members,
                   "'scenes': [{'nodes': [0, 1, 2%s]}], 'skins': [{'joints': [1]}], 'nodes': ["
                   "{'name': 'flag', 'mesh': 0, 'skin': 0}, {'name': 'pole'},"
                   "{'name': 'door', 'mesh': 1, 'translation': [-1.5, 0, 0]}, {'name': 'floor', 'mesh': 2}],"
                   "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3},"
                   "'indices': 1}]}, {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]},"
                   "{'primitives': [{'attributes': {'POSITION': 10}, 'indices': 1}]}], 'animations': [",
                   floor ? ", 3" : "");
    for (int clip = 0; clip < 3; clip++)
        FIXTURE_APPEND(members,
                       "{'name': '%s', 'samplers': [{'input': %d, 'output': %d}],"
                       "'channels': [{'sampler': 0, 'target': {'node': %d, 'path': 'translation'}}]}%c",
                       (const char *[]){"slide", "lift", ""}[clip], 4 + 2 * clip, 5 + 2 * clip, clip < 2 ? 1 : 2,
                       clip < 2 ? ',' : ']');
    const char *path = testing_path(name);
    assert_int_equal(rename(fixture_write(&file, members), path), 0);
    return path;
}

// The middle of an object that is never turned, as it is posed now.
static inline vec3s animated_middle(const sb_world *world, const char *name) {
    sb_object object = sb_object_find(world, name);
    const sb_geometry *geometry = sb_object_get_bent_geometry(world, object);
    box bounds = box_empty();
    for (const float *at = geometry->positions; at < geometry->positions + 3 * (size_t)geometry->vertex_count; at += 3)
        bounds = box_add(bounds, v3(at[0], at[1], at[2]));
    return glms_vec3_add(box_center(bounds), v3_in(sb_object_get_info(world, object)->pose.position));
}
