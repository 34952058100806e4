#include "physics/collide.h"

#define MAX_CLIPPED (2 * HULL_MAX_SIDES + 2)
#define SEAM_DEPTH 0.004f // a hull this shallow in a triangle's plane slides over its edges
#define AXIS_BIAS 0.0005f // an axis must beat the earlier ones by this, so that resting faces keep theirs
#define SAME_PLACE 0.01f

static int axis_count(const hull *a, const hull *b) {
    return a->face_count + b->face_count + a->edge_count * b->edge_count;
}

// The faces of `b`, those of `a`, then each pair of edges. False where the edges are parallel.
static bool axis_at(const hull *a, const hull *b, int index, vec3s *axis) {
    int pair = index - b->face_count - a->face_count;
    if (pair < 0)
        *axis = index < b->face_count ? b->normals[index] : a->normals[index - b->face_count];
    else
        *axis = glms_vec3_cross(a->edges[pair / b->edge_count], b->edges[pair % b->edge_count]);
    float length = glms_vec3_norm(*axis);
    if (length < 1e-3f)
        return false;
    *axis = glms_vec3_scale(*axis, 1 / length);
    return true;
}

// How far `a` is ahead of `b` along the axis, and how far behind it.
static void gaps_along(const hull *a, const hull *b, vec3s axis, float gaps[2]) {
    float a_low, a_high, b_low, b_high;
    hull_span(a, axis, &a_low, &a_high);
    hull_span(b, axis, &b_low, &b_high);
    gaps[0] = a_low - b_high;
    gaps[1] = b_low - a_high;
}

// The axis of the widest gap, pointing towards `a`. False if that is wider than `margin`.
static bool find_normal(const hull *a, const hull *b, float margin, vec3s *normal) {
    float widest = -FLT_MAX;
    for (int i = 0; i < axis_count(a, b); i++) {
        vec3s axis;
        float gaps[2];
        if (!axis_at(a, b, i, &axis))
            continue;
        gaps_along(a, b, axis, gaps);
        float gap = glm_max(gaps[0], gaps[1]);
        if (gap > margin)
            return false;
        if (gap > widest + AXIS_BIAS) {
            widest = gap;
            *normal = gaps[0] > gaps[1] ? axis : glms_vec3_negate(axis);
        }
        if (i == 0 && b->sides == 0 && gap > -SEAM_DEPTH)
            break;
    }
    return widest > -FLT_MAX;
}

