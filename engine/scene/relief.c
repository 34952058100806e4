#include "scene/relief.h"

#include "base/memory.h"
#include "scene/image.h"

enum { STEPS = 5, MOST_PIXELS = 4096 * 4096 };

static const relief_map *find_map(relief *relief, const image *image) {
    for (relief_map *map = relief->maps; map < relief->maps + RELIEF_MAPS; map++)
        if (map->file == image->bytes)
            return map;
    relief_map *map = &relief->maps[relief->decoded++ % RELIEF_MAPS];
    memory_free(map->pixels);
    *map = (relief_map){.file = image->bytes};
    sb_error ignored;
    if ((int64_t)image->width * image->height <= MOST_PIXELS &&
        image_decode(image->bytes, image->size, &map->pixels, &map->width, &map->height, &ignored) != SB_OK)
        map->pixels = NULL;
    return map;
}

static int wrap(float uv, int size, wrap_mode mode) {
    float within = mode == WRAP_REPEAT ? uv - floorf(uv) : mode == WRAP_MIRROR ? fabsf(remainderf(uv, 2)) : uv;
    return (int)fminf(fmaxf(within * (float)size, 0), (float)size - 1);
}

// Metres of rise for each metre along u, or along v. A normal map's y points against v.
static float slope_at(const relief_map *map, const texture_slot *slot, vec2s uv, int axis) {
    size_t at = (size_t)wrap(uv.y, map->height, slot->wrap_v) * (size_t)map->width +
                (size_t)wrap(uv.x, map->width, slot->wrap_u);
    const uint8_t *normal = map->pixels + 4 * at;
    return (axis ? (float)normal[1] - 127.5f : 127.5f - (float)normal[0]) / fmaxf((float)normal[2] - 127.5f, 32);
}

// The highest that the surface gets above the point at `uv`, within STEPS steps along one axis.
static float highest_rise(const relief_map *map, const texture_slot *slot, vec2s uv, int axis, float uv_step,
                          float metres_step) {
    float rise = 0, highest = 0;
    for (int i = 0; i < STEPS; i++) {
        vec2s at = uv;
        at.raw[axis] += ((float)i + 0.5f) * uv_step;
        rise += slope_at(map, slot, at, axis) * metres_step;
        highest = fmaxf(highest, rise);
    }
    return highest;
}

static void edges_of(const vec2s *uvs, const uint32_t corners[3], vec2s edges[2]) {
    for (int i = 0; i < 2; i++)
        edges[i] = glms_vec2_sub(uvs[corners[i + 1]], uvs[corners[0]]);
}

float relief_groove_depth(relief *relief, const scene *scene, const shape *shape, const sb_hit *hit, float reach) {
    const mesh *mesh = &shape->surface.mesh;
    const vec2s *uvs = mesh->detail_uvs ? mesh->detail_uvs : mesh->color_uvs;
    uint32_t index = mesh->parts[mesh_part_of(mesh, hit->triangle)].material;
    if (!uvs || index >= scene->look.materials.count || scene->look.materials.items[index].normal_map.image < 0)
        return 0;
    const material *material = &scene->look.materials.items[index];
    const texture_slot *slot = &material->normal_map;
    const relief_map *map = find_map(relief, &scene->look.images.items[slot->image]);

    const uint32_t *corners = mesh->triangles[hit->triangle];
    vec2s paint[2], own[2], offset = glms_vec2_sub((vec2s){{hit->u, hit->v}}, shape->surface.paint_uvs[corners[0]]);
    edges_of(shape->surface.paint_uvs, corners, paint);
    edges_of(uvs, corners, own);
    float paint_area = glms_vec2_cross(paint[0], paint[1]), own_area = fabsf(glms_vec2_cross(own[0], own[1]));
    if (!map->pixels || paint_area == 0 || own_area == 0)
        return 0;
    vec2s uv = glms_vec2_add(uvs[corners[0]],
                             glms_vec2_add(glms_vec2_scale(own[0], glms_vec2_cross(offset, paint[1]) / paint_area),
                                           glms_vec2_scale(own[1], glms_vec2_cross(paint[0], offset) / paint_area)));
    vec3s first = glms_vec3_sub(mesh->positions[corners[1]], mesh->positions[corners[0]]);
    vec3s second = glms_vec3_sub(mesh->positions[corners[2]], mesh->positions[corners[0]]);

    // A groove has a wall on both sides, which a slope or a step has not.
    float depth = 0, step = reach / STEPS;
    for (int axis = 0; axis < 2; axis++) {
        vec3s tangent = v3_step(glms_vec3_scale(first, own[1].raw[!axis]), second, -own[0].raw[!axis]);
        float uv_step = step * own_area / glms_vec3_norm(tangent);
        depth = fmaxf(depth, fminf(highest_rise(map, slot, uv, axis, uv_step, step),
                                   highest_rise(map, slot, uv, axis, -uv_step, -step)));
    }
    return depth * fabsf(material->normal_scale);
}

void relief_free(relief *relief) {
    for (int i = 0; i < RELIEF_MAPS; i++)
        memory_free(relief->maps[i].pixels);
}
