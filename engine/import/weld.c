#include "import/weld.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"

#define NONE UINT32_MAX
#define CREASE_COSINE 0.766f // of 40 degrees, so that a 45 degree chamfer stays sharp

enum { COLUMNS = 11 + MESH_UV_SETS + MESH_MAPS };

// One of a mesh's vertex arrays, as 32-bit words.
typedef struct column {
    void *owner;     // the mesh's pointer to it
    size_t width;    // words for each vertex
    size_t planes;   // morph targets lie one after another, each with all the vertices
    bool whole;      // it holds whole numbers, not floats
    uint8_t *values; // what the owner points at
} column;

typedef struct columns {
    column items[COLUMNS];
    int count;
    size_t vertex_count;
} columns;

static void add_column(columns *columns, void *owner, size_t width, size_t planes, bool whole) {
    column made = {owner, width, planes, whole, NULL};
    memcpy(&made.values, owner, sizeof made.values);
    if (made.values)
        columns->items[columns->count++] = made;
}

// Positions come first.
static columns list_columns(mesh *mesh) {
    columns all = {.vertex_count = mesh->vertex_count};
    add_column(&all, &mesh->positions, 3, 1, false);
    add_column(&all, &mesh->normals, 3, 1, false);
    add_column(&all, &mesh->colors, 4, 1, false);
    add_column(&all, &mesh->color_uvs, 2, 1, false);
    add_column(&all, &mesh->detail_uvs, 2, 1, false);
    for (int set = 0; set < MESH_UV_SETS; set++)
        add_column(&all, &mesh->uv_sets[set], 2, 1, false);
    for (int map = 0; map < MESH_MAPS; map++)
        add_column(&all, &mesh->map_uvs[map], 2, 1, false);
    deform *deform = mesh->deform;
    if (deform) {
        add_column(&all, &deform->bind_positions, 3, 1, false);
        add_column(&all, &deform->bind_normals, 3, 1, false);
        add_column(&all, &deform->joints, deform->influences / 2, 1, true);
        add_column(&all, &deform->weights, deform->influences, 1, false);
        add_column(&all, &deform->morph_positions, 3, deform->morph_count, false);
        add_column(&all, &deform->morph_normals, 3, deform->morph_count, false);
    }
    return all;
}

// The word's bits, with -0 made into 0 so that equal floats have equal bits.
static inline uint32_t read_word(const column *column, size_t index) {
    uint32_t bits;
    memcpy(&bits, column->values + index * sizeof bits, sizeof bits);
    return bits == 0x80000000u && !column->whole ? 0 : bits;
}

static uint64_t hash_vertex(const columns *columns, uint32_t vertex) {
    uint64_t hash = 0;
    for (const column *c = columns->items; c < columns->items + columns->count; c++)
        for (size_t plane = 0, at = vertex; plane < c->planes; plane++, at += columns->vertex_count)
            for (size_t i = 0; i < c->width; i++)
                hash = (hash + read_word(c, at * c->width + i)) * 0x9e3779b97f4a7c15u;
    return hash_mix(hash, 0);
}

static bool same_vertex(const columns *columns, uint32_t a, uint32_t b) {
    for (const column *c = columns->items; c < columns->items + columns->count; c++)
        for (size_t plane = 0, at = 0; plane < c->planes; plane++, at += columns->vertex_count)
            for (size_t i = 0; i < c->width; i++)
                if (read_word(c, (at + a) * c->width + i) != read_word(c, (at + b) * c->width + i))
                    return false;
    return true;
}

// For each vertex, the first that equals it in these columns. Free it.
static uint32_t *find_first_equals(const columns *columns, uint32_t count) {
    hash_table seen = {0};
    uint32_t *firsts = hash_table_reserve(&seen, count) ? memory_calloc((size_t)count + 1, sizeof *firsts) : NULL;
    for (uint32_t v = 0; firsts && v < count; v++) {
        uint64_t hash = hash_vertex(columns, v);
        bool found = false;
        for (hash_search search = hash_table_search(&seen, hash); !found && hash_table_next(&search, &firsts[v]);)
            found = same_vertex(columns, firsts[v], v);
        if (!found)
            hash_table_add(&seen, hash, firsts[v] = v);
    }
    hash_table_free(&seen);
    return firsts;
}

// Makes vertex `i` a copy of the former vertex `sources[i]`.
static bool gather(mesh *mesh, const uint32_t *sources, uint32_t count) {
    columns columns = list_columns(mesh);
    for (column *c = columns.items; c < columns.items + columns.count; c++) {
        size_t size = c->width * sizeof(uint32_t);
        uint8_t *values = memory_alloc(count * c->planes * size + 1);
        if (!values)
            return false;
        for (size_t plane = 0; plane < c->planes; plane++)
            for (size_t v = 0; v < count; v++)
                memcpy(values + (plane * count + v) * size,
                       c->values + (plane * columns.vertex_count + sources[v]) * size, size);
        memory_free(c->values);
        memcpy(c->owner, &values, sizeof values);
    }
    mesh->vertex_count = count;
    return true;
}

