#include "import/primitives.h"

#include "base/color.h"
#include "import/weld.h"

#include <stdlib.h>

// One primitive, and where its vertices go in the joined mesh.
typedef struct piece {
    const struct aiMesh *from;
    const material_use *use;
    uint32_t first;
} piece;

static uint32_t count_triangles(const struct aiMesh *primitive) {
    uint32_t count = 0;
    for (unsigned f = 0; f < primitive->mNumFaces; f++)
        count += primitive->mFaces[f].mNumIndices == 3;
    return count;
}

size_t primitives_count_triangles(const model_file *source, const struct aiNode *node) {
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        count += count_triangles(source->scene->mMeshes[node->mMeshes[i]]);
    return count;
}

bool primitives_skinned(const model_file *source, const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (source->scene->mMeshes[node->mMeshes[i]]->mNumBones > 0)
            return true;
    return false;
}

// Makes the array when the first primitive needs it. False when out of memory.
static bool need_uvs(const mesh *to, vec2s **uvs) {
    return *uvs || (*uvs = calloc(to->vertex_count, sizeof **uvs));
}

// assimp has V pointing up, whatever the format.
static void copy_uvs(const piece *piece, const uv_mapping *mapping, vec2s *to) {
    const struct aiVector3D *from = mapping->set < 0 ? NULL : piece->from->mTextureCoords[mapping->set];
    if (!from)
        from = piece->from->mTextureCoords[0];
    for (uint32_t v = 0; from && v < piece->from->mNumVertices; v++)
        to[piece->first + v] = glms_vec2_add(glms_vec2_add(glms_vec2_scale(mapping->along_u, from[v].x),
                                                           glms_vec2_scale(mapping->along_v, 1 - from[v].y)),
                                             mapping->offset);
}

static bool add_uvs(const piece *piece, mesh *to) {
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (!piece->from->mTextureCoords[set])
            continue;
        if (!need_uvs(to, &to->uv_sets[set]))
            return false;
        copy_uvs(piece, &(uv_mapping){.set = set, .along_u.x = 1, .along_v.y = 1}, to->uv_sets[set]);
    }
    if (piece->use->color.set < 0)
        return true;
    if (!need_uvs(to, &to->color_uvs) || !need_uvs(to, &to->detail_uvs))
        return false;
    copy_uvs(piece, &piece->use->color, to->color_uvs);
    copy_uvs(piece, &piece->use->detail, to->detail_uvs);
    return true;
}

// glTF's vertex colours are linear. The other formats hold sRGB, and no alpha that viewers heed.
static bool add_colors(const piece *piece, bool linear, mesh *to) {
    const struct aiColor4D *from = piece->from->mColors[0];
    if (from && !to->colors) {
        to->colors = malloc(to->vertex_count * sizeof *to->colors);
        if (!to->colors)
            return false;
        for (uint32_t v = 0; v < to->vertex_count; v++)
            to->colors[v] = glms_vec4_one();
    }
    for (uint32_t v = 0; from && v < piece->from->mNumVertices; v++) {
        vec4s color = {{from[v].r, from[v].g, from[v].b, linear ? from[v].a : 1}};
        for (int i = 0; i < 4; i++)
            if (isfinite(color.raw[i]))
                color.raw[i] = glm_clamp_zo(linear || i == 3 ? color.raw[i] : color_to_linear(color.raw[i]));
        to->colors[piece->first + v] = color;
    }
    return true;
}

// An STL file's normals are those of its facets, and often wrong.
static bool add_vertices(const piece *piece, source_format format, mesh *to) {
    const struct aiMesh *from = piece->from;
    for (uint32_t v = 0; v < from->mNumVertices; v++) {
        to->positions[piece->first + v] = source_vector(from->mVertices[v]);
        if (from->mNormals && format != SOURCE_STL)
            to->normals[piece->first + v] = v3_unit(source_vector(from->mNormals[v]));
    }
    return add_uvs(piece, to) && add_colors(piece, format == SOURCE_GLTF, to);
}

static void add_triangles(const piece *piece, bool mirrored, mesh *to) {
    if (to->part_count == 0 || to->parts[to->part_count - 1].material != piece->use->index)
        to->parts[to->part_count++] = (mesh_part){.first = to->triangle_count, .material = piece->use->index};
    for (unsigned f = 0; f < piece->from->mNumFaces; f++) {
        const struct aiFace *face = &piece->from->mFaces[f];
        if (face->mNumIndices != 3)
            continue;
        for (int corner = 0; corner < 3; corner++)
            to->triangles[to->triangle_count][corner] = piece->first + face->mIndices[mirrored ? 2 - corner : corner];
        to->triangle_count++;
        to->parts[to->part_count - 1].count++;
    }
}

