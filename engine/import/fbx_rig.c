#include "import/fbx_rig.h"

#include "animation/transform.h"
#include "base/memory.h"
#include "import/fbx_nodes.h"
#include "import/mesh_writer.h"

#define NOISE 1e-4f // the share by which numbers may differ through rounding

static vec3s sample(const fbx_model *model, const fbx_take *take, fbx_property property, double time) {
    return fbx_take_sample(take, model->object, property, model->rest[property], model->order, time);
}

// FBX's product T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹, gathered into three parts.
static animation_transform sample_local(const fbx_model *model, const fbx_take *take, double time) {
    vec3s v[FBX_MODEL_PROPERTIES];
    for (fbx_property property = 0; property < FBX_MODEL_PROPERTIES; property++)
        v[property] = sample(model, take, property, time);
    versors turn = fbx_take_rotation(v[FBX_ROTATION], model->order);
    if (model->has_rotation_space)
        turn = glms_quat_mul(glms_quat_mul(fbx_take_rotation(v[FBX_PRE_ROTATION], 0), turn),
                             glms_quat_conjugate(fbx_take_rotation(v[FBX_POST_ROTATION], 0)));
    turn = glms_quat_normalize(turn);
    vec3s inner =
        glms_vec3_sub(glms_vec3_add(v[FBX_SCALING_OFFSET], v[FBX_SCALING_PIVOT]),
                      glms_vec3_add(v[FBX_ROTATION_PIVOT], glms_vec3_mul(v[FBX_SCALING], v[FBX_SCALING_PIVOT])));
    vec3s place = glms_vec3_add(glms_vec3_add(v[FBX_TRANSLATION], v[FBX_ROTATION_OFFSET]),
                                glms_vec3_add(v[FBX_ROTATION_PIVOT], glms_quat_rotatev(turn, inner)));
    return (animation_transform){place, turn, v[FBX_SCALING]};
}

// The scale that a Model takes from those above it, along its own axes.
static vec3s inherited_scale(const fbx_model *model, const fbx_take *take, double time) {
    vec3s scale = glms_vec3_one();
    for (; model->inheritance != FBX_PLAIN; model = model->parent)
        if (model->inheritance == FBX_OWN_AXES)
            scale = glms_vec3_mul(scale, sample(model->parent, take, FBX_SCALING, time));
    return scale;
}

fbx_pose fbx_rig_sample(const fbx_model *model, const fbx_take *take, double time) {
    fbx_pose made = {sample_local(model, take, time), {.rotation = glms_quat_identity(), .scale = glms_vec3_one()}};
    if (model->compensator < 0)
        return made;
    vec3s above =
        glms_vec3_mul(sample(model->parent, take, FBX_SCALING, time), inherited_scale(model->parent, take, time));
    for (int i = 0; i < 3; i++)
        made.compensator.scale.raw[i] = fabsf(above.raw[i]) > 1e-9f ? 1 / above.raw[i] : 1;
    made.compensator.translation = made.frame.translation;
    made.frame.translation = glms_vec3_zero();
    made.frame.scale = glms_vec3_mul(made.frame.scale, inherited_scale(model, take, time));
    return made;
}

bool fbx_rig_add_times(const fbx_model *model, fbx_take *take) {
    bool animated = false;
    for (fbx_property property = 0; property < FBX_MODEL_PROPERTIES; property++)
        animated |=
            fbx_take_add_times(take, model->object, property,
                               property != FBX_TRANSLATION && (property != FBX_SCALING || model->compensator >= 0));
    for (const fbx_model *at = model; model->compensator >= 0 && at->inheritance != FBX_PLAIN; at = at->parent)
        animated |= fbx_take_add_times(take, at->parent->object, FBX_SCALING, true);
    return animated;
}

