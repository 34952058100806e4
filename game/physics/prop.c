#include "physics/prop.h"

#define MIN_HALF_SIZE 0.005f // a sheet gets some thickness
#define MAX_HALF_SIZE 1000.0f
#define MIN_MASS 0.2f
#define MAX_MASS 500.0f
#define DEFAULT_DENSITY 80.0f // kilograms a cubic metre of its bounds: most props are hollow
#define CONE_TAPER 0.15f

// The axis across which the bounds are most nearly square; Y unless another is clearly better.
static int round_axis(vec3s half) {
    int best = 1;
    float squareness[3];
    for (int axis = 0; axis < 3; axis++) {
        float a = half.raw[(axis + 1) % 3], b = half.raw[(axis + 2) % 3];
        squareness[axis] = glm_min(a, b) / glm_max(a, b) + (axis == 1 ? 0.1f : 0);
    }
    for (int axis = 0; axis < 3; axis++)
        if (squareness[axis] > squareness[best])
            best = axis;
    return best;
}

// Whether the shape reaches into the corners of its bounds, as the square foot of a traffic cone does.
static bool fills_corners(const sb_geometry *geometry, vec3s middle, vec3s half) {
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        const float *p = geometry->positions + 3 * (size_t)i;
        if (hypotf((p[0] - middle.x) / half.x, (p[2] - middle.z) / half.z) > 1.2f)
            return true;
    }
    return false;
}

static void make_shape(prop *prop, const sb_world *world, vec3s middle, vec3s half) {
    bool cone = static_geometry_has_property(world, prop->object, "collider", "cone");
    vec3s above_center = spatial_vector(0, cone ? 0.6f * half.y : 0, 0);
    aabb bounds = {glms_vec3_sub(above_center, half), glms_vec3_add(above_center, half)};
    if (cone)
        hull_make(&prop->shape, bounds, 1, fills_corners(prop->info->geometry, middle, half) ? 4 : 12, CONE_TAPER);
    else if (static_geometry_has_property(world, prop->object, "collider", "cylinder"))
        hull_make(&prop->shape, bounds, round_axis(half), HULL_MAX_SIDES, 1);
    else
        hull_make(&prop->shape, bounds, 1, 4, 1);
    prop->center = glms_vec3_sub(middle, above_center);
    for (int i = 0; i < prop->shape.corner_count; i++)
        prop->radius = glm_max(prop->radius, glms_vec3_norm(prop->shape.corners[i]));
}

static void make_mass(prop *prop, const sb_world *world, vec3s half) {
    const char *text = sb_object_get_property(world, prop->object, "mass");
    float given = text ? strtof(text, NULL) : 0;
    float guess = glm_clamp(DEFAULT_DENSITY * 8 * half.x * half.y * half.z, 1, 60);
    prop->mass = glm_clamp(given > 0 ? given : guess, MIN_MASS, MAX_MASS);

    // The inertia is that of a slightly thicker box, because the solver converges badly for a very thin one.
    vec3s stout = glms_vec3_maxv(half, glms_vec3_broadcast(0.25f * glms_vec3_max(half)));
    dMass mass;
    dMassSetBoxTotal(&mass, prop->mass, 2 * stout.x, 2 * stout.y, 2 * stout.z);
    dBodySetMass(prop->body, &mass);
    prop->inertia = (float)fmax(mass.I[0], fmax(mass.I[5], mass.I[10]));
}

void prop_init(prop *prop, const sb_world *world, sb_object object, dWorldID dynamics) {
    const sb_object_info *info = sb_object_get_info(world, object);
    *prop = (struct prop){.object = object, .info = info, .body = dBodyCreate(dynamics)};
    prop->sound = static_geometry_has_property(world, prop->object, "sound", "metal")     ? SOUND_METAL
                  : static_geometry_has_property(world, prop->object, "sound", "plastic") ? SOUND_PLASTIC
                                                                                          : SOUND_WOOD;
    vec3s high = vec_in(info->high), middle = glms_vec3_center(vec_in(info->low), high);
    vec3s half = glms_vec3_clamp(glms_vec3_sub(high, middle), MIN_HALF_SIZE, MAX_HALF_SIZE);
    make_shape(prop, world, middle, half);
    make_mass(prop, world, half);
    dBodySetGyroscopicMode(prop->body, 0);
    dBodySetMaxAngularSpeed(prop->body, PROP_MAX_SPIN);
}

