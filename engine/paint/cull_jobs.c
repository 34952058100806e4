#include "paint/cull_jobs.h"

#include "paint/depth.h"
#include "paint/shadows.h"

// A depth map this large means that wide surfaces may be hidden.
enum { WORTH_A_COARSE_DEPTH = 144 };

bool cull_job_find_objects(cull_job *cull_job) {
    cone cone = ray_cone(cull_job->ray);
    return cone_cull_objects(&cull_job->cone_cull, cull_job->scene, cull_job->stage, &cone);
}

bool cull_job_find_facets(cull_job *cull_job) {
    cone_cull *cone_cull = &cull_job->cone_cull;
    if (!cone_cull_triangles(cone_cull))
        return false;
    cull_job->coarse_depth.drawn = false;
    cull_job->depth_size = shadows_settle(cone_cull) ? depth_size_for(cone_cull) : 0;
    if (cull_job->depth_size >= WORTH_A_COARSE_DEPTH) {
        coarse_depth_draw(&cull_job->coarse_depth, cone_cull);
        cull_job->depth_size = depth_size_for(cone_cull);
    }
    return true;
}

static sb_result run(task *task, sb_error *error) {
    cull_job *cull_job = (struct cull_job *)task;
    return cull_job_find_objects(cull_job) && cull_job_find_facets(cull_job) ? SB_OK : error_memory(error);
}

void cull_jobs_send(cull_jobs *cull_jobs, int count) {
    if (!cull_jobs->started)
        cull_jobs->started = workers_start(&cull_jobs->workers, true, NULL) == SB_OK;
    for (cull_job *cull_job = cull_jobs->all; cull_job < cull_jobs->all + count; cull_job++) {
        cull_job->task.run = run;
        cull_job->task.error.code = SB_OK;
        cull_job->out = true;
        workers_give(&cull_jobs->workers, &cull_job->task);
    }
}

bool cull_jobs_wait(cull_jobs *cull_jobs, const cull_job *cull_job) {
    while (cull_job->out)
        ((struct cull_job *)workers_take(&cull_jobs->workers, true))->out = false;
    return cull_job->task.error.code == SB_OK;
}

void cull_jobs_free(cull_jobs *cull_jobs) {
    if (cull_jobs->started)
        workers_stop(&cull_jobs->workers);
    for (int i = 0; i < CULL_JOBS; i++)
        cone_cull_free(&cull_jobs->all[i].cone_cull);
}
