#version 450
// Shrinks listed blocks of one level of a copy of a canvas into the next.

layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Blocks {
    uint blocks[];
};
layout(location = 0) uniform ivec2 source_level; // in the copy, and in the canvas
// 1 averages 2 × 2 texels. 4 leaves out the cells that are on no island, and lends an empty texel its neighbours'
// paint, so that islands do not fade at their borders from far away.
layout(location = 1) uniform int taps_across;
layout(binding = 0) uniform sampler2D canvas;
layout(binding = 1) uniform sampler2D live_cells;
layout(binding = 0) writeonly uniform image2D shrunk;

void main() {
    uint block = blocks[gl_WorkGroupID.x];
    ivec2 at = 8 * ivec2(block & 0xffffu, block >> 16) + ivec2(gl_LocalInvocationID.xy);
    vec2 size = vec2(imageSize(shrunk)), cells = vec2(textureSize(live_cells, 0));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    int tap = 0;
    do {
        vec2 aside = vec2(tap & 3, tap >> 2) - 0.5 * float(taps_across - 1);
        vec2 uv = (vec2(at) + 0.5 + 0.5 * aside) / size;
        float weight = max(abs(aside.x), abs(aside.y)) < 1.0 ? 1.0 : 1e-3;
        weight *= textureLod(live_cells, source_level.y < 4 ? (floor(uv * cells) + 0.5) / cells : uv, 0.0).r + 1e-6;
        sum += weight * textureLod(canvas, uv, float(source_level.x));
        total += weight;
    } while (++tap < taps_across * taps_across);
    imageStore(shrunk, at, sum / total);
}
