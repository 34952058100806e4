#include "effects/glove.h"

#include "base/basics.h"

// Lengths here are in millimetres.
#define CELL 3.6f
#define THICKNESS 1.3f // of the glove
#define BLEND 7.0f     // within this of each other, two bones share one skin

enum { SIDE = 64, JOINTS = 5, LIMBS = 7, FOREFINGER = 1 };

// Degrees round Y from +Z towards +X, the distance from Y, the height, and the radius of the flesh there.
typedef struct joint {
    float bearing, out, height, radius;
} joint;

// The wrist, the four fingers, the thumb and the web beside it. Each ends at its last joint with a radius.
static const joint poses[GLOVE_POSES][LIMBS][JOINTS] = {
    [GLOVE_ON_CAN] =
        {
            {{72, 74, -100, 23}, {66, 104, -128, 23}},
            {{76, 72, -90, 17}, {88, 51, -24, 13.5f}, {80, 41, 13, 10.6f}, {66, 20, 28, 9.6f}, {60, 0, 25.5f, 8.4f}},
            {{84, 72, -95, 16}, {112, 55, -44, 12.5f}, {175, 47, -46, 10}, {235, 43, -53, 9.3f}, {285, 41, -60, 8.3f}},
            {{86, 72, -102, 16}, {112, 56, -66, 12}, {175, 46, -69, 9.7f}, {235, 43, -76, 9}, {291, 41, -83, 8.2f}},
            {{86, 70, -110, 15}, {108, 55, -88, 11}, {168, 44, -92, 8.7f}, {228, 42, -98, 8.2f}, {280, 40, -104, 7.5f}},
            {{66, 68, -102, 18},
             {52, 56, -78, 17},
             {30, 48, -57, 12.3f},
             {-6, 43.5f, -46, 10.6f},
             {-38, 41.5f, -43, 9}},
            {{36, 46, -58, 8}, {84, 48, -38, 10}},
        },
    [GLOVE_ON_HANDLE] =
        {
            {{68, 60, -72, 23}, {58, 88, -106, 23}},
            {{72, 58, -62, 17}, {104, 44, -4, 12.5f}, {168, 32, 2, 10}, {245, 26, -3, 9.3f}, {300, 24, -9, 8.3f}},
            {{82, 58, -66, 16}, {112, 45, -25, 12.5f}, {178, 32, -22, 10}, {255, 26, -26, 9.3f}, {320, 24, -31, 8.3f}},
            {{84, 58, -73, 16}, {112, 44, -46, 12}, {178, 31, -44, 9.7f}, {255, 25, -47, 9}, {325, 24, -52, 8.2f}},
            {{84, 56, -81, 15}, {108, 42, -66, 11}, {172, 28, -64, 8.7f}, {250, 24, -67, 8.2f}, {315, 23, -71, 7.5f}},
            {{60, 54, -72, 18}, {46, 43, -46, 16}, {24, 33, -22, 12.3f}, {2, 27, 4, 10.6f}, {-10, 23, 25, 9}},
            {{34, 32, -24, 8}, {96, 38, -16, 10}},
        },
};

static const float grip_radii[GLOVE_POSES] = {33, 14};
static const vec3s lowest = {{-62, -160, -70}}; // the grid's first corner

typedef struct bone {
    vec3s from, way;
    float radius, growth;
} bone;

typedef struct builder {
    glove_pose pose;
    bone bones[LIMBS * JOINTS];
    int bone_count;
    float distances[SIDE][SIDE][SIDE];
    GLushort vertices[SIDE][SIDE][SIDE]; // of the cells that the skin passes through
} builder;

static vec3s place_of(const joint *joint) {
    float bearing = glm_rad(joint->bearing);
    return (vec3s){{joint->out * sinf(bearing), joint->height, joint->out * cosf(bearing)}};
}

void glove_find_wrist(glove_pose pose, vec3s *wrist, vec3s *forearm) {
    vec3s palm = glms_vec3_scale(place_of(&poses[pose][0][0]), 0.001f);
    vec3s end = glms_vec3_scale(place_of(&poses[pose][0][1]), 0.001f);
    *wrist = glms_vec3_lerp(palm, end, 0.7f);
    *forearm = glms_vec3_lerp(palm, end, 2);
}

static float distance_to_skin(const builder *builder, vec3s point) {
    float distance = 1e3f;
    for (const bone *bone = builder->bones; bone < builder->bones + builder->bone_count; bone++) {
        vec3s offset = glms_vec3_sub(point, bone->from);
        float share = glm_clamp_zo(glms_vec3_dot(offset, bone->way) / glms_vec3_norm2(bone->way));
        float own = glms_vec3_norm(vec_along(offset, bone->way, -share)) - bone->radius - share * bone->growth;
        float shared = fmaxf(BLEND - fabsf(own - distance), 0);
        distance = fminf(own, distance) - shared * shared / (6 * BLEND);
    }
    return distance - THICKNESS;
}

