#include "export/material_bake.h"

#include "base/color.h"
#include "base/memory.h"
#include "geometry/texel_map.h"

#include <stdatomic.h>

enum { MAX_TAPS = 4, VISIBLE_COVER = 129 }; // less cover rounds to 0 in 8 bits

#define UNIT (1.0f / UINT16_MAX)
#define DIELECTRIC_REFLECTANCE 0.04f

void material_bake_fill_library(bake_library *library) {
    size_t level = 0;
    for (int code = 0; code < 256; code++) {
        library->to_fraction[code] = (float)code / 255;
        library->to_linear[code] = color_to_linear((float)code / 255);
        float next = color_to_linear(((float)code + 0.5f) / 255) * UINT16_MAX;
        while (level <= UINT16_MAX && (float)level < next)
            library->to_srgb[level++] = (uint8_t)code;
    }
}

// The UV set that the primitive's tangents follow, or -1 if the paint UVs give the same tangents or no map needs any.
static int tangent_uv_set(const bake_primitive *baked, const surface *surface, const map_slots *slots) {
    for (int map = 0; map < slots->count; map++)
        if (baked->inputs[map].wanted && material_maps_is_directional(&slots->items[map])) {
            int set = baked->inputs[map].texture.uv_set;
            return surface->uvs_kept && surface->uv_set == 0 && set == 0 ? -1 : set;
        }
    return -1;
}

sb_result material_bake_open(bake_primitive *baked, const source_mesh *mesh, uint32_t number, const map_slots *slots,
                             sb_error *error) {
    const source_primitive *primitive = &mesh->primitives[number];
    for (int map = 0; map < slots->count; map++) {
        const texture_slot *texture = &baked->inputs[map].texture;
        for (int earlier = 0; earlier < map && texture->image >= 0; earlier++)
            if (baked->uvs[earlier] && baked->inputs[earlier].texture.uv_set == texture->uv_set)
                baked->uvs[map] = baked->uvs[earlier];
        if (texture->image < 0 || baked->uvs[map])
            continue;
        if (!(baked->uvs[map] = memory_calloc((size_t)primitive->count * 3 + 1, sizeof(vec2s))))
            return error_memory(error);
        int64_t index = source_mesh_numbered(primitive->json, "TEXCOORD", texture->uv_set);
        if (index < 0)
            index = source_mesh_numbered(primitive->json, "TEXCOORD", 0);
        TRY(source_mesh_read(mesh, primitive, index, 2, (float *)baked->uvs[map], error));
    }
    int set = tangent_uv_set(baked, mesh->surface, slots);
    return set < 0 ? SB_OK : source_mesh_frames(mesh, primitive, set, &baked->frames, error);
}

void material_bake_close(bake_primitive *baked) {
    for (int map = 0; map < MAP_MAX; map++) {
        vec2s *uvs = baked->uvs[map];
        for (int sharer = map; sharer < MAP_MAX; sharer++)
            if (baked->uvs[sharer] == uvs)
                baked->uvs[sharer] = NULL;
        memory_free(uvs);
    }
    source_frames_free(&baked->frames);
}

static inline vec2s mix2(const vec2s values[3], vec3s weights) {
    return (vec2s){{values[0].x * weights.x + values[1].x * weights.y + values[2].x * weights.z,
                    values[0].y * weights.x + values[1].y * weights.y + values[2].y * weights.z}};
}

static vec2s transformed(const texture_slot *slot, vec2s uv, float offset) {
    return mix2((vec2s[]){slot->along_u, slot->along_v, slot->offset}, v3(uv.x, uv.y, offset));
}

// The file's UV is the paint UV within the texture set, plus some whole tiles.
static void enter_direct(const material_baker *baker, const source_primitive *primitive, const texture_slot *slot,
                         vec2s first_uv, vec2s to[3]) {
    const surface *canvas = baker->mesh->surface;
    surface_texture_set set = {.width = canvas->width, .height = canvas->height};
    if (canvas->texture_set_count > 0)
        set = canvas->texture_sets[primitive->texture_set];
    vec2s tiles = glms_vec2_sub(first_uv, source_mesh_paint_uv(baker->mesh, primitive, baker->triangle * 3));
    vec2s origin = {
        {roundf(tiles.x) - (float)set.x / (float)set.width, roundf(tiles.y) - (float)set.y / (float)set.height}};
    to[0] = transformed(slot, origin, 1);
    to[1] = transformed(slot, (vec2s){{(float)((double)canvas->width / baker->target->width / set.width), 0}}, 0);
    to[2] = transformed(slot, (vec2s){{0, (float)((double)canvas->height / baker->target->height / set.height)}}, 0);
}

