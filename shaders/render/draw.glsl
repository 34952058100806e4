// One draw's uniforms, set in one call. They match draw_uniforms in engine/render/draw_list.c.

layout(location = 0) uniform vec4 draw[7];
#define offset_from_local mat4(draw[0], draw[1], draw[2], draw[3])
#define material_color draw[4]
#define factors draw[5] // roughness, metalness, the normal map's scale, the least alpha
#define emission_cutoff draw[6]
