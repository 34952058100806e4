// The rounded box that stands in for a prop when it shades its surroundings. It matches contact_uniforms in
// engine/render/occlusion.c.

layout(location = 0) uniform vec4 contact[6];
#define offset_from_box mat4(contact[0], contact[1], contact[2], contact[3])
#define half_size_reach contact[4]
#define rounding_strength_floor contact[5]
