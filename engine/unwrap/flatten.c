#include "unwrap/flatten.h"

#include <stdlib.h>

// Where a point lies in the chart that is being unrolled. Doubles, since each triangle builds on the one before.
typedef struct spot {
    double x, y;
    uint32_t stamp; // the chart's `first` plus 1
} spot;

static double dot(vec3s a, vec3s b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// How a chart looks along an axis.
typedef struct view {
    vec3s axis;
    double least, mean; // cosines
} view;

static view view_along(const sheet *sheet, chart of, vec3s axis) {
    double least = 1, seen = 0, area = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        uint32_t t = sheet->order[i];
        double cosine = dot(sheet->normals[t], axis);
        least = flat_min(least, cosine);
        seen += cosine * sheet->areas[t];
        area += sheet->areas[t];
    }
    return (view){axis, least, seen / area};
}

// Along the mean normal, unless that foreshortens some triangle too much.
static view best_view(const sheet *sheet, chart of, vec3s axis) {
    vec3s sum = v3(0, 0, 0);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        sum = v3_step(sum, sheet->normals[sheet->order[i]], sheet->areas[sheet->order[i]]);
    view mean = view_along(sheet, of, v3_unit(sum));
    return mean.least * SHEET_STRETCH * SHEET_STRETCH > 1.008 ? mean : view_along(sheet, of, axis);
}

// Scales the picture up to the chart's true area, as far as the stretch allows.
static void project(sheet *sheet, chart of, view seen) {
    double scale = flat_min(flat_max(1 / sqrt(seen.mean), 1.004 / (SHEET_STRETCH * seen.least)), SHEET_STRETCH / 1.004);
    vec3s origin = sheet->points[sheet->corners[sheet->order[of.first] * 3]];
    vec3s helper = fabsf(seen.axis.y) < 0.83f ? v3(0, 1, 0) : v3(0, 0, -1);
    vec3s right = v3_unit(glms_vec3_cross(helper, seen.axis)), up = glms_vec3_cross(seen.axis, right);
    double x = dot(origin, right), y = dot(origin, up);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        for (uint32_t c = sheet->order[i] * 3; c < sheet->order[i] * 3 + 3; c++) {
            vec3s p = sheet->points[sheet->corners[c]];
            sheet->uvs[c] = flat_point((dot(p, right) - x) * scale, (dot(p, up) - y) * scale);
        }
}

// Places the corner that has no spot yet, if there is one, at its true distances from the edge opposite.
static void place_apex(const sheet *sheet, uint32_t triangle, spot *spots, uint32_t stamp) {
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        uint32_t apex = sheet->corners[c], from = sheet->corners[flat_next(c)];
        uint32_t to = sheet->corners[flat_next(flat_next(c))];
        if (spots[apex].stamp == stamp)
            continue;
        flat_shape shape = flat_shape_at(sheet->points, (uint32_t[]){from, to, apex});
        double x = spots[to].x - spots[from].x, y = spots[to].y - spots[from].y, length = sqrt(x * x + y * y);
        spots[apex] = (spot){spots[from].x + (x * shape.along - y * shape.height) / length,
                             spots[from].y + (y * shape.along + x * shape.height) / length, stamp};
    }
}

// False as soon as a triangle would be stretched by more than `limit`. The chart is in breadth-first order, so each
// triangle has an edge in place.
static bool unroll(sheet *sheet, chart of, spot *spots, double limit) {
    uint32_t stamp = of.first + 1, *start = sheet->corners + sheet->order[of.first] * 3;
    spots[start[0]] = (spot){0, 0, stamp};
    spots[start[1]] = (spot){sheet_shape(sheet, sheet->order[of.first]).base, 0, stamp};
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        uint32_t t = sheet->order[i];
        place_apex(sheet, t, spots, stamp);
        for (uint32_t c = t * 3; c < t * 3 + 3; c++)
            sheet->uvs[c] = flat_point(spots[sheet->corners[c]].x, spots[sheet->corners[c]].y);
        flat_shape shape = sheet_shape(sheet, t);
        flat_stretch stretch = flat_stretch_of(&shape, sheet->uvs + t * 3);
        if (stretch.least * limit < 1 || stretch.most > limit)
            return false;
    }
    return true;
}

// Keeps a hairline's length, and gives it a thickness that float UVs can hold.
static void thicken(sheet *sheet, uint32_t triangle) {
    uint32_t longest = triangle * 3;
    float lengths[3];
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        lengths[c % 3] =
            glms_vec3_distance(sheet->points[sheet->corners[c]], sheet->points[sheet->corners[flat_next(c)]]);
        longest = lengths[c % 3] > lengths[longest % 3] ? c : longest;
    }
    uint32_t apex = flat_next(flat_next(longest));
    sheet->uvs[longest] = flat_point(0, 0);
    sheet->uvs[flat_next(longest)] = flat_point(flat_max(lengths[longest % 3], sheet->thin), 0);
    sheet->uvs[apex] = flat_point(lengths[apex % 3], sheet->thin);
}

static void flatten(sheet *sheet, chart of, vec3s axis, spot *spots) {
    if (sheet_is_hairline(sheet, sheet->order[of.first])) {
        thicken(sheet, sheet->order[of.first]);
        return;
    }
    view seen = best_view(sheet, of, axis);
    if (seen.least > 0.9995 || !unroll(sheet, of, spots, flat_min(1 / sqrt(seen.least), 1.1)))
        project(sheet, of, seen);
}

bool flatten_patches(sheet *sheet, const vec3s *axes) {
    spot *spots = calloc(sheet->point_count, sizeof *spots);
    if (!spots)
        return false;
    for (size_t i = 0; i < sheet->charts.count; i++)
        flatten(sheet, sheet->charts.items[i], axes[i], spots);
    free(spots);
    return true;
}
