#version 450 core
// A tint, the stripes of a lock, a projected picture, or the plane of symmetry. The result is premultiplied sRGB.

const int TINT = 0, STRIPES = 1, PICTURE = 2;

layout(location = 2) uniform int kind;
layout(location = 3) uniform vec4 color;
// For a picture, the scale from the plane at unit depth to its UVs, and the range. For stripes, x is their period in
// pixels. For the plane, x is its opacity as a share of its edge's.
layout(location = 4) uniform vec3 shape;
layout(binding = 0) uniform sampler2D picture; // top row first

in vec3 place;
out vec4 result;

vec4 projected() {
    float depth = -place.z;
    vec2 uv = place.xy / max(depth, 1e-12) * shape.xy + 0.5;
    vec4 sampled = texture(picture, uv);
    // The side that is in view must be the one that faces the projector.
    bool facing = dot(cross(dFdx(place), dFdy(place)), place) < 0.0;
    if (!facing || depth <= 0.0 || any(greaterThan(abs(uv - 0.5), vec2(0.5))))
        return vec4(0.0);
    return vec4(sampled.rgb, sampled.a * clamp((shape.z - depth) / (0.25 * shape.z), 0.0, 1.0));
}

// The square runs from -1 to 1, and has a bright edge.
float plane() {
    vec2 from_edge = (1.0 - abs(place.xy)) / max(fwidth(place.xy), 1e-9);
    return mix(shape.x, 1.0, clamp(2.5 - min(from_edge.x, from_edge.y), 0.0, 1.0));
}

void main() {
    vec4 mark = color;
    if (kind == PICTURE)
        mark *= projected();
    else if (kind == STRIPES)
        mark.a *= step(0.6, fract((gl_FragCoord.x + gl_FragCoord.y) / shape.x));
    else if (kind != TINT)
        mark.a *= plane();
    result = vec4(mark.rgb * mark.a, mark.a);
}
