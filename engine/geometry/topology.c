#include "geometry/topology.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "geometry/texel_map.h"

#define NO_TWIN UINT32_MAX
#define MANY_TWINS (UINT32_MAX - 1)
#define LARGE_EXTENT 20.0f // texels
#define FLAT_DEVIATION 0.003f

// An edge's number is 3 × its triangle + its first corner.
typedef struct builder {
    const surface *surface;
    const uint32_t *vertices; // where each edge starts
    uint32_t *points;         // for each vertex, the first vertex that is the same point
    uint32_t *twins;          // for each edge
    uint32_t *groups;         // a union-find forest over the triangles
    uint8_t *flags;           // for each triangle
    bool *on_seam;            // for each point
} builder;

static uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static bool weld_points(builder *builder, const uint64_t *motions) {
    const mesh *mesh = &builder->surface->mesh;
    hash_table table = {0};
    if (!hash_table_reserve(&table, mesh->vertex_count))
        return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        vec3s at = glms_vec3_adds(mesh->positions[v], 0); // turns −0 into 0
        uint64_t hash = hash_bytes(motions ? motions[v] : 0, &at, sizeof at);
        hash_search search = hash_table_search(&table, hash);
        builder->points[v] = v;
        for (uint32_t other; builder->points[v] == v && hash_table_next(&search, &other);)
            if (glms_vec3_eqv(at, mesh->positions[other]) && (!motions || motions[v] == motions[other]))
                builder->points[v] = other;
        if (builder->points[v] == v)
            hash_table_add(&table, hash, v);
    }
    hash_table_free(&table);
    return true;
}

static void pair_edges(builder *builder, uint32_t first, uint32_t edge, bool opposed) {
    uint32_t *twins = builder->twins;
    if (opposed && twins[first] == NO_TWIN) {
        twins[first] = edge;
        twins[edge] = first;
        return;
    }
    if (twins[first] < MANY_TWINS)
        twins[twins[first]] = MANY_TWINS;
    twins[first] = twins[edge] = MANY_TWINS;
}

// The table holds the first edge between each pair of points.
static bool find_twins(builder *builder) {
    uint32_t count = 3 * builder->surface->mesh.triangle_count;
    hash_table table = {0};
    bool room = hash_table_reserve(&table, count / 2);
    memset(builder->twins, 255, count * sizeof *builder->twins);
    for (uint32_t edge = 0; room && edge < count; edge++) {
        uint32_t a = builder->points[builder->vertices[edge]], b = builder->points[builder->vertices[next_edge(edge)]];
        uint64_t hash = hash_mix(0, a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a);
        hash_search search = hash_table_search(&table, hash);
        bool found = false;
        for (uint32_t other; !found && hash_table_next(&search, &other);) {
            uint32_t c = builder->points[builder->vertices[other]];
            uint32_t d = builder->points[builder->vertices[next_edge(other)]];
            found = (c == a && d == b) || (c == b && d == a);
            if (found)
                pair_edges(builder, other, edge, c == b);
        }
        room = found || hash_table_add(&table, hash, edge);
    }
    hash_table_free(&table);
    return room;
}

static bool is_open(const builder *builder, uint32_t edge) {
    uint32_t twin = builder->twins[edge];
    return twin >= MANY_TWINS || (builder->flags[edge / 3] | builder->flags[twin / 3]) & TRIANGLE_CUTOUT;
}

static bool is_seam(const builder *builder, uint32_t edge) {
    const vec2s *uvs = builder->surface->paint_uvs;
    const uint32_t *v = builder->vertices, twin = builder->twins[edge];
    return twin >= MANY_TWINS || !glms_vec2_eqv(uvs[v[edge]], uvs[v[next_edge(twin)]]) ||
           !glms_vec2_eqv(uvs[v[twin]], uvs[v[next_edge(edge)]]);
}

static bool joins_group(const builder *builder, uint32_t edge) {
    const mesh *mesh = &builder->surface->mesh;
    uint32_t other = builder->twins[edge] / 3;
    return !is_open(builder, edge) && builder->flags[edge / 3] & builder->flags[other] & TRIANGLE_LARGE &&
           glms_vec3_dot(v3_unit(mesh_face(mesh, edge / 3)), v3_unit(mesh_face(mesh, other))) > 0.9995f;
}

static uint32_t group_of(uint32_t *groups, uint32_t triangle) {
    while (groups[triangle] != triangle)
        triangle = groups[triangle] = groups[groups[triangle]];
    return triangle;
}

static void triangle_texel_box(const surface *surface, uint32_t triangle, vec2s *low, vec2s *high) {
    vec2s c[3];
    texel_map_corners(surface, triangle, c);
    *low = glms_vec2_minv(c[0], glms_vec2_minv(c[1], c[2]));
    *high = glms_vec2_maxv(c[0], glms_vec2_maxv(c[1], c[2]));
}

