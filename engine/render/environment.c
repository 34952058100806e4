#include "render/environment.h"

#include "base/hash.h"

environment environment_of(const model_look *look) {
    if (!look->has_sun) {
        vec3s room = v3(0.33f, 0.33f, 0.33f);
        return (environment){.to_sun = v3_unit(v3(0.376f, 0.622f, 0.687f)),
                             .sun = v3(0.6f, 0.6f, 0.6f),
                             .zenith = room,
                             .horizon = v3(0.55f, 0.55f, 0.55f),
                             .ground = room,
                             .above = room,
                             .around = room,
                             .below = room,
                             .headlight = 0.17f};
    }
    // The sky's light on the scene is stronger and less blue than the sky that is drawn.
    return (environment){.outdoors = true,
                         .to_sun = look->to_sun,
                         .sun = glms_vec3_mul(look->sun_color, v3(2.1f, 2.0f, 1.75f)),
                         .zenith = v3(0.1f, 0.28f, 0.6f),
                         .horizon = v3(0.78f, 0.66f, 0.48f),
                         .ground = v3(0.2f, 0.18f, 0.17f),
                         .above = v3(0.6f, 0.9f, 1.35f),
                         .around = v3(0.66f, 0.8f, 0.98f),
                         .below = v3(0.3f, 0.27f, 0.24f),
                         .adaptation = 0.55f,
                         .contrast = 0.035f,
                         .glow = 0.16f,
                         .haze = 1 / 150.0f};
}

vec3s environment_light_from(const environment *environment, vec3s direction) {
    return direction.y < 0 ? environment->below : glms_vec3_lerp(environment->around, environment->above, direction.y);
}

// Smooth noise from 0 to 1, with `across` x `down` cells in a square of side 1 that tiles.
static float noise(float x, float y, int across, int down) {
    x = (x + 1) * (float)across;
    y = (y + 1) * (float)down;
    int column = (int)x, row = (int)y;
    float corners[4];
    for (int i = 0; i < 4; i++) {
        int cell = ((column + i % 2) & (across - 1)) + ((row + i / 2) & (down - 1)) * across;
        corners[i] = (float)(hash_mix((uint64_t)across << 32, (uint64_t)cell) & 0xffff) / 0xffff;
    }
    float u = glm_smooth(x - (float)column), v = glm_smooth(y - (float)row);
    return glm_lerp(glm_lerp(corners[0], corners[1], u), glm_lerp(corners[2], corners[3], u), v);
}

static uint8_t fractal_noise(float x, float y, int across, int down) {
    float sum = 0.5f, weight = 0.5f;
    for (int octave = 0; across << octave <= ENVIRONMENT_CLOUD_SIZE / 2; octave++, weight *= 0.55f)
        sum += weight * (noise(x + 0.137f * (float)octave, y, across << octave, down << octave) - 0.5f);
    return (uint8_t)(glm_clamp_zo(sum) * 255);
}

void environment_draw_clouds(const environment *environment, uint8_t *rgba) {
    const int size = ENVIRONMENT_CLOUD_SIZE, last = size - 1;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++) {
            uint8_t *texel = rgba + (y * size + x) * 4;
            texel[0] = fractal_noise((float)x / (float)size, (float)y / (float)size, 8, 8);
            texel[2] = fractal_noise((float)x / (float)size, (float)y / (float)size, 16, 4);
            texel[3] = 255;
        }
    int aside = (int)(environment->to_sun.x * 6), along = (int)(environment->to_sun.z * 6);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            rgba[(y * size + x) * 4 + 1] = rgba[(((y + along) & last) * size + ((x + aside) & last)) * 4];
}
