// Plays the animation clips of the open scene, and poses it at a moment of one.
#pragma once

#include "session/painting.h"

// In place of a clip's number. A model then has its still pose, and a place plays all of its clips.
#define CLIP_PLAYER_DEFAULT (-1)

typedef struct clip_player {
    level *level;
    int count, chosen;
    double time; // seconds into the chosen clip. While a place plays them all, it never wraps
    bool playing;
    bool place; // the scene is one to walk in, so a clip leaves alone whatever it does not drive
} clip_player;

// A place starts to play. A model stands paused, as its painting's last event left it.
void clip_player_start(clip_player *player, const painting *painting, bool place);
void clip_player_update(clip_player *player, float seconds);

// `clip` may be CLIP_PLAYER_DEFAULT. It starts from its beginning, playing or paused as before.
void clip_player_choose(clip_player *player, int clip);
// The next clip, or with -1 the one before.
void clip_player_cycle(clip_player *player, int step);
// In the still pose, these three first choose clip 0. The last two pause.
void clip_player_toggle_pause(clip_player *player);
void clip_player_seek(clip_player *player, float share);
void clip_player_step(clip_player *player, int steps);

path clip_player_name(const clip_player *player, int clip);
// Of the chosen clip, or of a place's longest; 0 in the still pose.
float clip_player_duration(const clip_player *player);
// Seconds, from 0 to that duration.
float clip_player_position(const clip_player *player);
