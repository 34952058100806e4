
#include "base/memory.h"
#include "unwrap/canvas_size.h"
#include "unwrap/steps.h"
#include "unwrap/uv_check.h"

#include <string.h>

// Texels between two texture sets on a canvas: each has a painted gutter of 8.
enum { SET_GUTTER = 16 };

// Triangles that share one unit square of UV space: the whole mesh, or those of one material.
typedef struct uv_group {
    uint32_t material;
    mesh mesh; // it borrows the surface's positions, and lists the group's triangles
    double lengths[2];
    int min_size[2];
} uv_group;

typedef struct keeper {
    surface *made;
    const unwrap_def *def;
    uv_group whole, by_material[SURFACE_MAX_TEXTURE_SETS];
    uint32_t material_count; // 0 if there are too many
    uint32_t (*sorted)[3];   // the triangles, material by material
    vec2s *wrapped;          // for each vertex
} keeper;

static uint32_t find_group(const keeper *k, uint32_t material) {
    uint32_t group = 0;
    while (group < k->material_count && k->by_material[group].material != material)
        group++;
    return group;
}

static bool group_by_material(keeper *k) {
    const mesh *all = &k->made->mesh;
    const mesh_part *end = all->parts + all->part_count;
    for (const mesh_part *part = all->parts; part < end; part++) {
        uint32_t group = find_group(k, part->material);
        if (group == SURFACE_MAX_TEXTURE_SETS) {
            k->material_count = 0;
            return true;
        }
        k->material_count += group == k->material_count;
        k->by_material[group].material = part->material;
    }
    if (k->material_count < 2)
        return true;
    uint32_t(*next)[3] = k->sorted = memory_alloc(all->triangle_count * sizeof *k->sorted);
    for (uv_group *group = k->by_material; next && group < k->by_material + k->material_count; group++) {
        group->mesh = (mesh){.vertex_count = all->vertex_count, .positions = all->positions, .triangles = next};
        for (const mesh_part *part = all->parts; part < end; part++)
            if (part->material == group->material) {
                memcpy(next, all->triangles + part->first, part->count * sizeof *next);
                next += part->count;
                group->mesh.triangle_count += part->count;
            }
    }
    return k->sorted != NULL;
}

static vec2s tile_of(const vec2s *uvs, const uint32_t vertices[3]) {
    vec2s sum = glms_vec2_add(glms_vec2_add(uvs[vertices[0]], uvs[vertices[1]]), uvs[vertices[2]]);
    return (vec2s){{floorf(sum.x / 3), floorf(sum.y / 3)}};
}

// Fills `wrapped` for the group's vertices. If each triangle lies in a tile, and no island crosses from one tile to
// another, every triangle is moved by whole tiles into the unit square. Otherwise the UVs repeat a texture, and are
// only moved, all together, if they would miss the unit square. Returns whether the triangles came from several tiles.
static bool wrap(keeper *k, const mesh *group, const vec2s *uvs) {
    const uint32_t *corners = *group->triangles;
    size_t count = (size_t)group->triangle_count * 3;
    planar_box bounds = planar_box_empty();
    for (size_t c = 0; c < count; c++) {
        bounds = planar_box_add(bounds, uvs[corners[c]]);
        k->wrapped[corners[c]].x = NAN;
    }
    bool whole_tiles = !uv_check_is_inside(bounds.low) || !uv_check_is_inside(bounds.high), several = false;
    vec2s first = tile_of(uvs, corners), shift = {{0, 0}};
    for (size_t c = 0; whole_tiles && c < count; c++) {
        vec2s tile = tile_of(uvs, corners + c - c % 3), uv = glms_vec2_sub(uvs[corners[c]], tile);
        vec2s *to = &k->wrapped[corners[c]];
        whole_tiles = uv_check_is_inside(uv) && (isnan(to->x) || planar_same(*to, uv));
        several |= !planar_same(tile, first);
        *to = uv;
    }
    if (whole_tiles)
        return several;
    for (int axis = 0; axis < 2; axis++)
        if (bounds.low.raw[axis] > 1 || bounds.high.raw[axis] < 0)
            shift.raw[axis] = floorf(bounds.low.raw[axis]);
    for (size_t c = 0; c < count; c++)
        k->wrapped[corners[c]] = glms_vec2_sub(uvs[corners[c]], shift);
    return false;
}

