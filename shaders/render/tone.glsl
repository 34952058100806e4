// From light to the screen and back.
#include "render/frame.glsl"

float tone_peak(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// All channels shrink together, in the deepest shade and above a knee, which keeps hue and saturation. Only what is
// several times too bright fades to white.
vec3 tone_map(vec3 light) {
    const float knee = 0.7;
    light *= up.w;
    float level = tone_peak(light), peak = max(level, knee), over = peak - knee;
    light *= (level + 0.3 * zenith.w + 1e-9) * (1.0 + zenith.w) / (level + zenith.w + 1e-9);
    float mapped = knee + over * (1.0 - knee) / (over + 1.0 - knee);
    return mix(light * (mapped / peak), vec3(mapped), over * over / (over * over + 24.0));
}

#ifdef FAST
// Both are within about one step in 255 of sRGB, with no logarithm.
vec3 tone_encode(vec3 color) {
    vec3 root = sqrt(color);
    return min(color * 12.92, max(0.7327 * root + 0.4156 * sqrt(root) - 0.0533 * color - 0.095, 0.04));
}

vec3 tone_decode(vec3 code) {
    return code * (code * (code * 0.3053 + 0.6822) + 0.0125);
}
#else
vec3 tone_encode(vec3 color) {
    vec3 curve = 1.055 * pow(max(color, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec3 tone_decode(vec3 code) {
    return mix(pow((code + 0.055) / 1.055, vec3(2.4)), code / 12.92, lessThan(code, vec3(0.04045)));
}
#endif
