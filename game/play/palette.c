#include "play/palette.h"

#include <math.h>

#define SHADE_STEP 0.19f // of the way to white or black

palette palette_make(void) {
    static const sb_color colors[PALETTE_SLOTS] = {0xe8262d, 0xff7a1a, 0xffd21f, 0x62d02c, 0x12c4c0,
                                                   0x1f6fe8, 0x8a3fe0, 0xff4fa3, 0xf6f4ee, 0x121214};
    palette made = {0};
    for (int i = 0; i < PALETTE_SLOTS; i++)
        made.slots[i].color = colors[i];
    return made;
}

static bool is_kept_can(const palette_slot *slot, const sb_grip *grip) {
    return slot->kept && slot->color == grip->color && slot->cap == grip->cap && slot->finish == grip->finish;
}

void palette_take(const palette *palette, int slot, sb_grip *grip) {
    const palette_slot *taken = &palette->slots[slot];
    // A plain colour keeps a finish that the player chose, but not the buff, or one that came with a kept can.
    bool matte = grip->finish == SB_FINISH_BUFF;
    for (int i = 0; i < PALETTE_SLOTS; i++)
        matte |= is_kept_can(&palette->slots[i], grip);
    grip->color = taken->color;
    grip->cap = taken->kept ? taken->cap : grip->cap;
    grip->finish = taken->kept ? taken->finish : matte ? SB_FINISH_MATTE : grip->finish;
}

void palette_keep(palette *palette, int slot, const sb_grip *grip) {
    palette->slots[slot] = (palette_slot){grip->color, true, grip->cap, grip->finish};
}

bool palette_is_held(const palette *palette, int slot, const sb_grip *grip) {
    sb_grip taken = *grip;
    palette_take(palette, slot, &taken);
    return taken.color == grip->color && taken.cap == grip->cap && taken.finish == grip->finish;
}

void palette_add_recent(palette *palette, sb_color color) {
    int found = 0;
    while (found < palette->recent_count && palette->recent[found] != color)
        found++;
    if (found == PALETTE_RECENT)
        found--;
    else if (found == palette->recent_count)
        palette->recent_count++;
    memmove(palette->recent + 1, palette->recent, (size_t)found * sizeof color);
    palette->recent[0] = color;
}

void palette_follow(palette *palette, sb_color color) {
    if (color == palette_shade(palette, palette->shade))
        return;
    palette->base = color;
    palette->shade = 0;
}

sb_color palette_shade(const palette *palette, int shade) {
    sb_color color = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        float level = (float)(palette->base >> shift & 255);
        color |= (sb_color)lroundf(level + (shade > 0 ? 255 - level : level) * SHADE_STEP * (float)shade) << shift;
    }
    return color;
}
