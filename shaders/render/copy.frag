#version 450 core
// Copies a picture, at any size.

layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = textureLod(picture, place, 0.0);
#ifndef PAINT_ONLY
    pixel.a = 1.0;
#endif
}
