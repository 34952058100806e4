#include "import/weld.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>

#define NONE UINT32_MAX
#define CREASE_COSINE 0.766f // of 40 degrees, so that a 45 degree chamfer stays sharp

enum { COLUMNS = 5 + MESH_UV_SETS };

// One of a mesh's arrays of floats.
typedef struct column {
    void *owner; // the mesh's pointer to it
    const float *values;
    size_t width;
} column;

typedef struct columns {
    column items[COLUMNS];
    int count;
} columns;

// Positions come first.
static columns list_columns(mesh *mesh) {
    column all[COLUMNS] = {{&mesh->positions, (float *)mesh->positions, 3},
                           {&mesh->normals, (float *)mesh->normals, 3},
                           {&mesh->colors, (float *)mesh->colors, 4},
                           {&mesh->color_uvs, (float *)mesh->color_uvs, 2},
                           {&mesh->detail_uvs, (float *)mesh->detail_uvs, 2}};
    for (int set = 0; set < MESH_UV_SETS; set++)
        all[5 + set] = (column){&mesh->uv_sets[set], (float *)mesh->uv_sets[set], 2};
    columns present = {0};
    for (int i = 0; i < COLUMNS; i++)
        if (all[i].values)
            present.items[present.count++] = all[i];
    return present;
}

static uint64_t hash_vertex(const columns *columns, uint32_t vertex) {
    uint64_t hash = 0;
    for (const column *c = columns->items; c < columns->items + columns->count; c++)
        for (size_t i = 0; i < c->width; i++) {
            union {
                float value;
                uint32_t bits;
            } number = {c->values[vertex * c->width + i] + 0.0f}; // the sum makes -0 into 0
            hash = (hash + number.bits) * 0x9e3779b97f4a7c15u;
        }
    return hash_mix(hash, 0);
}

// A NaN equals any other, or a file full of them would fill one slot's run.
static bool same_vertex(const columns *columns, uint32_t a, uint32_t b) {
    for (const column *c = columns->items; c < columns->items + columns->count; c++)
        for (size_t i = 0; i < c->width; i++) {
            float one = c->values[a * c->width + i], other = c->values[b * c->width + i];
            if (one != other && !(isnan(one) && isnan(other)))
                return false;
        }
    return true;
}

// For each vertex, the first that equals it in these columns. Free it.
static uint32_t *find_twins(const columns *columns, uint32_t count) {
    size_t size = 16;
    while (size < (size_t)count * 2)
        size *= 2;
    uint32_t *slots = malloc(size * sizeof *slots), *twins = slots ? calloc(count + 1, sizeof *twins) : NULL;
    if (twins)
        memset(slots, 0xff, size * sizeof *slots);
    for (uint32_t v = 0; twins && v < count; v++) {
        size_t at = hash_vertex(columns, v) & (size - 1);
        while (slots[at] != NONE && !same_vertex(columns, slots[at], v))
            at = (at + 1) & (size - 1);
        if (slots[at] == NONE)
            slots[at] = v;
        twins[v] = slots[at];
    }
    free(slots);
    return twins;
}

// Makes vertex `i` a copy of the former vertex `sources[i]`.
static bool gather(mesh *mesh, const uint32_t *sources, uint32_t count) {
    columns columns = list_columns(mesh);
    for (column *c = columns.items; c < columns.items + columns.count; c++) {
        float *values = malloc(((size_t)count + 1) * c->width * sizeof *values);
        if (!values)
            return false;
        for (size_t v = 0; v < count; v++)
            for (size_t i = 0; i < c->width; i++)
                values[v * c->width + i] = c->values[sources[v] * c->width + i];
        free((void *)c->values);
        memcpy(c->owner, &values, sizeof values);
    }
    mesh->vertex_count = count;
    return true;
}

// The vertices that stay keep their order.
static bool merge(mesh *mesh) {
    columns columns = list_columns(mesh);
    uint32_t *twins = find_twins(&columns, mesh->vertex_count), *corners = *mesh->triangles, count = 0;
    uint32_t *numbers = calloc(mesh->vertex_count + 1, sizeof *numbers);
    bool done = twins && numbers;
    if (done) {
        for (size_t i = 0; i < mesh->triangle_count * (size_t)3; i++)
            numbers[corners[i] = twins[corners[i]]] = 1;
        uint32_t *sources = twins;
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            if (numbers[v])
                sources[numbers[v] = count++] = v;
        for (size_t i = 0; i < mesh->triangle_count * (size_t)3; i++)
            corners[i] = numbers[corners[i]];
        done = count == mesh->vertex_count || gather(mesh, sources, count);
    }
    free(twins);
    free(numbers);
    return done;
}

// Triangles that meet at one position and face about the same way. A position has few: they are 40 degrees apart.
typedef struct fan {
    vec3s sum;
    uint32_t next;         // at the same position
    uint32_t source, copy; // the last vertex that joined, and its copy that has this fan's normal
} fan;

typedef struct smoothing {
    uint32_t *places, *first_fans; // by vertex: the first at its position, and for that one its list of fans
    ARRAY(fan) fans;
    ARRAY(uint32_t) sources, source_fans; // by new vertex, the former ones included
} smoothing;

static bool is_zero(vec3s v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Adds a triangle's corner to its fan, and points it at a vertex that will have the fan's normal.
static bool join_fan(smoothing *work, uint32_t *corner, vec3s normal, float weight) {
    uint32_t *first = &work->first_fans[work->places[*corner]], at = *first;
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
    work->places = find_twins(&positions, mesh->vertex_count);
    work->first_fans = malloc((mesh->vertex_count + 1) * sizeof *work->first_fans);
    if (!work->places || !work->first_fans)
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
    free(work.places);
    free(work.first_fans);
    free(work.fans.items);
    free(work.sources.items);
    free(work.source_fans.items);
    return done && merge(mesh);
}
