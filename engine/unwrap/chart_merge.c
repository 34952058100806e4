#include "unwrap/chart_mesh.h"

#include "base/memory.h"
#include "unwrap/bucket_sort.h"
#include "unwrap/oriented_box.h"

// What a chart costs on the canvas is its area, its gutter, and this share of the rest of its box.
#define WASTE 0.6
// Seams have a cost of their own, so the gutter counts for more than its width.
#define SEAM_WEIGHT 2.0
// Only a chart with this share of the area is worth a longer canvas.
#define MAIN_SHARE 0.27

enum { MIN_STEPS = 6000000, STEPS_A_TRIANGLE = 12, PASSES = 2 };

// A set of charts that have been merged. Its triangles and its boundary edges are circular lists, linked by the
// merger's `next_triangle` and `next_boundary`.
typedef struct group {
    uint32_t triangle, boundary; // one member of each list
    double area;
    oriented_box bounds;
} group;

// Where a point of the seam lies in the chart that stays.
typedef struct pin {
    vec2s uv;
    uint32_t attempt;
} pin;

typedef struct merger {
    chart_mesh *mesh;
    double gutter, longest;
    double usual; // the length that any chart may reach: a square canvas's side, or the longest region
    group *groups;
    uint32_t *labels, *next_triangle, *next_boundary;
    pin *pins;
    uint32_t attempt;
    int64_t steps_left; // keeps the time in step with the triangles
} merger;

// An edge as the x axis, with its chart above it.
typedef struct line {
    vec2s origin, axis;
    double length;
} line;

// One attempt to unfold the moving group about a shared edge, into the plane of the fixed group.
typedef struct unfolding {
    group *fixed, *moving;
    line fixed_edge, moving_edge;
    double cosine, sine; // of the rotation, times the scale
    double slack;
} unfolding;

static line line_of(const chart_mesh *mesh, uint32_t corner) {
    vec2s a = mesh->uvs[corner], b = mesh->uvs[planar_next(corner)];
    double length = planar_distance(a, b);
    return (line){a, planar_point(((double)b.x - a.x) / length, ((double)b.y - a.y) / length), length};
}

static vec2s unfolded(const unfolding *s, vec2s uv) {
    double x = (double)uv.x - s->moving_edge.origin.x, y = (double)uv.y - s->moving_edge.origin.y;
    const line *to = &s->fixed_edge;
    return planar_point(to->origin.x + to->axis.x * to->length + x * s->cosine - y * s->sine,
                        to->origin.y + to->axis.y * to->length + x * s->sine + y * s->cosine);
}

// Whether the whole group is above the line. If so, `contact` is from where to where along it the group touches it.
static bool stays_above(merger *m, const group *g, const line *edge, double slack, double contact[2]) {
    contact[0] = contact[1] = 0;
    uint32_t c = g->boundary;
    do {
        m->steps_left--;
        vec2s p = oriented_box_local(edge->axis, glms_vec2_sub(m->mesh->uvs[c], edge->origin));
        if (p.y < -slack)
            return false;
        if (p.y < slack) {
            contact[0] = planar_min(contact[0], p.x);
            contact[1] = planar_max(contact[1], p.x);
        }
    } while ((c = m->next_boundary[c]) != g->boundary);
    return true;
}

static double cost_of(const merger *m, const oriented_box *f, double area) {
    vec2s size = oriented_box_size(f);
    return area + WASTE * ((double)size.x * size.y - area) + m->gutter * (size.x + size.y + m->gutter);
}

static double length_of(const oriented_box *f) {
    vec2s size = oriented_box_size(f);
    return planar_max(size.x, size.y);
}

static void add_boundary(const merger *m, const group *g, const unfolding *by, oriented_box *to) {
    uint32_t c = g->boundary;
    do {
        vec2s uv = m->mesh->uvs[c];
        to->box = planar_box_add(to->box, oriented_box_local(to->axis, by ? unfolded(by, uv) : uv));
    } while ((c = m->next_boundary[c]) != g->boundary);
}

