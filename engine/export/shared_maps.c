#include "export/shared_maps.h"

#include "base/memory.h"
#include "export/dilate.h"
#include "scene/image.h"

#include <limits.h>

// Textures that are smaller on both sides are swatches of colour, and could not hold the paint.
enum { LEAST_SOURCE_SIDE = 256 };

// UVs that were kept though they are unfit may lie anywhere. This keeps sums of them finite.
#define FARTHEST_UV 1e4f

static const source_primitive *source_of(shared_primitive primitive) {
    return &primitive.object->mesh.primitives[primitive.number];
}

// Where the primitives of the first one's object end.
static size_t end_of_object(const shared_primitive *primitives, size_t first, size_t count) {
    size_t end = first;
    while (end < count && primitives[end].object == primitives[first].object)
        end++;
    return end;
}

// `numbers` has each of the surface's vertices' number in the joined mesh plus 1, or 0.
static void join_primitive(joined_mesh *joined, shared_primitive primitive, uint32_t *numbers) {
    const source_mesh *from = &primitive.object->mesh;
    const source_primitive *own = source_of(primitive);
    vec2s canvas = {{(float)from->surface->width, (float)from->surface->height}};
    mesh *to = &joined->surface.mesh;
    for (uint32_t t = own->first; t < own->first + own->count; t++) {
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = from->surface->mesh.triangles[t][i];
            if (!numbers[vertex]) {
                // An object that asks for another density counts as that much larger or smaller.
                to->positions[to->vertex_count] =
                    glms_vec3_scale(from->surface->mesh.positions[vertex], primitive.object->object->shape->density);
                joined->texels[to->vertex_count] =
                    glms_vec2_mul(glms_vec2_clamp(from->surface->paint_uvs[vertex], -FARTHEST_UV, FARTHEST_UV), canvas);
                joined->surface.paint_uvs[to->vertex_count] = source_mesh_paint_uv(from, own, t * 3 + i);
                numbers[vertex] = ++to->vertex_count;
            }
            to->triangles[to->triangle_count][i] = numbers[vertex] - 1;
        }
        joined->triangles[to->triangle_count++] = t;
    }
}

bool shared_maps_join(joined_mesh *joined, const shared_primitive *primitives, size_t count) {
    *joined = (joined_mesh){0};
    size_t triangles = 0, vertices = 0;
    for (size_t first = 0, end; first < count; first = end) {
        size_t own = 0, all = primitives[first].object->mesh.surface->mesh.vertex_count;
        end = end_of_object(primitives, first, count);
        for (size_t i = first; i < end; i++)
            own += source_of(primitives[i])->count;
        triangles += own;
        vertices += own * 3 < all ? own * 3 : all;
    }
    mesh *to = &joined->surface.mesh;
    if (triangles > UINT32_MAX / 4 || !(to->positions = memory_calloc(vertices + 1, sizeof *to->positions)) ||
        !(to->triangles = memory_calloc(triangles + 1, sizeof *to->triangles)) ||
        !(to->parts = memory_calloc(count + 1, sizeof *to->parts)) ||
        !(joined->surface.paint_uvs = memory_calloc(vertices + 1, sizeof(vec2s))) ||
        !(joined->texels = memory_calloc(vertices + 1, sizeof *joined->texels)) ||
        !(joined->triangles = memory_calloc(triangles + 1, sizeof *joined->triangles)))
        return false;
    for (size_t i = 0; i < count;) {
        uint32_t *numbers = memory_calloc(primitives[i].object->mesh.surface->mesh.vertex_count, sizeof *numbers);
        if (!numbers)
            return false;
        uint32_t first = to->triangle_count;
        for (size_t end = end_of_object(primitives, i, count); i < end; i++)
            join_primitive(joined, primitives[i], numbers);
        to->parts[to->part_count++] = (mesh_part){.first = first, .count = to->triangle_count - first};
        memory_free(numbers);
    }
    return true;
}

void shared_maps_free_joined(joined_mesh *joined) {
    surface_free(&joined->surface);
    memory_free(joined->texels);
    memory_free(joined->triangles);
    *joined = (joined_mesh){0};
}

