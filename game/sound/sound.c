#include "sound/sound.h"

#include "base/basics.h"
#include "base/folders.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { RATTLE_CHANNEL, RESERVED_CHANNELS, CHANNELS = 24 };
enum { STRENGTHS = 2, TAKES = 3, BUFFER_FRAMES = 1024 };
enum { CHUNKS = HISS_CAPS + TRAIN_SIGNAL_COUNT + 4 + SOUND_EFFECT_COUNT * STRENGTHS * TAKES };

#define FULL_VOLUME_METRES 2.0f // further off, an effect fades with distance
#define VOLUME_STEP (1 / (0.05f * HISS_RATE))

struct sound {
    path folder, ambience_file;
    Mix_Music *ambience;
    Mix_Chunk *chunks[CHUNKS]; // all that were loaded
    int chunk_count;
    Mix_Chunk *press, *release, *rattle;
    Mix_Chunk *effects[SOUND_EFFECT_COUNT][STRENGTHS][TAKES];
    int last_take[SOUND_EFFECT_COUNT];
    unsigned random;
    sb_vec3 ears, right;

    train_voice train;

    // Written by the game, read by the audio thread.
    _Atomic float volume, pressure;
    _Atomic sb_cap cap, other_cap;
    _Atomic float other_pressure, other_sides[2];

    // The audio thread's own.
    hiss hiss, other_hiss;
    float other_gains[2];
    float gain;
};

// NaN gives 0.
static float unit_range(float value) {
    return fminf(1, fmaxf(0, value));
}

// Adds the hiss to what the mixer made, and applies the volume to both.
static void finish_mix(void *user, Uint8 *stream, int bytes) {
    sound *sound = user;
    int16_t *samples = (int16_t *)stream;
    float volume = sound->volume, pressure = sound->pressure;
    sb_cap cap = sound->cap, other_cap = sound->other_cap;
    float other_pressure = sound->other_pressure, other_sides[] = {sound->other_sides[0], sound->other_sides[1]};
    for (size_t i = 0; i < (size_t)bytes / sizeof *samples; i += 2) {
        sound->gain += fminf(VOLUME_STEP, fmaxf(-VOLUME_STEP, volume - sound->gain));
        float spray = hiss_next(&sound->hiss, cap, pressure);
        float sides[] = {0.85f * spray, spray}; // the can is in the right hand
        train_voice_next(&sound->train, sides);
        float other = hiss_next(&sound->other_hiss, other_cap, other_pressure);
        for (size_t side = 0; side < 2; side++) {
            sound->other_gains[side] +=
                fminf(VOLUME_STEP, fmaxf(-VOLUME_STEP, other_sides[side] - sound->other_gains[side]));
            sides[side] += other * sound->other_gains[side];
            float mixed = ((float)samples[i + side] + sides[side]) * sound->gain * sound->gain;
            samples[i + side] = (int16_t)fminf(INT16_MAX, fmaxf(INT16_MIN, mixed));
        }
    }
}

// NULL if the file is missing.
static Mix_Chunk *load(sound *sound, const char *name) {
    return sound->chunks[sound->chunk_count++] = Mix_LoadWAV(path_format("%s/%s.wav", sound->folder.text, name).text);
}

static voices_sample load_sample(sound *sound, const char *name) {
    const Mix_Chunk *chunk = load(sound, name);
    return chunk ? (voices_sample){(const int16_t *)chunk->abuf, chunk->alen / (2 * sizeof(int16_t))}
                 : (voices_sample){0};
}

static void load_all(sound *sound) {
    static const char *const hisses[HISS_CAPS] = {"hiss_skinny",    "hiss_medium", "hiss_fat", "hiss_calligraphy",
                                                  "hiss_super_fat", "roller",      "marker",   "mop"};
    static const char *const signals[TRAIN_SIGNAL_COUNT] = {"train_horn", "train_doors", "train_lever"};
    static const char *const effects[SOUND_EFFECT_COUNT] = {"splat", "step", "wood", "metal", "plastic"};
    for (int i = 0; i < HISS_CAPS; i++)
        sound->hiss.loops[i].sample = sound->other_hiss.loops[i].sample = load_sample(sound, hisses[i]);
    for (int i = 0; i < TRAIN_SIGNAL_COUNT; i++)
        sound->train.signals[i] = load_sample(sound, signals[i]);
    sound->train.rolling = load_sample(sound, "train_rolling");
    sound->press = load(sound, "press");
    sound->release = load(sound, "release");
    sound->rattle = load(sound, "rattle");
    for (int effect = 0; effect < SOUND_EFFECT_COUNT; effect++)
        for (int hard = 0; hard < STRENGTHS; hard++)
            for (int take = 0; take < TAKES; take++)
                sound->effects[effect][hard][take] =
                    load(sound, path_format("%s_%s_%d", effects[effect], hard ? "hard" : "soft", take + 1).text);
}

void sound_set_ambience(sound *sound, const char *file) {
    if (!sound || strcmp(sound->ambience_file.text, file) == 0)
        return;
    sound->ambience_file = path_format("%s", file);
    Mix_HaltMusic();
    Mix_FreeMusic(sound->ambience);
    sound->ambience = Mix_LoadMUS(path_format("%s/%s", sound->folder.text, file).text);
    if (sound->ambience)
        Mix_FadeInMusic(sound->ambience, -1, 400);
}

