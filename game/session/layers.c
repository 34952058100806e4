#include "session/layers.h"

uint32_t layers_count(const sb_world *world, uint32_t current) {
    uint32_t top = SB_MAX_LAYERS - 1;
    while (top > current && !sb_layer_get_info(world, top).used && !sb_layer_get_info(world, top).name[0])
        top--;
    return top + 1;
}

path layers_name(const sb_world *world, uint32_t layer) {
    const char *name = sb_layer_get_info(world, layer).name;
    return name[0] ? path_format("%s", name) : path_format("Layer %u", layer + 1);
}

static sb_event make_event(uint32_t layer) {
    sb_event event = sb_make_event(SB_OP_LAYER);
    event.layer = layer;
    return event;
}

void layers_set_visible(painting *painting, uint32_t layer, bool visible) {
    sb_event event = make_event(layer);
    event.visible = visible ? SB_ON : SB_OFF;
    painting_apply(painting, event);
}

void layers_set_opacity(painting *painting, uint32_t layer, float opacity) {
    sb_event event = make_event(layer);
    event.opacity = opacity;
    painting_apply(painting, event);
}

void layers_set_name(painting *painting, uint32_t layer, const char *name) {
    sb_event event = make_event(layer);
    event.text = name;
    painting_apply(painting, event);
}
