#include "import/assimp_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "import/dae_text.h"
#include "import/file_search.h"
#include "import/named_file.h"
#include "import/obj_text.h"
#include "import/prescan.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>
#include <string.h>

typedef struct file_system {
    struct aiFileIO io;
    model_file *file;
    assimp_extras *extras;
    char *content; // the model's own file, which assimp opens several times
    size_t size;
    char missing[256]; // a material library that was asked for in vain, or ""
    sb_error refusal;  // of a file that is there, and was not read
    bool out_of_memory;
} file_system;

typedef struct open_file {
    struct aiFile calls;
    char *bytes;
    size_t size, at;
} open_file;

static size_t read_file(struct aiFile *calls, char *to, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    size_t left = size ? (file->size - file->at) / size : 0;
    count = count < left ? count : left;
    memcpy(to, file->bytes + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell_file(struct aiFile *calls) {
    return ((open_file *)calls)->at;
}

static size_t measure_file(struct aiFile *calls) {
    return ((open_file *)calls)->size;
}

static enum aiReturn seek_file(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    size_t to = (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->size) + offset;
    if (to > file->size)
        return aiReturn_FAILURE;
    file->at = to;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *io, struct aiFile *calls) {
    open_file *file = (open_file *)calls;
    if (file->bytes != ((file_system *)io)->content)
        memory_free(file->bytes);
    memory_free(file);
}

// A file that the model names. For OBJ that is a material library.
static bool read_other_file(file_system *system, const char *path, open_file *opened) {
    const char *folder = system->file->folder;
    size_t length = strlen(folder);
    const char *name =
        strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\\') ? path + length + 1 : path;
    named_file named;
    sb_error cause;
    sb_result result = named_file_read(system->file, name, &named, &cause);
    bool read = result == SB_OK, mark = named.size >= 3 && memcmp(named.bytes, "\xef\xbb\xbf", 3) == 0;
    opened->bytes = (char *)named.bytes;
    opened->size = named.size;
    if (mark && system->file->format == FORMAT_OBJ)
        memmove(opened->bytes, opened->bytes + 3, opened->size -= 3);
    if (!read && result != SB_ERROR_NOT_FOUND) {
        error_write(&system->refusal, result, "%.300s: %s", name, cause.message);
        model_file_warn(system->file, "%s", system->refusal.message);
        return false;
    }
    if (system->file->format != FORMAT_OBJ)
        return read;
    // If a library is missing, assimp goes on to try one that is named after the model.
    if (read) {
        *system->missing = 0;
        system->out_of_memory |= !mtl_read(&system->extras->library, system->file, opened->bytes, opened->size);
    } else if (!*system->missing) {
        snprintf(system->missing, sizeof system->missing, "%s", file_search_base_name(path));
    }
    return read;
}

static struct aiFile *open_for_assimp(struct aiFileIO *io, const char *path, const char *mode) {
    (void)mode;
    file_system *system = (file_system *)io;
    open_file *opened = memory_alloc(sizeof *opened);
    if (!opened)
        return NULL;
    *opened = (open_file){
        .calls = {.ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = measure_file, .SeekProc = seek_file},
        .bytes = system->content,
        .size = system->size};
    if (strcmp(file_search_base_name(path), file_search_base_name(system->file->path)) == 0 ||
        read_other_file(system, path, opened))
        return &opened->calls;
    memory_free(opened);
    return NULL;
}

static sb_result explain_failure(sb_error *error) {
    if (strstr(aiGetErrorString(), "bad_alloc"))
        return error_memory(error);
    char *reason = text_as_utf8(aiGetErrorString());
    error_write(error, SB_ERROR_FORMAT, "assimp %u.%u cannot read it: %s", aiGetVersionMajor(), aiGetVersionMinor(),
                reason && *reason ? reason : "it is damaged");
    memory_free(reason);
    return SB_ERROR_FORMAT;
}

// assimp's own validation refuses a whole file for one empty mesh.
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

// Always free the content.
static sb_result read_content(file_system *system, sb_error *error) {
    model_file *file = system->file;
    uint8_t *bytes;
    TRY(file_search_read(file->path, &bytes, &system->size, error));
    model_file_expect(file, (double)system->size);
    if (file->format == FORMAT_OBJ) {
        sb_result result = obj_text_restate(file, (char *)bytes, system->size, &system->content, &system->size, error);
        memory_free(bytes);
        return result;
    }
    system->content = (char *)bytes;
    size_t unpadded = file->format == FORMAT_STL ? prescan_stl_size(bytes, system->size) : 0;
    system->size = unpadded > 0 ? unpadded : system->size;
    if (file->format == FORMAT_FBX && !fbx_graph_read(&system->extras->fbx, system->content, system->size))
        return error_memory(error);
    return file->format == FORMAT_DAE ? dae_text_restate(file, &system->content, &system->size, error) : SB_OK;
}

static const struct aiScene *run_assimp(file_system *system) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    const struct aiScene *scene = aiImportFileExWithProperties(system->file->path, 0, &system->io, options);
    aiReleasePropertyStore(options);
    return scene;
}

sb_result assimp_file_read(model_file *file, assimp_extras *extras, const struct aiScene **scene, sb_error *error) {
    file_system system = {.io = {.OpenProc = open_for_assimp, .CloseProc = close_file}, .file = file, .extras = extras};
    sb_result result = read_content(&system, error);
    *scene = result == SB_OK ? run_assimp(&system) : NULL;
    if (file->format == FORMAT_FBX)
        extras->content = system.content;
    else
        memory_free(system.content);
    TRY(result);
    if (system.out_of_memory)
        return error_memory(error);
    if (!*scene && system.refusal.code != SB_OK)
        return error_set(error, system.refusal.code, "%s", system.refusal.message);
    if (!*scene)
        return explain_failure(error);
    if (!(*scene)->mRootNode)
        return error_set(error, SB_ERROR_FORMAT, "no surface to paint: it holds no scene");
    if (*system.missing && system.refusal.code == SB_OK)
        model_file_warn(file, "the material library %s is missing", system.missing);
    return check_meshes(*scene, error);
}
