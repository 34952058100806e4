#include "import/layout.h"

#include "base/memory.h"

#define MARKED_GROWTH 2     // in area
#define MOST_WORK 1e8       // nodes and tracks that are posed in search of the largest
#define REVEALED_SHARE 1e-4 // of the whole area

// How the transform scales areas, whichever way they face.
static double area_scale(mat4s transform) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (double)glms_vec4_norm(transform.col[i]) * glms_vec4_norm(transform.col[(i + 1) % 3]);
    return sum;
}

static const float *key_value(const animation_track *track, size_t key) {
    return track->values + (track->interpolation == ANIMATION_CUBIC_SPLINE ? 3 * key + 1 : key) * track->width;
}

// The time of the key with the largest scale.
static float find_peak(const animation_track *track) {
    double most = 0;
    size_t peak = 0;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *scale = key_value(track, key);
        double own = area_scale(glms_scale_make(v3(scale[0], scale[1], scale[2])));
        peak = own > most ? key : peak;
        most = fmax(most, own);
    }
    return track->times[peak];
}

static void measure_weights(const animation_track *track, float *largest) {
    for (size_t key = 0; key < track->key_count; key++)
        for (size_t i = 0; i < track->width; i++)
            largest[i] = fabsf(key_value(track, key)[i]) > fabsf(largest[i]) ? key_value(track, key)[i] : largest[i];
}

// The whole tree is posed, since the scale of one node may undo that of another.
bool layout_measure_clips(const animation *animation, node_tree *tree) {
    tree_node *nodes = tree->nodes.items;
    for (size_t n = 0; n < tree->nodes.count; n++)
        nodes[n].largest = nodes[n].world;
    tree->largest_weights = memory_calloc(animation->weights.count + 1, sizeof *tree->largest_weights);
    animation_state state;
    bool room = animation_state_start(&state, animation) && tree->largest_weights;
    double work = 0;
    for (uint32_t c = 0; room && c < animation->clips.count; c++) {
        const animation_clip *clip = &animation->clips.items[c];
        float last = NAN;
        for (size_t t = 0; t < clip->tracks.count; t++) {
            const animation_track *track = &clip->tracks.items[t];
            if (track->path == ANIMATION_WEIGHTS)
                measure_weights(track, tree->largest_weights + animation->nodes.items[track->node].first_weight);
            if (track->path != ANIMATION_SCALE || !nodes[track->node].distorts || find_peak(track) == last ||
                (work += (double)(tree->nodes.count + clip->tracks.count + animation->weights.count)) > MOST_WORK)
                continue;
            animation_evaluate(animation, c, last = find_peak(track), &state);
            for (size_t n = 0; n < tree->nodes.count; n++)
                if (area_scale(state.world[n]) > area_scale(nodes[n].largest) && area_scale(state.world[n]) < 1e18)
                    nodes[n].largest = state.world[n];
        }
    }
    animation_state_free(&state);
    return room;
}

bool layout_skin_grows(const skin *skin) {
    bool grows = false;
    for (const skin_joint *joint = skin->joints.items; joint < skin->joints.items + skin->joints.count; joint++)
        grows |= area_scale(joint->largest) > 1.2 * area_scale(joint->at_rest);
    return grows;
}

// Whether the mesh is markedly larger with the second positions, as a whole or by a part that had next to no size.
static bool grows(const mesh *mesh, const vec3s *before, const vec3s *after) {
    double old_area = 0, new_area = 0, revealed = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        double was = glms_vec3_norm(v3_face(before[v[0]], before[v[1]], before[v[2]]));
        double is = glms_vec3_norm(v3_face(after[v[0]], after[v[1]], after[v[2]]));
        old_area += was;
        new_area += is;
        revealed += is > 100 * was ? is : 0;
    }
    return isfinite(new_area) && (new_area > MARKED_GROWTH * old_area || revealed > REVEALED_SHARE * new_area);
}

// A layout must have the mesh's own outside, since shells are told from it.
static bool turns_inside_out(const mesh *mesh, const vec3s *before, const vec3s *after) {
    double area = 0, turned = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        vec3s face = v3_face(after[v[0]], after[v[1]], after[v[2]]);
        area += glms_vec3_norm(face);
        turned += glms_vec3_dot(face, v3_face(before[v[0]], before[v[1]], before[v[2]])) < 0 ? glms_vec3_norm(face) : 0;
    }
    return turned > area / 4;
}

