#include "export/material_bake.h"

#include "base/color.h"
#include "geometry/texel_map.h"

enum { MAX_TAPS = 4 };

void material_bake_fill_library(material_library *library, const model_look *look) {
    library->look = *look;
    library->plain = model_plain_material();
    size_t level = 0;
    for (int code = 0; code < 256; code++) {
        library->to_fraction[code] = (float)code / 255;
        library->to_linear[code] = color_to_linear((float)code / 255);
        float next = color_to_linear(((float)code + 0.5f) / 255) * UINT16_MAX;
        while (level <= UINT16_MAX && (float)level < next)
            library->to_srgb[level++] = (uint8_t)code;
    }
}

static const decoded_image *find_decoded(const material_baker *baker, const texture_slot *slot) {
    const decoded_image *found = slot->image >= 0 ? &baker->library->decoded[slot->image] : NULL;
    return found && found->pixels && baker->surface->mesh.color_uvs ? found : NULL;
}

static void enter_part(material_baker *baker, uint32_t triangle) {
    const mesh *mesh = &baker->surface->mesh;
    uint32_t low = 0;
    for (uint32_t high = mesh->part_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(mesh->parts[middle].first <= triangle ? &low : &high) = middle;
    }
    baker->part = &mesh->parts[low];
    const material *material = baker->material = material_bake_material(baker->library, baker->part);
    baker->factors = (material_sample){material->color, material->emission, material->roughness, material->metalness};
    baker->color_map = find_decoded(baker, &material->color_map);
    baker->emission_map = find_decoded(baker, &material->emission_map);
    baker->finish_map = find_decoded(baker, &material->finish_map);
    baker->even = !baker->color_map && !baker->emission_map && !baker->finish_map && !mesh->colors;
}

static inline vec2s mix_uvs(const vec2s *uvs, const uint32_t *vertices, vec3s weights) {
    vec2s a = uvs[vertices[0]], b = uvs[vertices[1]], c = uvs[vertices[2]];
    return (vec2s){
        {a.x * weights.x + b.x * weights.y + c.x * weights.z, a.y * weights.x + b.y * weights.y + c.y * weights.z}};
}

static int count_taps(const material_baker *baker) {
    const decoded_image *map = baker->color_map;
    if (!map)
        return 1;
    vec2s size = {{(float)map->width, (float)map->height}}, *uvs = baker->surface->mesh.color_uvs;
    float across = glms_vec2_norm(glms_vec2_mul(mix_uvs(uvs, baker->vertices, baker->along_x), size));
    float down = glms_vec2_norm(glms_vec2_mul(mix_uvs(uvs, baker->vertices, baker->along_y), size));
    // A bilinear sample takes in two pixels a side.
    return (int)fmaxf(1, fminf(MAX_TAPS, fmaxf(across, down) / 2 + 0.75f));
}

void material_bake_enter(material_baker *baker, uint32_t triangle) {
    if (!baker->part || triangle - baker->part->first >= baker->part->count)
        enter_part(baker, triangle);
    if (baker->even)
        return;
    baker->vertices = baker->surface->mesh.triangles[triangle];
    texel_map_corners(baker->surface, triangle, baker->corners);
    vec2s b = glms_vec2_sub(baker->corners[1], baker->corners[0]);
    vec2s c = glms_vec2_sub(baker->corners[2], baker->corners[0]);
    float area = glms_vec2_cross(b, c), scale = fabsf(area) > 1e-9f ? 1 / area : 0;
    baker->along_x = glms_vec3_scale(v3(b.y - c.y, c.y, -b.y), scale);
    baker->along_y = glms_vec3_scale(v3(c.x - b.x, -c.x, b.x), scale);
    baker->taps = count_taps(baker);
}

// The two pixels either side of a coordinate, and the second one's share.
typedef struct span {
    int first, second;
    float share;
} span;

// floorf is a library call on processors that we cannot assume to have SSE4.
static inline float round_down(float value) {
    float whole = fabsf(value) < 1e9f ? (float)(int)value : value;
    return whole > value ? whole - 1 : whole;
}

static inline span find_span(float coordinate, int size, wrap_mode wrap, bool nearest) {
    if (wrap == WRAP_REPEAT)
        coordinate -= round_down(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * round_down(coordinate / 2) - 1);
    float place = (coordinate > 0 ? coordinate < 1 ? coordinate : 1 : 0) * (float)size + 0.5f;
    span found = {(int)place - 1, (int)place, place - (float)(int)place};
    if (found.first < 0)
        found.first = wrap == WRAP_REPEAT ? size - 1 : 0;
    if (found.second >= size)
        found.second = wrap == WRAP_REPEAT ? 0 : size - 1;
    if (nearest)
        found.share = found.share >= 0.5f ? 1.0f : 0.0f;
    return found;
}

