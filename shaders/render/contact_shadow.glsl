// The rounded box that stands in for a prop when it shades its surroundings. It matches contact_shadow_uniforms in
// engine/render/occlusion.c.

layout(location = 0) uniform vec4 contact_shadow[6];
#define offset_from_box mat4(contact_shadow[0], contact_shadow[1], contact_shadow[2], contact_shadow[3])
#define half_size_reach contact_shadow[4]
#define rounding_strength_floor contact_shadow[5]
