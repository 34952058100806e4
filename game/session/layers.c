#include "session/layers.h"

#include "base/basics.h"

// The orders that the game gives are never whole, so they differ from the one that a layer starts with.
#define ORDER_FRACTION 0.5f

// Deleting a layer resets its order, and undoing that brings it back. Its name stays through both.
static bool exists(const sb_world *world, uint32_t layer) {
    sb_layer_info info = sb_layer_get_info(world, layer);
    return info.used || info.order != (float)layer;
}

layers_stack layers_list(const sb_world *world, uint32_t current) {
    layers_stack stack = {0};
    for (uint32_t layer = 0; layer < SB_MAX_LAYERS; layer++) {
        if (layer != current && !exists(world, layer))
            continue;
        int place = stack.count++;
        float order = sb_layer_get_info(world, layer).order;
        for (; place && sb_layer_get_info(world, stack.layers[place - 1]).order > order; place--)
            stack.layers[place] = stack.layers[place - 1];
        stack.layers[place] = layer;
    }
    while (stack.layers[stack.place] != current)
        stack.place++;
    return stack;
}

path layers_name(const sb_world *world, uint32_t layer) {
    const char *name = sb_layer_get_info(world, layer).name;
    return name[0] ? path_format("%s", name) : path_format("Layer %u", layer + 1);
}

static sb_event make_event(sb_op op, uint32_t layer) {
    sb_event event = sb_make_event(op);
    event.layer = layer;
    return event;
}

static bool start_step(gate *gate) {
    gate_dry(gate);
    return gate_apply(gate, sb_make_event(SB_OP_STROKE));
}

static bool set_orders(gate *gate, const layers_stack *stack) {
    bool applied = true;
    for (int place = 0; applied && place < stack->count; place++) {
        sb_event event = make_event(SB_OP_LAYER, stack->layers[place]);
        event.order = (float)place + ORDER_FRACTION;
        event.undoable = SB_ON;
        applied = sb_layer_get_info(gate->world, event.layer).order == event.order || gate_apply(gate, event);
    }
    return applied;
}

void layers_add(gate *gate, uint32_t *current) {
    layers_stack stack = layers_list(gate->world, *current);
    uint32_t added = 0;
    while (added < SB_MAX_LAYERS && (added == *current || exists(gate->world, added)))
        added++;
    if (added == SB_MAX_LAYERS) {
        notices_add(gate->notices, NOTICE_HINT, "A painting has %d layers at most", SB_MAX_LAYERS);
        return;
    }
    stack.layers[stack.count++] = added;
    sb_event unname = make_event(SB_OP_LAYER, added);
    unname.text = "";
    if (start_step(gate) && set_orders(gate, &stack) &&
        (!sb_layer_get_info(gate->world, added).name[0] || gate_apply(gate, unname)))
        *current = added;
}

void layers_move(gate *gate, uint32_t current, int step) {
    layers_stack stack = layers_list(gate->world, current);
    int to = stack.place + step;
    if (to < 0 || to >= stack.count) {
        notices_add(gate->notices, NOTICE_HINT, "It is at the %s already", to < 0 ? "bottom" : "top");
        return;
    }
    stack.layers[stack.place] = stack.layers[to];
    stack.layers[to] = current;
    if (start_step(gate))
        set_orders(gate, &stack);
}

void layers_delete(gate *gate, uint32_t *current) {
    layers_stack stack = layers_list(gate->world, *current);
    path name = layers_name(gate->world, *current);
    if (!start_step(gate) || !gate_apply(gate, make_event(SB_OP_DELETE_LAYER, *current)))
        return;
    notices_add(gate->notices, NOTICE_HINT, "Deleted %s. Ctrl+Z undoes it", name.text);
    if (stack.count > 1)
        *current = stack.layers[stack.place ? stack.place - 1 : 1];
}

void layers_merge_down(gate *gate, uint32_t *current) {
    layers_stack stack = layers_list(gate->world, *current);
    if (!stack.place) {
        notices_add(gate->notices, NOTICE_HINT, "There is no layer below this one");
        return;
    }
    sb_event event = make_event(SB_OP_MERGE, *current);
    event.into = stack.layers[stack.place - 1];
    path name = layers_name(gate->world, *current);
    if (!sb_layer_get_info(gate->world, event.layer).visible || !sb_layer_get_info(gate->world, event.into).visible) {
        notices_add(gate->notices, NOTICE_HINT, "Show both layers before you merge them");
    } else if (start_step(gate) && gate_apply(gate, event)) {
        notices_add(gate->notices, NOTICE_HINT, "Merged %s into %s. Ctrl+Z undoes it", name.text,
                    layers_name(gate->world, event.into).text);
        *current = event.into;
    }
}

void layers_toggle_alpha_lock(gate *gate, uint32_t current) {
    sb_event event = make_event(SB_OP_LAYER, current);
    event.alpha_lock = sb_layer_get_info(gate->world, current).alpha_lock ? SB_OFF : SB_ON;
    event.undoable = SB_ON;
    if (start_step(gate) && gate_apply(gate, event))
        notices_add(gate->notices, NOTICE_HINT, "%s",
                    event.alpha_lock == SB_ON ? "Paint now lands only where this layer has some"
                                              : "Paint lands anywhere again");
}