// For each vertex, its bones' transforms, weighted and summed: the bottom right element is the total weight.
static mat4s *blend_bones(const struct aiMesh *from, const node_tree *tree, const tree_node *node) {
    mat4s *sums = calloc(from->mNumVertices, sizeof *sums);
    for (unsigned b = 0; sums && b < from->mNumBones; b++) {
        const struct aiBone *bone = from->mBones[b];
        const tree_node *joint = nodes_find(tree, bone->mName.data, node);
        if (!joint)
            continue;
        mat4s transform = glms_mat4_mul(joint->world, source_matrix(&bone->mOffsetMatrix));
        for (unsigned w = 0; w < bone->mNumWeights; w++) {
            struct aiVertexWeight weight = bone->mWeights[w];
            for (int i = 0; i < 4 && weight.mVertexId < from->mNumVertices; i++)
                glm_vec4_muladds(transform.raw[i], weight.mWeight, sums[weight.mVertexId].raw[i]);
        }
    }
    return sums;
}

// Returns the transform's determinant. Cofactors turn the normal, since a flattened node has no inverse.
static float transform_vertex(mat4s transform, vec3s *position, vec3s *normal) {
    mat3s axes = glms_mat4_pick3(transform);
    float volume = glms_mat3_det(axes);
    vec3s turned = glms_vec3_zero();
    for (int i = 0; i < 3; i++)
        turned = v3_step(turned, glms_vec3_cross(axes.col[(i + 1) % 3], axes.col[(i + 2) % 3]), normal->raw[i]);
    *normal = v3_unit(volume < 0 ? glms_vec3_negate(turned) : turned);
    *position = glms_mat4_mulv3(transform, *position, 1);
    return volume;
}

static bool apply_transform(const piece *piece, const node_tree *tree, const tree_node *node, sb_pose frame, mesh *to,
                            bool *mirrored) {
    mat4s *skin = piece->from->mNumBones > 0 ? blend_bones(piece->from, tree, node) : NULL;
    if (piece->from->mNumBones > 0 && !skin)
        return false;
    pose placed = pose_in(frame);
    mat4s to_frame = glms_mat4_inv(pose_matrix(&placed));
    double volume = 0;
    for (uint32_t v = 0; v < piece->from->mNumVertices; v++) {
        mat4s world = skin && skin[v].m33 > 0 ? glms_mat4_scale(skin[v], 1 / skin[v].m33) : node->world;
        volume += transform_vertex(glms_mat4_mul(to_frame, world), &to->positions[piece->first + v],
                                   &to->normals[piece->first + v]);
    }
    *mirrored = volume < 0;
    free(skin);
    return true;
}

static bool allocate(const model_file *source, const struct aiNode *node, mesh *to) {
    size_t vertices = 0, triangles = primitives_count_triangles(source, node);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        vertices += source->scene->mMeshes[node->mMeshes[i]]->mNumVertices;
    if (vertices == 0 || vertices > UINT32_MAX || triangles == 0)
        return false;
    to->vertex_count = (uint32_t)vertices;
    to->positions = calloc(vertices, sizeof *to->positions);
    to->normals = calloc(vertices, sizeof *to->normals);
    to->triangles = calloc(triangles, sizeof *to->triangles);
    to->parts = calloc(node->mNumMeshes, sizeof *to->parts);
    return to->positions && to->normals && to->triangles && to->parts;
}

sb_result primitives_join(material_table *materials, const node_tree *tree, const tree_node *node, const sb_pose *frame,
                          mesh *joined, sb_error *error) {
    const model_file *source = materials->source;
    if (!allocate(source, node->node, joined))
        return error_memory(error);
    piece piece = {0};
    for (unsigned i = 0; i < node->node->mNumMeshes; i++) {
        piece.from = source->scene->mMeshes[node->node->mMeshes[i]];
        if (count_triangles(piece.from) == 0)
            continue;
        TRY(materials_use(materials, piece.from->mMaterialIndex, &piece.use, error));
        bool mirrored = false;
        if (!add_vertices(&piece, source->format, joined) ||
            (frame && !apply_transform(&piece, tree, node, *frame, joined, &mirrored)))
            return error_memory(error);
        add_triangles(&piece, mirrored, joined);
        piece.first += piece.from->mNumVertices;
    }
    const void *color_uvs = joined->color_uvs, *detail_uvs = joined->detail_uvs;
    if (color_uvs && detail_uvs && memcmp(color_uvs, detail_uvs, joined->vertex_count * sizeof(vec2s)) == 0) {
        free(joined->detail_uvs);
        joined->detail_uvs = NULL;
    }
    // glTF asks for flat shading where a file gives no normals.
    return weld_mesh(joined, source->format != SOURCE_GLTF) ? SB_OK : error_memory(error);
}
