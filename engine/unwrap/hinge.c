#include "unwrap/hinge.h"

#include "unwrap/frame.h"
#include "unwrap/rank.h"

#include <stdlib.h>

// What a chart costs on the canvas is its area, its gutter, and this share of the rest of its frame.
#define WASTE 0.6
// Seams have a cost of their own, so the gutter counts for more than its width.
#define SEAM_DISLIKE 2.0
// Only a chart with this share of the area is worth a longer canvas.
#define MAIN_SHARE 0.27

enum { LEAST_STEPS = 6000000, STEPS_A_TRIANGLE = 12, PASSES = 2 };

// The charts that have been joined so far. Its triangles and its rim are rings through the joiner's `next_*`.
typedef struct group {
    uint32_t triangle, rim; // one of each
    double area;
    frame frame;
} group;

// Where a point of the seam lies in the chart that stays.
typedef struct pin {
    vec2s uv;
    uint32_t attempt;
} pin;

typedef struct joiner {
    sheet *sheet;
    double gutter, longest;
    double usual; // the length that any chart may reach: a square canvas's side, or the longest patch
    group *groups;
    uint32_t *labels, *next_triangle, *next_rim;
    pin *pins;
    uint32_t attempt;
    int64_t steps_left; // keeps the time in step with the triangles
} joiner;

// An edge as the x axis, with its chart above it.
typedef struct line {
    vec2s origin, axis;
    double length;
} line;

// One attempt to swing the guest group round an edge, into the host's frame.
typedef struct swing {
    group *host, *guest;
    line host_edge, guest_edge;
    double cosine, sine; // times the scale
    double slack;
} swing;

static line line_of(const sheet *sheet, uint32_t corner) {
    vec2s a = sheet->uvs[corner], b = sheet->uvs[flat_next(corner)];
    double length = flat_distance(a, b);
    return (line){a, flat_point(((double)b.x - a.x) / length, ((double)b.y - a.y) / length), length};
}

static vec2s swung(const swing *s, vec2s uv) {
    double x = (double)uv.x - s->guest_edge.origin.x, y = (double)uv.y - s->guest_edge.origin.y;
    const line *to = &s->host_edge;
    return flat_point(to->origin.x + to->axis.x * to->length + x * s->cosine - y * s->sine,
                      to->origin.y + to->axis.y * to->length + x * s->sine + y * s->cosine);
}

// Whether the whole group is above the line. If so, `contact` is from where to where along it the group touches it.
static bool stays_above(joiner *j, const group *g, const line *edge, double slack, double contact[2]) {
    contact[0] = contact[1] = 0;
    uint32_t c = g->rim;
    do {
        j->steps_left--;
        vec2s p = frame_local(edge->axis, glms_vec2_sub(j->sheet->uvs[c], edge->origin));
        if (p.y < -slack)
            return false;
        if (p.y < slack) {
            contact[0] = flat_min(contact[0], p.x);
            contact[1] = flat_max(contact[1], p.x);
        }
    } while ((c = j->next_rim[c]) != g->rim);
    return true;
}

static double cost_of(const joiner *j, const frame *f, double area) {
    vec2s size = frame_size(f);
    return area + WASTE * ((double)size.x * size.y - area) + j->gutter * (size.x + size.y + j->gutter);
}

static double length_of(const frame *f) {
    vec2s size = frame_size(f);
    return flat_max(size.x, size.y);
}

static void add_rim(const joiner *j, const group *g, const swing *by, frame *to) {
    uint32_t c = g->rim;
    do {
        vec2s uv = j->sheet->uvs[c];
        to->box = flat_box_add(to->box, frame_local(to->axis, by ? swung(by, uv) : uv));
    } while ((c = j->next_rim[c]) != g->rim);
}

// Whether the two pack better as one, framed as the host is or along the hinge.
static bool pays(const joiner *j, const swing *s, frame *joined) {
    frame along = {s->host_edge.axis, flat_box_empty()};
    *joined = s->host->frame;
    add_rim(j, s->guest, s, joined);
    add_rim(j, s->guest, s, &along);
    add_rim(j, s->host, NULL, &along);
    double area = s->host->area + s->guest->area;
    if (cost_of(j, &along, area) < cost_of(j, joined, area) * 0.999)
        *joined = along;
    double longest = flat_max(j->usual, area > MAIN_SHARE * j->sheet->area ? j->longest : 0);
    double apart = cost_of(j, &s->host->frame, s->host->area) + cost_of(j, &s->guest->frame, s->guest->area);
    return length_of(joined) <= longest && cost_of(j, joined, area) <= apart + 0.23 * s->guest->area;
}

// Whether the guest's rim edge comes to lie on its twin in the host.
static bool meets(const joiner *j, const swing *s, uint32_t corner) {
    const sheet *sheet = j->sheet;
    uint32_t twin = sheet->twins[corner];
    return twin != FLAT_NONE && sheet->links[corner] == FLAT_NONE && j->groups + j->labels[twin / 3] == s->host &&
           flat_distance(swung(s, sheet->uvs[corner]), sheet->uvs[flat_next(twin)]) <= s->slack &&
           flat_distance(swung(s, sheet->uvs[flat_next(corner)]), sheet->uvs[twin]) <= s->slack;
}

