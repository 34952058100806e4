// Finding the point of a mesh that a texel shows, from the texel's triangle. engine/paint/gpu_mesh.c writes the records.
#include "paint/heap.glsl"

struct Point {
    vec3 position, normal, face;
    float deviation; // how far the normal may lean from the triangles here, as a sine; 0 where the shading is flat
    float sides;     // how many sides take paint: 1 or 2, 0 in a hole, or -1 if the part is locked
};

// A triangle as its first corner, and the steps from there to the other two.
struct Triangle {
    vec2 texel, texel_a, texel_b;
    vec3 position, position_a, position_b;
    vec4 normal, normal_a, normal_b; // with the deviation
    vec3 face;
    float sides;
};

// An octahedral normal in 12 + 12 bits, and the deviation in 8.
vec4 unpack_normal(uint bits) {
    vec2 folded = vec2(ivec2(bits & 4095u, bits >> 12 & 4095u) - 2047) * (1.0 / 2047.0);
    float z = 1.0 - abs(folded.x) - abs(folded.y), under = max(-z, 0.0);
    vec3 normal = vec3(folded + mix(vec2(under), vec2(-under), greaterThanEqual(folded, vec2(0.0))), z);
    return vec4(normalize(normal), float(int(bits >> 24)) * (1.0 / 1024.0));
}

// How far along an edge its nearest point to `to` lies, and the squared distance to that point.
vec2 nearest_on_edge(vec2 edge, vec2 to) {
    float along = clamp(dot(to, edge) * (1.0 / (dot(edge, edge) + 1e-20)), 0.0, 1.0);
    vec2 gap = to - edge * along;
    return vec2(along, dot(gap, gap));
}

// The weights of the second and third corners, `a` and `b`, at the point of the border that is nearest to `to`.
vec2 nearest_on_border(vec2 a, vec2 b, vec2 to) {
    vec2 on_a = nearest_on_edge(a, to), on_b = nearest_on_edge(b, to), across = nearest_on_edge(b - a, to - a);
    vec2 weights = on_a.y <= on_b.y ? vec2(on_a.x, 0.0) : vec2(0.0, on_b.x);
    return across.y < min(on_a.y, on_b.y) ? vec2(1.0 - across.x, across.x) : weights;
}

Triangle triangle_read(uint address, uint vertices) {
    uvec4 corners = heap_read(triangle_heap, address);
    vec4 edges = uintBitsToFloat(heap_read(triangle_heap, address + 1u));
    vec2 texel = uintBitsToFloat(heap_read(triangle_heap, address + 2u).xy);
    uvec4 first = heap_read(vertex_heap, vertices + corners.x), second = heap_read(vertex_heap, vertices + corners.y);
    uvec4 third = heap_read(vertex_heap, vertices + corners.z);
    vec3 p = uintBitsToFloat(first.xyz), pa = uintBitsToFloat(second.xyz) - p, pb = uintBitsToFloat(third.xyz) - p;
    vec4 n = unpack_normal(first.w), na = unpack_normal(second.w) - n, nb = unpack_normal(third.w) - n;
    // Scaling the edges first keeps the product within a float's range, whatever the model's size.
    float per_size = 1.0 / (dot(abs(pa) + abs(pb), vec3(1.0)) + 1e-30);
    vec3 face = cross(pa * per_size, pb * per_size);
    return Triangle(texel, edges.xy, edges.zw, p, pa, pb, n, na, nb, face * inversesqrt(dot(face, face) + 1e-36),
                    float(int(corners.w)));
}

// The triangle's nearest point to a texel. The normal is left as it was interpolated; point_finish completes it.
Point triangle_point(Triangle triangle, vec2 texel) {
    vec2 a = triangle.texel_a, b = triangle.texel_b, to = texel - triangle.texel;
    float twice = a.x * b.y - a.y * b.x, per_twice = 1.0 / (twice == 0.0 ? 1.0 : twice);
    vec2 weights = vec2(b.y, -a.y) * per_twice * to.x + vec2(-b.x, a.x) * per_twice * to.y;
    bool inside = twice != 0.0 && weights.x >= 0.0 && weights.y >= 0.0 && weights.x + weights.y <= 1.0;
    weights = inside ? weights : nearest_on_border(a, b, to);
    vec4 normal = triangle.normal + triangle.normal_a * weights.x + triangle.normal_b * weights.y;
    return Point(triangle.position + triangle.position_a * weights.x + triangle.position_b * weights.y, normal.xyz,
                 triangle.face, normal.w, triangle.sides);
}

// A normal that points against the winding is turned round.
Point point_finish(Point point) {
    float scale = inversesqrt(dot(point.normal, point.normal) + 1e-20);
    scale = dot(point.normal, point.face) < 0.0 ? -scale : scale;
    point.normal = point.deviation > 1e-6 ? point.normal * scale : point.face;
    return point;
}
