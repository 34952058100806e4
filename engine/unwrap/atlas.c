#include "unwrap/atlas.h"

#include "unwrap/flatten.h"
#include "unwrap/frame.h"
#include "unwrap/hinge.h"
#include "unwrap/pack.h"
#include "unwrap/patch.h"
#include "unwrap/untangle.h"

#include <stdlib.h>

// Filling the canvas may make an object's longest texel this much longer than its shortest.
#define MOST_UNEVENNESS 1.5

enum { MOST_ATTEMPTS = 8 };

typedef struct atlas {
    sheet sheet;
    outline *outlines;
    vec2s (*edges)[2];
    vec2s *ups; // for each chart: the way that the mesh's y rises in it, times the area over which it does
    packing packed;
    int turns; // quarter turns of the whole canvas, after packing
} atlas;

static bool make_charts(sheet *sheet, const unwrap_def *def) {
    vec3s *axes = patch_cut(sheet);
    bool ok = axes && flatten_patches(sheet, axes);
    free(axes);
    // A square canvas suits charts no longer than its side. One that follows the density can be as long as they are.
    double root = sqrt(sheet->area), texel = root * 1.3 / (def->texture_size > 0 ? def->texture_size : def->max_size);
    double longest = root * HINGE_SQUARE;
    if (def->texture_size <= 0) {
        texel = flat_max(texel, 1 / (def->density * sheet->metres));
        longest = flat_min(root * 3.1, texel * def->max_size * 0.87);
    }
    double gutter = PACK_GUTTER * texel;
    return ok && hinge_charts(sheet, flat_min(gutter, root / 10), longest) && untangle_charts(sheet, gutter);
}

// Moves a chart's UVs into its frame, and describes it for the packer.
static outline outline_chart(sheet *sheet, chart of, const frame *fitted, const uint32_t *rim, size_t rim_count,
                             vec2s (*edges)[2]) {
    vec2s size = frame_size(fitted);
    double twice = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        vec2s *uvs = sheet->uvs + sheet->order[i] * 3;
        for (int corner = 0; corner < 3; corner++) {
            vec2s uv = glms_vec2_sub(frame_local(fitted->axis, uvs[corner]), fitted->box.low);
            uvs[corner] = flat_point(flat_clamp(uv.x, 0, size.x), flat_clamp(uv.y, 0, size.y));
        }
        twice += flat_cross(uvs[0], uvs[1], uvs[2]);
    }
    for (size_t i = 0; i < rim_count; i++) {
        edges[i][0] = sheet->uvs[rim[i]];
        edges[i][1] = sheet->uvs[flat_next(rim[i])];
    }
    bool full = twice / 2 > 0.987 * size.x * size.y;
    return (outline){size, (float)(twice / 2), full ? 0 : (uint32_t)rim_count, (const vec2s(*)[2])edges};
}

// The height's gradient over a chart adds up to the height times the outward normal along its rim.
static vec2s find_up(const sheet *sheet, const uint32_t *rim, size_t count) {
    double x = 0, y = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t from = rim[i], to = flat_next(from);
        double height = ((double)sheet->points[sheet->corners[from]].y + sheet->points[sheet->corners[to]].y) / 2;
        x += height * (sheet->uvs[to].y - sheet->uvs[from].y);
        y -= height * (sheet->uvs[to].x - sheet->uvs[from].x);
    }
    return flat_point(x, y);
}

static bool make_outlines(atlas *a) {
    sheet *sheet = &a->sheet;
    size_t edge_count = 0, used = 0;
    for (uint32_t c = 0; c < sheet->triangle_count * 3; c++)
        edge_count += sheet->links[c] == FLAT_NONE;
    uint32_t *rim = calloc(edge_count + 1, sizeof *rim);
    frame_scratch scratch = {0};
    a->edges = calloc(edge_count + 1, sizeof *a->edges);
    a->outlines = calloc(sheet->charts.count, sizeof *a->outlines);
    a->ups = calloc(sheet->charts.count, sizeof *a->ups);
    bool ok = rim && a->edges && a->outlines && a->ups;
    for (size_t i = 0; ok && i < sheet->charts.count; i++) {
        size_t count = sheet_rim(sheet, sheet->charts.items[i], rim);
        frame fitted;
        ok = frame_fit(sheet->uvs, rim, count, &scratch, &fitted);
        if (!ok)
            break;
        a->outlines[i] = outline_chart(sheet, sheet->charts.items[i], &fitted, rim, count, a->edges + used);
        a->ups[i] = find_up(sheet, rim, count);
        used += count;
    }
    free(rim);
    free(scratch.items);
    return ok;
}

