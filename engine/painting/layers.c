// The layers' names, visibility and opacity.
#include "api/world.h"

#include "base/memory.h"

static void tell_store(sb_world *world, uint32_t index) {
    const world_layer *layer = &world->layers[index];
    if (world->baker)
        canvas_store_set_opacity(&world->baker->store, index, layer->visible ? layer->opacity : 0);
}

sb_result world_set_layer(sb_world *world, const sb_event *event, sb_error *error) {
    world_layer *layer = &world->layers[event->layer];
    if (event->text) {
        char *name = memory_strdup(event->text);
        if (!name)
            return error_memory(error);
        memory_free(layer->name);
        layer->name = name;
    }
    layer->visible = event->visible == SB_KEEP ? layer->visible : event->visible == SB_ON;
    layer->opacity = event->opacity < 0 ? layer->opacity : event->opacity;
    tell_store(world, event->layer);
    return SB_OK;
}

void world_reset_layers(sb_world *world) {
    for (uint32_t i = 0; i < SB_MAX_LAYERS; i++) {
        memory_free(world->layers[i].name);
        world->layers[i] = (world_layer){.visible = true, .opacity = 1};
        tell_store(world, i);
    }
}

sb_layer_info sb_layer_get_info(const sb_world *world, uint32_t index) {
    if (!world || index >= SB_MAX_LAYERS)
        return (sb_layer_info){0};
    const world_layer *layer = &world->layers[index];
    return (sb_layer_info){layer->name ? layer->name : "", layer->visible, layer->used, layer->opacity};
}
