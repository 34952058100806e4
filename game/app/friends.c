#include "app/friends.h"

#include "app/tools.h"

#define EASING 0.06f      // seconds, about the time between presences
#define LEAP 3.0f         // metres beyond which a figure jumps, and does not glide
#define STEP_LENGTH 0.75f // metres
#define NAME_WIDTH 170.0f

_Static_assert((int)EFFECTS_MAX_FIGURES == (int)PROTOCOL_MAX_PAINTERS, "each painter has a figure");

protocol_presence friends_describe_player(const game *game) {
    const game_player *player = &game->player;
    const sb_grip *grip = &player->hand.grip;
    const physics *physics = game->level.physics;
    const sb_object_info *held =
        physics ? sb_object_get_info(game->level.world, physics_get_state(physics)->held) : NULL;
    camera camera = player->camera;
    camera_end_steady(&camera);
    protocol_presence presence = {.shown = true,
                                  .on_foot = camera.mode != CAMERA_ORBIT,
                                  .eye = vec_out(camera.eye),
                                  .look = vec_out(camera_forward(&camera)),
                                  .nozzle = grip->nozzle,
                                  .aim = grip->aim,
                                  .color = grip->color,
                                  .cap = grip->cap,
                                  .pressure = player->press,
                                  .scale = grip->scale,
                                  .held = held ? held->index + 1 : 0,
                                  .train.turn = game->session.friends.train_turn};
    physics_timetable timetable;
    if (physics && game->session.friends.driving && physics_get_timetable(physics, &timetable))
        presence.train = (protocol_train){
            presence.train.turn, true, timetable.phase, timetable.leg, timetable.seconds, timetable.doors_seconds};
    return presence;
}

static sb_color coat_of(uint32_t author) {
    static const sb_color coats[] = {0xe8b32a, 0xd8503c, 0x3f8fd8, 0x58b35a, 0x9a62c9, 0xe8802e, 0x36b5b0, 0xe072a4};
    return coats[author % LENGTH(coats)];
}

// True while it is on its way.
static bool move_figure(effects_figure *figure, float *walked, const visit_painter *painter, float seconds) {
    const protocol_presence *presence = &painter->presence;
    effects_figure was = *figure;
    bool leaps = !was.shown || was.coat != coat_of(painter->author) ||
                 glms_vec3_distance(was.eye, vec_in(presence->eye)) > LEAP * fmaxf(presence->scale, 1);
    float share = leaps ? 1 : 1 - expf(-seconds / EASING);
    *figure = (effects_figure){
        .shown = presence->shown && presence->scale > 0,
        .on_foot = presence->on_foot,
        .carrying = presence->held,
        .eye = glms_vec3_lerp(was.eye, vec_in(presence->eye), share),
        .look = glms_vec3_normalize(glms_vec3_lerp(was.look, vec_in(presence->look), share)),
        .nozzle = glms_vec3_lerp(was.nozzle, vec_in(presence->nozzle), share),
        .aim = vec_in(presence->aim),
        .coat = coat_of(painter->author),
        .color = presence->color,
        .cap = presence->cap,
        .pressure = presence->pressure,
        .scale = presence->scale,
        .reach = glm_lerp(was.reach, presence->pressure > 0 ? 1 : 0, presence->pressure > 0 ? share : share / 8),
    };
    float step = leaps ? 0 : hypotf(figure->eye.x - was.eye.x, figure->eye.z - was.eye.z);
    *walked = fmodf(*walked + step, 2 * STEP_LENGTH);
    float swing = 0.3f * sinf(GLM_PIf * *walked / STEP_LENGTH) * glm_clamp_zo(step / fmaxf(seconds, 1e-3f));
    figure->stride = glm_lerp(was.stride, swing, share);
    float moved = glms_vec3_distance(figure->eye, was.eye) + glms_vec3_distance(figure->nozzle, was.nozzle);
    return figure->shown != was.shown || figure->color != was.color || figure->pressure > 0 ||
           moved > 1e-4f * figure->scale || glms_vec3_distance(figure->look, was.look) > 1e-3f;
}

static void place_stencil(game *game, int index, uint32_t author) {
    game_friends *friends = &game->session.friends;
    sb_author_info info = sb_author_get_info(game->level.world, author);
    const painting_image *image = painting_find_image(&game->painting, info.stencil_image);
    if (!image)
        return;
    sb_error error;
    if (friends->stencils[index].image != image->number)
        friends->stencils[index].cut =
            effects_set_figure_stencil(game->level.effects, index, image->png, image->size, &error) == SB_OK;
    friends->stencils[index].image = image->number;
    friends->figures[index].stencil_pose = info.stencil_pose;
    if (friends->stencils[index].cut)
        friends->figures[index].stencil_size = (vec2s){{info.stencil_width, info.stencil_height}};
}

