#include "play/framing.h"

#include "base/basics.h"

#define MODEL_LENS 55.0f
#define MODEL_MARGIN 1.14f
#define FARTHEST_SUBJECT 8.0f // metres; a camera that circled something further would swing wildly
#define TALLEST 0.6667f       // the aspects that a fitted frame may have
#define WIDEST 2.4f

// What a place for the camera costs, against one that is straight on with the first lens.
#define COST_OF_HIDING_ALL 12.0f
#define COST_OF_A_DEGREE 0.02f
#define COST_OF_A_LENS 0.22f

enum { SAMPLES_ACROSS = 96, SAMPLES_DOWN = 3 }; // close enough to meet a lamp post

// The tightest frustum round some points, for a given direction and slopes. It is known by its four sides.
typedef struct fit {
    vec3s origin, forward;
    vec3s axes[2];     // right and up
    float slopes[2];   // of the sides, along each axis
    float sides[2][2]; // for each axis, how far out the two sides are at the origin's depth
} fit;

static fit fit_start(vec3s origin, vec3s forward, float focal_length, float aspect) {
    camera turned = {0};
    camera_start_walking(&turned, origin, forward);
    vec3s ahead = camera_forward(&turned), right = camera_right(&turned);
    float slope = VIEWFINDER_HALF_FRAME / focal_length;
    return (fit){origin,
                 ahead,
                 {right, glms_vec3_cross(right, ahead)},
                 {slope * fminf(aspect, 1), slope / fmaxf(aspect, 1)},
                 {{-FLT_MAX, -FLT_MAX}, {-FLT_MAX, -FLT_MAX}}};
}

static void fit_add(fit *fit, vec3s point) {
    vec3s offset = glms_vec3_sub(point, fit->origin);
    for (int axis = 0; axis < 2; axis++) {
        float aside = glms_vec3_dot(offset, fit->axes[axis]),
              room = fit->slopes[axis] * glms_vec3_dot(offset, fit->forward);
        fit->sides[axis][0] = fmaxf(fit->sides[axis][0], -aside - room);
        fit->sides[axis][1] = fmaxf(fit->sides[axis][1], aside - room);
    }
}

static float fit_span(const fit *fit, int axis) {
    return fmaxf(fit->sides[axis][0] + fit->sides[axis][1], 1e-6f);
}

static float fit_distance(const fit *fit) {
    return fmaxf(fit_span(fit, 0) / fit->slopes[0], fit_span(fit, 1) / fit->slopes[1]) / 2;
}

static vec3s fit_eye(const fit *fit) {
    vec3s eye = vec_along(fit->origin, fit->forward, -fit_distance(fit));
    for (int axis = 0; axis < 2; axis++)
        eye = vec_along(eye, fit->axes[axis], (fit->sides[axis][1] - fit->sides[axis][0]) / 2);
    return eye;
}

// The aspect at which the points would reach all four sides.
static float fit_aspect(const fit *fit) {
    return glm_clamp(fit_span(fit, 0) / fit_span(fit, 1), TALLEST, WIDEST);
}

static void take(viewfinder *finder, vec3s eye, vec3s forward, float distance, float focal_length, float aspect) {
    viewfinder_place(finder, eye, forward, distance);
    viewfinder_set_lens(finder, focal_length, aspect);
    finder->clearance = 0;
    finder->focus = (vec2s){{0.5f, 0.5f}};
    finder->moved = false;
}

static vec3s right_of(const piece *piece) {
    return glms_vec3_crossn(GLMS_YUP, vec_in(piece->normal));
}

static vec3s up_of(const piece *piece) {
    return glms_vec3_cross(vec_in(piece->normal), right_of(piece));
}

// `x` and `y` run from -1 to 1 over the piece and `margin` round it.
static vec3s point_on(const piece *piece, float x, float y, float margin) {
    return vec_along(vec_along(vec_in(piece->center), right_of(piece), x * (piece->width / 2 + margin)), up_of(piece),
                     y * (piece->height / 2 + margin));
}

static fit fit_piece(const piece *piece, float degrees, float focal_length, float aspect) {
    vec3s forward = glms_vec3_rotate(glms_vec3_negate(vec_in(piece->normal)), glm_rad(degrees), up_of(piece));
    fit fit = fit_start(vec_in(piece->center), forward, focal_length, aspect);
    for (int corner = 0; corner < 4; corner++)
        fit_add(&fit, point_on(piece, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1.5f * piece_margin(piece)));
    return fit;
}

// The samples stand a little off the wall, so that its own pipes and ribs do not count.
static float hidden_share(const sb_world *world, const piece *piece, vec3s eye) {
    int hidden = 0;
    for (int i = 0; i < SAMPLES_ACROSS * SAMPLES_DOWN; i++) {
        div_t at = div(i, SAMPLES_ACROSS);
        vec3s point = point_on(piece, 2 * ((float)at.rem + 0.5f) / SAMPLES_ACROSS - 1,
                               2 * ((float)at.quot + 0.5f) / SAMPLES_DOWN - 1, 0);
        point = vec_along(point, vec_in(piece->normal), fminf(0.3f, 0.3f * fminf(piece->width, piece->height)));
        vec3s way = glms_vec3_sub(eye, point);
        hidden +=
            sb_raycast(world, vec_out(point), vec_out(way), 1.02f * glms_vec3_norm(way), (sb_object){0}).object.id != 0;
    }
    return (float)hidden / (SAMPLES_ACROSS * SAMPLES_DOWN);
}

