#include "export/underlay.h"

#include "base/color.h"
#include "geometry/texel_map.h"

enum { MOST_TAPS = 4 };

void underlay_fill_palette(palette *palette, const model_look *look) {
    palette->look = *look;
    palette->plain = model_plain_material();
    size_t level = 0;
    for (int code = 0; code < 256; code++) {
        palette->to_fraction[code] = (float)code / 255;
        palette->to_linear[code] = color_to_linear((float)code / 255);
        float next = color_to_linear(((float)code + 0.5f) / 255) * UINT16_MAX;
        while (level <= UINT16_MAX && (float)level < next)
            palette->to_srgb[level++] = (uint8_t)code;
    }
}

static const picture *find_picture(const underlay *underlay, const texture_slot *slot) {
    const picture *found = slot->image >= 0 ? &underlay->palette->pictures[slot->image] : NULL;
    return found && found->pixels && underlay->surface->mesh.color_uvs ? found : NULL;
}

static void enter_part(underlay *underlay, uint32_t triangle) {
    const mesh *mesh = &underlay->surface->mesh;
    uint32_t low = 0;
    for (uint32_t high = mesh->part_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(mesh->parts[middle].first <= triangle ? &low : &high) = middle;
    }
    underlay->part = &mesh->parts[low];
    const material *material = underlay->material = underlay_material(underlay->palette, underlay->part);
    underlay->factors =
        (underlay_sample){material->color, material->emission, material->roughness, material->metalness};
    underlay->color_map = find_picture(underlay, &material->color_map);
    underlay->emission_map = find_picture(underlay, &material->emission_map);
    underlay->finish_map = find_picture(underlay, &material->finish_map);
    underlay->even = !underlay->color_map && !underlay->emission_map && !underlay->finish_map && !mesh->colors;
}

static inline vec2s mix_uvs(const vec2s *uvs, const uint32_t *vertices, vec3s weights) {
    vec2s a = uvs[vertices[0]], b = uvs[vertices[1]], c = uvs[vertices[2]];
    return (vec2s){
        {a.x * weights.x + b.x * weights.y + c.x * weights.z, a.y * weights.x + b.y * weights.y + c.y * weights.z}};
}

static int count_taps(const underlay *underlay) {
    const picture *map = underlay->color_map;
    if (!map)
        return 1;
    vec2s size = {{(float)map->width, (float)map->height}}, *uvs = underlay->surface->mesh.color_uvs;
    float across = glms_vec2_norm(glms_vec2_mul(mix_uvs(uvs, underlay->vertices, underlay->along_x), size));
    float down = glms_vec2_norm(glms_vec2_mul(mix_uvs(uvs, underlay->vertices, underlay->along_y), size));
    // A bilinear sample takes in two pixels a side.
    return (int)fmaxf(1, fminf(MOST_TAPS, fmaxf(across, down) / 2 + 0.75f));
}

