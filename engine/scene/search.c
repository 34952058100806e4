#include "scene/search.h"

// A line along the edge between two triangles must hit one of them.
#define EDGE_SLACK 1e-6

typedef struct line {
    vec3s from, direction, inverse;
    float range;
} line;

typedef struct cast {
    line line; // in the world; it comes first, so that a cast is a query for line_touches
    const scene *scene;
    line_filter filter;
    uint32_t object, triangle;
    vec3s weights;
} cast;

static line line_make(vec3s from, vec3s direction, float range) {
    line made = {.from = from, .direction = direction, .range = range};
    for (int i = 0; i < 3; i++)
        made.inverse.raw[i] = 1 / (fabsf(direction.raw[i]) < 1e-20f ? 1e-20f : direction.raw[i]);
    return made;
}

static inline bool line_touches(const void *query, const box *bounds) {
    const line *line = query;
    float enter = 0, leave = line->range;
    for (int i = 0; i < 3; i++) {
        float slack = 1e-6f * (fabsf(bounds->low.raw[i]) + fabsf(bounds->high.raw[i])) + 1e-12f;
        float low = (bounds->low.raw[i] - slack - line->from.raw[i]) * line->inverse.raw[i];
        float high = (bounds->high.raw[i] + slack - line->from.raw[i]) * line->inverse.raw[i];
        enter = glm_max(enter, glm_min(low, high));
        leave = glm_min(leave, glm_max(low, high));
    }
    return enter <= leave * 1.000001f;
}

// a · (b × c), in double: a small triangle may be far away.
static double volume(vec3s a, vec3s b, vec3s c) {
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

// Shortens the line to the triangle, if it meets it.
static bool meet(line *line, const clusters *mesh, uint32_t triangle, vec3s *weights) {
    vec3s corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = glms_vec3_sub(mesh->positions[mesh->triangles[triangle][i]], line->from);
    double shares[3], sum = 0;
    for (int i = 0; i < 3; i++)
        sum += shares[i] = volume(line->direction, corners[(i + 1) % 3], corners[(i + 2) % 3]);
    if (sum == 0 || shares[0] / sum < -EDGE_SLACK || shares[1] / sum < -EDGE_SLACK || shares[2] / sum < -EDGE_SLACK)
        return false;
    double distance = volume(corners[0], corners[1], corners[2]) / sum;
    if (distance < 0 || distance > line->range)
        return false;
    line->range = (float)distance;
    *weights = v3((float)(shares[0] / sum), (float)(shares[1] / sum), (float)(shares[2] / sum));
    return true;
}

// Along any line, the point's own shell is met first from its front, and the others first from their backs.
uint32_t search_enclosing_shell(const shape *shape, const clusters *posed, vec3s point) {
    enum { MOST_MET = 64 };
    struct {
        uint32_t shell;
        float distance; // where it is first met
        bool front;
    } met[MOST_MET];
    const uint32_t *shells = shape->topology.shells;
    if (!shells)
        return 0;
    const line whole = line_make(point, v3(0.2673f, 0.8018f, 0.5345f), FLT_MAX);
    size_t count = 0;
    bvh_walk walk;
    bvh_start(&walk, &posed->tree, line_touches, &whole);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, line_touches, &whole));)
        for (const uint32_t *t = posed->tree.items + leaf->first; t < posed->tree.items + leaf->first + leaf->count;
             t++) {
            line cut = whole;
            if (!shells[*t] || !meet(&cut, posed, *t, &(vec3s){0}))
                continue;
            size_t at = 0;
            while (at < count && met[at].shell != shells[*t])
                at++;
            if (at == MOST_MET || (at < count && met[at].distance <= cut.range))
                continue;
            const uint32_t *v = posed->triangles[*t];
            vec3s face = v3_face(posed->positions[v[0]], posed->positions[v[1]], posed->positions[v[2]]);
            met[at].shell = shells[*t];
            met[at].distance = cut.range;
            met[at].front = (glms_vec3_dot(face, whole.direction) < 0) != posed->mirrored;
            count += at == count;
        }
    size_t nearest = count;
    for (size_t i = 0; i < count; i++)
        nearest = met[i].front && (nearest == count || met[i].distance < met[nearest].distance) ? i : nearest;
    return nearest < count ? met[nearest].shell : 0;
}