static uv_fitness check_group(keeper *k, const uv_group *group, const vec2s *uvs) {
    memset(k->wrapped, 0, group->mesh.vertex_count * sizeof *k->wrapped);
    bool several_tiles = wrap(k, &group->mesh, uvs);
    uv_fitness fitness = uv_check(&group->mesh, k->wrapped);
    return fitness == UV_OVERLAP && several_tiles ? UV_OUTSIDE : fitness;
}

// Materials that overlap each other in UV space are fit if each is fit alone, and has textures of its own to show for
// it. Without any texture, the overlap is more likely a modelling tool's default layout.
static uv_fitness check_set(keeper *k, const vec2s *uvs, bool *by_material) {
    uv_fitness fitness = uvs ? check_group(k, &k->whole, uvs) : UV_MISSING;
    *by_material = k->material_count > 1 && (fitness == UV_OVERLAP || fitness == UV_OUTSIDE);
    if (!*by_material || !k->made->mesh.color_uvs)
        return fitness;
    for (uint32_t i = 0; i < k->material_count; i++) {
        uv_fitness own = check_group(k, &k->by_material[i], uvs);
        if (own != UV_FIT)
            return own == UV_NO_MEMORY ? own : fitness;
    }
    return UV_FIT;
}

// Metres of surface to one unit of u and of v, averaged by area. Where every triangle is collapsed, a square's side.
static void measure_lengths(uv_group *group, const vec2s *uvs, double whole_area) {
    double sums[2] = {0, 0}, weight = 0;
    for (uint32_t t = 0; t < group->mesh.triangle_count; t++) {
        const uint32_t *v = group->mesh.triangles[t];
        vec2s uv[3] = {uvs[v[0]], uvs[v[1]], uvs[v[2]]};
        double twice = fabs(planar_cross(uv[0], uv[1], uv[2]));
        if (twice == 0)
            continue;
        planar_triangle shape = planar_triangle_at(group->mesh.positions, v);
        double area = planar_triangle_area(&shape);
        // The mean is of logarithms, so that a few squeezed triangles do not inflate the canvas.
        for (int axis = 0; axis < 2; axis++) {
            double first = (double)uv[1].raw[!axis] - uv[0].raw[!axis];
            double second = (double)uv[2].raw[!axis] - uv[0].raw[!axis];
            double x = shape.base * second - shape.along * first, y = shape.height * first;
            sums[axis] += area * log((x * x + y * y) / (twice * twice)) / 2;
        }
        weight += area;
    }
    for (int axis = 0; axis < 2; axis++)
        group->lengths[axis] = weight > 0 ? exp(sums[axis] / weight) : sqrt(whole_area);
}

// A side that follows the density, but is at least `texture` texels. It is then a whole multiple of that if it can be,
// so that the texture's own pixels come through the export unblurred.
static int choose_side(double texels, int texture, int max_size) {
    int side = canvas_size_for(texels, max_size);
    if (texture <= 0)
        return side;
    double multiple = texture * ceil(planar_max(texels * (1 - 1e-5), CANVAS_SIZE_MIN) / texture);
    return multiple <= max_size ? (int)multiple : texture < side ? side : max_size;
}

