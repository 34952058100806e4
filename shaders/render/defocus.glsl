// What the passes of depth of field share. It matches the uniform that engine/render/defocus.c sets.
#include "render/tone.glsl"

layout(location = 0) uniform vec4 defocus;
#define focus_depth defocus.x
#define widest_blur defocus.y // a radius, in pixels of the small picture
#define small_pixel defocus.zw // as shares of the picture

// The radius of the circle of confusion, in pixels of the small picture. It is negative in front of the focus.
float defocus_radius(float stored_depth) {
    return widest_blur * max(1.0 - focus_depth / max(frame_depth(stored_depth), 1e-20), -1.0);
}

// Gives back some of the brightness that tone mapping took from highlights, so that they blur into discs.
vec3 defocus_decode(vec3 code) {
    vec3 light = tone_decode(code);
    return light / (1.0 - 0.7 * tone_peak(light));
}

vec3 defocus_encode(vec3 light) {
    return tone_encode(light / (1.0 + 0.7 * tone_peak(light)));
}
