#include "meshes.h"

#include "check.h"

enum { MOST_BOXES = 100 };

typedef struct boxes {
    uint32_t count;
    sb_vec3 positions[MOST_BOXES][8];
    uint16_t joints[MOST_BOXES][8][4];
    float weights[MOST_BOXES][8][4];
    uint32_t indices[MOST_BOXES][36];
} boxes;

// Its lower corners follow the joint, and its upper ones follow the body.
static void add_box(boxes *all, sb_vec3 low, sb_vec3 high, uint16_t joint) {
    static const uint32_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    uint32_t box = all->count++;
    for (int i = 0; i < 8; i++) {
        all->positions[box][i] = (sb_vec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        all->joints[box][i][0] = i & 2 ? JOINT_BODY : joint;
        all->weights[box][i][0] = 1;
    }
    for (int i = 0; i < 36; i++)
        all->indices[box][i] = 8 * box + corners[i];
}

static sb_mesh add_mesh(sb_world *world, const boxes *all, bool skinned) {
    sb_mesh_def def = sb_make_mesh_def((const float *)all->positions, 8 * all->count, (const uint32_t *)all->indices,
                                       12 * all->count);
    if (skinned) {
        def.joints = (const uint16_t *)all->joints;
        def.weights = (const float *)all->weights;
        def.joint_count = JOINTS;
    }
    sb_mesh mesh;
    CHECK(sb_mesh_add(world, &def, &mesh, &error));
    return mesh;
}

sb_mesh meshes_add_floor(sb_world *world, float side) {
    const float half = side / 2, positions[] = {-half, 0, -half, -half, 0, half, half, 0, half, half, 0, -half};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_mesh_def def = sb_make_mesh_def(positions, 4, indices, 2);
    sb_mesh mesh;
    CHECK(sb_mesh_add(world, &def, &mesh, &error));
    return mesh;
}

sb_mesh meshes_add_block(sb_world *world) {
    boxes all = {0};
    add_box(&all, (sb_vec3){-0.5f, 0, -0.5f}, (sb_vec3){0.5f, 1, 0.5f}, JOINT_BODY);
    return add_mesh(world, &all, false);
}

sb_mesh meshes_add_fence(sb_world *world, float length) {
    boxes all = {0};
    add_box(&all, (sb_vec3){-0.08f, 1.1f, -length / 2}, (sb_vec3){-0.03f, 1.22f, length / 2}, JOINT_BODY);
    for (int slat = 0; slat < (int)(length / 0.4f) && all.count < MOST_BOXES; slat++) {
        float z = 0.1f + 0.4f * (float)slat - length / 2;
        add_box(&all, (sb_vec3){-0.03f, 0, z}, (sb_vec3){0.03f, 1.5f, z + 0.2f}, JOINT_BODY);
    }
    return add_mesh(world, &all, false);
}

sb_mesh meshes_add_bot(sb_world *world) {
    boxes all = {0};
    add_box(&all, (sb_vec3){0.04f, 0, -0.1f}, (sb_vec3){0.26f, HIP_HEIGHT, 0.1f}, JOINT_LEFT_LEG);
    add_box(&all, (sb_vec3){-0.26f, 0, -0.1f}, (sb_vec3){-0.04f, HIP_HEIGHT, 0.1f}, JOINT_RIGHT_LEG);
    add_box(&all, (sb_vec3){-0.32f, HIP_HEIGHT, -0.17f}, (sb_vec3){0.32f, 1.45f, 0.17f}, JOINT_BODY);
    add_box(&all, (sb_vec3){-0.16f, 1.48f, -0.16f}, (sb_vec3){0.16f, 1.8f, 0.16f}, JOINT_BODY);
    add_box(&all, (sb_vec3){-0.07f, 1.18f, 0.17f}, (sb_vec3){0.07f, 1.32f, 0.75f}, JOINT_BODY);
    return add_mesh(world, &all, true);
}
