// Listens to the real mix, which SDL's disk driver writes to a file. The tests wait for samples, never for the clock.
#include "support/testing.h"

#include "sound/sound.h"
#include "sound/voices.h"

#include <SDL.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ASSETS SOURCE_DIR "/assets"

enum { SECOND = HISS_RATE, LEFT = 0, RIGHT = 1 };

// Figures for a stretch of the mix, with full scale as 1.
typedef struct heard {
    double energy[2], rms, peak;
    double brightness; // the RMS of the steps between samples, over that of the samples
} heard;

static const char *mix_path;

static sound *open_on_disk(const char *assets) {
    mix_path = testing_path("mix.raw");
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", mix_path, 1);
    setenv("SDL_DISKAUDIODELAY", "1", 1);
    sound *sound = sound_open(assets);
    assert_non_null(sound);
    return sound;
}

static long mixed_frames(void) {
    struct stat status;
    assert_int_equal(stat(mix_path, &status), 0);
    return status.st_size / 4;
}

static long wait_for(long frames) {
    long end = mixed_frames() + frames;
    while (mixed_frames() < end)
        SDL_Delay(1);
    return end;
}

static heard measure(long start, long end) {
    FILE *file = fopen(mix_path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 4 * start, SEEK_SET), 0);
    heard heard = {0};
    double steps = 0, last = 0;
    for (long i = start; i < end; i++) {
        int16_t frame[2];
        assert_int_equal(fread(frame, sizeof frame, 1, file), 1);
        double left = frame[LEFT] / 32768.0, right = frame[RIGHT] / 32768.0;
        heard.energy[LEFT] += left * left;
        heard.energy[RIGHT] += right * right;
        heard.peak = fmax(heard.peak, fmax(fabs(left), fabs(right)));
        steps += (right - last) * (right - last);
        last = right;
    }
    fclose(file);
    heard.rms = sqrt(heard.energy[RIGHT] / (double)(end - start));
    heard.brightness = sqrt(steps / fmax(heard.energy[RIGHT], 1e-12));
    return heard;
}

// From frame `start` until `frames` after now.
static heard listen_from(long start, long frames) {
    return measure(start, wait_for(frames));
}

// Exactly this many frames, however far the mixer runs on while the test is held up.
static heard listen_after(long pause, long frames) {
    long end = wait_for(pause + frames);
    return measure(end - frames, end);
}

static heard listen_once_steady(void) {
    return listen_after(SECOND / 2, SECOND / 2);
}

// With every file but the city's, so that nothing masks the rest.
static sound *open_without_city(void) {
    const char *folder = testing_path("quiet"), *sounds = testing_path("quiet/sounds");
    if (mkdir(folder, 0700) == 0 && mkdir(sounds, 0700) == 0) {
        glob_t files;
        assert_int_equal(glob(ASSETS "/sounds/*.wav", 0, NULL, &files), 0);
        for (size_t i = 0; i < files.gl_pathc; i++) {
            char link[4096];
            snprintf(link, sizeof link, "%s%s", sounds, strrchr(files.gl_pathv[i], '/'));
            assert_int_equal(symlink(files.gl_pathv[i], link), 0);
        }
        globfree(&files);
    }
    sound *sound = open_on_disk(folder);
    wait_for(SECOND / 4);
    return sound;
}

static heard play(sound *sound, sound_effect effect, sb_vec3 position, float strength) {
    long start = mixed_frames();
    sound_play(sound, effect, position, strength);
    return listen_from(start, 5 * SECOND / 4);
}

static void spraying_is_louder_than_the_city_and_volume_scales_both(void **state) {
    sound *sound = open_on_disk(ASSETS);
    assert_between(listen_once_steady().rms, 0.005, 0.04);
    sound_spray(sound, SB_CAP_MEDIUM, 1);
    heard loud = listen_once_steady();
    assert_between(loud.rms, 0.08, 0.13);
    assert_between(loud.peak, 0, 0.9);
    sound_set_volume(sound, 0.5f);
    assert_between(listen_once_steady().rms / loud.rms, 0.2, 0.3);
    sound_set_volume(sound, 0);
    assert_true(listen_once_steady().peak == 0);
    sound_close(sound);
}

