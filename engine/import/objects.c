#include "import/objects.h"

#include "animation/transform.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/layout.h"
#include "import/mesh_join.h"

#define NO_SURFACE UINT32_MAX
#define FAR_METRES 8192 // from here on, floats are about a millimetre apart

// An engine mesh, with what the objects that share it need to know.
typedef struct made_mesh {
    bool made;
    uint32_t index; // or NO_SURFACE
    uint32_t first_run, run_count;
    box bounds;
    bool flat; // it has an area only in its layout
} made_mesh;

typedef struct object_reader {
    model_file *file;
    const node_tree *tree;
    model *model;
    material_table materials;
    made_mesh (*shared)[2]; // by the document's mesh: without a deform block, and with one
    size_t triangles, objects;
} object_reader;

// An object to be.
typedef struct placement {
    uint32_t node;
    int instance;        // or -1
    const mat4s *offset; // the instance's transform, or NULL
    const char *name;
} placement;

// Takes the mesh if it has a surface.
static sb_result keep_mesh(model *model, mesh *joined, made_mesh *made, sb_error *error) {
    if (mesh_check(joined, error) != SB_OK) {
        if (error)
            error->code = SB_ERROR_FORMAT;
        return SB_ERROR_FORMAT;
    }
    for (uint32_t v = 0; v < joined->vertex_count; v++)
        made->bounds = box_add(made->bounds, joined->positions[v]);
    if (mesh_area(joined, glms_vec3_one()) == 0)
        return SB_OK;
    mesh own = *joined;
    own.deform = NULL;
    made->flat = joined->deform && mesh_area(&own, glms_vec3_one()) == 0;
    made->index = (uint32_t)model->meshes.count;
    if (!array_push(&model->meshes, *joined))
        return error_memory(error);
    *joined = (mesh){0};
    return SB_OK;
}

static sb_result make_mesh(object_reader *reader, const mesh_join_def *def, const layout_def *layout, made_mesh *made,
                           sb_error *error) {
    source *source = &reader->model->source;
    const cJSON *primitives = document_member(def->mesh, "primitives"), *primitive;
    cJSON_ArrayForEach(primitive, primitives) reader->triangles +=
        accessor_count_triangles(&source->document, primitive);
    TRY(model_file_limit_triangles((double)reader->triangles, error));
    *made = (made_mesh){true, NO_SURFACE, (uint32_t)source->runs.count, 0, box_empty(), false};
    mesh joined = {0};
    sb_result result = mesh_join(&reader->materials, def, source, &joined, error);
    made->run_count = (uint32_t)source->runs.count - made->first_run;
    if (result == SB_OK && joined.deform && !layout_add(layout, &joined))
        result = error_memory(error);
    if (result == SB_OK && joined.triangle_count > 0)
        result = keep_mesh(reader->model, &joined, made, error);
    mesh_free(&joined);
    return result;
}

// Survey and CAD files often keep map coordinates, which floats cannot hold.
static void warn_of_precision(model_file *file, const char *name, const model_node *node, box local) {
    vec3s low = glms_vec3_mul(local.low, node->scale), high = glms_vec3_mul(local.high, node->scale);
    float distance = fmaxf(glms_vec3_max(glms_vec3_maxv(glms_vec3_abs(low), glms_vec3_abs(high))),
                           glms_vec3_max(glms_vec3_abs(v3_in(node->pose.position))));
    if (distance >= FAR_METRES && distance > 10 * glms_vec3_distance(low, high))
        model_file_warn(file,
                        "object '%s' lies %.0f m from the origin, where precision is lost: positions are rounded to "
                        "%.2g m. Move the model nearer to the origin",
                        name, distance, nextafterf(distance, INFINITY) - distance);
}

static void warn_of_changes(const object_reader *reader, const placement *place, const model_node *node,
                            const made_mesh *mesh) {
    if (box_is_empty(mesh->bounds))
        return;
    warn_of_precision(reader->file, place->name, node, mesh->bounds);
    if (mesh->index == NO_SURFACE)
        model_file_warn(reader->file, "object '%s' is left out, since none of its triangles has an area", place->name);
}

// NULL if they are all 0.
static const float *still_weights(const object_reader *reader, const animation_node *node) {
    const float *weights = reader->model->animation.weights.items;
    for (uint32_t i = 0; i < node->weight_count; i++)
        if (weights[node->first_weight + i] != 0)
            return weights + node->first_weight;
    return NULL;
}

