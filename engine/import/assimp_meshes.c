#include "import/assimp_meshes.h"

#include "base/memory.h"
#include "import/assimp_deform.h"
#include "import/assimp_materials.h"
#include "import/assimp_morphs.h"
#include "import/mesh_writer.h"
#include "import/triangulate.h"

#include <string.h>

// The mesh that was made for a node's list of assimp's meshes.
typedef struct made_mesh {
    const struct aiNode *node;
    int index; // or -1
} made_mesh;

typedef struct mesh_converter {
    assimp_scene *scene;
    made_mesh *made; // by the first number in the list
    size_t triangles, objects;
} mesh_converter;

static size_t count_triangles(const struct aiMesh *from) {
    size_t count = 0;
    for (unsigned f = 0; f < from->mNumFaces; f++)
        count += from->mFaces[f].mNumIndices > 2 ? from->mFaces[f].mNumIndices - 2 : 0;
    return count;
}

// assimp has V pointing up, whatever the format.
static bool add_uvs(const struct aiMesh *from, uint32_t first, mesh *to) {
    for (int given = 0, set = 0; given < AI_MAX_NUMBER_OF_TEXTURECOORDS && set < MESH_UV_SETS; given++) {
        const struct aiVector3D *uvs = from->mTextureCoords[given];
        if (uvs && !to->uv_sets[set] && !(to->uv_sets[set] = memory_calloc(to->vertex_count, sizeof(vec2s))))
            return false;
        for (uint32_t v = 0; uvs && v < from->mNumVertices; v++)
            to->uv_sets[set][first + v] = (vec2s){{uvs[v].x, 1 - uvs[v].y}};
        set += uvs != NULL;
    }
    return true;
}

static bool add_colors(const struct aiMesh *from, uint32_t first, mesh *to) {
    const struct aiColor4D *colors = from->mColors[0];
    if (colors && !to->colors) {
        if (!(to->colors = memory_alloc(to->vertex_count * sizeof *to->colors)))
            return false;
        for (uint32_t v = 0; v < to->vertex_count; v++)
            to->colors[v] = glms_vec4_one();
    }
    for (uint32_t v = 0; colors && v < from->mNumVertices; v++)
        to->colors[first + v] = mesh_writer_color(colors[v].r, colors[v].g, colors[v].b);
    return true;
}

// An STL file's normals are those of its facets, and often wrong.
static bool add_vertices(const struct aiMesh *from, model_format format, uint32_t first, mesh *to) {
    for (uint32_t v = 0; v < from->mNumVertices; v++) {
        to->positions[first + v] = assimp_vector(from->mVertices[v]);
        if (from->mNormals && format != FORMAT_STL)
            to->normals[first + v] = mesh_writer_normal(assimp_vector(from->mNormals[v]));
    }
    return add_uvs(from, first, to) && add_colors(from, first, to);
}

static sb_result add_triangles(model_file *file, const char *name, const struct aiMesh *from, uint32_t first, mesh *to,
                               sb_error *error) {
    triangulator state = {.positions = to->positions + first};
    for (unsigned f = 0; f < from->mNumFaces; f++)
        state.has_polygons |= from->mFaces[f].mNumIndices > 3;
    mesh_part *parts = memory_realloc(to->parts, (to->part_count + 1) * sizeof *parts);
    if (!parts)
        return error_memory(error);
    to->parts = parts;
    mesh_part *part = &parts[to->part_count++];
    part->first = to->triangle_count;
    sb_result result = SB_OK;
    for (unsigned f = 0; f < from->mNumFaces && result == SB_OK; f++) {
        const struct aiFace *face = &from->mFaces[f];
        if (face->mNumIndices < 3)
            continue;
        result = triangulate_face(&state, face->mIndices, face->mNumIndices, to->triangles + to->triangle_count, error);
        to->triangle_count += face->mNumIndices - 2;
    }
    triangulate_finish(&state, file, name);
    part->count = to->triangle_count - part->first;
    for (uint32_t t = part->first; t < to->triangle_count; t++)
        for (int corner = 0; corner < 3; corner++)
            to->triangles[t][corner] += first;
    return result;
}

static void warn_of_losses(model_file *file, const char *name, const struct aiMesh *from) {
    bool lines = from->mNumFaces == 0 && from->mNumVertices > 0;
    for (unsigned f = 0; f < from->mNumFaces; f++)
        lines |= from->mFaces[f].mNumIndices < 3;
    if (lines)
        model_file_warn(file, "object '%s': its points and lines are left out", name);
    if (from->mTextureCoords[MESH_UV_SETS] || from->mColors[1])
        model_file_warn(file, "object '%s': only its first %d UV sets and its first colour set are kept", name,
                        MESH_UV_SETS);
}

