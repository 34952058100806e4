// The paint of one ray, for baked and live mode alike.

const float SPRAY_DEFAULT_RANGE = 4.0;

// The film that a ray of unit amount would leave if its profile were flat, at `offset` from the nozzle, on a surface
// with this unit normal. `spread` is the tangent of the half-angle. `rho2` is the squared distance from the axis as a
// share of the cone's radius.
float spray_reach(vec3 offset, vec3 normal, vec3 axis, float spread, float range, out float rho2) {
    float z = dot(offset, axis);
    float per_z = 1.0 / max(z, 1e-12);
    vec3 aside = (offset - z * axis) * per_z;
    float per_spread2 = 1.0 / (spread * spread);
    rho2 = min(dot(aside, aside) * per_spread2, 4.0);
    float fade = clamp((range - z) * (4.0 / range), 0.0, 1.0);
    float facing = max(0.0, -dot(offset, normal)) * per_z;
    return z > 0.0 ? min(per_z * per_z * per_spread2 * (1.0 / 3.14159265) * facing, 1e30) * fade : 0.0;
}

// The plain profile. Its mean over the cone's disc is 1.
float spray_profile(float rho2) {
    float inside = max(0.0, 1.0 - rho2);
    return 3.0 * inside * inside;
}

float spray_thickness(vec3 offset, vec3 normal, vec3 axis, float spread, float amount, float range) {
    float rho2;
    float reach = spray_reach(offset, normal, axis, spread, range, rho2);
    return amount * (reach * spray_profile(rho2));
}

// Lay a ray on with `paint += cover * (vec4(color, 1) - paint)`.
float spray_cover(float thickness) {
    return 1.0 - exp(-min(thickness, 30.0));
}

// 0 on a triangle that faces away from the nozzle. Where the shading normal is not the triangle's, it rises gradually,
// which hides the facets of a smooth surface as it turns away.
float spray_front(vec3 offset, vec3 normal, vec3 face) {
    float facing = -dot(offset, face) * inversesqrt(max(dot(offset, offset), 1e-30));
    return clamp(facing * (dot(normal, face) < 0.99998 ? 4.0 : 1e6), 0.0, 1.0);
}
