#include "unwrap/steps.h"

#include "unwrap/planar.h"

// A texture that is tiled many times over could ask for any size. The canvas follows it up to this many texels.
#define MAX_TEXELS (32.0 * 1024 * 1024)
#define IGNORED_SHARE 0.02

enum { BINS_AN_OCTAVE = 16, OCTAVES = 48, LOWEST_OCTAVE = -16, BINS = BINS_AN_OCTAVE * OCTAVES };

// Areas, by the logarithm of a value.
typedef struct histogram {
    double areas[BINS], sums[BINS]; // the sums are of the value times the area
    double total;
} histogram;

static void histogram_add(histogram *to, double value, double area) {
    to->total += area;
    if (!(value > 0 && value < INFINITY))
        return;
    // The offset keeps powers of two away from the borders between bins.
    int bin = (int)planar_clamp((log2(value) - LOWEST_OCTAVE) * BINS_AN_OCTAVE + 0.5, 0, BINS - 1);
    to->areas[bin] += area;
    to->sums[bin] += value * area;
}

static double histogram_top(const histogram *of) {
    double above = 0;
    for (int bin = BINS; bin-- > 0;)
        if ((above += of->areas[bin]) > IGNORED_SHARE * of->total)
            return of->sums[bin] / of->areas[bin];
    return 0;
}

static const vec2s *uvs_of_map(const mesh *mesh, int map) {
    if (map < MESH_MAPS)
        return mesh_map_uvs(mesh, (mesh_map)map);
    return map == UNWRAP_NORMAL_MAP && mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs;
}

// A triangle's second and third corners relative to its first, in the pixels of a map.
static void pixel_edges(const vec2s *uvs, const uint32_t vertices[3], vec2s size, vec2s edges[2]) {
    for (int i = 0; i < 2; i++)
        edges[i] = glms_vec2_mul(glms_vec2_sub(uvs[vertices[i + 1]], uvs[vertices[0]]), size);
}

// Adds a part's triangles. With `uvs`, the two histograms take the pixels to a unit of u and of v; without, the first
// takes the pixels to a metre.
static void add_part(const mesh *mesh, const unwrap_def *def, mesh_part part, const vec2s *uvs, histogram to[2]) {
    vec2s sizes[UNWRAP_MAPS];
    def->texture_sizes(def->textures, part.material, sizes);
    for (uint32_t t = part.first; t < part.first + part.count; t++) {
        const uint32_t *v = mesh->triangles[t];
        planar_triangle shape = planar_triangle_at(mesh->positions, v);
        double area = planar_triangle_area(&shape), finest[2] = {0, 0};
        vec2s pixels[2], own[2] = {0};
        if (uvs)
            pixel_edges(uvs, v, glms_vec2_one(), own);
        double twice = fabs(planar_cross(glms_vec2_zero(), own[0], own[1]));
        for (int map = 0; map < UNWRAP_MAPS; map++) {
            if (sizes[map].x <= 1 && sizes[map].y <= 1)
                continue;
            pixel_edges(uvs_of_map(mesh, map), v, sizes[map], pixels);
            if (!uvs)
                finest[0] =
                    fmax(finest[0], sqrt(fabs(planar_cross(glms_vec2_zero(), pixels[0], pixels[1])) / 2 / area));
            for (int axis = 0; axis < 2 && twice > 0; axis++) {
                double first = own[0].raw[!axis], second = own[1].raw[!axis];
                double x = pixels[0].x * second - pixels[1].x * first, y = pixels[0].y * second - pixels[1].y * first;
                finest[axis] = fmax(finest[axis], sqrt(x * x + y * y) / twice);
            }
        }
        histogram_add(&to[0], finest[0], area);
        histogram_add(&to[1], finest[1], area);
    }
}

bool texture_density_per_uv(const mesh *mesh, const unwrap_def *def, const vec2s *uvs, const uint32_t *material,
                            int size[2]) {
    size[0] = size[1] = 0;
    if (!def->texture_sizes || !mesh->color_uvs)
        return true;
    histogram found[2] = {0};
    for (uint32_t p = 0; p < mesh->part_count; p++)
        if (!material || mesh->parts[p].material == *material)
            add_part(mesh, def, mesh->parts[p], uvs, found);
    double across = histogram_top(&found[0]), down = histogram_top(&found[1]);
    // One texture that is larger than the limit is still matched in full.
    double most = MAX_TEXELS;
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        vec2s sizes[UNWRAP_MAPS];
        def->texture_sizes(def->textures, mesh->parts[p].material, sizes);
        for (int map = 0; map < UNWRAP_MAPS; map++)
            most = planar_max(most, (double)sizes[map].x * sizes[map].y * 1.001);
    }
    double share = across * down > most ? sqrt(most / (across * down)) : 1;
    size[0] = (int)planar_min(across * share + 0.5, def->max_size);
    size[1] = (int)planar_min(down * share + 0.5, def->max_size);
    return share == 1;
}

bool texture_density_per_metre(const mesh *mesh, const unwrap_def *def, double area, double *density) {
    *density = 0;
    if (!def->texture_sizes || !mesh->color_uvs)
        return true;
    histogram found[2] = {0};
    for (uint32_t p = 0; p < mesh->part_count; p++)
        add_part(mesh, def, mesh->parts[p], NULL, found);
    double wanted = histogram_top(&found[0]);
    *density = planar_min(wanted, sqrt(MAX_TEXELS / area));
    return wanted <= planar_max(*density, def->density);
}
