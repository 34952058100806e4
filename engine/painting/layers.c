#include "painting/layers.h"

#include "base/memory.h"

static layer plain_layer(uint32_t number) {
    return (layer){.settings = {[LAYER_VISIBLE] = 1, [LAYER_OPACITY] = 1, [LAYER_ORDER] = (float)number}};
}

bool layer_setting_is_good(uint32_t setting, float value) {
    if (setting == LAYER_OPACITY || setting == LAYER_ORDER)
        return setting == LAYER_ORDER ? fabsf(value) <= 1e6f : value >= 0 && value <= 1;
    return setting < LAYER_SETTINGS && (value == 0 || value == 1);
}

void layers_reset(layer *layers) {
    for (uint32_t i = 0; i < SB_MAX_LAYERS; i++) {
        memory_free(layers[i].name);
        layers[i] = plain_layer(i);
    }
}

static bool lies_under(const layer *layers, uint32_t one, uint32_t other) {
    float a = layers[one].settings[LAYER_ORDER], b = layers[other].settings[LAYER_ORDER];
    return a < b || (a == b && one < other);
}

void layers_stack(const layer *layers, uint8_t stack[SB_MAX_LAYERS]) {
    for (uint32_t i = 0; i < SB_MAX_LAYERS; i++) {
        uint32_t place = i;
        for (; place > 0 && lies_under(layers, i, stack[place - 1]); place--)
            stack[place] = stack[place - 1];
        stack[place] = (uint8_t)i;
    }
}

static void add_entry(history *history, author *author, uint32_t layer, ray ray) {
    history_add(history, author, (entry){.ray = ray, .layer = layer, .object = SCENE_NONE});
}

// With an author, the change is part of that author's stroke.
static void change(layer *layers, history *history, author *author, uint32_t number, const layer *wanted) {
    for (uint32_t i = 0; i < LAYER_SETTINGS; i++) {
        float before = layers[number].settings[i], after = wanted->settings[i];
        if (author && before != after)
            add_entry(history, author, number, (ray){.kind = RAY_LAYER, .seed = i, .radius = before, .amount = after});
        layers[number].settings[i] = after;
    }
}

static float switched(sb_switch setting, float was) {
    return setting == SB_KEEP ? was : setting == SB_ON ? 1.0f : 0.0f;
}

// An undoable event makes a stroke even if it changes nothing, so that the undo after it takes back nothing else.
static sb_result set(layer *layers, history *history, const sb_event *event, sb_error *error) {
    layer *layer = &layers[event->layer], wanted = *layer;
    float *settings = wanted.settings;
    settings[LAYER_VISIBLE] = switched(event->visible, settings[LAYER_VISIBLE]);
    settings[LAYER_ALPHA_LOCK] = switched(event->alpha_lock, settings[LAYER_ALPHA_LOCK]);
    settings[LAYER_OPACITY] = event->opacity < 0 ? settings[LAYER_OPACITY] : event->opacity;
    settings[LAYER_ORDER] = event->order == SB_KEEP_ORDER ? settings[LAYER_ORDER] : event->order;
    author *author = NULL;
    char *name = event->text ? memory_strdup(event->text) : NULL;
    sb_result result = event->text && !name ? error_memory(error) : SB_OK;
    if (result == SB_OK && event->undoable == SB_ON)
        result = history_begin_paint(history, event->author, LAYER_SETTINGS + 1, &author, error);
    memory_free(result == SB_OK && name ? layer->name : name);
    TRY(result);
    layer->name = name ? name : layer->name;
    if (author)
        add_entry(history, author, event->layer, (ray){.kind = RAY_LAYER, .seed = LAYER_SETTINGS});
    change(layers, history, author, event->layer, &wanted);
    return SB_OK;
}

sb_result layers_apply(layer *layers, history *history, const sb_event *event, sb_error *error) {
    if (event->op == SB_OP_LAYER)
        return set(layers, history, event, error);
    author *author;
    TRY(history_begin_paint(history, event->author, 1 + 2 * LAYER_SETTINGS, &author, error));
    ray ray = ray_from_event(event, 0);
    if (event->op == SB_OP_MERGE) {
        ray.amount = layers[event->layer].settings[LAYER_OPACITY];
        ray.radius = layers[event->into].settings[LAYER_OPACITY];
        ray.flags = lies_under(layers, event->layer, event->into) ? RAY_UNDER : 0;
    }
    add_entry(history, author, event->layer, ray);
    if (event->op == SB_OP_MERGE) {
        layers[event->into].settings[LAYER_USED] = 1;
        layer merged = layers[event->into];
        merged.settings[LAYER_OPACITY] = 1;
        change(layers, history, author, event->into, &merged);
    }
    layer plain = plain_layer(event->layer);
    change(layers, history, author, event->layer, &plain);
    return SB_OK;
}

// Paint that came after the stroke leaves its layer in use, whatever the stroke says.
void layers_follow_switch(layer *layers, const history *history, const stroke *stroke) {
    const entry *entries = history->entries.items;
    uint32_t index = (uint32_t)(stroke - history->strokes.items);
    for (uint32_t i = stroke->first; i < stroke->end && stroke->has_others; i++) {
        uint32_t at = stroke->undone ? stroke->first + stroke->end - 1 - i : i;
        const ray *ray = &entries[at].ray;
        if (entries[at].stroke != index || ray->kind != RAY_LAYER || ray->seed == LAYER_SETTINGS)
            continue;
        float *setting = &layers[entries[at].layer].settings[ray->seed];
        *setting = stroke->undone ? ray->radius : ray->amount;
        for (const entry *later = entries + at; ray->seed == LAYER_USED && later < entries + history->entries.count;
             later++)
            if (later->ray.kind == RAY_MERGE
                    ? later->ray.seed == entries[at].layer
                    : later->layer == entries[at].layer && later->ray.kind != RAY_CLEAR && later->ray.kind != RAY_LAYER)
                *setting = 1;
    }
}
