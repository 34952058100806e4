#include "physics/scenery.h"

#include "physics/physics.h"

#include <strings.h>

#define PATCH_SLACK 0.3f
#define LOST_DEPTH 10.0f

typedef struct gathering {
    scenery *scenery;
    scenery_patch *patch;
    const scenery_piece *piece;
} gathering;

bool scenery_has_property(const sb_world *world, sb_object object, const char *key, const char *value) {
    const char *given = sb_object_get_property(world, object, key);
    return given && strcasecmp(given, value) == 0;
}

bool scenery_init(scenery *scenery, const sb_world *world) {
    *scenery = (struct scenery){.probe = dCreateBox(NULL, 1, 1, 1)};
    scenery->pieces = calloc(sb_object_count(world) + 1, sizeof *scenery->pieces);
    if (!scenery->pieces)
        return false;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_object object = sb_object_at(world, i);
        const sb_object_info *info = sb_object_get_info(world, object);
        if (info && !info->prop && info->geometry->triangle_count > 0 &&
            !scenery_has_property(world, object, "collider", "none"))
            scenery->pieces[scenery->count++].info = info;
    }
    return true;
}

void scenery_free(scenery *scenery) {
    for (uint32_t i = 0; i < scenery->count; i++) {
        if (scenery->pieces[i].mesh) {
            dGeomDestroy(scenery->pieces[i].mesh);
            dGeomTriMeshDataDestroy(scenery->pieces[i].data);
        }
    }
    dGeomDestroy(scenery->probe);
    free(scenery->pieces);
}

void scenery_sync(scenery *scenery) {
    for (uint32_t i = 0; i < scenery->count; i++) {
        scenery_piece *piece = &scenery->pieces[i];
        vec3s local[2] = {space_from_api(piece->info->low), space_from_api(piece->info->high)}, placed[2];
        piece->at = space_from_pose(piece->info->pose);
        mat4s matrix = glms_quat_mat4(piece->at.rotation);
        matrix.col[3] = glms_vec4(piece->at.position, 1);
        glms_aabb_transform(local, matrix, placed);
        piece->bounds = (extent){placed[0], placed[1]};
    }
    scenery->revision++;
}

void scenery_ensure_ground(scenery *scenery, const sb_world *world, sb_vec3 eye) {
    float lowest = sb_world_get_info(world)->low.y;
    sb_hit ground = sb_raycast(world, eye, (sb_vec3){0, -1, 0}, fabsf(eye.y - lowest) + 1, (sb_object){0});
    scenery->floored = ground.object.id == 0;
    scenery->bottom = eye.y > lowest ? lowest : eye.y - PHYSICS_EYE_HEIGHT;
    scenery->revision++;
}

bool scenery_lost(const scenery *scenery, vec3s point) {
    return point.y < scenery->bottom - LOST_DEPTH;
}

static void add_triangle(const gathering *into, const vec3s corners[3]) {
    scenery_patch *patch = into->patch;
    if (patch->count == patch->capacity) {
        size_t capacity = 2 * patch->capacity + 64;
        scenery_triangle *grown = reallocarray(patch->triangles, capacity, sizeof *grown);
        if (!grown) {
            into->scenery->out_of_memory = true;
            return;
        }
        patch->triangles = grown;
        patch->capacity = capacity;
    }
    patch->triangles[patch->count++] =
        (scenery_triangle){{corners[0], corners[1], corners[2]}, space_around(corners, 3)};
}

// ODE offers each triangle that its tree finds in the probe. Declining it skips ODE's own contact test.
static int take_triangle(dGeomID mesh, dGeomID probe, int triangle) {
    (void)mesh;
    const gathering *into = dGeomGetData(probe);
    const sb_geometry *geometry = into->piece->info->geometry;
    mat3s turn = glms_quat_mat3(into->piece->at.rotation);
    vec3s corners[3];
    for (int i = 0; i < 3; i++) {
        const float *p = geometry->positions + 3 * (size_t)geometry->indices[3 * triangle + i];
        corners[i] = glms_vec3_add(glms_mat3_mulv(turn, space_vector(p[0], p[1], p[2])), into->piece->at.position);
    }
    add_triangle(into, corners);
    return 0;
}

static void build_mesh(scenery_piece *piece) {
    const sb_geometry *geometry = piece->info->geometry;
    piece->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(piece->data, geometry->positions, 3 * sizeof(float), (int)geometry->vertex_count,
                                geometry->indices, 3 * (int)geometry->triangle_count, 3 * sizeof(uint32_t));
    piece->mesh = dCreateTriMesh(NULL, piece->data, take_triangle, NULL, NULL);
}

static void gather_piece(scenery *scenery, scenery_piece *piece, scenery_patch *patch) {
    if (!piece->mesh)
        build_mesh(piece);
    vec3s at = piece->at.position;
    versors turn = piece->at.rotation;
    dGeomSetPosition(piece->mesh, at.x, at.y, at.z);
    dGeomSetQuaternion(piece->mesh, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    gathering into = {scenery, patch, piece};
    dContactGeom unused;
    dGeomSetData(scenery->probe, &into);
    dCollide(piece->mesh, scenery->probe, 1, &unused, sizeof unused);
    dGeomSetData(scenery->probe, NULL);
}

static void gather_floor(scenery *scenery, scenery_patch *patch) {
    vec3s low = patch->covered.low, size = glms_vec3_sub(patch->covered.high, low);
    vec3s corners[3] = {{{low.x, scenery->bottom, low.z}},
                        {{low.x, scenery->bottom, low.z + 2 * size.z}},
                        {{low.x + 2 * size.x, scenery->bottom, low.z}}};
    add_triangle(&(gathering){scenery, patch, NULL}, corners);
}

void scenery_cover(scenery *scenery, extent area, scenery_patch *patch) {
    if (patch->revision == scenery->revision &&
        glms_aabb_contains((vec3s[2]){patch->covered.low, patch->covered.high}, (vec3s[2]){area.low, area.high}))
        return;
    patch->count = 0;
    patch->covered = space_grow(area, PATCH_SLACK);
    patch->revision = scenery->revision;
    vec3s middle = glms_vec3_center(area.low, area.high), size = glms_vec3_sub(patch->covered.high, patch->covered.low);
    if (!(glms_vec3_min(size) > 0 && isfinite(glms_vec3_norm(size)))) // so far out that floats have no metres left
        return;
    dGeomSetPosition(scenery->probe, middle.x, middle.y, middle.z);
    dGeomBoxSetLengths(scenery->probe, size.x, size.y, size.z);
    for (uint32_t i = 0; i < scenery->count; i++)
        if (space_overlap(&scenery->pieces[i].bounds, &patch->covered))
            gather_piece(scenery, &scenery->pieces[i], patch);
    if (scenery->floored)
        gather_floor(scenery, patch);
}

bool scenery_crossed(const scenery_patch *patch, vec3s from, vec3s to) {
    extent line = space_around((vec3s[2]){from, to}, 2);
    vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    for (size_t i = 0; i < patch->count; i++) {
        scenery_triangle *triangle = &patch->triangles[i];
        vec3s *corners = triangle->corners;
        float distance;
        if (space_overlap(&triangle->bounds, &line) &&
            glm_ray_triangle(from.raw, direction.raw, corners[0].raw, corners[1].raw, corners[2].raw, &distance) &&
            distance <= glms_vec3_distance(from, to))
            return true;
    }
    return false;
}
