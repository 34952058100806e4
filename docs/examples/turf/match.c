#include "match.h"

#include "check.h"
#include "meshes.h"

#include <math.h>

#define TURN 6.2831853f
#define SPEED 3.0f        // metres a second
#define FATAL_SHARE 0.12f // of a bot's surface, in the other team's ink
#define FALL_SPEED 2.5f   // radians a second

const char *const team_names[TEAMS] = {"orange", "blue"};
const sb_color team_colors[TEAMS] = {0xff6a10, 0x2050f0};

static sb_object place(sb_world *world, sb_mesh mesh, const char *name, sb_pose pose, sb_vec3 scale) {
    sb_object_def def = sb_make_object_def(mesh);
    def.name = name;
    def.pose = pose;
    def.scale = scale;
    sb_object object;
    CHECK(sb_object_add(world, &def, &object, &error));
    return object;
}

static sb_pose standing(float x, float z, float heading) {
    return (sb_pose){{x, 0, z}, {0, sinf(heading / 2), 0, cosf(heading / 2)}};
}

// A reset goes back to the level, and a save does not hold it.
static void build_level(match *match) {
    sb_world *world = match->world;
    float side = match->side;
    const sb_vec3 unscaled = {1, 1, 1};
    match->floor = place(world, meshes_add_floor(world, side), "floor", standing(0, 0, 0), unscaled);
    place(world, meshes_add_fence(world, side / 3), "fence", standing(0, 0, TURN / 8), unscaled);
    sb_mesh block = meshes_add_block(world);
    for (int i = 0; i < 4; i++) {
        float angle = TURN * (float)i / 4, x = sinf(angle) * side, z = cosf(angle) * side;
        place(world, block, "wall", standing(x / 2, z / 2, angle), (sb_vec3){side - 0.3f, 1.6f, 0.3f});
        place(world, block, "crate", standing((x + z / 2) / 4, (z - x / 2) / 4, angle), (sb_vec3){1.4f, 1.4f, 1.4f});
    }
    match->bot_mesh = meshes_add_bot(world);
    sb_end_level(world);
}

match match_start(sb_gl_loader loader, float side, uint32_t bots, float density) {
    match made = {.side = side, .bots = bots};
    sb_world_def def = sb_make_world_def(loader);
    def.density = density;
    def.keep_history = false; // there is no undo, so events are freed once they are baked
    CHECK(sb_world_create(&def, &made.world, &error));
    CHECK(sb_score_create(made.world, team_colors, TEAMS, 0.25f, &made.score, &error));
    build_level(&made);
    return made;
}

void match_end(match *match) {
    sb_score_destroy(match->score);
    sb_world_destroy(match->world);
}

float match_share(const match *match, int team) {
    sb_tally tally = sb_score_get(match->score, match->floor);
    return tally.areas[team] / tally.total;
}

int match_team_of(const char *name) {
    for (int team = 0; team < TEAMS; team++)
        if (strncmp(name, team_names[team], strlen(team_names[team])) == 0)
            return team;
    return -1;
}

// One bot in one step.
typedef struct bot {
    sb_object object;
    uint32_t number, team, step;
    uint32_t random; // the state of its random numbers
    sb_vec3 position;
    float heading, tilt;
} bot;

// From -1 to 1.
static float random_number(bot *bot) {
    uint32_t bits = bot->random += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x21f0aaadu;
    bits = (bits ^ bits >> 15) * 0x735a2d97u;
    return (float)(bits >> 8) / (1 << 23) - 1;
}

static sb_event event_by(const bot *bot, sb_op op) {
    sb_event event = sb_make_event(op);
    event.time = (double)bot->step / STEPS_A_SECOND;
    event.author = bot->number;
    event.object = event.ignore = bot->object;
    event.color = team_colors[bot->team];
    return event;
}

// Every bot has a height of its own, and so a shape of its own, which is freed after it.
static void spawn(match *match, bot *bot, const char *name) {
    float home = bot->team ? 1 : -1, height = 1 + 0.1f * random_number(bot);
    sb_pose pose = standing(0.43f * match->side * home, 0.4f * match->side * random_number(bot), -home * TURN / 4);
    bot->object = place(match->world, match->bot_mesh, name, pose, (sb_vec3){1, height, 1});
    bot->position = pose.position;
    bot->heading = -home * TURN / 4;
    match->spawns++;
}

// It turns about Y to its heading, after tilting back about X.
static void move(match *match, const bot *bot) {
    float s = sinf(bot->heading / 2), c = cosf(bot->heading / 2), back = -sinf(bot->tilt / 2), up = cosf(bot->tilt / 2);
    sb_event event = event_by(bot, SB_OP_MOVE);
    event.pose = (sb_pose){bot->position, {c * back, s * up, -s * back, c * up}};
    CHECK(sb_apply(match->world, &event, &error));
}

static void read_pose(bot *bot, sb_pose pose) {
    sb_quat q = pose.rotation;
    bot->position = pose.position;
    bot->heading = 2 * atan2f(q.y, q.w);
    bot->tilt = 2 * asinf(hypotf(q.x, q.z));
}