static void enter_texture(material_baker *baker, const source_primitive *primitive, int map) {
    const texture_slot *slot = &baker->primitive->inputs[map].texture;
    struct bake_texture *texture = &baker->textures[map];
    const decoded_image *image = slot->image >= 0 && baker->pixels[map] ? &baker->library->images[slot->image] : NULL;
    texture->image = image && image->pixels ? image : NULL;
    if (!texture->image)
        return;
    const vec2s *uvs = baker->primitive->uvs[map] + baker->first_corner;
    texture->direct = baker->target->uvs_kept && baker->target->uv_set == slot->uv_set;
    if (texture->direct)
        enter_direct(baker, primitive, slot, uvs[0], texture->uvs);
    for (int i = 0; i < 3 && !texture->direct; i++)
        texture->uvs[i] = transformed(slot, uvs[i], 1);
    vec2s size = {{(float)image->width, (float)image->height}};
    float across =
        glms_vec2_norm(glms_vec2_mul(texture->direct ? texture->uvs[1] : mix2(texture->uvs, baker->along_x), size));
    float down =
        glms_vec2_norm(glms_vec2_mul(texture->direct ? texture->uvs[2] : mix2(texture->uvs, baker->along_y), size));
    // A bilinear sample takes in two pixels a side.
    texture->taps = (int)fmaxf(1, fminf(MAX_TAPS, fmaxf(across, down) / 2 + 0.75f));
    baker->varies |= !texture->direct;
}

void material_bake_enter(material_baker *baker, uint32_t triangle) {
    uint32_t number = source_mesh_find(baker->mesh, triangle);
    const source_primitive *primitive = &baker->mesh->primitives[number];
    baker->triangle = triangle;
    baker->first_corner = (triangle - primitive->first) * 3;
    baker->primitive = &baker->primitives[number];
    texel_map_corners(baker->target, triangle, baker->corners);
    vec2s b = glms_vec2_sub(baker->corners[1], baker->corners[0]),
          c = glms_vec2_sub(baker->corners[2], baker->corners[0]);
    float area = glms_vec2_cross(b, c), scale = fabsf(area) > 1e-9f ? 1 / area : 0;
    baker->along_x = glms_vec3_scale(v3(b.y - c.y, c.y, -b.y), scale);
    baker->along_y = glms_vec3_scale(v3(c.x - b.x, -c.x, b.x), scale);
    baker->varies = baker->pixels[MAP_COLOR] && (baker->target->mesh.colors || baker->primitive->frames.original);
    for (int map = 0; map < baker->slots->count; map++)
        enter_texture(baker, primitive, map);
}

static inline vec3s weights_at(const material_baker *baker, float x, float y) {
    const vec2s *at = baker->corners;
    vec3s weights = v3_step(v3_step(v3(1, 0, 0), baker->along_x, x - at[0].x), baker->along_y, y - at[0].y);
    bool inside = weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
    return inside ? weights : texel_map_weights(at, (vec2s){{x, y}});
}

vec2s material_bake_interpolate(const material_baker *baker, const vec2s values[3], int x, int y) {
    return mix2(values, weights_at(baker, (float)x + 0.5f, (float)y + 0.5f));
}

float material_bake_distance(const material_baker *baker, int x, int y) {
    vec2s centre = {{(float)x + 0.5f, (float)y + 0.5f}};
    return glms_vec2_distance(centre, material_bake_interpolate(baker, baker->corners, x, y));
}

static vec4s sample_taps(const material_baker *baker, int map, const float decode[256], int x, int y) {
    const struct bake_texture *texture = &baker->textures[map];
    float step = 1 / (float)texture->taps;
    vec4s sum = glms_vec4_zero();
    for (int j = 0; j < texture->taps; j++)
        for (int i = 0; i < texture->taps; i++) {
            float across = (float)x + ((float)i + 0.5f) * step, down = (float)y + ((float)j + 0.5f) * step;
            vec2s uv = mix2(texture->uvs, texture->direct ? v3(1, across, down) : weights_at(baker, across, down));
            sum =
                glms_vec4_add(sum, texture_sample(texture->image, &baker->primitive->inputs[map].texture, decode, uv));
        }
    return glms_vec4_scale(sum, step * step);
}

