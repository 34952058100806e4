// Threads that run tasks and hand them back. One thread owns them, and alone calls these functions.
#pragma once

#include <pthread.h>
#include <spraybake/base.h>

// The first member of a larger struct, which its owner leaves alone until it comes back.
typedef struct task {
    sb_result (*run)(struct task *task, sb_error *error);
    sb_error error; // its code is SB_OK unless the task failed
    struct task *next;
} task;

typedef struct task_queue {
    task *first, *last;
} task_queue;

enum { WORKERS_MOST = 8 };

typedef struct workers {
    pthread_t threads[WORKERS_MOST];
    int count;
    size_t out; // tasks that were given and not yet taken back
    pthread_mutex_t lock;
    pthread_cond_t given, finished;
    task_queue waiting, done;
    bool helped, stopping;
} workers;

// Divides the numbers below `count` into runs, for at most `threads` threads, and waits for them all.
typedef sb_result workers_run(void *user, size_t first, size_t end, sb_error *error);
sb_result workers_share(size_t count, int threads, workers_run *run, void *user, sb_error *error);

// Starts as many as are allowed. If they are `helped`, the owner counts as one and runs tasks while it waits, so this
// cannot fail. Always stop them.
sb_result workers_start(workers *workers, bool helped, sb_error *error);
void workers_give(workers *workers, task *task);
// A finished task, or NULL. With `wait`, NULL means that none is out.
task *workers_take(workers *workers, bool wait);
// Waits for the running tasks, and returns the list of all that are out, run or not. With no thread it is NULL.
task *workers_stop(workers *workers);
