// The game's sound: the city, the can, and noises placed round the listener. With no device, or without a file, the
// same calls give silence. SDL_mixer has one device, so open one of these at a time.
#pragma once

#include "sound/voices.h"

#define SOUND_CITY "city.ogg" // the ambience at the start

typedef struct sound sound;

typedef enum sound_effect {
    SOUND_SPLAT,
    SOUND_STEP,
    SOUND_WOOD, // a prop of that material hits something
    SOUND_METAL,
    SOUND_PLASTIC,
    SOUND_EFFECT_COUNT,
} sound_effect;

// Starts SDL's audio and the ambience, from the sounds/ folder inside `assets`. NULL if there is no device, and every
// call below accepts NULL.
sound *sound_open(const char *assets);
void sound_close(sound *sound);

// 0 to 1; it starts at 1.
void sound_set_volume(sound *sound, float volume);
// Changes the ambience to that file of the sounds/ folder, unless it is playing already.
void sound_set_ambience(sound *sound, const char *file);
// Where the ears are, for effects played from now on. Up is +Y.
void sound_listen(sound *sound, sb_vec3 position, sb_vec3 forward);

// Call it every frame. The hiss follows `pressure`, 0 to 1, and stops at 0.
void sound_spray(sound *sound, sb_cap cap, float pressure);
// The same for another painter's can.
void sound_spray_at(sound *sound, sb_cap cap, float pressure, sb_vec3 position);
// Shakes the can once, for about 0.9 s, unless it is rattling already.
void sound_rattle(sound *sound);
// True while the rattle is heard; never without a device.
bool sound_is_rattling(const sound *sound);
// `strength`, 0 to 1, picks a softer or harder variant and sets its loudness.
void sound_play(sound *sound, sound_effect effect, sb_vec3 position, float strength);

// Call it every frame, with the point of the scene's train that is nearest to the ears, and its metres a second.
void sound_set_train(sound *sound, sb_vec3 position, float speed);
void sound_signal_train(sound *sound, train_signal signal);