// Whether the two groups pack better as one. The merged box keeps the fixed group's axis or takes the seam's, whichever
// costs less.
static bool packs_better(const merger *m, const unfolding *s, oriented_box *joined) {
    oriented_box along = {s->fixed_edge.axis, planar_box_empty()};
    *joined = s->fixed->bounds;
    add_boundary(m, s->moving, s, joined);
    add_boundary(m, s->moving, s, &along);
    add_boundary(m, s->fixed, NULL, &along);
    double area = s->fixed->area + s->moving->area;
    if (cost_of(m, &along, area) < cost_of(m, joined, area) * 0.999)
        *joined = along;
    double longest = planar_max(m->usual, area > MAIN_SHARE * m->mesh->area ? m->longest : 0);
    double apart = cost_of(m, &s->fixed->bounds, s->fixed->area) + cost_of(m, &s->moving->bounds, s->moving->area);
    return length_of(joined) <= longest && cost_of(m, joined, area) <= apart + 0.23 * s->moving->area;
}

// Whether a boundary edge of the moving group comes to lie on its twin in the fixed group.
static bool meets(const merger *m, const unfolding *s, uint32_t corner) {
    const chart_mesh *mesh = m->mesh;
    uint32_t twin = mesh->twins[corner];
    return twin != PLANAR_NONE && mesh->links[corner] == PLANAR_NONE && m->groups + m->labels[twin / 3] == s->fixed &&
           planar_distance(unfolded(s, mesh->uvs[corner]), mesh->uvs[planar_next(twin)]) <= s->slack &&
           planar_distance(unfolded(s, mesh->uvs[planar_next(corner)]), mesh->uvs[twin]) <= s->slack;
}

// Records where the fixed group has each point of the seam, so that the moving group can be snapped to it. Returns the
// seam's length.
static double pin_seam(merger *m, const unfolding *s) {
    const chart_mesh *mesh = m->mesh;
    double length = 0;
    uint32_t c = s->moving->boundary;
    m->attempt++;
    do {
        if (!meets(m, s, c))
            continue;
        uint32_t twin = mesh->twins[c];
        m->pins[mesh->corners[twin]] = (pin){mesh->uvs[twin], m->attempt};
        m->pins[mesh->corners[c]] = (pin){mesh->uvs[planar_next(twin)], m->attempt};
        length += planar_distance(mesh->uvs[twin], mesh->uvs[planar_next(twin)]);
    } while ((c = m->next_boundary[c]) != s->moving->boundary);
    return length;
}

static vec2s merged_uv(const merger *m, const unfolding *s, uint32_t corner) {
    vec2s uv = unfolded(s, m->mesh->uvs[corner]);
    const pin *p = &m->pins[m->mesh->corners[corner]];
    return p->attempt == m->attempt && planar_distance(uv, p->uv) <= s->slack ? p->uv : uv;
}

static bool keeps_shape(merger *m, const unfolding *s) {
    uint32_t t = s->moving->triangle;
    do {
        m->steps_left -= 8;
        planar_triangle shape = chart_mesh_triangle(m->mesh, t);
        vec2s merged[3] = {merged_uv(m, s, t * 3), merged_uv(m, s, t * 3 + 1), merged_uv(m, s, t * 3 + 2)};
        planar_stretch stretch = planar_stretch_of(&shape, merged);
        if (stretch.least * CHART_MESH_STRETCH < 1 || stretch.most > CHART_MESH_STRETCH)
            return false;
    } while ((t = m->next_triangle[t]) != s->moving->triangle);
    return true;
}

static void splice(uint32_t *next, uint32_t a, uint32_t b) {
    uint32_t after = next[a];
    next[a] = next[b];
    next[b] = after;
}

