#include "unwrap/repack.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "unwrap/oriented_box.h"
#include "unwrap/pack.h"
#include "unwrap/weld.h"

// An island that is squeezed thin in its old layout gets less than its area, sooner than grow this much too long.
#define MAX_LENGTHENING 2.0
// No island's side is shorter than this share of the longest, so that the packer meets none that is a point.
#define LEAST_SIDE 1e-6

typedef struct island {
    double area, old_area;     // twice each, in square metres and in square texels
    double length, old_length; // of all its triangles' edges
    double scale;              // from old texels to the outlines' units
    oriented_box fitted;
    uint32_t first, count; // in `boundary`
} island;

typedef struct repacker {
    const mesh *mesh;
    const vec2s *texels;
    repacking *made;
    uint32_t *points;  // for each vertex, the first of its part with the same position and UV
    uint32_t *corners; // three points a triangle, turning from x towards y
    island *islands;
    uint32_t (*boundary)[2]; // the edges that have no neighbour, island by island
    vec2s (*edges)[2];       // the same, for the packer
    outline *outlines;
    packing packed;
} repacker;

// The table has room.
static uint32_t find_point(const repacker *r, hash_table *firsts, uint32_t vertex) {
    // Adding 0 turns -0 into 0.
    vec3s position = glms_vec3_adds(r->mesh->positions[vertex], 0);
    vec2s texel = glms_vec2_adds(r->texels[vertex], 0);
    uint64_t hash = hash_bytes(hash_bytes(0, &position, sizeof position), &texel, sizeof texel);
    hash_search search = hash_table_search(firsts, hash);
    for (uint32_t other; hash_table_next(&search, &other);)
        if (glms_vec3_eqv(position, r->mesh->positions[other]) && planar_same(texel, r->texels[other]))
            return other;
    hash_table_add(firsts, hash, vertex);
    return vertex;
}

static bool weld_part(repacker *r, mesh_part part) {
    hash_table firsts = {0};
    bool ok = true;
    for (uint32_t t = part.first; t < part.first + part.count && (ok = hash_table_reserve(&firsts, 3)); t++) {
        const uint32_t *v = r->mesh->triangles[t];
        bool mirrored = planar_cross(r->texels[v[0]], r->texels[v[1]], r->texels[v[2]]) < 0;
        for (uint32_t i = 0; i < 3; i++)
            r->corners[t * 3 + (mirrored ? 2 - i : i)] = r->points[v[i]] = find_point(r, &firsts, v[i]);
    }
    hash_table_free(&firsts);
    return ok;
}

