// A mesh made again with the vertices that its paint UVs split.
#include "godot/scene/form.h"

#include "base/memory.h"

// Godot's Mesh.ArrayFormat.
#define FORMAT_CUSTOM0_TO_2 ((int64_t)0777 << 13)
#define FORMAT_CUSTOM3_RG_FLOAT ((int64_t)5 << 22)
#define FORMAT_8_BONE_WEIGHTS ((int64_t)1 << 27)

// The part of a layout that is one surface.
typedef struct part {
    size_t source_count;
    ARRAY(uint32_t) sources; // numbered within the surface
    ARRAY(float) uvs;
    ARRAY(int32_t) indices;
} part;

// Godot's fronts are clockwise. The core has turned over the triangles of a mesh that its scale mirrors.
static void find_part(part *part, const layout *layout, size_t first, bool mirrored) {
    uint32_t *numbers = gd_alloc(layout->vertex_count, sizeof *numbers);
    for (size_t i = 0; i < layout->vertex_count; i++) {
        if (layout->sources[i] < first || layout->sources[i] >= first + part->source_count)
            continue;
        gd_need(array_push(&part->sources, (uint32_t)(layout->sources[i] - first)) &&
                array_push(&part->uvs, layout->uvs[2 * i]) && array_push(&part->uvs, layout->uvs[2 * i + 1]));
        numbers[i] = (uint32_t)part->sources.count;
    }
    for (size_t i = 0; i < (size_t)3 * layout->triangle_count; i++) {
        uint32_t number = numbers[layout->indices[mirrored ? i : i / 3 * 3 + 2 - i % 3]];
        if (number > 0)
            gd_need(array_push(&part->indices, (int32_t)number - 1));
    }
    memory_free(numbers);
}

static variant packed_copy(gd_type type, const void *items, size_t count) {
    variant made = gd_packed(type, count);
    memcpy(gd_items(made), items, count * gd_item_size(type));
    return made;
}

// Each array that has values for every vertex, for the part's vertices.
static variant gather(const part *part, variant arrays) {
    variant gathered = gd_packed(GD_TYPE(ARRAY), MESH_ARRAYS);
    for (size_t kind = 0; kind < MESH_INDEX; kind++) {
        variant array = gd_at(arrays, kind);
        const char *from = gd_items(array);
        if (!from)
            continue;
        size_t each = gd_size(array) / part->source_count, stride = each * gd_item_size(gd_type_of(array));
        variant made = gd_packed(gd_type_of(array), each * part->sources.count);
        char *to = gd_items(made);
        for (size_t i = 0; i < part->sources.count; i++)
            memcpy(to + i * stride, from + part->sources.items[i] * stride, stride);
        gd_set_at(gathered, kind, made);
    }
    return gathered;
}

// Returns how many of the layout's sources are the surface's. One with no part in the layout gets UVs of -1.
static size_t add_surface(const form *form, size_t surface, size_t first) {
    bool from_arrays = gd_is(form->mesh, "ArrayMesh"), takes_paint = gd_size(gd_at(form->surfaces, surface)) > 0;
    variant number = gd_int((int64_t)surface);
    variant arrays = takes_paint ? gd_at(form->surfaces, surface) : gd_call(form->mesh, "surface_get_arrays", number);
    variant targets =
        form->morph_count > 0 ? gd_call(form->mesh, "surface_get_blend_shape_arrays", number) : gd_empty(ARRAY);
    part part = {.source_count = gd_size(gd_at(arrays, MESH_VERTEX))};
    if (takes_paint)
        find_part(&part, &form->painted->layout, first, form->key.scale.x < 0);
    if (part.indices.count > 0) {
        arrays = gather(&part, arrays);
        gd_set_at(arrays, MESH_INDEX, packed_copy(GD_TYPE(PACKED_INT32_ARRAY), part.indices.items, part.indices.count));
        gd_set_at(arrays, MESH_CUSTOM3, packed_copy(GD_TYPE(PACKED_FLOAT32_ARRAY), part.uvs.items, part.uvs.count));
        for (size_t i = 0; i < gd_size(targets); i++)
            gd_set_at(targets, i, gather(&part, gd_at(targets, i)));
    } else {
        variant none = gd_packed(GD_TYPE(PACKED_FLOAT32_ARRAY), 2 * part.source_count);
        gd_call(none, "fill", gd_float(-1));
        gd_set_at(arrays = gd_ask(arrays, "duplicate"), MESH_CUSTOM3, none);
    }
    int64_t format = from_arrays ? gd_to_int(gd_call(form->mesh, "surface_get_format", number)) : 0;
    gd_call(form->unwrapped, "add_surface_from_arrays",
            from_arrays ? gd_call(form->mesh, "surface_get_primitive_type", number) : gd_int(PRIMITIVE_TRIANGLES),
            arrays, targets, gd_empty(DICTIONARY),
            gd_int((format & (FORMAT_CUSTOM0_TO_2 | FORMAT_8_BONE_WEIGHTS)) | FORMAT_CUSTOM3_RG_FLOAT));
    memory_free(part.sources.items);
    memory_free(part.uvs.items);
    memory_free(part.indices.items);
    return takes_paint ? part.source_count : 0;
}

variant form_unwrap(form *form) {
    if (gd_id(form->unwrapped))
        return form->unwrapped;
    gd_keep(&form->unwrapped, gd_new("ArrayMesh"));
    for (uint32_t i = 0; i < form->morph_count; i++)
        gd_call(form->unwrapped, "add_blend_shape", gd_call(form->mesh, "get_blend_shape_name", gd_int(i)));
    if (form->morph_count > 0)
        gd_set(form->unwrapped, "blend_shape_mode", gd_get(form->mesh, "blend_shape_mode"));
    gd_set(form->unwrapped, "custom_aabb", gd_get(form->mesh, "custom_aabb"));
    size_t count = (size_t)gd_to_int(gd_ask(form->mesh, "get_surface_count"));
    for (size_t surface = 0, first = 0; surface < count; surface++)
        first += add_surface(form, surface, first);
    gd_keep(&form->surfaces, GD_NIL);
    return form->unwrapped;
}