// The scale along each axis that brings the bind pose to the size that its joints reach, as a mean over its vertices.
static vec3s largest_scale(const layout_def *def, const mesh *mesh) {
    const deform *deform = mesh->deform;
    vec3s scale;
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (size_t i = 0; i < (size_t)mesh->vertex_count * deform->influences; i++)
            sum += deform->weights[i] * glms_vec4_norm2(def->skin->joints.items[deform->joints[i]].largest.col[axis]);
        scale.raw[axis] = (float)sqrt(sum / mesh->vertex_count) / fabsf(def->scale.raw[axis]);
    }
    scale.x *= deform->reversed ? -1 : 1;
    return scale;
}

static void add_target(const mesh *mesh, uint32_t target, vec3s weight, const vec3s *from, vec3s *to) {
    const vec3s *deltas = mesh->deform->morph_positions + (size_t)target * mesh->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        to[v] = glms_vec3_add(from[v], glms_vec3_mul(deltas[v], weight));
}

// The layout is the bind pose, in which every part has its natural shape, with the targets that make it larger.
static bool add_layout(const layout_def *def, mesh *mesh) {
    deform *deform = mesh->deform;
    size_t size = mesh->vertex_count * sizeof(vec3s);
    vec3s *positions = memory_alloc(size), *spare = memory_alloc(size), scale = largest_scale(def, mesh);
    bool room = positions && spare;
    for (uint32_t v = 0; room && v < mesh->vertex_count; v++)
        positions[v] = glms_vec3_mul(deform->bind_positions[v], scale);
    bool larger = room && layout_skin_grows(def->skin);
    for (uint32_t target = 0; room && def->still_weights && target < deform->morph_count; target++) {
        add_target(mesh, target, glms_vec3_scale(scale, def->still_weights[target]), positions, positions);
        larger = true;
    }
    for (uint32_t target = 0; room && target < deform->morph_count; target++) {
        if (def->largest_weights[target] == 0)
            continue;
        float more = def->largest_weights[target] - (def->still_weights ? def->still_weights[target] : 0);
        add_target(mesh, target, glms_vec3_scale(scale, more), positions, spare);
        if (grows(mesh, positions, spare) && !turns_inside_out(mesh, positions, spare)) {
            memcpy(positions, spare, size);
            larger = true;
        }
    }
    if (!larger || !grows(mesh, mesh->positions, positions)) {
        memory_free(positions);
        memory_free(spare);
        return room;
    }
    vec3s cofactors = v3(fabsf(scale.y * scale.z), fabsf(scale.x * scale.z), fabsf(scale.x * scale.y));
    cofactors.x *= deform->reversed ? -1 : 1;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        spare[v] = v3_unit(glms_vec3_mul(deform->bind_normals[v], cofactors));
    deform->layout_positions = positions;
    deform->layout_normals = spare;
    return true;
}

bool layout_add(const layout_def *def, mesh *mesh) {
    deform *deform = mesh->deform;
    if ((deform->morph_count > 0 || layout_skin_grows(def->skin)) && !add_layout(def, mesh))
        return false;
    if (!def->still_weights && !deform->layout_positions)
        return true;
    size_t joint_values = 16 * (size_t)deform->joint_count;
    if (!(deform->rest = memory_calloc(joint_values + deform->morph_count, sizeof *deform->rest)))
        return false;
    pose placed = pose_in(def->frame ? *def->frame : (sb_pose){.rotation.w = 1});
    mat4s to_frame = glms_mat4_inv(pose_matrix(&placed));
    for (size_t j = 0; j < deform->joint_count; j++) {
        mat4s matrix = def->frame ? glms_mat4_mul(to_frame, def->skin->joints.items[j].at_rest) : glms_mat4_identity();
        memcpy(deform->rest + 16 * j, &matrix, sizeof matrix);
    }
    if (def->still_weights)
        memcpy(deform->rest + joint_values, def->still_weights, deform->morph_count * sizeof *deform->rest);
    return true;
}
