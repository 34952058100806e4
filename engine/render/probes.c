#include "render/probes.h"

#include "base/memory.h"

#include <string.h>

enum { BOUNCES = 3, MARGIN = 2, LONGEST_SIDE = 128 };

bool probes_start(probes *probes, box bounds, int wanted) {
    vec3s extent = glms_vec3_sub(bounds.high, bounds.low);
    *probes = (struct probes){.spacing = glms_vec3_max(extent) / LONGEST_SIDE};
    do {
        probes->spacing *= 1.03f;
        probes->count = 1;
        for (int axis = 0; axis < 3; axis++) {
            probes->size[axis] = (int)(extent.raw[axis] / probes->spacing) + 2 * MARGIN;
            probes->count *= (size_t)probes->size[axis];
        }
    } while (probes->count > (size_t)wanted);
    for (int axis = 0; axis < 3; axis++)
        probes->origin.raw[axis] = box_center(bounds).raw[axis] - probes->spacing * (float)(probes->size[axis] - 1) / 2;
    probes->items = memory_calloc(probes->count, sizeof *probes->items);
    probes->light = memory_calloc(probes->count * 6, sizeof *probes->light);
    return probes->items && probes->light;
}

void probes_free(probes *probes) {
    memory_free(probes->items);
    memory_free(probes->light);
}

static ptrdiff_t stride(const probes *probes, int axis) {
    return axis == 0 ? 1 : axis == 1 ? probes->size[0] : probes->size[0] * probes->size[1];
}

typedef struct occluder {
    vec3s corners[3]; // in steps of the grid
    vec3s normal, color;
    bool two_sided;
    probes_sunlight *sunlight;
    const void *user;
} occluder;

// A link between two neighbouring probes is tested along four parallel lines. This records that the triangle crosses
// line number `line` at `point`.
static void close_link(probes *probes, const occluder *triangle, int axis, int line, vec3s point) {
    ptrdiff_t index = 0;
    for (int i = 0; i < 3; i++)
        index += stride(probes, i) * (int)(point.raw[i] + (i == axis ? 1 : 0.5f));
    probes->items[index].closed[axis] |= (uint8_t)(1 << line);
    for (int back = 0; back < (triangle->two_sided ? 2 : 1); back++) {
        vec3s normal = glms_vec3_scale(triangle->normal, back ? -1 : 1);
        bool negative = normal.raw[axis] < 0;
        struct probe_wall *wall = &probes->items[index - negative * stride(probes, axis)].walls[axis * 2 + negative];
        wall->color = glms_vec3_add(wall->color, triangle->color);
        wall->sunlit += triangle->sunlight(triangle->user, v3_step(probes->origin, point, probes->spacing), normal);
        wall->crossings++;
    }
}

// The lines lie a quarter of a step to either side of each probe. Finds the first and last that reach the triangle.
static void line_range(const probes *probes, const vec3s *corners, int axis, int range[2]) {
    float a = corners[0].raw[axis], b = corners[1].raw[axis], c = corners[2].raw[axis];
    float end = (float)probes->size[axis] * 2;
    range[0] = (int)ceilf(glm_clamp(glm_min(a, glm_min(b, c)) * 2 + 0.5f, 0, end));
    range[1] = (int)floorf(glm_clamp(glm_max(a, glm_max(b, c)) * 2 + 0.5f, -1, end - 1));
}

