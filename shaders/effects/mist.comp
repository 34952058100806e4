#version 450 core
// Moves each particle one step, and stops it short of the first triangle in its way.

layout(local_size_x = 64) in;

const int MOST_OBSTACLES = 320;
const float DROP = 2.0; // the sprite of those that fall

struct particle {
    vec4 position_age, velocity_life, color;
    vec4 shape; // radius, growth, sprite, and the seconds since it met a surface
};

struct obstacle {
    vec4 plane, u, v;
};

layout(std430, binding = 0) buffer particle_ring {
    particle particles[];
};

// A uniform block, because a software renderer reads one once for a whole batch of particles.
layout(std140, binding = 0) uniform obstacle_list {
    obstacle obstacles[MOST_OBSTACLES];
};

layout(location = 0) uniform vec4 ball; // the colliders are known inside it, and measured from its centre
layout(location = 1) uniform int obstacle_count;
layout(location = 2) uniform float seconds;
layout(location = 3) uniform float scale;

// The share of the move that is free. If that is under 1, `normal` is that of what is in the way.
float sweep(vec3 start, vec3 move, out vec3 normal) {
    float margin = 0.002 * scale, clear = 1.0;
    normal = vec3(0.0);
    for (int i = 0; i < obstacle_count; i++) {
        vec4 plane = obstacles[i].plane;
        float height = dot(plane, vec4(start, 1.0));
        float side = height < 0.0 ? -1.0 : 1.0;
        float closing = -side * dot(plane.xyz, move), per_closing = 1.0 / max(closing, 1e-20);
        float stop = max(abs(height) - margin, 0.0) * per_closing;
        vec4 meeting = vec4(start + move * min(abs(height) * per_closing, 1.0), 1.0);
        float u = dot(obstacles[i].u, meeting), v = dot(obstacles[i].v, meeting);
        // Triangles overlap a little, so that nothing slips between two.
        bool blocks = closing > 0.0 && stop < clear && min(min(u, v), 1.0 - u - v) > -0.001;
        clear = blocks ? stop : clear;
        normal = blocks ? side * plane.xyz : normal;
    }
    return clear;
}

// Air that strikes a wall flows out along it on every side, and mostly the way that it was going.
vec3 deflect(vec3 velocity, vec3 normal, bool first) {
    float into = -dot(velocity, normal), slot = float(gl_GlobalInvocationID.x);
    vec3 along = velocity + into * normal;
    vec3 x = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec3 outward = x * cos(slot * 2.4) + cross(normal, x) * sin(slot * 2.4);
    vec3 flow = normalize(outward * into + 0.5 * along + 0.16 * into * normal);
    return first ? flow * scale * mix(0.6, 1.6, fract(slot * 0.755)) : along + 0.2 * into * normal;
}

void main() {
    particle p = particles[gl_GlobalInvocationID.x];
    if (p.position_age.w >= p.velocity_life.w)
        return;
    float age = p.position_age.w + seconds, span = clamp(age, 0.0, seconds);
    bool drop = p.shape.z == DROP, settled = p.shape.w > 0.0;
    float drag = drop ? 2.0 : settled ? 4.0 : 6.0, kept = exp(-drag * span);
    vec3 velocity = p.velocity_life.xyz - vec3(0.0, (drop ? 9.8 : 0.1) * scale * span, 0.0);
    vec3 start = p.position_age.xyz - ball.xyz, move = velocity * (1.0 - kept) / drag;
    velocity *= kept;

    vec3 normal;
    float clear = sweep(start, move, normal);
    if (clear < 1.0)
        velocity = deflect(velocity, normal, !settled);
    move *= clear;
    if (max(length(start), length(start + move)) > ball.w) {
        move = vec3(0.0);
        age += span;
    }
    float radius = p.shape.x + p.shape.y * length(move) + (settled && !drop ? 0.13 * scale * span : 0.0);
    float since = settled || clear < 1.0 ? p.shape.w + max(span, 1e-6) : 0.0;

    particles[gl_GlobalInvocationID.x].position_age = vec4(p.position_age.xyz + move, age);
    particles[gl_GlobalInvocationID.x].velocity_life.xyz = velocity;
    particles[gl_GlobalInvocationID.x].shape.xw = vec2(radius, since);
}
