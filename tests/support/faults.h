// Makes one allocation of the library's fail, on the CPU or on the GPU, and counts what the library holds.
//
// A program that uses this is linked with --wrap=program_build. Its worlds then share their shaders, which makes a new
// world cheap.
#pragma once

#include "support/testing.h"

typedef enum fault_side { FAULT_CPU, FAULT_GPU, FAULT_SIDES } fault_side;

typedef struct fault {
    fault_side side;
    long number; // of the allocation on that side, from 1; with 0 none fails
    bool lasts;  // so does every later one on that side, until the call in progress has returned
} fault;

// Takes over the library's allocator and cJSON's. Call it before anything else.
void faults_install(void);
// An sb_gl_loader. The storage of textures, buffers and renderbuffers can fail, and so can mapping a buffer.
sb_gl_function faults_gl_loader(const char *name);

// Only the allocations within FAULTS_TRY and FAULTS_RETRY are counted, and only those fail.
void faults_plan(fault planned);
// False if there were not that many allocations since the plan was made.
bool faults_happened(void);
// Blocks of memory or GL objects that have not been freed.
long faults_live(fault_side side);

// Makes a call that takes `&error` last. It may fail only for the planned fault, and must then say so.
#define FAULTS_TRY(call)                                                                                               \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        faults_end_call((faults_begin_call(), (call)), &error, #call);                                                 \
    } while (0)
// The same, and then the call must succeed.
#define FAULTS_RETRY(call)                                                                                             \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        while (!faults_end_call((faults_begin_call(), (call)), &error, #call))                                         \
            error = (sb_error){0};                                                                                     \
    } while (0)

// For the macros above. The second is true if the call succeeded.
void faults_begin_call(void);
bool faults_end_call(sb_result result, const sb_error *error, const char *call);

// For faults_gl.c.
bool faults_refuse(fault_side side);
void faults_count_live(fault_side side, long more);
