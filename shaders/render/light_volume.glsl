// The baked light of the light volume that an object stands in. It matches
// light_volume_block in engine/render/light_volume.c.

layout(std140, binding = 1) uniform LightVolume {
    mat4 shadow_from_world;
    vec4 shadow_texel; // its side in metres, and as a share of the map
    vec4 grid_origin;  // the first probe's place, and the metres between probes
    vec4 grid_size;    // probes along each axis
};

// Six grids, one after the other along z: the light on a surface that faces +x, -x, +y, -y, +z and -z. Alpha is the
// share of the sky that such a surface sees.
layout(binding = 7) uniform sampler3D probes;

vec4 light_volume_ambient(vec3 place, vec3 normal) {
    vec3 cell = clamp((place - grid_origin.xyz) / grid_origin.w + normal * 0.9, vec3(0.0), grid_size.xyz - 1.0);
    vec3 at = (cell + 0.5) / (grid_size.xyz * vec3(1.0, 1.0, 6.0));
    vec3 slab = (vec3(0.0, 2.0, 4.0) + vec3(lessThan(normal, vec3(0.0)))) / 6.0, weight = normal * normal;
    vec4 x = textureLod(probes, at + vec3(0.0, 0.0, slab.x), 0.0);
    vec4 y = textureLod(probes, at + vec3(0.0, 0.0, slab.y), 0.0);
    vec4 z = textureLod(probes, at + vec3(0.0, 0.0, slab.z), 0.0);
    return x * weight.x + y * weight.y + z * weight.z;
}