// Lists the node's meshes that have triangles, and allocates the mesh that joins them.
static sb_result list_pieces(mesh_converter *converter, const struct aiNode *node, const char *name,
                             assimp_piece *pieces, size_t *count, mesh *to, sb_error *error) {
    size_t vertices = 0, triangles = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *from = converter->scene->scene->mMeshes[node->mMeshes[i]];
        size_t own = count_triangles(from);
        warn_of_losses(converter->scene->file, name, from);
        if (own == 0)
            continue;
        pieces[(*count)++] = (assimp_piece){from, i, (uint32_t)vertices};
        vertices += from->mNumVertices;
        triangles += own;
    }
    TRY(model_file_limit_triangles((double)(converter->triangles += triangles), error));
    if (vertices > UINT32_MAX)
        return error_memory(error);
    to->vertex_count = (uint32_t)vertices;
    to->positions = memory_calloc(vertices + 1, sizeof *to->positions);
    to->normals = memory_calloc(vertices + 1, sizeof *to->normals);
    to->triangles = memory_calloc(triangles + 1, sizeof *to->triangles);
    return to->positions && to->normals && to->triangles ? SB_OK : error_memory(error);
}

static sb_result join(mesh_converter *converter, uint32_t node, assimp_piece *pieces, mesh *to, int *index,
                      sb_error *error) {
    assimp_scene *scene = converter->scene;
    const char *name = document_text(assimp_scene_json(scene, node), "name");
    size_t count = 0;
    TRY(list_pieces(converter, scene->nodes.items[node].node, name, pieces, &count, to, error));
    if (count == 0)
        return SB_OK;
    for (size_t p = 0; p < count; p++) {
        if (!add_vertices(pieces[p].mesh, scene->file->format, pieces[p].first, to))
            return error_memory(error);
        TRY(add_triangles(scene->file, name, pieces[p].mesh, pieces[p].first, to, error));
        TRY(assimp_materials_use(scene, pieces[p].mesh, to, error));
    }
    TRY(assimp_deform_read(scene, node, pieces, count, to, error));
    if ((*index = mesh_writer_add(scene->document, name, to)) < 0)
        return error_memory(error);
    assimp_deform_describe_morphs(scene, node, pieces, *index);
    return SB_OK;
}

static sb_result make_mesh(mesh_converter *converter, uint32_t node, int *index, sb_error *error) {
    assimp_piece *pieces = memory_calloc(converter->scene->nodes.items[node].node->mNumMeshes, sizeof *pieces);
    mesh joined = {0};
    *index = -1;
    sb_result result = pieces ? join(converter, node, pieces, &joined, index, error) : error_memory(error);
    mesh_free(&joined);
    memory_free(pieces);
    return result;
}

static sb_result add_to_node(mesh_converter *converter, uint32_t node, sb_error *error) {
    assimp_scene *scene = converter->scene;
    const struct aiNode *own = scene->nodes.items[node].node;
    TRY(model_file_limit_objects(++converter->objects, error));
    bool unshared = assimp_morphs_child(own, 0);
    for (unsigned i = 0; i < own->mNumMeshes; i++) {
        if (own->mMeshes[i] >= scene->scene->mNumMeshes)
            return error_set(error, SB_ERROR_FORMAT, "mesh %u is not in the file", own->mMeshes[i]);
        unshared |= scene->scene->mMeshes[own->mMeshes[i]]->mNumBones > 0;
    }
    made_mesh *made = &converter->made[own->mMeshes[0]];
    if (unshared || !made->node || made->node->mNumMeshes != own->mNumMeshes ||
        memcmp(made->node->mMeshes, own->mMeshes, own->mNumMeshes * sizeof *own->mMeshes) != 0) {
        made->node = own;
        TRY(make_mesh(converter, node, &made->index, error));
    }
    if (made->index >= 0)
        json_number(&scene->document->json, assimp_scene_json(scene, node), "mesh", made->index);
    return SB_OK;
}

sb_result assimp_meshes_add(assimp_scene *scene, sb_error *error) {
    mesh_converter converter = {.scene = scene, .made = memory_calloc(scene->scene->mNumMeshes + 1, sizeof(made_mesh))};
    sb_result result = converter.made ? SB_OK : error_memory(error);
    for (uint32_t n = 0; n < scene->nodes.count && result == SB_OK; n++)
        if (scene->nodes.items[n].node->mNumMeshes > 0 && (result = add_to_node(&converter, n, error)) != SB_OK)
            error_prefix(error, "object '%.200s'", document_text(assimp_scene_json(scene, n), "name"));
    memory_free(converter.made);
    if (result == SB_OK && converter.triangles == 0 && scene->scene->mNumMeshes > 0)
        return error_set(error, SB_ERROR_FORMAT, "no surface to paint: it shows only points, lines or empty meshes");
    return result;
}
