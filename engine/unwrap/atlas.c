#include "unwrap/steps.h"

#include "base/memory.h"
#include "unwrap/chart_mesh.h"
#include "unwrap/oriented_box.h"
#include "unwrap/pack.h"

// Filling the canvas may make an object's longest texel this much longer than its shortest.
#define MAX_ANISOTROPY 1.5

enum { MAX_ATTEMPTS = 8 };

typedef struct atlas {
    chart_mesh mesh;
    outline *outlines;
    vec2s (*edges)[2];
    vec2s *ups; // for each chart: the gradient of the mesh's height (y), integrated over the chart
    packing packed;
    int turns; // quarter turns of the whole canvas, after packing
} atlas;

static bool make_charts(chart_mesh *mesh, const unwrap_def *def) {
    vec3s *axes = chart_grow_all(mesh);
    bool ok = axes && chart_flatten_all(mesh, axes);
    memory_free(axes);
    // A square canvas suits charts no longer than its side. One that follows the density can be as long as they are.
    double root = sqrt(mesh->area), texel = root * 1.3 / (def->texture_size > 0 ? def->texture_size : def->max_size);
    double longest = root * CHART_MERGE_SQUARE;
    if (def->texture_size <= 0) {
        texel = planar_max(texel, 1 / (def->density * mesh->metres));
        longest = planar_min(root * 3.1, texel * def->max_size * 0.87);
    }
    double gutter = PACK_GUTTER * texel;
    return ok && chart_merge_all(mesh, planar_min(gutter, root / 10), longest) && chart_split_all(mesh, gutter);
}

// Moves a chart's UVs into its box, and describes it for the packer.
static outline outline_chart(chart_mesh *mesh, chart of, const oriented_box *fitted, const uint32_t *boundary,
                             size_t boundary_count, vec2s (*edges)[2]) {
    vec2s size = oriented_box_size(fitted);
    double twice = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        vec2s *uvs = mesh->uvs + mesh->order[i] * 3;
        for (int corner = 0; corner < 3; corner++) {
            vec2s uv = glms_vec2_sub(oriented_box_local(fitted->axis, uvs[corner]), fitted->box.low);
            uvs[corner] = planar_point(planar_clamp(uv.x, 0, size.x), planar_clamp(uv.y, 0, size.y));
        }
        twice += planar_cross(uvs[0], uvs[1], uvs[2]);
    }
    for (size_t i = 0; i < boundary_count; i++) {
        edges[i][0] = mesh->uvs[boundary[i]];
        edges[i][1] = mesh->uvs[planar_next(boundary[i])];
    }
    bool full = twice / 2 > 0.987 * size.x * size.y;
    return (outline){size, (float)(twice / 2), full ? 0 : (uint32_t)boundary_count, (const vec2s(*)[2])edges};
}

// By the divergence theorem, the integral of the height's gradient over a chart is that of the height times the outward
// normal along its boundary.
static vec2s find_up(const chart_mesh *mesh, const uint32_t *boundary, size_t count) {
    double x = 0, y = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t from = boundary[i], to = planar_next(from);
        double height = ((double)mesh->points[mesh->corners[from]].y + mesh->points[mesh->corners[to]].y) / 2;
        x += height * (mesh->uvs[to].y - mesh->uvs[from].y);
        y -= height * (mesh->uvs[to].x - mesh->uvs[from].x);
    }
    return planar_point(x, y);
}

static bool make_outlines(atlas *a) {
    chart_mesh *mesh = &a->mesh;
    size_t edge_count = 0, used = 0;
    for (uint32_t c = 0; c < mesh->triangle_count * 3; c++)
        edge_count += mesh->links[c] == PLANAR_NONE;
    uint32_t *boundary = memory_calloc(edge_count + 1, sizeof *boundary);
    oriented_box_scratch scratch = {0};
    a->edges = memory_calloc(edge_count + 1, sizeof *a->edges);
    a->outlines = memory_calloc(mesh->charts.count, sizeof *a->outlines);
    a->ups = memory_calloc(mesh->charts.count, sizeof *a->ups);
    bool ok = boundary && a->edges && a->outlines && a->ups;
    for (size_t i = 0; ok && i < mesh->charts.count; i++) {
        size_t count = chart_mesh_boundary(mesh, mesh->charts.items[i], boundary);
        oriented_box fitted;
        ok = oriented_box_fit(mesh->uvs, boundary, count, &scratch, &fitted);
        if (!ok)
            break;
        a->outlines[i] = outline_chart(mesh, mesh->charts.items[i], &fitted, boundary, count, a->edges + used);
        a->ups[i] = find_up(mesh, boundary, count);
        used += count;
    }
    memory_free(boundary);
    memory_free(scratch.items);
    return ok;
}

// The ratio of the largest scale to the smallest, over all triangles and directions.
static double anisotropy(const chart_mesh *mesh) {
    planar_stretch all = {INFINITY, 0};
    for (uint32_t t = 0; t < mesh->triangle_count && all.most < all.least * MAX_ANISOTROPY; t++) {
        if (chart_mesh_is_sliver(mesh, t))
            continue;
        planar_triangle shape = chart_mesh_triangle(mesh, t);
        planar_stretch own = planar_stretch_of(&shape, mesh->uvs + t * 3);
        all = (planar_stretch){planar_min(all.least, own.least), planar_max(all.most, own.most)};
    }
    return all.most > 0 && all.least > 0 ? all.most / all.least : 1;
}

