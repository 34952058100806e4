#include "import/import.h"

#include "animation/transform.h"
#include "import/preflight.h"
#include "import/primitives.h"
#include "import/sidecar.h"

#include <stdlib.h>

#define NO_SURFACE UINT32_MAX

// The mesh that was made for a node's primitives, for other nodes to share.
typedef struct made_mesh {
    const struct aiNode *node;
    uint32_t index; // or NO_SURFACE
} made_mesh;

typedef struct importer {
    model_file source;
    node_tree tree;
    material_table materials;
    made_mesh *made; // by the number of the first primitive
    size_t triangles;
    model *model;
} importer;

// Takes the mesh if it has a surface.
static sb_result keep_mesh(model *model, mesh *joined, uint32_t *index, sb_error *error) {
    if (mesh_check(joined, error) != SB_OK) {
        if (error)
            error->code = SB_ERROR_FORMAT;
        return SB_ERROR_FORMAT;
    }
    if (mesh_area(joined, glms_vec3_one()) == 0)
        return SB_OK;
    *index = (uint32_t)model->meshes.count;
    if (!array_push(&model->meshes, *joined))
        return error_memory(error);
    *joined = (mesh){0};
    return SB_OK;
}

static sb_result add_mesh(importer *importer, const tree_node *node, const sb_pose *frame, uint32_t *index,
                          sb_error *error) {
    *index = NO_SURFACE;
    size_t triangles = primitives_count_triangles(&importer->source, node->node);
    if (triangles == 0)
        return SB_OK;
    importer->triangles += triangles;
    TRY(preflight_triangles((double)importer->triangles, error));
    mesh joined = {0};
    sb_result result = primitives_join(&importer->materials, &importer->tree, node, frame, &joined, error);
    if (result == SB_OK)
        result = keep_mesh(importer->model, &joined, index, error);
    mesh_free(&joined);
    return result;
}

static sb_result share_mesh(importer *importer, const tree_node *node, uint32_t *index, sb_error *error) {
    const struct aiNode *own = node->node;
    made_mesh *made = &importer->made[own->mMeshes[0]];
    if (!made->node || made->node->mNumMeshes != own->mNumMeshes ||
        memcmp(made->node->mMeshes, own->mMeshes, own->mNumMeshes * sizeof *own->mMeshes) != 0) {
        made->node = own;
        TRY(add_mesh(importer, node, NULL, &made->index, error));
    }
    *index = made->index;
    return SB_OK;
}

static sb_result check_node(const importer *importer, const tree_node *node, sb_error *error) {
    for (int i = 0; i < 4; i++)
        if (!v3_finite(glms_vec3(node->world.col[i])))
            return error_set(error, SB_ERROR_FORMAT, "its transform is not finite (NaN or infinity)");
    for (unsigned i = 0; i < node->node->mNumMeshes; i++)
        if (node->node->mMeshes[i] >= importer->source.scene->mNumMeshes)
            return error_set(error, SB_ERROR_FORMAT, "mesh %u is not in the file", node->node->mMeshes[i]);
    return SB_OK;
}

static sb_result add_node(importer *importer, const tree_node *node, const char *name, sb_error *error) {
    TRY(check_node(importer, node, error));
    model_node made = {.prop = node->prop};
    if (transform_decompose(node->world, &made.pose, &made.scale) &&
        !primitives_skinned(&importer->source, node->node)) {
        TRY(share_mesh(importer, node, &made.mesh, error));
    } else {
        made.scale = glms_vec3_one();
        TRY(add_mesh(importer, node, &made.pose, &made.mesh, error));
    }
    if (made.mesh == NO_SURFACE)
        return SB_OK;
    made.name = strdup(name);
    if (made.name && nodes_read_properties(node, &made.properties) && array_push(&importer->model->nodes, made))
        return SB_OK;
    free(made.name);
    model_free_properties(&made.properties);
    return error_memory(error);
}

