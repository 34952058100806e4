#include "session/export_settings.h"

#include "base/basics.h"

#define SMALLEST 256 // pixels a side

export_settings export_settings_make(void) {
    return (export_settings){.max_size = sb_make_export_def().max_size};
}

void export_settings_transfer(export_settings *settings, store_cursor json) {
    static const char *const presets[] = {"none", "unreal", "urp", "hdrp"};
    if (!json.writing)
        *settings = export_settings_make();
    float size = (float)settings->max_size, atlas = (float)settings->atlas;
    store_number(json, "max_size", SMALLEST, SB_MAX_IMAGE_SIZE, &size);
    store_number(json, "atlas", 0, SB_MAX_IMAGE_SIZE, &atlas);
    settings->max_size = (int)size;
    settings->atlas = atlas < SMALLEST ? 0 : (int)atlas;
    settings->preset = (sb_export_preset)store_choice(json, "preset", presets, LENGTH(presets), (int)settings->preset);
    store_flag(json, "layers", &settings->layers);
    store_text(json, "folder", settings->parent.text, sizeof settings->parent.text);
    // The painting may have come from another machine.
    if (!json.writing && !(system_is_absolute(settings->parent.text) && folders_is_folder(settings->parent.text)))
        settings->parent.text[0] = 0;
}

sb_export_def export_settings_def(const export_settings *settings) {
    sb_export_def def = sb_make_export_def();
    def.max_size = settings->max_size;
    def.atlas = settings->atlas;
    def.preset = settings->preset;
    def.layers = settings->layers;
    return def;
}

path export_settings_folder(const export_settings *settings, const char *recording, const char *forced) {
    path parent = settings->parent.text[0] ? settings->parent : path_parent(recording);
    return forced ? path_format("%s", forced) : path_format("%s/%s-export", parent.text, path_stem(recording).text);
}
