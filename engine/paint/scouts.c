#include "paint/scouts.h"

#include "paint/depth.h"
#include "paint/shadows.h"

// A depth map this large means that wide surfaces may be hidden.
enum { WORTH_A_VEIL = 144 };

bool scout_find_objects(scout *scout) {
    cone cone = ray_cone(scout->ray);
    return survey_objects(&scout->survey, scout->scene, scout->stage, &cone);
}

bool scout_find_facets(scout *scout) {
    survey *survey = &scout->survey;
    if (!survey_triangles(survey))
        return false;
    scout->veil.drawn = false;
    scout->depth_size = shadows_settle(survey) ? depth_size_for(survey) : 0;
    if (scout->depth_size >= WORTH_A_VEIL) {
        veil_draw(&scout->veil, survey);
        scout->depth_size = depth_size_for(survey);
    }
    return true;
}

static sb_result run(task *task, sb_error *error) {
    scout *scout = (struct scout *)task;
    return scout_find_objects(scout) && scout_find_facets(scout) ? SB_OK : error_memory(error);
}

void scouts_send(scouts *scouts, int count) {
    if (!scouts->started)
        scouts->started = workers_start(&scouts->workers, true, NULL) == SB_OK;
    for (scout *scout = scouts->all; scout < scouts->all + count; scout++) {
        scout->task.run = run;
        scout->task.error.code = SB_OK;
        scout->out = true;
        workers_give(&scouts->workers, &scout->task);
    }
}

bool scouts_wait(scouts *scouts, const scout *scout) {
    while (scout->out)
        ((struct scout *)workers_take(&scouts->workers, true))->out = false;
    return scout->task.error.code == SB_OK;
}

void scouts_free(scouts *scouts) {
    if (scouts->started)
        workers_stop(&scouts->workers);
    for (int i = 0; i < SCOUTS; i++)
        survey_free(&scouts->all[i].survey);
}
