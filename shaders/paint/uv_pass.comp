#version 450
// The UV pass. A work group paints one cell of 16 × 16 texels with the rays that reach it, in their order.
// SHADOWS, CAP, MASK, ANY and AREA choose what it can do: see gpu_ray_variant in engine/paint/gpu_ray.h.
#include "lib/spray.glsl"
#include "paint/cap.glsl"
#include "paint/masks.glsl"
#include "paint/surface_point.glsl"

// An invocation takes 2 × 2 texels. It then reads each ray once for all four, and has their mean for the next mip level.
layout(local_size_x = 8, local_size_y = 8) in;
#define EACH_TEXEL(step) step(0), step(1), step(2), step(3)

// As uv_job in engine/paint/uv_pass.h.
struct Job {
    uint place, texel, first_mark, end_mark, block, triangles, vertices;
};

layout(std430, binding = 0) readonly buffer Jobs {
    Job jobs[];
};
layout(location = 0) uniform uvec2 job_range;
layout(location = 1) uniform uint channel; // 0 is the paint, and 1 the finish
layout(binding = 0) uniform sampler2D bank;
layout(binding = 7) uniform usampler2D cell_heap;
layout(binding = 8) uniform usampler2D mark_heap;
layout(binding = 0) writeonly uniform image2D painted;
layout(binding = 1) writeonly uniform image2D wetness;
layout(binding = 2) writeonly uniform image2D half_size;

Point points[4];
vec4 paints[4]; // 0 to 65,535
float dry_at = 0.0;

ivec2 unpack_place(uint bits) {
    return ivec2(bits & 0xffffu, bits >> 16);
}

ivec2 corner_of(int texel) {
    return ivec2(texel & 1, texel >> 1);
}

#define TAKE(i) points[i] = indices[i] == index ? triangle_point(triangle, center + vec2(corner_of(i))) : points[i]

// Each triangle is read once, for all of the four texels that show it.
void find_points(Job job, ivec2 within) {
    bool interior = (job.block & JOB_INTERIOR) != 0u;
    uint block = interior ? 0u : job.block;
    uint bytes = interior ? 0u : heap_read(cell_heap, block + uint((within.y >> 1) * 8 + (within.x >> 1))).r;
    uvec4 indices = uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u;
    vec2 center = vec2(unpack_place(job.texel) + within) + 0.5;
    const uint done = 256u;
    uint index = indices.x;
    do {
        uint owner = interior ? job.block & ~JOB_INTERIOR : heap_read(cell_heap, block + CELL_INDEX_WORDS + index).r;
        Triangle triangle = triangle_read(job.triangles + (owner & ~CELL_HOLE) * TRIANGLE_TEXELS, job.vertices);
        triangle.sides = (owner & CELL_HOLE) != 0u ? 0.0 : triangle.sides;
        EACH_TEXEL(TAKE);
        indices = mix(indices, uvec4(done), equal(indices, uvec4(index)));
        index = min(indices.y, min(indices.z, indices.w));
    } while (index < done);
}

// 0 on a triangle that faces away from the nozzle. On a smooth surface the paint fades out by the shading normal
// before the triangles turn away, so that no facet shows. `slant` is about the distance, as a multiple of `z`.
float front_share(Point point, vec3 offset, float z, float slant) {
    float per_z = 1.0 / max(z, 1e-12), shaded = -dot(offset, point.normal) * per_z;
    float facing = min(shaded - min(0.85 * point.deviation, 0.1) * slant, -dot(offset, point.face) * per_z);
    return clamp(facing * (1.0 / clamp(1.25 * point.deviation, 1e-6, 0.075)), 0.0, 1.0);
}

