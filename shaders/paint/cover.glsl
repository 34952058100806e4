// How much of one texel a ray covers. SHADOWS, CAP, MASK, ANY and AREA choose what this can do: see gpu_ray_variant in
// engine/paint/gpu_ray.h.
#include "lib/spray.glsl"
#include "paint/cap.glsl"
#include "paint/masks.glsl"
#include "paint/registers.glsl"

// 0 on a triangle that faces away from the nozzle. On a smooth surface the paint fades out by the shading normal
// before the triangles turn away, so that no facet shows. `slant` is about the distance, as a multiple of `z`.
float front_share(Point point, vec3 offset, float z, float slant) {
    float per_z = 1.0 / max(z, 1e-12), shaded = -dot(offset, point.normal) * per_z;
    float facing = min(shaded - min(0.85 * point.deviation, 0.1) * slant, -dot(offset, point.face) * per_z);
    return clamp(facing * (1.0 / clamp(1.25 * point.deviation, 1e-6, 0.075)), 0.0, 1.0);
}

uint chance_of(Ray ray, ivec2 texel) {
    return cap_hash(cap_hash(uint(texel.x | texel.y << 16)) + ray.seed);
}

// For a decal, this is the cover before its picture.
float cone_cover(Ray ray, Point point, ivec2 texel) {
#ifdef ANY
    float opening = 1.0;
    if (ray.stencil_pixel > 0.0) {
        ray = ray_again(ray);
        opening = stencil_opening(ray, point_again(point).position - ray.origin, chance_of(ray, texel_again(texel)));
    }
    ray = ray_again(ray);
#endif
    point = point_again(point);
    vec3 offset = point.position - ray.origin;
    float z = dot(offset, ray.axis), rho2;
    vec2 seen_at = ray_project(ray, offset, z);
    float side = point.sides > 1.5 && dot(offset, point.face) > 0.0 ? -1.0 : 1.0;
    point.normal *= side, point.face *= side;
    float reach = spray_reach(offset, point.normal, ray.axis, ray.spread.x, ray.range, rho2);
#ifdef CAP
    rho2 = min(dot(seen_at, seen_at), 4.0);
#endif
    float share = front_share(point, offset, z, 1.0 + 0.35 * rho2 * ray.spread.x * ray.spread.y);
    share = point.sides > 0.5 && z < ray.farthest ? share : 0.0;
    vec4 plane = ray_plane(ray, offset, point.face);
    STOP_AT_ZERO(share);
#ifdef MASK
    float shape = ray_again(ray).kind == RAY_SPLAT ? splat_cover(ray_again(ray), z, seen_at)
                                                   : drip_cover(ray_again(ray), offset, z);
#endif
#if defined ANY
    if (ray_again(ray).depth_square.z > 0.0)
        share *= visibility(ray_again(ray), plane, seen_at);
    share *= opening;
#elif defined SHADOWS
    share *= visibility(ray_again(ray), plane, seen_at);
    STOP_AT_ZERO(share);
#endif

    ray = ray_again(ray);
#if defined MASK
    return share * shape;
#elif defined AREA
    return share;
#elif defined CAP
    float thickness = min(ray.amount * (reach * share * cap_profile(rho2, ray.edge)), 1e6);
    thickness += cap_specks(thickness * ray.grain, chance_of(ray, texel_again(texel))) - thickness * ray.grain;
#ifdef ANY
    if (ray.kind == RAY_SPLAT)
        return share * splat_cover(ray_again(ray), z, seen_at);
    float spat = rho2 < 1.0 ? min(ray.amount * (reach * share), 1e6) * ray.spit : 0.0;
    thickness = thickness * (1.0 - ray.spit) + cap_droplets(spat, seen_at, ray.seed);
#endif
    return thickness > 0.0 ? spray_cover(thickness) : 0.0;
#else
    float thickness = ray.amount * (reach * share * spray_profile(rho2));
    return thickness > 0.0 ? spray_cover(thickness) : 0.0;
#endif
}

// For a ball, a decal, or what covers a whole object. `tint` is a factor on the ray's ink.
float area_cover(Ray ray, Point point, ivec2 texel, out vec4 tint) {
    float share = ray.kind == RAY_DECAL ? cone_cover(ray, point, texel) : 0.0;
    ray = ray_again(ray), point = point_again(point);
    vec3 offset = point.position - ray.origin;
    float solid = clamp(point.sides, 0.0, 1.0), z = dot(offset, ray.axis);
    tint = vec4(1.0);
    if (ray.kind == RAY_BALL)
        return solid * ball_cover(ray, offset, point.sides > 1.5 ? vec3(0.0) : point.face);
    vec4 color = picture_color(ray, vec2(texel_again(texel)) + 0.5, ray_project(ray, offset, z), z);
    if (ray.kind == RAY_DECAL) {
        tint = ray.channel == 0u ? color / max(color.a, 1e-9) : tint;
        return share * color.a * range_fade(ray, z) * ray.amount;
    }
    if (ray.kind == RAY_PICTURE)
        tint = (ray.channel == 0u ? color : color.aaaa) * solid;
    return ray.kind == RAY_FILL || point.sides < 0.0 ? solid * ray.amount : ray.amount;
}
