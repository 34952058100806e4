#include "export/export_images.h"

#include "base/memory.h"
#include "export/dilate.h"
#include "scene/image.h"

#include <limits.h>

// The gutters between texture sets do not count towards the limit, so that two sets of 4,096 fit one of 8,192.
static double reduction_of(const surface *surface, int max_size) {
    double gutters =
        surface->texture_set_count > 0 ? (ceil(sqrt(surface->texture_set_count)) - 1) * 2 * TEXEL_GUTTER : 0;
    double longest = fmax(surface->width, surface->height);
    return longest - gutters > max_size ? longest / max_size : 1;
}

static bool same_pose(sb_pose a, sb_pose b) {
    return glms_vec3_eqv(v3_in(a.position), v3_in(b.position)) && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z && a.rotation.w == b.rotation.w;
}

// A lower level of detail goes where its leader was moved.
static sb_pose moved_pose_of(const scene *scene, const object *own) {
    const object *leader = own->lod.leader ? scene->objects.items[own->lod.leader - 1] : NULL;
    if (!leader || same_pose(leader->moved_pose, leader->first_pose))
        return own->moved_pose;
    pose moved = pose_in(leader->moved_pose);
    moved = scene_follower_pose(scene, own, &moved);
    versors turn = glms_mat3_quat(moved.turn);
    return (sb_pose){v3_out(moved.position), {turn.x, turn.y, turn.z, turn.w}};
}

export_images export_images_start(const scene *scene, const object *object, int layer, int max_size) {
    if (object->removed)
        return (export_images){.source = object->source, .removed = true, .layer = layer};
    const surface *surface = &object->shape->surface;
    double reduction = reduction_of(surface, max_size);
    sb_pose moved_to = moved_pose_of(scene, object),
            now = same_pose(moved_to, object->moved_pose) ? object->info.pose : moved_to;
    return (export_images){.object = object,
                           .name = object->info.name,
                           .source = object->source,
                           .pose = now,
                           .positions = surface->mesh.positions,
                           .normals = surface->mesh.normals,
                           .moved = !same_pose(moved_to, object->first_pose),
                           .moved_to = moved_to,
                           .layer = layer,
                           .width = (int)fmax(round(surface->width / reduction), 1),
                           .height = (int)fmax(round(surface->height / reduction), 1)};
}

// The object may be bent again while the export runs, so its vertices are copied.
bool export_images_take_bend(export_images *images, const object *object) {
    if (object->removed || !object->bend)
        return true;
    size_t count = object->shape->surface.mesh.vertex_count;
    const clusters *posed = bend_clusters(object, object->bend);
    images->bent = posed ? memory_alloc(2 * count * sizeof *images->bent) : NULL;
    if (!images->bent)
        return false;
    for (size_t v = 0; v < count; v++) {
        images->bent[v] = posed->positions[v];
        images->bent[count + v] = glms_vec3_eq(posed->normals[v], 0) ? v3(0, 1, 0) : posed->normals[v];
    }
    images->mirrored = object->bend->mirrored;
    images->positions = images->bent;
    images->normals = images->bent + count;
    return true;
}

// Reads a primitive's material, and returns a bit for each map that it needs.
static uint32_t plan_primitive(export_images *images, uint32_t number, const sb_export_def *def) {
    const source_primitive *primitive = &images->mesh.primitives[number];
    bake_primitive *baked = &images->primitives[number];
    const char *alpha = document_text(primitive->material, "alphaMode");
    baked->alpha = strcmp(alpha, "MASK") == 0 ? ALPHA_MASK : strcmp(alpha, "BLEND") == 0 ? ALPHA_BLEND : ALPHA_OPAQUE;
    uint32_t maps = 1u << MAP_PAINT;
    for (int map = 0; map < images->slots->count; map++) {
        const map_slot *slot = &images->slots->items[map];
        map_input *input = &baked->inputs[map];
        *input = material_maps_read(images->mesh.document, primitive->material, slot, images->has_finish);
        if (map == MAP_FINISH && !primitive->material) {
            input->factor = (vec4s){{1, model_plain_material().roughness, 0, 1}};
            input->wanted = images->has_finish;
        }
        bool stays = slot->extension && !material_maps_takes_paint(slot) &&
                     (export_images_keep_layout(images) || !def->model_glb);
        if (stays || images->layer != CANVAS_COMBINED || primitive->count == 0)
            *input = (map_input){.texture.image = -1, .factor = input->factor};
        maps |= (uint32_t)input->wanted << map;
    }
    if (def->preset != SB_PRESET_NONE && export_images_are_main(images))
        maps |= 1u << MAP_FINISH | 1u << MAP_PACKED;
    if (def->preset == SB_PRESET_UNREAL && export_images_are_main(images) && maps & 1u << MAP_NORMAL)
        maps |= 1u << MAP_NORMAL_DIRECTX;
    return maps;
}