// Sizes one group at `share` of its wanted size. True if the limit held it back.
static bool size_group(const uv_group *group, const unwrap_def *def, double share, surface_texture_set *set) {
    double longest = planar_max(group->lengths[0], group->lengths[1]), largest = canvas_size_largest(def->max_size);
    bool limited = longest * def->density > largest * 1.0001;
    double density = (limited ? largest / longest : def->density) * share;
    set->material = group->material;
    set->width = choose_side(group->lengths[0] * density, (int)(group->min_size[0] * share), def->max_size);
    set->height = choose_side(group->lengths[1] * density, (int)(group->min_size[1] * share), def->max_size);
    return limited;
}

static int grid_columns(uint32_t count) {
    return (int)ceil(sqrt(count));
}

// Puts the texture sets in rows, and returns the longer side of the result.
static int place_in_rows(surface *made, int gutter) {
    int x = 0, y = 0, columns = grid_columns(made->texture_set_count);
    made->width = made->height = 0;
    for (int i = 0; i < (int)made->texture_set_count; i++) {
        surface_texture_set *set = &made->texture_sets[i];
        if (i > 0 && i % columns == 0)
            x = 0, y = made->height + gutter;
        set->x = x, set->y = y;
        x += set->width + gutter;
        made->width = set->x + set->width > made->width ? set->x + set->width : made->width;
        made->height = y + set->height > made->height ? y + set->height : made->height;
    }
    return made->width > made->height ? made->width : made->height;
}

static void share_square(const keeper *k, int side) {
    surface *made = k->made;
    int columns = grid_columns(k->material_count), rows = ((int)k->material_count + columns - 1) / columns;
    int gutter = side / columns / 4 < SET_GUTTER ? side / columns / 4 : SET_GUTTER;
    for (uint32_t i = 0; i < k->material_count; i++)
        made->texture_sets[i] = (surface_texture_set){.material = k->by_material[i].material,
                                                      .width = (side + gutter) / columns - gutter,
                                                      .height = (side + gutter) / rows - gutter};
    place_in_rows(made, gutter);
    made->width = made->height = side;
}

static void size_texture_sets(const keeper *k) {
    surface *made = k->made;
    if (k->def->texture_size > 0) {
        share_square(k, k->def->texture_size);
        return;
    }
    for (int step = 0; step < 100; step++) {
        for (uint32_t i = 0; i < k->material_count; i++)
            made->limited |= size_group(&k->by_material[i], k->def, pow(0.9, step), &made->texture_sets[i]);
        if (place_in_rows(made, SET_GUTTER) <= k->def->max_size)
            return;
        made->limited = true;
    }
    share_square(k, k->def->max_size);
}

static void measure_group(const keeper *k, uv_group *group, const vec2s *uvs) {
    measure_lengths(group, uvs, k->made->area);
    const uint32_t *material = group == &k->whole ? NULL : &group->material;
    if (!texture_density_per_uv(&k->made->mesh, k->def, uvs, material, group->min_size))
        k->made->coarser_than_textures |= group->lengths[0] * k->def->density < group->min_size[0];
}

static void keep_whole(keeper *k, const vec2s *uvs) {
    surface *made = k->made;
    surface_texture_set all = {.width = k->def->texture_size, .height = k->def->texture_size};
    if (k->def->texture_size <= 0) {
        measure_group(k, &k->whole, uvs);
        made->limited = size_group(&k->whole, k->def, 1, &all);
    }
    made->width = all.width;
    made->height = all.height;
    wrap(k, &made->mesh, uvs);
    made->paint_uvs = k->wrapped;
    k->wrapped = NULL;
}

