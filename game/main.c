// The game's entry point.
#include "app/game.h"

#define SLEEP_MS 250 // between the frames of a sleeping game, which still watches its recording

static void report(const sb_error *error) {
    fprintf(stderr, "spraybake: %s\n", error->message);
    // Started from a desktop's menu, the game has no terminal for that line to be seen in.
    if (system_from_desktop())
        SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Spraybake", error->message, NULL);
}

static void run(game *game) {
    Uint64 last = SDL_GetPerformanceCounter();
    float seconds = 0;
    while (game_frame(game, seconds)) {
        // The time before the event is not played, or a key that wakes the game would seem to have been held.
        bool woken = game_is_asleep(game) && SDL_WaitEventTimeout(NULL, SLEEP_MS);
        Uint64 now = SDL_GetPerformanceCounter();
        seconds = woken ? 0 : (float)(now - last) / (float)SDL_GetPerformanceFrequency();
        last = now;
    }
}

int main(int count, char **arguments) {
    system_start();
    options options;
    sb_error error;
    if (options_parse(&options, count, arguments, &error) != SB_OK) {
        fprintf(stderr, "spraybake: %s (see --help)\n", error.message);
        return 2;
    }
    if (options.help || options.version) {
        fputs(options.help ? options_usage : "spraybake " SPRAYBAKE_VERSION "\n", stdout);
        return 0;
    }
    // SDL turns SIGTERM into an orderly quit, which closing the terminal deserves too.
    system_end_on_hang_up();
    game game;
    bool opened = game_open(&game, &options, &error) == SB_OK;
    if (opened)
        run(&game);
    else
        report(&error);
    return game_close(&game) && opened ? 0 : 1;
}
