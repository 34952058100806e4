#include "unwrap/chart_mesh.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "unwrap/overlap.h"

enum { FIRST_SIDE = 1, SECOND_SIDE = 2, MAX_AIMED_CUTS = 6 };

enum {
    MAX_SAMPLES = 300000, // along all the boundaries; beyond that they are spaced more widely
    FAR_CELLS = 7,        // samples in touching cells that are this far apart on the model are false neighbours
};

// A point on a boundary: the first to fall in its cell of a grid over the chart.
typedef struct sample {
    int32_t x, y;
    uint32_t triangle;
    vec3s point;
} sample;

typedef struct splitter {
    chart_mesh *mesh;
    uint32_t *boundary;
    double cell; // half a gutter
    ARRAY(sample) samples;
    hash_table cells; // indices into `samples`, by the hash of their cell
} splitter;

static double boundary_length(const chart_mesh *mesh, const uint32_t *boundary, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length += planar_distance(mesh->uvs[boundary[i]], mesh->uvs[planar_next(boundary[i])]);
    return length;
}

static uint64_t hash_cell(int32_t x, int32_t y) {
    return hash_mix((uint32_t)x, (uint64_t)y << 32);
}

static const sample *find_sample(const splitter *u, int32_t x, int32_t y) {
    hash_search search = hash_table_search(&u->cells, hash_cell(x, y));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (u->samples.items[index].x == x && u->samples.items[index].y == y)
            return &u->samples.items[index];
    return NULL;
}

// Adds a sample, for which there is room, and returns a false neighbour in its cell or beside it, or NULL.
static const sample *add_sample(splitter *u, const sample *own) {
    for (int32_t i = 0; i < 9; i++) {
        const sample *other = find_sample(u, own->x + i % 3 - 1, own->y + i / 3 - 1);
        if (other && other->triangle != own->triangle &&
            glms_vec3_distance(other->point, own->point) > FAR_CELLS * u->cell)
            return other;
        if (i == 4 && !other) {
            hash_table_add(&u->cells, hash_cell(own->x, own->y), (uint32_t)u->samples.count);
            u->samples.items[u->samples.count++] = *own;
        }
    }
    return NULL;
}

// The offset makes truncation round down.
static int32_t cell_of(const splitter *u, float value) {
    return (int32_t)(value / u->cell + 1e9 + 0.37);
}

static overlap_result find_false_neighbours(splitter *u, size_t boundary_count, uint32_t pair[2]) {
    const chart_mesh *mesh = u->mesh;
    size_t most = (size_t)(boundary_length(mesh, u->boundary, boundary_count) / u->cell) + boundary_count + 1;
    // The table is made afresh, because clearing a large one for each small chart would take quadratic time.
    hash_table_free(&u->cells);
    u->samples.count = 0;
    if (!array_reserve(&u->samples, most) || !hash_table_reserve(&u->cells, most))
        return OVERLAP_NO_MEMORY;
    for (size_t i = 0; i < boundary_count; i++) {
        uint32_t from = u->boundary[i], to = planar_next(from);
        int steps = (int)(planar_distance(mesh->uvs[from], mesh->uvs[to]) / u->cell) + 1;
        for (int step = 0; step < steps; step++) {
            float along = (float)step / (float)steps;
            vec2s uv = glms_vec2_lerp(mesh->uvs[from], mesh->uvs[to], along);
            sample own = {cell_of(u, uv.x), cell_of(u, uv.y), from / 3,
                          glms_vec3_lerp(mesh->points[mesh->corners[from]], mesh->points[mesh->corners[to]], along)};
            const sample *distant = add_sample(u, &own);
            if (distant) {
                pair[0] = from / 3;
                pair[1] = distant->triangle;
                return OVERLAP_FOUND;
            }
        }
    }
    return OVERLAP_NONE;
}

static bool is_plane(const chart_mesh *mesh, chart of) {
    vec3s normal = mesh->normals[mesh->order[of.first]];
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        if (glms_vec3_dot(normal, mesh->normals[mesh->order[i]]) < 0.99999f)
            return false;
    return true;
}