// The most that any direction is scaled, over the least.
static double unevenness(const sheet *sheet) {
    flat_stretch all = {INFINITY, 0};
    for (uint32_t t = 0; t < sheet->triangle_count && all.most < all.least * MOST_UNEVENNESS; t++) {
        if (sheet_is_hairline(sheet, t))
            continue;
        flat_shape shape = sheet_shape(sheet, t);
        flat_stretch own = flat_stretch_of(&shape, sheet->uvs + t * 3);
        all = (flat_stretch){flat_min(all.least, own.least), flat_max(all.most, own.most)};
    }
    return all.most > 0 && all.least > 0 ? all.most / all.least : 1;
}

static bool pack(atlas *a, const unwrap_def *def) {
    pack_def wanted = {.outlines = a->outlines,
                       .count = (uint32_t)a->sheet.charts.count,
                       .density = def->density * a->sheet.metres,
                       .texture_size = def->texture_size,
                       .max_size = def->max_size,
                       .most_skew = flat_max(MOST_UNEVENNESS / unevenness(&a->sheet), 1)};
    a->packed.spots = calloc(wanted.count, sizeof *a->packed.spots);
    return a->packed.spots && pack_charts(&wanted, &a->packed);
}

// How much of a chart is the right way up, with the canvas turned so; negative if it is upside down.
static double uprightness(const atlas *a, size_t chart, int turns) {
    vec2s up = a->ups[chart];
    return (double[]){up.y, up.x, -up.y, -up.x}[(a->packed.spots[chart].turns + turns) % 4];
}

// Makes writing on a wall read the right way up in its picture, by the moves that cost no room: turning the whole
// canvas, and turning a rectangular chart over. The margins keep rounding from deciding a tie.
static void stand_upright(atlas *a) {
    double best = -INFINITY;
    for (int turns = 0; turns < 4; turns++) {
        double sum = 0;
        for (size_t i = 0; i < a->sheet.charts.count; i++)
            sum += a->outlines[i].edge_count ? uprightness(a, i, turns) : fabs(uprightness(a, i, turns));
        if (sum > best + a->sheet.area * 0.013)
            best = sum, a->turns = turns;
    }
    for (size_t i = 0; i < a->sheet.charts.count; i++)
        if (a->outlines[i].edge_count == 0 && uprightness(a, i, a->turns) < a->outlines[i].area * -0.013)
            a->packed.spots[i].turns ^= 2;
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
    const nest_spot *spot = a->packed.spots + chart;
    double p[2] = {uv.x, uv.y};
    turn_point(p, a->outlines[chart].size.x, a->outlines[chart].size.y, spot->turns);
    for (int axis = 0; axis < 2; axis++)
        p[axis] = flat_clamp((spot->at.raw[axis] + p[axis] * a->packed.scale) / a->packed.size.raw[axis], 0, 1);
    turn_point(p, 1, 1, a->turns);
    return flat_point(p[0], 1 - p[1]);
}

// False if rounding to float has all but flattened a triangle.
static bool place_charts(atlas *a) {
    bool sound = true;
    for (size_t i = 0; i < a->sheet.charts.count; i++) {
        chart of = a->sheet.charts.items[i];
        for (uint32_t at = of.first; at < of.first + of.count; at++) {
            vec2s *uvs = a->sheet.uvs + a->sheet.order[at] * 3;
            for (int corner = 0; corner < 3; corner++)
                uvs[corner] = place(a, i, uvs[corner]);
            sound &= flat_thickness(uvs) < -FLT_EPSILON;
        }
    }
    return sound;
}

// The canvas can turn out far larger than the model, when it is mostly gutters. More triangles are hairlines then, and
// the work is done again.
bool atlas_generate(const mesh *source, const unwrap_def *def, surface *made, vec2s *corner_uvs) {
    bool ok = true, sound = false;
    double coarseness = 1;
    for (int attempt = 0; ok && !sound && attempt < MOST_ATTEMPTS; attempt++) {
        atlas a = {0};
        ok = sheet_start(&a.sheet, source, def->scale, made, coarseness, corner_uvs) && make_charts(&a.sheet, def) &&
             make_outlines(&a) && pack(&a, def);
        if (ok) {
            stand_upright(&a);
            sound = place_charts(&a);
            double side = flat_max(a.packed.size.x, a.packed.size.y) / a.packed.scale;
            coarseness *= flat_max(4, side * 4 * FLT_EPSILON / a.sheet.thin);
            made->width = a.turns % 2 ? a.packed.height : a.packed.width;
            made->height = a.turns % 2 ? a.packed.width : a.packed.height;
            made->limited = a.packed.limited;
        }
        sheet_end(&a.sheet);
        free(a.outlines);
        free(a.edges);
        free(a.ups);
        free(a.packed.spots);
    }
    return ok;
}