sound *sound_open(const char *assets) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return NULL;
    sound *sound = calloc(1, sizeof *sound);
    // No change of format is allowed: finish_mix counts on this one, and resampling would break the loops' joins.
    if (!sound || Mix_OpenAudioDevice(HISS_RATE, AUDIO_S16SYS, 2, BUFFER_FRAMES, NULL, 0) != 0) {
        free(sound);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return NULL;
    }
    sound->volume = 1;
    sound->right.x = 1;
    Mix_AllocateChannels(CHANNELS);
    Mix_ReserveChannels(RESERVED_CHANNELS);
    sound->folder = path_format("%s/sounds", assets);
    load_all(sound);
    Mix_SetPostMix(finish_mix, sound);
    sound_set_ambience(sound, SOUND_CITY);
    return sound;
}

void sound_close(sound *sound) {
    if (!sound)
        return;
    Mix_HaltMusic();
    Mix_HaltChannel(-1);
    Mix_SetPostMix(NULL, NULL);
    Mix_FreeMusic(sound->ambience);
    for (int i = 0; i < sound->chunk_count; i++)
        Mix_FreeChunk(sound->chunks[i]);
    Mix_CloseAudio();
    Mix_Quit();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(sound);
}

void sound_set_volume(sound *sound, float volume) {
    if (sound)
        sound->volume = unit_range(volume);
}

void sound_listen(sound *sound, sb_vec3 position, sb_vec3 forward) {
    if (!sound)
        return;
    sound->ears = position;
    float level = hypotf(forward.x, forward.z);
    if (level > 0)
        sound->right = (sb_vec3){-forward.z / level, 0, forward.x / level};
}

// `pan` runs from -1, left, to 1. With every channel busy the chunk is dropped: cutting another off would click.
static void play_panned(Mix_Chunk *chunk, float loudness, float pan) {
    int channel = RESERVED_CHANNELS;
    while (channel < CHANNELS && Mix_Playing(channel))
        channel++;
    if (!chunk || channel == CHANNELS)
        return;
    float left = sqrtf(unit_range((1 - pan) / 2)), right = sqrtf(unit_range((1 + pan) / 2));
    Mix_SetPanning(channel, (Uint8)(255 * loudness * left), (Uint8)(255 * loudness * right));
    Mix_PlayChannel(channel, chunk, 0);
}

void sound_spray(sound *sound, sb_cap cap, float pressure) {
    if (!sound)
        return;
    pressure = unit_range(pressure);
    if ((pressure > 0) != (sound->pressure > 0) && !sb_cap_touches(cap))
        play_panned(pressure > 0 ? sound->press : sound->release, 0.5f + 0.5f * pressure, 0.15f);
    sound->cap = cap;
    sound->pressure = pressure;
}

void sound_rattle(sound *sound) {
    if (!sound || !sound->rattle || sound_is_rattling(sound))
        return;
    Mix_SetPanning(RATTLE_CHANNEL, 190, 255);
    Mix_PlayChannel(RATTLE_CHANNEL, sound->rattle, 0);
}

bool sound_is_rattling(const sound *sound) {
    return sound && Mix_Playing(RATTLE_CHANNEL);
}

// Returns the pan of a sound at `position`.
static float locate(const sound *sound, sb_vec3 position, float *distance) {
    sb_vec3 away = {position.x - sound->ears.x, position.y - sound->ears.y, position.z - sound->ears.z};
    *distance = hypotf(hypotf(away.x, away.z), away.y);
    return 0.9f * (away.x * sound->right.x + away.z * sound->right.z) / fmaxf(*distance, 0.3f);
}

void sound_play(sound *sound, sound_effect effect, sb_vec3 position, float strength) {
    if (!sound)
        return;
    strength = unit_range(strength);
    float distance, pan = locate(sound, position, &distance);
    float loudness = (0.2f + 0.8f * strength) * unit_range(FULL_VOLUME_METRES / fmaxf(distance, 0.3f));
    // Any take but the last one.
    int step = 1 + (int)(random_share(&sound->random) * (TAKES - 1));
    int take = sound->last_take[effect] = cycle(sound->last_take[effect], step, TAKES);
    play_panned(sound->effects[effect][strength > 0.5f][take], loudness, pan);
}

void sound_spray_at(sound *sound, sb_cap cap, float pressure, sb_vec3 position) {
    if (!sound)
        return;
    sound->other_pressure = unit_range(pressure);
    if (!(pressure > 0))
        return;
    float distance, pan = locate(sound, position, &distance), loudness = unit_range(1 / fmaxf(distance, 1));
    sound->other_cap = cap;
    sound->other_sides[0] = loudness * sqrtf(unit_range((1 - pan) / 2));
    sound->other_sides[1] = loudness * sqrtf(unit_range((1 + pan) / 2));
}

void sound_set_train(sound *sound, sb_vec3 position, float speed) {
    if (!sound)
        return;
    float distance, pan = locate(sound, position, &distance);
    if (!isfinite(distance + speed))
        return;
    sound->train.distance = distance;
    sound->train.pan = pan;
    sound->train.speed = speed;
}

void sound_signal_train(sound *sound, train_signal signal) {
    if (sound)
        sound->train.asked[signal]++;
}
