#include "unwrap/chart_mesh.h"

#include "base/memory.h"
#include "unwrap/bucket_sort.h"

// Cosines of the angle between a region's axis and its normals. A region grows to about 41 degrees (CORE), and may go
// to about 50 (LIMIT) when it absorbs a smaller neighbour.
#define CORE 0.757f
#define LIMIT ((float)(1.008 / (CHART_MESH_STRETCH * CHART_MESH_STRETCH)))

// A region with this share of the area and this many triangles is never dissolved: trying is slow, and seldom works.
#define LARGE_SHARE 0.02
enum { LARGE_COUNT = 1000 };

enum { MAX_RECENTRINGS = 3, DISSOLVING_PASSES = 2 };

typedef struct region {
    vec3s axis;
    uint32_t seed, count; // as it grew; the count is 0 once it is dissolved
} region;

typedef struct grower {
    chart_mesh *mesh;
    uint32_t *labels; // each triangle's region
    uint32_t *taken;  // scratch
    ARRAY(region) regions;
} grower;

typedef struct growth {
    uint32_t count; // triangles, which the mesh's queue lists
    double area;
    vec3s mean; // of the normals
} growth;

static uint32_t neighbour(const chart_mesh *mesh, uint32_t corner) {
    return mesh->twins[corner] == PLANAR_NONE ? PLANAR_NONE : mesh->twins[corner] / 3;
}

// Labels the free triangles around the seed that face along the axis.
static growth grow(grower *g, uint32_t seed, vec3s axis) {
    const chart_mesh *mesh = g->mesh;
    uint32_t *queue = mesh->queue, label = (uint32_t)g->regions.count;
    growth grown = {0};
    double sum[3] = {0, 0, 0};
    g->labels[queue[grown.count++] = seed] = label;
    for (uint32_t at = 0; at < grown.count; at++) {
        uint32_t t = queue[at];
        grown.area += mesh->areas[t];
        for (uint32_t i = 0; i < 3; i++) {
            sum[i] += (double)mesh->normals[t].raw[i] * mesh->areas[t];
            uint32_t next = neighbour(mesh, t * 3 + i);
            if (next != PLANAR_NONE && g->labels[next] == PLANAR_NONE &&
                glms_vec3_dot(mesh->normals[next], axis) > CORE)
                g->labels[queue[grown.count++] = next] = label;
        }
    }
    grown.mean = v3_unit(v3((float)sum[0], (float)sum[1], (float)sum[2]));
    return grown;
}

static void set_labels(grower *g, const uint32_t *triangles, uint32_t count, uint32_t label) {
    for (uint32_t i = 0; i < count; i++)
        g->labels[triangles[i]] = label;
}

// Turns the axis to the region's mean normal for as long as that makes the region larger.
static bool add_region(grower *g, uint32_t seed) {
    vec3s axis = g->mesh->normals[seed];
    growth grown = grow(g, seed, axis);
    for (int i = 0; i < MAX_RECENTRINGS && grown.count > 1 && glms_vec3_dot(grown.mean, axis) < 0.998f; i++) {
        set_labels(g, g->mesh->queue, grown.count, PLANAR_NONE);
        growth moved = grow(g, seed, grown.mean);
        if (moved.area < grown.area * 0.999) {
            set_labels(g, g->mesh->queue, moved.count, PLANAR_NONE);
            grown = grow(g, seed, axis);
            break;
        }
        axis = grown.mean;
        grown = moved;
    }
    return array_push(&g->regions, (region){axis, seed, grown.count});
}

// Lists the region's triangles in the mesh's queue, and returns how many; or 0 on passing `most`.
static uint32_t list_members(grower *g, uint32_t label, uint32_t most) {
    const chart_mesh *mesh = g->mesh;
    uint32_t *queue = mesh->queue, count = 0;
    mesh->flags[queue[count++] = g->regions.items[label].seed] = 1;
    for (uint32_t at = 0; at < count && count <= most; at++)
        for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++) {
            uint32_t next = neighbour(mesh, c);
            if (next != PLANAR_NONE && g->labels[next] == label && !mesh->flags[next])
                mesh->flags[queue[count++] = next] = 1;
        }
    for (uint32_t i = 0; i < count; i++)
        mesh->flags[queue[i]] = 0;
    return count <= most ? count : 0;
}

