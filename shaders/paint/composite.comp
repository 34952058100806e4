#version 450
// Lays one channel of a page's layers over each other, lowest first. Work groups go 4 × 4 to a page. The structs and
// the arithmetic are those of engine/canvas/composite.c.

layout(local_size_x = 16, local_size_y = 16) in;

struct Job {
    uint at, first_source, end_source;
};

struct Source {
    uvec4 values;
    uint values_at, cover_at, cover, opacity;
};

layout(std430, binding = 0) readonly buffer Jobs {
    Job jobs[];
};
layout(std430, binding = 1) readonly buffer Sources {
    Source sources[];
};
layout(binding = 0) uniform sampler2D pool;
layout(binding = 0) writeonly uniform image2D result;

ivec2 texel_of(uint at) {
    return ivec2(at & 0xffffu, at >> 16) + ivec2(gl_GlobalInvocationID.xy);
}

uvec4 read(uint at) {
    return uvec4(texelFetch(pool, texel_of(at), 0) * 65535.0 + 0.5);
}

// This divides by 65,535 exactly, for any such product.
uvec4 times(uvec4 a, uint b) {
    uvec4 product = a * b + 32768u;
    return product + (product >> 16) >> 16;
}

void main() {
    Job job = jobs[gl_WorkGroupID.z];
    uvec4 sum = uvec4(0u);
    for (uint i = job.first_source; i < job.end_source; i++) {
        Source source = sources[i];
        uint through = 65535u - times(read(source.cover_at) + source.cover, source.opacity).a;
        sum = min(times(read(source.values_at) + source.values, source.opacity) + times(sum, through), 65535u);
    }
    imageStore(result, texel_of(job.at), vec4(sum) * (1.0 / 65535.0));
}
