#include "import/mtl.h"

#include "base/hash.h"
#include "base/memory.h"
#include "import/textures.h"
#include "import/words.h"

static const struct {
    const char *key;
    classic_map_kind kind;
} statements[] = {{"map_Kd", CLASSIC_COLOR},      {"map_d", CLASSIC_OPACITY},
                  {"map_Ke", CLASSIC_EMISSION},   {"map_emissive", CLASSIC_EMISSION},
                  {"norm", CLASSIC_NORMAL},       {"map_Kn", CLASSIC_NORMAL},
                  {"map_Pr", CLASSIC_ROUGHNESS},  {"map_Pm", CLASSIC_METALNESS},
                  {"map_ao", CLASSIC_OCCLUSION},  {"bump", CLASSIC_BUMP},
                  {"map_bump", CLASSIC_BUMP},     {"map_Ks", CLASSIC_SPECULAR},
                  {"map_Ns", CLASSIC_SHININESS},  {"map_Ka", CLASSIC_AMBIENT},
                  {"disp", CLASSIC_DISPLACEMENT}, {"map_disp", CLASSIC_DISPLACEMENT},
                  {"refl", CLASSIC_REFLECTION},   {"map_refl", CLASSIC_REFLECTION}};

void mtl_free(mtl_library *library) {
    for (size_t i = 0; i < library->texts.count; i++)
        memory_free(library->texts.items[i]);
    memory_free(library->texts.items);
    memory_free(library->materials.items);
    hash_table_free(&library->by_name);
}

classic_material *mtl_find(const mtl_library *library, const char *name) {
    uint32_t at;
    for (hash_search search = hash_table_search(&library->by_name, hash_bytes(0, name, strlen(name)));
         hash_table_next(&search, &at);)
        if (strcmp(library->materials.items[at].name, name) == 0)
            return &library->materials.items[at];
    return NULL;
}

// NULL when out of memory.
static const char *keep_text(mtl_library *library, words text) {
    char *copy = memory_strndup(text.at, words_length(text));
    if (copy && array_push(&library->texts, copy))
        return copy;
    memory_free(copy);
    return NULL;
}

// A name that comes again goes on with the same material. NULL when out of memory.
static classic_material *start_material(mtl_library *library, words name) {
    classic_material made = classic_material_plain();
    if (!(made.name = keep_text(library, name)))
        return NULL;
    if (mtl_find(library, made.name))
        return mtl_find(library, made.name);
    uint32_t at = (uint32_t)library->materials.count;
    if (!array_push(&library->materials, made) ||
        !hash_table_add(&library->by_name, hash_bytes(0, made.name, strlen(made.name)), at))
        return NULL;
    return &library->materials.items[at];
}

// Takes up to `most` numbers. With `before_name`, the line's last word is left, since a file may be called "1".
static void take_numbers(words *line, float *numbers, int most, bool before_name) {
    for (int i = 0; i < most; i++) {
        words rest = *line;
        double number;
        if (!words_number(words_next(&rest), false, &number) || !(fabs(number) < 1e15) ||
            (before_name && words_length(words_trim(rest)) == 0))
            return;
        numbers[i] = (float)number;
        *line = rest;
    }
}

static int read_channel(words word) {
    static const char *const names[] = {"r", "g", "b", "m", [TEXTURES_LUMINANCE] = "l"};
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        if (words_equal(word, names[i]))
            return i;
    return -1;
}

// Takes one option off the line. False if the next word is not one.
static bool take_option(model_file *file, const char *material, words *line, classic_map *map) {
    static const char *const ignored[] = {"-blendu", "-blendv", "-cc", "-texres", "-boost", "-type", "-colorspace"};
    words rest = *line, option = words_next(&rest);
    bool known = true, scale = words_equal(option, "-s");
    if (scale || words_equal(option, "-o")) {
        float numbers[3] = {scale, scale};
        take_numbers(&rest, numbers, 3, true);
        *(scale ? &map->scale : &map->offset) = (vec2s){{numbers[0], numbers[1]}};
    } else if (words_equal(option, "-mm") || words_equal(option, "-t")) {
        float usual = words_equal(option, "-mm"), numbers[3] = {0, usual};
        take_numbers(&rest, numbers, usual > 0 ? 2 : 3, true);
        if (numbers[0] != 0 || numbers[1] != usual)
            model_file_warn(file, "material '%s': the map option %.*s has no effect", material,
                            (int)words_length(option), option.at);
    } else if (words_equal(option, "-bm")) {
        take_numbers(&rest, &map->strength, 1, true);
    } else if (words_equal(option, "-clamp")) {
        map->wrap_u = map->wrap_v = words_equal(words_next(&rest), "on") ? WRAP_CLAMP : WRAP_REPEAT;
    } else if (words_equal(option, "-imfchan")) {
        map->channel = read_channel(words_next(&rest));
    } else {
        known = false;
        for (size_t i = 0; i < COUNT_OF(ignored); i++)
            known |= words_equal(option, ignored[i]);
        words_next(&rest);
    }
    if (known)
        *line = rest;
    return known;
}

// False when out of memory.
static bool read_statement(mtl_library *library, model_file *file, words key, words line, classic_material *material) {
    if (words_equal(key, "Pr") || words_equal(key, "Pm"))
        take_numbers(&line, words_equal(key, "Pr") ? &material->roughness : &material->metalness, 1, false);
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (!words_equal(key, statements[i].key))
            continue;
        classic_map *map = &material->maps[statements[i].kind];
        *map = classic_material_plain().maps[0];
        while (take_option(file, material->name, &line, map))
            continue;
        line = words_trim(line);
        return words_length(line) == 0 || (map->file = keep_text(library, line));
    }
    if (words_length(key) > 4 && words_equal((words){key.at, key.at + 4}, "map_"))
        model_file_warn(file, "material '%s': its %.*s is left out", material->name, words_print_length(key), key.at);
    return true;
}

bool mtl_read(mtl_library *library, model_file *file, const char *text, size_t size) {
    classic_material *material = NULL;
    library->found = true;
    for (words rest = {text, text + size}, line; words_next_line(&rest, &line);) {
        words key = words_next(&line);
        if (words_equal(key, "newmtl") && !(material = start_material(library, words_trim(line))))
            return false;
        if (material && !read_statement(library, file, key, line, material))
            return false;
    }
    return true;
}