// Moves the group, and links the edges that now lie on their twins. Those stay in the boundary's list, where they do no
// harm.
static void join(merger *m, const unfolding *s, const oriented_box *joined) {
    chart_mesh *mesh = m->mesh;
    uint32_t fixed = (uint32_t)(s->fixed - m->groups), t = s->moving->triangle, c = s->moving->boundary;
    do {
        for (uint32_t corner = t * 3; corner < t * 3 + 3; corner++)
            mesh->uvs[corner] = merged_uv(m, s, corner);
        m->labels[t] = fixed;
    } while ((t = m->next_triangle[t]) != s->moving->triangle);
    do {
        uint32_t twin = mesh->twins[c];
        if (twin != PLANAR_NONE && m->labels[twin / 3] == fixed &&
            planar_same(mesh->uvs[c], mesh->uvs[planar_next(twin)]) &&
            planar_same(mesh->uvs[planar_next(c)], mesh->uvs[twin])) {
            mesh->links[c] = twin;
            mesh->links[twin] = c;
        }
    } while ((c = m->next_boundary[c]) != s->moving->boundary);
    splice(m->next_triangle, s->fixed->triangle, s->moving->triangle);
    splice(m->next_boundary, s->fixed->boundary, s->moving->boundary);
    s->fixed->area += s->moving->area;
    s->fixed->bounds = *joined;
}

static unfolding unfold_about(const merger *m, uint32_t corner) {
    uint32_t twin = m->mesh->twins[corner];
    bool is_fixed = m->groups[m->labels[corner / 3]].area >= m->groups[m->labels[twin / 3]].area * 0.997;
    uint32_t fixed = is_fixed ? corner : twin, moving = is_fixed ? twin : corner;
    unfolding s = {.fixed = m->groups + m->labels[fixed / 3],
                   .moving = m->groups + m->labels[moving / 3],
                   .fixed_edge = line_of(m->mesh, fixed),
                   .moving_edge = line_of(m->mesh, moving)};
    vec2s turn = oriented_box_local(s.moving_edge.axis, s.fixed_edge.axis);
    s.cosine = -turn.x * s.fixed_edge.length / s.moving_edge.length;
    s.sine = -turn.y * s.fixed_edge.length / s.moving_edge.length;
    s.slack = 1e-3 * sqrt(s.moving->area) + m->mesh->thin;
    return s;
}

// The two must lie on opposite sides of the seam, and touch only where they are neighbours on the model too; or else
// paint would bleed from one to the other.
static void try_merge(merger *m, uint32_t corner) {
    if (m->labels[corner / 3] == m->labels[m->mesh->twins[corner] / 3])
        return;
    unfolding s = unfold_about(m, corner);
    double fixed[2], moving[2], scale = s.fixed_edge.length / s.moving_edge.length;
    oriented_box joined;
    if (!stays_above(m, s.moving, &s.moving_edge, s.slack, moving) ||
        !stays_above(m, s.fixed, &s.fixed_edge, s.slack, fixed) || !packs_better(m, &s, &joined))
        return;
    double contact = planar_min(fixed[1], s.fixed_edge.length - moving[0] * scale) -
                     planar_max(fixed[0], s.fixed_edge.length - moving[1] * scale);
    if (contact <= pin_seam(m, &s) + 4 * s.slack && keeps_shape(m, &s))
        join(m, &s, &joined);
}

static void make_ring(uint32_t *next, const uint32_t *members, size_t count) {
    for (size_t i = 0; i < count; i++)
        next[members[i]] = members[i + 1 < count ? i + 1 : 0];
}

// A seam between two regions: its longest edge, and its whole length.
typedef struct seam_list {
    ARRAY(uint32_t) corners;
    ARRAY(float) lengths;
    uint32_t *latest; // for each region: the last seam that it is the far side of, plus 1
} seam_list;

static double edge_length(const chart_mesh *mesh, uint32_t corner) {
    return planar_distance(mesh->uvs[corner], mesh->uvs[planar_next(corner)]);
}

