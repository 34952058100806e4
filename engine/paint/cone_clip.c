#include "paint/cone_clip.h"

// Nearer the nozzle than this, nothing takes or blocks paint.
#define LEAST_Z 1e-18f

enum { PLANES = 6, VALUES = 5 };

// A corner in cone space, then its two weights. They are doubles, as a triangle may be a million times the cone's
// width.
typedef struct vertex {
    double values[VALUES];
    int edge;
} vertex;

static inline double inside_by(const cone *cone, const vertex *vertex, int plane) {
    const double *at = vertex->values;
    if (plane >= 4)
        return plane == 4 ? cone->range - at[2] : at[2] - cone->start;
    return CONE_WINDOW * at[2] + (plane % 2 ? at[plane / 2] : -at[plane / 2]);
}

// One step of Sutherland-Hodgman clipping. Two triangles that share an edge get the same bits for its cut.
static int clip_to_plane(const cone *cone, int plane, const vertex *from, int count, vertex *to) {
    int kept = 0;
    for (int i = 0; i < count && kept < POLYGON_MOST_CORNERS; i++) {
        const vertex *a = &from[i], *b = &from[i + 1 == count ? 0 : i + 1];
        double a_by = inside_by(cone, a, plane), b_by = inside_by(cone, b, plane);
        if (a_by >= 0)
            to[kept++] = *a;
        if ((a_by >= 0) == (b_by >= 0) || kept == POLYGON_MOST_CORNERS)
            continue;
        double scale = 1 / (b_by - a_by);
        for (int k = 0; k < VALUES; k++)
            to[kept].values[k] = (a->values[k] * b_by - b->values[k] * a_by) * scale;
        to[kept++].edge = a_by < 0 ? a->edge : plane < 4 ? EDGE_OF_WINDOW : EDGE_OF_DEPTH;
    }
    return kept;
}

// A bit for each plane that inside_by puts the point outside.
static inline unsigned planes_outside(const cone *cone, vec3s point) {
    double edge = CONE_WINDOW * (double)point.z;
    return (unsigned)((point.x > edge) | (point.x < -edge) << 1 | (point.y > edge) << 2 | (point.y < -edge) << 3 |
                      (point.z > cone->range) << 4 | (point.z < cone->start) << 5);
}

// The most that `normal` · (u, v, 1) can be in the window, with room for rounding.
static inline double most_in_window(const double normal[3], double sign) {
    return sign * normal[2] + 1e-9 * fabs(normal[2]) + 1.000001 * CONE_WINDOW * (fabs(normal[0]) + fabs(normal[1]));
}

// Most large triangles that reach across a plane of the window still miss it. Either the whole window is outside one of
// their edges, as the nozzle sees them, or the cone ends before their plane. That is much quicker to find than to clip.
static bool is_separated(const cone *cone, const vec3s points[3]) {
    double edges[3][3], plane[3]; // normals; each of the first three is of the plane through an edge and the nozzle
    for (int i = 0; i < 3; i++) {
        const vec3s a = points[(i + 1) % 3], b = points[(i + 2) % 3];
        edges[i][0] = (double)a.y * b.z - (double)a.z * b.y;
        edges[i][1] = (double)a.z * b.x - (double)a.x * b.z;
        edges[i][2] = (double)a.x * b.y - (double)a.y * b.x;
    }
    double volume = 0, terms = 0;
    for (int k = 0; k < 3; k++) {
        plane[k] = edges[0][k] + edges[1][k] + edges[2][k];
        volume += points[0].raw[k] * edges[0][k];
        terms += fabs(points[0].raw[k] * edges[0][k]);
    }
    double sign = copysign(1, volume);
    int misses = most_in_window(plane, sign) * cone->range < 0.9999 * fabs(volume);
    for (int k = 0; k < 3; k++)
        misses += most_in_window(edges[k], sign) < 0;
    return (fabs(volume) > 1e-6 * terms) & (misses > 0);
}

int cone_clip(const cone *cone, const vec3s points[3], polygon_corner *corners) {
    if (planes_outside(cone, points[0]) | planes_outside(cone, points[1]) | planes_outside(cone, points[2]))
        return is_separated(cone, points) ? 0 : cone_clip_plainly(cone, points, corners);
    for (int i = 0; i < 3; i++) {
        if (!(points[i].z > LEAST_Z))
            return -1;
        float w = 1 / points[i].z;
        corners[i] = (polygon_corner){points[i].x * w, points[i].y * w, w, {{(float)(i == 1), (float)(i == 2)}}, i};
    }
    return 3;
}

int cone_clip_plainly(const cone *cone, const vec3s points[3], polygon_corner *corners) {
    unsigned a = planes_outside(cone, points[0]), b = planes_outside(cone, points[1]),
             c = planes_outside(cone, points[2]);
    if (a & b & c)
        return 0;
    vertex polygons[2][POLYGON_MOST_CORNERS];
    for (int i = 0; i < 3; i++)
        polygons[0][i] = (vertex){{points[i].x, points[i].y, points[i].z, i == 1, i == 2}, i};
    unsigned any_outside = a | b | c;
    int count = 3, current = 0;
    for (int plane = 0; plane < PLANES && count > 0; plane++)
        if (any_outside >> plane & 1) {
            count = clip_to_plane(cone, plane, polygons[current], count, polygons[!current]);
            current = !current;
        }
    for (int i = 0; i < count; i++) {
        const double *at = polygons[current][i].values;
        if (!(at[2] > LEAST_Z))
            return -1;
        float w = 1 / (float)at[2];
        corners[i] = (polygon_corner){
            (float)at[0] * w, (float)at[1] * w, w, {{(float)at[3], (float)at[4]}}, polygons[current][i].edge};
    }
    return count;
}

int cone_plane(const vec3s points[3], vec2s *slope) {
    const vec3s a = points[0], b = points[1], c = points[2];
    double ex = (double)b.x - a.x, ey = (double)b.y - a.y, ez = (double)b.z - a.z;
    double fx = (double)c.x - a.x, fy = (double)c.y - a.y, fz = (double)c.z - a.z;
    double nx = ey * fz - ez * fy, ny = ez * fx - ex * fz, nz = ex * fy - ey * fx;
    double offset = nx * a.x + ny * a.y + nz * a.z;
    *slope = glms_vec2_zero();
    if (!(fabs(offset) > (fabs(nx) + fabs(ny)) * LEAST_Z))
        return 0;
    *slope = (vec2s){{(float)(nx / offset), (float)(ny / offset)}};
    return offset < 0 ? 1 : -1;
}
