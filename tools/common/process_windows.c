#include "common/process.h"

#include "common/system.h"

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

// `input` becomes its stdin, and may be NULL.
static bool spawn(process *process, const char *program, const char *const *arguments, HANDLE input) {
    char line[LINE_SIZE] = "";
    errno = E2BIG;
    for (; *arguments; arguments++)
        if (!add_quoted(line, *arguments))
            return false;
    STARTUPINFOA start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK, .hStdInput = input};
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
        *process = (struct process){(intptr_t)child.hProcess, (intptr_t)pipe, 0, false};
    return started;
}

bool process_start(process *process, const char *const *arguments) {
    char program[LINE_SIZE];
    snprintf(program, sizeof program, "%s.exe", arguments[0]);
    return spawn(process, program, arguments, NULL);
}

// Windows's own search would also try the working folder, which may be one that was downloaded.
static bool find_program(const char *name, char program[SYSTEM_PATH_SIZE]) {
    char folders[LINE_SIZE];
    const char *listed = getenv("PATH");
    if (!system_program_path(program))
        return false;
    snprintf(folders, sizeof folders, "%.*s;%s", (int)(system_file_name(program) - program), program,
             listed ? listed : "");
    DWORD length = SearchPathA(folders, name, ".exe", SYSTEM_PATH_SIZE, program, NULL);
    errno = ENOENT;
    return length > 0 && length < SYSTEM_PATH_SIZE;
}

bool process_start_fed(process *process, const char *const *arguments) {
    char program[SYSTEM_PATH_SIZE];
    HANDLE theirs, ours;
    if (!find_program(arguments[0], program))
        return false;
    errno = EMFILE;
    if (!CreatePipe(&theirs, &ours, NULL, 1 << 20))
        return false;
    SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    bool started = spawn(process, program, arguments, theirs);
    CloseHandle(theirs);
    if (started)
        *process = (struct process){process->handle, process->pipe, (intptr_t)ours, true};
    else
        CloseHandle(ours);
    return started;
}

bool process_write(const process *process, const void *bytes, size_t size) {
    DWORD count = 0;
    return WriteFile((HANDLE)process->input, bytes, (DWORD)size, &count, NULL) && count == size;
}

void process_end_input(const process *process) {
    CloseHandle((HANDLE)process->input);
}

process_state process_read(const process *process, char *byte) {
    DWORD count = 0;
    if (!PeekNamedPipe((HANDLE)process->pipe, NULL, 0, NULL, &count, NULL))
        return PROCESS_ENDED;
    // A fed process is only read while its end is awaited.
    if (count == 0 && process->fed)
        Sleep(1);
    return count > 0 && ReadFile((HANDLE)process->pipe, byte, 1, &count, NULL) ? PROCESS_BYTE : PROCESS_SILENT;
}

// One that has no event yet has only just started, and has written nothing.
void process_stop(const process *process) {
    char name[64];
    snprintf(name, sizeof name, SYSTEM_INTERRUPT_EVENT, (unsigned long)GetProcessId((HANDLE)process->handle));
    HANDLE event = OpenEventA(EVENT_MODIFY_STATE, FALSE, name);
    if (!event || !SetEvent(event))
        TerminateProcess((HANDLE)process->handle, EXIT_FAILURE);
    if (event)
        CloseHandle(event);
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
