#version 450
// One pixel of a depth map, which holds nearness (1 / z), or with DISC of a splat. The value comes from the polygon's
// plane and not from the rasteriser, whose rounding would depend on the place in the atlas.

layout(location = 0) flat in vec4 flat_values[4];
layout(binding = 0) uniform sampler2D alpha_map;
layout(location = 0) uniform float cutoff;
layout(location = 0) out vec4 pixel;

void main() {
    precise vec2 offset = gl_FragCoord.xy - flat_values[0].xy;
#ifdef DISC
    pixel = vec4(flat_values[0].w * clamp(flat_values[0].z - length(offset), 0.0, 1.0));
#else
    float nearness = clamp(flat_values[1].x + dot(offset, flat_values[0].zw), flat_values[1].y, flat_values[1].z);
#ifdef CUTOUT
    // The material's u and v and the vertices' alpha, each times the nearness, are linear in the pixel.
    vec3 at_anchor = vec3(flat_values[1].w, flat_values[2].w, flat_values[3].w);
    vec3 uv_alpha = (at_anchor + flat_values[2].xyz * offset.x + flat_values[3].xyz * offset.y) / nearness;
    nearness = textureLod(alpha_map, uv_alpha.xy, 0.0).r * uv_alpha.z < cutoff ? 0.0 : nearness;
#endif
    pixel = vec4(nearness);
#endif
}
