#include "export/glb_model.h"

#include "base/memory.h"
#include "export/glb_nodes.h"
#include "export/glb_paint.h"
#include "export/glb_scene.h"
#include "export/glb_vrm.h"

typedef struct model_writer {
    glb glb;
    glb_painter painter;
    const scene *scene;
    const export_images *objects;
    size_t count;
    const warner *warner;
    int *nodes; // by object: the node that is it alone, or -1
} model_writer;

static bool is_loaded(const export_images *images) {
    return images->source.loaded && export_images_are_main(images);
}

static bool is_changed(const export_images *images) {
    return images->removed || images->moved || glb_paint_shows(images);
}

// glTF allows a node one place in the tree. In a file that gives it several, each is an object here.
static void warn_of_repeat(const model_writer *w, const export_images *images) {
    error_warn(w->warner, "%s: model.glb lacks its paint and its changes, since the model uses its node more than once",
               images->object->info.name);
}

// Gives the changed instances of one node nodes of their own. Its objects are `first` and those that `next` links.
static sb_result split_instances(model_writer *w, size_t first, const size_t *next, sb_error *error) {
    const document *document = &w->glb.document;
    uint32_t parent = w->objects[first].source.node;
    const cJSON *instancing =
        document_extension(document_at(document, DOCUMENT_NODES, parent), "EXT_mesh_gpu_instancing");
    const cJSON *attributes = document_member(instancing, "attributes");
    const cJSON *any = document_at(document, DOCUMENT_ACCESSORS, document_index(attributes ? attributes->child : NULL));
    uint32_t count = (uint32_t)document_number(any, "count", 0);
    int *nodes = memory_calloc((size_t)count + 1, sizeof *nodes);
    if (!nodes)
        return error_memory(error);
    bool changed = false;
    for (size_t i = first; i < w->count; i = next[i]) {
        const export_images *images = &w->objects[i];
        if ((uint32_t)images->source.instance >= count || !is_changed(images))
            continue;
        if (nodes[images->source.instance] != 0)
            warn_of_repeat(w, images);
        else
            w->nodes[i] = nodes[images->source.instance] = images->removed ? -1 : 1;
        changed = true;
    }
    sb_result result = changed ? glb_nodes_split_instances(&w->glb, parent, nodes, count, error) : SB_OK;
    for (size_t i = first; result == SB_OK && i < w->count; i = next[i])
        if (w->nodes[i] > 0) {
            w->nodes[i] = nodes[w->objects[i].source.instance];
            glb_set(&w->glb, document_at(document, DOCUMENT_NODES, w->nodes[i]), "name",
                    cJSON_CreateString(w->objects[i].object->info.name));
        }
    memory_free(nodes);
    return result;
}

// A removed object's node stays, without its mesh, because others may hang from it.
static void take_node(model_writer *w, size_t first, const size_t *next) {
    size_t owner = first;
    for (size_t i = next[first]; i < w->count; i = next[i])
        if (!is_changed(&w->objects[owner]))
            owner = i;
        else if (is_changed(&w->objects[i]))
            warn_of_repeat(w, &w->objects[i]);
    uint32_t node = w->objects[owner].source.node;
    if (!w->objects[owner].removed)
        w->nodes[owner] = (int)node;
    else
        glb_nodes_remove_mesh(document_at(&w->glb.document, DOCUMENT_NODES, node));
}

// A node's objects need not follow each other, so they are linked first. A link of `count` is the end.
static sb_result find_nodes(model_writer *w, sb_error *error) {
    size_t node_count = w->glb.document.lists[DOCUMENT_NODES].count;
    size_t *next = memory_calloc(w->count + node_count + 1, sizeof *next);
    if (!document_own(&w->glb.document, next))
        return error_memory(error);
    size_t *firsts = next + w->count;
    for (size_t node = 0; node < node_count; node++)
        firsts[node] = w->count;
    for (size_t i = w->count; i-- > 0;) {
        w->nodes[i] = -1;
        if (is_loaded(&w->objects[i])) {
            next[i] = firsts[w->objects[i].source.node];
            firsts[w->objects[i].source.node] = i;
        }
    }
    for (size_t node = 0; node < node_count; node++)
        if (firsts[node] < w->count && w->objects[firsts[node]].source.instance >= 0)
            TRY(split_instances(w, firsts[node], next, error));
        else if (firsts[node] < w->count)
            take_node(w, firsts[node], next);
    return SB_OK;
}

// A mesh that several nodes use is copied for each painted one, but for the last of its users.
static sb_result paint_meshes(model_writer *w, sb_error *error) {
    document *document = &w->glb.document;
    size_t mesh_count = document->lists[DOCUMENT_MESHES].count;
    uint32_t *users = memory_calloc(mesh_count + 1, sizeof *users);
    if (!document_own(document, users))
        return error_memory(error);
    for (size_t i = 0; i < document->lists[DOCUMENT_NODES].count; i++) {
        int64_t mesh = document_index(document_member(document->lists[DOCUMENT_NODES].items[i], "mesh"));
        users[mesh >= 0 && (size_t)mesh < mesh_count ? (size_t)mesh : mesh_count]++;
    }
    for (size_t i = 0; i < w->count; i++) {
        cJSON *node = document_at(document, DOCUMENT_NODES, w->nodes[i]);
        cJSON *mesh = document_follow(document, DOCUMENT_MESHES, node, "mesh");
        if (!mesh || !glb_paint_shows(&w->objects[i]))
            continue;
        if (--users[document_index(document_member(node, "mesh"))] > 0)
            glb_set_number(&w->glb, node, "mesh", glb_add_copy(&w->glb, DOCUMENT_MESHES, mesh, &mesh));
        TRY(glb_paint_mesh(&w->painter, &w->objects[i], mesh, w->warner, error));
    }
    return SB_OK;
}