// Returns the seam's length.
static double pin_seam(joiner *j, const swing *s) {
    const sheet *sheet = j->sheet;
    double length = 0;
    uint32_t c = s->guest->rim;
    j->attempt++;
    do {
        if (!meets(j, s, c))
            continue;
        uint32_t twin = sheet->twins[c];
        j->pins[sheet->corners[twin]] = (pin){sheet->uvs[twin], j->attempt};
        j->pins[sheet->corners[c]] = (pin){sheet->uvs[flat_next(twin)], j->attempt};
        length += flat_distance(sheet->uvs[twin], sheet->uvs[flat_next(twin)]);
    } while ((c = j->next_rim[c]) != s->guest->rim);
    return length;
}

static vec2s landing(const joiner *j, const swing *s, uint32_t corner) {
    vec2s uv = swung(s, j->sheet->uvs[corner]);
    const pin *p = &j->pins[j->sheet->corners[corner]];
    return p->attempt == j->attempt && flat_distance(uv, p->uv) <= s->slack ? p->uv : uv;
}

static bool keeps_shape(joiner *j, const swing *s) {
    uint32_t t = s->guest->triangle;
    do {
        j->steps_left -= 8;
        flat_shape shape = sheet_shape(j->sheet, t);
        vec2s landed[3] = {landing(j, s, t * 3), landing(j, s, t * 3 + 1), landing(j, s, t * 3 + 2)};
        flat_stretch stretch = flat_stretch_of(&shape, landed);
        if (stretch.least * SHEET_STRETCH < 1 || stretch.most > SHEET_STRETCH)
            return false;
    } while ((t = j->next_triangle[t]) != s->guest->triangle);
    return true;
}

static void splice(uint32_t *next, uint32_t a, uint32_t b) {
    uint32_t after = next[a];
    next[a] = next[b];
    next[b] = after;
}

// Links the edges that have landed on their twins. They stay in the rim's ring, where they do no harm.
static void join(joiner *j, const swing *s, const frame *joined) {
    sheet *sheet = j->sheet;
    uint32_t host = (uint32_t)(s->host - j->groups), t = s->guest->triangle, c = s->guest->rim;
    do {
        for (uint32_t corner = t * 3; corner < t * 3 + 3; corner++)
            sheet->uvs[corner] = landing(j, s, corner);
        j->labels[t] = host;
    } while ((t = j->next_triangle[t]) != s->guest->triangle);
    do {
        uint32_t twin = sheet->twins[c];
        if (twin != FLAT_NONE && j->labels[twin / 3] == host && flat_same(sheet->uvs[c], sheet->uvs[flat_next(twin)]) &&
            flat_same(sheet->uvs[flat_next(c)], sheet->uvs[twin])) {
            sheet->links[c] = twin;
            sheet->links[twin] = c;
        }
    } while ((c = j->next_rim[c]) != s->guest->rim);
    splice(j->next_triangle, s->host->triangle, s->guest->triangle);
    splice(j->next_rim, s->host->rim, s->guest->rim);
    s->host->area += s->guest->area;
    s->host->frame = *joined;
}

static swing swing_about(const joiner *j, uint32_t corner) {
    uint32_t twin = j->sheet->twins[corner];
    bool hosts = j->groups[j->labels[corner / 3]].area >= j->groups[j->labels[twin / 3]].area * 0.997;
    uint32_t host = hosts ? corner : twin, guest = hosts ? twin : corner;
    swing s = {.host = j->groups + j->labels[host / 3],
               .guest = j->groups + j->labels[guest / 3],
               .host_edge = line_of(j->sheet, host),
               .guest_edge = line_of(j->sheet, guest)};
    vec2s turn = frame_local(s.guest_edge.axis, s.host_edge.axis);
    s.cosine = -turn.x * s.host_edge.length / s.guest_edge.length;
    s.sine = -turn.y * s.host_edge.length / s.guest_edge.length;
    s.slack = 1e-3 * sqrt(s.guest->area) + j->sheet->thin;
    return s;
}

// The two must lie on opposite sides of the hinge, and touch only where they are neighbours on the model too; or else
// paint would bleed from one to the other.
static void try_hinge(joiner *j, uint32_t corner) {
    if (j->labels[corner / 3] == j->labels[j->sheet->twins[corner] / 3])
        return;
    swing s = swing_about(j, corner);
    double host[2], guest[2], scale = s.host_edge.length / s.guest_edge.length;
    frame joined;
    if (!stays_above(j, s.guest, &s.guest_edge, s.slack, guest) ||
        !stays_above(j, s.host, &s.host_edge, s.slack, host) || !pays(j, &s, &joined))
        return;
    double contact = flat_min(host[1], s.host_edge.length - guest[0] * scale) -
                     flat_max(host[0], s.host_edge.length - guest[1] * scale);
    if (contact <= pin_seam(j, &s) + 4 * s.slack && keeps_shape(j, &s))
        join(j, &s, &joined);
}