// The vertices that stay keep their order.
static bool merge(mesh *mesh) {
    columns columns = list_columns(mesh);
    uint32_t *firsts = find_first_equals(&columns, mesh->vertex_count), *corners = *mesh->triangles, count = 0;
    uint32_t *numbers = memory_calloc(mesh->vertex_count + 1, sizeof *numbers);
    bool done = firsts && numbers;
    if (done) {
        for (size_t i = 0; i < mesh->triangle_count * (size_t)3; i++)
            numbers[corners[i] = firsts[corners[i]]] = 1;
        uint32_t *sources = firsts;
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            if (numbers[v])
                sources[numbers[v] = count++] = v;
        for (size_t i = 0; i < mesh->triangle_count * (size_t)3; i++)
            corners[i] = numbers[corners[i]];
        done = count == mesh->vertex_count || gather(mesh, sources, count);
    }
    memory_free(firsts);
    memory_free(numbers);
    return done;
}

// Triangles that meet at one position and face about the same way. A position has few: they are 40 degrees apart.
typedef struct fan {
    vec3s sum;
    uint32_t next;         // at the same position
    uint32_t source, copy; // the last vertex that joined, and its copy that has this fan's normal
} fan;

typedef struct smoothing {
    uint32_t *position_ids, *first_fans; // by vertex: the first at its position, and for that one its list of fans
    ARRAY(fan) fans;
    ARRAY(uint32_t) sources, source_fans; // by new vertex, the former ones included
} smoothing;

static bool is_zero(vec3s v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Adds a triangle's corner to its fan, and points it at a vertex that will have the fan's normal.
static bool join_fan(smoothing *work, uint32_t *corner, vec3s normal, float weight) {
    uint32_t *first = &work->first_fans[work->position_ids[*corner]], at = *first;
    for (; at != NONE; at = work->fans.items[at].next) {
        vec3s sum = work->fans.items[at].sum;
        if (glms_vec3_dot(sum, normal) >= CREASE_COSINE * glms_vec3_norm(sum))
            break;
    }
    if (at == NONE) {
        if (!array_push(&work->fans, (fan){.next = *first, .source = NONE}))
            return false;
        at = *first = (uint32_t)work->fans.count - 1;
    }
    fan *joined = &work->fans.items[at];
    joined->sum = v3_step(joined->sum, normal, weight);
    if (joined->source != *corner) {
        joined->source = *corner;
        joined->copy = (uint32_t)work->sources.count;
        if (!array_push(&work->sources, *corner) || !array_push(&work->source_fans, at))
            return false;
    }
    *corner = joined->copy;
    return true;
}

// Each corner weighs as much as its angle, so that the way a polygon was cut does not show.
static bool join_fans(smoothing *work, mesh *mesh) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t *corners = mesh->triangles[t];
        vec3s normal = v3_unit(mesh_face(mesh, t)), edges[3];
        if (is_zero(normal) || !v3_finite(normal))
            continue;
        for (int i = 0; i < 3; i++)
            edges[i] = v3_unit(glms_vec3_sub(mesh->positions[corners[(i + 1) % 3]], mesh->positions[corners[i]]));
        for (int i = 0; i < 3; i++) {
            float angle = acosf(glm_clamp(-glms_vec3_dot(edges[i], edges[(i + 2) % 3]), -1, 1));
            if (is_zero(mesh->normals[corners[i]]) && !join_fan(work, &corners[i], normal, angle + 1e-4f))
                return false;
        }
    }
    return true;
}

static bool make_normals(smoothing *work, mesh *mesh) {
    columns positions = list_columns(mesh);
    positions.count = 1;
    work->position_ids = find_first_equals(&positions, mesh->vertex_count);
    work->first_fans = memory_alloc((mesh->vertex_count + 1) * sizeof *work->first_fans);
    if (!work->position_ids || !work->first_fans)
        return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        work->first_fans[v] = NONE;
        if (!array_push(&work->sources, v) || !array_push(&work->source_fans, NONE))
            return false;
    }
    if (!join_fans(work, mesh) || !gather(mesh, work->sources.items, (uint32_t)work->sources.count))
        return false;
    for (size_t v = 0; v < work->source_fans.count; v++)
        if (work->source_fans.items[v] < work->fans.count)
            mesh->normals[v] = v3_unit(work->fans.items[work->source_fans.items[v]].sum);
    return true;
}

bool weld_mesh(mesh *mesh, bool smooth) {
    if (!merge(mesh))
        return false;
    uint32_t missing = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        missing += is_zero(mesh->normals[v]);
    if (!smooth || missing == 0)
        return true;
    smoothing work = {0};
    bool done = make_normals(&work, mesh);
    memory_free(work.position_ids);
    memory_free(work.first_fans);
    memory_free(work.fans.items);
    memory_free(work.sources.items);
    memory_free(work.source_fans.items);
    return done && merge(mesh);
}