static void the_roller_the_pens_and_a_footstep_stand_out_from_the_city(void **state) {
    sound *sound = open_on_disk(ASSETS);
    double city = listen_after(SECOND / 2, 2 * SECOND).rms;
    for (sb_cap cap = SB_CAP_ROLLER; cap <= SB_CAP_MOP; cap++) {
        sound_spray(sound, cap, 1);
        assert_between(20 * log10(listen_once_steady().rms / city), 8, 20);
    }
    sound_close(sound);
    // A walker's foot is 1.6 m from their ears, and comes down every 0.44 seconds.
    sound = open_without_city();
    long start = mixed_frames();
    sound_play(sound, SOUND_STEP, (sb_vec3){0, -1.6f, 0}, 0.49f);
    double step = sqrt(listen_from(start, SECOND).energy[RIGHT] / (0.44 * SECOND));
    assert_between(20 * log10(step / city), 5, 14);
    sound_close(sound);
}

static void another_painters_can_is_heard_from_its_side_and_fades_with_distance(void **state) {
    sound *sound = open_without_city();
    sound_spray_at(sound, SB_CAP_FAT, 1, (sb_vec3){2, 0, 0});
    heard near = listen_once_steady();
    assert_between(near.rms, 0.02, 0.1);
    assert_true(near.energy[RIGHT] > 5 * near.energy[LEFT]);
    sound_spray_at(sound, SB_CAP_FAT, 1, (sb_vec3){8, 0, 0});
    assert_between(listen_once_steady().rms / near.rms, 0.2, 0.3);
    sound_spray_at(sound, SB_CAP_FAT, 0, (sb_vec3){8, 0, 0});
    assert_true(listen_once_steady().peak == 0);
    sound_close(sound);
}

static void the_hiss_follows_cap_and_pressure_and_stops(void **state) {
    sound *sound = open_without_city();
    sound_spray(sound, SB_CAP_SKINNY, 1);
    heard skinny = listen_once_steady();
    sound_spray(sound, SB_CAP_FAT, 1);
    heard fat = listen_once_steady();
    sound_spray(sound, SB_CAP_FAT, 0.2f);
    heard gentle = listen_once_steady();
    assert_between(fat.rms / skinny.rms, 1.3, 2);
    assert_between(skinny.brightness / fat.brightness, 1.3, 3);
    assert_between(gentle.rms / fat.rms, 0.1, 0.5);
    assert_between(gentle.brightness / fat.brightness, 0.4, 0.9);
    sound_spray(sound, SB_CAP_FAT, 0);
    assert_true(listen_once_steady().peak == 0);
    sound_close(sound);
}

// With loops of one constant value, whatever changes in the output is the envelope's doing.
static void the_hiss_never_jumps(void **state) {
    static const int16_t high[] = {10000, 10000}, low[] = {-10000, -10000};
    hiss hiss = {.loops = {[SB_CAP_SKINNY] = {.sample = {high, 1}}, [SB_CAP_FAT] = {.sample = {low, 1}}}};
    const float pressures[] = {1, 1, 0.1f, 1, 0, 0, 0, 0.5f, 0};
    float last = 0, loudest = 0;
    for (int i = 0; i < 9 * SECOND / 10; i++) {
        int part = i / (SECOND / 10);
        float sample = hiss_next(&hiss, part == 0 || part == 7 ? SB_CAP_SKINNY : SB_CAP_FAT, pressures[part]);
        assert_between(sample - last, -700, 700);
        loudest = fmaxf(loudest, fabsf(sample));
        last = sample;
    }
    assert_near(loudest, 10000, 100);
}

