#version 450 core
// The can's print and its shine, and the hand that holds it. Light is worked out on squared colours, which is near
// enough to linear.

const int STEEL = 0, LABEL = 1, COLLAR = 2, PLASTIC = 3, GLOVE = 4, CLOTH = 5, FLEECE = 6;
const vec3 KEY_LIGHT = vec3(-0.64, 0.56, 0.53); // in the view's space, so that the paint's colour always shows

layout(location = 3) uniform mat3 to_world;
layout(location = 4) uniform vec3 to_sun;
layout(location = 5) uniform vec3 color;
layout(location = 6) uniform vec3 finish; // gloss, metalness, and whether the label is printed
layout(binding = 0) uniform sampler2D lettering;

in vec3 view_normal, from_eye;
in vec2 on_label;
in vec4 on_part;
in float light;
flat in int material;
out vec4 result;

// How much of this pixel lies where `distance` is above 0.
float past(float distance, float pixel) {
    return clamp(distance / pixel + 0.5, 0.0, 1.0);
}

// The band of paint round the shoulder, and the runs that hang from it.
float band(vec2 at, float pixel) {
    float column = floor(at.x / 9.0), aside = at.x - 9.0 * column - 4.5;
    float run = fract(column * 0.618 + 0.3);
    float tip = 131.0 - 17.0 * run * run;
    float drip = 2.3 - length(vec2(aside, min(at.y - tip, 0.0)));
    float notch = length(vec2(4.5 - abs(aside), max(at.y - 132.0, 0.0))) - 2.2;
    return max(past(at.y > 132.0 ? notch : drip, pixel),
               past(1.5 - abs(at.y - 66.0), pixel) + past(61.0 - at.y, pixel));
}

// Bright sky over dark ground, and two strips of light that draw lines down a shiny cylinder.
vec3 surroundings(vec3 mirrored) {
    vec3 outward = to_world * mirrored;
    vec3 glow = mix(vec3(0.13, 0.11, 0.1), vec3(0.72, 0.82, 1.0), smoothstep(-0.35, 0.6, outward.y));
    float bearing = mirrored.x + 0.12 * outward.z;
    float strips = smoothstep(0.0, 0.18, 0.3 - abs(bearing + 0.55));
    strips += 0.45 * smoothstep(0.0, 0.2, 0.25 - abs(bearing - 0.8));
    float sun = max(dot(outward, to_sun), 0.0);
    sun *= sun * sun;
    return glow + vec3(1.0, 0.93, 0.82) * (strips + sun * sun);
}

// Blotches about one unit wide, from -1 to 1.
float blotches(vec3 at) {
    at += 1.3 * abs(fract(at.yzx * 0.37 + at.zxy * 0.21) - 0.5) * 4.0;
    return dot(abs(fract(at) - 0.5), vec3(4.0 / 3.0)) - 1.0;
}

void main() {
    float pixel = max(fwidth(on_label.y), 1e-3);
    vec2 on_print = (on_label - vec2(0.0, 93.0)) / 56.0;
    float ink = texture(lettering, clamp(on_print + 0.5, 0.0, 1.0)).r * finish.z;
    float paint = material == LABEL ? max(band(on_label, pixel), 1.0 - finish.z) : 1.0;

    vec3 base = material == STEEL ? vec3(0.5) : mix(mix(vec3(0.016), vec3(0.9), ink), color * color, paint);
    float metal = material == STEEL ? 1.0 : material == PLASTIC ? 0.0 : finish.y * paint;
    float gloss = material == PLASTIC ? 0.35 : mix(0.5, finish.x, paint);

    if (material == GLOVE) {
        // The fingertip is coated in the paint, which thins out into spots.
        float blotch = 0.62 * blotches(on_part.xyz * 170.0) * (0.75 + 0.25 * on_part.w);
        float stain = smoothstep(0.98, 1.08, 0.62 * on_part.w * on_part.w + 0.38 + blotch);
        base = mix(vec3(0.035, 0.04, 0.055), base, 0.85 * stain);
        gloss = 0.62 - 0.4 * stain;
    } else if (material == CLOTH) {
        float ribs = on_label.y < 35.0 ? abs(fract(on_label.x / 5.75) - 0.5) : 0.3;
        base *= 0.7 + ribs + 0.08 * blotches(on_part.xyz * 500.0);
    } else if (material == FLEECE) {
        base *= 0.85 + 0.4 * blotches(on_part.xyz * vec3(3.5, 40.0, 3.5));
    }
    metal = material >= GLOVE ? 0.0 : metal;
    gloss = material >= CLOTH ? 0.06 : gloss;

    vec3 normal = normalize(view_normal), sight = normalize(from_eye);
    float grazing = 1.0 - abs(dot(normal, sight));
    vec3 mirror = surroundings(reflect(sight, normal));
    float key = dot(normal, KEY_LIGHT) * 0.5 + 0.5;
    vec3 diffuse = vec3(0.17, 0.18, 0.21) + vec3(1.05, 1.0, 0.92) * key * key;
    vec3 lit = base * mix(diffuse, mirror + 0.15 * diffuse, metal);
    lit += mirror * gloss * (0.05 + 0.4 * grazing * grazing * grazing);
    result = vec4(sqrt(lit * light), 1.0);
}