// The share of a texel that the ray covers, and what it covers it with.
float cover_of(Ray ray, Point point, ivec2 texel, inout vec4 ink) {
    vec3 offset = point.position - ray.origin;
    float side = point.sides > 1.5 && dot(offset, point.face) > 0.0 ? -1.0 : 1.0;
    point.normal *= side, point.face *= side;
    float z = dot(offset, ray.axis), rho2;
    vec2 seen_at = ray_project(ray, offset, z);
    float reach = spray_reach(offset, point.normal, ray.axis, ray.spread.x, ray.range, rho2);
#ifdef CAP
    uint chance = cap_hash(cap_hash(uint(texel.x | texel.y << 16)) + ray.seed);
    rho2 = min(dot(seen_at, seen_at), 4.0);
#endif
    float share = front_share(point, offset, z, 1.0 + 0.35 * rho2 * ray.spread.x * ray.spread.y);
    share = point.sides > 0.5 && z < ray.farthest ? share : 0.0;
#if defined ANY
    if (ray.depth_square.z > 0.0)
        share *= visibility(ray, offset, point.face, seen_at);
    if (ray.stencil_pixel > 0.0)
        share *= stencil_opening(ray, offset, chance);
    if (ray.kind == RAY_SPLAT)
        return share * splat_cover(ray, z, seen_at);
    if (ray.kind == RAY_DRIP)
        return share * drip_cover(ray, offset, z);
#elif defined SHADOWS
    share *= visibility(ray, offset, point.face, seen_at);
#endif

#if defined MASK
    return share * (ray.kind == RAY_SPLAT ? splat_cover(ray, z, seen_at) : drip_cover(ray, offset, z));
#elif defined AREA
    vec4 color = picture_color(ray, vec2(texel) + 0.5, seen_at, z);
    float solid = min(point.sides, 1.0);
    if (ray.kind == RAY_DECAL) {
        ink = channel == 0u ? ink * color / max(color.a, 1e-9) : ink;
        return share * color.a * range_fade(ray, z) * ray.amount;
    }
    if (ray.kind == RAY_PICTURE)
        ink *= (channel == 0u ? color : color.aaaa) * solid;
    if (ray.kind == RAY_BALL)
        return solid * ball_cover(ray, offset, point.sides > 1.5 ? vec3(0.0) : point.face);
    return ray.kind == RAY_FILL ? solid * ray.amount : ray.amount;
#elif defined CAP
    float thickness = min(ray.amount * (reach * share * cap_profile(rho2, ray.edge)), 1e6);
    thickness += cap_specks(thickness * ray.grain, chance) - thickness * ray.grain;
#ifdef ANY
    float spat = rho2 < 1.0 ? min(ray.amount * (reach * share), 1e6) * ray.spit : 0.0;
    thickness = thickness * (1.0 - ray.spit) + cap_droplets(spat, seen_at, ray.seed);
#endif
    return thickness > 0.0 ? spray_cover(thickness) : 0.0;
#else
    float thickness = ray.amount * (reach * share * spray_profile(rho2));
    return thickness > 0.0 ? spray_cover(thickness) : 0.0;
#endif
}

// Rounding after every ray makes the result the same wherever a batch ends.
void lay(Ray ray, Point point, ivec2 texel, inout vec4 paint, bool wets) {
    vec4 ink = ray.ink;
    float cover = cover_of(ray, point, texel, ink);
    paint = floor(paint + (cover * (ink - paint) + ray.dither));
    if (wets)
        dry_at = cover > 0.04 ? ray.dry_at : dry_at;
}

#define LOAD(i) paints[i] = floor(texelFetch(bank, min(place + corner_of(i), last), 0) * 65535.0 + 0.5)
#define FINISH(i) points[i] = point_finish(points[i])
#define LAY(i) lay(ray, points[i], texel + corner_of(i), paints[i], i == 0)
#define STORE(i) imageStore(painted, place + corner_of(i), paints[i] * (1.0 / 65535.0))

void main() {
    uint dealt = job_range.x + gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    if (dealt >= job_range.y)
        return;
    Job job = jobs[dealt];
    ivec2 within = 2 * ivec2(gl_LocalInvocationID.xy), last = textureSize(bank, 0) - 1;
    ivec2 place = unpack_place(job.place) + within, texel = unpack_place(job.texel) + within;
    find_points(job, within);
    EACH_TEXEL(FINISH);
    EACH_TEXEL(LOAD);
    uint mark = job.first_mark;
    do {
        Ray ray = ray_read(heap_read(mark_heap, mark).r, channel);
#ifdef ANY
        // This code would be slow to compile four times over, so the texels take turns in the first place.
        int turn = 0;
        do {
            Point point = points[0];
            vec4 paint = paints[0];
            lay(ray, point, texel + corner_of(turn), paint, true);
            points[0] = points[1], points[1] = points[2], points[2] = points[3], points[3] = point;
            paints[0] = paints[1], paints[1] = paints[2], paints[2] = paints[3], paints[3] = paint;
        } while (++turn < 4);
#else
        EACH_TEXEL(LAY);
#endif
    } while (++mark < job.end_mark);
    EACH_TEXEL(STORE);
    imageStore(half_size, place / 2, (paints[0] + paints[1] + paints[2] + paints[3]) * (1.0 / (4.0 * 65535.0)));
    if (dry_at > 0.0 && (within & (WET_STEP - 1)) == ivec2(WET_STEP / 2))
        imageStore(wetness, place / WET_STEP, vec4(dry_at));
}
