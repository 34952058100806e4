#include "base/workers.h"

#include "base/error.h"
#include "base/platform.h"

#include <spraybake/process.h>
#include <stdatomic.h>

static atomic_uint thread_limit;

void sb_set_thread_limit(uint32_t count) {
    atomic_store(&thread_limit, count);
}

// How many threads may work at once: one for each core, within the host's limit.
static int workers_allowed(void) {
    uint32_t limit = atomic_load(&thread_limit), cores = (uint32_t)platform_core_count();
    return (int)(limit > 0 && limit < cores ? limit : cores);
}

static void push(task_queue *queue, task *task) {
    task->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

static task *pop(task_queue *queue) {
    task *first = queue->first;
    if (first)
        queue->first = first->next;
    return first;
}

// Call it with the lock held. False if no task is waiting.
static bool run_next(workers *workers) {
    task *task = pop(&workers->waiting);
    if (!task)
        return false;
    pthread_mutex_unlock(&workers->lock);
    task->error.code = task->run(task, &task->error);
    pthread_mutex_lock(&workers->lock);
    push(&workers->done, task);
    pthread_cond_signal(&workers->finished);
    return true;
}

static void *work(void *user) {
    workers *workers = user;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping)
        if (!run_next(workers))
            pthread_cond_wait(&workers->given, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

sb_result workers_start(workers *workers, bool helped, sb_error *error) {
    *workers = (struct workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .given = PTHREAD_COND_INITIALIZER,
                                .finished = PTHREAD_COND_INITIALIZER,
                                .helped = helped};
    int cores = workers_allowed() - helped;
    while (workers->count < cores && workers->count < WORKERS_MOST &&
           platform_start_thread(&workers->threads[workers->count], work, workers))
        workers->count++;
    return workers->count > 0 || helped ? SB_OK : error_set(error, SB_ERROR_MEMORY, "cannot start a thread");
}

void workers_give(workers *workers, task *task) {
    workers->out++;
    pthread_mutex_lock(&workers->lock);
    push(&workers->waiting, task);
    pthread_cond_signal(&workers->given);
    pthread_mutex_unlock(&workers->lock);
}

task *workers_take(workers *workers, bool wait) {
    pthread_mutex_lock(&workers->lock);
    while (wait && workers->out > 0 && !workers->done.first)
        if (!workers->helped || !run_next(workers))
            pthread_cond_wait(&workers->finished, &workers->lock);
    task *task = pop(&workers->done);
    pthread_mutex_unlock(&workers->lock);
    workers->out -= task != NULL;
    return task;
}

task *workers_stop(workers *workers) {
    if (workers->count == 0)
        return NULL;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->given);
    pthread_mutex_unlock(&workers->lock);
    while (workers->count > 0)
        pthread_join(workers->threads[--workers->count], NULL);
    for (task *task; (task = pop(&workers->waiting));)
        push(&workers->done, task);
    return workers->done.first;
}

typedef struct share {
    task task;
    workers_run *run;
    void *user;
    size_t first, end;
} share;

static sb_result run_share(task *task, sb_error *error) {
    const share *given = (share *)task;
    return given->run(given->user, given->first, given->end, error);
}

sb_result workers_share(size_t count, int threads, workers_run *run, void *user, sb_error *error) {
    if (threads <= 1 || workers_allowed() == 1)
        return run(user, 0, count, error);
    size_t parts = (size_t)(threads < WORKERS_MOST ? threads : WORKERS_MOST);
    workers helpers;
    share shares[WORKERS_MOST];
    sb_result result = workers_start(&helpers, true, error);
    for (size_t i = 0; i < parts && result == SB_OK; i++) {
        shares[i] = (share){{.run = run_share}, run, user, count * i / parts, count * (i + 1) / parts};
        workers_give(&helpers, &shares[i].task);
    }
    for (const task *done; (done = workers_take(&helpers, true));) {
        if (result == SB_OK && done->error.code != SB_OK && error)
            *error = done->error;
        result = error_first(result, done->error.code);
    }
    workers_stop(&helpers);
    return result;
}