// The values of one map along a span.
typedef struct span_values {
    bake_span span;
    int count; // 1 if every texel of the span is alike
    const vec3s *weights;
    float values[TEXEL_TILE][4];
} span_values;

static void read_values(const material_baker *baker, int map, span_values *to) {
    const struct bake_texture *texture = &baker->textures[map];
    const map_input *input = &baker->primitive->inputs[map];
    const map_slot *slot = &baker->slots->items[map];
    const float *decode = slot->srgb ? baker->library->to_linear : baker->library->to_fraction;
    vec4s untextured = slot->rule == MAP_RULE_NORMAL       ? (vec4s){{0.5f, 0.5f, 1, 1}}
                       : slot->rule == MAP_RULE_ANISOTROPY ? (vec4s){{1, 0.5f, 1, 1}}
                                                           : (vec4s){{1, 1, 1, 1}};
    for (int i = 0; i < to->count; i++) {
        int x = to->span.x + i, y = to->span.y;
        vec4s value = untextured;
        if (texture->image && texture->taps > 1)
            value = sample_taps(baker, map, decode, x, y);
        else if (texture->image)
            value = texture_sample(
                texture->image, &input->texture, decode,
                mix2(texture->uvs, texture->direct ? v3(1, (float)x + 0.5f, (float)y + 0.5f) : to->weights[i]));
        for (int c = 0; c < 4; c++)
            to->values[i][c] = value.raw[c] * input->factor.raw[c];
    }
}

// The same sums as shaders/lib/paint_over.glsl. Paint makes glass opaque, but does not fill a cut-out's holes.
static void paint_color(const material_baker *baker, span_values *to) {
    const mesh *mesh = &baker->target->mesh;
    const uint32_t *vertices = mesh->triangles[baker->triangle];
    alpha_mode mode = baker->primitive->alpha;
    for (int i = 0; i < to->count; i++) {
        float *value = to->values[i];
        for (int c = 0; c < 4 && mesh->colors; c++)
            value[c] *=
                glms_vec3_dot(to->weights[i], v3(mesh->colors[vertices[0]].raw[c], mesh->colors[vertices[1]].raw[c],
                                                 mesh->colors[vertices[2]].raw[c]));
        const uint16_t *paint = to->span.paint + i * 4;
        float cover = (float)paint[3] * UNIT, shown = mode == ALPHA_BLEND ? value[3] * (1 - cover) : 1 - cover;
        float gain = mode == ALPHA_BLEND && paint[3] > 0 ? 1 / (cover + shown) : 1;
        for (int c = 0; c < 3 && paint[3] > 0; c++)
            value[c] = (value[c] * shown + (float)paint[c] * UNIT) * gain;
        if (mode != ALPHA_MASK)
            value[3] = cover + shown;
    }
}

static void paint_shade(span_values *to) {
    for (int i = 0; i < to->count; i++) {
        const uint16_t *paint = to->span.paint + i * 4;
        for (int c = 0; c < 3; c++)
            to->values[i][c] = to->values[i][c] * (1 - (float)paint[3] * UNIT) + (float)paint[c] * UNIT;
    }
}

static void paint_finish(const map_input *input, map_rule rule, span_values *to) {
    static const uint16_t matte[4];
    for (int i = 0; i < to->count; i++) {
        const uint16_t *finish = to->span.finish ? to->span.finish + i * 4 : matte, *paint = to->span.paint + i * 4;
        float *value = to->values[i], cover = (float)paint[3] * UNIT, bare = 1 - cover, metal = (float)finish[1] * UNIT;
        float roughness =
            COLOR_MATTE_ROUGHNESS * cover + (COLOR_MIRROR_ROUGHNESS - COLOR_MATTE_ROUGHNESS) * (float)finish[0] * UNIT;
        if (rule == MAP_RULE_SPECULAR_GLOSSINESS) {
            for (int c = 0; c < 3; c++)
                value[c] = value[c] * bare + DIELECTRIC_REFLECTANCE * (cover - metal) +
                           (paint[3] > 0 ? metal * (float)paint[c] / (float)paint[3] : 0);
            value[3] = value[3] * bare + cover - roughness;
        } else {
            value[0] = 1; // some viewers read red as ambient occlusion
            value[1] = (input->glossiness ? 1 - value[3] : value[1]) * bare + roughness;
            value[2] = (input->glossiness ? 0 : value[2]) * bare + metal;
        }
    }
}

