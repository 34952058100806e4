// The game is killed at random moments. Its painting opens again, with all but the last second of it. That second is
// on the game's own clock, which moves a fixed step in each frame, so the machine's speed does not matter.
//
//     test_game_kills [KILLS]
#include "game/player.h"
#include "session/scene_link.h"
#include "support/children.h"
#include "support/props.h"

enum { FRAMES_A_SECOND = 20, MAX_FRAMES = 60, KILLS_A_PAINTING = 8 };

// What the game's process tells after opening, and after each frame.
typedef struct report {
    uint64_t rays, paint; // the second is a hash, and is told after opening alone
} report;

static long wanted_kills = 2;

static void tell(report told) {
    if (write(STDOUT_FILENO, &told, sizeof told) != sizeof told)
        exit(1);
}

// The child's part: it paints for so many frames, with pauses in which the game saves its other state, and quits.
static int play(const char *model, long frames) {
    static game game;
    testing_gl(); // an unloaded driver would seem to have leaked
    options options = {.scene = model, .width = 160, .height = 90, .level.texture_size = 64};
    assert_ok(game_open(&game, &options, &error));
    sb_world *world = game.level.world;
    tell((report){sb_world_get_info(world)->rays, props_hash_paint(world, 0)});
    for (int frame = 0; frame < frames; frame++) {
        if (frame % 45 == 0 || frame % 45 == 33)
            player_button(SDL_BUTTON_LEFT, frame % 45 == 0);
        if (frame % 45 < 33)
            player_point(70 + frame % 20, 35 + frame % 17);
        player_frames(&game, 1);
        tell((report){sb_world_get_info(world)->rays, 0});
    }
    return game_close(&game) ? 0 : 1;
}

typedef struct sitting {
    report reports[MAX_FRAMES + 1];
    int count;
} sitting;

static bool hear(child game, sitting *heard) {
    bool told = heard->count <= MAX_FRAMES &&
                read(game.output, &heard->reports[heard->count], sizeof(report)) == sizeof(report);
    heard->count += told;
    return told;
}

// What is known to be on the disk.
typedef struct saved {
    char *text;
    size_t size; // of its whole lines
    uint64_t rays, paint;
} saved;

// The recording only ever grows, and opens.
static void read_saved(saved *saved, const char *file, sb_world *world) {
    size_t size;
    char *text = children_read(file, &size);
    assert_true(size >= saved->size && (!saved->text || memcmp(text, saved->text, saved->size) == 0));
    free(saved->text);
    saved->text = text;
    saved->size = strrchr(text, '\n') ? (size_t)(strrchr(text, '\n') + 1 - text) : 0;
    painting_source source;
    sb_reset(world);
    assert_ok(painting_read(file, &source, &error));
    sb_replay *replay = source.replay;
    if (replay)
        assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    sb_replay_close(replay);
    saved->rays = sb_world_get_info(world)->rays;
    saved->paint = props_hash_paint(world, 0);
}

static const char *model, *error_file;

// It plays until it has told of `kill_after` frames, and a little longer. With -1 that is before it has opened, and
// past `frames` it is never killed. True if it was.
static bool sit(int frames, int kill_after, const saved *saved, sitting *heard, uint64_t *stream) {
    char number[16];
    snprintf(number, sizeof number, "%d", frames);
    const char *program = BUILD_DIR "/tests/test_game_kills";
    child game = children_start((const char *[]){program, "play", model, number, NULL}, error_file);
    *heard = (sitting){0};
    while (heard->count <= kill_after && hear(game, heard))
        continue;
    bool killed =
        kill_after > frames ? !children_wait(game) : children_kill_soon(game, kill_after < 0 ? 1.5f : 0.2f, stream);
    while (hear(game, heard))
        continue;
    close(game.output);
    if (heard->count > 0) {
        assert_int_equal(heard->reports[0].rays, saved->rays);
        assert_int_equal(heard->reports[0].paint, saved->paint);
    }
    size_t size;
    char *said = children_read(error_file, &size), *rest;
    for (char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, "spraybake: ", 11) == 0 && !strstr(line, "was cut short"))
            testing_fail(__FILE__, __LINE__, "the game said: %s", line);
    free(said);
    return killed;
}

// One kill in ten comes as the game starts, and one as it quits and writes its cache.
static void a_kill_loses_a_second_at_most(void **state) {
    sb_world *world = props_world(64);
    assert_ok(sb_world_load(world, model, &error));
    uint64_t stream = 1, most_rays = 0;
    int most_lost = 0;
    for (long kills = 0; kills < wanted_kills;) {
        char home[32];
        snprintf(home, sizeof home, "home%ld", kills);
        const char *const variables[] = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
        for (int i = 0; i < 3; i++)
            setenv(variables[i], testing_path(home), 1);
        path current = path_format("%s/current", scene_link_gallery(level_scene_name(model).text).text);
        saved saved = {0};
        sitting heard;
        read_saved(&saved, current.text, world);
        for (long end = kills + KILLS_A_PAINTING; kills < end && kills < wanted_kills;) {
            float dice = hash_random(&stream, 0, 1);
            int after = dice < 0.1f ? -1 : (int)hash_random(&stream, 0, MAX_FRAMES);
            kills += sit(dice > 0.9f ? after : MAX_FRAMES, after, &saved, &heard, &stream);
            read_saved(&saved, current.text, world);
            int lost = 0;
            while (lost < heard.count && heard.reports[heard.count - 1 - lost].rays > saved.rays)
                lost++;
            assert_between(lost, 0, FRAMES_A_SECOND);
            most_lost = SDL_max(most_lost, lost);
            most_rays = SDL_max(most_rays, saved.rays);
        }
        assert_false(sit(0, 1, &saved, &heard, &stream));
        assert_int_equal(heard.count, 1);
        free(saved.text);
    }
    assert_true(most_rays > 0);
    print_message("%ld kills; the worst lost %.2f s of painting\n", wanted_kills, (double)most_lost * PLAYER_STEP);
    sb_world_destroy(world);
}

int main(int count, char **arguments) {
    if (count == 4 && strcmp(arguments[1], "play") == 0)
        return play(arguments[2], strtol(arguments[3], NULL, 10));
    wanted_kills = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_kills;
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv("SDL_AUDIODRIVER", "none", 1);
    setenv("MESA_SHADER_CACHE_DIR", BUILD_DIR, 0);
    const char wall[] = "o wall\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
    model = testing_write("wall.obj", wall, strlen(wall));
    error_file = testing_path("errors");
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kill_loses_a_second_at_most)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
