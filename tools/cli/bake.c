// `bake`: from a recording to an export folder.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session.h"

#include <math.h>

static bool export_to(session *session, const char *folder) {
    console_defer_interrupts(true);
    sb_export *job = NULL;
    float progress = 0;
    bool going = session_check(session, sb_export_begin(session->world, folder, &job, &session->error));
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
