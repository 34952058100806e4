// The rules. Two teams of bots ink the ground and each other, and a bot that is covered enough falls and spawns again.
//
// All of the match's state is in the world: the time, and each bot's name, pose and paint. So a save is the whole
// match.
#pragma once

#include <spraybake/spraybake.h>

enum { TEAMS = 2, STEPS_A_SECOND = 30 };

extern const char *const team_names[TEAMS];
extern const sb_color team_colors[TEAMS];

typedef struct match {
    sb_world *world;
    sb_score *score;
    sb_object floor;
    sb_mesh bot_mesh;
    float side;    // of the arena, in metres
    uint32_t bots; // each throws 15 splats a second
    uint32_t spawns;
} match;

match match_start(sb_gl_loader loader, float side, uint32_t bots, float density);
void match_end(match *match);
void match_step(match *match);
// The share of the floor that the team holds, as of the last update of the score.
float match_share(const match *match, int team);
// The team of the bot with this name, or -1 if it is not a bot's.
int match_team_of(const char *name);
