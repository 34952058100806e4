#include "physics/hull.h"

// Turned so that it points away from `inside`.
static vec3s outward_normal(const hull *hull, int face, vec3s inside) {
    vec3s corners[HULL_MAX_SIDES];
    hull_face(hull, face, corners);
    vec3s first = glms_vec3_normalize(glms_vec3_sub(corners[1], corners[0]));
    vec3s second = glms_vec3_normalize(glms_vec3_sub(corners[2], corners[1]));
    vec3s normal = glms_vec3_normalize(glms_vec3_cross(first, second));
    return glms_vec3_dot(normal, glms_vec3_sub(corners[0], inside)) < 0 ? glms_vec3_negate(normal) : normal;
}

static void add_edge(hull *hull, int from, int to) {
    hull->edges[hull->edge_count++] = glms_vec3_normalize(glms_vec3_sub(hull->corners[to], hull->corners[from]));
}

void hull_make(hull *hull, aabb bounds, int axis, int sides, float taper) {
    *hull = (struct hull){.sides = sides, .corner_count = 2 * sides, .face_count = sides + 2, .bounds = bounds};
    vec3s middle = glms_vec3_center(bounds.low, bounds.high), half = glms_vec3_sub(bounds.high, middle);
    float wedge = 2 * GLM_PIf / (float)sides;
    for (int i = 0; i < 2 * sides; i++) {
        // The flats touch the bounds, so that four sides give the box itself.
        float angle = ((float)(i % sides) + 0.5f) * wedge, radius = (i < sides ? 1 : taper) / cosf(wedge / 2);
        vec3s unit;
        unit.raw[axis] = i < sides ? -1 : 1;
        unit.raw[(axis + 1) % 3] = radius * cosf(angle);
        unit.raw[(axis + 2) % 3] = radius * sinf(angle);
        hull->corners[i] = glms_vec3_add(middle, glms_vec3_mul(unit, half));
    }
    for (int face = 0; face < hull->face_count; face++)
        hull->normals[face] = outward_normal(hull, face, middle);
    for (int i = 0; i < sides / 2; i++)
        add_edge(hull, i, i + 1);
    for (int i = 0; i < (taper < 1 ? sides : 1); i++)
        add_edge(hull, i, i + sides);
}

void hull_triangle(hull *hull, const vec3s corners[3]) {
    hull->sides = hull->edge_count = 0;
    hull->corner_count = 3;
    hull->face_count = 2;
    for (int i = 0; i < 3; i++)
        hull->corners[i] = corners[i];
    for (int i = 0; i < 3; i++)
        add_edge(hull, i, (i + 1) % 3);
    hull->normals[0] = glms_vec3_normalize(glms_vec3_cross(hull->edges[0], hull->edges[1]));
    hull->normals[1] = glms_vec3_negate(hull->normals[0]);
    hull->bounds = spatial_around(corners, 3);
}

void hull_place(const hull *local, rigid_transform at, hull *placed) {
    mat3s turn = glms_quat_mat3(at.rotation);
    *placed = *local;
    for (int i = 0; i < local->corner_count; i++)
        placed->corners[i] = glms_vec3_add(glms_mat3_mulv(turn, local->corners[i]), at.position);
    for (int i = 0; i < local->face_count; i++)
        placed->normals[i] = glms_mat3_mulv(turn, local->normals[i]);
    for (int i = 0; i < local->edge_count; i++)
        placed->edges[i] = glms_mat3_mulv(turn, local->edges[i]);
    placed->bounds = spatial_around(placed->corners, placed->corner_count);
}

int hull_face(const hull *hull, int face, vec3s *corners) {
    int sides = hull->sides;
    if (face < sides) {
        int next = (face + 1) % sides;
        corners[0] = hull->corners[face];
        corners[1] = hull->corners[next];
        corners[2] = hull->corners[next + sides];
        corners[3] = hull->corners[face + sides];
        return 4;
    }
    int count = sides ? sides : 3;
    memcpy(corners, hull->corners + (face - sides) * sides, (size_t)count * sizeof *corners);
    return count;
}

void hull_span(const hull *hull, vec3s axis, float *low, float *high) {
    float least = FLT_MAX, most = -FLT_MAX;
    for (int i = 0; i < hull->corner_count; i++) {
        float distance = glms_vec3_dot(hull->corners[i], axis);
        least = glm_min(least, distance);
        most = glm_max(most, distance);
    }
    *low = least;
    *high = most;
}

float hull_ray(const hull *hull, vec3s from, vec3s direction) {
    float enter = 0, leave = FLT_MAX;
    for (int face = 0; face < hull->face_count; face++) {
        vec3s corner = hull->corners[face == hull->sides ? 0 : face];
        float height = glms_vec3_dot(glms_vec3_sub(from, corner), hull->normals[face]);
        float descent = -glms_vec3_dot(direction, hull->normals[face]);
        if (descent > 0)
            enter = glm_max(enter, height / descent);
        else if (height > 0)
            return FLT_MAX;
        else if (descent < 0)
            leave = glm_min(leave, height / descent);
    }
    return enter > 0 && enter <= leave ? enter : FLT_MAX;
}
