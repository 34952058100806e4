// The scene's point and spot lights. The block matches lamps_block in engine/render/lamps.c.

struct Lamp {
    vec4 position_range;
    vec4 color_scale, axis_offset; // the scale and the offset shape a spot's cone
    vec4 shadow_layer_slope;       // the layer, or -1 with no shadow; a shadow texel's side at a distance of 1
    mat4 shadow_from_world;
};

layout(std140, binding = 2) uniform Lamps {
    vec4 lamp_grid_origin; // the first cell's centre, and the metres between cells
    vec4 lamp_grid_size;   // cells along each axis, and the number of lamps
    Lamp lamps[32];
};

// This share of a lamp's light arrives from all sides and ignores shadows. It stands in for the light's bounces.
const float LAMP_BOUNCE = 0.1;
// Light approaches this level and never passes it, so that paint close to a lamp keeps its colour.
const float LAMP_BRIGHTEST = 3.0;
// The grid stores the square root of the level's share of this.
const float LAMP_GRID_RANGE = 4.0;

#ifdef FAST
// Two grids, one after the other along z. The first is read at each pixel. It has the light's mean direction, which is
// shorter the more the light is spread, and its level. The second is read at each vertex, and has the light's hue.
layout(binding = 10) uniform sampler3D lamp_grid;

vec4 lamp_grid_read(vec3 place, vec3 normal, float which) {
    vec3 cell = (place - lamp_grid_origin.xyz) / lamp_grid_origin.w + normal * 0.8;
    vec3 at = (clamp(cell, vec3(0.0), lamp_grid_size.xyz - 1.0) + 0.5) / (lamp_grid_size.xyz * vec3(1.0, 1.0, 2.0));
    return textureLod(lamp_grid, at + vec3(0.0, 0.0, 0.5 * which), 0.0);
}
#else
layout(binding = 10) uniform sampler2DArrayShadow lamp_shadows;

// The light on a surface at `place` that faces the lamp, before shadows, as KHR_lights_punctual defines it.
vec3 lamp_light(int index, vec3 place, out vec3 to_lamp) {
    vec3 offset = lamps[index].position_range.xyz - place;
    float distance2 = dot(offset, offset) + 1e-12, range = lamps[index].position_range.w;
    to_lamp = offset * inversesqrt(distance2);
    float share2 = distance2 / (range * range);
    float cosine = -dot(to_lamp, lamps[index].axis_offset.xyz);
    float cone = clamp(cosine * lamps[index].color_scale.w + lamps[index].axis_offset.w, 0.0, 1.0);
    vec3 light = lamps[index].color_scale.rgb * (cone * cone * max(1.0 - share2 * share2, 0.0) / distance2);
    float level = max(light.r, max(light.g, light.b)) / LAMP_BRIGHTEST;
    return light * inversesqrt(1.0 + level * level);
}

// The side of a shadow texel at `place`, in metres.
float lamp_shadow_texel(int index, vec3 place) {
    return lamps[index].shadow_layer_slope.y * distance(lamps[index].position_range.xyz, place);
}

// The share of the lamp that is seen from four points, each `radius` from `place` along every axis.
float lamp_visibility(int index, vec3 place, float radius) {
    float layer = lamps[index].shadow_layer_slope.x, sum = 0.0;
    if (layer < 0.0)
        return 1.0;
    for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(i & 1, i >> 1, (i ^ i >> 1) & 1) * 2.0 - 1.0;
        vec4 at = lamps[index].shadow_from_world * vec4(place + corner * radius, 1.0);
        at.xyz /= max(at.w, 1e-9);
        bool mapped = at.w > 0.0 && all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
        sum += mapped ? textureGrad(lamp_shadows, vec4(at.xy, layer, at.z), vec2(0.0), vec2(0.0)) : 1.0;
    }
    return sum * 0.25;
}
#endif
