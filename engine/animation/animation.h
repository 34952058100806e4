// A model's node tree and its clips, and the pose that they give each object at a moment. No GL and no file formats.
#pragma once

#include "base/array.h"
#include "base/hash_table.h"
#include "geometry/vector.h"

#define ANIMATION_NONE UINT32_MAX

// A transform relative to the parent. Tracks replace its translation, rotation or scale.
typedef struct animation_transform {
    vec3s translation;
    versors rotation;
    vec3s scale;
} animation_transform;

// Parents come before their children.
typedef struct animation_node {
    uint32_t parent;                     // or ANIMATION_NONE
    mat4s local;                         // at rest
    animation_transform rest;            // the same, in parts
    uint32_t first_weight, weight_count; // its morph weights, in the list of all nodes' weights
} animation_node;

typedef enum animation_path {
    ANIMATION_TRANSLATION,
    ANIMATION_ROTATION,
    ANIMATION_SCALE,
    ANIMATION_WEIGHTS
} animation_path;

typedef enum animation_interpolation {
    ANIMATION_LINEAR,
    ANIMATION_STEP,
    ANIMATION_CUBIC_SPLINE
} animation_interpolation;

// The keys of one property of one node. Before the first key and after the last, the value holds.
typedef struct animation_track {
    uint32_t node;
    animation_path path;
    animation_interpolation interpolation;
    uint32_t key_count; // at least 1
    uint32_t width;     // floats in a value: 3, 4, or the node's number of morph weights
    float *times;       // seconds; they never decrease
    float *values;      // for a cubic spline, each key has an in-tangent, a value and an out-tangent
} animation_track;

typedef struct animation_clip {
    char *name;     // valid UTF-8; it may be empty or repeated
    float duration; // the time of its last key
    ARRAY(animation_track) tracks;
} animation_clip;

typedef struct animation_joint {
    uint32_t node;
    mat4s inverse_bind;
} animation_joint;

// Ties one object to the tree.
typedef struct animation_binding {
    uint32_t node;
    mat4s offset;  // from the object's node to the object: the identity, but for a GPU instance
    vec3s scale;   // the object's own, which never changes
    bool animated; // some clip moves or bends it
    // An object that bends has as many joints and morph weights as its mesh's deform block. A rigid one has none, even
    // if it shares its mesh with one that bends.
    uint32_t first_joint, joint_count;
    uint32_t morph_count;
} animation_binding;

// All zero is a model with no tree.
typedef struct animation {
    mat4s root; // above the nodes that have no parent
    ARRAY(animation_node) nodes;
    ARRAY(float) weights; // the morph weights at rest
    ARRAY(animation_clip) clips;
    hash_table clip_names;
    ARRAY(animation_joint) joints;
    ARRAY(animation_binding) bindings;
} animation;

void animation_free(animation *animation);

// Call it once the clips have been read, for animation_find_clip. False when out of memory.
bool animation_index_clips(animation *animation);
// The first clip of this name, or ANIMATION_NONE.
uint32_t animation_find_clip(const animation *animation, const char *name);

// The whole tree at one moment.
typedef struct animation_state {
    animation_transform *transforms; // by node
    bool *driven;                    // by node: a track has replaced part of its transform
    mat4s *world;                    // by node
    float *weights;
} animation_state;

// False when out of memory. Always free the state.
bool animation_state_start(animation_state *state, const animation *animation);
void animation_state_free(animation_state *state);

// Poses the tree as the clip has it after `time` seconds. Whatever the clip does not drive is at rest, and with
// ANIMATION_NONE for the clip, everything is. It does not loop.
void animation_evaluate(const animation *animation, uint32_t clip, float time, animation_state *state);

// An object's position and rotation in that state.
sb_pose animation_pose(const animation *animation, const animation_state *state, uint32_t binding);
// Writes the object's `joint_count` matrices for the formula of geometry/deform.h, relative to that pose.
void animation_joint_matrices(const animation *animation, const animation_state *state, uint32_t binding,
                              mat4s *matrices);
// The object's `morph_count` weights. They lie in the state.
const float *animation_morph_weights(const animation *animation, const animation_state *state, uint32_t binding);

// Interpolating a track's keys, as glTF defines it.
// Writes the track's `width` floats. A rotation comes out as a unit quaternion.
void track_sample(const animation_track *track, float time, float *value);
