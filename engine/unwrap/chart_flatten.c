#include "unwrap/chart_mesh.h"

#include "base/memory.h"

// Where a point lies in the chart that is being unrolled. It is in doubles, because each triangle is placed from the
// one before and errors add up.
typedef struct unrolled_point {
    double x, y;
    uint32_t stamp; // the chart's `first` plus 1
} unrolled_point;

static double dot(vec3s a, vec3s b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// An axis of projection, with the smallest and the mean cosine between it and the chart's normals.
typedef struct view {
    vec3s axis;
    double least, mean; // cosines
} view;

static view view_along(const chart_mesh *mesh, chart of, vec3s axis) {
    double least = 1, seen = 0, area = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        uint32_t t = mesh->order[i];
        double cosine = dot(mesh->normals[t], axis);
        least = planar_min(least, cosine);
        seen += cosine * mesh->areas[t];
        area += mesh->areas[t];
    }
    return (view){axis, least, seen / area};
}

// Chooses the chart's mean normal as the axis, unless that foreshortens some triangle too much.
static view best_view(const chart_mesh *mesh, chart of, vec3s axis) {
    vec3s sum = v3(0, 0, 0);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        sum = v3_step(sum, mesh->normals[mesh->order[i]], mesh->areas[mesh->order[i]]);
    view mean = view_along(mesh, of, v3_unit(sum));
    return mean.least * CHART_MESH_STRETCH * CHART_MESH_STRETCH > 1.008 ? mean : view_along(mesh, of, axis);
}

// Projects the chart along the axis, and scales the result up to the chart's true area as far as the stretch limit
// allows.
static void project(chart_mesh *mesh, chart of, view seen) {
    double scale = planar_min(planar_max(1 / sqrt(seen.mean), 1.004 / (CHART_MESH_STRETCH * seen.least)),
                              CHART_MESH_STRETCH / 1.004);
    vec3s origin = mesh->points[mesh->corners[mesh->order[of.first] * 3]];
    vec3s helper = fabsf(seen.axis.y) < 0.83f ? v3(0, 1, 0) : v3(0, 0, -1);
    vec3s right = v3_unit(glms_vec3_cross(helper, seen.axis)), up = glms_vec3_cross(seen.axis, right);
    double x = dot(origin, right), y = dot(origin, up);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        for (uint32_t c = mesh->order[i] * 3; c < mesh->order[i] * 3 + 3; c++) {
            vec3s p = mesh->points[mesh->corners[c]];
            mesh->uvs[c] = planar_point((dot(p, right) - x) * scale, (dot(p, up) - y) * scale);
        }
}

// If one of the triangle's corners is not placed yet, puts it at its true distances from the ends of the opposite edge.
static void place_apex(const chart_mesh *mesh, uint32_t triangle, unrolled_point *unrolled, uint32_t stamp) {
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        uint32_t apex = mesh->corners[c], from = mesh->corners[planar_next(c)];
        uint32_t to = mesh->corners[planar_next(planar_next(c))];
        if (unrolled[apex].stamp == stamp)
            continue;
        planar_triangle shape = planar_triangle_at(mesh->points, (uint32_t[]){from, to, apex});
        double x = unrolled[to].x - unrolled[from].x, y = unrolled[to].y - unrolled[from].y,
               length = sqrt(x * x + y * y);
        unrolled[apex] = (unrolled_point){unrolled[from].x + (x * shape.along - y * shape.height) / length,
                                          unrolled[from].y + (y * shape.along + x * shape.height) / length, stamp};
    }
}

// False as soon as a triangle would be stretched by more than `limit`. The chart is in breadth-first order, so each
// triangle has an edge in place.
static bool unroll(chart_mesh *mesh, chart of, unrolled_point *unrolled, double limit) {
    uint32_t stamp = of.first + 1, *start = mesh->corners + mesh->order[of.first] * 3;
    unrolled[start[0]] = (unrolled_point){0, 0, stamp};
    unrolled[start[1]] = (unrolled_point){chart_mesh_triangle(mesh, mesh->order[of.first]).base, 0, stamp};
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        uint32_t t = mesh->order[i];
        place_apex(mesh, t, unrolled, stamp);
        for (uint32_t c = t * 3; c < t * 3 + 3; c++)
            mesh->uvs[c] = planar_point(unrolled[mesh->corners[c]].x, unrolled[mesh->corners[c]].y);
        planar_triangle shape = chart_mesh_triangle(mesh, t);
        planar_stretch stretch = planar_stretch_of(&shape, mesh->uvs + t * 3);
        if (stretch.least * limit < 1 || stretch.most > limit)
            return false;
    }
    return true;
}

// Keeps a sliver's length, and gives it a thickness that float UVs can hold.
static void thicken(chart_mesh *mesh, uint32_t triangle) {
    uint32_t longest = triangle * 3;
    float lengths[3];
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        lengths[c % 3] =
            glms_vec3_distance(mesh->points[mesh->corners[c]], mesh->points[mesh->corners[planar_next(c)]]);
        longest = lengths[c % 3] > lengths[longest % 3] ? c : longest;
    }
    uint32_t apex = planar_next(planar_next(longest));
    mesh->uvs[longest] = planar_point(0, 0);
    mesh->uvs[planar_next(longest)] = planar_point(planar_max(lengths[longest % 3], mesh->thin), 0);
    mesh->uvs[apex] = planar_point(lengths[apex % 3], mesh->thin);
}

static void flatten(chart_mesh *mesh, chart of, vec3s axis, unrolled_point *unrolled) {
    if (chart_mesh_is_sliver(mesh, mesh->order[of.first])) {
        thicken(mesh, mesh->order[of.first]);
        return;
    }
    view seen = best_view(mesh, of, axis);
    if (seen.least > 0.9995 || !unroll(mesh, of, unrolled, planar_min(1 / sqrt(seen.least), 1.1)))
        project(mesh, of, seen);
}

bool chart_flatten_all(chart_mesh *mesh, const vec3s *axes) {
    unrolled_point *unrolled = memory_calloc(mesh->point_count, sizeof *unrolled);
    if (!unrolled)
        return false;
    for (size_t i = 0; i < mesh->charts.count; i++)
        flatten(mesh, mesh->charts.items[i], axes[i], unrolled);
    memory_free(unrolled);
    return true;
}
