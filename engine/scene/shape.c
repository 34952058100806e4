#include "scene/shape.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/topology.h"
#include "unwrap/unwrap.h"

// A vertex of a mesh that bends counts as smooth by at least this, in steps of TOPOLOGY_DEVIATION_STEP.
enum { LEAST_BENT_DEVIATION = 16 };

// Scales that come out of a file's matrices differ from one instance to the next in their last few bits.
static uint64_t key_of(uint32_t mesh, vec3s scale, float density) {
    uint32_t bits[3];
    memcpy(bits, &scale, sizeof bits);
    uint64_t key = hash_bytes(hash_mix(0, mesh), &density, sizeof density);
    for (int i = 0; i < 3; i++)
        key = hash_mix(key, (bits[i] + 16) >> 5);
    return key;
}

void shape_destroy(shape *shape) {
    if (!shape)
        return;
    surface_free(&shape->surface);
    clusters_free(&shape->clusters);
    topology_free(&shape->topology);
    bend_basis_free(&shape->basis);
    texel_map_free(&shape->texel_map);
    memory_free(shape->part_flags);
    memory_free(shape->part_shells);
    memory_free(shape->mip_limits);
    memory_free(shape);
}

static bool may_have_holes(const mesh *mesh, const mesh_part *part, const material *material) {
    float cutoff = scene_hole_cutoff(material), least = 1;
    for (uint32_t i = 3 * part->first; mesh->colors && cutoff > 0 && i < 3 * (part->first + part->count); i++)
        least = fminf(least, mesh->colors[mesh->triangles[i / 3][i % 3]].w);
    return cutoff > 0 && (material->color_map.image >= 0 || material->color.w * least < cutoff);
}

static bool flag_parts(shape *shape, const scene_mesh *source, const model_look *look) {
    const mesh *mesh = &shape->surface.mesh;
    shape->part_flags = memory_calloc(mesh->part_count, 1);
    for (uint32_t i = 0; shape->part_flags && i < mesh->part_count; i++) {
        bool loaded = source->number == 0 && mesh->parts[i].material < look->materials.count;
        const material *material = loaded ? &look->materials.items[mesh->parts[i].material] : NULL;
        bool cutout = material && may_have_holes(mesh, &mesh->parts[i], material);
        bool double_sided = material ? material->double_sided : source->double_sided;
        shape->part_flags[i] = (uint8_t)((cutout ? TRIANGLE_CUTOUT : 0) | (double_sided ? TRIANGLE_DOUBLE_SIDED : 0));
        shape->has_cutouts |= cutout;
    }
    return shape->part_flags != NULL;
}

static bool find_part_shells(shape *shape) {
    const mesh *mesh = &shape->surface.mesh;
    if (!shape->topology.shells)
        return true;
    shape->part_shells = memory_calloc(mesh->part_count, sizeof *shape->part_shells);
    for (uint32_t t = 0; shape->part_shells && t < mesh->triangle_count; t++)
        shape->part_shells[mesh_part_of(mesh, t)] |= shape->topology.shells[t] != 0;
    return shape->part_shells != NULL;
}

// A sheet that is flat in its still pose is curved once it bends, if it has normals of its own.
static void smooth_where_it_bends(shape *shape) {
    const bend_basis *basis = &shape->basis;
    for (uint32_t v = 0; v < shape->surface.mesh.vertex_count; v++) {
        bool has_normal = basis->cloth ? basis->smooth
                                       : basis->deform->bind_normals &&
                                             !glms_vec3_eq(basis->deform->bind_normals[shape->surface.sources[v]], 0);
        if (has_normal && shape->topology.deviations[v] < LEAST_BENT_DEVIATION)
            shape->topology.deviations[v] = LEAST_BENT_DEVIATION;
    }
}

static bool index_triangles(shape *shape, const scene_mesh *source, vec3s scale, const model_look *look) {
    const surface *surface = &shape->surface;
    if (!clusters_build(&shape->clusters, &surface->mesh) || !flag_parts(shape, source, look) ||
        !bend_basis_build(&shape->basis, &source->mesh, source->cloth, scale))
        return false;
    bool bends = source->cloth || source->mesh.deform;
    uint64_t *motions = bends ? bend_motions(&shape->basis, surface->sources, surface->mesh.vertex_count) : NULL;
    bool built = (motions || !bends) &&
                 topology_build(&shape->topology, surface, &shape->clusters.tree, shape->part_flags, motions);
    if (built && bends)
        smooth_where_it_bends(shape);
    memory_free(motions);
    return built && find_part_shells(shape) && texel_map_build(&shape->texel_map, surface) &&
           (shape->mip_limits = mip_limits_find(surface, &shape->clusters.tree, &shape->topology));
}

