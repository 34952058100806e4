#include "common/piece.h"

#include <cglm/struct.h>
#include <stdio.h>
#include <stdlib.h>

// Lengths are in metres, for a scene of human scale.
#define FIRST_WINDOW 8.0f       // the side of the square that is searched; it doubles while the piece reaches its edge
#define TOUCHING_GAP 0.06f      // paint that is nearer than this is one mark
#define LEAST_LINKING_GAP 0.15f // marks belong together across half the width of the larger, within these two
#define LINKING_GAP 0.45f
#define SEARCH_REACH 1.5f // from the point in sight to the nearest mark
#define NORMAL_REACH 0.35f
#define SMALLEST_PIECE 0.3f

#define SLIGHT_SHARE 0.05f // of the piece so far; a mark with less paint links no others to it
#define MOST_DOUBLINGS 4
#define LEAST_ALPHA 20 // of 255; fainter paint is overspray
#define SEARCH_FOV 20.0f
#define PHOTO_HALF_FOV 25.0f // across the longer side
#define MARGIN 0.09f         // on each side, as a share of the piece's mean size

enum { SIDE = 512, PIXELS = SIDE * SIDE, NORMAL_SAMPLES = 7, OBJECT_STRIDE = 7, CLEARANCE_SAMPLES = 33 };

// Pixels of paint that touch, or several such marks together.
typedef struct mark {
    int left, top, last_column, last_row;
    int first, count; // among the search's `members`
    bool taken;
} mark;

// A square of the wall, seen straight on.
typedef struct search {
    vec3s center, normal, right, up;
    float window, scale;
    float standing; // the viewer's distance from the wall
    mark whole;     // the piece
    int count, mark_count;
    uint8_t rgba[PIXELS][4];
    int members[PIXELS];    // the painted pixels, mark by mark
    mark marks[PIXELS / 4]; // the first is the one in sight
} search;

