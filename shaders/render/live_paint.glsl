// Live mode: the ring's rays on one pixel. Laying each under the newer ones gives the same paint as laying them on
// oldest first, and lets a pixel stop once it is covered.
#include "lib/spray.glsl"
#include "render/live_ring.glsl"

layout(std430, binding = 1) readonly buffer Bins {
    int bins[];
};

vec4 live_blend_under(vec4 paint, int slot, vec3 place, vec3 normal, vec3 face) {
    Ray ray = rays[slot];
    vec3 offset = place - ray.origin_spread.xyz;
    float side = double_sided && dot(offset, face) > 0.0 ? -1.0 : 1.0;
    normal *= side;
    face *= side;
    float thickness = spray_thickness(offset, normal, ray.axis_start.xyz, ray.origin_spread.w, ray.color_amount.w,
                                      SPRAY_DEFAULT_RANGE);
    float cover = spray_cover(thickness * spray_front(offset, normal, face));
    float share = ring_started(ray) && thickness > 0.0 ? cover * (1.0 - paint.a) : 0.0;
    return paint + share * vec4(ray.color_amount.rgb, 1.0);
}

vec4 live_paint(vec3 place, vec3 normal, vec3 face) {
    vec4 paint = vec4(0.0);
    normal *= dot(normal, face) < 0.0 ? -1.0 : 1.0; // the winding decides which side is the front
#ifdef BINNED
    int at = ring_bin(ivec2(gl_FragCoord.xy) >> binning.x), last = bins[at];
    while (at < last && paint.a < 0.9999)
        paint = live_blend_under(paint, bins[++at], place, normal, face);
#else
    for (int age = 0; age < binning.w; age++)
        paint = live_blend_under(paint, ring_slot(age), place, normal, face);
#endif
    return paint;
}
