#version 450 core
// Rounded boxes, glyphs, images, the colour wheel and a canvas with its UV layout. All colour here is sRGB.

#include "lib/pages.glsl"

const uint BOX = 0, GLYPH = 1, WHEEL = 2, CANVAS = 3, IMAGE = 4, PRINT = 5; // as in game/ui/draw.c

layout(binding = 0) uniform sampler2D glyphs;
layout(binding = 1) uniform sampler2D paint;
layout(binding = 2) uniform sampler2D edges;
layout(binding = 3) uniform usampler2D page_table;
layout(binding = 7) uniform sampler2D image;

in vec2 at;
in vec4 tint;
flat in vec4 form;
flat in uint look;

out vec4 result;

float box_cover(float line_width) {
    vec2 corner = abs(at) - form.xy + form.z;
    float outside = length(max(corner, 0)) + min(max(corner.x, corner.y), 0) - form.z;
    return clamp(0.5 - outside, 0, 1) * clamp(0.5 + outside + line_width, 0, 1);
}

vec3 wheel_color() {
    float hue = atan(at.x, -at.y) / radians(360);
    vec3 pure = clamp(abs(fract(hue + vec3(0, 2, 1) / 3) * 6 - 3) - 1, 0, 1);
    return mix(vec3(1), pure, min(length(at) / form.x, 1));
}

#ifdef WITH_PICTURES
vec3 image_color() {
    float aspect = abs(form.w), half_height = max(form.y, form.x / aspect);
    float level = log2(float(textureSize(image, 0).y) / (2 * half_height)) - 0.4;
    vec4 color = textureLod(image, 0.5 + 0.5 * at / (half_height * vec2(aspect, sign(form.w))), level);
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    float behind = look == PRINT ? 1 : (square.x + square.y) % 2 == 0 ? 0.27 : 0.33;
    return mix(vec3(behind), color.rgb, color.a);
}

vec3 canvas_color() {
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    float finest = sb_pages_levels(page_table, form.yz, at).y;
    float mip = floor(sb_pages_mip(vec2(6.0, finest), form.x) + 0.5);
    vec4 film = sb_pages_tap(page_table, paint, form.yz, at, mip, finest, false);
    vec3 bare = vec3((square.x + square.y) % 2 == 0 ? 0.04 : 0.055);
    vec3 painted = pow(bare * (1 - film.a) + film.rgb, vec3(1 / 2.2));
    return mix(painted, tint.rgb, textureLod(edges, at, 0).r * tint.a);
}
#endif

void main() {
    if (look == GLYPH)
        result = vec4(tint.rgb, tint.a * texelFetch(glyphs, ivec2(at), 0).r);
    else
        result = vec4(tint.rgb, tint.a * box_cover(look >= IMAGE ? 1e6 : form.w));
#ifdef WITH_PICTURES
    if (look == WHEEL)
        result.rgb *= wheel_color();
    else if (look >= IMAGE)
        result.rgb *= image_color();
    else if (look == CANVAS)
        result = vec4(canvas_color(), 1);
#endif
}
