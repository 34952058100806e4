#include "scene/load.h"

#include "base/memory.h"

#include <cjson/cJSON.h>

// What the packer usually fills of a canvas.
#define LIKELY_USE 0.75

typedef struct plan {
    float factor;    // on the density
    double area;     // square metres, times the factor squared; 0 for a node that is left out
    uint32_t number; // its object's index plus 1, or 0
} plan;

typedef struct loader {
    scene *scene;
    model *model;
    scene_rules *rules;
    plan *plans; // one for each node
} loader;

// cJSON reads a decimal point in any locale.
static sb_result read_density(const model_node *node, const warner *warner, float *factor, sb_error *error) {
    const char *text = model_property(&node->properties, "paint_density"), *stop;
    *factor = 1;
    if (!text)
        return SB_OK;
    cJSON *number = json_parse(text, strlen(text) + 1, false, &stop);
    double value = cJSON_GetNumberValue(number);
    cJSON_Delete(number);
    if (!stop)
        return error_memory(error);
    if (value >= 1e-4 && value <= 1e4)
        *factor = (float)value;
    else
        error_warn(warner, "%s: paint_density is \"%s\", not a number from 0.0001 to 10000; using 1", node->name, text);
    return SB_OK;
}

// A run of instances at one scale has its area measured once.
static sb_result make_plans(const loader *loader, sb_error *error) {
    struct last_use {
        vec3s scale;
        double area;
    } *uses = memory_calloc(loader->scene->meshes.count + 1, sizeof *uses);
    if (!uses)
        return error_memory(error);
    sb_result result = SB_OK;
    for (size_t i = 0; i < loader->model->nodes.count && result == SB_OK; i++) {
        const model_node *node = &loader->model->nodes.items[i];
        struct last_use *use = &uses[node->mesh];
        if (glms_vec3_distance(use->scale, node->scale) > 1e-5f * glms_vec3_norm(node->scale))
            *use =
                (struct last_use){node->scale, mesh_area(&loader->scene->meshes.items[node->mesh].mesh, node->scale)};
        float factor;
        result = read_density(node, &loader->rules->warner, &factor, error);
        float used = scene_density_factor(loader->rules, factor);
        loader->plans[i] = (plan){factor, use->area * used * used, 0};
    }
    memory_free(uses);
    return result;
}

// A scene that would have fewer texels than the rules ask for gets a higher density.
static void raise_density(const loader *loader) {
    scene_rules *rules = loader->rules;
    double area = 0;
    for (size_t i = 0; i < loader->model->nodes.count; i++)
        area += loader->plans[i].area;
    if (area > 0 && rules->texture_size == 0)
        rules->density = (float)fmin(fmax(rules->density, sqrt((double)rules->min_texels * LIKELY_USE / area)), 1e30);
}

// A node whose triangles have no area is left out.
static sb_result add_objects(const loader *loader, sb_error *error) {
    for (size_t i = 0; i < loader->model->nodes.count; i++) {
        model_node *node = &loader->model->nodes.items[i];
        object *added;
        sb_result result = loader->plans[i].area > 0 ? scene_add_object(loader->scene, node, loader->plans[i].factor,
                                                                        loader->rules, &added, error)
                                                     : SB_ERROR_FORMAT;
        if (result == SB_OK) {
            scene_add_to_level(loader->scene, added);
            loader->plans[i].number = added->info.index + 1;
        } else if (result != SB_ERROR_FORMAT) {
            error_prefix(error, "%s", node->name);
            return result;
        }
    }
    return loader->scene->present ? SB_OK
                                  : error_set(error, SB_ERROR_FORMAT, "there is no surface: no triangle has an area");
}

static void warn_of_limited(const scene *scene, const scene_rules *rules) {
    const object *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->shape->surface.limited && count++ == 0)
            first = scene->objects.items[i];
    if (count == 1)
        error_warn(&rules->warner, "%s: its density is lowered to fit the limit of %d texels a side", first->info.name,
                   rules->max_size);
    if (count > 1)
        error_warn(&rules->warner, "%s and %zu more: their density is lowered to fit the limit of %d texels a side",
                   first->info.name, count - 1, rules->max_size);
}

static void warn_of_shells(const scene *scene, const warner *warner) {
    const object *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->shape->topology.shells && count++ == 0)
            first = scene->objects.items[i];
    if (first)
        error_warn(
            warner,
            "%s%s: a closed surface faces inwards, as a toon outline does, so from outside paint passes through it",
            first->info.name, count > 1 ? " and others" : "");
}

// Levels of detail are linked by the nodes' numbers, and a node that is left out makes no object.
static void renumber_lods(const loader *loader) {
    const plan *plans = loader->plans;
    for (size_t i = 0; i < loader->scene->objects.count; i++) {
        lod_link *lod = &loader->scene->objects.items[i]->lod;
        while (lod->next && !plans[lod->next - 1].number)
            lod->next = loader->model->nodes.items[lod->next - 1].lod.next;
        lod->next = lod->next ? plans[lod->next - 1].number : 0;
        if (lod->leader && !(lod->leader = plans[lod->leader - 1].number)) {
            *lod = (lod_link){0};
            scene_restore(loader->scene, (uint32_t)i);
        }
    }
}

static sb_result fill(const loader *loader, sb_error *error) {
    scene *scene = loader->scene;
    model *model = loader->model;
    for (uint32_t i = 0, index; i < model->meshes.count; i++) {
        scene_mesh taken = {.mesh = model->meshes.items[i], .in_level = true};
        model->meshes.items[i] = (mesh){0};
        TRY(scene_add_mesh(scene, &taken, &index, error));
    }
    scene->look = model->look;
    model->look = (model_look){0};
    TRY(make_plans(loader, error));
    raise_density(loader);
    TRY(add_objects(loader, error));
    renumber_lods(loader);
    *scene->source = model->source;
    model->source = (source){0};
    scene->animation = model->animation;
    model->animation = (animation){0};
    warn_of_limited(scene, loader->rules);
    warn_of_shells(scene, &loader->rules->warner);
    return SB_OK;
}

const source *load_source_of(const scene *scene) {
    static const source none = {0};
    return scene->source ? scene->source : &none;
}

static void free_source(source *source) {
    model_free_source(source);
    memory_free(source);
}

sb_result load_scene(scene *scene, model *model, scene_rules *rules, sb_error *error) {
    scene->free_source = free_source;
    if (!(scene->source = memory_calloc(1, sizeof *scene->source)))
        return error_memory(error);
    loader loader = {scene, model, rules, memory_calloc(model->nodes.count + 1, sizeof(plan))};
    sb_result result = loader.plans ? fill(&loader, error) : error_memory(error);
    memory_free(loader.plans);
    return result;
}