static void texture_sizes(const void *textures, uint32_t index, vec2s sizes[UNWRAP_MAPS]) {
    const model_look *look = textures;
    material from = index < look->materials.count ? look->materials.items[index] : model_plain_material();
    const int images[UNWRAP_MAPS] = {
        [UNWRAP_COLOR_MAP] = from.color_map.image, [UNWRAP_NORMAL_MAP] = from.normal_map.image,
        [MESH_EMISSION] = from.emission_map.image, [MESH_TRANSMISSION] = from.transmission_map.image,
        [MESH_FINISH] = from.finish_map.image,     [MESH_OCCLUSION] = from.occlusion_map.image};
    for (int map = 0; map < UNWRAP_MAPS; map++) {
        const image *found = images[map] >= 0 ? &look->images.items[images[map]] : &(image){0};
        sizes[map] = (vec2s){{(float)found->width, (float)found->height}};
    }
}

static uint64_t hash_array(uint64_t hash, const void *items, size_t count, size_t size) {
    return hash_bytes(hash, items, items ? count * size : 0);
}

static uint64_t hash_deform(uint64_t hash, const deform *deform, size_t vertices) {
    size_t influences = vertices * deform->influences, deltas = vertices * deform->morph_count;
    hash = hash_array(hash_mix(hash, deform->joint_count), deform->bind_positions, vertices, sizeof(vec3s));
    hash = hash_array(hash, deform->bind_normals, vertices, sizeof(vec3s));
    hash = hash_array(hash, deform->joints, influences, sizeof *deform->joints);
    hash = hash_array(hash, deform->weights, influences, sizeof *deform->weights);
    hash = hash_array(hash, deform->morph_positions, deltas, sizeof(vec3s));
    hash = hash_array(hash, deform->rest, 16 * (size_t)deform->joint_count + deform->morph_count, sizeof(float));
    return hash_array(hash, deform->morph_normals, deltas, sizeof(vec3s));
}

static uint64_t hash_for_baking(const shape *shape) {
    const surface *surface = &shape->surface;
    const mesh *mesh = &surface->mesh;
    uint64_t hash =
        hash_mix(hash_mix(shape->hash, shape->uv_hash), (uint64_t)surface->width << 32 | (uint64_t)surface->height);
    hash = hash_array(hash, mesh->triangles, mesh->triangle_count, sizeof *mesh->triangles);
    hash = hash_array(hash, mesh->parts, mesh->part_count, sizeof *mesh->parts);
    hash = hash_array(hash, shape->part_flags, mesh->part_count, 1);
    if (shape->has_cutouts) {
        hash = hash_array(hash, mesh->color_uvs, mesh->vertex_count, sizeof *mesh->color_uvs);
        hash = hash_array(hash, mesh->colors, mesh->vertex_count, sizeof *mesh->colors);
    }
    hash = hash_mix(hash, 2u * shape->basis.cloth + shape->basis.smooth);
    return shape->basis.deform ? hash_deform(hash, shape->basis.deform, shape->basis.mesh_vertices) : hash;
}

sb_result shape_unwrap(const scene_mesh *source, vec3s scale, float density, const scene_rules *rules,
                       const model_look *look, surface *made, uint64_t *uv_hash, sb_error *error) {
    // A node whose density is lowered on purpose does not follow its textures.
    bool match_textures = rules->min_texels > 1 && density >= 1;
    unwrap_def def = {scale,
                      rules->policy,
                      rules->density * (source->number == 0 ? scene_density_factor(rules, density) : density),
                      rules->texture_size,
                      rules->max_size,
                      match_textures ? texture_sizes : NULL,
                      look};
    mesh layout = mesh_layout(&source->mesh);
    TRY(unwrap_surface(&layout, &def, made, error));
    *uv_hash = hash_bytes(0, made->paint_uvs, made->mesh.vertex_count * sizeof(vec2s));
    *uv_hash = hash_bytes(*uv_hash, made->mesh.normals, made->mesh.vertex_count * sizeof(vec3s));
    return SB_OK;
}

