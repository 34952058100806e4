#include "godot/worker/display.h"

#include "base/memory.h"
#include "godot/binding/gd.h"
#include "godot/worker/page_places.h"

enum {
    SIDE = SB_PAGE_SIZE,
    TEXELS = SIDE * SIDE,
    MOST_LAYERS = 2048, // what OpenGL 4.5 guarantees
    MOST_PROMOTIONS = 64,
};

// The paint or the finish of a page, if it is not all one colour.
typedef struct tile {
    sheet *sheet;
    uint32_t number; // in the sheet's tiles
    size_t index;    // in the display's
    uint32_t slots[DISPLAY_LEVELS], mean;
    void *packed; // unless it has a slot at level 0
    size_t packed_size;
    float distance;
} tile;

static uint32_t level_words(int level) {
    return TEXELS >> 2 * level;
}

static uint32_t table_words(const sheet *sheet) {
    return (uint32_t)(sheet->pages_x * sheet->pages_y) * 2 * DISPLAY_ENTRY;
}

void display_init(display *display, size_t bytes) {
    static const uint32_t shares[DISPLAY_LEVELS] = {30, 14, 7, 3, 2}; // in 64ths; the tables have the rest
    *display = (struct display){.layer_height = DISPLAY_WIDTH, .deflater = deflate_create()};
    gd_need(display->deflater);
    pthread_mutex_init(&display->lock, NULL);
    while ((display->layer_count = (uint32_t)(bytes / sizeof(uint32_t[DISPLAY_WIDTH]) / display->layer_height)) >
           MOST_LAYERS)
        display->layer_height *= 2;
    uint32_t words = display->layer_count * display->layer_height * DISPLAY_WIDTH, end = words;
    display->words = gd_alloc(words, sizeof *display->words);
    display->changed = gd_alloc(display->layer_count, sizeof *display->changed);
    for (int level = 0; level < DISPLAY_LEVELS; level++) {
        display->slots[level].count = words / 64 * shares[level] / level_words(level);
        for (uint32_t i = 0; i < display->slots[level].count; i++)
            gd_need(array_push(&display->slots[level].vacant, end -= level_words(level)));
    }
    display->table_words = end;
}

void display_free(display *display) {
    for (int level = 0; level < DISPLAY_LEVELS; level++)
        memory_free(display->slots[level].vacant.items);
    deflate_destroy(display->deflater);
    memory_free(display->sheets.items);
    memory_free(display->tiles.items);
    memory_free(display->changed);
    memory_free(display->words);
    pthread_mutex_destroy(&display->lock);
}

// The lock must be held. NULL writes zeros. Words that stay the same cause no upload.
static void put(display *display, uint32_t address, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = words ? words[i] : 0;
        if (display->words[address + i] != word) {
            display->words[address + i] = word;
            display->changed[(address + i) / (DISPLAY_WIDTH * display->layer_height)] = true;
        }
    }
}

// The mean of four texels, a byte at a time.
static uint32_t blend(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t even = 0x00ff00ff, half = 0x00020002;
    uint32_t low = (a & even) + (b & even) + (c & even) + (d & even) + half,
             high = (a >> 8 & even) + (b >> 8 & even) + (c >> 8 & even) + (d >> 8 & even) + half;
    return (low >> 2 & even) | (high >> 2 & even) << 8;
}

static void halve(uint32_t *texels, size_t side) {
    for (size_t y = 0; y < side / 2; y++)
        for (size_t x = 0; x < side / 2; x++) {
            const uint32_t *from = &texels[2 * y * side + 2 * x];
            texels[y * side / 2 + x] = blend(from[0], from[1], from[side], from[side + 1]);
        }
}

static void put_entry(display *display, const sheet *sheet, uint32_t number, const uint32_t *slots, uint32_t mean) {
    uint32_t entry[DISPLAY_ENTRY] = {[DISPLAY_LEVELS] = mean}, word = 0;
    for (int level = DISPLAY_LEVELS - 1; level >= 0 && slots; level--)
        entry[level] = word = slots[level] ? slots[level] / 16 | (uint32_t)(level + 1) << 24 : word;
    put(display, sheet->table + number * DISPLAY_ENTRY, entry, DISPLAY_ENTRY);
}

static void pack(display *display, tile *tile, const uint32_t *texels) {
    uint8_t room[2 * sizeof(uint32_t[TEXELS])];
    tile->packed_size = deflate_pack(display->deflater, texels, sizeof(uint32_t[TEXELS]), room, sizeof room);
    memory_free(tile->packed);
    tile->packed = memcpy(gd_alloc(tile->packed_size, 1), room, tile->packed_size);
}

