#include "render/environment.h"

#include "base/hash.h"

// Sines of the sun's height: about 20, 7 and -9 degrees.
#define AFTERNOON_HEIGHT 0.35f
#define DUSK_HEIGHT 0.12f
#define NIGHT_HEIGHT (-0.15f)

static environment studio(void) {
    vec3s room = v3(0.33f, 0.33f, 0.33f);
    return (environment){.to_sun = v3_unit(v3(0.376f, 0.622f, 0.687f)),
                         .sun = v3(0.6f, 0.6f, 0.6f),
                         .zenith = room,
                         .horizon = v3(0.55f, 0.55f, 0.55f),
                         .ground = room,
                         .above = room,
                         .around = room,
                         .below = room,
                         .daylight = 1,
                         .headlight = 0.17f};
}

static float sun_lux(const model_look *look) {
    for (size_t i = 0; i < look->lights.count; i++)
        if (look->lights.items[i].kind == LIGHT_DIRECTIONAL && look->lights.items[i].intensity > 0)
            return look->lights.items[i].intensity;
    return 1;
}

// The sky's light on the scene is stronger and less blue than the sky that is drawn.
static environment open_air(const model_look *look) {
    float dusk = 1 - glm_smoothstep(DUSK_HEIGHT, AFTERNOON_HEIGHT, look->to_sun.y);
    float night = 1 - glm_smoothstep(NIGHT_HEIGHT, 0.02f, look->to_sun.y), sky = glm_lerp(1, 0.2f, night);
    float strength = glm_lerp(1, 0.52f, dusk), setting = glm_smoothstep(-0.06f, 0, look->to_sun.y);
#define BY_TIME(afternoon, evening) glms_vec3_scale(glms_vec3_lerp(afternoon, evening, dusk), sky)
    return (environment){
        .outdoors = true,
        .to_sun = look->to_sun,
        .sun = glms_vec3_scale(glms_vec3_mul(look->sun_color, v3(2.1f, 2.0f, 1.75f)), strength * setting),
        .zenith = BY_TIME(v3(0.1f, 0.28f, 0.6f), v3(0.018f, 0.04f, 0.135f)),
        .low_sky = BY_TIME(v3(0.26f, 0.32f, 0.2f), v3(0.06f, 0.085f, 0.13f)),
        .horizon = BY_TIME(v3(0.78f, 0.66f, 0.48f), v3_step(v3(0.1f, 0.09f, 0.17f), look->sun_color, 0.1f)),
        .ground = BY_TIME(v3(0.2f, 0.18f, 0.17f), v3(0.04f, 0.04f, 0.05f)),
        .above = BY_TIME(v3(0.6f, 0.9f, 1.35f), v3(0.17f, 0.25f, 0.5f)),
        .around = BY_TIME(v3(0.66f, 0.8f, 0.98f), v3(0.22f, 0.24f, 0.38f)),
        .below = BY_TIME(v3(0.3f, 0.27f, 0.24f), v3(0.07f, 0.065f, 0.07f)),
        .adaptation = glm_lerp(0.55f, 0.4f, dusk),
        .daylight = glm_lerp(1, 0.36f, dusk) * sky,
        .dusk = dusk,
        .lamp_exposure = 2.1f * strength / sun_lux(look),
        .contrast = glm_lerp(0.035f, 0.012f, dusk),
        .glow = glm_lerp(0.16f, 0.62f, dusk),
        .haze = 1 / glm_lerp(150, 220, dusk)};
#undef BY_TIME
}

environment environment_of(const model_look *look) {
    return look->has_sun ? open_air(look) : studio();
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