static sb_result build(shape *shape, const scene_mesh *added, vec3s scale, const scene_rules *rules,
                       const model_look *look, sb_error *error) {
    const mesh *source = &added->mesh;
    TRY(shape_unwrap(added, scale, shape->density, rules, look, &shape->surface, &shape->uv_hash, error));
    if (!index_triangles(shape, added, scale, look))
        return error_memory(error);
    const mesh *mesh = &shape->surface.mesh;
    shape->bounds = clusters_bounds(&shape->clusters);
    shape->geometry = (sb_geometry){.vertex_count = mesh->vertex_count,
                                    .triangle_count = mesh->triangle_count,
                                    .positions = (const float *)mesh->positions,
                                    .normals = (const float *)mesh->normals,
                                    .paint_uvs = (const float *)shape->surface.paint_uvs,
                                    .sources = shape->surface.sources,
                                    .indices = (const uint32_t *)mesh->triangles};
    shape->hash = hash_bytes(0, &scale, sizeof scale);
    shape->hash = hash_bytes(shape->hash, source->positions, source->vertex_count * sizeof *source->positions);
    shape->hash = hash_bytes(shape->hash, source->triangles, source->triangle_count * sizeof *source->triangles);
    shape->bake_hash = hash_for_baking(shape);
    return bend_to_rest(shape) ? SB_OK : error_memory(error);
}

sb_result shape_create(const scene_mesh *source, vec3s scale, float density, const scene_rules *rules,
                       const model_look *look, shape **made, sb_error *error) {
    *made = memory_alloc(sizeof **made);
    if (!*made)
        return error_memory(error);
    **made = (shape){.source_triangles = source->mesh.triangle_count, .scale = scale, .density = density};
    sb_result result = build(*made, source, scale, rules, look, error);
    if (result != SB_OK) {
        shape_destroy(*made);
        *made = NULL;
    }
    return result;
}

const shape *shape_find(const scene *scene, uint32_t mesh, vec3s scale, float density) {
    uint64_t key = key_of(mesh, scale, density);
    hash_search search = hash_table_search(&scene->shape_keys, key);
    for (uint32_t index; hash_table_next(&search, &index);)
        if (scene->shapes.items[index]->key == key)
            return scene->shapes.items[index];
    return NULL;
}

sb_result shape_get(scene *scene, uint32_t mesh, vec3s scale, float density, const scene_rules *rules,
                    const shape **found, sb_error *error) {
    scene_mesh *source = &scene->meshes.items[mesh];
    uint64_t key = key_of(mesh, scale, density);
    *found = shape_find(scene, mesh, scale, density);
    uint64_t more = !*found ? source->mesh.triangle_count : (*found)->counted ? 0 : (*found)->source_triangles;
    if (scene->triangle_count + more > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "the scene would pass the limit of %d triangles", SB_MAX_TRIANGLES);
    if (*found)
        return SB_OK;
    bool room = array_reserve(&scene->shapes, 1) && hash_table_reserve(&scene->shape_keys, 1) &&
                array_reserve(&scene->idle_shapes, scene->shapes.count + 1 - scene->idle_shapes.count) &&
                array_reserve(&scene->free_shapes, scene->shapes.count + 1 - scene->free_shapes.count);
    if (!room)
        return error_memory(error);
    shape *made = source->prepared;
    if (made && glms_vec3_eqv(made->scale, scale) && made->density == density)
        source->prepared = NULL;
    else
        TRY(shape_create(source, scale, density, rules, &scene->look, &made, error));
    made->key = key;
    made->mesh = mesh;
    made->serial = ++scene->serials;
    made->index = scene->free_shapes.count ? scene->free_shapes.items[--scene->free_shapes.count]
                                           : (uint32_t)scene->shapes.count++;
    hash_table_add(&scene->shape_keys, key, made->index);
    source->shapes++;
    shape_count_triangles(scene, made, true);
    *found = scene->shapes.items[made->index] = made;
    return SB_OK;
}

void shape_count_triangles(scene *scene, shape *shape, bool counted) {
    scene->triangle_count -= shape->counted ? shape->source_triangles : 0;
    scene->triangle_count += counted ? shape->source_triangles : 0;
    shape->counted = counted;
}

void shape_free(scene *scene, shape *shape) {
    shape_count_triangles(scene, shape, false);
    hash_table_remove(&scene->shape_keys, shape->key, shape->index);
    scene->meshes.items[shape->mesh].shapes--;
    scene->shapes.items[shape->index] = NULL;
    scene->free_shapes.items[scene->free_shapes.count++] = shape->index;
    shape_destroy(shape);
}

void shape_free_all(scene *scene) {
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (scene->shapes.items[i])
            shape_free(scene, scene->shapes.items[i]);
    scene->shapes.count = scene->free_shapes.count = scene->idle_shapes.count = 0;
}
