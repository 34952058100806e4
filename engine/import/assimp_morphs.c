#include "import/assimp_morphs.h"

#include "import/dae_text.h"

#include <string.h>

bool assimp_morphs_is_target(const char *node_name) {
    return strncmp(node_name, DAE_TEXT_MORPH_PREFIX, strlen(DAE_TEXT_MORPH_PREFIX)) == 0;
}

const struct aiNode *assimp_morphs_child(const struct aiNode *node, unsigned target) {
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (assimp_morphs_is_target(node->mChildren[i]->mName.data) && target-- == 0)
            return node->mChildren[i];
    return NULL;
}

unsigned assimp_morphs_count(const struct aiNode *node) {
    unsigned count = 0;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += assimp_morphs_is_target(node->mChildren[i]->mName.data);
    return count;
}

assimp_morph assimp_morphs_at(const struct aiScene *scene, const struct aiNode *node, unsigned slot, unsigned target) {
    const struct aiNode *child = assimp_morphs_child(node, target);
    const char *name = child->mName.data;
    const struct aiMesh *base = scene->mMeshes[node->mMeshes[slot]];
    const struct aiMesh *shape = child->mNumMeshes == node->mNumMeshes ? scene->mMeshes[child->mMeshes[slot]] : NULL;
    bool matches = shape && shape->mNumVertices == base->mNumVertices;
    return (assimp_morph){strchr(name, ' ') ? strchr(name, ' ') + 1 : "",
                          isfinite(child->mTransformation.a4) ? child->mTransformation.a4 : 0,
                          name[strlen(DAE_TEXT_MORPH_PREFIX)] == 'R', matches ? shape->mVertices : NULL,
                          matches ? shape->mNormals : NULL};
}