static void flag_triangles(builder *builder, const uint8_t *part_flags) {
    const mesh *mesh = &builder->surface->mesh;
    for (uint32_t part = 0; part < mesh->part_count; part++)
        for (uint32_t t = mesh->parts[part].first; t < mesh->parts[part].first + mesh->parts[part].count; t++) {
            vec2s low, high;
            triangle_texel_box(builder->surface, t, &low, &high);
            bool large = glm_max(high.x - low.x, high.y - low.y) >= LARGE_EXTENT;
            builder->flags[t] = (uint8_t)(part_flags[part] | (large ? TRIANGLE_LARGE : 0));
            builder->groups[t] = t;
        }
}

static void join_edges(builder *builder) {
    for (uint32_t edge = 0; edge < 3 * builder->surface->mesh.triangle_count; edge++) {
        if (is_seam(builder, edge))
            builder->on_seam[builder->points[builder->vertices[edge]]] =
                builder->on_seam[builder->points[builder->vertices[next_edge(edge)]]] = true;
        if (builder->twins[edge] < edge && joins_group(builder, edge)) {
            uint32_t root = group_of(builder->groups, builder->twins[edge] / 3);
            builder->groups[group_of(builder->groups, edge / 3)] = root;
        }
    }
}

static triangle_info describe(builder *builder, uint32_t triangle) {
    const surface *surface = builder->surface;
    triangle_info info = {.planar_group = group_of(builder->groups, triangle), .flags = builder->flags[triangle]};
    float reach = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        uint8_t bit = (uint8_t)(1 << edge % 3);
        bool open = is_open(builder, edge);
        info.open_edges |= open ? bit : 0;
        info.seam_edges |= is_seam(builder, edge) ? bit : 0;
        info.group_edges |= open || group_of(builder->groups, builder->twins[edge] / 3) != info.planar_group ? bit : 0;
        reach = builder->on_seam[builder->points[builder->vertices[edge]]] ? TEXEL_GUTTER : reach;
    }
    info.flags |= reach > 0 ? TRIANGLE_ON_SEAM : 0;
    vec2s low, high;
    triangle_texel_box(surface, triangle, &low, &high);
    enum { ACROSS = TEXEL_TILE / TEXEL_CELL };
    int left = texel_map_cell(low.x - reach, surface->width), right = texel_map_cell(high.x + reach, surface->width);
    int top = texel_map_cell(low.y - reach, surface->height), bottom = texel_map_cell(high.y + reach, surface->height);
    info.page = (uint32_t)(top / ACROSS * texel_map_tiles(surface->width) + left / ACROSS);
    for (int y = top % ACROSS; y <= top % ACROSS + bottom - top && !(info.flags & TRIANGLE_LARGE); y++)
        for (int x = left % ACROSS; x <= left % ACROSS + right - left; x++)
            info.cells |= (uint64_t)1 << (16 * (y / ACROSS * 2 + x / ACROSS) + y % ACROSS * ACROSS + x % ACROSS);
    return info;
}

static void merge_cells(cluster_info *info, const triangle_info *triangles, uint32_t count, uint32_t pages_x) {
    const uint64_t right_pages = 0xffff0000ffff0000, lower_pages = 0xffffffff00000000;
    uint32_t left = UINT32_MAX, top = UINT32_MAX;
    for (const triangle_info *triangle = triangles; triangle < triangles + count; triangle++) {
        left = triangle->page % pages_x < left ? triangle->page % pages_x : left;
        top = triangle->page / pages_x < top ? triangle->page / pages_x : top;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = triangles[i].page % pages_x - left, y = triangles[i].page / pages_x - top;
        uint64_t beyond = (x ? right_pages : 0) | (y ? lower_pages : 0);
        if (triangles[i].flags & TRIANGLE_LARGE || x > 1 || y > 1 || triangles[i].cells & beyond)
            continue;
        info->merged |= 1u << i;
        info->page = top * pages_x + left;
        info->cells |= triangles[i].cells << (16 * x + 32 * y);
    }
}

static cluster_info describe_cluster(const surface *surface, const triangle_info *triangles, const bvh_node *node) {
    cluster_info info = {0};
    if (node->count > 0)
        merge_cells(&info, &triangles[node->first], node->count, (uint32_t)texel_map_tiles(surface->width));
    for (uint32_t i = 0; i < node->count; i++) {
        const triangle_info *triangle = &triangles[node->first + i];
        info.large |= (uint32_t)((triangle->flags & TRIANGLE_LARGE) != 0) << i;
        info.double_sided |= (uint32_t)((triangle->flags & TRIANGLE_DOUBLE_SIDED) != 0) << i;
        info.open |= (uint32_t)(triangle->open_edges != 0) << i;
    }
    return info;
}