static uint32_t find_root(uint32_t *parents, uint32_t point) {
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

// Triangles that have a point in common are of one island, so that no vertex needs two places.
static bool number_islands(repacker *r) {
    uint32_t count = r->mesh->vertex_count, *parents = memory_calloc(count, 2 * sizeof *parents);
    if (!parents)
        return false;
    uint32_t *numbers = parents + count; // for each root, its island plus 1
    for (uint32_t v = 0; v < count; v++)
        parents[v] = v;
    for (uint32_t c = 0; c < r->mesh->triangle_count * 3; c++) {
        uint32_t root = find_root(parents, r->corners[c]);
        parents[find_root(parents, r->corners[planar_next(c)])] = root;
    }
    for (uint32_t t = 0; t < r->mesh->triangle_count; t++) {
        uint32_t *number = &numbers[find_root(parents, r->corners[t * 3])];
        if (!*number)
            *number = ++r->made->island_count;
        r->made->islands[t] = *number - 1;
    }
    memory_free(parents);
    return true;
}

static bool find_boundaries(repacker *r) {
    uint32_t *twins = weld_edges(r->corners, r->mesh->triangle_count, r->mesh->vertex_count, NULL), total = 0;
    if (!twins)
        return false;
    uint32_t corner_count = r->mesh->triangle_count * 3;
    // UVs that were kept though they overlap may close on themselves. An island's first triangle then outlines it.
    for (uint32_t c = 0; c < corner_count; c++)
        r->islands[r->made->islands[c / 3]].count += twins[c] == PLANAR_NONE;
    for (uint32_t t = 0; t < r->mesh->triangle_count; t++)
        if (r->islands[r->made->islands[t]].count == 0) {
            twins[t * 3] = twins[t * 3 + 1] = twins[t * 3 + 2] = PLANAR_NONE;
            r->islands[r->made->islands[t]].count = 3;
        }
    for (island *own = r->islands; own < r->islands + r->made->island_count; own++) {
        own->first = total;
        total += own->count;
        own->count = 0;
    }
    r->boundary = memory_calloc((size_t)total + 1, sizeof *r->boundary);
    r->edges = memory_calloc((size_t)total + 1, sizeof *r->edges);
    for (uint32_t c = 0; r->boundary && c < corner_count; c++) {
        island *own = &r->islands[r->made->islands[c / 3]];
        if (twins[c] != PLANAR_NONE)
            continue;
        r->boundary[own->first + own->count][0] = r->corners[c];
        r->boundary[own->first + own->count++][1] = r->corners[planar_next(c)];
    }
    memory_free(twins);
    return r->boundary && r->edges;
}

static void measure_triangles(repacker *r) {
    for (uint32_t t = 0; t < r->mesh->triangle_count; t++) {
        const uint32_t *v = r->corners + t * 3;
        island *own = &r->islands[r->made->islands[t]];
        planar_triangle shape = planar_triangle_at(r->mesh->positions, v);
        own->area += 2 * planar_triangle_area(&shape);
        own->old_area += planar_cross(r->texels[v[0]], r->texels[v[1]], r->texels[v[2]]);
        own->length += shape.base + hypot(shape.along, shape.height) + hypot(shape.base - shape.along, shape.height);
        for (uint32_t i = 0; i < 3; i++)
            own->old_length += planar_distance(r->texels[v[i]], r->texels[v[(i + 1) % 3]]);
    }
}

// The outlines' unit is the longest island's length.
static bool fit_islands(repacker *r) {
    oriented_box_scratch scratch = {0};
    island *end = r->islands + r->made->island_count;
    double longest = 0;
    bool ok = true;
    for (island *own = r->islands; ok && own < end; own++) {
        ok = oriented_box_fit(r->texels, r->boundary[own->first], (size_t)own->count * 2, &scratch, &own->fitted);
        own->scale = own->old_length > 0 ? MAX_LENGTHENING * own->length / own->old_length : 0;
        if (own->old_area > 0)
            own->scale = planar_min(own->scale, sqrt(own->area / own->old_area));
        longest = planar_max(longest, own->scale * glms_vec2_max(oriented_box_size(&own->fitted)));
    }
    for (island *own = r->islands; longest > 0 && own < end; own++)
        own->scale /= longest;
    memory_free(scratch.items);
    return ok;
}

// A vertex's place in its island's box, in the outlines' units.
static vec2s local_point(const repacker *r, const island *own, uint32_t vertex) {
    vec2s size = oriented_box_size(&own->fitted);
    vec2s at = glms_vec2_sub(oriented_box_local(own->fitted.axis, r->texels[vertex]), own->fitted.box.low);
    return planar_point(planar_clamp(at.x, 0, size.x) * own->scale, planar_clamp(at.y, 0, size.y) * own->scale);
}

static outline outline_island(repacker *r, const island *own) {
    for (uint32_t i = own->first; i < own->first + own->count; i++)
        for (int end = 0; end < 2; end++)
            r->edges[i][end] = local_point(r, own, r->boundary[i][end]);
    vec2s size = oriented_box_size(&own->fitted);
    size = planar_point(planar_max(size.x * own->scale, LEAST_SIDE), planar_max(size.y * own->scale, LEAST_SIDE));
    double area = own->old_area / 2 * own->scale * own->scale, box = (double)size.x * size.y;
    if (area > 0.987 * box || glms_vec2_min(size) <= (float)LEAST_SIDE)
        return (outline){.size = size, .area = (float)box};
    return (outline){size, (float)planar_max(area, LEAST_SIDE * box), own->count,
                     (const vec2s(*)[2])(r->edges + own->first)};
}

static vec2s place(const repacker *r, uint32_t number, uint32_t vertex) {
    const chart_placement *placement = &r->packed.placements[number];
    vec2s p = local_point(r, &r->islands[number], vertex), size = r->outlines[number].size;
    vec2s turned =
        (vec2s[]){p, {{size.y - p.y, p.x}}, {{size.x - p.x, size.y - p.y}}, {{p.y, size.x - p.x}}}[placement->turns];
    return planar_point(planar_clamp((placement->at.x + turned.x * r->packed.scale) / r->packed.size.x, 0, 1),
                        planar_clamp((placement->at.y + turned.y * r->packed.scale) / r->packed.size.y, 0, 1));
}

static bool pack(repacker *r, int side, vec2s *uvs) {
    repacking *made = r->made;
    r->outlines = memory_calloc(made->island_count, sizeof *r->outlines);
    r->packed.placements = memory_calloc(made->island_count, sizeof *r->packed.placements);
    made->reductions = memory_calloc(made->island_count, sizeof *made->reductions);
    if (!r->outlines || !r->packed.placements || !made->reductions)
        return false;
    for (uint32_t i = 0; i < made->island_count; i++)
        r->outlines[i] = outline_island(r, &r->islands[i]);
    pack_def def = {r->outlines, made->island_count, .texture_size = side, .max_size = side, .max_skew = 1};
    if (!pack_charts(&def, &r->packed))
        return false;
    double step = side / (double)r->packed.size.x; // in texels
    made->gutter = (float)(CHART_RASTER_GUTTER * step);
    for (uint32_t i = 0; i < made->island_count; i++) {
        // An island that has shrunk to less than a texel is all in one.
        double whole = planar_max(glms_vec2_max(oriented_box_size(&r->islands[i].fitted)), 1);
        made->reductions[i] = (float)(1 / planar_max(r->islands[i].scale * r->packed.scale * step, 1 / whole));
    }
    for (uint32_t c = 0; c < r->mesh->triangle_count * 3; c++) {
        uint32_t vertex = r->mesh->triangles[c / 3][c % 3];
        uvs[vertex] = place(r, made->islands[c / 3], r->points[vertex]);
    }
    return true;
}

bool repack_islands(const mesh *mesh, const vec2s *texels, int side, vec2s *uvs, repacking *made) {
    *made = (repacking){.islands = memory_calloc(mesh->triangle_count, sizeof(uint32_t))};
    repacker r = {.mesh = mesh,
                  .texels = texels,
                  .made = made,
                  .points = memory_calloc(mesh->vertex_count, sizeof(uint32_t)),
                  .corners = memory_calloc(mesh->triangle_count, 3 * sizeof(uint32_t))};
    bool ok = made->islands && r.points && r.corners;
    for (uint32_t p = 0; ok && p < mesh->part_count; p++)
        ok = weld_part(&r, mesh->parts[p]);
    ok = ok && number_islands(&r) && (r.islands = memory_calloc(made->island_count, sizeof *r.islands)) &&
         find_boundaries(&r);
    if (ok)
        measure_triangles(&r);
    ok = ok && fit_islands(&r) && pack(&r, side, uvs);
    memory_free(r.points);
    memory_free(r.corners);
    memory_free(r.islands);
    memory_free(r.boundary);
    memory_free(r.edges);
    memory_free(r.outlines);
    memory_free(r.packed.placements);
    return ok;
}
