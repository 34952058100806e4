#include "scene/signature.h"

#include "geometry/nearest.h"
#include "geometry/rigid.h"

_Static_assert(sizeof(signature) == 256, "recordings hold this layout");

// As shares of a shape's size: what a file's rounding may move a point by, and what remeshing may.
#define ROUNDING 1e-3f
#define REMESHING 0.05f

static vec3s point_on(const mesh *mesh, uint32_t triangle_count, int number) {
    static const float weights[] = {0.6f, 0.3f, 0.1f, 0.6f, 0.3f};
    const uint32_t *corners =
        mesh->triangles[(2 * (uint64_t)number + 1) * triangle_count / (2 * (uint64_t)SIGNATURE_POINTS)];
    vec3s point = v3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        point = v3_step(point, mesh->positions[corners[i]], weights[number % 3 + i]);
    return point;
}

signature signature_of(const shape *shape) {
    const mesh *mesh = &shape->surface.mesh;
    signature made = {.hash = shape->hash, .triangle_count = mesh->triangle_count};
    vec3s middle = box_center(shape->bounds);
    double area = 1e-300, first[3] = {0}, second[9] = {0};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        vec3s face = mesh_face(mesh, t), p[4] = {0};
        double weight = glms_vec3_dot(face, v3_unit(face)) / 2;
        for (int i = 0; i < 3; i++)
            p[3] = glms_vec3_add(p[3], p[i] = glms_vec3_sub(mesh->positions[mesh->triangles[t][i]], middle));
        area += weight;
        for (int i = 0; i < 3; i++)
            first[i] += weight * p[3].raw[i] / 3;
        for (int i = 0; i < 4 * 9; i++)
            second[i % 9] += weight * p[i / 9].raw[i % 3] * p[i / 9].raw[i % 9 / 3] / 12;
    }
    made.area = (float)area;
    for (int i = 0; i < 9; i++) {
        made.centroid.raw[i % 3] = (float)(middle.raw[i % 3] + first[i % 3] / area);
        made.covariance[i / 3][i % 3] = (float)(second[i] / area - first[i / 3] / area * first[i % 3] / area);
    }
    for (int i = 0; i < SIGNATURE_POINTS; i++)
        made.points[i] = point_on(mesh, mesh->triangle_count, i);
    return made;
}

bool signature_read(const void *bytes, size_t size, signature *read) {
    float numbers[(sizeof *read - offsetof(signature, area)) / sizeof(float)];
    if (size != sizeof *read)
        return false;
    memcpy(read, bytes, size);
    memcpy(numbers, (const char *)bytes + offsetof(signature, area), sizeof numbers);
    bool good = read->triangle_count > 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        good &= fabsf(numbers[i]) < (i == 0 || (i > 3 && i < 13) ? 1e32f : 1e16f);
    return good;
}