// Returns a paint UV for each corner, because materials may share a vertex. NULL when out of memory.
static vec2s *keep_by_material(keeper *k, const vec2s *uvs) {
    surface *made = k->made;
    made->texture_sets = memory_calloc(k->material_count, sizeof *made->texture_sets);
    vec2s *corner_uvs = made->texture_sets ? memory_calloc(made->mesh.triangle_count, 3 * sizeof *corner_uvs) : NULL;
    if (!corner_uvs)
        return NULL;
    made->texture_set_count = k->material_count;
    for (uint32_t i = 0; i < k->material_count; i++)
        measure_group(k, &k->by_material[i], uvs);
    size_texture_sets(k);
    for (uint32_t i = 0; i < k->material_count; i++) {
        surface_texture_set set = made->texture_sets[i];
        wrap(k, &k->by_material[i].mesh, uvs);
        for (const mesh_part *part = made->mesh.parts; part < made->mesh.parts + made->mesh.part_count; part++)
            for (size_t c = part->first * 3; part->material == set.material && c < (part->first + part->count) * 3;
                 c++) {
                vec2s uv = k->wrapped[made->mesh.triangles[c / 3][c % 3]];
                corner_uvs[c] = planar_point((set.x + planar_clamp(uv.x, 0, 1) * set.width) / made->width,
                                             (set.y + planar_clamp(uv.y, 0, 1) * set.height) / made->height);
            }
    }
    return corner_uvs;
}

static double bounding_area(const vec2s *uvs, uint32_t count) {
    planar_box bounds = planar_box_empty();
    for (uint32_t v = 0; v < count; v++)
        bounds = planar_box_add(bounds, uvs[v]);
    return ((double)bounds.high.x - bounds.low.x) * ((double)bounds.high.y - bounds.low.y);
}

// Tools that quantize a mesh may put its UVs into a corner of the unit square, and undo that with a texture transform.
// Maps drawn for those UVs would be nearly all empty.
static bool is_cramped(const mesh *mesh) {
    double own = bounding_area(mesh->uv_sets[0], mesh->vertex_count);
    return own < 0.1 && mesh->color_uvs && bounding_area(mesh->color_uvs, mesh->vertex_count) > 10 * own;
}

// Finds the first fit set, or else the first set.
static bool choose_set(keeper *k, bool *by_material) {
    surface *made = k->made;
    uv_fitness reason = UV_MISSING;
    for (int set = 0; set < MESH_UV_SETS && reason != UV_FIT; set++) {
        bool split;
        uv_fitness fitness = check_set(k, made->mesh.uv_sets[set], &split);
        if (fitness == UV_NO_MEMORY)
            return false;
        if (fitness == UV_FIT && set == 0 && is_cramped(&made->mesh))
            fitness = UV_CRAMPED;
        if (fitness == UV_FIT || reason == UV_MISSING)
            reason = fitness, made->uv_set = set, *by_material = split;
    }
    sb_uv_policy policy = k->def->policy;
    made->uv_note = uv_check_note(reason);
    made->uvs_kept = policy == SB_UV_KEEP ? reason != UV_MISSING : policy == SB_UV_AUTO && reason == UV_FIT;
    // A canvas of a few texels cannot be shared out.
    *by_material &= k->def->texture_size <= 0 || k->def->texture_size >= grid_columns(k->material_count);
    return true;
}

bool uv_keep(surface *made, const unwrap_def *def) {
    keeper k = {.made = made, .def = def, .whole.mesh = made->mesh};
    k.wrapped = memory_calloc(made->mesh.vertex_count, sizeof *k.wrapped);
    vec2s *corner_uvs = NULL;
    bool by_material = false, ok = k.wrapped && group_by_material(&k) && choose_set(&k, &by_material);
    if (ok && made->uvs_kept && by_material)
        ok = (corner_uvs = keep_by_material(&k, made->mesh.uv_sets[made->uv_set])) != NULL;
    else if (ok && made->uvs_kept)
        keep_whole(&k, made->mesh.uv_sets[made->uv_set]);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        memory_free(made->mesh.uv_sets[set]);
        made->mesh.uv_sets[set] = NULL;
    }
    ok = ok && (!corner_uvs || prepare_seams(made, corner_uvs));
    memory_free(corner_uvs);
    memory_free(k.wrapped);
    memory_free(k.sorted);
    return ok;
}
