// Loading a model in a test, and working out where a clip puts its vertices.
#pragma once

#include "import/import.h"
#include "support/models.h"

// What the last load warned of, one line each.
static inline char *posing_warnings(void) {
    static char text[4000];
    return text;
}

static inline void posing_hear(void *user, const char *message) {
    size_t length = strlen(posing_warnings());
    snprintf(posing_warnings() + length, 4000 - length, "%s\n", message);
}

static inline model posing_load_with(const char *path, import_options options) {
    model read;
    *posing_warnings() = 0;
    assert_ok(import_model(path, &options, &(warner){posing_hear, NULL}, &read, &error));
    return read;
}

static inline model posing_load(const char *path) {
    return posing_load_with(path, (import_options){0});
}

#define assert_warned(words)                                                                                           \
    do {                                                                                                               \
        if (!strstr(posing_warnings(), words))                                                                         \
            testing_fail(__FILE__, __LINE__, "wanted a warning with '%s', got '%s'", words, posing_warnings());        \
    } while (0)

#define assert_point(point, wanted_x, wanted_y, wanted_z)                                                              \
    do {                                                                                                               \
        vec3s found = (point);                                                                                         \
        if (!(glms_vec3_distance(found, v3(wanted_x, wanted_y, wanted_z)) < 2e-4f))                                    \
            testing_fail(__FILE__, __LINE__, "%s is (%g, %g, %g)", #point, found.x, found.y, found.z);                 \
    } while (0)

// A vertex of an object's still pose, in the world.
static inline vec3s posing_still(const model *read, size_t object, uint32_t vertex) {
    const model_node *node = &read->nodes.items[object];
    pose placed = pose_in(node->pose);
    return pose_point(&placed, glms_vec3_mul(read->meshes.items[node->mesh].positions[vertex], node->scale));
}

// The formula of geometry/deform.h.
static inline vec3s posing_bent_vertex(const mesh *mesh, const mat4s *joints, const float *morph_weights,
                                       uint32_t vertex) {
    const deform *deform = mesh->deform;
    vec3s morphed = deform->bind_positions[vertex], sum = v3(0, 0, 0);
    for (uint32_t m = 0; m < deform->morph_count; m++)
        morphed = v3_step(morphed, deform->morph_positions[m * mesh->vertex_count + vertex], morph_weights[m]);
    for (uint32_t i = vertex * deform->influences; i < (vertex + 1) * deform->influences; i++)
        sum = v3_step(sum, glms_mat4_mulv3(joints[deform->joints[i]], morphed, 1), deform->weights[i]);
    return sum;
}

// The same vertex as a clip has it.
static inline vec3s posing_point(const model *read, uint32_t clip, float time, size_t object, uint32_t vertex) {
    const model_node *node = &read->nodes.items[object];
    const mesh *mesh = &read->meshes.items[node->mesh];
    const animation_binding *binding = &read->animation.bindings.items[node->source.binding];
    animation_state state;
    assert_true(animation_state_start(&state, &read->animation));
    animation_evaluate(&read->animation, clip, time, &state);
    vec3s local = mesh->positions[vertex];
    if (binding->joint_count > 0) {
        mat4s joints[256];
        assert_true(binding->joint_count <= COUNT_OF(joints));
        assert_int_equal(binding->joint_count, mesh->deform->joint_count);
        assert_int_equal(binding->morph_count, mesh->deform->morph_count);
        animation_joint_matrices(&read->animation, &state, node->source.binding, joints);
        local = posing_bent_vertex(mesh, joints,
                                   animation_morph_weights(&read->animation, &state, node->source.binding), vertex);
    }
    pose placed = pose_in(animation_pose(&read->animation, &state, node->source.binding));
    animation_state_free(&state);
    return pose_point(&placed, glms_vec3_mul(local, node->scale));
}

// The box around an object as a clip has it.
static inline box posing_bounds(const model *read, uint32_t clip, float time, size_t object) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < read->meshes.items[read->nodes.items[object].mesh].vertex_count; v++)
        bounds = box_add(bounds, posing_point(read, clip, time, object, v));
    return bounds;
}