// Inlined, it skips the channels that its caller ignores.
__attribute__((always_inline)) static inline vec4s sample(const decoded_image *image, const texture_slot *slot,
                                                          const float decode[256], vec2s uv) {
    span x = find_span(uv.x, image->width, slot->wrap_u, slot->nearest);
    span y = find_span(uv.y, image->height, slot->wrap_v, slot->nearest);
    const uint8_t *upper = image->pixels + (size_t)y.first * (size_t)image->width * 4;
    const uint8_t *lower = image->pixels + (size_t)y.second * (size_t)image->width * 4;
    const uint8_t *a = upper + x.first * 4, *b = upper + x.second * 4, *c = lower + x.first * 4,
                  *d = lower + x.second * 4;
    float wa = (1 - x.share) * (1 - y.share), wb = x.share * (1 - y.share), wc = (1 - x.share) * y.share,
          wd = x.share * y.share;
    return (vec4s){{decode[a[0]] * wa + decode[b[0]] * wb + decode[c[0]] * wc + decode[d[0]] * wd,
                    decode[a[1]] * wa + decode[b[1]] * wb + decode[c[1]] * wc + decode[d[1]] * wd,
                    decode[a[2]] * wa + decode[b[2]] * wb + decode[c[2]] * wc + decode[d[2]] * wd,
                    ((float)a[3] * wa + (float)b[3] * wb + (float)c[3] * wc + (float)d[3] * wd) * (1.0f / 255)}};
}

static inline vec3s weigh(const material_baker *baker, float x, float y) {
    vec3s weights =
        v3_step(v3_step(v3(1, 0, 0), baker->along_x, x - baker->corners[0].x), baker->along_y, y - baker->corners[0].y);
    bool inside = weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
    const vec2s *at = baker->corners;
    return inside ? weights : texel_map_weights((vec2s[]){at[0], at[1], at[2]}, (vec2s){{x, y}});
}

__attribute__((always_inline)) static inline vec4s sample_color(const material_baker *baker, vec3s weights) {
    return sample(baker->color_map, &baker->material->color_map, baker->library->to_linear,
                  mix_uvs(baker->surface->mesh.color_uvs, baker->vertices, weights));
}

static vec4s average_color(const material_baker *baker, int x, int y) {
    float step = 1 / (float)baker->taps;
    vec4s sum = glms_vec4_zero();
    for (int j = 0; j < baker->taps; j++)
        for (int i = 0; i < baker->taps; i++) {
            vec3s weights = weigh(baker, (float)x + ((float)i + 0.5f) * step, (float)y + ((float)j + 0.5f) * step);
            sum = glms_vec4_add(sum, sample_color(baker, weights));
        }
    return glms_vec4_scale(sum, step * step);
}

// cglm's product goes through memory, which stalls on values that were just worked out one by one.
static inline vec4s product(vec4s a, vec4s b) {
    return (vec4s){{a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}};
}

material_sample material_bake_at(const material_baker *baker, int x, int y) {
    material_sample found = baker->factors;
    if (baker->even)
        return found;
    const mesh *mesh = &baker->surface->mesh;
    vec3s weights = weigh(baker, (float)x + 0.5f, (float)y + 0.5f);
    if (baker->color_map)
        found.color = product(found.color, baker->taps > 1 ? average_color(baker, x, y) : sample_color(baker, weights));
    if (mesh->colors) {
        vec4s tint = glms_vec4_zero();
        for (int i = 0; i < 3; i++)
            tint = glms_vec4_muladds(mesh->colors[baker->vertices[i]], weights.raw[i], tint);
        found.color = product(found.color, tint);
    }
    if (baker->emission_map) {
        vec4s glow = sample(baker->emission_map, &baker->material->emission_map, baker->library->to_linear,
                            mix_uvs(mesh->color_uvs, baker->vertices, weights));
        found.emission = glms_vec3_mul(found.emission, glms_vec3(glow));
    }
    if (baker->finish_map) {
        vec4s finish = sample(baker->finish_map, &baker->material->finish_map, baker->library->to_fraction,
                              mix_uvs(mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs, baker->vertices, weights));
        found.roughness *= finish.y;
        found.metalness *= finish.z;
    }
    return found;
}