// Fills the tile's slots, after taking any that are vacant from `finest` on. It overwrites the texels.
static void store(display *display, tile *tile, uint32_t *texels, int finest) {
    for (int level = finest; level < DISPLAY_LEVELS; level++)
        if (!tile->slots[level] && display->slots[level].vacant.count > 0)
            tile->slots[level] = display->slots[level].vacant.items[--display->slots[level].vacant.count];
    if (tile->slots[0]) {
        memory_free(tile->packed);
        tile->packed = NULL;
    } else if (!tile->packed) {
        pack(display, tile, texels);
    }
    pthread_mutex_lock(&display->lock);
    for (int level = 0; SIDE >> level > 1; level++) {
        if (level < DISPLAY_LEVELS && tile->slots[level])
            put(display, tile->slots[level], texels, level_words(level));
        halve(texels, SIDE >> level);
    }
    put_entry(display, tile->sheet, tile->number, tile->slots, tile->mean = texels[0]);
    pthread_mutex_unlock(&display->lock);
}

static void vacate(display *display, tile *tile, int level) {
    if (tile->slots[level])
        gd_need(array_push(&display->slots[level].vacant, tile->slots[level]));
    tile->slots[level] = 0;
}

static void drop_tile(display *display, sheet *sheet, uint32_t number) {
    tile *tile = sheet->tiles[number];
    if (!tile)
        return;
    for (int level = 0; level < DISPLAY_LEVELS; level++)
        vacate(display, tile, level);
    display->tiles.items[tile->index] = display->tiles.items[--display->tiles.count];
    display->tiles.items[tile->index]->index = tile->index;
    memory_free(tile->packed);
    memory_free(tile);
    sheet->tiles[number] = NULL;
    display->unsettled = true;
}

static void clear_sheet(display *display, sheet *sheet) {
    for (uint32_t number = 0; number < table_words(sheet) / DISPLAY_ENTRY; number++)
        drop_tile(display, sheet, number);
    pthread_mutex_lock(&display->lock);
    put(display, sheet->table, NULL, table_words(sheet));
    pthread_mutex_unlock(&display->lock);
}

sheet *display_add_sheet(display *display, sb_object object, int width, int height) {
    sheet wanted = {object, (width + SIDE - 1) / SIDE, (height + SIDE - 1) / SIDE, 0, NULL, NULL};
    size_t at = 0;
    for (; at < display->sheets.count && display->sheets.items[at]->table < wanted.table + table_words(&wanted); at++)
        wanted.table = display->sheets.items[at]->table + table_words(display->sheets.items[at]);
    if (wanted.table + table_words(&wanted) > display->table_words)
        return NULL;
    sheet *made = memcpy(gd_alloc(1, sizeof wanted), &wanted, sizeof wanted);
    made->tiles = gd_alloc(table_words(made) / DISPLAY_ENTRY, sizeof(tile *));
    gd_need(array_reserve(&display->sheets, 1));
    memmove(display->sheets.items + at + 1, display->sheets.items + at,
            (display->sheets.count++ - at) * sizeof(sheet *));
    return display->sheets.items[at] = made;
}

void display_remove_sheet(display *display, sheet *sheet) {
    clear_sheet(display, sheet);
    size_t at = 0;
    while (display->sheets.items[at] != sheet)
        at++;
    memmove(display->sheets.items + at, display->sheets.items + at + 1,
            (--display->sheets.count - at) * sizeof(void *));
    memory_free(sheet->places);
    memory_free(sheet->tiles);
    memory_free(sheet);
}

// The square root of the straight colour, premultiplied, which suits 8 bits as sRGB does.
static uint32_t encode_paint(const uint16_t *texel) {
    uint32_t word = (texel[3] + 128u) / 257 << 24;
    for (int i = 0; i < 3 && word; i++)
        word |= (uint32_t)(sqrtf((float)texel[i] * (float)texel[3]) / 257 + 0.5f) << 8 * i;
    return word;
}

// Gloss and metalness, premultiplied by the paint's cover.
static uint32_t encode_finish(const uint16_t *texel) {
    return (texel[0] + 128u) / 257 | (texel[1] + 128u) / 257 << 8;
}

// A page at the canvas's edge is filled out with its last row and column. False if it is all one colour.
static bool encode(const sb_page_change *change, const uint16_t *from, bool finish, uint32_t *texels) {
    bool varies = false;
    texels[0] = 0;
    for (int y = 0; y < SIDE && from; y++)
        for (int x = 0; x < SIDE; x++) {
            const uint16_t *texel =
                from + (ptrdiff_t)4 * (int_min(y, change->height - 1) * SIDE + int_min(x, change->width - 1));
            texels[y * SIDE + x] = finish ? encode_finish(texel) : encode_paint(texel);
            varies = varies || texels[y * SIDE + x] != texels[0];
        }
    return varies;
}

