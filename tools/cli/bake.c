// `bake`: from a recording to an export folder.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session.h"

#include <math.h>

static sb_export_def make_def(const options *options) {
    sb_export_def def = sb_make_export_def();
    def.model_glb = options->glb == OPTIONS_GLB_BOTH || options->glb == OPTIONS_GLB_MODEL;
    def.scene_glb = options->glb == OPTIONS_GLB_BOTH || options->glb == OPTIONS_GLB_SCENE;
    def.preset = (sb_export_preset)options->preset;
    def.layers = options->layers;
    // A size that was asked for is not reduced unasked, as far as an image can be that large.
    if (options->level.texture_size > def.max_size)
        def.max_size = (int)fmin(options->level.texture_size, SB_MAX_IMAGE_SIZE);
    if (!isnan(options->max_size))
        def.max_size = (int)options->max_size;
    if (!isnan(options->atlas))
        def.atlas = (int)options->atlas;
    return def;
}

static bool export_to(session *session, const char *folder) {
    sb_export_def def = make_def(session->options);
    console_defer_interrupts(true);
    sb_export *job = NULL;
    float progress = 0;
    bool going = session_check(session, sb_export_begin_with(session->world, folder, &def, &job, &session->error));
    while (going && progress < 1 && !console_interrupted()) {
        console_progress("Exporting", progress);
        going = session_check(session, sb_export_step(job, true, &progress, &session->error));
    }
    sb_export_end(job);
    console_progress("Exporting", 1);
    if (going && progress < 1)
        console_say("interrupted; the files in %s are as they were", folder);
    return going && progress >= 1;
}

bool bake_run(const options *options) {
    session session;
    bool done =
        session_open(&session, options) && session_bake(&session, INFINITY, true) && export_to(&session, options->out);
    session_close(&session);
    return done;
}