// Each leg turns about the hip. The paint stays where it landed on the mesh, however that bends.
static void swing_legs(match *match, const bot *bot) {
    float joints[JOINTS][16], swing = 0.6f * sinf(0.4f * (float)bot->step + (float)bot->number);
    for (int joint = 0; joint < JOINTS; joint++) {
        float angle = joint == JOINT_BODY ? 0 : joint == JOINT_LEFT_LEG ? swing : -swing;
        float s = sinf(angle), c = cosf(angle);
        const float matrix[16] = {1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, HIP_HEIGHT * (1 - c), -HIP_HEIGHT * s, 1};
        memcpy(joints[joint], matrix, sizeof matrix);
    }
    CHECK(sb_bend(match->world, bot->object, (const float *)joints, JOINTS, NULL, 0, &error));
}

// It wanders, and turns away from whatever is just ahead.
static void walk(match *match, bot *bot) {
    sb_vec3 ahead = {sinf(bot->heading), 0, cosf(bot->heading)}, chest = {bot->position.x, 1.15f, bot->position.z};
    if (sb_raycast(match->world, chest, ahead, 1, bot->object).object.id) {
        bot->heading += bot->number & 2 ? 0.4f : -0.4f;
    } else {
        float edge = match->side / 2 - 0.6f;
        bot->position.x = fmaxf(fminf(bot->position.x + ahead.x * SPEED / STEPS_A_SECOND, edge), -edge);
        bot->position.z = fmaxf(fminf(bot->position.z + ahead.z * SPEED / STEPS_A_SECOND, edge), -edge);
        bot->heading += 0.15f * random_number(bot);
    }
    move(match, bot);
    swing_legs(match, bot);
}

static void name_bot(uint32_t number, char name[32]) {
    snprintf(name, 32, "%s_%u", team_names[number % TEAMS], number / TEAMS);
}

// At an enemy that is near and ahead, or else at the ground.
static sb_vec3 aim(const match *match, bot *bot) {
    for (uint32_t other = 1 - bot->team; other < match->bots; other += TEAMS) {
        char name[32];
        name_bot(other, name);
        const sb_object_info *enemy = sb_object_get_info(match->world, sb_object_find(match->world, name));
        if (!enemy)
            continue;
        float x = enemy->pose.position.x - bot->position.x, z = enemy->pose.position.z - bot->position.z;
        if (hypotf(x, z) < 5 && x * sinf(bot->heading) + z * cosf(bot->heading) > 0.8f * hypotf(x, z))
            return (sb_vec3){x + 0.5f * random_number(bot), 0.6f * random_number(bot) - 0.3f, z};
    }
    float heading = bot->heading + 0.5f * random_number(bot);
    return (sb_vec3){sinf(heading), -0.6f + 0.25f * random_number(bot), cosf(heading)};
}

// The nozzle is inside the bot, so the splat ignores it.
static void shoot(match *match, bot *bot) {
    sb_event splat = event_by(bot, SB_OP_SPLAT);
    splat.from = (sb_vec3){bot->position.x, 1.25f, bot->position.z};
    splat.dir = aim(match, bot);
    splat.splat_size = 0.5f;
    splat.range = 7;
    splat.seed = bot->random;
    CHECK(sb_apply(match->world, &splat, &error));
}

// It topples with its ink on it, and leaves a pool of the other team's where it lands.
static void fall(match *match, bot *bot) {
    bot->tilt += FALL_SPEED / STEPS_A_SECOND;
    move(match, bot);
    if (bot->tilt < TURN / 4)
        return;
    sb_event pool = event_by(bot, SB_OP_BALL);
    pool.from = bot->position;
    pool.radius = 0.8f;
    pool.edge = 1;
    pool.color = team_colors[1 - bot->team];
    CHECK(sb_apply(match->world, &pool, &error));
    CHECK(sb_object_remove(match->world, bot->object, &error));
}

// A falling bot still shoots, so the rate of splats stays even.
static void step_bot(match *match, uint32_t number, uint32_t step) {
    char name[32];
    name_bot(number, name);
    bot bot = {.object = sb_object_find(match->world, name),
               .number = number,
               .team = number % TEAMS,
               .step = step,
               .random = step * match->bots + number};
    if (bot.object.id)
        read_pose(&bot, sb_object_get_info(match->world, bot.object)->pose);
    else
        spawn(match, &bot, name);
    if ((step + number / TEAMS) % 2 == 0)
        shoot(match, &bot);
    sb_tally ink = sb_score_get(match->score, bot.object);
    if (bot.tilt > 0 || ink.areas[1 - bot.team] > FATAL_SHARE * ink.total)
        fall(match, &bot);
    else
        walk(match, &bot);
}

// The step's first event comes before any bot spawns, so that no bot is part of the level.
void match_step(match *match) {
    uint32_t step = (uint32_t)lround(sb_world_get_info(match->world)->time * STEPS_A_SECOND) + 1;
    sb_event tick = sb_make_event(SB_OP_STROKE);
    tick.time = (double)step / STEPS_A_SECOND;
    CHECK(sb_apply(match->world, &tick, &error));
    for (uint32_t number = 0; number < match->bots; number++)
        step_bot(match, number, step);
    CHECK(sb_update(match->world, &error));
    CHECK(sb_score_update(match->score, false, &error));
}
