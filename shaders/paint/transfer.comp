#version 450
// Fills, copies, uploads and downloads squares of the pool. A layer of work groups takes one square.
#include "paint/constants.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

// As pool_transfer in engine/canvas/pool.h.
struct Transfer {
    uint kind, side, level, from, to, value_low, value_high;
};

layout(std430, binding = 0) readonly buffer Transfers {
    Transfer transfers[];
};
layout(std430, binding = 1) buffer Staged {
    uvec2 staged[];
};
layout(binding = 0) uniform sampler2D pool;
layout(binding = 0) writeonly uniform image2D written;
layout(binding = 1, r32f) uniform image2D wetness;

ivec2 unpack_place(uint bits) {
    return ivec2(bits & 0xffffu, bits >> 16);
}

vec4 unpack_texel(uvec2 bits) {
    return vec4(unpackUnorm2x16(bits.x), unpackUnorm2x16(bits.y));
}

void main() {
    Transfer transfer = transfers[gl_WorkGroupID.z];
    uvec2 within = gl_GlobalInvocationID.xy;
    if (within.x >= transfer.side || within.y >= transfer.side)
        return;
    ivec2 from = unpack_place(transfer.from) + ivec2(within), to = unpack_place(transfer.to) + ivec2(within);
    uint number = within.y * transfer.side + within.x;
    if (transfer.kind == TRANSFER_WETNESS) {
        imageStore(wetness, to, imageLoad(wetness, from));
    } else if (transfer.kind == TRANSFER_FILL) {
        imageStore(written, to, unpack_texel(uvec2(transfer.value_low, transfer.value_high)));
    } else if (transfer.kind == TRANSFER_UPLOAD) {
        imageStore(written, to, unpack_texel(staged[transfer.from + number]));
    } else {
        vec4 texel = texelFetch(pool, from, int(transfer.level));
        if (transfer.kind == TRANSFER_COPY)
            imageStore(written, to, texel);
        else
            staged[transfer.to + number] = uvec2(packUnorm2x16(texel.xy), packUnorm2x16(texel.zw));
    }
}
