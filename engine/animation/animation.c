#include "animation/animation.h"

#include "animation/transform.h"
#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

void animation_free(animation *animation) {
    for (size_t c = 0; c < animation->clips.count; c++) {
        animation_clip *clip = &animation->clips.items[c];
        for (size_t t = 0; t < clip->tracks.count; t++) {
            memory_free(clip->tracks.items[t].times);
            memory_free(clip->tracks.items[t].values);
        }
        memory_free(clip->tracks.items);
        memory_free(clip->name);
    }
    memory_free(animation->nodes.items);
    memory_free(animation->weights.items);
    memory_free(animation->clips.items);
    hash_table_free(&animation->clip_names);
    memory_free(animation->joints.items);
    memory_free(animation->bindings.items);
    *animation = (struct animation){0};
}

bool animation_index_clips(animation *animation) {
    for (uint32_t c = 0; c < animation->clips.count; c++) {
        const char *name = animation->clips.items[c].name;
        if (animation_find_clip(animation, name) == ANIMATION_NONE &&
            !hash_table_add(&animation->clip_names, hash_bytes(0, name, strlen(name)), c))
            return false;
    }
    return true;
}

uint32_t animation_find_clip(const animation *animation, const char *name) {
    hash_search search = hash_table_search(&animation->clip_names, hash_bytes(0, name, strlen(name)));
    for (uint32_t c; hash_table_next(&search, &c);)
        if (strcmp(animation->clips.items[c].name, name) == 0)
            return c;
    return ANIMATION_NONE;
}

bool animation_state_start(animation_state *state, const animation *animation) {
    size_t count = animation->nodes.count + 1;
    *state = (animation_state){.transforms = memory_calloc(count, sizeof *state->transforms),
                               .driven = memory_calloc(count, sizeof *state->driven),
                               .world = memory_calloc(count, sizeof *state->world),
                               .weights = memory_calloc(animation->weights.count + 1, sizeof *state->weights)};
    return state->transforms && state->driven && state->world && state->weights;
}

void animation_state_free(animation_state *state) {
    memory_free(state->transforms);
    memory_free(state->driven);
    memory_free(state->world);
    memory_free(state->weights);
    *state = (animation_state){0};
}

static float *track_target(const animation *animation, const animation_track *track, animation_state *state) {
    animation_transform *transform = &state->transforms[track->node];
    switch (track->path) {
    case ANIMATION_TRANSLATION:
        return transform->translation.raw;
    case ANIMATION_ROTATION:
        return transform->rotation.raw;
    case ANIMATION_SCALE:
        return transform->scale.raw;
    default:
        return state->weights + animation->nodes.items[track->node].first_weight;
    }
}

void animation_evaluate(const animation *animation, uint32_t clip, float time, animation_state *state) {
    for (size_t n = 0; n < animation->nodes.count; n++) {
        state->transforms[n] = animation->nodes.items[n].rest;
        state->driven[n] = false;
    }
    for (size_t w = 0; w < animation->weights.count; w++)
        state->weights[w] = animation->weights.items[w];
    for (size_t t = 0; clip < animation->clips.count && t < animation->clips.items[clip].tracks.count; t++) {
        const animation_track *track = &animation->clips.items[clip].tracks.items[t];
        track_sample(track, time, track_target(animation, track, state));
        state->driven[track->node] |= track->path != ANIMATION_WEIGHTS;
    }
    for (size_t n = 0; n < animation->nodes.count; n++) {
        const animation_node *node = &animation->nodes.items[n];
        state->world[n] = glms_mat4_mul(node->parent == ANIMATION_NONE ? animation->root : state->world[node->parent],
                                        state->driven[n] ? transform_compose(&state->transforms[n]) : node->local);
    }
}

sb_pose animation_pose(const animation *animation, const animation_state *state, uint32_t binding) {
    const animation_binding *bound = &animation->bindings.items[binding];
    sb_pose pose;
    vec3s scale;
    transform_decompose(glms_mat4_mul(state->world[bound->node], bound->offset), &pose, &scale);
    return pose;
}

void animation_joint_matrices(const animation *animation, const animation_state *state, uint32_t binding,
                              mat4s *matrices) {
    const animation_binding *bound = &animation->bindings.items[binding];
    pose placed = pose_in(animation_pose(animation, state, binding));
    mat4s from_world = pose_matrix(&placed);
    glm_inv_tr(from_world.raw);
    from_world = glms_mat4_mul(glms_scale_make(glms_vec3_div(glms_vec3_one(), bound->scale)), from_world);
    for (uint32_t j = 0; j < bound->joint_count; j++) {
        const animation_joint *joint = &animation->joints.items[bound->first_joint + j];
        matrices[j] = glms_mat4_mul(glms_mat4_mul(from_world, state->world[joint->node]), joint->inverse_bind);
    }
}

const float *animation_morph_weights(const animation *animation, const animation_state *state, uint32_t binding) {
    return state->weights + animation->nodes.items[animation->bindings.items[binding].node].first_weight;
}
