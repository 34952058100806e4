// The light that falls on a scene: the open air if the scene has a sun, and otherwise a studio. The sun's height sets
// the time of day, from afternoon through dusk to night.
#pragma once

#include "scene/model_look.h"

// Colours are linear, scaled so that a white surface which faces the light shows them.
typedef struct environment {
    bool outdoors;
    vec3s to_sun, sun;
    vec3s zenith, horizon, ground; // the colours that the sky is drawn with
    vec3s low_sky;                 // added to the zenith's colour towards the horizon
    vec3s above, around, below;    // the ambient light from each direction
    float adaptation;              // 0 to 1: how far ambient light is evened out, as by an eye that gets used to shade
    float daylight;                // the level of the ambient light, where the afternoon's is 1
    float dusk;                    // 0 with the sun high, and 1 once it is low
    float lamp_exposure;           // turns the scene's lux into these colours
    float contrast;                // tone mapping deepens shade that is fainter than this
    float glow;                    // the share of the sun's colour in the haze around it
    float haze;                    // optical depth for each metre
    float headlight;               // a light at the eye, stronger when facing the sun, so that no side is too dark
} environment;

environment environment_of(const model_look *look);
// The light that arrives from this direction, apart from the sun's.
vec3s environment_light_from(const environment *environment, vec3s direction);

enum { ENVIRONMENT_CLOUD_SIZE = 256 };

// Fills a square RGBA picture that tiles, as sky.frag reads it.
void environment_draw_clouds(const environment *environment, uint8_t *rgba);