static void cast_at_object(void *query, uint32_t index) {
    cast *cast = query;
    const object *object = cast->scene->objects.items[index];
    uint32_t group = cast->filter.ignored_group;
    if (index == cast->filter.ignored || (group && object->info.group == group) || !scene_object_is_shown(object) ||
        ~scene_object_flags(object) & cast->filter.flags)
        return;
    const clusters *posed = bend_clusters(object, object->bend);
    if (!posed)
        return;
    const bvh *tree = &posed->tree;
    line local = line_make(pose_local_point(&object->pose, cast->line.from),
                           pose_local_direction(&object->pose, cast->line.direction), cast->line.range);
    uint32_t enclosing = search_enclosing_shell(object->shape, posed, local.from);
    bvh_walk walk;
    bvh_start(&walk, tree, line_touches, &local);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, line_touches, &local));)
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++)
            if (!topology_is_passed(&object->shape->topology, tree->items[i], enclosing) &&
                meet(&local, posed, tree->items[i], &cast->weights))
                cast->object = index, cast->triangle = tree->items[i];
    cast->line.range = local.range;
}

uint32_t search_line(const scene *scene, vec3s from, vec3s direction, float range, line_filter filter, sb_hit *hit) {
    cast cast = {.line = line_make(from, direction, range), .scene = scene, .filter = filter, .object = SCENE_NONE};
    dynamic_bvh_search(&scene->bvh, line_touches, cast_at_object, &cast);
    if (cast.object == SCENE_NONE)
        return SCENE_NONE;
    const object *object = scene->objects.items[cast.object];
    const surface *surface = &object->shape->surface;
    const vec3s *positions = bend_clusters(object, object->bend)->positions;
    const uint32_t *corners = surface->mesh.triangles[cast.triangle];
    vec3s face = v3_face(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    face = object->bend && object->bend->mirrored ? glms_vec3_negate(face) : face;
    *hit = (sb_hit){.distance = cast.line.range,
                    .point = v3_out(v3_step(from, direction, cast.line.range)),
                    .normal = v3_out(pose_direction(&object->pose, v3_unit(face))),
                    .triangle = cast.triangle};
    for (int i = 0; i < 3; i++) {
        vec2s uv = surface->paint_uvs[surface->mesh.triangles[cast.triangle][i]];
        hit->u += uv.x * cast.weights.raw[i];
        hit->v += uv.y * cast.weights.raw[i];
    }
    return cast.object;
}

typedef struct ball {
    vec3s center;
    float radius;
} ball;

typedef struct ball_search {
    ball ball; // first, as above
    const scene *scene;
    sb_vec3 *corners;
    uint32_t count, capacity, ignored;
} ball_search;

static inline bool ball_touches(const void *query, const box *bounds) {
    const ball *ball = query;
    vec3s nearest = glms_vec3_minv(glms_vec3_maxv(ball->center, bounds->low), bounds->high);
    return glms_vec3_distance2(nearest, ball->center) <= ball->radius * ball->radius;
}

static void collect_triangles(void *query, uint32_t index) {
    ball_search *search = query;
    const object *object = search->scene->objects.items[index];
    const clusters *mesh =
        scene_object_is_shown(object) && index != search->ignored ? bend_clusters(object, object->bend) : NULL;
    if (!mesh)
        return;
    ball local = {pose_local_point(&object->pose, search->ball.center), search->ball.radius};
    bvh_walk walk;
    bvh_start(&walk, &mesh->tree, ball_touches, &local);
    for (const bvh_node *leaf; search->count < search->capacity && (leaf = bvh_next(&walk, ball_touches, &local));)
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count && search->count < search->capacity; i++) {
            const uint32_t *vertices = mesh->triangles[walk.tree->items[i]];
            box bounds = box_empty();
            for (int c = 0; c < 3; c++)
                bounds = box_add(bounds, mesh->positions[vertices[c]]);
            if (!ball_touches(&local, &bounds))
                continue;
            for (int c = 0; c < 3; c++)
                search->corners[3 * search->count + (uint32_t)c] =
                    v3_out(pose_point(&object->pose, mesh->positions[vertices[c]]));
            search->count++;
        }
}

uint32_t search_ball(const scene *scene, vec3s center, float radius, uint32_t ignored, sb_vec3 *corners,
                     uint32_t capacity) {
    ball_search search = {{center, radius}, scene, corners, 0, capacity, ignored};
    dynamic_bvh_search(&scene->bvh, ball_touches, collect_triangles, &search);
    return search.count;
}
