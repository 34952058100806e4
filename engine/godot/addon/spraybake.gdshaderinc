// Spraybake's paint, for a spatial shader of your own:
//
//     #include "res://addons/spraybake/spraybake.gdshaderinc"
//     void vertex() { SPRAYBAKE_VERTEX }
//     void fragment() { ...; SPRAYBAKE_FRAGMENT }
//
// A shader without it is painted too, in a second pass. It is needed if the shader moves vertices, discards pixels or
// has its own light(). The paint UVs arrive in CUSTOM3.xy.

// The add-on sets these. The canvas is its width and height in texels, the address of its table, and the binary
// logarithm of the words in a layer of the display.
uniform highp sampler2DArray spraybake_pages : filter_nearest, repeat_disable;
#ifdef SPRAYBAKE_COAT
uniform ivec4 spraybake_canvas;
#else
instance uniform ivec4 spraybake_canvas;
#endif

varying vec2 spraybake_uv;

vec4 spraybake_word(ivec4 canvas, int address) {
	int within = address & ((1 << canvas.w) - 1);
	return texelFetch(spraybake_pages, ivec3(within & 127, within >> 7, address >> canvas.w), 0);
}

// The address of a page's entry in the table. `channel` is 0 for the paint and 1 for the finish.
int spraybake_entry(ivec4 canvas, ivec2 texel, int channel) {
	return canvas.z + 12 * ((texel.y >> 6) * ((canvas.x + 63) >> 6) + (texel.x >> 6)) + 6 * channel;
}

// The address and the level of the slot that the page has for the wanted level. The level is -1 if it has none.
ivec2 spraybake_slot(ivec4 canvas, int entry, int level) {
	ivec4 bytes = ivec4(spraybake_word(canvas, entry + level) * 255.0 + 0.5);
	return ivec2((bytes.r | (bytes.g << 8) | (bytes.b << 16)) << 4, bytes.a - 1);
}

vec4 spraybake_texel(ivec4 canvas, int entry, ivec2 slot, ivec2 texel) {
	int level = max(slot.y, 0);
	int offset = (((texel.y & 63) >> level) << (6 - level)) + ((texel.x & 63) >> level);
	return spraybake_word(canvas, slot.y < 0 ? entry + 5 : slot.x + offset);
}

// Slots have no border, so each of the four texels is found in its own page.
vec4 spraybake_bilinear(ivec4 canvas, vec2 at, int wanted, int channel) {
	ivec2 last = canvas.xy - 1;
	int home = spraybake_entry(canvas, clamp(ivec2(at), ivec2(0), last), channel);
	ivec2 home_slot = spraybake_slot(canvas, home, wanted);
	int level = max(home_slot.y, wanted);
	vec2 scaled = at / float(1 << level) - 0.5;
	vec2 share = fract(scaled);
	vec4 sum = vec4(0.0);
	for (int corner = 0; corner < 4; corner++) {
		ivec2 away = ivec2(corner & 1, corner >> 1);
		ivec2 texel = clamp((ivec2(floor(scaled)) + away) * (1 << level), ivec2(0), last);
		int entry = spraybake_entry(canvas, texel, channel);
		ivec2 slot = home_slot;
		if (entry != home) {
			slot = spraybake_slot(canvas, entry, level);
		}
		vec2 weights = mix(1.0 - share, share, vec2(away));
		sum += spraybake_texel(canvas, entry, slot, texel) * weights.x * weights.y;
	}
	return sum;
}

// Gives the paint's linear colour and its cover, and its roughness and metalness. It is trilinear, with up to four
// taps along the longer side of the pixel.
vec4 spraybake_sample(ivec4 canvas, vec2 uv, out vec2 finish) {
	vec2 at = uv * vec2(canvas.xy);
	vec2 across = dFdx(at);
	vec2 down = dFdy(at);
	finish = vec2(0.75, 0.0);
	vec4 sum = vec4(0.0);
	if (canvas.x > 0 && uv.x > -0.5) {
		vec2 along = dot(across, across) > dot(down, down) ? across : down;
		float longest = max(length(along), 1.0);
		float width = max(abs(across.x * down.y - across.y * down.x) / longest, 1.0);
		float taps = clamp(floor(longest / width + 0.5), 1.0, 4.0);
		float level = min(log2(max(width, longest / taps)), 4.0);
		int levels = fract(level) > 0.0 ? 2 : 1;
		for (int i = 0; i < int(taps) * levels; i++) {
			int coarser = i % levels;
			vec2 offset = along * ((float(i / levels) + 0.5) / taps - 0.5);
			float weight = abs(float(1 - coarser) - fract(level)) / taps;
			sum += spraybake_bilinear(canvas, at + offset, int(level) + coarser, 0) * weight;
		}
		if (sum.a > 0.0) {
			vec2 shine = min(spraybake_bilinear(canvas, at, int(level), 1).rg / sum.a, vec2(1.0));
			finish = vec2(mix(0.75, 0.08, shine.x), shine.y);
			sum.rgb = min(sum.rgb / sum.a, vec3(1.0));
		}
	}
	return vec4(sum.rgb * sum.rgb, sum.a);
}

// A linear colour as ALBEDO takes it. The Compatibility renderer takes sRGB.
vec3 spraybake_albedo(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
#else
	return color;
#endif
}

#define SPRAYBAKE_VERTEX spraybake_uv = CUSTOM3.xy;

#define SPRAYBAKE_FRAGMENT { \
	vec2 spraybake_finish; \
	vec4 spraybake_paint = spraybake_sample(spraybake_canvas, spraybake_uv, spraybake_finish); \
	ALBEDO = mix(ALBEDO, spraybake_albedo(spraybake_paint.rgb), spraybake_paint.a); \
	ROUGHNESS = mix(ROUGHNESS, spraybake_finish.x, spraybake_paint.a); \
	METALLIC = mix(METALLIC, spraybake_finish.y, spraybake_paint.a); \
	EMISSION *= 1.0 - spraybake_paint.a; \
}