static void every_effect_is_heard_from_its_side(void **state) {
    sound *sound = open_without_city();
    sound_listen(sound, (sb_vec3){5, 1, 0}, (sb_vec3){1, -0.5f, 0}); // so +Z is to the right
    for (sound_effect effect = 0; effect < SOUND_EFFECT_COUNT; effect++) {
        heard right = play(sound, effect, (sb_vec3){5, 1, 2}, 1), left = play(sound, effect, (sb_vec3){5, 1, -2}, 0.3f);
        assert_between(right.peak, 0.2, 0.7);
        assert_between(right.energy[RIGHT] / right.energy[LEFT], 10, 30);
        assert_between(left.energy[LEFT] / left.energy[RIGHT], 10, 30);
        assert_between(left.peak / right.peak, 0.3, 0.6);
    }
    double near = play(sound, SOUND_WOOD, (sb_vec3){6, 1, 0}, 1).peak;
    assert_between(play(sound, SOUND_WOOD, (sb_vec3){15, 1, 0}, 1).peak / near, 0.1, 0.3);
    sound_close(sound);
}

static void the_rattle_is_heard_and_ends(void **state) {
    sound *sound = open_without_city();
    long start = mixed_frames();
    sound_rattle(sound);
    assert_between(listen_from(start, 3 * SECOND / 2).peak, 0.3, 0.6);
    assert_false(sound_is_rattling(sound));
    sound_close(sound);
}

static void use_everything(sound *sound) {
    sound_set_volume(sound, 1);
    sound_listen(sound, (sb_vec3){0}, (sb_vec3){0, 1, 0});
    sound_spray(sound, SB_CAP_FAT, 1);
    sound_rattle(sound);
    sound_play(sound, SOUND_METAL, (sb_vec3){0}, 1);
    assert_false(sound_is_rattling(sound));
}

static void missing_files_give_silence(void **state) {
    sound *sound = open_on_disk(testing_path("nowhere"));
    use_everything(sound);
    assert_true(listen_from(0, SECOND / 2).peak == 0);
    sound_close(sound);
}

static void no_device_gives_silence(void **state) {
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", testing_path("nowhere/mix.raw"), 1);
    sound *sound = sound_open(ASSETS);
    assert_null(sound);
    use_everything(sound);
    sound_close(sound);
}

static void a_train_is_heard_from_afar_and_grows_as_it_comes(void **state) {
    (void)state;
    sound *sound = open_without_city();
    sound_set_train(sound, (sb_vec3){-80, 0, 0}, 9);
    heard far = listen_after(SECOND, SECOND);
    sound_set_train(sound, (sb_vec3){4, 0, 0}, 9);
    heard near = listen_after(SECOND, SECOND);
    assert_true(far.energy[LEFT] > 10 * far.energy[RIGHT] && near.energy[RIGHT] > 10 * near.energy[LEFT]);
    assert_between(sqrt(near.energy[RIGHT] / far.energy[LEFT]), 8, 20);
    assert_between(near.brightness / far.brightness, 1.5, 100);
    assert_between(near.rms, 0.07, 0.13);
    sound_set_train(sound, (sb_vec3){80, 0, 0}, 0);
    assert_true(listen_after(SECOND, SECOND / 4).peak == 0);
    long start = mixed_frames();
    sound_signal_train(sound, TRAIN_SIGNAL_HORN);
    assert_between(listen_from(start, SECOND).peak, 0.05, 0.2);
    wait_for(2 * SECOND);
    sound_set_ambience(sound, "train_rolling.wav");
    assert_between(listen_once_steady().rms, 0.07, 0.13);
    sound_close(sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spraying_is_louder_than_the_city_and_volume_scales_both),
        cmocka_unit_test(the_hiss_follows_cap_and_pressure_and_stops),
        cmocka_unit_test(the_roller_the_pens_and_a_footstep_stand_out_from_the_city),
        cmocka_unit_test(the_hiss_never_jumps),
        cmocka_unit_test(another_painters_can_is_heard_from_its_side_and_fades_with_distance),
        cmocka_unit_test(every_effect_is_heard_from_its_side),
        cmocka_unit_test(the_rattle_is_heard_and_ends),
        cmocka_unit_test(a_train_is_heard_from_afar_and_grows_as_it_comes),
        cmocka_unit_test(missing_files_give_silence),
        cmocka_unit_test(no_device_gives_silence),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    SDL_Quit();
    return failures;
}
