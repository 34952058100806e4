// Sampling a paged canvas in a fragment shader, with the textures and the size of sb_paint_pages.
//
// A page has 64 × 64 texels, its own mipmaps and no border. Where the bilinear footprint crosses into other pages,
// each is sampled at its own edge and weighted by its share, which gives what one texture would.
//
// A table entry holds the page's column and row in the texture, 8 bits each, and a bit that is set if it has paint.
// From bit 20 on come 3 bits for each quarter of the page: the highest mip level that keeps clear of other charts.

// The mip level to use for `lod`. It is the lowest among the 2 × 2 pixels that are shaded together, because some drivers
// sample all four at one level whatever each asks for.
float sb_pages_level(usampler2D table, vec2 size, vec2 uv, float lod) {
    ivec2 quarter = ivec2(clamp(uv * size, vec2(0.5), size - 0.5)) >> 5;
    uint limits = texelFetch(table, quarter >> 1, 0).r >> uint(20 + 3 * (quarter.x & 1) + 6 * (quarter.y & 1));
    float level = clamp(lod, 0.0, float(int(limits & 7u)));
    vec2 odd = vec2(ivec2(gl_FragCoord.xy) & 1) * 2.0 - 1.0, side = 0.5 * odd * vec2(dFdx(odd.x), dFdy(odd.y));
    level -= max(side.x * dFdx(level), 0.0);
    level -= max(side.y * dFdy(level), 0.0);
    return max(level, 0.0);
}

// `level` is a whole number.
vec4 sb_sample_pages_level(usampler2D table, sampler2D pages, vec2 size, vec2 uv, float level) {
    float texel = float(1 << int(level));
    vec2 inside = clamp(uv * size, vec2(0.5 * texel), max(size - 0.5 * texel, 0.5 * texel));
    vec2 page = floor(inside * (1.0 / 64.0)), within = inside - 64.0 * page;
    vec2 held = clamp(within, 0.5 * texel, 64.0 - 0.5 * texel), beyond = (within - held) / texel;
    vec2 per_size = 1.0 / vec2(textureSize(pages, 0));
    int crossed = int(beyond.x != 0.0) + 2 * int(beyond.y != 0.0), tap = crossed, last;
    vec4 sum = vec4(0.0);
    do {
        vec2 away = vec2(tap & 1, tap >> 1), turn = away * sign(beyond), weight = abs(1.0 - away - abs(beyond));
        uint entry = texelFetch(table, ivec2(page + turn), 0).r;
        vec2 place = 64.0 * vec2(ivec2(entry & 255u, entry >> 8 & 255u)) + held + turn * (texel - 64.0);
        sum += textureLod(pages, place * per_size, level) * (weight.x * weight.y * float(int(entry >> 16 & 1u)));
        last = tap;
        tap = (tap - 1) & crossed;
    } while (last != 0);
    return sum;
}

// Trilinear, like texture().
vec4 sb_sample_pages(usampler2D table, sampler2D pages, vec2 size, vec2 uv) {
    vec2 x = dFdx(uv) * size, y = dFdy(uv) * size;
    float level = sb_pages_level(table, size, uv, 0.5 * log2(max(dot(x, x), dot(y, y)) + 1e-9));
    float finer = floor(level + 1e-3), coarser = ceil(level - 1e-3);
    return mix(sb_sample_pages_level(table, pages, size, uv, finer),
               sb_sample_pages_level(table, pages, size, uv, coarser), level - finer);
}