// Whoever last worked the train drives it. Until somebody has, that is the painter with the lowest number.
static const protocol_train *find_driver(game *game, const visit *visit) {
    game_friends *friends = &game->session.friends;
    uint32_t uses = physics_get_state(game->level.physics)->train_uses, highest = friends->train_turn;
    const visit_painter *driver = NULL;
    for (const visit_painter *other = visit->others; other < visit->others + visit->other_count; other++) {
        const protocol_train *train = &other->presence.train;
        highest = SDL_max(highest, train->turn);
        if (train->driving && (!driver || train->turn > driver->presence.train.turn ||
                               (train->turn == driver->presence.train.turn && other->author < driver->author)))
            driver = other;
    }
    if (uses != friends->train_uses)
        friends->train_turn = highest + 1;
    friends->train_uses = uses;
    uint32_t turn = driver ? driver->presence.train.turn : 0;
    // A newcomer leaves the train to whoever is driving it.
    bool keeps = turn == friends->train_turn && friends->driving && driver && visit->welcome.author < driver->author;
    if (visit->caught_up)
        friends->driving = !driver || friends->train_turn > turn || keeps;
    return driver && !friends->driving ? &driver->presence.train : NULL;
}

static void share_physics(game *game, const visit *visit) {
    game_friends *friends = &game->session.friends;
    const protocol_train *train = find_driver(game, visit);
    sb_object held[PROTOCOL_MAX_PAINTERS];
    physics_company company = {.held = held, .follows_train = !friends->driving};
    for (int i = 0; i < visit->other_count; i++)
        if (visit->others[i].presence.held)
            held[company.held_count++] = sb_object_at(game->level.world, visit->others[i].presence.held - 1);
    // With no driver to follow, it is unlike any that could come.
    physics_timetable news = {.seconds = -1}, last = friends->timetable;
    if (train)
        news = (physics_timetable){train->phase, train->leg, train->seconds, train->doors_seconds};
    if (train && (!friends->shared || news.phase != last.phase || news.leg != last.leg ||
                  news.seconds != last.seconds || news.doors_seconds != last.doors_seconds))
        company.timetable = &news;
    friends->timetable = news;
    if (!physics_share(game->level.physics, &company))
        notices_add(&game->notices, NOTICE_HINT, "Somebody else picked that up first");
}

// One voice is enough: that of the nearest can that sprays.
static void play_hiss(game *game) {
    const effects_figure *figures = game->session.friends.figures, *nearest = NULL;
    vec3s ears = game->player.camera.eye;
    for (const effects_figure *figure = figures; figure < figures + EFFECTS_MAX_FIGURES; figure++)
        if (figure->shown && figure->pressure > 0 &&
            (!nearest || glms_vec3_distance(figure->nozzle, ears) < glms_vec3_distance(nearest->nozzle, ears)))
            nearest = figure;
    if (!nearest) {
        sound_spray_at(game->sound, SB_CAP_FAT, 0, vec_out(ears));
        return;
    }
    vec3s away = glms_vec3_divs(glms_vec3_sub(nearest->nozzle, ears), camera_scale(&game->player.camera));
    sound_spray_at(game->sound, nearest->cap, nearest->pressure, vec_out(glms_vec3_add(ears, away)));
}

bool friends_update(game *game, float seconds) {
    game_friends *friends = &game->session.friends;
    const visit *visit = company_shares(&game->company) ? &game->company.client->visit : NULL;
    bool moved = false;
    for (int i = 0; i < EFFECTS_MAX_FIGURES; i++) {
        if (visit && i < visit->other_count) {
            moved |= move_figure(&friends->figures[i], &friends->walked[i], &visit->others[i], seconds);
            place_stencil(game, i, visit->others[i].author);
        } else {
            moved |= friends->figures[i].shown;
            friends->figures[i].shown = false;
            friends->stencils[i].image = 0;
        }
    }
    play_hiss(game);
    if (game->level.physics && visit)
        share_physics(game, visit);
    else if (game->level.physics && friends->shared)
        physics_share(game->level.physics, &(physics_company){0});
    friends->shared = visit;
    if (!visit) {
        friends->driving = false;
        friends->train_turn = 0;
        friends->train_uses = game->level.physics ? physics_get_state(game->level.physics)->train_uses : 0;
    }
    return moved;
}

void friends_draw_names(const game *game) {
    draw *draw = game->interface.draw;
    rect screen = draw_screen(draw);
    const visit *visit = company_shares(&game->company) ? &game->company.client->visit : NULL;
    for (int i = 0; visit && i < visit->other_count; i++) {
        const effects_figure *figure = &game->session.friends.figures[i];
        vec3s above = figure->on_foot ? vec_along(figure->eye, GLMS_YUP, 0.22f)
                                      : vec_along(figure->nozzle, GLMS_YUP, 0.05f * figure->scale);
        vec2s seen;
        if (!figure->shown || !camera_project(&game->player.camera, above, &seen) || fabsf(seen.x - 0.5f) > 0.6f ||
            fabsf(seen.y - 0.5f) > 0.6f)
            continue;
        const char *name = visit->others[i].name;
        float width = fminf(draw_text_width(draw, THEME_STRONG, name), NAME_WIDTH);
        rect tag = {seen.x * screen.width - width / 2 - 15, seen.y * screen.height - 20, width + 30, 20};
        draw_box(draw, tag, 10, THEME_GLASS);
        draw_box(draw, rect_around(tag.x + 11, rect_middle(tag), 4), 4, rgba_solid(figure->coat));
        theme_clipped_text(draw, tag.x + 20, rect_middle(tag), THEME_STRONG, name, NAME_WIDTH + 1);
    }
}
