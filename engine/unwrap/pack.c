#include "unwrap/pack.h"

#include "unwrap/canvas_size.h"
#include "unwrap/layout.h"

// The searches stop after a count of work, not by the clock, so that they give the same result on every machine.
#define SQUARE_WORK 3000000
#define DENSITY_WORK 250000

// Gutters alone may take this share of a canvas; beyond it they are narrowed.
#define MAX_GUTTER_SHARE 0.3

enum { GUTTER = CHART_RASTER_GUTTER, MAX_SCALES = 8 };

typedef struct search {
    const pack_def *def;
    packing *best;
    layout layout;
    // Over the outlines, in their units.
    double area, half_perimeter, longest, tallest;
    vec2s best_size; // steps
    double best_score;
} search;

static void measure(search *s) {
    for (uint32_t i = 0; i < s->def->count; i++) {
        const outline *shape = s->def->outlines + i;
        s->area += shape->area;
        s->half_perimeter += (double)shape->size.x + shape->size.y;
        s->longest = planar_max(s->longest, planar_max(shape->size.x, shape->size.y));
        s->tallest = planar_max(s->tallest, shape->size.y);
    }
}

// The least area that the charts and their gutters take at this scale, in square steps.
static double room_at(const search *s, double scale) {
    return (s->area * scale + s->half_perimeter * GUTTER) * scale + (double)s->def->count * GUTTER * GUTTER;
}

// The inverse of room_at.
static double scale_for(const search *s, double room) {
    double linear = s->half_perimeter * GUTTER, spare = planar_max(room - room_at(s, 0), room / 100);
    return 2 * spare / (linear + sqrt(linear * linear + 4 * s->area * spare));
}

static void keep_if_best(search *s, double score) {
    if (score <= s->best_score * 1.0003)
        return;
    s->best_score = score;
    s->best_size = s->layout.size;
    s->best->scale = s->layout.scale;
    layout_read(&s->layout, s->best->placements);
}

// The canvas in steps, once a layout of this size is stretched over as much of it as the skew allows.
static vec2s stretched(const search *s, vec2s size, double width, double height) {
    double across = width / size.x, down = height / size.y, skew = s->def->max_skew;
    return planar_point(width / planar_min(across, down * skew), height / planar_min(down, across * skew));
}

// Narrows in on the largest scale at which the charts fit a square of this side, in steps.
static bool search_scales(search *s, double side, layout_order order, double scale) {
    double fits = 0, fails = INFINITY, most = (side - 1) / s->longest;
    for (int tries = 0; tries < MAX_SCALES || s->best_score == 0; tries++) {
        scale = planar_min(scale, most);
        if (!layout_scale(&s->layout, scale) || !layout_try(&s->layout, side, order))
            return false;
        vec2s size = s->layout.size, canvas = stretched(s, size, side, side);
        if (size.x <= side && size.y <= side) {
            fits = scale;
            keep_if_best(s, scale * scale / canvas.x / canvas.y);
        } else {
            fails = scale;
        }
        bool spent = s->layout.strip.work > SQUARE_WORK && s->best_score > 0;
        if (fits == most || fails < fits * 1.004 || (spent && (tries >= 2 || (fits == scale && size.y > side * 0.97))))
            break;
        double room = room_at(s, scale) * (side + GUTTER) / (size.y + GUTTER);
        // Aim a little low, the more so the longer nothing has fitted.
        scale = scale_for(s, room) * (fits > 0 ? 1 : 1 / (1.005 + 0.01 * tries * tries));
        if (fails < INFINITY && (scale <= fits * 1.002 || scale >= fails * 0.998))
            scale = fits > 0 ? sqrt(fits * fails) : fails * 0.9;
        else if (scale < fits * 1.01 && fails == INFINITY)
            scale = fits * 1.01;
    }
    return true;
}

// Sets `steps` to the number in a texel.
static bool fill_square(search *s, int texels, double *steps) {
    double side = planar_max(texels * GUTTER / PACK_GUTTER, GUTTER * sqrt(s->def->count / MAX_GUTTER_SHARE));
    *steps = side / texels;
    for (layout_order order = 0; order < LAYOUT_ORDERS && s->layout.strip.work < SQUARE_WORK; order++)
        if (!search_scales(s, side, order, order ? s->best->scale * 1.01 : scale_for(s, side * side * 0.8)))
            return false;
    return true;
}

