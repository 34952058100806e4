// A painter that shares nothing with the engine: the formula in double precision, and a ray cast against every
// triangle. It paints chosen points of a world's objects.
#pragma once

#include "support/props.h"

typedef struct point {
    double x, y, z;
} point;

static inline point add(point a, point b, double scale) {
    return (point){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline point unit(point a) {
    return add((point){0}, a, 1 / sqrt(dot(a, a)));
}

static inline point point_of(const float *values) {
    return (point){values[0], values[1], values[2]};
}

static inline point turned(sb_quat q, point p) {
    point axis = {q.x, q.y, q.z}, twice = add((point){0}, cross(axis, p), 2);
    return add(add(p, twice, q.w), cross(axis, twice), 1);
}

static inline point placed(sb_pose pose, point p) {
    return add(turned(pose.rotation, p), (point){pose.position.x, pose.position.y, pose.position.z}, 1);
}

// The centre of one texel.
typedef struct sample {
    const sb_object_info *object;
    int x, y;
    point position, normal, face; // in the object's space
    double paint[4];
    bool doubtful, hidden; // it lay near a shadow's edge; it lay in a shadow
} sample;

enum { ORACLE_MOST = 4096 };

typedef struct oracle {
    sample samples[ORACLE_MOST];
    point triangles[ORACLE_MOST][3];
    int sample_count, triangle_count;
    double margin; // how near a shadow's edge is doubtful
} oracle;

// Adds the texels of a grid with this step whose centres are in the triangle.
static inline void oracle_sample_triangle(oracle *oracle, const sb_object_info *object, const uint32_t *v, int step) {
    const sb_geometry *geometry = object->geometry;
    point uv[3], p[3];
    for (int i = 0; i < 3; i++) {
        uv[i] = (point){(double)geometry->paint_uvs[2 * v[i]] * object->width,
                        (double)geometry->paint_uvs[2 * v[i] + 1] * object->height, 0};
        p[i] = point_of(&geometry->positions[3 * v[i]]);
    }
    double whole = cross(add(uv[1], uv[0], -1), add(uv[2], uv[0], -1)).z;
    for (int y = step / 2; y < object->height; y += step)
        for (int x = step / 2; x < object->width; x += step) {
            sample made = {.object = object, .x = x, .y = y};
            point center = {x + 0.5, y + 0.5, 0};
            bool inside = true;
            for (int i = 0; i < 3; i++) {
                double weight = cross(add(uv[(i + 1) % 3], center, -1), add(uv[(i + 2) % 3], center, -1)).z / whole;
                inside &= weight > 1e-6;
                made.position = add(made.position, p[i], weight);
                made.normal = add(made.normal, point_of(&geometry->normals[3 * v[i]]), weight);
            }
            if (!inside)
                continue;
            made.normal = unit(made.normal);
            made.face = unit(cross(add(p[1], p[0], -1), add(p[2], p[0], -1)));
            assert_true(oracle->sample_count < ORACLE_MOST);
            oracle->samples[oracle->sample_count++] = made;
        }
}

static inline void oracle_sample(oracle *oracle, const sb_object_info *object, int step) {
    for (uint32_t t = 0; t < object->geometry->triangle_count; t++)
        oracle_sample_triangle(oracle, object, &object->geometry->indices[3 * t], step);
}

static inline void oracle_gather(oracle *oracle, const sb_world *world, point origin) {
    oracle->triangle_count = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *object = sb_object_get_info(world, sb_object_at(world, i));
        for (uint32_t t = 0; t < object->geometry->triangle_count; t++, oracle->triangle_count++)
            for (int c = 0; c < 3; c++) {
                point corner = point_of(&object->geometry->positions[3 * object->geometry->indices[3 * t + c]]);
                oracle->triangles[oracle->triangle_count][c] = add(placed(object->pose, corner), origin, -1);
            }
    }
}

static inline bool oracle_blocked(const oracle *oracle, point offset) {
    for (int t = 0; t < oracle->triangle_count; t++) {
        const point *c = oracle->triangles[t];
        double a = dot(offset, cross(c[1], c[2])), volume = dot(c[0], cross(c[1], c[2]));
        if (a * volume < 0)
            continue;
        double b = dot(offset, cross(c[2], c[0])), d = dot(offset, cross(c[0], c[1]));
        if (b * volume >= 0 && d * volume >= 0 && fabs(volume) < 0.9999 * fabs(a + b + d))
            return true;
    }
    return false;
}

static inline double oracle_linear(sb_color color, int channel) {
    double value = (color >> (16 - 8 * channel) & 255) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static inline void oracle_spray(oracle *oracle, const sb_world *world, const sb_event *ray) {
    point origin = {ray->from.x, ray->from.y, ray->from.z}, axis = unit((point){ray->dir.x, ray->dir.y, ray->dir.z});
    oracle_gather(oracle, world, origin);
    for (sample *s = oracle->samples; s < oracle->samples + oracle->sample_count; s++) {
        point offset = add(placed(s->object->pose, s->position), origin, -1);
        point normal = turned(s->object->pose.rotation, s->normal), face = turned(s->object->pose.rotation, s->face);
        double z = dot(offset, axis), radius = z * tan(ray->angle * PROPS_PI / 180);
        double rho2 = (dot(offset, offset) - z * z) / (radius * radius), facing = -dot(unit(offset), face);
        if (z <= 0 || z >= ray->range || rho2 >= 1 || facing <= 0)
            continue;
        bool blocked = oracle_blocked(oracle, offset);
        point across = unit(cross(face, (point){0.36, 0.48, 0.8}));
        for (int i = 0; i < 8; i++) {
            point aside =
                add(add((point){0}, across, cos(i * PROPS_PI / 4)), cross(face, across), sin(i * PROPS_PI / 4));
            s->doubtful |= oracle_blocked(oracle, add(offset, aside, oracle->margin / fmax(facing, 0.3))) != blocked;
        }
        s->doubtful |= fmin(facing, -dot(unit(offset), normal)) < 0.25 && dot(normal, face) < 0.99999;
        s->hidden |= blocked;
        double film = ray->amount * 3 / (PROPS_PI * radius * radius) * (1 - rho2) * (1 - rho2) *
                      fmax(0, -dot(offset, normal)) / z * fmin(1, (ray->range - z) / (0.25 * ray->range));
        for (int c = 0; c < 4 && !blocked; c++)
            s->paint[c] += (1 - exp(-film)) * ((c == 3 ? 1 : oracle_linear(ray->color, c)) - s->paint[c]);
    }
}
