#include "base/platform_child.h"

#include "base/error.h"
#include "base/platform.h"
#include "base/platform_windows.h"

#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <psapi.h>
#include <signal.h>
#include <stdatomic.h>

enum { PATH_ROOM = 4096 };

static bool find_beside_code(const char *name, wchar_t path[PATH_ROOM]) {
    static const char in_this_module;
    HMODULE module;
    if (!GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            &in_this_module, &module) ||
        !GetModuleFileNameW(module, path, PATH_ROOM - MAX_PATH))
        return false;
    wchar_t *file = wcsrchr(path, '\\') + 1;
    MultiByteToWideChar(CP_UTF8, 0, name, -1, file, MAX_PATH - 8);
    wcscat(file, L".exe");
    return true;
}

// The child inherits its two ends of the pipes and nothing else. It has no console, so Ctrl+C is for the host alone.
// It is in the job before it runs, and Windows ends it when the job's handle closes, however the host ends.
static bool spawn(child_process *child, const wchar_t *path, HANDLE ends[2]) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    _Alignas(max_align_t) char attributes[256];
    SIZE_T size = sizeof attributes;
    STARTUPINFOEXW start = {
        {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = ends[0], .hStdOutput = ends[1]},
        (LPPROC_THREAD_ATTRIBUTE_LIST)attributes};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size))
        return windows_fail();
    PROCESS_INFORMATION process;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    bool started = (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
                    SetHandleInformation(ends[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                    SetHandleInformation(ends[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, ends,
                                              2 * sizeof *ends, NULL, NULL) &&
                    CreateProcessW(path, NULL, NULL, NULL, TRUE,
                                   EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS | CREATE_SUSPENDED, NULL, NULL,
                                   &start.StartupInfo, &process)) ||
                   windows_fail();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (started) {
        AssignProcessToJobObject(job, process.hProcess);
        ResumeThread(process.hThread);
        CloseHandle(process.hThread);
        child->handle = (intptr_t)process.hProcess;
        child->job = (intptr_t)job;
    } else if (job) {
        CloseHandle(job);
    }
    return started;
}

static void close_streams(const child_process *child) {
    if (child->input)
        fclose(child->input);
    if (child->output)
        fclose(child->output);
}

sb_result platform_child_start(child_process *child, const char *name, sb_error *error) {
    wchar_t path[PATH_ROOM];
    if (!find_beside_code(name, path))
        return error_set(error, SB_ERROR_NOT_FOUND, "%s: the library's folder is not known", name);
    HANDLE ends[2] = {NULL, NULL}, input = NULL, output = NULL;
    bool piped =
        (CreatePipe(&ends[0], &input, NULL, 1 << 16) && CreatePipe(&output, &ends[1], NULL, 1 << 16)) || windows_fail();
    *child = (child_process){.input = windows_stream(input, "wb"), .output = windows_stream(output, "rb")};
    bool started = piped && child->input && child->output && spawn(child, path, ends);
    sb_result result = started ? SB_OK : platform_error(error, name);
    for (int i = 0; i < 2 && ends[i]; i++)
        CloseHandle(ends[i]);
    if (!started)
        close_streams(child);
    return result;
}

child_end platform_child_finish(child_process *child) {
    HANDLE process = (HANDLE)child->handle;
    DWORD code = CHILD_ENDED;
    GetExitCodeProcess(process, &code);
    TerminateProcess(process, CHILD_ENDED);
    CloseHandle(process);
    CloseHandle((HANDLE)child->job);
    close_streams(child);
    return code == CHILD_OUT_OF_TIME || code == CHILD_OUT_OF_MEMORY ? (child_end)code : CHILD_ENDED;
}

static void end_at_once(int number) {
    TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception) {
    end_at_once(0);
    return EXCEPTION_EXECUTE_HANDLER;
}

void platform_child_begin(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _set_error_mode(_OUT_TO_STDERR);
    SetUnhandledExceptionFilter(on_crash);
    signal(SIGABRT, end_at_once);
}

static _Atomic double allowed_seconds, allowed_bytes;

void platform_child_allow(double seconds, double bytes) {
    MEMORYSTATUSEX machine = {.dwLength = sizeof machine};
    GlobalMemoryStatusEx(&machine);
    allowed_seconds = allowed_seconds + seconds;
    allowed_bytes = fmin(allowed_bytes + bytes, 0.75 * (double)machine.ullTotalPhys);
}

// Processor time is the same on a busy machine. A child that is stuck without using any gets ten times as long.
static void *watch(void *unused) {
    HANDLE self = GetCurrentProcess();
    for (double start = platform_seconds();; Sleep(20)) {
        FILETIME created, ended, system, user;
        PROCESS_MEMORY_COUNTERS memory = {0};
        GetProcessTimes(self, &created, &ended, &system, &user);
        K32GetProcessMemoryInfo(self, &memory, sizeof memory);
        if ((double)(windows_ticks(system) + windows_ticks(user)) * 1e-7 > allowed_seconds ||
            platform_seconds() - start > 10 * allowed_seconds)
            TerminateProcess(self, CHILD_OUT_OF_TIME);
        if ((double)memory.WorkingSetSize > allowed_bytes)
            TerminateProcess(self, CHILD_OUT_OF_MEMORY);
    }
    return NULL;
}

bool platform_child_watch(double seconds, double bytes) {
    platform_child_allow(seconds, bytes);
    pthread_t thread;
    return platform_start_thread(&thread, watch, NULL);
}
