#version 450 core

layout(location = 2) uniform float half_height;
// Its location follows mist.vert's trail.
layout(location = 12) uniform vec3 clearing; // where the line is being drawn: its centre and radius, in pixels
layout(binding = 0) uniform sampler2D sprites;

noperspective in vec2 uv;
flat in vec4 color;
flat in float least_share;
out vec4 result;

void main() {
    float outside = (distance(gl_FragCoord.xy, clearing.xy) - clearing.z) / (0.13 * half_height);
    float cover = texture(sprites, uv).r * color.a * clamp(outside, least_share, 1.0);
    result = vec4(color.rgb, 1.0) * cover;
}