void prop_put(prop *prop, rigid_transform at) {
    dBodySetPosition(prop->body, at.position.x, at.position.y, at.position.z);
    dBodySetQuaternion(prop->body, (dQuaternion){at.rotation.w, at.rotation.x, at.rotation.y, at.rotation.z});
    prop_set_velocity(prop, glms_vec3_zero(), glms_vec3_zero());
    prop->now = prop->before = at;
    hull_place(&prop->shape, at, &prop->placed);
}

static sb_pose rounded_pose(const prop *prop, rigid_transform at) {
    vec3s p = glms_vec3_sub(at.position, glms_quat_rotatev(at.rotation, prop->center));
    return spatial_to_rounded_pose((rigid_transform){p, at.rotation});
}

void prop_put_pose(prop *prop, sb_pose pose) {
    rigid_transform at = spatial_from_pose(pose);
    at.position = glms_vec3_add(at.position, glms_quat_rotatev(at.rotation, prop->center));
    prop_put(prop, at);
}

void prop_take_pose(prop *prop) {
    prop_put_pose(prop, prop->info->pose);
    prop->home = prop->now;
    prop->published = rounded_pose(prop, prop->now);
    prop->unpublished = false;
}

void prop_set_mode(prop *prop, prop_mode mode) {
    prop->mode = mode;
    prop->anchor = prop->now;
    prop->still_steps = 0;
    prop->bounce = glms_vec3_zero();
    dBodySetGravityMode(prop->body, mode != PROP_CARRIED);
    if (prop_moves(prop)) {
        dBodyEnable(prop->body);
    } else {
        prop_put(prop, prop->now);
        dBodyDisable(prop->body);
    }
}

void prop_follow(prop *prop, bool taken) {
    const float rounding = 2e-3f; // metres or radians
    rigid_transform has = spatial_from_pose(prop->info->pose), had = spatial_from_pose(prop->published);
    bool moved = glms_vec3_distance(has.position, had.position) > rounding ||
                 glms_vec3_norm(spatial_turn_between(has.rotation, had.rotation)) > rounding;
    if (taken || prop->taken || (moved && !prop_moves(prop) && !prop->unpublished)) {
        prop_take_pose(prop);
        prop_set_mode(prop, taken ? PROP_FROZEN : PROP_ASLEEP);
    }
    prop->taken = taken;
}

vec3s prop_velocity_at(const prop *prop, vec3s point) {
    dVector3 velocity;
    dBodyGetPointVel(prop->body, point.x, point.y, point.z, velocity);
    return spatial_from_ode(velocity);
}

void prop_set_velocity(prop *prop, vec3s linear, vec3s angular) {
    linear = spatial_limit(linear, PROP_MAX_SPEED);
    angular = spatial_limit(angular, PROP_MAX_SPIN);
    dBodySetLinearVel(prop->body, linear.x, linear.y, linear.z);
    dBodySetAngularVel(prop->body, angular.x, angular.y, angular.z);
}

void prop_read_body(prop *prop) {
    const dReal *q = dBodyGetQuaternion(prop->body);
    prop->before = prop->now;
    prop->now.position = spatial_from_ode(dBodyGetPosition(prop->body));
    prop->now.rotation = (versors){{(float)q[1], (float)q[2], (float)q[3], (float)q[0]}};
    prop->unpublished = true;
    hull_place(&prop->shape, prop->now, &prop->placed);
    prop_set_velocity(prop, spatial_from_ode(dBodyGetLinearVel(prop->body)),
                      spatial_from_ode(dBodyGetAngularVel(prop->body)));
}

static bool same_pose(sb_pose a, sb_pose b) {
    return glms_vec3_eqv(vec_in(a.position), vec_in(b.position)) && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z && a.rotation.w == b.rotation.w;
}

void prop_publish(prop *prop, gate *gate, float blend) {
    rigid_transform at = prop->now;
    if (prop_moves(prop)) {
        at.position = glms_vec3_lerp(prop->before.position, at.position, blend);
        at.rotation = glms_quat_nlerp(prop->before.rotation, at.rotation, blend);
    }
    sb_pose pose = rounded_pose(prop, at);
    if (same_pose(pose, prop->published) || gate_move(gate, prop->object, pose)) {
        prop->published = pose;
        prop->unpublished = prop_moves(prop);
    }
}
