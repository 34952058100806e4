#include "session/exporter.h"

static void end(exporter *exporter) {
    sb_export_end(exporter->job);
    exporter->job = NULL;
}

static void report_failure(exporter *exporter, const char *cause, notices *notices) {
    notices_add(notices, NOTICE_ERROR, "The export failed: %s", cause);
    end(exporter);
}

void exporter_start(exporter *exporter, sb_world *world, const char *folder, notices *notices) {
    if (exporter->job) {
        notices_add(notices, NOTICE_HINT, "An export is running already");
        return;
    }
    sb_error error;
    *exporter = (struct exporter){.folder = path_format("%s", folder)};
    sb_export_def def = sb_make_export_def();
    if (sb_export_begin_with(world, folder, &def, &exporter->job, &error) != SB_OK)
        report_failure(exporter, error.message, notices);
}

static void advance(exporter *exporter, bool wait, notices *notices) {
    sb_error error;
    if (sb_export_step(exporter->job, wait, &exporter->progress, &error) != SB_OK) {
        report_failure(exporter, error.message, notices);
    } else if (exporter->progress >= 1) {
        notices_add(notices, NOTICE_INFO, "Exported to %s", path_resolved(exporter->folder.text).text);
        notices_offer_folder(notices, exporter->folder.text);
        end(exporter);
    }
}

void exporter_step(exporter *exporter, notices *notices) {
    if (exporter->job)
        advance(exporter, false, notices);
}

void exporter_finish(exporter *exporter, notices *notices) {
    while (exporter->job)
        advance(exporter, true, notices);
}

bool exporter_abandon(exporter *exporter, notices *notices) {
    if (!exporter->job)
        return true;
    report_failure(exporter, "it was interrupted, and the folder is as it was", notices);
    return false;
}
