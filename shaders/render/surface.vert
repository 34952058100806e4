#version 450 core
#include "render/draw.glsl"
#include "render/frame.glsl"
#include "render/light_volume.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 paint_uv;
layout(location = 3) in vec2 color_uv;
layout(location = 4) in vec2 detail_uv;
layout(location = 5) in vec4 color;
#ifdef MAP_UVS
layout(location = 6) in vec4 own_uvs[2]; // in the order of mesh_map in engine/geometry/mesh.h
layout(location = 5) out vec4 map_uvs[2];
#endif

// Paired up, since a software renderer pays for each one.
layout(location = 0) out vec4 offset_paint_u;
layout(location = 1) out vec4 normal_paint_v;
layout(location = 2) out vec4 material_uvs;
layout(location = 3) out vec4 tint;
#ifdef FAST
layout(location = 4) out vec4 vertex_ambient;
#endif
#if defined(FAST) && defined(LAMPS)
#include "render/lamps.glsl"
layout(location = 7) out vec3 lamp_hue;
#endif

invariant gl_Position;

void main() {
    vec3 offset = (offset_from_local * vec4(position, 1.0)).xyz, turned = mat3(offset_from_local) * normal;
    gl_Position = clip_from_offset * vec4(offset, 1.0);
    offset_paint_u = vec4(offset, paint_uv.x);
    normal_paint_v = vec4(turned, paint_uv.y);
    material_uvs = vec4(color_uv, detail_uv);
#ifdef MAP_UVS
    map_uvs = own_uvs;
#endif
    tint = color * material_color;
#ifdef FAST
    // A normal that points well away from the eye is that of a surface seen from behind.
    bool behind = dot(turned, frame_sight(offset)) > 0.5;
    vertex_ambient = light_volume_ambient(offset + eye.xyz, behind ? -turned : turned);
#ifdef LAMPS
    lamp_hue = lamp_grid_read(offset + eye.xyz, vec3(0.0), 1.0).rgb;
#endif
#endif
}
