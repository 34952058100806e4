#include "physics/static_geometry.h"

#include "physics/physics.h"

#include <strings.h>

#define CACHE_MARGIN 0.3f
#define LOST_DEPTH 10.0f

typedef struct gathering {
    static_geometry *statics;
    static_geometry_cache *nearby;
    const static_mesh *part;
} gathering;

bool static_geometry_has_property(const sb_world *world, sb_object object, const char *key, const char *value) {
    const char *given = sb_object_get_property(world, object, key);
    return given && strcasecmp(given, value) == 0;
}

bool static_geometry_init(static_geometry *statics, const sb_world *world) {
    *statics = (struct static_geometry){.query_box = dCreateBox(NULL, 1, 1, 1)};
    statics->parts = calloc(sb_object_count(world) + 1, sizeof *statics->parts);
    if (!statics->parts)
        return false;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object object = sb_object_at(world, i);
        const sb_object_info *info = sb_object_get_info(world, object);
        if (info && !info->prop && !info->hidden_note[0] && info->geometry->triangle_count > 0 &&
            !static_geometry_has_property(world, object, "collider", "none"))
            statics->parts[statics->count++] =
                (static_mesh){.info = info, .ladder = static_geometry_has_property(world, object, "ladder", "true")};
    }
    return true;
}

void static_geometry_free(static_geometry *statics) {
    for (uint32_t i = 0; i < statics->count; i++) {
        if (statics->parts[i].mesh) {
            dGeomDestroy(statics->parts[i].mesh);
            dGeomTriMeshDataDestroy(statics->parts[i].data);
        }
    }
    dGeomDestroy(statics->query_box);
    free(statics->parts);
}

static void place_part(static_mesh *part, rigid_transform at) {
    vec3s local[2] = {vec_in(part->info->low), vec_in(part->info->high)}, placed[2];
    part->at = at;
    mat4s matrix = glms_quat_mat4(at.rotation);
    matrix.col[3] = glms_vec4(at.position, 1);
    glms_aabb_transform(local, matrix, placed);
    part->bounds = (aabb){placed[0], placed[1]};
}

void static_geometry_sync(static_geometry *statics) {
    for (uint32_t i = 0; i < statics->count; i++)
        place_part(&statics->parts[i], spatial_from_pose(statics->parts[i].info->pose));
    statics->revision++;
}

static int compare_part(const void *info, const void *part) {
    uint32_t wanted = ((const sb_object_info *)info)->index, found = ((const static_mesh *)part)->info->index;
    return (wanted > found) - (wanted < found);
}

void static_geometry_place(static_geometry *statics, const sb_object_info *info, rigid_transform at) {
    static_mesh *part = bsearch(info, statics->parts, statics->count, sizeof *part, compare_part);
    if (part)
        place_part(part, at);
    statics->revision++;
}

void static_geometry_ensure_ground(static_geometry *statics, const sb_world *world, sb_vec3 eye) {
    float lowest = sb_world_get_info(world)->low.y;
    sb_hit ground = sb_raycast(world, eye, (sb_vec3){0, -1, 0}, fabsf(eye.y - lowest) + 1, (sb_object){0});
    statics->floored = ground.object.id == 0;
    statics->bottom = eye.y > lowest ? lowest : eye.y - PHYSICS_EYE_HEIGHT;
    statics->revision++;
}

bool static_geometry_lost(const static_geometry *statics, vec3s point) {
    return point.y < statics->bottom - LOST_DEPTH;
}

static void add_triangle(const gathering *into, const vec3s corners[3]) {
    static_geometry_cache *nearby = into->nearby;
    if (nearby->count == nearby->capacity) {
        size_t capacity = 2 * nearby->capacity + 64;
        static_triangle *grown = realloc(nearby->triangles, capacity * sizeof *grown);
        if (!grown) {
            into->statics->out_of_memory = true;
            return;
        }
        nearby->triangles = grown;
        nearby->capacity = capacity;
    }
    nearby->triangles[nearby->count++] =
        (static_triangle){{corners[0], corners[1], corners[2]}, spatial_around(corners, 3)};
}