static vec3s to_vector(sb_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static sb_vec3 from_vector(vec3s v) {
    return (sb_vec3){v.x, v.y, v.z};
}

static vec3s along(vec3s from, vec3s direction, float length) {
    return glms_vec3_add(from, glms_vec3_scale(direction, length));
}

static sb_hit cast(const sb_world *world, vec3s from, vec3s direction) {
    return sb_raycast(world, from_vector(from), from_vector(direction), 1e15f, (sb_object){0});
}

static vec3s mean_normal(const sb_world *world, vec3s eye, sb_hit hit, float reach) {
    vec3s ahead = glms_vec3_normalize(glms_vec3_sub(to_vector(hit.point), eye));
    vec3s side = glms_vec3_normalize(glms_vec3_ortho(ahead)), up = glms_vec3_cross(side, ahead);
    vec3s normals[NORMAL_SAMPLES * NORMAL_SAMPLES], mean = GLMS_VEC3_ZERO_INIT;
    int count = 0;
    for (int i = 0; i < NORMAL_SAMPLES * NORMAL_SAMPLES; i++) {
        // The samples lie on a Fermat spiral, which no regular ribbing can line up with.
        float radius = reach * sqrtf((float)i / (NORMAL_SAMPLES * NORMAL_SAMPLES)), angle = 2.39996f * (float)i;
        vec3s to = along(along(to_vector(hit.point), side, radius * cosf(angle)), up, radius * sinf(angle));
        sb_hit met = cast(world, eye, glms_vec3_sub(to, eye));
        if (!met.object.id || glms_vec3_distance(to_vector(met.point), to) > 4 * reach)
            continue;
        vec3s normal = to_vector(met.normal);
        normals[count] = glms_vec3_dot(normal, ahead) > 0 ? glms_vec3_negate(normal) : normal;
        mean = glms_vec3_add(mean, normals[count++]);
    }
    // A floor or a side wall at the edge is left out.
    vec3s rough = glms_vec3_normalize(mean), wall = glms_vec3_scale(rough, 1e-3f);
    for (int i = 0; i < count; i++)
        if (glms_vec3_dot(normals[i], rough) > 0.7f)
            wall = glms_vec3_add(wall, normals[i]);
    wall = count ? glms_vec3_normalize(wall) : glms_vec3_negate(ahead);
    if (fabsf(wall.y) > 0.98f)
        return glms_vec3_normalize((vec3s){{-1e-3f * ahead.x, wall.y, -1e-3f * ahead.z - 1e-5f}});
    return fabsf(wall.y) < 0.2f ? glms_vec3_normalize((vec3s){{wall.x, 0, wall.z}}) : wall;
}

sb_vec3 piece_wall_normal(const sb_world *world, sb_vec3 eye, sb_hit hit, float reach) {
    return from_vector(mean_normal(world, to_vector(eye), hit, reach));
}

static sb_view straight_view(vec3s center, vec3s normal, float clearance, float span, float fov, int width,
                             int height) {
    float distance = span / 2 / tanf(glm_rad(fov) / 2);
    sb_view view = sb_make_view(width, height);
    view.eye = from_vector(along(center, normal, distance));
    view.target = from_vector(center);
    view.fov = fov;
    view.near_clip = fmaxf(0, distance - clearance);
    return view;
}

static bool is_painted(const search *search, int pixel) {
    return search->rgba[pixel][3] >= LEAST_ALPHA;
}

static int nearest_mark(const search *search) {
    int nearest = -1;
    float least = SEARCH_REACH * search->scale / search->window * SIDE;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        div_t at = div(pixel, SIDE);
        float distance =
            is_painted(search, pixel) ? hypotf((float)at.rem - SIDE / 2.0f, (float)at.quot - SIDE / 2.0f) : INFINITY;
        if (distance < least) {
            least = distance;
            nearest = pixel;
        }
    }
    return nearest;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static void join(mark *into, const mark *added) {
    into->left = least(into->left, added->left);
    into->top = least(into->top, added->top);
    into->last_column = most(into->last_column, added->last_column);
    into->last_row = most(into->last_row, added->last_row);
    into->count += added->count;
}

static int to_pixels(const search *search, float metres) {
    return (int)ceilf(metres * search->scale / search->window * SIDE);
}

static void add_member(search *search, mark *into, int column, int row) {
    search->rgba[row * SIDE + column][3] = 0;
    search->members[search->count++] = row * SIDE + column;
    join(into, &(mark){column, row, column, row, .count = 1});
}

// A flood fill that steps over the smallest gaps.
static void gather_mark(search *search, int seed) {
    int gap = to_pixels(search, TOUCHING_GAP);
    mark *made = &search->marks[search->mark_count++];
    *made = (mark){.left = SIDE, .top = SIDE, .first = search->count};
    add_member(search, made, seed % SIDE, seed / SIDE);
    for (int next = made->first; next < search->count; next++) {
        div_t at = div(search->members[next], SIDE);
        for (int row = most(at.quot - gap, 0); row <= at.quot + gap && row < SIDE; row++)
            for (int column = most(at.rem - gap, 0); column <= at.rem + gap && column < SIDE; column++)
                if (is_painted(search, row * SIDE + column))
                    add_member(search, made, column, row);
    }
}

static int width_of(const mark *mark) {
    return least(mark->last_column - mark->left, mark->last_row - mark->top) + 1;
}

static bool belong_together(const search *search, const mark *a, const mark *b) {
    int apart = most(most(a->left - b->last_column, b->left - a->last_column),
                     most(a->top - b->last_row, b->top - a->last_row));
    int gap = most(to_pixels(search, LEAST_LINKING_GAP), most(width_of(a), width_of(b)) / 2);
    return apart <= least(gap, to_pixels(search, LINKING_GAP));
}

// Starts from the mark at `seed`, and takes in those that belong with it. Slight marks do not widen the search, so a
// trail of scribbles leads nowhere. Returns true if the piece may go on beyond the window.
static bool gather_piece(search *search, int seed) {
    search->count = search->mark_count = 0;
    gather_mark(search, seed);
    for (int pixel = 0; pixel < PIXELS; pixel++)
        if (is_painted(search, pixel))
            gather_mark(search, pixel);
    search->marks[0].taken = true;
    mark core = search->whole = search->marks[0];
    for (bool grown = true; grown;) {
        grown = false;
        for (mark *next = search->marks; next < search->marks + search->mark_count; next++) {
            if (next->taken || !belong_together(search, &core, next))
                continue;
            next->taken = true;
            join(&search->whole, next);
            if ((float)next->count < SLIGHT_SHARE * (float)core.count && 2 * width_of(next) < width_of(&core))
                continue;
            join(&core, next);
            grown = true;
        }
    }
    int gap = to_pixels(search, LINKING_GAP);
    return core.left < gap || core.top < gap || core.last_column >= SIDE - gap || core.last_row >= SIDE - gap;
}

static vec3s point_at(const search *search, float column, float row) {
    return along(along(search->center, search->right, (column / SIDE - 0.5f) * search->window), search->up,
                 (0.5f - row / SIDE) * search->window);
}

static void list_objects(const search *search, const sb_world *world, const sb_view *view, const mark *mark,
                         piece *piece) {
    for (int i = mark->first; i < mark->first + mark->count && piece->object_count < PIECE_MAX_OBJECTS;
         i += OBJECT_STRIDE) {
        div_t at = div(search->members[i], SIDE);
        vec3s eye = to_vector(view->eye);
        vec3s line =
            glms_vec3_normalize(glms_vec3_sub(point_at(search, (float)at.rem + 0.5f, (float)at.quot + 0.5f), eye));
        sb_object met =
            cast(world, along(eye, line, view->near_clip / -glms_vec3_dot(line, search->normal)), line).object;
        int known = 0;
        while (known < piece->object_count && piece->objects[known].id != met.id)
            known++;
        if (met.id && known == piece->object_count)
            piece->objects[piece->object_count++] = met;
    }
}

// The viewer sees the wall, so the space up to where they stand is taken to be free. This looks on from there.
static float find_clearance(const search *search, const sb_world *world, const piece *piece) {
    float clear = INFINITY;
    for (int i = 0; i < CLEARANCE_SAMPLES * CLEARANCE_SAMPLES; i++) {
        div_t at = div(i, CLEARANCE_SAMPLES);
        vec3s point = along(to_vector(piece->center), search->right,
                            piece->width * ((float)at.rem / (CLEARANCE_SAMPLES - 1) - 0.5f));
        point = along(point, search->up, piece->height * ((float)at.quot / (CLEARANCE_SAMPLES - 1) - 0.5f));
        sb_hit hit = cast(world, along(point, search->normal, search->standing), search->normal);
        clear = hit.object.id ? fminf(clear, hit.distance) : clear;
    }
    return search->standing + 0.8f * clear;
}

static float find_drop(const search *search, const sb_world *world, const piece *piece) {
    vec3s front = along(to_vector(piece->center), search->normal, fminf(piece->clearance, search->standing));
    sb_hit hit = cast(world, front, glms_vec3_negate(search->up));
    return hit.object.id ? fmaxf(hit.distance, piece->height / 2) : INFINITY;
}

static sb_result refuse(sb_error *error, sb_result code, const char *cause) {
    snprintf(error->message, sizeof error->message, "%s", cause);
    return error->code = code;
}

static sb_result measure(search *search, sb_world *world, sb_renderer *renderer, piece *found, sb_error *error) {
    sb_view view;
    for (int doublings = 0;; doublings++) {
        search->window = FIRST_WINDOW * search->scale * (float)(1 << doublings);
        view = straight_view(search->center, search->normal, search->standing, search->window, SEARCH_FOV, SIDE, SIDE);
        view.paint_only = true;
        if (sb_render_pixels(renderer, &view, (uint8_t *)search->rgba, error) != SB_OK)
            return error->code;
        int seed = nearest_mark(search);
        if (seed < 0)
            return refuse(error, SB_ERROR_NOT_FOUND, "there is no paint in sight");
        if (!gather_piece(search, seed) || doublings == MOST_DOUBLINGS)
            break;
    }
    float pixel = search->window / SIDE, smallest = SMALLEST_PIECE * search->scale;
    const mark *whole = &search->whole;
    *found = (piece){.center = from_vector(point_at(search, (float)(whole->left + whole->last_column + 1) / 2,
                                                    (float)(whole->top + whole->last_row + 1) / 2)),
                     .normal = from_vector(search->normal),
                     .width = fmaxf(smallest, pixel * (float)(whole->last_column + 1 - whole->left)),
                     .height = fmaxf(smallest, pixel * (float)(whole->last_row + 1 - whole->top))};
    found->clearance = find_clearance(search, world, found);
    found->drop = find_drop(search, world, found);
    for (int i = 0; i < search->mark_count; i++)
        if (search->marks[i].taken)
            list_objects(search, world, &view, &search->marks[i], found);
    return SB_OK;
}

sb_result piece_find(sb_world *world, sb_renderer *renderer, sb_vec3 eye, sb_vec3 direction, piece *found,
                     sb_error *error) {
    sb_hit hit = cast(world, to_vector(eye), to_vector(direction));
    if (!hit.object.id)
        return refuse(error, SB_ERROR_NOT_FOUND, "there is no paint in sight");
    search *search = malloc(sizeof *search);
    if (!search)
        return refuse(error, SB_ERROR_MEMORY, "out of memory");
    // Lengths shrink with a model that is smaller than a room, and grow when the eye is very far away.
    const sb_world_info *info = sb_world_get_info(world);
    search->scale =
        fmaxf(fminf(1, glms_vec3_distance(to_vector(info->low), to_vector(info->high)) / 4), hit.distance / 15);
    search->center = to_vector(hit.point);
    search->normal = mean_normal(world, to_vector(eye), hit, NORMAL_REACH * search->scale);
    search->right = glms_vec3_normalize(glms_vec3_cross(GLMS_YUP, search->normal));
    search->up = glms_vec3_cross(search->normal, search->right);
    search->standing =
        fmaxf(glms_vec3_dot(glms_vec3_sub(to_vector(eye), search->center), search->normal), search->scale);
    sb_result result = measure(search, world, renderer, found, error);
    free(search);
    return result;
}

float piece_margin(const piece *piece) {
    // A long, low piece would be lost in a margin that followed its length.
    return MARGIN * fminf(piece->width + piece->height, 8 * fminf(piece->width, piece->height)) / 2;
}

static vec2s framed_size(const piece *piece) {
    return (vec2s){{piece->width + 2 * piece_margin(piece), piece->height + 2 * piece_margin(piece)}};
}

sb_view piece_view(const piece *piece, int width, int height) {
    vec2s size = framed_size(piece);
    float aspect = (float)width / (float)height;
    float fov = 2 * glm_deg(atanf(tanf(glm_rad(PHOTO_HALF_FOV)) / fmaxf(aspect, 1)));
    float span = fmaxf(size.y, size.x / aspect), slope = tanf(glm_rad(fov) / 2);
    // The near plane cuts the ground too. The frame is raised until its lower edge is above the ground there.
    float lift = fmaxf(0, span / 2 - slope * piece->clearance - 0.9f * piece->drop);
    vec3s normal = to_vector(piece->normal), up = glms_vec3_cross(normal, glms_vec3_crossn(GLMS_YUP, normal));
    return straight_view(along(to_vector(piece->center), up, fminf(lift, (span - piece->height) / 2)), normal,
                         piece->clearance, span, fov, width, height);
}

sb_view piece_fitted_view(const piece *piece, int longest) {
    vec2s size = framed_size(piece);
    float aspect = glm_clamp(size.x / size.y, 0.5f, 4);
    int shortest = (int)fmaxf(1, roundf((float)longest * fminf(aspect, 1 / aspect)));
    return aspect >= 1 ? piece_view(piece, longest, shortest) : piece_view(piece, shortest, longest);
}
