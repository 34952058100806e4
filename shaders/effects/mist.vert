#version 450 core
// Works out how a particle looks; mist.geom gives it its corners.

const int TRAIL = 9;
const float DROP = 2.0;
const float BLUR_SECONDS = 0.018;
const float WIDEST = 0.16; // radius, in half-heights of the screen: it bounds the cost of filling

layout(location = 0) uniform mat4 view;
layout(location = 1) uniform mat4 projection;
layout(location = 2) uniform float half_height; // pixels
layout(location = 3) uniform vec2 trail[TRAIL]; // the line's last stretch, in pixels from the screen's centre

layout(location = 0) in vec4 position_age;
layout(location = 1) in vec4 velocity_life;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 shape; // radius, growth, sprite, and the seconds since it met a surface

out billboard {
    vec4 center; // in clip space
    vec4 axes;   // half its length and half its width, there
    vec4 color;
    float sprite;
} result;

float pixels_from_trail(vec2 point) {
    float nearest = 1e9;
    for (int i = 1; i < TRAIL; i++) {
        vec2 offset = point - trail[i - 1], along = trail[i] - trail[i - 1];
        float share = clamp(dot(offset, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
        nearest = min(nearest, distance(offset, share * along));
    }
    return nearest;
}

void main() {
    float age = position_age.w, life = max(velocity_life.w, 1e-6), zoom = projection[1][1];
    vec3 head = vec3(view * vec4(position_age.xyz, 1.0));
    vec3 tail = head - mat3(view) * velocity_life.xyz * min(age, BLUR_SECONDS);
    float depth = max(-head.z, 1e-9);

    // On a plane at a depth of 1.
    vec2 streak = head.xy / depth - tail.xy / max(-tail.z, 0.5 * depth);
    float true_radius = shape.x / depth, radius = clamp(true_radius, 1.0 / (half_height * zoom), WIDEST / zoom);
    float spin = float(gl_VertexID);
    vec2 along = normalize(streak + 0.3 * radius * vec2(cos(spin), sin(spin)));
    float stretch = min(0.5 * length(streak), WIDEST / zoom);

    // Drawn nearer by its own radius, so that the wall it lies on does not slice it.
    float near = max(depth - 1.5 * shape.x, 0.7 * depth);
    result.center = projection * vec4(vec3(head.xy / depth - along * stretch, -1.0) * near, 1.0);
    result.axes = vec4(along * (radius + stretch), vec2(-along.y, along.x) * radius) * near *
                  vec2(projection[0][0], zoom).xyxy;

    // On the surface it is faint until it has moved off the fresh line.
    float to_pixels = zoom * half_height;
    float aside = pixels_from_trail(head.xy / depth * to_pixels) / (radius * to_pixels);
    float thinning = shape.z == DROP || shape.w == 0.0 ? 1.0 : mix(0.1, 1.0, smoothstep(0.4, 1.5, aside));
    float fade = smoothstep(0.0, 0.65, 1.0 - age / life) * thinning * min(true_radius / radius, 1.0);
    result.color = vec4(color.rgb, age > 0.0 && head.z < 0.0 ? color.a * fade : 0.0);
    result.sprite = shape.z;
}