static bool pack(atlas *a, const unwrap_def *def) {
    pack_def wanted = {.outlines = a->outlines,
                       .count = (uint32_t)a->mesh.charts.count,
                       .density = def->density * a->mesh.metres,
                       .texture_size = def->texture_size,
                       .max_size = def->max_size,
                       .max_skew = planar_max(MAX_ANISOTROPY / anisotropy(&a->mesh), 1)};
    a->packed.placements = memory_calloc(wanted.count, sizeof *a->packed.placements);
    return a->packed.placements && pack_charts(&wanted, &a->packed);
}

// How much of a chart is the right way up, with the canvas turned so; negative if it is upside down.
static double uprightness(const atlas *a, size_t chart, int turns) {
    vec2s up = a->ups[chart];
    return (double[]){up.y, up.x, -up.y, -up.x}[(a->packed.placements[chart].turns + turns) % 4];
}

// Makes writing on a wall read the right way up in its picture, by the moves that cost no room: turning the whole
// canvas, and turning a rectangular chart over. The margins keep rounding from deciding a tie.
static void stand_upright(atlas *a) {
    double best = -INFINITY;
    for (int turns = 0; turns < 4; turns++) {
        double sum = 0;
        for (size_t i = 0; i < a->mesh.charts.count; i++)
            sum += a->outlines[i].edge_count ? uprightness(a, i, turns) : fabs(uprightness(a, i, turns));
        if (sum > best + a->mesh.area * 0.013)
            best = sum, a->turns = turns;
    }
    for (size_t i = 0; i < a->mesh.charts.count; i++)
        if (a->outlines[i].edge_count == 0 && uprightness(a, i, a->turns) < a->outlines[i].area * -0.013)
            a->packed.placements[i].turns ^= 2;
}

// Turns a point with the box around it, whose low corner stays at the origin.
static inline void turn_point(double p[2], double width, double height, int turns) {
    const double turned[4][2] = {
        {p[0], p[1]}, {height - p[1], p[0]}, {width - p[0], height - p[1]}, {p[1], width - p[0]}};
    p[0] = turned[turns][0];
    p[1] = turned[turns][1];
}

// V runs down the image, so turning it over is what leaves the charts unmirrored.
static vec2s place(const atlas *a, size_t chart, vec2s uv) {
    const chart_placement *placement = a->packed.placements + chart;
    double p[2] = {uv.x, uv.y};
    turn_point(p, a->outlines[chart].size.x, a->outlines[chart].size.y, placement->turns);
    for (int axis = 0; axis < 2; axis++)
        p[axis] = planar_clamp((placement->at.raw[axis] + p[axis] * a->packed.scale) / a->packed.size.raw[axis], 0, 1);
    turn_point(p, 1, 1, a->turns);
    return planar_point(p[0], 1 - p[1]);
}

// False if rounding to float has all but flattened a triangle.
static bool place_charts(atlas *a) {
    bool sound = true;
    for (size_t i = 0; i < a->mesh.charts.count; i++) {
        chart of = a->mesh.charts.items[i];
        for (uint32_t at = of.first; at < of.first + of.count; at++) {
            vec2s *uvs = a->mesh.uvs + a->mesh.order[at] * 3;
            for (int corner = 0; corner < 3; corner++)
                uvs[corner] = place(a, i, uvs[corner]);
            sound &= planar_thickness(uvs) < -FLT_EPSILON;
        }
    }
    return sound;
}

// A canvas that is mostly gutters can turn out far larger than the model, and thin triangles then lose their area when
// the UVs are rounded to float. In that case the work is done again, with more triangles treated as slivers.
bool atlas_generate(const mesh *source, const unwrap_def *def, surface *made, vec2s *corner_uvs) {
    bool ok = true, sound = false;
    double coarseness = 1;
    for (int attempt = 0; ok && !sound && attempt < MAX_ATTEMPTS; attempt++) {
        atlas a = {0};
        ok = chart_mesh_start(&a.mesh, source, def->scale, made, coarseness, corner_uvs) && make_charts(&a.mesh, def) &&
             make_outlines(&a) && pack(&a, def);
        if (ok) {
            stand_upright(&a);
            sound = place_charts(&a);
            double side = planar_max(a.packed.size.x, a.packed.size.y) / a.packed.scale;
            coarseness *= planar_max(4, side * 4 * FLT_EPSILON / a.mesh.thin);
            made->width = a.turns % 2 ? a.packed.height : a.packed.width;
            made->height = a.turns % 2 ? a.packed.width : a.packed.height;
            made->limited = a.packed.limited;
        }
        chart_mesh_end(&a.mesh);
        memory_free(a.outlines);
        memory_free(a.edges);
        memory_free(a.ups);
        memory_free(a.packed.placements);
    }
    return ok;
}