// Whether any take gives the Model a scale other than its own.
static bool scale_changes(const fbx_graph *graph, const fbx_model *model) {
    fbx_curve curve = {0};
    bool changes = false;
    for (fbx_walk nodes = fbx_graph_walk(graph, model->object, FBX_CHILDREN, "AnimationCurveNode");
         fbx_graph_step(&nodes);)
        for (int i = 0; i < 3 && words_equal(nodes.property, fbx_take_property_name(FBX_SCALING)); i++) {
            const char *channel = (char[]){'d', '|', "XYZ"[i], 0};
            double rest = model->rest[FBX_SCALING].raw[i], constant = rest;
            fbx_records_property(nodes.object->record, channel, &constant, 1);
            changes |= fabs(constant - rest) > NOISE * fabs(rest);
            for (fbx_walk curves = fbx_graph_walk(graph, nodes.object, FBX_CHILDREN, "AnimationCurve");
                 !changes && fbx_graph_step(&curves);)
                if (words_equal(curves.property, channel) && fbx_curve_read(curves.object->record, 1, &curve))
                    for (size_t k = 0; k < curve.count; k++)
                        changes |= fabs(curve.keys[k].value - rest) > NOISE * fabs(rest);
        }
    memory_free(curve.keys);
    return changes;
}

static void read_model(const fbx_graph *graph, fbx_model *model) {
    const fbx_object *object = model->object;
    for (fbx_property property = 0; property < FBX_MODEL_PROPERTIES; property++) {
        double values[3] = {property == FBX_SCALING, property == FBX_SCALING, property == FBX_SCALING};
        fbx_graph_model_property(graph, object, fbx_take_property_name(property), values, 3);
        model->rest[property] = v3((float)values[0], (float)values[1], (float)values[2]);
    }
    model->has_rotation_space = fbx_graph_model_number(graph, object, "RotationActive", 1) != 0 &&
                                fbx_graph_model_number(graph, object, "RotationSpaceForLimitOnly", 0) == 0;
    double order = fbx_graph_model_number(graph, object, "RotationOrder", 0);
    double inheritance = fbx_graph_model_number(graph, object, "InheritType", FBX_PLAIN);
    model->order = model->has_rotation_space && order > 0 && order < 6 ? (int)order : 0;
    model->inheritance = inheritance == FBX_OWN_AXES          ? FBX_OWN_AXES
                         : inheritance == FBX_NO_PARENT_SCALE ? FBX_NO_PARENT_SCALE
                                                              : FBX_PLAIN;
    vec3s scale = model->rest[FBX_SCALING];
    model->even = glms_vec3_max(scale) - glms_vec3_min(scale) <= NOISE * fabsf(scale.x) && !scale_changes(graph, model);
    model->unscaled = model->even && fabsf(scale.x - 1) <= NOISE;
    model->inherits_even =
        model->inheritance == FBX_PLAIN ||
        (model->parent->inherits_even && (model->parent->even || model->inheritance != FBX_OWN_AXES));
}

// Puts a new node in the place of another, which becomes its child. `entry` is that one's item in its parent's list.
static int insert_above(const assimp_scene *scene, cJSON *entry, const fbx_object *model, const char *purpose) {
    char name[1100];
    snprintf(name, sizeof name, "%.*s_%s", words_print_length(model->name), model->name.at, purpose);
    int index = assimp_scene_add_child(scene, -1, name, glms_mat4_identity());
    json *json = &scene->document->json;
    json_number(json, json_array(json, assimp_scene_json(scene, index), "children"), NULL, cJSON_GetNumberValue(entry));
    cJSON_SetNumberValue(entry, index);
    return index;
}

mat4s fbx_rig_remainder(const assimp_scene *scene, uint32_t node) {
    const struct aiNode *own = scene->nodes.items[node].node;
    return fbx_nodes_is_geometric(own) ? assimp_matrix(&own->mTransformation) : glms_mat4_identity();
}

static void set_matrix(const assimp_scene *scene, int node, mat4s matrix) {
    cJSON_DeleteItemFromObjectCaseSensitive(assimp_scene_json(scene, node), "matrix");
    mesh_writer_set_matrix(scene->document, assimp_scene_json(scene, node), matrix);
}

static bool nearly_equal(mat4s a, mat4s b, float size) {
    for (int i = 0; i < 4; i++)
        if (glms_vec4_distance(a.col[i], b.col[i]) > 10 * NOISE * (glms_vec4_norm(a.col[i]) + (i == 3 ? size : 0)))
            return false;
    return true;
}