static void make_ring(uint32_t *next, const uint32_t *members, size_t count) {
    for (size_t i = 0; i < count; i++)
        next[members[i]] = members[i + 1 < count ? i + 1 : 0];
}

// A seam between two patches: its longest edge, and its whole length.
typedef struct seam_list {
    ARRAY(uint32_t) corners;
    ARRAY(float) lengths;
    uint32_t *latest; // for each patch: the last seam that it is the far side of, plus 1
} seam_list;

static double edge_length(const sheet *sheet, uint32_t corner) {
    return flat_distance(sheet->uvs[corner], sheet->uvs[flat_next(corner)]);
}

// Lists the seams between a patch and those before it.
static bool list_seams(const joiner *j, const uint32_t *rim, size_t count, seam_list *seams) {
    size_t first = seams->corners.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t twin = j->sheet->twins[rim[i]];
        if (twin == FLAT_NONE || j->labels[twin / 3] == FLAT_NONE)
            continue;
        uint32_t *latest = seams->latest + j->labels[twin / 3];
        if (*latest <= first) {
            if (!array_push(&seams->corners, rim[i]) || !array_push(&seams->lengths, 0))
                return false;
            *latest = (uint32_t)seams->corners.count;
        }
        double length = edge_length(j->sheet, rim[i]);
        seams->lengths.items[*latest - 1] += (float)length;
        if (length > edge_length(j->sheet, seams->corners.items[*latest - 1]) * 1.013)
            seams->corners.items[*latest - 1] = rim[i];
    }
    return true;
}

static bool has_neighbour(const sheet *sheet, const uint32_t *rim, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (sheet->twins[rim[i]] != FLAT_NONE)
            return true;
    return false;
}

static bool make_groups(joiner *j, seam_list *seams) {
    const sheet *sheet = j->sheet;
    uint32_t *rim = malloc((size_t)sheet->triangle_count * 3 * sizeof *rim);
    frame_scratch scratch = {0};
    bool ok = rim != NULL;
    for (uint32_t t = 0; t < sheet->triangle_count; t++)
        j->labels[t] = FLAT_NONE;
    for (uint32_t label = 0; ok && label < sheet->charts.count; label++) {
        chart patch = sheet->charts.items[label];
        const uint32_t *members = sheet->order + patch.first;
        size_t count = sheet_rim(sheet, patch, rim);
        if (!has_neighbour(sheet, rim, count))
            continue;
        group *g = j->groups + label;
        *g = (group){.triangle = members[0], .rim = rim[0]};
        ok = frame_fit(sheet->uvs, rim, count, &scratch, &g->frame) && list_seams(j, rim, count, seams);
        j->usual = flat_max(j->usual, 1.02 * length_of(&g->frame));
        make_ring(j->next_triangle, members, patch.count);
        make_ring(j->next_rim, rim, count);
        for (uint32_t i = 0; i < patch.count; i++) {
            j->labels[members[i]] = label;
            g->area += sheet->areas[members[i]];
        }
    }
    free(rim);
    free(scratch.items);
    return ok;
}

static bool join_longest_first(joiner *j, const seam_list *seams) {
    uint32_t count = (uint32_t)seams->corners.count, *order = calloc(count + 1, sizeof *order);
    bool ok = order && rank_descending(seams->lengths.items, count, order);
    for (int pass = 0; ok && pass < PASSES; pass++)
        for (uint32_t i = 0; i < count && j->steps_left > 0; i++)
            try_hinge(j, seams->corners.items[order[i]]);
    free(order);
    return ok;
}

bool hinge_charts(sheet *sheet, double gutter, double longest) {
    joiner j = {.sheet = sheet,
                .gutter = gutter * SEAM_DISLIKE,
                .longest = longest,
                .usual = flat_min(longest, HINGE_SQUARE * sqrt(sheet->area)),
                .groups = calloc(sheet->charts.count, sizeof(group)),
                .labels = calloc(sheet->triangle_count, sizeof(uint32_t)),
                .next_triangle = calloc(sheet->triangle_count, sizeof(uint32_t)),
                .next_rim = calloc(sheet->triangle_count, 3 * sizeof(uint32_t)),
                .pins = calloc(sheet->point_count, sizeof(pin)),
                .steps_left = LEAST_STEPS + STEPS_A_TRIANGLE * (int64_t)sheet->triangle_count};
    seam_list seams = {.latest = calloc(sheet->charts.count, sizeof(uint32_t))};
    bool ok = j.groups && j.labels && j.next_triangle && j.next_rim && j.pins && seams.latest &&
              make_groups(&j, &seams) && join_longest_first(&j, &seams);
    free(j.groups);
    free(j.labels);
    free(j.next_triangle);
    free(j.next_rim);
    free(j.pins);
    free(seams.corners.items);
    free(seams.lengths.items);
    free(seams.latest);
    return ok && sheet_list_charts(sheet);
}
