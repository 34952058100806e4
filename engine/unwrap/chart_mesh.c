#include "unwrap/chart_mesh.h"

#include "base/memory.h"
#include "unwrap/weld.h"

#include <string.h>

// Both are fractions of the model's size. Points closer than WELD are merged. THIN is the least thickness that float
// UVs can hold: about a dozen units in the last place, near 1.
#define WELD 2.5e-7
#define THIN 1.5e-6

// Works from the source's positions, so that a uniform scale changes no bit of the result.
static void place_points(chart_mesh *mesh, const struct mesh *source, vec3s scale, const uint32_t *sources) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < mesh->point_count; v++)
        bounds = box_add(bounds, source->positions[sources[v]]);
    double largest = glms_vec3_max(glms_vec3_abs(scale)), size = 0, centre[3], factors[3];
    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = scale.raw[axis] / largest;
        centre[axis] = ((double)bounds.low.raw[axis] + bounds.high.raw[axis]) / 2;
        size = planar_max(size, (bounds.high.raw[axis] - centre[axis]) * 2 * fabs(factors[axis]));
    }
    for (uint32_t v = 0; v < mesh->point_count; v++)
        for (int axis = 0; axis < 3; axis++)
            mesh->points[v].raw[axis] =
                (float)((source->positions[sources[v]].raw[axis] - centre[axis]) * factors[axis] / size);
    mesh->metres = size * largest;
}

static void measure_triangles(chart_mesh *mesh, double coarseness) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        planar_triangle shape = chart_mesh_triangle(mesh, t);
        mesh->normals[t] = shape.normal;
        mesh->areas[t] = (float)planar_triangle_area(&shape);
        mesh->area += mesh->areas[t];
        mesh->order[t] = t;
    }
    mesh->thin = THIN * coarseness * planar_max(1, sqrt(mesh->area));
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        if (mesh->areas[t] > mesh->thin) // no edge is longer than 2
            continue;
        planar_triangle shape = chart_mesh_triangle(mesh, t);
        if (planar_triangle_thickness(&shape) <= mesh->thin)
            mesh->normals[t] = v3(0, 0, 0);
    }
}

static bool weld(chart_mesh *mesh, const struct mesh *prepared, double coarseness) {
    uint32_t *numbers = weld_points(mesh->points, mesh->point_count, WELD);
    if (!numbers)
        return false;
    for (uint32_t c = 0; c < mesh->triangle_count * 3; c++)
        mesh->corners[c] = numbers[prepared->triangles[c / 3][c % 3]];
    memory_free(numbers);
    measure_triangles(mesh, coarseness);
    mesh->twins = weld_edges(mesh->corners, mesh->triangle_count, mesh->point_count, mesh->normals);
    for (uint32_t c = 0; mesh->twins && c < mesh->triangle_count * 3; c++)
        if (mesh->twins[c] != PLANAR_NONE && chart_mesh_is_sliver(mesh, c / 3)) {
            mesh->twins[mesh->twins[c]] = PLANAR_NONE;
            mesh->twins[c] = PLANAR_NONE;
        }
    return mesh->twins != NULL;
}

bool chart_mesh_start(chart_mesh *mesh, const struct mesh *source, vec3s scale, const surface *prepared,
                      double coarseness, vec2s *uvs) {
    uint32_t count = prepared->mesh.triangle_count;
    *mesh = (struct chart_mesh){.triangle_count = count,
                                .point_count = prepared->mesh.vertex_count,
                                .points = memory_calloc(prepared->mesh.vertex_count, sizeof(vec3s)),
                                .normals = memory_calloc(count, sizeof(vec3s)),
                                .areas = memory_calloc(count, sizeof(float)),
                                .order = memory_calloc(count, sizeof(uint32_t)),
                                .queue = memory_calloc(count, sizeof(uint32_t)),
                                .flags = memory_calloc(count, sizeof(uint8_t)),
                                .corners = memory_calloc(count, 3 * sizeof(uint32_t)),
                                .links = memory_calloc(count, 3 * sizeof(uint32_t)),
                                .uvs = uvs};
    if (!mesh->points || !mesh->normals || !mesh->areas || !mesh->order || !mesh->queue || !mesh->flags ||
        !mesh->corners || !mesh->links)
        return false;
    place_points(mesh, source, scale, prepared->sources);
    return weld(mesh, &prepared->mesh, coarseness);
}

void chart_mesh_end(chart_mesh *mesh) {
    memory_free(mesh->points);
    memory_free(mesh->normals);
    memory_free(mesh->areas);
    memory_free(mesh->order);
    memory_free(mesh->queue);
    memory_free(mesh->flags);
    memory_free(mesh->corners);
    memory_free(mesh->twins);
    memory_free(mesh->links);
    memory_free(mesh->charts.items);
}

bool chart_mesh_divide(chart_mesh *mesh, chart whole, chart_list *pieces) {
    uint32_t *members = mesh->order + whole.first, *queue = mesh->queue, end = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        if (mesh->flags[members[i]])
            continue;
        uint32_t start = end;
        mesh->flags[queue[end++] = members[i]] = 1;
        for (uint32_t at = start; at < end; at++)
            for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++)
                if (mesh->links[c] != PLANAR_NONE && !mesh->flags[mesh->links[c] / 3])
                    mesh->flags[queue[end++] = mesh->links[c] / 3] = 1;
        if (!array_push(pieces, (chart){whole.first + start, end - start}))
            return false;
    }
    for (uint32_t i = 0; i < whole.count; i++)
        mesh->flags[members[i] = queue[i]] = 0;
    return true;
}

bool chart_mesh_list_charts(chart_mesh *mesh) {
    mesh->charts.count = 0;
    return chart_mesh_divide(mesh, (chart){0, mesh->triangle_count}, &mesh->charts);
}

size_t chart_mesh_boundary(const chart_mesh *mesh, chart of, uint32_t *boundary) {
    size_t count = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        for (uint32_t c = mesh->order[i] * 3; c < mesh->order[i] * 3 + 3; c++)
            if (mesh->links[c] == PLANAR_NONE)
                boundary[count++] = c;
    return count;
}