// False when out of memory.
static bool add_binding(animation *animation, const placement *place, const mesh_join_def *def, vec3s scale,
                        bool animated) {
    animation_binding binding = {.node = place->node,
                                 .offset = place->offset ? *place->offset : glms_mat4_identity(),
                                 .scale = scale,
                                 .animated = animated,
                                 .first_joint = (uint32_t)animation->joints.count};
    if (def->bends) {
        binding.joint_count = (uint32_t)def->skin->joints.count;
        binding.morph_count = animation->nodes.items[place->node].weight_count;
    }
    for (uint32_t j = 0; j < binding.joint_count; j++)
        if (!array_push(&animation->joints, def->skin->joints.items[j].joint))
            return false;
    return array_push(&animation->bindings, binding);
}

// Each string also counts for about what its allocation takes.
static double text_bytes(const model_node *node) {
    enum { OVERHEAD = 32 };
    size_t bytes = strlen(node->name) + OVERHEAD;
    for (size_t i = 0; i < node->properties.count; i++)
        bytes += strlen(node->properties.items[i].key) + strlen(node->properties.items[i].value) + 2 * (size_t)OVERHEAD;
    return (double)bytes;
}

static sb_result add_object(object_reader *reader, const placement *place, const skin *skin, sb_error *error) {
    model *model = reader->model;
    const tree_node *node = &reader->tree->nodes.items[place->node];
    int64_t index = document_index(document_member(node->json, "mesh"));
    mesh_join_def def = {document_at(&model->source.document, DOCUMENT_MESHES, index), place->name, skin, NULL, false};
    if (!def.mesh)
        return error_set(error, SB_ERROR_FORMAT, "its mesh is not in the file");
    mat4s world = skin->joints.items[skin->joints.count - 1].at_rest;
    for (int i = 0; i < 4; i++)
        if (!v3_finite(glms_vec3(world.col[i])))
            return error_set(error, SB_ERROR_FORMAT, "its transform is not finite (NaN or infinity)");
    model_node made = {.prop = node->prop};
    for (size_t j = 0; j < skin->joints.count; j++)
        made.corrected |= reader->tree->nodes.items[skin->joints.items[j].joint.node].corrected;
    bool shares = transform_decompose(world, &made.pose, &made.scale) && !skin->weighted;
    bool animated = skin->moves || node->morphs;
    const animation_node *posed = &model->animation.nodes.items[place->node];
    const float *weights = still_weights(reader, posed);
    def.bends = weights || (animated && (!shares || node->distorts || posed->weight_count > 0));
    if (!shares) {
        made.scale = glms_vec3_one();
        def.frame = &made.pose;
    }
    made_mesh own = {0},
              *mesh = shares && !weights && !layout_skin_grows(skin) ? &reader->shared[index][def.bends] : &own;
    layout_def layout = {skin, made.scale, def.frame, weights, reader->tree->largest_weights + posed->first_weight};
    if (!mesh->made)
        TRY(make_mesh(reader, &def, &layout, mesh, error));
    warn_of_changes(reader, place, &made, mesh);
    if (mesh->index == NO_SURFACE)
        return SB_OK;
    made.mesh = mesh->index;
    made.late = mesh->flat || place->node >= reader->tree->scene_count;
    made.source = (source_link){true,
                                node->index,
                                place->instance,
                                mesh->first_run,
                                mesh->run_count,
                                (uint32_t)model->animation.bindings.count};
    made.name = text_as_utf8(document_text(node->json, "name"));
    if (made.name && add_binding(&model->animation, place, &def, made.scale, animated) &&
        nodes_read_properties(node, &made.properties) && array_push(&model->nodes, made))
        return model_file_count(reader->file, TOTAL_TEXT, text_bytes(&made), error);
    memory_free(made.name);
    model_free_properties(&made.properties);
    return error_memory(error);
}

static sb_result place_object(object_reader *reader, const placement *place, sb_error *error) {
    skin skin;
    sb_result result = skinning_read_skin(reader->file, &reader->model->source.document, reader->tree, place->node,
                                          place->offset, &skin, error);
    if (result == SB_OK)
        result = add_object(reader, place, &skin, error);
    memory_free(skin.joints.items);
    return result;
}

// Reads one attribute of every instance into its place in their transforms.
static sb_result read_instance_parts(const document *document, const cJSON *index, int width, size_t offset,
                                     animation_transform *instances, uint32_t count, sb_error *error) {
    if (!index)
        return SB_OK;
    accessor from;
    TRY(accessor_open(document, document_index(index), &from, error));
    if (from.count != count || from.width != width)
        return error_set(error, SB_ERROR_FORMAT, "the %s of its instances has the wrong count or type", index->string);
    size_t size = (size_t)width * sizeof(float);
    float *values = memory_alloc(count * size + 1);
    if (!values)
        return error_memory(error);
    accessor_read_floats(&from, width, values);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)&instances[i] + offset, values + i * (size_t)width, size);
    memory_free(values);
    return SB_OK;
}

