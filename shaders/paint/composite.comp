#version 450
// Lays pages of one paint layer over the same pages of the combined canvas. Work groups go 4 × 4 to a page.

layout(local_size_x = 16, local_size_y = 16) in;

layout(std430, binding = 0) readonly buffer Pages {
    uvec2 pages[]; // the first texel in the layer's bank, and in the combined canvas's
};
layout(location = 0) uniform uint first_page;
layout(location = 1) uniform vec2 opacities; // of the layer's values, and of its cover
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform sampler2D layer_values; // its paint or its finish
layout(binding = 2) uniform sampler2D layer_paint;
layout(binding = 0) writeonly uniform image2D result;

void main() {
    uvec2 page = pages[first_page + gl_WorkGroupID.z];
    ivec2 within = ivec2(gl_GlobalInvocationID.xy);
    ivec2 from = min(ivec2(page.x & 0xffffu, page.x >> 16) + within, textureSize(layer_paint, 0) - 1);
    ivec2 to = ivec2(page.y & 0xffffu, page.y >> 16) + within;
    vec4 under = texelFetch(combined, min(to, textureSize(combined, 0) - 1), 0);
    float cover = texelFetch(layer_paint, from, 0).a * opacities.y;
    imageStore(result, to, texelFetch(layer_values, from, 0) * opacities.x + under * (1.0 - cover));
}
