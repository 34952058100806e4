// The layers' settings, and the events that set, delete and merge layers. A change that can be undone is an entry of
// the history, with the setting as it was and as it became.
#pragma once

#include "painting/history.h"

// Saves hold these values.
typedef enum layer_setting {
    LAYER_VISIBLE,
    LAYER_USED,
    LAYER_OPACITY,
    LAYER_ORDER,
    LAYER_ALPHA_LOCK,
    LAYER_SETTINGS
} layer_setting;

typedef struct layer {
    char *name;                     // may be NULL
    float settings[LAYER_SETTINGS]; // those that are on or off are 1 or 0
} layer;

static inline bool layer_is(const layer *layer, layer_setting setting) {
    return layer->settings[setting] != 0;
}

bool layer_setting_is_good(uint32_t setting, float value);

// Each of these takes all SB_MAX_LAYERS of them.
void layers_reset(layer *layers);
// Their numbers, from the lowest in the stack to the highest.
void layers_stack(const layer *layers, uint8_t stack[SB_MAX_LAYERS]);
// Carries out SB_OP_LAYER, SB_OP_DELETE_LAYER or SB_OP_MERGE.
sb_result layers_apply(layer *layers, history *history, const sb_event *event, sb_error *error);
// The stroke has just been undone or redone.
void layers_follow_switch(layer *layers, const history *history, const stroke *stroke);
