#include "session/level_options.h"

#include <spraybake/recording.h>

sb_world_def level_options_resolve(const level_options *options, const char *recording, bool *automatic) {
    const sb_world_def usual = sb_make_world_def(NULL);
    sb_world_def def = usual;
    // A recording that cannot be read is reported when it is opened.
    sb_recording_get_settings(recording, &def, NULL);
    if (options->density > 0) {
        def.density = options->density;
        def.texture_size = 0;
        // This changes no canvas, but has a recording remember that even the usual density was asked for.
        def.min_scene_texels = 1;
    }
    def.texture_size = options->texture_size ? options->texture_size : def.texture_size;
    def.uv_policy = options->has_uv_policy ? options->uv_policy : def.uv_policy;
    def.unit = options->unit > 0 ? options->unit : def.unit;
    def.up_axis = options->up_axis != SB_UP_FILE ? options->up_axis : def.up_axis;
    def.double_sided |= options->double_sided;
    *automatic = def.density == usual.density && !def.min_scene_texels && !def.texture_size;
    return def;
}

bool level_options_same_shape(const sb_world_def *a, const sb_world_def *b) {
    return a->unit == b->unit && a->up_axis == b->up_axis;
}

bool level_options_same(const sb_world_def *a, const sb_world_def *b) {
    return level_options_same_shape(a, b) && a->density == b->density && a->min_scene_texels == b->min_scene_texels &&
           a->texture_size == b->texture_size && a->uv_policy == b->uv_policy && a->double_sided == b->double_sided;
}