static vec3s corner_of(int x, int y, int z) {
    return vec_along(lowest, (vec3s){{(float)x, (float)y, (float)z}}, CELL);
}

// Far from the skin, the last distance less a cell is enough to know the side.
static void measure_row(builder *builder, int x, int y) {
    float distance = 0;
    for (int z = 0; z < SIDE; z++) {
        distance = distance > 3 * CELL ? distance - CELL : distance_to_skin(builder, corner_of(x, y, z));
        builder->distances[x][y][z] = distance;
    }
}

static vec3s normal_at(const builder *builder, vec3s point, float distance) {
    vec3s slope;
    for (int axis = 0; axis < 3; axis++) {
        vec3s beside = point;
        beside.raw[axis] += 0.2f;
        slope.raw[axis] = distance_to_skin(builder, beside) - distance;
    }
    return glms_vec3_normalize(slope);
}

// The skin is dark where it faces other fingers, or what they hold.
static float light_at(const builder *builder, vec3s point, vec3s normal) {
    vec3s above = vec_along(point, normal, 9);
    float held = hypotf(hypotf(above.x, above.z), builder->pose == GLOVE_ON_CAN ? fmaxf(above.y + 30, 0) : 0);
    float room = fminf(distance_to_skin(builder, above), held - grip_radii[builder->pose] + 3);
    return glm_lerp(0.2f, 1, glm_clamp_zo(room / 8));
}

// Surface nets: one vertex in each cell that the skin passes through, moved from its middle onto the skin.
static void add_vertex(builder *builder, can_mesh *mesh, int x, int y, int z) {
    int inside = 0;
    for (int i = 0; i < 8; i++)
        inside += builder->distances[x + (i & 1)][y + (i >> 1 & 1)][z + (i >> 2)] < 0;
    if (inside % 8 == 0)
        return;
    vec3s point = glms_vec3_adds(corner_of(x, y, z), CELL / 2);
    float distance = distance_to_skin(builder, point);
    point = vec_along(point, normal_at(builder, point, distance), -distance);
    vec3s normal = normal_at(builder, point, distance_to_skin(builder, point));
    float from_tip = glms_vec3_distance(point, place_of(&poses[builder->pose][FOREFINGER][JOINTS - 1]));
    builder->vertices[x][y][z] = (GLushort)mesh->vertex_count;
    mesh->vertices[mesh->vertex_count++] =
        (can_vertex){glms_vec3_scale(point, 0.001f), normal, 1 - glm_smoothstep(8, 62, from_tip),
                     light_at(builder, point, normal), CAN_GLOVE};
}

// The four cells round each edge that the skin crosses make a quad.
static void add_quads(const builder *builder, can_mesh *mesh, int x, int y, int z) {
    for (int axis = 0; axis < 3; axis++) {
        bool inside = builder->distances[x][y][z] < 0;
        if (inside == (builder->distances[x + (axis == 0)][y + (axis == 1)][z + (axis == 2)] < 0))
            continue;
        static const int order[6] = {0, 1, 3, 0, 3, 2};
        for (int i = 0; i < 6; i++) {
            int corner = order[inside ? i : 5 - i], cell[3] = {x, y, z};
            cell[(axis + 1) % 3] -= corner & 1;
            cell[(axis + 2) % 3] -= corner >> 1;
            mesh->indices[mesh->index_count++] = builder->vertices[cell[0]][cell[1]][cell[2]];
        }
    }
}

bool glove_build(can_mesh *mesh, glove_pose pose) {
    builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return false;
    builder->pose = pose;
    for (int limb = 0; limb < LIMBS; limb++)
        for (const joint *to = poses[pose][limb] + 1; to < poses[pose][limb] + JOINTS && to->radius > 0; to++)
            builder->bones[builder->bone_count++] =
                (bone){place_of(to - 1), glms_vec3_sub(place_of(to), place_of(to - 1)), to[-1].radius,
                       to->radius - to[-1].radius};
    for (int i = 0; i < SIDE * SIDE; i++)
        measure_row(builder, i / SIDE, i % SIDE);
    // A quad's other cells come before its own.
    for (int x = 1; x < SIDE - 1; x++)
        for (int y = 1; y < SIDE - 1; y++)
            for (int z = 1; z < SIDE - 1; z++) {
                add_vertex(builder, mesh, x, y, z);
                add_quads(builder, mesh, x, y, z);
            }
    free(builder);
    return true;
}
