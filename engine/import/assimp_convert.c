#include "import/assimp_convert.h"

#include "base/memory.h"
#include "import/assimp_clips.h"
#include "import/assimp_meshes.h"
#include "import/fbx_clips.h"
#include "import/fbx_nodes.h"

#include <assimp/cimport.h>

// glTF's cameras and lights point along -Z. One that points another way in its node gets a child of the same name.
// NULL if the node is not in the scene.
static cJSON *find_aimed_node(const assimp_scene *scene, const char *name, struct aiVector3D direction,
                              struct aiVector3D given_up) {
    int node = assimp_scene_find(scene, name, 0);
    vec3s back = glms_vec3_negate(v3_unit(assimp_vector(direction)));
    if (node < 0 || !(glms_vec3_norm2(back) > 0.5f) || back.z > 0.99999f)
        return assimp_scene_json(scene, node);
    vec3s right = v3_unit(glms_vec3_cross(assimp_vector(given_up), back));
    if (!(glms_vec3_norm2(right) > 0.5f))
        right = v3_unit(glms_vec3_ortho(back));
    mat4s turn = glms_mat4_identity();
    turn.col[0] = glms_vec4(right, 0);
    turn.col[1] = glms_vec4(glms_vec3_cross(back, right), 0);
    turn.col[2] = glms_vec4(back, 0);
    return assimp_scene_json(scene, assimp_scene_add_child(scene, node, name, turn));
}

static void add_camera(const assimp_scene *scene, const struct aiCamera *from) {
    cJSON *node = find_aimed_node(scene, from->mName.data, from->mLookAt, from->mUp), *camera;
    if (!node || document_member(node, "camera"))
        return;
    json *json = &scene->document->json;
    json_number(json, node, "camera", document_add(scene->document, DOCUMENT_CAMERAS, &camera));
    json_text(json, camera, "type", "perspective");
    cJSON *perspective = json_object(json, camera, "perspective");
    // assimp gives half of the horizontal angle for FBX, and all of it for the other formats.
    double half = from->mHorizontalFOV * (scene->file->format == FORMAT_FBX ? 1 : 0.5);
    double aspect = from->mAspect > 0 && from->mAspect < 1000 ? from->mAspect : 1;
    json_number(json, perspective, "yfov", half > 0 && half < GLM_PI_2 ? 2 * atan(tan(half) / aspect) : GLM_PI_4);
    json_number(json, perspective, "aspectRatio", aspect);
    json_number(json, perspective, "znear", 0.01);
}

// These formats have no unit of light, so the brightest channel of the colour stands for the intensity.
static void add_light(const assimp_scene *scene, const struct aiLight *from) {
    vec3s color = glms_vec3_maxv(v3(from->mColorDiffuse.r, from->mColorDiffuse.g, from->mColorDiffuse.b), v3(0, 0, 0));
    const char *type = from->mType == aiLightSource_DIRECTIONAL ? "directional"
                       : from->mType == aiLightSource_SPOT      ? "spot"
                       : from->mType == aiLightSource_POINT     ? "point"
                                                                : NULL;
    if (!v3_finite(color) || glms_vec3_max(color) <= 0)
        return;
    if (!type) {
        model_file_warn(scene->file, "the light '%s' is left out, since glTF has no ambient or area lights",
                        from->mName.data);
        return;
    }
    struct aiVector3D direction = from->mType == aiLightSource_POINT ? (struct aiVector3D){0} : from->mDirection;
    cJSON *node = find_aimed_node(scene, from->mName.data, direction, from->mUp);
    if (!node || document_member(node, "extensions"))
        return;
    json *json = &scene->document->json;
    if (!document_member(json->root, "extensions"))
        json_array(json, json_object(json, json_object(json, json->root, "extensions"), "KHR_lights_punctual"),
                   "lights");
    document_use_extension(scene->document, "KHR_lights_punctual");
    cJSON *lights = document_member(document_extension(json->root, "KHR_lights_punctual"), "lights");
    json_number(json, json_object(json, json_object(json, node, "extensions"), "KHR_lights_punctual"), "light",
                cJSON_GetArraySize(lights));
    cJSON *light = json_object(json, lights, NULL);
    json_text(json, light, "type", type);
    json_floats(json, light, "color", glms_vec3_divs(color, glms_vec3_max(color)).raw, 3);
    json_number(json, light, "intensity", glms_vec3_max(color));
    if (from->mType != aiLightSource_SPOT)
        return;
    cJSON *spot = json_object(json, light, "spot");
    double outer = fmin(fmax(from->mAngleOuterCone / 2, 0.001), 1.57);
    json_number(json, spot, "outerConeAngle", outer);
    json_number(json, spot, "innerConeAngle", fmin(fmax(from->mAngleInnerCone / 2, 0), 0.999 * outer));
}

static sb_result convert(assimp_scene *scene, sb_error *error) {
    TRY(assimp_file_read(scene->file, &scene->extras, &scene->scene, error));
    scene->materials = memory_calloc(scene->scene->mNumMaterials + 1, sizeof *scene->materials);
    if (!scene->materials)
        return error_memory(error);
    TRY(assimp_scene_add_nodes(scene, error));
    fbx_nodes_match(scene);
    TRY(assimp_meshes_add(scene, error));
    if (scene->file->format == FORMAT_FBX)
        TRY(fbx_nodes_hide(scene) ? fbx_clips_add(scene, error) : error_memory(error));
    else
        assimp_clips_add(scene);
    for (unsigned i = 0; i < scene->scene->mNumCameras; i++)
        add_camera(scene, scene->scene->mCameras[i]);
    for (unsigned i = 0; i < scene->scene->mNumLights; i++)
        add_light(scene, scene->scene->mLights[i]);
    return SB_OK;
}

sb_result assimp_convert(model_file *file, document *document, sb_error *error) {
    assimp_scene scene = {.file = file, .document = document, .writer = {.file = file, .document = document}};
    sb_result result = convert(&scene, error);
    for (unsigned i = 0; scene.materials && i < scene.scene->mNumMaterials; i++)
        memory_free(scene.materials[i].tiles);
    if (scene.scene)
        aiReleaseImport(scene.scene);
    mtl_free(&scene.extras.library);
    fbx_graph_free(&scene.extras.fbx);
    memory_free(scene.extras.content);
    classic_material_finish(&scene.writer);
    memory_free(scene.materials);
    memory_free(scene.nodes.items);
    memory_free(scene.by_name);
    return result;
}
