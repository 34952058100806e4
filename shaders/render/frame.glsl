// What every pass of one picture shares. It matches frame_block in engine/render/render_context.c.

layout(std140, binding = 0) uniform Frame {
    mat4 clip_from_offset; // an offset is a place in the world, less the eye's
    vec4 eye;                // w is its height above the bottom of the scene
    // The first two reach the picture's edge at a depth of 1. right.w is the camera's `spread`, and up.w is the
    // exposure, as a factor.
    vec4 right, up, forward;
    vec4 lens;               // near, far, and a pixel's width and height as shares of the picture
    vec4 to_sun;
    // The sky's colours. The fourth numbers are described with `environment` in engine/render/environment.h.
    vec4 sun_color; // w is the torch's brightness
    vec4 zenith;    // w is the contrast
    vec4 horizon;   // w is the glow
    vec4 ground;    // w is the daylight
    vec4 low_sky;   // w is the dusk
    float haze_density, headlight;
    float paint_time, drying_seconds;
    // Where reflections were captured, and the box that stands in for their scene, as offsets. In a studio, whose
    // walls are endlessly far, reflection_origin.w is 0.
    vec4 reflection_origin, reflection_low, reflection_high;
    ivec4 binning; // log2 of a tile's side, tiles in a row, the ring's oldest slot, its number of rays
};

bool frame_is_orthographic() {
    return right.w > 0.0;
}

// The factor by which `right` and `up` reach the picture's edge at this depth.
float frame_spread(float depth) {
    return frame_is_orthographic() ? right.w : depth;
}

// The offset of what is seen at `place`, which runs from 0 to 1 across the picture.
vec3 frame_offset(vec2 place, float depth) {
    vec2 aside = (place * 2.0 - 1.0) * frame_spread(depth);
    return forward.xyz * depth + right.xyz * aside.x + up.xyz * aside.y;
}

// The direction of the background there, which is always drawn in perspective. It is not of unit length.
vec3 frame_ray(vec2 place) {
    return forward.xyz + right.xyz * (place.x * 2.0 - 1.0) + up.xyz * (place.y * 2.0 - 1.0);
}

// The unit direction in which an offset is seen.
vec3 frame_sight(vec3 offset) {
    return frame_is_orthographic() ? forward.xyz : normalize(offset);
}

// Metres along the view's axis, from a depth buffer's value.
float frame_depth(float stored) {
    return frame_is_orthographic() ? mix(lens.x, lens.y, stored)
                                   : lens.x * lens.y / (lens.x + (1.0 - stored) * (lens.y - lens.x));
}
