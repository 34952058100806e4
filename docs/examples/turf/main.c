// A turf war between bots, with its own window and renderer.
#include "check.h"
#include "draw.h"

#include <SDL.h>
#include <unistd.h>

enum { WIDTH = 800, HEIGHT = 560 };

static const char usage[] =
    "usage: turf [--large] [--density N] [--load FILE] [--save FILE] [--seconds N [--picture FILE.png]]\n"
    "  --large    a 60 x 60 m arena, with 240 splats a second\n"
    "  --density  texels a metre; 32 by default\n"
    "  --load     go on with a saved match\n"
    "  --save     where to save it: with S, or after the seconds. L loads it again\n"
    "  --seconds  play that long with no window, as fast as possible, and print the score\n"
    "  --picture  draw the arena after that\n";

typedef struct options {
    bool large;
    const char *density, *load, *save, *seconds, *picture;
} options;

static bool read_options(char **words, options *given) {
    for (; *words; words++) {
        const char **value = strcmp(*words, "--load") == 0      ? &given->load
                             : strcmp(*words, "--density") == 0 ? &given->density
                             : strcmp(*words, "--save") == 0    ? &given->save
                             : strcmp(*words, "--seconds") == 0 ? &given->seconds
                             : strcmp(*words, "--picture") == 0 ? &given->picture
                                                                : NULL;
        if (strcmp(*words, "--large") == 0)
            given->large = true;
        else if (value && words[1])
            *value = *++words;
        else
            return false;
    }
    return given->seconds ? strspn(given->seconds, "0123456789") == strlen(given->seconds) : !given->picture;
}

// Of the whole process. A software driver keeps the paint there too.
static double resident_megabytes(void) {
    char text[100] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const char *second_number = file && fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    if (file)
        fclose(file);
    return second_number ? strtod(second_number, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20) : 0;
}

// Waiting makes the score exact.
static void report(const match *match) {
    const sb_world_info *info = sb_world_get_info(match->world);
    CHECK(sb_score_update(match->score, true, &error));
    printf("%.0f s: %s %.4f%%, %s %.4f%%; %u spawns, %.1f MB of paint, %.1f MB in all\n", info->time, team_names[0],
           100 * match_share(match, 0), team_names[1], 100 * match_share(match, 1), match->spawns,
           (double)info->paint_bytes / (1 << 20), resident_megabytes());
    fflush(stdout);
}

static void play_without_window(match *match, const options *given) {
    for (long second = 0, seconds = strtol(given->seconds, NULL, 10); second < seconds; second++) {
        if (second > 0 && second % 60 == 0)
            report(match);
        for (int step = 0; step < STEPS_A_SECOND; step++)
            match_step(match);
    }
    report(match);
    if (given->save)
        CHECK(sb_save_to_file(match->world, false, given->save, &error));
    if (given->picture) {
        draw_match(match, WIDTH, HEIGHT);
        draw_save_picture(given->picture, WIDTH, HEIGHT);
    }
}

// A save that cannot be loaded changes nothing, so the match goes on.
static void press(match *match, SDL_Keycode key, const char *path) {
    sb_error error;
    if ((key == SDLK_s && sb_save_to_file(match->world, false, path, &error) != SB_OK) ||
        (key == SDLK_l && sb_load_from_file(match->world, path, &error) != SB_OK))
        fprintf(stderr, "turf: %s\n", error.message);
    else if (key == SDLK_s || key == SDLK_l)
        report(match);
}

static void play_in_window(match *match, SDL_Window *window, const char *path) {
    for (;;) {
        Uint64 start = SDL_GetTicks64();
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return;
            if (event.type == SDL_KEYDOWN)
                press(match, event.key.keysym.sym, path);
        }
        match_step(match);
        draw_match(match, WIDTH, HEIGHT);
        SDL_GL_SwapWindow(window);
        Uint64 taken = SDL_GetTicks64() - start;
        if (taken < 1000 / STEPS_A_SECOND)
            SDL_Delay((Uint32)(1000 / STEPS_A_SECOND - taken));
    }
}

int main(int argc, char **argv) {
    options given = {.density = "32"};
    if (argc < 1 || !read_options(argv + 1, &given)) {
        fputs(usage, stderr);
        return 2;
    }
    if (given.seconds) {
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // or Ctrl+C would become an event that nothing reads
    }
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Turf war: S saves, L loads", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        fprintf(stderr, "turf: %s\n", SDL_GetError());
        return 1;
    }
    sb_gl_loader loader = (sb_gl_loader)(void (*)(void))SDL_GL_GetProcAddress;
    match match = match_start(loader, given.large ? 60 : 14, given.large ? 16 : 8, strtof(given.density, NULL));
    draw_start();
    if (given.load)
        CHECK(sb_load_from_file(match.world, given.load, &error));
    if (given.seconds)
        play_without_window(&match, &given);
    else
        play_in_window(&match, window, given.save ? given.save : "turf.save");
    match_end(&match);
    SDL_Quit();
    return 0;
}
