// The paint alone, drawn over a surface. It follows spraybake.gdshaderinc. The uniforms come from the surface's own
// material: paint keeps its bumps and its holes.
uniform sampler2D bumps : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D holes : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform float bump_depth;
uniform float cutoff;
uniform float grow;
uniform vec3 uv_scale;
uniform vec3 uv_offset;

void vertex() {
	SPRAYBAKE_VERTEX
	UV = UV * uv_scale.xy + uv_offset.xy;
	// Coming nearer along the line of sight wins the depth test, and moves nothing on the screen.
	vec4 seen = MODELVIEW_MATRIX * vec4(VERTEX + NORMAL * grow, 1.0);
	seen.xyz *= PROJECTION_MATRIX[3][3] == 0.0 ? vec3(0.9999) : vec3(1.0);
	seen.z += PROJECTION_MATRIX[3][3] * max(0.001, 4e-7 / abs(PROJECTION_MATRIX[2][2]));
	POSITION = PROJECTION_MATRIX * seen;
}

void fragment() {
	vec2 finish;
	vec4 paint = spraybake_sample(spraybake_canvas, spraybake_uv, finish);
#ifdef SPRAYBAKE_BUMPS
	NORMAL_MAP = texture(bumps, UV).rgb;
	NORMAL_MAP_DEPTH = bump_depth;
#endif
#ifdef SPRAYBAKE_HOLES
	paint.a *= step(cutoff, texture(holes, UV).a);
#endif
	if (paint.a <= 0.0) {
		discard;
	}
	ALBEDO = spraybake_albedo(paint.rgb);
	ALPHA = paint.a;
	ROUGHNESS = finish.x;
	METALLIC = finish.y;
}
