// The player's colours: ten slots that each keep a can, the colours that were used lately, and shades of the present
// one.
#pragma once

#include <spraybake/can.h>

#define PALETTE_SLOTS 10
#define PALETTE_RECENT 10
#define PALETTE_SHADES 4 // on each side of a colour

typedef struct palette_slot {
    sb_color color;
    bool kept; // it has a cap and a finish too. Until the player fills a slot, it changes only the colour
    sb_cap cap;
    sb_finish finish;
} palette_slot;

typedef struct palette {
    palette_slot slots[PALETTE_SLOTS];
    sb_color recent[PALETTE_RECENT]; // the latest first
    int recent_count;
    sb_color base; // the colour that the shades are of
    int shade;     // below 0 is darker
} palette;

palette palette_make(void);
void palette_take(const palette *palette, int slot, sb_grip *grip);
void palette_keep(palette *palette, int slot, const sb_grip *grip);
// Whether taking the slot would change nothing.
bool palette_is_held(const palette *palette, int slot, const sb_grip *grip);
// Call it with each colour that is painted with.
void palette_add_recent(palette *palette, sb_color color);

// Makes `color` the base, unless it is the shade that was last chosen. So stepping away and back gives it exactly.
void palette_follow(palette *palette, sb_color color);
sb_color palette_shade(const palette *palette, int shade);
