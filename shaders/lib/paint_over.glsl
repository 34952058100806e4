// Lays Spraybake's paint over a surface. `paint` and `finish` are texels of sb_paint_texture and sb_finish_texture at
// the paint UVs. Colours are linear.

vec3 sb_paint_over(vec3 base_color, vec4 paint) {
    return base_color * (1.0 - paint.a) + paint.rgb;
}

vec2 sb_finish_over(vec2 roughness_and_metalness, vec4 paint, vec4 finish) {
    const float matte = 0.75, mirror = 0.08;
    return roughness_and_metalness * (1.0 - paint.a) + vec2(matte * paint.a + (mirror - matte) * finish.r, finish.g);
}