// Scales a range of the canvas to the images, leaving at least one pixel.
static void scale_range(int start, int length, int canvas_side, int image_side, int *scaled_start, int *scaled_length) {
    double scale = (double)image_side / canvas_side;
    *scaled_start = (int)fmin(round(start * scale), image_side - 1);
    *scaled_length = (int)fmax(round((start + length) * scale) - *scaled_start, 1);
}

static bool plan_sets(export_images *images) {
    const surface *surface = images->mesh.surface;
    if (!(images->sets = memory_calloc(1 + surface->texture_set_count, sizeof *images->sets)))
        return false;
    images->set_count = 1 + surface->texture_set_count;
    for (uint32_t i = 0; i < images->set_count; i++) {
        image_set *set = &images->sets[i];
        surface_texture_set on_canvas = {.width = surface->width, .height = surface->height};
        if (i > 0)
            on_canvas = surface->texture_sets[i - 1];
        scale_range(on_canvas.x, on_canvas.width, surface->width, images->width, &set->x, &set->width);
        scale_range(on_canvas.y, on_canvas.height, surface->height, images->height, &set->y, &set->height);
        if (!(set->files = memory_calloc((size_t)images->slots->count, sizeof *set->files)))
            return false;
    }
    return true;
}

// The canvas follows the default materials. A variant's images are a whole multiple of it, so that they have as many
// pixels as its largest texture.
static void enlarge_for_variant(export_images *images, int max_size) {
    const source_mesh *mesh = &images->mesh;
    double most = 0;
    for (const source_primitive *primitive = mesh->primitives; primitive < mesh->primitives + mesh->count; primitive++)
        for (const map_slot *slot = images->slots->items; slot < images->slots->items + images->slots->count; slot++) {
            int image = material_maps_read(mesh->document, primitive->material, slot, false).texture.image;
            document_view file = image >= 0 ? material_maps_file(mesh->document, image) : (document_view){0};
            int width, height;
            if (file.bytes && image_measure(file.bytes, file.size, INT_MAX, &width, &height, NULL) == SB_OK)
                most = fmax(most, (double)width * height);
        }
    double wanted = ceil(sqrt(most * fmax(mesh->surface->texture_set_count, 1) / (double)export_images_texels(images)));
    int factor = (int)fmax(fmin(wanted, floor(max_size / fmax(images->width, images->height))), 1);
    images->width *= factor;
    images->height *= factor;
}

bool export_images_plan(export_images *images, const source *source, const sb_export_def *def) {
    source_mesh *mesh = &images->mesh;
    if (!source_mesh_start(mesh, source, &images->source, &images->object->shape->surface) ||
        !(images->slots = memory_alloc(sizeof *images->slots)))
        return false;
    material_maps_start(images->slots, def->preset);
    for (source_primitive *primitive = mesh->primitives; primitive < mesh->primitives + mesh->count; primitive++) {
        if (images->variant > 0)
            primitive->material = source_mesh_mapped(mesh, primitive, images->variant - 1);
        material_maps_add(images->slots, primitive->material);
    }
    if (images->variant > 0)
        enlarge_for_variant(images, def->max_size);
    return plan_sets(images) && export_images_plan_primitives(images, def);
}

bool export_images_plan_primitives(export_images *images, const sb_export_def *def) {
    const source_mesh *mesh = &images->mesh;
    if (!(images->primitives = memory_calloc((size_t)mesh->count + 1, sizeof *images->primitives)))
        return false;
    for (uint32_t i = 0; i < mesh->count; i++) {
        if (!(images->primitives[i].inputs = memory_calloc((size_t)images->slots->count, sizeof(map_input))))
            return false;
        uint32_t maps = plan_primitive(images, i, def);
        images->sets[0].maps |= maps;
        if (images->set_count > 1 && mesh->primitives[i].count > 0) {
            images->sets[1 + mesh->primitives[i].texture_set].maps |= maps;
            images->sets[1 + mesh->primitives[i].texture_set].material =
                document_text(mesh->primitives[i].material, "name");
        }
        if (images->primitives[i].alpha != ALPHA_OPAQUE)
            images->slots->items[MAP_COLOR].channels = 4;
    }
    return true;
}

bool export_images_allocate(export_images *images) {
    size_t texels = export_images_texels(images);
    for (int map = 0; map < images->slots->count; map++)
        if (images->sets[0].maps >> map & 1 &&
            !(images->pixels[map] = memory_calloc(texels, (size_t)images->slots->items[map].channels)))
            return false;
    return (images->gaps = memory_calloc(texels, 1)) != NULL;
}

sb_result export_images_open(export_images *images, sb_error *error) {
    for (uint32_t i = 0; i < images->mesh.count; i++)
        TRY(material_bake_open(&images->primitives[i], &images->mesh, i, images->slots, error));
    images->target = *images->mesh.surface;
    images->target.width = images->width;
    images->target.height = images->height;
    return export_images_allocate(images) && texel_map_build(&images->map, &images->target) ? SB_OK
                                                                                            : error_memory(error);
}