// The texels of a primitive's canvas that show the unit square of its kept UVs.
static vec2s square_of(shared_primitive primitive) {
    const surface *canvas = primitive.object->mesh.surface;
    if (canvas->texture_set_count == 0)
        return (vec2s){{(float)canvas->width, (float)canvas->height}};
    const surface_texture_set *set = &canvas->texture_sets[source_of(primitive)->texture_set];
    return (vec2s){{(float)set->width, (float)set->height}};
}

// The most pixels that the material's textures have to a unit of the kept UVs. Zeros if it has none, or if paint
// replaces one that is on other UVs. A tiled texture is followed only as far as the canvases follow it.
static vec2s source_size(shared_primitive primitive, vec2s canvases) {
    const export_images *object = primitive.object;
    const document *document = object->mesh.document;
    vec2s most = glms_vec2_zero();
    for (int map = 0; map < object->slots->count; map++) {
        const texture_slot *texture = &object->primitives[primitive.number].inputs[map].texture;
        if (texture->image < 0)
            continue;
        if (texture->uv_set != object->mesh.surface->uv_set) {
            if (material_maps_takes_paint(&object->slots->items[map]))
                return glms_vec2_zero();
            continue;
        }
        document_view file = material_maps_file(document, texture->image);
        int width, height;
        if (image_measure(file.bytes, file.size, INT_MAX, &width, &height, NULL) != SB_OK)
            continue;
        vec2s size = {{(float)width, (float)height}};
        vec2s tiled = {{glms_vec2_norm(glms_vec2_mul(texture->along_u, size)),
                        glms_vec2_norm(glms_vec2_mul(texture->along_v, size))}};
        most =
            glms_vec2_maxv(most, glms_vec2_minv(tiled, glms_vec2_maxv(canvases, glms_vec2_fill(glms_vec2_max(size)))));
    }
    return most;
}

static void choose_size(shared_maps *shared, const shared_primitive *primitives, size_t count, const sb_export_def *def,
                        int texture_size) {
    vec2s size = glms_vec2_fill((float)(shared->is_atlas ? def->atlas : texture_size));
    if (size.x <= 0) {
        vec2s canvases = square_of(primitives[0]);
        for (size_t i = 1; i < count; i++)
            canvases = glms_vec2_maxv(canvases, square_of(primitives[i]));
        size = source_size(primitives[0], canvases);
        if (!(glms_vec2_max(size) >= LEAST_SOURCE_SIDE - 0.5f && glms_vec2_min(size) >= 1))
            size = canvases;
    }
    shared->reduced = !shared->is_atlas && roundf(glms_vec2_max(size)) > (float)def->max_size;
    if (shared->reduced)
        size = glms_vec2_scale(size, (float)def->max_size / glms_vec2_max(size));
    shared->images.width = (int)fmaxf(roundf(size.x), 1);
    shared->images.height = (int)fmaxf(roundf(size.y), 1);
}

static bool start_member(shared_maps *shared, const shared_primitive *primitives, uint32_t count,
                         const sb_export_def *def) {
    const export_images *object = primitives->object, *maps = &shared->images;
    shared_member *member = &shared->members[shared->member_count++];
    member->canvas = object->mesh.surface;
    member->layout = *member->canvas;
    member->layout.width = maps->width;
    member->layout.height = maps->height;
    member->layout.uvs_kept = !shared->is_atlas;
    member->layout.texture_set_count = 0;
    member->reduction = glms_vec2_div(square_of(*primitives), (vec2s){{(float)maps->width, (float)maps->height}});
    export_images *images = &member->images;
    *images = *object;
    images->name = maps->name;
    images->width = maps->width;
    images->height = maps->height;
    images->has_finish = maps->has_finish;
    images->slots = maps->slots;
    images->sets = maps->sets;
    images->set_count = 1;
    images->primitives = NULL;
    images->mesh =
        (source_mesh){object->mesh.document, &member->layout, memory_calloc(count, sizeof(source_primitive)), count};
    if (!images->mesh.primitives)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        images->mesh.primitives[i] = *source_of(primitives[i]);
        bake_primitive *own = &primitives[i].object->primitives[primitives[i].number];
        own->shared = images;
        own->shared_number = i;
    }
    return export_images_plan_primitives(images, def);
}

