// Sampling a canvas in a fragment shader, with the textures and the size of sb_paint_pages.
//
// A page has 64 × 64 texels, its own mipmaps and no border. Where the bilinear footprint crosses into other pages,
// each is sampled at its own edge and weighted by its share, which gives what one texture would. A page may lack its
// finest levels, or be one flat colour.
//
// A table entry has two words. The first starts with 3 bits for each quarter of the page: the highest mip level that
// keeps clear of other charts. Then come 2 bits for the page's finest level, and a bit that is set if it is flat.
// A flat page has the square roots of its finish in the top half of that word, and of its paint in the second word, a
// byte each. Any other has positions in the pool, in steps of 8 texels and 10 bits each: the paint's x and y and the
// finish's x in the second word, and the finish's y in the top half of the first.

#ifndef SB_ANISOTROPY
#define SB_ANISOTROPY 8
#endif

// The highest mip level that keeps clear of other charts here, and the finest that the page has.
vec2 sb_pages_levels(usampler2D table, vec2 size, vec2 uv) {
    ivec2 quarter = ivec2(clamp(uv * size, vec2(0.5), size - 0.5)) >> 5;
    uint word = texelFetch(table, quarter >> 1, 0).r;
    return vec2(ivec2(word >> uint(3 * (quarter.x & 1) + 6 * (quarter.y & 1)) & 7u, word >> 12 & 3u));
}

// The mip level of the pool to use for `lod`. It is the lowest among the 2 × 2 pixels that are shaded together, because
// some drivers sample all four at one level whatever each asks for.
float sb_pages_mip(vec2 levels, float lod) {
    float mip = max(min(lod, levels.x) - levels.y, 0.0);
    vec2 odd = vec2(ivec2(gl_FragCoord.xy) & 1) * 2.0 - 1.0, side = 0.5 * odd * vec2(dFdx(odd.x), dFdy(odd.y));
    mip -= max(side.x * dFdx(mip), 0.0);
    mip -= max(side.y * dFdy(mip), 0.0);
    return max(mip, 0.0);
}

// Where a page's channel starts in the pool.
vec2 sb_pages_position(uvec2 entry, bool finish) {
    return 8.0 * vec2(ivec2((finish ? uvec2(entry.y >> 20, entry.x >> 16) : uvec2(entry.y, entry.y >> 10)) & 1023u));
}

// One bilinear sample. `mip` is a whole number, and `finest` is from sb_pages_levels.
vec4 sb_pages_tap(usampler2D table, sampler2D pool, vec2 size, vec2 uv, float mip, float finest, bool finish) {
    float pool_texel = float(1 << int(mip)), texel = float(1 << int(mip + finest));
    vec2 inside = clamp(uv * size, vec2(0.5 * texel), max(size - 0.5 * texel, 0.5 * texel));
    vec2 page = floor(inside * (1.0 / 64.0)), within = inside - 64.0 * page;
    vec2 held = clamp(within, 0.5 * texel, 64.0 - 0.5 * texel), beyond = (within - held) / texel;
    vec2 per_size = 1.0 / vec2(textureSize(pool, 0));
    int crossed = int(beyond.x != 0.0) + 2 * int(beyond.y != 0.0), tap = crossed, last;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    do {
        vec2 away = vec2(tap & 1, tap >> 1), turn = away * sign(beyond), shares = abs(1.0 - away - abs(beyond));
        uvec2 entry = texelFetch(table, ivec2(page + turn), 0).rg;
        float side = float(64 >> int(entry.x >> 12 & 3u));
        vec2 at = clamp((held + turn * (texel - 64.0)) * (side * (1.0 / 64.0)), 0.5 * pool_texel, side - 0.5 * pool_texel);
        vec4 sampled = textureLod(pool, (sb_pages_position(entry, finish) + at) * per_size, mip);
        vec4 roots = vec4(ivec4(uvec4(finish ? entry.x >> 16 : entry.y) >> uvec4(0, 8, 16, 24) & 255u));
        // A page that has no texels as coarse as these is left out.
        float weight = pool_texel <= side ? shares.x * shares.y : 0.0;
        sum += ((entry.x & 0x4000u) != 0u ? roots * roots * (1.0 / 65025.0) : sampled) * weight;
        total += weight;
        last = tap;
        tap = (tap - 1) & crossed;
    } while (last != 0);
    return sum * (1.0 / max(total, 1e-6));
}

// Anisotropic and trilinear. `x` and `y` are how the UVs change from pixel to pixel. Up to `most_taps` taps lie along
// the pixel's longer side, and stay within the padding of their chart, as a driver's own filter would not.
vec4 sb_pages_filter(usampler2D table, sampler2D pool, vec2 size, vec2 uv, vec2 x, vec2 y, float most_taps, float bias,
                     bool finish) {
    float across = length(x * size), down = length(y * size), longest = max(max(across, down), 1e-6);
    vec2 levels = sb_pages_levels(table, size, uv);
    // The footprint's width is its area over its length, whichever way it lies on the screen.
    float width = max(abs(x.x * y.y - x.y * y.x) * size.x * size.y / longest, exp2(levels.y));
    float span = min(longest, max(3.0 * exp2(levels.x), width)), taps = clamp(ceil(span / width - 0.25), 1.0, most_taps);
    float mip = sb_pages_mip(levels, log2(max(width, span / taps)) + bias), finer = floor(mip + 1e-3);
    bool between = mip > finer + 1e-3;
    vec2 along = (across > down ? x : y) * (span / longest / taps);
    vec4 sum = vec4(0.0);
    // Every pixel of the four goes through the finer level first, and only then through the coarser.
    float coarser = 0.0;
    do {
        float weight = between ? abs(1.0 - coarser - (mip - finer)) : 1.0;
        int tap = 0;
        do
            sum += weight * sb_pages_tap(table, pool, size, uv + along * (float(tap) + 0.5 - 0.5 * taps), finer + coarser,
                                         levels.y, finish);
        while (++tap < int(taps));
    } while (++coarser < (between ? 2.0 : 1.0));
    return sum / taps;
}

// The finish of sb_paint_pages has an alpha of 1 in its first texel, and the paint has 0.
vec4 sb_sample_pages(usampler2D table, sampler2D pages, vec2 size, vec2 uv) {
    bool finish = texelFetch(pages, ivec2(0), 0).a > 0.5;
    return sb_pages_filter(table, pages, size, uv, dFdx(uv), dFdy(uv), float(SB_ANISOTROPY), 0.0, finish);
}