// Converts one row of one tile. True if it has paint.
static bool convert_row(export_images *images, material_baker *baker, const canvas_strip *strip, int left, int row,
                        const uint32_t *owners) {
    int count = images->width - left < TEXEL_TILE ? images->width - left : TEXEL_TILE, y = strip->top + row;
    uint8_t *gaps = images->gaps + (size_t)y * (size_t)images->width + (size_t)left;
    // The canvas's painted gutter shrinks with a reduced image. Texels beyond it are left to dilation.
    bool reduced = images->width < strip->canvas_width || images->height < strip->canvas_height;
    float reach = fmaxf(0.75f, (TEXEL_GUTTER - 1) * (float)images->width / (float)strip->canvas_width - 0.75f);
    bool painted = false;
    for (int x = 0, end = 0; x < count; x = end) {
        while (end < count && owners[end] == owners[x])
            end++;
        if (owners[x] == TEXEL_VOID) {
            memset(gaps + x, DILATE_REACH, (size_t)(end - x));
            continue;
        }
        if (owners[x] != baker->triangle)
            material_bake_enter(baker, owners[x]);
        size_t at = ((size_t)row * (size_t)images->width + (size_t)(left + x)) * 4;
        const canvas_request *read = &strip->request;
        painted |= material_bake_span(
            baker, (bake_span){left + x, y, end - x, read->paint + at, read->finish ? read->finish + at : NULL});
        for (int i = x; reduced && i < end && material_bake_distance(baker, left + i, y) > reach; i++)
            gaps[i] = DILATE_REACH;
        for (int i = end - 1; reduced && i >= x && !gaps[i] && material_bake_distance(baker, left + i, y) > reach; i--)
            gaps[i] = DILATE_REACH;
    }
    return painted;
}

bool export_images_convert(export_images *images, const bake_library *library, const canvas_strip *strip) {
    material_baker baker = {library,         &images->mesh,         images->slots, images->primitives,
                            &images->target, .triangle = TEXEL_VOID};
    memcpy(baker.pixels, images->pixels, sizeof baker.pixels);
    uint32_t owners[TEXEL_TILE * TEXEL_TILE];
    bool painted = false;
    for (int left = 0; left < images->width; left += TEXEL_TILE) {
        texel_map_tile(&images->map, left / TEXEL_TILE, strip->top / TEXEL_TILE, owners);
        for (int row = 0; row < strip->rows; row++)
            painted |= convert_row(images, &baker, strip, left, row, owners + row * TEXEL_TILE);
    }
    return painted;
}

// A triangle that is smaller than a texel may own none, and still show the paint of the texel that it lies in.
static bool shows_paint(const export_images *images, uint32_t triangle) {
    vec2s corners[3];
    texel_map_corners(&images->target, triangle, corners);
    float x = glm_clamp((corners[0].x + corners[1].x + corners[2].x) / 3, 0, (float)images->width - 1);
    float y = glm_clamp((corners[0].y + corners[1].y + corners[2].y) / 3, 0, (float)images->height - 1);
    return images->pixels[MAP_PAINT][((size_t)y * (size_t)images->width + (size_t)x) * 4 + 3] > 0;
}

void export_images_find_painted(export_images *images) {
    bool set_painted[SURFACE_MAX_TEXTURE_SETS] = {0};
    for (uint32_t i = 0; i < images->mesh.count; i++) {
        const source_primitive *primitive = &images->mesh.primitives[i];
        bool painted = images->primitives[i].painted;
        for (uint32_t t = 0; t < primitive->count && !painted; t++)
            painted = shows_paint(images, primitive->first + t);
        images->primitives[i].painted = painted;
        set_painted[primitive->texture_set] |= painted;
    }
    for (uint32_t set = 1; set < images->set_count; set++)
        if (!set_painted[set - 1])
            images->sets[set].maps = 0;
}

void export_images_close(export_images *images) {
    for (int map = 0; map < MAP_MAX; map++) {
        memory_free(images->pixels[map]);
        images->pixels[map] = NULL;
    }
    for (uint32_t i = 0; images->primitives && i < images->mesh.count; i++)
        material_bake_close(&images->primitives[i]);
    memory_free(images->gaps);
    images->gaps = NULL;
    texel_map_free(&images->map);
    images->map = (texel_map){0};
}

void export_images_clear(export_images *images) {
    export_images_close(images);
    for (uint32_t set = 0; set < images->set_count; set++) {
        image_file *files = images->sets[set].files;
        for (int map = 0; files && map < images->slots->count; map++) {
            platform_discard(&files[map].staged);
            memory_free(files[map].name);
        }
        memory_free(files);
    }
    for (uint32_t i = 0; images->primitives && i < images->mesh.count; i++)
        memory_free(images->primitives[i].inputs);
    memory_free(images->sets);
    memory_free(images->primitives);
    memory_free(images->slots);
    source_mesh_free(&images->mesh);
    images->sets = NULL;
    images->primitives = NULL;
    images->slots = NULL;
    images->set_count = 0;
}