// `entries` has each node's item in its parent's list of children.
static void place_model(const assimp_scene *scene, uint32_t node, cJSON **entries, fbx_model *model) {
    const assimp_node *nodes = scene->nodes.items;
    for (model->top = node; fbx_nodes_is_helper(nodes[nodes[model->top].parent].node) && nodes[model->top].parent > 0;)
        model->top = nodes[model->top].parent;
    bool compensates = !model->inherits_even || (model->inheritance == FBX_NO_PARENT_SCALE && !model->parent->unscaled);
    model->compensator = compensates ? 0 : -1;
    fbx_pose rest = fbx_rig_sample(model, &(fbx_take){0}, 0);
    mat4s frame = transform_compose(&rest.frame), compensator = transform_compose(&rest.compensator);
    mat4s given = glms_mat4_identity();
    fbx_nodes_product(nodes[node].node, false, &given);
    bool wrong =
        !nearly_equal(glms_mat4_mul(compensator, frame), given,
                      glms_vec3_norm(model->rest[FBX_ROTATION_PIVOT]) + glms_vec3_norm(model->rest[FBX_SCALING_PIVOT]));
    bool changes =
        wrong || compensates || fbx_graph_first(&scene->extras.fbx, model->object, FBX_CHILDREN, "AnimationCurveNode");
    model->frame = changes && fbx_nodes_is_geometric(nodes[model->top].node)
                       ? insert_above(scene, entries[model->top], model->object, "frame")
                       : (int)model->top;
    if (compensates)
        model->compensator = insert_above(scene, entries[model->top], model->object, "compensator");
    if (wrong || compensates)
        assimp_scene_mark_corrected(scene, (int)node);
    if (!wrong)
        return;
    for (uint32_t n = model->top; n <= node; n++)
        set_matrix(scene, (int)n, fbx_rig_remainder(scene, n));
    set_matrix(scene, model->frame, frame);
    if (compensates)
        set_matrix(scene, model->compensator, compensator);
}

// A blended skin gives each vertex a share of that method, which may be 0 for all.
static bool uses_dual_quaternions(const fbx_object *skin) {
    words type = fbx_records_value(skin->record, "SkinningType").text;
    size_t count;
    double *shares = fbx_records_array(fbx_records_find(skin->record, "BlendWeights"), &count);
    bool uses = words_equal(type, "DualQuaternion");
    for (size_t i = 0; i < count && words_equal(type, "Blend"); i++)
        uses |= shares[i] > 0;
    memory_free(shares);
    return uses;
}

static void warn_of_skins(const assimp_scene *scene, const fbx_object *model) {
    const fbx_graph *graph = &scene->extras.fbx;
    const fbx_object *geometry = fbx_graph_first(graph, model, FBX_CHILDREN, "Geometry");
    for (fbx_walk skins = fbx_graph_walk(graph, geometry, FBX_CHILDREN, "Deformer"); fbx_graph_step(&skins);)
        if (uses_dual_quaternions(skins.object))
            model_file_warn(scene->file,
                            "object '%.*s': glTF has no dual quaternion skinning, so it is skinned linearly, and is "
                            "thinner where its joints bend or twist",
                            words_print_length(model->name), model->name.at);
}

fbx_model *fbx_rig_read(const assimp_scene *scene) {
    const assimp_node *nodes = scene->nodes.items;
    fbx_model *models = memory_calloc(scene->nodes.count, sizeof *models);
    cJSON **entries = memory_calloc(scene->nodes.count, sizeof(cJSON *));
    if (!models || !entries || scene->document->json.failed) {
        memory_free(models);
        memory_free(entries);
        return NULL;
    }
    models[0] = (fbx_model){nodes[0].model, .rest[FBX_SCALING] = glms_vec3_one(), .inheritance = FBX_PLAIN};
    models[0].unscaled = models[0].even = models[0].inherits_even = true;
    for (uint32_t n = 0; n < scene->nodes.count; n++) {
        cJSON *children = document_member(assimp_scene_json(scene, n), "children"), *child;
        cJSON_ArrayForEach(child, children) entries[child->valueint] = child;
        if (n == 0 || !nodes[n].model)
            continue;
        uint32_t parent = nodes[n].parent;
        while (parent > 0 && !nodes[parent].model)
            parent = nodes[parent].parent;
        models[n] = (fbx_model){.object = nodes[n].model, .parent = &models[parent]};
        read_model(&scene->extras.fbx, &models[n]);
        place_model(scene, n, entries, &models[n]);
        warn_of_skins(scene, nodes[n].model);
    }
    memory_free(entries);
    return models;
}
