#version 450
// Builds three mip levels of pages at once, with a box filter. An invocation shrinks 8 × 8 texels of the source level.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Blocks {
    uint blocks[]; // x and y, in steps of 8 texels of the source level
};
layout(location = 0) uniform uvec2 block_range;
layout(location = 1) uniform int source_level;
layout(binding = 0) uniform sampler2D pool;
layout(binding = 0) writeonly uniform image2D half_size;
layout(binding = 1) writeonly uniform image2D quarter_size;
layout(binding = 2) writeonly uniform image2D eighth_size;

vec4 texel(ivec2 at, int x, int y) {
    return floor(texelFetch(pool, at + ivec2(x, y), source_level) * 65535.0 + 0.5);
}

void main() {
    uint index = block_range.x + gl_GlobalInvocationID.x;
    if (index >= block_range.y)
        return;
    ivec2 block = ivec2(blocks[index] & 0xffffu, blocks[index] >> 16);
    vec4 whole = vec4(0.0);
    int quarter = 0;
    do {
        ivec2 quarter_at = 2 * block + ivec2(quarter & 1, quarter >> 1);
        vec4 sum = vec4(0.0);
        int part = 0;
        do {
            ivec2 at = 2 * quarter_at + ivec2(part & 1, part >> 1);
            vec4 four = texel(2 * at, 0, 0) + texel(2 * at, 1, 0) + texel(2 * at, 0, 1) + texel(2 * at, 1, 1);
            imageStore(half_size, at, four * (1.0 / (4.0 * 65535.0)));
            sum += four;
        } while (++part < 4);
        imageStore(quarter_size, quarter_at, sum * (1.0 / (16.0 * 65535.0)));
        whole += sum;
    } while (++quarter < 4);
    imageStore(eighth_size, block, whole * (1.0 / (64.0 * 65535.0)));
}