static void cross_axis(probes *probes, const occluder *triangle, int axis) {
    const vec3s *corners = triangle->corners;
    int u = (axis + 1) % 3, v = (axis + 2) % 3, columns[2], rows[2];
    vec3s first = glms_vec3_sub(corners[1], corners[0]), second = glms_vec3_sub(corners[2], corners[0]);
    float area = first.raw[u] * second.raw[v] - first.raw[v] * second.raw[u];
    if (fabsf(triangle->normal.raw[axis]) < 1e-3f || area == 0)
        return;
    line_range(probes, corners, u, columns);
    line_range(probes, corners, v, rows);
    for (int row = rows[0]; row <= rows[1]; row++)
        for (int column = columns[0]; column <= columns[1]; column++) {
            vec3s point;
            point.raw[u] = (float)column / 2 - 0.25f;
            point.raw[v] = (float)row / 2 - 0.25f;
            float x = point.raw[u] - corners[0].raw[u], y = point.raw[v] - corners[0].raw[v];
            float s = (x * second.raw[v] - y * second.raw[u]) / area, t = (y * first.raw[u] - x * first.raw[v]) / area;
            point.raw[axis] = corners[0].raw[axis] + s * first.raw[axis] + t * second.raw[axis];
            if (s >= -1e-4f && t >= -1e-4f && s + t <= 1.0001f && point.raw[axis] >= 0 &&
                point.raw[axis] < (float)probes->size[axis] - 1.001f)
                close_link(probes, triangle, axis, column % 2 + row % 2 * 2, point);
        }
}

void probes_add_triangle(probes *probes, const vec3s corners[3], vec3s color, bool two_sided, probes_sunlight *sunlight,
                         const void *user) {
    occluder triangle = {.color = color, .two_sided = two_sided, .sunlight = sunlight, .user = user};
    for (int i = 0; i < 3; i++)
        triangle.corners[i] = glms_vec3_divs(glms_vec3_sub(corners[i], probes->origin), probes->spacing);
    triangle.normal = v3_unit(v3_face(triangle.corners[0], triangle.corners[1], triangle.corners[2]));
    for (int axis = 0; axis < 3; axis++)
        cross_axis(probes, &triangle, axis);
}

// Each octant has three directions, as in the S4 quadrature. These are their cosines with the axes.
#define MAJOR_COSINE 0.869f
#define MINOR_COSINE 0.35f
#define COSINE_SUM (MAJOR_COSINE + 2 * MINOR_COSINE)

typedef struct transport {
    vec4s *glow;       // for each probe and side, the light that surfaces send in, times the share that they block
    float *open;       // for each probe and side, the share of the link that is not blocked
    vec4s (*beams)[3]; // for each probe, the light that travels in the octant's directions
} transport;

static vec4s weigh(const vec4s values[3], int major_axis) {
    vec4s sum = glms_vec4_add(glms_vec4_add(values[0], values[1]), values[2]);
    return glms_vec4_muladds(values[major_axis], (MAJOR_COSINE - MINOR_COSINE) / COSINE_SUM,
                             glms_vec4_scale(sum, MINOR_COSINE / COSINE_SUM));
}

// Turns the light of the last bounce into the walls' glow, and clears it.
static void reflect(probes *probes, const environment *environment, const transport *transport) {
    for (size_t i = 0; i < probes->count; i++)
        for (int side = 0; side < 6; side++) {
            size_t slot = (size_t)side * probes->count + i;
            size_t link = i + (size_t)(side % 2 * stride(probes, side / 2));
            float closed =
                link < probes->count ? (float)__builtin_popcount(probes->items[link].closed[side / 2]) / 4 : 0;
            const struct probe_wall *wall = &probes->items[i].walls[side];
            float share = 1 / glm_max(wall->crossings, 1);
            vec3s light = v3_step(glms_vec3(probes->light[slot]), environment->sun, wall->sunlit * share);
            transport->glow[slot] = glms_vec4(glms_vec3_scale(glms_vec3_mul(light, wall->color), share * closed), 0);
            transport->open[slot] = 1 - closed;
            probes->light[slot] = glms_vec4_zero();
        }
}