// Rounding in the model can make triangles that only touch reach into each other. The slack for that is a share of the
// chart's width, and so of either side of any canvas that holds the chart.
static double slack_of(const chart_mesh *mesh, chart of, const uint32_t *boundary, size_t boundary_count) {
    planar_box box = planar_box_empty();
    double area = 0;
    for (size_t i = 0; i < boundary_count; i++)
        box = planar_box_add(box, mesh->uvs[boundary[i]]);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        area += mesh->areas[mesh->order[i]];
    return 5e-7 * area / planar_distance(box.low, box.high);
}

static overlap_result check(splitter *u, chart of, uint32_t pair[2]) {
    const chart_mesh *mesh = u->mesh;
    if (of.count <= 2)
        return OVERLAP_NONE;
    size_t boundary_count = chart_mesh_boundary(mesh, of, u->boundary);
    double slack = slack_of(mesh, of, u->boundary, boundary_count);
    overlap_def def = {mesh->uvs, mesh->order + of.first, u->boundary, of.count, boundary_count, slack, slack, NULL,
                       NULL};
    overlap_result result = overlap_find(&def, pair);
    return result != OVERLAP_NONE || is_plane(mesh, of) ? result : find_false_neighbours(u, boundary_count, pair);
}

// Marks each triangle with the one of the pair that is fewer steps away.
static void side_by_nearest(chart_mesh *mesh, const uint32_t pair[2]) {
    uint32_t *queue = mesh->queue, end = 0;
    mesh->flags[queue[end++] = pair[0]] = FIRST_SIDE;
    mesh->flags[queue[end++] = pair[1]] = SECOND_SIDE;
    for (uint32_t at = 0; at < end; at++)
        for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++)
            if (mesh->links[c] != PLANAR_NONE && !mesh->flags[mesh->links[c] / 3])
                mesh->flags[queue[end++] = mesh->links[c] / 3] = mesh->flags[queue[at]];
}

static void side_by_halves(chart_mesh *mesh, chart of) {
    for (uint32_t i = 0; i < of.count; i++)
        mesh->flags[mesh->order[of.first + i]] = i < of.count / 2 ? FIRST_SIDE : SECOND_SIDE;
}

static void cut_between_sides(chart_mesh *mesh, chart of) {
    const uint32_t *members = mesh->order + of.first;
    for (uint32_t i = 0; i < of.count; i++)
        for (uint32_t c = members[i] * 3; c < members[i] * 3 + 3; c++)
            if (mesh->links[c] != PLANAR_NONE && mesh->flags[mesh->links[c] / 3] != mesh->flags[members[i]])
                mesh->links[c] = PLANAR_NONE;
    for (uint32_t i = 0; i < of.count; i++)
        mesh->flags[members[i]] = 0;
}

// A cut aimed at the overlap may take off only a little. So after a few, every other cut halves the chart, which keeps
// the depth logarithmic.
static bool split_chart(splitter *u, chart of, int depth) {
    chart_mesh *mesh = u->mesh;
    uint32_t pair[2];
    overlap_result result = check(u, of, pair);
    if (result == OVERLAP_NO_MEMORY)
        return false;
    if (result == OVERLAP_NONE)
        return array_push(&mesh->charts, of);
    if (result == OVERLAP_FOUND && (depth < MAX_AIMED_CUTS || depth % 2))
        side_by_nearest(mesh, pair);
    else
        side_by_halves(mesh, of);
    cut_between_sides(mesh, of);
    chart_list pieces = {0};
    bool ok = chart_mesh_divide(mesh, of, &pieces);
    for (size_t i = 0; ok && i < pieces.count; i++)
        ok = split_chart(u, pieces.items[i], depth + 1);
    memory_free(pieces.items);
    return ok;
}

bool chart_split_all(chart_mesh *mesh, double gutter) {
    splitter u = {.mesh = mesh, .boundary = memory_alloc((size_t)mesh->triangle_count * 3 * sizeof(uint32_t))};
    if (!u.boundary)
        return false;
    size_t boundary_count = chart_mesh_boundary(mesh, (chart){0, mesh->triangle_count}, u.boundary);
    u.cell = planar_max(gutter / 2, boundary_length(mesh, u.boundary, boundary_count) / MAX_SAMPLES);
    chart_list given = mesh->charts;
    mesh->charts = (chart_list){0};
    bool ok = true;
    for (size_t i = 0; ok && i < given.count; i++)
        ok = split_chart(&u, given.items[i], 0);
    memory_free(u.boundary);
    memory_free(u.samples.items);
    hash_table_free(&u.cells);
    memory_free(given.items);
    return ok;
}
