#include "unwrap/steps.h"

#include "base/error.h"
#include "base/memory.h"
#include "unwrap/planar.h"

#include <string.h>

enum { MAX_COMPARED = 12 }; // copies of a vertex that are searched for a match, so that a fan's hub stays quick

// Hands out one copy of a vertex for each distinct value that its corners want.
typedef struct splitter {
    uint32_t *latest;            // for each old vertex: its last copy, plus 1
    uint32_t *earlier, *origins; // for each copy: the one before it plus 1, and the old vertex
    uint8_t *values;
    size_t value_size;
    uint32_t count;
} splitter;

static bool splitter_open(splitter *s, uint32_t vertex_count, size_t corner_count, size_t value_size) {
    *s = (splitter){.latest = memory_calloc((size_t)vertex_count + 1, sizeof *s->latest),
                    .earlier = memory_alloc(corner_count * sizeof *s->earlier),
                    .origins = memory_alloc(corner_count * sizeof *s->origins),
                    .values = memory_alloc(corner_count * value_size),
                    .value_size = value_size};
    return s->latest && s->earlier && s->origins && s->values;
}

static void splitter_close(splitter *s) {
    memory_free(s->latest);
    memory_free(s->earlier);
    memory_free(s->origins);
    memory_free(s->values);
}

static inline uint32_t splitter_take(splitter *s, uint32_t vertex, const void *value, size_t size) {
    for (uint32_t copy = s->latest[vertex], tries = 0; copy && tries < MAX_COMPARED; tries++) {
        if (memcmp(s->values + (copy - 1) * size, value, size) == 0)
            return copy - 1;
        copy = s->earlier[copy - 1];
    }
    memcpy(s->values + s->count * size, value, size);
    s->origins[s->count] = vertex;
    s->earlier[s->count] = s->latest[vertex];
    s->latest[vertex] = ++s->count;
    return s->count - 1;
}

// A new array with an item of `from` for each copy; NULL if `from` is. Clears `ok` when out of memory.
static void *gather(const splitter *s, const void *from, size_t size, bool *ok) {
    uint8_t *to = from && s->count ? memory_alloc(s->count * size) : NULL;
    *ok &= to || !from;
    for (size_t i = 0; to && i < s->count; i++)
        memcpy(to + i * size, (const uint8_t *)from + s->origins[i] * size, size);
    return to;
}

// The values, as an array that the caller owns.
static void *take_values(splitter *s) {
    void *values = s->count ? memory_realloc(s->values, s->count * s->value_size) : NULL;
    if (values)
        s->values = NULL;
    return values;
}

// Every array that goes by vertex but the normals.
static bool gather_vertices(const splitter *s, const mesh *from, mesh *to) {
    bool ok = true;
    to->vertex_count = s->count;
    to->positions = gather(s, from->positions, sizeof(vec3s), &ok);
    for (int set = 0; set < MESH_UV_SETS; set++)
        to->uv_sets[set] = gather(s, from->uv_sets[set], sizeof(vec2s), &ok);
    to->color_uvs = gather(s, from->color_uvs, sizeof(vec2s), &ok);
    to->detail_uvs = gather(s, from->detail_uvs, sizeof(vec2s), &ok);
    for (int map = 0; map < MESH_MAPS; map++)
        to->map_uvs[map] = gather(s, from->map_uvs[map], sizeof(vec2s), &ok);
    to->colors = gather(s, from->colors, sizeof(vec4s), &ok);
    return ok;
}

// By the inverse transpose; zero stays zero.
static vec3s scale_normal(vec3s normal, vec3s scale) {
    double x = (double)normal.x / scale.x, y = (double)normal.y / scale.y, z = (double)normal.z / scale.z;
    double length = sqrt(x * x + y * y + z * z);
    return length > 0 && isfinite(length) ? v3((float)(x / length), (float)(y / length), (float)(z / length))
                                          : v3(0, 0, 0);
}

