#include "support/faults.h"

#include <cJSON.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

// Worker threads allocate too.
static fault plan;
static atomic_long counted, live[FAULT_SIDES];
static atomic_bool in_call, refused_in_call, refused;

bool faults_refuse(fault_side side) {
    if (!in_call || side != plan.side || (++counted != plan.number && !(plan.lasts && refused_in_call)))
        return false;
    refused = refused_in_call = true;
    errno = ENOMEM;
    return true;
}

void faults_count_live(fault_side side, long more) {
    live[side] += more;
}

static void *allocate_for_json(size_t size) {
    void *block = faults_refuse(FAULT_CPU) ? NULL : malloc(size);
    live[FAULT_CPU] += block != NULL;
    return block;
}

static void release_for_json(void *block) {
    live[FAULT_CPU] -= block != NULL;
    free(block);
}

static void *allocate(void *user, size_t size) {
    return allocate_for_json(size);
}

static void *reallocate(void *user, void *block, size_t size) {
    return faults_refuse(FAULT_CPU) ? NULL : realloc(block, size);
}

static void release(void *user, void *block) {
    release_for_json(block);
}

void faults_install(void) {
    assert_ok(sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, &error));
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, release_for_json});
}

void faults_plan(fault planned) {
    plan = planned;
    counted = 0;
    refused = in_call = false;
}

bool faults_happened(void) {
    return refused;
}

long faults_live(fault_side side) {
    return live[side];
}

void faults_begin_call(void) {
    refused_in_call = false;
    in_call = true;
}

bool faults_end_call(sb_result result, const sb_error *error, const char *call) {
    in_call = false;
    if (result != SB_OK &&
        !(refused_in_call && result == SB_ERROR_MEMORY && error->code == result && strstr(error->message, "memory")))
        testing_fail(__FILE__, __LINE__, "%s gave %s: %s", call, sb_result_name(result), error->message);
    return result == SB_OK;
}
