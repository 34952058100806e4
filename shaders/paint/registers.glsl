// What keeps the UV pass within a GPU's registers. With too many, Intel's compiler halves its width.
//
// A value is read again where it is next needed, so that it takes no register until then. The larger forms also keep
// their texel's state in shared memory. With SOFTWARE, for a software renderer, none of this does anything.
#include "paint/gpu_ray.glsl"
#include "paint/surface_point.glsl"

#ifdef SOFTWARE
#define STOP_AT_ZERO(factor)
#define ray_again(ray) (ray)
#else
// The branch also keeps the compiler from moving later reads before it.
#define STOP_AT_ZERO(factor) if (factor == 0.0) return 0.0
#define ray_again(ray) ray_read((ray).index, (ray).channel)
#endif

#if !defined SOFTWARE && (defined MASK || defined ANY)
#define PARKED
shared vec4 parked_points[3][256];
shared ivec2 parked_texels[256];

void park(Point point, ivec2 texel) {
    parked_points[0][gl_LocalInvocationIndex] = vec4(point.position, point.sides);
    parked_points[1][gl_LocalInvocationIndex] = vec4(point.normal, point.deviation);
    parked_points[2][gl_LocalInvocationIndex] = vec4(point.face, 0.0);
    parked_texels[gl_LocalInvocationIndex] = texel;
}

Point point_again(Point point) {
    vec4 position = parked_points[0][gl_LocalInvocationIndex], normal = parked_points[1][gl_LocalInvocationIndex];
    return Point(position.xyz, normal.xyz, parked_points[2][gl_LocalInvocationIndex].xyz, normal.w, position.w);
}

#define texel_again(texel) parked_texels[gl_LocalInvocationIndex]
#else
#define point_again(point) (point)
#define texel_again(texel) (texel)
#endif