static bool try_width(search *s, double width, layout_order order) {
    double steps = GUTTER / PACK_GUTTER, largest = canvas_size_largest(s->def->max_size);
    if (!layout_try(&s->layout, canvas_size_for(width / steps, s->def->max_size) * steps + 1, order))
        return false;
    double across = s->layout.size.x / steps, down = s->layout.size.y / steps;
    if (planar_max(across, down) > largest * (1 + 1e-5))
        return true;
    // A long strip is awkward to look at and to edit, so it has to save texels to be chosen.
    double wide = canvas_size_for(across, s->def->max_size), high = canvas_size_for(down, s->def->max_size);
    keep_if_best(s, 1 / (wide * high * (1 + 0.03 * planar_max(planar_max(wide / high, high / wide) - 2, 0))));
    return true;
}

// The scale that the density asks for. It is raised where even the smallest canvas would be mostly empty.
static double wanted_scale(const search *s) {
    double steps = GUTTER / PACK_GUTTER, side = CANVAS_SIZE_MIN * steps;
    double modest = scale_for(s, planar_max(side * side * 0.6, room_at(s, 0) * 1.4));
    return planar_max(s->def->density * steps, planar_min(modest, (side - 1) / s->longest));
}

// Tries widths that suit the longest charts, and some around that of a square. The best score stays 0 if none fits.
static bool search_widths(search *s) {
    double steps = GUTTER / PACK_GUTTER, scale = wanted_scale(s), room = room_at(s, scale);
    double largest = canvas_size_largest(s->def->max_size) * steps;
    if (s->longest * scale > largest * (1 + 1e-5) || room > (largest + GUTTER) * (largest + GUTTER))
        return true;
    if (!layout_scale(&s->layout, scale))
        return false;
    double rows[4], length = -GUTTER, root = sqrt(room / 0.85), tallest = s->tallest * scale;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = length += i < s->layout.pieces.count ? s->layout.pieces.items[i].size.x + GUTTER + 1 : 0;
    rows[0] = s->longest * scale;
    const double widths[] = {planar_max(rows[0], root),
                             rows[0],
                             rows[1],
                             root * 1.4,
                             tallest,
                             rows[2],
                             root * 1.15,
                             root * 2.1,
                             root * 0.85,
                             root * 1.65,
                             rows[3],
                             root * 0.7,
                             root * 3,
                             root * 1.07,
                             root * 1.27,
                             largest};
    for (layout_order order = 0; order < LAYOUT_ORDERS; order++)
        for (size_t i = 0; i < COUNT_OF(widths); i++) {
            double filled = s->best_score * room / (steps * steps);
            if (filled > 0.97 || (s->layout.strip.work > DENSITY_WORK && (filled > 0 || order > 0) && (i > 1 || order)))
                return true;
            // When nothing has fitted yet, the widest canvas is the best hope.
            if (!try_width(s, s->best_score == 0 && i == 1 ? largest : widths[i], order))
                return false;
            if (s->best_score == 0 && i == 1)
                return true;
        }
    return true;
}

static bool search_canvas(search *s) {
    const pack_def *def = s->def;
    packing *best = s->best;
    double steps = GUTTER / PACK_GUTTER;
    if (def->texture_size > 0) {
        best->width = best->height = def->texture_size;
        return fill_square(s, def->texture_size, &steps);
    }
    if (!search_widths(s))
        return false;
    if (s->best_score == 0) {
        s->layout.strip.work = SQUARE_WORK - 2 * DENSITY_WORK;
        if (!fill_square(s, canvas_size_largest(def->max_size), &steps))
            return false;
        best->limited = best->scale / steps < def->density;
    }
    best->width = canvas_size_for(s->best_size.x / steps, def->max_size);
    best->height = canvas_size_for(s->best_size.y / steps, def->max_size);
    return true;
}

bool pack_charts(const pack_def *def, packing *packed) {
    search s = {.def = def, .best = packed};
    measure(&s);
    bool ok = layout_open(&s.layout, def->outlines, def->count) && search_canvas(&s);
    layout_close(&s.layout);
    if (ok)
        packed->size = stretched(&s, s.best_size, packed->width, packed->height);
    return ok;
}
