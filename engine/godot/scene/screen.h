// What Godot's renderer holds for all of a world's paint: the display as a texture, and the shaders that draw from it.
#pragma once

#include "godot/binding/gd.h"
#include "godot/worker/display.h"

// A coat's shader is a sum of one way of culling and any of the rest.
enum {
    SHADER_CULL_FRONT = 1, // these two are BaseMaterial3D's numbers
    SHADER_CULL_DISABLED = 2,
    SHADER_UNSHADED = 4,
    SHADER_BUMPS = 8,
    SHADER_HOLES = 16,
    SHADER_KINDS = 32,
};

typedef struct screen {
    display *display;
    variant texture, shaders[SHADER_KINDS];
} screen;

void screen_init(screen *screen, display *display);
void screen_free(screen *screen);
// Uploads the layers of the display that have changed.
void screen_update(screen *screen);
variant screen_shader(screen *screen, unsigned kind);