void underlay_enter(underlay *underlay, uint32_t triangle) {
    if (!underlay->part || triangle - underlay->part->first >= underlay->part->count)
        enter_part(underlay, triangle);
    if (underlay->even)
        return;
    underlay->vertices = underlay->surface->mesh.triangles[triangle];
    texel_map_corners(underlay->surface, triangle, underlay->corners);
    vec2s b = glms_vec2_sub(underlay->corners[1], underlay->corners[0]);
    vec2s c = glms_vec2_sub(underlay->corners[2], underlay->corners[0]);
    float area = glms_vec2_cross(b, c), scale = fabsf(area) > 1e-9f ? 1 / area : 0;
    underlay->along_x = glms_vec3_scale(v3(b.y - c.y, c.y, -b.y), scale);
    underlay->along_y = glms_vec3_scale(v3(c.x - b.x, -c.x, b.x), scale);
    underlay->taps = count_taps(underlay);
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
__attribute__((always_inline)) static inline vec4s sample(const picture *picture, const texture_slot *slot,
                                                          const float decode[256], vec2s uv) {
    span x = find_span(uv.x, picture->width, slot->wrap_u, slot->nearest);
    span y = find_span(uv.y, picture->height, slot->wrap_v, slot->nearest);
    const uint8_t *upper = picture->pixels + (size_t)y.first * (size_t)picture->width * 4;
    const uint8_t *lower = picture->pixels + (size_t)y.second * (size_t)picture->width * 4;
    const uint8_t *a = upper + x.first * 4, *b = upper + x.second * 4, *c = lower + x.first * 4,
                  *d = lower + x.second * 4;
    float wa = (1 - x.share) * (1 - y.share), wb = x.share * (1 - y.share), wc = (1 - x.share) * y.share,
          wd = x.share * y.share;
    return (vec4s){{decode[a[0]] * wa + decode[b[0]] * wb + decode[c[0]] * wc + decode[d[0]] * wd,
                    decode[a[1]] * wa + decode[b[1]] * wb + decode[c[1]] * wc + decode[d[1]] * wd,
                    decode[a[2]] * wa + decode[b[2]] * wb + decode[c[2]] * wc + decode[d[2]] * wd,
                    ((float)a[3] * wa + (float)b[3] * wb + (float)c[3] * wc + (float)d[3] * wd) * (1.0f / 255)}};
}

static inline vec3s weigh(const underlay *underlay, float x, float y) {
    vec3s weights = v3_step(v3_step(v3(1, 0, 0), underlay->along_x, x - underlay->corners[0].x), underlay->along_y,
                            y - underlay->corners[0].y);
    bool inside = weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
    const vec2s *at = underlay->corners;
    return inside ? weights : texel_map_weights((vec2s[]){at[0], at[1], at[2]}, (vec2s){{x, y}});
}

__attribute__((always_inline)) static inline vec4s sample_color(const underlay *underlay, vec3s weights) {
    return sample(underlay->color_map, &underlay->material->color_map, underlay->palette->to_linear,
                  mix_uvs(underlay->surface->mesh.color_uvs, underlay->vertices, weights));
}

static vec4s average_color(const underlay *underlay, int x, int y) {
    float step = 1 / (float)underlay->taps;
    vec4s sum = glms_vec4_zero();
    for (int j = 0; j < underlay->taps; j++)
        for (int i = 0; i < underlay->taps; i++) {
            vec3s weights = weigh(underlay, (float)x + ((float)i + 0.5f) * step, (float)y + ((float)j + 0.5f) * step);
            sum = glms_vec4_add(sum, sample_color(underlay, weights));
        }
    return glms_vec4_scale(sum, step * step);
}

// cglm's product goes through memory, which stalls on values that were just worked out one by one.
static inline vec4s product(vec4s a, vec4s b) {
    return (vec4s){{a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}};
}

underlay_sample underlay_at(const underlay *underlay, int x, int y) {
    underlay_sample found = underlay->factors;
    if (underlay->even)
        return found;
    const mesh *mesh = &underlay->surface->mesh;
    vec3s weights = weigh(underlay, (float)x + 0.5f, (float)y + 0.5f);
    if (underlay->color_map)
        found.color =
            product(found.color, underlay->taps > 1 ? average_color(underlay, x, y) : sample_color(underlay, weights));
    if (mesh->colors) {
        vec4s tint = glms_vec4_zero();
        for (int i = 0; i < 3; i++)
            tint = glms_vec4_muladds(mesh->colors[underlay->vertices[i]], weights.raw[i], tint);
        found.color = product(found.color, tint);
    }
    if (underlay->emission_map) {
        vec4s glow = sample(underlay->emission_map, &underlay->material->emission_map, underlay->palette->to_linear,
                            mix_uvs(mesh->color_uvs, underlay->vertices, weights));
        found.emission = glms_vec3_mul(found.emission, glms_vec3(glow));
    }
    if (underlay->finish_map) {
        vec4s finish =
            sample(underlay->finish_map, &underlay->material->finish_map, underlay->palette->to_fraction,
                   mix_uvs(mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs, underlay->vertices, weights));
        found.roughness *= finish.y;
        found.metalness *= finish.z;
    }
    return found;
}
