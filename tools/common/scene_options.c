#include "common/scene_options.h"

sb_world_def scene_options_resolve(const scene_options *options, const sb_replay *replay) {
    sb_world_def def = sb_make_world_def(NULL);
    if (replay)
        sb_replay_get_settings(replay, &def, NULL);
    if (options->density > 0) {
        def.density = (float)options->density;
        def.texture_size = 0;
        // This changes no canvas. It marks the density as chosen, even if it equals the default.
        def.min_scene_texels = 1;
    }
    def.texture_size = options->texture_size > 0 ? (int)options->texture_size : def.texture_size;
    def.uv_policy = options->has_uv_policy ? options->uv_policy : def.uv_policy;
    def.unit = options->unit > 0 ? options->unit : def.unit;
    def.up_axis = options->up_axis != SB_UP_FILE ? options->up_axis : def.up_axis;
    def.double_sided |= options->double_sided;
    def.paint_budget = options->video_memory > 0 ? (uint64_t)options->video_memory << 20 : def.paint_budget;
    return def;
}

bool scene_options_has_density(const sb_world_def *def) {
    return def->min_scene_texels || def->density != sb_make_world_def(NULL).density;
}
