#include "import/lights.h"

#include "base/memory.h"

#include <string.h>

typedef ARRAY(const cJSON *) light_list;

// Lights and cameras point along their node's -Z. False if the node flattens that direction away.
static bool aim(const tree_node *node, vec3s *position, vec3s *direction) {
    *position = glms_vec3(node->world.col[3]);
    *direction = v3_unit(glms_mat4_mulv3(node->world, v3(0, 0, -1), 0));
    return v3_finite(*position) && glms_vec3_norm2(*direction) > 0.5f;
}

// False for a light that gives none.
static bool read_light(const cJSON *json, const tree_node *node, model_light *light) {
    const char *type = document_text(json, "type");
    const cJSON *spot = document_member(json, "spot");
    *light = (model_light){.kind = strcmp(type, "directional") == 0 ? LIGHT_DIRECTIONAL
                                   : strcmp(type, "spot") == 0      ? LIGHT_SPOT
                                                                    : LIGHT_POINT,
                           .color = glms_vec3_one(),
                           .intensity = (float)document_number(json, "intensity", 1),
                           .range = fmaxf((float)document_number(json, "range", 0), 0)};
    light->outer_angle = glm_clamp((float)document_number(spot, "outerConeAngle", GLM_PI_4), 0, GLM_PI_2f);
    light->inner_angle = glm_clamp((float)document_number(spot, "innerConeAngle", 0), 0, light->outer_angle);
    document_floats(json, "color", light->color.raw, 3);
    light->color = glms_vec3_clamp(light->color, 0, 1);
    return *type && light->intensity > 0 && glms_vec3_max(light->color) > 0 &&
           aim(node, &light->position, &light->direction);
}

static bool read_nodes(const node_tree *tree, const light_list *lights, model *model) {
    model_look *look = &model->look;
    for (size_t n = 0; n < tree->nodes.count; n++) {
        const tree_node *node = &tree->nodes.items[n];
        if (!model->has_camera && document_member(node->json, "camera") &&
            strcmp(document_text(node->json, "name"), "start") == 0)
            model->has_camera = aim(node, &model->camera_position, &model->camera_forward);
        int64_t index = document_index(document_member(document_extension(node->json, "KHR_lights_punctual"), "light"));
        model_light light;
        if (index < 0 || (size_t)index >= lights->count || !read_light(lights->items[index], node, &light))
            continue;
        if (!array_push(&look->lights, light))
            return false;
        if (light.kind == LIGHT_DIRECTIONAL && !look->has_sun) {
            look->has_sun = true;
            look->to_sun = glms_vec3_negate(light.direction);
            look->sun_color = glms_vec3_divs(light.color, glms_vec3_max(light.color));
        }
    }
    return true;
}

bool lights_read(const node_tree *tree, model *model) {
    const cJSON *extension = document_extension(model->source.document.json.root, "KHR_lights_punctual");
    const cJSON *listed = document_member(extension, "lights"), *light;
    light_list lights = {0};
    bool room = true;
    cJSON_ArrayForEach(light, listed) room = room && array_push(&lights, light);
    room = room && read_nodes(tree, &lights, model);
    memory_free(lights.items);
    return room;
}
