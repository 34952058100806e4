// spraybake-cli: picks the command, and turns its outcome into an exit status.
#include "bench/bench.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "common/driver.h"
#include "common/system.h"

#include <errno.h>
#include <stdio.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_CALL };

static bool run_bench(const options *options) {
    bench_run(options->group, options->json);
    return true;
}

static const command commands[] = {
    {"bake", "SCENE RECORDING --out DIR [OPTION...]", "Bake a recording into PNGs, model.glb and scene.glb", 2,
     OPTIONS_CANVAS | OPTIONS_PAINTING | OPTIONS_EXPORT, bake_run},
    {"render", "SCENE RECORDING --out FILE.png|.mp4|.webp [OPTION...]",
     "Draw a painting, as a picture, numbered frames, or a video at its own speed", 2,
     OPTIONS_CANVAS | OPTIONS_PAINTING | OPTIONS_PICTURE, render_run},
    {"photo", "SCENE RECORDING --out FILE.png [OPTION...]", "Take a straight-on photo of one piece", 2,
     OPTIONS_CANVAS | OPTIONS_PAINTING | OPTIONS_PHOTO, photo_run},
    {"time-lapse", "SCENE RECORDING --out FILE.mp4|.webp [OPTION...]", "Show a painting being made, as a short video",
     2, OPTIONS_CANVAS | OPTIONS_PAINTING | OPTIONS_TIME_LAPSE, time_lapse_run},
    {"inspect", "SCENE [OPTION...]", "List a scene's objects, clips and warnings", 1, OPTIONS_CANVAS | OPTIONS_REPORT,
     inspect_run},
    {"serve", "SCENE RECORDING [OPTION...]", "Keep one painting for several painters, and print its invitation", 2,
     OPTIONS_CANVAS | OPTIONS_SERVE, serve_run},
    {"join", "SCENE INVITATION --out RECORDING [OPTION...]", "Play a recording to a server, and fetch its painting", 2,
     OPTIONS_PAINTING | OPTIONS_JOIN, join_run},
    {"bench", "[OPTION...]", "Measure rays, frames, memory and files on this machine", 0,
     OPTIONS_BENCH | OPTIONS_REPORT, run_bench},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_usage(FILE *stream) {
    fputs("Usage: spraybake-cli COMMAND ...\n\nBakes and draws Spraybake's paintings, with no display.\n", stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "\n  %s %s\n      %s\n", commands[i].name, commands[i].usage, commands[i].summary);
    fputs("\nSCENE is a model file, 'alley' or 'yard'. COMMAND --help lists a command's options,\n"
          "and --version gives the release. The exit status is 0 for success, 1 for bad\n"
          "input or a failure, and 2 for a wrong call.\n",
          stream);
}

static int run_command(const command *command, int count, char **arguments) {
    options options;
    if (!options_read(&options, command, count, arguments)) {
        fprintf(stderr, "Try 'spraybake-cli %s --help'.\n", command->name);
        return STATUS_WRONG_CALL;
    }
    if (options.help) {
        options_print_help(command);
        return STATUS_DONE;
    }
    driver_avoid_faults();
    console_catch_interrupts();
    console_print_progress_lines(options.progress);
    return command->run(&options) ? STATUS_DONE : STATUS_FAILED;
}

static int run(int count, char **arguments) {
    const char *word = arguments[0];
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(word, commands[i].name) == 0)
            return run_command(&commands[i], count, arguments);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_usage(stdout);
        return STATUS_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        printf("spraybake-cli %s\n", sb_version());
        return STATUS_DONE;
    }
    console_say("'%s' is not a command", word);
    fputs("Try 'spraybake-cli --help'.\n", stderr);
    return STATUS_WRONG_CALL;
}

int main(int argc, char **argv) {
    system_start();
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_WRONG_CALL;
    }
    int status = run(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    console_say("standard output: %s", strerror(errno));
    return STATUS_FAILED;
}
