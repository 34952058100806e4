#version 450 core
// The first pass of depth of field: a small copy of the picture in linear light, with each pixel's radius of blur.
#include "render/defocus.glsl"

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D depths;
layout(location = 0) out vec4 light_radius;

void main() {
    int side = clamp(int(ceil(small_pixel.x / lens.z * 0.7 - 0.01)), 1, 8);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < side * side; i++) {
        vec2 at = place + ((vec2(i % side, i / side) + 0.5) / float(side) - 0.5) * small_pixel;
        float radius = defocus_radius(texelFetch(depths, ivec2(at / lens.zw), 0).r);
        // Where a sharp thing and a blurred one share a pixel, the sharp one stays out of the blur.
        float weight = abs(radius) + 0.05;
        sum += weight * vec4(defocus_decode(textureLod(picture, at, 0.0).rgb), radius);
        total += weight;
    }
    light_radius = sum / total;
}