static void write_tile(display *display, sheet *sheet, const sb_page_change *change, bool finish) {
    uint32_t number = 2 * (uint32_t)(change->y / SIDE * sheet->pages_x + change->x / SIDE) + finish, texels[TEXELS];
    if (!encode(change, finish ? change->finish : change->paint, finish, texels)) {
        drop_tile(display, sheet, number);
        pthread_mutex_lock(&display->lock);
        put_entry(display, sheet, number, NULL, texels[0]);
        pthread_mutex_unlock(&display->lock);
        return;
    }
    tile *tile = sheet->tiles[number];
    if (!tile) {
        tile = sheet->tiles[number] = gd_alloc(1, sizeof *tile);
        *tile = (struct tile){.sheet = sheet, .number = number, .index = display->tiles.count};
        gd_need(array_push(&display->tiles, tile));
    }
    memory_free(tile->packed);
    tile->packed = NULL;
    store(display, tile, texels, 0);
    display->unsettled = true;
}

void display_write(display *display, sheet *sheet, const sb_page_change *change) {
    if (change->width > SIDE || change->height > SIDE) {
        clear_sheet(display, sheet);
        return;
    }
    write_tile(display, sheet, change, false);
    write_tile(display, sheet, change, true);
}

static void measure_sheet(sheet *sheet, const sb_object_info *info, vec3s eye) {
    pose pose = pose_in(info->pose);
    vec3s local = pose_local_point(&pose, eye);
    for (uint32_t number = 0; number < table_words(sheet) / DISPLAY_ENTRY; number++) {
        if (!sheet->tiles[number])
            continue;
        if (!sheet->places)
            sheet->places = page_places_find(info, sheet->pages_x, sheet->pages_y);
        box place = info->bends ? (box){v3_in(info->low), v3_in(info->high)} : sheet->places[number / 2];
        sheet->tiles[number]->distance =
            box_is_empty(place)
                ? FLT_MAX
                : glms_vec3_distance(local, glms_vec3_minv(glms_vec3_maxv(local, place.low), place.high));
    }
}

// Ties keep their order, so that they do not trade slots.
static int by_distance(const void *first, const void *second) {
    const tile *a = *(tile *const *)first, *b = *(tile *const *)second;
    return a->distance != b->distance ? (a->distance > b->distance ? 1 : -1) : (a->index > b->index ? 1 : -1);
}

// The finest level for the tile that is this near the front. Some slots stay vacant, so that new paint is sharp at
// once.
static int level_for(const display *display, size_t rank) {
    int level = 0;
    while (level < DISPLAY_LEVELS && rank >= display->slots[level].count - display->slots[level].count / 16)
        level++;
    return level;
}

static void demote(display *display, tile *tile, int finest) {
    if (finest > 0 && tile->slots[0])
        pack(display, tile, &display->words[tile->slots[0]]);
    bool changed = false;
    for (int level = 0; level < finest; level++) {
        changed = changed || tile->slots[level];
        vacate(display, tile, level);
    }
    if (changed) {
        pthread_mutex_lock(&display->lock);
        put_entry(display, tile->sheet, tile->number, tile->slots, tile->mean);
        pthread_mutex_unlock(&display->lock);
    }
}

static bool promote(display *display, tile *tile, int finest) {
    bool lacks = false;
    for (int level = finest; level < DISPLAY_LEVELS; level++)
        lacks = lacks || !tile->slots[level];
    if (!lacks)
        return false;
    uint32_t texels[TEXELS];
    if (tile->packed)
        gd_need(deflate_unpack(tile->packed, tile->packed_size, texels, sizeof texels) == SB_OK);
    else
        memcpy(texels, &display->words[tile->slots[0]], sizeof texels);
    store(display, tile, texels, finest);
    return true;
}

bool display_settle(display *display, const sb_world *world, vec3s eye) {
    bool crowded = level_for(display, display->tiles.count) > 0;
    if (!display->unsettled && !(crowded && glms_vec3_distance(eye, display->eye) > DISPLAY_EYE_STEP))
        return false;
    display->eye = eye;
    for (size_t i = 0; i < display->sheets.count && crowded; i++)
        measure_sheet(display->sheets.items[i], sb_object_get_info(world, display->sheets.items[i]->object), eye);
    if (crowded)
        qsort(display->tiles.items, display->tiles.count, sizeof(tile *), by_distance);
    for (size_t i = 0; i < display->tiles.count && crowded; i++) {
        display->tiles.items[i]->index = i;
        demote(display, display->tiles.items[i], level_for(display, i));
    }
    int promoted = 0;
    for (size_t i = 0; i < display->tiles.count && promoted < MOST_PROMOTIONS; i++)
        promoted += promote(display, display->tiles.items[i], level_for(display, i));
    return display->unsettled = promoted == MOST_PROMOTIONS;
}