// ODE offers each triangle that its tree finds in the probe. Declining it skips ODE's own contact test.
static int take_triangle(dGeomID mesh, dGeomID query_box, int triangle) {
    const gathering *into = dGeomGetData(query_box);
    const sb_geometry *geometry = into->part->info->geometry;
    mat3s turn = glms_quat_mat3(into->part->at.rotation);
    vec3s corners[3];
    for (int i = 0; i < 3; i++) {
        const float *p = geometry->positions + 3 * (size_t)geometry->indices[3 * triangle + i];
        corners[i] = glms_vec3_add(glms_mat3_mulv(turn, spatial_vector(p[0], p[1], p[2])), into->part->at.position);
    }
    add_triangle(into, corners);
    return 0;
}

static void build_mesh(static_mesh *part) {
    const sb_geometry *geometry = part->info->geometry;
    part->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(part->data, geometry->positions, 3 * sizeof(float), (int)geometry->vertex_count,
                                geometry->indices, 3 * (int)geometry->triangle_count, 3 * sizeof(uint32_t));
    part->mesh = dCreateTriMesh(NULL, part->data, take_triangle, NULL, NULL);
}

static void gather_mesh(static_geometry *statics, static_mesh *part, static_geometry_cache *nearby) {
    if (!part->mesh)
        build_mesh(part);
    vec3s at = part->at.position;
    versors turn = part->at.rotation;
    dGeomSetPosition(part->mesh, at.x, at.y, at.z);
    dGeomSetQuaternion(part->mesh, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    gathering into = {statics, nearby, part};
    dContactGeom unused;
    dGeomSetData(statics->query_box, &into);
    dCollide(part->mesh, statics->query_box, 1, &unused, sizeof unused);
    dGeomSetData(statics->query_box, NULL);
}

static void gather_floor(static_geometry *statics, static_geometry_cache *nearby) {
    vec3s low = nearby->covered.low, size = glms_vec3_sub(nearby->covered.high, low);
    vec3s corners[3] = {{{low.x, statics->bottom, low.z}},
                        {{low.x, statics->bottom, low.z + 2 * size.z}},
                        {{low.x + 2 * size.x, statics->bottom, low.z}}};
    add_triangle(&(gathering){statics, nearby, NULL}, corners);
}

void static_geometry_gather(static_geometry *statics, aabb area, static_geometry_cache *nearby) {
    if (nearby->revision == statics->revision &&
        glms_aabb_contains((vec3s[2]){nearby->covered.low, nearby->covered.high}, (vec3s[2]){area.low, area.high}))
        return;
    nearby->count = 0;
    nearby->covered = spatial_grow(area, CACHE_MARGIN);
    nearby->revision = statics->revision;
    vec3s middle = glms_vec3_center(area.low, area.high),
          size = glms_vec3_sub(nearby->covered.high, nearby->covered.low);
    if (!(glms_vec3_min(size) > 0 && isfinite(glms_vec3_norm(size)))) // so far out that floats have no metres left
        return;
    dGeomSetPosition(statics->query_box, middle.x, middle.y, middle.z);
    dGeomBoxSetLengths(statics->query_box, size.x, size.y, size.z);
    for (uint32_t i = 0; i < statics->count; i++)
        if (statics->parts[i].info->visible && spatial_overlap(&statics->parts[i].bounds, &nearby->covered))
            gather_mesh(statics, &statics->parts[i], nearby);
    if (statics->floored)
        gather_floor(statics, nearby);
}

bool static_geometry_crossed(const static_geometry_cache *nearby, vec3s from, vec3s to) {
    aabb line = spatial_around((vec3s[2]){from, to}, 2);
    vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    for (size_t i = 0; i < nearby->count; i++) {
        static_triangle *triangle = &nearby->triangles[i];
        vec3s *corners = triangle->corners;
        float distance;
        if (spatial_overlap(&triangle->bounds, &line) &&
            glm_ray_triangle(from.raw, direction.raw, corners[0].raw, corners[1].raw, corners[2].raw, &distance) &&
            distance <= glms_vec3_distance(from, to))
            return true;
    }
    return false;
}