bool shared_maps_make(shared_maps **made, const shared_primitive *primitives, size_t count, const sb_export_def *def,
                      int texture_size) {
    shared_maps *shared = *made = memory_calloc(1, sizeof *shared);
    if (!shared)
        return false;
    export_images *maps = &shared->images;
    shared->is_atlas = def->atlas > 0;
    *maps = (export_images){
        .object = primitives->object->object, .name = shared->is_atlas ? "atlas" : "shared", .layer = CANVAS_COMBINED};
    size_t objects = 0;
    for (size_t i = 0; i < count; i = end_of_object(primitives, i, count))
        objects++;
    if (!(shared->primitives = memory_calloc(count + 1, sizeof *primitives)) ||
        !(shared->members = memory_calloc(objects + 1, sizeof *shared->members)) ||
        !(maps->slots = memory_alloc(sizeof *maps->slots)) || !(maps->sets = memory_calloc(1, sizeof *maps->sets)))
        return false;
    memcpy(shared->primitives, primitives, count * sizeof *primitives);
    shared->primitive_count = count;
    material_maps_start(maps->slots, def->preset);
    for (size_t i = 0; i < count; i++) {
        material_maps_add(maps->slots, source_of(primitives[i])->material);
        maps->has_finish |= primitives[i].object->has_finish;
    }
    choose_size(shared, primitives, count, def, texture_size);
    maps->set_count = 1;
    *maps->sets = (image_set){.width = maps->width,
                              .height = maps->height,
                              .files = memory_calloc((size_t)maps->slots->count, sizeof(image_file))};
    if (!shared->is_atlas)
        maps->sets->material = document_text(source_of(*primitives)->material, "name");
    bool ok = maps->sets->files;
    for (size_t first = 0, end; ok && first < count; first = end) {
        end = end_of_object(primitives, first, count);
        ok = start_member(shared, primitives + first, (uint32_t)(end - first), def);
    }
    return ok;
}

static bool take_uvs(shared_member *member, const joined_mesh *joined, mesh_part part) {
    const mesh *own = &member->canvas->mesh;
    if (!(member->layout.paint_uvs = member->uvs = memory_calloc(own->vertex_count, sizeof *member->uvs)))
        return false;
    for (uint32_t t = part.first; t < part.first + part.count; t++)
        for (int i = 0; i < 3; i++)
            member->uvs[own->triangles[joined->triangles[t]][i]] =
                joined->surface.paint_uvs[joined->surface.mesh.triangles[t][i]];
    return true;
}

bool shared_maps_open(shared_maps *shared) {
    export_images *maps = &shared->images;
    surface *whole = &shared->joined.surface;
    if (!shared_maps_join(&shared->joined, shared->primitives, shared->primitive_count))
        return false;
    whole->width = maps->width;
    whole->height = maps->height;
    if (shared->is_atlas &&
        !repack_islands(&whole->mesh, shared->joined.texels, maps->width, whole->paint_uvs, &shared->repacked))
        return false;
    for (uint32_t i = 0; i < shared->member_count; i++)
        if ((shared->is_atlas || shared->members[i].canvas->texture_set_count > 0) &&
            !take_uvs(&shared->members[i], &shared->joined, whole->mesh.parts[i]))
            return false;
    if (!export_images_allocate(maps))
        return false;
    memset(maps->gaps, DILATE_REACH, export_images_texels(maps));
    return texel_map_build(&maps->map, whole);
}

void shared_maps_close(shared_maps *shared) {
    export_images_close(&shared->images);
    shared_maps_free_joined(&shared->joined);
    memory_free(shared->repacked.islands);
    memory_free(shared->repacked.reductions);
    shared->repacked = (repacking){0};
}

void shared_maps_free(shared_maps *shared) {
    if (!shared)
        return;
    shared_maps_close(shared);
    for (uint32_t i = 0; i < shared->member_count; i++) {
        export_images *images = &shared->members[i].images;
        images->slots = NULL;
        images->sets = NULL;
        images->set_count = 0;
        export_images_clear(images);
        memory_free(shared->members[i].uvs);
    }
    export_images_clear(&shared->images);
    memory_free(shared->members);
    memory_free(shared->primitives);
    memory_free(shared);
}