// The columns are the tangent, the bitangent and the normal, interpolated and not normalised, as in MikkTSpace.
static mat3s frame_at(const vec3s normals[3], const vec4s tangents[3], vec3s weights) {
    vec3s normal = v3(0, 0, 0), tangent = v3(0, 0, 0);
    for (int i = 0; i < 3; i++) {
        normal = v3_step(normal, normals[i], weights.raw[i]);
        tangent = v3_step(tangent, v3(tangents[i].x, tangents[i].y, tangents[i].z), weights.raw[i]);
    }
    return (mat3s){
        .col = {tangent, glms_vec3_scale(glms_vec3_cross(normal, tangent), tangents[0].w < 0 ? -1 : 1), normal}};
}

// From the file's tangent space to that of the paint UVs. The length is not kept.
static vec3s change_frame(const material_baker *baker, vec3s direction, vec3s weights) {
    const source_frames *frames = &baker->primitive->frames;
    const vec3s *normals = frames->normals + baker->first_corner;
    vec3s local = glms_mat3_mulv(frame_at(normals, frames->original + baker->first_corner, weights), direction);
    mat3s to = frame_at(normals, frames->repainted + baker->first_corner, weights);
    // Cramer's rule, without the division.
    for (int i = 0; i < 3; i++)
        direction.raw[i] = glms_vec3_dot(local, glms_vec3_cross(to.col[(i + 1) % 3], to.col[(i + 2) % 3]));
    return frames->repainted[baker->first_corner].w < 0 ? glms_vec3_negate(direction) : direction;
}

static void redraw_directions(const material_baker *baker, const map_input *input, bool is_normal, span_values *to) {
    bool turns = baker->primitive->frames.original;
    if (is_normal && !turns && input->amount == 1)
        return;
    // A normal is scaled, and anisotropy is rotated.
    float cosine = is_normal ? input->amount : cosf(input->amount), sine = is_normal ? 0 : sinf(input->amount);
    for (int i = 0; i < to->count; i++) {
        float *value = to->values[i], x = value[0] * 2 - 1, y = value[1] * 2 - 1;
        vec3s direction = v3(x * cosine - y * sine, x * sine + y * cosine, is_normal ? value[2] * 2 - 1 : 0);
        if (turns)
            direction = change_frame(baker, direction, to->weights[i]);
        float length = glms_vec3_norm(direction);
        direction = length > 1e-12f ? glms_vec3_scale(direction, 1 / length) : is_normal ? v3(0, 0, 1) : v3(1, 0, 0);
        value[0] = direction.x / 2 + 0.5f;
        value[1] = direction.y / 2 + 0.5f;
        value[2] = is_normal ? direction.z / 2 + 0.5f : value[2] * (1 - (float)to->span.paint[i * 4 + 3] * UNIT);
    }
}

static void apply_rule(const material_baker *baker, int map, span_values *to) {
    const map_input *input = &baker->primitive->inputs[map];
    map_rule rule = baker->slots->items[map].rule;
    if (rule == MAP_RULE_COLOR)
        paint_color(baker, to);
    else if (rule == MAP_RULE_SHADE)
        paint_shade(to);
    else if (rule == MAP_RULE_FINISH || rule == MAP_RULE_SPECULAR_GLOSSINESS)
        paint_finish(input, rule, to);
    else if (rule == MAP_RULE_ANISOTROPY || (rule == MAP_RULE_NORMAL && baker->textures[map].image))
        redraw_directions(baker, input, rule == MAP_RULE_NORMAL, to);
    for (int i = 0; rule == MAP_RULE_OCCLUSION && i < to->count; i++)
        to->values[i][0] = 1 + input->amount * (to->values[i][0] - 1);
    for (int i = 0; rule == MAP_RULE_HIDDEN && i < to->count; i++)
        for (int c = 0; c < 4; c++)
            to->values[i][c] *= 1 - (float)to->span.paint[i * 4 + 3] * UNIT;
}

static inline float saturate(float value) {
    return value > 0 ? value < 1 ? value : 1 : 0;
}

static inline uint8_t encode_srgb(const bake_library *library, float linear) {
    return library->to_srgb[(int)(saturate(linear) * UINT16_MAX + 0.5f)];
}

