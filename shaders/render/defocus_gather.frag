#version 450 core
// The second pass of depth of field: each small pixel gathers those whose circles of confusion reach it.
#include "render/defocus.glsl"

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D small;
layout(location = 0) out vec4 light_spill; // alpha is how much of it a blurred foreground covers

void main() {
    vec4 own = textureLod(small, place, 0.0);
    int taps = int(widest_blur * widest_blur) + 8;
    vec3 sum = own.rgb;
    float spill = 0.0;
    vec2 way = vec2(1.0, 0.0);
    for (int i = 0; i < taps; i++) {
        float away = widest_blur * sqrt((float(i) + 0.5) / float(taps));
        way = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * way; // the golden angle
        vec4 other = textureLod(small, place + way * away * small_pixel, 0.0);
        // What lies behind cannot spread over a sharper thing in front of it.
        float radius = other.a > own.a ? min(abs(other.a), 2.0 * abs(own.a)) : abs(other.a);
        float reaches = smoothstep(away - 0.5, away + 0.5, radius);
        sum += mix(sum / float(i + 1), other.rgb, reaches);
        spill += reaches * step(other.a, min(own.a, 0.0) - 0.5);
    }
    light_spill = vec4(sum / float(taps + 1), spill / float(taps));
}
