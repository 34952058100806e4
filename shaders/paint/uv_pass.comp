#version 450
// The UV pass. A work group paints one cell of 16 × 16 texels with the shots that reach it, in their order.
// SHADOWS, CAP and ANY choose what it can do: see shot_kind in engine/paint/gpu_ray.h.
#include "lib/spray.glsl"
#include "paint/cap.glsl"
#include "paint/masks.glsl"
#include "paint/gpu_ray.glsl"
#include "paint/visibility.glsl"

// A software renderer loads a shot slowly, so an invocation takes four texels; but it would be slow to compile ANY's
// code four times over.
#ifdef ANY
layout(local_size_x = 16, local_size_y = 16) in;
#define EACH_TEXEL(step) step(0)
#else
layout(local_size_x = 8, local_size_y = 8) in;
#define EACH_TEXEL(step) step(0), step(1), step(2), step(3)
#endif

layout(std430, binding = 0) readonly buffer Jobs {
    uvec4 jobs[];
};
layout(std430, binding = 1) readonly buffer Marks {
    uint marks[];
};
layout(location = 0) uniform uvec2 job_range;
layout(location = 1) uniform int layer;
layout(binding = 0) uniform sampler2D canvas;
layout(binding = 0) writeonly uniform image2D painted;
layout(binding = 1) uniform usampler2D site_points;
layout(binding = 2) uniform usampler2D site_faces;

struct Texel {
    ivec2 at;
    vec3 position, normal, face;
    vec4 paint; // 0 to 65,535
    uint noise;
};

vec3 unpack_normal(uint bits) {
    vec2 folded = unpackSnorm2x16(bits);
    float z = 1.0 - abs(folded.x) - abs(folded.y), under = max(-z, 0.0);
    return normalize(vec3(folded + mix(vec2(under), vec2(-under), greaterThanEqual(folded, vec2(0.0))), z));
}

Texel load(uvec4 job, int index) {
    ivec2 within = ivec2(gl_LocalInvocationID.xy) + 8 * ivec2(index & 1, index >> 1);
    ivec2 at = ivec2(job.x & 0xffffu, job.x >> 16) + within;
    ivec2 site = ivec2(int(job.y & 0xffffu) + within.y * 16 + within.x, job.y >> 16);
    uvec4 point = texelFetch(site_points, site, 0);
    vec4 paint = texelFetch(canvas, min(at, textureSize(canvas, 0) - 1), 0);
    return Texel(at, uintBitsToFloat(point.xyz), unpack_normal(point.w),
                 unpack_normal(texelFetch(site_faces, site, 0).r), floor(paint * 65535.0 + 0.5),
                 cap_hash(uint(at.x | at.y << 16)));
}

float cover_of(Shot shot, vec3 up, Texel texel) {
    vec3 offset = texel.position - shot.origin;
    float z = dot(offset, shot.axis), rho2;
    vec2 seen_at = vec2(dot(offset, shot.right), dot(offset, up)) * (1.0 / shot.spread) * (1.0 / max(z, 1e-12));
    float reach = spray_reach(offset, texel.normal, shot.axis, shot.spread.x, shot.range, rho2);
    float share = spray_front(offset, texel.normal, texel.face);
#ifdef CAP
    uint chance = cap_hash(texel.noise + shot.seed);
    rho2 = min(dot(seen_at, seen_at), 4.0);
#endif
#if defined ANY
    if (shot.square.z > 0.0)
        share *= visibility(shot, up, offset, texel.face, seen_at);
    if (shot.stencil_pixel > 0.0)
        share *= stencil_opening(shot, offset, chance);
    if (shot.op == OP_SPLAT)
        return share * splat_cover(shot, z, seen_at);
    if (shot.op == OP_DRIP)
        return share * drip_cover(shot, offset, z);
#elif defined SHADOWS
    share *= visibility(shot, up, offset, texel.face, seen_at);
#endif

#ifdef CAP
    float thickness = min(shot.amount * (reach * share * cap_profile(rho2, shot.edge)), 1e6);
    thickness += cap_specks(thickness * shot.grain, chance) - thickness * shot.grain;
#else
    float thickness = shot.amount * (reach * share * spray_profile(rho2));
#endif
#ifdef ANY
    float spat = rho2 < 1.0 ? min(shot.amount * (reach * share), 1e6) * shot.spit : 0.0;
    thickness = thickness * (1.0 - shot.spit) + cap_droplets(spat, seen_at, shot.seed);
#endif
    return thickness > 0.0 ? spray_cover(thickness) : 0.0;
}

// Rounding after every ray makes the result the same wherever a batch ends.
void lay(inout Texel texel, Shot shot, vec3 up, vec4 ink) {
    texel.paint = floor(texel.paint + (cover_of(shot, up, texel) * (ink - texel.paint) + shot.dither));
}

#define LOAD(i) texels[i] = load(job, i)
#define LAY(i) lay(texels[i], shot, up, ink)
#define STORE(i) imageStore(painted, texels[i].at, texels[i].paint * (1.0 / 65535.0))

void main() {
    uint dealt = job_range.x + gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    if (dealt >= job_range.y)
        return;
    uvec4 job = jobs[dealt];
    Texel texels[4];
    EACH_TEXEL(LOAD);
    uint mark = job.z >> 9, end = mark + (job.z & 511u);
    do {
        uint index = marks[mark] & 255u;
        Shot shot = shots[index];
        vec4 ink = shots[index].inks[layer];
        vec3 up = cross(shot.axis, shot.right);
        EACH_TEXEL(LAY);
    } while (++mark < end);
    EACH_TEXEL(STORE);
}