static sb_result place_instances(object_reader *reader, placement place, const cJSON *attributes,
                                 animation_transform *instances, uint32_t count, bool later, sb_error *error) {
    const document *document = &reader->model->source.document;
    for (uint32_t i = 0; i < count; i++)
        instances[i] = (animation_transform){.rotation = glms_quat_identity(), .scale = glms_vec3_one()};
    TRY(read_instance_parts(document, document_member(attributes, "TRANSLATION"), 3,
                            offsetof(animation_transform, translation), instances, count, error));
    TRY(read_instance_parts(document, document_member(attributes, "ROTATION"), 4,
                            offsetof(animation_transform, rotation), instances, count, error));
    TRY(read_instance_parts(document, document_member(attributes, "SCALE"), 3, offsetof(animation_transform, scale),
                            instances, count, error));
    for (uint32_t i = later; i < count && (later || i == 0); i++) {
        instances[i].rotation = glms_quat_normalize(instances[i].rotation);
        mat4s offset = transform_compose(&instances[i]);
        TRY(place_object(reader, &(placement){place.node, (int)i, &offset, place.name}, error));
    }
    return SB_OK;
}

// Adds the node's first object, or with `later` the others.
static sb_result place_node(object_reader *reader, placement place, bool later, sb_error *error) {
    const cJSON *json = reader->tree->nodes.items[place.node].json;
    const cJSON *attributes = document_member(document_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    accessor first = {.count = 1};
    bool instanced = attributes && attributes->child;
    if (instanced)
        TRY(accessor_open(&reader->model->source.document, document_index(attributes->child), &first, error));
    if (!later)
        TRY(model_file_limit_objects(reader->objects += first.count, error));
    if (!instanced)
        return later ? SB_OK : place_object(reader, &place, error);
    animation_transform *instances = memory_calloc((size_t)first.count + 1, sizeof *instances);
    if (!instances)
        return error_memory(error);
    sb_result result = place_instances(reader, place, attributes, instances, first.count, later, error);
    memory_free(instances);
    return result;
}

static sb_result place_nodes(object_reader *reader, bool later, sb_error *error) {
    for (uint32_t n = 0; n < reader->tree->nodes.count; n++) {
        const cJSON *json = reader->tree->nodes.items[n].json;
        const char *given = document_text(json, "name");
        placement place = {n, -1, NULL, *given ? given : "object"};
        sb_result result = document_member(json, "mesh") ? place_node(reader, place, later, error) : SB_OK;
        if (result != SB_OK) {
            char *name = text_as_utf8(place.name);
            error_prefix(error, "object '%.200s'", name ? name : "");
            memory_free(name);
            return result;
        }
    }
    return SB_OK;
}

static int compare_order(const void *a, const void *b) {
    const model_node *one = a, *other = b;
    return one->late != other->late ? one->late - other->late : (int)one->source.binding - (int)other->source.binding;
}

static sb_result read_all(object_reader *reader, sb_error *error) {
    size_t meshes = reader->model->source.document.lists[DOCUMENT_MESHES].count;
    reader->shared = memory_calloc(meshes + 1, sizeof *reader->shared);
    if (!reader->shared || !materials_start(&reader->materials, reader->file, reader->model))
        return error_memory(error);
    TRY(place_nodes(reader, false, error));
    TRY(place_nodes(reader, true, error));
    if (reader->model->nodes.count > 0) {
        qsort(reader->model->nodes.items, reader->model->nodes.count, sizeof(model_node), compare_order);
        return SB_OK;
    }
    return error_set(error, SB_ERROR_FORMAT, "no surface to paint: %s",
                     reader->model->source.runs.count > 0 ? "none of its triangles has an area"
                     : reader->objects > 0                ? "it shows only points, lines or empty meshes"
                     : meshes > 0                         ? "its scene shows none of its meshes"
                                                          : "it holds no mesh");
}

sb_result objects_read(model_file *file, const node_tree *tree, model *model, sb_error *error) {
    object_reader reader = {.file = file, .tree = tree, .model = model};
    sb_result result = read_all(&reader, error);
    memory_free(reader.shared);
    materials_free(&reader.materials);
    return result;
}
