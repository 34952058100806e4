#include "base/hsv.h"

#include <cglm/util.h>

sb_color hsv_to_color(hsv given) {
    sb_color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        float sector = fmodf((float)(5 - 2 * channel) + given.hue * 6, 6);
        float level = given.value * (1 - given.saturation * glm_clamp_zo(fminf(sector, 4 - sector)));
        color = color << 8 | (sb_color)lroundf(level * 255);
    }
    return color;
}

hsv hsv_from_color(sb_color color) {
    float red = (float)(color >> 16 & 255), green = (float)(color >> 8 & 255), blue = (float)(color & 255);
    float high = fmaxf(red, fmaxf(green, blue)), span = high - fminf(red, fminf(green, blue));
    if (span == 0)
        return (hsv){0, 0, high / 255};
    float sector = high == red     ? (green - blue) / span
                   : high == green ? 2 + (blue - red) / span
                                   : 4 + (red - green) / span;
    return (hsv){fmodf(sector / 6 + 1, 1), span / high, high / 255};
}
