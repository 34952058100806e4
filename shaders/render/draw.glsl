// One draw's uniforms, set in one call. They match draw_uniforms in engine/render/draw_list.c.

layout(location = 0) uniform vec4 draw[10];
#define offset_from_local mat4(draw[0], draw[1], draw[2], draw[3])
#define material_color draw[4]
#define factors draw[5] // roughness, metalness and the normal map's scale
#define emission_cutoff draw[6]
#define material_transmission draw[7].x
#define glass_reflectance draw[7].y // seen head on
#define occlusion_strength draw[7].z
#define lamps_reaching (uint(draw[8].x) | uint(draw[8].y) << 16) // a bit for each
#define double_sided (draw[8].z > 0.0)
#define canvas_size draw[9].xy
#define paint_taps draw[9].z