static float natural_aspect(const piece *piece) {
    float margins = 3 * piece_margin(piece);
    return (piece->width + margins) / (piece->height + margins);
}

void framing_piece(viewfinder *finder, const sb_world *world, const piece *piece, vec3s viewer, float aspect) {
    static const float lenses[] = {40, 30, 23, 18, 14}, angles[] = {0, 10, 20, 35, 45, 52, 58, 63, 68};
    float side = glms_vec3_dot(glms_vec3_sub(viewer, vec_in(piece->center)), right_of(piece)) < 0 ? -1 : 1;
    // A piece that is far longer than the frame, such as a whole train, fills it better from an angle.
    float thinness = natural_aspect(piece) / (aspect > 0 ? aspect : WIDEST), best_angle = thinness > 2.5f ? 58 : 0;
    float least = INFINITY;
    for (int i = 0; i < 2 * LENGTH(angles) * LENGTH(lenses); i++) {
        div_t at = div(i / 2, LENGTH(lenses));
        float angle = angles[at.quot], lens = lenses[at.rem], degrees = angle * (i % 2 ? -side : side);
        float cost =
            COST_OF_A_DEGREE * fabsf(angle - best_angle) + COST_OF_A_LENS * (float)at.rem + 0.1f * (float)(i % 2);
        if (cost >= least)
            continue;
        float shape = aspect > 0 ? aspect : glm_clamp(natural_aspect(piece), TALLEST, angle >= 50 ? 16 / 9.0f : WIDEST);
        fit fit = fit_piece(piece, degrees, lens, shape);
        cost += COST_OF_HIDING_ALL * hidden_share(world, piece, fit_eye(&fit));
        if (cost >= least)
            continue;
        least = cost;
        take(finder, fit_eye(&fit), fit.forward, fit_distance(&fit), lens, shape);
    }
    // From an angle, the middle of the frame is nearer than the middle of the piece.
    sb_hit hit = camera_sight(&finder->camera, world, 0.5f, 0.5f).hit;
    if (hit.object.id && hit.distance > 0 && hit.distance < finder->camera.distance)
        viewfinder_place(finder, finder->camera.eye, camera_forward(&finder->camera), hit.distance);
}

void framing_piece_flat(viewfinder *finder, const piece *piece, float aspect) {
    const float lens = 40;
    aspect = aspect > 0 ? aspect : glm_clamp(natural_aspect(piece), 0.25f, 8);
    fit fit = fit_piece(piece, 0, lens, aspect);
    take(finder, fit_eye(&fit), fit.forward, fit_distance(&fit), lens, aspect);
    finder->clearance = piece->clearance;
}

static fit fit_model(const sb_world *world, vec3s forward, float focal_length, float aspect) {
    const sb_world_info *info = sb_world_get_info(world);
    fit fit = fit_start(glms_vec3_center(vec_in(info->low), vec_in(info->high)), forward, focal_length, aspect);
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *object = sb_object_get_info(world, sb_object_at(world, i));
        const sb_geometry *geometry =
            object && !*object->hidden_note ? sb_object_get_bent_geometry(world, sb_object_at(world, i)) : NULL;
        for (size_t vertex = 0; geometry && vertex < geometry->vertex_count; vertex++) {
            const float *at = geometry->positions + 3 * vertex;
            vec3s turned = glms_quat_rotatev(quat_in(object->pose.rotation), (vec3s){{at[0], at[1], at[2]}});
            fit_add(&fit, glms_vec3_add(turned, vec_in(object->pose.position)));
        }
    }
    return fit;
}

void framing_model(viewfinder *finder, const sb_world *world, vec3s forward, float aspect) {
    if (aspect == 0) {
        fit square = fit_model(world, forward, MODEL_LENS * MODEL_MARGIN, 1);
        aspect = fit_aspect(&square);
    }
    fit fit = fit_model(world, forward, MODEL_LENS * MODEL_MARGIN, aspect);
    take(finder, fit_eye(&fit), fit.forward, fit_distance(&fit), MODEL_LENS, aspect);
}

void framing_player(viewfinder *finder, const sb_world *world, const camera *player, float aspect) {
    sb_hit hit = camera_sight(player, world, 0.5f, 0.5f).hit;
    float distance = player->mode == CAMERA_ORBIT ? player->distance
                     : hit.object.id              ? glm_clamp(hit.distance, 0.3f, FARTHEST_SUBJECT)
                                                  : FARTHEST_SUBJECT;
    float slope = tanf(glm_rad(player->fov / 2)) * fmaxf(player->aspect, 1);
    take(finder, player->eye, camera_forward(player), distance, VIEWFINDER_HALF_FRAME / slope,
         aspect > 0 ? aspect : player->aspect);
}