// Lists the seams between a region and those before it.
static bool list_seams(const merger *m, const uint32_t *boundary, size_t count, seam_list *seams) {
    size_t first = seams->corners.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t twin = m->mesh->twins[boundary[i]];
        if (twin == PLANAR_NONE || m->labels[twin / 3] == PLANAR_NONE)
            continue;
        uint32_t *latest = seams->latest + m->labels[twin / 3];
        if (*latest <= first) {
            if (!array_push(&seams->corners, boundary[i]) || !array_push(&seams->lengths, 0))
                return false;
            *latest = (uint32_t)seams->corners.count;
        }
        double length = edge_length(m->mesh, boundary[i]);
        seams->lengths.items[*latest - 1] += (float)length;
        if (length > edge_length(m->mesh, seams->corners.items[*latest - 1]) * 1.013)
            seams->corners.items[*latest - 1] = boundary[i];
    }
    return true;
}

static bool has_neighbour(const chart_mesh *mesh, const uint32_t *boundary, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (mesh->twins[boundary[i]] != PLANAR_NONE)
            return true;
    return false;
}

static bool make_groups(merger *m, seam_list *seams) {
    const chart_mesh *mesh = m->mesh;
    uint32_t *boundary = memory_alloc((size_t)mesh->triangle_count * 3 * sizeof *boundary);
    oriented_box_scratch scratch = {0};
    bool ok = boundary != NULL;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        m->labels[t] = PLANAR_NONE;
    for (uint32_t label = 0; ok && label < mesh->charts.count; label++) {
        chart region = mesh->charts.items[label];
        const uint32_t *members = mesh->order + region.first;
        size_t count = chart_mesh_boundary(mesh, region, boundary);
        if (!has_neighbour(mesh, boundary, count))
            continue;
        group *g = m->groups + label;
        *g = (group){.triangle = members[0], .boundary = boundary[0]};
        ok =
            oriented_box_fit(mesh->uvs, boundary, count, &scratch, &g->bounds) && list_seams(m, boundary, count, seams);
        m->usual = planar_max(m->usual, 1.02 * length_of(&g->bounds));
        make_ring(m->next_triangle, members, region.count);
        make_ring(m->next_boundary, boundary, count);
        for (uint32_t i = 0; i < region.count; i++) {
            m->labels[members[i]] = label;
            g->area += mesh->areas[members[i]];
        }
    }
    memory_free(boundary);
    memory_free(scratch.items);
    return ok;
}

static bool join_longest_first(merger *m, const seam_list *seams) {
    uint32_t count = (uint32_t)seams->corners.count, *order = memory_calloc(count + 1, sizeof *order);
    bool ok = order && bucket_sort_descending(seams->lengths.items, count, order);
    for (int pass = 0; ok && pass < PASSES; pass++)
        for (uint32_t i = 0; i < count && m->steps_left > 0; i++)
            try_merge(m, seams->corners.items[order[i]]);
    memory_free(order);
    return ok;
}

bool chart_merge_all(chart_mesh *mesh, double gutter, double longest) {
    merger m = {.mesh = mesh,
                .gutter = gutter * SEAM_WEIGHT,
                .longest = longest,
                .usual = planar_min(longest, CHART_MERGE_SQUARE * sqrt(mesh->area)),
                .groups = memory_calloc(mesh->charts.count, sizeof(group)),
                .labels = memory_calloc(mesh->triangle_count, sizeof(uint32_t)),
                .next_triangle = memory_calloc(mesh->triangle_count, sizeof(uint32_t)),
                .next_boundary = memory_calloc(mesh->triangle_count, 3 * sizeof(uint32_t)),
                .pins = memory_calloc(mesh->point_count, sizeof(pin)),
                .steps_left = MIN_STEPS + STEPS_A_TRIANGLE * (int64_t)mesh->triangle_count};
    seam_list seams = {.latest = memory_calloc(mesh->charts.count, sizeof(uint32_t))};
    bool ok = m.groups && m.labels && m.next_triangle && m.next_boundary && m.pins && seams.latest &&
              make_groups(&m, &seams) && join_longest_first(&m, &seams);
    memory_free(m.groups);
    memory_free(m.labels);
    memory_free(m.next_triangle);
    memory_free(m.next_boundary);
    memory_free(m.pins);
    memory_free(seams.corners.items);
    memory_free(seams.lengths.items);
    memory_free(seams.latest);
    return ok && chart_mesh_list_charts(mesh);
}