// Of the regions beside a triangle, other than its own, the one whose axis suits it best; PLANAR_NONE if none does.
static uint32_t best_neighbour(const grower *g, uint32_t triangle) {
    uint32_t chosen = PLANAR_NONE;
    float best = LIMIT;
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        uint32_t next = neighbour(g->mesh, c);
        if (next == PLANAR_NONE || g->labels[next] == g->labels[triangle])
            continue;
        float fit = glms_vec3_dot(g->mesh->normals[triangle], g->regions.items[g->labels[next]].axis);
        if (fit > best + 1e-3f)
            best = fit, chosen = g->labels[next];
    }
    return chosen;
}

static void offer(grower *g, uint32_t triangle, uint32_t *taken_count) {
    uint32_t chosen = best_neighbour(g, triangle);
    if (chosen != PLANAR_NONE)
        g->labels[g->taken[(*taken_count)++] = triangle] = chosen;
}

// Shares a region out among its neighbours, if between them they can take all of it.
static void dissolve(grower *g, uint32_t label) {
    region *own = &g->regions.items[label];
    // A region that has absorbed much more than it began with stays, or a chain of them could take quadratic time.
    uint32_t count = own->count ? list_members(g, label, own->count * 3 + 32) : 0, taken = 0;
    for (uint32_t i = 0; i < count; i++)
        g->mesh->flags[g->mesh->queue[i]] = best_neighbour(g, g->mesh->queue[i]) != PLANAR_NONE;
    for (uint32_t i = 0; i < count; i++)
        if (g->mesh->flags[g->mesh->queue[i]]) {
            g->mesh->flags[g->mesh->queue[i]] = 0;
            offer(g, g->mesh->queue[i], &taken);
        }
    for (uint32_t at = 0; at < taken; at++)
        for (uint32_t c = g->taken[at] * 3; c < g->taken[at] * 3 + 3; c++) {
            uint32_t next = neighbour(g->mesh, c);
            if (next != PLANAR_NONE && g->labels[next] == label)
                offer(g, next, &taken);
        }
    if (taken < count)
        set_labels(g, g->taken, taken, label);
    else if (count > 0)
        own->count = 0;
}

static bool dissolve_smallest_first(grower *g) {
    uint32_t count = (uint32_t)g->regions.count, *order = memory_calloc(count, sizeof *order);
    float *areas = memory_calloc(count, sizeof *areas);
    for (uint32_t t = 0; areas && t < g->mesh->triangle_count; t++)
        areas[g->labels[t]] += g->mesh->areas[t];
    bool ok = order && areas && bucket_sort_descending(areas, count, order);
    for (uint32_t i = count; ok && i-- > 0;)
        if (areas[order[i]] < LARGE_SHARE * g->mesh->area || g->regions.items[order[i]].count < LARGE_COUNT)
            dissolve(g, order[i]);
    memory_free(order);
    memory_free(areas);
    return ok;
}

static bool label_triangles(grower *g) {
    chart_mesh *mesh = g->mesh;
    if (!bucket_sort_descending(mesh->areas, mesh->triangle_count, mesh->order))
        return false;
    set_labels(g, mesh->order, mesh->triangle_count, PLANAR_NONE);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (g->labels[mesh->order[i]] == PLANAR_NONE && !add_region(g, mesh->order[i]))
            return false;
    for (int pass = 0; pass < DISSOLVING_PASSES; pass++)
        if (!dissolve_smallest_first(g))
            return false;
    for (uint32_t c = 0; c < mesh->triangle_count * 3; c++) {
        uint32_t next = neighbour(mesh, c);
        mesh->links[c] = next != PLANAR_NONE && g->labels[next] == g->labels[c / 3] ? mesh->twins[c] : PLANAR_NONE;
    }
    return chart_mesh_list_charts(mesh);
}

vec3s *chart_grow_all(chart_mesh *mesh) {
    grower g = {.mesh = mesh,
                .labels = memory_calloc(mesh->triangle_count, sizeof(uint32_t)),
                .taken = memory_calloc(mesh->triangle_count, sizeof(uint32_t))};
    vec3s *axes = g.labels && g.taken && label_triangles(&g) ? memory_calloc(mesh->charts.count, sizeof *axes) : NULL;
    for (size_t i = 0; axes && i < mesh->charts.count; i++)
        axes[i] = g.regions.items[g.labels[mesh->order[mesh->charts.items[i].first]]].axis;
    memory_free(g.labels);
    memory_free(g.taken);
    memory_free(g.regions.items);
    return axes;
}