// Where the file gives no name, assimp makes one up, such as "<STL_BINARY>"; the file's own serves better.
static char *name_node(const model_file *source, const tree_node *node) {
    const char *name = node->node->mName.data, *file = sidecar_base_name(source->path);
    bool nameless = source->format == SOURCE_PLY || (source->format == SOURCE_STL && (!*name || *name == '<')) ||
                    (source->format == SOURCE_OBJ && strcmp(name, "defaultobject") == 0);
    if (node->gltf) {
        name = cJSON_GetStringValue(preflight_member(node->gltf, "name"));
        return text_as_utf8(name ? name : "");
    }
    char *text = text_as_utf8(nameless ? file : name);
    if (text && nameless)
        *strrchr(text, '.') = 0;
    return text;
}

static sb_result add_nodes(importer *importer, sb_error *error) {
    for (size_t i = 0; i < importer->tree.nodes.count; i++) {
        const tree_node *node = &importer->tree.nodes.items[i];
        if (node->node->mNumMeshes == 0)
            continue;
        char *name = name_node(&importer->source, node);
        if (!name)
            return error_memory(error);
        sb_result result = add_node(importer, node, name, error);
        if (result != SB_OK)
            error_prefix(error, "object '%.200s'", name);
        free(name);
        TRY(result);
    }
    if (importer->model->nodes.count > 0)
        return SB_OK;
    return error_set(error, SB_ERROR_FORMAT, "no surface to paint: %s",
                     importer->triangles > 0              ? "none of its triangles has an area"
                     : importer->source.scene->mNumMeshes ? "it shows only points, lines or empty meshes"
                                                          : "it holds no mesh");
}

// False if the node of this name is missing, or flattens the direction away.
static bool aim(const node_tree *tree, const char *name, struct aiVector3D local, vec3s *position, vec3s *direction) {
    const tree_node *node = nodes_find(tree, name, tree->nodes.items);
    if (!node)
        return false;
    *position = glms_vec3(node->world.col[3]);
    *direction = v3_unit(glms_mat4_mulv3(node->world, source_vector(local), 0));
    return v3_finite(*position) && glms_vec3_norm2(*direction) > 0.5f;
}

static void add_camera_and_sun(const struct aiScene *scene, const node_tree *tree, model *model) {
    for (unsigned i = 0; i < scene->mNumCameras && !model->has_camera; i++)
        model->has_camera =
            strcmp(scene->mCameras[i]->mName.data, "start") == 0 &&
            aim(tree, "start", scene->mCameras[i]->mLookAt, &model->camera_position, &model->camera_forward);
    for (unsigned i = 0; i < scene->mNumLights && !model->look.has_sun; i++) {
        const struct aiLight *light = scene->mLights[i];
        vec3s color = v3(light->mColorDiffuse.r, light->mColorDiffuse.g, light->mColorDiffuse.b), place, along;
        if (light->mType != aiLightSource_DIRECTIONAL || !v3_finite(color) || glms_vec3_max(color) <= 0 ||
            !aim(tree, light->mName.data, light->mDirection, &place, &along))
            continue;
        model->look.has_sun = true;
        model->look.to_sun = glms_vec3_negate(along);
        model->look.sun_color = glms_vec3_clamp(glms_vec3_divs(color, glms_vec3_max(color)), 0, 1);
    }
}

static sb_result run(importer *importer, const char *path, const warner *warner, sb_error *error) {
    TRY(source_open(&importer->source, path, warner, error));
    TRY(nodes_flatten(&importer->source, &importer->tree, error));
    importer->made = calloc(importer->source.scene->mNumMeshes + 1, sizeof *importer->made);
    if (!importer->made || !materials_start(&importer->materials, &importer->source, &importer->model->look))
        return error_memory(error);
    add_camera_and_sun(importer->source.scene, &importer->tree, importer->model);
    return add_nodes(importer, error);
}

sb_result import_model(const char *path, const import_options *options, const warner *warner, model *read,
                       sb_error *error) {
    *read = (model){0};
    importer importer = {.model = read};
    sb_result result = run(&importer, path, warner, error);
    free(importer.made);
    materials_free(&importer.materials);
    nodes_free(&importer.tree);
    source_close(&importer.source);
    if (result != SB_OK) {
        model_free(read);
        error_prefix(error, "%s", path);
    }
    return result;
}
