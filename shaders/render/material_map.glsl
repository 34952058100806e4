// Reading a material's texture.

// UVs that do not change across a triangle are common: palette textures have them, and so do meshes with no UVs. Mesa
// 25's llvmpipe divides by their screen-space derivatives when it filters anisotropically, and returns NaN. So
// alternate pixels are moved by a few rounding steps, which keeps the derivatives from being zero.
vec4 material_map_read(sampler2D map, vec2 uv) {
#ifndef FAST
    uv += vec2(ivec2(gl_FragCoord.xy) & 1) * (3e-7 + 3e-7 * abs(uv));
#endif
    return texture(map, uv);
}
