// One ray in one object's space: engine/paint/gpu_ray.h.

struct Shot {
    vec3 origin;
    float range;
    vec3 axis;
    float amount;
    vec3 right;
    float dither;
    vec2 spread;
    float edge, grain;
    vec4 inks[2];
    vec3 square;
    uint seed;
    float spit, texel_size;
    uint op;
    float stencil_pixel;
    vec4 extras[3];
    vec2 stencil_size;
    uint kind;
    float slack;
};

const uint OP_SPLAT = 2u, OP_DRIP = 3u;

layout(std140, binding = 0) uniform Shots {
    Shot shots[256];
};
