#include "bake/coverage.h"

#include "base/color.h"
#include "scene/shape.h"

#include <string.h>

// A triangle that is clipped by a page's four sides.
enum { MOST_CORNERS = 7 };

color_range coverage_range(sb_color color, float tolerance) {
    color_range range;
    for (int c = 0; c < 3; c++) {
        range.low[c] = color_to_linear(color_channel(color, c) - tolerance - 0.5f / 255);
        range.high[c] = color_to_linear(color_channel(color, c) + tolerance + 0.5f / 255);
    }
    return range;
}

typedef struct counter {
    const surface *surface;
    const uint16_t *texels;
    const reach_mask *unreached;
    const coverage_colors *colors;
    vec2s origin, last; // the page's first texel in the canvas, and its last in the page
    vec2s low, high;    // its sides, from its origin; those on the canvas's edge are far away, for UVs that leave it
    double areas[COVERAGE_AREAS], total;
} counter;

uint32_t coverage_match(const coverage_colors *colors, const uint16_t texel[4]) {
    for (uint32_t i = 0; i < colors->count && texel[3] >= colors->least_cover; i++) {
        const color_range *range = &colors->ranges[i];
        bool within = true;
        for (int c = 0; c < 3; c++)
            within &= (float)texel[c] >= range->low[c] * (float)texel[3] &&
                      (float)texel[c] <= range->high[c] * (float)texel[3];
        if (within)
            return i;
    }
    return colors->count;
}

// A colour, the number of colours, or COVERAGE_UNREACHED.
static uint32_t color_at(const counter *counter, vec2s at) {
    int x = (int)glm_clamp(at.x, 0, counter->last.x), y = (int)glm_clamp(at.y, 0, counter->last.y);
    if (counter->unreached && reach_mask_has(counter->unreached, x, y))
        return COVERAGE_UNREACHED;
    return counter->texels ? coverage_match(counter->colors, counter->texels + 4 * (y * PAGE_SIDE + x))
                           : counter->colors->count;
}

// One step of Sutherland-Hodgman clipping: it keeps what has `sign` × (coordinate − `limit`) at 0 or more.
static int clip(vec2s *corners, int count, int axis, float limit, float sign) {
    vec2s kept[MOST_CORNERS + 1];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count < MOST_CORNERS; i++) {
        vec2s a = corners[i], b = corners[(i + 1) % count];
        float a_by = sign * (a.raw[axis] - limit), b_by = sign * (b.raw[axis] - limit);
        if (a_by >= 0)
            kept[kept_count++] = a;
        if ((a_by >= 0) != (b_by >= 0))
            kept[kept_count++] = glms_vec2_lerp(a, b, a_by / (a_by - b_by));
    }
    kept_count = kept_count < MOST_CORNERS ? kept_count : MOST_CORNERS;
    memcpy(corners, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

// Tries points that are spread evenly over a triangle of the page, about one to four texels.
static void sample(counter *counter, vec2s first, vec2s a, vec2s b, double area) {
    int points = 1 + (int)(glm_min(fabsf(glms_vec2_cross(a, b)), 2 * PAGE_TEXELS) / 8), hits[COVERAGE_AREAS] = {0};
    double s = 1.0 / 3, t = 1.0 / 3;
    for (int i = 0; i < points && (counter->texels || counter->unreached); i++) {
        float along_a = (float)(s + t > 1 ? 1 - s : s), along_b = (float)(s + t > 1 ? 1 - t : t);
        hits[color_at(counter,
                      (vec2s){{first.x + a.x * along_a + b.x * along_b, first.y + a.y * along_a + b.y * along_b}})]++;
        s += s < 1 - 0.7548776662 ? 0.7548776662 : 0.7548776662 - 1;
        t += t < 1 - 0.5698402910 ? 0.5698402910 : 0.5698402910 - 1;
    }
    counter->total += area;
    for (uint32_t i = 0; i < COVERAGE_AREAS; i++)
        counter->areas[i] += area * hits[i] / points;
}

static void count_triangle(void *user, uint32_t triangle) {
    counter *counter = user;
    vec2s c[MOST_CORNERS];
    texel_map_corners(counter->surface, triangle, c);
    for (int i = 0; i < 3; i++)
        c[i] = glms_vec2_sub(c[i], counter->origin);
    vec2s low = glms_vec2_minv(c[0], glms_vec2_minv(c[1], c[2])),
          high = glms_vec2_maxv(c[0], glms_vec2_maxv(c[1], c[2]));
    if (high.x < counter->low.x || high.y < counter->low.y || low.x >= counter->high.x || low.y >= counter->high.y)
        return;
    vec3s face = mesh_face(&counter->surface->mesh, triangle);
    double area = glms_vec3_dot(face, v3_unit(face)) / 2;
    double twice = fabs(((double)c[1].x - c[0].x) * ((double)c[2].y - c[0].y) -
                        ((double)c[1].y - c[0].y) * ((double)c[2].x - c[0].x));
    // A triangle with no area on the canvas belongs to the page of its first corner.
    if (twice < 1e-4) {
        if (c[0].x >= counter->low.x && c[0].y >= counter->low.y && c[0].x < counter->high.x &&
            c[0].y < counter->high.y) {
            counter->areas[color_at(counter, c[0])] += area;
            counter->total += area;
        }
        return;
    }
    int count = 3;
    for (int axis = 0; axis < 2; axis++)
        count = clip(c, clip(c, count, axis, counter->low.raw[axis], 1), axis, counter->high.raw[axis], -1);
    for (int i = 2; i < count; i++) {
        vec2s a = glms_vec2_sub(c[i - 1], c[0]), b = glms_vec2_sub(c[i], c[0]);
        sample(counter, c[0], a, b, area * fabsf(glms_vec2_cross(a, b)) / twice);
    }
}

coverage_areas coverage_count(const shape *shape, uint32_t page, const uint16_t *texels, const reach_mask *unreached,
                              const coverage_colors *colors) {
    const texel_map *map = &shape->texel_map;
    const float far = 1e9f;
    const surface *surface = &shape->surface;
    int x = (int)page % map->tiles_x, y = (int)page / map->tiles_x;
    counter counter = {.surface = surface,
                       .texels = texels,
                       .unreached = unreached,
                       .colors = colors,
                       .origin = {{(float)(x * PAGE_SIDE), (float)(y * PAGE_SIDE)}},
                       .low = {{x == 0 ? -far : 0, y == 0 ? -far : 0}},
                       .high = {{x + 1 == map->tiles_x ? far : PAGE_SIDE, y + 1 == map->tiles_y ? far : PAGE_SIDE}}};
    counter.last = (vec2s){{glm_min((float)surface->width - counter.origin.x, PAGE_SIDE) - 1,
                            glm_min((float)surface->height - counter.origin.y, PAGE_SIDE) - 1}};
    texel_map_visit(map, x, y, count_triangle, &counter);
    coverage_areas found = {0};
    counter.areas[COVERAGE_REACHED] = fmax(counter.total - counter.areas[COVERAGE_UNREACHED], 0);
    for (uint32_t i = 0; i < COVERAGE_AREAS; i++)
        if (i < colors->count || i >= COVERAGE_REACHED)
            found.areas[i] = (int64_t)(fmin(counter.areas[i] / surface->area, 2) * COVERAGE_WHOLE);
    return found;
}
