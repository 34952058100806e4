// A cull_job does the part of a ray that changes nothing: its cone_cull, and what can be settled about its shadows. On
// a dense mesh that is most of the CPU's work, so cull_jobs can go ahead of the painter on other threads. No GL.
#pragma once

#include "base/workers.h"
#include "paint/coarse_depth.h"

enum { CULL_JOBS = 16 };

typedef struct cull_job {
    task task;
    const scene *scene;
    const stage *stage;
    const ray *ray;
    bool out;
    cone_cull cone_cull;
    coarse_depth coarse_depth;
    int depth_size; // that the cone_cull needs, or 0
} cull_job;

// A zeroed one is ready; its threads start when it first sends cull_jobs ahead.
typedef struct cull_jobs {
    cull_job all[CULL_JOBS];
    workers workers;
    bool started;
} cull_jobs;

// The two halves of a cull_job's work, for the ray that it has been given. False when out of memory.
bool cull_job_find_objects(cull_job *cull_job);
bool cull_job_find_facets(cull_job *cull_job);

// Sets the first `count` to work on their rays. Until each has been waited for, the scene and the stage must not
// change.
void cull_jobs_send(cull_jobs *cull_jobs, int count);
// False if it ran out of memory.
bool cull_jobs_wait(cull_jobs *cull_jobs, const cull_job *cull_job);
void cull_jobs_free(cull_jobs *cull_jobs);