// Keeps the part of the polygon on the side of the plane that `inward` points to.
static int clip(vec3s *polygon, int count, vec3s origin, vec3s inward) {
    vec3s kept[MAX_CLIPPED];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= MAX_CLIPPED; i++) {
        vec3s from = polygon[i], to = polygon[(i + 1) % count];
        float start = glms_vec3_dot(glms_vec3_sub(from, origin), inward);
        float end = glms_vec3_dot(glms_vec3_sub(to, origin), inward);
        if (start >= 0)
            kept[kept_count++] = from;
        if ((start >= 0) != (end >= 0))
            kept[kept_count++] = glms_vec3_lerp(from, to, start / (start - end));
    }
    memcpy(polygon, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

// Keeps the part of the polygon that lies over the outline, seen along `axis`.
static int clip_to_outline(vec3s *polygon, int count, const vec3s *outline, int outline_count, vec3s axis) {
    vec3s winding = glms_vec3_cross(glms_vec3_sub(outline[1], outline[0]), glms_vec3_sub(outline[2], outline[1]));
    if (glms_vec3_dot(winding, axis) < 0)
        axis = glms_vec3_negate(axis);
    for (int i = 0; i < outline_count && count > 0; i++) {
        vec3s edge = glms_vec3_sub(outline[(i + 1) % outline_count], outline[i]);
        count = clip(polygon, count, outline[i], glms_vec3_cross(axis, edge));
    }
    return count;
}

static float best_facing(const hull *hull, vec3s direction) {
    float best = -1;
    for (int i = 0; i < hull->face_count; i++)
        best = glm_max(best, glms_vec3_dot(hull->normals[i], direction));
    return best;
}

// The face's corners if it is turned at least `facing` towards `direction` and reaches `level` along it; else none.
static int leading_face(const hull *hull, int face, vec3s direction, float facing, float level, vec3s *corners) {
    if (glms_vec3_dot(hull->normals[face], direction) < facing)
        return 0;
    int count = hull_face(hull, face, corners);
    for (int i = 0; i < count; i++)
        if (glms_vec3_dot(corners[i], direction) >= level)
            return count;
    return 0;
}

static void add_contact(contact_set *set, contact contact) {
    if (set->count == COLLIDE_MAX_CONTACTS)
        collide_thin(set, COLLIDE_MAX_CONTACTS / 4);
    set->items[set->count++] = contact;
}

// Lays the near faces of `other` over those of `base`, along `axis`, which points from `base` to `other`.
static void overlay_faces(const hull *base, const hull *other, vec3s axis, vec3s normal, float margin,
                          contact_set *set) {
    float base_top, other_bottom, unused;
    hull_span(base, axis, &unused, &base_top);
    hull_span(other, axis, &other_bottom, &unused);
    for (int i = 0; i < base->face_count; i++) {
        vec3s outline[HULL_MAX_SIDES], polygon[MAX_CLIPPED];
        int outline_count = leading_face(base, i, axis, 0.3f, other_bottom - margin, outline);
        for (int j = 0; outline_count > 0 && j < other->face_count; j++) {
            int count = leading_face(other, j, glms_vec3_negate(axis), 0, -base_top - margin, polygon);
            count = clip_to_outline(polygon, count, outline, outline_count, axis);
            for (int k = 0; k < count; k++) {
                float height = glms_vec3_dot(glms_vec3_sub(polygon[k], outline[0]), base->normals[i]);
                float gap = height / glms_vec3_dot(axis, base->normals[i]);
                if (gap <= margin)
                    add_contact(set, (contact){polygon[k], normal, gap});
            }
        }
    }
}

void collide_contacts(const hull *a, const hull *b, float margin, contact_set *set) {
    vec3s normal = GLMS_YUP;
    if (!find_normal(a, b, margin, &normal))
        return;
    vec3s reverse = glms_vec3_negate(normal);
    if (best_facing(b, normal) + 1e-3f >= best_facing(a, reverse))
        overlay_faces(b, a, normal, normal, margin, set);
    else
        overlay_faces(a, b, reverse, normal, margin, set);
}

static float difference(const contact *a, const contact *b) {
    return glms_vec3_distance(a->position, b->position) + 0.5f * glms_vec3_distance(a->normal, b->normal);
}

void collide_thin(contact_set *set, int limit) {
    contact *items = set->items;
    float novelty[COLLIDE_MAX_CONTACTS]; // the difference from the nearest one kept
    int next = 0, kept = 0;
    for (int i = 0; i < set->count; i++) {
        novelty[i] = FLT_MAX;
        if (items[i].gap < items[next].gap)
            next = i;
    }
    while (next < set->count && kept < limit) {
        contact chosen = items[next];
        items[next] = items[kept];
        novelty[next] = novelty[kept];
        items[kept++] = chosen;
        float best = 0;
        next = set->count;
        for (int i = kept; i < set->count; i++) {
            novelty[i] = glm_min(novelty[i], difference(&items[i], &chosen));
            float worth = novelty[i] / (SAME_PLACE + glm_max(items[i].gap, 0));
            if (novelty[i] > SAME_PLACE && worth > best) {
                best = worth;
                next = i;
            }
        }
    }
    set->count = kept;
}

// When the hulls meet and part along the axes seen so far, as shares of the move.
typedef struct sweep_interval {
    float enter, leave, widest;
    vec3s enter_normal, widest_normal;
} sweep_interval;

// False if the gap along `normal` stays open for the whole move.
static bool narrow_interval(sweep_interval *sweep_interval, vec3s normal, float gap, vec3s move) {
    float closing = -glms_vec3_dot(move, normal);
    if (gap > 0 && (closing < 1e-6f || gap - closing >= COLLIDE_MARGIN))
        return false;
    if (gap > sweep_interval->widest + 1e-5f) {
        sweep_interval->widest = gap;
        sweep_interval->widest_normal = normal;
    }
    if (gap > 0 && (gap - COLLIDE_MARGIN) / closing > sweep_interval->enter) {
        sweep_interval->enter = (gap - COLLIDE_MARGIN) / closing;
        sweep_interval->enter_normal = normal;
    } else if (gap <= 0 && closing < 0) {
        sweep_interval->leave = glm_min(sweep_interval->leave, gap / closing);
    }
    return true;
}

bool collide_sweep(const hull *a, vec3s move, const hull *b, impact *impact) {
    sweep_interval sweep_interval = {.enter = -FLT_MAX, .leave = 1, .widest = -FLT_MAX};
    for (int i = 0; i < axis_count(a, b); i++) {
        vec3s axis;
        float gaps[2];
        if (!axis_at(a, b, i, &axis))
            continue;
        gaps_along(a, b, axis, gaps);
        if (!narrow_interval(&sweep_interval, axis, gaps[0], move) ||
            !narrow_interval(&sweep_interval, glms_vec3_negate(axis), gaps[1], move))
            return false;
    }
    if (sweep_interval.enter == -FLT_MAX) {
        *impact = (struct impact){0, sweep_interval.widest_normal, -sweep_interval.widest};
        return glms_vec3_dot(move, sweep_interval.widest_normal) < -1e-6f;
    }
    *impact = (struct impact){glm_max(sweep_interval.enter, 0), sweep_interval.enter_normal, 0};
    return sweep_interval.enter < sweep_interval.leave;
}