// Jacobi's method. It leaves the eigenvalues on the diagonal, and the eigenvectors as the columns of `vectors`.
// `order` gets their places, largest first.
static void diagonalise(int size, double a[4][4], double vectors[4][4], int order[4]) {
    for (int i = 0; i < 16; i++)
        vectors[i / 4][i % 4] = i / 4 == i % 4;
    for (int step = 0; step < 12 * size * size; step++) {
        int p = step / size % size, q = step % size;
        if (p >= q || a[p][q] == 0)
            continue;
        double angle = atan2(2 * a[p][q], a[p][p] - a[q][q]) / 2, c = cos(angle), s = sin(angle);
        for (int i = 0; i < 3 * size; i++) {
            int k = i % size;
            double *one = i < size ? &a[k][p] : i < 2 * size ? &a[p][k] : &vectors[k][p];
            double *other = i < size ? &a[k][q] : i < 2 * size ? &a[q][k] : &vectors[k][q], was = *one;
            *one = c * was + s * *other;
            *other = c * *other - s * was;
        }
    }
    for (int i = 0; i < size; i++) {
        int place = i;
        for (; place > 0 && a[order[place - 1]][order[place - 1]] < a[i][i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

// The motion with this rotation that takes one point to the other.
static sb_pose motion_between(sb_quat rotation, vec3s from, vec3s to) {
    pose turn = pose_in((sb_pose){.rotation = rotation});
    return (sb_pose){.position = v3_out(glms_vec3_sub(to, pose_direction(&turn, from))), .rotation = rotation};
}

// Horn's method, for the motion that takes the first points nearest to the second.
static sb_pose fit_points(const vec3s *from, const vec3s *to) {
    vec3s from_mean = v3(0, 0, 0), to_mean = from_mean;
    for (int i = 0; i < SIGNATURE_POINTS; i++) {
        from_mean = v3_step(from_mean, from[i], 1.0f / SIGNATURE_POINTS);
        to_mean = v3_step(to_mean, to[i], 1.0f / SIGNATURE_POINTS);
    }
    double s[3][3] = {{0}}, vectors[4][4];
    for (int i = 0; i < 9 * SIGNATURE_POINTS; i++)
        s[i % 9 / 3][i % 3] += (double)(from[i / 9].raw[i % 9 / 3] - from_mean.raw[i % 9 / 3]) *
                               (to[i / 9].raw[i % 3] - to_mean.raw[i % 3]);
    double trace = s[0][0] + s[1][1] + s[2][2], matrix[4][4] = {[3][3] = trace};
    for (int i = 0; i < 3; i++) {
        matrix[3][i] = matrix[i][3] = s[(i + 1) % 3][(i + 2) % 3] - s[(i + 2) % 3][(i + 1) % 3];
        for (int k = 0; k < 3; k++)
            matrix[i][k] = s[i][k] + s[k][i] - (i == k ? trace : 0);
    }
    int order[4];
    diagonalise(4, matrix, vectors, order);
    int best = order[0];
    return motion_between(
        (sb_quat){(float)vectors[0][best], (float)vectors[1][best], (float)vectors[2][best], (float)vectors[3][best]},
        from_mean, to_mean);
}

static bool takes_points_to(sb_pose motion, const vec3s *from, const vec3s *to, float tolerance) {
    pose moved = pose_in(motion);
    bool all = true;
    for (int i = 0; i < SIGNATURE_POINTS; i++)
        all &= glms_vec3_distance(pose_point(&moved, from[i]), to[i]) <= tolerance;
    return all;
}

// The principal axes, as a right-handed frame, and the standard deviation along each.
static mat3s principal_axes(const signature *signature, vec3s *deviations) {
    double matrix[4][4] = {{0}}, vectors[4][4];
    int order[4];
    mat3s axes;
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] = signature->covariance[i / 3][i % 3];
    diagonalise(3, matrix, vectors, order);
    for (int i = 0; i < 9; i++) {
        axes.raw[i / 3][i % 3] = (float)vectors[i % 3][order[i / 3]];
        deviations->raw[i / 3] = (float)sqrt(fmax(matrix[order[i / 3]][order[i / 3]], 0));
    }
    axes.col[2] = glms_vec3_cross(axes.col[0], axes.col[1]);
    return axes;
}

// Motions are tried from the likeliest on, and a later one must fit clearly better.
typedef struct contest {
    const signature *earlier;
    const shape *shape;
    float size, least_error;
    sb_pose best;
} contest;

static void enter(contest *contest, sb_pose motion) {
    pose moved = pose_in(motion);
    float error = 0, reach = 2 * REMESHING * contest->size;
    for (int i = 0; i < SIGNATURE_POINTS; i++)
        error += nearest_point(&contest->shape->clusters, pose_point(&moved, contest->earlier->points[i]), v3(0, 0, 0),
                               reach, NEAREST_NONE)
                     .distance /
                 (reach * SIGNATURE_POINTS);
    if (error < 0.5f * contest->least_error - 0.02f || isinf(contest->least_error)) {
        contest->least_error = error;
        contest->best = motion;
    }
}

static bool is_alike(const float *a, const float *b, int count, float tolerance) {
    bool alike = true;
    for (int i = 0; i < count; i++)
        alike &= fabsf(a[i] - b[i]) <= tolerance;
    return alike;
}

// A shape with the same spread was only remeshed, so its centroid and its axes tell its motion. Any other was edited,
// and stays unless a slide puts most of the earlier points back on it.
static sb_pose find_motion(contest *contest) {
    const signature *earlier = contest->earlier, now = signature_of(contest->shape);
    const sb_quat unturned = RIGID_NONE.rotation;
    vec3s spread, spread_now, from = earlier->centroid, to = now.centroid;
    mat3s axes = principal_axes(earlier, &spread), axes_now = principal_axes(&now, &spread_now);
    float tolerance = REMESHING * contest->size;
    bool remeshed = is_alike(spread.raw, spread_now.raw, 3, tolerance) &&
                    fabsf(now.area - earlier->area) <= 2 * REMESHING * earlier->area;
    bool turned = !is_alike(earlier->covariance[0], now.covariance[0], 9, 2 * tolerance * contest->size);
    if (!remeshed || (!turned && glms_vec3_distance(from, to) <= tolerance))
        enter(contest, RIGID_NONE);
    if (!remeshed || !turned)
        enter(contest, motion_between(unturned, from, to));
    if (!remeshed)
        return contest->best;
    // The four ways to line the axes up, from the least turn on.
    sb_quat turns[4];
    for (int i = 0; i < 4; i++) {
        mat3s flipped = axes_now;
        for (int axis = 0; axis < 3 && i > 0; axis++)
            flipped.col[axis] = glms_vec3_scale(flipped.col[axis], axis + 1 == i ? 1.0f : -1.0f);
        versors turn = glms_mat3_quat(glms_mat3_mul(flipped, glms_mat3_transpose(axes)));
        int place = i;
        for (; place > 0 && fabsf(turns[place - 1].w) < fabsf(turn.w); place--)
            turns[place] = turns[place - 1];
        turns[place] = (sb_quat){turn.x, turn.y, turn.z, turn.w};
    }
    for (int i = 0; i < 4; i++)
        enter(contest, motion_between(turns[i], from, to));
    return contest->best;
}

// An edit leaves some triangles as they were. False unless a quarter of the points have slid alike.
static bool find_slide(const vec3s *from, const vec3s *to, float tolerance, vec3s *slide) {
    int most = 0;
    for (int i = 0; i < SIGNATURE_POINTS; i++) {
        int votes = 0;
        for (int k = 0; k < SIGNATURE_POINTS; k++)
            votes += glms_vec3_distance(glms_vec3_sub(to[i], from[i]), glms_vec3_sub(to[k], from[k])) <= tolerance;
        *slide = votes > most ? glms_vec3_sub(to[i], from[i]) : *slide;
        most = votes > most ? votes : most;
    }
    *slide = glms_vec3_norm(*slide) > tolerance ? *slide : v3(0, 0, 0);
    return most >= SIGNATURE_POINTS / 4;
}

// Most programs keep the order of the triangles, and put new ones last.
signature_match signature_compare(const signature *earlier, const shape *shape) {
    const mesh *mesh = &shape->surface.mesh;
    if (earlier->hash == shape->hash)
        return (signature_match){RIGID_NONE, false};
    float size =
        sqrtf(fmaxf(earlier->covariance[0][0] + earlier->covariance[1][1] + earlier->covariance[2][2], 1e-30f));
    bool in_order = earlier->triangle_count <= mesh->triangle_count,
         grew = earlier->triangle_count < mesh->triangle_count;
    vec3s points[SIGNATURE_POINTS];
    for (int i = 0; in_order && i < SIGNATURE_POINTS; i++)
        points[i] = point_on(mesh, earlier->triangle_count, i);
    if (in_order && takes_points_to(RIGID_NONE, earlier->points, points, ROUNDING * size))
        return (signature_match){RIGID_NONE, grew || fabsf(signature_of(shape).area / earlier->area - 1) > ROUNDING};
    sb_pose motion = in_order ? fit_points(earlier->points, points) : RIGID_NONE;
    if (in_order && takes_points_to(motion, earlier->points, points, ROUNDING * size))
        return (signature_match){rigid_invert(motion), grew};
    // With few triangles several points share one, and would slide alike if the triangles had only changed places.
    vec3s slide = v3(0, 0, 0);
    contest contest = {earlier, shape, size, INFINITY, RIGID_NONE};
    if (in_order && find_slide(earlier->points, points, ROUNDING * size, &slide))
        enter(&contest, (sb_pose){.position = v3_out(slide), .rotation.w = 1});
    motion = find_motion(&contest);
    return (signature_match){rigid_is_same(motion, RIGID_NONE) ? motion : rigid_invert(motion), true};
}
