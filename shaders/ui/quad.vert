#version 450 core
// The interface's quads, given in pixels from the top left.

layout(location = 0) in vec4 place; // position; texture coordinates, or pixels from the shape's centre
// For an image, shape.w is its aspect, negative if it is bottom up. For a canvas, shape is its mip level and size.
layout(location = 1) in vec4 shape; // half size, corner radius, line width
layout(location = 2) in vec4 color;
layout(location = 3) in uint kind;

layout(location = 0) uniform vec2 screen;

out vec2 at;
out vec4 tint;
flat out vec4 form;
flat out uint look;

void main() {
    at = place.zw;
    tint = color.abgr;
    form = shape;
    look = kind;
    gl_Position = vec4(place.x / screen.x * 2 - 1, 1 - place.y / screen.y * 2, 0, 1);
}
