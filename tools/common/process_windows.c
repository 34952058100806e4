#include "common/process.h"

#include <errno.h>
#include <stdio.h>
#include <windows.h>

enum { LINE_SIZE = 32768 };

// Windows passes one line, which the program splits again. Backslashes are doubled only before a quote.
static bool add_quoted(char *line, const char *argument) {
    size_t length = strlen(line), slashes = 0;
    if (length + 2 * strlen(argument) + 4 > LINE_SIZE)
        return false;
    char *to = line + length;
    *to++ = '"';
    for (;; argument++) {
        if (*argument == '"' || !*argument)
            for (slashes += *argument == '"'; slashes > 0; slashes--)
                *to++ = '\\';
        if (!*argument)
            break;
        slashes = *argument == '\\' ? slashes + 1 : 0;
        *to++ = *argument;
    }
    strcpy(to, "\" ");
    return true;
}

bool process_start(process *process, const char *const *arguments) {
    char program[LINE_SIZE], line[LINE_SIZE] = "";
    snprintf(program, sizeof program, "%s.exe", arguments[0]);
    errno = E2BIG;
    for (; *arguments; arguments++)
        if (!add_quoted(line, *arguments))
            return false;
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK};
    PROCESS_INFORMATION child;
    HANDLE pipe;
    errno = EMFILE;
    if (!CreatePipe(&pipe, &start.hStdError, NULL, 1 << 16))
        return false;
    SetHandleInformation(start.hStdError, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    bool started = CreateProcessA(program, line, NULL, NULL, TRUE, DETACHED_PROCESS | BELOW_NORMAL_PRIORITY_CLASS, NULL,
                                  NULL, &start, &child);
    errno = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : ENOEXEC;
    CloseHandle(start.hStdError);
    CloseHandle(started ? child.hThread : pipe);
    if (started)
        *process = (struct process){(intptr_t)child.hProcess, (intptr_t)pipe};
    return started;
}

process_state process_read(const process *process, char *byte) {
    DWORD count = 0;
    if (!PeekNamedPipe((HANDLE)process->pipe, NULL, 0, NULL, &count, NULL))
        return PROCESS_ENDED;
    return count > 0 && ReadFile((HANDLE)process->pipe, byte, 1, &count, NULL) ? PROCESS_BYTE : PROCESS_SILENT;
}

void process_stop(const process *process) {
    TerminateProcess((HANDLE)process->handle, EXIT_FAILURE);
    WaitForSingleObject((HANDLE)process->handle, INFINITE);
}

bool process_finish(process *process, const char **crash) {
    HANDLE child = (HANDLE)process->handle;
    DWORD code = EXIT_FAILURE;
    CloseHandle((HANDLE)process->pipe);
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &code);
    CloseHandle(child);
    process->handle = 0;
    *crash = code >= ERROR_SEVERITY_ERROR ? "an unhandled exception" : NULL;
    return code == 0;
}

bool process_run_apart(bool (*work)(void *user, char *text, size_t size), void *user, char *text, size_t size) {
    return work(user, text, size);
}