// Smooth vertices at one point share the largest value, so that it does not jump at a seam.
static bool find_deviations(const builder *builder, uint8_t *deviations) {
    const mesh *mesh = &builder->surface->mesh;
    uint8_t *at_point = memory_calloc(mesh->vertex_count, 1);
    if (!at_point)
        return false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        vec3s face = v3_unit(mesh_face(mesh, t));
        for (const uint32_t *v = mesh->triangles[t]; v < mesh->triangles[t] + 3; v++) {
            float sine = glms_vec3_norm(glms_vec3_cross(face, mesh->normals[*v]));
            uint8_t steps = (uint8_t)(sine < FLAT_DEVIATION ? 0 : glm_min(sine / TOPOLOGY_DEVIATION_STEP + 1, 255));
            deviations[*v] |= steps;
            if (steps > at_point[builder->points[*v]])
                at_point[builder->points[*v]] = steps;
        }
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        deviations[v] = deviations[v] ? at_point[builder->points[v]] : 0;
    memory_free(at_point);
    return true;
}

// It uses up the groups. A piece is the triangles that are joined by their edges, and its sums are at its root.
static bool find_shells(builder *builder, uint32_t **shells) {
    const mesh *mesh = &builder->surface->mesh;
    uint32_t *pieces = builder->groups;
    struct piece_sums {
        double volume, area; // six times and twice; the volume is NaN if the piece is not closed and single-sided
    } *sums = memory_calloc(mesh->triangle_count, sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        pieces[t] = t;
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++)
        if (builder->twins[edge] < edge) {
            uint32_t root = group_of(pieces, builder->twins[edge] / 3);
            pieces[group_of(pieces, edge / 3)] = root;
        }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *twins = builder->twins + 3 * (size_t)t, piece = group_of(pieces, t);
        bool closed = twins[0] < MANY_TWINS && twins[1] < MANY_TWINS && twins[2] < MANY_TWINS &&
                      !(builder->flags[t] & TRIANGLE_DOUBLE_SIDED);
        vec3s face = mesh_face(mesh, t);
        vec3s offset =
            glms_vec3_sub(mesh->positions[mesh->triangles[t][0]], mesh->positions[mesh->triangles[piece][0]]);
        sums[piece].volume += closed ? glms_vec3_dot(offset, face) : NAN;
        sums[piece].area += glms_vec3_norm(face);
    }
    bool room = true;
    for (uint32_t t = 0; room && t < mesh->triangle_count; t++) {
        uint32_t piece = group_of(pieces, t);
        if (sums[piece].volume < -1e-5 * sums[piece].area * sqrt(sums[piece].area) &&
            (room = *shells || (*shells = memory_calloc(mesh->triangle_count, sizeof **shells))))
            (*shells)[t] = piece + 1;
    }
    memory_free(sums);
    return room;
}

bool topology_build(topology *topology, const surface *surface, const bvh *tree, const uint8_t *part_flags,
                    const uint64_t *motions) {
    size_t vertices = surface->mesh.vertex_count, triangles = surface->mesh.triangle_count;
    *topology =
        (struct topology){memory_alloc(triangles * sizeof(triangle_info)),
                          memory_alloc(tree->node_count * sizeof(cluster_info)), memory_calloc(vertices, 1), NULL};
    builder builder = {.surface = surface,
                       .vertices = (const uint32_t *)surface->mesh.triangles,
                       .points = memory_calloc(vertices, sizeof(uint32_t)),
                       .twins = memory_alloc(3 * triangles * sizeof(uint32_t)),
                       .groups = memory_calloc(triangles, sizeof(uint32_t)),
                       .flags = memory_calloc(triangles, 1),
                       .on_seam = memory_calloc(vertices, sizeof(bool))};
    bool built = topology->triangles && topology->clusters && topology->deviations && builder.points && builder.twins &&
                 builder.groups && builder.flags && builder.on_seam && weld_points(&builder, motions) &&
                 find_twins(&builder) && find_deviations(&builder, topology->deviations);
    if (built) {
        flag_triangles(&builder, part_flags);
        join_edges(&builder);
        for (uint32_t i = 0; i < tree->item_count; i++)
            topology->triangles[i] = describe(&builder, tree->items[i]);
        for (uint32_t i = 0; i < tree->node_count; i++)
            topology->clusters[i] = describe_cluster(surface, topology->triangles, &tree->nodes[i]);
        built = find_shells(&builder, &topology->shells);
    }
    memory_free(builder.points);
    memory_free(builder.twins);
    memory_free(builder.groups);
    memory_free(builder.flags);
    memory_free(builder.on_seam);
    return built;
}

void topology_free(topology *topology) {
    memory_free(topology->triangles);
    memory_free(topology->clusters);
    memory_free(topology->deviations);
    memory_free(topology->shells);
    *topology = (struct topology){0};
}
