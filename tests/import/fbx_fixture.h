// Text FBX files with a test's own objects, in metres. Object 10 is called "n10".
#pragma once

#include "import/gltf_fixture.h"

#define FBX_PROPERTY(name, value) "P: \"" name "\", \"Number\", \"\", \"A\"," value "\n"
#define FBX_VECTOR(name, values) "P: \"" name "\", \"Vector3D\", \"\", \"A\"," values "\n"
#define FBX_ARRAY(name, count, values) name ": *" #count " {\na: " values "\n}\n"
#define FBX_ONE_MATERIAL                                                                                               \
    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "                       \
    "\"IndexToDirect\"\n" FBX_ARRAY(                                                                                   \
        "Materials", 1, "0") "}\nLayer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n"
#define FBX_IDENTITY "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"

enum { FBX_FIXTURE_TAKE = 1, FBX_FIXTURE_LAYER };

typedef struct fbx_fixture {
    char objects[12000], connections[3000];
    int curve_count;
} fbx_fixture;

// `property` may be NULL.
static inline void fbx_fixture_connect(fbx_fixture *file, int child, int parent, const char *property) {
    if (property)
        FIXTURE_APPEND(file->connections, "C: \"OP\",%d,%d, \"%s\"\n", child, parent, property);
    else
        FIXTURE_APPEND(file->connections, "C: \"OO\",%d,%d\n", child, parent);
}

// A parent of -1 is none.
static inline void fbx_fixture_object(fbx_fixture *file, const char *key, int id, int parent, const char *kind,
                                      const char *content) {
    FIXTURE_APPEND(file->objects, "%s: %d, \"%s::n%d\", \"%s\" {\n%s}\n", key, id, key, id, kind, content);
    if (parent >= 0)
        fbx_fixture_connect(file, id, parent, NULL);
}

static inline void fbx_fixture_model(fbx_fixture *file, int id, int parent, const char *kind, const char *properties) {
    char content[1000];
    snprintf(content, sizeof content, "Version: 232\nProperties70: {\n%s}\n", properties);
    fbx_fixture_object(file, "Model", id, parent, kind, content);
}

// A Model with corners at the origin, at x = 1 and at y = 1. Its Geometry has the next number.
static inline void fbx_fixture_mesh(fbx_fixture *file, int id, int parent, const char *properties) {
    fbx_fixture_model(file, id, parent, "Mesh", properties);
    fbx_fixture_object(file, "Geometry", id + 1, id, "Mesh",
                       FBX_ARRAY("Vertices", 9, "0,0,0,1,0,0,0,1,0") FBX_ARRAY("PolygonVertexIndex", 3, "0,1,-3")
                           FBX_ONE_MATERIAL);
}

static inline void fbx_fixture_layer(fbx_fixture *file, int id, const char *properties) {
    char content[1000];
    snprintf(content, sizeof content, "Properties70: {\n%s}\n", properties);
    fbx_fixture_object(file, "AnimationLayer", id, FBX_FIXTURE_TAKE, "", content);
}

// With a take of 8 seconds, and its first layer.
static inline fbx_fixture fbx_fixture_start(void) {
    fbx_fixture file = {0};
    fbx_fixture_object(&file, "AnimationStack", FBX_FIXTURE_TAKE, -1, "",
                       "Properties70: {\n" FBX_PROPERTY("LocalStop", "369489264000") "}\n");
    fbx_fixture_layer(&file, FBX_FIXTURE_LAYER, "");
    return file;
}

// The content of a curve whose keys share their flags and their four numbers. It lasts until the next call.
static inline const char *fbx_fixture_keys(int count, const float *seconds, const float *values, int flags,
                                           const char *numbers) {
    static char text[800];
    snprintf(text, sizeof text, "KeyTime: *%d {\na: ", count);
    for (int k = 0; k < count; k++)
        FIXTURE_APPEND(text, "%s%.0f", k ? "," : "", seconds[k] * 46186158000.0);
    FIXTURE_APPEND(text, "\n}\nKeyValueFloat: *%d {\na: ", count);
    for (int k = 0; k < count; k++)
        FIXTURE_APPEND(text, "%s%g", k ? "," : "", values[k]);
    FIXTURE_APPEND(text,
                   "\n}\n" FBX_ARRAY("KeyAttrFlags", 1, "%d") FBX_ARRAY("KeyAttrDataFloat", 4, "%s")
                       FBX_ARRAY("KeyAttrRefCount", 1, "%d"),
                   flags, numbers, count);
    return text;
}

static inline void fbx_fixture_curve(fbx_fixture *file, int layer, int owner, const char *property, const char *channel,
                                     const char *content) {
    int id = 1000 + 2 * file->curve_count++;
    char name[40];
    snprintf(name, sizeof name, "d|%s", channel);
    fbx_fixture_object(file, "AnimationCurveNode", id, layer, "", "Properties70: {\n}\n");
    fbx_fixture_object(file, "AnimationCurve", id + 1, -1, "", content);
    fbx_fixture_connect(file, id, owner, property);
    fbx_fixture_connect(file, id + 1, id, name);
}

// A straight line over the first second.
static inline void fbx_fixture_ramp(fbx_fixture *file, int layer, int owner, const char *property, const char *channel,
                                    float from, float to) {
    fbx_fixture_curve(file, layer, owner, property, channel,
                      fbx_fixture_keys(2, (float[]){0, 1}, (float[]){from, to}, 4, "0,0,0,0"));
}

static inline model fbx_fixture_load(const fbx_fixture *file) {
    char text[16000];
    snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
        "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}\n}\nObjects: {\n%s}\nConnections: {\n%s}\n",
        file->objects, file->connections);
    return posing_load(models_text("fixture.fbx", text));
}