// The octant's bits say along which axes its light travels backwards.
static void sweep(probes *probes, const environment *environment, const transport *transport, int octant) {
    vec4s outside[3];
    size_t travelling[3], facing[3];
    ptrdiff_t steps[3], start = 0;
    for (int axis = 0; axis < 3; axis++) {
        int backwards = octant >> axis & 1;
        float height = (axis == 1 ? MAJOR_COSINE : MINOR_COSINE) * (octant & 2 ? 1.0f : -1.0f);
        outside[axis] = glms_vec4(environment_light_from(environment, v3(0, height, 0)), 1);
        travelling[axis] = (size_t)(axis * 2 + backwards) * probes->count;
        facing[axis] = (size_t)(axis * 2 + !backwards) * probes->count;
        steps[axis] = stride(probes, axis) * (1 - 2 * backwards);
        start += backwards * stride(probes, axis) * (probes->size[axis] - 1);
    }
    for (int z = 0; z < probes->size[2]; z++)
        for (int y = 0; y < probes->size[1]; y++)
            for (int x = 0; x < probes->size[0]; x++) {
                const int along[3] = {x, y, z};
                ptrdiff_t index = start + x * steps[0] + y * steps[1] + z * steps[2];
                vec4s arriving[3][3];
                for (int axis = 0; axis < 3; axis++) {
                    const vec4s *before = along[axis] ? transport->beams[index - steps[axis]] : outside;
                    size_t slot = travelling[axis] + (size_t)index;
                    for (int beam = 0; beam < 3; beam++)
                        arriving[beam][axis] =
                            glms_vec4_muladds(before[beam], transport->open[slot], transport->glow[slot]);
                }
                for (int beam = 0; beam < 3; beam++)
                    transport->beams[index][beam] = weigh(arriving[beam], beam);
                for (int axis = 0; axis < 3; axis++) {
                    vec4s *light = &probes->light[facing[axis] + (size_t)index];
                    *light = glms_vec4_muladds(weigh(transport->beams[index], axis), 0.25f, *light);
                }
            }
}

// A probe inside a wall is black, and would stain the surfaces near it. Each gets a share of its neighbours' light.
static void dilate_into_walls(probes *probes, vec4s *scratch) {
    const float share = 0.6f;
    ptrdiff_t total = (ptrdiff_t)probes->count * 6;
    memcpy(scratch, probes->light, (size_t)total * sizeof *scratch);
    for (ptrdiff_t i = 0; i < total; i++)
        for (int side = 0; side < 6; side++) {
            ptrdiff_t next = i + stride(probes, side / 2) * (side % 2 ? -1 : 1);
            if (next >= 0 && next < total)
                probes->light[i] = glms_vec4_maxv(probes->light[i], glms_vec4_scale(scratch[next], share));
        }
}

// Evens out the level of the light, and its colour.
static void adapt(probes *probes, const environment *environment) {
    const float middle = 0.5f * environment->daylight, adaptation = environment->adaptation;
    for (size_t i = 0; i < probes->count; i++) {
        float level = 0.02f * environment->daylight;
        for (size_t side = 0; side < 6; side++)
            level += probes->light[side * probes->count + i].y / 6;
        float gain = powf(middle / level, adaptation);
        for (size_t side = 0; side < 6; side++) {
            vec4s *light = &probes->light[side * probes->count + i];
            vec3s paler = glms_vec3_lerp(glms_vec3(*light), glms_vec3_fill(light->y), adaptation * 0.6f);
            *light = glms_vec4(glms_vec3_scale(paler, gain), light->w);
        }
    }
}

bool probes_light(probes *probes, const environment *environment) {
    transport transport = {memory_alloc(probes->count * 6 * sizeof(vec4s)),
                           memory_alloc(probes->count * 6 * sizeof(float)),
                           memory_calloc(probes->count, sizeof *transport.beams)};
    bool ready = transport.glow && transport.open && transport.beams;
    for (int bounce = 0; ready && bounce < BOUNCES; bounce++) {
        reflect(probes, environment, &transport);
        for (int octant = 0; octant < 8; octant++)
            sweep(probes, environment, &transport, octant);
    }
    if (ready) {
        adapt(probes, environment);
        dilate_into_walls(probes, transport.glow);
    }
    memory_free(transport.glow);
    memory_free(transport.open);
    memory_free(transport.beams);
    return ready;
}
