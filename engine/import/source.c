#include "import/source.h"

#include "base/array.h"
#include "base/platform.h"
#include "import/preflight.h"
#include "import/sidecar.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

mat4s source_matrix(const struct aiMatrix4x4 *matrix) {
    mat4s rows;
    memcpy(&rows, matrix, sizeof rows);
    return glms_mat4_transpose(rows);
}

static sb_result find_format(model_file *source, sb_error *error) {
    static const struct {
        const char *ending;
        source_format format;
    } formats[] = {{".gltf", SOURCE_GLTF}, {".glb", SOURCE_GLTF}, {".obj", SOURCE_OBJ}, {".fbx", SOURCE_FBX},
                   {".dae", SOURCE_DAE},   {".ply", SOURCE_PLY},  {".stl", SOURCE_STL}, {".3ds", SOURCE_3DS}};
    const char *ending = strrchr(source->path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0) {
            source->format = formats[i].format;
            return SB_OK;
        }
    return error_set(error, SB_ERROR_FORMAT,
                     "not a model file: its name must end in .gltf, .glb, .obj, .fbx, .dae, .ply, .stl or .3ds");
}

static sb_result assimp_failure(sb_error *error) {
    if (strstr(aiGetErrorString(), "bad_alloc"))
        return error_memory(error);
    char *reason = text_as_utf8(aiGetErrorString());
    error_write(error, SB_ERROR_FORMAT, "cannot be read: %s", reason && *reason ? reason : "it is damaged");
    free(reason);
    return SB_ERROR_FORMAT;
}

// assimp's own validation refuses a whole file for one empty mesh, and its later steps trust the indices.
static sb_result check_meshes(const struct aiScene *scene, sb_error *error) {
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        bool whole = mesh && (mesh->mNumFaces == 0 || (mesh->mFaces && mesh->mVertices));
        for (unsigned f = 0; whole && f < mesh->mNumFaces; f++) {
            const struct aiFace *face = &mesh->mFaces[f];
            whole = face->mNumIndices > 0;
            for (unsigned i = 0; whole && i < face->mNumIndices; i++)
                whole = face->mIndices[i] < mesh->mNumVertices;
        }
        if (!whole)
            return error_set(error, SB_ERROR_FORMAT, "mesh %u has a face whose vertices are not in the file", m);
    }
    return SB_OK;
}

static sb_result read_mended_ply(model_file *source, const struct aiPropertyStore *options, sb_error *error) {
    uint8_t *bytes;
    size_t size;
    TRY(platform_read_file(source->path, INT_MAX, &bytes, &size, error));
    size_t at = source->extra_at < size ? source->extra_at : size;
    memmove(bytes + at + 1, bytes + at, size - at);
    bytes[at] = (uint8_t)source->extra_byte;
    unsigned mark = size > 3 && *bytes == 0xef ? 3 : 0;
    source->scene =
        aiImportFileFromMemoryWithProperties((char *)bytes + mark, (unsigned)size + 1 - mark, 0, "ply", options);
    free(bytes);
    return SB_OK;
}

static sb_result read_scene(model_file *source, sb_error *error) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    sidecar_files files;
    sidecar_start(&files, source);
    sb_result result = SB_OK;
    if (source->extra_byte)
        result = read_mended_ply(source, options, error);
    else
        source->scene = aiImportFileExWithProperties(source->path, 0, &files.io, options);
    aiReleasePropertyStore(options);
    TRY(result);
    if (!source->scene)
        return assimp_failure(error);
    if (!source->scene->mRootNode)
        return error_set(error, SB_ERROR_FORMAT, "no surface to paint: it holds no scene");
    sidecar_warn(&files);
    TRY(check_meshes(source->scene, error));
    source->scene = aiApplyPostProcessing(source->scene, aiProcess_Triangulate);
    return source->scene ? SB_OK : assimp_failure(error);
}

static float setting(const struct aiMetadata *settings, const char *key, float otherwise) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return (float)*(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return (float)*(const double *)entry->mData;
    }
    return otherwise;
}

// assimp reports an FBX file's axes and its unit, in centimetres, and applies neither.
static mat4s fbx_root(const struct aiMetadata *settings) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat4s axes = glms_mat4_identity();
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++)
            axes.raw[from][to] = setting(settings, keys[to][0], (float)to) == (float)from
                                     ? copysignf(1, setting(settings, keys[to][1], 1))
                                     : 0;
    if (glms_mat4_det(axes) == 0)
        axes = glms_mat4_identity();
    float unit = setting(settings, "UnitScaleFactor", 1);
    return glms_scale_uni(axes, (unit > 0 ? unit : 1) / 100);
}

sb_result source_open(model_file *source, const char *path, const warner *warner, sb_error *error) {
    const char *slash = strrchr(path, '/');
    *source = (struct model_file){.path = path, .warner = warner};
    source->folder = slash ? strndup(path, (size_t)(slash - path)) : strdup(".");
    if (!source->folder)
        return error_memory(error);
    TRY(find_format(source, error));
    TRY(preflight_check(source, error));
    TRY(read_scene(source, error));
    source->root = source->format == SOURCE_FBX ? fbx_root(source->scene->mMetaData)
                                                : source_matrix(&source->scene->mRootNode->mTransformation);
    return SB_OK;
}

void source_close(model_file *source) {
    if (source->scene)
        aiReleaseImport(source->scene);
    cJSON_Delete(source->gltf);
    free(source->folder);
    *source = (struct model_file){0};
}
