#version 450 core
// The last pass of depth of field: it lays the blurred picture over the sharp one, wherever that is out of focus.
#include "render/defocus.glsl"

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D depths;
layout(binding = 2) uniform sampler2D blurred;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 aside = 0.5 * small_pixel;
    vec4 soft = 0.25 * (textureLod(blurred, place + aside, 0.0) + textureLod(blurred, place - aside, 0.0) +
                        textureLod(blurred, place + vec2(aside.x, -aside.y), 0.0) +
                        textureLod(blurred, place - vec2(aside.x, -aside.y), 0.0));
    float radius = abs(defocus_radius(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r));
    float share = max(smoothstep(0.4, 1.8, radius), min(6.0 * soft.a, 1.0));
    pixel = vec4(mix(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, defocus_encode(soft.rgb), share), 1.0);
}
