#include "scene/load.h"

#include "base/memory.h"
#include "scene/shape.h"

#include <cjson/cJSON.h>

// What the packer usually fills of a canvas; real sizes are checked afterwards.
#define LIKELY_USE 0.75

enum { TRIES = 3, LEAST_TEXELS = 80 * 80 };

typedef struct plan {
    float factor; // on the density
    double area;  // square metres, times the factor squared; 0 for a node that is left out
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
        loader->plans[i] = (plan){factor, use->area * used * used};
    }
    memory_free(uses);
    return result;
}

static double likely_texels(const loader *loader, double density) {
    double most = (double)loader->rules->max_size * loader->rules->max_size, texels = 0;
    for (size_t i = 0; i < loader->model->nodes.count; i++)
        texels += fmin(loader->plans[i].area * density * density / LIKELY_USE, most);
    return texels;
}

static double bytes_a_texel(void) {
    return (double)scene_canvas_bytes(96, 96) / (96 * 96);
}

// Canvases have a least size, so very many small objects can pass the budget at any density.
static double affordable_texels(const loader *loader) {
    if (loader->rules->paged)
        return INFINITY;
    double budget = (double)loader->rules->budget / bytes_a_texel();
    return fmax(budget, 2.0 * LEAST_TEXELS * (double)loader->model->nodes.count);
}

static float first_density(const loader *loader) {
    double density = loader->rules->density, area = 0;
    for (size_t i = 0; i < loader->model->nodes.count; i++)
        area += loader->plans[i].area;
    if (area > 0)
        density = fmin(fmax(density, sqrt((double)loader->rules->min_texels * LIKELY_USE / area)), 1e30);
    while (likely_texels(loader, density) > affordable_texels(loader) && density > 1e-30)
        density *= 0.95;
    return (float)density;
}

// Makes every shape, and adds up the texels of the objects' canvases.
static sb_result make_shapes(const loader *loader, double *texels, sb_error *error) {
    *texels = 0;
    for (size_t i = 0; i < loader->model->nodes.count; i++) {
        const model_node *node = &loader->model->nodes.items[i];
        plan *plan = &loader->plans[i];
        const shape *shape;
        sb_result result = plan->area > 0 ? shape_get(loader->scene, node->mesh, node->scale, plan->factor,
                                                      loader->rules, &shape, error)
                                          : SB_ERROR_FORMAT;
        if (result == SB_OK) {
            *texels += (double)shape->surface.width * shape->surface.height;
        } else if (result == SB_ERROR_FORMAT) {
            plan->area = 0;
        } else {
            error_prefix(error, "%s", node->name);
            return result;
        }
    }
    return *texels > 0 ? SB_OK : error_set(error, SB_ERROR_FORMAT, "there is no surface: no triangle has an area");
}

static sb_result fit_budget(const loader *loader, sb_error *error) {
    scene_rules *rules = loader->rules;
    double texels;
    if (rules->texture_size > 0)
        return make_shapes(loader, &texels, error);
    float asked = rules->density;
    rules->density = first_density(loader);
    TRY(make_shapes(loader, &texels, error));
    for (int tries = 1; tries < TRIES && texels > affordable_texels(loader); tries++) {
        double wanted = likely_texels(loader, rules->density) * 0.95 * affordable_texels(loader) / texels;
        while (likely_texels(loader, rules->density) > wanted && rules->density > 1e-30f)
            rules->density *= 0.98f;
        shape_free_all(loader->scene);
        TRY(make_shapes(loader, &texels, error));
    }
    double budget = (double)rules->budget / (1 << 20), whole = texels * bytes_a_texel() / (1 << 20);
    bool over = !rules->paged && whole > budget;
    if (rules->density < asked)
        error_warn(&rules->warner, "the density is lowered from %g to %.3g texels a metre, %s %.0f MB of paint", asked,
                   rules->density, over ? "which is not enough to fit" : "to fit", budget);
    if (over)
        error_warn(&rules->warner, "the canvases would take %.0f MB if all were painted, and the budget is %.0f MB",
                   whole, budget);
    return SB_OK;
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

static sb_result fill(const loader *loader, sb_error *error) {
    scene *scene = loader->scene;
    model *model = loader->model;
    for (size_t i = 0; i < model->meshes.count; i++)
        TRY(scene_add_mesh(scene, &model->meshes.items[i], 0, NULL, error));
    scene->look = model->look;
    model->look = (model_look){0};
    TRY(make_plans(loader, error));
    TRY(fit_budget(loader, error));
    for (size_t i = 0; i < model->nodes.count; i++)
        if (loader->plans[i].area > 0) {
            object *added;
            TRY(scene_add_object(scene, &model->nodes.items[i], loader->plans[i].factor, loader->rules, &added, error));
            scene_add_to_level(scene, added);
        }
    for (size_t i = 0; i < scene->meshes.count; i++)
        scene_trim_mesh(&scene->meshes.items[i]);
    *scene->source = model->source;
    model->source = (source){0};
    scene->animation = model->animation;
    model->animation = (animation){0};
    warn_of_limited(scene, loader->rules);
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