static uint8_t *first_pixel(const material_baker *baker, int map, bake_span span) {
    size_t texel = (size_t)span.y * (size_t)baker->target->width + (size_t)span.x;
    return baker->pixels[map] ? baker->pixels[map] + texel * (size_t)baker->slots->items[map].channels : NULL;
}

static void store_values(const material_baker *baker, int map, const span_values *from) {
    const map_slot *slot = &baker->slots->items[map];
    uint8_t *to = first_pixel(baker, map, from->span);
    int channels = slot->channels, encoded = slot->srgb ? 3 : 0;
    for (int i = 0; i < from->count; i++) {
        for (int c = 0; c < encoded; c++)
            to[i * channels + c] = encode_srgb(baker->library, from->values[i][c]);
        for (int c = encoded; c < channels; c++)
            to[i * channels + c] = (uint8_t)(saturate(from->values[i][c]) * 255 + 0.5f);
    }
    // Copies the one texel along the span, doubling what is done each time.
    for (int done = from->count; done < from->span.count; done *= 2)
        memcpy(to + done * channels, to,
               (size_t)(done * 2 < from->span.count ? done : from->span.count - done) * (size_t)channels);
}

static void store_paint(const material_baker *baker, bake_span span) {
    uint8_t *to = first_pixel(baker, MAP_PAINT, span);
    for (const uint16_t *paint = span.paint; paint < span.paint + span.count * 4; paint += 4, to += 4) {
        for (int c = 0; c < 3 && paint[3] > 0; c++)
            to[c] = encode_srgb(baker->library, (float)paint[c] / (float)paint[3]);
        to[3] = (uint8_t)((paint[3] + 128) / 257);
    }
}

// Unreal takes occlusion, roughness and metalness, and normals whose green points down. Unity's URP and HDRP both take
// metalness, occlusion, a detail mask that URP ignores, and smoothness.
static void store_preset(const material_baker *baker, bake_span span) {
    const uint8_t *finish = first_pixel(baker, MAP_FINISH, span), *occlusion = first_pixel(baker, MAP_OCCLUSION, span);
    const uint8_t *normal = first_pixel(baker, MAP_NORMAL, span);
    uint8_t *packed = first_pixel(baker, MAP_PACKED, span), *flipped = first_pixel(baker, MAP_NORMAL_DIRECTX, span);
    for (int i = 0; packed && finish && i < span.count; i++) {
        uint8_t light = occlusion ? occlusion[i] : 255, roughness = finish[i * 3 + 1], metalness = finish[i * 3 + 2];
        if (baker->library->preset == SB_PRESET_UNREAL)
            memcpy(packed + i * 3, (uint8_t[]){light, roughness, metalness}, 3);
        else
            memcpy(packed + i * 4, (uint8_t[]){metalness, light, 255, (uint8_t)(255 - roughness)}, 4);
    }
    for (int i = 0; flipped && normal && i < span.count * 3; i++)
        flipped[i] = i % 3 == 1 ? (uint8_t)(255 - normal[i]) : normal[i];
}

bool material_bake_span(const material_baker *baker, bake_span span) {
    uint16_t cover = 0;
    for (int i = 0; i < span.count; i++)
        cover = span.paint[i * 4 + 3] > cover ? span.paint[i * 4 + 3] : cover;
    if (cover > 0)
        store_paint(baker, span);
    if (cover >= VISIBLE_COVER && !atomic_load_explicit(&baker->primitive->painted, memory_order_relaxed))
        atomic_store(&baker->primitive->painted, true);
    vec3s weights[TEXEL_TILE];
    for (int i = 0; i < span.count; i++)
        weights[i] = baker->varies ? weights_at(baker, (float)(span.x + i) + 0.5f, (float)span.y + 0.5f) : v3(1, 0, 0);
    span_values values;
    values.span = span;
    values.weights = weights;
    for (int map = 0; map < baker->slots->count; map++) {
        const map_slot *slot = &baker->slots->items[map];
        if (!baker->pixels[map] || slot->rule == MAP_RULE_DERIVED)
            continue;
        bool interpolated = (map == MAP_COLOR && baker->target->mesh.colors) || slot->rule == MAP_RULE_ANISOTROPY;
        bool even = !baker->textures[map].image && !interpolated && (cover == 0 || !material_maps_takes_paint(slot));
        values.count = even ? 1 : span.count;
        read_values(baker, map, &values);
        apply_rule(baker, map, &values);
        store_values(baker, map, &values);
    }
    store_preset(baker, span);
    return cover > 0;
}