static mat4s matrix_of(sb_pose given) {
    pose placed = pose_in(given);
    return pose_matrix(&placed);
}

static sb_result move_nodes(model_writer *w, sb_error *error) {
    document *document = &w->glb.document;
    glb_move *moves = NULL;
    for (size_t i = 0; i < w->count && !moves; i++)
        if (w->nodes[i] >= 0 && w->objects[i].moved &&
            !document_own(document, moves = memory_calloc(document->lists[DOCUMENT_NODES].count, sizeof *moves)))
            return error_memory(error);
    mat4s root = load_source_of(w->scene)->root;
    for (size_t i = 0; moves && i < w->count; i++) {
        const export_images *images = &w->objects[i];
        if (!is_loaded(images) || images->removed)
            continue;
        moves[images->source.node].kind = GLB_MOVE_STAY;
        if (w->nodes[i] < 0 || !images->moved)
            continue;
        if (document_member(document_at(document, DOCUMENT_NODES, w->nodes[i]), "skin")) {
            error_warn(w->warner, "%s: model.glb has it where its skeleton is, not where it was moved to",
                       images->object->info.name);
            continue;
        }
        mat4s by = glms_mat4_mul(matrix_of(images->moved_to), glms_mat4_inv(matrix_of(images->object->first_pose)));
        moves[w->nodes[i]] = (glb_move){GLB_MOVE_BY, glms_mat4_mul(glms_mat4_inv(root), glms_mat4_mul(by, root))};
    }
    return moves ? glb_nodes_move(&w->glb, moves, w->warner, error) : SB_OK;
}

// An object that came from no file is one primitive.
static const export_images *on_shared_maps(const export_images *images) {
    return export_images_painted(images) && images->primitives->shared ? images->primitives->shared : images;
}

static sb_result add_host_objects(model_writer *w, sb_error *error) {
    glb_scene writer;
    bool ok = glb_scene_start(&writer, &w->glb, w->scene, w->objects, w->count);
    mat4s to_document = load_source_of(w->scene)->document.json.root ? glms_mat4_inv(load_source_of(w->scene)->root)
                                                                     : glms_mat4_identity();
    for (const export_images *images = w->objects; ok && images < w->objects + w->count; images++)
        if (!images->source.loaded && !images->removed && export_images_are_main(images))
            glb_nodes_set_transform(&w->glb, glb_scene_add(&writer, on_shared_maps(images)),
                                    glms_mat4_mul(to_document, matrix_of(images->pose)));
    glb_scene_free(&writer);
    return ok ? SB_OK : error_memory(error);
}

// Such a clip names a material by its index, which is still the original's.
static void warn_of_animated_materials(const model_writer *w) {
    const document *source = &load_source_of(w->scene)->document;
    if (w->glb.document.lists[DOCUMENT_MATERIALS].count == source->lists[DOCUMENT_MATERIALS].count)
        return;
    for (size_t i = 0; i < source->lists[DOCUMENT_ANIMATIONS].count; i++) {
        const cJSON *clip = source->lists[DOCUMENT_ANIMATIONS].items[i], *channels = document_member(clip, "channels"),
                    *channel;
        cJSON_ArrayForEach(channel, channels) {
            const cJSON *pointer = document_extension(document_member(channel, "target"), "KHR_animation_pointer");
            if (strncmp(document_text(pointer, "pointer"), "/materials/", strlen("/materials/")) == 0) {
                error_warn(
                    w->warner,
                    "model.glb: clips that animate a material (KHR_animation_pointer) do not reach its painted copy");
                return;
            }
        }
    }
}

static sb_result edit_and_write(model_writer *w, staged_file *file, sb_error *error) {
    glb_convert_images(&w->glb);
    TRY(find_nodes(w, error));
    TRY(paint_meshes(w, error));
    warn_of_animated_materials(w);
    TRY(move_nodes(w, error));
    TRY(add_host_objects(w, error));
    glb_vrm_finish(&w->glb);
    return glb_write(&w->glb, file, error);
}

sb_result glb_model_write(const scene *scene, const export_images *objects, size_t count, staged_file *file,
                          const warner *warner, sb_error *error) {
    const document *source = &load_source_of(scene)->document;
    model_writer w = {.scene = scene,
                      .objects = objects,
                      .count = count,
                      .warner = warner,
                      .nodes = memory_calloc(count + 1, sizeof(int))};
    w.painter.glb = &w.glb;
    bool started = glb_start(&w.glb, source->json.root ? source : NULL) && w.nodes;
    sb_result result = started ? edit_and_write(&w, file, error) : error_memory(error);
    glb_paint_free(&w.painter);
    glb_free(&w.glb);
    memory_free(w.nodes);
    return result;
}