// Appends the triangle if it has an area, and returns that.
static double add_triangle(const mesh *source, uint32_t triangle, vec3s scale, splitter *s, mesh *to) {
    const uint32_t *given = source->triangles[triangle];
    bool mirrors = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    uint32_t corners[3] = {given[0], given[mirrors ? 2 : 1], given[mirrors ? 1 : 2]};
    vec3s p[3];
    for (int i = 0; i < 3; i++)
        p[i] = glms_vec3_mul(source->positions[corners[i]], scale);
    planar_triangle shape = planar_triangle_of(p[0], p[1], p[2]);
    // Rounding after the scale must not lend an area to a triangle that had none.
    if (shape.height == 0 || (planar_triangle_thickness(&shape) < shape.base * 1e-3 &&
                              planar_triangle_at(source->positions, corners).height == 0))
        return 0;
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = corners[i];
        vec3s normal = source->normals ? scale_normal(source->normals[vertex], scale) : v3(0, 0, 0);
        if (glms_vec3_norm2(normal) == 0)
            normal = glms_vec3_adds(shape.normal, 0); // adding 0 turns -0 into 0, so that equal normals match
        to->triangles[to->triangle_count][i] = splitter_take(s, vertex, &normal, sizeof normal);
    }
    to->triangle_count++;
    return planar_triangle_area(&shape);
}

static double add_parts(const mesh *source, vec3s scale, splitter *s, mesh *to, uint32_t *source_triangles) {
    double area = 0;
    for (uint32_t p = 0; p < source->part_count; p++) {
        mesh_part part = source->parts[p];
        uint32_t first = to->triangle_count;
        for (uint32_t t = part.first; t < part.first + part.count; t++) {
            source_triangles[to->triangle_count] = t;
            area += add_triangle(source, t, scale, s, to);
        }
        if (to->triangle_count > first)
            to->parts[to->part_count++] = (mesh_part){first, to->triangle_count - first, part.material};
    }
    return area;
}

static sb_result fill_surface(const mesh *source, vec3s scale, splitter *s, surface *made, sb_error *error) {
    mesh *to = &made->mesh;
    to->triangles = memory_alloc(source->triangle_count * sizeof *to->triangles);
    to->parts = memory_alloc(source->part_count * sizeof *to->parts);
    made->source_triangles = memory_alloc(source->triangle_count * sizeof *made->source_triangles);
    if (!to->triangles || !to->parts || !made->source_triangles)
        return error_memory(error);
    double area = add_parts(source, scale, s, to, made->source_triangles);
    if (s->count == 0)
        return error_set(error, SB_ERROR_FORMAT, "no triangle has an area");
    made->mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    made->area = (float)planar_min(area, FLT_MAX);
    made->sources = memory_alloc(s->count * sizeof *made->sources);
    to->normals = take_values(s);
    if (!made->sources || !to->normals || !gather_vertices(s, source, to))
        return error_memory(error);
    memcpy(made->sources, s->origins, s->count * sizeof *made->sources);
    for (uint32_t v = 0; v < to->vertex_count; v++)
        to->positions[v] = glms_vec3_mul(to->positions[v], scale);
    return SB_OK;
}

sb_result prepare_surface(const mesh *source, vec3s scale, surface *made, sb_error *error) {
    if (source->triangle_count == 0)
        return error_set(error, SB_ERROR_FORMAT, "no triangle has an area");
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        vec3s size = glms_vec3_abs(glms_vec3_mul(source->positions[v], scale));
        if (!(size.x <= 1e18f && size.y <= 1e18f && size.z <= 1e18f))
            return error_set(error, SB_ERROR_ARGUMENT, "the scale takes vertex %u beyond 1e18", v);
    }
    splitter s;
    sb_result result;
    if (splitter_open(&s, source->vertex_count, (size_t)source->triangle_count * 3, sizeof(vec3s)))
        result = fill_surface(source, scale, &s, made, error);
    else
        result = error_memory(error);
    splitter_close(&s);
    return result;
}

bool prepare_seams(surface *made, const vec2s *corner_uvs) {
    mesh *whole = &made->mesh;
    splitter s;
    bool ok = splitter_open(&s, whole->vertex_count, (size_t)whole->triangle_count * 3, sizeof(vec2s));
    if (ok) {
        for (uint32_t t = 0; t < whole->triangle_count; t++)
            for (uint32_t i = 0; i < 3; i++)
                whole->triangles[t][i] =
                    splitter_take(&s, whole->triangles[t][i], &corner_uvs[t * 3 + i], sizeof(vec2s));
        surface old = *made;
        ok = gather_vertices(&s, &old.mesh, whole);
        whole->normals = gather(&s, old.mesh.normals, sizeof(vec3s), &ok);
        made->sources = gather(&s, old.sources, sizeof(uint32_t), &ok);
        made->paint_uvs = take_values(&s);
        ok &= made->paint_uvs != NULL;
        old.mesh.triangles = NULL;
        old.mesh.parts = NULL;
        old.source_triangles = NULL;
        old.texture_sets = NULL;
        surface_free(&old);
    }
    splitter_close(&s);
    return ok;
}
