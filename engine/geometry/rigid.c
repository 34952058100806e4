#include "geometry/rigid.h"

#include <string.h>

typedef struct quaternion {
    double x, y, z, w;
} quaternion;

// The position is a quaternion with no `w`.
typedef struct rigid {
    quaternion turn, position;
} rigid;

static quaternion times(quaternion a, quaternion b) {
    return (quaternion){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static quaternion conjugate(quaternion q) {
    return (quaternion){-q.x, -q.y, -q.z, q.w};
}

static rigid widen(sb_pose pose) {
    quaternion q = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (rigid){{q.x / length, q.y / length, q.z / length, q.w / length},
                   {pose.position.x, pose.position.y, pose.position.z, 0}};
}

// An event's position has this limit.
static float narrow_length(double metres) {
    return (float)fmin(fmax(metres, -0.999e15), 0.999e15);
}

static sb_pose narrow(rigid a) {
    return (sb_pose){
        .position = {narrow_length(a.position.x), narrow_length(a.position.y), narrow_length(a.position.z)},
        .rotation = {(float)a.turn.x, (float)a.turn.y, (float)a.turn.z, (float)a.turn.w}};
}

static rigid compose(rigid outer, rigid inner) {
    quaternion turned = times(times(outer.turn, inner.position), conjugate(outer.turn));
    return (rigid){times(outer.turn, inner.turn),
                   {outer.position.x + turned.x, outer.position.y + turned.y, outer.position.z + turned.z, 0}};
}

static rigid invert(rigid a) {
    return (rigid){conjugate(a.turn), conjugate(times(times(conjugate(a.turn), a.position), a.turn))};
}

sb_pose rigid_compose(sb_pose outer, sb_pose inner) {
    return rigid_is_same(inner, RIGID_NONE) ? outer : narrow(compose(widen(outer), widen(inner)));
}

sb_pose rigid_invert(sb_pose pose) {
    return narrow(invert(widen(pose)));
}

sb_pose rigid_carry(sb_pose from, sb_pose to, sb_pose carried) {
    if (rigid_is_same(from, to) || rigid_is_same(from, carried))
        return rigid_is_same(from, to) ? carried : to;
    return narrow(compose(widen(to), compose(invert(widen(from)), widen(carried))));
}

bool rigid_is_same(sb_pose a, sb_pose b) {
    return memcmp(&a, &b, sizeof a) == 0; // NOLINT(bugprone-suspicious-memory-comparison): the bits are what counts
}

float rigid_distance(sb_pose a, sb_pose b, box bounds) {
    pose one = pose_in(a), other = pose_in(b);
    float farthest = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner = v3(i & 1 ? bounds.high.x : bounds.low.x, i & 2 ? bounds.high.y : bounds.low.y,
                          i & 4 ? bounds.high.z : bounds.low.z);
        farthest = fmaxf(farthest, glms_vec3_distance(pose_point(&one, corner), pose_point(&other, corner)));
    }
    return farthest;
}
