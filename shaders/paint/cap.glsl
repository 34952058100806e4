// What a real cap adds to the plain formula. Each keeps the expected amount of paint.
#include "lib/spray.glsl"

uint cap_hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float cap_fraction(uint bits) {
    return float(int(bits >> 8)) * (1.0 / 16777216.0);
}

// Like spray_profile. A hard edge puts most of the paint into a flat core, and leaves the rest as a halo.
float cap_profile(float rho2, float edge) {
    const float inner = 0.08, outer = 0.2, in_core = 0.9;
    float core = (1.0 - smoothstep(inner, outer, rho2)) * (2.0 / (inner + outer));
    return mix(spray_profile(rho2), core, edge * in_core);
}

// Lays a film as specks: most texels get none and a few get a thick one. `chance` is the texel's own random number.
float cap_specks(float thickness, uint chance) {
    float speck = 0.12 + 1.1 * cap_fraction(chance << 24) * cap_fraction(chance << 24);
    return cap_fraction(chance) * speck < thickness ? max(speck, thickness) : 0.0;
}

// Lays a film as round droplets, at most one in each square of a grid across the cone. They scatter more widely than
// the mist does; `thickness` is the mean over the cone.
float cap_droplets(float thickness, vec2 seen_at, uint seed) {
    const float squares = 4.0, droplet = 2.5;
    vec2 at = (clamp(seen_at, -1.0, 1.0) + 2.0) * squares;
    uint chance = cap_hash(seed + uint(int(at.x) + 64 * int(at.y))), shape = cap_hash(chance);
    float radius = 0.14 + 0.2 * cap_fraction(shape << 24);
    vec2 middle = radius + (1.0 - 2.0 * radius) * vec2(cap_fraction(shape), cap_fraction(shape << 12));
    vec2 place = (floor(at) + middle) / squares - 2.0;
    float room = 1.0 - radius / squares, profile = 2.0 * max(1.0 - dot(place, place) / (room * room), 0.0);
    float needed = thickness * profile / (3.14159265 * radius * radius * room * room);
    bool inside = distance(fract(at), middle) < radius;
    return inside && cap_fraction(chance) * droplet < needed ? max(droplet, needed) : 0.0;
}
