#include "export/shared_groups.h"

#include "base/memory.h"
#include "unwrap/uv_check.h"

#include <stdlib.h>

// Where some of a group's objects overlap, the search for those that do not stops after checking this many triangles.
enum { SEARCH_TRIANGLES = 1 << 20, TRIANGLES_A_CHECK = 64 };

typedef struct candidate {
    shared_primitive primitive;
    int64_t material, uv_set;
    // First the mesh. Then which painted instance of that the object is, since two of them always overlap.
    int64_t instance;
} candidate;

typedef struct grouper {
    shared_maps_list *found;
    const sb_export_def *def;
    int texture_size;
    ARRAY(candidate) candidates;
    shared_primitive *left, *taken; // each has room for all
    size_t searched;
} grouper;

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_materials(const candidate *a, const candidate *b) {
    return a->material != b->material ? compare(a->material, b->material) : compare(a->uv_set, b->uv_set);
}

static int compare_groups(const candidate *a, const candidate *b) {
    return compare_materials(a, b) ? compare_materials(a, b) : compare(a->instance, b->instance);
}

static int compare_candidates(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    if (compare_groups(a, b))
        return compare_groups(a, b);
    return a->primitive.object != b->primitive.object ? compare(a->primitive.object - b->primitive.object, 0)
                                                      : compare(a->primitive.number, b->primitive.number);
}

static bool add_candidates(grouper *g, export_images *object) {
    if (!export_images_painted(object) || !export_images_are_main(object))
        return true;
    const source_mesh *mesh = &object->mesh;
    if (g->def->atlas == 0 && !(object->source.loaded && mesh->surface->uvs_kept))
        return true;
    for (uint32_t i = 0; i < mesh->count; i++) {
        candidate found = {.primitive = {object, i}};
        if (g->def->atlas == 0) {
            const cJSON *node = document_at(mesh->document, DOCUMENT_NODES, object->source.node);
            found.material = document_index(document_member(mesh->primitives[i].json, "material"));
            found.uv_set = mesh->surface->uv_set;
            found.instance = document_index(document_member(node, "mesh"));
        }
        if (object->primitives[i].painted && !array_push(&g->candidates, found))
            return false;
    }
    return true;
}

static void sort_into_groups(candidate *all, size_t count) {
    qsort(all, count, sizeof *all, compare_candidates);
    candidate before = all[0];
    all[0].instance = 0;
    for (size_t i = 1; i < count; i++) {
        int64_t instance = all[i - 1].instance + (all[i].primitive.object != before.primitive.object);
        if (compare_groups(&all[i], &before))
            instance = 0;
        before = all[i];
        all[i].instance = instance;
    }
    qsort(all, count, sizeof *all, compare_candidates);
}

static bool add_set(grouper *g, const shared_primitive *primitives, size_t count) {
    return array_push(g->found, NULL) &&
           shared_maps_make(&g->found->items[g->found->count - 1], primitives, count, g->def, g->texture_size);
}

static uv_fitness check_together(const shared_primitive *primitives, size_t count, size_t *searched) {
    joined_mesh joined;
    uv_fitness fitness = shared_maps_join(&joined, primitives, count)
                             ? uv_check(&joined.surface.mesh, joined.surface.paint_uvs)
                             : UV_NO_MEMORY;
    *searched += joined.surface.mesh.triangle_count + TRIANGLES_A_CHECK;
    shared_maps_free_joined(&joined);
    return fitness;
}

static bool has_several_objects(const shared_primitive *primitives, size_t count) {
    return count > 0 && primitives[0].object != primitives[count - 1].object;
}

// Makes a set of the first object in `left` and each that fits beside those before it. The others stay there.
static bool take_fitting(grouper *g, size_t *count) {
    size_t taken = 0, left = 0;
    for (size_t first = 0, end = 0; first < *count && g->searched < SEARCH_TRIANGLES; first = end) {
        for (; end < *count && g->left[end].object == g->left[first].object; end++)
            g->taken[taken + end - first] = g->left[end];
        uv_fitness fitness = taken > 0 ? check_together(g->taken, taken + end - first, &g->searched) : UV_FIT;
        if (fitness == UV_NO_MEMORY)
            return false;
        if (fitness == UV_FIT)
            taken += end - first;
        for (size_t i = first; fitness != UV_FIT && i < end; i++)
            g->left[left++] = g->left[i];
    }
    *count = left;
    return !has_several_objects(g->taken, taken) || add_set(g, g->taken, taken);
}

static bool share_group(grouper *g, size_t count) {
    if (g->def->atlas > 0)
        return add_set(g, g->left, count);
    if (!has_several_objects(g->left, count))
        return true;
    uv_fitness fitness = check_together(g->left, count, &(size_t){0});
    if (fitness == UV_FIT || fitness == UV_NO_MEMORY)
        return fitness == UV_FIT && add_set(g, g->left, count);
    while (has_several_objects(g->left, count))
        if (!take_fitting(g, &count))
            return false;
    return true;
}

static bool share_groups(grouper *g) {
    candidate *all = g->candidates.items;
    size_t count = g->candidates.count;
    if (!(g->left = memory_calloc(count, 2 * sizeof *g->left)))
        return false;
    g->taken = g->left + count;
    if (g->def->atlas == 0)
        sort_into_groups(all, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && compare_groups(&all[first], &all[end]) == 0; end++)
            g->left[end - first] = all[end].primitive;
        if (!share_group(g, end - first))
            return false;
    }
    return true;
}

bool shared_groups_find(shared_maps_list *found, export_images *objects, size_t count, const sb_export_def *def,
                        int texture_size) {
    grouper g = {.found = found, .def = def, .texture_size = texture_size};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_candidates(&g, &objects[i]);
    ok = ok && (g.candidates.count == 0 || share_groups(&g));
    memory_free(g.candidates.items);
    memory_free(g.left);
    return ok;
}
