#include "export/tangents.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"

typedef struct corner_key {
    vec3s position, normal;
    vec2s uv;
    float sign;
} corner_key;

typedef struct corners {
    const vec3s *positions, *normals;
    const vec2s *uvs;
    vec4s *tangents;
} corners;

static vec3s in_plane(vec3s direction, vec3s normal) {
    return v3_unit(v3_step(direction, normal, -glms_vec3_dot(direction, normal)));
}

// The triangle's own contribution to a corner's tangent.
static vec4s weighted_tangent(const corners *all, uint32_t corner) {
    uint32_t next = corner - corner % 3 + (corner + 1) % 3, last = corner - corner % 3 + (corner + 2) % 3;
    vec3s a = glms_vec3_sub(all->positions[next], all->positions[corner]), normal = all->normals[corner];
    vec3s b = glms_vec3_sub(all->positions[last], all->positions[corner]);
    vec2s s = glms_vec2_sub(all->uvs[next], all->uvs[corner]), t = glms_vec2_sub(all->uvs[last], all->uvs[corner]);
    double area = (double)s.x * t.y - (double)s.y * t.x;
    float turn = area > 0 ? 1.0f : area < 0 ? -1.0f : 0.0f;
    vec3s along_u = v3_unit(v3_step(glms_vec3_scale(a, t.y * turn), b, -s.y * turn));
    float angle = acosf(glm_clamp(glms_vec3_dot(in_plane(a, normal), in_plane(b, normal)), -1, 1));
    float facing = glms_vec3_dot(glms_vec3_cross(v3_unit(a), v3_unit(b)), normal);
    // V runs down the image, so a triangle that is not mirrored there has a negative area in UV space.
    return glms_vec4(glms_vec3_scale(in_plane(along_u, normal), angle + 1e-6f), facing * turn > 0 ? -1 : 1);
}

// Adding 0 turns -0 into 0.
static corner_key key_of(const corners *all, uint32_t corner) {
    return (corner_key){glms_vec3_adds(all->positions[corner], 0), glms_vec3_adds(all->normals[corner], 0),
                        glms_vec2_adds(all->uvs[corner], 0), all->tangents[corner].w};
}

static bool same_key(corner_key a, corner_key b) {
    return glms_vec3_eqv(a.position, b.position) && glms_vec3_eqv(a.normal, b.normal) && glms_vec2_eqv(a.uv, b.uv) &&
           a.sign == b.sign;
}

// The first corner with this one's key. The table has room.
static uint32_t find_first(const corners *all, hash_table *firsts, uint32_t corner) {
    corner_key key = key_of(all, corner);
    uint64_t hash = hash_bytes(0, &key, sizeof key);
    hash_search search = hash_table_search(firsts, hash);
    for (uint32_t other; hash_table_next(&search, &other);)
        if (same_key(key, key_of(all, other)))
            return other;
    hash_table_add(firsts, hash, corner);
    return corner;
}

// Where the UVs are collapsed, any direction in the plane will do.
static vec4s normalise(vec4s sum, vec3s normal) {
    vec3s tangent = v3_unit(glms_vec3(sum));
    if (!(glms_vec3_norm2(tangent) > 0.5f))
        tangent = in_plane(fabsf(normal.x) < 0.7f ? v3(1, 0, 0) : v3(0, 1, 0), normal);
    return glms_vec4(tangent, sum.w);
}

vec4s *tangents_generate(const vec3s *positions, const vec3s *normals, const vec2s *uvs, uint32_t triangle_count) {
    uint32_t count = triangle_count * 3, *firsts = memory_calloc((size_t)count + 1, sizeof *firsts);
    corners all = {positions, normals, uvs, firsts ? memory_calloc((size_t)count + 1, sizeof(vec4s)) : NULL};
    hash_table table = {0};
    bool ok = all.tangents != NULL;
    for (uint32_t c = 0; ok && c < count && (ok = hash_table_reserve(&table, 1)); c++) {
        all.tangents[c] = weighted_tangent(&all, c);
        firsts[c] = find_first(&all, &table, c);
        for (int i = 0; i < 3 && firsts[c] != c; i++)
            all.tangents[firsts[c]].raw[i] += all.tangents[c].raw[i];
    }
    for (uint32_t c = 0; ok && c < count; c++)
        all.tangents[c] = firsts[c] == c ? normalise(all.tangents[c], normals[c]) : all.tangents[firsts[c]];
    hash_table_free(&table);
    memory_free(firsts);
    if (!ok)
        memory_free(all.tangents);
    return ok ? all.tangents : NULL;
}
